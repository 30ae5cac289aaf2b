//! Which violations the waivers cover, and which waivers cover nothing.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint::home;
use super::today;
use super::waiver_file::{self, Target, Waiver};
use crate::diagnostic::Diagnostic;
use crate::files::{Change, Unsaved, identity, relative, tidy};
use crate::finding::{CheckResult, Finding, Grant, Verdict};
use crate::project::Settings;
use crate::source::Source;
use crate::summary::{IdleWaiver, Idleness, ModelReport, Report};

#[derive(Default)]
pub struct Waivers {
    /// Each with the identity of its model's file.
    all: Vec<(PathBuf, Waiver)>,
}

impl Waivers {
    pub fn read(settings: &Settings) -> Result<Self, Vec<Diagnostic>> {
        let read = |path| Self::parse(path, &source(path, &settings.unsaved)?);
        settings.waivers.as_deref().map_or(Ok(Self::default()), read).map_err(|fault| vec![fault])
    }

    fn parse(path: &Path, source: &Source) -> Result<Self, Diagnostic> {
        let placed = |waiver: Waiver| (identity(&tidy(&folder_of(path).join(&waiver.target.file))), waiver);
        Ok(Self { all: waiver_file::parse(source)?.into_iter().map(placed).collect() })
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Says nothing of the waivers for files and checks that are not in the run.
    pub fn apply(&self, report: &mut Report, today: Date) -> Vec<IdleWaiver> {
        if self.is_empty() {
            return Vec::new();
        }
        let holders = holders(report);
        let mut idle = Vec::new();
        for (file, waiver) in &self.all {
            let Some((model, name)) = holders.get(file) else {
                idle.extend((!file.exists()).then_some((waiver, None)));
                continue;
            };
            let violation = violations(&mut report.models[*model], name, &waiver.target.check)
                .find(|finding| waiver.target.covers(finding.site.as_ref()));
            match violation {
                Some(finding) if today <= waiver.grant.expires => {
                    (finding.verdict, finding.waiver) = (Some(Verdict::Waived), Some(waiver.grant.clone()));
                }
                _ => idle.push((waiver, Some((*model, name)))),
            }
        }
        let explain = |(waiver, holder): (&Waiver, Option<(usize, &String)>)| match holder {
            Some((model, name)) => why_idle(waiver, &mut report.models[model], name),
            None => Some(notice(waiver, Idleness::Unused, None)),
        };
        idle.into_iter().filter_map(explain).collect()
    }
}

/// The change that waives the violations with these fingerprints in the file that the settings name. A waiver that
/// has expired or lapsed there is renewed in place.
pub fn waive(
    settings: &Settings,
    report: &Report,
    fingerprints: &[String],
    grant: &Grant,
) -> Result<Change, Diagnostic> {
    if grant.owner.trim().is_empty() || grant.reason.trim().is_empty() {
        return Err(Diagnostic::new("a waiver needs an owner and a reason").with_help("give both"));
    }
    if grant.expires < today() {
        return Err(Diagnostic::new(format!("{} is in the past", grant.expires)).with_help("give a later date"));
    }
    let path = settings.waivers.as_deref().ok_or_else(|| Diagnostic::new("this run has no file for waivers"))?;
    Change::editing(path, &settings.unsaved, |source| {
        waiver_file::with_waivers(source, &targets(path, source, report, fingerprints)?, grant)
    })
}

/// Each with the index of the waiver that it renews.
fn targets(
    path: &Path,
    source: &Source,
    report: &Report,
    fingerprints: &[String],
) -> Result<Vec<(Option<usize>, Target)>, Diagnostic> {
    let existing = Waivers::parse(path, source)?.all;
    let mut targets = Vec::new();
    for fingerprint in fingerprints.iter().unique() {
        let (file, target) = target(report, fingerprint, &folder_of(path))?;
        let idle = report.idle_waivers.iter().filter(|idle| idle.fingerprint.as_ref() == Some(fingerprint));
        let is_renewed = |(own, waiver): &(PathBuf, Waiver)| {
            let is_lapsed = idle.clone().any(|idle| idle.location.line == waiver.location.line);
            (own, &waiver.target.check) == (&file, &target.check)
                && (waiver.target.seal == target.seal || (is_lapsed && waiver.target.element == target.element))
        };
        targets.push((existing.iter().position(is_renewed), target));
    }
    Ok(targets)
}

fn target(report: &Report, fingerprint: &str, folder: &Path) -> Result<(PathBuf, Target), Diagnostic> {
    let results = report.models.iter().flat_map(|model| model.results.iter().map(move |result| (model, result)));
    let mut findings = results.flat_map(|(model, result)| result.findings.iter().map(move |it| (model, result, it)));
    let found = findings.find(|(.., finding)| finding.fingerprint == fingerprint);
    let Some((model, result, finding, site)) = found.and_then(|(a, b, it)| Some((a, b, it, it.site.as_ref()?))) else {
        return Err(Diagnostic::new(format!("no finding has the fingerprint '{fingerprint}'"))
            .with_help("'abide waive', with the same paths and rules, lists the violations"));
    };
    if !is_violation(result.verdict_of(finding)) {
        let message = format!("the finding {fingerprint} is no violation, but {}", result.verdict_of(finding));
        return Err(
            Diagnostic::new(message).with_help("only a violation can be waived; 'abide review' settles questions")
        );
    }
    let file = identity(home(&model.files, finding).as_ref());
    let target = Target {
        check: result.check.clone(),
        file: relative(&file, folder),
        element: finding.element.clone().unwrap_or_default(),
        step: site.step.clone(),
        seal: site.seal.clone(),
        extent: site.extent.clone(),
    };
    Ok((file, target))
}

fn is_violation(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Violation | Verdict::Waived)
}

