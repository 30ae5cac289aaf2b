//! What can be asked about a model: the forms of question, and the names to put in them.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use super::index::{Index, TaskKind};

/// Each ready-made question, about some run and about every run.
pub const FORMS: [[&str; 2]; 16] = [
    ["can PROCESS start", "does PROCESS always start"],
    ["can PROCESS end", "does PROCESS always end"],
    ["can all processes end", "do all processes always end"],
    ["can PROCESS send MESSAGE", "does PROCESS always send MESSAGE"],
    ["can PROCESS receive MESSAGE", "does PROCESS always receive MESSAGE"],
    ["can TASK become enabled", "does TASK always become enabled"],
    ["can TASK run", "does TASK always run"],
    ["can TASK complete", "does TASK always complete"],
    ["can TASK lead to TASK", "does TASK imply TASK"],
    ["can anything still run after an end event", "does anything always still run after an end event"],
    ["is PROCESS safe on some run", "is PROCESS safe"],
    ["can PROCESS have the option to complete", "does PROCESS have the option to complete"],
    ["can PROCESS complete properly", "does PROCESS complete properly"],
    ["can PROCESS be free of dead activities", "is PROCESS free of dead activities"],
    ["is PROCESS sound on some run", "is PROCESS sound"],
    ["can PROCESS read all its messages", "does PROCESS read all its messages"],
];

/// Either of the two will do in a question.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct Name {
    /// May be empty.
    pub label: String,
    pub id: String,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Names")]
pub struct Overview {
    pub forms: &'static [[&'static str; 2]],
    pub processes: Vec<Name>,
    pub black_boxes: Vec<Name>,
    pub tasks: Vec<Name>,
    pub messages: Vec<Name>,
    pub end_events: Vec<Name>,
}

impl Name {
    pub(super) fn new(label: &str, id: &str) -> Self {
        Self { label: label.to_owned(), id: id.to_owned() }
    }

    pub fn in_full(&self) -> String {
        if self.label.is_empty() || self.label == self.id { self.to_string() } else { format!("{self} ({})", self.id) }
    }
}

impl Display for Name {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "\"{}\"", if self.label.is_empty() { &self.id } else { self.label.trim_end_matches('.') })
    }
}

impl Overview {
    pub(super) fn new(index: &Index) -> Self {
        let tasks = |kind| index.tasks.iter().filter(|task| task.kind == kind).map(|task| task.name.clone()).collect();
        Self {
            forms: &FORMS,
            processes: index.processes.iter().map(|process| process.name.clone()).collect(),
            black_boxes: index.black_boxes.clone(),
            tasks: tasks(TaskKind::Action),
            messages: index.messages.iter().map(|message| message.name.clone()).unique().collect(),
            end_events: tasks(TaskKind::End),
        }
    }
}
