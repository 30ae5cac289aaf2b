//! A failing run, told in the words of the model and the rule.

use itertools::Itertools;

use super::instance::Instance;
use super::{evidence, particulars};
use crate::ctl::Run;
use crate::finding::{Evidence, Finding};
use crate::locale::Locale;
use crate::machine::{Duty, Marking, MoveId, StepId, Trace};
use crate::rules::{Body, Demand, Norm, Proposition};
use crate::terms::Doubt;

const MOST_QUESTIONS: usize = 3;
/// How many moves without words a scenario is continued by, to reach a step that has some.
const MOST_SILENT_MOVES: usize = 16;

/// A finding in the making.
pub struct Story<'a> {
    instance: &'a Instance<'a>,
    moves: Vec<MoveId>,
    /// How many moves had been made when the rule triggered.
    triggered: Option<usize>,
    pub trace: Trace,
}

pub fn finding(instance: &Instance<'_>, run: &Run) -> Finding {
    let norm = instance.rule.norm();
    let triggered = norm.and_then(|norm| norm.when.as_ref()).and(run.milestones.first().copied());
    let is_lost_later = norm.is_some_and(|norm| matches!(norm.demand, Demand::Must { .. } | Demand::NeedNot))
        && triggered.unwrap_or(0) < run.moves.len()
        && run.repeats_from.is_none();
    let moves = if is_lost_later { to_next_step(instance, &run.moves) } else { run.moves.clone() };
    let mut story = Story::new(instance, moves, triggered);
    if let Some(start) = run.repeats_from {
        story.trace.note(start + 1, &tr!("from here the run can repeat for ever"));
    }
    if is_lost_later {
        story.trace.note(story.moves.len(), &tr!("from here on it cannot be counted on"));
    }
    match (&instance.rule.body, norm) {
        (_, Some(norm @ Norm { demand: Demand::MustNot { .. }, .. })) => story.of_prohibition(norm, run),
        (_, Some(norm)) => story.of_duty(norm),
        (Body::Holds(formula, text), _) => {
            let passed = story.steps(0..story.moves.len());
            let shown = evidence::of_steps(instance, formula, |step| passed.contains(&step));
            story.told(tr!("The formula {text} does not hold.", text), passed.last().copied(), shown)
        }
        _ => Finding::default(),
    }
}

/// A choice that has no words of its own, such as staying in the main flow, is shown by the step that it leads to.
fn to_next_step(instance: &Instance<'_>, run: &[MoveId]) -> Vec<MoveId> {
    let (wiring, mut moves) = (instance.subject.concurrent(), run.to_vec());
    let (machine, excluded) = (wiring.machine, instance.subject.excluded_under(Some(true)));
    let Some(mut marking) = Marking::after(machine, run) else { return moves };
    let is_silent = |id: MoveId| machine[id].origin.is_none_or(|step| machine[step].in_trace().routine);
    while let Some(&last) = moves.last().filter(|&&last| is_silent(last) && moves.len() < run.len() + MOST_SILENT_MOVES)
    {
        let is_open = |id: &&MoveId| {
            machine[**id].duty == Duty::Bound && !excluded.contains(id) && marking.enables(machine, &machine[**id])
        };
        let Some(&next) = machine[last].gives.iter().flat_map(|&place| wiring.consumers(place)).find(is_open) else {
            break;
        };
        marking.fire(machine, &machine[next]);
        moves.push(next);
    }
    moves
}

impl<'a> Story<'a> {
    pub fn new(instance: &'a Instance<'a>, moves: Vec<MoveId>, triggered: Option<usize>) -> Self {
        let mut trace = Trace::new(instance.subject.machine, &moves);
        triggered.into_iter().for_each(|length| trace.note(length, &tr!("triggers the rule")));
        Self { instance, moves, triggered, trace }
    }

    pub fn trigger(&self) -> Option<StepId> {
        self.instance.subject.machine[*self.moves.get(self.triggered?.checked_sub(1)?)?].origin
    }

    /// `After "Enter address"`, or `From the start`.
    pub fn opening(&self) -> String {
        self.trigger().map_or(tr!("From the start"), |step| tr!("After {step}", step = self.name(step)))
    }

    fn name(&self, step: StepId) -> String {
        self.instance.subject.machine[step].name()
    }

    /// The steps that a stretch of the run completes.
    fn steps(&self, stretch: std::ops::Range<usize>) -> Vec<StepId> {
        let moves = self.moves[stretch].iter().map(|&id| &self.instance.subject.machine[id]);
        moves.filter(|step| step.phase.finishes()).filter_map(|step| step.origin).collect()
    }

    fn of_prohibition(mut self, norm: &Norm, run: &Run) -> Finding {
        let (machine, speaker) = (self.instance.subject.machine, self.instance.speaker());
        let banned = |length: &usize| {
            let step = machine[*self.moves.get(length.checked_sub(1)?)?].origin?;
            let shown = evidence::of_steps(self.instance, &norm.acts, |other| other == step);
            (!shown.is_empty()).then_some((*length, step, shown))
        };
        // With a remedy, the run goes on past the forbidden step.
        let found = [self.moves.len()].iter().chain(run.milestones.iter().rev()).find_map(banned);
        let name = found.as_ref().map_or(tr!("that"), |&(_, step, _)| self.name(step));
        let until = match &norm.demand {
            Demand::MustNot { until: Some(until) } => tr!(" until {condition}", condition = speaker.condition(until)),
            _ => String::new(),
        };
        let acts = speaker.briefly(&norm.acts);
        let message = tr!(
            "{opening}, the rule forbids that {acts}{until}. Yet {name} can happen.",
            opening = self.opening(),
            acts,
            until,
            name
        );
        let (length, step, shown) =
            found.map_or((0, None, Vec::new()), |(length, step, shown)| (length, Some(step), shown));
        self.trace.note(length, &tr!("is forbidden"));
        self.told(message, step, shown)
    }

