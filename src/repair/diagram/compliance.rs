//! The edits that may make a diagram keep a rule, the likeliest to be meant first.

use itertools::{Itertools, iproduct};

use super::edit::{Edit, Editor};
use super::node_at;
use super::soundness::{is_spare, onward};
use crate::bpmn::{Document, Endpoint, FlowId, Gateway, NodeId, Position};
use crate::finding::{Evidence, Finding};
use crate::repair::need::{Need, NewStep, Timing};

/// How many of the last choices of a failing run are looked at.
const MOST_BRANCHES: usize = 3;

/// A failing run, in the diagram.
struct Run<'a> {
    document: &'a Document,
    culprit: NodeId,
    /// The flows of each branch that the run chose, up to where it meets others. The last choice comes first.
    branches: Vec<Vec<FlowId>>,
}

pub fn edits(document: &Document, finding: &Finding, need: &Need) -> Vec<Edit> {
    let Some(run) = Run::of(document, finding) else { return Vec::new() };
    let (editor, places) = (Editor(document), run.places(need.timing));
    let movable = nodes(document, &need.performers).filter(|&node| run.may_move(node)).collect_vec();
    let own_side =
        if need.timing == Timing::Before { &document[run.culprit].incoming } else { &document[run.culprit].outgoing };
    let moves =
        movable.into_iter().filter_map(|node| editor.move_onto(node, own_side).filter(|_| run.share_target(own_side)));
    let inserts = iproduct!(&need.ways, &places).filter_map(|(way, (flows, beside))| {
        editor.insert(&way.iter().map(NewStep::label).collect_vec(), flows, *beside, need.timing == Timing::Offered)
    });
    let skips = if need.timing == Timing::Before { run.skips(need) } else { Vec::new() };
    if need.is_voluntary {
        moves.chain(skips).chain(inserts).collect()
    } else {
        moves.chain(inserts).chain(skips).collect()
    }
}

impl<'a> Run<'a> {
    fn of(document: &'a Document, finding: &Finding) -> Option<Self> {
        // The choice of a labelled branch is located at its flow.
        let flow_at = |location| {
            (0..document.flows.len()).map(FlowId).find(|&it| document.location(&document[it].element) == location)
        };
        let locate =
            |location: &_| node_at(document, location).or_else(|| document[flow_at(Clone::clone(location))?].source);
        let passed = finding.trace.iter().filter_map(|step| locate(&step.location)).collect_vec();
        let is_named = |flow: &FlowId| finding.trace.iter().any(|step| step.element == document[*flow].element.id);
        let chosen = |&id: &NodeId| {
            let node = &document[id];
            let is_choice = node.outgoing.len() > 1 && node.gateway().is_some_and(|kind| kind != Gateway::Parallel);
            let exits = || node.outgoing.iter().copied().filter(|_| is_choice || node.is_at(Position::Boundary));
            let is_entered = |flow: &FlowId| document[*flow].target.is_some_and(|next| passed.contains(&next));
            // A run that ends with a choice does not show which way it goes.
            [exits().filter(is_named).collect_vec(), exits().filter(is_entered).collect(), exits().collect()]
                .into_iter()
                .find(|flows| !flows.is_empty())
        };
        let firsts = passed.iter().rev().unique().filter_map(chosen).take(MOST_BRANCHES).flatten();
        let branches = firsts.map(|first| onward(document, first).collect()).collect();
        Some(Self { document, culprit: locate(finding.location.as_ref()?)?, branches })
    }

