//! The cone of influence: the moves and places that can affect what a question looks at.

use super::{Depth, Focus};
use crate::machine::{Marking, MoveId, PlaceId, Wiring, ZoneId};

#[derive(Debug)]
pub struct Cone {
    pub moves: Vec<bool>,
    pub places: Vec<bool>,
    /// The zones that the guards of those moves test.
    pub tested: Vec<bool>,
}

enum Item {
    Move(MoveId),
    Place(PlaceId),
    /// A zone that holds a place of the cone, so that clearing it matters.
    Holder(ZoneId),
}

impl Cone {
    pub fn new(wiring: &Wiring<'_>, focus: &Focus) -> Self {
        let machine = wiring.machine;
        let mut cone = Self {
            moves: vec![false; machine.moves.len()],
            places: vec![false; machine.places.len()],
            tested: vec![false; machine.zones.len()],
        };
        let mut holders = vec![false; machine.zones.len()];
        let mut pending: Vec<Item> = match focus.depth {
            Depth::Full => focus.watched.iter().map(|&(id, _)| Item::Move(id)).collect(),
            Depth::KeepDivergence | Depth::Unreduced => machine.move_ids().map(Item::Move).collect(),
        };
        pending.extend(focus.observed.iter().flat_map(|(places, _)| places).copied().map(Item::Place));

        // Marked for the duration of the search, so that it never enters them.
        let impossible = impossible(wiring, &focus.excluded);
        impossible.iter().for_each(|id| cone.moves[id.index()] = true);
        while let Some(item) = pending.pop() {
            match item {
                Item::Move(id) if is_new(&mut cone.moves[id.index()]) => {
                    pending.extend(machine[id].takes.iter().copied().map(Item::Place));
                    machine[id].guard.for_each_zone(&mut |zone| {
                        if is_new(&mut cone.tested[zone.index()]) {
                            pending.extend(machine[zone].places.iter().copied().map(Item::Place));
                        }
                    });
                }
                Item::Place(place) if is_new(&mut cone.places[place.index()]) => {
                    let neighbours = wiring.producers(place).iter().chain(wiring.consumers(place));
                    pending.extend(neighbours.copied().map(Item::Move));
                    pending.extend(wiring.zones(place).iter().copied().map(Item::Holder));
                }
                Item::Holder(zone) if is_new(&mut holders[zone.index()]) => {
                    pending.extend(wiring.clearers(zone).iter().copied().map(Item::Move));
                }
                _ => {}
            }
        }
        impossible.iter().for_each(|id| cone.moves[id.index()] = false);
        cone
    }
}

/// The excluded moves, and those that no token can reach without them.
fn impossible(wiring: &Wiring<'_>, excluded: &[MoveId]) -> Vec<MoveId> {
    if excluded.is_empty() {
        return Vec::new();
    }
    let machine = wiring.machine;
    let mut lacking: Vec<usize> = machine.moves.iter().map(|step| step.takes.len()).collect();
    excluded.iter().for_each(|id| lacking[id.index()] = usize::MAX);
    let mut pending = Marking::initial(machine).tokens().to_vec();
    pending.extend(machine.move_ids().filter(|id| lacking[id.index()] == 0).flat_map(|id| &machine[id].gives));
    let mut reached = vec![false; machine.places.len()];
    while let Some(place) = pending.pop() {
        for &id in wiring.consumers(place).iter().filter(|_| !reached[place.index()]) {
            lacking[id.index()] -= 1;
            pending.extend(machine[id].gives.iter().filter(|_| lacking[id.index()] == 0));
        }
        reached[place.index()] = true;
    }
    machine.move_ids().filter(|id| lacking[id.index()] > 0).collect()
}

fn is_new(seen: &mut bool) -> bool {
    !std::mem::replace(seen, true)
}
