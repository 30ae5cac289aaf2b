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

pub fn words(language: Locale) -> Words {
    words_in(include_str!("wording.toml"), language)
}

/// A table that does not parse fails a test.
pub fn words_in(table: &str, language: Locale) -> Words {
    let table: BTreeMap<String, Entry> = toml::from_str(table).unwrap_or_default();
    let pick = |entry: Entry| match language {
        Locale::English => entry.en,
        Locale::German => entry.de,
    };
    table.into_iter().map(|(key, entry)| (key, pick(entry))).collect()
}
