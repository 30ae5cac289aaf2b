//! The files of a group of models, as some edits have left them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::Revision;
use super::judge::{self, Judgement, Origins};
use crate::analysis::Analysis;
use crate::files::encoding;
use crate::model::{Content, Input, Load, Model};
use crate::summary::ModelReport;
use crate::usecase;

/// What does not change.
pub struct Project<'a> {
    pub analysis: &'a Analysis,
    inputs: Vec<Input>,
    /// The files that may be edited, as they were found. A file that is only linked to is not among them.
    originals: BTreeMap<Arc<str>, Arc<[u8]>>,
    load: Load<'a>,
}

/// An edit, made but not yet checked.
pub struct Proposal {
    pub descriptions: Vec<String>,
    pub file: Arc<str>,
    pub change: Change,
    /// It only adds steps, so a place that serves more runs is as good as the first.
    pub only_adds: bool,
}

pub enum Change {
    /// The new text. For use cases, also the line that each of its lines was before, or 0.
    Text(String, Option<Vec<u32>>),
    /// What the file would be read as, had a person made the edit.
    Reading(Box<usecase::Document>),
}

#[derive(Clone, Default)]
pub struct Edits {
    bytes: BTreeMap<Arc<str>, Arc<[u8]>>,
    readings: BTreeMap<Arc<str>, Arc<usecase::Document>>,
    pub origins: Origins,
}

pub struct State {
    pub edits: Edits,
    pub models: Vec<Model>,
    pub reports: Vec<ModelReport>,
}

impl<'a> Project<'a> {
    pub fn new<'f>(
        analysis: &'a Analysis,
        files: impl Iterator<Item = &'f String>,
        run: &[Input],
        load: Load<'a>,
    ) -> Self {
        let inputs: Vec<_> =
            files.map(|file| Input { path: file.into(), named: true, group: Some(String::new()) }).collect();
        let editable = inputs.iter().filter(|input| run.iter().any(|other| other.path == input.path));
        let originals =
            editable.filter_map(|it| Some((it.path.to_str()?.into(), load(&it.path).ok()?.into()))).collect();
        Self { analysis, inputs, originals, load }
    }

    /// The state before any edit, whose reports are already known.
    pub fn start(&self, reports: Vec<ModelReport>) -> State {
        State { edits: Edits::default(), models: self.read(&Edits::default()), reports }
    }

    pub fn text(&self, state: &State, file: &str) -> Option<String> {
        Some(encoding::decode(file, self.bytes(&state.edits, file)?))
    }

    /// `None` if the file may not be edited.
    pub fn after(&self, state: &State, Proposal { file, change, .. }: &Proposal) -> Option<State> {
        let (mut edits, original) = (state.edits.clone(), self.originals.get(file)?);
        match change {
            Change::Reading(document) => drop(edits.readings.insert(file.clone(), Arc::new((**document).clone()))),
            Change::Text(text, lines) => {
                edits.bytes.insert(file.clone(), encoding::encode(file, original, text)?.into());
                let first = |&line: &u32| match (state.edits.origins.get(file), line.checked_sub(1)) {
                    (Some(earlier), Some(at)) => earlier[at as usize],
                    _ => line,
                };
                edits.origins.extend(lines.iter().map(|lines| (file.clone(), lines.iter().map(first).collect())));
            }
        }
        let models = self.read(&edits);
        Some(State { edits, reports: self.analysis.check(&models).models, models })
    }

    pub fn revisions(&self, state: &State) -> Vec<Revision> {
        let revision = |(file, after): (&Arc<str>, &Arc<[u8]>)| Revision {
            file: file.to_string(),
            before: self.originals[file].to_vec(),
            after: after.to_vec(),
        };
        state.edits.bytes.iter().map(revision).collect()
    }

    fn bytes<'s>(&'s self, edits: &'s Edits, file: &str) -> Option<&'s [u8]> {
        edits.bytes.get(file).or(self.originals.get(file)).map(|bytes| &**bytes)
    }

    fn read(&self, edits: &Edits) -> Vec<Model> {
        let load = |path: &Path| {
            self.bytes(edits, &path.to_string_lossy()).map_or_else(|| (self.load)(path), |it| Ok(it.to_vec()))
        };
        let mut models = Model::read_all(&self.inputs, &load);
        // A linked file with errors is a model of its own, and no part of these.
        models.retain(|model| self.inputs.iter().any(|input| input.path == Path::new(&model.files[0])));
        for model in &mut models {
            let Content::UseCases(documents) = &mut model.content else { continue };
            for document in documents {
                edits.readings.get(&document.file).into_iter().for_each(|reading| document.clone_from(reading));
            }
        }
        models
    }
}

impl State {
    pub fn judge(&self, later: &Self) -> Option<Judgement> {
        judge::compare([self, later].map(|state| (&state.reports[..], &state.edits.origins)))
    }
}
