//! Which places can hold tokens at the same time, worked out from pairs of places instead of from states.
//!
//! This is the concurrency relation of Kovalyov and Esparza, with guards and cleared zones. It takes no longer where
//! tokens pile up. It may hold pairs that no run has, but it lacks none.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use crate::machine::{Guard, Machine, Marking, MoveId, PlaceId, ZoneId};

/// A move that may be made.
pub(super) struct Firing<'m> {
    pub id: MoveId,
    /// Each of these sets of places must hold a token for it.
    pub needs: Vec<&'m [PlaceId]>,
    /// The places whose tokens may stay while it is made.
    pub staying: FixedBitSet,
}

/// For each place, those that may be marked along with it. It is among them if it may hold two tokens.
struct Overlap<'m> {
    machine: &'m Machine,
    beside: Vec<FixedBitSet>,
    marked: FixedBitSet,
}

/// The moves that may be made, in the order in which they become possible.
pub(super) fn firings(machine: &Machine) -> Vec<Firing<'_>> {
    let none = FixedBitSet::with_capacity(machine.places.len());
    let mut overlap = Overlap { machine, beside: vec![none.clone(); machine.places.len()], marked: none.clone() };
    overlap.mark(Marking::initial(machine).tokens(), &none);
    let mut order = Vec::new();
    loop {
        let mut has_grown = false;
        for id in machine.move_ids() {
            let Some(firing) = overlap.firing(id) else { continue };
            has_grown |= overlap.mark(&machine[id].gives, &firing.staying);
            order.push(id);
        }
        order = order.into_iter().unique().collect();
        if !has_grown {
            return order.into_iter().filter_map(|id| overlap.firing(id)).collect();
        }
    }
}

impl Firing<'_> {
    /// Whether the other move may still be possible after this one.
    pub fn may_leave(&self, other: &Self, machine: &Machine) -> bool {
        let own = &machine[self.id];
        let is_left = |place: &PlaceId| self.staying[place.index()] || own.gives.contains(place);
        !machine[other.id].takes.iter().any(|place| own.takes.contains(place) || !self.staying[place.index()])
            && other.needs.iter().all(|need| need.iter().any(is_left))
    }
}

impl<'m> Overlap<'m> {
    fn firing(&self, id: MoveId) -> Option<Firing<'m>> {
        let machine = self.machine;
        let change = &machine[id];
        let places = |zone: ZoneId| &machine[zone].places[..];
        let occupied = demanded(&change.guard, true).into_iter().map(places);
        let needs = change.takes.iter().map(std::slice::from_ref).chain(occupied).collect_vec();
        let mut present = self.marked.clone();
        needs.iter().for_each(|need| present &= self.around(need));
        demanded(&change.guard, false).into_iter().flat_map(places).for_each(|place| present.remove(place.index()));
        if !needs.iter().all(|need| need.iter().any(|place| present[place.index()])) {
            return None;
        }
        let taken = change.takes.iter().filter(|place| !self.beside[place.index()][place.index()]);
        taken.chain(change.clears.iter().copied().flat_map(places)).for_each(|place| present.remove(place.index()));
        Some(Firing { id, needs, staying: present })
    }

    /// What may be marked while one of these places is.
    fn around(&self, places: &[PlaceId]) -> FixedBitSet {
        let mut all = FixedBitSet::with_capacity(self.marked.len());
        for place in places.iter().map(|place| place.index()).filter(|&place| self.marked[place]) {
            all |= &self.beside[place];
            all.insert(place);
        }
        all
    }

    /// Puts tokens on places while others stay. Returns whether that is news.
    fn mark(&mut self, given: &[PlaceId], staying: &FixedBitSet) -> bool {
        let mut is_news = false;
        for (at, place) in given.iter().map(|place| place.index()).enumerate() {
            let new = staying.difference(&self.beside[place]).chain(given[..at].iter().map(|other| other.index()));
            for other in new.collect_vec() {
                is_news |= !self.beside[place].put(other);
                self.beside[other].insert(place);
            }
            is_news |= !self.marked.put(place);
        }
        is_news
    }
}

/// The zones that must be occupied for a guard to hold, or with `false` those that must be empty.
pub(super) fn demanded(guard: &Guard, occupied: bool) -> Vec<ZoneId> {
    match guard {
        Guard::Occupied(zone) if occupied => vec![*zone],
        Guard::Not(inner) if !occupied && matches!(**inner, Guard::Occupied(_)) => demanded(inner, true),
        Guard::All(parts) => parts.iter().flat_map(|part| demanded(part, occupied)).collect(),
        _ => Vec::new(),
    }
}
