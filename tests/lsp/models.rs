//! Findings in use case and BPMN files.

use itertools::Itertools;
use serde_json::Value;

use crate::editor::{Editor, assert_holds, brief, span};
use crate::{HOUSE, SETTINGS, UNAPPROVED, approved};

const PROJECT: [(&str, &str); 2] = [("abide.toml", SETTINGS), ("house.rules", HOUSE)];

fn diagram(process: &str, body: &str) -> String {
    let declaration = "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>";
    let namespace = "http://www.omg.org/spec/BPMN/20100524/MODEL";
    let flows =
        r#"<sequenceFlow id="f" sourceRef="s" targetRef="t"/><sequenceFlow id="g" sourceRef="t" targetRef="e"/>"#;
    let nodes = format!("<startEvent id=\"s\"/><!--é😀-->{body}<endEvent id=\"e\"/>");
    format!(
        "{declaration}<definitions xmlns=\"{namespace}\"><process id=\"{process}\">\n{nodes}{flows}</process></definitions>"
    )
}

fn related(diagnostic: &Value) -> String {
    let line = |it: &Value| format!("{} {}", span(&it["location"]["range"]), it["message"].as_str().unwrap());
    diagnostic["relatedInformation"].as_array().unwrap().iter().map(line).join("\n")
}

#[test]
fn a_violation_stands_at_its_step_with_its_scenario_until_the_buffer_mends_it() {
    let mut editor = Editor::start(&[PROJECT[0], PROJECT[1], ("use cases/pay.md", UNAPPROVED)]);
    editor.open("use cases/pay.md", &UNAPPROVED.replace('\n', "\r\n"));
    let found = &editor.diagnostics("use cases/pay.md", 1)[0];
    assert_eq!(found["code"], "house/approve-first");
    assert_holds(&brief(found), &["5:", "-30 error: violation: ", "article 4: An invoice is paid only after"]);
    assert_holds(
        &related(found),
        &[
            "2. The clerk receives an invoice",
            "3. The clerk pays the invoice. (triggers the rule)",
            "The rule house/approve-first",
        ],
    );
    editor.change("use cases/pay.md", &approved());
    editor.diagnostics("use cases/pay.md", 0);
}

#[test]
fn a_waived_violation_is_a_hint_until_its_step_changes() {
    let waivers = "format = 1\n[[waiver]]\ncheck = 'house/approve-first'\nfile = 'pay.md'\nelement = 'Pay step 2'\n\
        seal = 'cf38601e6e072381'\nowner = 'Accounts'\nreason = 'Trusted'\nexpires = 2999-12-31\n";
    let mut editor = Editor::start(&[PROJECT[0], PROJECT[1], ("abide-waivers.toml", waivers)]);
    editor.open("pay.md", UNAPPROVED);
    assert_holds(&brief(&editor.diagnostics("pay.md", 1)[0]), &["hint: waived: ", "by Accounts until 2999-12-31"]);
    editor.change("pay.md", &UNAPPROVED.replace("clerk pays", "manager pays"));
    assert_holds(&brief(&editor.diagnostics("abide-waivers.toml", 1)[0]), &["warning: ", "has lapsed"]);
    // The model's own diagnostics are published after those of the waivers.
    editor.wait_for(|message| message["params"]["uri"].as_str().is_some_and(|uri| uri.ends_with("pay.md")));
    assert_holds(&brief(&editor.diagnostics("pay.md", 1)[0]), &["error: violation: "]);
}

#[test]
fn an_open_question_is_a_warning_that_asks_it() {
    let terms = "regulation house\nterms {\n  act approve\n    maybe: eyeball\n}";
    let mut editor =
        Editor::start(&[PROJECT[0], ("house.rules", &HOUSE.replace("regulation house \"House rules\"", terms))]);
    editor.open("pay.md", &UNAPPROVED.replace("receives", "eyeballs"));
    assert_holds(&brief(&editor.diagnostics("pay.md", 1)[0]), &["warning: needs-review: ", "\nQuestion: ", "eyeball"]);
}

#[test]
fn the_other_files_of_the_model_follow_the_buffer() {
    let caller = "# Use case: Settle\n\nMain flow:\n\n1. Include [Prepare](../lib/prepare.md).\n2. The clerk pays the invoice.\n";
    let idle =
        "# Use case: Prepare\n\nMain flow:\n\n1. The clerk opens the ledger.\n2. The clerk receives an invoice.\n";
    let mut editor = Editor::start(&[PROJECT[0], PROJECT[1], ("docs/settle.md", caller), ("lib/prepare.md", idle)]);
    editor.open("lib/prepare.md", idle);
    let found = &editor.diagnostics("docs/settle.md", 1)[0];
    assert_holds(
        &found["relatedInformation"].to_string(),
        &["The clerk opens the ledger", &editor.uri("lib/prepare.md")],
    );
    editor.change("lib/prepare.md", &idle.replace("clerk receives", "manager approves"));
    editor.diagnostics("docs/settle.md", 0);
    editor.change("lib/prepare.md", idle);
    editor.diagnostics("docs/settle.md", 1);

    // Two checks now find the same violation.
    editor.open("docs/settle.md", caller);
    let uri = editor.uri("docs/settle.md");
    let published =
        editor.wait_for(|message| message["params"]["uri"] == uri && message["params"]["version"].is_number());
    assert_eq!(published["params"]["diagnostics"].as_array().unwrap().len(), 1);
    editor.close("docs/settle.md");
    editor.close("lib/prepare.md");
    editor.diagnostics("docs/settle.md", 0);
}

