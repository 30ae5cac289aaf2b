//! Faults and findings as the protocol's diagnostics, each in its own file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{self as lsp, DiagnosticRelatedInformation as Related, DiagnosticSeverity as Severity, Range};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::buffers::Buffers;
use super::text::Text;
use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::files::{Unsaved, identity};
use crate::finding::{CheckResult, Finding, Grant, Verdict};
use crate::report::ModelReport;
use crate::source::Location;

/// The diagnostics of each file, by its identity.
pub type Marked = BTreeMap<PathBuf, Vec<lsp::Diagnostic>>;

/// Of a longer scenario, so many steps are shown at each end, and those between that matter.
const SCENARIO_ENDS: usize = 25;

pub struct Markers<'b> {
    buffers: &'b Buffers,
    unsaved: Unsaved,
    /// By the name that locations give. None for a file that is built into the program.
    files: FxHashMap<Arc<str>, Option<(PathBuf, Text)>>,
    marked: Marked,
}

impl<'b> Markers<'b> {
    /// The `checked` files are in the result even if nothing is found in them.
    pub fn new(buffers: &'b Buffers, checked: Vec<PathBuf>) -> Self {
        let marked = checked.into_iter().map(|file| (file, Vec::new())).collect();
        Self { buffers, unsaved: buffers.unsaved(), files: FxHashMap::default(), marked }
    }

    pub fn finish(self) -> Marked {
        self.marked
    }

    /// Something about a file as a whole, on its first line.
    pub fn banner(&mut self, file: &Path, severity: Severity, message: &str) {
        let (_, range) = self.top_of(file);
        self.add(file.to_owned(), diagnostic(range, severity, message.to_owned()));
    }

    /// Marks the fault where it stands, or else at the top of `home`.
    pub fn fault(&mut self, home: &Path, fault: &Diagnostic, severity: Severity) {
        match self.place_of(fault) {
            Some((file, range)) => {
                let message = [&fault.message].into_iter().chain(&fault.help).join("; ");
                self.add(file, diagnostic(range, severity, message));
            }
            None => self.banner(home, severity, &fault.to_string()),
        }
    }

    /// Marks faults that stop the check of `home`. If they are all in other files it says so, or it would look clean.
    pub fn not_checked(&mut self, home: &Path, faults: &[Diagnostic]) {
        faults.iter().for_each(|fault| self.fault(home, fault, Severity::Error));
        let is_elsewhere = |fault| self.place_of(fault).is_some_and(|(file, _)| file != home);
        if let Some(first) = faults.first().filter(|_| faults.iter().all(is_elsewhere)) {
            self.banner(home, Severity::Warning, &format!("Not checked: {first}"));
        }
    }

    /// What has no place of its own goes to the top of `home`.
    pub fn findings(&mut self, home: &Path, report: &ModelReport, analysis: &Analysis) {
        for result in &report.results {
            let rule = analysis.rule(&result.check).map(|(_, rule)| &rule.location);
            let bare = result.findings.is_empty().then(Finding::default);
            for finding in result.findings.iter().chain(&bare) {
                let severity = match result.verdict_of(finding) {
                    Verdict::Violation => Severity::Error,
                    Verdict::NeedsReview | Verdict::Unknown | Verdict::Warning => Severity::Warning,
                    Verdict::NonViolation | Verdict::Compensated => Severity::Information,
                    Verdict::Waived => Severity::Hint,
                    Verdict::Satisfied | Verdict::Excepted | Verdict::Manual | Verdict::NotTriggered => continue,
                };
                let place = finding.location.as_ref().and_then(|location| self.place(location, None));
                let (file, range) = place.unwrap_or_else(|| self.top_of(home));
                let mut related = self.story(finding);
                related.extend(finding.code.as_ref().and_then(|code| self.related(code, "The access".into())));
                related.extend(rule.and_then(|rule| self.related(rule, format!("The rule {}", result.check))));
                let marker = lsp::Diagnostic {
                    code: Some(result.check.clone().into()),
                    related_information: Some(related),
                    ..diagnostic(range, severity, message(result, finding))
                };
                self.add(file, marker);
            }
        }
        for assumption in &report.assumptions {
            if let Some((file, range)) = assumption.location.as_ref().and_then(|location| self.place(location, None)) {
                self.add(file, diagnostic(range, Severity::Hint, format!("assumption: {}", assumption.message)));
            }
        }
    }

