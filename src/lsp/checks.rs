//! What is checked for an open file.

use std::path::{Path, PathBuf};

use gen_lsp_types::DiagnosticSeverity as Severity;
use itertools::Itertools;
use rayon::prelude::*;

use super::buffers::Buffers;
use super::markers::{Marked, Markers};
use super::rule_file::{RuleFile, is_rule_file};
use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::files::{Unsaved, identity};
use crate::finding::Verdict;
use crate::machine::Callees;
use crate::model::{Input, Model};
use crate::project::{self, Area, Settings};
use crate::summary::{ModelReport, Report};
use crate::triage::Triage;
use crate::{bpmn, compliance, repair, usecase};

const SETUP_FILES: [&str; 3] = ["abide.toml", "abide-answers.toml", "abide-waivers.toml"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    Rules(PathBuf),
    /// Apart from `Rules`, so that a fault never waits for them.
    Examples(PathBuf),
    /// `abide.toml`, saved answers, waivers or a dictionary.
    Setup(PathBuf),
    Diagram(PathBuf),
    /// The models of the use case files that are open in a folder.
    UseCases(PathBuf),
}

impl Check {
    pub fn all_for(file: &Path) -> Vec<Self> {
        let name = file.file_name().unwrap_or_default();
        if is_rule_file(file) {
            vec![Self::Rules(file.to_owned()), Self::Examples(file.to_owned())]
        } else if is_dictionary(file) || SETUP_FILES.iter().any(|known| name == *known) {
            vec![Self::Setup(file.to_owned())]
        } else if bpmn::is_candidate(file) {
            vec![Self::Diagram(file.to_owned())]
        } else if usecase::is_candidate(file) {
            vec![Self::UseCases(folder_of(file).to_owned())]
        } else {
            Vec::new()
        }
    }

    /// Whether a change to the file can change its result.
    pub fn may_read(&self, file: &Path) -> bool {
        match (self, Self::all_for(file).first()) {
            (Self::Examples(_), Some(_))
            | (_, Some(Self::Rules(_) | Self::Setup(_)))
            | (Self::Diagram(_), Some(Self::Diagram(_)))
            | (Self::UseCases(_), Some(Self::UseCases(_))) => true,
            (Self::Diagram(_), _) if is_deployed(file) => true,
            (_, Some(_)) => false,
            // Saved answers can have any name. A folder that is moved or removed is reported as itself.
            (_, None) => file.extension().map_or(!file.is_file(), |extension| extension == "toml"),
        }
    }

    pub fn run(&self, buffers: &Buffers) -> Marked {
        let mut markers = self.markers(buffers);
        match self {
            Self::Rules(file) => rules(file, buffers, &mut markers),
            Self::Examples(file) => examples(file, buffers, &mut markers),
            Self::Setup(file) => setup(file, buffers, &mut markers),
            Self::Diagram(_) | Self::UseCases(_) => models(&self.open_files(buffers), buffers, &mut markers),
        }
        markers.finish()
    }

    /// The result of a check that could not run to its end. Silence would look like a pass.
    pub fn failure(&self, buffers: &Buffers) -> Marked {
        let mut markers = self.markers(buffers);
        for file in self.open_files(buffers) {
            markers.banner(&file, Severity::Error, "Not checked: abide failed on this file. Its log has the cause.");
        }
        markers.finish()
    }

    fn markers<'b>(&self, buffers: &'b Buffers) -> Markers<'b> {
        Markers::new(buffers, self.open_files(buffers))
    }

    fn open_files(&self, buffers: &Buffers) -> Vec<PathBuf> {
        buffers.0.keys().filter(|file| Self::all_for(file).contains(self)).cloned().collect()
    }
}

/// Code, forms and decisions, which an executable model is checked against.
fn is_deployed(file: &Path) -> bool {
    file.extension()
        .is_some_and(|extension| ["java", "groovy", "js", "html", "form", "dmn"].iter().any(|it| extension == *it))
}

