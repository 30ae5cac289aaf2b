//! From the syntax of a condition to its formula, with definitions written out and each act looked up.

mod atoms;

use itertools::Itertools;

use super::library::Library;
use super::scope::Scoped;
use super::syntax::{self, Syntax};
use super::{Act, ActId, Condition, Proposition, Standing, Symbol, happened};
use crate::ctl::Formula;
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::terms::{LazyDictionary, Word, WrittenAct};

/// Some operators repeat their operands, so nesting them can make a formula very large.
const LARGEST_FORMULA: usize = 500;
/// Of one `and` or `or`. Each is compared with the others.
const MOST_OPERANDS: usize = 5000;
/// In front of one operand. Each is a level of recursion for whatever walks the formula.
const MOST_NEGATIONS: usize = 16;

/// An act before it is looked up.
#[derive(Clone)]
pub enum Written {
    Step(Word),
    Frame(WrittenAct),
}

pub type LookUp<'a, A> = &'a dyn Fn(Written) -> Result<A, Vec<Diagnostic>>;

/// Reads the conditions of one rule or question.
#[derive(Default)]
pub struct Reader<'a, 's> {
    /// A question has none. Its acts are left as they are written.
    context: Option<(&'a Library<'s>, &'a LazyDictionary)>,
    written: Vec<Written>,
    pub acts: Vec<Act>,
    pub shown: Vec<(usize, Condition)>,
    pub faults: Vec<Diagnostic>,
    /// Set by a fault, also by one that was reported where it stands.
    pub has_failed: bool,
    pub symbols: Vec<Symbol>,
    /// Whether temporal operators are in place.
    pub typed: bool,
    /// The definitions and templates that are being written out, outermost first.
    calls: Vec<&'s str>,
    /// Every one that has been.
    pub used: Vec<&'s str>,
}

/// Reads a text that is one CTL formula. Its propositions index the list that comes with it, and none is standing.
pub fn formula<A: PartialEq>(source: &Source, look_up: LookUp<'_, A>) -> Result<(Condition, Vec<A>), Vec<Diagnostic>> {
    let part = syntax::formula(source).map_err(|fault| vec![fault])?;
    let mut reader = Reader { typed: true, ..Reader::default() };
    let condition = reader.condition(&Scoped::alone(&part));
    let (found, faults): (Vec<A>, Vec<_>) = reader.written.into_iter().map(look_up).partition_result();
    let faults = [faults.concat(), reader.faults].concat();
    if !faults.is_empty() {
        return Err(faults);
    }
    let mut acts = Vec::new();
    let ids = found.into_iter().map(|act| intern(&mut acts, act)).collect_vec();
    let renumber = |acts: &[ActId]| acts.iter().map(|&act| ids[act]).collect();
    let condition = condition.substitute(&mut |atom, _| {
        Formula::Atom(match atom {
            Proposition::Act(act) => Proposition::Act(ids[*act]),
            Proposition::Once { acts, since } => Proposition::Once { acts: renumber(acts), since: renumber(since) },
            Proposition::Standing(_) => atom.clone(),
        })
    });
    Ok((condition, acts))
}

fn intern<A: PartialEq>(acts: &mut Vec<A>, act: A) -> ActId {
    acts.iter().position(|known| *known == act).unwrap_or_else(|| {
        acts.push(act);
        acts.len() - 1
    })
}

impl Written {
    pub fn look_up(self, dictionary: &LazyDictionary, source: &Source) -> Result<Act, Vec<Diagnostic>> {
        match self {
            Self::Step(label) => Ok(Act::Step(label.text)),
            Self::Frame(act) => dictionary.get()?.pattern(&act, source).map(Act::Frame),
        }
    }
}

impl<'a, 's> Reader<'a, 's> {
    pub fn new(library: &'a Library<'s>, dictionary: &'a LazyDictionary) -> Self {
        Self { context: Some((library, dictionary)), ..Self::default() }
    }

    /// Notes the faults of a result.
    pub fn accept<T>(&mut self, result: Result<T, impl Into<Faults>>) -> Option<T> {
        self.has_failed |= result.is_err();
        result.map_err(|faults| self.faults.extend(faults.into().0)).ok()
    }

    /// Notes a fault. The formula that stands in for the faulty part is never checked.
    fn fault(&mut self, at: &Scoped<'s>, message: &str, help: &str) -> Condition {
        self.accept::<()>(Err(at.error(message, help)));
        self.placeholder()
    }

    fn placeholder(&mut self) -> Condition {
        self.atom(Act::Step(String::new()))
    }

    fn atom(&mut self, act: Act) -> Condition {
        Formula::Atom(Proposition::Act(intern(&mut self.acts, act)))
    }

    /// The conditions of a clause such as `must not A until B`.
    pub fn conditions(&mut self, clause: &Scoped<'s>) -> Vec<Condition> {
        self.operands(clause, Syntax::formula)
    }

