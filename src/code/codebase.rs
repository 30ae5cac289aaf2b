//! The code that belongs to a model.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::index::{File, Folders, Maker, Repository, TypeRef, View, declared_beans, root_of};
use super::parse::simple;
use super::run::{accessor, is_service};
use super::survey::Survey;
use super::{Class, Lookup, Request, RequestKind, Script, Worker, WorkerKind, script};
use crate::files::Unsaved;
use crate::likeness::slip_for;
use crate::source::{Location, Source};

/// The beans that an application has without defining them, besides the services that touch variables.
const PROVIDED_BEANS: &[&str] =
    &["environment", "historyService", "repositoryService", "identityService", "managementService"];
pub const MODEL_ENDINGS: [&str; 4] = [".bpmn", ".bpmn2", ".bpmn20.xml", ".bpmn.xml"];
/// Files in which a worker may be opened or configured.
const PROGRAM_ENDINGS: [&str; 15] = [
    ".java",
    ".kt",
    ".scala",
    ".groovy",
    ".js",
    ".mjs",
    ".ts",
    ".py",
    ".go",
    ".cs",
    ".rb",
    ".php",
    ".yaml",
    ".yml",
    ".properties",
];

/// All the code of a run. Making one reads nothing; threads may share it.
#[derive(Default)]
pub struct Workspace {
    files: Unsaved,
    folders: Folders,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    repositories: FxHashMap<Option<PathBuf>, Arc<Repository>>,
    codebases: FxHashMap<(Option<PathBuf>, usize), Arc<Codebase>>,
}

impl Workspace {
    pub fn new(files: Unsaved, folders: Folders) -> Self {
        Self { files, folders, known: Mutex::default() }
    }

    /// Whether a file lies at or below a place.
    pub fn lies_in(&self, file: &Path, place: &Path) -> bool {
        self.files.locate(file).starts_with(self.files.locate(place))
    }

    /// The code of the module that holds this file. Files of one module share it.
    pub fn codebase(&self, model: &Path) -> Arc<Codebase> {
        let model = self.files.locate(model);
        let root = root_of(&model, &self.files);
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let read = || Repository::new(root.as_deref(), &self.folders, &self.files).into();
        let repository = known.repositories.entry(root.clone()).or_insert_with(read).clone();
        let module = repository.module_of(&model);
        let codebase = || Codebase { files: self.files.clone(), repository, module, survey: OnceLock::new() }.into();
        known.codebases.entry((root, module)).or_insert_with(codebase).clone()
    }
}

pub struct Codebase {
    files: Unsaved,
    repository: Arc<Repository>,
    module: usize,
    survey: OnceLock<Survey>,
}

