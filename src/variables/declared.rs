//! The `[variables]` table of `abide.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Context;
use crate::code::{Access, Effect, Folders, Operation, Scope, Workspace};
use crate::engine::Deployments;
use crate::files::Unsaved;
use crate::source::Location;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Folders of Java sources, in place of those found by convention.
    pub sources: Vec<PathBuf>,
    /// Folders of forms, decisions and scripts, in place of those found by convention.
    pub resources: Vec<PathBuf>,
    /// Files and folders of models that are kept outside the project, and checked with it.
    pub models: Vec<PathBuf>,
    pub declared: BTreeMap<String, Declaration>,
}

/// All that some code, person or sender does which the sources do not show.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Declaration {
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    pub removes: Vec<String>,
}

impl Settings {
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.sources.iter_mut().chain(&mut self.resources).chain(&mut self.models)
    }

    /// Reads nothing yet. `home` is the file that holds the settings.
    pub fn context(&self, files: Unsaved, home: Option<&Path>) -> Context {
        let folders = Folders { sources: self.sources.clone(), resources: self.resources.clone() };
        let mut deployments = Deployments::new(Workspace::new(files, folders));
        deployments.adopted = self.models.iter().filter_map(|place| Some((place.clone(), home?.to_owned()))).collect();
        Context { deployments, declared: self.declared.clone() }
    }
}

impl Declaration {
    pub(super) fn effect(&self, location: &Location) -> Effect {
        let lists = [
            (&self.reads, Operation::Read { guarded: false }),
            (&self.writes, Operation::Write),
            (&self.removes, Operation::Remove),
        ];
        let accesses = lists.into_iter().flat_map(|(names, operation)| {
            let access = move |name: &String| Access {
                name: name.clone(),
                operation,
                scope: Scope::Nearest,
                location: location.clone(),
            };
            names.iter().map(access).map(Effect::Access)
        });
        Effect::Sequence(accesses.collect())
    }
}
