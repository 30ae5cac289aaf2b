//! Plain reachability, state by state, with partial-order reduction.
//!
//! An unsound model lets tokens pile up, and a model full of subprocesses leaves a long slice. Both suit
//! BDDs badly, but have few states once independent moves are tried in one order only. Every search here is
//! bounded, and says so if it gives up; the symbolic checker then takes over.

mod goal;
mod piling;
mod spent;
mod stubborn;
mod survey;

pub use goal::{Goal, Search};
pub use piling::can_pile_up;
pub use survey::{Coverage, Survey};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Marking, MoveId, Wiring};

const MOST_STATES: usize = 20_000;
/// A search that has come this far looks whether it could ever end.
const MANY_STATES: usize = 300;
/// One that cannot end can still find something, but seldom does so after this.
const MOST_PILING_STATES: usize = 1000;
/// A place that can hold more than this is as good as unbounded.
const MOST_TOKENS: usize = 64;
const FEW_TOKENS: usize = 2;

/// Is told of the work that the next state takes, and answers whether to go on.
pub type Spend<'a> = &'a dyn Fn(usize) -> bool;

/// The states found so far, each with the state and move that first led to it.
struct Tree<'a> {
    net: &'a Wiring<'a>,
    spend: Spend<'a>,
    spent: Option<spent::Spent<'a>>,
    states: IndexSet<Marking, FxBuildHasher>,
    parents: Vec<Option<(usize, MoveId)>>,
    visited: usize,
    most_states: usize,
    most_tokens: usize,
    /// No state has been passed over.
    is_whole: bool,
}

impl<'a> Tree<'a> {
    fn new(net: &'a Wiring<'a>, spend: Spend<'a>) -> Self {
        let states = IndexSet::from_iter([Marking::initial(net.machine)]);
        Self {
            net,
            spend,
            spent: None,
            states,
            parents: vec![None],
            visited: 0,
            most_states: MOST_STATES,
            most_tokens: MOST_TOKENS,
            is_whole: true,
        }
    }

    fn state(&self, at: usize) -> &Marking {
        &self.states[at]
    }

    /// The number of the state that a move leads to.
    fn follow(&mut self, from: usize, id: MoveId) -> usize {
        let mut next = self.state(from).clone();
        next.fire_in(self.net, id);
        self.spent.iter_mut().for_each(|spent| spent.forget(&mut next));
        let (at, is_new) = self.states.insert_full(next);
        self.parents.extend(is_new.then_some(Some((from, id))));
        at
    }

    /// The next state to go on from. Where tokens pile up without end, only those with few are.
    fn next(&mut self) -> Option<usize> {
        while let Some(marking) = self.states.get_index(self.visited) {
            if self.visited == MANY_STATES && can_pile_up(self.net, MOST_TOKENS) {
                self.most_tokens = FEW_TOKENS;
                self.most_states = self.most_states.min(MOST_PILING_STATES);
            }
            if self.visited >= self.most_states || !(self.spend)(self.net.machine.moves.len()) {
                self.is_whole = false;
                return None;
            }
            self.visited += 1;
            if marking.tokens().chunk_by(PartialEq::eq).all(|tokens| tokens.len() <= self.most_tokens) {
                return Some(self.visited - 1);
            }
            self.is_whole = false;
        }
        None
    }

    fn path_to(&self, at: usize) -> Vec<MoveId> {
        let steps = std::iter::successors(self.parents[at], |&(from, _)| self.parents[from]);
        let mut path: Vec<MoveId> = steps.map(|(_, id)| id).collect();
        path.reverse();
        path
    }
}
