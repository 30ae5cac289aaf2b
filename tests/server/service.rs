//! The REST service.

use std::io::{ErrorKind, Write};

use assert_cmd::cargo::cargo_bin_cmd;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::client::{Response, Served, posting, verdict};
use crate::notation::xml;
use crate::{APPROVE_FIRST, APPROVES, HOUSE, PAYS, RECEIVES, SOUND, STUCK, unapproved, use_case};

fn service() -> Served {
    Served::start(&[], &["--no-workbench"])
}

fn with_house(steps: &[&str], mut more: Value) -> Value {
    more["rules"] = json!(["house.rules"]);
    posting(&[("pay.md", &use_case(steps)), ("house.rules", HOUSE)], more)
}

#[test]
fn each_format_is_what_the_command_prints() {
    let served = unapproved();
    std::fs::remove_file(served.path("abide.toml")).unwrap();
    for (format, kind) in
        [("json", "/json"), ("sarif", "sarif"), ("junit", "xml"), ("csv", "csv"), ("html", "html"), ("text", "plain")]
    {
        for lang in ["en", "de"] {
            let response =
                served.post("/v1/check", &with_house(&[RECEIVES, PAYS], json!({"format": format, "lang": lang})));
            let mut command = cargo_bin_cmd!("abide");
            command.current_dir(served.path("")).env_remove("CLICOLOR_FORCE");
            let printed =
                command.args(["check", "--rules", "house.rules", "--format", format, "--lang", lang]).output();
            assert_eq!((response.status, response.header("abide-exit-code")), (200, "1"));
            assert!(response.header("content-type").contains(kind), "{format}");
            // SARIF may say where its root lies.
            let root = format!("{}/", served.path("").canonicalize().unwrap().display());
            assert_eq!(
                response.text,
                String::from_utf8(printed.unwrap().stdout).unwrap().replace(&root, "/"),
                "{format}"
            );
        }
    }
}

#[test]
fn a_file_can_be_the_body_or_come_as_bytes() {
    let served = service();
    let report = served.call("POST /v1/check?name=a.bpmn", xml(STUCK).as_bytes()).json();
    assert_eq!(verdict(&report, "soundness/option-to-complete"), "violation");
    let wide = format!("\u{feff}{}", use_case(&[PAYS])).encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    let files = json!([{"name": "pay.md", "base64": STANDARD.encode(wide)}, {"name": "h.rules", "text": HOUSE}]);
    assert_eq!(
        verdict(&served.post("/v1/check?rules=h.rules", &json!({"files": files})).json(), APPROVE_FIRST),
        "violation"
    );
}

#[test]
fn rules_that_are_kept_loaded_follow_every_text_that_went_into_them() {
    let (served, pay) = (service(), use_case(&[RECEIVES, "The manager blesses the invoice.", PAYS]));
    let check = |base: &str, terms: &str| {
        let files = [
            ("pay.md", &*pay),
            ("own.rules", "regulation own\nextends \"base.rules\"\n"),
            ("base.rules", base),
            ("our.terms", terms),
        ];
        let report = served.post("/v1/check", &posting(&files, json!({"rules": ["own.rules"]}))).json();
        verdict(&report, "own/approve-first").to_owned()
    };
    let (receiving, blessing) = (HOUSE.replace("approve(business", "get(business"), "act approve\n  same: bless\n");
    for _ in 0..2 {
        assert_ne!(check(HOUSE, ""), "satisfied");
        assert_eq!(check(HOUSE, blessing), "satisfied");
        assert_eq!(check(&receiving.replace("invoice) first", "invoice, _) first"), ""), "satisfied");
    }
}

#[test]
fn a_question_is_answered_in_words_or_parts_and_the_names_are_listed() {
    let served = service();
    let ask =
        |question: Value| served.post("/v1/query", &posting(&[("a.bpmn", &xml(STUCK))], json!({"question": question})));
    let never = ask(json!("does A always run?"));
    assert_eq!((&never.json()["answer"], never.header("abide-exit-code")), (&json!("no"), "1"));
    assert!(never.json()["findings"][0]["trace"].as_array().is_some_and(|run| !run.is_empty()));
    assert_eq!(ask(json!({"kind": "happens", "runs": "some", "happening": {"running": "A"}})).json()["answer"], "yes");
    assert_eq!(ask(Value::Null).json()["tasks"][1]["id"], "B");
    ask(json!("can Z run")).assert(422, "the model has no task");
    let two = [("a.bpmn", &*xml(STUCK)), ("b.bpmn", &*xml(SOUND))];
    served.post("/v1/query", &posting(&two, json!({}))).assert(422, "there are 2 models");
    served
        .post("/v1/query", &posting(&two, json!({"model": "b.bpmn", "question": "does A always run"})))
        .assert(200, "\"yes\"");
}

