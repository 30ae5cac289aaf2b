//! Reads and checks again only what a change can bear on.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use itertools::{Either, Itertools};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Analysis;
use crate::files::Unsaved;
use crate::finding::Verdict;
use crate::model::{Content, Input, Model};
use crate::project::Settings;
use crate::project::kinds::is_setup;
use crate::repair;
use crate::report::ModelReport;

/// What the verdicts of a check rest on.
pub struct Basis {
    /// All that bears on every model: the settings, and the texts of rules, dictionaries and answers.
    setup: (String, Vec<Option<Vec<u8>>>),
    bytes: FxHashMap<PathBuf, Arc<[u8]>>,
}

/// What is kept of one check for the next.
pub struct Memory {
    basis: Basis,
    /// The size and age of each file that may be code, a form or a decision.
    code: Vec<(PathBuf, Option<(u64, SystemTime)>)>,
    diagrams: Vec<String>,
    /// By the first file of each model: its `Company`, and its report before any waiver.
    reports: FxHashMap<String, (Company, Arc<ModelReport>)>,
}

/// The files of a model, of its callers and of its callees.
type Company = Arc<[String]>;

impl Basis {
    pub fn new(settings: &Settings, setup: &[PathBuf], bytes: FxHashMap<PathBuf, Arc<[u8]>>) -> Self {
        let said = Settings { unsaved: Unsaved::default(), shelf: None, ..settings.clone() };
        let texts = setup.iter().map(|file| settings.unsaved.load(file).ok());
        Self { setup: (format!("{said:?}"), texts.collect()), bytes }
    }

    /// As `Model::read_all`. A diagram whose file is unchanged is not parsed again.
    pub fn read(&self, inputs: &[Input], files: &Unsaved, earlier: Option<(&Memory, &[Model])>) -> Vec<Model> {
        let known = earlier.iter().flat_map(|&(memory, models)| {
            let diagrams = models.iter().filter(|model| matches!(model.content, Content::Bpmn(_)));
            diagrams.filter(|model| model.faults.is_empty() && self.is_unchanged(&model.files[0], &memory.basis))
        });
        let known: FxHashMap<&Path, &Model> = known.map(|model| (Path::new(&model.files[0]), model)).collect();
        let (mut models, fresh): (Vec<Model>, Vec<Input>) = inputs.iter().partition_map(|input| {
            known.get(&*input.path).map_or_else(|| Either::Right(input.clone()), |&model| Either::Left(model.clone()))
        });
        // A use case may link to a diagram that is known already.
        models.extend(Model::read_all(&fresh, &|path| files.load(path)));
        let order: FxHashMap<&Path, usize> = inputs.iter().map(|input| &*input.path).zip(0..).collect();
        models.sort_by_cached_key(|model| order.get(Path::new(&model.files[0])).copied().unwrap_or(usize::MAX));
        models.dedup_by(|one, other| one.files == other.files);
        models
    }

    pub fn check(
        self,
        analysis: &Analysis,
        models: &[Model],
        listed: &[PathBuf],
        earlier: Option<&Memory>,
    ) -> (Memory, Vec<ModelReport>) {
        let (code, callees) = (code_stamps(listed, models), Model::callees(models));
        let earlier = earlier.filter(|it| it.basis.setup == self.setup);
        let diagrams = models.iter().filter(|it| it.kind() == "bpmn").map(|it| it.files[0].clone()).collect_vec();
        // The checks of an executable model look at its whole module: the code, and the other diagrams.
        let is_same_module = earlier.is_some_and(|it| {
            (&it.code, &it.diagrams) == (&code, &diagrams)
                && diagrams.iter().all(|file| self.is_unchanged(file, &it.basis))
        });
        let mut companies = vec![(Company::default(), false); models.len()];
        for group in repair::groups(models) {
            let members = group.iter().map(|&at| &models[at]);
            let files = members.flat_map(|model| model.files.iter().chain(&model.left_out).chain(&model.passed_over));
            let company: Company = files.cloned().collect();
            let is_unchanged = earlier.is_some_and(|it| company.iter().all(|file| self.is_unchanged(file, &it.basis)));
            group.iter().for_each(|&at| companies[at] = (company.clone(), is_unchanged));
        }
        let check = |(model, (company, is_unchanged)): (&Model, (Company, bool))| {
            let known = earlier.filter(|_| is_unchanged).and_then(|it| it.reports.get(&model.files[0]));
            let known = known.filter(|(own, report)| *own == company && (is_same_module || !is_executable(report)));
            let report = known.map_or_else(|| Arc::new(analysis.check_one(model, &callees)), |it| it.1.clone());
            let copy = ModelReport::clone(&report);
            ((model.files[0].clone(), (company, report)), copy)
        };
        let (reports, copies) = models.par_iter().zip(companies).map(check).unzip();
        (Memory { basis: self, code, diagrams, reports }, copies)
    }

    /// A file that is only linked to is never taken for unchanged.
    fn is_unchanged(&self, file: &str, earlier: &Self) -> bool {
        self.bytes.get(Path::new(file)).is_some_and(|now| earlier.bytes.get(Path::new(file)) == Some(now))
    }
}

fn code_stamps(listed: &[PathBuf], models: &[Model]) -> Vec<(PathBuf, Option<(u64, SystemTime)>)> {
    let of_models: FxHashSet<&Path> = models.iter().flat_map(|model| &model.files).map(Path::new).collect();
    let stamp = |file: &Path| file.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok();
    let others = listed.iter().filter(|file| !of_models.contains(file.as_path()) && !is_setup(file));
    others.map(|file| (file.clone(), stamp(file))).collect()
}

/// Any other has at most one result about variables, which says that there are none.
fn is_executable(report: &ModelReport) -> bool {
    let is_of_code = |check: &str| ["variables/", "consistency/"].iter().any(|family| check.starts_with(family));
    let results = report.results.iter().filter(|result| is_of_code(&result.check));
    !report.faults.is_empty()
        || results.enumerate().any(|(at, result)| at > 0 || result.verdict != Verdict::NotTriggered)
}
