//! Checks the models that open files belong to.

use std::path::{Path, PathBuf};

use gen_lsp_types::DiagnosticSeverity as Severity;
use itertools::Itertools;

use super::buffers::Buffers;
use super::markers::Markers;
use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::files::{Unsaved, identity};
use crate::finding::Verdict;
use crate::machine::Callees;
use crate::model::{Input, Model};
use crate::project::{self, Area, Settings};
use crate::summary::{ModelReport, Report};
use crate::triage::Triage;
use crate::{bpmn, repair, usecase};

/// The open files lie in one folder, so they have the same settings.
pub fn mark(open: &[PathBuf], buffers: &Buffers, markers: &mut Markers<'_>) {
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
        && let Err(faults) = check_models(&open, needs_others, buffers, markers)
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
    buffers: &Buffers,
    markers: &mut Markers<'_>,
) -> Result<(), Vec<Diagnostic>> {
    let settings = buffers.settings(&open[0])?;
    // What its callers do can settle a rule for a process.
    let needs_others = needs_others || !settings.rules.is_empty();
    let others = if needs_others { neighbours(&open[0], &settings).map_err(|fault| vec![fault])? } else { Vec::new() };
    let files = others.into_iter().chain(open.iter().cloned()).unique_by(|file| identity(file)).sorted();
    let inputs = files.map(|path| Input { group: settings.group_of(&path), path, named: false }).collect_vec();
    let models = read(&inputs, &settings.unsaved);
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
            let inputs = project::find_inputs(&[identity(&toml).with_file_name("")], settings)?;
            inputs.into_iter().map(|input| input.path).collect_vec()
        }
        None => project::files_beside(file),
    };
    let is_alike = if bpmn::is_candidate(file) { bpmn::is_candidate } else { usecase::is_candidate };
    files.retain(|other| is_alike(other));
    Ok(files)
}
