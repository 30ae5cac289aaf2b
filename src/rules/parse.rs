//! From a rule file to a regulation.

use rustc_hash::FxHashMap;

use super::expression::{Reader, Written};
use super::syntax::{self, Node, Syntax, child, children, span, unquote};
use super::{Body, Demand, Regulation, Rule, validate};
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::terms::LazyDictionary;

const HEADER_HELP: &str = "start the file with a line such as: regulation house \"House rules\"";

/// Reads and checks a rule file. One fault does not hide the faults of other rules.
pub fn parse(source: &Source, dictionary: &LazyDictionary) -> Result<Regulation, Vec<Diagnostic>> {
    let (mut header, mut rules, mut faults) = (None, Vec::new(), Vec::new());
    let mut lines: FxHashMap<String, u32> = FxHashMap::default();
    for part in syntax::parts(source).map_err(|fault| vec![fault])? {
        match part.as_rule() {
            Syntax::header if header.is_none() => header = Some(part),
            Syntax::header => faults.push(
                source.error(span(&part), "a file holds one regulation").with_help("give this one a file of its own"),
            ),
            Syntax::rule => match read_rule(&part, source, dictionary) {
                Ok(rule) => {
                    if let Some(line) = lines.insert(rule.name.clone(), rule.location.line) {
                        let message = format!("the rule on line {line} is also called '{}'", rule.name);
                        faults.push(source.error(span(&part), message).with_help("give each rule its own name"));
                    }
                    rules.push(rule);
                }
                Err(more) => faults.extend(more),
            },
            _ => faults.push(syntax::fault(&part, source)),
        }
    }
    match header {
        _ if !faults.is_empty() => Err(faults),
        None => Err(vec![source.error(0..0, "this file names no regulation").with_help(HEADER_HELP)]),
        Some(header) if rules.is_empty() => {
            let help = "add one, such as: rule approve-first { when step \"Pay\" must step \"Approve\" first }";
            Err(vec![source.error(span(&header), "this regulation has no rules").with_help(help)])
        }
        Some(header) => Ok(Regulation {
            name: name_of(&header),
            title: child(&header, Syntax::string).as_ref().map(unquote),
            edition: quoted(&header, Syntax::edition),
            location: source.location(span(&header).start),
            rules,
        }),
    }
}

fn name_of(node: &Node<'_>) -> String {
    child(node, Syntax::name).map(|name| name.as_str().to_owned()).unwrap_or_default()
}

/// The text of a part such as `article "21(1)"`.
fn quoted(node: &Node<'_>, kind: Syntax) -> Option<String> {
    child(&child(node, kind)?, Syntax::string).as_ref().map(unquote)
}

fn read_rule(node: &Node<'_>, source: &Source, dictionary: &LazyDictionary) -> Result<Rule, Vec<Diagnostic>> {
    let look_up = &|written: Written| written.look_up(dictionary, source);
    let mut reader = Reader { source, look_up, acts: Vec::new(), faults: Vec::new(), typed: false };
    let body = read_body(node, &mut reader).map_err(|fault| vec![fault])?;
    if !reader.faults.is_empty() {
        return Err(reader.faults);
    }
    let rule = Rule {
        name: name_of(node),
        article: quoted(node, Syntax::article),
        summary: quoted(node, Syntax::summary),
        location: source.location(span(node).start),
        acts: reader.acts,
        body,
    };
    validate::check(&rule, source).map_err(|fault| vec![fault])?;
    Ok(rule)
}

fn read_body(rule: &Node<'_>, reader: &mut Reader<'_>) -> Result<Body, Diagnostic> {
    const DEMANDS: &[Syntax] =
        &[Syntax::must, Syntax::must_not, Syntax::must_allow, Syntax::may, Syntax::need_not, Syntax::holds];
    let source = reader.source;
    let at_most_one = |kinds: &[Syntax], what: &str, help: &str| {
        let mut found = rule.clone().into_inner().filter(|clause| kinds.contains(&clause.as_rule()));
        match (found.next(), found.next()) {
            (_, Some(second)) => {
                Err(source.error(span(&second), format!("the rule already has {what}")).with_help(help))
            }
            (first, None) => Ok(first),
        }
    };
    at_most_one(&[Syntax::summary], "a summary", "join the two")?;
    let when = at_most_one(&[Syntax::when], "a 'when'", "join the two with 'and' or 'or'")?;
    let unless = at_most_one(&[Syntax::unless], "an 'unless'", "join the two with 'or'")?;
    let demand = at_most_one(DEMANDS, "its demand", "join acts with 'and', or write a second rule")?;
    let unfinished = || {
        let help = "add 'must', 'must not', 'must allow', 'may', 'need not' or 'holds'";
        source.error(span(rule), "the rule demands nothing").with_help(help)
    };
    let demand = demand.ok_or_else(unfinished)?;

    reader.typed = demand.as_rule() == Syntax::holds;
    if let Some(extra) = when.as_ref().or(unless.as_ref()).filter(|_| reader.typed) {
        let help = "put the situation into the formula: holds AG(situation -> ...)";
        return Err(source.error(span(extra), "'holds' takes no 'when' or 'unless'").with_help(help));
    }
    let mut clause = |part: Option<Node<'_>>| Some(reader.clause(&child(&part?, Syntax::formula)?));
    let (when, unless) = (clause(when), clause(unless));
    let mut clauses = children(&demand, Syntax::formula).map(|formula| reader.clause(&formula));
    let acts = clauses.next().ok_or_else(unfinished)?;
    let demand = match demand.as_rule() {
        Syntax::holds => return Ok(Body::Holds(acts)),
        Syntax::must if child(&demand, Syntax::kw_first).is_some() => Demand::MustFirst,
        Syntax::must => Demand::Must,
        Syntax::must_not => Demand::MustNot { until: clauses.next() },
        Syntax::must_allow => Demand::MustAllow,
        Syntax::may => Demand::May,
        _ => Demand::NeedNot,
    };
    Ok(Body::Template { when, unless, demand, acts })
}
