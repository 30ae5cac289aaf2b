//! Lays down the places and moves around each use case: its start, its ends, and the flags that link it to others.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::Catalogue;
use super::offers::Offers;
use super::preconditions::{Need, providers_first};
use super::script::{Cue, Script};
use crate::diagnostic::Diagnostic;
use crate::finding::Assumption;
use crate::language::Form;
use crate::machine::{Duty, Guard, Machine, Move, PlaceId, PlaceKind, StepId, StepKind, ZoneId};
use crate::source::Location;
use crate::terms::Doubt;
use crate::usecase::{AsideKind, Status};

/// The answer under which a move exists.
pub type Reading = Option<(Doubt, bool)>;

pub struct Builder<'a> {
    pub catalogue: &'a Catalogue<'a>,
    pub offers: &'a [Offers],
    pub machine: Machine,
    /// The use cases being laid down, each inside the one before.
    pub running: Vec<usize>,
    /// How many flows are being laid down inside each other.
    pub depth: usize,
    script: Script,
    needs: &'a [Vec<Need>],
    /// "Has succeeded", for each use case that a precondition waits for.
    flags: FxHashMap<usize, (PlaceId, ZoneId)>,
}

impl<'a> Builder<'a> {
    pub fn new(catalogue: &'a Catalogue, mut script: Script, offers: &'a [Offers], needs: &'a [Vec<Need>]) -> Self {
        let machine = Machine { steps: std::mem::take(&mut script.steps), ..Machine::default() };
        Self { catalogue, offers, machine, running: Vec::new(), depth: 0, script, needs, flags: FxHashMap::default() }
    }

    pub fn build(mut self) -> Result<Machine, Diagnostic> {
        let turn = self.machine.add_place("turn", PlaceKind::Flag, 1);
        self.machine.turn = Some(turn);
        for at in providers_first(self.needs) {
            self.report_guesses(at);
            if self.catalogue.runs_only_as_part(at) {
                continue;
            }
            self.running = vec![at];
            let started = self.start(at, turn);
            let triggered = self.pass(started, self.step(Cue::Trigger));
            let ends = self.use_case(triggered, 0)?;
            for (end, cue) in [(Some(ends.success), Cue::Success), (ends.failure, Cue::Failure)] {
                if let Some(end) = end {
                    self.link(end, turn, self.step(cue), None);
                }
            }
        }
        self.drop_unreachable();
        let mut machine = self.machine;
        machine.assumptions.sort_by(|one, other| (&one.location, &one.message).cmp(&(&other.location, &other.message)));
        machine.assumptions.dedup();
        Ok(machine)
    }

    /// The use case being laid down.
    pub fn current(&self) -> usize {
        self.running.last().copied().unwrap_or(0)
    }

