//! The single-entry single-exit fragments of a graph. It is sound exactly if each of them is.
//!
//! Edges that lie on the same cycles follow each other like beads on a string, with one fragment between each
//! two (Johnson, Pearson and Pingali). To the fragment around them, the whole string is a single edge.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::Graph;

/// A fragment in the making.
struct Region {
    entry: usize,
    nodes: SmallVec<[usize; 2]>,
}

/// Each fragment that splits or joins, with those inside it shrunk to edges.
pub(super) fn fragments(graph: &Graph) -> Vec<Graph> {
    let order = search_order(graph);
    let cycles = cycles_through(graph, &order);
    // A search from the source meets the edges of a string in their order.
    let mut strings: FxHashMap<u64, SmallVec<[usize; 4]>> = FxHashMap::default();
    order.iter().for_each(|&edge| strings.entry(cycles[edge]).or_default().push(edge));

    let (mut regions, mut region_of) = (Vec::<Region>::new(), vec![None; graph.nodes.len()]);
    for &edge in &order {
        let Some(node) = graph.edges[edge].to.filter(|&node| region_of[node].is_none()) else { continue };
        let string = &strings[&cycles[edge]];
        let around = graph.edges[string[0]].from.and_then(|first| region_of[first]);
        let region = around.filter(|_| string.last() == Some(&edge)).unwrap_or_else(|| {
            regions.push(Region { entry: edge, nodes: SmallVec::new() });
            regions.len() - 1
        });
        region_of[node] = Some(region);
        regions[region].nodes.push(node);
    }

    let mut renumbered = vec![0; graph.nodes.len()];
    let shrink = |Region { entry, nodes }: &Region| {
        let mut fragment = Graph::default();
        for &node in nodes {
            renumbered[node] = fragment.add_node(graph.nodes[node].logic, graph.nodes[node].owner);
        }
        fragment.connect(None, Some(0), graph.edges[*entry].flows.iter().copied());
        for (from, &node) in nodes.iter().enumerate() {
            for edge in &graph.nodes[node].outs {
                let string = &strings[&cycles[*edge]];
                let is_inside = string[0] == *edge;
                let beads = if is_inside { &string[..] } else { std::slice::from_ref(edge) };
                let to = graph.edges[beads[beads.len() - 1]].to.filter(|_| is_inside).map(|node| renumbered[node]);
                fragment.connect(Some(from), to, beads.iter().flat_map(|&bead| &graph.edges[bead].flows).copied());
            }
        }
        fragment
    };
    regions.iter().filter(|region| region.nodes.len() > 1).map(shrink).collect()
}

/// The edges, breadth first from the source.
fn search_order(graph: &Graph) -> Vec<usize> {
    let (mut order, mut is_seen, mut at) = (vec![0], vec![false; graph.nodes.len()], 0);
    while let Some(&edge) = order.get(at) {
        if let Some(node) = graph.edges[edge].to.filter(|&node| !std::mem::replace(&mut is_seen[node], true)) {
            order.extend(&graph.nodes[node].outs);
        }
        at += 1;
    }
    order
}

/// For each edge, a fingerprint of the cycles through it once the sinks are led back to the source.
///
/// Each edge outside the search tree closes one cycle, and these generate all others.
fn cycles_through(graph: &Graph, order: &[usize]) -> Vec<u64> {
    let mut reached_by = vec![None; graph.nodes.len()];
    for &edge in order.iter().rev() {
        graph.edges[edge].to.into_iter().for_each(|node| reached_by[node] = Some(edge));
    }
    let tree_head = |edge: usize| graph.edges[edge].to.filter(|&node| reached_by[node] == Some(edge));
    let (mut cycles, mut at_node) = (vec![0; graph.edges.len()], vec![0; graph.nodes.len()]);
    for &edge in order.iter().filter(|&&edge| tree_head(edge).is_none()) {
        cycles[edge] = BuildHasherDefault::<DefaultHasher>::default().hash_one(edge);
        let ends = graph.edges[edge].from.into_iter().chain(graph.edges[edge].to);
        ends.for_each(|node| at_node[node] ^= cycles[edge]);
    }
    for (edge, node) in order.iter().rev().filter_map(|&edge| Some((edge, tree_head(edge)?))) {
        cycles[edge] = at_node[node];
        graph.edges[edge].from.into_iter().for_each(|parent| at_node[parent] ^= cycles[edge]);
    }
    cycles
}
