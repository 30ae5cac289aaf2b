//! Changes to a diagram, as nodes and flows. None removes anything.

use itertools::Itertools;

use crate::bpmn::{Document, FlowId, Gateway, NodeId};
use crate::locale::all_of;
use crate::soundness::patterns::retyping;

#[derive(Clone, Debug, Default)]
pub struct Edit {
    pub description: String,
    /// It only adds tasks.
    pub only_adds: bool,
    pub retyped: Vec<(NodeId, Gateway)>,
    pub nodes: Vec<NewNode>,
    /// Each with its source and target.
    pub flows: Vec<[End; 2]>,
    pub rewired: Vec<(FlowId, [End; 2])>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Old(NodeId),
    /// An index into `Edit::nodes`.
    New(usize),
}

#[derive(Clone, Debug)]
pub struct NewNode {
    pub kind: NewKind,
    /// The node whose scope and lane it shares.
    pub beside: NodeId,
}

#[derive(Clone, Debug)]
pub enum NewKind {
    Task(String),
    Gateway(Gateway),
    End,
}

/// Makes the edits of one document. Each is `None` if a flow that it needs lacks an end.
#[derive(Clone, Copy)]
pub struct Editor<'a>(pub &'a Document);

impl Edit {
    fn new(description: String) -> Self {
        Self { description, ..Self::default() }
    }

    fn add(&mut self, kind: NewKind, beside: NodeId) -> End {
        self.nodes.push(NewNode { kind, beside });
        End::New(self.nodes.len() - 1)
    }
}

