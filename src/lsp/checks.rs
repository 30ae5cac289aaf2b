//! What is checked for an open file.

use std::path::{Path, PathBuf};

use gen_lsp_types::DiagnosticSeverity as Severity;
use itertools::Itertools;
use rayon::prelude::*;

use super::buffers::Buffers;
use super::markers::{Marked, Markers};
use super::models;
use super::rule_file::RuleFile;
use crate::diagnostic::Diagnostic;
use crate::files::identity;
use crate::project::Settings;
use crate::project::kinds::{is_deployed, is_dictionary, is_rule_file, is_setup};
use crate::triage::Triage;
use crate::{bpmn, compliance, usecase};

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
        if is_rule_file(file) {
            vec![Self::Rules(file.to_owned()), Self::Examples(file.to_owned())]
        } else if is_setup(file) {
            vec![Self::Setup(file.to_owned())]
        } else if bpmn::is_candidate(file) {
            vec![Self::Diagram(file.to_owned())]
        } else if usecase::is_candidate(file) {
            vec![Self::UseCases(file.with_file_name(""))]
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
            Self::Diagram(_) | Self::UseCases(_) => models::mark(&self.open_files(buffers), buffers, &mut markers),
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
        let mut settings = buffers.settings(file)?;
        if is_dictionary(file) && !settings.dictionaries.iter().any(|named| identity(named) == file) {
            settings.dictionaries.push(file.to_owned());
        }
        Triage::waivers_of(&settings)?;
        Settings { only: Vec::new(), ..settings }.analysis()
    };
    load().err().iter().flatten().for_each(|fault| markers.fault(file, fault, Severity::Error));
}
