//! The edits that may make a diagram sound, smallest first.

use itertools::{Itertools, iproduct};

use super::edit::{Edit, Editor};
use crate::bpmn::Gateway::{EventBased, Exclusive, Inclusive, Parallel};
use crate::bpmn::{ActivityKind, Document, FlowId, Gateway, Node, NodeId, Position};
use crate::soundness::patterns::{Flaw, opposite};

/// Among more flows than this, only pairs and all but one are tried as a group.
const MOST_GROUPED: usize = 5;
/// How many nodes around a finding without a pattern are looked at.
const MOST_NEIGHBOURS: usize = 24;
/// How many gateways are tried in pairs.
const MOST_PAIRED: usize = 12;

/// These keep to exclusive and parallel gateways, so the search for patterns can tell what each achieves.
pub fn against_flaw<'a>(document: &'a Document, flaw: &Flaw) -> impl Iterator<Item = Edit> + 'a {
    let editor = Editor(document);
    let (culprits, others) = (flaw.culprits(document), flaw.fragment.nodes.iter().filter_map(|node| node.owner));
    let all = culprits.iter().copied().chain(others).unique().collect_vec();
    let swaps = all.iter().filter_map(|&node| Some((node, opposite(document, node)?))).collect_vec();
    let pairs = swaps.clone().into_iter().take(MOST_PAIRED).array_combinations::<2>();

    let (mut taken, awaited) = flaw.loose_ends();
    taken.extend(taken.clone().last().and_then(|&flow| onward(document, flow).last()));
    let links = iproduct!(taken.into_iter().unique(), awaited).filter(|(from, to)| from != to);
    let merges =
        links.clone().filter_map(move |(from, to)| editor.merge_into(from, to).filter(|_| is_spare(document, from)));
    let ends = culprits.iter().flat_map(|&node| &document[node].incoming).copied().collect_vec();
    let (at_end_events, elsewhere): (Vec<_>, Vec<_>) =
        ends.into_iter().filter(|&flow| is_spare(document, flow)).partition(|&flow| {
            document[flow]
                .target
                .is_some_and(|end| document[end].is_at(Position::End) && document[end].definitions().is_empty())
        });

    (swaps.into_iter().map(move |swap| editor.retype(&[swap])))
        .chain(at_end_events.into_iter().rev().filter_map(move |flow| editor.end_branch(flow)))
        .chain(all.into_iter().flat_map(move |node| regroupings(editor, node)))
        .chain(pairs.map(move |pair| editor.retype(&pair)))
        .chain(merges)
        .chain(links.filter_map(move |(from, to)| editor.bridge(from, to)))
        .chain(elsewhere.into_iter().filter_map(move |flow| editor.end_branch(flow)))
}

/// For what goes beyond workflow graphs, and for nodes that nothing leads to. Only a check can tell what these do.
pub fn around(document: &Document, culprit: NodeId) -> Vec<Edit> {
    let editor = Editor(document);
    let near = neighbours(document, culprit);
    let mut edits = Vec::new();
    if document[culprit].incoming.is_empty() && !document[culprit].forbids_incoming() {
        let is_sibling =
            |node: &Node| (node.process, node.parent) == (document[culprit].process, document[culprit].parent);
        let stops = document
            .node_ids()
            .filter(|&id| id != culprit && is_sibling(&document[id]) && document[id].is_implicit_end());
        // With several paths that just stop, any choice would be a guess.
        edits.extend(stops.exactly_one().map(|stop| editor.connect(stop, culprit)));
    }
    edits.extend(near.iter().filter_map(|&node| Some(editor.retype(&[(node, opposite(document, node)?)]))));
    for &id in &near {
        let node = &document[id];
        let waits = |flow: &FlowId| {
            document[*flow].target.map(|next| &document[next]).is_some_and(|next| {
                next.is_at(Position::Catch)
                    || next.activity().is_some_and(|it| matches!(it.kind, ActivityKind::Receive { .. }))
            })
        };
        let kinds: &[Gateway] = match (node.gateway(), node.incoming.len() > 1, node.outgoing.len() > 1) {
            (Some(Exclusive), false, true) if node.outgoing.iter().all(waits) => &[EventBased { needs_all: false }],
            (Some(Exclusive | Parallel), true, false) => &[Inclusive],
            (Some(Inclusive), true, false) => &[Parallel, Exclusive],
            (Some(Inclusive), false, true) => &[Exclusive],
            _ => &[],
        };
        edits.extend(kinds.iter().map(|&kind| editor.retype(&[(id, kind)])));
    }
    for &id in &near {
        edits.extend(regroupings(editor, id));
        if document[id].gateway().is_none() && document[id].incoming.len() > 1 {
            edits.extend(editor.gather(&document[id].incoming, Inclusive));
        }
    }
    let choices = near.iter().filter(|&&id| document[id].gateway() == Some(Exclusive));
    edits.extend(choices.sorted_by_key(|&&id| document[id].outgoing.len() < 2).map(|&id| editor.add_exit(id)));
    let spare = near.iter().flat_map(|&id| &document[id].incoming).filter(|&&flow| is_spare(document, flow));
    edits.extend(spare.filter_map(|&flow| editor.end_branch(flow)));
    edits
}

