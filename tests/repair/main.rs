//! Error patterns and repairs.

#![cfg(test)]

mod definitions;
#[path = "../bpmn/notation.rs"]
#[allow(dead_code, reason = "the tests of BPMN use the rest")]
mod notation;
mod patterns;
mod workflow;

use std::path::Path;

use abide::analysis::Analysis;
use abide::model::{Input, Model};

fn models(name: &str, bytes: &[u8]) -> Vec<Model> {
    let input = Input { path: name.into(), named: true, group: None };
    Model::read_all(&[input], &|_: &Path| Ok(bytes.to_vec()))
}

fn soundness() -> Analysis {
    Analysis { soundness: true, ..Analysis::default() }
}
