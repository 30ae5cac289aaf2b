//! Drafts: what is typed or dropped.

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use crate::client::Served;
use crate::notation::xml;
use crate::{APPROVE_FIRST, APPROVES, HOUSE, PAYS, RECEIVES, SOUND, STUCK, unapproved, use_case};

#[test]
fn a_draft_is_checked_at_once_and_written_only_when_saved() {
    let served = unapproved();
    let (saved, typed, named) = (served.read("pay.md"), use_case(&[APPROVES, PAYS]), json!({"name": "pay.md"}));
    served.edit("pay.md", &typed).assert(200, "");
    assert_eq!((served.state().verdict("pay.md", APPROVE_FIRST), &served.read("pay.md")), ("satisfied", &saved));
    served.post("/api/discard", &named).assert(200, "");
    assert_eq!(served.state().verdict("pay.md", APPROVE_FIRST), "violation");

    served.edit("pay.md", &typed).assert(200, "");
    assert_eq!(served.state().json["drafts"], json!(["pay.md"]));
    served.post("/api/save", &named).assert(200, "");
    assert_eq!((served.read("pay.md"), &served.state().json["drafts"]), (typed, &json!([])));
    assert_eq!(fs::read_dir(served.path("")).unwrap().count(), 3);
}

#[test]
fn half_typed_text_gives_an_error_and_no_verdict() {
    let served = unapproved();
    served.edit("house.rules", &HOUSE.replace("approve(", "aprove(")).assert(200, "");
    let state = served.state();
    assert_eq!((&state.json["faults"][0]["location"]["line"], state.verdict("pay.md", APPROVE_FIRST)), (&json!(4), ""));
    served.edit("house.rules", HOUSE).assert(200, "");
    assert_eq!(served.state().json["drafts"], json!([]));
    served.edit("pay.md", "# Use").assert(200, "");
    assert!(served.state().model("pay.md")["errors"].to_string().contains("holds no use case"));
}

#[test]
fn a_file_that_changed_since_it_was_read_is_never_overwritten() {
    let (served, theirs) = (unapproved(), use_case(&[RECEIVES]));
    let version = served.get("/api/file?name=pay.md").json()["version"].clone();
    served.write("pay.md", &theirs);
    served.post("/api/draft", &json!({"name": "pay.md", "version": version, "text": "x"})).assert(409, "has changed");

    for name in ["pay.md", "new.md"] {
        served.edit(name, &use_case(&[PAYS])).assert(200, "");
        served.write(name, "theirs");
        served.post("/api/save", &json!({"name": name})).assert(409, "has changed since it was read");
        assert_eq!(served.read(name), "theirs");
        served.get(&format!("/api/file?name={name}")).assert(200, PAYS);
    }
}

#[test]
fn a_repair_waits_for_the_draft_of_its_file() {
    let served = unapproved();
    served.edit("pay.md", &use_case(&[PAYS])).assert(200, "");
    served.post("/api/repair/apply", &served.target()).assert(409, "save or discard them first");
}

#[test]
fn an_edited_file_keeps_its_encoding_and_line_ends() {
    let served = Served::start(&[], &[]);
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    let declaration = "<?xml version='1.0' encoding='ISO-8859-1'?>";
    let latin = |rest: &[u8]| [declaration.as_bytes(), rest].concat();
    let cases: [(&str, Vec<u8>, &str, Vec<u8>); 6] = [
        ("crlf.md", b"a\r\nb\r\n".into(), "a\nnew\nb\n", b"a\r\nnew\r\nb\r\n".into()),
        ("cr.md", b"a\rb".into(), "a\nb\nc", b"a\rb\rc".into()),
        ("mixed.md", b"a\r\nb\nc\r\n".into(), "new\na\nb\nc\n", b"new\r\na\r\nb\nc\r\n".into()),
        ("mark.md", "\u{feff}é\n".into(), "è\n", "\u{feff}è\n".into()),
        ("wide.md", wide("\u{feff}é\r\n"), "é\nü\n", wide("\u{feff}é\r\nü\r\n")),
        ("latin.bpmn", latin(b"\xE9"), &format!("{declaration}éü"), latin(b"\xE9\xFC")),
    ];
    for (name, before, typed, after) in cases {
        served.write(name, before);
        served.edit(name, typed).assert(200, "");
        served.post("/api/save", &json!({"name": name})).assert(200, "");
        assert_eq!(fs::read(served.path(name)).unwrap(), after, "{name}");
    }
    served.write("damaged.md", b"caf\xE9");
    served.get("/api/file?name=damaged.md").assert(422, "not UTF-8");
}

#[test]
fn a_dropped_file_is_checked_with_the_folder_and_can_be_kept() {
    let (served, stuck) = (Served::start(&[("z.bpmn", &xml(SOUND))], &[]), xml(STUCK));
    served.post("/api/drop", &json!({"name": "a.bpmn", "base64": STANDARD.encode(&stuck)})).assert(200, "");
    assert_eq!(served.state().verdict("a.bpmn", "soundness/option-to-complete"), "violation");
    assert!(!served.path("a.bpmn").exists());
    served.post("/api/save", &json!({"name": "a.bpmn"})).assert(200, "");
    assert_eq!(served.read("a.bpmn"), stuck);
    served.undo().assert(200, "");
    assert!(!served.path("a.bpmn").exists() && served.state().model("a.bpmn").is_null());
}

#[test]
fn settings_and_rules_count_before_they_are_first_saved() {
    let served = Served::start(&[("pay.md", &use_case(&[PAYS]))], &[]);
    served.edit("house.rules", HOUSE).assert(200, "");
    assert!(
        served.state().json["files"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["name"] == "house.rules" && it["is_read"] == false)
    );
    served.edit("abide.toml", "rules = ['house.rules']").assert(200, "");
    assert_eq!(served.state().verdict("pay.md", APPROVE_FIRST), "violation");
}
