//! Plays the real token game towards a goal, so that a pattern comes with a run.

use std::collections::VecDeque;

use crate::machine::{Marking, MoveId, PlaceId, Wiring};

/// A move that has been made this often on the way to one goal is taken to be going round in circles.
const PATIENCE: usize = 3;

/// For each move, how many more it takes at least to reach some goal.
pub(super) struct Distances(Vec<u32>);

impl Distances {
    pub fn to(wiring: &Wiring<'_>, goals: impl IntoIterator<Item = MoveId>, avoided: &[PlaceId]) -> Self {
        let machine = wiring.machine;
        let (mut distances, mut is_seen) = (vec![u32::MAX; machine.moves.len()], vec![false; machine.places.len()]);
        let mut queue: VecDeque<_> = goals.into_iter().map(|id| (id, 0)).collect();
        while let Some((id, distance)) = queue.pop_front() {
            if distances[id.index()] == u32::MAX && !gives_any(wiring, id, avoided) {
                distances[id.index()] = distance;
                for &place in machine[id].takes.iter().filter(|it| !std::mem::replace(&mut is_seen[it.index()], true)) {
                    queue.extend(wiring.producers(place).iter().map(|&earlier| (earlier, distance + 1)));
                }
            }
        }
        Self(distances)
    }
}

/// A run in the making.
#[derive(Clone)]
pub(super) struct Drive<'a> {
    wiring: &'a Wiring<'a>,
    /// Tokens that cannot help to reach a goal head for the end.
    to_end: &'a Distances,
    pub marking: Marking,
    pub moves: Vec<MoveId>,
}

impl<'a> Drive<'a> {
    pub fn new(wiring: &'a Wiring<'a>, to_end: &'a Distances) -> Self {
        Self { wiring, to_end, marking: Marking::initial(wiring.machine), moves: Vec::new() }
    }

    /// Goes on until one of `goals` holds this many tokens, and puts none on `avoided`. Both are sorted.
    pub fn fill(&mut self, goals: &[PlaceId], tokens: usize, avoided: &[PlaceId]) -> bool {
        let wiring = self.wiring;
        let distances = Distances::to(wiring, goals.iter().flat_map(|&goal| wiring.producers(goal)).copied(), avoided);
        let is_full = |marking: &Marking| goals.iter().any(|&goal| marking.count(goal) >= tokens);
        let is_allowed = |id: MoveId| {
            !gives_any(wiring, id, avoided) && !wiring.machine[id].takes.iter().any(|place| goals.contains(place))
        };
        self.go(&distances, is_allowed, is_full);
        is_full(&self.marking)
    }

    /// Goes on for as long as it can. Returns whether nothing at all can happen any more.
    pub fn finish(&mut self) -> bool {
        let machine = self.wiring.machine;
        self.go(self.to_end, |_| true, |_| false);
        !machine.moves.iter().any(|next| self.marking.enables(machine, next))
    }

    fn go(&mut self, distances: &Distances, is_allowed: impl Fn(MoveId) -> bool, is_done: impl Fn(&Marking) -> bool) {
        let machine = self.wiring.machine;
        let mut made = vec![0_usize; machine.moves.len()];
        while !is_done(&self.marking) {
            let places = self.marking.tokens().chunk_by(PartialEq::eq).map(|tokens| tokens[0]);
            let near = places.flat_map(|place| self.wiring.consumers(place)).copied();
            let possible = near.filter(|&id| {
                made[id.index()] < PATIENCE && self.marking.enables(machine, &machine[id]) && is_allowed(id)
            });
            let Some(id) = possible.min_by_key(|id| (distances.0[id.index()], self.to_end.0[id.index()])) else {
                break;
            };
            made[id.index()] += 1;
            self.marking.fire(machine, &machine[id]);
            self.moves.push(id);
        }
    }
}

fn gives_any(wiring: &Wiring<'_>, id: MoveId, sorted: &[PlaceId]) -> bool {
    wiring.machine[id].gives.iter().any(|place| sorted.binary_search(place).is_ok())
}
