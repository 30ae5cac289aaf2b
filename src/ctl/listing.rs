//! The states of a slice, listed one by one.
//!
//! Most slices have a few dozen states, and one BDD operation costs as much as listing them all. A place counts up to
//! `FULL`, which stands for that many tokens or more, so taking from a full place leads to either of two states.
//! Of too many states, those nearest to the start often settle a formula all the same.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::space::{Filter, Probe, Side, Space, State};
use super::{Instants, Limit, Limits};
use crate::machine::{Label, MoveId, PlaceId, Wiring};

const FULL: usize = 3;
/// Past this many states, and `STATES_PER_MOVE` more for each move, BDDs are likely to be quicker.
const MOST_STATES: usize = 20_000;
/// The same once a place has been full.
const MOST_PILING_STATES: usize = 8000;
/// The same for a slice that is not worth BDDs.
const MOST_STATES_IN_HASTE: usize = 1500;
const STATES_PER_MOVE: usize = 16;
/// A move that takes from more full places than this has too many outcomes to list.
const MOST_FULL_TAKES: usize = 4;

pub struct Listing {
    states: IndexSet<State, FxBuildHasher>,
    edges: Vec<Edge>,
    targets: Vec<u32>,
    /// The edges that may lead to each state, state by state.
    arrivals: Vec<u32>,
    /// For each state, where its edges begin in `arrivals`; then their end.
    first_arrival: Vec<u32>,
    all: FixedBitSet,
    /// The states whose moves were not tried.
    frontier: Vec<usize>,
    cramped: Vec<PlaceId>,
    limits: Limits,
}

struct Edge {
    from: u32,
    /// The slice's move, or `None` for the passing of an instant.
    of: Option<MoveId>,
    /// The states of which it leads to one, in `Listing::targets`.
    to: Range<u32>,
}

impl Listing {
    /// Lists the states nearest to the start. If there are too many, the last are its frontier. `None` if a slice that
    /// is too long for `limits.moves` has too many, or a move has too many outcomes.
    pub fn explore(net: &Wiring<'_>, labels: &[Option<Label>], instants: &Instants, limits: Limits) -> Option<Self> {
        let machine = net.machine;
        let is_too_long = machine.moves.len() > limits.moves;
        let mut states = IndexSet::<_, FxBuildHasher>::from_iter([capped(State::initial(machine, instants))]);
        let (mut edges, mut targets, mut frontier) = (Vec::new(), Vec::new(), Vec::new());
        let mut occupied = FixedBitSet::with_capacity(machine.zones.len());
        let mut cramped = FixedBitSet::with_capacity(machine.places.len());
        let (mut from, mut is_made, mut made) = (0, FixedBitSet::with_capacity(machine.moves.len()), 0);
        while let Some(state) = states.get_index(from as usize).cloned() {
            // Where tokens pile up, a long slice is no reason to expect an end.
            let most = match (is_too_long, cramped.is_clear()) {
                (true, _) => MOST_STATES_IN_HASTE + STATES_PER_MOVE / 2 * made,
                (false, false) => MOST_PILING_STATES + STATES_PER_MOVE * made,
                (false, true) => MOST_STATES + STATES_PER_MOVE * machine.moves.len(),
            };
            let is_full = !frontier.is_empty() || states.len() > most.min(limits.nodes);
            let mut add = |of, outcomes: SmallVec<[State; 1]>| {
                let first = targets.len() as u32;
                targets.extend(outcomes.into_iter().map(|next| states.insert_full(next).0 as u32));
                edges.push(Edge { from, of, to: first..targets.len() as u32 });
            };
            let tokens = state.marking.tokens();
            cramped.extend(tokens.windows(FULL).filter(|run| run[0] == run[FULL - 1]).map(|run| run[0].index()));
            if is_full && is_too_long {
                return None;
            } else if state.instant != 0 {
                add(None, smallvec![state.after_instant(instants)]);
            } else if is_full {
                frontier.push(from as usize);
            } else {
                occupied.clear();
                occupied.extend(tokens.iter().flat_map(|&place| net.zones(place)).map(|zone| zone.index()));
                let is_let = |&id: &MoveId| machine[id].guard.holds(&|zone| occupied.contains(zone.index()));
                for id in state.marking.supplied(net).filter(is_let) {
                    made += usize::from(!is_made.put(id.index()));
                    add(Some(id), outcomes(net, &state, id, labels[id.index()])?);
                }
            }
            from += 1;
        }

        let (arrivals, first_arrival) = arrivals(&edges, &targets, states.len());
        let mut all = FixedBitSet::with_capacity(states.len());
        all.insert_range(..);
        let cramped = cramped.ones().map(PlaceId::new).collect();
        Some(Self { states, edges, targets, arrivals, first_arrival, all, frontier, cramped, limits })
    }

    fn leads_into(&self, edge: &Edge, set: &FixedBitSet, moves: Filter<'_>, side: Side) -> bool {
        let mut inside = edge.to.clone().map(|target| set.contains(self.targets[target as usize] as usize));
        let arrives = if side == Side::Surely { inside.all(|it| it) } else { inside.any(|it| it) };
        arrives && edge.of.is_none_or(moves)
    }

