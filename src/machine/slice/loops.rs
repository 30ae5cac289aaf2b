//! Collapse of hidden loops: places between which a token can move freely become one place.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::contract::{absorb, is_unseen};
use super::graph::Graph;

/// Returns whether there was a loop. Its moves are left behind as moves from a place to itself.
pub fn collapse(graph: &mut Graph<'_>) -> bool {
    let zones = |place: u32| &graph.place(place).zones;
    let hops = graph.moves.iter().filter(|edge| edge.alive && edge.plain).filter_map(|edge| {
        let (&[from], &[to]) = (&edge.takes[..], &edge.gives[..]) else { return None };
        (from != to && zones(from) == zones(to) && is_unseen(graph, &[from], &[to])).then_some((from, to))
    });
    let hops: DiGraphMap<u32, (), FxBuildHasher> = hops.collect();
    let mut collapsed = false;
    for mut members in kosaraju_scc(&hops) {
        if members.len() > 1 && !is_taken_from_twice(graph, &members) {
            members.sort_unstable();
            merge(graph, members[0], &members[1..]);
            collapsed = true;
        }
    }
    collapsed
}

/// A move takes one token from a place, so it cannot wait for two places that have become one.
fn is_taken_from_twice(graph: &Graph<'_>, places: &[u32]) -> bool {
    let mut seen = FxHashSet::default();
    !places.iter().flat_map(|&place| &graph.place(place).consumers).all(|&id| seen.insert(id))
}

pub fn merge(graph: &mut Graph<'_>, kept: u32, others: &[u32]) {
    for &other in others {
        let removed = graph.remove_place(other);
        removed.consumers.iter().for_each(|&id| graph.add_take(id, kept));
        absorb(graph, kept, &removed);
    }
}
