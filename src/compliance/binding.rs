//! The ways in which a model's acts give values to the variables of a rule.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::{Subject, occurrence};
use crate::ctl::Formula;
use crate::rules::{ActId, Body, Proposition, Rule};
use crate::terms::Bindings;

/// Past this many, a rule is `unknown`.
pub const MOST_BINDINGS: usize = 1000;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Binding {
    pub values: Bindings,
    /// Only for the variables that the rule compares.
    pub roles: Bindings,
}

impl Binding {
    /// Whether it gives each variable the role that another act does.
    pub fn agrees_with(&self, roles: &Bindings) -> bool {
        self.roles.iter().all(|(name, role)| roles.get(name).is_none_or(|other| other == role))
    }
}

/// Empty if no step can bring the situation about; `None` if there are too many.
pub fn bindings(subject: &Subject<'_>, rule: &Rule) -> Option<BTreeSet<Binding>> {
    // Most rules have no step to bind.
    let role_variables = LazyCell::new(|| rule.role_variables());
    let extensions = |act: ActId, given: &Binding| -> Vec<Binding> {
        let found = occurrence::find(subject, &rule.acts[act], &rule.acts, &given.values).into_iter();
        let extend = |mut one: occurrence::Occurrence| {
            one.roles.retain(|name, _| role_variables.contains(&name.as_str()));
            Binding { values: one.bindings, roles: given.roles.clone().into_iter().chain(one.roles).collect() }
        };
        found.filter(|one| given.agrees_with(&one.roles)).map(extend).collect()
    };
    let (events, past): (Vec<_>, Vec<_>) = rule.binders().into_iter().partition(|atom| atom.is_act());
    let acts = |atoms: &[&Proposition]| atoms.iter().flat_map(|atom| atom.acts()).copied().collect::<Vec<_>>();

    let mut all: BTreeSet<Binding> =
        acts(&events).into_iter().flat_map(|act| extensions(act, &Binding::default())).collect();
    if all.is_empty() {
        if needs_event(rule) {
            return Some(all);
        }
        all.insert(Binding::default());
    }
    // The other acts of the situation bind what is still free. In a formula, any act may be the other.
    let others = if matches!(rule.body, Body::Holds(..)) { [events, past].concat() } else { past };
    for act in acts(&others) {
        let widen = |given: Binding| {
            let is_bound = rule.acts[act].variables().iter().all(|&name| given.values.contains_key(name));
            let more = if is_bound { Vec::new() } else { extensions(act, &given) };
            if more.is_empty() { vec![given] } else { more }
        };
        all = all.into_iter().flat_map(widen).collect();
        if all.len() > MOST_BINDINGS {
            break;
        }
    }
    (all.len() <= MOST_BINDINGS).then_some(all)
}

/// Whether each way for the situation to arise is an act.
fn needs_event(rule: &Rule) -> bool {
    rule.norm().and_then(|norm| norm.when.as_ref()).is_some_and(|when| {
        let without_acts =
            when.substitute(&mut |atom, _| if atom.is_act() { Formula::Const(false) } else { Formula::Atom(()) });
        without_acts == Formula::Const(false)
    })
}
