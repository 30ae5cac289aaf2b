//! What a pattern does to a real run.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::search::Flaw;
use super::shape::{Meeting, Shape};
use super::steering::{Distances, Drive};
use crate::bpmn::{Document, FlowId, NodeId};
use crate::machine::{Machine, MoveId, Outline, PlaceId, Wiring};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symptom {
    /// Two tokens are on a flow out of this node.
    Crowding(NodeId),
    /// This end event takes two tokens.
    SecondEnd(NodeId),
    /// This join waits for ever.
    Deadlock(NodeId),
}

impl Symptom {
    pub fn node(self) -> NodeId {
        let (Self::Crowding(node) | Self::SecondEnd(node) | Self::Deadlock(node)) = self;
        node
    }

    /// For the last step of a run that shows it.
    pub fn note(self) -> String {
        match self {
            Self::Crowding(_) | Self::SecondEnd(_) => tr!("for the second time"),
            Self::Deadlock(_) => tr!("nothing can happen after this"),
        }
    }

    /// The check that it fails.
    pub fn check(self) -> &'static str {
        match self {
            Self::Crowding(_) => "soundness/safeness",
            Self::SecondEnd(_) => "soundness/proper-completion",
            Self::Deadlock(_) => "soundness/option-to-complete",
        }
    }
}

impl Flaw {
    /// What it may lead to, the likeliest first.
    pub(super) fn symptoms(&self, document: &Document) -> Vec<Symptom> {
        let graph = &*self.fragment;
        let (doubled, edges) = match &self.shape {
            Shape::EmptySiphon { .. } => (None, self.shape.route(graph)),
            Shape::XorAnd { handle, .. } => (None, handle.iter().rev().copied().collect()),
            Shape::AndXor { handle, meeting, .. } => match meeting {
                Meeting::Ahead(merge) => (Some(*merge), self.shape.route(graph)),
                Meeting::Behind(_) => (graph.edges[handle[0]].from, self.shape.route(graph)),
                Meeting::Completion { .. } => (None, self.shape.extent(graph)),
            },
        };
        let doubled = doubled.and_then(|node| graph.nodes[node].owner);
        let doubled = doubled.map(|node| {
            if document[node].outgoing.is_empty() { Symptom::SecondEnd(node) } else { Symptom::Crowding(node) }
        });
        let joins = graph.heads(&edges).map(|node| &graph.nodes[node]).filter(|node| node.is_join());
        doubled.into_iter().chain(joins.filter_map(|join| join.owner).unique().map(Symptom::Deadlock)).collect()
    }
}

/// A machine on which flaws are tried out.
pub(super) struct Stage<'a> {
    document: &'a Document,
    wiring: &'a Wiring<'a>,
    /// The places of each sequence flow, and the tallies of each end event.
    places: FxHashMap<&'a str, Vec<PlaceId>>,
    to_end: Distances,
}

impl<'a> Stage<'a> {
    pub fn new(document: &'a Document, wiring: &'a Wiring<'a>, outline: &'a Outline, tallies: &[PlaceId]) -> Self {
        let machine: &Machine = wiring.machine;
        let mut places: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let flows = outline.flows.iter().map(|flow| (flow.id.as_str(), flow.place, &flow.location));
        let ends = outline.end_events.iter().map(|end| &machine[end.step]).zip(tallies);
        for (id, place, location) in flows.chain(ends.map(|(end, &tally)| (&*end.element, tally, &end.location))) {
            if location.file == *document.source.name() {
                places.entry(id).or_default().push(place);
            }
        }
        let is_last = |&id: &MoveId| machine[id].gives.iter().all(|&place| wiring.consumers(place).is_empty());
        Self { document, wiring, places, to_end: Distances::to(wiring, machine.move_ids().filter(is_last), &[]) }
    }

    pub fn machine(&self) -> &Machine {
        self.wiring.machine
    }

    /// A run that ends in one of the symptoms.
    pub fn show(&self, flaw: &Flaw, symptoms: &[Symptom]) -> Option<(Symptom, Vec<MoveId>)> {
        let (graph, route) = (&*flaw.fragment, flaw.shape.route(&flaw.fragment));
        let first_flows =
            |edges: &[usize]| self.places_of(edges.iter().filter_map(|&it| graph.edges[it].flows.first()));
        let decisions = route.iter().filter_map(|&edge| graph.edges[edge].from).map(|node| &graph.nodes[node]);
        let branches = decisions.filter(|node| node.is_decision()).flat_map(|node| &node.outs);
        let avoided = first_flows(&branches.copied().filter(|edge| !route.contains(edge)).collect_vec());

        let mut drive = Drive::new(self.wiring, &self.to_end);
        let first = route.iter().find_map(|&edge| graph.edges[edge].flows.first());
        if !drive.fill(&self.places_of(first), 1, &[]) {
            return None;
        }
        let last = || self.places_of(route.last().and_then(|&edge| graph.edges[edge].flows.last()));
        let (goals, tokens) = match (&flaw.shape, *symptoms.first()?) {
            (Shape::AndXor { path, meeting: Meeting::Behind(_), .. }, _) => (first_flows(&path[..1]), 2),
            (_, Symptom::Crowding(merge)) => (self.places_of(self.document[merge].outgoing.first()), 2),
            (_, Symptom::SecondEnd(end)) => (self.places.get(&*self.document[end].element.id)?.clone(), 2),
            (Shape::AndXor { .. }, Symptom::Deadlock(_)) => (last(), 2),
            (_, Symptom::Deadlock(_)) => (last(), 1),
        };
        if drive.fill(&goals, tokens, &avoided) && !matches!(symptoms[0], Symptom::Deadlock(_)) {
            return Some((symptoms[0], drive.moves));
        }
        let is_dead = drive.finish();
        let waits =
            |join: NodeId| self.places_of(&self.document[join].incoming).iter().any(|&it| drive.marking.has(it));
        let seen =
            symptoms.iter().find(|symptom| matches!(symptom, Symptom::Deadlock(join) if is_dead && waits(*join)));
        Some((*seen?, drive.moves))
    }

    fn places_of<'f>(&self, flows: impl IntoIterator<Item = &'f FlowId>) -> Vec<PlaceId> {
        let places = flows.into_iter().filter_map(|&flow| self.places.get(&*self.document[flow].element.id));
        places.flatten().copied().sorted_unstable().collect()
    }
}
