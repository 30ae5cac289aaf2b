//! What the first page needs of all models. It stays small, since it is read as the page opens.

use itertools::Itertools;
use serde::Serialize;

use super::questions::{self, Question};
use super::wording::{Words, words};
use super::{Digest, Views};
use crate::finding::{CheckResult, Grant, Verdict};
use crate::report::{ModelReport, wording};
use crate::rules::Coverage;
use crate::source::Location;
use crate::summary::{Comparison, IdleWaiver};

#[derive(Serialize)]
pub struct Overview<'a> {
    version: &'static str,
    pub(super) words: Words,
    /// Those that occur, gravest first.
    verdicts: Vec<Verdict>,
    checks: Vec<Check<'a>>,
    models: Vec<Summary<'a>>,
    coverage: &'a [Coverage],
    inputs: &'a [Digest],
    repairs_sought: bool,
    idle_waivers: &'a [IdleWaiver],
    baseline: &'a Option<Comparison>,
}

/// What is the same in all results of a check.
#[derive(Serialize)]
struct Check<'a> {
    name: &'a str,
    summary: Option<String>,
    #[serde(flatten)]
    rule: Option<Rule<'a>>,
}

#[derive(Serialize)]
struct Rule<'a> {
    regulation: &'a str,
    edition: &'a Option<String>,
    article: &'a Option<String>,
    modality: &'a str,

    reading: &'a Option<String>,
}

#[derive(Serialize)]
struct Summary<'a> {
    kind: &'a str,
    title: String,
    files: &'a [String],
    errors: Vec<String>,
    provisional: bool,
    /// For each check, 0 if it was not made, or else its place in `Overview::verdicts`, counted from 1.
    cells: Vec<usize>,
    headlines: Vec<Headline<'a>>,
    questions: Vec<Question<'a>>,
}

/// The findings of a result that share a verdict, by the first of them that is new.
#[derive(Serialize)]
struct Headline<'a> {
    check: usize,
    verdict: Verdict,
    message: &'a str,
    location: &'a Option<Location>,
    finding: usize,
    waiver: &'a Option<Grant>,
    count: usize,
    /// How many of them the baseline lacks.
    new: usize,
    /// Each of its findings is listed under a question.
    is_asked: bool,
}

impl Views<'_> {
    pub fn overview(&self) -> Overview<'_> {
        let verdicts = self.report.results().map(|result| result.verdict);
        let verdicts =
            verdicts.chain(self.report.findings().filter_map(|it| it.1.verdict)).unique().sorted().collect_vec();
        Overview {
            version: env!("CARGO_PKG_VERSION"),
            words: words(self.report.lang),
            checks: self.checks.values().map(|result| check(result)).collect(),
            models: self.report.models.iter().map(|model| self.summary(model, &verdicts)).collect(),
            verdicts,
            coverage: &self.report.coverage,
            inputs: &self.circumstances.inputs,
            repairs_sought: self.circumstances.repairs_sought,
            idle_waivers: &self.report.idle_waivers,
            baseline: &self.report.baseline,
        }
    }

    fn summary<'m>(&self, model: &'m ModelReport, verdicts: &[Verdict]) -> Summary<'m> {
        let mut cells = vec![0; self.checks.len()];
        for result in &model.results {
            cells[self.place_of(result)] = verdicts.partition_point(|&verdict| verdict <= result.verdict);
        }
        let headlines = model.results.iter().flat_map(|result| headlines(self.place_of(result), result));
        Summary {
            kind: model.kind,
            title: model.title(),
            files: &model.files,
            errors: model.faults.iter().map(ToString::to_string).collect(),
            provisional: model.provisional,
            cells,
            headlines: headlines.collect(),
            questions: questions::of(model.results.iter().map(|result| (self.place_of(result), result))),
        }
    }
}

fn check(result: &CheckResult) -> Check<'_> {
    let rule = result.provision.as_ref().map(|it| Rule {
        regulation: &it.regulation,
        edition: &it.edition,
        article: &it.article,
        modality: it.modality,

        reading: &it.reading,
    });
    Check { name: &result.check, summary: wording::demand(result), rule }
}

fn headlines(check: usize, result: &CheckResult) -> impl Iterator<Item = Headline<'_>> {
    result.findings.iter().map(|finding| result.verdict_of(finding)).unique().filter_map(move |verdict| {
        let alike = || result.findings.iter().enumerate().filter(|(_, it)| result.verdict_of(it) == verdict);
        let (finding, first) = alike().min_by_key(|(_, it)| it.known)?;
        Some(Headline {
            check,
            verdict,
            message: &first.message,
            location: &first.location,
            finding,
            waiver: &first.waiver,
            count: alike().count(),
            new: alike().filter(|(_, it)| !it.known).count(),
            is_asked: alike().all(|(_, it)| !it.questions.is_empty()),
        })
    })
}
