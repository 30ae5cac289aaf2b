//! Valmari's stubborn sets: the moves that are enough to try in a state.
//!
//! A set is stubborn if no move outside it can enable one of its disabled moves, and every move outside it
//! commutes with its enabled ones. A run that makes some move of the set can then make that move first.

use itertools::Itertools;

use crate::machine::{Guard, Marking, MoveId, PlaceId, Wiring, ZoneId};

pub struct Stubborn<'a> {
    net: &'a Wiring<'a>,
    /// For each zone, the moves that can fill it when it is empty or empty it.
    crossers: Vec<Vec<MoveId>>,
    /// For each move, those that it does not commute with because of a guard or a clear.
    entangled: Vec<Vec<MoveId>>,
    /// For each move, the last closure that it was part of.
    member: Vec<u32>,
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
        Self { net, crossers, entangled, member: vec![0; machine.moves.len()], closure: 0, pending: Vec::new() }
    }

    pub fn crossers(&self, zone: ZoneId) -> &[MoveId] {
        &self.crossers[zone.index()]
    }

    /// The enabled moves of a stubborn set that holds `seeds`, or `None` once there are more than `most`.
    /// No token leaves a place of `lingering` while another could still join it there.
    pub fn around(
        &mut self,
        marking: &Marking,
        seeds: &[MoveId],
        lingering: &[bool],
        most: usize,
    ) -> Option<Vec<MoveId>> {
        let (net, mut enabled) = (self.net, Vec::new());
        self.closure += 1;
        self.pending.clear();
        self.pending.extend(seeds);
        while let Some(id) = self.pending.pop() {
            if std::mem::replace(&mut self.member[id.index()], self.closure) == self.closure {
                continue;
            }
            let step = &net.machine[id];
            let newcomers = |&place: &PlaceId| {
                net.producers(place).iter().filter(|other| self.member[other.index()] != self.closure).count()
            };
            if let Some(missing) = step.takes.iter().copied().filter(|&place| !marking.has(place)).min_by_key(newcomers)
            {
                self.pending.extend(net.producers(missing));
            } else if step.guard != Guard::Always && !marking.enables_in(net, id) {
                step.guard.for_each_zone(&mut |zone| self.pending.extend(&self.crossers[zone.index()]));
            } else {
                enabled.push(id);
                if enabled.len() > most {
                    return None;
                }
                for &place in &step.takes {
                    let joining = lingering.get(place.index()).is_some_and(|&lingers| lingers);
                    self.pending.extend(net.producers(place).iter().filter(|_| joining).chain(net.consumers(place)));
                }
                self.pending.extend(&self.entangled[id.index()]);
            }
        }
        Some(enabled)
    }
}
