//! Gives a task a state between its start and its finish.
//!
//! Most tasks are a single move, and so could never be seen running at the same time as anything else.

use itertools::Itertools;

use super::index::{Ending, Index};
use crate::machine::{Machine, Move, Phase, PlaceKind};

/// Splits each whole move of the task. Its token waits on a new place, which counts wherever the old one did.
pub fn stretch(machine: &mut Machine, index: &mut Index, task: usize) {
    let task = &mut index.tasks[task];
    let is_whole = |made: &Move| made.phase == Phase::Whole && made.origin.is_some_and(|it| task.steps.contains(&it));
    for at in machine.moves.iter().positions(is_whole).collect_vec() {
        let whole = machine.moves[at].clone();
        let tokens = whole.takes.iter().copied().filter(|&place| machine[place].kind != PlaceKind::Message);
        // A move that only takes a flag, as one that starts its process does, has no token to hold back.
        let Some(entry) = tokens.exactly_one().ok().filter(|&place| machine[place].kind != PlaceKind::Flag) else {
            continue;
        };
        let running = machine.add_place(&task.name.id, PlaceKind::Running, 0);
        let pools = index.processes.iter_mut().filter_map(|process| match &mut process.ending {
            Ending::Drained(places) => Some(places),
            Ending::Moves(_) => None,
        });
        let sets = machine.zones.iter_mut().map(|zone| &mut zone.places).chain(pools);
        sets.filter(|places| places.contains(&entry)).for_each(|places| places.push(running));
        task.running.push(running);

        // The finish keeps the move's id, by which its messages are known.
        let (clears, gives, origin) = (whole.clears.clone(), whole.gives.clone(), whole.origin);
        machine.moves[at] =
            Move { takes: vec![running], clears, gives, origin, phase: Phase::Finish, ..Move::default() };
        machine.add_move(Move { clears: Vec::new(), gives: vec![running], phase: Phase::Start, ..whole });
    }
}
