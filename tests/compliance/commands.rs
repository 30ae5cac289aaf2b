//! `abide init`, `abide test` and `abide rules`, as a user runs them.

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;

/// The exit code, and all that was printed.
pub fn abide(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let output = cargo_bin_cmd!("abide").current_dir(folder).args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn assert_says(folder: &Path, arguments: &[&str], code: i32, lines: &[&str]) {
    let (found, text) = abide(folder, arguments);
    assert!(found == code && lines.iter().all(|line| text.contains(line)), "{arguments:?} gave {found}:\n{text}");
}

#[test]
fn the_examples_of_every_shipped_regulation_hold() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("regulations");
    let files: Vec<_> = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().file_name()).collect();
    let files = files.iter().map(|file| file.to_str().unwrap()).filter(|file| file.ends_with(".rules"));
    let arguments: Vec<_> = ["test"].into_iter().chain(files).collect();
    let tested: Vec<_> = abide::rules::shipped_names().map(|name| format!("{name}: ")).collect();
    assert_says(&folder, &arguments, 0, &tested.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn a_new_project_works_at_once_and_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert_says(folder, &["init", "--rules", "appi"], 0, &["Wrote abide.toml"]);
    assert_says(folder, &["test"], 0, &["house: 2 examples, 2 passed, 0 failed."]);
    assert_says(
        folder,
        &["rules"],
        0,
        &["In this project", "house  House rules", "1 rule checked, 0 manual, 0 left out"],
    );
    assert_says(
        folder,
        &["rules", "house/approve-first"],
        0,
        &["When    the business pays the invoice", "CTL     AG(P → once Q)"],
    );
    assert_says(folder, &["rules", "house/aprove-first"], 2, &["did you mean 'approve-first'?"]);
    fs::write(folder.join("pay.md"), "# Use case: Pay\n\nMain flow:\n\n1. The clerk pays the invoice.\n").unwrap();
    assert_says(folder, &["check"], 1, &["house/approve-first"]);
    assert_says(folder, &["init"], 2, &["abide.toml already exists"]);
}

const RULES: &str = r#"regulation house
fact small { summary "The sums are small." }
rule approve { when pay(_, invoice) unless small must approve(_, invoice) first
  example excepted given small "The clerk pays the invoice."
  example violation """
    1. The clerk checks the invoice.
    2. The manager approves the invoice.
    3. The clerk pays the invoice.
    Extensions:
    1a. The invoice is overdue.
    1a1. Resume at step 3.
  """
  example violation file "pay.md"
  example satisfied "The clerk pays the invoice."
}
rule untried { must not sell(_) }
"#;

#[test]
fn a_failing_example_is_shown_and_facts_come_from_the_settings() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, write) = (folder.path(), |name, text: &str| fs::write(folder.path().join(name), text).unwrap());
    write("house.rules", RULES);
    write("pay.md", "# Use case: Pay\n\nMain flow:\n\n1. The clerk pays the invoice.\n");
    write("abide.toml", "rules = [\"house.rules\"]\n[facts.house]\nsmall = true\n");
    let said =
        ["house.rules:14: house/approve gives violation, not satisfied", "3 passed, 1 failed", "example: untried"];
    assert_says(folder, &["test"], 1, &said);
    assert_says(folder, &["check"], 0, &["1 excepted"]);
    assert_says(folder, &["rules", "house.rules"], 0, &["small (set to true)"]);

    write("abide.toml", "rules = [\"house.rules\"]\n[facts.house]\nsmal = true\n");
    assert_says(folder, &["check"], 2, &["the fact 'smal'", "did you mean 'small'?"]);
    write("abide.toml", "");
    write("house.rules", &format!("{RULES} rule clash {{ must sell(_) }}"));
    assert_says(
        folder,
        &["check", "--rules", "house.rules"],
        1,
        &["warning: 'clash' demands an act that 'untried' forbids"],
    );
    assert_says(folder, &["test", "house.rules"], 2, &["error: 'clash' demands"]);
    write("house.rules", &RULES.replace("Resume at step 3", "Resume at step 9"));
    assert_says(folder, &["test", "house.rules"], 2, &["house.rules:11"]);
}

#[test]
fn a_called_process_is_not_blamed_for_what_its_caller_does() {
    let diagram = |id: &str, first: &str, second: &str| {
        format!(
            r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="{id}">
               <startEvent id="s"/>{first}{second}<endEvent id="e"/>
               <sequenceFlow id="f" sourceRef="s" targetRef="a"/><sequenceFlow id="g" sourceRef="a" targetRef="b"/>
               <sequenceFlow id="h" sourceRef="b" targetRef="e"/></process></definitions>"#
        )
    };
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("own.rules", r#"regulation own rule first { when step "Pay" must step "Approve" first }"#);
    write("pay.bpmn", &diagram("pay", r#"<task id="a" name="Prepare"/>"#, r#"<task id="b" name="Pay"/>"#));
    let (call, check) = (r#"<callActivity id="b" calledElement="pay"/>"#, ["check", "--rules", "own.rules"]);
    write("settle.bpmn", &diagram("settle", r#"<task id="a" name="Approve"/>"#, call));
    assert_says(folder.path(), &check, 3, &["only if the process also runs on its own"]);
    write("settle.bpmn", &diagram("settle", r#"<task id="a" name="Wait"/>"#, call));
    assert_says(folder.path(), &check, 1, &["2 violations"]);
}

#[test]
fn a_title_stands_for_a_request_that_no_step_tells_of() {
    let folder = tempfile::tempdir().unwrap();
    for (title, code, said) in
        [("Handle an erasure request", 1, "ccpa/deletion"), ("Greet a member", 0, "0 violations")]
    {
        let text = format!("# Use case: {title}\n\n## Main flow\n\n1. The clerk greets the member.\n");
        fs::write(folder.path().join("erase.md"), text).unwrap();
        assert_says(folder.path(), &["check", "--rules", "ccpa"], code, &[said]);
    }
}
