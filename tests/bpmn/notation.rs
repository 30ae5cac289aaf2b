//! A compact notation for test models, which is written out as BPMN XML.
//!
//! `start > A > xor1 yes> B > end  xor1 /> end` is a process. Words are separated by spaces.
//!
//! - A node's id begins with its kind: see `tag`. Any other id, such as `A`, is a task, and `?` is a missing node.
//! - `>` is a sequence flow, `?>` a conditional one, `/>` the default, `yes>` a labelled one, `~>` a message flow and
//!   `..>` an association. A node that follows another without an arrow begins a new chain.
//! - `{ ... }` holds the contents of the pool, process or subprocess before it. A pool without any is a black box.
//! - A node belongs where it is first named, and takes its settings there: `on1[host=A,timer,keep]`. See `Node::set`.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use abide::bpmn::{self, Document};
use abide::machine::{Callees, Machine, Outline, from_bpmn};

pub fn document(model: &str) -> Document {
    bpmn::read("model.bpmn", xml(model).as_bytes()).unwrap().unwrap()
}

pub fn machine(model: &str) -> (Machine, Outline) {
    from_bpmn(&document(model), &Callees::default()).unwrap()
}

pub fn xml(model: &str) -> String {
    Diagram::parse(model).write(&mut |_| {})
}

/// The same model, with its elements in another order.
pub fn shuffled_xml(model: &str, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    Diagram::parse(model).write(&mut |elements| random.shuffle(elements))
}

fn tag(id: &str) -> &'static str {
    match id.split(|letter: char| !letter.is_ascii_lowercase()).next().unwrap() {
        "pool" => "participant",
        "process" => "process",
        "start" => "startEvent",
        "end" => "endEvent",
        "catch" => "intermediateCatchEvent",
        "throw" => "intermediateThrowEvent",
        "on" => "boundaryEvent",
        "xor" => "exclusiveGateway",
        "and" => "parallelGateway",
        "or" => "inclusiveGateway",
        "complex" => "complexGateway",
        "race" => "eventBasedGateway",
        "send" => "sendTask",
        "receive" => "receiveTask",
        "service" => "serviceTask",
        "sub" | "handler" => "subProcess",
        "transaction" => "transaction",
        "adhoc" => "adHocSubProcess",
        "call" => "callActivity",
        _ => "task",
    }
}

#[derive(Default)]
struct Node {
    id: String,
    attributes: String,
    /// Event definitions and loop markers.
    markers: String,
    children: Vec<usize>,
    flows: Vec<String>,
}

