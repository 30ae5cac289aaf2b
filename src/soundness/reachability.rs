//! The parts of a BPMN diagram that no path leads to, whatever the gateways do.

use crate::bpmn::{Document, Node, NodeId, Position};

/// The first node of each unreachable part, with the number of further nodes that only it leads to.
///
/// A part behind a dangling flow or an unattached boundary event is left out, since that is reported by itself.
pub(super) fn unreachable_parts(document: &Document) -> Vec<(NodeId, usize)> {
    let mut is_reached = vec![false; document.nodes.len()];
    let mut visit = |from: Vec<NodeId>| {
        let (mut pending, mut count) = (from, 0_usize);
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_reached[id.0], true) {
                count += 1;
                pending.extend(successors(document, &document[id]));
            }
        }
        count
    };
    let starts = document.processes.iter().flat_map(|process| entry_points(document, &process.children));
    let cut_off = document.dangling_flows().filter_map(|flow| flow.target);
    let boundaries = document.node_ids().filter(|&id| document[id].is_at(Position::Boundary));
    let unattached = boundaries.filter(|&id| document[id].event().is_some_and(|event| event.host.is_none()));
    visit(starts.chain(cut_off).chain(unattached).collect());

    let mut is_entered = vec![false; document.nodes.len()];
    document.nodes.iter().flat_map(|node| successors(document, node)).for_each(|id| is_entered[id.0] = true);
    // What is entered and yet not reached from any head lies on a cycle, or behind one.
    let (entered, heads): (Vec<_>, Vec<_>) = document.node_ids().partition(|id| is_entered[id.0]);
    let mut parts: Vec<_> =
        heads.into_iter().chain(entered).filter_map(|id| Some((id, visit(vec![id]).checked_sub(1)?))).collect();
    parts.sort_unstable();
    parts
}

fn successors(document: &Document, node: &Node) -> impl Iterator<Item = NodeId> {
    let targets = node.outgoing.iter().filter_map(|&flow| document[flow].target);
    targets.chain(node.jumps.iter().chain(&node.boundaries).copied()).chain(entry_points(document, &node.children))
}

fn entry_points(document: &Document, children: &[NodeId]) -> Vec<NodeId> {
    let event_subprocesses = children.iter().filter(|&&child| document[child].is_event_subprocess());
    document.starts(children).nodes().iter().chain(event_subprocesses).copied().collect()
}
