//! A model's machine together with what its words mean.

use super::{extent, facts};
use crate::diagnostic::Diagnostic;
use crate::language::{Reading, Wording, read_all};
use crate::machine::{Machine, Step, StepKind};
use crate::terms::{Answers, Cast, LazyDictionary, Meaning};

pub struct Understanding<'d> {
    /// Use cases run one after another in this one.
    pub machine: Machine,
    /// The same moves with use cases free to overlap, if there are several.
    pub overlapping: Option<Machine>,
    /// The same again without preconditions, if there are many use cases. It makes checks quicker, and changes none.
    pub unconditional: Option<Machine>,
    /// Absent if nothing depends on the words.
    pub meaning: Option<Meaning<'d>>,
    pub answers: &'d Answers,
}

impl<'d> Understanding<'d> {
    /// The frames of each step, if anything depends on them. `read_words` may be false if every act will be named by
    /// `step "..."`.
    pub fn frames(machine: &Machine, read_words: bool) -> Option<Vec<Reading>> {
        let is_condition = |step: &Step| matches!(step.kind, StepKind::Branch | StepKind::State);
        let has_conditions = machine.steps.iter().any(|step| is_condition(step) && !step.wording.text.is_empty());
        (read_words || has_conditions).then(|| read_all(&wordings(machine)))
    }

    pub fn new(
        mut machine: Machine,
        cast: &Cast,
        dictionary: &'d LazyDictionary,
        answers: &'d Answers,
        frames: Option<&[Reading]>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut meaning = None;
        if let Some(frames) = frames {
            let read = Meaning::of_readings(dictionary.get()?, &wordings(&machine), frames, cast, answers);
            facts::track(&mut machine, &read.facts());
            meaning = Some(read);
        }
        let overlapping = machine.turn.and_then(|turn| {
            let starts = machine.moves.iter().filter(|start| start.takes.contains(&turn));
            (starts.count() > 1).then(|| {
                let mut free = machine.clone();
                for step in &mut free.moves {
                    step.takes.retain(|&place| place != turn);
                    step.gives.retain(|&place| place != turn);
                }
                free
            })
        });
        let unconditional = extent::unconditional(overlapping.as_ref().unwrap_or(&machine));
        Ok(Self { machine, overlapping, unconditional, meaning, answers })
    }
}

fn wordings(machine: &Machine) -> Vec<&Wording> {
    machine.steps.iter().map(|step| &step.wording).collect()
}
