//! SARIF, JUnit XML and CSV, as the programs that read them need them.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use serde_json::json;

use crate::notation::xml;
use crate::{PAYS, Project, ROOT, abide, list, use_case};

/// A violation, a waived one, a satisfied rule and an unreadable file.
pub fn mixed() -> Project {
    let project = Project::with("docs/päy #1.md", &use_case(&["The clerk opens the ledger.", PAYS]));
    project.write("ship.bpmn", &xml("start > Leave > Ship > end"));
    project.waive_shown("house/check-first");
    project.write("broken.bpmn", "<definitions");
    project
}

pub fn rows(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

/// `tools/validate_reports.py` checks real reports against it.
#[test]
fn the_published_schema_is_current() {
    let file = Path::new(ROOT).join("schemas/report.schema.json");
    let current = serde_json::to_string_pretty(&::abide::report::Report::schema()).unwrap() + "\n";
    if std::env::var_os("ABIDE_UPDATE").is_some() {
        fs::write(&file, &current).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == current, "run: ABIDE_UPDATE=1 cargo test --test formats schema");
}

#[test]
fn sarif_has_what_code_scanning_requires() {
    let project = mixed();
    let output = project.run("check --format sarif");
    let run = &output.json()["runs"][0];
    assert_eq!((output.code, &run["invocations"][0]["executionSuccessful"]), (2, &json!(false)));
    let fault = &run["invocations"][0]["toolExecutionNotifications"][0];
    assert_eq!(fault["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "broken.bpmn");

    let [violation, waived] = list(&run["results"]) else { panic!("{run}") };
    let place = &violation["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "docs/p%C3%A4y%20%231.md");
    assert_eq!(place["region"], json!({"startLine": 6, "startColumn": 1, "endLine": 6, "endColumn": 31}));
    assert_eq!(violation["level"], "error");
    assert_eq!(
        violation["partialFingerprints"]["primaryLocationLineHash"],
        project.fingerprints("house/approve-first")[0]
    );
    let flow = list(&violation["codeFlows"][0]["threadFlows"][0]["locations"]);
    assert_eq!(flow.last().unwrap()["location"]["message"]["text"], "The clerk pays the invoice. (triggers the rule)");
    let rule = &run["tool"]["driver"]["rules"][violation["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!(rule["id"], violation["ruleId"]);
    assert_eq!(rule["shortDescription"]["text"], "An invoice is paid only after it has been approved.");
    assert!(rule["help"]["text"].as_str().unwrap().contains("House rules, article 4"));
    assert_eq!((&waived["level"], &waived["suppressions"][0]["status"]), (&json!("note"), &json!("accepted")));
}

#[test]
fn sarif_paths_start_at_the_top_of_the_repository() {
    let project = Project::with("a/b/pay.md", &use_case(&[PAYS]));
    fs::create_dir(project.path(".git")).unwrap();
    let log = abide(project.path("a"), &["check", "b", "--format", "sarif"]).json();
    let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "a/b/pay.md");
}

#[test]
fn sarif_keeps_within_the_limits_of_code_scanning() {
    let tasks = (0..1100).map(|number| format!("T{number}")).join(" > ");
    let project = Project::with("long.bpmn", &xml(&format!("start > {tasks} > Ship > end")));
    project.edit("house.rules", "An invoice is", &"[word] ".repeat(300));
    let log = project.run("check --format sarif").json();
    let flow = list(&log["runs"][0]["results"][0]["codeFlows"][0]["threadFlows"][0]["locations"]);
    assert_eq!((flow.len(), &flow[999]["importance"]), (1000, &json!("essential")));
    let description = log["runs"][0]["tool"]["driver"]["rules"][0]["fullDescription"]["text"].as_str().unwrap();
    assert!((1020..=1024).contains(&description.len()));
}

#[test]
fn junit_fails_violations_and_passes_only_what_was_met() {
    let project = mixed();
    project.write("ask/pay.md", &use_case(&["The manager eyeballs the invoice.", PAYS]));
    project.edit(
        "house.rules",
        "rule approve-first",
        "terms {\n  act approve\n    maybe: eyeball\n}\nrule approve-first",
    );
    let text = project.run("check --format junit").out;
    let document = roxmltree::Document::parse(&text).unwrap();
    let ending = |model: &str, check: &str| {
        let mut cases = document.descendants();
        let case = cases.find(|it| it.attribute("classname") == Some(model) && it.attribute("name") == Some(check));
        case.unwrap().first_element_child().map_or("passed", |child| child.tag_name().name())
    };
    let cases = [
        ("docs/päy #1.md", "house/approve-first", "failure"),
        ("docs/päy #1.md", "house/check-first", "skipped"),
        ("ask/pay.md", "house/approve-first", "error"),
        ("ship.bpmn", "house/check-first", "skipped"),
        ("ship.bpmn", "house/no-mail", "passed"),
        ("broken.bpmn", "input", "error"),
    ];
    cases.iter().for_each(|&(model, check, expected)| assert_eq!(ending(model, check), expected, "{model} {check}"));
    for (total, tag) in [("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")] {
        let count = document.descendants().filter(|node| node.has_tag_name(tag)).count();
        assert_eq!(document.root_element().attribute(total), Some(&*count.to_string()));
    }
}

#[test]
fn csv_has_a_row_for_each_finding_and_each_other_check() {
    let text = mixed().run("check --format csv").out;
    assert!(text.starts_with("\u{feff}\"Model\",\"Check\",\"Verdict\"") && text.ends_with("\r\n"));
    let rows = rows(&text);
    let cell = |model: &str, check: &str, heading: &str| {
        let row = rows.iter().find(|row| row[0] == model && row[1] == check).unwrap();
        &row[rows[0].iter().position(|it| it == heading).unwrap()]
    };
    assert_eq!(cell("docs/päy #1.md", "house/approve-first", "Step"), PAYS);
    assert_eq!(cell("docs/päy #1.md", "house/approve-first", "Article"), "4");
    assert_eq!(cell("ship.bpmn", "house/check-first", "Verdict"), "waived");
    assert_eq!(cell("ship.bpmn", "house/check-first", "Expires"), "2999-12-31");
    assert_eq!(cell("ship.bpmn", "soundness/safeness", "Verdict"), "satisfied");
    assert_eq!(cell("broken.bpmn", "", "Verdict"), "not checked");
}
