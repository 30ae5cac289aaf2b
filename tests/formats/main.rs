//! Reports in every format and language, and living with their findings.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a failed unwrap is a failed test")]

mod baseline;
mod catalogue;
mod fingerprints;
mod german;
mod hostile;
mod machines;
#[allow(dead_code, reason = "only its XML is used here")]
#[path = "../bpmn/notation.rs"]
mod notation;
mod text;
mod waivers;
mod watch;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::cargo::cargo_bin_cmd;
use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

const HOUSE: &str = r#"regulation house "House rules"
rule approve-first article "4" {
  summary "An invoice is paid only after it has been approved."
  when pay(business, invoice)
  must approve(business, invoice) first
}
rule check-first { when step "Ship" must step "Check" first }
rule no-mail { when step "Leave" must not step "Mail" or step "Phone" }
"#;

const PAYS: &str = "The clerk pays the invoice.";

fn use_case(steps: &[&str]) -> String {
    let steps = steps.iter().zip(1..).map(|(step, number)| format!("{number}. {step}\n"));
    format!("# Use case: Pay\n\nMain flow:\n\n{}", steps.format(""))
}

struct Output {
    code: i32,
    out: String,
    err: String,
}

impl Output {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON: {}{}", self.out, self.err))
    }

    #[track_caller]
    fn assert(&self, code: i32, parts: &[&str]) {
        let said = format!("{}{}", self.out, self.err);
        assert_eq!(self.code, code, "{said}");
        parts.iter().for_each(|part| assert!(said.contains(part), "'{part}' is not in:\n{said}"));
    }
}

fn abide(folder: impl AsRef<Path>, arguments: &[&str]) -> Output {
    let output =
        cargo_bin_cmd!("abide").current_dir(folder).env_remove("CLICOLOR_FORCE").args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Those of one check, over all models.
fn findings(report: &Value, check: &str) -> Vec<Value> {
    let results = list(&report["models"]).iter().flat_map(|model| list(&model["results"]));
    results.filter(|result| result["check"] == check).flat_map(|result| list(&result["findings"])).cloned().collect()
}

/// A folder with the house rules.
struct Project(TempDir);

impl Project {
    fn with(file: &str, text: &str) -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("abide.toml", "rules = [\"house.rules\"]\n");
        project.write("house.rules", HOUSE);
        project.write(file, text);
        project
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "'{from}' is not in:\n{text}");
        self.write(file, &text.replacen(from, to, 1));
    }

    fn run(&self, arguments: &str) -> Output {
        abide(&self.0, &arguments.split(' ').collect_vec())
    }

    fn fingerprints(&self, check: &str) -> Vec<String> {
        let found = findings(&self.run("check --format json").json(), check);
        found.iter().map(|finding| finding["fingerprint"].as_str().unwrap().to_owned()).collect()
    }

    fn waive(&self, fingerprint: &str) {
        let arguments = format!("waive --finding {fingerprint} --owner Accounts --reason Trusted --expires 2999-12-31");
        self.run(&arguments).assert(0, &["Waived until 2999-12-31"]);
    }

    /// Waives all that a plain run shows of a check.
    fn waive_shown(&self, check: &str) {
        let shown = self.fingerprints(check);
        assert!(!shown.is_empty(), "{check} has no finding");
        shown.iter().for_each(|fingerprint| self.waive(fingerprint));
    }
}
