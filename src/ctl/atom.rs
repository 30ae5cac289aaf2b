//! What formulas can say about one state of a machine.

use std::sync::Arc;

use super::Formula;
use crate::machine::{MoveId, PlaceId};

/// A point within a move. A move that performs several acts has one for each, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment {
    pub during: MoveId,
    pub ordinal: u32,
}

/// Happens at each of its moments.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Event(Arc<[Moment]>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    /// The event happens at this instant.
    Now(Event),
    /// The event happened before this instant, and `since` has not happened after it.
    Once { event: Event, since: Event },
    /// One of the places holds a token.
    Occupied(Arc<[PlaceId]>),
    /// The place holds more than one token.
    Crowded(PlaceId),
}

impl Event {
    pub fn of_moves(moves: impl IntoIterator<Item = MoveId>) -> Self {
        moves.into_iter().map(|during| Moment { during, ordinal: 0 }).collect()
    }

    pub fn moments(&self) -> &[Moment] {
        &self.0
    }

    pub fn now(self) -> Formula<Atom> {
        if self.0.is_empty() { Formula::Const(false) } else { Formula::Atom(Atom::Now(self)) }
    }

    pub fn once_since(self, since: Self) -> Formula<Atom> {
        if self.0.is_empty() { Formula::Const(false) } else { Formula::Atom(Atom::Once { event: self, since }) }
    }
}

impl FromIterator<Moment> for Event {
    fn from_iter<I: IntoIterator<Item = Moment>>(moments: I) -> Self {
        let mut moments: Vec<_> = moments.into_iter().collect();
        moments.sort_unstable();
        moments.dedup();
        Self(moments.into())
    }
}

impl Atom {
    pub fn occupied(places: impl IntoIterator<Item = PlaceId>) -> Formula<Self> {
        let places: Arc<[PlaceId]> = places.into_iter().collect();
        if places.is_empty() { Formula::Const(false) } else { Formula::Atom(Self::Occupied(places)) }
    }
}
