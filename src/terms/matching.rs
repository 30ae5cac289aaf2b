//! The outcome of comparing an act in a rule with a step in a model.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::locale::{Locale, in_english};

/// One act of one step that fits a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// The index of the step's wording.
    pub step: usize,
    /// Which of the step's acts, in the order that they are performed.
    pub act: usize,
    /// The bindings that the search started from, and those that this act adds.
    pub bindings: Bindings,
    /// Who exactly each variable stood for in this act: the lane or the clerk, where `bindings` has the business.
    pub roles: Bindings,
    /// Why each phrase matched, for people.
    pub reasons: Vec<Arc<str>>,
    /// The match holds only if the answer to each of these is yes. Empty if it is certain.
    pub doubts: Vec<Doubt>,
}

/// The value of each variable, by its name without the `?`.
pub type Bindings = BTreeMap<String, Entity>;

/// A party or a thing in a model, under the one name that all its mentions share.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity(pub String);

/// A yes-or-no question for a person. The same words are the same question, wherever they arise.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Doubt {
    english: String,
    /// In the language of the run, unless that is English.
    translated: Option<String>,
}

impl Doubt {
    /// `words` makes the whole question, and is called once for each language.
    pub fn new(words: impl Fn() -> String) -> Self {
        Self { english: in_english(&words), translated: (Locale::current() != Locale::English).then(words) }
    }

    /// What its answer is saved under, whatever the language.
    pub fn english(&self) -> &str {
        &self.english
    }
}

impl From<String> for Doubt {
    fn from(english: String) -> Self {
        Self { english, translated: None }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.translated.as_ref().unwrap_or(&self.english))
    }
}
