//! `abide check --format html`

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{between, folder, outcome, run, view};

const SHOP: &str = "check violating --rules appi --format html";

#[test]
fn the_same_files_give_the_same_bytes_wherever_they_lie() {
    let files = ["checkout.bpmn", "shop.md"]
        .map(|name| (name, fs::read_to_string(format!("examples/shop/violating/{name}")).unwrap()));
    let files = files.each_ref().map(|(name, text)| (*name, text.as_str()));
    let [one, other] = [(); 2].map(|()| run(folder(&files), "check --rules appi --format html"));
    assert!(one == other);
    assert!(
        outcome(&one, 0, "appi/purpose-notice")["findings"][0]["repair"].as_str().unwrap().contains("purpose of use")
    );
}

#[test]
fn only_its_own_script_and_style_are_allowed() {
    let page = run("examples/shop", SHOP);
    let hash = |opening, closing| STANDARD.encode(Sha256::digest(between(&page, opening, closing)));
    let (script, style) = (hash("<script type=\"module\">", "</script>"), hash("<style>", "</style>"));
    assert_eq!(
        between(&page, "\"Content-Security-Policy\" content=\"", "\""),
        format!(
            "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; base-uri 'none'; form-action 'none'"
        )
    );
}

#[test]
fn each_input_has_its_hash() {
    let read = |name: &str| fs::read_to_string(format!("tests/report/markup/{name}")).unwrap();
    let (model, rules, settings) = (read("labels.bpmn"), read("labels.rules"), "rules = [\"own.rules\", \"appi\"]\n");
    let project = folder(&[("a.bpmn", &model), ("own.rules", &rules), ("abide.toml", settings)]);
    let overview = view(&run(project, "check --format html"), "overview");
    let appi = fs::read_to_string("regulations/appi.rules").unwrap();
    for (file, role, text) in [
        ("a.bpmn", "model", &*model),
        ("own.rules", "rules", &rules),
        ("abide.toml", "settings", settings),
        ("appi", "shipped", &appi),
    ] {
        let input = overview["inputs"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["file"].as_str().unwrap().contains(file))
            .unwrap();
        let hash = Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).join("");
        assert_eq!([&input["role"], &input["sha256"]], [&json!(role), &json!(hash)], "{file}");
    }
    assert_eq!(overview["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn markup_in_labels_and_rules_stays_text() {
    let page = run("tests/report/markup", "check --rules labels.rules --format html");
    for markup in ["<script>", "<img", "<b>", "<a href", "<!-- ]]>"] {
        assert!(!page.contains(markup), "{markup}");
    }
    assert_eq!(["</script>", "</noscript>"].map(|tag| page.matches(tag).count()), [3, 1]);
    assert!(between(&page, "<noscript>", "</noscript>").contains("&lt;/script&gt;&lt;script&gt;"));
    let trace = &outcome(&page, 0, "labels/ban")["findings"][0]["trace"];
    assert_eq!(trace[1]["label"], "</script><script>document.title=1</script>");
}

#[test]
fn every_word_exists_in_both_languages_with_the_same_values() {
    let table = fs::read_to_string("src/report/html/wording.toml").unwrap();
    let table: BTreeMap<String, BTreeMap<String, String>> = toml::from_str(&table).unwrap();
    let values = |text: &str| {
        text.split('{').skip(1).map(|rest| rest.split('}').next().unwrap().to_owned()).collect::<BTreeSet<_>>()
    };
    for (key, entry) in &table {
        assert_eq!(entry.keys().join(" "), "de en", "{key}");
        assert_eq!(values(&entry["en"]), values(&entry["de"]), "{key}");
    }
    let script = abide::report::html::script();
    let asked = script.split("say(\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect_vec();
    assert!(asked.len() > 50);
    assert_eq!(asked.into_iter().filter(|key| !table.contains_key(*key)).collect_vec(), [""; 0]);
}
