//! Contraction of a hidden move that has no rival: fuses chains, forks and joins.
//!
//! Nothing can take such a move's tokens away, so it does not matter when it is made. Each pair of a
//! place `p` that it takes from and a place `q` that it gives to becomes one place that counts
//! `p + q`. A move that needed `q` then needs all of those sums, which is to say: `q` is marked, or the
//! contracted move could mark it.

use super::Interest;
use super::graph::{Graph, Ids, Node};

/// Beyond this many new places and arcs a contraction costs more than it saves.
const MOST_GROWTH: usize = 4096;

/// How many places or arcs contracting this move would add, or `None` if it must stay.
pub fn growth(graph: &Graph<'_>, id: u32) -> Option<usize> {
    let edge = graph.edge(id);
    let unrivalled = |&place: &u32| graph.place(place).consumers.len() == 1 && !edge.gives.contains(&place);
    if !edge.alive || !edge.plain || edge.takes.is_empty() || !edge.takes.iter().all(unrivalled) {
        return None;
    }
    if edge.gives.windows(2).any(|pair| pair[0] == pair[1]) || !is_unseen(graph, &edge.takes, &edge.gives) {
        return None;
    }
    let arcs = |places: &Ids| -> usize {
        places.iter().map(|&place| graph.place(place).producers.len() + graph.place(place).consumers.len() - 1).sum()
    };
    let copied = arcs(&edge.takes) * edge.gives.len().saturating_sub(1) + arcs(&edge.gives) * (edge.takes.len() - 1);
    let places = (edge.takes.len() - 1) * edge.gives.len().saturating_sub(1);
    let growth = (copied + places).saturating_sub(edge.takes.len() + edge.gives.len());
    (growth <= MOST_GROWTH).then_some(growth)
}

/// Whether moving tokens from `takes` to `gives` goes unnoticed by every zone.
pub fn is_unseen(graph: &Graph<'_>, takes: &[u32], gives: &[u32]) -> bool {
    let mut zones = Ids::new();
    for own in takes.iter().chain(gives).map(|&place| &graph.place(place).zones) {
        if zones != *own {
            zones.extend_from_slice(own);
            zones.sort_unstable();
            zones.dedup();
        }
    }
    zones.into_iter().all(|zone| {
        let inside = |places: &[u32]| places.iter().filter(|&&place| graph.place(place).zones.contains(&zone)).count();
        let (taken, given, role) = (inside(takes), inside(gives), graph.roles[zone as usize]);
        let cleared_alike = !role.cleared || taken + given == takes.len() + gives.len();
        cleared_alike
            && match role.interest {
                None => true,
                Some(Interest::Occupancy) => taken > 0 && given > 0,
                Some(Interest::Draining) => taken > 0 && (given > 0 || takes.len() == 1),
                Some(Interest::Count) => false,
                Some(Interest::Ceiling) => !gives.is_empty(),
            }
    })
}

pub fn apply(graph: &mut Graph<'_>, id: u32) {
    let (takes, gives) = graph.remove_inert(id);
    let Some((&last, others)) = takes.split_last() else { return };
    // The last round reuses the places given to, so the others copy them first.
    for &taken in others {
        let before = graph.remove_place(taken);
        for &given in &gives {
            let copy = copy_place(graph, given);
            absorb(graph, copy, &before);
        }
    }
    let before = graph.remove_place(last);
    gives.iter().for_each(|&given| absorb(graph, given, &before));
}

fn copy_place(graph: &mut Graph<'_>, place: u32) -> u32 {
    let mut node = graph.place(place).clone();
    let (producers, consumers) = (std::mem::take(&mut node.producers), std::mem::take(&mut node.consumers));
    let copy = graph.places.len() as u32;
    graph.places.push(node);
    producers.into_iter().for_each(|id| graph.add_give(id, copy));
    consumers.into_iter().for_each(|id| graph.add_take(id, copy));
    copy
}

/// Makes `place` count the tokens of a removed place as well.
pub fn absorb(graph: &mut Graph<'_>, place: u32, removed: &Node) {
    removed.producers.iter().for_each(|&id| graph.add_give(id, place));
    let Graph { places, roles, lineage, .. } = graph;
    let node = &mut places[place as usize];
    node.initial += removed.initial;
    node.descent = lineage.join(node.descent, removed.descent);
    if node.zones != removed.zones {
        // A sum shows that a zone is occupied only if both parts are in it, but it bounds either part.
        let is_ceiling = |zone: u32| roles[zone as usize].interest == Some(Interest::Ceiling);
        node.zones.retain(|zone| removed.zones.contains(zone) || is_ceiling(*zone));
        node.zones.extend(removed.zones.iter().copied().filter(|&zone| is_ceiling(zone)));
        node.zones.sort_unstable();
        node.zones.dedup();
    }
    graph.changed_places.push(place);
}
