//! Process variables: what models tell their engines, and the anomalies.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a failed unwrap is a failed test")]

mod cases;
mod enumeration;
mod examples;
mod expressions;
mod forms;
mod notation;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use abide::analysis::Analysis;
use abide::finding::{Finding, Verdict};
use abide::model::{Input, Model};
use abide::report::ModelReport;
use abide::variables::Settings;
use abide::{Reach, Unsaved};

/// Texts by path. The first model in the order of the paths is the one that is checked.
type Project = BTreeMap<PathBuf, String>;

fn check(project: &Project) -> ModelReport {
    let models = project.keys().filter(|path| path.extension().is_some_and(|extension| extension == "bpmn"));
    let inputs: Vec<_> = models.map(|path| Input { path: path.clone(), named: true, group: None }).collect();
    let models = Model::read_all(&inputs, &|path| Ok(project[path].clone().into_bytes()));
    let settings: Settings =
        project.get(Path::new("app/settings")).map(|it| toml::from_str(it).unwrap()).unwrap_or_default();
    let mut files = Unsaved::new(Reach::Nowhere);
    project.iter().for_each(|(path, text)| files.insert_text(path, text));
    let analysis = Analysis { variables: Some(settings.context(files, None)), ..Analysis::default() };
    let report = analysis.check_one(&models[0], &Model::callees(&models));
    assert_eq!(report.faults, []);
    report
}

/// Each with its verdict and the name of its check.
fn findings(report: &ModelReport) -> Vec<(Verdict, &str, &Finding)> {
    let results = report.results.iter().filter_map(|result| Some((result, result.check.strip_prefix("variables/")?)));
    results
        .flat_map(|(result, check)| result.findings.iter().map(move |it| (result.verdict_of(it), check, it)))
        .collect()
}
