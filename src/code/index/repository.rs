//! The files around a model, sorted into modules by the conventions of Maven and Gradle.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::File;
use super::build::{BUILD_FILES, Build};
use super::hints::Hints;
use crate::code::survey::Survey;
use crate::files::Unsaved;

/// What builds write beside a module's build file.
const OUTPUT_FOLDERS: [&str; 4] = ["target", "build", "out", "bin"];
const CLASS_ENDINGS: [&str; 4] = [".java", ".kt", ".groovy", ".scala"];

/// Folders that the settings name. They come before those found by convention.
#[derive(Clone, Debug, Default)]
pub struct Folders {
    pub sources: Vec<PathBuf>,
    pub resources: Vec<PathBuf>,
}

pub struct Repository {
    pub files: Vec<File>,
    /// Those of the folders, after `NAMED` and `LOOSE`.
    pub modules: Vec<Module>,
    by_folder: FxHashMap<PathBuf, usize>,
    /// The files that may hold a class, by their names without ending.
    pub(super) by_stem: FxHashMap<String, Vec<usize>>,
    dependencies: OnceLock<Vec<Vec<usize>>>,
}

#[derive(Default)]
pub struct Module {
    folder: PathBuf,
    pub files: Vec<usize>,
    build: OnceLock<Build>,
    near: OnceLock<Vec<usize>>,
    pub(super) hints: OnceLock<Hints>,
    /// For each bean whose name only parsing shows, the position of its file among the hints' tables.
    pub(super) tabled_beans: OnceLock<FxHashMap<String, usize>>,
    pub(super) properties: OnceLock<FxHashMap<String, String>>,
    pub survey: OnceLock<Survey>,
}

/// The folder that holds all the code that may belong to a model: that of its repository, or else of its whole build.
pub fn root_of(model: &Path, files: &Unsaved) -> Option<PathBuf> {
    let has = |folder: &Path, names: &[&str]| names.iter().any(|name| files.exists(&folder.join(name)));
    let is_built =
        |folder: &Path| has(folder, &BUILD_FILES) || has(folder, &["settings.gradle", "settings.gradle.kts"]);
    let mut root = None;
    for folder in model.ancestors().skip(1) {
        if has(folder, &[".git"]) || has(folder, &["abide.toml"]) && !folder.parent().is_some_and(is_built) {
            return Some(folder.to_owned());
        }
        if is_built(folder) || root.is_none() && has(folder, &["src/main"]) {
            root = Some(folder.to_owned());
        }
    }
    root
}

impl Repository {
    /// The module of the folders that the settings name.
    pub const NAMED: usize = 0;
    /// The module of the files that lie in no other.
    pub const LOOSE: usize = 1;

    pub fn new(root: Option<&Path>, folders: &Folders, files: &Unsaved) -> Self {
        let named = folders.sources.iter().chain(&folders.resources);
        let named = named.flat_map(|folder| files.list(&files.locate(folder))).unique().collect_vec();
        let is_named: FxHashSet<_> = named.iter().collect();
        let found = root.map(|root| files.list(root)).unwrap_or_default();
        let mut repository = Self {
            files: Vec::new(),
            modules: vec![Module::default(), Module::default()],
            by_folder: FxHashMap::default(),
            by_stem: FxHashMap::default(),
            dependencies: OnceLock::new(),
        };
        for folder in found.iter().filter_map(|file| module_marked_by(file)).unique() {
            repository.by_folder.insert(folder.to_owned(), repository.modules.len());
            repository.modules.push(Module { folder: folder.to_owned(), ..Module::default() });
        }
        named.iter().for_each(|path| repository.add(File::new(path.clone(), Self::NAMED, false, files.clone())));
        for path in found.into_iter().filter(|path| !is_named.contains(path)) {
            let module = repository.module_of(&path);
            let inner = path.strip_prefix(&repository.modules[module].folder).unwrap_or(&path);
            let (first, second) = inner.iter().filter_map(|part| part.to_str()).next_tuple().unwrap_or_default();
            let in_test = first == "src" && (second == "it" || second.to_lowercase().contains("test"));
            if !OUTPUT_FOLDERS.contains(&first) {
                repository.add(File::new(path, module, in_test, files.clone()));
            }
        }
        repository
    }

