//! The `[checks]` tables of the settings, with the place where each key is written.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use crate::diagnostic::{Diagnostic, nearest};
use crate::source::Source;

/// By the name of the result that each table configures.
#[derive(Clone, Debug, Default)]
pub struct Configuration(pub(super) BTreeMap<String, Options>);

/// The keys of one table.
#[derive(Clone, Debug)]
pub struct Options {
    /// An error without a message, which underlines the table's name.
    place: Diagnostic,
    entries: BTreeMap<String, (Value, Diagnostic)>,
    asked: Vec<&'static str>,
}

type Table = BTreeMap<Spanned<String>, Value>;

#[derive(serde::Deserialize)]
struct File {
    #[serde(default)]
    checks: BTreeMap<Spanned<String>, Table>,
}

impl Configuration {
    /// Reads the tables of a settings file. Each key replaces the same key of the same table from an earlier file.
    pub fn add(&mut self, source: &Source) -> Result<(), Diagnostic> {
        let file: File = toml::from_str(source.text()).map_err(|error| {
            let help = "write a table for each check, as in [checks.\"consistency/timers\"]";
            source.toml_error(&error).with_help(help)
        })?;
        for (name, table) in file.checks {
            let place = source.error(name.span(), "");
            let options = self.0.entry(name.into_inner()).or_insert_with(|| Options { place, ..Options::default() });
            let entry =
                |(key, value): (Spanned<String>, _)| (key.get_ref().clone(), (value, source.error(key.span(), "")));
            options.entries.extend(table.into_iter().map(entry));
        }
        Ok(())
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { place: Diagnostic::new(""), entries: BTreeMap::new(), asked: Vec::new() }
    }
}

impl Options {
    /// A key that no one takes is an error in the settings.
    pub fn take<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>, Diagnostic> {
        self.asked.push(key);
        let Some((value, place)) = self.entries.get(key).cloned() else { return Ok(None) };
        value
            .try_into()
            .map(Some)
            .map_err(|error: toml::de::Error| Diagnostic { message: error.message().into(), ..place })
    }

    pub fn take_or_default<T: DeserializeOwned + Default>(&mut self, key: &'static str) -> Result<T, Diagnostic> {
        self.take(key).map(Option::unwrap_or_default)
    }

    /// `example` is a value as the user would write it.
    pub fn require<T: DeserializeOwned>(&mut self, key: &'static str, example: &str) -> Result<T, Diagnostic> {
        let missing = self.error(format!("this check needs the key '{key}'"));
        self.take(key)?.ok_or_else(|| missing.with_help(format!("add a line such as {key} = {example}")))
    }

    /// Whether the table has the key, which may be one of those that all checks share.
    pub fn gives(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// An error that points at the table.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), ..self.place.clone() }
    }

    pub(super) fn finish(self) -> Result<(), Diagnostic> {
        let mut left = self.entries.into_iter().filter(|(key, _)| !self.asked.contains(&key.as_str()));
        let Some((key, (_, place))) = left.next() else { return Ok(()) };
        let help = match nearest(&key, self.asked.iter().copied()).first() {
            Some(meant) => format!("did you mean '{meant}'?"),
            None => format!("it takes {}", self.asked.iter().format(", ")),
        };
        Err(Diagnostic { message: format!("this check has no key '{key}'"), ..place }.with_help(help))
    }
}
