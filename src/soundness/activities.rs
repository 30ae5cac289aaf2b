//! Dead activities.
//!
//! Most moves are shown to be possible by their place in the flow or by a walk. The checker is asked only
//! about the joins and guarded moves that remain.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::behaviour::Faults;
use super::examination::Examination;
use super::walk::Walker;
use crate::ctl::Limit;
use crate::finding::Finding;
use crate::machine::{Goal, Guard, Marking, MoveId, PlaceId, StepId};

/// How many dead activities a message names.
const MOST_NAMES: usize = 5;
/// Each takes a pass over the model, so the last holds all the activities that are left.
const MOST_UNCONNECTED: usize = 200;

/// What is known to happen in some run.
struct Possible<'a> {
    model: &'a Examination<'a>,
    moves: Vec<bool>,
    places: Vec<bool>,
    steps: Vec<bool>,
}

/// `deadlocks` are the findings of option to complete, which explain some dead activities.
pub fn dead(model: &Examination<'_>, deadlocks: &[Finding]) -> Faults {
    let (machine, mut possible) = (model.machine, Possible::new(model));
    let (mut walker, mut is_learning) = (Walker::new(model.wiring), true);
    while is_learning && possible.unproven().next().is_some() {
        is_learning = false;
        walker.walk(&mut Marking::initial(machine), |id| is_learning |= possible.add(id));
    }

    let (mut asked, mut never, mut limit) = (vec![false; machine.moves.len()], Vec::new(), None);
    while let Some(id) = possible.next_in_doubt(&asked) {
        asked[id.index()] = true;
        match model.reach(Goal::Made(id)) {
            Ok(Some(run)) => run.moves.into_iter().for_each(|made| _ = possible.add(made)),
            Ok(None) => never.push(id),
            Err(reached @ (Limit::Tokens(_) | Limit::Unsafe)) => limit = Some(reached),
            Err(reached) => return Err(reached),
        }
    }
    let dead = possible.unproven().collect_vec();
    match limit {
        Some(limit) if !dead.is_empty() => Err(limit),
        _ => Ok(findings(model, dead, &never, deadlocks)),
    }
}

impl<'a> Possible<'a> {
    fn new(model: &'a Examination<'a>) -> Self {
        let machine = model.machine;
        let (moves, places) = (vec![false; machine.moves.len()], vec![false; machine.places.len()]);
        let mut possible = Self { model, moves, places, steps: vec![false; machine.steps.len()] };
        for id in possible.opened_by(Marking::initial(machine).tokens()) {
            possible.add(id);
        }
        possible
    }

    /// Adds a move and all that plainly follows from it. Returns whether that was news.
    fn add(&mut self, id: MoveId) -> bool {
        let (is_news, mut pending) = (!self.moves[id.index()], vec![id]);
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut self.moves[id.index()], true) {
                let made = &self.model.machine[id];
                made.origin.iter().for_each(|step| self.steps[step.index()] = true);
                pending.extend(self.opened_by(&made.gives));
            }
        }
        is_news
    }

    /// The moves that need no more than one of these tokens, which are there together, and perhaps another as a guard.
    fn opened_by(&mut self, tokens: &[PlaceId]) -> Vec<MoveId> {
        let Examination { machine, wiring, .. } = self.model;
        tokens.iter().for_each(|place| self.places[place.index()] = true);
        let needs_no_more = |&id: &MoveId| match machine[id].guard {
            _ if machine[id].takes.len() > 1 => false,
            Guard::Occupied(zone) => tokens.iter().any(|&place| wiring.zones(place).contains(&zone)),
            ref other => *other == Guard::Always,
        };
        tokens.iter().flat_map(|&place| wiring.consumers(place)).copied().filter(needs_no_more).collect()
    }

    /// The first step of each activity that is not known to run.
    fn unproven(&self) -> impl Iterator<Item = StepId> {
        let own = self.model.outline.activities.iter().filter(|activity| !activity.foreign);
        own.filter(|activity| !activity.steps.iter().any(|step| self.steps[step.index()]))
            .filter_map(|activity| activity.steps.first().copied())
    }

    /// A move whose tokens are each possible, and that leads to an activity that is not known to run.
    fn next_in_doubt(&self, asked: &[bool]) -> Option<MoveId> {
        let Examination { machine, wiring, outline, .. } = self.model;
        let unproven: FxHashSet<StepId> = self.unproven().collect();
        let activities = outline
            .activities
            .iter()
            .filter(|activity| activity.steps.first().is_some_and(|step| unproven.contains(step)));
        let wanted = activities.flat_map(|activity| &activity.steps).sorted().collect_vec();
        let is_wanted = |&id: &MoveId| machine[id].origin.is_some_and(|step| wanted.binary_search(&&step).is_ok());
        let (mut pending, mut seen) = (machine.move_ids().filter(is_wanted).collect_vec(), asked.to_vec());
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut seen[id.index()], true) {
                let lacking = machine[id].takes.iter().filter(|place| !self.places[place.index()]).collect_vec();
                if lacking.is_empty() {
                    return Some(id);
                }
                pending.extend(lacking.into_iter().flat_map(|&place| wiring.producers(place)));
            }
        }
        None
    }
}