    fn set_of(&self, states: impl Iterator<Item = usize>) -> FixedBitSet {
        let mut set = self.none();
        set.extend(states);
        set
    }
}

/// `Listing::arrivals` and `Listing::first_arrival`, by a counting sort.
fn arrivals(edges: &[Edge], targets: &[u32], states: usize) -> (Vec<u32>, Vec<u32>) {
    let mut first = vec![0; states + 1];
    targets.iter().for_each(|&target| first[target as usize] += 1);
    (0..states).for_each(|state| first[state + 1] += first[state]);
    let mut arrivals = vec![0; targets.len()];
    for (at, edge) in edges.iter().enumerate() {
        for target in edge.to.clone().map(|target| targets[target as usize] as usize) {
            first[target] -= 1;
            arrivals[first[target] as usize] = at as u32;
        }
    }
    (arrivals, first)
}

fn capped(mut state: State) -> State {
    state.marking.cap(FULL);
    state
}

/// The states that a move may lead to. `None` if there are too many.
fn outcomes(net: &Wiring<'_>, from: &State, id: MoveId, label: Option<Label>) -> Option<SmallVec<[State; 1]>> {
    let step = &net.machine[id];
    let mut outcomes: SmallVec<[State; 1]> = smallvec![capped(from.after_move(net, id, label))];
    let may_stay_full = |place: &&PlaceId| {
        from.marking.count(**place) == FULL && !step.gives.contains(place) && !net.is_cleared_by(**place, id)
    };
    for &place in step.takes.iter().filter(may_stay_full) {
        (outcomes.len() < 1 << MOST_FULL_TAKES).then_some(())?;
        let mut still_full = outcomes.clone();
        still_full.iter_mut().for_each(|state| state.marking.add(place));
        outcomes.extend(still_full);
    }
    Some(outcomes)
}

impl Space for Listing {
    type Set = FixedBitSet;

    fn all(&self) -> &FixedBitSet {
        &self.all
    }

    fn none(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.states.len())
    }

    fn frontier(&self) -> FixedBitSet {
        self.set_of(self.frontier.iter().copied())
    }

    fn is_exact(&self) -> bool {
        self.frontier.is_empty() && self.cramped.is_empty()
    }

    fn cramped(&self) -> &[PlaceId] {
        &self.cramped
    }

    fn is_empty(&self, set: &FixedBitSet) -> bool {
        set.is_clear()
    }

    fn contains(&self, set: &FixedBitSet, state: &State) -> bool {
        self.states.get_index_of(&capped(state.clone())).is_some_and(|at| set.contains(at))
    }

    fn and(&self, left: &FixedBitSet, right: &FixedBitSet) -> Result<FixedBitSet, Limit> {
        Ok(left & right)
    }

    fn or(&self, left: &FixedBitSet, right: &FixedBitSet) -> Result<FixedBitSet, Limit> {
        Ok(left | right)
    }

    fn minus(&self, left: &FixedBitSet, right: &FixedBitSet) -> Result<FixedBitSet, Limit> {
        let mut rest = left.clone();
        rest.difference_with(right);
        Ok(rest)
    }

    fn passing(&self, probes: &[Probe]) -> Result<FixedBitSet, Limit> {
        let passes = |state: &State, probe: Probe| match probe {
            Probe::Instant(instant) => state.instant == instant,
            Probe::History(bit) => state.history[bit],
            Probe::Tokens(place, least) => state.marking.count(place) >= least as usize,
        };
        Ok(self.set_of(self.states.iter().positions(|state| probes.iter().any(|&probe| passes(state, probe)))))
    }

    fn at_rest(&self, is_bound: Filter<'_>) -> Result<FixedBitSet, Limit> {
        let moving = self.edges.iter().filter(|edge| edge.of.is_none_or(is_bound));
        self.minus(&self.all, &self.set_of(moving.map(|edge| edge.from as usize).chain(self.frontier.iter().copied())))
    }

    fn before(&self, set: &FixedBitSet, moves: Filter<'_>, side: Side) -> Result<FixedBitSet, Limit> {
        self.limits.check_time()?;
        let entering = self.edges.iter().filter(|edge| self.leads_into(edge, set, moves, side));
        Ok(self.set_of(entering.map(|edge| edge.from as usize)))
    }

    fn until(
        &self,
        stay: &FixedBitSet,
        mut set: FixedBitSet,
        moves: Filter<'_>,
        side: Side,
    ) -> Result<FixedBitSet, Limit> {
        self.limits.check_time()?;
        let mut pending = set.ones().collect_vec();
        while let Some(state) = pending.pop() {
            let arrivals = &self.arrivals[self.first_arrival[state] as usize..self.first_arrival[state + 1] as usize];
            for edge in arrivals.iter().map(|&edge| &self.edges[edge as usize]) {
                let from = edge.from as usize;
                if stay.contains(from) && !set.contains(from) && self.leads_into(edge, &set, moves, side) {
                    set.insert(from);
                    pending.push(from);
                }
            }
        }
        Ok(set)
    }
}
