//! A model, indexed for the questions that rules ask of it.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Understanding;
use super::deadline::Timings;
use super::extent::Supply;
use super::memory::Memory;
use crate::language::Form;
use crate::machine::{Direction, Duty, Machine, Marking, MoveId, StepId, Wiring};
use crate::terms::{Answers, Doubt, Meaning};

pub struct Subject<'a> {
    pub machine: &'a Machine,
    /// Use cases run one after another.
    pub(super) serial: Wiring<'a>,
    overlapping: Option<Wiring<'a>>,
    pub(super) unconditional: Option<Wiring<'a>>,
    /// For each reading of the flows.
    supplies: [OnceLock<Supply>; 3],
    /// For each move.
    starters: Vec<OnceLock<Vec<MoveId>>>,
    pub(super) meaning: Option<&'a Meaning<'a>>,
    pub(super) answers: &'a Answers,
    moves_of: Vec<Vec<MoveId>>,
    named: FxHashMap<String, Vec<StepId>>,
    /// The optional moves that start a use case or a pool, each at most once.
    pub launches: Vec<MoveId>,
    /// Whether nothing happens until someone chooses to start it.
    pub(super) waits_for_launch: bool,
    /// Whether some move waits for a party that the model does not show.
    pub(super) waits_for_outside: bool,
    /// How many steps could not be read.
    pub(super) unread: usize,
    pub(super) memory: Memory,
    timings: OnceLock<Timings>,
    /// The moves that exist under only one answer to a question.
    pub(super) readings: Vec<(MoveId, &'a Doubt, bool)>,
}

impl<'a> Subject<'a> {
    pub fn new(understanding: &'a Understanding<'a>) -> Self {
        let machine = &understanding.machine;
        let serial = Wiring::new(machine);
        let mut moves_of = vec![Vec::new(); machine.steps.len()];
        for id in machine.move_ids() {
            machine[id].origin.iter().for_each(|step| moves_of[step.index()].push(id));
        }
        let mut named: FxHashMap<String, Vec<StepId>> = FxHashMap::default();
        for (at, step) in machine.steps.iter().enumerate() {
            // A run passes a decision by taking one of its branches.
            let decision = if let Form::Answer { question } = &step.wording.form { question.as_str() } else { "" };
            for name in [&step.element, &step.label, decision].map(name_key).into_iter().dedup() {
                named.entry(name).or_default().push(StepId::new(at));
            }
        }
        named.remove("");
        let is_launch = |&id: &MoveId| {
            machine[id].duty == Duty::Optional
                && machine[id].takes.iter().any(|&place| serial.producers(place).is_empty())
        };
        let readings =
            machine.move_ids().filter_map(|id| machine[id].reading.as_ref().map(|(doubt, yes)| (id, doubt, *yes)));
        let (launches, start) = (machine.move_ids().filter(is_launch).collect_vec(), Marking::initial(machine));
        let mut enabled = machine.moves.iter().filter(|step| start.enables(machine, step));
        Self {
            machine,
            waits_for_launch: !launches.is_empty() && enabled.all(|step| step.duty == Duty::Optional),
            launches,
            waits_for_outside: machine.moves.iter().any(|step| step.duty == Duty::Outside),
            unread: understanding
                .meaning
                .as_ref()
                .map_or(0, |it| (0..machine.steps.len()).filter(|&at| it.is_unread(at)).count()),
            memory: Memory::default(),
            timings: OnceLock::new(),
            readings: readings.collect(),
            serial,
            unconditional: understanding.unconditional.as_ref().map(Wiring::new),
            supplies: Default::default(),
            starters: vec![OnceLock::new(); machine.moves.len()],
            overlapping: understanding.overlapping.as_ref().map(Wiring::new),
            meaning: understanding.meaning.as_ref(),
            answers: understanding.answers,
            moves_of,
            named,
        }
    }

    /// The machine with all its parts running side by side.
    pub fn concurrent(&self) -> &Wiring<'a> {
        self.overlapping.as_ref().unwrap_or(&self.serial)
    }

    pub(super) fn can_overlap(&self) -> bool {
        self.overlapping.is_some()
    }

    pub(super) fn is_unread(&self, step: StepId) -> bool {
        self.meaning.is_some_and(|meaning| meaning.is_unread(step.index()))
    }

    pub fn moves_of(&self, step: StepId) -> &[MoveId] {
        &self.moves_of[step.index()]
    }

    /// The steps with this label or id.
    pub fn steps_named(&self, name: &str) -> &[StepId] {
        self.named.get(&name_key(name)).map_or(&[], Vec::as_slice)
    }

    /// The moves that the assumed reading of the document, or with `false` the other one, leaves out.
    /// `None` keeps both. A saved answer always counts.
    pub fn excluded_under(&self, reading: Option<bool>) -> Vec<MoveId> {
        let is_out = |doubt, yes: bool| self.answers.answer(doubt).or(reading) == Some(!yes);
        self.readings.iter().filter(|&&(_, doubt, yes)| is_out(doubt, yes)).map(|reading| reading.0).collect()
    }

    pub(super) fn supply(&self, flows: Option<bool>) -> &Supply {
        let known = &self.supplies[flows.map_or(2, usize::from)];
        known.get_or_init(|| Supply::new(self.concurrent(), &self.excluded_under(flows)))
    }

    /// `launches_of` one move.
    pub(super) fn starters(&self, id: MoveId) -> &[MoveId] {
        self.starters[id.index()].get_or_init(|| self.launches_of([id]).into_iter().collect())
    }

    pub(super) fn timings(&self) -> &Timings {
        self.timings.get_or_init(|| Timings::of(&self.serial, self.answers))
    }

    /// A test for the steps that share a use case or a pool with one of these. A use case includes its parts.
    pub(super) fn alongside(&self, steps: &[StepId]) -> impl Fn(StepId) -> bool + use<'_, 'a> {
        let passage = |step: StepId| self.machine[step].wording.passage;
        let launches = |step: StepId| {
            let moves = self.moves_of(step).iter().filter(|_| self.machine.turn.is_some());
            moves.flat_map(|&id| self.starters(id))
        };
        let passages: FxHashSet<u32> = steps.iter().copied().map(passage).collect();
        let wholes: FxHashSet<_> = steps.iter().copied().flat_map(launches).collect();
        move |step| passages.contains(&passage(step)) || launches(step).any(|launch| wholes.contains(launch))
    }

    /// The launches of the use cases or pools that these moves are part of.
    pub fn launches_of(&self, moves: impl IntoIterator<Item = MoveId>) -> FxHashSet<MoveId> {
        let mut seen = self.concurrent().along_flows(moves, Direction::Backward, |_| !self.launches.is_empty());
        seen.retain(|id| self.launches.binary_search(id).is_ok());
        seen
    }
}

/// Names are equal whatever their spacing, letter case, kind of quotes and final full stop.
fn name_key(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    for word in name.trim_end().trim_end_matches('.').split_whitespace() {
        key.extend((!key.is_empty()).then_some(' '));
        key.extend(word.chars().flat_map(char::to_lowercase).map(|letter| match letter {
            '‘' | '’' => '\'',
            '“' | '”' => '"',
            other => other,
        }));
    }
    key
}
