//! Bad input gets its file, its line and what to do; never a panic, and never a pass.

use crate::{CHECK_FIRST, ORDER, folder, run};

const BROKEN_XML: &str =
    "<definitions xmlns=\"http://www.omg.org/spec/BPMN/20100524/MODEL\">\n<process id=\"p\">\n</task>";

#[test]
fn each_kind_of_bad_input_is_explained() {
    let files = folder(&[
        ("order.md", ORDER),
        ("house.rules", CHECK_FIRST),
        ("broken.bpmn", BROKEN_XML),
        ("empty.bpmn", ""),
        ("empty.md", ""),
        ("empty.rules", ""),
        ("prose.md", "# Notes\n\nNothing happens here.\n"),
        ("jump.md", &ORDER.replace("at step 3", "at step 9")),
        ("typo.rules", &CHECK_FIRST.replace("must", "musst")),
        ("verb.rules", "regulation x\nrule r {\n  must notfy(_, _, _)\n}"),
        ("none/notes.txt", "No model."),
        ("set/abide.toml", "rules = []\nrulez = 1"),
        ("set/order.md", ORDER),
    ]);
    let cases: &[(&str, &[&str])] = &[
        ("broken.bpmn", &["broken.bpmn:3", "help:"]),
        ("empty.bpmn", &["empty.bpmn:1", "empty", "help:"]),
        ("empty.md --rules appi", &["empty.md:1", "this file is empty", "help:"]),
        ("prose.md --rules appi", &["prose.md:1", "holds no use case", "help:"]),
        ("jump.md --rules appi", &["jump.md:12", "9", "help:"]),
        ("missing.md --rules appi", &["missing.md does not exist", "check the path"]),
        ("none --rules appi", &["there is no model in none"]),
        ("order.md", &["there is nothing to check", "--rules appi"]),
        ("order.md --rules typo.rules", &["typo.rules:2", "did you mean 'must'?"]),
        ("order.md --rules verb.rules", &["verb.rules:3", "notify"]),
        ("order.md --rules empty.rules", &["empty.rules:1", "help:"]),
        ("order.md --rules missing.rules", &["missing.rules does not exist"]),
        ("order.md --rules api", &["did you mean 'appi'?"]),
        ("order.md --rules house.rules -o no/such/folder", &["cannot be written"]),
        ("set", &["abide.toml:2", "rulez"]),
    ];
    for (arguments, expected) in cases {
        let output = run(&files, &format!("check {arguments} --exit-zero"));
        assert_eq!(output.code, 2, "{arguments}: {}", output.out);
        assert!(expected.iter().all(|part| output.err.contains(part)), "{arguments}: {}", output.err);
        assert!(!output.out.contains("Satisfied"), "{arguments}");
    }
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let jump = ORDER.replace("at step 3", "at step 9");
    let files =
        folder(&[("order.md", ORDER), ("jump.md", &jump), ("broken.bpmn", BROKEN_XML), ("house.rules", CHECK_FIRST)]);
    let output = run(&files, "check --rules house.rules --format json");
    assert_eq!((output.code, output.checks("violation")), (2, vec!["house/check-first".into()]));
    let models = &output.json()["models"];
    assert!(models[0]["error"].as_str().unwrap().starts_with("broken.bpmn:3: "));
    assert!(models[1]["error"].as_str().unwrap().starts_with("jump.md:12: "));
    assert!(models[2]["error"].is_null() && models[2]["assumptions"].to_string().contains("jump.md are left out"));
}

#[test]
fn control_characters_in_a_model_do_not_reach_the_terminal() {
    let order = ORDER.replace("is urgent", "is \u{1b}[2Jurgent\u{202e}");
    let files = folder(&[("order.md", &order), ("house.rules", CHECK_FIRST)]);
    for command in ["check", "show"] {
        let output = run(&files, &format!("{command} order.md --rules house.rules"));
        assert!(output.out.contains("urgent") && !output.out.contains(['\u{1b}', '\u{202e}']), "{}", output.out);
    }
}

#[test]
fn a_limit_gives_unknown_and_not_a_pass() {
    let files = folder(&[("order.md", ORDER), ("house.rules", CHECK_FIRST)]);
    for limit in ["--max-nodes 2", "--max-seconds 0"] {
        let output = run(&files, &format!("check --rules house.rules --format json {limit}"));
        assert_eq!((output.code, output.checks("unknown")), (3, vec!["house/check-first".into()]), "{limit}");
    }
}