impl Editor<'_> {
    pub fn ends(self, flow: FlowId) -> Option<[NodeId; 2]> {
        Some([self.0[flow].source?, self.0[flow].target?])
    }

    pub fn retype(self, gateways: &[(NodeId, Gateway)]) -> Edit {
        let description = gateways.iter().map(|&(node, kind)| retyping(self.0, node, kind)).join(" ");
        Edit { retyped: gateways.to_vec(), ..Edit::new(description) }
    }

    /// Leads flows that enter one node through a new gateway.
    pub fn gather(self, flows: &[FlowId], kind: Gateway) -> Option<Edit> {
        let [_, target] = self.ends(*flows.first()?)?;
        let sources: Vec<_> = flows.iter().map(|&flow| self.0[flow].source).collect::<Option<_>>()?;
        let (gateway, names) = (kind.with_article(), self.names(&sources));
        let mut edit = Edit::new(tr!(
            "Join the flows from {names} with {gateway} before {target}.",
            names,
            gateway,
            target = self.0.name_of(target)
        ));
        let join = edit.add(NewKind::Gateway(kind), target);
        edit.rewired.extend(flows.iter().zip(sources).map(|(&flow, source)| (flow, [End::Old(source), join])));
        edit.flows.push([join, End::Old(target)]);
        Some(edit)
    }

    /// Lets flows that leave one node start at a new gateway.
    pub fn spread(self, flows: &[FlowId], kind: Gateway) -> Option<Edit> {
        let [source, _] = self.ends(*flows.first()?)?;
        let targets: Vec<_> = flows.iter().map(|&flow| self.0[flow].target).collect::<Option<_>>()?;
        let (gateway, names) = (kind.with_article(), self.names(&targets));
        let mut edit = Edit::new(tr!(
            "Split the flows to {names} with {gateway} after {source}.",
            names,
            gateway,
            source = self.0.name_of(source)
        ));
        let split = edit.add(NewKind::Gateway(kind), source);
        edit.rewired.extend(flows.iter().zip(targets).map(|(&flow, target)| (flow, [split, End::Old(target)])));
        edit.flows.push([End::Old(source), split]);
        Some(edit)
    }

    pub fn end_branch(self, flow: FlowId) -> Option<Edit> {
        let [source, target] = self.ends(flow)?;
        let (branch, target) = (self.name_flow(flow)?, self.0.name_of(target));
        let mut edit =
            Edit::new(tr!("Give {branch} an end event of its own, instead of leading it to {target}.", branch, target));
        let end = edit.add(NewKind::End, source);
        edit.rewired.push((flow, [End::Old(source), end]));
        Some(edit)
    }

    pub fn redirect(self, flow: FlowId, to: NodeId) -> Option<Edit> {
        let [source, target] = self.ends(flow)?;
        let (branch, new, old) = (self.name_flow(flow)?, self.0.name_of(to), self.0.name_of(target));
        let rewired = vec![(flow, [source, to].map(End::Old))];
        Some(Edit { rewired, ..Edit::new(tr!("Lead {branch} to {new} instead of {old}.", branch, new, old)) })
    }

    /// Redirects a flow to a new exclusive gateway on another, since a join would wait for both.
    pub fn merge_into(self, flow: FlowId, other: FlowId) -> Option<Edit> {
        let ([source, _], [before, join]) = (self.ends(flow)?, self.ends(other)?);
        let (branch, other_name) = (self.name_flow(flow)?, self.name_flow(other)?);
        let mut edit = Edit::new(tr!("Lead {branch} to a new exclusive gateway on {other_name}.", branch, other_name));
        let merge = edit.add(NewKind::Gateway(Gateway::Exclusive), before);
        edit.rewired.extend([(flow, [End::Old(source), merge]), (other, [End::Old(before), merge])]);
        edit.flows.push([merge, End::Old(join)]);
        Some(edit)
    }

    pub fn connect(self, from: NodeId, to: NodeId) -> Edit {
        let description = tr!("Add a flow from {from} to {to}.", from = self.0.name_of(from), to = self.0.name_of(to));
        Edit { flows: vec![[from, to].map(End::Old)], ..Edit::new(description) }
    }

    pub fn add_exit(self, from: NodeId) -> Edit {
        let mut edit = Edit::new(tr!("Add a flow from {from} to a new end event.", from = self.0.name_of(from)));
        let end = edit.add(NewKind::End, from);
        edit.flows.push([End::Old(from), end]);
        edit
    }

    /// Lets each token on one flow also put one on another.
    pub fn bridge(self, from: FlowId, to: FlowId) -> Option<Edit> {
        let ([split_after, onward], [merge_after, join]) = (self.ends(from)?, self.ends(to)?);
        let [start, next, end] = [split_after, onward, join].map(|node| self.0.name_of(node));
        let mut edit =
            Edit::new(tr!("Add a flow that goes on to {end} whenever {start} leads to {next}.", end, start, next));
        let split = edit.add(NewKind::Gateway(Gateway::Parallel), split_after);
        let merge = edit.add(NewKind::Gateway(Gateway::Exclusive), merge_after);
        edit.rewired.extend([(from, [End::Old(split_after), split]), (to, [End::Old(merge_after), merge])]);
        edit.flows.extend([[split, End::Old(onward)], [split, merge], [merge, End::Old(join)]]);
        Some(edit)
    }

    /// Puts tasks on flows that enter one node, in the lane of `beside`. Optional ones get a way around them.
    pub fn insert(self, labels: &[String], flows: &[FlowId], beside: NodeId, is_optional: bool) -> Option<Edit> {
        let tasks = all_of(labels.iter().map(|label| format!("\"{label}\"")));
        let place = self.name_place(flows)?;
        let mut edit = Edit::new(match (is_optional, labels.len()) {
            (true, 1) => tr!("Insert the optional task {tasks} {place}.", tasks, place),
            (true, _) => tr!("Insert the optional tasks {tasks} {place}.", tasks, place),
            (false, 1) => tr!("Insert the task {tasks} {place}.", tasks, place),
            (false, _) => tr!("Insert the tasks {tasks} {place}.", tasks, place),
        });
        let choice = is_optional.then_some(NewKind::Gateway(Gateway::Exclusive));
        let kinds = choice.iter().cloned().chain(labels.iter().cloned().map(NewKind::Task)).chain(choice.clone());
        let chain = kinds.map(|kind| edit.add(kind, beside)).collect_vec();
        let (first, last) = (*chain.first()?, *chain.last()?);
        for &flow in flows {
            edit.rewired.push((flow, [End::Old(self.0[flow].source?), first]));
        }
        edit.flows.extend(
            chain.into_iter().chain([End::Old(self.0[flows[0]].target?)]).tuple_windows().map(|(from, to)| [from, to]),
        );
        edit.flows.extend(is_optional.then_some([first, last]));
        Some(Edit { only_adds: true, ..edit })
    }

    /// Takes a node with one way in and one way out, and puts it on flows that enter another node.
    pub fn move_onto(self, node: NodeId, flows: &[FlowId]) -> Option<Edit> {
        let (&[inward], &[outward]) = (&self.0[node].incoming[..], &self.0[node].outgoing[..]) else { return None };
        if flows.contains(&inward) || flows.contains(&outward) {
            return None;
        }
        let mut edit = Edit::new(tr!(
            "Move {node} so that it runs {place}.",
            node = self.0.name_of(node),
            place = self.name_place(flows)?
        ));
        edit.rewired.push((inward, [self.0[inward].source?, self.0[outward].target?].map(End::Old)));
        edit.rewired.push((outward, [node, self.0[flows[0]].target?].map(End::Old)));
        for &flow in flows {
            edit.rewired.push((flow, [self.0[flow].source?, node].map(End::Old)));
        }
        Some(edit)
    }

    fn names(self, nodes: &[NodeId]) -> String {
        all_of(nodes.iter().unique().map(|&node| self.0.name_of(node)))
    }

    fn name_flow(self, flow: FlowId) -> Option<String> {
        let (label, source) = (&self.0[flow].element.label, self.0.name_of(self.0[flow].source?));
        Some(if label.is_empty() {
            tr!("the flow from {source}", source)
        } else {
            tr!("the branch \"{label}\" of {source}", label, source)
        })
    }

    fn name_place(self, flows: &[FlowId]) -> Option<String> {
        let [source, target] = self.ends(*flows.first()?)?;
        let is_named = !self.0[target].element.label.is_empty();
        Some(match (self.0[target].incoming.len() == flows.len(), self.0[source].outgoing.len() == flows.len()) {
            (true, is_only_exit) if is_named || !is_only_exit || flows.len() > 1 => {
                tr!("before {step}", step = self.0.name_of(target))
            }
            (_, true) => tr!("after {step}", step = self.0.name_of(source)),
            _ => tr!("on {flow}", flow = self.name_flow(flows[0])?),
        })
    }
}
