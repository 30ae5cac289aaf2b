//! Tests of whether a variable is set, and what follows from their outcomes.

use super::Language;
use super::term::{Selector, Term};

/// The variable whose absence makes the term null instead of an error.
pub(super) fn nullable(term: &Term, language: Language) -> Option<&str> {
    match term {
        Term::Name(name) if language == Language::Feel => Some(name),
        Term::Path(base, _) if language == Language::Feel => nullable(base, language),
        Term::Function(function, arguments) if flowable_function(function) == Some("get") => named(arguments.first()?),
        _ => asked_by(term, "getVariable"),
    }
}

/// The variables that must be set for the term to have this outcome.
pub(super) fn implied(term: &Term, outcome: bool, language: Language) -> Vec<String> {
    let name = match term {
        Term::Not(inner) => return implied(inner, !outcome, language),
        Term::Function(function, parts) if function == "not" => return all_implied(parts, !outcome, language),
        Term::And(parts) if outcome => return all_implied(parts, outcome, language),
        Term::Or(parts) if !outcome => return all_implied(parts, outcome, language),
        Term::Empty(inner) if !outcome => nullable(inner, language),
        Term::Equal(sides) if !outcome => compared_with_null(sides).and_then(|side| nullable(side, language)),
        Term::Function(function, arguments) => {
            let tested = arguments.first();
            match (flowable_function(function).unwrap_or(function), outcome) {
                ("is defined", true) => tested.and_then(|tested| nullable(tested, language)),
                ("exists" | "isNotEmpty" | "notEmpty", true) | ("isEmpty" | "empty", false) => tested.and_then(named),
                _ => None,
            }
        }
        _ => asked_by(term, "hasVariable").filter(|_| outcome),
    };
    name.into_iter().map(str::to_owned).collect()
}

fn all_implied(parts: &[Term], outcome: bool, language: Language) -> Vec<String> {
    parts.iter().flat_map(|part| implied(part, outcome, language)).collect()
}

pub(super) fn compared_with_null(sides: &[Term; 2]) -> Option<&Term> {
    match sides {
        [Term::Null, other] | [other, Term::Null] => Some(other),
        _ => None,
    }
}

/// The name in a call such as `execution.hasVariable("x")`.
fn asked_by<'t>(term: &'t Term, stem: &str) -> Option<&'t str> {
    let Term::Path(_, selectors) = term else { return None };
    match selectors.last()? {
        Selector::Method(method, arguments) if method.starts_with(stem) => match arguments.first()? {
            Term::Text(name) => Some(name),
            _ => None,
        },
        _ => None,
    }
}

/// The `get` of `variables:get`.
pub(super) fn flowable_function(function: &str) -> Option<&str> {
    function.split_once(':').filter(|(prefix, _)| ["variables", "vars", "var"].contains(prefix)).map(|(_, name)| name)
}

/// Flowable's functions take a variable's name with or without quotes.
pub(super) fn named(argument: &Term) -> Option<&str> {
    if let Term::Name(name) | Term::Text(name) = argument { Some(name) } else { None }
}
