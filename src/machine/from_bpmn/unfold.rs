//! Makes the plan of a document: one copy of each pool, and one of each callee for each call.

use std::collections::BTreeMap;
use std::ptr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::callees::{Callees, spellings};
use super::plan::{Channel, ChannelId, Edge, EdgeId, Plan, Scope, ScopeId, Unit, UnitId};
use crate::bpmn::{
    Document, Endpoint, Gateway, Node, NodeId, Position, Process, SequenceFlow, Starts, Subject, Trigger,
};
use crate::diagnostic::Diagnostic;

/// Calls multiply: ten processes that each call the next one four times unfold to a million nodes.
const MOST_COPIED_NODES: usize = 200_000;
const DEEPEST_CALLS: usize = 32;

/// The units of the nodes that can refer to each other: those of one callee, or those of all pools.
type Copies = FxHashMap<NodeId, UnitId>;

struct Unfolder<'a, 'c> {
    plan: Plan<'a>,
    callees: &'c Callees<'a>,
    /// The pool's process, and those that it has called so far.
    calls: Vec<&'a Process>,
    /// The units that calls have made of the document's own nodes.
    called: FxHashMap<NodeId, Vec<UnitId>>,
}

pub(super) fn unfold<'a>(document: &'a Document, callees: &Callees<'a>) -> Result<Plan<'a>, Diagnostic> {
    let units = Vec::with_capacity(document.nodes.len());
    let plan = Plan { document, units, scopes: Vec::new(), edges: Vec::new(), channels: Vec::new(), pools: Vec::new() };
    let mut unfolder = Unfolder { plan, callees, calls: Vec::new(), called: FxHashMap::default() };
    let mut pools = Copies::default();
    let named: FxHashSet<_> = document.nodes.iter().filter_map(Node::callee).flat_map(spellings).collect();
    let (standing, only_called): (Vec<_>, Vec<_>) = document.processes.iter().partition(|process| {
        let has_trigger =
            process.children.iter().any(|&id| document[id].is_at(Position::Start) && !is_plain(&document[id]));
        process.participant.is_some() || has_trigger || !named.contains(process.element.id.as_str())
    });
    for process in standing {
        unfolder.pool(process, &mut pools)?;
    }
    for process in only_called {
        // Processes that only call each other would otherwise go unchecked.
        if !process.children.iter().any(|id| unfolder.called.contains_key(id)) {
            unfolder.pool(process, &mut pools)?;
        }
    }
    unfolder.connect(document, &pools);
    unfolder.message_flows(&pools);
    unfolder.pair_messages();
    let mut plan = unfolder.plan;
    for scope in (0..plan.scopes.len()).map(ScopeId::new) {
        plan[scope].is_sequential = is_sequential(&plan, scope);
    }
    Ok(plan)
}

fn is_sequential(plan: &Plan<'_>, scope: ScopeId) -> bool {
    let Scope { owner, units, event_subprocesses, implicit, .. } = &plan[scope];
    let passes_one_token = |&id: &UnitId| {
        let Unit { node, ins, outs, host, .. } = &plan[id];
        let chooses = matches!(node.gateway(), Some(Gateway::Exclusive | Gateway::EventBased { needs_all: false }));
        let adds_token = host.is_some() && (!plan.interrupts(id) || node.catches(Trigger::Compensation));
        let is_inside = |end: UnitId| plan[end].scope == scope;
        (if chooses { !outs.is_empty() } else { outs.len() <= 1 && !node.is_event_gateway() })
            && !adds_token
            && ins.iter().all(|&edge| plan[edge].source.is_none_or(is_inside))
            && outs.iter().all(|&edge| plan[edge].target.is_some_and(is_inside))
    };
    let starts_with_one = implicit.len() == 1 || units.iter().any(|&unit| plan[unit].is_start);
    starts_with_one
        && event_subprocesses.is_empty()
        && !owner.is_some_and(|owner| plan.is_ad_hoc(owner))
        && units.iter().all(passes_one_token)
}

fn is_plain(start: &Node) -> bool {
    start.is_at(Position::Start) && start.definitions().is_empty()
}

