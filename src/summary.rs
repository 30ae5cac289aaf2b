//! The outcome of a run. Its serialised form is the published JSON.

use std::fmt;
use std::path::Path;

use itertools::Itertools;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::{Serialize, Serializer};

use crate::diagnostic::Diagnostic;
use crate::finding::{Assumption, CheckResult, Finding, Site, VariableUse, Verdict};
use crate::locale::Locale;
use crate::rules::Coverage;
use crate::source::Location;

/// The version of the JSON's shape.
const FORMAT: u32 = 1;
const MOST_FILES_NAMED: usize = 2;

/// The report of `abide check`. Fields may be added while `format` stays the same.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Report {
    #[schemars(extend("const" = FORMAT))]
    format: u32,
    /// The language of the messages.
    pub lang: Locale,
    pub models: Vec<ModelReport>,
    /// What each regulation of the run checks, and what it does not.
    pub coverage: Vec<Coverage>,
    /// Every failure was looked for, however many there are.
    pub all_findings: bool,
    /// The waivers that cover nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub idle_waivers: Vec<IdleWaiver>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Comparison>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ModelReport {
    #[schemars(extend("enum" = ["bpmn", "use-cases"]))]
    pub kind: &'static str,
    pub files: Vec<String>,
    /// Why it was not checked.
    #[serde(rename = "error", serialize_with = "as_text")]
    #[schemars(with = "Option<String>")]
    pub faults: Vec<Diagnostic>,
    /// The diagram has a structural error, so the other verdicts may change once that is mended.
    pub provisional: bool,
    pub results: Vec<CheckResult>,
    pub assumptions: Vec<Assumption>,
    /// Who reads, writes and removes each process variable: by name, then along the flow.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<VariableUse>,
}

/// A waiver that covers nothing.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct IdleWaiver {
    pub state: Idleness,
    pub check: String,
    pub message: String,
    /// In the file of waivers.
    pub location: Location,
    /// The violation that it no longer covers.
    pub fingerprint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Idleness {
    Expired,
    /// Its step has changed.
    Lapsed,
    /// Its violation is gone.
    Unused,
}

/// How a run differs from its baseline. The findings that both have are marked `known`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Comparison {
    pub fixed: Vec<Fixed>,
    /// The baseline was written without `--all-findings`, so it may have missed findings that now count as new.
    pub incomplete: bool,
}

/// A finding of the baseline that is gone.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Fixed {
    pub check: String,
    pub verdict: Verdict,
    pub fingerprint: String,
    pub element: Option<String>,
    pub site: Site,
}

impl fmt::Display for Fixed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { check, site, element, .. } = self;
        let step = if site.step.is_empty() { element.iter().join("") } else { format!("\"{}\"", site.step) };
        write!(out, "{check}  {}  {step}", site.file)
    }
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
        Self {
            format: FORMAT,
            lang: Locale::current(),
            models,
            coverage: Vec::new(),
            all_findings: false,
            idle_waivers: Vec::new(),
            baseline: None,
        }
    }

    /// As published in `schemas/report.schema.json`.
    pub fn schema() -> Schema {
        SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Self>()
    }

    #[must_use]
    pub fn covering(self, coverage: Vec<Coverage>) -> Self {
        Self { coverage, ..self }
    }

    pub fn results(&self) -> impl Iterator<Item = &CheckResult> {
        self.models.iter().flat_map(|model| &model.results)
    }

    /// Each finding, with its check.
    pub fn findings(&self) -> impl Iterator<Item = (&CheckResult, &Finding)> {
        self.results().flat_map(|result| result.findings.iter().map(move |finding| (result, finding)))
    }

    /// What the baseline knows does not count.
    pub fn outcome(&self) -> Outcome {
        match self.results().filter_map(CheckResult::new_verdict).min() {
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

    /// Its files, or where there are many, the folder that holds them.
    pub fn title(&self) -> String {
        if self.files.len() <= MOST_FILES_NAMED {
            return self.files.join(", ");
        }
        let holds_all = |folder: &&Path| self.files.iter().all(|file| Path::new(file).starts_with(folder));
        let folder = Path::new(&self.files[0]).ancestors().find(holds_all).filter(|it| !it.as_os_str().is_empty());
        tr!("{folder} ({count} files)", folder = folder.unwrap_or(Path::new(".")).display(), count = self.files.len())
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