fn folder_of(waivers: &Path) -> PathBuf {
    identity(&waivers.with_file_name("."))
}

/// A file that does not exist yet holds no waiver.
fn source(path: &Path, unsaved: &Unsaved) -> Result<Source, Diagnostic> {
    Ok(unsaved.read_text_if_there(path)?.unwrap_or_else(|| Source::new(path.to_string_lossy(), "")))
}

/// For the identity of each file of the run, the index of its model and its name there.
fn holders(report: &Report) -> FxHashMap<PathBuf, (usize, String)> {
    let files = report.models.iter().enumerate().flat_map(|(at, model)| model.files.iter().map(move |it| (at, it)));
    files.map(|(at, file)| (identity(file.as_ref()), (at, file.clone()))).collect()
}

/// Those of one check in one file, waived or not.
fn violations<'m>(model: &'m mut ModelReport, file: &str, check: &str) -> impl Iterator<Item = &'m mut Finding> {
    let ModelReport { files, results, .. } = model;
    let violated = results.iter_mut().filter(move |it| it.check == check && it.verdict == Verdict::Violation);
    let findings = violated.flat_map(|result| &mut result.findings);
    findings.filter(move |finding| finding.verdict.is_none_or(is_violation) && home(files, finding) == file)
}

fn why_idle(waiver: &Waiver, model: &mut ModelReport, file: &str) -> Option<IdleWaiver> {
    let Target { check, element, .. } = &waiver.target;
    let open = violations(model, file, check).filter(|finding| finding.waiver.is_none()).collect_vec();
    if let Some(same) = open.iter().find(|finding| waiver.target.covers(finding.site.as_ref())) {
        return Some(notice(waiver, Idleness::Expired, Some(same)));
    }
    let has_grown = |finding: &Finding| finding.site.as_ref().is_some_and(|site| site.seal == waiver.target.seal);
    if let Some(changed) = open.iter().find(|it| has_grown(it) || it.element.as_deref().unwrap_or_default() == element)
    {
        return Some(notice(waiver, Idleness::Lapsed, Some(changed)));
    }
    is_decided(&model.results, check).then(|| notice(waiver, Idleness::Unused, None))
}

/// Whether the run can tell that a violation of the check is gone. So it is if its regulation has dropped the rule.
pub fn is_decided(results: &[CheckResult], check: &str) -> bool {
    let family = |check: &str| check.split('/').next().map(str::to_owned);
    match results.iter().find(|result| result.check == check) {
        Some(result) => {
            let outranked = result.provision.iter().flat_map(|provision| &provision.outranked);
            let verdicts: FxHashSet<_> =
                result.findings.iter().chain(outranked).map(|it| result.verdict_of(it)).collect();
            !verdicts.contains(&Verdict::Unknown)
        }
        None => results.iter().any(|result| family(&result.check) == family(check)),
    }
}

fn notice(Waiver { target, grant, location }: &Waiver, state: Idleness, finding: Option<&Finding>) -> IdleWaiver {
    let (Target { check, file, element, step, .. }, Grant { owner, expires, .. }) = (target, grant);
    let step = if step.is_empty() { element.clone() } else { format!("\"{}\"", step.trim_end_matches('.')) };
    let waiver = tr!("The waiver of {check} at {step} in {file}, by {owner},", check, step, file, owner);
    let message = match state {
        Idleness::Expired => tr!("{waiver} expired on {expires}.", waiver, expires),
        Idleness::Lapsed => tr!("{waiver} has lapsed, because what it covered has changed.", waiver),
        Idleness::Unused => tr!("{waiver} covers no violation, and can be removed.", waiver),
    };
    let fingerprint = finding.map(|finding| finding.fingerprint.clone());
    IdleWaiver { state, check: check.clone(), message, location: location.clone(), fingerprint }
}
