//! `--baseline` fails only on what is new.

use std::fs;

use crate::notation::xml;
use crate::{PAYS, Project, abide, use_case};

const SAVE: &str = "check --format json -o base.json";
const COMPARE: &str = "check --baseline base.json";

#[test]
fn what_is_known_passes_and_what_is_new_or_changed_fails() {
    let cases: [(&[&str], _, &[&str]); 5] = [
        (&[PAYS], 0, &["0 new, 1 known, 0 fixed"]),
        (&["The clerk opens the ledger.", PAYS], 0, &["0 new, 1 known, 0 fixed"]),
        (&[PAYS, "The manager pays the invoice."], 1, &["1 new, 1 known, 0 fixed", "Before \"The manager pays"]),
        (&["The clerk pays the invoice twice."], 1, &["1 new, 0 known"]),
        (&["The manager approves the invoice.", PAYS], 0, &["Fixed since the baseline", "0 new, 0 known, 1 fixed"]),
    ];
    for (steps, code, said) in cases {
        let project = Project::with("docs/pay.md", &use_case(&[PAYS]));
        project.run(SAVE).assert(1, &[]);
        project.write("docs/pay.md", &use_case(steps));
        project.run(COMPARE).assert(code, said);
        abide(project.path("docs"), &["check", "--baseline", "../base.json"]).assert(code, said);
    }
}

#[test]
fn a_known_violation_hides_no_other_of_its_rule() {
    let project = Project::with("model.bpmn", &xml("start > Leave > Mail > end"));
    project.run(SAVE);
    project.write("model.bpmn", &xml("start > Leave > Mail > Phone > end"));
    project.run(COMPARE).assert(1, &["Yet Phone can happen", "1 new, 1 known"]);
    project.run(SAVE);
    project.run(COMPARE).assert(0, &["0 new, 2 known"]);
}

#[test]
fn a_question_that_becomes_a_violation_is_new() {
    let project = Project::with("pay.md", &use_case(&["The manager eyeballs the invoice.", PAYS]));
    project.edit(
        "house.rules",
        "rule approve-first",
        "terms {\n  act approve\n    maybe: eyeball\n}\nrule approve-first",
    );
    project.run(SAVE).assert(3, &[]);
    project.run(COMPARE).assert(0, &["1 known"]);
    project.edit("pay.md", "eyeballs", "prints");
    project.run(COMPARE).assert(1, &["1 new"]);
}

#[test]
fn mending_one_fault_of_an_element_leaves_its_other_known() {
    let task = r#"<task id="Pack"><extensionElements xmlns:z="http://camunda.org/schema/zeebe/1.0"><z:ioMapping>
        <z:input source="=1 +" target="a"/><z:input source="=2 *" target="b"/></z:ioMapping></extensionElements></task>"#;
    let model = format!(
        r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p" isExecutable="true">
        <startEvent id="s"/>{task}<endEvent id="e"/><sequenceFlow id="f" sourceRef="s" targetRef="Pack"/>
        <sequenceFlow id="g" sourceRef="Pack" targetRef="e"/></process></definitions>"#
    );
    let project = Project::with("pack.bpmn", &model);
    let before = project.fingerprints("consistency/expressions");
    assert_eq!(before.len(), 2);
    project.run(SAVE);
    project.edit("pack.bpmn", "=1 +", "=1");
    assert_eq!(project.fingerprints("consistency/expressions"), before[1..]);
    project.run(COMPARE).assert(0, &["1 fixed"]);
    project.edit("pack.bpmn", "=2 *", "=3 /");
    project.run(COMPARE).assert(1, &["1 new"]);
}

#[test]
fn what_was_not_checked_is_not_fixed() {
    let project = Project::with("a.bpmn", &xml("start > Ship > end"));
    project.write("b.bpmn", &xml("start > Pack > end"));
    project.run(SAVE);
    project.run("check b.bpmn --baseline base.json").assert(0, &["0 fixed"]);
    project.run("check --only soundness --baseline base.json").assert(0, &["0 fixed"]);
    project.write("a.bpmn", "<definitions");
    project.run(COMPARE).assert(2, &["0 fixed"]);
    fs::remove_file(project.path("a.bpmn")).unwrap();
    project.run(COMPARE).assert(0, &["1 fixed"]);
}

#[test]
fn it_does_not_outlast_a_waiver() {
    let project = Project::with("pay.md", &use_case(&[PAYS]));
    project.waive_shown("house/approve-first");
    project.run(SAVE).assert(0, &[]);
    project.edit("abide-waivers.toml", "2999", "2020");
    project.run(COMPARE).assert(1, &["expired"]);
}

#[test]
fn a_baseline_that_was_cut_short_says_so() {
    let project = Project::with("pay.md", &use_case(&[PAYS; 21]));
    project.run(SAVE);
    project.run(COMPARE).assert(1, &["without --all-findings"]);
    project.run(&format!("{SAVE} --all-findings"));
    project.run(COMPARE).assert(0, &["21 known"]);
}

#[test]
fn the_settings_can_name_it_and_another_file_is_refused() {
    let project = Project::with("pay.md", &use_case(&[PAYS]));
    project.edit("abide.toml", "\n", "\nbaseline = \"base.json\"\n");
    project.run("check").assert(2, &["base.json does not exist", "--format json -o base.json"]);
    project.run(SAVE).assert(1, &[]);
    project.run("check").assert(0, &["1 known"]);
    project.write("base.json", "{\"runs\": []}");
    project.run("check").assert(2, &["base.json is no JSON report of abide"]);
}

#[test]
fn a_renamed_file_keeps_its_findings_and_a_copy_gets_none() {
    let model = xml("start > Leave > Mail > Ship > end");
    let project = Project::with("a.bpmn", &model);
    project.run(SAVE);
    project.write("b.bpmn", &model);
    project.run(COMPARE).assert(1, &["2 new, 2 known, 0 fixed"]);
    project.run("check b.bpmn --baseline base.json").assert(1, &["2 new, 0 known, 0 fixed"]);
    fs::remove_file(project.path("a.bpmn")).unwrap();
    project.run(COMPARE).assert(0, &["0 new, 2 known, 0 fixed"]);
    project.write("c.bpmn", &model);
    project.run(COMPARE).assert(1, &["2 new, 2 known, 0 fixed"]);
    fs::remove_file(project.path("c.bpmn")).unwrap();
    project.write("b.bpmn", &xml("start > Leave > Ship > end"));
    project.run(COMPARE).assert(0, &["0 new, 1 known, 1 fixed"]);
}

#[test]
fn sarif_and_junit_show_what_was_fixed() {
    let project = Project::with("a.bpmn", &xml("start > Ship > end"));
    let fingerprint = &project.fingerprints("house/check-first")[0];
    project.run(SAVE);
    project.write("a.bpmn", &xml("start > Check > Ship > end"));
    let run = &project.run(&format!("{COMPARE} --format sarif")).json()["runs"][0];
    let note = &run["invocations"][0]["toolExecutionNotifications"][0];
    assert_eq!(note["message"]["text"], "Fixed since the baseline: house/check-first  a.bpmn  Ship");
    assert_eq!(note["properties"]["fingerprint"], **fingerprint);
    assert_eq!(run["results"], serde_json::json!([]));
    let suite = r#"<testsuite name="Fixed since the baseline" tests="1" failures="0""#;
    project.run(&format!("{COMPARE} --format junit")).assert(0, &[suite, fingerprint]);
}
