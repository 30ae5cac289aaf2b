//! The steps that perform the acts of a rule, and how surely.

use std::sync::Arc;

use super::Subject;
use super::template::Point;
use crate::ctl::{Event, Moment};
use crate::language::Form;
use crate::machine::{Step, StepId};
use crate::rules::Act;
use crate::terms::{Bindings, Doubt, Entity, Match, Meaning};

/// Ordinal 0 is kept for the launch of a use case, which precedes any act of the same move.
const FIRST_ACT: u32 = 1;

/// A step that performs an act.
pub struct Occurrence {
    pub step: StepId,
    /// The step's acts that it spans: one, or all of them if the rule names the step itself.
    first: u32,
    last: u32,
    /// The values that it was looked for under, and those that it adds.
    pub bindings: Bindings,
    /// Who exactly each of the act's variables stands for.
    pub roles: Bindings,
    pub reasons: Vec<Arc<str>>,
    pub doubts: Vec<Doubt>,
}

/// The event at which each act finishes: where it surely does, and where it may.
pub fn events(subject: &Subject<'_>, acts: &[Act]) -> Vec<[Event; 2]> {
    let event = |all: &[Occurrence], doubtful_counts: bool| {
        let counted = all.iter().filter(|one| doubtful_counts || one.doubts.is_empty());
        counted.flat_map(|one| one.moments(subject, Point::Finish)).collect()
    };
    let occurrences = acts.iter().map(|act| find(subject, act, acts, &Bindings::new()));
    occurrences.map(|all| [event(&all, false), event(&all, true)]).collect()
}

/// The occurrences of one of the acts in `company`.
pub fn find(subject: &Subject<'_>, act: &Act, company: &[Act], bindings: &Bindings) -> Vec<Occurrence> {
    // A rule without frames cannot tell the acts of a step apart, and sees each step as one instant.
    let is_framed = company.iter().any(|act| matches!(act, Act::Frame(_)));
    let whole = |step: StepId, roles: Bindings, reason: String| {
        let whole = of_step(subject, step);
        let last = if is_framed { whole.last } else { FIRST_ACT };
        let bindings = roles.clone().into_iter().chain(bindings.clone()).collect();
        Occurrence { last, bindings, roles, reasons: vec![reason.into()], ..whole }
    };
    let found: Vec<Occurrence> = match act {
        Act::Step(label) | Act::StepBy { label, .. } => {
            let roles =
                |step| act.variables().into_iter().map(|name| (name.to_owned(), performer(subject, step))).collect();
            let steps = subject.steps_named(label).iter();
            steps.map(|&step| whole(step, roles(step), tr!("the rule names this step"))).collect()
        }
        Act::Statement(concept) => {
            let steps = subject.meaning.into_iter().flat_map(|meaning| meaning.stating(concept));
            let stated = |step| whole(StepId::new(step), Bindings::new(), tr!("it speaks of {concept}", concept));
            steps.map(|(step, doubts)| Occurrence { doubts, ..stated(step) }).collect()
        }
        Act::Executed(what) => {
            let occurrence = |(at, step): (usize, &Step)| {
                let (reason, is_certain) = what.shown_by(&step.wording.setting.execution)?;
                let doubt =
                    || Doubt::new(|| tr!("Does the step {step} perform the act {what}?", step = step.name(), what));
                let mut one = whole(StepId::new(at), Bindings::new(), reason);
                (is_certain || one.depends_on(doubt(), subject)).then_some(one)
            };
            subject.machine.steps.iter().enumerate().filter_map(occurrence).collect()
        }
        Act::Frame(pattern) => {
            let matches = subject.meaning.into_iter().flat_map(|meaning| meaning.matches(pattern, bindings));
            let occurrence = |found: Match| {
                let Match { step, act, bindings, roles, reasons, doubts } = found;
                let ordinal = FIRST_ACT + act as u32;
                Occurrence { step: StepId::new(step), first: ordinal, last: ordinal, bindings, roles, reasons, doubts }
            };
            matches.map(occurrence).collect()
        }
    };
    let if_it_happens = |mut one: Occurrence| {
        let open = subject.machine[one.step].doubt.clone();
        open.is_none_or(|doubt| one.depends_on(doubt, subject)).then_some(one)
    };
    found.into_iter().filter_map(if_it_happens).collect()
}

/// All that a step does, as one occurrence.
pub fn of_step(subject: &Subject<'_>, step: StepId) -> Occurrence {
    let last = FIRST_ACT + subject.meaning.map_or(0, |it| it.act_count(step.index()).saturating_sub(1)) as u32;
    let (bindings, roles, reasons, doubts) = Default::default();
    Occurrence { step, first: FIRST_ACT, last, bindings, roles, reasons, doubts }
}

/// The lane or the table column that a step stands in.
fn performer(subject: &Subject<'_>, step: StepId) -> Entity {
    subject.machine[step]
        .wording
        .setting
        .role
        .as_ref()
        .map_or_else(Entity::unstated, |role| Entity(role.to_lowercase()))
}

impl Occurrence {
    /// Adds the doubt unless it has been answered. Returns false if the answer was no.
    pub fn depends_on(&mut self, doubt: Doubt, subject: &Subject<'_>) -> bool {
        let answer = subject.answers.answer(&doubt);
        self.doubts.extend(answer.is_none().then_some(doubt));
        answer != Some(false)
    }

    /// Whether a precondition or a postcondition only says that the act has been done.
    pub fn is_only_told(&self, subject: &Subject<'_>, act: &Act) -> bool {
        matches!(act, Act::Frame(_)) && subject.machine[self.step].wording.form == Form::State
    }

    /// Whether the step only finds that the act was done at some earlier time.
    pub fn is_only_found(&self, subject: &Subject<'_>, act: &Act) -> bool {
        let is_found =
            |meaning: &Meaning<'_>| meaning.is_only_found(self.step.index(), (self.first - FIRST_ACT) as usize);
        matches!(act, Act::Frame(_)) && subject.meaning.is_some_and(is_found)
    }

    pub fn moments(&self, subject: &Subject<'_>, point: Point) -> impl Iterator<Item = Moment> {
        subject.moves_of(self.step).iter().flat_map(move |&during| {
            let phase = subject.machine[during].phase;
            let (ordinals, is_reached) = match point {
                Point::Start => (self.first..=self.first, phase.starts()),
                Point::Finish => (self.last..=self.last, phase.finishes()),
                Point::Throughout => (self.first..=self.last, true),
            };
            ordinals.filter(move |_| is_reached).map(move |ordinal| Moment { during, ordinal })
        })
    }
}
