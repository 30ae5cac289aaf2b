//! All that is shown of one model: its results in full, and its drawings.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::Views;
use crate::finding::{Assumption, CheckResult, Evidence, Finding, TraceStep, VariableUse, Verdict};
use crate::report::drawing::{self, Passage, Sheet};

#[derive(Serialize)]
pub struct Detail<'a> {
    /// Those that have more to show than their verdict.
    results: Vec<Outcome<'a>>,
    assumptions: &'a [Assumption],
    variables: &'a [VariableUse],
    sheets: Vec<Picture>,
    /// The other models whose processes its runs pass through.
    calls: Vec<usize>,
}

#[derive(Serialize)]
struct Outcome<'a> {
    check: usize,
    verdict: Verdict,
    findings: Vec<Story<'a>>,
    exceptions: &'a [String],
    deadline_not_shown: Option<&'a str>,
    presumed: &'a [String],
    /// What is still open at other steps of a violated rule.
    outranked: Vec<&'a str>,
    triggers: &'a [Evidence],
    discharges: &'a [Evidence],
}

/// A finding, with how the tokens of its run move.
#[derive(Serialize)]
pub struct Story<'a> {
    #[serde(flatten)]
    finding: &'a Finding,
    /// One for each step of the trace.
    moves: Vec<Move<'a>>,
}

/// Whether the step is routine, what its tokens reach, and what they leave. A list is shorter than an object.
#[derive(Serialize)]
struct Move<'a>(bool, &'a [String], &'a [String]);

#[derive(Serialize)]
struct Picture {
    svg: String,
    title: String,
    file: Arc<str>,
    subject: String,
    is_arranged: bool,
    text: Vec<Passage>,
}

impl Views<'_> {
    /// Of the model at this place in the report.
    pub fn detail(&self, at: usize) -> Option<Detail<'_>> {
        let (report, model) = (self.report.models.get(at)?, self.models.get(at)?);
        let results =
            report.results.iter().map(|result| self.outcome(result)).filter(Outcome::has_substance).collect_vec();
        let steps =
            report.results.iter().flat_map(|result| &result.findings).flat_map(|it| &it.trace).map(|it| &it.location);
        let shown = results.iter().flat_map(|it| it.triggers.iter().chain(it.discharges)).map(|it| &it.location);
        let owners =
            steps.chain(shown).map(|location| &location.file).dedup().filter_map(|file| self.owners.get(&**file));
        Some(Detail {
            calls: owners.copied().filter(|&owner| owner != at).unique().collect(),
            results,
            assumptions: &report.assumptions,
            variables: &report.variables,
            sheets: drawing::sheets(model).into_iter().map(picture).collect(),
        })
    }

    fn outcome<'r>(&self, result: &'r CheckResult) -> Outcome<'r> {
        let provision = result.provision.as_ref();
        Outcome {
            check: self.place_of(result),
            verdict: result.verdict,
            findings: result.findings.iter().map(Story::new).collect(),
            exceptions: provision.map_or(&[], |it| &it.exceptions),
            deadline_not_shown: provision.and_then(|it| it.deadline_not_shown.as_deref()),
            presumed: provision.map_or(&[], |it| &it.presumed),
            outranked: provision.iter().flat_map(|it| &it.outranked).map(|it| it.message.as_str()).collect(),
            triggers: provision.map_or(&[], |it| &it.grounds.triggers),
            discharges: provision.map_or(&[], |it| &it.grounds.discharges),
        }
    }
}

impl<'a> Story<'a> {
    pub fn new(finding: &'a Finding) -> Self {
        Self { finding, moves: finding.trace.iter().map(movement).collect() }
    }
}

impl Outcome<'_> {
    fn has_substance(&self) -> bool {
        let lists = [
            self.findings.len(),
            self.exceptions.len(),
            self.presumed.len(),
            self.triggers.len(),
            self.discharges.len(),
        ];
        lists != [0; 5] || self.deadline_not_shown.is_some()
    }
}

fn movement(step: &TraceStep) -> Move<'_> {
    let tokens = step.tokens.as_deref();
    Move(step.routine, tokens.map_or(&[], |it| &it.reached), tokens.map_or(&[], |it| &it.left))
}

fn picture(sheet: Sheet) -> Picture {
    let svg = sheet.svg();
    let Sheet { title, file, subject, is_arranged, text, .. } = sheet;
    Picture { svg, title, file, subject, is_arranged, text }
}
