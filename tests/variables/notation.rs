//! Executable models in few words.
//!
//! A line is either a chain of flows, `start > A > xor1 > end`, or gives an element its XML:
//! `A: ATTRIBUTES | CHILDREN`. A flow's id is `FROM-TO`, and `process` is the process itself. The lower-case start of an
//! id gives the element's kind, and any other is a service task. `sub.A` lies in `sub`. Among the children, tags of an
//! engine go to `extensionElements`, and a flow's bare text is its condition. A line that starts with `<` is declared at
//! the root.

use std::collections::BTreeMap;

use itertools::Itertools;

/// The prefixes are deliberately not the usual ones.
const NAMESPACES: [(&str, &str); 4] = [
    ("c", "http://camunda.org/schema/1.0/bpmn"),
    ("o", "http://operaton.org/schema/1.0/bpmn"),
    ("z", "http://camunda.org/schema/zeebe/1.0"),
    ("f", "http://flowable.org/bpmn"),
];

fn tag(id: &str) -> &'static str {
    match id.rsplit('.').next().unwrap().split(|letter: char| !letter.is_ascii_lowercase()).next().unwrap() {
        "start" => "startEvent",
        "end" => "endEvent",
        "catch" => "intermediateCatchEvent",
        "on" => "boundaryEvent",
        "xor" => "exclusiveGateway",
        "and" => "parallelGateway",
        "or" => "inclusiveGateway",
        "user" => "userTask",
        "script" => "scriptTask",
        "rule" => "businessRuleTask",
        "sub" => "subProcess",
        "call" => "callActivity",
        _ => "serviceTask",
    }
}

pub fn xml(process: &str, model: &str) -> String {
    let (mut details, mut nodes, mut flows, mut declared) = (BTreeMap::new(), Vec::new(), Vec::new(), String::new());
    for line in model.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match line.split_once(": ").filter(|(id, _)| !id.contains(' ')) {
            _ if line.starts_with('<') => declared += line,
            Some((id, rest)) => {
                let (attributes, children) = rest.split_once("| ").unwrap_or((rest, ""));
                details.insert(id, (attributes, children));
                nodes.extend(Some(id).filter(|id| !id.contains('-') && *id != "process"));
            }
            None => {
                nodes.extend(line.split(" > "));
                flows.extend(line.split(" > ").tuple_windows::<(_, _)>());
            }
        }
    }
    let diagram = Diagram { details, nodes: nodes.into_iter().unique().collect(), flows };
    let used =
        NAMESPACES.iter().filter(|(prefix, _)| [" ", "<"].iter().any(|it| model.contains(&format!("{it}{prefix}:"))));
    let namespaces = used.map(|(prefix, uri)| format!(r#" xmlns:{prefix}="{uri}""#)).join("");
    let (own, contents) = (diagram.children("process"), diagram.contents(""));
    format!(
        "<definitions xmlns=\"http://www.omg.org/spec/BPMN/20100524/MODEL\"{namespaces}>{declared}\n\
         <process id=\"{process}\" isExecutable=\"true\">{own}\n{contents}</process></definitions>"
    )
}

struct Diagram<'a> {
    details: BTreeMap<&'a str, (&'a str, &'a str)>,
    nodes: Vec<&'a str>,
    flows: Vec<(&'a str, &'a str)>,
}

impl Diagram<'_> {
    fn children(&self, id: &str) -> String {
        let parts = self.details.get(id).into_iter().flat_map(|(_, children)| children.split(" | "));
        let part = |part: &str| match part.get(2..3) {
            Some(":") if part.starts_with('<') => format!("<extensionElements>{part}</extensionElements>"),
            _ if part.is_empty() || part.starts_with('<') => part.to_owned(),
            _ => format!("<conditionExpression><![CDATA[{part}]]></conditionExpression>"),
        };
        parts.map(part).join("")
    }

    fn contents(&self, scope: &str) -> String {
        let is_inside = |id: &str| id.rsplit_once('.').map_or("", |(owner, _)| owner) == scope;
        let nodes = self.nodes.iter().filter(|id| is_inside(id)).map(|id| {
            let (tag, attributes) = (tag(id), self.details.get(id).map_or("", |details| details.0));
            format!(
                "<{tag} id=\"{id}\" name=\"{id}\" {attributes}>{}{}</{tag}>\n",
                self.children(id),
                self.contents(id)
            )
        });
        let flows = self.flows.iter().filter(|(from, _)| is_inside(from)).map(|(from, to)| {
            let children = self.children(&format!("{from}-{to}"));
            format!(
                "<sequenceFlow id=\"{from}-{to}\" sourceRef=\"{from}\" targetRef=\"{to}\">{children}</sequenceFlow>\n"
            )
        });
        nodes.chain(flows).collect()
    }
}
