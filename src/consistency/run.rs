//! The checks of a run, each as often as the settings configure it.

use std::path::Path;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::application::Maturity;
use super::catalogue::{Entry, Examine, check_of};
use super::module::Modules;
use super::selection::Selection;
use super::{Application, Catalogue, Configuration, Faults, Level, Options};
use crate::diagnostic::{Diagnostic, nearest};
use crate::finding::{CheckResult, Finding, Verdict};
use crate::summary::ModelReport;
use crate::variables::{self, Context, Subject};

/// The default has none.
#[derive(Default)]
pub struct Checks {
    /// Each check's name, and its uses. The one without a label comes first.
    uses: Vec<(&'static str, Vec<Use>)>,
    modules: Modules,
}

/// One table of the settings, or the defaults of a check that has none.
struct Use {
    name: String,
    /// An anomaly is found before the checks run, and only sorted here.
    examine: Option<(Examine, Level)>,
    is_configured: bool,
    level: Option<Level>,
    selection: Selection,
    reason: Option<String>,
}

impl Checks {
    /// The anomalies of variables are configured like the checks of the catalogue.
    pub fn new(catalogue: &Catalogue, configuration: &Configuration) -> Result<Self, Vec<Diagnostic>> {
        let anomalies = variables::anomalies().map(|name| (name, None));
        let known = anomalies.chain(catalogue.0.iter().map(|entry| (entry.name, Some(entry)))).collect_vec();
        let mut tables = configuration.0.iter().into_group_map_by(|(name, _)| check_of(name));
        let (mut checks, mut faults) = (Self::default(), Vec::new());
        for &(check, entry) in &known {
            let own = tables.remove(check).unwrap_or_default();
            let is_on = !entry.is_some_and(|entry| entry.is_convention) && own.iter().all(|(name, _)| *name != check);
            let usual = is_on.then(|| Use::new(check, entry, None));
            let configured = own.into_iter().map(|(name, options)| Use::new(name, entry, Some(options)));
            let (uses, wrong): (Vec<_>, Vec<_>) = usual.into_iter().chain(configured).partition_result();
            checks.uses.push((check, uses));
            faults.extend(wrong);
        }
        for (name, options) in tables.into_values().flatten().sorted_by_key(|(name, _)| *name) {
            let names = || known.iter().map(|(check, _)| *check);
            let in_full = names().find(|check| check.rsplit('/').next() == Some(name));
            let help = match in_full.or_else(|| nearest(check_of(name), names()).first().copied()) {
                Some(meant) => format!("did you mean \"{meant}\"?"),
                None => format!("the checks are {}", names().format(", ")),
            };
            faults.push(options.error(format!("there is no check '{}'", check_of(name))).with_help(help));
        }
        if faults.is_empty() { Ok(checks) } else { Err(faults) }
    }

    /// Adds its results to a report that has the model's anomalies and variables, and applies the settings to those.
    pub fn examine(&self, subject: Subject<'_>, context: &Context, report: &mut ModelReport) {
        let ModelReport { results, assumptions, variables, .. } = report;
        let deployment = context.deployments.of(Path::new(&**subject.document.source.name()));
        let application = Application::new(subject, context, &deployment, variables, &self.modules);
        let parts: FxHashMap<_, _> = application.parts().map(|part| (part.element.id.as_str(), part)).collect();
        let is_selected = |selection: &Selection, finding: &Finding| {
            let part = finding.element.as_deref().and_then(|id| parts.get(id).copied());
            selection.holds(&application, part, finding.variable.as_deref())
        };
        for (check, uses) in &self.uses {
            let anomaly = results.iter().position(|result| result.check == *check).map(|at| results.remove(at));
            // What a labelled use reports, or switches off, is not reported again without the label.
            let (mut claimed, start) = (FxHashSet::default(), results.len());
            for one in uses.iter().rev() {
                let (mut findings, clean) = match (&one.examine, &anomaly) {
                    (Some(_), _) if application.maturity == Maturity::Sketch && !one.is_configured => continue,
                    (Some((examine, level)), _) => {
                        let mut faults = Faults::default();
                        examine(&application, &mut faults);
                        let is_draft = application.maturity == Maturity::Draft;
                        let (findings, open) = faults.conclude(if is_draft { Level::Warning } else { *level });
                        let new = open.into_iter().filter(|it| !assumptions.contains(it)).collect_vec();
                        assumptions.extend(new.into_iter().filter(|_| one.level != Some(Level::Off)));
                        (findings, Verdict::Satisfied)
                    }
                    (None, Some(result)) => {
                        let own = |it: &Finding| Finding { verdict: Some(result.verdict_of(it)), ..it.clone() };
                        let clean = if result.findings.is_empty() { result.verdict } else { Verdict::Satisfied };
                        (result.findings.iter().map(own).collect(), clean)
                    }
                    (None, None) => continue,
                };
                findings.retain(|finding| {
                    let is_new = |claimed: &mut FxHashSet<_>| {
                        claimed.insert((finding.location.clone(), finding.message.clone()))
                    };
                    // What could not be decided may be about any element or variable.
                    finding.verdict == Some(Verdict::Unknown)
                        || is_selected(&one.selection, finding) && (is_new(&mut claimed) || one.name != *check)
                });
                results.splice(start..start, one.result(findings, clean));
            }
        }
    }
}

impl Use {
    fn new(name: &str, entry: Option<&Entry>, table: Option<&Options>) -> Result<Self, Diagnostic> {
        let mut options = table.cloned().unwrap_or_default();
        let (level, reason) = (options.take("level")?, options.take("reason")?);
        let selection = Selection::new(&mut options)?;
        let examine = entry.map(|entry| Ok::<_, Diagnostic>(((entry.make)(&mut options)?, entry.level))).transpose()?;
        options.finish()?;
        let level = level.or(entry.map(|entry| entry.level).filter(|&level| level == Level::Off));
        Ok(Self { name: name.to_owned(), examine, is_configured: table.is_some(), level, selection, reason })
    }

    /// `clean` is the verdict without findings.
    fn result(&self, mut findings: Vec<Finding>, clean: Verdict) -> Option<CheckResult> {
        for finding in &mut findings {
            finding.verdict = match (self.level, finding.verdict) {
                (_, Some(Verdict::Manual)) => finding.verdict,
                (Some(Level::Warning), _) => Some(Verdict::Warning),
                (Some(Level::Violation), Some(Verdict::NeedsReview | Verdict::Unknown)) => finding.verdict,
                (Some(Level::Violation), _) => Some(Verdict::Violation),
                (Some(Level::Off) | None, own) => own,
            };
            finding.message.extend(self.reason.iter().map(|reason| format!(" {reason}")));
        }
        let verdict = findings.iter().filter_map(|finding| finding.verdict).min().unwrap_or(clean);
        findings.iter_mut().for_each(|finding| finding.verdict = finding.verdict.filter(|&own| own != verdict));
        let result = CheckResult { check: self.name.clone(), provision: None, verdict, findings };
        (self.level != Some(Level::Off)).then_some(result)
    }
}
