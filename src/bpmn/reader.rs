//! Picks the elements of a document out of its tags.

use rustc_hash::FxHashMap;

use super::references::References;
use super::tags::{Declarations, element};
use super::xml::Tag;
use super::{Document, Node, NodeId, NodeKind, Process};
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// What a process or subprocess may hold that has no effect on tokens or wording.
const INERT: [&str; 25] = [
    "extensionElements",
    "textAnnotation",
    "group",
    "property",
    "auditing",
    "monitoring",
    "categoryValueRef",
    "category",
    "supportedInterfaceRef",
    "supports",
    "ioBinding",
    "correlationSubscription",
    "resourceRole",
    "performer",
    "humanPerformer",
    "potentialOwner",
    "dataInputAssociation",
    "dataOutputAssociation",
    "standardLoopCharacteristics",
    "multiInstanceLoopCharacteristics",
    "completionCondition",
    "message",
    "signal",
    "error",
    "escalation",
];

/// The tags whose references wait until all nodes are known.
#[derive(Default)]
pub(super) struct Found<'a> {
    /// One for each node.
    pub nodes: Vec<Tag<'a>>,
    /// With the process that holds each.
    pub flows: Vec<(Tag<'a>, usize)>,
    pub participants: Vec<Tag<'a>>,
    pub message_flows: Vec<Tag<'a>>,
    pub associations: Vec<Tag<'a>>,
    pub lane_sets: Vec<(Tag<'a>, usize)>,
    pub data: FxHashMap<&'a str, Tag<'a>>,
}

struct Reader<'a> {
    source: &'a Source,
    declarations: Declarations<'a>,
    found: Found<'a>,
    document: Document,
}

/// The document gets an empty source, since the tags still borrow the real one.
pub(super) fn read<'a>(source: &'a Source, root: Tag<'a>) -> Result<Document, Diagnostic> {
    let document = Document {
        source: Source::new("", ""),
        element: element(root),
        processes: Vec::new(),
        nodes: Vec::new(),
        flows: Vec::new(),
        participants: Vec::new(),
        message_flows: Vec::new(),
        global_tasks: Vec::new(),
    };
    let declarations = Declarations(root.children().map(|child| (child.get("id"), child)).collect());
    let mut reader = Reader { source, declarations, found: Found::default(), document };
    root.children().try_for_each(|child| reader.root_element(child))?;
    References::resolve(&mut reader.document, &reader.found, &reader.declarations);
    Ok(reader.document)
}

impl<'a> Reader<'a> {
    fn root_element(&mut self, tag: Tag<'a>) -> Result<(), Diagnostic> {
        match tag.name() {
            "process" => {
                let children = self.scope(tag, None)?;
                self.document.processes.push(Process { element: element(tag), children, participant: None });
            }
            "collaboration" => {
                self.found.participants.extend(tag.children_named("participant"));
                self.found.message_flows.extend(tag.children_named("messageFlow"));
                self.found.associations.extend(tag.children_named("association"));
            }
            "choreography" if tag.child("sequenceFlow").or(tag.child("choreographyTask")).is_some() => {
                let help = "draw the exchange as a collaboration, with a pool for each party";
                return Err(self.error(tag, "choreographies cannot be checked".into()).with_help(help));
            }
            "dataStore" => self.add_datum(tag),
            name if name.starts_with("global") => self.document.global_tasks.push(tag.get("id").to_owned()),
            name if name == "sequenceFlow" || self.declarations.node_kind(tag).is_some() => {
                let message = format!("<{name}> stands outside every process");
                return Err(self.error(tag, message).with_help("move it into a <process>"));
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads what a process or subprocess holds, and returns its nodes.
    fn scope(&mut self, scope: Tag<'a>, parent: Option<NodeId>) -> Result<Vec<NodeId>, Diagnostic> {
        let process = self.document.processes.len();
        let mut children = Vec::new();
        for tag in scope.children() {
            match tag.name() {
                "sequenceFlow" => self.found.flows.push((tag, process)),
                "association" => self.found.associations.push(tag),
                "messageFlow" => self.found.message_flows.push(tag),
                "laneSet" => self.found.lane_sets.push((tag, process)),
                "dataObject" | "dataObjectReference" | "dataStore" | "dataStoreReference" => self.add_datum(tag),
                "ioSpecification" => tag.children().for_each(|child| self.add_datum(child)),
                name => match self.declarations.node_kind(tag) {
                    Some(kind) => children.push(self.node(tag, kind, parent)?),
                    None if INERT.contains(&name) => {}
                    None => {
                        let message = format!("<{name}> is not an element of a process that can be checked");
                        let help = "replace it with a task, an event, a gateway or a subprocess";
                        return Err(self.error(tag, message).with_help(help));
                    }
                },
            }
        }
        Ok(children)
    }

    fn node(&mut self, tag: Tag<'a>, kind: NodeKind, parent: Option<NodeId>) -> Result<NodeId, Diagnostic> {
        if let Some(part) = self.declarations.unknown_definition(tag) {
            let message = format!("<{}> names no known kind of event", part.name());
            return Err(self.error(part, message).with_help("choose the event's type again in the modelling tool"));
        }
        let id = NodeId(self.document.nodes.len());
        self.found.nodes.push(tag);
        self.document.nodes.push(Node {
            element: element(tag),
            kind,
            process: self.document.processes.len(),
            parent,
            children: Vec::new(),
            incoming: Vec::new(),
            outgoing: Vec::new(),
            boundaries: Vec::new(),
            jumps: Vec::new(),
            lane: None,
            reads: Vec::new(),
            writes: Vec::new(),
        });
        if matches!(tag.name(), "subProcess" | "transaction" | "adHocSubProcess") {
            self.document.nodes[id.0].children = self.scope(tag, Some(id))?;
        }
        Ok(id)
    }

    fn add_datum(&mut self, tag: Tag<'a>) {
        self.found.data.insert(tag.get("id"), tag);
    }

    fn error(&self, tag: Tag<'a>, message: String) -> Diagnostic {
        self.source.error(tag.offset()..tag.offset() + 1, message)
    }
}
