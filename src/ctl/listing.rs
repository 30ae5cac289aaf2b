//! The states of a slice, listed one by one.
//!
//! Most slices have a few dozen states, and one BDD operation costs as much as listing them all. A place counts up to
//! `FULL`, which stands for that many tokens or more, so taking from a full place leads to either of two states.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::space::{Filter, Probe, Side, Space, State};
use super::{Instants, Limit, Limits};
use crate::machine::{Label, Machine, MoveId, PlaceId, Wiring};

const FULL: usize = 3;
/// Past this many states, and `STATES_PER_MOVE` more for each move, BDDs are likely to be quicker.
const MOST_STATES: usize = 8000;
const STATES_PER_MOVE: usize = 16;
/// A move that takes from more full places than this has too many outcomes to list.
const MOST_FULL_TAKES: usize = 4;

pub struct Listing {
    states: IndexSet<State, FxBuildHasher>,
    edges: Vec<Edge>,
    targets: Vec<u32>,
    /// Pairs of a state and an edge that may lead to it, sorted.
    arrivals: Vec<(u32, u32)>,
    /// For each state, where its pairs begin in `arrivals`; then their end.
    first_arrival: Vec<u32>,
    all: FixedBitSet,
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
    /// `None` if there are too many states.
    pub fn explore(net: &Wiring<'_>, labels: &[Option<Label>], instants: &Instants, limits: Limits) -> Option<Self> {
        let machine = net.machine;
        let (spare, per_move) =
            if machine.moves.len() > limits.moves { (0, STATES_PER_MOVE / 2) } else { (MOST_STATES, STATES_PER_MOVE) };
        let most = (spare + per_move * machine.moves.len()).min(limits.nodes);
        let sources = machine.move_ids().filter(|&id| machine[id].takes.is_empty()).collect_vec();
        let mut states = IndexSet::<_, FxBuildHasher>::from_iter([capped(State::initial(machine, instants))]);
        let (mut edges, mut targets, mut cramped) = (Vec::new(), Vec::new(), Vec::new());
        let (mut from, mut occupied) = (0, FixedBitSet::with_capacity(machine.zones.len()));
        while let Some(state) = states.get_index(from as usize).cloned() {
            let mut add = |of, outcomes: SmallVec<[State; 1]>| {
                let first = targets.len() as u32;
                targets.extend(outcomes.into_iter().map(|next| states.insert_full(next).0 as u32));
                edges.push(Edge { from, of, to: first..targets.len() as u32 });
            };
            let held = || state.marking.tokens().chunk_by(PartialEq::eq);
            cramped.extend(held().filter(|tokens| tokens.len() == FULL).map(|tokens| tokens[0]));
            if state.instant != 0 {
                add(None, smallvec![state.after_instant(instants)]);
            } else {
                let waiting = held().flat_map(|tokens| {
                    net.consumers(tokens[0]).iter().filter(|&&id| machine[id].takes[0] == tokens[0])
                });
                occupied.clear();
                occupied.extend(held().flat_map(|tokens| net.zones(tokens[0])).map(|zone| zone.index()));
                let is_enabled = |&&id: &&MoveId| {
                    machine[id].takes.iter().all(|&place| state.marking.has(place))
                        && machine[id].guard.holds(&|zone| occupied.contains(zone.index()))
                };
                for &id in waiting.chain(&sources).filter(is_enabled) {
                    add(Some(id), outcomes(machine, &state, id, labels[id.index()])?);
                }
            }
            from += 1;
            (states.len() <= most).then_some(())?;
        }

        let pairs = |(edge, at): (&Edge, u32)| edge.to.clone().map(move |target| (target, at));
        let arrivals = edges.iter().zip(0..).flat_map(pairs).map(|(target, at)| (targets[target as usize], at));
        let arrivals = arrivals.sorted_unstable().collect_vec();
        let first_arrival = (0..=from).map(|state| arrivals.partition_point(|pair| pair.0 < state) as u32).collect();
        let mut all = FixedBitSet::with_capacity(states.len());
        all.insert_range(..);
        let cramped = cramped.into_iter().sorted_unstable().dedup().collect();
        Some(Self { states, edges, targets, arrivals, first_arrival, all, cramped, limits })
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

fn capped(mut state: State) -> State {
    state.marking.cap(FULL);
    state
}

/// The states that a move may lead to. `None` if there are too many.
fn outcomes(net: &Machine, from: &State, id: MoveId, label: Option<Label>) -> Option<SmallVec<[State; 1]>> {
    let step = &net[id];
    let mut outcomes: SmallVec<[State; 1]> = smallvec![capped(from.after_move(net, id, label))];
    let may_stay_full = |place: &&PlaceId| {
        from.marking.count(**place) == FULL
            && !step.gives.contains(place)
            && !step.clears.iter().any(|&zone| net[zone].places.contains(place))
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
        self.none()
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
        self.minus(&self.all, &self.set_of(moving.map(|edge| edge.from as usize)))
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
            for edge in arrivals.iter().map(|&(_, edge)| &self.edges[edge as usize]) {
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