impl<'a> Unfolder<'a, '_> {
    fn pool(&mut self, process: &'a Process, pools: &mut Copies) -> Result<(), Diagnostic> {
        if !process.children.is_empty() {
            self.calls = vec![process];
            let scope = self.scope(self.plan.document, &process.children, None, pools)?;
            self.plan.pools.push((process, scope));
        }
        Ok(())
    }

    fn scope(
        &mut self,
        document: &'a Document,
        children: &[NodeId],
        owner: Option<UnitId>,
        copy: &mut Copies,
    ) -> Result<ScopeId, Diagnostic> {
        let scope = ScopeId::new(self.plan.scopes.len());
        self.plan.scopes.push(Scope {
            owner,
            pool: self.plan.pools.len(),
            nested: 0..0,
            units: Vec::with_capacity(children.len()),
            event_subprocesses: Vec::new(),
            implicit: Vec::new(),
            is_sequential: false,
        });
        for &child in children {
            self.unit(document, child, scope, copy)?;
        }
        self.plan[scope].nested = scope.index()..self.plan.scopes.len();
        match document.starts(children) {
            Starts::OneOf(mut starts) => {
                if owner.is_some_and(|owner| self.plan.is_call(owner))
                    && starts.iter().any(|&id| is_plain(&document[id]))
                {
                    starts.retain(|&id| is_plain(&document[id]));
                }
                starts.iter().for_each(|start| self.plan[copy[start]].is_start = true);
            }
            Starts::AllOf(loose) => {
                self.plan[scope].implicit = loose.iter().map(|id| self.edge(None, None, Some(copy[id]))).collect();
            }
        }
        Ok(scope)
    }

    fn unit(
        &mut self,
        document: &'a Document,
        id: NodeId,
        scope: ScopeId,
        copy: &mut Copies,
    ) -> Result<(), Diagnostic> {
        let (unit, node) = (UnitId::new(self.plan.units.len()), &document[id]);
        self.plan.units.push(Unit {
            document,
            node,
            scope,
            inner: None,
            ins: Vec::new(),
            outs: Vec::new(),
            boundaries: Vec::new(),
            host: None,
            sends: Vec::new(),
            receives: Vec::new(),
            is_start: false,
        });
        copy.insert(id, unit);
        self.plan[scope].units.push(unit);
        if node.is_event_subprocess() {
            self.plan[scope].event_subprocesses.push(unit);
        }
        if self.calls.len() > 1 && ptr::eq(document, self.plan.document) {
            self.called.entry(id).or_default().push(unit);
        }
        self.plan[unit].inner = match node.callee() {
            Some(callee) => self.call(unit, callee)?,
            None if node.children.is_empty() => None,
            None => Some(self.scope(document, &node.children, Some(unit), copy)?),
        };
        Ok(())
    }

    /// The copy of a callee, unless it is missing or already on the way here.
    fn call(&mut self, call: UnitId, callee: &str) -> Result<Option<ScopeId>, Diagnostic> {
        let Unit { document: caller, node, .. } = self.plan[call];
        let Some((document, index)) = self.callees.find(caller, callee) else { return Ok(None) };
        let process = &document.processes[index];
        if self.calls.iter().any(|&active| ptr::eq(active, process)) {
            return Ok(None);
        }
        let is_too_deep = self.plan.owners(call).count() >= DEEPEST_CALLS;
        if is_too_deep || self.plan.units.len() > self.plan.document.nodes.len() + MOST_COPIED_NODES {
            let message =
                format!("the calls here unfold to more than {MOST_COPIED_NODES} nodes or {DEEPEST_CALLS} levels");
            let help = "check this file without the files of the processes that it calls";
            return Err(Diagnostic::at(caller.location(&node.element), message).with_help(help));
        }
        let mut copy = Copies::default();
        self.calls.push(process);
        let scope = self.scope(document, &process.children, Some(call), &mut copy)?;
        self.calls.pop();
        self.connect(document, &copy);
        Ok(Some(scope))
    }

    fn connect(&mut self, document: &'a Document, copy: &Copies) {
        let mut units: Vec<_> = copy.values().copied().collect();
        units.sort_unstable();
        let unit_of = |id: &NodeId| copy.get(id).copied();
        for unit in units {
            let node = self.plan[unit].node;
            for &flow in &node.outgoing {
                self.edge(Some(&document[flow]), Some(unit), document[flow].target.as_ref().and_then(unit_of));
            }
            for target in node.jumps.iter().filter_map(unit_of) {
                self.edge(None, Some(unit), Some(target));
            }
            for boundary in node.boundaries.iter().filter_map(unit_of) {
                self.plan[unit].boundaries.push(boundary);
                self.plan[boundary].host = Some(unit);
            }
        }
    }

    fn edge(&mut self, flow: Option<&'a SequenceFlow>, source: Option<UnitId>, target: Option<UnitId>) -> EdgeId {
        let edge = EdgeId::new(self.plan.edges.len());
        self.plan.edges.push(Edge { flow, source, target });
        source.into_iter().for_each(|source| self.plan[source].outs.push(edge));
        target.into_iter().for_each(|target| self.plan[target].ins.push(edge));
        edge
    }

    fn message_flows(&mut self, pools: &Copies) {
        let document = self.plan.document;
        for flow in &document.message_flows {
            let [senders, receivers] = [flow.source, flow.target].map(|end| match end {
                Endpoint::Node(id) if document[id].gateway().is_none() => match pools.get(&id) {
                    Some(&unit) => vec![unit],
                    None => self.called.get(&id).cloned().unwrap_or_default(),
                },
                _ => Vec::new(),
            });
            self.channel(Channel { flow: Some(flow), name: flow.name(), senders, receivers });
        }
    }

    /// Connects the nodes of different pools that name the same message and have no message flow.
    fn pair_messages(&mut self) {
        let mut ends = BTreeMap::<&str, (Vec<UnitId>, Vec<UnitId>)>::new();
        for id in self.plan.unit_ids() {
            let Unit { node, ref sends, ref receives, .. } = self.plan[id];
            for name in node.messages_sent().into_iter().filter_map(Subject::key).filter(|_| sends.is_empty()) {
                ends.entry(name).or_default().0.push(id);
            }
            for name in node.messages_awaited().into_iter().filter_map(Subject::key).filter(|_| receives.is_empty()) {
                ends.entry(name).or_default().1.push(id);
            }
        }
        for (name, (senders, receivers)) in ends {
            let facing = |ones: &[UnitId], others: &[UnitId]| -> Vec<_> {
                let faces = |one: &UnitId| others.iter().any(|&other| self.plan.pool(other) != self.plan.pool(*one));
                ones.iter().copied().filter(faces).collect()
            };
            let (senders, receivers) = (facing(&senders, &receivers), facing(&receivers, &senders));
            if !senders.is_empty() {
                self.channel(Channel { flow: None, name, senders, receivers });
            }
        }
    }

    fn channel(&mut self, channel: Channel<'a>) {
        let id = ChannelId::new(self.plan.channels.len());
        channel.senders.iter().for_each(|&unit| self.plan[unit].sends.push(id));
        channel.receivers.iter().for_each(|&unit| self.plan[unit].receives.push(id));
        self.plan.channels.push(channel);
    }
}
