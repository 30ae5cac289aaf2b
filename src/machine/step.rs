//! The parts of a document that moves stand for.

use super::index_type;
use crate::finding::TraceStep;
use crate::language::Wording;
use crate::source::Location;
use crate::terms::Doubt;

index_type!(StepId);

/// Something that the author wrote or drew, and that a run can pass.
#[derive(Clone, Debug)]
pub struct Step {
    /// The BPMN id, or the use case and step number. Several steps share it where a part is used twice.
    pub element: String,
    /// As reports show it, on one line.
    pub label: String,
    pub location: Location,
    pub kind: StepKind,
    pub wording: Wording,
    /// The document leaves open whether the step's acts happen here. "Yes" means that they do.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// A use case step or a BPMN activity.
    Action,
    /// A BPMN event, or the start or end of a use case.
    Event,
    /// The choice of an alternative flow, or of one labelled exit of a gateway.
    Branch,
    /// A precondition that is taken as true, or a postcondition that is reached.
    State,
    Gateway,
}

impl Step {
    /// For use in a sentence: its label in quotes, or its id if it has none.
    pub fn name(&self) -> String {
        if self.label.is_empty() { self.element.clone() } else { format!("\"{}\"", self.label.trim_end_matches('.')) }
    }

    pub fn in_trace(&self) -> TraceStep {
        TraceStep {
            element: self.element.clone(),
            label: self.label.clone(),
            location: self.location.clone(),
            note: None,
            tokens: None,
            routine: self.kind == StepKind::Gateway || (self.kind != StepKind::Action && self.label.is_empty()),
        }
    }
}
