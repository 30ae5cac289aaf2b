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
        (Some(source), _) => format!("a sequence flow from {} leads nowhere", document[source].description()),
        (_, Some(target)) => format!("a sequence flow into {} comes from nowhere", document[target].description()),
        (None, None) => format!("sequence flow \"{}\" touches no node", flow.element.title()),
    };
    document.dangling_flows().map(|flow| (&flow.element, problem(flow) + "; connect it or delete it")).collect()
}

fn crossing_flows(document: &Document) -> Faults<'_> {
    flow_faults(document, document.crossing_flows(), |source, target| match source.process == target.process {
        true => "crosses the border of a subprocess; connect it to the subprocess itself".to_owned(),
        false => "runs between two pools; use a message flow".to_owned(),
    })
}

fn forbidden_flows(document: &Document) -> Faults<'_> {
    flow_faults(document, document.forbidden_flows(), |source, target| match source.forbids_outgoing() {
        true => format!("is not allowed: no flow may leave the {}", source.noun()),
        false => format!("is not allowed: no flow may enter the {}", target.noun()),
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
        Some((&flow.element, format!("the sequence flow from {from} to {to} {}", problem(source, target))))
    };
    flows.filter_map(fault).collect()
}

fn node_faults<'a>(nodes: impl Iterator<Item = &'a Node>, problem: &str) -> Faults<'a> {
    nodes.map(|node| (&node.element, format!("{} {problem}", node.description()))).collect()
}

fn links_without_target(document: &Document) -> Faults<'_> {
    let problem =
        "throws a link that nothing catches; add a link catch of the same name to the same process or subprocess";
    node_faults(document.links_without_target(), problem)
}

fn unattached_boundaries(document: &Document) -> Faults<'_> {
    node_faults(document.unattached_boundaries(), "is attached to no activity; place it on the border of one")
}

fn complex_gateways(document: &Document) -> Faults<'_> {
    let complex = document.nodes.iter().filter(|node| node.gateway() == Some(Gateway::Complex));
    node_faults(complex, "is complex, and is checked as an inclusive gateway: its own rule is not read")
}

fn duplicate_ids(document: &Document) -> Faults<'_> {
    let message = |first: &Element| {
        let line = document.location(first).line;
        format!("the id \"{}\" is already used on line {line}; give each element its own", first.id)
    };
    document.duplicate_ids().into_iter().map(|(element, first)| (element, message(first))).collect()
}

fn unreachable_nodes(document: &Document) -> Faults<'_> {
    let fault = |(head, followers): (_, usize)| {
        let node: &Node = &document[head];
        let others = match followers {
            0 => String::new(),
            1 => ", nor to the node after it".to_owned(),
            _ => format!(", nor to the {followers} nodes after it"),
        };
        (
            &node.element,
            format!("no path leads from a start to {}{others}; connect it or delete it", node.description()),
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
        "has an end that touches no node or pool; connect it or delete it".to_owned()
    } else if let Some(gateway) = source.into_iter().chain(target).find(|node| node.gateway().is_some()) {
        format!("touches {}, where it has no effect; attach it to a task or a message event", gateway.description())
    } else if source.zip(target).is_some_and(|(source, target)| source.process == target.process) {
        "stays within one pool; use a sequence flow".to_owned()
    } else if let Some(event) = source.filter(is_event).filter(|event| !event.throws(Trigger::Message)) {
        format!("leaves {}, which throws no message; it is checked as if it did", event.description())
    } else {
        let event = target.filter(is_event).filter(|event| !event.catches(Trigger::Message))?;
        format!("enters {}, which catches no message; it is checked as if it did", event.description())
    };
    Some(format!("message flow \"{name}\" {problem}"))
}

fn emptiness(document: &Document) -> Faults<'_> {
    let message = "the file holds no task, event or gateway, so there is nothing to check";
    document.nodes.is_empty().then(|| (&document.element, message.to_owned())).into_iter().collect()
}