#[test]
fn a_file_that_is_left_out_of_the_model_is_named() {
    let broken = format!("{UNAPPROVED}\nExtensions:\n\n- 1a. The invoice is wrong.\n  - 1a1. Resume at step 99.\n");
    let mut editor = Editor::start(&[PROJECT[0], PROJECT[1], ("other.md", &broken.replace("Pay", "Settle"))]);
    editor.open("pay.md", &approved());
    assert_holds(&brief(&editor.diagnostics("pay.md", 1)[0]), &["warning: The use cases in ", "other.md are left out"]);
}

#[test]
fn a_file_that_holds_no_model_gets_nothing() {
    let mut editor = Editor::start(&[("abide.toml", "rules = [\"gone.rules\"]"), ("pay.md", UNAPPROVED)]);
    for (name, text) in [("README.md", "# Shop\n\nHow to build it.\n"), ("pom.xml", "<project><open>")] {
        editor.open(name, text);
        editor.diagnostics(name, 0);
    }
    assert!(editor.heard.iter().all(|message| message["params"]["diagnostics"][0].is_null()));
}

#[test]
fn a_model_that_was_not_checked_never_looks_clean() {
    let mut editor = Editor::start(&[]);
    editor.open("pay.md", UNAPPROVED);
    assert_holds(&brief(&editor.diagnostics("pay.md", 1)[0]), &["0:0-15 information: Not checked: no abide.toml"]);

    let mut editor = Editor::start(&[PROJECT[0], ("house.rules", &HOUSE.replace("pay(", "payy("))]);
    editor.open("pay.md", UNAPPROVED);
    assert_holds(
        &brief(&editor.diagnostics("pay.md", 1)[0]),
        &["warning: Not checked: ", "house.rules:5: unknown verb"],
    );
    assert_holds(&brief(&editor.diagnostics("house.rules", 1)[0]), &["4:7-11 error: unknown verb 'payy'"]);
    editor.open("house.rules", HOUSE);
    editor.wait_for(|message| message["params"]["diagnostics"][0]["code"] == "house/approve-first");
    editor.diagnostics("house.rules", 0);
}

#[test]
fn a_finding_in_a_diagram_underlines_the_tag_whatever_encoding_it_declares() {
    let mut editor = Editor::start(&PROJECT);
    editor.open("pay.bpmn", &diagram("pay", r#"<task id="t" name="Pay invoice"/>"#));
    let found = &editor.diagnostics("pay.bpmn", 1)[0];
    assert_holds(&brief(found), &["1:30-63 error: violation: "]);
    assert_holds(&related(found), &["1:30-63 1. Pay invoice (triggers the rule)"]);
}

#[test]
fn a_called_process_is_found_in_the_project() {
    let called = diagram("pay", r#"<task id="t" name="Pay invoice"/>"#);
    let mut editor = Editor::start(&[PROJECT[0], PROJECT[1], ("lib/pay.bpmn", &called.replace("ISO-8859-1", "UTF-8"))]);
    editor.open("settle.bpmn", &diagram("settle", r#"<callActivity id="t" name="Settle" calledElement="pay"/>"#));
    editor.wait_for(|message| message.to_string().contains("house/approve-first"));
}

#[test]
fn a_rule_that_only_its_caller_keeps_is_a_question_in_the_called_process() {
    let steps = r#"<task id="t" name="Approve invoice"/><callActivity id="c" calledElement="pay"/>
        <sequenceFlow id="h" sourceRef="t" targetRef="c"/>"#;
    let mut editor = Editor::start(&[PROJECT[0], PROJECT[1], ("settle.bpmn", &diagram("settle", steps))]);
    editor.open("pay.bpmn", &diagram("pay", r#"<task id="t" name="Pay invoice"/>"#));
    assert_holds(&brief(&editor.diagnostics("pay.bpmn", 1)[0]), &["warning: needs-review: "]);
}

#[test]
fn diagrams_are_checked_for_soundness_without_any_settings() {
    let choice = r#"<exclusiveGateway id="t"/><parallelGateway id="j"/><sequenceFlow id="a" sourceRef="t" targetRef="j"/>
        <sequenceFlow id="b" sourceRef="t" targetRef="j"/><sequenceFlow id="c" sourceRef="j" targetRef="e"/>"#;
    let mut editor = Editor::start(&[]);
    editor.open("stuck.bpmn", &diagram("stuck", choice));
    let published = editor.wait_for(|message| message["params"]["diagnostics"].is_array());
    assert_holds(&published.to_string(), &["soundness/", "\"severity\":1"]);
    editor.change("stuck.bpmn", &diagram("stuck", "<task id=\"t\">"));
    editor.wait_for(|message| message["params"]["diagnostics"].is_array());
    assert_holds(&brief(&editor.diagnostics("stuck.bpmn", 1)[0]), &["1:", " error: ", "task"]);
}
