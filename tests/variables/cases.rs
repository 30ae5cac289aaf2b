//! Runs the files in `cases/`.
//!
//! A case starts with `== TITLE` and a model in the `notation`. `-- PATH` starts another file of the project, and
//! `-- settings` its `[variables]` table. Each line after `=>` is one expected finding: its verdict, check, variable and
//! element, and after a colon some words of its message. There must be no others.

use std::fs;

use crate::{Project, check, findings, notation};

fn project(files: &str) -> Project {
    let mut project = Project::from([("app/pom.xml".into(), "<project/>".to_owned())]);
    for file in format!("a.bpmn\n{files}").split("\n-- ") {
        let (name, text) = file.split_once('\n').unwrap_or((file, ""));
        let (folder, text) = match name.rsplit_once('.') {
            Some((process, "bpmn")) => ("src/main/resources/", notation::xml(process, text)),
            Some((_, "java")) => ("src/main/java/", text.to_owned()),
            Some(_) => ("src/main/resources/", text.to_owned()),
            None => ("", text.to_owned()),
        };
        project.insert(format!("app/{folder}{name}").into(), text);
    }
    project
}

fn fault(case: &str) -> Option<String> {
    let (title, rest) = case.split_once('\n').unwrap();
    let (files, expected) = rest.split_once("\n=>").unwrap();
    let report = check(&project(files));
    let found = findings(&report).into_iter().map(|(verdict, check, finding)| {
        let [variable, element] = [&finding.variable, &finding.element].map(|it| it.as_deref().unwrap_or("-"));
        (format!("{verdict} {check} {variable} {element}"), &finding.message)
    });
    let found: Vec<_> = found.collect();
    let expected: Vec<_> = expected.trim().lines().map(|line| line.split_once(": ").unwrap_or((line, ""))).collect();
    let is_met = |(head, words): &(&str, &str)| found.iter().any(|it| it.0 == *head && it.1.contains(words));
    (found.len() != expected.len() || !expected.iter().all(is_met)).then(|| format!("{title}: {found:#?}"))
}

#[test]
fn each_case_has_exactly_its_findings() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/variables/cases")).unwrap();
    let texts: Vec<_> = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap().replace('\r', "")).collect();
    let cases: Vec<_> = texts.iter().flat_map(|text| text.split("\n== ").skip(1)).collect();
    let faults: Vec<_> = cases.iter().copied().filter_map(fault).collect();
    assert!(!cases.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}
