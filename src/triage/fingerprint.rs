//! Two digests of each finding. Its fingerprint says which finding it is, and its seal what its step says.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::steps::Steps;
use crate::files::{Unsaved, relative};
use crate::finding::{CheckResult, Extent, Finding, Site, Trigger, Verdict};
use crate::model::Model;
use crate::summary::{ModelReport, Report};

/// In hexadecimal digits.
const DIGEST_LENGTH: usize = 16;

/// Gives each file a name that depends neither on the current folder nor on where the project is checked out.
pub struct Names<'a> {
    pub root: Option<&'a Path>,
    unsaved: &'a Unsaved,
    /// The files of the run, by the last part of their paths.
    namesakes: FxHashMap<&'a std::ffi::OsStr, Vec<&'a Path>>,
}

impl<'a> Names<'a> {
    pub fn new(root: Option<&'a Path>, unsaved: &'a Unsaved, models: &'a [Model]) -> Self {
        let files = models.iter().flat_map(|model| &model.files).map(Path::new);
        let mut namesakes = FxHashMap::<_, Vec<_>>::default();
        files.for_each(|file| namesakes.entry(file.file_name().unwrap_or_default()).or_default().push(file));
        Self { root, unsaved, namesakes }
    }

    /// From the root. Without one, from the folder that holds all the files of this name.
    pub fn of(&self, file: &str) -> String {
        let path = self.unsaved.identity(file.as_ref());
        let shared = || {
            let namesakes = Path::new(file).file_name().and_then(|name| self.namesakes.get(name));
            // Folders are walked in order, so what holds the first and the last holds the rest.
            let ends = namesakes.iter().flat_map(|all| all.first().into_iter().chain(all.last()));
            let ends = ends.map(|other| self.unsaved.identity(other)).collect_vec();
            path.ancestors().skip(1).find(|folder| ends.iter().all(|other| other.starts_with(folder)))
        };
        relative(&path, self.root.or_else(shared).unwrap_or(Path::new("")))
    }
}

/// The file that a finding counts under. What is found in a called process counts under its caller.
pub fn home<'m>(files: &'m [String], finding: &Finding) -> &'m str {
    let own = finding.location.as_ref().and_then(|location| files.iter().find(|file| **file == *location.file));
    own.or(files.first()).map_or("", String::as_str)
}

/// With those that are outranked.
pub fn findings_of(result: &mut CheckResult) -> impl Iterator<Item = &mut Finding> {
    result.findings.iter_mut().chain(result.provision.iter_mut().flat_map(|provision| &mut provision.outranked))
}

/// One file of the run. Most have no finding, so nothing is worked out before it is needed.
struct File<'a> {
    model: &'a Model,
    name: OnceLock<String>,
    steps: OnceLock<Steps>,
}

struct Marker<'a> {
    names: &'a Names<'a>,
    files: FxHashMap<&'a str, File<'a>>,
}

pub fn mark(report: &mut Report, models: &[Model], names: &Names<'_>) {
    let files = models.iter().flat_map(|model| {
        model.files.iter().map(move |file| (&**file, File { model, name: OnceLock::new(), steps: OnceLock::new() }))
    });
    let marker = Marker { names, files: files.collect() };
    report.models.par_iter_mut().for_each(|model| marker.model(model));
}

impl Marker<'_> {
    fn name(&self, file: &str) -> String {
        let name = || self.names.of(file);
        self.files.get(file).map_or_else(name, |known| known.name.get_or_init(name).clone())
    }

    fn steps(&self, file: &str) -> Option<&Steps> {
        self.files.get(file).map(|known| known.steps.get_or_init(|| Steps::of(known.model, file)))
    }

    fn model(&self, ModelReport { files, results, .. }: &mut ModelReport) {
        let whole = OnceCell::new();
        let whole = || {
            let steps = files.iter().filter_map(|file| self.steps(file)).flat_map(Steps::all);
            whole.get_or_init(|| {
                digest(steps.flat_map(|it| [&it.name, &it.content, &it.equipment, &it.course]).flatten())
            })
        };
        for result in results {
            let (check, verdict, is_rule) = (result.check.clone(), result.verdict, result.provision.is_some());
            let mut findings = findings_of(result).collect_vec();
            let spots =
                findings.iter().map(|it| self.spot(files, it, it.verdict.unwrap_or(verdict), is_rule)).collect_vec();
            let (counts, mut seen) = (spots.iter().map(|spot| &spot.name).counts(), FxHashMap::default());
            for (finding, Spot { file, name, label, content }) in findings.iter_mut().zip(&spots) {
                // Findings that nothing else tells apart go by their order. One more or fewer breaks all their seals.
                let rank = seen.entry(name).and_modify(|rank| *rank += 1).or_insert(0_usize).to_string();
                let which = || [&check, &rank].into_iter().chain(name);
                finding.fingerprint = digest([file].into_iter().chain(which()));
                let alike = counts[name].to_string();
                // What is not decided can hide anything.
                let is_whole = finding.is_of_whole_model || finding.verdict.unwrap_or(verdict) == Verdict::Unknown;
                let what = [&alike].into_iter().chain(content).chain(is_whole.then(whole));
                let (seal, extent) = (digest(which().chain(what)), self.extent(finding));
                finding.site = Some(Site { file: file.clone(), step: label.clone(), seal, extent });
            }
        }
    }

    fn extent(&self, finding: &Finding) -> Extent {
        let named = |Trigger { element, location }: &Trigger| {
            let steps = self.steps(&location.file).map(|steps| steps.at(Some(element), Some(location)));
            digest(steps.into_iter().flatten().flat_map(|step| step.name.iter().chain(&step.content)))
        };
        let triggers = (!finding.triggers.is_empty()).then(|| finding.triggers.iter().map(named).collect());
        Extent { triggers, seconds: finding.slowest }
    }

    fn spot(&self, files: &[String], finding: &Finding, verdict: Verdict, is_rule: bool) -> Spot {
        let home = home(files, finding);
        // What is not decided points at its rule, which is no part of the model.
        let place = finding.location.as_ref().filter(|_| verdict != Verdict::Unknown).map_or(home, |it| &it.file);
        let steps = self
            .steps(place)
            .map(|steps| steps.at(finding.element.as_ref(), finding.location.as_ref()))
            .unwrap_or_default();
        let mut name = match &steps[..] {
            [step] => step.name.clone(),
            _ => finding.element.iter().chain(steps.iter().flat_map(|step| &step.name)).cloned().collect(),
        };
        name.extend(finding.variable.clone());
        // A rule has one finding at a step. Other checks can have several, and mending one must not rename the rest.
        name.extend(finding.particulars.iter().filter(|_| !is_rule).cloned());
        name.extend((place != home).then(|| self.name(place)));
        let details = finding.particulars.iter().chain(&finding.elements).sorted().dedup();
        // A pattern takes in every harmless step between its gateways.
        let details = details.filter(|_| finding.pattern.is_none());
        let equipment = steps.iter().flat_map(|step| &step.equipment).filter(|_| is_rule);
        let content = steps.iter().flat_map(|step| &step.content).chain(equipment).chain(details).cloned().collect();
        Spot { file: self.name(home), name, label: steps.iter().map(|step| &step.label).join(" "), content }
    }
}

/// Where a finding is, and what stands there.
struct Spot {
    file: String,
    name: Vec<String>,
    label: String,
    content: Vec<String>,
}

fn digest<'p>(parts: impl IntoIterator<Item = &'p String>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
    }
    hasher.finalize().to_hex()[..DIGEST_LENGTH].to_owned()
}
