//! Every message has its German.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;
use regex::Regex;

use crate::ROOT;

pub fn catalogue(file: &str) -> BTreeMap<String, String> {
    toml::from_str(&fs::read_to_string(Path::new(ROOT).join(file)).unwrap()).unwrap()
}

/// The English of each `tr!` in the sources.
fn messages() -> BTreeSet<String> {
    let (call, comment) =
        (Regex::new(r#"\btr!\(\s*"((?s:[^"\\]|\\.)*)""#).unwrap(), Regex::new(r"(?m)^\s*//.*").unwrap());
    let continuation = Regex::new(r"\\\r?\n\s*").unwrap();
    let files = ignore::Walk::new(Path::new(ROOT).join("src")).map(|entry| entry.unwrap().into_path());
    let mut messages = BTreeSet::new();
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")) {
        for found in call.captures_iter(&comment.replace_all(&fs::read_to_string(file).unwrap(), "")) {
            let literal = format!("\"{}\"", continuation.replace_all(&found[1], ""));
            messages.insert(serde_json::from_str(&literal).unwrap());
        }
    }
    messages
}

#[test]
fn the_catalogue_has_every_message_and_no_other() {
    let (messages, known) = (messages(), catalogue("locales/de.toml").into_keys().collect());
    assert!(messages.contains("Violations"));
    let (missing, stale) = (messages.difference(&known).join("\n"), known.difference(&messages).join("\n"));
    assert!(missing.is_empty() && stale.is_empty(), "add to locales/de.toml:\n{missing}\n\nremove from it:\n{stale}");
}

#[test]
fn each_translation_has_the_placeholders_of_its_message() {
    let braces = Regex::new(r"\{[^{}]*\}|[{}]").unwrap();
    let placeholders = |text: &str| braces.find_iter(text).map(|it| it.as_str().to_owned()).collect::<BTreeSet<_>>();
    let is_plain_name = Regex::new(r"^\{\w+\}$").unwrap();
    for (english, german) in catalogue("locales/de.toml") {
        assert_eq!(placeholders(&english), placeholders(&german), "{english}");
        assert!(
            !german.trim().is_empty() && placeholders(&english).iter().all(|it| is_plain_name.is_match(it)),
            "{english}"
        );
    }
}
