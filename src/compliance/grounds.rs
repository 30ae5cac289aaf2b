//! The evidence for a rule that holds: which steps trigger it, and which discharge it.
//!
//! The checker confirms each step, so one that fits the words but lies on no run with the trigger is not shown.

use itertools::Itertools;

use super::instance::{Instance, Reading};
use super::occurrence::Occurrence;
use super::template::{Point, Template};
use super::trial::Trial;
use super::{Options, Subject, binding, evidence};
use crate::ctl::{Event, Formula};
use crate::finding::{Evidence, Grounds, Verdict};
use crate::rules::{ActId, Demand, Norm, Proposition, Regulation};

/// How many steps of each kind are looked at for one binding, and shown in all.
const MOST_STEPS: usize = 20;

/// A limit that is reached here only shortens the evidence.
pub fn of(
    subject: &Subject<'_>,
    regulation: &Regulation,
    template: Template<'_>,
    verdict: Verdict,
    options: Options,
) -> Grounds {
    if !options.evidence || !matches!(verdict, Verdict::Satisfied | Verdict::Excepted | Verdict::Manual) {
        return Grounds::default();
    }
    let (rule, claims, mut all) = (template.rule, template.claims(), Grounds::default());
    for binding in binding::bindings(subject, rule).into_iter().flatten().take(MOST_STEPS) {
        let instance = Instance::new(subject, regulation, rule, binding);
        let mut trial = Trial::new(&instance, &claims, options.limits);
        let triggers = triggers(&instance, &mut trial, verdict);
        if let Some(norm) = rule.norm().filter(|_| verdict == Verdict::Satisfied) {
            // A rule can hold however a doubt is settled, as when one step is both its trigger and its answer.
            let mut found = [true, false]
                .into_iter()
                .map(|certain| discharges(&instance, &mut trial, template, norm, &triggers, certain));
            all.discharges.extend(found.find(|steps| !steps.is_empty()).unwrap_or_default());
        }
        all.triggers.extend(triggers);
    }
    let distinct = |shown: Vec<Evidence>| {
        shown.into_iter().unique_by(|it| (it.element.clone(), it.location.clone())).take(MOST_STEPS).collect()
    };
    Grounds { triggers: distinct(all.triggers), discharges: distinct(all.discharges) }
}

fn triggers(instance: &Instance<'_>, trial: &mut Trial<'_>, verdict: Verdict) -> Vec<Evidence> {
    let Some(when) = instance.rule.norm().and_then(|norm| norm.when.as_ref()) else { return Vec::new() };
    let mut steps = instance.trigger_steps();
    steps.truncate(MOST_STEPS);
    steps.retain(|&step| {
        let situation = trial.situation(&Reading { trigger: Some(step), ..Reading::harsh() });
        situation.is_ok_and(|(occurs, applies)| if verdict == Verdict::Excepted { occurs } else { applies })
    });
    evidence::of_steps(instance, when, |step| steps.contains(&step))
}

fn discharges(
    instance: &Instance<'_>,
    trial: &mut Trial<'_>,
    template: Template<'_>,
    norm: &Norm,
    triggers: &[Evidence],
    certain: bool,
) -> Vec<Evidence> {
    let wanted = match &norm.demand {
        Demand::MustNot { until: Some(until) } => until,
        Demand::MustNot { until: None } | Demand::NeedNot | Demand::Forbidden => return Vec::new(),
        _ => &norm.acts,
    };
    let (subject, live) = (instance.subject, instance.ground(&template.live(), &Reading::harsh()));
    let mut helpful: Vec<(Proposition, ActId)> = Vec::new();
    instance.rule.with_showings(wanted).substitute(&mut |atom, positive| {
        helpful.extend(atom.acts().iter().filter(|_| positive).map(|&act| (atom.clone(), act)));
        Formula::Atom(())
    });
    let mut shown = Vec::new();
    for (atom, act) in helpful {
        let is_on_a_run = |one: &&Occurrence| {
            let event: Event = one.moments(subject, Point::Finish).collect();
            let claim = match atom {
                Proposition::Standing(_) => live.clone(),
                Proposition::Act(_) if !norm.looks_back() => live.clone().and(event.now().ef()),
                _ => live.clone().and(event.once_since(Event::default())),
            };
            let is_trigger = triggers.iter().any(|trigger| trigger.element == subject.machine[one.step].element);
            is_trigger || trial.is_possible(claim.ef()).unwrap_or(false)
        };
        let fitting = instance.occurrences[act].iter().filter(|one| one.doubts.is_empty() == certain).take(MOST_STEPS);
        let steps = fitting.filter(is_on_a_run).map(|one| one.step).collect_vec();
        let rank =
            |one: &Occurrence| (one.doubts.is_empty() == certain && steps.contains(&one.step)).then_some(one.step);
        shown.extend(evidence::describe(instance, vec![act], rank));
    }
    shown
}
