//! The states of a machine, or of its slice for some moves, and the ways between them.

use std::hash::BuildHasher;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::overlap::demanded;
use crate::machine::{Expander, Focus, Machine, Marking, MoveId, Slice, Wiring, ZoneId};

const SAMPLES_PER_MOVE: usize = 4;
/// Up to this many states, a sample also has the first move of each way that its runs pass by.
const MOST_GLIMPSES: usize = 20_000;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    /// States with more tokens in one place are left out.
    pub tokens: usize,
    /// How many states there may be beyond those that a single token would pass.
    pub spare_states: usize,
}

pub(super) struct TooLarge {
    /// Some place holds several tokens.
    pub is_unsafe: bool,
}

pub(super) struct Graph<'w> {
    wiring: &'w Wiring<'w>,
    slice: Option<Slice>,
    /// For each state, the ways out of it. The first state is the initial one.
    pub edges: Vec<Vec<Edge>>,
    /// Some state was left out for its tokens.
    pub is_cut: bool,
    /// Only a sample has them, since its edges alone do not show all that can follow.
    markings: Vec<Marking>,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The move of the slice, if there is one.
    pub by: MoveId,
    /// The move of the machine, unless the slice hides it.
    pub performs: Option<MoveId>,
    pub to: usize,
}

impl<'w> Graph<'w> {
    pub fn whole(wiring: &'w Wiring<'w>, bounds: Bounds) -> Result<Self, TooLarge> {
        let (edges, is_cut) = explore(wiring, Some, bounds)?;
        Ok(Self { wiring, slice: None, edges, is_cut, markings: Vec::new() })
    }

    /// It shows only the order of the watched moves, on the runs that make none of the excluded ones.
    pub fn sliced(
        wiring: &'w Wiring<'w>,
        watched: &[MoveId],
        excluded: &[MoveId],
        bounds: Bounds,
    ) -> Result<Self, TooLarge> {
        let labelled = watched.iter().copied().zip(0..).filter(|(id, _)| !excluded.contains(id));
        let slice =
            Slice::new(wiring, &Focus { watched: labelled.collect(), excluded: excluded.to_vec(), ..Focus::default() });
        let performed = |id: MoveId| slice.labels[id.index()].map(|label| watched[label as usize]);
        let (edges, is_cut) = explore(&Wiring::new(&slice.net), performed, bounds)?;
        Ok(Self { wiring, slice: Some(slice), edges, is_cut, markings: Vec::new() })
    }

    /// Only some runs, which together try to make every move. What they show does happen, but they prove no absence.
    pub fn sampled(wiring: &'w Wiring<'w>, bounds: Bounds) -> Self {
        let (machine, mut space) = (wiring.machine, Space::new(wiring, bounds));
        let (mut edges, mut uses) = (vec![Vec::<Edge>::new()], vec![0_usize; machine.moves.len()]);
        let (mut at, mut length) = (0, 0);
        for step in 0..SAMPLES_PER_MOVE * machine.moves.len() + bounds.spare_states {
            // The least used move goes next, and a hash breaks ties so that runs differ but the result does not.
            let rank = |(by, _): &(MoveId, Marking)| {
                (uses[by.index()].saturating_add(1).ilog2(), FxBuildHasher.hash_one((step, *by)))
            };
            let mut ways = space.successors(at);
            ways.sort_by_cached_key(rank);
            ways.truncate(if space.states.len() < MOST_GLIMPSES { usize::MAX } else { 1 });
            let edge = |(by, next)| Edge { by, performs: Some(by), to: space.states.insert_full(next).0 };
            let ways = ways.into_iter().map(edge).collect_vec();
            edges.resize(space.states.len(), Vec::new());
            edges[at] = edges[at].iter().chain(&ways).copied().unique_by(|edge| edge.by).collect();
            let Some(&Edge { by, to, .. }) = ways.first().filter(|_| length < machine.moves.len()) else {
                (at, length) = (0, 0);
                continue;
            };
            uses[by.index()] += 1;
            (at, length) = (to, length + 1);
        }
        Self { wiring, slice: None, edges, is_cut: false, markings: space.states.into_iter().collect() }
    }

