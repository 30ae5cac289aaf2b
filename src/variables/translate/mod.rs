//! From a model and its code to the program of each move.
//!
//! `units` finds what each step of the machine stands for, and its scopes. An `Author` then writes the actions of one
//! element: `activities` and `events` put its parts in the engine's order, `values` handles expressions and mappings,
//! `code` what runs behind it, and `outside` what people and other systems hand in.

mod activities;
mod author;
mod code;
mod errors;
mod events;
mod outside;
mod units;
mod values;

use rustc_hash::FxHashMap;

use self::activities::Body;
use self::author::Author;
use self::units::{Files, Unit};
use super::program::{Action, Program};
use super::{Context, Subject};
use crate::bpmn::{Gateway, NodeKind, Position};
use crate::diagnostic::Diagnostic;
use crate::machine::{Phase, PlaceId, outline};

/// The blocks that a step runs as it starts and as it finishes.
type Halves = [Option<usize>; 2];

pub(super) fn program(subject: Subject<'_>, context: &Context) -> Result<Program, Diagnostic> {
    let files = Files::read(subject, context)?;
    let mut program = Program { moves: vec![Vec::new(); subject.machine.moves.len()], ..Program::default() };
    let units = units::find(subject, &files, &mut program);
    let mut translator = Translator { subject, context, units: &units, program };
    let halves = translator.steps();
    translator.pool_starts();
    let flows: FxHashMap<PlaceId, Vec<usize>> =
        subject.outline.flows.iter().map(|flow| (flow.place, translator.flow(flow, &halves))).collect();

    let mut program = translator.program;
    for (change, blocks) in subject.machine.moves.iter().zip(&mut program.moves) {
        let step = change.origin.map(|step| step.index());
        // The move of an exclusive gateway may stand for the branch, so its flows run the gateway's blocks.
        if let Some(step) = step.filter(|&step| units.get(step).is_some_and(|unit| !unit.is_exclusive())) {
            blocks.extend(halves[step][0].filter(|_| change.phase.starts()));
            blocks.extend(halves[step][1].filter(|_| change.phase.finishes()));
        }
        blocks.extend(change.gives.iter().filter_map(|place| flows.get(place)).flatten());
    }
    Ok(program)
}

struct Translator<'a> {
    subject: Subject<'a>,
    context: &'a Context,
    units: &'a [Unit<'a>],
    program: Program,
}

impl Unit<'_> {
    fn is_exclusive(&self) -> bool {
        self.node.gateway() == Some(Gateway::Exclusive)
    }
}

impl<'a> Translator<'a> {
    /// `None` for a part of the model that only describes.
    fn author(&mut self, step: usize) -> Option<Author<'_, 'a>> {
        Author::new(&mut self.program, self.subject, self.context, self.units, step)
    }

    fn block(&mut self, actions: Vec<Action>) -> Option<usize> {
        (!actions.is_empty()).then(|| {
            self.program.blocks.push(Action::Sequence(actions));
            self.program.blocks.len() - 1
        })
    }

    /// Activities come first, since an event that cuts one short needs to know what it may have written.
    fn steps(&mut self) -> Vec<Halves> {
        let units = self.units;
        let mut halves = vec![[None; 2]; units.len()];
        let mut bodies = vec![Body::default(); units.len()];
        for step in (0..units.len()).filter(|&step| units[step].node.activity().is_some()) {
            let Some((actions, body)) = self.author(step).map(Author::activity) else { continue };
            (halves[step], bodies[step]) = (actions.map(|actions| self.block(actions)), body);
        }
        for change in self.subject.machine.moves.iter().filter(|change| change.phase == Phase::Start) {
            change.origin.into_iter().for_each(|step| bodies[step.index()].can_be_cut_short = true);
        }
        for (step, unit) in units.iter().enumerate() {
            let actions = match unit.node.kind {
                NodeKind::Activity(_) => continue,
                NodeKind::Event(_) | NodeKind::Gateway(_) => self.author(step).map(|author| author.instant(&bodies)),
            };
            halves[step][0] = actions.and_then(|actions| self.block(actions));
        }
        halves
    }

    /// A new instance has no variables but those that its start event gives it.
    fn pool_starts(&mut self) {
        for pool in &self.subject.outline.pools {
            let top = || pool.steps.iter().map(|step| step.index()).filter(|&step| step < self.units.len());
            let Some(first) = top().find(|&step| self.units[step].owner.is_none()) else { continue };
            let is_start =
                |step: usize| self.units[step].owner.is_none() && self.units[step].node.is_at(Position::Start);
            let has_start = top().any(is_start);
            let Some(actions) = self.author(first).map(|author| author.new_instance(has_start)) else { continue };
            let block = self.block(actions);
            pool.starts.iter().for_each(|start| self.program.moves[start.index()].extend(block));
        }
    }

    fn flow(&mut self, flow: &outline::Flow, halves: &[Halves]) -> Vec<usize> {
        let (step, source) = (flow.source.index(), &self.units[flow.source.index()]);
        let gateway = halves[step][0].filter(|_| source.is_exclusive());
        let drawn = source.node.outgoing.iter().find(|&&id| source.document[id].element.id == flow.id);
        let actions = drawn.and_then(|&id| Some(self.author(step)?.flow(id)));
        gateway.into_iter().chain(actions.and_then(|actions| self.block(actions))).collect()
    }
}
