//! Hover, go to definition, and the outline.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::HOUSE;
use crate::editor::{Editor, assert_holds, span};

const PROJECT: [(&str, &str); 4] = [
    ("abide.toml", "dictionaries = [\"our words.terms\"]\nfacts.ours.insured = true"),
    ("our words.terms", "term coin\n  kinds: zorkmid = zm\n\nact mint(actor, object)\n  same: strike * anew\n"),
    ("house.rules", HOUSE),
    ("lib/shared.rules", "# 😀\r\ndefine cleared = once approve(_)\r\n"),
];

#[test]
fn hover_explains_what_is_under_the_cursor() {
    let cases: &[(&str, &[&str])] = &[
        ("rule a { when se|nd(_) forbidden }", &["send(actor, object, target)", "purpose", "**Also said as:** give, "]),
        ("rule a { when |transmit(_, ", &["send(actor, object, target)"]),
        ("rule a { when mint|(_) forbidden }", &["mint(actor, object)", "strike \\* anew"]),
        ("rule a { when pay(_, co|in) forbidden }", &["**Kinds:** zorkmid"]),
        ("rule a { when pay(_, z|m) forbidden }", &["zorkmid", "**Also said as:** zm", "**A kind of:** coin"]),
        ("rule a { when get(_, personal inf|ormation) forbidden }", &["**Kinds:** ", " more"]),
        ("rule |a { when pay(_) must approve(_) }", &["(obligation)", "When", "AG", "AF"]),
        ("extends \"house.rules\"\nexception e { lifts appr|ove-first when stated coin }", &["paid only after", "AG"]),
        ("rule |a { summary \"```\" when payy(_) forbidden }", &["````abide-rules\nrule a {"]),
        ("import \"lib/shared.rules\"\nrule a { when pay(_) unless cle|ared", &["define cleared = once approve(_)"]),
        ("regulation ours\nfact insured {}\nrule |a { when pay(_) unless insured forbidden }", &["set to true"]),
        ("rule a { when pay(_) mu|st not pay(_) }", &["never follows"]),
    ];
    let mut editor = Editor::start(&PROJECT);
    for (text, parts) in cases {
        assert_holds(editor.ask("hover", "a.rules", text)["contents"]["value"].as_str().unwrap_or(text), parts);
    }
    for text in ["# se|nd(_)", "rule a { summary \"mu|st\" }", "rule a {  |  }"] {
        assert_eq!(editor.ask("hover", "a.rules", text), Value::Null, "{text}");
    }
}

#[test]
fn definitions_are_found_in_every_file() {
    let cases = [
        ("define paid = pay(_)\nrule a { when pa|id forbidden }", "a.rules", "0:7-11"),
        ("import \"lib/shared.rules\"\nrule a { when pay(_) if cl|eared forbidden }", "lib/shared.rules", "1:7-14"),
        ("import \"lib/shared.rules\"\nrule a { if cl|eared and", "lib/shared.rules", "1:7-14"),
        ("import \"lib/sh|ared.rules\"", "lib/shared.rules", "0:0-0"),
        ("extends \"house.rules\"\noverride rule app|rove-first { summary \"\" }", "house.rules", "2:5-18"),
        ("extends \"house.rules\"\ndisable app|rove-first because \"\"", "house.rules", "2:5-18"),
        ("rule a { when mi|nt(_) forbidden }", "our words.terms", "3:4-8"),
        ("rule a { when pay(_, z|m) forbidden }", "our words.terms", "1:9-16"),
        ("terms {\n    term groat\n}\nrule a { when pay(_, gro|at) forbidden }", "a.rules", "1:9-14"),
        ("rule a { must send(?w|ho) when pay(?who) }", "a.rules", "0:34-38"),
    ];
    let mut editor = Editor::start(&PROJECT);
    for (text, file, place) in cases {
        let found = editor.ask("definition", "a.rules", text);
        let places = found.as_array().unwrap().iter().map(|it| (it["uri"].clone(), span(&it["range"])));
        assert_eq!(places.collect_vec(), [(json!(editor.uri(file)), place.to_owned())], "{text}");
    }
    assert_eq!(editor.ask("definition", "a.rules", "rule a { when se|nd(_) forbidden }"), json!([]));
}

#[test]
fn a_shipped_regulation_is_shown_as_a_copy_that_lasts_for_the_session() {
    let mut editor = Editor::start(&[]);
    let found = &editor.ask("definition", "a.rules", "extends appi\ndisable purpose-no|tice because \"\"")[0];
    let copy = url::Url::parse(found["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap();
    let line = found["range"]["start"]["line"].as_u64().unwrap() as usize;
    assert_holds(std::fs::read_to_string(&copy).unwrap().lines().nth(line).unwrap(), &["rule purpose-notice"]);
    assert!(copy.metadata().unwrap().permissions().readonly());
    editor.hang_up();
    assert!(!copy.exists());
}

#[test]
fn the_outline_lists_the_files_own_declarations_past_a_broken_one() {
    let mut editor = Editor::start(&PROJECT);
    editor.open(
        "a.rules",
        &format!("import \"lib/shared.rules\"\nfact f {{}}\nrule broken {{ wen\ndefine d = pay(_)\n{HOUSE}"),
    );
    let outline =
        editor.request("textDocument/documentSymbol", json!({"textDocument": {"uri": editor.uri("a.rules")}}));
    let line = |it: &Value| format!("{} {} {}", it["name"], span(&it["selectionRange"]), it["detail"]);
    let expected = [r#""f" 1:5-6 null"#, r#""d" 3:7-8 null"#, r#""approve-first" 6:5-18 "article 4""#];
    assert_eq!(outline["result"].as_array().unwrap().iter().map(line).collect_vec(), expected);
}
