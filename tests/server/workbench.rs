//! Following the folder, and deciding about findings.

use std::fs;

use serde_json::{Value, json};

use crate::client::Served;
use crate::notation::xml;
use crate::{APPROVE_FIRST, APPROVES, HOUSE, PAYS, RECEIVES, SETTINGS, SOUND, STUCK, unapproved, use_case};

const COMPLETES: &str = "soundness/option-to-complete";

fn waiver(served: &Served, expires: &str) -> Value {
    let mut body = served.target();
    (body["owner"], body["reason"], body["expires"]) = (json!("Accounts"), json!("Trusted"), json!(expires));
    body
}

#[test]
fn a_saved_model_rule_or_setting_is_pushed_to_the_page() {
    let served = unapproved();
    let until = |verdict: &str| served.state_where(|state| state.verdict("pay.md", APPROVE_FIRST) == verdict);
    until("violation");
    served.write("pay.md", use_case(&[APPROVES, PAYS]));
    until("satisfied");
    served.write("house.rules", HOUSE.replace("when pay(", "when cancel("));
    until("not-triggered");
    served.write("abide.toml", "rules = [");
    let broken = until("");
    assert_eq!(
        (&broken.json["faults"][0]["location"]["file"], &broken.json["overview"]["models"]),
        (&json!("abide.toml"), &json!([]))
    );
    served.write("abide.toml", SETTINGS);
    until("not-triggered");
    fs::remove_file(served.path("pay.md")).unwrap();
    until("");
}

#[test]
fn a_model_that_did_not_change_follows_the_process_that_it_calls() {
    let (caller, callee) =
        (xml("process1 { start > call1[calls=process2] > end }"), |body| xml(&format!("process2 {{ {body} }}")));
    let served = Served::start(&[("a.bpmn", &caller), ("z.bpmn", &xml(SOUND))], &[]);
    let until = |verdict: &str| served.state_where(|state| state.verdict("a.bpmn", COMPLETES) == verdict);
    until("satisfied");
    for _ in 0..2 {
        served.write("b.bpmn", callee(STUCK));
        until("violation");
        served.write("b.bpmn", callee(SOUND));
        until("satisfied");
    }
    served.write("b.bpmn", callee(STUCK));
    let state = until("violation");
    let titles: Vec<_> = state.json["overview"]["models"].as_array().unwrap().iter().map(|it| &it["title"]).collect();
    assert_eq!(titles, ["a.bpmn", "b.bpmn", "z.bpmn"]);
    fs::remove_file(served.path("b.bpmn")).unwrap();
    until("satisfied");
}

#[test]
fn a_called_process_has_the_verdict_that_check_gives_it() {
    let rules = r#"regulation house rule approve-first { when step "pay" must step "approve" first }"#;
    let [caller, callee] =
        ["process1 { start > approve > call1[calls=process2] > end }", "process2 { start > pay > end }"].map(xml);
    let files = [("abide.toml", SETTINGS), ("house.rules", rules), ("a.bpmn", &caller), ("b.bpmn", &callee)];
    let served = Served::start(&files, &[]);
    assert_eq!(served.state().verdict("b.bpmn", APPROVE_FIRST), "needs-review");
    fs::remove_file(served.path("a.bpmn")).unwrap();
    served.state_where(|state| state.verdict("b.bpmn", APPROVE_FIRST) == "violation");
}

#[test]
fn an_answer_settles_its_question_and_can_be_taken_back() {
    let rules = HOUSE.replace("\nrule", "\nterms {\n  act approve\n    maybe: eyeball\n}\nrule");
    let pay = use_case(&["The clerk eyeballs the invoice.", PAYS]);
    let served =
        Served::start(&[("abide.toml", SETTINGS), ("house.rules", &rules), ("pay.md", &pay)], &["--lang", "de"]);
    let [shown, question]: [String; 2] =
        serde_json::from_value(served.state().model("pay.md")["questions"][0]["asks"][0].clone()).unwrap();
    assert_ne!(shown, question);
    served.post("/api/answer", &json!({"question": "Is it?", "yes": true})).assert(404, "no open question");
    for (yes, verdict) in [(true, "satisfied"), (false, "violation")] {
        served.post("/api/answer", &json!({"question": question, "yes": yes})).assert(200, "");
        assert_eq!(served.state().verdict("pay.md", APPROVE_FIRST), verdict);
        assert!(served.read("abide-answers.toml").contains(&question));
        served.undo().assert(200, "");
        assert_eq!(served.state().verdict("pay.md", APPROVE_FIRST), "needs-review");
        assert!(!served.path("abide-answers.toml").exists());
    }
    served.undo().assert(422, "nothing to undo");
}