impl Node {
    /// Applies one setting, and returns the declaration that it needs.
    fn set(&mut self, setting: &str) -> Option<String> {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        let reference = if value.is_empty() { String::new() } else { format!(r#" {key}Ref="{key}-{value}""#) };
        let (attribute, marker) = match key {
            "name" => (format!(r#" name="{}""#, value.replace('_', " ")), String::new()),
            "host" => (format!(r#" attachedToRef="{value}""#), String::new()),
            "calls" => (format!(r#" calledElement="{value}""#), String::new()),
            "keep" if tag(&self.id) == "startEvent" => (r#" isInterrupting="false""#.into(), String::new()),
            "keep" => (r#" cancelActivity="false""#.into(), String::new()),
            "all" if tag(&self.id) == "eventBasedGateway" => (r#" eventGatewayType="Parallel""#.into(), String::new()),
            "all" => (r#" parallelMultiple="true""#.into(), String::new()),
            "instantiate" => (r#" instantiate="true""#.into(), String::new()),
            "undo" => (r#" isForCompensation="true""#.into(), String::new()),
            "loop" => (String::new(), "<standardLoopCharacteristics/>".into()),
            "while" => (String::new(), r#"<standardLoopCharacteristics testBefore="true"/>"#.into()),
            "sequential" => (String::new(), r#"<multiInstanceLoopCharacteristics isSequential="true"/>"#.into()),
            "parallel" => (String::new(), "<multiInstanceLoopCharacteristics/>".into()),
            "timer" if !value.is_empty() => (
                String::new(),
                format!("<timerEventDefinition><timeDuration>{value}</timeDuration></timerEventDefinition>"),
            ),
            "link" => (String::new(), format!(r#"<linkEventDefinition name="{value}"/>"#)),
            "compensate" => (String::new(), format!(r#"<compensateEventDefinition activityRef="{value}"/>"#)),
            "message" if tag(&self.id).ends_with("Task") => (reference, String::new()),
            _ => (String::new(), format!("<{key}EventDefinition{reference}/>")),
        };
        self.attributes += &attribute;
        self.markers += &marker;
        let naming = match key {
            _ if value.is_empty() => return None,
            "message" | "signal" => "name".to_owned(),
            "error" | "escalation" => format!("{key}Code"),
            _ => return None,
        };
        Some(format!(r#"<{key} id="{key}-{value}" {naming}="{value}"/>"#))
    }
}

/// Node 0 is the process that holds whatever stands outside all braces.
struct Diagram {
    nodes: Vec<Node>,
    numbers: HashMap<String, usize>,
    declarations: BTreeSet<String>,
    message_flows: Vec<String>,
    arrows: usize,
}

impl Diagram {
    fn parse(model: &str) -> Self {
        let mut diagram = Self {
            nodes: vec![Node { id: "process".into(), ..Node::default() }],
            numbers: HashMap::new(),
            declarations: BTreeSet::new(),
            message_flows: Vec::new(),
            arrows: 0,
        };
        let (mut scopes, mut last, mut arrow) = (vec![0], 0, None);
        for word in model.split_whitespace() {
            match word {
                "{" => scopes.push(last),
                "}" => last = scopes.pop().unwrap(),
                _ if word.ends_with('>') => arrow = word.strip_suffix('>'),
                _ => {
                    let scope = *scopes.last().unwrap();
                    let node = diagram.node(word, scope);
                    arrow.take().into_iter().for_each(|arrow| diagram.connect(last, arrow, node, scope));
                    last = node;
                }
            }
        }
        diagram
    }

    fn node(&mut self, word: &str, scope: usize) -> usize {
        let (id, settings) = word.trim_end_matches(']').split_once('[').unwrap_or((word, ""));
        *self.numbers.entry(id.to_owned()).or_insert_with(|| {
            let mut node = Node { id: id.to_owned(), ..Node::default() };
            if id.starts_with("handler") {
                node.attributes += r#" triggeredByEvent="true""#;
            }
            self.declarations.extend(settings.split_terminator(',').filter_map(|setting| node.set(setting)));
            let number = self.nodes.len();
            self.nodes.push(node);
            if id != "?" && !matches!(tag(id), "participant" | "process") {
                self.nodes[scope].children.push(number);
            }
            number
        })
    }

    fn connect(&mut self, from: usize, arrow: &str, to: usize, scope: usize) {
        self.arrows += 1;
        let id = format!("flow{}", self.arrows);
        let ends = format!(r#"id="{id}" sourceRef="{}" targetRef="{}""#, self.nodes[from].id, self.nodes[to].id);
        let flow = match arrow {
            "~" => return self.message_flows.push(format!("<messageFlow {ends}/>")),
            ".." => format!("<association {ends}/>"),
            "?" => format!("<sequenceFlow {ends}><conditionExpression>x</conditionExpression></sequenceFlow>"),
            "" | "/" => format!("<sequenceFlow {ends}/>"),
            label => format!(r#"<sequenceFlow {ends} name="{label}"/>"#),
        };
        if arrow == "/" {
            write!(self.nodes[from].attributes, r#" default="{id}""#).unwrap();
        }
        self.nodes[scope].flows.push(flow);
    }

    fn write(&self, arrange: &mut dyn FnMut(&mut [String])) -> String {
        let (mut pools, mut processes) = (Vec::new(), Vec::new());
        for node in self.nodes.iter().filter(|node| matches!(tag(&node.id), "participant" | "process")) {
            let mut id = node.id.clone();
            if let Some(name) = node.id.strip_prefix("pool") {
                id = format!("process{name}");
                pools.push(format!(r#"<participant id="{}" name="{name}" processRef="{id}"/>"#, node.id));
            }
            if !node.children.is_empty() {
                processes.push(format!("<process id=\"{id}\">\n{}\n</process>", self.contents(node, arrange)));
            }
        }
        arrange(&mut processes);
        let mut lines =
            vec![r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" id="model">"#.to_owned()];
        lines.extend(self.declarations.iter().cloned());
        lines.push(format!(
            "<collaboration>{}</collaboration>",
            [pools, self.message_flows.clone()].concat().join("\n")
        ));
        lines.extend(processes);
        lines.join("\n") + "\n</definitions>\n"
    }

    fn contents(&self, scope: &Node, arrange: &mut dyn FnMut(&mut [String])) -> String {
        let mut elements = scope.flows.clone();
        for node @ Node { id, attributes, markers, .. } in scope.children.iter().map(|&child| &self.nodes[child]) {
            let (tag, contents) = (tag(id), self.contents(node, arrange));
            elements.push(format!(r#"<{tag} id="{id}"{attributes}>{markers}{contents}</{tag}>"#));
        }
        elements.rotate_left(scope.flows.len());
        arrange(&mut elements);
        elements.join("\n")
    }
}