/// A gateway of the other kind for some of the flows into a node, or out of it.
fn regroupings(editor: Editor<'_>, id: NodeId) -> Vec<Edit> {
    let (document, node) = (editor.0, &editor.0[id]);
    let (join, split) = match node.gateway() {
        None => (Parallel, Exclusive),
        Some(Exclusive) => (Parallel, Parallel),
        Some(Parallel) => (Exclusive, Exclusive),
        Some(_) => return Vec::new(),
    };
    // For all the flows of a gateway that only splits or only joins, changing its type is the smaller edit.
    let is_plain_gateway = node.gateway().is_some() && (node.incoming.len() < 2 || node.outgoing.len() < 2);
    let groups = |flows: &[FlowId]| {
        let is_tried = |size: &usize| flows.len() <= MOST_GROUPED || *size == 2 || size + 1 >= flows.len();
        let sizes = (2..flows.len() + usize::from(!is_plain_gateway)).rev().filter(is_tried);
        sizes.flat_map(|size| flows.iter().copied().combinations(size).take(1 << (2 * MOST_GROUPED))).collect_vec()
    };
    let keeps_conditions =
        |flows: &&Vec<FlowId>| split != Parallel || flows.iter().all(|&flow| !document[flow].is_conditional);
    let (ins, outs) = (groups(&node.incoming), groups(&node.outgoing));
    let splits = outs.iter().filter(keeps_conditions).filter_map(|flows| editor.spread(flows, split));
    ins.iter().filter_map(|flows| editor.gather(flows, join)).chain(splits).collect()
}

/// Whether the target of a flow has another way in.
pub fn is_spare(document: &Document, flow: FlowId) -> bool {
    document[flow].target.is_some_and(|target| document[target].incoming.len() > 1)
}

/// The flows that follow one without a split or a join between them.
pub fn onward(document: &Document, first: FlowId) -> impl Iterator<Item = FlowId> {
    let next = |flow: &FlowId| {
        let node = &document[document[*flow].target?];
        node.outgoing.first().copied().filter(|_| node.incoming.len() == 1 && node.outgoing.len() == 1)
    };
    std::iter::successors(Some(first), next).take(document.flows.len())
}

/// The nearest nodes that split or join, along flows in either direction.
fn neighbours(document: &Document, start: NodeId) -> Vec<NodeId> {
    let (mut found, mut is_seen, mut at) = (vec![start], vec![false; document.nodes.len()], 0);
    is_seen[start.0] = true;
    while let Some(node) = found.get(at).map(|&id| &document[id]) {
        let sources = node.incoming.iter().filter_map(|&flow| document[flow].source);
        let next = sources.chain(node.outgoing.iter().filter_map(|&flow| document[flow].target));
        found.extend(next.filter(|id| !std::mem::replace(&mut is_seen[id.0], true)));
        at += 1;
    }
    let branches = |id: &NodeId| document[*id].incoming.len() > 1 || document[*id].outgoing.len() > 1;
    found.into_iter().filter(branches).take(MOST_NEIGHBOURS).collect()
}
