//! One concrete state, and the token game that leads to the next.

use smallvec::SmallVec;

use super::{Machine, Move, MoveId, PlaceId, Wiring, ZoneId};

/// The tokens of a state: a sorted list that holds a place once for each token on it.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Marking(SmallVec<[PlaceId; 8]>);

impl Clone for Marking {
    /// Much quicker than the derived one, which copies token by token.
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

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

    /// As `occupies`, but in time that does not grow with the zone.
    pub fn occupies_in(&self, net: &Wiring<'_>, zone: ZoneId) -> bool {
        match &net.machine[zone].places[..] {
            few @ ([] | [_] | [_, _]) => few.iter().any(|&place| self.has(place)),
            _ => self.0.iter().any(|&place| net.zones(place).binary_search(&zone).is_ok()),
        }
    }

    pub fn enables_in(&self, net: &Wiring<'_>, id: MoveId) -> bool {
        let next = &net.machine[id];
        next.takes.iter().all(|&place| self.has(place)) && next.guard.holds(&|zone| self.occupies_in(net, zone))
    }

    pub fn add(&mut self, place: PlaceId) {
        self.0.insert(self.0.partition_point(|&token| token < place), place);
    }

    pub fn remove(&mut self, place: PlaceId) {
        if let Ok(at) = self.0.binary_search(&place) {
            self.0.remove(at);
        }
    }

    /// Leaves no more than `most` tokens on any place.
    pub fn cap(&mut self, most: usize) {
        while let Some(at) = self.0.windows(most + 1).position(|tokens| tokens[0] == tokens[most]) {
            self.0.remove(at);
        }
    }

    /// Makes a move that is enabled.
    pub fn fire(&mut self, machine: &Machine, next: &Move) {
        next.takes.iter().for_each(|&place| self.remove(place));
        for &zone in &next.clears {
            self.0.retain(|token| !machine[zone].places.contains(token));
        }
        next.gives.iter().for_each(|&place| self.add(place));
    }

    /// As `fire`, but in time that does not grow with the zones that it clears.
    pub fn fire_in(&mut self, net: &Wiring<'_>, id: MoveId) {
        let next = &net.machine[id];
        next.takes.iter().for_each(|&place| self.remove(place));
        if !next.clears.is_empty() {
            self.0.retain(|token| !net.is_cleared_by(*token, id));
        }
        next.gives.iter().for_each(|&place| self.add(place));
    }

    /// The moves that find their tokens, whatever their guards say.
    pub fn supplied<'a>(&'a self, net: &'a Wiring<'_>) -> impl Iterator<Item = MoveId> + 'a {
        let waiting = self.0.chunk_by(PartialEq::eq).flat_map(move |tokens| {
            net.consumers(tokens[0]).iter().filter(move |&&id| {
                let takes = &net.machine[id].takes;
                takes[0] == tokens[0] && takes[1..].iter().all(|&place| self.has(place))
            })
        });
        waiting.chain(net.sources()).copied()
    }

    /// The moves that can be made, sorted.
    pub fn enabled(&self, net: &Wiring<'_>) -> Vec<MoveId> {
        let is_let = |&id: &MoveId| net.machine[id].guard.holds(&|zone| self.occupies_in(net, zone));
        let mut enabled: Vec<_> = self.supplied(net).filter(is_let).collect();
        enabled.sort_unstable();
        enabled.dedup();
        enabled
    }
}