    fn add(&mut self, file: File) {
        if file.has_ending(&CLASS_ENDINGS) {
            self.by_stem.entry(file.stem().to_owned()).or_default().push(self.files.len());
        }
        self.modules[file.module].files.push(self.files.len());
        self.files.push(file);
    }

    pub fn module_of(&self, file: &Path) -> usize {
        file.ancestors().find_map(|folder| self.by_folder.get(folder)).copied().unwrap_or(Self::LOOSE)
    }

    pub fn files_of(&self, module: usize) -> impl Iterator<Item = &File> {
        self.modules[module].files.iter().map(|&file| &self.files[file])
    }

    pub(super) fn build(&self, module: usize) -> &Build {
        let Module { folder, build, .. } = &self.modules[module];
        build.get_or_init(|| {
            let file =
                self.files_of(module).find(|file| file.has_ending(&BUILD_FILES) && file.path.parent() == Some(folder));
            let text = file.map_or("", File::text);
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            Build::maven(text).unwrap_or_else(|| Build::gradle(text, &name))
        })
    }

    /// For each module, those of the repository that it depends on. Of two with one name, the closer is meant.
    fn dependencies(&self) -> &[Vec<usize>] {
        self.dependencies.get_or_init(|| {
            let modules = 0..self.modules.len();
            let by_name = modules.clone().into_group_map_by(|&module| &self.build(module).own.name);
            let parts = |module: usize| self.modules[module].folder.iter();
            let of = |module| {
                let closeness = |&other: &usize| parts(module).zip(parts(other)).take_while(|(a, b)| a == b).count();
                let candidates = self.build(module).dependencies.iter().filter_map(|it| by_name.get(&it.name));
                candidates.filter_map(|candidates| candidates.iter().copied().max_by_key(closeness)).collect()
            };
            modules.map(of).collect()
        })
    }

    /// The modules that run together with this one, nearest first: itself, those that use it, and all that these use.
    /// For a model outside any module with code, that is every module below the one that it is in.
    pub fn near(&self, module: usize) -> &[usize] {
        self.modules[module].near.get_or_init(|| {
            let dependencies = self.dependencies();
            let users = |used| (0..dependencies.len()).filter(|&user| dependencies[user].contains(&used)).collect();
            let mut near = closure(closure(vec![module], users), |user| dependencies[user].clone());
            near.insert(0, Self::NAMED);
            if !near.iter().flat_map(|&near| self.files_of(near)).any(|file| file.has_ending(&CLASS_ENDINGS)) {
                let folder = &self.modules[module].folder;
                near.extend((0..self.modules.len()).filter(|&other| self.modules[other].folder.starts_with(folder)));
            }
            near.into_iter().unique().collect()
        })
    }
}

fn closure(mut modules: Vec<usize>, next: impl Fn(usize) -> Vec<usize>) -> Vec<usize> {
    let mut seen: FxHashSet<_> = modules.iter().copied().collect();
    let mut at = 0;
    while let Some(&module) = modules.get(at) {
        modules.extend(next(module).into_iter().filter(|&found| seen.insert(found)));
        at += 1;
    }
    modules
}

/// The folder that this file shows to be a module: by being its build file, or by lying in its `src/main`.
fn module_marked_by(file: &Path) -> Option<&Path> {
    if BUILD_FILES.iter().any(|name| file.file_name().is_some_and(|own| own == *name)) {
        return file.parent();
    }
    let main = file.ancestors().find(|folder| folder.file_name().is_some_and(|name| name == "main"))?;
    main.parent().filter(|folder| folder.ends_with("src"))?.parent()
}
