//! What can be observed of a run, as formulas over the machine.
//!
//! Within one move, a process starts and messages arrive first. Then the step runs, sends and completes.

use itertools::Itertools;

use super::index::{Ending, Index};
use crate::compliance::{Subject, Understanding};
use crate::ctl::{Atom, Event, Formula, Moment};
use crate::diagnostic::Diagnostic;
use crate::machine::{MoveId, Phase, PlaceId, PlaceKind};

/// The ordinal of the first act of a step, as `compliance::events` counts.
const FIRST_ACT: u32 = 1;

/// Something that is true in a state, as far as the model's words tell.
#[derive(Clone)]
pub struct Bounds<T> {
    pub surely: T,
    pub possibly: T,
    /// What a person must answer to close the gap.
    pub doubts: Vec<String>,
}

pub type Statement = Formula<Bounds<Formula<Atom>>>;

pub fn certain(formula: Formula<Atom>) -> Statement {
    Formula::Atom(Bounds::exact(formula))
}

impl<T: Clone> Bounds<T> {
    pub fn exact(value: T) -> Self {
        Self { surely: value.clone(), possibly: value, doubts: Vec::new() }
    }
}

impl Bounds<Event> {
    pub fn now(self) -> Statement {
        Formula::Atom(Bounds { surely: self.surely.now(), possibly: self.possibly.now(), doubts: self.doubts })
    }

    pub fn once_since(self, since: Self) -> Statement {
        Formula::Atom(Bounds {
            surely: self.surely.once_since(since.possibly),
            possibly: self.possibly.once_since(since.surely),
            doubts: [self.doubts, since.doubts].concat(),
        })
    }

    pub fn once(self) -> Statement {
        self.once_since(Self::exact(Event::default()))
    }

    pub fn any(all: &[Self]) -> Self {
        let union = |side: fn(&Self) -> &Event| all.iter().flat_map(|one| side(one).moments()).copied().collect();
        let doubts = all.iter().flat_map(|one| &one.doubts).cloned().collect();
        Self { surely: union(|one| &one.surely), possibly: union(|one| &one.possibly), doubts }
    }
}

pub struct Observer<'a> {
    pub index: &'a Index,
    pub subject: &'a Subject<'a>,
    pub understanding: &'a Understanding<'a>,
    /// Without frames the acts of a step cannot be told apart, and share one instant.
    pub has_frames: bool,
}