    pub fn condition(&mut self, at: &Scoped<'s>) -> Condition {
        match at.kind() {
            Syntax::disjunction | Syntax::conjunction if at.parts().nth(2 * MOST_OPERANDS).is_some() => {
                self.fault(at, &format!("more than {MOST_OPERANDS} conditions are joined here"), "split the rule")
            }
            Syntax::operand if at.children(Syntax::not).nth(MOST_NEGATIONS).is_some() => {
                self.fault(at, &format!("this is negated more than {MOST_NEGATIONS} times"), "leave out pairs of 'not'")
            }
            Syntax::formula => self.implication(at),
            Syntax::disjunction => Formula::any(self.operands(at, Syntax::conjunction)),
            Syntax::conjunction => Formula::all(self.operands(at, Syntax::operand)),
            Syntax::operand => self.prefixed(at),
            Syntax::once => self.once(at),
            Syntax::somewhere if self.context.is_some() => self.somewhere(at),
            Syntax::until => self.until(at),
            Syntax::truth => self.temporal(at, Formula::Const(at.text().eq_ignore_ascii_case("true"))),
            _ => self.proposition(at).unwrap_or_else(|| self.placeholder()),
        }
    }

    fn operands(&mut self, at: &Scoped<'s>, kind: Syntax) -> Vec<Condition> {
        at.within(kind).map(|operand| self.condition(&operand)).collect()
    }

    /// Arrows group to the right.
    fn implication(&mut self, at: &Scoped<'s>) -> Condition {
        let mut operands = self.operands(at, Syntax::disjunction);
        let mut result = operands.pop().unwrap_or(Formula::Const(true));
        let arrows = at.parts().rev().filter(|part| part.kind() != Syntax::disjunction);
        for (premise, arrow) in operands.into_iter().rev().zip(arrows) {
            let converse = (arrow.kind() == Syntax::iff).then(|| result.clone().implies(premise.clone()));
            result =
                self.temporal(&at.inner(arrow), Formula::all([premise.implies(result)].into_iter().chain(converse)));
        }
        result
    }

    fn prefixed(&mut self, at: &Scoped<'s>) -> Condition {
        let mut result = Formula::Const(true);
        for part in significant(at).rev() {
            result = match (part.kind(), part.text()) {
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

    fn until(&mut self, at: &Scoped<'s>) -> Condition {
        let Some((stay, goal)) = self.conditions(at).into_iter().collect_tuple() else { return self.placeholder() };
        let letter = |kind| at.child(kind).map(|letter| letter.text());
        let formula = match (letter(Syntax::quantifier), letter(Syntax::strength)) {
            (Some("E"), Some("U")) => stay.eu(goal),
            (Some("E"), _) => stay.ew(goal),
            (_, Some("U")) => stay.au(goal),
            _ => stay.aw(goal),
        };
        self.temporal(at, formula)
    }

    /// Admits a formula made with an operator of CTL.
    fn temporal(&mut self, at: &Scoped<'s>, formula: Condition) -> Condition {
        if !self.typed {
            self.fault(at, "this is CTL, which only 'holds' takes", "combine acts with 'and', 'or', 'not' and 'once'")
        } else if formula.subformulas().nth(LARGEST_FORMULA).is_some() {
            self.fault(at, "this formula is too large", "split it into several rules")
        } else {
            formula
        }
    }

    fn once(&mut self, at: &Scoped<'s>) -> Condition {
        let parts = significant(at).map(|part| self.condition(&part)).collect_vec();
        let since = parts.get(1).map_or(Some(Vec::new()), Proposition::alternatives);
        since.and_then(|since| happened(parts.first()?, &since)).unwrap_or_else(|| {
            self.fault(
                at,
                "'once' takes acts joined by 'and' or 'or', and 'since' takes acts joined by 'or'",
                "to say that something has not happened, write 'not once ...'",
            )
        })
    }

    fn somewhere(&mut self, at: &Scoped<'s>) -> Condition {
        let place = if at.has(Syntax::kw_anywhere) { Standing::Anywhere } else { Standing::Alongside };
        let inner = Formula::all(significant(at).map(|part| self.condition(&part)));
        if happened(&inner, &[]).is_none() {
            let help = "to say that no step does it, write 'not anywhere ...'";
            return self.fault(at, "'anywhere' and 'alongside' take acts joined by 'and' or 'or'", help);
        }
        inner.substitute(&mut |atom, _| {
            Formula::any(atom.acts().iter().map(|&act| Formula::Atom(Proposition::Standing(place(act)))))
        })
    }
}

pub struct Faults(Vec<Diagnostic>);

impl From<Diagnostic> for Faults {
    fn from(fault: Diagnostic) -> Self {
        Self(vec![fault])
    }
}

impl From<Vec<Diagnostic>> for Faults {
    fn from(faults: Vec<Diagnostic>) -> Self {
        Self(faults)
    }
}

/// A part's children without brackets and keywords.
fn significant<'p, 's>(at: &'p Scoped<'s>) -> impl DoubleEndedIterator<Item = Scoped<'s>> + use<'p, 's> {
    use Syntax::{close, kw_alongside, kw_anywhere, kw_once, kw_since, open};
    let is_noise = |kind| matches!(kind, open | close | kw_once | kw_since | kw_anywhere | kw_alongside);
    at.parts().filter(move |part| !is_noise(part.kind())).map(|part| at.inner(part))
}
