//! What a check concludes. Every analysis produces these types and every report format reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::source::Location;

/// The answer of one check on one model, gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Violation,
    /// The answer depends on an uncertain reading of the model.
    NeedsReview,
    /// A stated limit was reached first.
    Unknown,
    /// A permission or exemption goes unused.
    NonViolation,
    Warning,
    /// A violation that a waiver covers.
    Waived,
    /// The rule is broken, but its own remedy always follows.
    Compensated,
    Satisfied,
    /// The situation occurs only under an exception.
    Excepted,
    /// The provision takes human judgement.
    Manual,
    /// The situation never occurs. Not a pass.
    NotTriggered,
}

impl Verdict {
    /// Whether someone should act on it.
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Violation | Self::NeedsReview | Self::Unknown | Self::Warning)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// One check on one model.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct CheckResult {
    /// `REGULATION/RULE`, `soundness/NAME` or `structure/NAME`.
    pub check: String,
    #[serde(flatten)]
    pub provision: Option<Provision>,
    pub verdict: Verdict,
    /// A violation has at least one.
    pub findings: Vec<Finding>,
}

impl CheckResult {
    /// A check can hold findings that are milder than itself, such as one waived violation beside another.
    pub fn verdict_of(&self, finding: &Finding) -> Verdict {
        finding.verdict.unwrap_or(self.verdict)
    }

    /// The verdict without the findings that the baseline knows. `None` if it knows them all.
    pub fn new_verdict(&self) -> Option<Verdict> {
        let new = self.findings.iter().filter(|finding| !finding.known).map(|finding| self.verdict_of(finding));
        new.chain(self.findings.is_empty().then_some(self.verdict)).min()
    }
}

/// The rule behind a compliance result.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Provision {
    pub regulation: String,
    pub edition: Option<String>,
    pub article: Option<String>,
    pub modality: &'static str,
    pub summary: Option<String>,
    /// How the rule interprets the provision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<String>,
    /// The cited exceptions under which the situation occurs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exceptions: Vec<String>,
    /// A deadline for which the model states no time, so that only the duty to act was checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline_not_shown: Option<String>,
    /// The standing facts that the verdict takes as true or false because nothing tells.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub presumed: Vec<String>,
    /// What is still open at other steps of a violated rule. It comes up once the violations are waived or known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outranked: Vec<Finding>,
    /// Only where the rule holds, and evidence was asked for.
    #[serde(skip)]
    pub grounds: Grounds,
}

/// Why a rule holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grounds {
    /// The steps at which some run brings the situation about.
    pub triggers: Vec<Evidence>,
    /// The steps that do what is demanded, in some run that triggers the rule.
    pub discharges: Vec<Evidence>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Finding {
    pub message: String,
    /// The BPMN id, or the use case and step number.
    pub element: Option<String>,
    pub location: Option<Location>,
    /// The process variable that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    /// The line of Java, or of a script, form or decision, where that is not the element's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Location>,
    /// All the elements involved, where there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<String>,
    /// A real run from the model's start, with every step listed each time it starts.
    pub trace: Vec<TraceStep>,
    /// Who or what each variable of the rule stands for.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub bindings: BTreeMap<String, String>,
    /// Why steps were taken for the acts that the rule names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub matches: Vec<Evidence>,
    /// What a person must answer to settle a `needs-review`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<String>,
    /// The English of `questions`, under which answers are saved. Empty in an English report.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub english_questions: Vec<String>,
    /// The part of the diagram that causes a soundness error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<Pattern>,
    /// An edit after which the finding is gone, and no new violation has appeared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repair: Option<String>,
    /// Its own verdict, where that may differ from the verdict of its check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The same in every run, whatever the language, the line numbers and the current folder.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<Site>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waiver: Option<Grant>,
    /// The baseline has it too, so it does not fail the run.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub known: bool,
    /// What else tells it from another failure of its check at its element, in words of no language.
    #[serde(skip)]
    pub particulars: Vec<String>,
    /// It stands for every failure of its check, so any edit of the model may make it another one.
    #[serde(skip)]
    pub is_of_whole_model: bool,
    /// For a forbidden step, the steps after which it is forbidden.
    #[serde(skip)]
    pub triggers: Vec<Trigger>,
    /// For a missed deadline, how many seconds the slowest run takes.
    #[serde(skip)]
    pub slowest: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    pub element: String,
    pub location: Location,
}

/// What a finding is about, as waivers and baselines remember it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Site {
    /// The model's file, from the project's root.
    pub file: String,
    /// The words of the step.
    pub step: String,
    /// A digest that changes when the step does.
    pub seal: String,
    #[serde(flatten)]
    pub extent: Extent,
}

/// How far a violation goes. It may shrink under a waiver or a baseline, but not grow.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Extent {
    /// For a forbidden step, a digest of each step after which it is forbidden.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub triggers: Option<BTreeSet<String>>,
    /// For a missed deadline, how many seconds the slowest run takes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<u64>,
}

impl Extent {
    /// What was saved without triggers or seconds holds for any.
    pub fn takes_in(&self, other: &Self) -> bool {
        self.triggers.iter().zip(&other.triggers).all(|(own, other)| own.is_superset(other))
            && self.seconds.zip(other.seconds).is_none_or(|(own, other)| own >= other)
    }
}

/// Who accepts a violation, why, and for how long.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Grant {
    pub owner: String,
    pub reason: String,
    /// The last day on which it counts, in UTC.
    #[schemars(with = "String", extend("format" = "date"))]
    pub expires: jiff::civil::Date,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Pattern {
    pub kind: PatternKind,
    /// The nodes that disagree, then the nodes and flows between them.
    pub elements: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PatternKind {
    EmptySiphon,
    AndXorHandle,
    XorAndHandle,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct TraceStep {
    pub element: String,
    pub label: String,
    pub location: Location,
    /// What the step means for the finding, such as "triggers the rule".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// A gateway or an unnamed event: reports for people leave it out unless it has a note.
    #[serde(skip)]
    pub routine: bool,
    /// Only where evidence was asked for.
    #[serde(skip)]
    pub tokens: Option<Box<Tokens>>,
}

/// The flows and activities that gain and lose a token, from the start of one step to the start of the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tokens {
    pub reached: Vec<String>,
    pub left: Vec<String>,
}

/// One step, read as one act of a rule.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Evidence {
    pub element: String,
    pub label: String,
    pub location: Location,
    /// The act as the rule writes it.
    pub act: String,
    pub certain: bool,
    /// The step would meet the demand, but the failing run does not pass it in time.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub elsewhere: bool,
    pub reasons: Vec<String>,
}

/// One element's access to one process variable.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct VariableUse {
    pub variable: String,
    pub element: String,
    pub label: String,
    pub kind: UseKind,
    /// In the model, or in the code, form or decision behind the element.
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UseKind {
    Read,
    Write,
    Remove,
}

impl fmt::Display for UseKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// Something that the model does not say, and that the verdicts take for granted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Assumption {
    pub message: String,
    pub location: Option<Location>,
}

impl Finding {
    /// Each question as it is shown, and as its answer is saved.
    pub fn questions_with_keys(&self) -> impl Iterator<Item = (&String, &String)> {
        self.questions.iter().enumerate().map(|(at, shown)| (shown, self.english_questions.get(at).unwrap_or(shown)))
    }
}

impl fmt::Display for Grant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { owner, reason, expires } = self;
        out.write_str(&tr!("Waived by {owner} until {expires}: {reason}", owner, expires, reason))
    }
}

/// Words that open a sentence.
pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
