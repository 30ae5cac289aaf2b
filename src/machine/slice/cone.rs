//! The cone of influence: the moves and places that can affect what a question looks at.

use super::{Depth, Focus};
use crate::machine::{MoveId, PlaceId, Wiring};

#[derive(Debug)]
pub struct Cone {
    pub moves: Vec<bool>,
    pub places: Vec<bool>,
    /// The zones that the guards of those moves test.
    pub tested: Vec<bool>,
}

/// What has been taken into a cone, and what of it has not been looked at yet.
struct Taken<T> {
    is_in: Vec<bool>,
    pending: Vec<T>,
}

impl<T> Taken<T> {
    fn new(count: usize) -> Self {
        Self { is_in: vec![false; count], pending: Vec::new() }
    }

    fn add(&mut self, id: T, index: usize) {
        if is_new(&mut self.is_in[index]) {
            self.pending.push(id);
        }
    }
}

impl Cone {
    pub fn new(wiring: &Wiring<'_>, focus: &Focus) -> Self {
        let (machine, possible) = (wiring.machine, possible(wiring, &focus.excluded));
        let (mut moves, mut places) = (Taken::new(machine.moves.len()), Taken::new(machine.places.len()));
        let add_moves = |moves: &mut Taken<MoveId>, ids: &[MoveId]| {
            let is_possible = |id: &&MoveId| possible.as_ref().is_none_or(|possible| possible[id.index()]);
            ids.iter().filter(is_possible).for_each(|&id| moves.add(id, id.index()));
        };
        let add_places =
            |places: &mut Taken<PlaceId>, ids: &[PlaceId]| ids.iter().for_each(|&id| places.add(id, id.index()));
        match focus.depth {
            Depth::Full => focus.watched.iter().for_each(|&(id, _)| add_moves(&mut moves, &[id])),
            Depth::KeepDivergence | Depth::Unreduced => machine.move_ids().for_each(|id| add_moves(&mut moves, &[id])),
        }
        focus.observed.iter().for_each(|(observed, _)| add_places(&mut places, observed));

        // Clearing a zone matters if it holds a place of the cone.
        let (mut tested, mut holders) = (vec![false; machine.zones.len()], vec![false; machine.zones.len()]);
        loop {
            if let Some(id) = moves.pending.pop() {
                add_places(&mut places, &machine[id].takes);
                machine[id].guard.for_each_zone(&mut |zone| {
                    if is_new(&mut tested[zone.index()]) {
                        add_places(&mut places, &machine[zone].places);
                    }
                });
            } else if let Some(place) = places.pending.pop() {
                add_moves(&mut moves, wiring.producers(place));
                add_moves(&mut moves, wiring.consumers(place));
                for &zone in wiring.zones(place).iter().filter(|zone| is_new(&mut holders[zone.index()])) {
                    add_moves(&mut moves, wiring.clearers(zone));
                }
            } else {
                return Self { moves: moves.is_in, places: places.is_in, tested };
            }
        }
    }
}

/// For each move, whether tokens can reach it without the excluded ones. `None` if none is excluded.
fn possible(wiring: &Wiring<'_>, excluded: &[MoveId]) -> Option<Vec<bool>> {
    const NEVER: u32 = u32::MAX / 2;
    excluded.first()?;
    let machine = wiring.machine;
    let (mut arrived, mut possible) = (vec![0; machine.moves.len()], vec![false; machine.moves.len()]);
    excluded.iter().for_each(|id| arrived[id.index()] = NEVER);
    let mut pending = wiring.start().tokens().to_vec();
    let mut arrive = |id: MoveId, tokens: u32, pending: &mut Vec<PlaceId>| {
        arrived[id.index()] += tokens;
        if arrived[id.index()] as usize == machine[id].takes.len() {
            possible[id.index()] = true;
            pending.extend(&machine[id].gives);
        }
    };
    wiring.sources().iter().for_each(|&id| arrive(id, 0, &mut pending));
    let mut reached = vec![false; machine.places.len()];
    while let Some(place) = pending.pop() {
        if is_new(&mut reached[place.index()]) {
            wiring.consumers(place).iter().for_each(|&id| arrive(id, 1, &mut pending));
        }
    }
    Some(possible)
}

fn is_new(seen: &mut bool) -> bool {
    !std::mem::replace(seen, true)
}
