//! Tokens that can no longer matter.
//!
//! A token on a place that nothing takes from or tests, such as the tally of an end event, matters only while a second
//! could still join it. Forgetting it after that keeps a row of n optional subprocesses from having 2^n states.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::machine::{Marking, PlaceId, Wiring, ZoneId};

pub struct Spent<'a> {
    net: &'a Wiring<'a>,
    is_sink: Vec<bool>,
    /// For a sink, the places from which a token can come to it before it is next cleared. `None` if one always can.
    sources: FxHashMap<PlaceId, Option<FixedBitSet>>,
}

impl<'a> Spent<'a> {
    /// No token in a zone of `watched` is forgotten.
    pub fn new(net: &'a Wiring<'a>, watched: impl IntoIterator<Item = ZoneId>) -> Self {
        let machine = net.machine;
        let mut is_sink: Vec<bool> =
            (0..machine.places.len()).map(|at| net.consumers(PlaceId::new(at)).is_empty()).collect();
        let mut is_tested = vec![false; machine.zones.len()];
        watched.into_iter().for_each(|zone| is_tested[zone.index()] = true);
        machine.moves.iter().for_each(|step| step.guard.for_each_zone(&mut |zone| is_tested[zone.index()] = true));
        let tested = machine.zones.iter().zip(is_tested).filter(|(_, is_tested)| *is_tested);
        tested.flat_map(|(zone, _)| &zone.places).for_each(|place| is_sink[place.index()] = false);
        Self { net, is_sink, sources: FxHashMap::default() }
    }

    /// Two tokens on one place stay, since they are what is looked for.
    pub fn forget(&mut self, marking: &mut Marking) {
        let mut at = 0;
        while let Some(&place) = marking.tokens().get(at) {
            if self.is_sink[place.index()] && marking.count(place) == 1 && !self.can_be_joined(place, marking) {
                marking.remove(place);
            } else {
                at += 1;
            }
        }
    }

    fn can_be_joined(&mut self, sink: PlaceId, marking: &Marking) -> bool {
        let sources = self.sources.entry(sink).or_insert_with(|| sources(self.net, sink));
        sources.as_ref().is_none_or(|places| marking.tokens().iter().any(|token| places.contains(token.index())))
    }
}

fn sources(net: &Wiring<'_>, sink: PlaceId) -> Option<FixedBitSet> {
    let mut found = FixedBitSet::with_capacity(net.machine.places.len());
    let mut pending = net.producers(sink).to_vec();
    while let Some(step) = pending.pop().map(|id| &net.machine[id]) {
        if !step.clears.iter().any(|zone| net.zones(sink).contains(zone)) {
            step.takes.first()?;
            let new = step.takes.iter().filter(|place| !found.put(place.index()));
            pending.extend(new.flat_map(|&place| net.producers(place)));
        }
    }
    Some(found)
}
