//! Checks of how a BPMN diagram is drawn. They need no states.

use super::reachability::unreachable_parts;
use crate::bpmn::{Document, Element, Endpoint, Gateway, MessageFlow, Node, SequenceFlow, Trigger};
use crate::finding::{CheckResult, Finding, Verdict};

/// The elements at fault, each with what is wrong.
type Faults<'a> = Vec<(&'a Element, String)>;

struct Check {
    name: &'static str,
    /// The verdict if it finds anything.
    gravity: Verdict,
    find: fn(&Document) -> Faults<'_>,
}

const CHECKS: [Check; 10] = [
    Check { name: "dangling-flow", gravity: Verdict::Violation, find: dangling_flows },
    Check { name: "crossing-flow", gravity: Verdict::Violation, find: crossing_flows },
    Check { name: "forbidden-flow", gravity: Verdict::Violation, find: forbidden_flows },
    Check { name: "link-without-target", gravity: Verdict::Violation, find: links_without_target },
    Check { name: "unattached-boundary", gravity: Verdict::Violation, find: unattached_boundaries },
    Check { name: "duplicate-id", gravity: Verdict::Violation, find: duplicate_ids },
    Check { name: "unreachable-node", gravity: Verdict::Violation, find: unreachable_nodes },
    Check { name: "message-flow", gravity: Verdict::Warning, find: misplaced_message_flows },
    Check { name: "complex-gateway", gravity: Verdict::Warning, find: complex_gateways },
    Check { name: "empty-model", gravity: Verdict::Warning, find: emptiness },
];

/// One result for each check under `structure/`.
pub fn structure(document: &Document) -> Vec<CheckResult> {
    let finding = |(element, message): (&Element, String)| Finding {
        message,
        element: Some(element.id.clone()),
        location: Some(document.location(element)),
        ..Finding::default()
    };
    let result = |Check { name, gravity, find }: &Check| {
        let findings: Vec<_> = find(document).into_iter().map(finding).collect();
        let verdict = if findings.is_empty() { Verdict::Satisfied } else { *gravity };
        CheckResult { check: format!("structure/{name}"), provision: None, verdict, findings }
    };
    CHECKS.iter().map(result).collect()
}

fn dangling_flows(document: &Document) -> Faults<'_> {
    let problem = |flow: &SequenceFlow| match (flow.source, flow.target) {
        (Some(source), _) => {
            tr!("a sequence flow from {source} leads nowhere", source = document[source].description())
        }
        (_, Some(target)) => {
            tr!("a sequence flow into {target} comes from nowhere", target = document[target].description())
        }
        (None, None) => tr!("sequence flow \"{flow}\" touches no node", flow = flow.element.title()),
    };
    document.dangling_flows().map(|flow| (&flow.element, unconnected(problem(flow)))).collect()
}

fn unconnected(problem: String) -> String {
    tr!("{problem}; connect it or delete it", problem)
}

fn crossing_flows(document: &Document) -> Faults<'_> {
    flow_faults(document, document.crossing_flows(), |source, target| match source.process == target.process {
        true => tr!("crosses the border of a subprocess; connect it to the subprocess itself"),
        false => tr!("runs between two pools; use a message flow"),
    })
}

fn forbidden_flows(document: &Document) -> Faults<'_> {
    flow_faults(document, document.forbidden_flows(), |source, target| match source.forbids_outgoing() {
        true => tr!("is not allowed: no flow may leave the {noun}", noun = source.noun()),
        false => tr!("is not allowed: no flow may enter the {noun}", noun = target.noun()),
    })
}

fn flow_faults<'a>(
    document: &'a Document,
    flows: impl Iterator<Item = &'a SequenceFlow>,
    problem: fn(&Node, &Node) -> String,
) -> Faults<'a> {
    let fault = |flow: &'a SequenceFlow| {
        let (source, target) = document.ends(flow)?;
        let (from, to) = (source.description(), target.description());
        Some((
            &flow.element,
            tr!("the sequence flow from {from} to {to} {problem}", from, to, problem = problem(source, target)),
        ))
    };
    flows.filter_map(fault).collect()
}

