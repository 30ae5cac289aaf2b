//! A pattern as a German subordinate clause: "das Unternehmen die Person über den Verwendungszweck informiert".
//!
//! What `dictionaries/german.toml` lacks, such as a project's own terms, stays in English and in quotes.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::dictionary::Dictionary;
use super::pattern::Value;
use super::{Bindings, Pattern};
use crate::language::Case;
use crate::locale::Locale;

#[derive(Default, Deserialize)]
struct Vocabulary {
    verbs: FxHashMap<String, Verb>,
    /// By itself, then as nominative, accusative and dative.
    terms: FxHashMap<String, [String; 4]>,
}

#[derive(Deserialize)]
struct Verb {
    verb: String,
    object: Option<String>,
    target: Option<String>,
}

/// A file that does not parse fails a test.
static GERMAN: LazyLock<Vocabulary> =
    LazyLock::new(|| toml::from_str(include_str!("../../dictionaries/german.toml")).unwrap_or_default());

impl Dictionary {
    /// In the language of the run. A variable with no value is called by its own name.
    pub fn clause(&self, pattern: &Pattern, bindings: &Bindings) -> String {
        match Locale::current() {
            Locale::English => self.english(pattern, bindings),
            Locale::German => self.german(pattern, bindings),
        }
    }

    fn german(&self, pattern: &Pattern, bindings: &Bindings) -> String {
        let name = self.class(pattern.class).name.replace('-', " ");
        let known = GERMAN.verbs.get(&name);
        let verb = known.map_or_else(|| format!("die Handlung '{name}' ausführt"), |known| known.verb.clone());
        let government = |case| match case {
            Case::Actor => "nom",
            Case::Object => known.map_or("für acc", |known| known.object.as_deref().unwrap_or("acc")),
            Case::Target => known.and_then(|known| known.target.as_deref()).unwrap_or("an acc"),
            Case::Source => "von dat",
            Case::Instrument => "mit dat",
            Case::Purpose => "für acc",
            Case::Place => "in dat",
            Case::About => "über acc",
            Case::Time => "zu dat",
            Case::Attribute => "als nom",
        };
        let mut clauses = String::new();
        let mut phrase = |case: Case| {
            let words = match pattern.arguments.iter().find(|(filled, _)| *filled == case).map(|it| &it.1) {
                Some(Value::Variable { name, .. }) => value(name, bindings, government(case)),
                Some(Value::Term(term)) => declined(&self.term(*term).name, government(case), '\''),
                Some(Value::Quoted(words)) => format!("{}\"{words}\"", preposition(government(case))),
                Some(Value::Act(act)) => {
                    clauses += &format!(", dass {}", self.german(act, bindings));
                    return None;
                }
                None if case == Case::Actor && ["turn out", "rule out"].contains(&&*name) => "ein Schritt".to_owned(),
                None if case == Case::Actor => "jemand".to_owned(),
                None if case == Case::Object && government(case) == "acc" => "etwas".to_owned(),
                None => return None,
            };
            Some(words)
        };
        // Phrases without a preposition come first, and a dative before an accusative.
        let order = Case::IN_RULES
            .into_iter()
            .sorted_by_key(|&case| (case != Case::Actor, government(case).contains(' '), government(case) != "dat"));
        let phrases = order.filter_map(&mut phrase).join(" ");
        format!("{phrases} {verb}{clauses}")
    }
}

/// What a variable stands for, in the nominative.
pub(super) fn subject(variable: &str, bindings: &Bindings) -> String {
    value(variable, bindings, "nom")
}

/// The name of a term in the language of the run, without an article.
pub fn term_in_words(name: &str) -> &str {
    match Locale::current() {
        Locale::English => name,
        Locale::German => GERMAN.terms.get(name).map_or(name, |forms| &forms[0]),
    }
}

fn value(variable: &str, bindings: &Bindings, government: &str) -> String {
    match bindings.get(variable).filter(|entity| entity.is_stated()) {
        Some(entity) => declined(&entity.0, government, '"'),
        None => declined(&variable.replace(['-', '_'], " "), government, '\''),
    }
}

/// With the space after it.
fn preposition(government: &str) -> &str {
    government.trim_end_matches(|letter: char| letter != ' ')
}

fn declined(name: &str, government: &str, quote: char) -> String {
    let preposition = preposition(government);
    let Some([_, nominative, accusative, dative]) = GERMAN.terms.get(name) else {
        return format!("{preposition}{quote}{name}{quote}");
    };
    let words = match &government[preposition.len()..] {
        "acc" => accusative,
        "dat" => dative,
        _ => nominative,
    };
    let contractions =
        [("von dem ", "vom "), ("zu dem ", "zum "), ("zu der ", "zur "), ("in dem ", "im "), ("bei dem ", "beim ")];
    contractions.iter().fold(format!("{preposition}{words}"), |text, (long, short)| text.replace(long, short))
}
