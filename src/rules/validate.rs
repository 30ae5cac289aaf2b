//! Rules that parse, but that have no meaning or not the one that they seem to have.

use super::{Condition, Demand, Norm, Proposition, Rule};
use crate::ctl::Formula;

/// Acts that may come in any order are checked in every order.
const MOST_COMBINED_ACTS: usize = 6;
const MOST_CASES: usize = 64;

pub struct Flaw {
    pub spot: Spot,
    pub message: String,
    pub help: String,
}

/// The part of a rule to underline.
#[derive(Clone, Copy)]
pub enum Spot {
    Rule,
    When,
    Scope,
    /// An index into `Norm::exceptions`.
    Exception(usize),
    Demand,
    Remedy,
}

fn refuse_if(is_wrong: bool, spot: Spot, message: &str, help: &str) -> Result<(), Flaw> {
    if is_wrong { Err(Flaw { spot, message: message.to_owned(), help: help.to_owned() }) } else { Ok(()) }
}

pub fn check(rule: &Rule) -> Result<(), Flaw> {
    let norm = rule.norm();
    if norm.is_none_or(|norm| norm.when.is_none()) {
        let exceptions = norm.iter().flat_map(|norm| &norm.exceptions).enumerate();
        let exceptions = exceptions.map(|(at, exception)| (Spot::Exception(at), &exception.condition));
        for (spot, condition) in exceptions.chain([(Spot::Scope, &rule.scope)]) {
            refuse_if(
                condition.atoms().any(|atom| !matches!(atom, Proposition::Standing(_))),
                spot,
                "this is tested at the start, when nothing has happened yet",
                "write 'anywhere' before the act, or give the rule a 'when'",
            )?;
        }
    }
    let Some(norm) = norm else { return Ok(()) };
    norm.when.iter().try_for_each(check_situation)?;
    check_trigger(rule, norm)?;
    check_demand(norm)?;
    let Some(remedy) = &norm.remedy else { return Ok(()) };
    refuse_if(
        !rule.is_binding(),
        Spot::Remedy,
        "a permission or an exemption cannot be broken",
        "leave out the remedy",
    )?;
    refuse_if(!is_plain(remedy), Spot::Remedy, "a remedy takes acts joined by 'and' or 'or'", "leave out the rest")?;
    let is_too_large = !is_small(&!remedy.clone().or(norm.acts.clone()));
    refuse_if(is_too_large, Spot::Remedy, "this combines too many acts", "split the rule")
}

fn check_situation(when: &Condition) -> Result<(), Flaw> {
    let cases = when.cases(MOST_CASES);
    refuse_if(cases.is_none(), Spot::When, "this situation has too many cases", "move its conditions to 'if'")?;
    for case in cases.iter().flatten() {
        let atoms = || case.iter().filter_map(|part| if let Formula::Atom(atom) = part { Some(atom) } else { None });
        refuse_if(
            atoms().filter(|atom| atom.is_act()).count() > 1,
            Spot::When,
            "two acts never happen at the same moment",
            "write 'once' before the earlier one",
        )?;
        refuse_if(
            atoms().all(|atom| matches!(atom, Proposition::Standing(_))) && *when != Formula::Const(false),
            Spot::When,
            "this situation names nothing that happens",
            "name the act that triggers it, or write 'if' in place of 'when' to trigger at the start",
        )?;
    }
    Ok(())
}

/// Some way for the situation to arise must be free of contradiction, and not be excepted outright.
fn check_trigger(rule: &Rule, norm: &Norm) -> Result<(), Flaw> {
    let is_possible = |condition: &Condition| {
        let is_consistent = |case: &Vec<&Condition>| {
            let is_denied = |part: &Condition| matches!(part, Formula::Not(denied) if case.contains(&&**denied));
            !case.iter().any(|part| is_denied(part) || **part == Formula::Const(false))
        };
        condition.cases(MOST_CASES).is_none_or(|cases| cases.iter().any(is_consistent))
    };
    let mut live = Formula::all(norm.when.iter().chain([&rule.scope]).cloned());
    let message = "this rule can never trigger";
    refuse_if(!is_possible(&live), Spot::When, message, "its situation asks for something and for its opposite")?;
    for (at, exception) in norm.exceptions.iter().enumerate() {
        live = live.and(!exception.condition.clone());
        let help = format!("this exception holds whenever the situation of '{}' does", rule.name);
        refuse_if(!is_possible(&live), Spot::Exception(at), message, &help)?;
    }
    Ok(())
}

fn check_demand(norm: &Norm) -> Result<(), Flaw> {
    let (acts, refuse_if) = (&norm.acts, |is_wrong, message, help| refuse_if(is_wrong, Spot::Demand, message, help));
    if norm.looks_back() {
        let is_standing = acts.atoms().all(|atom| matches!(atom, Proposition::Standing(_)));
        return match norm.demand {
            _ if norm.when.is_some() => Ok(()),
            Demand::Forbidden => refuse_if(true, "this does not say what is forbidden", "add 'when' and the act"),
            _ => refuse_if(
                !is_standing,
                "nothing can come before the start",
                "add 'when' and the act that this must precede",
            ),
        };
    }
    refuse_if(
        !acts.atoms().all(Proposition::is_act) || matches!(acts, Formula::Const(_)),
        "this demand is about what follows, so it can only name acts",
        "move the rest to 'if' or 'unless'; to demand an earlier act, write 'must ... first'",
    )?;
    match &norm.demand {
        Demand::MustNot { .. } | Demand::NeedNot => {
            refuse_if(
                !is_plain(acts),
                "a second 'not' makes this hard to read",
                "list the acts with 'or', or write two rules",
            )?;
        }
        Demand::Must { deadline: Some(_) } => {
            refuse_if(!is_plain(acts), "only an act can have a deadline", "put the 'not' in a rule of its own")?;
        }
        _ => {}
    }
    let is_odd = |condition: &Condition| !is_plain(condition) || !is_small(&!condition.clone());
    refuse_if(
        norm.future().filter(|&it| !norm.remedy.as_ref().is_some_and(|remedy| std::ptr::eq(it, remedy))).any(is_odd),
        "'until' and 'extended' take a few acts joined by 'and' or 'or'",
        "leave out 'not', 'once' and facts",
    )?;
    let avoids = matches!(norm.demand, Demand::Must { .. } | Demand::NeedNot);
    refuse_if(
        !is_small(&if avoids { !acts.clone() } else { acts.clone() }),
        "this combines too many acts",
        "split the rule",
    )
}

/// Acts joined by 'and' and 'or'.
fn is_plain(condition: &Condition) -> bool {
    condition
        .subformulas()
        .all(|part| matches!(part, Formula::And(_) | Formula::Or(_) | Formula::Atom(Proposition::Act(_))))
}

fn is_small(condition: &Condition) -> bool {
    let performed = |case: &Vec<&Condition>| case.iter().filter(|part| matches!(part, Formula::Atom(_))).count();
    condition.cases(MOST_CASES).is_some_and(|cases| cases.iter().all(|case| performed(case) <= MOST_COMBINED_ACTS))
}
