//! `abide fix`, and repairs in the report of `abide check`.

use std::fs;
use std::path::Path;

use assert_cmd::Command;

use crate::notation;

const DOUBLED: &str = "start > and1 > A > xor1[name=Ready] > end  and1 > B > xor1";

/// The exit code, standard output and standard error.
fn abide(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_abide")).current_dir(folder).args(arguments).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, errors)
}

#[test]
fn fix_prints_a_diff_and_writes_only_with_apply() {
    let folder = tempfile::tempdir().unwrap();
    let (file, before) = (folder.path().join("order.bpmn"), notation::xml(DOUBLED));
    fs::write(&file, &before).unwrap();

    let (code, out, _) = abide(folder.path(), &["fix"]);
    insta::assert_snapshot!(out);
    assert_eq!((code, fs::read_to_string(&file).unwrap()), (1, before));

    assert_eq!(abide(folder.path(), &["fix", "--apply"]).0, 0);
    assert_eq!(abide(folder.path(), &["check"]).0, 0);
    assert_eq!(abide(folder.path(), &["fix"]), (0, "No violation to repair.\n".to_owned(), String::new()));
}

#[test]
fn an_unreadable_file_is_an_error_and_the_others_are_still_repaired() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("broken.bpmn"), "<definitions").unwrap();
    fs::write(folder.path().join("order.bpmn"), notation::xml(DOUBLED)).unwrap();
    let (code, out, errors) = abide(folder.path(), &["fix", "--apply"]);
    assert!(code == 2 && errors.contains("broken.bpmn") && out.contains("Changed 1 file."), "{out}{errors}");
}

#[test]
fn check_shows_a_change_of_type_unasked_and_other_repairs_on_request() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.bpmn"), notation::xml(DOUBLED)).unwrap();
    fs::write(folder.path().join("b.bpmn"), notation::xml("start > T > A > C > end  T > B > C")).unwrap();
    let repairs = |arguments: &[&str]| -> Vec<String> {
        let out = abide(folder.path(), arguments).1;
        out.lines().filter_map(|line| line.trim().strip_prefix("Repair: ")).map(str::to_owned).collect()
    };
    assert_eq!(repairs(&["check"]), [r#"Make "Ready" a parallel gateway."#]);
    assert!(repairs(&["check", "b.bpmn", "--repairs"])[0].starts_with("Join the flows from"));
}

#[test]
fn the_violating_example_comes_to_pass() {
    let folder = tempfile::tempdir().unwrap();
    for entry in fs::read_dir("examples/shop/violating").unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    let (code, out, _) = abide(folder.path(), &["fix", "--rules", "appi", "--apply"]);
    assert!(code == 0 && out.contains("Changed 2 files."), "{out}");
    assert_ne!(abide(folder.path(), &["check", "--rules", "appi"]).0, 1);
}

#[test]
fn more_violations_than_a_report_shows_are_all_repaired() {
    let folder = tempfile::tempdir().unwrap();
    let branches: String = (0..22).map(|at| format!("xor1 > T{at}[name=Ship] > end{at} ")).collect();
    fs::write(folder.path().join("a.bpmn"), notation::xml(&format!("start > {branches}"))).unwrap();
    fs::write(folder.path().join("a.rules"), r#"regulation a rule r { when step "Ship" must step "Bill" }"#).unwrap();
    let (code, out, errors) = abide(folder.path(), &["fix", "--rules", "a.rules", "--apply"]);
    assert!(code == 0 && out.contains("22 of 22 violations"), "{out}{errors}");
}
