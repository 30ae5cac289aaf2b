//! The words of a step, with what its place in the model adds to them.

use crate::finding::UseKind;
use crate::source::Location;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wording {
    /// Plain text on one line, without markup or step number.
    pub text: String,
    pub form: Form,
    /// Wordings with the same number are one text, such as one use case: pronouns refer back within it.
    pub passage: u32,
    pub setting: Setting,
}

/// The kind of text, which decides how it is read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// A use case step.
    Sentence,
    /// What opens an alternative flow: "The customer refuses", "The list is empty".
    Condition,
    /// A precondition or postcondition.
    State,
    /// A BPMN activity label: "Scan invoice", "Visa check".
    Activity,
    /// A BPMN event label: "Payment received".
    Event,
    /// The label of a flow that leaves a gateway. Either it or the gateway's question may be empty.
    Answer { question: String },
    /// A stand-in for what the model does not put into words, such as a picture: it may hold any act.
    Unread,
    /// Words that describe no act, such as the name of a merging gateway.
    #[default]
    Caption,
}

/// The cases that a diagram or a table gives and the words leave out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    /// The lane, or the heading of the table column that holds the step.
    pub role: Option<String>,
    /// The pool.
    pub pool: Option<String>,
    /// The pools that the step's message flows go to.
    pub recipients: Vec<String>,
    /// The pools that the step's message flows come from.
    pub senders: Vec<String>,
    /// The names of the messages that the step sends.
    pub sent: Vec<String>,
    /// The names of the messages that the step receives.
    pub received: Vec<String>,
    /// The data objects and data stores that the step reads.
    pub reads: Vec<String>,
    /// The data objects that the step writes.
    pub writes: Vec<String>,
    /// The data stores that the step writes to.
    pub stores: Vec<String>,
    pub execution: Execution,
}

/// What is known of a step from its instructions to an engine, and from its code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Execution {
    pub touches: Vec<Touch>,
    /// Extension properties, each with its value.
    pub properties: Vec<(String, String)>,
}

/// An access to a process variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Touch {
    pub kind: UseKind,
    pub name: String,
    /// Otherwise the step may access any variable whose name starts so.
    pub is_whole_name: bool,
    pub location: Location,
}
