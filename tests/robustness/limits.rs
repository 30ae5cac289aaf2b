//! Input at and past the limits of docs/limits.md, and folders and outputs that fail.

use std::fs;
use std::path::Path;

use abide::engine::Expression;
use abide::source::Source;
use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

use crate::{USE_CASE, word_file};

const RULE: &str = "regulation a rule b { when step \"The system stores it\" forbidden }";

fn diagram(prologue: &str, documentation: &str) -> String {
    let namespaces =
        r#"xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:c="http://camunda.org/schema/1.0/bpmn""#;
    let task =
        format!(r#"<serviceTask id="t" c:class="A"><documentation>{documentation}</documentation></serviceTask>"#);
    format!(r#"{prologue}<definitions {namespaces}><process id="p" isExecutable="true">{task}</process></definitions>"#)
}

/// A folder with a good model and a rule that it breaks.
fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("good.md"), USE_CASE).unwrap();
    fs::write(folder.path().join("a.rules"), RULE).unwrap();
    folder
}

/// The exit code, whether the good model's violation was reported, and the errors.
fn check(folder: &Path) -> (i32, bool, String) {
    let output = cargo_bin_cmd!("abide").current_dir(folder).args(["check", "--rules", "a.rules"]).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout).contains("good.md:6"), text(output.stderr))
}

#[test]
fn a_file_past_a_limit_is_refused_and_the_others_are_checked() {
    let nested = "<a>".repeat(200) + &"</a>".repeat(200);
    let cases: [(&str, Vec<u8>, &str); 11] = [
        (
            "a.bpmn",
            diagram("", &"<a/>".repeat(300_000)).replace("documentation", "b").into(),
            "more than 300000 elements",
        ),
        (
            "a.bpmn",
            diagram("", "").replace("c:class=\"", &format!("name=\"{:10000}", "")).into(),
            "more than 10000 characters",
        ),
        ("a.bpmn", vec![b' '; 65 << 20], "it is larger than 64 MB"),
        ("a.txt", vec![b' '; 9 << 20], "this text is larger than 8 MB"),
        ("a.txt", "x\n".repeat(500_001).into(), "more than 500000 lines"),
        ("a.md", format!("{USE_CASE}3. {}", "If it rains, ".repeat(800)).into(), "more than 10000 characters"),
        ("a.bpmn", diagram("", &nested).into(), "nested more than 100 deep"),
        ("a.bpmn", diagram("", &"<a/>".repeat(2_000_000)).into(), "more than 2000000 elements"),
        ("a.bpmn", diagram("<!DOCTYPE a [<!ENTITY b \"c\">]>", "&b;").into(), "declares an entity"),
        ("a.bpmn", diagram("<!DOCTYPE a [<!ENTITY b SYSTEM \"good.md\">]>", "&b;").into(), "declares an entity"),
        ("a.docx", word_file(&[("document", nested.as_bytes())]), "nested more than 100 deep"),
    ];
    for (name, bytes, message) in cases {
        let folder = project();
        fs::write(folder.path().join(name), bytes).unwrap();
        let (code, is_rest_checked, errors) = check(folder.path());
        assert!(
            code == 2 && is_rest_checked && errors.contains(message) && errors.contains(name),
            "{message}: {errors}"
        );
    }
}