impl Observer<'_> {
    /// One of the processes starts.
    pub fn start(&self, processes: &[usize]) -> Bounds<Event> {
        Bounds::exact(Event::of_moves(processes.iter().flat_map(|&at| &self.index.processes[at].starts).copied()))
    }

    /// The instant at which a use case ends. A pool has none, since any of its paths may be the last.
    pub fn end(&self, process: usize) -> Option<Bounds<Event>> {
        let Ending::Moves(moves) = &self.index.processes[process].ending else { return None };
        Some(self.completion_of(moves.iter().copied()))
    }

    /// True from the end of a process until it starts again.
    pub fn ended(&self, process: usize) -> Statement {
        match self.end(process) {
            Some(end) => end.clone().now().or(end.once_since(self.start(&[process]))),
            None => self.start(&[process]).once().and(!self.has_tokens(process)),
        }
    }

    /// A use case has a single token, which is gone when it ends.
    pub fn has_tokens(&self, process: usize) -> Statement {
        match &self.index.processes[process].ending {
            Ending::Drained(places) => certain(Atom::occupied(places.iter().copied())),
            Ending::Moves(_) => Formula::Const(false),
        }
    }

    /// The sending or the receipt of a message, by one process or by any.
    pub fn transfer(
        &self,
        sends: bool,
        process: Option<usize>,
        messages: &[usize],
    ) -> Result<Bounds<Event>, Diagnostic> {
        let messages = messages.iter().map(|&at| &self.index.messages[at]).collect_vec();
        let all = messages.iter().flat_map(|message| if sends { &message.sending } else { &message.receiving });
        if let (None, None, Some(message)) = (process, all.clone().next(), messages.first()) {
            let (done, other) = if sends { ("sent", "received") } else { ("received", "sent") };
            return Err(Diagnostic::new(format!("{} is {done} outside the model", message.name))
                .with_help(format!("ask whether it is {other}")));
        }
        let moves = all.filter(|(_, by)| process.is_none() || *by == process).map(|transfer| transfer.0);
        Ok(if sends { self.completion_of(moves) } else { Bounds::exact(Event::of_moves(moves)) })
    }

    pub fn completion_of(&self, moves: impl IntoIterator<Item = MoveId>) -> Bounds<Event> {
        Bounds::exact(moves.into_iter().map(|during| Moment { during, ordinal: self.last_act(during) }).collect())
    }

    pub fn beginning(&self, task: usize) -> Bounds<Event> {
        self.during(task, Phase::starts, |_| FIRST_ACT..=FIRST_ACT)
    }

    pub fn completion(&self, task: usize) -> Bounds<Event> {
        self.during(task, Phase::finishes, |last| last..=last)
    }

    pub fn running(&self, task: usize) -> Statement {
        let between = certain(Atom::occupied(self.index.tasks[task].running.iter().copied()));
        self.during(task, |_| true, |last| FIRST_ACT..=last).now().or(between)
    }

    /// What needs no token, such as a start event, is enabled only as it begins.
    pub fn enabled(&self, task: usize) -> Statement {
        let entries = self.entries(task);
        if entries.is_empty() { self.beginning(task).now() } else { certain(Atom::occupied(entries)) }
    }

    /// The instant at which a token reaches the task.
    pub fn enabling(&self, task: usize) -> Bounds<Event> {
        let (entries, wiring) = (self.entries(task), self.subject.concurrent());
        if entries.is_empty() {
            return self.beginning(task);
        }
        self.completion_of(entries.into_iter().flat_map(|place| wiring.producers(place)).copied())
    }

    fn entries(&self, task: usize) -> Vec<PlaceId> {
        let (task, machine) = (&self.index.tasks[task], self.subject.machine);
        if !task.enabled.is_empty() {
            return task.enabled.clone();
        }
        let moves = task.steps.iter().flat_map(|&step| self.subject.moves_of(step)).map(|&id| &machine[id]);
        let taken = moves.filter(|made| made.phase.starts()).flat_map(|made| &made.takes).copied();
        taken.filter(|&place| machine[place].kind == PlaceKind::Flow).sorted().dedup().collect()
    }

    fn during(
        &self,
        task: usize,
        is_wanted: fn(Phase) -> bool,
        ordinals: fn(u32) -> std::ops::RangeInclusive<u32>,
    ) -> Bounds<Event> {
        let (steps, machine) = (&self.index.tasks[task].steps, self.subject.machine);
        let of_step = |&step| {
            let moves = self.subject.moves_of(step).iter().filter(|&&id| is_wanted(machine[id].phase));
            let moments = |&during| ordinals(self.last_act(during)).map(move |ordinal| Moment { during, ordinal });
            let event: Event = moves.flat_map(moments).collect();
            // A further copy may or may not happen. A lone step is passed, whatever is in doubt about its acts.
            let doubt = machine[step].doubt.as_ref().filter(|_| steps.len() > 1);
            match doubt.map(|doubt| (doubt, self.understanding.answers.answer(doubt))) {
                None | Some((_, Some(true))) => Bounds::exact(event),
                Some((_, Some(false))) => Bounds::exact(Event::default()),
                Some((doubt, None)) => {
                    Bounds { surely: Event::default(), possibly: event, doubts: vec![doubt.to_string()] }
                }
            }
        };
        Bounds::any(&steps.iter().map(of_step).collect_vec())
    }

    fn last_act(&self, id: MoveId) -> u32 {
        let meaning = self.understanding.meaning.as_ref().filter(|_| self.has_frames);
        let acts = meaning.zip(self.subject.machine[id].origin).map(|(meaning, step)| meaning.act_count(step.index()));
        FIRST_ACT + acts.unwrap_or(0).saturating_sub(1) as u32
    }
}