#[test]
fn the_files_that_fix_gives_pass_the_check() {
    let served = service();
    let fixed = served.post("/v1/fix", &with_house(&[RECEIVES, PAYS], json!({}))).json();
    assert!(fixed["diff"].as_str().unwrap().contains("+2. "), "{fixed}");
    let files = [("pay.md", fixed["files"][0]["text"].as_str().unwrap()), ("house.rules", HOUSE)];
    let report = served.post("/v1/check?rules=house.rules", &posting(&files, json!({}))).json();
    assert_eq!(verdict(&report, APPROVE_FIRST), "satisfied");
    served.call("POST /v1/fix?name=a.bpmn", b"<definitions").assert(422, "a.bpmn");
}

#[test]
fn bad_input_is_told_what_is_wrong_and_never_passes() {
    let (served, pay) = (service(), use_case(&[APPROVES, PAYS]));
    let model = ("pay.md", &*pay);
    for (body, status, part) in [
        (json!([1]), 400, "not the JSON expected"),
        (json!({"rule": ["gdpr"]}), 400, "unknown field `rule`"),
        (json!({"files": [{"name": "a.md"}]}), 400, "either 'text' or 'base64'"),
        (json!({"files": [{"name": "a.md", "base64": "%"}]}), 400, "is damaged"),
        (posting(&[model, model], json!({})), 400, "posted twice"),
        (json!({}), 422, "no model was posted"),
        (posting(&[model], json!({})), 422, "nothing to check"),
        (posting(&[model], json!({"rules": ["gpdr"]})), 422, "did you mean 'gdpr'"),
        (posting(&[model], json!({"max_seconds": -1})), 422, "not a length of time"),
        (posting(&[("a.bpmn", &xml(SOUND)), ("house.rules", HOUSE)], json!({})), 422, "posted, but not used"),
        (posting(&[model, ("abide.toml", "")], json!({})), 422, "would have no effect"),
        (posting(&[model, ("h.rules", "regulation h\nrule {")], json!({"rules": ["h.rules"]})), 422, "\"line\":2"),
    ] {
        served.post("/v1/check", &body).assert(status, part);
    }
    let broken = served.call("POST /v1/check?name=a.bpmn", b"<definitions");
    assert!(broken.header("abide-exit-code") == "2" && broken.json()["models"][0]["error"].is_string());
}

#[test]
fn while_one_request_runs_into_its_budget_others_are_answered() {
    let served =
        Served::start(&[], &["--no-workbench", "--jobs", "2", "--max-seconds", "6", "--max-nodes", "99999999"]);
    let branch = |at| format!("and1 > {} > and2", (0..20).map(|step| format!("T{at}x{step}")).format(" > "));
    let model = xml(&format!("start > and1  {}  and2 > end", (0..60).map(branch).format("  ")));
    // A formula with X cannot be reduced. The budget is that of all rules together.
    let rule = |at| format!("rule r{at} {{ holds AG(step \"T{at}x0\" -> EX EF AX EF step \"T{at}x19\") }}\n");
    let rules = format!("regulation slow\n{}", (0..60).map(rule).format(""));
    let body = posting(&[("a.bpmn", &model), ("slow.rules", &rules)], json!({"rules": ["slow.rules"], "lang": "de"}));
    let mut slow = served.begin("POST /v1/check", body.to_string().len());
    slow.write_all(body.to_string().as_bytes()).unwrap();

    for _ in 0..5 {
        let report = served.call("POST /v1/check?name=a.bpmn&lang=de", xml(STUCK).as_bytes()).json();
        assert_eq!(verdict(&report, "soundness/option-to-complete"), "violation");
    }
    slow.set_nonblocking(true).unwrap();
    assert_eq!(slow.peek(&mut [0]).map_err(|error| error.kind()), Err(ErrorKind::WouldBlock), "{}", {
        slow.set_nonblocking(false).unwrap();
        Response::read(slow).text
    });
    slow.set_nonblocking(false).unwrap();
    let response = Response::read(slow);
    assert_eq!((verdict(&response.json(), "slow/r59"), response.header("abide-exit-code")), ("unknown", "3"));
}
