//! Merging of places with the same future, such as the copies of a flow that can start at any step.
//!
//! This is Blom and Orzan's signature refinement for branching bisimilarity, on the places whose tokens move
//! on by themselves. A place's signature is what its token can do next, now or after hidden moves within its
//! class. Classes are split by signature until none splits.

use std::hash::Hash;

use itertools::Itertools;
use petgraph::algo::toposort;
use petgraph::graphmap::DiGraphMap;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Interest;
use super::graph::{Graph, Ids};
use super::loops::merge;

/// Fewer places than this are cheaper to check than to compare.
const FEWEST_PLACES: usize = 8;
/// Refinement is dropped after this many entries of signatures.
const MOST_WORK: usize = 2_000_000;

/// Returns whether any places were merged. Hidden loops must have been collapsed.
pub fn merge_alike(graph: &mut Graph<'_>) -> bool {
    let places = (0..graph.places.len() as u32).filter(|&place| is_free(graph, place)).collect_vec();
    if graph.keeps_divergence || places.len() < FEWEST_PLACES {
        return false;
    }
    let Some(classes) = classes(graph, &places) else { return false };
    let groups = places.iter().copied().sorted_by_key(|&place| classes[place as usize]).collect_vec();
    let mut merged = false;
    for group in groups.chunk_by(|&one, &other| classes[one as usize] == classes[other as usize]) {
        merge(graph, group[0], &group[1..]);
        merged |= group.len() > 1;
    }
    merged
}

/// Its token waits for no other, and nobody counts it.
fn is_free(graph: &Graph<'_>, place: u32) -> bool {
    let node = graph.place(place);
    let is_counted =
        |&zone: &u32| matches!(graph.roles[zone as usize].interest, Some(Interest::Count | Interest::Ceiling));
    node.alive && node.consumers.iter().all(|&id| graph.edge(id).takes.len() == 1) && !node.zones.iter().any(is_counted)
}

/// A class for each place of the graph. Those that are not among `places` have one of their own.
fn classes(graph: &Graph<'_>, places: &[u32]) -> Option<Vec<u32>> {
    let mut hidden: DiGraphMap<u32, (), FxBuildHasher> = DiGraphMap::default();
    // Places of separate tracks stay apart: their tokens would have to be counted.
    let mut tracks = UnionFind::new(graph.places.len());
    let (mut kinds, mut kind_of) = (FxHashMap::default(), vec![0; graph.moves.len()]);
    for &place in places {
        hidden.add_node(place);
        for &id in &graph.place(place).consumers {
            let (edge, original) = (graph.edge(id), graph.original(id));
            kind_of[id as usize] = number(&mut kinds, (edge.label, edge.duty, &original.guard, &original.clears));
            if let [next] = edge.gives[..]
                && places.binary_search(&next).is_ok()
            {
                tracks.union(place, next);
                if edge.plain && graph.place(next).zones == graph.place(place).zones {
                    hidden.add_edge(place, next, ());
                }
            }
        }
    }
    let order = toposort(&hidden, None).ok()?;

    let first_class = graph.places.len() as u32;
    let (mut classes, mut starts) = ((0..first_class).collect_vec(), FxHashMap::default());
    for &place in places {
        classes[place as usize] =
            first_class + number(&mut starts, (tracks.find_mut(place), &graph.place(place).zones));
    }
    let (mut count, mut work) = (starts.len(), 0);
    let (mut moves, mut signatures) = (FxHashMap::default(), vec![Vec::new(); graph.places.len()]);
    while count < places.len() && work < MOST_WORK {
        moves.clear();
        for &place in order.iter().rev() {
            let mut signature = std::mem::take(&mut signatures[place as usize]);
            signature.clear();
            for &id in &graph.place(place).consumers {
                let edge = graph.edge(id);
                let mut targets = Ids::from_slice(&edge.gives);
                targets.iter_mut().for_each(|target| *target = classes[*target as usize]);
                targets.sort_unstable();
                if edge.plain && targets[..] == [classes[place as usize]] {
                    signature.extend_from_slice(&signatures[edge.gives[0] as usize]);
                } else {
                    signature.push(number(&mut moves, (kind_of[id as usize], targets)));
                }
            }
            signature.sort_unstable();
            signature.dedup();
            work += signature.len() + 1;
            signatures[place as usize] = signature;
        }
        let mut refined = FxHashMap::with_capacity_and_hasher(2 * count, FxBuildHasher);
        for &place in places {
            classes[place as usize] =
                first_class + number(&mut refined, (classes[place as usize], &signatures[place as usize]));
        }
        if std::mem::replace(&mut count, refined.len()) == count {
            return Some(classes);
        }
    }
    None
}

fn number<T: Hash + Eq>(known: &mut FxHashMap<T, u32>, value: T) -> u32 {
    let next = known.len() as u32;
    *known.entry(value).or_insert(next)
}
