//! The reachable states of a slice, whichever way their sets are kept.

use smallvec::SmallVec;

use super::{Instants, Limit};
use crate::machine::{Label, Machine, Marking, MoveId, PlaceId, Wiring};

/// One concrete state of a slice.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub instant: Label,
    pub history: SmallVec<[bool; 16]>,
    pub marking: Marking,
}

/// Which way to err where a space cannot tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Surely,
    Possibly,
}

/// A test of one part of a state.
#[derive(Clone, Copy)]
pub enum Probe {
    Instant(Label),
    History(usize),
    /// The place holds at least this many tokens.
    Tokens(PlaceId, u32),
}

/// Selects moves of the slice. Instants always pass.
pub type Filter<'a> = &'a dyn Fn(MoveId) -> bool;

/// Every set that it gives holds only reachable states.
pub trait Space {
    type Set: Clone;

    fn all(&self) -> &Self::Set;
    fn none(&self) -> Self::Set;
    /// The states of which it is not known what follows them, such as those with a move that finds no room.
    fn frontier(&self) -> Self::Set;
    /// The places that can run out of room.
    fn cramped(&self) -> &[PlaceId];
    /// Whether it has each state as it is, so that the two sides agree.
    fn is_exact(&self) -> bool;

    fn is_empty(&self, set: &Self::Set) -> bool;
    fn contains(&self, set: &Self::Set, state: &State) -> bool;
    fn and(&self, left: &Self::Set, right: &Self::Set) -> Result<Self::Set, Limit>;
    fn or(&self, left: &Self::Set, right: &Self::Set) -> Result<Self::Set, Limit>;
    fn minus(&self, left: &Self::Set, right: &Self::Set) -> Result<Self::Set, Limit>;

    /// The states that pass one of the probes.
    fn passing(&self, probes: &[Probe]) -> Result<Self::Set, Limit>;
    /// The states in which a run may stop, because no move is bound to happen.
    fn at_rest(&self, is_bound: Filter<'_>) -> Result<Self::Set, Limit>;
    /// The states with a transition into `set`.
    fn before(&self, set: &Self::Set, moves: Filter<'_>, side: Side) -> Result<Self::Set, Limit>;
    /// `E[stay U goal]`: the least set that holds `goal`, and each state of `stay` with a successor in it.
    fn until(&self, stay: &Self::Set, goal: Self::Set, moves: Filter<'_>, side: Side) -> Result<Self::Set, Limit>;

    /// `EG stay`: the greatest subset of `stay` in which each state may stop or has a successor.
    fn always(&self, mut stay: Self::Set, stops: &Self::Set, side: Side) -> Result<Self::Set, Limit> {
        loop {
            let goes_on = self.or(&self.before(&stay, &|_| true, side)?, stops)?;
            let doomed = self.minus(&stay, &goes_on)?;
            if self.is_empty(&doomed) {
                return Ok(stay);
            }
            stay = self.minus(&stay, &doomed)?;
        }
    }
}

impl Clone for State {
    /// Much quicker than the derived one, which copies bit by bit.
    fn clone(&self) -> Self {
        Self { instant: self.instant, history: SmallVec::from_slice(&self.history), marking: self.marking.clone() }
    }
}

impl State {
    pub fn initial(net: &Machine, instants: &Instants) -> Self {
        let history = SmallVec::from_elem(false, instants.history_count());
        Self { instant: 0, history, marking: Marking::initial(net) }
    }

    /// The state once its instant has passed.
    pub fn after_instant(&self, instants: &Instants) -> Self {
        let mut next = Self { instant: instants.next(self.instant), ..self.clone() };
        instants.updates(self.instant).for_each(|(bit, set)| next.history[bit] = set);
        next
    }

    /// The state after an enabled move, which has this label if it is watched.
    pub fn after_move(&self, net: &Wiring<'_>, id: MoveId, label: Option<Label>) -> Self {
        let mut next = Self { instant: label.unwrap_or(0), ..self.clone() };
        next.marking.fire_in(net, id);
        next
    }
}
