//! An answer. Its serialised form is the published JSON.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Name, Question};
use crate::ctl::Limit;
use crate::finding::{Assumption, Finding};
use crate::summary::Outcome;

/// The version of the JSON's shape.
const FORMAT: u32 = 1;

/// An answer, or the names that a model offers, with what it is about.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Published{T}")]
pub struct Published<'a, T> {
    format: u32,
    files: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<&'a Question>,
    #[serde(flatten)]
    content: T,
}

impl<'a, T> Published<'a, T> {
    pub fn new(files: &'a [String], question: Option<&'a Question>, content: T) -> Self {
        Self { format: FORMAT, files, question, content }
    }
}

/// Gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reply {
    No,
    /// An outside party, an uncertain match or an open reading of the document decides.
    Depends,
    /// A limit was reached first.
    Unknown,
    Yes,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Answer {
    #[serde(rename = "answer")]
    pub reply: Reply,
    /// The answer as a whole sentence, which shows how the question was understood.
    pub message: String,
    /// The questions that would settle a `Depends`.
    pub depends_on: Vec<String>,
    /// The witness or counterexample, or the faults of a soundness rule. Empty where no single run shows the answer.
    pub findings: Vec<Finding>,
    /// The diagram has a structural error, so the answer may change once that is mended.
    pub provisional: bool,
    pub assumptions: Vec<Assumption>,
}

impl Answer {
    pub(super) fn new(reply: Reply, message: String) -> Self {
        Self {
            reply,
            message,
            depends_on: Vec::new(),
            findings: Vec::new(),
            provisional: false,
            assumptions: Vec::new(),
        }
    }

    pub(super) fn undecided(limit: Limit) -> Self {
        Self::new(Reply::Unknown, format!("This could not be decided: {limit}."))
    }

    pub(super) fn about_black_box(pool: &Name) -> Self {
        let message = format!("{pool} is a black box. Ask about the pool at the other end of its messages.");
        Self { depends_on: vec![format!("What does {pool} do?")], ..Self::new(Reply::Depends, message) }
    }

    pub fn outcome(&self) -> Outcome {
        match self.reply {
            Reply::Yes => Outcome::Clean,
            Reply::No => Outcome::Violated,
            Reply::Depends | Reply::Unknown => Outcome::Open,
        }
    }
}
