//! Removal of places and moves that add nothing: twins, constants, dead ends and idle loops.
//!
//! After contraction, the branches of a hidden choice are twin moves, and hidden parallel branches are
//! twin places.

use super::graph::{Graph, Ids};

pub fn simplify_place(graph: &mut Graph<'_>, place: u32) {
    let node = graph.place(place);
    if !node.alive {
        return;
    }
    if node.producers.is_empty() && node.initial == 0 {
        for id in graph.remove_place(place).consumers {
            graph.remove_move(id);
        }
        return;
    }
    let always_marked = node.initial > 0 && node.producers == node.consumers;
    if node.zones.is_empty() && (node.consumers.is_empty() || always_marked) {
        graph.remove_place(place);
    } else if let Some(twin) = twin_place(graph, place) {
        let removed = graph.remove_place(place);
        let descent = graph.lineage.join(graph.place(twin).descent, removed.descent);
        let kept = &mut graph.places[twin as usize];
        kept.descent = descent;
        kept.zones.extend(removed.zones);
        kept.zones.sort_unstable();
        kept.zones.dedup();
    }
}

/// Another place that always holds the same number of tokens.
fn twin_place(graph: &Graph<'_>, place: u32) -> Option<u32> {
    let node = graph.place(place);
    let beside = node.producers.first().map(|&id| &graph.edge(id).gives);
    let ahead = node.consumers.first().map(|&id| &graph.edge(id).takes);
    let cleared = |zones: &Ids| -> Ids { zones.iter().copied().filter(|&z| graph.roles[z as usize].cleared).collect() };
    shorter(beside, ahead)?.iter().copied().find(|&other| {
        let twin = graph.place(other);
        other != place
            && twin.initial == node.initial
            && twin.producers == node.producers
            && twin.consumers == node.consumers
            && cleared(&twin.zones) == cleared(&node.zones)
    })
}

pub fn simplify_move(graph: &mut Graph<'_>, id: u32) {
    let edge = graph.edge(id);
    if !edge.alive {
        return;
    }
    if edge.plain && edge.takes == edge.gives && !graph.keeps_divergence {
        graph.remove_inert(id);
    } else if let Some(twin) = twin_move(graph, id) {
        graph.remove_move(id);
        let mut members = std::mem::take(&mut graph.moves[id as usize].members);
        let kept = &mut graph.moves[twin as usize].members;
        if kept.len() < members.len() {
            std::mem::swap(kept, &mut members);
        }
        kept.extend(members);
    }
}

/// Another move with the same conditions, effects and label.
fn twin_move(graph: &Graph<'_>, id: u32) -> Option<u32> {
    let edge = graph.edge(id);
    let rivals = edge.takes.first().map(|&place| &graph.place(place).consumers);
    let partners = edge.gives.first().map(|&place| &graph.place(place).producers);
    shorter(rivals, partners)?.iter().copied().find(|&other| {
        let twin = graph.edge(other);
        other != id
            && twin.gives == edge.gives
            && twin.takes == edge.takes
            && (twin.label, twin.duty) == (edge.label, edge.duty)
            && graph.original(other).guard == graph.original(id).guard
            && graph.original(other).clears == graph.original(id).clears
    })
}

/// A twin is in both lists, so the shorter is the one to search.
fn shorter<'a>(one: Option<&'a Ids>, other: Option<&'a Ids>) -> Option<&'a Ids> {
    one.into_iter().chain(other).min_by_key(|ids| ids.len())
}
