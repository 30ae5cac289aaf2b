//! A machine as some formulas see it.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::space::{Probe, State};
use super::{Atom, Formula, Instants, Limits, Options};
use crate::machine::{Depth, Duty, Focus, Interest, MoveId, PlaceId, Slice, Wiring, ZoneId};

pub struct View<'a> {
    pub wiring: &'a Wiring<'a>,
    pub slice: Slice,
    pub instants: Instants,
    pub initial: State,
    pub limits: Limits,
    pub relies_on_outside: bool,
    observed: Observed,
}

type Observed = IndexSet<(Vec<PlaceId>, Interest), FxBuildHasher>;

impl<'a> View<'a> {
    pub fn new(wiring: &'a Wiring<'a>, formulas: &[&Formula<Atom>], options: &Options) -> Self {
        let limits = options.limits.since.map_or_else(|| options.limits.starting_now(), |_| options.limits);
        let uses = |test: fn(&Formula<Atom>) -> bool| formulas.iter().any(|formula| formula.subformulas().any(test));
        let depth = if options.unreduced || uses(|part| matches!(part, Formula::Next(_))) {
            Depth::Unreduced
        } else if uses(|part| matches!(part, Formula::Always(_))) {
            Depth::KeepDivergence
        } else {
            Depth::Full
        };
        let instants = Instants::new(formulas.iter().flat_map(|formula| formula.atoms()));
        let mut observed = Observed::default();
        observed.insert((options.counted.clone(), Interest::Ceiling));
        formulas.iter().for_each(|formula| observe(formula, &mut observed));
        let focus = Focus {
            watched: instants.first.clone(),
            observed: observed.iter().cloned().collect(),
            excluded: options.excluded.clone(),
            duties: depth != Depth::Full || uses(|part| matches!(part, Formula::Due(_))),
            depth,
        };
        let slice = Slice::new(wiring, &focus);
        let initial = State::initial(&slice.net, &instants);
        Self { wiring, slice, instants, initial, limits, relies_on_outside: false, observed }
    }

    pub fn is_bound(&self, id: MoveId) -> bool {
        let duty = self.slice.net[id].duty;
        duty == Duty::Bound || (duty == Duty::Outside && self.relies_on_outside)
    }

    /// The places of `Options::counted`.
    pub fn counted(&self) -> &[PlaceId] {
        &self.observed[0].0
    }

    /// The atom is true in the states that pass one of these.
    pub fn probes(&self, atom: &Atom) -> Vec<Probe> {
        let holding = |zone: Option<ZoneId>, tokens| {
            let places = zone.iter().flat_map(|&zone| self.slice.net[zone].places.iter().rev());
            places.map(|&place| Probe::Tokens(place, tokens)).collect()
        };
        let zone = |places: &[PlaceId], interest| {
            self.observed.get_index_of(&(places.to_vec(), interest)).map(|at| self.slice.observed_zone(at))
        };
        match atom {
            Atom::Now(event) => self.instants.of(event).map(Probe::Instant).collect(),
            Atom::Once { event, since } => Vec::from_iter(self.instants.history(event, since).map(Probe::History)),
            Atom::Occupied(places) => {
                holding(zone(places, Interest::Occupancy).or_else(|| zone(places, Interest::Draining)), 1)
            }
            Atom::Crowded(place) => holding(zone(&[*place], Interest::Count), 2),
        }
    }
}

/// Collects the sets of places that a formula looks at. "They can no longer all become empty" asks less
/// of a slice than their occupancy does.
fn observe(formula: &Formula<Atom>, observed: &mut Observed) {
    if let Formula::Not(reach) = formula
        && let Formula::Until(stay, goal) = &**reach
        && let (Formula::Const(true), Formula::Not(occupied)) = (&**stay, &**goal)
        && let Formula::Atom(Atom::Occupied(places)) = &**occupied
    {
        observed.insert((places.to_vec(), Interest::Draining));
        return;
    }
    match formula {
        Formula::Atom(Atom::Occupied(places)) => drop(observed.insert((places.to_vec(), Interest::Occupancy))),
        Formula::Atom(Atom::Crowded(place)) => drop(observed.insert((vec![*place], Interest::Count))),
        _ => formula.parts().for_each(|part| observe(part, observed)),
    }
}
