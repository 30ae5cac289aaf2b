//! The outcome of a run. Its serialised form is the published JSON.

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::diagnostic::Diagnostic;
use crate::finding::{Assumption, CheckResult, VariableUse, Verdict};
use crate::rules::Coverage;

/// The version of the JSON's shape.
const FORMAT: u32 = 1;

#[derive(Debug, Serialize)]
pub struct Report {
    format: u32,
    pub models: Vec<ModelReport>,
    /// What each regulation of the run checks, and what it does not.
    pub coverage: Vec<Coverage>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ModelReport {
    pub kind: &'static str,
    pub files: Vec<String>,
    /// Why it was not checked.
    #[serde(rename = "error", serialize_with = "as_text")]
    pub faults: Vec<Diagnostic>,
    /// The diagram has a structural error, so the other verdicts may change once that is mended.
    pub provisional: bool,
    pub results: Vec<CheckResult>,
    pub assumptions: Vec<Assumption>,
    /// Who reads, writes and removes each process variable: by name, then along the flow.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<VariableUse>,
}

/// What a run comes to, mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Clean,
    Open,
    Violated,
    Failed,
}

impl Report {
    pub fn new(models: Vec<ModelReport>) -> Self {
        Self { format: FORMAT, models, coverage: Vec::new() }
    }

    #[must_use]
    pub fn covering(self, coverage: Vec<Coverage>) -> Self {
        Self { coverage, ..self }
    }

    pub fn results(&self) -> impl Iterator<Item = &CheckResult> {
        self.models.iter().flat_map(|model| &model.results)
    }

    pub fn outcome(&self) -> Outcome {
        match self.results().map(|result| result.verdict).min() {
            _ if self.models.iter().any(|model| !model.faults.is_empty()) => Outcome::Failed,
            Some(Verdict::Violation) => Outcome::Violated,
            Some(Verdict::NeedsReview | Verdict::Unknown) => Outcome::Open,
            _ => Outcome::Clean,
        }
    }
}

impl ModelReport {
    pub fn new(kind: &'static str, files: Vec<String>) -> Self {
        Self {
            kind,
            files,
            faults: Vec::new(),
            provisional: false,
            results: Vec::new(),
            assumptions: Vec::new(),
            variables: Vec::new(),
        }
    }
}

impl Outcome {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Clean => 0,
            Self::Violated => 1,
            Self::Failed => 2,
            Self::Open => 3,
        }
    }
}

fn as_text<S: Serializer>(faults: &[Diagnostic], serializer: S) -> Result<S::Ok, S::Error> {
    (!faults.is_empty()).then(|| faults.iter().join("\n")).serialize(serializer)
}