/// One finding for each node that holds activities back, and one for each activity that nothing leads to.
fn findings(model: &Examination<'_>, mut dead: Vec<StepId>, never: &[MoveId], deadlocks: &[Finding]) -> Vec<Finding> {
    let machine = model.machine;
    let mut findings = Vec::new();
    let mut report = |culprit: StepId, group: Vec<StepId>, reason: String| {
        let mut names = group.iter().take(MOST_NAMES).map(|&step| machine[step].name()).join(", ");
        names.extend((group.len() > MOST_NAMES).then(|| tr!(" and {count} more", count = group.len() - MOST_NAMES)));
        let elements = group.iter().map(|&step| machine[step].element.clone()).collect();
        let message = tr!("{names}{pool} can never run: {reason}.", names, pool = model.in_pool(culprit), reason);
        findings.push(Finding { elements, ..model.finding(group[0], message, &Default::default()) });
    };
    let take_behind = |moves: &[MoveId], dead: &mut Vec<StepId>| {
        let mut behind = vec![false; machine.places.len()];
        model.mark_downstream(moves.iter().flat_map(|&id| &machine[id].gives).copied(), &mut behind);
        let follows = |id: &MoveId| moves.contains(id) || machine[*id].takes.iter().any(|place| behind[place.index()]);
        let steps = machine.move_ids().filter(follows).filter_map(|id| machine[id].origin).collect::<FxHashSet<_>>();
        dead.extract_if(.., |step| steps.contains(step)).collect_vec()
    };
    for &id in never.iter().sorted() {
        let group = take_behind(&[id], &mut dead);
        if let Some(&first) = group.first() {
            let culprit = machine[id].origin.unwrap_or(first);
            let (step, element) = (&machine[culprit], Some(&machine[culprit].element));
            let reason = if deadlocks.iter().any(|deadlock| deadlock.element.as_ref() == element) {
                tr!("this follows from the deadlock at {step}", step = step.name())
            } else {
                tr!("what {step} waits for never comes together", step = step.name())
            };
            report(culprit, group, reason);
        }
    }
    for count in 1..=MOST_UNCONNECTED {
        if dead.is_empty() {
            break;
        }
        let first = dead.remove(0);
        let moves = machine.move_ids().filter(|&id| machine[id].origin == Some(first)).collect_vec();
        let behind = if count < MOST_UNCONNECTED { take_behind(&moves, &mut dead) } else { std::mem::take(&mut dead) };
        let group = [vec![first], behind].concat();
        report(first, group, tr!("nothing that can happen leads to {step}", step = machine[first].name()));
    }
    findings
}
