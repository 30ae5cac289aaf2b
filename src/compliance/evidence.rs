//! Which steps were taken for the acts of a rule, and why.

use itertools::Itertools;

use super::Subject;
use super::binding::Binding;
use super::instance::Instance;
use super::occurrence::Occurrence;
use crate::finding::{Assumption, Evidence};
use crate::likeness;
use crate::machine::StepId;
use crate::rules::{ActId, Condition, Proposition, Regulation, Rule};

/// How many steps that perform the demanded act are shown.
const MOST_OTHER_STEPS: usize = 3;
/// A name at least this like a label is probably meant to be that label.
const MISSPELLING: f64 = 0.8;

/// Every step that performs an act of the rule, whatever its variables stand for.
pub fn performers(subject: &Subject<'_>, regulation: &Regulation, rule: &Rule) -> Vec<Evidence> {
    let instance = Instance::new(subject, regulation, rule, Binding::default());
    describe(&instance, (0..rule.acts.len()).collect(), |one| Some(one.doubts.len()))
}

/// Why these steps are acts of the condition.
pub fn of_steps(instance: &Instance<'_>, condition: &Condition, is_shown: impl Fn(StepId) -> bool) -> Vec<Evidence> {
    describe(instance, acts_of(condition), |one| is_shown(one.step).then_some(one.doubts.len()))
}

/// The steps that would meet a demand, but that are not among those `passed`: first those nearest to the trigger.
pub fn elsewhere(
    instance: &Instance<'_>,
    demand: &Condition,
    trigger: Option<StepId>,
    passed: &[StepId],
) -> Vec<Evidence> {
    let machine = instance.subject.machine;
    let distance = |step: StepId| {
        let (from, to) = (&machine[trigger?], &machine[step]);
        let lines = from.location.line.abs_diff(to.location.line);
        Some((from.wording.passage != to.wording.passage, from.location.file != to.location.file, lines))
    };
    let is_passed = |step: StepId| passed.iter().any(|&other| machine[other].element == machine[step].element);
    let rank = |one: &Occurrence| (!is_passed(one.step)).then(|| (!one.doubts.is_empty(), distance(one.step)));
    let nearest = describe(instance, acts_of(demand), rank).into_iter().unique_by(|shown| shown.element.clone());
    nearest.take(MOST_OTHER_STEPS).map(|shown| Evidence { elsewhere: true, ..shown }).collect()
}

fn acts_of(condition: &Condition) -> Vec<ActId> {
    condition.atoms().flat_map(Proposition::acts).copied().unique().collect()
}

/// In the order of `rank`, without the occurrences that have none.
pub fn describe<R: Ord>(
    instance: &Instance<'_>,
    acts: Vec<ActId>,
    rank: impl Fn(&Occurrence) -> Option<R>,
) -> Vec<Evidence> {
    let occurrences = acts.into_iter().flat_map(|act| instance.occurrences[act].iter().map(move |one| (act, one)));
    let ranked = occurrences.filter_map(|(act, one)| Some((rank(one)?, act, one))).sorted_by(|a, b| a.0.cmp(&b.0));
    let describe = |(_, act, one): (R, ActId, &Occurrence)| {
        let step = &instance.subject.machine[one.step];
        Evidence {
            element: step.element.clone(),
            label: step.label.clone(),
            location: step.location.clone(),
            act: instance.rule.acts[act].to_string(),
            certain: one.doubts.is_empty(),
            elsewhere: false,
            reasons: one.reasons.iter().map(ToString::to_string).collect(),
        }
    };
    ranked.map(describe).unique_by(|shown| (shown.element.clone(), shown.act.clone())).collect()
}

/// `step "..."` is exact, so a slip in it would quietly switch the rule off.
pub fn misspelt_steps(subject: &Subject<'_>, rule: &Rule) -> Vec<Assumption> {
    let labels = || rule.acts.iter().filter_map(|act| act.label());
    let idle = labels().filter_map(|name| {
        let named = subject.steps_named(name);
        let &step = named.first().filter(|_| named.iter().all(|&step| subject.moves_of(step).is_empty()))?;
        let message = tr!(
            "Rule {rule} names \"{name}\", which is no step of any run, so it never happens.",
            rule = rule.name,
            name
        );
        Some(Assumption { message, location: Some(subject.machine[step].location.clone()) })
    });
    let missing = labels().filter(|name| subject.steps_named(name).is_empty());
    let near_miss = |name: &str| {
        let wanted = name.to_lowercase();
        let likeness = |label: &str| match label.to_lowercase() {
            // A clause of a longer step.
            label if wanted.contains(' ') && label.contains(&wanted) => MISSPELLING,
            label => likeness::likeness(&wanted, &label),
        };
        // "Task 3" is another step than "Task 4", not a slip.
        let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
        let steps = subject.machine.steps.iter().filter(|step| digits(&step.label) == digits(name));
        let steps = steps.map(|step| (likeness(&step.label), step));
        let (_, step) = steps.filter(|(likeness, _)| *likeness >= MISSPELLING).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let message = tr!(
            "Rule {rule} names the step \"{name}\", which the model lacks, so it never happens. Did it mean {step}?",
            rule = rule.name,
            name,
            step = step.name()
        );
        Some(Assumption { message, location: Some(step.location.clone()) })
    };
    missing.filter_map(near_miss).chain(idle).collect()
}
