//! One BPMN file: its processes, its pools and the flows between their nodes.

use std::ops::Index;

use super::{ActivityKind, Node, Position, Subject, Trigger};
use crate::source::{Location, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FlowId(pub usize);

#[derive(Debug)]
pub struct Document {
    pub source: Source,
    /// The root.
    pub element: Element,
    pub processes: Vec<Process>,
    /// Those of all processes and subprocesses, in the order of the file.
    pub nodes: Vec<Node>,
    pub flows: Vec<SequenceFlow>,
    pub participants: Vec<Participant>,
    pub message_flows: Vec<MessageFlow>,
    /// The ids of the tasks that call activities may name instead of a process.
    pub global_tasks: Vec<String>,
}

/// What all elements have.
#[derive(Clone, Debug, Default)]
pub struct Element {
    pub id: String,
    /// The name, on one line.
    pub label: String,
    /// Where its tag starts in the source.
    pub offset: usize,
}

#[derive(Clone, Debug)]
pub struct Process {
    pub element: Element,
    /// The nodes outside its subprocesses.
    pub children: Vec<NodeId>,
    /// The first participant that shows it.
    pub participant: Option<usize>,
}

/// An end is `None` where the file names no node.
#[derive(Clone, Debug)]
pub struct SequenceFlow {
    pub element: Element,
    pub source: Option<NodeId>,
    pub target: Option<NodeId>,
    pub is_conditional: bool,
    pub is_default: bool,
}

/// A pool.
#[derive(Clone, Debug)]
pub struct Participant {
    pub element: Element,
    pub process: Option<usize>,
    pub is_multi_instance: bool,
}

#[derive(Clone, Debug)]
pub struct MessageFlow {
    pub element: Element,
    pub source: Endpoint,
    pub target: Endpoint,
    pub message: Subject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endpoint {
    Node(NodeId),
    /// The border of this participant.
    Pool(usize),
    Missing,
}

/// How a process or subprocess begins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Starts {
    /// Start events, and the gateways and receive tasks that stand in for them.
    OneOf(Vec<NodeId>),
    /// There is no start event, so everything without an incoming flow starts.
    AllOf(Vec<NodeId>),
}

impl Element {
    /// The label, or the id where there is none.
    pub fn title(&self) -> &str {
        if self.label.is_empty() { &self.id } else { &self.label }
    }
}

impl MessageFlow {
    /// Its own label, or the name of its message.
    pub fn name(&self) -> &str {
        if self.element.label.is_empty() { &self.message.name } else { &self.element.label }
    }
}

impl Starts {
    pub fn nodes(&self) -> &[NodeId] {
        let (Self::OneOf(nodes) | Self::AllOf(nodes)) = self;
        nodes
    }
}

impl Document {
    pub fn location(&self, element: &Element) -> Location {
        self.source.location(element.offset)
    }

    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    /// For use in a sentence: the label in quotes. A node without one is known by a neighbour, or else by its id.
    pub fn name_of(&self, id: NodeId) -> String {
        let node = &self[id];
        let beside = |flows: &[FlowId], end: fn(&SequenceFlow) -> Option<NodeId>| {
            let label = &self[end(&self[*flows.first().filter(|_| flows.len() == 1)?])?].element.label;
            (!label.is_empty()).then_some(label)
        };
        if !node.element.label.is_empty() {
            return format!("\"{}\"", node.element.label);
        }
        let noun = node.noun();
        match (beside(&node.incoming, |flow| flow.source), beside(&node.outgoing, |flow| flow.target)) {
            (Some(label), _) => tr!("the {noun} after \"{label}\"", noun, label),
            (_, Some(label)) => tr!("the {noun} before \"{label}\"", noun, label),
            _ => tr!("the {noun} {id}", noun, id = node.element.id),
        }
    }

    /// The participant that an end of a message flow lies in or on.
    pub fn participant_at(&self, end: Endpoint) -> Option<&Participant> {
        let index = match end {
            Endpoint::Node(node) => self.processes[self[node].process].participant?,
            Endpoint::Pool(index) => index,
            Endpoint::Missing => return None,
        };
        Some(&self.participants[index])
    }

    /// How the scope that holds `children` begins. An ad-hoc subprocess picks among its loose nodes, one at a time.
    pub fn starts(&self, children: &[NodeId]) -> Starts {
        let mut jumped_to: Vec<_> = children.iter().flat_map(|&child| &self[child].jumps).collect();
        jumped_to.sort_unstable();
        let is_loose = |id: &NodeId| {
            let node = &self[*id];
            let is_triggered = node.is_at(Position::Boundary)
                || node.catches(Trigger::Link)
                || node.is_event_subprocess()
                || node.activity().is_some_and(|activity| activity.for_compensation);
            node.incoming.is_empty() && !is_triggered && jumped_to.binary_search(&id).is_err()
        };
        let is_start = |id: &NodeId| {
            let node = &self[*id];
            let instantiates = node.is_event_gateway()
                || node
                    .activity()
                    .is_some_and(|it| matches!(it.kind, ActivityKind::Receive { instantiates: true, .. }));
            node.is_at(Position::Start) || (instantiates && is_loose(id))
        };
        let parent = children.first().and_then(|&child| self[child].parent);
        let is_ad_hoc = parent.is_some_and(|parent| self[parent].is(&ActivityKind::AdHoc));
        let explicit: Vec<_> = children.iter().copied().filter(is_start).collect();
        if explicit.is_empty() || is_ad_hoc {
            Starts::AllOf(children.iter().copied().filter(is_loose).collect())
        } else {
            Starts::OneOf(explicit)
        }
    }
}

impl Index<NodeId> for Document {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl Index<FlowId> for Document {
    type Output = SequenceFlow;

    fn index(&self, id: FlowId) -> &SequenceFlow {
        &self.flows[id.0]
    }
}
