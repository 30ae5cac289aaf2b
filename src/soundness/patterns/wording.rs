//! A pattern in the modeller's words and elements.

use itertools::Itertools;

use super::search::Flaw;
use super::shape::{Meeting, Shape};
use super::symptom::Symptom;
use crate::bpmn::{Document, NodeId};
use crate::finding::{Finding, Pattern, capitalised};

/// How many nodes are passed in search of an activity to name.
const FURTHEST: usize = 8;

impl Flaw {
    /// Without a trace.
    pub(super) fn finding(&self, document: &Document, symptom: Symptom) -> Finding {
        let (element, pattern) = (&document[symptom.node()].element, self.pattern(document));
        Finding {
            message: self.message(document, symptom),
            element: Some(element.id.clone()),
            location: Some(document.location(element)),
            elements: pattern.elements.clone(),
            pattern: Some(pattern),
            ..Finding::default()
        }
    }

    /// The node where the trouble starts, and the one where it shows.
    pub(super) fn ends(&self) -> [Option<usize>; 2] {
        let graph = &*self.fragment;
        match &self.shape {
            Shape::EmptySiphon { join, .. } => [Some(*join); 2],
            Shape::XorAnd { handle, .. } => [graph.edges[handle[0]].from, graph.heads(handle).last()],
            Shape::AndXor { handle, meeting, .. } => [
                graph.edges[handle[0]].from,
                match meeting {
                    Meeting::Ahead(merge) | Meeting::Behind(merge) => Some(*merge),
                    Meeting::Completion { .. } => handle.last().and_then(|&exit| graph.edges[exit].from),
                },
            ],
        }
    }

    fn pattern(&self, document: &Document) -> Pattern {
        let graph = &*self.fragment;
        let id_of = |node: NodeId| &document[node].element.id;
        let ends = self.ends().into_iter().filter_map(|node| graph.nodes[node?].owner).map(id_of);
        let flows = self.shape.extent(graph).into_iter().flat_map(|edge| &graph.edges[edge].flows);
        let along = flows.map(|&flow| &document[flow]).flat_map(|flow| {
            flow.source.map(id_of).into_iter().chain([&flow.element.id]).chain(flow.target.map(id_of))
        });
        let elements = ends.chain(along).filter(|id| !id.is_empty()).unique().cloned().collect();
        Pattern { kind: self.shape.kind(), elements }
    }

    fn message(&self, document: &Document, symptom: Symptom) -> String {
        let graph = &*self.fragment;
        let [first, second] = self.ends().map(|node| graph.nodes[node?].owner.map(|owner| document.name_of(owner)));
        let (split, other) = (first.unwrap_or_else(|| tr!("the start")), second.unwrap_or_default());
        let flow_from = |edge: Option<&usize>| {
            let source = edge.and_then(|&edge| document[*graph.edges[edge].flows.last()?].source);
            source
                .map_or(tr!("another flow"), |source| tr!("the flow from {source}", source = document.name_of(source)))
        };
        let towards = |edge: usize| graph.edges[edge].flows.first().and_then(|&flow| document[flow].target);
        let stuck = document.name_of(symptom.node());
        let there = if stuck == other { tr!("there") } else { tr!("at {stuck}", stuck) };
        let sentence = match (&self.shape, symptom) {
            (Shape::EmptySiphon { siphon, .. }, _) => tr!(
                "{stuck} waits for {flow}, but no token can get there before one has passed {stuck}, so it waits for ever",
                stuck,
                flow = flow_from(siphon.first())
            ),
            (Shape::XorAnd { handle, awaited, .. }, _)
                if graph.edges[awaited[0]].from == graph.edges[handle[0]].from =>
            {
                tr!(
                    "{split} takes only one of its branches, but {other} waits for more than one, so the process can get stuck {there}",
                    split,
                    other,
                    there
                )
            }
            (Shape::XorAnd { handle, awaited, .. }, _) => tr!(
                "once {split} has taken the branch{branch}, no token is left for {flow}, which {other} needs, so the process can get stuck {there}",
                split,
                branch =
                    towards(handle[0]).map(|next| tr!(" to {next}", next = document.name_of(next))).unwrap_or_default(),
                flow = flow_from(awaited.last()),
                other,
                there
            ),
            (Shape::AndXor { meeting: Meeting::Completion { .. }, .. }, _) => {
                tr!(
                    "one of the branches that split at {split} can turn away at {other}, so {stuck} can wait for ever",
                    split,
                    other,
                    stuck
                )
            }
            (Shape::AndXor { path, meeting: Meeting::Behind(_), .. }, _) => tr!(
                "{split} starts another branch in every round of the loop through {other}, so {effect}",
                split,
                other,
                effect = match symptom {
                    Symptom::Deadlock(_) => tr!("{stuck} can wait for ever", stuck),
                    _ => tr!(
                        "{activity} can run again before it has finished",
                        activity = next_activity(document, towards(path[0]))
                    ),
                }
            ),
            (Shape::AndXor { .. }, Symptom::Deadlock(_)) => tr!(
                "one of the branches that split at {split} can reach {other} without passing {stuck}, which can then wait for ever",
                split,
                other,
                stuck
            ),
            (Shape::AndXor { .. }, Symptom::SecondEnd(_)) => {
                tr!(
                    "the branches that split at {split} both run into {other}, so one instance can end there twice",
                    split,
                    other
                )
            }
            (Shape::AndXor { .. }, Symptom::Crowding(merge)) => tr!(
                "the branches that split at {split} merge at {other} without waiting, so {activity} can run twice",
                split,
                other,
                activity = next_activity(document, Some(merge))
            ),
        };
        capitalised(&sentence) + "."
    }
}

/// The first activity from here on.
fn next_activity(document: &Document, from: Option<NodeId>) -> String {
    let onward = std::iter::successors(from, |&node| document[*document[node].outgoing.first()?].target);
    let activity = onward.take(FURTHEST).find(|&node| document[node].activity().is_some());
    activity.map_or(tr!("what follows"), |activity| document.name_of(activity))
}
