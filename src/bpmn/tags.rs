//! What a single tag says: which kind of node it is, and with which settings.

use rustc_hash::FxHashMap;

use super::label::on_one_line;
use super::xml::Tag;
use super::{
    Activity, ActivityKind, Definition, Element, Event, Gateway, NodeKind, Position, Repeat, Subject, Trigger,
};

/// Finds what a reference names. A reference may carry a namespace prefix that the id lacks.
pub(super) fn look_up<'m, T>(by_id: &'m FxHashMap<&str, T>, reference: &str) -> Option<&'m T> {
    by_id.get(reference).or_else(|| by_id.get(reference.split_once(':')?.1)).filter(|_| !reference.is_empty())
}

pub(super) fn element(tag: Tag<'_>) -> Element {
    Element { id: tag.get("id").to_owned(), label: on_one_line(tag.get("name")), offset: tag.offset() }
}

/// The children of `<definitions>` by id: messages, errors, shared event definitions and the like.
pub(super) struct Declarations<'a>(pub FxHashMap<&'a str, Tag<'a>>);

impl<'a> Declarations<'a> {
    /// `None` if the tag is no flow node.
    pub fn node_kind(&self, tag: Tag<'a>) -> Option<NodeKind> {
        let activity = |kind| {
            let for_compensation = tag.flag("isForCompensation") == Some(true);
            NodeKind::Activity(Activity { kind, repeat: repeat(tag), for_compensation })
        };
        let message = || self.subject(tag.get("messageRef"));
        Some(match tag.name() {
            "task" | "userTask" | "manualTask" => activity(ActivityKind::Task),
            "serviceTask" | "scriptTask" | "businessRuleTask" => activity(ActivityKind::Automated),
            "sendTask" => activity(ActivityKind::Send { message: message() }),
            "receiveTask" => {
                let instantiates = tag.flag("instantiate") == Some(true);
                activity(ActivityKind::Receive { message: message(), instantiates })
            }
            "subProcess" if tag.flag("triggeredByEvent") == Some(true) => activity(ActivityKind::EventSubprocess),
            "subProcess" => activity(ActivityKind::Subprocess),
            "transaction" => activity(ActivityKind::Transaction),
            "adHocSubProcess" => activity(ActivityKind::AdHoc),
            "callActivity" => activity(ActivityKind::Call { callee: callee(tag).to_owned() }),
            "startEvent" => self.event(tag, Position::Start),
            "intermediateCatchEvent" => self.event(tag, Position::Catch),
            "boundaryEvent" => self.event(tag, Position::Boundary),
            "intermediateThrowEvent" => self.event(tag, Position::Throw),
            "endEvent" => self.event(tag, Position::End),
            "exclusiveGateway" => NodeKind::Gateway(Gateway::Exclusive),
            "parallelGateway" => NodeKind::Gateway(Gateway::Parallel),
            "inclusiveGateway" => NodeKind::Gateway(Gateway::Inclusive),
            "complexGateway" => NodeKind::Gateway(Gateway::Complex),
            "eventBasedGateway" => {
                NodeKind::Gateway(Gateway::EventBased { needs_all: tag.get("eventGatewayType") == "Parallel" })
            }
            _ => return None,
        })
    }

    pub fn subject(&self, reference: &str) -> Subject {
        match look_up(&self.0, reference) {
            Some(&declared) => Subject {
                id: declared.get("id").to_owned(),
                name: on_one_line(declared.get("name")),
                code: [declared.get("errorCode"), declared.get("escalationCode")].concat(),
            },
            None => Subject { id: reference.to_owned(), ..Subject::default() },
        }
    }

    /// The children of an event, with each `eventDefinitionRef` replaced by what it names.
    pub fn parts(&self, event: Tag<'a>) -> impl Iterator<Item = Tag<'a>> {
        event.children().map(|child| match child.name() {
            "eventDefinitionRef" => look_up(&self.0, child.text()).copied().unwrap_or(child),
            _ => child,
        })
    }

    /// A child that should give an event its type and does not. A reference to one of its siblings is merely redundant.
    pub fn unknown_definition(&self, node: Tag<'a>) -> Option<Tag<'a>> {
        let should_define = |child: Tag<'a>| match child.name() {
            "eventDefinitionRef" => !node.children().any(|sibling| sibling.get("id") == child.text()),
            name => name.ends_with("EventDefinition"),
        };
        let mut parts = node.children().zip(self.parts(node));
        parts.find(|&(child, part)| should_define(child) && self.definition(part).is_none()).map(|(child, _)| child)
    }

    fn event(&self, tag: Tag<'a>, position: Position) -> NodeKind {
        let definitions: Vec<_> = self.parts(tag).filter_map(|part| self.definition(part)).collect();
        let always_interrupts = definitions.iter().any(|one| matches!(one.trigger, Trigger::Error | Trigger::Cancel));
        let setting = if position == Position::Start { "isInterrupting" } else { "cancelActivity" };
        NodeKind::Event(Event {
            position,
            interrupting: always_interrupts || tag.flag(setting) != Some(false),
            needs_all: tag.flag("parallelMultiple") == Some(true) && definitions.len() > 1,
            definitions,
            host: None,
        })
    }

    fn definition(&self, tag: Tag<'a>) -> Option<Definition> {
        // Some tools let an `eventDefinitionRef` name the signal or message itself.
        let subject = |key| tag.get(if tag.name().ends_with("EventDefinition") { key } else { "id" });
        let (trigger, reference) = match tag.name().trim_end_matches("EventDefinition") {
            "message" => (Trigger::Message, subject("messageRef")),
            "signal" => (Trigger::Signal, subject("signalRef")),
            "error" => (Trigger::Error, subject("errorRef")),
            "escalation" => (Trigger::Escalation, subject("escalationRef")),
            "compensate" => (Trigger::Compensation, tag.get("activityRef")),
            "timer" => (Trigger::Timer, ""),
            "conditional" => (Trigger::Conditional, ""),
            "cancel" => (Trigger::Cancel, ""),
            "link" => (Trigger::Link, ""),
            "terminate" => (Trigger::Terminate, ""),
            _ => return None,
        };
        let time = ["timeDuration", "timeCycle", "timeDate"]
            .into_iter()
            .find_map(|name| tag.child(name))
            .map_or("", Tag::text);
        Some(Definition { trigger, subject: self.subject(reference), time: time.to_owned() })
    }
}

fn repeat(activity: Tag<'_>) -> Repeat {
    let marker = activity.children().find_map(|child| match child.name() {
        "standardLoopCharacteristics" if child.flag("testBefore") == Some(true) => Some(Repeat::ZeroOrMore),
        "standardLoopCharacteristics" => Some(Repeat::OnceOrMore),
        "multiInstanceLoopCharacteristics" if child.flag("isSequential") == Some(true) => Some(Repeat::OnceOrMore),
        "multiInstanceLoopCharacteristics" => Some(Repeat::Parallel),
        _ => None,
    });
    marker.unwrap_or(Repeat::Once)
}

fn callee(call: Tag<'_>) -> &str {
    let in_zeebe = call.extensions().find(|extension| extension.name() == "calledElement");
    in_zeebe.map_or(call.get("calledElement"), |extension| extension.get("processId"))
}
