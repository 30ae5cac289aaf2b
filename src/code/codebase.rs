//! The code that belongs to a model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Argument, Effect, Field, Files, Lookup, Request, RequestKind, Role, Script, Setup, Unknown};
use super::{Worker, WorkerKind};
use crate::source::{Location, Source};

const NOT_READ: &str = "code is not read yet";

/// Folders that the settings name. They take the place of those found by convention.
#[derive(Clone, Debug, Default)]
pub struct Folders {
    pub sources: Vec<PathBuf>,
    pub resources: Vec<PathBuf>,
}

/// All the code of a run. Making one reads nothing; threads may share it.
pub struct Workspace {
    files: Arc<dyn Files>,
}

impl Workspace {
    pub fn new(files: Arc<dyn Files>, _folders: Folders) -> Self {
        Self { files }
    }

    /// The code of the module that holds this file. Files of one module share it.
    pub fn codebase(&self, _model: &Path) -> Arc<Codebase> {
        Arc::new(Codebase { files: self.files.clone() })
    }
}

pub struct Codebase {
    files: Arc<dyn Files>,
}

impl Codebase {
    /// Whether there is any source code. Without it, every lookup is unknown.
    pub fn has_sources(&self) -> bool {
        false
    }

    /// By its full name; a nested class follows `$` or a dot.
    pub fn class(&self, _name: &str) -> Lookup<Class<'_>> {
        Lookup::Unknown(NOT_READ.into())
    }

    /// By its Spring or CDI name. A name that is not `Found` may well be a variable.
    pub fn bean(&self, _name: &str) -> Lookup<Class<'_>> {
        Lookup::Unknown(NOT_READ.into())
    }

    /// The full names of the module's top-level classes, for suggestions and version conventions.
    pub fn class_names(&self) -> Vec<String> {
        Vec::new()
    }

    pub fn bean_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// The handlers of a topic or job type: the module's, or else those elsewhere in the repository.
    pub fn workers_for(&self, _kind: WorkerKind, _name: &str) -> Lookup<Vec<&Worker>> {
        Lookup::Unknown(NOT_READ.into())
    }

    /// The module's own handlers.
    pub fn workers(&self) -> &[Worker] {
        &[]
    }

    /// The requests that name this process, message or signal: the module's, or else those elsewhere in the repository.
    pub fn requests_for(&self, _kind: RequestKind, _name: &str) -> Vec<&Request> {
        Vec::new()
    }

    /// The module's own requests, with those that name nothing.
    pub fn requests(&self) -> &[Request] {
        &[]
    }

    /// A form, script or other file by the path that a model gives, without prefixes such as `embedded:app:`.
    pub fn resource(&self, _path: &str) -> Lookup<Source> {
        Lookup::Unknown(NOT_READ.into())
    }

    /// The module's files whose names end so, such as `.dmn` or `.form`.
    pub fn resources(&self, _ending: &str) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The bytes of one of the `resources`.
    pub fn load(&self, file: &Path) -> std::io::Result<Vec<u8>> {
        self.files.load(file)
    }

    /// What a script does, whose first character stands at `start`. Free names are reads, unless they are beans or
    /// built in. A language other than JavaScript and Groovy has an unknown effect.
    pub fn script(&self, _language: &str, _text: &str, start: &Location) -> Script {
        Script { effect: Effect::Unknown(Unknown::anything(NOT_READ, start.clone())), fault: None }
    }
}

/// A class, or the object that a bean definition makes.
#[derive(Clone)]
pub struct Class<'c> {
    name: &'c str,
    location: Location,
}

impl Class<'_> {
    /// The full name.
    pub fn name(&self) -> String {
        self.name.to_owned()
    }

    pub fn location(&self) -> Location {
        self.location.clone()
    }

    /// Whether it is abstract or an interface.
    pub fn is_abstract(&self) -> bool {
        false
    }

    /// Whether it implements an interface that the role needs. Nothing if a supertype is not at hand.
    pub fn fits(&self, _role: Role) -> Option<bool> {
        None
    }

    /// Whether it has or inherits the method. Nothing if a supertype is not at hand.
    pub fn has_method(&self, _name: &str) -> Option<bool> {
        None
    }

    /// A field that it has or inherits, or a setter that stands for one.
    pub fn field(&self, _name: &str) -> Lookup<Field> {
        Lookup::Unknown(NOT_READ.into())
    }

    /// What happens when the engine runs it.
    pub fn run(&self, _role: Role, _setup: &Setup) -> Effect {
        Effect::Unknown(Unknown::anything(NOT_READ, self.location()))
    }

    /// What happens when an expression calls its method.
    pub fn call(&self, _method: &str, _arguments: &[Argument]) -> Effect {
        Effect::Unknown(Unknown::anything(NOT_READ, self.location()))
    }
}
