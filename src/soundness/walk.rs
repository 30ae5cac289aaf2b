//! Plays the token game, always taking the way least taken. A walk proves that what it passes can happen.

use crate::machine::{Marking, MoveId, Wiring};

/// A walk that is this many times as long as the machine is large is taken to be going round in circles.
const PATIENCE: usize = 8;

pub struct Walker<'a> {
    wiring: &'a Wiring<'a>,
    taken: Vec<u32>,
}

impl<'a> Walker<'a> {
    pub fn new(wiring: &'a Wiring<'a>) -> Self {
        Self { wiring, taken: vec![0; wiring.machine.moves.len()] }
    }

    /// Returns the moves made, and whether none was left to make. `notice` sees the moves that were possible.
    pub fn walk(&mut self, marking: &mut Marking, mut notice: impl FnMut(MoveId)) -> (Vec<MoveId>, bool) {
        let machine = self.wiring.machine;
        let (mut moves, mut fresh) = (Vec::new(), std::collections::VecDeque::new());
        // A move can open the guard of a token that it does not touch, so all are tried again in the end.
        let mut tried_all_at = None;
        while moves.len() < PATIENCE * (machine.moves.len() + PATIENCE) {
            let Some(place) = fresh.pop_front() else {
                if tried_all_at.replace(moves.len()) == Some(moves.len()) {
                    return (moves, true);
                }
                fresh.extend(marking.tokens().iter().copied());
                continue;
            };
            let possible =
                self.wiring.consumers(place).iter().copied().filter(|&id| marking.enables(machine, &machine[id]));
            if let Some(id) = possible.inspect(|&id| notice(id)).min_by_key(|id| self.taken[id.index()]) {
                self.taken[id.index()] += 1;
                marking.fire(machine, &machine[id]);
                fresh.extend(&machine[id].gives);
                moves.push(id);
            }
        }
        (moves, false)
    }
}