fn is_dictionary(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("terms"))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn rules(file: &Path, buffers: &Buffers, markers: &mut Markers<'_>) {
    let RuleFile { loaded, setup_faults, .. } = RuleFile::read(file, buffers);
    if !setup_faults.is_empty() {
        return markers.not_checked(file, &setup_faults);
    }
    loaded.faults.iter().for_each(|fault| markers.fault(file, fault, Severity::Error));
    loaded.regulation.conflicts.iter().for_each(|conflict| markers.fault(file, conflict, Severity::Warning));
    // A file of definitions alone needs no name.
    if loaded.faults.is_empty() && !loaded.regulation.rules.is_empty() {
        loaded.complete().err().iter().flatten().for_each(|lack| markers.fault(file, lack, Severity::Warning));
    }
}

fn examples(file: &Path, buffers: &Buffers, markers: &mut Markers<'_>) {
    let RuleFile { loaded, dictionary, setup_faults, .. } = RuleFile::read(file, buffers);
    if !setup_faults.is_empty() || !loaded.faults.is_empty() {
        return;
    }
    let (regulation, unsaved) = (&loaded.regulation, buffers.unsaved());
    let try_example = |example| compliance::try_example(regulation, example, &dictionary, &|path| unsaved.load(path));
    let outcomes: Vec<_> = regulation.examples.par_iter().map(try_example).collect();
    for (example, outcome) in regulation.examples.iter().zip(outcomes) {
        match outcome.as_ref().map(|results| results.first()) {
            Ok(Some(gravest)) if !example.expected.is_met_by(gravest.verdict) => {
                let message =
                    format!("this example expects {}, but the verdict is {}", example.expected, gravest.verdict);
                let reasons = gravest.findings.iter().flat_map(|it| [&it.message].into_iter().chain(&it.questions));
                let message = [&message].into_iter().chain(reasons).join("\n");
                markers.fault(file, &Diagnostic::at(example.location.clone(), message), Severity::Warning);
            }
            Ok(_) => {}
            Err(faults) => faults.iter().for_each(|fault| markers.fault(file, fault, Severity::Error)),
        }
    }
}

fn setup(file: &Path, buffers: &Buffers, markers: &mut Markers<'_>) {
    let load = || {
        let mut settings = Settings::find_with(&[file.to_owned()], buffers.unsaved()).map_err(|fault| vec![fault])?;
        if is_dictionary(file) && !settings.dictionaries.iter().any(|named| identity(named) == file) {
            settings.dictionaries.push(file.to_owned());
        }
        Triage::waivers_of(&settings)?;
        Settings { only: Vec::new(), ..settings }.analysis()
    };
    load().err().iter().flatten().for_each(|fault| markers.fault(file, fault, Severity::Error));
}

/// The open files lie in one folder, so they have the same settings.
fn models(open: &[PathBuf], buffers: &Buffers, markers: &mut Markers<'_>) {
    let unsaved = buffers.unsaved();
    let alone = |file: &&PathBuf| read(&[Input { path: (*file).clone(), named: false, group: None }], &unsaved);
    // A use case diagram is no model alone, but is part of one. A README is neither.
    let relates = |file: &Path| {
        let document = unsaved.load(file).ok().and_then(|bytes| usecase::read(&file.to_string_lossy(), &bytes).ok());
        document.is_some_and(|document| !document.relations.is_empty())
    };
    let open = open.iter().map(|file| (file, alone(&file)));
    let open = open.filter(|(file, own)| !own.is_empty() || usecase::is_candidate(file) && relates(file)).collect_vec();
    let needs_others = open
        .iter()
        .any(|(file, own)| usecase::is_candidate(file) || own.iter().any(|model| model.calls().next().is_some()));
    let open = open.into_iter().map(|(file, _)| file.clone()).collect_vec();
    if !open.is_empty()
        && let Err(faults) = check_models(&open, needs_others, &unsaved, markers)
    {
        open.iter().for_each(|file| markers.not_checked(file, &faults));
    }
}

