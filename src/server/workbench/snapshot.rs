//! One check of the folder, with the very bytes that it was made of.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::decisions::Offer;
use super::recheck::{Basis, Memory};
use crate::diagnostic::Diagnostic;
use crate::files::{Unsaved, tidy};
use crate::job::Job;
use crate::model::{Input, Model};
use crate::project::kinds::{is_setup, may_hold_model};
use crate::project::{self, Settings};
use crate::report::Report;
use crate::report::html::{Circumstances, Digest, Views};
use crate::triage::Triage;

pub struct Snapshot {
    /// Their `unsaved` holds the files as they were checked, so a repair or a waiver is about what the page shows.
    pub settings: Settings,
    pub models: Vec<Model>,
    pub report: Report,
    /// The repairs that were sought, by the fingerprints of their findings.
    pub offers: Mutex<FxHashMap<String, Arc<Offer>>>,
    inputs: Vec<Input>,
    digests: Vec<Digest>,
    /// The files of rules, words and decisions.
    setup: Vec<PathBuf>,
    memory: Memory,
}

impl Snapshot {
    /// `listed` are the files on disk, and `drafts` those that the settings' `unsaved` stands in for.
    pub fn take(
        mut settings: Settings,
        listed: &[PathBuf],
        drafts: &[PathBuf],
        earlier: Option<&Self>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let inputs = inputs(&settings, drafts).map_err(|fault| vec![fault])?;
        let others = listed.iter().filter(|file| is_setup(file)).chain(earlier.iter().flat_map(|it| &it.setup));
        let wanted = inputs.iter().map(|input| &input.path).chain(others).collect_vec();
        let read = |file: &PathBuf| Some((file.clone(), Arc::from(settings.unsaved.load(file).ok()?)));
        let bytes: FxHashMap<PathBuf, Arc<[u8]>> = wanted.into_par_iter().filter_map(read).collect();
        bytes.iter().for_each(|(file, bytes)| settings.unsaved.insert(file, bytes.clone()));

        let triage = Triage::of(&settings)?;
        let mut analysis = triage.prepare(settings.analysis()?);
        analysis.options.evidence = true;
        let rule_files = analysis.regulations.iter().flat_map(|it| &it.files).map(|file| Path::new(&**file));
        let words = settings.dictionaries.iter().chain(&settings.answers).map(PathBuf::as_path);
        let mut setup = rule_files.chain(words).map(tidy).unique().collect_vec();
        let basis = Basis::new(&settings, &setup, bytes);
        setup.extend(settings.waivers.iter().chain(&settings.baseline).map(|file| tidy(file)));

        let earlier = earlier.map(|it| (&it.memory, &it.models[..]));
        let mut models = basis.read(&inputs, &settings.unsaved, earlier);
        project::survey(&mut models, &inputs, &settings);
        let (memory, reports) = basis.check(&analysis, &models, listed, earlier.map(|it| it.0));
        let mut report = analysis.report(&models, reports);
        triage.apply(&mut report, &models);
        let job = Job { settings: &settings, origin: Path::new("."), inputs: &inputs, models: &models };
        let digests = job.digests(&report, &analysis);
        Ok(Self { settings, models, report, offers: Mutex::default(), inputs, digests, setup, memory })
    }

    pub fn views(&self) -> Views<'_> {
        Views::new(&self.report, &self.models, Circumstances { inputs: self.digests.clone(), repairs_sought: false })
    }

    /// On some of its models.
    pub fn job<'a>(&'a self, models: &'a [Model]) -> Job<'a> {
        Job { settings: &self.settings, origin: Path::new("."), inputs: &self.inputs, models }
    }

    pub fn files_read(&self) -> impl Iterator<Item = &Path> {
        let models = self.models.iter().flat_map(|model| &model.files).map(Path::new);
        models.chain(self.setup.iter().map(PathBuf::as_path))
    }
}

/// The files of the folder, but for hidden and ignored ones.
pub fn list(disk: &Unsaved) -> Vec<PathBuf> {
    disk.list(Path::new(".")).iter().map(|file| tidy(file)).collect()
}

/// A draft is meant as a model, so it is an error if it holds none.
fn inputs(settings: &Settings, drafts: &[PathBuf]) -> Result<Vec<Input>, Diagnostic> {
    let mut inputs = project::find_inputs(&[".".into()], settings)?;
    inputs.retain(|input| !drafts.contains(&input.path));
    for path in drafts.iter().filter(|path| may_hold_model(path)) {
        let at = inputs.partition_point(|other| other.path < *path);
        inputs.insert(at, Input { path: path.clone(), named: true, group: settings.group_of(path) });
    }
    Ok(inputs)
}
