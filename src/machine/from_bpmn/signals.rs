//! Signals. A throw reaches every armed catcher at one instant.
//!
//! One move for each set of catchers would be exponential. So a throw puts the signal on the air, the catchers take
//! it one by one, and until the last has done so nothing may arm or disarm a catcher.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::assumptions::Assumed;
use super::builder::Builder;
use super::part::{Part, all, not};
use super::places::{Area, Site};
use super::plan::UnitId;
use crate::bpmn::{Node, Subject, Trigger};
use crate::machine::{Guard, Move, PlaceId, ZoneId};

#[derive(Default)]
pub(super) struct Signals<'a> {
    /// "On the air", for each signal that the model both throws and catches.
    on_air: BTreeMap<&'a str, PlaceId>,
    /// For each of those places, the conditions under which its catchers are armed.
    armed: BTreeMap<PlaceId, Vec<Guard>>,
}

/// An event that names no signal goes by its label.
fn name<'a>(event: &'a Node, signal: &'a Subject) -> Option<&'a str> {
    signal.key().or(Some(event.element.label.as_str()).filter(|label| !label.is_empty()))
}

impl Builder<'_> {
    pub fn find_signals(&mut self) {
        let events = self.plan.unit_ids().flat_map(|unit| {
            let node = self.plan[unit].node;
            node.subjects(Trigger::Signal).filter_map(move |signal| Some((name(node, signal)?, unit)))
        });
        let (throws, catches): (Vec<_>, Vec<_>) = events.partition(|&(_, unit)| self.plan[unit].node.is_throwing());
        let caught: FxHashSet<_> = catches.into_iter().map(|(name, _)| name).collect();
        for (name, thrower) in throws.into_iter().filter(|(name, _)| caught.contains(name)).unique_by(|&(name, _)| name)
        {
            let place = self.hidden_place(thrower, self.beside(Site::Body(thrower)));
            self.signals.on_air.insert(name, place);
            self.signals.armed.insert(place, Vec::new());
        }
    }

    fn on_air(&self, unit: UnitId, signal: &Subject) -> Option<PlaceId> {
        self.signals.on_air.get(name(self.plan[unit].node, signal)?).copied()
    }

    fn silence(&mut self) -> Guard {
        self.vacant(Area::Places(self.signals.armed.keys().copied().collect()))
    }

    /// Completes `ways` by throwing the signal, and returns the way on from there.
    pub fn broadcast(&mut self, unit: UnitId, signal: &Subject, ways: Vec<Part>) -> Vec<Part> {
        let Some(on_air) = self.on_air(unit, signal) else { return ways };
        let (silence, held) = (self.silence(), self.hidden_place(unit, self.home(Site::Body(unit))));
        self.add_each(ways, &Part::giving(on_air).give(held).when(silence.clone()));
        vec![Part::taking(held).when(silence)]
    }

    pub fn signal_cue(&mut self, unit: UnitId, signal: &Subject) -> Part {
        self.on_air(unit, signal).map(Part::reading).unwrap_or_else(|| {
            self.assume(Assumed::SignalFromEnvironment, unit);
            Part::outside()
        })
    }

    pub fn hears_signal(&self, part: &Part) -> bool {
        part.change.takes.iter().any(|place| self.signals.armed.contains_key(place))
    }

    /// Adds a move that takes a signal off the air for one catcher. It must disarm that catcher.
    pub fn add_hearing(&mut self, hearing: Part) {
        let armed = self.when_enabled(&hearing);
        for place in &hearing.change.takes {
            self.signals.armed.get_mut(place).into_iter().for_each(|catchers| catchers.push(armed.clone()));
        }
        self.add(hearing);
    }

    /// The cue of an event that has heard the signal earlier, while it was waiting for its other triggers.
    pub fn remembered(&mut self, unit: UnitId, cue: Part) -> Part {
        let heard = self.hidden_place(unit, self.beside(Site::Entry(unit)));
        let mut listening = not(self.marked(heard));
        if !self.plan.launches_pool(unit) {
            let entries = self.entries(unit, 1);
            listening = all([listening, Guard::Any(entries.iter().map(|entry| self.when_enabled(entry)).collect())]);
        }
        self.add_hearing(cue.when(listening).give(heard));
        Part::taking(heard)
    }

    /// The condition under which a move can be made, given its signal.
    fn when_enabled(&mut self, part: &Part) -> Guard {
        let needed = part.change.takes.iter().filter(|place| !self.signals.armed.contains_key(place)).collect_vec();
        all(needed.into_iter().map(|&place| self.marked(place)).chain([part.change.guard.clone()]))
    }

    pub fn end_broadcasts(&mut self) {
        for (on_air, armed) in self.signals.armed.clone() {
            self.add(Part::taking(on_air).when(all(armed.into_iter().map(not))));
        }
    }

    /// Makes each move that could arm or disarm a catcher wait for silence. Zones must be filled.
    pub fn freeze_during_broadcasts(&mut self) {
        if self.signals.armed.is_empty() {
            return;
        }
        let (silence, mut watched) = (self.silence(), FxHashSet::default());
        for guard in self.signals.armed.values().flatten() {
            guard.for_each_zone(&mut |zone| _ = watched.insert(zone));
        }
        let mut watchers = FxHashMap::<PlaceId, Vec<ZoneId>>::default();
        for zone in watched {
            self.machine[zone].places.iter().for_each(|&place| watchers.entry(place).or_default().push(zone));
        }
        let zones_of = |places: &[PlaceId]| -> FxHashSet<_> {
            places.iter().filter_map(|it| watchers.get(it)).flatten().collect()
        };
        let is_watched = self.machine.zones.iter().map(|zone| !zones_of(&zone.places).is_empty()).collect_vec();
        for Move { takes, clears, gives, guard, .. } in &mut self.machine.moves {
            let is_broadcast = takes.iter().chain(&*gives).any(|place| self.signals.armed.contains_key(place));
            if !is_broadcast
                && (zones_of(takes) != zones_of(gives) || clears.iter().any(|zone| is_watched[zone.index()]))
            {
                *guard = all([std::mem::take(guard), silence.clone()]);
            }
        }
    }
}
