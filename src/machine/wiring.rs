//! A machine's arcs seen from its places, worked out once for all the questions put to it.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Machine, Marking, MoveId, PlaceId, PlaceKind, ZoneId};

#[derive(Clone, Copy, Debug)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Debug)]
pub struct Wiring<'m> {
    pub machine: &'m Machine,
    ports: Vec<Ports>,
    clearers: Vec<Vec<MoveId>>,
    sources: Vec<MoveId>,
    start: Marking,
}

#[derive(Clone, Debug, Default)]
struct Ports {
    producers: SmallVec<[MoveId; 2]>,
    consumers: SmallVec<[MoveId; 2]>,
    zones: SmallVec<[ZoneId; 2]>,
}

impl<'m> Wiring<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        let mut ports = vec![Ports::default(); machine.places.len()];
        let mut clearers = vec![Vec::new(); machine.zones.len()];
        for id in machine.move_ids() {
            machine[id].takes.iter().for_each(|place| ports[place.index()].consumers.push(id));
            machine[id].gives.iter().for_each(|place| ports[place.index()].producers.push(id));
            machine[id].clears.iter().for_each(|zone| clearers[zone.index()].push(id));
        }
        for (at, zone) in machine.zones.iter().enumerate() {
            zone.places.iter().for_each(|place| ports[place.index()].zones.push(ZoneId::new(at)));
        }
        let sources = machine.move_ids().filter(|&id| machine[id].takes.is_empty()).collect();
        Self { machine, ports, clearers, sources, start: Marking::initial(machine) }
    }

    pub fn start(&self) -> &Marking {
        &self.start
    }

    pub fn producers(&self, place: PlaceId) -> &[MoveId] {
        &self.ports[place.index()].producers
    }

    pub fn consumers(&self, place: PlaceId) -> &[MoveId] {
        &self.ports[place.index()].consumers
    }

    pub fn zones(&self, place: PlaceId) -> &[ZoneId] {
        &self.ports[place.index()].zones
    }

    pub fn clearers(&self, zone: ZoneId) -> &[MoveId] {
        &self.clearers[zone.index()]
    }

    pub fn is_cleared_by(&self, place: PlaceId, id: MoveId) -> bool {
        self.zones(place).iter().any(|zone| self.machine[id].clears.contains(zone))
    }

    /// The moves that take no token.
    pub fn sources(&self) -> &[MoveId] {
        &self.sources
    }

    /// These moves, and all that the drawn flows lead to from them. The walk enters only moves that are open.
    pub fn along_flows(
        &self,
        from: impl IntoIterator<Item = MoveId>,
        direction: Direction,
        is_open: impl Fn(MoveId) -> bool,
    ) -> FxHashSet<MoveId> {
        let (mut seen, mut pending) = (FxHashSet::default(), Vec::from_iter(from));
        while let Some(id) = pending.pop() {
            if is_open(id) && seen.insert(id) {
                let is_forward = matches!(direction, Direction::Forward);
                let places = if is_forward { &self.machine[id].gives } else { &self.machine[id].takes };
                let beyond = |place| if is_forward { self.consumers(place) } else { self.producers(place) };
                let is_drawn =
                    |&&place: &&PlaceId| matches!(self.machine[place].kind, PlaceKind::Flow | PlaceKind::Running);
                pending.extend(places.iter().filter(is_drawn).flat_map(|&place| beyond(place)));
            }
        }
        seen
    }
}