fn node_faults<'a>(nodes: impl Iterator<Item = &'a Node>, problem: String) -> Faults<'a> {
    nodes.map(|node| (&node.element, format!("{} {problem}", node.description()))).collect()
}

fn links_without_target(document: &Document) -> Faults<'_> {
    let problem =
        tr!("throws a link that nothing catches; add a link catch of the same name to the same process or subprocess");
    node_faults(document.links_without_target(), problem)
}

fn unattached_boundaries(document: &Document) -> Faults<'_> {
    node_faults(document.unattached_boundaries(), tr!("is attached to no activity; place it on the border of one"))
}

fn complex_gateways(document: &Document) -> Faults<'_> {
    let complex = document.nodes.iter().filter(|node| node.gateway() == Some(Gateway::Complex));
    node_faults(complex, tr!("is complex, and is checked as an inclusive gateway: its own rule is not read"))
}

fn duplicate_ids(document: &Document) -> Faults<'_> {
    let message = |first: &Element| {
        let line = document.location(first).line;
        tr!("the id \"{id}\" is already used on line {line}; give each element its own", id = first.id, line)
    };
    document.duplicate_ids().into_iter().map(|(element, first)| (element, message(first))).collect()
}

fn unreachable_nodes(document: &Document) -> Faults<'_> {
    let fault = |(head, followers): (_, usize)| {
        let node: &Node = &document[head];
        let others = match followers {
            0 => String::new(),
            1 => tr!(", nor to the node after it"),
            _ => tr!(", nor to the {followers} nodes after it", followers),
        };
        (
            &node.element,
            tr!(
                "no path leads from a start to {node}{others}; connect it or delete it",
                node = node.description(),
                others
            ),
        )
    };
    unreachable_parts(document).into_iter().map(fault).collect()
}

fn misplaced_message_flows(document: &Document) -> Faults<'_> {
    let flows = document.message_flows.iter();
    flows.filter_map(|flow| Some((&flow.element, message_flow_problem(document, flow)?))).collect()
}

fn message_flow_problem(document: &Document, flow: &MessageFlow) -> Option<String> {
    let name = if flow.name().is_empty() { &flow.element.id } else { flow.name() };
    let [source, target] = [flow.source, flow.target].map(|end| match end {
        Endpoint::Node(node) => Some(&document[node]),
        Endpoint::Pool(_) | Endpoint::Missing => None,
    });
    let is_event = |node: &&Node| node.event().is_some();
    let problem = if flow.source == Endpoint::Missing || flow.target == Endpoint::Missing {
        tr!("has an end that touches no node or pool; connect it or delete it")
    } else if let Some(gateway) = source.into_iter().chain(target).find(|node| node.gateway().is_some()) {
        tr!(
            "touches {gateway}, where it has no effect; attach it to a task or a message event",
            gateway = gateway.description()
        )
    } else if source.zip(target).is_some_and(|(source, target)| source.process == target.process) {
        tr!("stays within one pool; use a sequence flow")
    } else if let Some(event) = source.filter(is_event).filter(|event| !event.throws(Trigger::Message)) {
        tr!("leaves {event}, which throws no message; it is checked as if it did", event = event.description())
    } else {
        let event = target.filter(is_event).filter(|event| !event.catches(Trigger::Message))?;
        tr!("enters {event}, which catches no message; it is checked as if it did", event = event.description())
    };
    Some(tr!("message flow \"{name}\" {problem}", name, problem))
}

fn emptiness(document: &Document) -> Faults<'_> {
    let message = tr!("the file holds no task, event or gateway, so there is nothing to check");
    document.nodes.is_empty().then_some((&document.element, message)).into_iter().collect()
}
