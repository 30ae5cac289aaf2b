//! The states of a machine, or of its slice for some moves, and the ways between them.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::machine::{Expander, Focus, Machine, Marking, MoveId, Slice, Wiring};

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
        Ok(Self { wiring, slice: None, edges, is_cut })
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
        Ok(Self { wiring, slice: Some(slice), edges, is_cut })
    }

    /// Whether two ways out of one state belong to different tokens, so that they can come in either order.
    pub fn are_concurrent(&self, one: Edge, other: Edge) -> bool {
        let net: &Machine = self.slice.as_ref().map_or(self.wiring.machine, |slice| &slice.net);
        let follows = |first: Edge, second: Edge| self.edges[first.to].iter().any(|edge| edge.by == second.by);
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

fn explore(
    net: &Wiring<'_>,
    performed: impl Fn(MoveId) -> Option<MoveId>,
    bounds: Bounds,
) -> Result<(Vec<Vec<Edge>>, bool), TooLarge> {
    let machine = net.machine;
    let unprompted = machine.move_ids().filter(|&id| machine[id].takes.is_empty()).collect_vec();
    let mut states: IndexSet<Marking, FxBuildHasher> = IndexSet::from_iter([Marking::initial(machine)]);
    let (mut edges, mut is_cut) = (Vec::new(), false);
    while let Some(marking) = states.get_index(edges.len()).cloned() {
        if states.len() > 2 * machine.moves.len() + bounds.spare_states {
            return Err(TooLarge { is_unsafe: states.iter().any(|state| !state.tokens().iter().all_unique()) });
        }
        let candidates = marking.tokens().iter().flat_map(|&place| net.consumers(place)).chain(&unprompted);
        let mut out = Vec::new();
        for &by in candidates.sorted_unstable().dedup().filter(|&&id| marking.enables(machine, &machine[id])) {
            let mut next = marking.clone();
            next.fire(machine, &machine[by]);
            if machine[by].gives.iter().any(|&place| next.count(place) > bounds.tokens) {
                is_cut = true;
            } else {
                out.push(Edge { by, performs: performed(by), to: states.insert_full(next).0 });
            }
        }
        edges.push(out);
    }
    Ok((edges, is_cut))
}