    fn of_duty(self, norm: &Norm) -> Finding {
        let (speaker, opening) = (self.instance.speaker(), self.opening());
        let acts = speaker.briefly(&norm.acts);
        let trigger = self.trigger().map_or(tr!("the situation"), |step| self.name(step));
        let mut message = match &norm.demand {
            Demand::MustFirst if norm.when.is_none() => tr!("The rule requires that {acts}. That is not so.", acts),
            Demand::MustFirst => {
                tr!("Before {trigger}, the rule requires that {acts}. It can start without that.", trigger, acts)
            }
            Demand::Forbidden => {
                let when = norm.when.iter().map(|when| speaker.condition(when)).join("");
                let lifting =
                    if norm.exceptions.is_empty() { String::new() } else { tr!(", and none of its exceptions holds") };
                tr!("The rule forbids that {when}{lifting}. Yet {trigger} can happen.", when, lifting, trigger)
            }
            Demand::MustAllow => {
                tr!("{opening}, it must be possible that {acts}. The model leaves no way to it.", opening, acts)
            }
            Demand::May => {
                tr!("{opening}, the rule permits that {acts}. The model leaves no way to it.", opening, acts)
            }
            Demand::NeedNot => {
                tr!("{opening}, the rule does not require that {acts}. The model always does it.", opening, acts)
            }
            _ => tr!("{opening}, the rule requires that {acts}. A run can go without that.", opening, acts),
        };
        let at = self.triggered.unwrap_or(0).min(self.moves.len());
        let passed = self.steps(if norm.looks_back() { 0..at.saturating_sub(1) } else { at..self.moves.len() });
        let demanded = self.instance.rule.with_showings(&norm.acts);
        let mut shown = evidence::of_steps(self.instance, &demanded, |step| passed.contains(&step));
        shown.extend(evidence::elsewhere(self.instance, &demanded, self.trigger(), &passed));
        if shown.is_empty() && norm.acts.atoms().any(|atom| !matches!(atom, Proposition::Standing(_))) {
            message += &tr!(" No step of the model does it.");
        }
        let culprit = self.trigger().or(passed.last().copied());
        self.told(message, culprit, shown)
    }

    /// `shown` comes after the evidence for the trigger.
    pub fn told(self, message: String, culprit: Option<StepId>, shown: Vec<Evidence>) -> Finding {
        let (machine, trigger) = (self.instance.subject.machine, self.trigger());
        let when = self.instance.rule.norm().into_iter().flat_map(|norm| &norm.when);
        let triggering = when.flat_map(|when| evidence::of_steps(self.instance, when, |step| Some(step) == trigger));
        let particulars = culprit.map(|step| particulars::handled(self.instance, step)).unwrap_or_default();
        let culprit = culprit.map(|step| &machine[step]).or(machine.steps.first());
        let binding = &self.instance.binding;
        let is_prohibition = self.instance.rule.norm().is_some_and(|it| matches!(it.demand, Demand::MustNot { .. }));
        Finding {
            message,
            particulars,
            is_of_whole_model: !is_prohibition && self.instance.trigger_steps().is_empty(),
            triggers: if is_prohibition { particulars::triggers(self.instance, trigger) } else { Vec::new() },
            element: culprit.map(|step| step.element.clone()),
            location: culprit.map(|step| step.location.clone()),
            matches: triggering.chain(shown).collect(),
            trace: self.trace.steps,
            bindings: binding
                .values
                .iter()
                .chain(&binding.roles)
                .map(|(name, it)| (name.clone(), it.0.clone()))
                .collect(),
            ..Finding::default()
        }
    }
}

/// A finding that holds under only some readings. `remarks` say what cannot be answered, but only mended.
pub fn as_possible(
    finding: Finding,
    questions: impl IntoIterator<Item = Doubt>,
    remarks: impl IntoIterator<Item = impl AsRef<str>>,
) -> Finding {
    let remarks = remarks.into_iter().map(|remark| format!(" {}", remark.as_ref())).unique().join("");
    let questions = questions.into_iter().unique().take(MOST_QUESTIONS).collect_vec();
    let translated = questions.iter().filter(|_| Locale::current() != Locale::English);
    Finding {
        message: tr!("Possibly: {message}{remarks}", message = finding.message, remarks),
        questions: questions.iter().map(Doubt::to_string).collect(),
        english_questions: translated.map(|doubt| doubt.english().to_owned()).collect(),
        ..finding
    }
}

pub fn with_remedy(instance: &Instance<'_>, finding: Finding, follows: bool) -> Finding {
    let remedy =
        instance.rule.norm().iter().flat_map(|norm| &norm.remedy).map(|it| instance.speaker().condition(it)).join("");
    let message = &finding.message;
    if follows {
        Finding {
            message: tr!("{message} The remedy always follows: {remedy}.", message, remedy),
            questions: Vec::new(),
            english_questions: Vec::new(),
            ..finding
        }
    } else {
        Finding {
            message: tr!("{message} Nor can the remedy be counted on, which is that {remedy}.", message, remedy),
            ..finding
        }
    }
}