    pub fn is_sample(&self) -> bool {
        !self.markings.is_empty()
    }

    /// Whether two ways out of one state belong to different tokens, so that they can come in either order.
    pub fn are_concurrent(&self, one: Edge, other: Edge) -> bool {
        let net: &Machine = self.slice.as_ref().map_or(self.wiring.machine, |slice| &slice.net);
        let follows = |first: Edge, second: Edge| match self.markings.get(first.to) {
            Some(marking) => marking.enables_in(self.wiring, second.by),
            None => self.edges[first.to].iter().any(|edge| edge.by == second.by),
        };
        !net[one.by].takes.iter().any(|place| net[other.by].takes.contains(place))
            && follows(one, other)
            && follows(other, one)
    }

    /// The run of the machine behind a path from the initial state.
    pub fn run(&self, path: Vec<MoveId>) -> Vec<MoveId> {
        match &self.slice {
            Some(slice) => Expander::new(self.wiring, slice).run(&path).unwrap_or_default(),
            None => path,
        }
    }
}

/// The states found so far.
struct Space<'a> {
    net: &'a Wiring<'a>,
    most_tokens: usize,
    /// The moves that take no token, by a zone that must be occupied for them.
    unprompted: FxHashMap<Option<ZoneId>, Vec<MoveId>>,
    states: IndexSet<Marking, FxBuildHasher>,
    is_cut: bool,
}

impl<'a> Space<'a> {
    fn new(net: &'a Wiring<'a>, bounds: Bounds) -> Self {
        let mut unprompted = FxHashMap::<_, Vec<_>>::default();
        for id in net.machine.move_ids().filter(|&id| net.machine[id].takes.is_empty()) {
            unprompted.entry(demanded(&net.machine[id].guard, true).first().copied()).or_default().push(id);
        }
        let states = IndexSet::from_iter([Marking::initial(net.machine)]);
        Self { net, most_tokens: bounds.tokens, unprompted, states, is_cut: false }
    }

    fn successors(&mut self, state: usize) -> Vec<(MoveId, Marking)> {
        let (net, marking, mut found) = (self.net, &self.states[state], Vec::new());
        let zones = marking.tokens().iter().flat_map(|&place| net.zones(place)).copied();
        let occupied = zones.sorted_unstable().dedup().collect_vec();
        let listening = occupied.iter().copied().map(Some).chain([None]).filter_map(|zone| self.unprompted.get(&zone));
        let candidates = marking.tokens().iter().flat_map(|&place| net.consumers(place)).chain(listening.flatten());
        let is_enabled = |id: &&MoveId| {
            let change = &net.machine[**id];
            change.takes.iter().all(|&place| marking.has(place))
                && change.guard.holds(&|zone| occupied.binary_search(&zone).is_ok())
        };
        for &by in candidates.filter(is_enabled).sorted_unstable().dedup() {
            let mut next = marking.clone();
            next.fire(net.machine, &net.machine[by]);
            if net.machine[by].gives.iter().any(|&place| next.count(place) > self.most_tokens) {
                self.is_cut = true;
            } else {
                found.push((by, next));
            }
        }
        found
    }
}

fn explore(
    net: &Wiring<'_>,
    performed: impl Fn(MoveId) -> Option<MoveId>,
    bounds: Bounds,
) -> Result<(Vec<Vec<Edge>>, bool), TooLarge> {
    let (mut space, mut edges) = (Space::new(net, bounds), Vec::new());
    while edges.len() < space.states.len() {
        if space.states.len() > 2 * net.machine.moves.len() + bounds.spare_states {
            return Err(TooLarge {
                is_unsafe: space.states.iter().any(|state| state.tokens().windows(2).any(|two| two[0] == two[1])),
            });
        }
        let successors = space.successors(edges.len()).into_iter();
        let out =
            successors.map(|(by, next)| Edge { by, performs: performed(by), to: space.states.insert_full(next).0 });
        edges.push(out.collect());
    }
    Ok((edges, space.is_cut))
}
