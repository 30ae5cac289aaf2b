//! The examples inside a rule file.

use std::fmt;
use std::path::{Path, PathBuf};

use super::Fact;
use super::syntax::{Part, Syntax};
use crate::diagnostic::Diagnostic;
use crate::finding::Verdict;
use crate::source::Location;

/// A small model, and what some rules should say of it.
#[derive(Clone, Debug)]
pub struct Example {
    pub location: Location,
    /// The rule or exception that it stands in. Absent for an example of the whole regulation.
    pub owner: Option<String>,
    /// The gravest verdict of these rules counts.
    pub rules: Vec<String>,
    pub expected: Expectation,
    /// Settings for facts, by their index.
    pub given: Vec<(usize, bool)>,
    pub sample: Sample,
}

#[derive(Clone, Debug)]
pub enum Sample {
    /// Sentences or a use case, starting on the example's own line.
    Text(String),
    File(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expectation {
    Verdict(Verdict),
    /// No violation, and nothing left open.
    Passes,
}

const EXPECTATIONS: [(&str, Expectation); 9] = [
    ("violation", Expectation::Verdict(Verdict::Violation)),
    ("satisfied", Expectation::Verdict(Verdict::Satisfied)),
    ("needs-review", Expectation::Verdict(Verdict::NeedsReview)),
    ("non-violation", Expectation::Verdict(Verdict::NonViolation)),
    ("not-triggered", Expectation::Verdict(Verdict::NotTriggered)),
    ("excepted", Expectation::Verdict(Verdict::Excepted)),
    ("compensated", Expectation::Verdict(Verdict::Compensated)),
    ("manual", Expectation::Verdict(Verdict::Manual)),
    ("passes", Expectation::Passes),
];

impl Expectation {
    /// What may follow `example`.
    pub fn names() -> impl Iterator<Item = &'static str> {
        EXPECTATIONS.iter().map(|&(name, _)| name)
    }

    pub fn is_met_by(self, verdict: Verdict) -> bool {
        match self {
            Self::Verdict(expected) => verdict == expected,
            Self::Passes => !matches!(verdict, Verdict::Violation | Verdict::NeedsReview | Verdict::Unknown),
        }
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Verdict(verdict) => verdict.fmt(out),
            Self::Passes => out.write_str("a pass"),
        }
    }
}

impl Example {
    pub(super) fn read(
        part: &Part<'_>,
        owner: Option<&str>,
        rules: &[&str],
        facts: &[Fact],
    ) -> Result<Self, Diagnostic> {
        let (word, names) = (part.name(), EXPECTATIONS.map(|(name, _)| name));
        let expected = EXPECTATIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.text()));
        let &(_, expected) =
            expected.ok_or_else(|| word.unknown("verdict", names, &format!("write one of: {}", names.join(", "))))?;
        let setting = |setting: Part<'_>| {
            let (name, known) = (setting.name(), || facts.iter().map(|fact| fact.name.as_str()));
            let fact = known().position(|known| known.eq_ignore_ascii_case(name.text()));
            Ok((
                fact.ok_or_else(|| name.unknown("fact", known(), "declare it with 'fact'"))?,
                !setting.has(Syntax::kw_not),
            ))
        };
        let lines = part.child(Syntax::lines).map(|lines| lines.block(3));
        let text = lines.or_else(|| part.string()).unwrap_or_default();
        if text.trim().is_empty() {
            return Err(part.error("this example is empty", "write a sentence for each step"));
        }
        let beside = |name: &str| Path::new(&**part.source.name()).with_file_name("").join(name);
        Ok(Self {
            location: part.location(),
            owner: owner.map(str::to_owned),
            rules: rules.iter().map(|&name| name.to_owned()).collect(),
            expected,
            given: part.children(Syntax::setting).map(setting).collect::<Result<_, Diagnostic>>()?,
            sample: if part.has(Syntax::kw_file) { Sample::File(beside(text.trim())) } else { Sample::Text(text) },
        })
    }
}
