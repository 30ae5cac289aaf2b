//! From the syntax of a condition to its formula, with each act looked up in the dictionary.

use itertools::Itertools;

use super::syntax::{self, Node, Syntax, child, children, span, unquote};
use super::{Act, Clause, Condition, Proposition};
use crate::ctl::Formula;
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::terms::{LazyDictionary, Word, WrittenAct, WrittenArgument, WrittenValue};

/// Some operators repeat their operands, so nesting them can make a formula very large.
const LARGEST_FORMULA: usize = 500;

/// An act before it is looked up.
pub enum Written {
    Step(Word),
    Frame(WrittenAct),
}

pub type LookUp<'a, A> = &'a dyn Fn(Written) -> Result<A, Vec<Diagnostic>>;

/// Reads the conditions of one rule or question.
pub struct Reader<'a, A = Act> {
    pub source: &'a Source,
    pub look_up: LookUp<'a, A>,
    pub acts: Vec<A>,
    pub faults: Vec<Diagnostic>,
    /// Whether temporal operators are in place.
    pub typed: bool,
}

/// Reads a text that is one CTL formula. Its propositions index the list that comes with it.
pub fn formula<A: PartialEq>(source: &Source, look_up: LookUp<'_, A>) -> Result<(Condition, Vec<A>), Vec<Diagnostic>> {
    let node = syntax::formula(source).map_err(|fault| vec![fault])?;
    let mut reader = Reader { source, look_up, acts: Vec::new(), faults: Vec::new(), typed: true };
    let condition = reader.condition(&node);
    if reader.faults.is_empty() { Ok((condition, reader.acts)) } else { Err(reader.faults) }
}

impl Written {
    pub fn look_up(self, dictionary: &LazyDictionary, source: &Source) -> Result<Act, Vec<Diagnostic>> {
        match self {
            Self::Step(label) => Ok(Act::Step(label.text)),
            Self::Frame(act) => dictionary.get()?.pattern(&act, source).map(Act::Frame),
        }
    }
}

impl<A: PartialEq> Reader<'_, A> {
    pub fn clause(&mut self, node: &Node<'_>) -> Clause {
        let lines = node
            .as_str()
            .lines()
            .map(|line| if line.contains('"') { line } else { line.split('#').next().unwrap_or(line) });
        let text = lines.flat_map(str::split_whitespace).join(" ");
        Clause { condition: self.condition(node), text, span: span(node) }
    }

    /// Notes a fault. The formula that stands in for the faulty part is never checked.
    fn fault(&mut self, node: &Node<'_>, message: &str, help: &str) -> Condition {
        self.faults.push(self.source.error(span(node), message).with_help(help));
        Formula::Const(true)
    }

    fn condition(&mut self, node: &Node<'_>) -> Condition {
        match node.as_rule() {
            Syntax::formula => self.implication(node),
            Syntax::disjunction => Formula::any(self.operands(node, Syntax::conjunction)),
            Syntax::conjunction => Formula::all(self.operands(node, Syntax::operand)),
            Syntax::operand => self.prefixed(node),
            Syntax::once => self.once(node),
            Syntax::until => self.until(node),
            Syntax::truth => self.temporal(node, Formula::Const(node.as_str().eq_ignore_ascii_case("true"))),
            Syntax::step => self.name(Written::Step(quoted_word(child(node, Syntax::string).as_ref().unwrap_or(node)))),
            _ => self.name(Written::Frame(written_act(node))),
        }
    }

    fn name(&mut self, written: Written) -> Condition {
        let Ok(act) = (self.look_up)(written).map_err(|faults| self.faults.extend(faults)) else {
            return Formula::Const(true);
        };
        let id = self.acts.iter().position(|known| *known == act).unwrap_or(self.acts.len());
        if id == self.acts.len() {
            self.acts.push(act);
        }
        Formula::Atom(Proposition::Act(id))
    }

    fn operands(&mut self, node: &Node<'_>, kind: Syntax) -> Vec<Condition> {
        children(node, kind).map(|operand| self.condition(&operand)).collect()
    }

    /// Arrows group to the right.
    fn implication(&mut self, node: &Node<'_>) -> Condition {
        let mut operands = self.operands(node, Syntax::disjunction);
        let mut result = operands.pop().unwrap_or(Formula::Const(true));
        let arrows = node.clone().into_inner().rev().filter(|part| part.as_rule() != Syntax::disjunction);
        for (premise, arrow) in operands.into_iter().rev().zip(arrows) {
            let converse = (arrow.as_rule() == Syntax::iff).then(|| result.clone().implies(premise.clone()));
            result = self.temporal(&arrow, Formula::all([premise.implies(result)].into_iter().chain(converse)));
        }
        result
    }

    fn prefixed(&mut self, node: &Node<'_>) -> Condition {
        let mut result = Formula::Const(true);
        for part in significant(node).rev() {
            result = match (part.as_rule(), part.as_str()) {
                (Syntax::not, _) => !result,
                (Syntax::temporal, "EX") => self.temporal(&part, result.ex()),
                (Syntax::temporal, "AX") => self.temporal(&part, result.ax()),
                (Syntax::temporal, "EF") => self.temporal(&part, result.ef()),
                (Syntax::temporal, "AF") => self.temporal(&part, result.af()),
                (Syntax::temporal, "EG") => self.temporal(&part, result.eg()),
                (Syntax::temporal, _) => self.temporal(&part, result.ag()),
                _ => self.condition(&part),
            };
        }
        result
    }

    fn until(&mut self, node: &Node<'_>) -> Condition {
        let operands = self.operands(node, Syntax::formula).into_iter().collect_tuple();
        let Some((stay, goal)): Option<(Condition, _)> = operands else { return Formula::Const(true) };
        let letter = |kind| child(node, kind).map(|letter| letter.as_str());
        let formula = match (letter(Syntax::quantifier), letter(Syntax::strength)) {
            (Some("E"), Some("U")) => stay.eu(goal),
            (Some("E"), _) => stay.ew(goal),
            (_, Some("U")) => stay.au(goal),
            _ => stay.aw(goal),
        };
        self.temporal(node, formula)
    }

    /// Admits a formula made with an operator of CTL.
    fn temporal(&mut self, node: &Node<'_>, formula: Condition) -> Condition {
        if !self.typed {
            self.fault(node, "this is CTL, which only 'holds' takes", "combine acts with 'and', 'or', 'not' and 'once'")
        } else if formula.subformulas().nth(LARGEST_FORMULA).is_some() {
            self.fault(node, "this formula is too large", "split it into several rules")
        } else {
            formula
        }
    }

    fn once(&mut self, node: &Node<'_>) -> Condition {
        let faults = self.faults.len();
        let parts: Vec<Condition> = significant(node).map(|part| self.condition(&part)).collect();
        let since = parts.get(1).map_or(Some(Vec::new()), Proposition::alternatives);
        match since.and_then(|since| happened(parts.first()?, &since)) {
            Some(condition) => condition,
            None if self.faults.len() > faults => Formula::Const(true),
            None => self.fault(
                node,
                "'once' takes acts joined by 'and' or 'or', and 'since' takes acts joined by 'or'",
                "to say that something has not happened, write 'not once ...'",
            ),
        }
    }
}

