//! Workflow graphs: the control flow of one process or subprocess, with every gateway explicit.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::bpmn::{self, Document, FlowId, Gateway, NodeId, Position, Starts, Trigger};

/// Edge 0 is the source. No node has both several incoming and several outgoing edges.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub logic: Logic,
    /// The element that splits or joins here. The choice among start events has none.
    pub owner: Option<NodeId>,
    pub ins: SmallVec<[usize; 2]>,
    pub outs: SmallVec<[usize; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    Exclusive,
    Parallel,
    /// Beyond workflow graphs, as an inclusive gateway is.
    Other,
}

/// The source comes from no node, and a sink leads to none.
#[derive(Clone, Debug)]
pub struct Edge {
    pub from: Option<usize>,
    pub to: Option<usize>,
    /// The sequence flows that it stands for, in order.
    pub flows: SmallVec<[FlowId; 4]>,
}

impl Graph {
    pub(super) fn add_node(&mut self, logic: Logic, owner: Option<NodeId>) -> usize {
        self.nodes.push(Node { logic, owner, ins: SmallVec::new(), outs: SmallVec::new() });
        self.nodes.len() - 1
    }

    pub(super) fn connect(&mut self, from: Option<usize>, to: Option<usize>, flows: impl IntoIterator<Item = FlowId>) {
        let edge = self.edges.len();
        from.into_iter().for_each(|node| self.nodes[node].outs.push(edge));
        to.into_iter().for_each(|node| self.nodes[node].ins.push(edge));
        self.edges.push(Edge { from, to, flows: flows.into_iter().collect() });
    }

    pub(super) fn sinks(&self) -> impl Iterator<Item = usize> {
        (0..self.edges.len()).filter(|&edge| self.edges[edge].to.is_none())
    }

    /// The nodes that these edges lead to.
    pub(super) fn heads(&self, edges: &[usize]) -> impl Iterator<Item = usize> {
        edges.iter().filter_map(|&edge| self.edges[edge].to)
    }

    /// For each node that can reach one of `goals`, the edge that starts its shortest way there.
    pub(super) fn ways_to(&self, goals: impl IntoIterator<Item = usize>) -> Ways {
        let (mut ways, mut queue, mut at) = (vec![None; self.nodes.len()], Vec::from_iter(goals), 0);
        while let Some(&edge) = queue.get(at) {
            if let Some(node) = self.edges[edge].from.filter(|&node| ways[node].is_none()) {
                ways[node] = Some(edge);
                queue.extend(&self.nodes[node].ins);
            }
            at += 1;
        }
        ways
    }

    /// `first`, and the edges that `ways` leads along from there.
    pub(super) fn follow<'a>(&'a self, first: usize, ways: &'a Ways) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), |&edge| ways[self.edges[edge].to?])
    }

    /// The part of a scope that lies between its start and its ends. A flow into a loop without an exit is a sink.
    pub(super) fn of_scope(document: &Document, children: &[NodeId]) -> Self {
        let mut builder = Builder { document, graph: Self::default(), entries: FxHashMap::default(), pending: vec![] };
        let starts = document.starts(children);
        let logic = if matches!(starts, Starts::AllOf(_)) { Logic::Parallel } else { Logic::Exclusive };
        let first = builder.graph.add_node(logic, None);
        builder.graph.connect(None, Some(first), None);
        starts.nodes().iter().for_each(|&start| builder.lead(first, start, None));
        while let Some((id, entry)) = builder.pending.pop() {
            builder.leave(id, entry);
        }
        let mut graph = builder.graph;
        let ways = graph.ways_to(graph.sinks());
        for edge in &mut graph.edges {
            edge.to = edge.to.filter(|&node| ways[node].is_some());
        }
        graph
    }
}

/// For each node, one of its outgoing edges.
pub(super) type Ways = Vec<Option<usize>>;

impl Node {
    pub fn is_fork(&self) -> bool {
        self.logic == Logic::Parallel && self.outs.len() > 1
    }

    pub fn is_join(&self) -> bool {
        self.logic == Logic::Parallel && self.ins.len() > 1
    }

    pub fn is_decision(&self) -> bool {
        self.logic == Logic::Exclusive && self.outs.len() > 1
    }

