//! What rules say outside acts: a term on its own, and whether one pattern takes in another.

use std::fmt;

use super::dictionary::{Dictionary, TermId};
use super::pattern::Value;
use super::spelling::key;
use super::{Entity, Pattern, Word};
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// A term of the dictionary, or a model's own words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Concept {
    pub(super) term: Option<TermId>,
    pub(super) written: String,
}

impl Concept {
    pub fn quoted(words: &str) -> Self {
        Self { term: None, written: words.to_owned() }
    }

    pub(super) fn is_quoted_in(&self, text: &str) -> bool {
        self.term.is_none() && format!(" {} ", key(text)).contains(&format!(" {} ", key(&self.written)))
    }
}

impl fmt::Display for Concept {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.term.is_some() { out.write_str(&self.written) } else { write!(out, "\"{}\"", self.written) }
    }
}

impl Entity {
    /// What a variable stands for if the words do not say.
    pub fn unstated() -> Self {
        Self("(unstated)".to_owned())
    }

    pub fn is_stated(&self) -> bool {
        *self != Self::unstated()
    }
}

impl Dictionary {
    pub fn concept(&self, name: &Word, source: &Source) -> Result<Concept, Diagnostic> {
        let term = self.term_named(&name.text, name.span.clone(), source)?;
        Ok(Concept { term: Some(term), written: name.text.clone() })
    }

    /// Whether every act that fits `narrow` also fits `broad`. `is_same` compares a variable of each, in that order.
    pub fn covers(&self, broad: &Pattern, narrow: &Pattern, is_same: &dyn Fn(&str, &str) -> bool) -> bool {
        let covers = |values: (&Value, &Value)| match values {
            (Value::Term(broad), Value::Term(narrow)) => self.is_kind_of(*narrow, *broad),
            (Value::Term(broad), Value::Variable { named_after, .. }) => *named_after == Some(*broad),
            (Value::Variable { name: broad, .. }, Value::Variable { name: narrow, .. }) => is_same(broad, narrow),
            (Value::Act(broad), Value::Act(narrow)) => self.covers(broad, narrow, is_same),
            (broad, narrow) => broad == narrow,
        };
        let is_met = |(case, wanted): &(_, Value)| {
            narrow.arguments.iter().any(|(other, given)| other == case && covers((wanted, given)))
        };
        broad.class == narrow.class && broad.arguments.iter().all(is_met)
    }
}