impl Codebase {
    fn view(&self) -> View<'_> {
        View { repository: &self.repository, module: self.module }
    }

    fn survey_of(&self, module: usize) -> &Survey {
        Survey::of(View { module, ..self.view() })
    }

    /// Whether there is any source code. Without it, every lookup is unknown.
    pub fn has_sources(&self) -> bool {
        self.view().has_sources()
    }

    /// By its full name; a nested class follows `$` or a dot.
    pub fn class(&self, name: &str) -> Lookup<Class<'_>> {
        let (view, name) = (self.view(), name.trim());
        let (own, package) = (simple(name), name.rsplit_once('.').map_or("", |(package, _)| package));
        let declaration = format!("class {own}");
        let in_other_file = || {
            let mut classes = view.java().filter(|file| file.mentions(&[&declaration])).flat_map(TypeRef::all_in);
            classes.find(|class| class.full_name() == name)
        };
        if let Some(class) = view.class(name).or_else(in_other_file) {
            return Lookup::Found(Class::new(view, Maker::Class(class)));
        }
        let hides_types = |file: &File| file.unit().types.is_empty() && !file.source().text().trim().is_empty();
        let is_damaged = |file: &&File| file.stem() == own && (file.unit().damaged || hides_types(file));
        let doubt = match view.unread_file(own).or_else(|| view.java().find(is_damaged)) {
            Some(file) => Some(tr!("it may be in {file}, which cannot be read as Java", file = file.source().name())),
            None if !view.has_sources() => Some(no_sources()),
            None if !view.owns(package) => Some(tr!("the package {package} has no sources at hand", package)),
            None => view.library_for(Some(package)).filter(|_| !view.has_package_around(package)),
        };
        doubt.map_or(Lookup::Missing, Lookup::Unknown)
    }

    /// By its Spring or CDI name. A name that is not `Found` may well be a variable.
    pub fn bean(&self, name: &str) -> Lookup<Class<'_>> {
        let view = self.view();
        if let Some(maker) = view.bean(name) {
            return Lookup::Found(Class::new(view, maker));
        }
        let (quoted, class) = (format!("\"{name}\""), accessor("", name));
        let unread = view.unread().find(|file| file.mentions(&[name, &class]));
        let doubt = match unread.or_else(|| view.registrars().find(|file| file.mentions(&[&quoted]))) {
            Some(file) => Some(tr!("it may be made in {file}", file = file.source().name())),
            None if !view.has_sources() => Some(no_sources()),
            None if is_service(name) || PROVIDED_BEANS.contains(&name) => Some(tr!("the engine or Spring provides it")),
            None => view.library_for(None),
        };
        doubt.map_or(Lookup::Missing, Lookup::Unknown)
    }

    /// The full names of the module's top-level classes, for suggestions and version conventions.
    pub fn class_names(&self) -> Vec<String> {
        let name = |file: &File| {
            let package = file.text().lines().find_map(|line| line.trim().strip_prefix("package ")?.split(';').next());
            package.map(str::trim).into_iter().chain([file.stem()]).join(".")
        };
        self.view().java().map(name).collect()
    }

    pub fn bean_names(&self) -> Vec<String> {
        let view = self.view();
        let files = view.files().filter(|file| file.has_ending(&[".java", ".xml"]) && file.mentions(&["@", "bean"]));
        files.flat_map(|file| declared_beans(view, file)).map(|(name, _)| name).unique().collect()
    }

    /// The bean that a call of `method` on the unknown `name` is a slip for.
    pub fn bean_meant(&self, name: &str, method: &str) -> Option<String> {
        let known = self.bean_names();
        let meant = slip_for(name, known.iter().map(String::as_str))?;
        (self.bean(meant).found()?.has_method(method) != Some(false)).then(|| meant.to_owned())
    }

    /// The other modules of the repository whose Java has this name in it. One with a model that has it too is taken
    /// to be an application of its own.
    fn far_modules(&self, name: &str) -> impl Iterator<Item = usize> {
        let quoted = format!("\"{name}\"");
        (0..self.repository.modules.len()).filter(move |&module| {
            let has = |endings: &[&str], word: &str| {
                self.repository
                    .files_of(module)
                    .any(|file| file.has_ending(endings) && !file.in_test && file.mentions(&[word]))
            };
            !self.view().near().contains(&module) && has(&[".java"], name) && !has(&MODEL_ENDINGS, &quoted)
        })
    }

    /// What `select` finds in the modules that run with this one, or else in the others that know the name.
    fn nearest<'s, T>(
        &'s self,
        name: &str,
        select: impl Fn(&'s Survey) -> Vec<&'s T>,
        in_test: fn(&T) -> bool,
    ) -> Vec<&'s T> {
        let in_module =
            |module| select(self.survey_of(module)).into_iter().filter(move |it| module == self.module || !in_test(it));
        let near = self.view().near().iter().copied().flat_map(in_module).collect_vec();
        if near.is_empty() { self.far_modules(name).flat_map(in_module).collect() } else { near }
    }

    /// The handlers of a topic or job type: the module's, or else those elsewhere in the repository. Those of tests
    /// count only if there is no other.
    pub fn workers_for(&self, kind: WorkerKind, name: &str) -> Lookup<Vec<&Worker>> {
        let handles = |worker: &&Worker| worker.kind == kind && worker.name.as_deref() == Some(name);
        let found = self.nearest(name, |survey| survey.workers.iter().filter(handles).collect(), |it| it.in_test);
        if !found.is_empty() {
            return Lookup::Found(found.into_iter().min_set_by_key(|worker| worker.in_test));
        }
        let near = self.view().near().iter().flat_map(|&module| &self.survey_of(module).workers);
        let others = near.filter(|worker| worker.kind == kind && !worker.in_test).collect_vec();
        let quoted = ['"', '\'', '`'].map(|quote| format!("{quote}{name}{quote}"));
        let may_handle = |file: &&File| match file.has_ending(&[".yaml", ".yml", ".properties", ".kt"]) {
            true => file.mentions(&[name]),
            false => file.has_ending(&PROGRAM_ENDINGS) && file.mentions(&quoted.each_ref().map(String::as_str)),
        };
        if let Some(worker) = others.iter().find(|worker| worker.name.is_none()) {
            Lookup::Unknown(tr!("what the worker at {place} handles is not fixed in the code", place = worker.location))
        } else if let Some(file) = self.repository.files.iter().filter(|file| !file.in_test).find(may_handle) {
            Lookup::Unknown(tr!("it may be handled in {file}", file = file.source().name()))
        } else if others.is_empty() {
            Lookup::Unknown(tr!("no Java workers were found for this model"))
        } else {
            Lookup::Missing
        }
    }

    fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| {
            let own = [Repository::NAMED, self.module].into_iter().dedup();
            let requests = |&module: &usize| {
                self.survey_of(module).requests.iter().filter(move |it| module == self.module || !it.in_test)
            };
            Survey {
                workers: own.flat_map(|module| &self.survey_of(module).workers).cloned().collect(),
                requests: self.view().near().iter().flat_map(requests).cloned().collect(),
            }
        })
    }

    /// The module's own handlers.
    pub fn workers(&self) -> &[Worker] {
        &self.survey().workers
    }

    /// The requests that name this process, message or signal: the module's, or else those elsewhere in the repository.
    pub fn requests_for(&self, kind: RequestKind, name: &str) -> Vec<&Request> {
        let is_for = |request: &&Request| request.kind == kind && request.name.as_deref() == Some(name);
        self.nearest(name, |survey| survey.requests.iter().filter(is_for).collect(), |it| it.in_test)
    }

    /// The requests of the module and of those that run with it, with those that name nothing.
    pub fn requests(&self) -> &[Request] {
        &self.survey().requests
    }

    /// A form, script or other file by the path that a model gives, without prefixes such as `embedded:app:`.
    pub fn resource(&self, path: &str) -> Lookup<Source> {
        let path = Path::new(path.trim().trim_start_matches("./").trim_start_matches('/'));
        let view = self.view();
        match view
            .files()
            .filter(|file| file.path.ends_with(path))
            .min_by_key(|file| (file.in_test, file.path.iter().count()))
        {
            Some(file) => Lookup::Found(Source::new(file.source().name().clone(), file.text())),
            None if !view.is_project() => Lookup::Unknown(tr!("the model lies in no Maven or Gradle module")),
            None => view.library_for(Some("")).map_or(Lookup::Missing, Lookup::Unknown),
        }
    }

    /// The module's files whose names end so, such as `.dmn` or `.form`.
    pub fn resources(&self, ending: &str) -> Vec<PathBuf> {
        self.view()
            .files()
            .filter(|file| file.has_ending(&[ending]))
            .map(|file| self.files.name(&file.path).into())
            .collect()
    }

    /// The bytes of one of the `resources`.
    pub fn load(&self, file: &Path) -> std::io::Result<Vec<u8>> {
        self.files.load(file)
    }

    /// What a script does, whose first character stands at `start`. Free names are reads, unless they are beans or
    /// built in. A language other than JavaScript and Groovy has an unknown effect.
    pub fn script(&self, language: &str, text: &str, start: &Location) -> Script {
        script::read(self.view(), language, text, start)
    }
}

fn no_sources() -> String {
    tr!("no Java sources were found for this model")
}
