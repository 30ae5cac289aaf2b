//! The program as its users call it.

#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

mod bad_input;
mod examples;
mod help;
mod manual;
mod projects;

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

const ORDER: &str = "\
# Use case: Order

Main flow:

1. The customer enters her address.
2. The clerk checks the order.
3. The clerk ships the order.

Extensions:

- 1a. The order is urgent.
  - 1a1. Resume at step 3.
";

const CHECK_FIRST: &str = "\
regulation house \"House rules\"
rule check-first { when step \"The clerk ships the order\" must step \"The clerk checks the order\" first }
";

struct Output {
    code: i32,
    out: String,
    err: String,
}

impl Output {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    /// The checks with this verdict, over all models.
    fn checks(&self, verdict: &str) -> Vec<String> {
        let report = self.json();
        let results =
            report["models"].as_array().unwrap().iter().flat_map(|model| model["results"].as_array().unwrap());
        results
            .filter(|result| result["verdict"] == verdict)
            .map(|result| result["check"].as_str().unwrap().into())
            .collect()
    }
}

fn run_with(folder: &Path, arguments: &[&str], input: &str) -> Output {
    let mut command = cargo_bin_cmd!("abide");
    let output =
        command.current_dir(folder).env_remove("CLICOLOR_FORCE").args(arguments).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn run(folder: impl AsRef<Path>, arguments: &str) -> Output {
    run_with(folder.as_ref(), &arguments.split(' ').collect::<Vec<_>>(), "")
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}