fn read(inputs: &[Input], unsaved: &Unsaved) -> Vec<Model> {
    Model::read_all(inputs, &|path| unsaved.load(path))
}

fn check_models(
    open: &[PathBuf],
    needs_others: bool,
    unsaved: &Unsaved,
    markers: &mut Markers<'_>,
) -> Result<(), Vec<Diagnostic>> {
    let settings = Settings::find_with(open, unsaved.clone()).map_err(|fault| vec![fault])?;
    // What its callers do can settle a rule for a process.
    let needs_others = needs_others || !settings.rules.is_empty();
    let others = if needs_others { neighbours(&open[0], &settings).map_err(|fault| vec![fault])? } else { Vec::new() };
    let files = others.into_iter().chain(open.iter().cloned()).unique_by(|file| identity(file)).sorted();
    let inputs = files.map(|path| Input { group: settings.group_of(&path), path, named: false }).collect_vec();
    let models = read(&inputs, unsaved);
    let open_in = |model: &Model| {
        model.files.iter().map(|file| identity(file.as_ref())).filter(|file| open.contains(file)).collect_vec()
    };

    let triage = Triage::waivers_of(&settings)?;
    let (analysis, callees) = (triage.prepare(settings.analysis()?), Model::callees(&models));
    for (model, files) in models.iter().map(|model| (model, open_in(model))).filter(|(_, files)| !files.is_empty()) {
        let mut run = Report::new(vec![verdicts(model, &models, &callees, &analysis)]);
        triage.apply(&mut run, &models);
        let report = &run.models[0];
        markers.findings(&files[0], report, &analysis);
        for idle in &run.idle_waivers {
            markers.fault(&files[0], &Diagnostic::at(idle.location.clone(), &idle.message), Severity::Warning);
        }
        for file in &files {
            markers.not_checked(file, &report.faults);
            model.omissions().for_each(|omission| markers.banner(file, Severity::Warning, &omission.message));
            if report.provisional {
                let message = "The diagram has a structural error, so the other verdicts are provisional.";
                markers.banner(file, Severity::Information, message);
            }
            if report.faults.is_empty() && report.results.is_empty() && settings.covers(Area::Compliance) {
                let message = "Not checked: no abide.toml names rules for this file. 'abide init' writes one.";
                markers.banner(file, Severity::Information, message);
            }
        }
    }
    Ok(())
}

/// The models that call this one are checked only if it breaks a rule by itself.
fn verdicts(model: &Model, models: &[Model], callees: &Callees<'_>, analysis: &Analysis) -> ModelReport {
    let own = analysis.check_one(model, callees);
    let breaks_rule = own.results.iter().any(|it| it.verdict == Verdict::Violation && it.provision.is_some());
    if !breaks_rule || !models.iter().flat_map(Model::calls).any(|id| model.processes().contains(&id)) {
        return own;
    }
    let group =
        repair::groups(models).into_iter().find(|group| group.iter().any(|&at| models[at].files == model.files));
    let company = group.into_iter().flatten().map(|at| models[at].clone()).collect_vec();
    analysis.check(&company).models.into_iter().find(|report| report.files == model.files).unwrap_or(own)
}

/// The files of the same kind that `abide check` would read in the project. Outside any project it is only those beside
/// the file, since their folder may be one that holds everything else.
fn neighbours(file: &Path, settings: &Settings) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut files = match Settings::file_for(file) {
        Some(toml) => {
            let inputs = project::find_inputs(&[folder_of(&identity(&toml)).to_owned()], settings)?;
            inputs.into_iter().map(|input| input.path).collect_vec()
        }
        None => project::files_beside(file),
    };
    let is_alike = if bpmn::is_candidate(file) { bpmn::is_candidate } else { usecase::is_candidate };
    files.retain(|other| is_alike(other));
    Ok(files)
}
