//! An earlier JSON report, and what has changed since.

use std::cmp::Reverse;
use std::path::Path;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::fingerprint::{Names, findings_of};
use super::waivers::is_decided;
use crate::diagnostic::Diagnostic;
use crate::files::{self, Unsaved};
use crate::finding::{Site, Verdict};
use crate::source::Source;
use crate::summary::{Comparison, Fixed, Report};

/// In bytes. With its traces, a report is larger than its models.
const LARGEST: u64 = 256 << 20;

pub struct Baseline {
    findings: Vec<Fixed>,
    all_findings: bool,
}

/// As much of the published JSON as is needed.
#[derive(Deserialize)]
struct Saved {
    all_findings: bool,
    models: Vec<SavedModel>,
}

#[derive(Deserialize)]
struct SavedModel {
    results: Vec<SavedResult>,
}

#[derive(Deserialize)]
struct SavedResult {
    check: String,
    verdict: Verdict,
    findings: Vec<SavedFinding>,
    #[serde(default)]
    outranked: Vec<SavedFinding>,
}

#[derive(Deserialize)]
struct SavedFinding {
    fingerprint: String,
    verdict: Option<Verdict>,
    element: Option<String>,
    site: Site,
}

impl Baseline {
    pub fn read(path: &Path, unsaved: &Unsaved) -> Result<Self, Diagnostic> {
        let name = path.to_string_lossy();
        let help = format!("write one with: abide check --all-findings --format json -o {name}");
        let bytes = unsaved
            .admit(path)
            .and_then(|path| files::load_at_most(&path, LARGEST))
            .map_err(|error| Diagnostic::unreadable(&name, &error).with_help(&help))?;
        let saved: Saved = serde_json::from_str(Source::decode(&*name, &bytes)?.text())
            .map_err(|error| Diagnostic::new(format!("{name} is no JSON report of abide: {error}")).with_help(help))?;
        let mut findings = Vec::new();
        for result in saved.models.into_iter().flat_map(|model| model.results) {
            for SavedFinding { fingerprint, verdict, element, site } in
                result.findings.into_iter().chain(result.outranked)
            {
                let verdict = verdict.unwrap_or(result.verdict);
                findings.push(Fixed { check: result.check.clone(), verdict, fingerprint, element, site });
            }
        }
        // A waived violation is new on the day that its waiver ends.
        findings.retain(|finding| finding.verdict != Verdict::Waived);
        Ok(Self { findings, all_findings: saved.all_findings })
    }

    /// A finding is known if its step is unchanged, and it has neither grown nor become graver.
    pub fn compare(&self, report: &mut Report, names: &Names<'_>) -> Comparison {
        let earlier: FxHashMap<&str, &Fixed> = self.findings.iter().map(|it| (&*it.fingerprint, it)).collect();
        let failed: FxHashSet<_> = self.findings.iter().map(|it| (&*it.check, &*it.site.file)).collect();
        let former_names = self.former_names(report, names);
        let by_seal: FxHashMap<_, _> = self.findings.iter().map(|it| ((&*it.site.file, &*it.site.seal), it)).collect();
        let (mut present, mut incomplete) = (FxHashSet::default(), false);
        for result in report.models.iter_mut().flat_map(|model| &mut model.results) {
            let (check, verdict) = (result.check.clone(), result.verdict);
            for finding in findings_of(result) {
                let Some(site) = &finding.site else { continue };
                let former_name = former_names.get(&site.file).copied();
                let moved = || by_seal.get(&(former_name?, &*site.seal));
                let before = earlier.get(&*finding.fingerprint).or_else(moved).copied();
                let verdict = finding.verdict.unwrap_or(verdict);
                present.extend(before.map(|before| &before.fingerprint));
                let is_covered = |old: &Site| old.seal == site.seal && old.extent.takes_in(&site.extent);
                finding.known = verdict != Verdict::Waived
                    && before.is_some_and(|before| before.verdict <= verdict && is_covered(&before.site));
                let is_addition = before.is_none() && verdict <= Verdict::Unknown;
                incomplete |=
                    is_addition && !self.all_findings && failed.contains(&(&*check, former_name.unwrap_or(&site.file)));
            }
        }

        let files = report.models.iter().flat_map(|model| model.files.iter().map(move |file| (names.of(file), model)));
        let as_before = |name: String| former_names.get(&name).map_or(name, |&former| former.to_owned());
        let files: FxHashMap<_, _> = files.map(|(name, model)| (as_before(name), model)).collect();
        let is_fixed = |finding: &&Fixed| match files.get(&finding.site.file) {
            Some(model) => is_decided(&model.results, &finding.check),
            None => is_deleted(&finding.site.file, names),
        };
        let gone = self
            .findings
            .iter()
            .filter(|it| it.verdict.is_fault() && it.verdict != Verdict::Unknown && !present.contains(&it.fingerprint));
        Comparison { fixed: gone.filter(is_fixed).cloned().collect_vec(), incomplete }
    }

    /// A deleted file lives on in the one new file that has most of its seals, so a copy inherits nothing.
    fn former_names(&self, report: &mut Report, names: &Names<'_>) -> FxHashMap<String, &str> {
        let listed: FxHashSet<&str> = self.findings.iter().map(|it| &*it.site.file).collect();
        let mut deleted: FxHashSet<&str> = listed.iter().copied().filter(|file| is_deleted(file, names)).collect();
        if deleted.is_empty() {
            return FxHashMap::default();
        }
        // An editor's unsaved file is in the run, but not on disk.
        report.models.iter().flat_map(|model| &model.files).for_each(|file| _ = deleted.remove(&*names.of(file)));
        let orphans = self.findings.iter().map(|it| (&*it.site.seal, &*it.site.file));
        let orphans = orphans.filter(|(_, file)| deleted.contains(file)).into_group_map();
        let findings = report.models.iter_mut().flat_map(|model| &mut model.results).flat_map(findings_of);
        let sites = findings.filter_map(|it| it.site.as_ref()).filter(|site| !listed.contains(&*site.file));
        let pairs = sites.flat_map(|site| orphans.get(&*site.seal).into_iter().flatten().map(|&old| (&site.file, old)));
        let mut former_names = FxHashMap::default();
        for ((new, old), _) in pairs.counts().into_iter().sorted_by_key(|&(pair, shared)| (Reverse(shared), pair)) {
            if !former_names.contains_key(new) && deleted.remove(old) {
                former_names.insert(new.clone(), old);
            }
        }
        former_names
    }
}

/// Without a root, there is no telling where the file was.
fn is_deleted(file: &str, names: &Names<'_>) -> bool {
    names.root.is_some_and(|root| !root.join(file).exists())
}