#[test]
fn a_waiver_is_added_to_the_file_as_it_was_written() {
    let (served, start) = (unapproved(), "\u{feff}# Ours\r\nformat = 1\r\n");
    served.write("abide-waivers.toml", start);
    served.state_where(|state| state.json["files"].to_string().contains("abide-waivers.toml"));
    served.post("/api/waive", &waiver(&served, "2001-01-01")).assert(422, "in the past");
    served.post("/api/waive", &waiver(&served, "2999-12-31")).assert(200, "");
    assert_eq!(served.state().verdict("pay.md", APPROVE_FIRST), "waived");
    let saved = served.read("abide-waivers.toml");
    assert!(saved.starts_with(start) && saved.contains("owner = \"Accounts\"\r\n"), "{saved:?}");
}

#[test]
fn a_repair_mends_only_its_finding_and_undo_restores_every_byte() {
    let rules =
        format!("{HOUSE}rule record-after {{\n  when pay(business, invoice)\n  must record(business, invoice)\n}}\n");
    let pay = use_case(&[RECEIVES, PAYS]).replace('\n', "\r\n");
    let served = Served::start(&[("abide.toml", SETTINGS), ("house.rules", &rules), ("pay.md", &pay)], &[]);
    let offer = served.post("/api/repair/seek", &served.target()).json();
    assert!(offer["edits"][0].as_str().unwrap().contains("approves") && served.read("pay.md") == pay, "{offer}");
    served.post("/api/repair/apply", &served.target()).assert(200, "");
    let state = served.state();
    assert_eq!(
        [APPROVE_FIRST, "house/record-after"].map(|check| state.verdict("pay.md", check)),
        ["satisfied", "violation"]
    );
    assert!(!served.read("pay.md").replace("\r\n", "").contains('\n'));
    served.undo().assert(200, "");
    assert_eq!(served.read("pay.md"), pay);
}

#[test]
fn nothing_is_decided_about_a_state_that_has_passed() {
    let served = unapproved();
    let (target, waiver, newer) = (served.target(), waiver(&served, "2999-12-31"), use_case(&[PAYS]));
    served.write("pay.md", &newer);
    // Whether or not the server has noticed yet.
    served.post("/api/repair/apply", &target).assert(409, "has changed");
    served.state_where(|state| state.revision != target["revision"]);
    served.post("/api/waive", &waiver).assert(409, "has changed");
    assert_eq!((served.read("pay.md"), served.path("abide-waivers.toml").exists()), (newer, false));
}

#[test]
fn undo_leaves_alone_what_someone_has_changed_since() {
    let served = unapproved();
    served.post("/api/repair/apply", &served.target()).assert(200, "");
    let theirs = use_case(&[RECEIVES]);
    served.write("pay.md", &theirs);
    served.state_where(|state| state.verdict("pay.md", APPROVE_FIRST) == "not-triggered");
    served.undo().assert(409, "pay.md has changed since it was read");
    assert_eq!(served.read("pay.md"), theirs);
}

#[test]
fn an_answer_to_a_question_comes_with_the_tokens_of_its_run() {
    let served = Served::start(&[("a.bpmn", &xml(STUCK))], &[]);
    let body = json!({"revision": served.state().revision, "model": "a.bpmn", "question": "can A run"});
    let finding = &served.post("/api/query", &body).json()["findings"][0];
    let moves = finding["moves"].as_array().unwrap();
    assert_eq!(moves.len(), finding["trace"].as_array().unwrap().len());
    assert!(moves.iter().any(|it| it[1] != json!([])), "{finding}");
}
