//! Each file in `cases/` has projects by name, with all that is reported on each.

use std::collections::BTreeMap;

use abide::report::Report;
use itertools::Itertools;
use serde::Deserialize;

use crate::project::Project;

#[derive(Deserialize)]
struct Case {
    #[serde(flatten)]
    project: Project,
    /// The start of the names of the results that count. The default is `consistency/`.
    family: Option<String>,
    /// One line for each finding or assumption about what was not looked up, or for each error in the settings.
    expect: String,
}

fn told(report: &Report, family: &str) -> String {
    let findings = report.findings().filter(|(result, _)| result.check.starts_with(family)).map(|(result, finding)| {
        let code =
            finding.code.iter().map(|at| format!(" [{}:{}]", at.file.rsplit('/').next().unwrap(), at.line)).join("");
        format!("{} {}: {}{code}", result.verdict_of(finding), &result.check[family.len()..], finding.message)
    });
    let assumptions = report.models.iter().flat_map(|model| &model.assumptions).map(|it| it.message.clone());
    findings.chain(assumptions.filter(|it| it.starts_with("Taken to exist") && family == "consistency/")).join("\n")
}

fn run(file: &str) {
    let cases: BTreeMap<String, Case> = toml::from_str(file).unwrap();
    let differences = cases.iter().filter_map(|(name, case)| {
        let family = case.family.as_deref().unwrap_or("consistency/");
        let found = case.project.check().map_or_else(|error| error, |report| told(&report, family));
        (found != case.expect.trim()).then(|| format!("[{name}] reports:\n{found}\n"))
    });
    let differences = differences.collect_vec();
    assert!(!cases.is_empty() && differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn the_model_alone() {
    run(include_str!("cases/model.toml"));
}

#[test]
fn the_model_against_its_code() {
    run(include_str!("cases/code.toml"));
}

#[test]
fn conventions() {
    run(include_str!("cases/conventions.toml"));
}

#[test]
fn settings() {
    run(include_str!("cases/settings.toml"));
}

#[test]
fn access_policies() {
    run(include_str!("cases/policies.toml"));
}