#[test]
fn a_model_with_too_many_words_is_refused_and_the_others_are_checked() {
    let tasks: String = (0..20_001).map(|at| format!(r#"<task id="t{at}" name="Store it"/>"#)).collect();
    let steps = (3..200).fold(USE_CASE.to_owned(), |text, at| format!("{text}{at}. It {}.\n", "x".repeat(9000)));
    for (name, text) in [("a.bpmn", diagram("", "").replace("</process>", &(tasks + "</process>"))), ("a.md", steps)] {
        let folder = project();
        fs::create_dir(folder.path().join("large")).unwrap();
        fs::write(folder.path().join("large").join(name), text).unwrap();
        fs::write(folder.path().join("a.rules"), format!("{RULE} rule c {{ when erase(_) forbidden }}")).unwrap();
        let (code, is_rest_checked, errors) = check(folder.path());
        assert!(code == 2 && is_rest_checked && errors.contains("at most 20000 with 1000000"), "{name}: {errors}");
    }
}

#[test]
fn rules_settings_and_decisions_past_their_size_are_refused() {
    for name in ["a.rules", "abide.toml", "abide-answers.toml", "abide-waivers.toml"] {
        let folder = project();
        fs::write(folder.path().join(name), "#".repeat(5 << 20)).unwrap();
        let (code, _, errors) = check(folder.path());
        assert!(code == 2 && errors.contains(&format!("{name} is larger than 4 MB")), "{errors}");
    }
}

#[test]
fn a_rule_past_a_limit_is_refused() {
    for (formula, message) in [
        ("(".repeat(65), "more than 64 brackets"),
        ("not ".repeat(17) + "step \"a\"", "negated more than 16 times"),
        ("EX ".repeat(501) + "step \"a\"", "this formula is too large"),
        ("true and ".repeat(5000) + "true", "more than 5000 conditions"),
    ] {
        let source = Source::new("a.rules", format!("regulation a\nrule b {{ holds {formula} }}"));
        let fault = abide::rules::parse(&source, &Default::default()).err().unwrap()[0].to_string();
        assert!(fault.starts_with("a.rules:2: ") && fault.contains(message), "{fault}");
    }
}

#[test]
fn a_long_chain_of_conditions_is_read_and_an_endless_one_is_refused() {
    let fault = |branches| {
        Expression::feel(&("if a then b else ".repeat(branches) + "c"), Source::new("a", "").location(0)).fault
    };
    assert_eq!(fault(100), None);
    assert_eq!([fault(300).unwrap(), fault(50_000).unwrap()], ["it is nested too deeply"; 2]);
}

#[test]
fn a_fault_far_along_a_line_is_shown_with_its_column() {
    let folder = project();
    fs::write(folder.path().join("a.rules"), format!("regulation a{}@", " ".repeat(500))).unwrap();
    assert!(check(folder.path()).2.contains("a.rules:1:513"));
}

#[test]
fn a_character_that_looks_like_another_is_named() {
    for (settings, cause) in [("lang =\u{a0}\"en\"", "U+00A0"), ("lang = “en”", "curly quote")] {
        let folder = project();
        fs::write(folder.path().join("abide.toml"), settings).unwrap();
        let errors = check(folder.path()).2;
        assert!(errors.contains("abide.toml:1") && errors.contains(cause), "{errors}");
    }
}

#[cfg(unix)]
#[test]
fn a_broken_link_is_an_error_only_if_it_stands_for_a_model() {
    let folder = project();
    let link = |target, name| std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    for (target, name) in [("gone", "output"), ("gone", ".#good.md"), (".", "here"), ("itself", "itself")] {
        link(target, name);
    }
    assert_eq!(check(folder.path()), (1, true, String::new()));
    link("gone", "lost.bpmn");
    let (code, is_rest_checked, errors) = check(folder.path());
    assert!(code == 2 && is_rest_checked && errors.contains("lost.bpmn does not exist"), "{errors}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    use std::process::{Command, Stdio};
    let folder = project();
    for (arguments, usual) in [("check --rules a.rules", 1), ("show good.md", 0), ("completions bash", 0)] {
        let run = |stdout: Stdio| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_abide"));
            let output = command.current_dir(&folder).args(arguments.split(' ')).stdout(stdout).output().unwrap();
            (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
        };
        let (code, errors) = run(fs::File::options().write(true).open("/dev/full").unwrap().into());
        assert!(code == 2 && errors.contains("the output cannot be written"), "{arguments}: {errors}");
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(run(writer.into()), (usual, String::new()), "{arguments}");
    }
}
