//! `abide query`: its verdicts against plain enumeration, its wording, and the command.

#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

mod answers;
mod command;
mod enumeration;
#[path = "../bpmn/explorer.rs"]
mod explorer;
#[path = "../bpmn/notation.rs"]
#[expect(dead_code, reason = "shared with the BPMN tests")]
mod notation;
#[path = "../bpmn/random.rs"]
mod random;
mod runs;
mod wording;

use abide::analysis::Analysis;
use abide::diagnostic::Diagnostic;
use abide::model::{Input, Model};
use abide::query::{self, Answer, Question};

fn model(file: &str, text: &str) -> Model {
    let input = Input { path: file.into(), named: true, group: None };
    Model::read_all(&[input], &|_| Ok(text.as_bytes().to_vec())).remove(0)
}

fn diagram(notation: &str) -> Model {
    model("model.bpmn", &notation::xml(notation))
}

fn ask(model: &Model, analysis: &Analysis, question: &Question) -> Result<Answer, Vec<Diagnostic>> {
    query::answer(model, &Model::callees(&[]), analysis, question)
}
