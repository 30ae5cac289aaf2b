//! The keys that narrow any check to some elements or variables.

use serde::Deserialize;

use super::{Application, Options, Part, Wildcards};
use crate::diagnostic::{Diagnostic, nearest};

/// Each stands for the tags that it is the ending of, so `task` takes in `userTask`.
const KINDS: [&str; 27] = [
    "process",
    "sequenceFlow",
    "task",
    "serviceTask",
    "userTask",
    "scriptTask",
    "businessRuleTask",
    "sendTask",
    "receiveTask",
    "manualTask",
    "callActivity",
    "subProcess",
    "adHocSubProcess",
    "transaction",
    "event",
    "startEvent",
    "endEvent",
    "intermediateCatchEvent",
    "intermediateThrowEvent",
    "boundaryEvent",
    "gateway",
    "exclusiveGateway",
    "inclusiveGateway",
    "parallelGateway",
    "eventBasedGateway",
    "complexGateway",
    "activity",
];

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Kind(String);

/// An empty list narrows nothing.
#[derive(Default)]
pub struct Selection {
    kinds: Vec<Kind>,
    except_kinds: Vec<Kind>,
    elements: Wildcards,
    except_elements: Wildcards,
    variables: Wildcards,
    except_variables: Wildcards,
}

impl TryFrom<String> for Kind {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        KINDS.into_iter().find(|kind| kind.eq_ignore_ascii_case(&written)).map(|kind| Self(kind.to_owned())).ok_or_else(
            || {
                let meant = nearest(&written, KINDS).first().copied().unwrap_or("serviceTask");
                format!("'{written}' is no kind of element; write a BPMN tag such as '{meant}'")
            },
        )
    }
}

impl Kind {
    fn covers(&self, part: &Part<'_>) -> bool {
        let tag = &part.instructions.tag;
        match self.0.as_str() {
            "activity" => part.node().is_some_and(|node| node.activity().is_some()),
            "process" => tag == "process",
            kind => tag.to_ascii_lowercase().ends_with(&kind.to_ascii_lowercase()),
        }
    }
}

impl Selection {
    pub fn new(options: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self {
            kinds: options.take_or_default("kinds")?,
            except_kinds: options.take_or_default("except-kinds")?,
            elements: options.take_or_default("elements")?,
            except_elements: options.take_or_default("except-elements")?,
            variables: options.take_or_default("variables")?,
            except_variables: options.take_or_default("except-variables")?,
        })
    }

    /// A finding has no part if its element is in another file.
    pub fn holds<'a>(&self, application: &Application<'a>, part: Option<&Part<'a>>, variable: Option<&str>) -> bool {
        let is_of = |kinds: &[Kind]| part.is_some_and(|part| kinds.iter().any(|kind| kind.covers(part)));
        let is_in = |names: &Wildcards| {
            let mut around = part.into_iter().flat_map(|part| application.outwards(part));
            !names.is_empty() && around.any(|it| names.hold(&it.element.id) || names.hold(it.element.title()))
        };
        let is_about = |names: &Wildcards| variable.is_some_and(|variable| names.hold(variable));
        (self.kinds.is_empty() || is_of(&self.kinds))
            && (self.elements.is_empty() || is_in(&self.elements))
            && (self.variables.is_empty() || is_about(&self.variables))
            && !(is_of(&self.except_kinds) || is_in(&self.except_elements) || is_about(&self.except_variables))
    }
}
