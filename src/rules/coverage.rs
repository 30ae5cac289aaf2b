//! Which provisions of a regulation are checked, which take judgement, and which are left out.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Body, Regulation, Rule};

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
    /// "emergency (article 27(1))".
    pub fn citation(&self) -> String {
        match (&self.name, &self.article) {
            (Some(name), Some(article)) => format!("{name} (article {article})"),
            (None, Some(article)) => format!("article {article}"),
            (name, None) => name.clone().unwrap_or_default(),
        }
    }
}

impl Regulation {
    pub fn coverage(&self) -> Coverage {
        let entry = |rule: &Rule| Entry {
            name: Some(rule.name.clone()),
            article: rule.article.clone(),
            text: rule.summary.clone(),
            reading: rule.reading.clone(),
        };
        let is_manual = |rule: &&Rule| matches!(rule.body, Body::Manual);
        let exceptions = self.rules.iter().filter_map(Rule::norm).flat_map(|norm| &norm.exceptions);
        Coverage {
            name: self.name.clone(),
            title: self.title.clone(),
            edition: self.edition.clone(),
            checked: self.rules.iter().filter(|rule| !is_manual(rule)).map(entry).collect(),
            exceptions: exceptions.flat_map(|exception| &exception.citation).unique().cloned().collect(),
            manual: self.rules.iter().filter(is_manual).map(entry).collect(),
            left_out: self.left_out.clone(),
        }
    }
}

impl Coverage {
    /// "12 rules checked, 3 manual, 4 left out".
    pub fn counts(&self) -> String {
        let rules = if self.checked.len() == 1 { "rule" } else { "rules" };
        format!(
            "{} {rules} checked, {} manual, {} left out",
            self.checked.len(),
            self.manual.len(),
            self.left_out.len()
        )
    }
}