/// `once (A and B)` is `once A and once B`. Alternatives share one history.
pub fn happened(acts: &Condition, since: &[usize]) -> Option<Condition> {
    if let Some(acts) = Proposition::alternatives(acts) {
        return Some(Formula::Atom(Proposition::Once { acts, since: since.to_vec() }));
    }
    let parts = || acts.parts().map(|part| happened(part, since)).collect::<Option<Vec<_>>>();
    match acts {
        Formula::And(_) => parts().map(Formula::all),
        Formula::Or(_) => parts().map(Formula::any),
        _ => None,
    }
}

/// A node's children without brackets and keywords.
fn significant<'s>(node: &Node<'s>) -> impl DoubleEndedIterator<Item = Node<'s>> + use<'s> {
    let is_noise = |kind| matches!(kind, Syntax::open | Syntax::close | Syntax::kw_once | Syntax::kw_since);
    node.clone().into_inner().filter(move |part| !is_noise(part.as_rule()))
}

fn word(node: &Node<'_>) -> Word {
    Word { text: node.as_str().trim_start_matches('?').split_whitespace().join(" "), span: span(node) }
}

fn quoted_word(string: &Node<'_>) -> Word {
    Word { text: unquote(string), span: span(string) }
}

fn written_act(node: &Node<'_>) -> WrittenAct {
    let argument = |argument: Node<'_>| WrittenArgument {
        case: child(&argument, Syntax::case).as_ref().map(word),
        value: argument.into_inner().next_back().map_or(WrittenValue::Any, |value| match value.as_rule() {
            Syntax::variable => WrittenValue::Variable(word(&value)),
            Syntax::string => WrittenValue::Quoted(quoted_word(&value)),
            Syntax::act => WrittenValue::Act(written_act(&value)),
            Syntax::term => WrittenValue::Term(word(&value)),
            _ => WrittenValue::Any,
        }),
    };
    let verb = word(child(node, Syntax::verb).as_ref().unwrap_or(node));
    WrittenAct { verb, arguments: children(node, Syntax::argument).map(argument).collect() }
}
