//! Which provisions of a regulation are checked, which take judgement, and which are left out.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Body, Regulation, Rule};
use crate::locale::rule_text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Coverage {
    pub name: String,
    pub title: Option<String>,
    pub edition: Option<String>,
    pub checked: Vec<Entry>,
    pub exceptions: Vec<Entry>,
    pub manual: Vec<Entry>,
    pub left_out: Vec<Entry>,
}

/// One provision.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct Entry {
    /// Absent for a provision that never had a rule.
    pub name: Option<String>,
    pub article: Option<String>,
    /// Its summary, or why it is left out.
    pub text: Option<String>,
    #[serde(skip)]
    pub reading: Option<String>,
}

impl Entry {
    fn translated(&self) -> Self {
        let [text, reading] = [&self.text, &self.reading].map(|text| text.as_deref().map(rule_text));
        Self { text, reading, ..self.clone() }
    }

    /// "emergency (article 27(1))".
    pub fn citation(&self) -> String {
        match (&self.name, &self.article) {
            (Some(name), Some(article)) => tr!("{name} (article {article})", name, article),
            (None, Some(article)) => tr!("article {article}", article),
            (name, None) => name.clone().unwrap_or_default(),
        }
    }
}

impl Regulation {
    pub fn coverage(&self) -> Coverage {
        let entry = |rule: &Rule| Entry {
            name: Some(rule.name.clone()),
            article: rule.article.clone(),
            text: rule.summary.as_deref().map(rule_text),
            reading: rule.reading.as_deref().map(rule_text),
        };
        let is_manual = |rule: &&Rule| matches!(rule.body, Body::Manual);
        let exceptions = self.rules.iter().filter_map(Rule::norm).flat_map(|norm| &norm.exceptions);
        Coverage {
            name: self.name.clone(),
            title: self.title.as_deref().map(rule_text),
            edition: self.edition.as_deref().map(rule_text),
            checked: self.rules.iter().filter(|rule| !is_manual(rule)).map(entry).collect(),
            exceptions: exceptions.flat_map(|exception| &exception.citation).unique().map(Entry::translated).collect(),
            manual: self.rules.iter().filter(is_manual).map(entry).collect(),
            left_out: self.left_out.iter().map(Entry::translated).collect(),
        }
    }
}

impl Coverage {
    /// "12 rules checked, 3 manual, 4 left out".
    pub fn counts(&self) -> String {
        let (manual, left_out) = (self.manual.len(), self.left_out.len());
        match self.checked.len() {
            1 => tr!("1 rule checked, {manual} manual, {left_out} left out", manual, left_out),
            count => tr!("{count} rules checked, {manual} manual, {left_out} left out", count, manual, left_out),
        }
    }
}