    /// The scenario, and then why steps were taken for the acts of the rule.
    fn story(&mut self, finding: &Finding) -> Vec<Related> {
        let steps = finding.trace.iter().filter(|step| !step.routine || step.note.is_some()).collect_vec();
        let is_near_an_end = |at: usize| at < SCENARIO_ENDS || at + SCENARIO_ENDS >= steps.len();
        let shown = steps.iter().enumerate().filter(|(at, step)| is_near_an_end(*at) || step.note.is_some());
        let scenario = shown.map(|(at, step)| {
            let label = if step.label.is_empty() { &step.element } else { &step.label };
            let note = step.note.iter().map(|note| format!(" ({note})"));
            (&step.location, format!("{}. {label}{}", at + 1, note.format("")))
        });
        let evidence = finding.matches.iter().map(|shown| {
            let opening = if shown.elsewhere { "Elsewhere, " } else { "" };
            let verb = if shown.certain { "is" } else { "may be" };
            let reasons = shown.reasons.iter().map(|reason| format!("; {reason}"));
            (&shown.location, format!("{opening}\"{}\" {verb} {}{}", shown.label, shown.act, reasons.format("")))
        });
        scenario.chain(evidence).filter_map(|(location, message)| self.related(location, message)).collect()
    }

    fn related(&mut self, location: &Location, message: String) -> Option<Related> {
        let (file, range) = self.place(location, None)?;
        Some(Related { location: lsp::Location { uri: self.buffers.uri(&file)?, range }, message })
    }

    fn place_of(&mut self, fault: &Diagnostic) -> Option<(PathBuf, Range)> {
        let underlined = fault.excerpt.as_ref().and_then(|excerpt| excerpt.line.get(excerpt.span.clone()));
        self.place(fault.location.as_ref()?, underlined)
    }

    fn top_of(&mut self, file: &Path) -> (PathBuf, Range) {
        let start = Location { file: file.to_string_lossy().into(), line: 1, column: 1 };
        self.place(&start, None).unwrap_or_else(|| (file.to_owned(), Range::default()))
    }

    fn place(&mut self, location: &Location, words: Option<&str>) -> Option<(PathBuf, Range)> {
        let known = self.files.entry(location.file.clone()).or_insert_with(|| {
            let file = identity(Path::new(&*location.file));
            // A closed file in another encoding still has its lines.
            let saved = || Some(Text::new(&String::from_utf8_lossy(&self.unsaved.load(&file).ok()?)));
            let text = self.buffers.0.get(&file).map(|buffer| Text::new(&buffer.text)).or_else(saved)?;
            Some((file, text))
        });
        known.as_ref().map(|(file, text)| (file.clone(), text.range(text.span_at(location, words))))
    }

    fn add(&mut self, file: PathBuf, marker: lsp::Diagnostic) {
        self.marked.entry(file).or_default().push(marker);
    }
}

fn diagnostic(range: Range, severity: Severity, message: String) -> lsp::Diagnostic {
    let source = Some("abide".to_owned());
    lsp::Diagnostic { range, severity: Some(severity), source, message: message.into(), ..Default::default() }
}

fn message(result: &CheckResult, finding: &Finding) -> String {
    let verdict = result.verdict_of(finding);
    let mut lines = vec![format!("{verdict}: {}", finding.message).trim_end_matches([':', ' ']).to_owned()];
    if let Some(provision) = &result.provision {
        let article = provision.article.iter().map(|article| format!(", article {article}"));
        let summary = provision.summary.iter().map(|summary| format!(": {summary}"));
        lines.push(format!("{}{}{}", provision.regulation, article.format(""), summary.format("")));
        lines.extend(provision.presumed.iter().map(|fact| format!("Fact: {fact}")));
    }
    lines.extend(finding.questions.iter().map(|question| format!("Question: {question}")));
    lines.extend(finding.repair.iter().map(|repair| format!("Repair: {repair}")));
    lines.extend(finding.waiver.iter().map(Grant::to_string));
    lines.join("\n")
}
