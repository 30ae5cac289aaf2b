//! Tells which violations an edit has removed, and which it has brought in.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::finding::{Finding, Verdict};
use crate::source::Location;
use crate::summary::ModelReport;

/// For each edited use case file, the line that each of its lines was at first. A new line has 0.
pub type Origins = BTreeMap<Arc<str>, Arc<[u32]>>;

/// One finding of a violated check.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Violation {
    pub check: String,
    pub message: String,
    pub element: Option<String>,
    pub location: Option<Location>,
    #[serde(skip)]
    pub(super) key: Key,
}

/// What stays the same about a finding when elements move and steps are renumbered.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub check: String,
    file: Option<Arc<str>>,
    spot: Spot,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Spot {
    Element(Option<String>),
    Line(u32),
}

/// How two versions of the same models differ.
pub(super) struct Judgement {
    pub gone: Vec<Key>,
    pub new: Vec<Key>,
    /// How many checks that were settled now depend on a question.
    pub new_questions: usize,
}

/// Without the waived and the milder findings of the violated checks.
pub(super) fn violations(report: &ModelReport, origins: &Origins) -> Vec<Violation> {
    let violation = |(key, finding): (Key, &Finding)| Violation {
        check: key.check.clone(),
        message: finding.message.clone(),
        element: finding.element.clone(),
        location: finding.location.clone(),
        key,
    };
    let is_open = |(_, finding): &(Key, &Finding)| finding.verdict.is_none_or(|own| own == Verdict::Violation);
    findings(report, origins, Verdict::Violation).filter(is_open).map(violation).collect()
}

pub(super) fn findings<'r>(
    report: &'r ModelReport,
    origins: &Origins,
    verdict: Verdict,
) -> impl Iterator<Item = (Key, &'r Finding)> {
    let key = move |check: &str, finding: &Finding| {
        let spot = match &finding.location {
            Some(Location { file, line, .. }) if report.kind != "bpmn" => Spot::Line(
                origins.get(file).and_then(|lines| lines.get(*line as usize - 1)).map_or(*line, |&first| first),
            ),
            _ => Spot::Element(finding.element.clone()),
        };
        Key { check: check.to_owned(), file: finding.location.as_ref().map(|it| it.file.clone()), spot }
    };
    let results = report.results.iter().filter(move |result| result.verdict == verdict);
    results.flat_map(move |result| result.findings.iter().map(move |finding| (key(&result.check, finding), finding)))
}

/// `None` if the later version cannot be read, or leaves a check undecided that was decided.
pub(super) fn compare([before, after]: [(&[ModelReport], &Origins); 2]) -> Option<Judgement> {
    let newly = |verdict: Verdict, was: fn(Verdict) -> bool| {
        let results =
            before.0.iter().zip(after.0).flat_map(|(old, new)| new.results.iter().map(move |result| (old, result)));
        let was_so = |old: &ModelReport, check: &str| old.results.iter().any(|it| it.check == check && was(it.verdict));
        results.filter(|(old, new)| new.verdict == verdict && was_so(old, &new.check)).count()
    };
    let is_readable = before.0.len() == after.0.len() && after.0.iter().all(|report| report.faults.is_empty());
    if !is_readable || newly(Verdict::Unknown, |old| old != Verdict::Unknown) > 0 {
        return None;
    }
    let (old, new, open) =
        (all(before, Verdict::Violation), all(after, Verdict::Violation), all(after, Verdict::NeedsReview));
    // A violation that has only turned into a question is not gone. A question about another run was merely hidden.
    let is_in_doubt = |key: &Key, finding: &Finding| {
        let passes_failure = |other: &Finding| {
            finding.trace.last().is_none_or(|last| other.trace.iter().any(|step| step.label == last.label))
        };
        open.iter().any(|(other_key, other)| other_key == key && (other.trace.is_empty() || passes_failure(other)))
    };
    let lacks = |list: &[(Key, &Finding)], key: &Key| list.iter().all(|(other, _)| other != key);
    let gone = old.iter().filter(|(key, finding)| lacks(&new, key) && !is_in_doubt(key, finding));
    Some(Judgement {
        gone: gone.map(|(key, _)| key.clone()).collect(),
        new: new.iter().filter(|(key, _)| lacks(&old, key)).map(|(key, _)| key.clone()).collect(),
        new_questions: newly(Verdict::NeedsReview, |old| old > Verdict::Unknown),
    })
}

fn all<'r>((reports, origins): (&'r [ModelReport], &Origins), verdict: Verdict) -> Vec<(Key, &'r Finding)> {
    reports.iter().flat_map(|report| findings(report, origins, verdict)).collect()
}