    pub fn name(&self) -> &'a str {
        &self.catalogue.names[self.current()]
    }

    pub fn step(&self, cue: Cue) -> Option<StepId> {
        self.script.get(self.current(), cue)
    }

    pub fn hedge(&self, cue: Cue) -> Option<String> {
        self.script.hedge(self.current(), cue).cloned()
    }

    pub fn place(&mut self) -> PlaceId {
        self.machine.add_place(self.name(), PlaceKind::Flow, 0)
    }

    pub fn link(&mut self, from: PlaceId, to: PlaceId, origin: Option<StepId>, reading: Reading) {
        self.machine.add_move(Move { takes: vec![from], gives: vec![to], origin, reading, ..Move::default() });
    }

    /// Moves on to a new place.
    pub fn advance(&mut self, from: PlaceId, origin: Option<StepId>, reading: Reading) -> PlaceId {
        let to = self.place();
        self.link(from, to, origin, reading);
        to
    }

    /// Performs a step, if there is one.
    pub fn pass(&mut self, from: PlaceId, step: Option<StepId>) -> PlaceId {
        if step.is_some() { self.advance(from, step, None) } else { from }
    }

    pub fn assume(&mut self, location: &Location, message: String) {
        self.machine.assumptions.push(Assumption { message, location: Some(location.clone()) });
    }

    /// Passes the postconditions, and lets the use cases that wait for them start.
    pub fn succeed(&mut self, mut here: PlaceId) -> PlaceId {
        let at = self.current();
        for state in 0..self.catalogue.use_cases[at].postconditions.len() {
            here = self.pass(here, self.step(Cue::Postcondition(state)));
        }
        if !self.needs.iter().flatten().any(|need| need.providers().contains(&at)) {
            return here;
        }
        let ((flag, zone), next) = (self.flag(at), self.place());
        self.machine.add_move(Move {
            takes: vec![here],
            clears: vec![zone],
            gives: vec![flag, next],
            ..Move::default()
        });
        next
    }

    fn flag(&mut self, provider: usize) -> (PlaceId, ZoneId) {
        *self.flags.entry(provider).or_insert_with(|| {
            let flag =
                self.machine.add_place(format!("{} has succeeded", self.catalogue.names[provider]), PlaceKind::Flag, 0);
            (flag, self.machine.add_zone(vec![flag]))
        })
    }

    fn any_succeeded(&mut self, providers: &[usize]) -> Guard {
        let flags = providers.iter().map(|&provider| self.flag(provider).0).collect();
        Guard::Occupied(self.machine.add_zone(flags))
    }

    fn start(&mut self, at: usize, turn: PlaceId) -> PlaceId {
        let not_started = format!("{} not started", self.name());
        let mut ready = self.machine.add_place(&not_started, PlaceKind::Flag, 1);
        let mut guards = Vec::new();
        for need in &self.needs[at] {
            let certain = (!need.certain.is_empty()).then(|| self.any_succeeded(&need.certain));
            let Some((doubt, _)) = &need.doubtful else {
                guards.extend(certain);
                continue;
            };
            // A move has one reading, so each doubtful precondition is passed by a move of its own. Flags stay set.
            let next = self.machine.add_place(&not_started, PlaceKind::Flag, 0);
            let any = self.any_succeeded(&need.providers().collect_vec());
            for (guard, answer) in [(any, true), (certain.unwrap_or_default(), false)] {
                let reading = Some((doubt.clone(), answer));
                self.machine.add_move(Move {
                    takes: vec![ready],
                    gives: vec![next],
                    guard,
                    duty: Duty::Optional,
                    reading,
                    ..Move::default()
                });
            }
            ready = next;
        }
        let started = self.place();
        let reading = self.doubt_own_start(at);
        self.machine.add_move(Move {
            takes: vec![ready, turn],
            gives: vec![started],
            guard: if guards.len() > 1 { Guard::All(guards) } else { guards.pop().unwrap_or_default() },
            origin: self.step(Cue::Start),
            duty: Duty::Optional,
            reading,
            ..Move::default()
        });
        self.assume_preconditions(started)
    }

    /// A part that is started by itself lacks whatever its whole does first.
    fn doubt_own_start(&mut self, at: usize) -> Reading {
        let whole = &self.catalogue.names[self.catalogue.whole_of(at)?];
        let (name, use_case) = (self.name(), self.catalogue.use_cases[at]);
        self.assume(
            &use_case.location,
            tr!("{name} is a part of {whole}; assumed: it can also be started by itself", name, whole),
        );
        Some((Doubt::new(|| tr!("Can \"{name}\" be started by itself?", name = use_case.name)), true))
    }

    /// Passes the preconditions that nothing provides.
    pub fn assume_preconditions(&mut self, mut here: PlaceId) -> PlaceId {
        let at = self.current();
        for (index, (need, state)) in self.needs[at].iter().zip(&self.catalogue.use_cases[at].preconditions).enumerate()
        {
            let step = self.step(Cue::Precondition(index));
            match &need.doubtful {
                _ if !need.certain.is_empty() => {}
                Some((doubt, _)) => {
                    let next = self.advance(here, step, Some((doubt.clone(), false)));
                    self.link(here, next, None, Some((doubt.clone(), true)));
                    here = next;
                }
                None => {
                    let message = tr!(
                        "no use case that can start brings about \"{state}\"; assumed: it holds when {name} starts",
                        state = state.text,
                        name = self.name()
                    );
                    self.assume(&state.location, message);
                    here = self.pass(here, step);
                }
            }
        }
        here
    }

    /// What reading the document left open, beyond branch points and jumps.
    fn report_guesses(&mut self, at: usize) {
        let (use_case, name) = (self.catalogue.use_cases[at], &self.catalogue.names[at]);
        self.machine.assumptions.extend_from_slice(&self.offers[at].assumptions);
        for aside in &use_case.asides {
            let message = match aside.kind {
                AsideKind::Stray => {
                    tr!("\"{text}\" stands among the flows of {name}; assumed: it is no step", text = aside.text, name)
                }
                AsideKind::Picture => {
                    tr!("a picture or object among the flows of {name} is not read; assumed: it may hold any act", name)
                }
                AsideKind::Heading => tr!(
                    "no flow could be made out under \"{heading}\"; assumed: its sentences are no steps",
                    heading = aside.text
                ),
                AsideKind::Note => continue,
            };
            self.assume(&aside.location, message);
        }
        for extension in use_case.extends.iter().filter(|extension| self.catalogue.find(&extension.base).is_none()) {
            let base = &extension.base;
            self.assume(
                &base.location,
                tr!(
                    "{name} extends \"{base}\", which is not in the model; assumed: it runs by itself",
                    name,
                    base = base.text
                ),
            );
        }
        for step in use_case.flows.iter().flat_map(|flow| &flow.steps) {
            let conditional = step.clauses.iter().find_map(|clause| Some((clause.when.condition()?, &clause.act)));
            if step.clauses.is_empty() {
                self.assume(
                    &step.location,
                    tr!(
                        "step {number} of {name} is not written out; assumed: it may hold any act",
                        number = step.number,
                        name
                    ),
                );
            } else if let Some((condition, act)) = conditional.filter(|_| step.status == Status::Assumed) {
                self.assume(
                    &step.location,
                    tr!(
                        "step {number} of {name} has a condition; assumed: \"{act}\" depends on \"{condition}\"",
                        number = step.number,
                        name,
                        act,
                        condition
                    ),
                );
            }
        }
    }

    /// Removes the moves that no flow leads to, and reports the steps that go with them.
    fn drop_unreachable(&mut self) {
        let machine = &mut self.machine;
        let leaving = machine.moves.iter().into_group_map_by(|step| step.takes[0]);
        let mut frontier =
            (0..machine.places.len()).map(PlaceId::new).filter(|&place| machine[place].initial > 0).collect_vec();
        let mut reached: FxHashSet<PlaceId> = frontier.iter().copied().collect();
        while let Some(place) = frontier.pop() {
            let next = leaving.get(&place).into_iter().flatten().flat_map(|step| &step.gives);
            frontier.extend(next.filter(|&&next| reached.insert(next)));
        }
        machine.moves.retain(|step| reached.contains(&step.takes[0]));
        let performed: FxHashSet<&str> = machine
            .moves
            .iter()
            .filter_map(|step| Some(machine.steps[step.origin?.index()].element.as_str()))
            .collect();
        let acts =
            machine.steps.iter().filter(|step| step.kind == StepKind::Action && step.wording.form == Form::Sentence);
        let lost = acts.filter(|step| !performed.contains(step.element.as_str()) && !step.element.ends_with("trigger"));
        machine.assumptions.extend(lost.map(|step| Assumption {
            message: tr!("no flow leads to {step}; assumed: it never happens", step = step.element),
            location: Some(step.location.clone()),
        }));
    }
}
