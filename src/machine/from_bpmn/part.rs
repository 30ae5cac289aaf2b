//! Pieces of moves, which combine into whole ones.

use super::plan::{ChannelId, ScopeId};
use crate::machine::{Duty, Guard, Move, Phase, PlaceId, StepId, ZoneId};

#[derive(Clone, Debug, Default)]
pub(super) struct Part {
    pub change: Move,
    pub marks: Vec<Mark>,
}

/// Something about a move that is looked up once all moves exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    /// It begins an instance of the scope.
    Opens(ScopeId),
    /// It begins an instance of the pool at the word of another.
    Summons(ScopeId),
    Sends(ChannelId),
    Receives(ChannelId),
    Fails,
}

impl Part {
    pub fn taking(place: PlaceId) -> Self {
        Self::default().take(place)
    }

    pub fn giving(place: PlaceId) -> Self {
        Self::default().give(place)
    }

    /// Needs a token on the place, and leaves it there.
    pub fn reading(place: PlaceId) -> Self {
        Self::taking(place).give(place)
    }

    pub fn outside() -> Self {
        Self::default().duty(Duty::Outside)
    }

    pub fn take(mut self, place: PlaceId) -> Self {
        self.change.takes.push(place);
        self
    }

    pub fn give(self, place: PlaceId) -> Self {
        self.give_all([place])
    }

    pub fn give_all(mut self, places: impl IntoIterator<Item = PlaceId>) -> Self {
        self.change.gives.extend(places);
        self
    }

    pub fn clear(mut self, zones: impl IntoIterator<Item = ZoneId>) -> Self {
        self.change.clears.extend(zones);
        self
    }

    pub fn when(mut self, guard: Guard) -> Self {
        self.change.guard = all([self.change.guard, guard]);
        self
    }

    pub fn duty(mut self, duty: Duty) -> Self {
        self.change.duty = duty;
        self
    }

    pub fn by(self, step: StepId) -> Self {
        self.phase(step, Phase::Whole)
    }

    pub fn phase(mut self, step: StepId, phase: Phase) -> Self {
        (self.change.origin, self.change.phase) = (Some(step), phase);
        self
    }

    pub fn mark(mut self, mark: Mark) -> Self {
        self.marks.push(mark);
        self
    }

    /// Both at once. The origin and the duty of `other` prevail, if it has any.
    pub fn and(mut self, other: &Self) -> Self {
        let Move { takes, clears, gives, guard, origin, phase, duty, .. } = &other.change;
        self.change.takes.extend(takes);
        self.change.clears.extend(clears);
        self.change.gives.extend(gives);
        self.marks.extend(&other.marks);
        if origin.is_some() {
            (self.change.origin, self.change.phase) = (*origin, *phase);
        }
        if *duty != Duty::Bound {
            self.change.duty = *duty;
        }
        self.when(guard.clone())
    }
}

/// Each of `ones` together with each of `others`.
pub(super) fn product(ones: &[Part], others: &[Part]) -> Vec<Part> {
    ones.iter().flat_map(|one| others.iter().map(|other| one.clone().and(other))).collect()
}

/// The conjunction, in its plainest form.
pub(super) fn all(guards: impl IntoIterator<Item = Guard>) -> Guard {
    let mut parts = Vec::new();
    for guard in guards {
        match guard {
            Guard::Always => {}
            Guard::All(inner) => parts.extend(inner),
            other => parts.push(other),
        }
    }
    if parts.len() > 1 { Guard::All(parts) } else { parts.pop().unwrap_or_default() }
}

pub(super) fn not(guard: Guard) -> Guard {
    Guard::Not(Box::new(guard))
}
