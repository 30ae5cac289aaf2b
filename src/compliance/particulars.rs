//! What exactly is wrong at a step, so that a waiver of one failure does not cover the next.

use itertools::Itertools;

use super::instance::{Instance, Reading};
use super::template::Template;
use super::trial::{Outcome, Trial};
use crate::ctl::{Formula, Limits};
use crate::finding::Trigger;
use crate::machine::StepId;
use crate::rules::{Act, Condition, Demand, Proposition};

/// Each takes a check of its own.
const MOST_PARTS: usize = 16;

/// The variables and things by which the step is an act of the rule, with its pronouns resolved.
pub fn handled(instance: &Instance<'_>, step: StepId) -> Vec<String> {
    let subject = instance.subject;
    let acts = instance.rule.acts.iter().zip(&instance.occurrences);
    let performed = acts.filter(|(_, all)| all.iter().any(|one| one.step == step));
    let things = |(act, _): (&Act, _)| match act {
        Act::Executed(what) => {
            let shown = what.shown_in(&subject.machine[step].wording.setting.execution);
            shown.into_iter().map(|name| format!("{what}: {name}")).collect()
        }
        Act::Frame(_) => subject.meaning.map(|meaning| meaning.things(step.index())).unwrap_or_default(),
        _ => Vec::new(),
    };
    performed.flat_map(things).collect()
}

/// The step that has triggered a prohibition. Triggers in the past are not tried one by one, so all of them count.
pub fn triggers(instance: &Instance<'_>, on_run: Option<StepId>) -> Vec<Trigger> {
    let past = instance.rule.binders().into_iter().filter(|atom| !atom.is_act()).flat_map(Proposition::acts);
    let steps = past.flat_map(|&act| &instance.occurrences[act]).map(|one| one.step).chain(on_run);
    let steps = steps.map(|step| &instance.subject.machine[step]);
    steps.map(|step| Trigger { element: step.element.clone(), location: step.location.clone() }).collect()
}

/// Which parts of a failed demand can fail, on any run. `None` if that cannot be told.
pub fn unmet(
    instance: &Instance<'_>,
    template: Template<'_>,
    reading: &Reading,
    limits: Limits,
) -> Option<Vec<String>> {
    // Even a demand in one piece is named, which tells a missing act from a late one.
    let mut unmet = vec!["unmet".to_owned()];
    let is_duty = |demand: &Demand| matches!(demand, Demand::Must { .. } | Demand::MustFirst | Demand::MustAllow);
    let Some(norm) = instance.rule.norm().filter(|norm| is_duty(&norm.demand) && has_parts(&norm.acts)) else {
        return Some(unmet);
    };
    for lack in (!norm.acts.clone()).cases(MOST_PARTS)? {
        let part = !Formula::all(lack.into_iter().cloned());
        let claims = Template { part: Some(&part), ..template }.claims();
        let certainty = match Trial::new(instance, &claims, limits).outcome(reading).ok()? {
            Outcome::Holds => continue,
            Outcome::Fails(_) => "surely",
            Outcome::Open(_) => "possibly",
        };
        let acts = part.atoms().flat_map(Proposition::acts).map(|&act| instance.rule.acts[act].to_string());
        unmet.push(format!("{certainty} {}", acts.sorted().format(" or ")));
    }
    Some(unmet)
}

/// An alternative of one act with its provisos is met or missed as a whole.
fn has_parts(demand: &Condition) -> bool {
    let is_act = |part: &&&Condition| matches!(part, Formula::Atom(Proposition::Act(_)));
    let asks_for_several = |case: &Vec<&Condition>| case.iter().filter(is_act).count() > 1;
    matches!(demand, Formula::And(_)) || demand.cases(MOST_PARTS).is_none_or(|cases| cases.iter().any(asks_for_several))
}
