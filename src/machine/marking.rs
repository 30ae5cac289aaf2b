//! One concrete state, and the token game that leads to the next.

use super::{Machine, Move, MoveId, PlaceId, ZoneId};

/// The tokens of a state: a sorted list that holds a place once for each token on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Marking(Vec<PlaceId>);

impl Marking {
    pub fn initial(machine: &Machine) -> Self {
        let tokens = machine.places.iter().enumerate();
        Self(tokens.flat_map(|(at, place)| std::iter::repeat_n(PlaceId::new(at), place.initial as usize)).collect())
    }

    /// The state after a run from the start, or `None` if it is not a run.
    pub fn after(machine: &Machine, run: &[MoveId]) -> Option<Self> {
        let mut marking = Self::initial(machine);
        for &id in run {
            marking.enables(machine, &machine[id]).then(|| marking.fire(machine, &machine[id]))?;
        }
        Some(marking)
    }

    pub fn tokens(&self) -> &[PlaceId] {
        &self.0
    }

    pub fn count(&self, place: PlaceId) -> usize {
        self.0.partition_point(|&token| token <= place) - self.0.partition_point(|&token| token < place)
    }

    pub fn has(&self, place: PlaceId) -> bool {
        self.0.binary_search(&place).is_ok()
    }

    /// Whether it has every token of `other`.
    pub fn covers(&self, other: &Self) -> bool {
        other.0.chunk_by(PartialEq::eq).all(|tokens| self.count(tokens[0]) >= tokens.len())
    }

    pub fn occupies(&self, machine: &Machine, zone: ZoneId) -> bool {
        machine[zone].places.iter().any(|&place| self.has(place))
    }

    pub fn enables(&self, machine: &Machine, next: &Move) -> bool {
        next.takes.iter().all(|&place| self.has(place)) && next.guard.holds(&|zone| self.occupies(machine, zone))
    }

    /// Makes a move that is enabled.
    pub fn fire(&mut self, machine: &Machine, next: &Move) {
        for place in &next.takes {
            if let Ok(at) = self.0.binary_search(place) {
                self.0.remove(at);
            }
        }
        for &zone in &next.clears {
            self.0.retain(|token| !machine[zone].places.contains(token));
        }
        for &place in &next.gives {
            self.0.insert(self.0.partition_point(|&token| token < place), place);
        }
    }
}
