//! Living with findings: which were seen before, and which someone has accepted.
//!
//! `fingerprint` names each finding and seals the `steps` that it is about. `waivers` and a `baseline` cover a finding
//! only while that seal holds.

mod baseline;
mod execution;
mod fingerprint;
mod steps;
mod waiver_file;
mod waivers;

use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

pub use waivers::waive;

use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::files::Unsaved;
use crate::finding::{CheckResult, Verdict};
use crate::model::Model;
use crate::project::Settings;
use crate::summary::Report;
use baseline::Baseline;
use fingerprint::Names;
use waivers::Waivers;

/// What a project has decided about its findings. The default only gives them fingerprints.
#[derive(Default)]
pub struct Triage {
    root: Option<PathBuf>,
    unsaved: Unsaved,
    waivers: Waivers,
    baseline: Option<Baseline>,
    all_findings: bool,
}

impl Triage {
    /// With the waivers and the baseline that the settings name.
    pub fn of(settings: &Settings) -> Result<Self, Vec<Diagnostic>> {
        let read = |path| Baseline::read(path, &settings.unsaved);
        let baseline = settings.baseline.as_deref().map(read).transpose().map_err(|fault| vec![fault])?;
        Ok(Self { baseline, ..Self::waivers_of(settings)? })
    }

    pub fn waivers_of(settings: &Settings) -> Result<Self, Vec<Diagnostic>> {
        let (root, all_findings) = (settings.root.clone(), settings.all_findings);
        Ok(Self {
            root,
            unsaved: settings.unsaved.clone(),
            waivers: Waivers::read(settings)?,
            baseline: None,
            all_findings,
        })
    }

    /// Once a finding can be set aside, those behind it must be looked for too.
    pub fn prepare(&self, mut analysis: Analysis) -> Analysis {
        analysis.options.all_findings |= self.needs_all_findings();
        analysis.all_soundness_faults |= self.needs_all_findings();
        analysis
    }

    /// `report` comes from a prepared analysis. `models` are all those of the run.
    pub fn apply(&self, report: &mut Report, models: &[Model]) {
        let names = self.mark(report, models);
        report.all_findings = self.needs_all_findings();
        report.baseline = self.baseline.as_ref().map(|baseline| baseline.compare(report, &names));
        report.models.iter_mut().flat_map(|model| &mut model.results).for_each(settle);
    }

    /// Gives the findings their fingerprints and waivers, and leaves the verdicts of their checks as they are.
    pub fn mark<'a>(&'a self, report: &mut Report, models: &'a [Model]) -> Names<'a> {
        let names = Names::new(self.root.as_deref(), &self.unsaved, models);
        fingerprint::mark(report, models, &names);
        report.idle_waivers = self.waivers.apply(report, today());
        names
    }

    fn needs_all_findings(&self) -> bool {
        self.all_findings || !self.waivers.is_empty() || self.baseline.is_some()
    }
}

/// In UTC, so that a waiver ends at the same moment on every machine.
fn today() -> Date {
    TimeZone::UTC.to_datetime(Timestamp::now()).date()
}

/// Where no new violation is left, what the violations outranked comes up.
fn settle(result: &mut CheckResult) {
    if let (false, Some(provision)) = (result.new_verdict() == Some(Verdict::Violation), &mut result.provision) {
        result.findings.append(&mut provision.outranked);
    }
    result.verdict = result.findings.iter().map(|it| result.verdict_of(it)).min().unwrap_or(result.verdict);
}
