//! Error patterns and repairs.

#![cfg(test)]

mod command;
mod definitions;
mod diagrams;
mod drawing;
#[path = "../bpmn/notation.rs"]
#[allow(dead_code, reason = "the tests of BPMN use the rest")]
mod notation;
mod patterns;
mod use_cases;
mod workflow;

use std::path::Path;

use abide::analysis::Analysis;
use abide::model::{Input, Model};
use abide::project::Settings;
use abide::repair::{self, Mending, Scope};

const RULES: &str = "tests/repair/cases/house.rules";

fn input(name: &str) -> Input {
    Input { path: name.into(), named: true, group: None }
}

fn models(name: &str, bytes: &[u8]) -> Vec<Model> {
    Model::read_all(&[input(name)], &|_: &Path| Ok(bytes.to_vec()))
}

fn soundness() -> Analysis {
    Analysis { soundness: true, ..Analysis::default() }
}

fn house_rules() -> Analysis {
    Settings { rules: vec![RULES.into()], ..Settings::default() }.analysis().unwrap()
}

/// The repairs of one file, and its bytes after them.
fn mend(analysis: &Analysis, name: &str, bytes: &[u8]) -> (Mending, Vec<u8>) {
    let models = models(name, bytes);
    assert_eq!(models[0].faults, []);
    let load = |_: &Path| Ok(bytes.to_vec());
    let mending = repair::mend(analysis, Scope::All, &[input(name)], &models, &analysis.check(&models), &load);
    let after = mending.revisions.first().map_or(bytes, |revision| &revision.after).to_vec();
    (mending, after)
}

fn edits(mending: &Mending) -> Vec<&str> {
    mending.repairs.iter().flat_map(|repair| &repair.edits).map(String::as_str).collect()
}
