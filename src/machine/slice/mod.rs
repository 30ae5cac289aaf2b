//! Reduction: the small machine that one question needs.
//!
//! A slice is branching bisimilar to its machine once the moves that the question does not watch are
//! hidden, so it keeps every CTL verdict without "next", including the moment of each choice. Moves that
//! are fused away are *inert*: making one never changes the slice's state. `Expander` relies on that to
//! turn a run of the slice back into a run of the machine.

mod cone;
mod contract;
mod duplicates;
mod expand;
mod futures;
mod graph;
mod loops;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

pub use cone::Cone;
pub use expand::{Expander, Stretch};
use graph::{Graph, Lineage};

use super::{Machine, MoveId, PlaceId, Wiring, ZoneId};

/// What a question looks at.
#[derive(Clone, Debug, Default)]
pub struct Focus {
    /// The moves that the question names. It cannot tell apart moves with the same label.
    pub watched: Vec<(MoveId, Label)>,
    /// The sets of places that it looks at.
    pub observed: Vec<(Vec<PlaceId>, Interest)>,
    /// Moves to leave out, as if they had not been drawn.
    pub excluded: Vec<MoveId>,
    /// It tells the moves that are bound to happen from those that are not.
    pub duties: bool,
    pub depth: Depth,
}

pub type Label = u32;

/// What a question needs to know about a set of places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interest {
    /// Whether any of them holds a token.
    Occupancy,
    /// Only whether they can all become empty.
    Draining,
    /// How many tokens each holds.
    Count,
    /// A bound on each count: the slice keeps, for each, a place that holds at least as many tokens.
    Ceiling,
}

/// How far a machine may be reduced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Not at all: the question counts moves.
    Unreduced,
    /// Hidden moves may be fused, but a run that goes on for ever unseen must stay possible.
    KeepDivergence,
    /// Hidden loops and whatever cannot affect the question go too.
    #[default]
    Full,
}

#[derive(Debug)]
pub struct Slice {
    /// Places, zones and moves only. The zones are the machine's, then one for each observed set.
    pub net: Machine,
    /// For each move of `net`, its label if it is watched.
    pub labels: Vec<Option<Label>>,
    /// For each move of `net`, the machine's moves that it stands for. Any one of them will do.
    members: Vec<Vec<MoveId>>,
    /// For each of the machine's moves, whether it was fused away.
    inert: Vec<bool>,
    first_observed: usize,
    lineage: Lineage,
    /// For each place of `net`, its entry in `lineage`.
    descent: Vec<u32>,
}

impl Slice {
    pub fn new(wiring: &Wiring<'_>, focus: &Focus) -> Self {
        let mut graph = Graph::new(wiring, focus, &Cone::new(wiring, focus));
        if focus.depth != Depth::Unreduced {
            reduce(&mut graph);
        }
        graph.into_slice()
    }

    /// The zone of `net` that stands for `Focus::observed[at]`.
    pub fn observed_zone(&self, at: usize) -> ZoneId {
        ZoneId::new(self.first_observed + at)
    }

    /// Those of the machine's places `among` whose tokens these places of `net` add up, in the machine's order.
    pub fn origins(&self, places: impl IntoIterator<Item = PlaceId>, among: &[PlaceId]) -> Vec<PlaceId> {
        let is_part = self.lineage.parts(places.into_iter().map(|place| self.descent[place.index()]));
        among.iter().copied().filter(|place| is_part[place.index()]).sorted().collect()
    }
}

/// Applies the rules until none fits. Those that can only shrink the graph go first, and of the
/// contractions that add places the one that adds fewest, as in sparse elimination.
fn reduce(graph: &mut Graph<'_>) {
    let mut costly = BinaryHeap::new();
    loop {
        if let Some(id) = graph.contractible.pop() {
            match contract::growth(graph, id) {
                Some(0) => contract::apply(graph, id),
                Some(growth) => costly.push(Reverse((growth, id))),
                None => {}
            }
        } else if let Some(place) = graph.changed_places.pop() {
            duplicates::simplify_place(graph, place);
        } else if let Some(id) = graph.changed_moves.pop() {
            duplicates::simplify_move(graph, id);
        } else if let Some(Reverse((growth, id))) = costly.pop() {
            match contract::growth(graph, id) {
                Some(now) if now <= growth => contract::apply(graph, id),
                Some(now) => costly.push(Reverse((now, id))),
                None => {}
            }
        } else if !loops::collapse(graph) && !futures::merge_alike(graph) {
            return;
        }
    }
}
