//! Valmari's stubborn sets: the moves that are enough to try in a state.
//!
//! A set is stubborn if no move outside it can enable one of its disabled moves, and every move outside it
//! commutes with its enabled ones. A run that makes some move of the set can then make that move first.

use itertools::Itertools;

use crate::machine::{Marking, MoveId, PlaceId, Wiring, ZoneId};

pub struct Stubborn<'a> {
    net: &'a Wiring<'a>,
    /// For each zone, the moves that can fill it when it is empty or empty it.
    crossers: Vec<Vec<MoveId>>,
    /// For each move, those that it does not commute with because of a guard or a clear.
    entangled: Vec<Vec<MoveId>>,
    /// For each move, the last closure that it was part of.
    member: Vec<u32>,
    /// For each place, the last closure in whose state it held a token.
    marked: Vec<u32>,
    /// For each zone, the last closure that took in its crossers.
    crossed: Vec<u32>,
    closure: u32,
    pending: Vec<MoveId>,
}

impl<'a> Stubborn<'a> {
    pub fn new(net: &'a Wiring<'a>) -> Self {
        let machine = net.machine;
        let mut crossers = vec![Vec::new(); machine.zones.len()];
        let mut entangled = vec![Vec::new(); machine.moves.len()];
        let mut entangle = |one: MoveId, other: MoveId| {
            entangled[one.index()].push(other);
            entangled[other.index()].push(one);
        };
        for id in machine.move_ids() {
            let zones = |places: &[PlaceId]| places.iter().flat_map(|&place| net.zones(place)).copied().collect_vec();
            let cleared = machine[id].clears.iter().flat_map(|&zone| &machine[zone].places).copied().collect_vec();
            let (left, entered) = (zones(&machine[id].takes), zones(&machine[id].gives));
            let crossed =
                left.iter().chain(&entered).copied().filter(|zone| left.contains(zone) != entered.contains(zone));
            crossed.chain(zones(&cleared)).sorted().dedup().for_each(|zone| crossers[zone.index()].push(id));
            for place in cleared {
                net.producers(place).iter().chain(net.consumers(place)).for_each(|&other| entangle(id, other));
            }
        }
        for id in machine.move_ids() {
            machine[id]
                .guard
                .for_each_zone(&mut |zone| crossers[zone.index()].iter().for_each(|&other| entangle(id, other)));
        }
        for others in &mut entangled {
            others.sort_unstable();
            others.dedup();
        }
        let [member, marked, crossed] =
            [machine.moves.len(), machine.places.len(), machine.zones.len()].map(|count| vec![0; count]);
        Self { net, crossers, entangled, member, marked, crossed, closure: 0, pending: Vec::new() }
    }

    pub fn crossers(&self, zone: ZoneId) -> &[MoveId] {
        &self.crossers[zone.index()]
    }

    /// The enabled moves of a stubborn set that holds `seeds`.
    pub fn around(&mut self, marking: &Marking, seeds: &[MoveId]) -> Vec<MoveId> {
        let enabled = marking.enabled(self.net);
        self.close(marking, seeds, &[], |_, count| count == enabled.len()).unwrap_or(enabled)
    }

    /// The enabled moves of the smallest stubborn set that is found; none only if no move is enabled.
    /// No token leaves a place of `lingering` while another could still join it there.
    pub fn fewest(&mut self, marking: &Marking, lingering: &[bool]) -> Vec<MoveId> {
        let enabled = marking.enabled(self.net);
        let mut best = enabled.clone();
        for seed in enabled {
            if best.len() > 1 {
                // A set that takes in an earlier seed would go on to take in all that the seed's own set did.
                let is_no_better = |id: MoveId, count: usize| id < seed || count >= best.len();
                best = self.close(marking, &[seed], lingering, is_no_better).unwrap_or(best);
            }
        }
        best
    }

    /// `gives_up` is told of each enabled move, and how many the set has with it.
    fn close(
        &mut self,
        marking: &Marking,
        seeds: &[MoveId],
        lingering: &[bool],
        gives_up: impl Fn(MoveId, usize) -> bool,
    ) -> Option<Vec<MoveId>> {
        let Self { net, crossers, entangled, member, closure, pending, marked, crossed } = self;
        *closure += 1;
        marking.tokens().iter().for_each(|place| marked[place.index()] = *closure);
        pending.clear();
        pending.extend(seeds);
        let mut enabled = Vec::new();
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut member[id.index()], *closure) == *closure {
                continue;
            }
            let step = &net.machine[id];
            let is_new = |other: &&MoveId| member[other.index()] != *closure;
            let newcomers = |place: PlaceId| net.producers(place).iter().filter(is_new);
            let missing = step.takes.iter().copied().filter(|place| marked[place.index()] != *closure);
            let cheaper = |one, other| std::cmp::min_by_key(one, other, |&place| newcomers(place).count());
            if let Some(missing) = missing.reduce(cheaper) {
                pending.extend(newcomers(missing));
            } else if !step.guard.holds(&|zone| marking.occupies_in(net, zone)) {
                step.guard.for_each_zone(&mut |zone| {
                    if std::mem::replace(&mut crossed[zone.index()], *closure) != *closure {
                        pending.extend(crossers[zone.index()].iter().filter(is_new));
                    }
                });
            } else {
                enabled.push(id);
                if gives_up(id, enabled.len()) {
                    return None;
                }
                for &place in &step.takes {
                    if lingering.get(place.index()).is_some_and(|&lingers| lingers) {
                        pending.extend(newcomers(place));
                    }
                    pending.extend(net.consumers(place).iter().filter(is_new));
                }
                pending.extend(entangled[id.index()].iter().filter(is_new));
            }
        }
        Some(enabled)
    }
}
