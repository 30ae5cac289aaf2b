//! The two ways in which settings describe names.

use std::fmt;

use regex::Regex;
use serde::Deserialize;

/// A regular expression that a whole name must match.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    written: String,
    pub(super) whole: Regex,
}

/// Names, in which `*` stands for any text.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Wildcards(Vec<String>);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        // On its own first, so that a stray bracket cannot pair with those put around it.
        let whole = Regex::new(&written).and_then(|_| Regex::new(&format!("^(?:{written})$"))).map_err(|error| {
            let text = error.to_string();
            let cause = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("this is no regular expression: {cause}")
        })?;
        Ok(Self { written, whole })
    }
}

impl Pattern {
    pub fn fits(&self, name: &str) -> bool {
        self.whole.is_match(name)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "'{}'", self.written)
    }
}

impl Wildcards {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn hold(&self, name: &str) -> bool {
        self.0.iter().any(|wildcard| crate::rules::wildcard_fits(wildcard, name))
    }
}
