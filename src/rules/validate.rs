//! Rules that parse, but that have no meaning or not the one that they seem to have.

use itertools::Itertools;

use super::{Body, Clause, Condition, Demand, Proposition, Rule};
use crate::ctl::Formula;
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// Acts that may come in any order are checked in every order.
const MOST_COMBINED_ACTS: usize = 6;
const MOST_CASES: usize = 64;

pub fn check(rule: &Rule, source: &Source) -> Result<(), Diagnostic> {
    let Body::Template { when, unless: _, demand, acts } = &rule.body else { return Ok(()) };
    let fault =
        |clause: &Clause, message: &str, help: &str| Err(source.error(clause.span.clone(), message).with_help(help));

    if let Some(when) = when {
        let Some(cases) = when.condition.cases(MOST_CASES) else {
            return fault(when, "this situation has too many cases", "split the rule");
        };
        let events =
            |case: &[&Condition]| case.iter().filter(|part| matches!(part, Formula::Atom(Proposition::Act(_)))).count();
        if cases.iter().any(|case| events(case) > 1) {
            return fault(when, "two acts never happen at the same moment", "write 'once' before the earlier one");
        }
        if cases.iter().any(|case| !case.iter().any(|part| matches!(part, Formula::Atom(_)))) {
            let help = "name the act that triggers it, or leave out 'when' to trigger at the start";
            return fault(when, "this situation says only what does not happen", help);
        }
    }
    if acts.condition.atoms().any(|atom| matches!(atom, Proposition::Once { .. })) {
        return fault(acts, "a rule can only demand acts", "to demand an earlier act, write 'must ... first'");
    }
    let has_not = acts.condition.subformulas().any(|part| matches!(part, Formula::Not(_)));
    match demand {
        Demand::MustFirst if when.is_none() => {
            return fault(acts, "nothing can come before the start", "add 'when' and the act that this must precede");
        }
        Demand::MustFirst => return check_variables(rule, when.as_ref(), acts, source),
        Demand::MustNot { .. } | Demand::NeedNot if has_not => {
            return fault(
                acts,
                "a second 'not' makes this hard to read",
                "list the acts with 'or', or write two rules",
            );
        }
        Demand::MustNot { until: Some(until) } if super::happened(&until.condition, &[]).is_none() => {
            return fault(until, "'until' takes acts joined by 'and' or 'or'", "leave out 'not' and 'once'");
        }
        _ => {}
    }
    let is_small = |condition: &Condition| {
        let positive = |case: &Vec<&Condition>| case.iter().filter(|part| matches!(part, Formula::Atom(_))).count();
        condition.cases(MOST_CASES).is_some_and(|cases| cases.iter().all(|case| positive(case) <= MOST_COMBINED_ACTS))
    };
    let looked_for =
        if matches!(demand, Demand::Must | Demand::NeedNot) { !acts.condition.clone() } else { acts.condition.clone() };
    if !is_small(&looked_for) {
        return fault(acts, "this combines too many acts", "split the rule");
    }
    check_variables(rule, when.as_ref(), acts, source)
}

/// A variable that the situation does not bind means "some" in each act on its own. That is not what
/// sharing it between the two sides of an 'and' would suggest.
fn check_variables(rule: &Rule, when: Option<&Clause>, acts: &Clause, source: &Source) -> Result<(), Diagnostic> {
    let variables = |condition: &Condition| -> Vec<&str> {
        condition.atoms().flat_map(Proposition::acts).flat_map(|&act| rule.acts[act].variables()).unique().collect()
    };
    let bound = when.map(|when| variables(&when.condition)).unwrap_or_default();
    let conjunctions = acts.condition.subformulas().filter(|part| matches!(part, Formula::And(_)));
    let mut shared = conjunctions.flat_map(|part| part.parts().flat_map(variables).duplicates());
    match shared.find(|name| !bound.contains(name)) {
        Some(name) => Err(source
            .error(
                acts.span.clone(),
                format!("?{name} joins two acts, but the situation does not say who or what it is"),
            )
            .with_help(format!("name ?{name} in 'when', or write _"))),
        None => Ok(()),
    }
}
