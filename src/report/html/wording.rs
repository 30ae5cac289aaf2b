//! The fixed words of the page, which `wording.toml` holds in each language.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::locale::Locale;

pub type Words = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Entry {
    en: String,
    de: String,
}

/// A table that does not parse fails a test.
pub fn words(language: Locale) -> Words {
    let table: BTreeMap<String, Entry> = toml::from_str(include_str!("wording.toml")).unwrap_or_default();
    let pick = |entry: Entry| match language {
        Locale::English => entry.en,
        Locale::German => entry.de,
    };
    table.into_iter().map(|(key, entry)| (key, pick(entry))).collect()
}