    /// Where a step could go, each with the node whose lane it would share. A branch serves only the runs that fail.
    fn places(&self, timing: Timing) -> Vec<(Vec<FlowId>, NodeId)> {
        let document = self.document;
        let before = |node: NodeId| vec![(document[node].incoming.clone(), node)];
        let after = |node: NodeId| document[node].outgoing.iter().map(move |&flow| (vec![flow], node)).collect_vec();
        let on = |flow: Option<&FlowId>| flow.and_then(|&flow| Some((vec![flow], document[flow].source?)));
        let own = if timing == Timing::Before { before(self.culprit) } else { after(self.culprit) };
        let passes_culprit =
            |branch: &Vec<FlowId>| branch.iter().any(|&flow| document[flow].source == Some(self.culprit));
        let on_branches = self.branches.iter().flat_map(|branch| {
            let own = own.iter().filter(|_| passes_culprit(branch)).cloned();
            own.chain([branch.last(), branch.first(), branch.get(1)].into_iter().filter_map(on)).collect_vec()
        });
        // The duty may fall to another pool than the one whose message triggers it.
        let partners = document.message_flows.iter().filter_map(|flow| match (flow.source, flow.target) {
            (Endpoint::Node(source), Endpoint::Node(target)) if source == self.culprit => Some(target),
            _ => None,
        });
        let in_partners = partners.flat_map(|node| if timing == Timing::Before { before(node) } else { after(node) });
        let meetings = self.branches.iter().filter_map(|branch| document[*branch.last()?].target).flat_map(before);
        let all =
            on_branches.filter(|_| timing != Timing::Offered).chain(own.clone()).chain(in_partners).chain(meetings);
        let is_open = |flow: &FlowId| document[*flow].source.is_some_and(|source| !document[source].is_event_gateway());
        // Flows into a join must stay apart.
        let is_fit = |flows: &[FlowId]| !flows.is_empty() && flows.iter().all(is_open) && self.share_target(flows);
        all.filter(|(flows, _)| is_fit(flows)).unique_by(|(flows, _)| flows.clone()).collect()
    }

    /// Whether one node can be put on all these flows at once.
    fn share_target(&self, flows: &[FlowId]) -> bool {
        let target = flows.iter().map(|&flow| self.document[flow].target).all_equal_value().ok().flatten();
        target.is_some_and(|target| {
            flows.len() == 1 || self.document[target].gateway().is_none_or(|it| it == Gateway::Exclusive)
        })
    }

    /// Only an activity that runs after the culprit or beside it is moved. One on another branch belongs there.
    fn may_move(&self, id: NodeId) -> bool {
        let document = self.document;
        let earlier = |node: &NodeId| document[document[*node].incoming.iter().copied().exactly_one().ok()?].source;
        let mut behind = std::iter::successors(earlier(&id), earlier).take(document.nodes.len());
        let origin = behind.find(|&node| {
            node == self.culprit || document[node].outgoing.len() != 1 || document[node].incoming.len() > 1
        });
        document[id].activity().is_some()
            && origin.is_some_and(|node| node == self.culprit || document[node].gateway() == Some(Gateway::Parallel))
    }

    /// Leads a branch past the culprit, and past what is done only because of it.
    fn skips(&self, need: &Need) -> Vec<Edit> {
        let (document, editor) = (self.document, Editor(self.document));
        let sequels = nodes(document, &need.sequels).collect_vec();
        let beyond = document[self.culprit].outgoing.first().into_iter().flat_map(|&flow| onward(document, flow));
        let beyond =
            beyond.filter(|&flow| document[flow].target.is_some_and(|node| !sequels.contains(&node))).collect_vec();
        let tails =
            self.branches.iter().filter_map(|branch| branch.last().copied()).filter(|&flow| is_spare(document, flow));
        let from = |tail: FlowId| {
            let onto = beyond.iter().filter(move |&&flow| flow != tail).filter_map(move |&flow| {
                let target = document[flow].target?;
                let waits = document[target].gateway().is_some_and(|kind| kind != Gateway::Exclusive);
                match waits {
                    true => editor.merge_into(tail, flow),
                    false => (!document[target].is_at(Position::End)).then(|| editor.redirect(tail, target))?,
                }
            });
            onto.chain(editor.end_branch(tail))
        };
        tails.flat_map(from).collect()
    }
}

fn nodes(document: &Document, steps: &[Evidence]) -> impl Iterator<Item = NodeId> {
    steps.iter().filter_map(|step| node_at(document, &step.location)).unique()
}
