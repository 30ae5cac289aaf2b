//! What is deployed with a model: its code, forms, decisions and scripts. Each is read when it is first asked for.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Decision, Expression, Form, FormReference, Script, decision};
use crate::bpmn::declared_encoding;
use crate::code::{self, Codebase, Effect, Lookup, Unknown, Workspace};
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// Those of a run. The default looks on disk, by convention.
#[derive(Default)]
pub struct Deployments {
    workspace: Workspace,
    known: Mutex<Vec<Arc<Deployment>>>,
    /// Files and folders of models, each with a file of the project that they belong to though they lie elsewhere.
    pub adopted: Vec<(PathBuf, PathBuf)>,
}

pub struct Deployment {
    pub code: Arc<Codebase>,
    decisions: OnceLock<Index<Decision>>,
    forms: OnceLock<Index<Form>>,
}

struct Index<T> {
    entries: Vec<T>,
    /// Why some files could not be read.
    faults: Vec<Diagnostic>,
}

impl Deployments {
    pub fn new(workspace: Workspace) -> Self {
        Self { workspace, known: Mutex::default(), adopted: Vec::new() }
    }

    /// The models of one module share it.
    pub fn of(&self, model: &Path) -> Arc<Deployment> {
        let adopted = self.adopted.iter().find(|(place, _)| self.workspace.lies_in(model, place));
        let code = self.workspace.codebase(adopted.map_or(model, |(_, home)| home));
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.iter().find(|it| Arc::ptr_eq(&it.code, &code)).cloned().unwrap_or_else(|| {
            let new = Arc::new(Deployment { code, decisions: OnceLock::new(), forms: OnceLock::new() });
            known.push(new.clone());
            new
        })
    }
}

impl Deployment {
    pub fn decisions(&self) -> &[Decision] {
        &self.decision_index().entries
    }

    pub fn decision(&self, id: &str) -> Lookup<&Decision> {
        self.find(self.decision_index(), |decision| decision.id == id)
    }

    /// The `.form` files.
    pub fn forms(&self) -> &[Form] {
        &self.form_index().entries
    }

    /// It is unknown if the key is computed, or leads to another application.
    pub fn form(&self, reference: &FormReference) -> Lookup<Form> {
        match reference {
            FormReference::Inline(form) => Lookup::Found(form.clone()),
            FormReference::Id(id) => then(fixed(id), |id| {
                then(self.find(self.form_index(), |form| form.id == id), |form| Lookup::Found(form.clone()))
            }),
            FormReference::Key(key) => then(fixed(key), |key| {
                let mut parts = key.splitn(3, ':');
                let (kind, home, path) = (parts.next(), parts.next(), parts.next().unwrap_or_default());
                let file = || self.code.resource(path.split('?').next().unwrap_or(path));
                match (kind, home) {
                    (Some("embedded"), Some("app" | "deployment")) => {
                        then(file(), |source| Lookup::Found(Form::from_html(&source)))
                    }
                    (Some("camunda-forms" | "operaton-forms"), Some("app" | "deployment")) => then(file(), |source| {
                        Form::from_json(&source).map_or_else(|fault| Lookup::Unknown(fault.to_string()), Lookup::Found)
                    }),
                    _ => Lookup::Unknown(tr!("another application shows it")),
                }
            }),
        }
    }

    /// The file that a script's `resource` names.
    pub fn script_file(&self, resource: &Expression) -> Lookup<Source> {
        then(fixed(resource), |path| self.code.resource(path.rsplit("://").next().unwrap_or(path)))
    }

    /// What a script does, whether its text is in the model or in a file.
    pub fn script(&self, script: &Script) -> code::Script {
        let Some(resource) = &script.resource else {
            return self.code.script(&script.language, &script.text, &script.location);
        };
        self.script_file(resource).found().map_or_else(
            || {
                let reason = tr!("the script {script} is not at hand", script = resource.text);
                code::Script {
                    effect: Effect::Unknown(Unknown::anything(reason, resource.location.clone())),
                    fault: None,
                }
            },
            |file| self.code.script(&script.language, file.text(), &file.location(0)),
        )
    }

    fn decision_index(&self) -> &Index<Decision> {
        self.decisions.get_or_init(|| self.index(&[".dmn", ".dmn.xml", ".dmn11.xml"], decision::read))
    }

    fn form_index(&self) -> &Index<Form> {
        self.forms.get_or_init(|| self.index(&[".form"], |source| Ok(vec![Form::from_json(source)?])))
    }

    fn index<T>(&self, endings: &[&str], read: fn(&Source) -> Result<Vec<T>, Diagnostic>) -> Index<T> {
        let mut index = Index { entries: Vec::new(), faults: Vec::new() };
        for file in endings.iter().flat_map(|ending| self.code.resources(ending)) {
            let name = file.to_string_lossy();
            let bytes = self.code.load(&file).map_err(|error| Diagnostic::unreadable(&name, &error));
            match bytes.and_then(|bytes| read(&Source::decode_as(&*name, &bytes, declared_encoding(&bytes))?)) {
                Ok(entries) => index.entries.extend(entries),
                Err(fault) => index.faults.push(fault),
            }
        }
        index
    }

    fn find<'i, T>(&self, index: &'i Index<T>, fits: impl Fn(&&T) -> bool) -> Lookup<&'i T> {
        match (index.entries.iter().find(fits), index.faults.first()) {
            (Some(found), _) => Lookup::Found(found),
            (None, Some(fault)) => Lookup::Unknown(fault.to_string()),
            (None, None) if self.code.has_sources() => Lookup::Missing,
            (None, None) => Lookup::Unknown(tr!("the model is not part of a project with sources")),
        }
    }
}

fn fixed(name: &Expression) -> Lookup<&str> {
    name.fixed().map_or_else(|| Lookup::Unknown(tr!("its name is computed")), Lookup::Found)
}

fn then<T, U>(lookup: Lookup<T>, next: impl FnOnce(T) -> Lookup<U>) -> Lookup<U> {
    match lookup {
        Lookup::Found(found) => next(found),
        Lookup::Missing => Lookup::Missing,
        Lookup::Unknown(reason) => Lookup::Unknown(reason),
    }
}
