//! The drawings, and the file that holds the HTML report. What its scripts make of it is tested in `tests/browser`.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a panic is a failed test")]

mod drawings;
mod evidence;
mod page;

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempfile::TempDir;

/// What the program prints. It must not fail, whatever its verdicts.
fn run(folder: impl AsRef<Path>, arguments: &str) -> String {
    let output = cargo_bin_cmd!("abide").current_dir(&folder).args(arguments.split(' ')).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1 | 3)), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn between<'a>(text: &'a str, opening: &str, closing: &str) -> &'a str {
    text.split_once(opening).unwrap().1.split_once(closing).unwrap().0
}

fn view(page: &str, id: &str) -> Value {
    serde_json::from_str(between(page, &format!("id=\"{id}\">"), "</script>")).unwrap()
}

/// The full result of a check on one model.
fn outcome(page: &str, model: usize, check: &str) -> Value {
    let place = view(page, "overview")["checks"].as_array().unwrap().iter().position(|it| it["name"] == check).unwrap();
    let results = view(page, &format!("model-{model}"))["results"].take();
    results.as_array().unwrap().iter().find(|it| it["check"] == place).unwrap().clone()
}
