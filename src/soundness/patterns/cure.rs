//! Where a repair of a pattern should start, and the one repair that is cheap enough for every check.

use itertools::Itertools;

use super::graph::Logic;
use super::search::{Flaw, shapes};
use super::shape::{Meeting, Shape};
use crate::bpmn::{Document, FlowId, Gateway, NodeId};

impl Flaw {
    /// The nodes of the pattern, the likeliest slip first.
    pub fn culprits(&self, document: &Document) -> Vec<NodeId> {
        let graph = &*self.fragment;
        let [split, join] = self.ends();
        // A split says what the modeller meant, and the join should follow it. But a parallel one asks no question.
        let is_meant_as_choice = |fork: &NodeId| {
            let is_labelled =
                |&flow: &FlowId| !document[flow].element.label.is_empty() || document[flow].is_conditional;
            document[*fork].element.label.ends_with('?') || document[*fork].outgoing.iter().all(is_labelled)
        };
        let mistaken = split.filter(|&node| graph.nodes[node].is_fork()).and_then(|node| graph.nodes[node].owner);
        let nodes = join.into_iter().chain(split).chain(self.shape.nodes(graph));
        mistaken
            .filter(is_meant_as_choice)
            .into_iter()
            .chain(nodes.filter_map(|it| graph.nodes[it].owner))
            .unique()
            .collect()
    }

    /// The flows that a token takes when it leaves a join waiting, and the flows that the join then waits on.
    pub fn loose_ends(&self) -> (Vec<FlowId>, Vec<FlowId>) {
        let graph = &*self.fragment;
        let (taken, awaited) = match &self.shape {
            Shape::XorAnd { handle, awaited, .. } => (handle.first(), Vec::from_iter(awaited.last().copied())),
            Shape::AndXor { handle, meeting: Meeting::Completion { untaken, .. }, .. } => {
                (handle.last(), Vec::from_iter(untaken.last().copied()))
            }
            Shape::AndXor { handle, .. } => {
                let joins =
                    graph.heads(&self.shape.route(graph)).filter(|&node| graph.nodes[node].is_join()).collect_vec();
                (handle.last(), joins.iter().flat_map(|&join| &graph.nodes[join].ins).copied().collect())
            }
            Shape::EmptySiphon { .. } => (None, Vec::new()),
        };
        let awaited = awaited.iter().filter_map(|&edge| graph.edges[edge].flows.last());
        (
            taken.and_then(|&edge| graph.edges[edge].flows.first()).into_iter().copied().collect(),
            awaited.copied().collect(),
        )
    }

    /// A change of type at one end of the pattern after which its fragment has no pattern, and so is sound.
    pub(super) fn cure(&self, document: &Document) -> Option<String> {
        self.culprits(document).into_iter().take(2).find_map(|gateway| {
            let (kind, mut changed) = (opposite(document, gateway)?, (*self.fragment).clone());
            let logic = if kind == Gateway::Parallel { Logic::Parallel } else { Logic::Exclusive };
            let own =
                changed.nodes.iter_mut().filter(|node| node.owner == Some(gateway)).map(|node| node.logic = logic);
            // A gateway that both joins and splits may have its other half in another fragment.
            let halves =
                [&document[gateway].incoming, &document[gateway].outgoing].map(|flows| usize::from(flows.len() > 1));
            (own.count() == halves[0] + halves[1] && shapes(&changed).is_empty())
                .then(|| retyping(document, gateway, kind))
        })
    }
}

/// Parallel for exclusive and the other way round, unless conditions would lose their effect.
pub fn opposite(document: &Document, gateway: NodeId) -> Option<Gateway> {
    let exits = &document[gateway].outgoing;
    match document[gateway].gateway()? {
        Gateway::Parallel => Some(Gateway::Exclusive),
        Gateway::Exclusive if exits.iter().all(|&flow| !document[flow].is_conditional) => Some(Gateway::Parallel),
        _ => None,
    }
}

/// A change of type, as an instruction.
pub fn retyping(document: &Document, gateway: NodeId, kind: Gateway) -> String {
    let exits = &document[gateway].outgoing;
    let lacks_conditions =
        kind == Gateway::Exclusive && exits.len() > 1 && exits.iter().all(|&it| !document[it].is_conditional);
    let reminder = if lacks_conditions { tr!(" Its branches then need conditions.") } else { String::new() };
    tr!("Make {gateway} {kind}.{reminder}", gateway = document.name_of(gateway), kind = kind.with_article(), reminder)
}
