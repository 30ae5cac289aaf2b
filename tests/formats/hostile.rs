//! Markup, script, control characters and formulas in users' words stay text.

use crate::machines::rows;
use crate::{Project, abide, findings, list};

const LABELS: [&str; 8] = [
    "<script>alert(1)</script> ]]> <!-- &amp; \"q\"",
    "=HYPERLINK(\"x\",A1)",
    "+1;=2+3;\"@SUM(A1); -4",
    "＝1+1",
    "[click](1) {0} back\\",
    "[[ATTACHMENT|secret.txt]]",
    "\u{9b}31m \u{202e}txet",
    "\u{1b}[2J \u{7} \u{ffff}",
];

/// Each label is a step at which a rule fails, and the owner and reason of a waiver.
fn project(label: &str) -> Project {
    let quoted = label.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    // XML cannot hold the last label, so that one is seen in the waiver and the use case.
    let name = quoted.replace(['\u{1b}', '\u{7}', '\u{ffff}'], "");
    let model =
        crate::notation::xml("start > Ship > end").replace(" id=\"Ship\"", &format!(" id=\"Ship\" name=\"{name}\""));
    let project = Project::with("=a.bpmn", &model);
    project.write("b.bpmn", &model);
    project.write("c.md", &crate::use_case(&[&format!("The clerk sees {label}"), "Ship"]));
    let fingerprint = &project.fingerprints("house/check-first")[1];
    let (owner, reason) = (format!("--owner={label}"), format!("--reason={label}"));
    abide(&project.0, &["waive", "--finding", fingerprint, &owner, &reason, "--expires", "2999-01-01"]).assert(0, &[]);
    project
}

fn is_harmless(text: &str) -> bool {
    text.chars().all(|letter| matches!(letter, '\n' | '\r') || !(letter.is_control() || letter == '\u{202e}'))
}

#[test]
fn every_format_keeps_labels_as_text() {
    for (label, language) in LABELS.into_iter().zip(["en", "de"].into_iter().cycle()) {
        let project = project(label);
        let report = |format: &str| project.run(&format!("check --lang {language} --format {format}"));
        let is_printable = is_harmless(label);

        for text in [report("text").out, report("text -v").out, project.run("waive").out] {
            assert!(is_harmless(&text) && (!is_printable || text.contains(label)), "{text}");
        }
        assert_eq!(findings(&report("json").json(), "house/check-first")[1]["waiver"]["reason"], label);

        let junit = report("junit").out;
        let document = roxmltree::Document::parse(&junit).unwrap();
        let known = ["testsuites", "testsuite", "testcase", "failure", "skipped"];
        assert!(
            document
                .descendants()
                .all(|node| node.is_root() || node.is_text() || known.contains(&node.tag_name().name()))
        );
        assert!(is_harmless(&junit) && !junit.contains("[[ATTACHMENT|"), "{junit}");
        let is_whole = document.descendants().any(|node| node.text().is_some_and(|text| text.contains(label)));
        assert!(is_whole || !is_printable || label.contains("ATTACHMENT"), "{junit}");

        let csv = report("csv").out;
        assert!(is_harmless(&csv));
        for cell in rows(&csv).concat().iter().flat_map(|cell| cell.split(';')) {
            assert!(!cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '＝']), "{cell}");
        }

        for result in list(&report("sarif").json()["runs"][0]["results"]) {
            let text = result["message"]["text"].as_str().unwrap();
            let bare =
                ["\\\\", "\\[", "\\]", "{{", "}}"].iter().fold(text.to_owned(), |text, pair| text.replace(pair, ""));
            assert!(is_harmless(text) && !bare.contains(['[', ']', '{', '}']), "{text}");
        }
    }
}

#[test]
fn a_formula_is_still_legible_in_csv() {
    let rows = rows(&project(LABELS[1]).run("check --format csv").out);
    assert!(rows.iter().any(|row| row[0] == "'=a.bpmn" && row.contains(&format!("'{}", LABELS[1]))));
}
