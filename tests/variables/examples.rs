//! The shipped applications, through the command line.

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

use crate::notation;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn run(folder: impl AsRef<Path>, arguments: &str) -> (i32, String) {
    let output = cargo_bin_cmd!("abide").current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// The exit code, and for each finding on a variable its check, variable, element and line of code.
fn anomalies(folder: impl AsRef<Path>) -> (i32, Vec<String>) {
    let (code, out) = run(folder, "check --only variables --format json");
    let report: Value = serde_json::from_str(&out).unwrap();
    let results = report["models"].as_array().unwrap().iter().flat_map(|model| model["results"].as_array().unwrap());
    let lines = results.flat_map(|result| {
        result["findings"].as_array().unwrap().iter().filter(|it| it["variable"].is_string()).map(move |it| {
            let file = it["code"]["file"].as_str().map(|file| Path::new(file).file_name().unwrap().display());
            let place = file.map_or(String::new(), |file| format!(" {file}:{}", it["code"]["line"]));
            format!("{} {} {}{place}", result["check"], it["variable"], it["element"]).replace('"', "")
        })
    });
    (code, lines.collect())
}

#[test]
fn the_camunda_7_application_has_a_typo_and_a_path_without_a_cost_centre() {
    let expected = [
        "variables/never-set acountNumber pay PayRefund.java:11",
        "variables/maybe-unset costCentre pay PayRefund.java:13",
        "variables/never-read accountNumber submitted Claims.java:16",
    ];
    assert_eq!(anomalies(format!("{ROOT}/examples/camunda7")), (1, expected.map(String::from).into()));
}

#[test]
fn the_camunda_8_application_drops_a_result() {
    let expected = [
        "variables/out-of-scope trackingCode notify Workers.java:18",
        "variables/never-read trackingCode book Workers.java:13",
    ];
    assert_eq!(anomalies(format!("{ROOT}/examples/camunda8")), (1, expected.map(String::from).into()));
}

#[test]
fn the_settings_name_sources_and_models_that_lie_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let model = notation::xml("a", "start > A > end\nstart: | <timerEventDefinition/>\nA: c:class=\"Work\"");
    let class = "class Work implements JavaDelegate { public void execute(DelegateExecution e) { e.getVariable(\"x\").toString(); } }";
    let settings = "[variables]\nsources = [\"code\"]\nmodels = [\"../drawn\"]";
    for (file, text) in [("drawn/a.bpmn", &*model), ("app/code/Work.java", class), ("app/abide.toml", settings)] {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    let app = folder.path().join("app");
    assert_eq!(anomalies(&app), (1, vec!["variables/never-set x A Work.java:1".to_owned()]));
    fs::remove_dir_all(app.join("code")).unwrap();
    let (code, out) = run(&app, "check");
    assert!(code == 2 && out.contains("code does not exist"), "{out}");
}

#[test]
fn a_diagram_that_only_describes_has_nothing_to_check() {
    let (code, out) = run(ROOT, "check examples/shop/complying/checkout.bpmn --only variables");
    assert!(code == 0 && out.contains("1 not triggered"), "{out}");
    assert!(!run(ROOT, "check examples/shop/complying/checkout.bpmn --format json").1.contains("variables/"));
}