    pub fn is_merge(&self) -> bool {
        self.logic == Logic::Exclusive && self.ins.len() > 1
    }
}

struct Builder<'a> {
    document: &'a Document,
    graph: Graph,
    entries: FxHashMap<NodeId, usize>,
    pending: Vec<(NodeId, usize)>,
}

impl Builder<'_> {
    fn lead(&mut self, from: usize, to: NodeId, flow: Option<FlowId>) {
        let node = &self.document[to];
        // A path that just stops may do so any number of times; only an end event counts its tokens.
        let just_stops = node.is_implicit_end() && node.boundaries.is_empty() && entry_logic(node) == Logic::Exclusive;
        let entry = (!just_stops).then(|| {
            *self.entries.entry(to).or_insert_with(|| {
                let entry = self.graph.add_node(entry_logic(node), Some(to));
                self.pending.push((to, entry));
                entry
            })
        });
        self.graph.connect(Some(from), entry, flow);
    }

    fn leave(&mut self, id: NodeId, entry: usize) {
        let (document, mut last) = (self.document, entry);
        let node = &document[id];
        for (interrupting, logic) in [(false, Logic::Parallel), (true, Logic::Exclusive)] {
            let is_wanted = |&&event: &&NodeId| {
                !document[event].catches(Trigger::Compensation)
                    && document[event].event().is_some_and(|event| event.interrupting == interrupting)
            };
            if node.boundaries.iter().any(|event| is_wanted(&event)) {
                last = self.append(last, logic, id);
                node.boundaries.iter().filter(is_wanted).for_each(|&event| self.lead(last, event, None));
            }
        }
        if node.outgoing.len() + node.jumps.len() > 1 && (last != entry || node.incoming.len() > 1) {
            last = self.append(last, exit_logic(document, node), id);
        } else if last == entry && node.incoming.len() <= 1 {
            self.graph.nodes[last].logic = exit_logic(document, node);
        }
        for &flow in &node.outgoing {
            document[flow].target.into_iter().for_each(|target| self.lead(last, target, Some(flow)));
        }
        node.jumps.iter().for_each(|&target| self.lead(last, target, None));
        if node.outgoing.is_empty() && node.jumps.is_empty() {
            self.graph.connect(Some(last), None, None);
        }
    }

    fn append(&mut self, last: usize, logic: Logic, owner: NodeId) -> usize {
        let next = self.graph.add_node(logic, Some(owner));
        self.graph.connect(Some(last), Some(next), None);
        next
    }
}

fn entry_logic(node: &bpmn::Node) -> Logic {
    match node.gateway() {
        Some(Gateway::Parallel) => Logic::Parallel,
        Some(Gateway::Inclusive | Gateway::Complex) if node.incoming.len() > 1 => Logic::Other,
        _ => Logic::Exclusive,
    }
}

fn exit_logic(document: &Document, node: &bpmn::Node) -> Logic {
    match node.gateway() {
        _ if node.outgoing.len() <= 1 => Logic::Exclusive,
        Some(Gateway::Exclusive | Gateway::EventBased { needs_all: false }) => Logic::Exclusive,
        Some(Gateway::Parallel) => Logic::Parallel,
        Some(_) => Logic::Other,
        None => {
            let count =
                |is: fn(&bpmn::SequenceFlow) -> bool| node.outgoing.iter().filter(|&&it| is(&document[it])).count();
            match (count(|flow| flow.is_conditional && !flow.is_default), count(|flow| flow.is_default)) {
                (0, _) => Logic::Parallel,
                (1, 1) if node.outgoing.len() == 2 => Logic::Exclusive,
                _ => Logic::Other,
            }
        }
    }
}

/// Whether the graph tells all about the node: it ends no other path, and nothing outside steers its token.
pub(super) fn is_faithful(document: &Document, node: &bpmn::Node) -> bool {
    let ends_others = [Trigger::Terminate, Trigger::Error, Trigger::Cancel].into_iter().any(|it| node.throws(it));
    let may_branch_off = node.is_at(Position::Boundary) && node.event().is_some_and(|event| !event.interrupting);
    let is_other = entry_logic(node) == Logic::Other || exit_logic(document, node) == Logic::Other;
    !(ends_others || may_branch_off || is_other || node.is_event_gateway() || node.catches(Trigger::Signal))
}
