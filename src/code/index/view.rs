//! The repository as one module sees it.

use super::{File, Repository};

/// Languages whose classes and beans an engine can run, but which are not read.
const OTHER_LANGUAGES: [&str; 2] = [".kt", ".scala"];
/// Groups whose libraries bring no delegates or beans that models name.
const ENGINES: [&str; 7] = [
    "org.camunda.bpm",
    "org.camunda.spin",
    "org.camunda.connect",
    "io.camunda",
    "org.operaton",
    "org.cibseven",
    "org.flowable",
];

#[derive(Clone, Copy)]
pub struct View<'c> {
    pub repository: &'c Repository,
    pub module: usize,
}

impl<'c> View<'c> {
    pub fn near(self) -> &'c [usize] {
        self.repository.near(self.module)
    }

    /// The files of the modules that run together with this one. Of other modules, the tests are left out.
    pub fn files(self) -> impl Iterator<Item = &'c File> {
        self.numbered_files().map(|(_, file)| file)
    }

    pub(super) fn numbered_files(self) -> impl Iterator<Item = (usize, &'c File)> {
        let indices = self.near().iter().flat_map(move |&module| &self.repository.modules[module].files);
        let files = indices.map(move |&index| (index, &self.repository.files[index]));
        files.filter(move |(_, file)| !file.in_test || file.module == self.module)
    }

    pub fn java(self) -> impl Iterator<Item = &'c File> {
        self.files().filter(|file| file.has_ending(&[".java"]))
    }

    /// Classes in languages that are not read.
    pub fn unread(self) -> impl Iterator<Item = &'c File> {
        self.files().filter(|file| is_unread(file))
    }

    pub fn has_sources(self) -> bool {
        self.java().chain(self.unread()).next().is_some()
    }

    /// A library without sources here that may hold a class of this package, or any bean: one of the same
    /// organisation, or an extension of an engine.
    pub fn library_for(self, package: Option<&str>) -> Option<String> {
        let builds = || self.near().iter().map(|&module| self.repository.build(module));
        let own = organisation(&self.repository.build(self.module).own.group);
        let mut libraries = builds().flat_map(|build| &build.dependencies);
        let library = libraries.find(|library| {
            let is_engine = ENGINES.iter().any(|engine| library.group.starts_with(engine));
            let extends_engine = ["camunda", "flowable", "operaton", "bpm"].iter().any(|it| library.name.contains(it));
            let is_related = organisation(&library.group) == own
                || package.map_or(extends_engine, |package| organisation(&library.group) == organisation(package));
            is_related && !is_engine && !builds().any(|build| build.own.name == library.name)
        })?;
        Some(tr!("it may be in the library {name}, whose sources are not at hand", name = library.name))
    }

    /// Whether the model lies in a module, or the settings name its folders.
    pub fn is_project(self) -> bool {
        self.module != Repository::LOOSE || !self.repository.modules[Repository::NAMED].files.is_empty()
    }

    /// Whether there are sources in the package or below it.
    pub fn has_package_around(self, package: &str) -> bool {
        let folder = format!("/{}/", package.replace('.', "/"));
        self.java().any(|file| file.path.to_string_lossy().replace('\\', "/").contains(&folder))
    }

    /// Whether the package is of an organisation that has sources here, and is none of an engine's own.
    pub fn owns(self, package: &str) -> bool {
        let is_engine = ENGINES.iter().any(|engine| package.starts_with(engine)) && !package.contains(".example");
        package.is_empty()
            || self.has_package_around(package)
            || !is_engine && self.has_package_around(organisation(package))
    }
}

pub(super) fn is_unread(file: &File) -> bool {
    file.has_ending(&OTHER_LANGUAGES)
        || file.has_ending(&[".groovy"]) && !file.path.iter().any(|folder| folder == "resources")
}

/// The first two parts of a package or group, such as `com.example`.
fn organisation(name: &str) -> &str {
    name.match_indices('.').nth(1).map_or(name, |(at, _)| &name[..at])
}
