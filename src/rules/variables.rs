//! Checks that each variable has a value where one is needed.
//!
//! The situation gives variables their values. Any other means "some", in each act on its own.

use itertools::Itertools;

use super::condition::signed;
use super::validate::{Flaw, Spot};
use super::{Act, Body, Condition, Demand, Proposition, Rule, Standing};
use crate::ctl::Formula;
use crate::likeness;

/// A variable at least this like one of the situation is taken for a slip.
const MISSPELLING: f64 = 0.75;

struct Variables<'r> {
    acts: &'r [Act],
    /// A variable that is named after a term, such as `?payee` beside `?payer`, is no slip.
    is_term: &'r dyn Fn(&str) -> bool,
    bound: Vec<String>,
    filters: Vec<([String; 2], bool)>,
}

/// Moves each comparison that narrows down a "some" to the rule's filters, and reports what is left without a value.
pub fn settle(rule: &mut Rule, is_term: &dyn Fn(&str) -> bool) -> Result<(), Flaw> {
    if rule.acts.iter().all(|act| act.variables().is_empty())
        && rule.conditions().flat_map(Formula::atoms).all(|atom| named_by(atom).is_empty())
    {
        return Ok(());
    }
    let binders = rule.binders().into_iter().flat_map(Proposition::acts);
    let bound = binders.flat_map(|&act| rule.acts[act].variables()).map(str::to_owned).unique().collect();
    let mut variables = Variables { acts: &rule.acts, is_term, bound, filters: Vec::new() };

    let mut conditions = vec![(Spot::Scope, &mut rule.scope)];
    conditions.extend(rule.shown.iter_mut().map(|(_, shown)| (Spot::Rule, shown)));
    match &mut rule.body {
        Body::Norm(norm) => {
            conditions.extend(norm.when.iter_mut().map(|when| (Spot::When, when)));
            conditions.extend(
                norm.exceptions.iter_mut().enumerate().map(|(at, it)| (Spot::Exception(at), &mut it.condition)),
            );
            conditions.push((Spot::Demand, &mut norm.acts));
            conditions.extend(norm.remedy.iter_mut().map(|remedy| (Spot::Remedy, remedy)));
            if let Demand::MustNot { until: Some(until) } = &mut norm.demand {
                conditions.push((Spot::Demand, until));
            }
        }
        Body::Holds(formula, _) => conditions.push((Spot::Demand, formula)),
        Body::Manual => {}
    }
    for (spot, condition) in conditions {
        *condition = variables.without_filters(std::mem::replace(condition, Formula::Const(true)));
        variables.check(condition, &rule.name).map_err(|(message, help)| Flaw { spot, message, help })?;
    }
    rule.role_filters = variables.filters;
    Ok(())
}

/// The variables that a standing condition speaks of.
fn named_by(atom: &Proposition) -> &[String] {
    match atom {
        Proposition::Standing(Standing::Differ(pair)) => pair,
        Proposition::Standing(Standing::Kind { variable, .. }) => std::slice::from_ref(variable),
        _ => &[],
    }
}

impl Variables<'_> {
    fn is_free(&self, name: &str) -> bool {
        self.bound.iter().all(|bound| bound != name)
    }

    fn of(&self, condition: &Condition) -> Vec<&str> {
        condition.atoms().flat_map(Proposition::acts).flat_map(|&act| self.acts[act].variables()).unique().collect()
    }

    /// A negated "and" is stored as an "or" of negations.
    fn without_filters(&mut self, condition: Condition) -> Condition {
        let (parts, positive) = match condition {
            Formula::And(parts) => (parts, true),
            Formula::Or(parts) => (parts, false),
            other => return other,
        };
        let acts =
            parts.iter().flat_map(|part| signed(part, positive)).flat_map(Proposition::acts).copied().collect_vec();
        let mut kept = Vec::new();
        for part in parts {
            let (atom, differs) =
                if let Formula::Not(inner) = &part { (&**inner, !positive) } else { (&part, positive) };
            if let Formula::Atom(Proposition::Standing(Standing::Differ(pair))) = atom
                && let free = pair.iter().filter(|name| self.is_free(name)).collect_vec()
                && !free.is_empty()
                && acts.iter().any(|&act| free.iter().all(|name| self.acts[act].variables().contains(&name.as_str())))
            {
                self.filters.push((pair.clone(), differs));
            } else {
                kept.push(self.without_filters(part));
            }
        }
        if positive { Formula::all(kept) } else { Formula::any(kept) }
    }

    fn check(&self, condition: &Condition, rule: &str) -> Result<(), (String, String)> {
        let near_miss = |name: &str| {
            let is_numbered = |name: &str| name.ends_with(|letter: char| letter.is_ascii_digit());
            let is_like = |bound: &&String| likeness::likeness(name, bound) >= MISSPELLING;
            self.bound
                .iter()
                .find(is_like)
                .filter(|_| !is_numbered(name) && !(self.is_term)(name))
                .map(|meant| format!("did you mean ?{meant}?"))
        };
        let unbound = |name: &str| format!("?{name} has no value in the rule '{rule}'");
        if let Some(name) = condition.atoms().flat_map(named_by).find(|name| self.is_free(name)) {
            return Err((unbound(name), near_miss(name).unwrap_or(format!("name ?{name} in an act of 'when'"))));
        }
        let is_compared = |name: &str| self.filters.iter().any(|(pair, _)| pair.iter().any(|known| known == name));
        let mut free = self.of(condition).into_iter().filter(|name| self.is_free(name) && !is_compared(name));
        if let Some((name, help)) = free.find_map(|name| Some((name, near_miss(name)?))) {
            return Err((unbound(name), help));
        }
        // Sharing a variable between the sides of an 'and' would suggest that both mean the same "some".
        let conjunctions = condition.subformulas().filter(|part| matches!(part, Formula::And(_)));
        let is_positive = |part: &&Condition| !matches!(part, Formula::Not(_));
        let mut shared =
            conjunctions.flat_map(|all| all.parts().filter(is_positive).flat_map(|part| self.of(part)).duplicates());
        match shared.find(|name| self.is_free(name)) {
            Some(name) => Err((
                format!("?{name} joins two acts, but the situation does not say who or what it is"),
                format!("name ?{name} in 'when', or write _"),
            )),
            None => Ok(()),
        }
    }
}
