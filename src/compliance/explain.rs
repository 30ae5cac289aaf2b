//! A failing run, told in the words of the model and the rule.

use itertools::Itertools;

use super::Subject;
use super::instance::{Instance, Occurrence};
use crate::ctl::Run;
use crate::finding::{Assumption, Evidence, Finding};
use crate::machine::Trace;
use crate::rules::{Act, ActId, Body, Clause, Demand, Proposition, Rule};
use crate::terms::Bindings;

/// How many steps that perform the demanded act elsewhere are shown.
const MOST_OTHER_STEPS: usize = 3;
/// A name at least this like a label is probably meant to be that label.
const MISSPELLING: f64 = 0.8;

pub fn finding(instance: &Instance<'_>, run: &Run) -> Finding {
    let machine = instance.subject.machine;
    let step_at = |length: usize| machine[*run.moves.get(length.checked_sub(1)?)?].origin;
    let last = run.moves.iter().rev().find_map(|&id| machine[id].origin);
    let mut trace = Trace::new(machine, &run.moves);

    let (message, culprit, shown) = match &instance.rule.body {
        Body::Holds(formula) => {
            let on_run = |one: &Occurrence| run.moves.iter().any(|&id| machine[id].origin == Some(one.step));
            (format!("The formula {} does not hold.", formula.text), last, evidence(instance, formula, on_run))
        }
        Body::Template { when, unless: _, demand, acts } => {
            let triggered = when.as_ref().and(run.milestones.first().copied());
            let trigger = triggered.and_then(step_at);
            let mut shown =
                when.iter().flat_map(|when| evidence(instance, when, |one| Some(one.step) == trigger)).collect_vec();
            if let Some(length) = triggered {
                trace.note(length, "triggers the rule");
            }
            let is_forbidden = matches!(demand, Demand::MustNot { .. });
            if is_forbidden {
                trace.note(run.moves.len(), "is forbidden");
            } else if triggered.is_none_or(|length| length < run.moves.len()) && run.repeats_from.is_none() {
                trace.note(run.moves.len(), "from here on it cannot be counted on");
            }
            let performers = evidence(instance, acts, |one| !is_forbidden || Some(one.step) == last);
            let message = message(
                demand,
                acts,
                trigger.map(|step| machine[step].name()),
                last.map(|step| machine[step].name()),
                performers.is_empty(),
            );
            shown.extend(performers.into_iter().take(MOST_OTHER_STEPS));
            (message, if is_forbidden { last } else { trigger.or(last) }, shown)
        }
    };
    if let Some(start) = run.repeats_from {
        trace.note(start + 1, "from here the run can repeat for ever");
    }
    let culprit = culprit.map(|step| &machine[step]).or(machine.steps.first());
    Finding {
        message,
        element: culprit.map(|step| step.element.clone()),
        location: culprit.map(|step| step.location.clone()),
        trace: trace.steps,
        matches: shown,
        bindings: instance.bindings.iter().map(|(name, entity)| (name.clone(), entity.0.clone())).collect(),
        ..Finding::default()
    }
}

fn message(demand: &Demand, acts: &Clause, trigger: Option<String>, last: Option<String>, absent: bool) -> String {
    let (acts, last) = (&acts.text, last.unwrap_or_default());
    let after = trigger.as_ref().map_or("From the start".to_owned(), |trigger| format!("After {trigger}"));
    let sentence = match demand {
        Demand::Must => format!("{after}, a run can go without {acts}."),
        Demand::MustFirst => {
            format!("{} can start with no earlier {acts}.", trigger.as_deref().unwrap_or("The situation"))
        }
        Demand::MustNot { until: None } => format!("{after}, {last} can happen, but {acts} is forbidden."),
        Demand::MustNot { until: Some(until) } => format!("{after}, {last} can happen before {}.", until.text),
        Demand::MustAllow => format!("{after}, there is no way to {acts}."),
        Demand::May => format!("{after}, the rule permits {acts}, but the model leaves no way to it."),
        Demand::NeedNot => format!("{after}, the rule does not require {acts}, but the model always does it."),
    };
    if absent { format!("{sentence} No step of the model does that.") } else { sentence }
}

/// Every step that performs an act of the rule, whatever its variables stand for.
pub fn performers(subject: &Subject<'_>, rule: &Rule) -> Vec<Evidence> {
    describe(&Instance::new(subject, rule, Bindings::new()), (0..rule.acts.len()).collect(), |_| true)
}

fn evidence(instance: &Instance<'_>, clause: &Clause, is_shown: impl Fn(&Occurrence) -> bool) -> Vec<Evidence> {
    describe(instance, clause.condition.atoms().flat_map(Proposition::acts).copied().unique().collect(), is_shown)
}

fn describe(instance: &Instance<'_>, acts: Vec<ActId>, is_shown: impl Fn(&Occurrence) -> bool) -> Vec<Evidence> {
    let occurrences = acts.into_iter().flat_map(|act| instance.occurrences[act].iter().map(move |one| (act, one)));
    let surest = occurrences.filter(|(_, one)| is_shown(one)).sorted_by_key(|(_, one)| one.doubts.len());
    let describe = |(act, one): (ActId, &Occurrence)| {
        let step = &instance.subject.machine[one.step];
        Evidence {
            element: step.element.clone(),
            label: step.label.clone(),
            location: step.location.clone(),
            act: instance.rule.acts[act].to_string(),
            certain: one.doubts.is_empty(),
            reasons: one.reasons.clone(),
        }
    };
    surest.map(describe).unique_by(|shown| (shown.element.clone(), shown.act.clone())).collect()
}

pub fn bindings(instance: &Instance<'_>) -> String {
    instance.bindings.iter().map(|(name, entity)| format!("?{name} = {}", entity.0)).join(", ")
}

/// `step "..."` is exact, so a slip in it would quietly switch the rule off.
pub fn misspelt_steps(subject: &Subject<'_>, rule: &Rule) -> Vec<Assumption> {
    let missing = rule.acts.iter().filter_map(|act| match act {
        Act::Step(name) if subject.steps_named(name).is_empty() => Some(name),
        _ => None,
    });
    let near_miss = |name: &String| {
        let likeness =
            |label: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &label.to_lowercase());
        let steps = subject.machine.steps.iter().map(|step| (likeness(&step.label), step));
        let (_, step) = steps.filter(|(likeness, _)| *likeness >= MISSPELLING).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let message = format!(
            "Rule {} names the step \"{name}\", which the model lacks, so it never happens. Did it mean {}?",
            rule.name,
            step.name()
        );
        Some(Assumption { message, location: Some(step.location.clone()) })
    };
    missing.filter_map(near_miss).collect()
}
