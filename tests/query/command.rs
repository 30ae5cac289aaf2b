//! Through the binary.

use std::fs;

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::answers::SHOP;
use crate::notation::xml;

/// Runs `abide query` in a folder of diagrams, and gives the exit code and both streams.
fn query(files: &[(&str, &str)], arguments: &[&str]) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, model)| fs::write(folder.path().join(name), xml(model)).unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_abide"));
    let output = command.current_dir(&folder).arg("query").args(arguments).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, error)
}

#[test]
fn the_exit_code_is_the_answer() {
    let cases: [(&[&str], i32, &str); 8] = [
        (&["shop.bpmn", "can Shop end?"], 0, "Yes."),
        (&[".", "can", "Shop", "end"], 0, "Yes."),
        (&["shop.bpmn", "does Pack goods always run"], 1, "No."),
        (&["shop.bpmn", "does Shop always end"], 3, "It depends."),
        (&["shop.bpmn", "can Shop end", "--max-nodes", "1"], 3, "Unknown."),
        (&["shop.bpmn", "can Shopp end"], 2, "did you mean \"Shop\"?"),
        (&["shop.bpmn", "is it any good"], 2, "does TASK imply TASK"),
        (&["missing.bpmn", "can Shop end"], 2, "missing.bpmn does not exist"),
    ];
    for (arguments, code, words) in cases {
        let (found, out, error) = query(&[("shop.bpmn", SHOP)], arguments);
        let (said, silent) = if code == 2 { (error, out) } else { (out, error) };
        assert!(found == code && said.contains(words) && silent.is_empty(), "{arguments:?}: {found} {said} {silent}");
    }
}

#[test]
fn json_holds_the_question_and_the_run() {
    let (_, out, _) = query(&[("shop.bpmn", SHOP)], &["shop.bpmn", "can Take order run", "--format", "json"]);
    let answer: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(answer["question"], json!({"kind": "happens", "runs": "some", "happening": {"running": "Take order"}}));
    assert_eq!((&answer["format"], &answer["answer"]), (&json!(1), &json!("yes")));
    let trace = answer["findings"][0]["trace"].as_array().unwrap();
    assert_eq!(trace.iter().map(|step| &step["element"]).collect::<Vec<_>>(), ["start1", "Take"]);
}

#[test]
fn without_a_question_it_lists_forms_and_names() {
    let (code, out, _) = query(&[("shop.bpmn", SHOP)], &["shop.bpmn"]);
    assert_eq!(code, 0);
    for line in ["can PROCESS start", "\"Shop\" (poolShop)", "\"Pack goods\" (Pack)", "\"Invoice\"", "\"Paid\" (end3)"]
    {
        assert!(out.contains(line), "{line}\n{out}");
    }
}

#[test]
fn callees_come_from_the_files_beside_it() {
    let files = [("main.bpmn", "start > call1[calls=processPay] > end"), ("pay.bpmn", "processPay { start > Charge }")];
    assert_eq!(query(&files, &["main.bpmn", "does Charge always run"]).0, 0);
    assert_eq!(query(&files[..1], &["main.bpmn", "does Charge always run"]).0, 2);
    assert_eq!(query(&files, &[".", "does Charge imply call1"]).0, 0);
    let (code, _, error) = query(&[files[1], ("shop.bpmn", SHOP)], &[".", "can Charge run"]);
    assert!(code == 2 && error.contains("holds 2 models"), "{error}");
}
