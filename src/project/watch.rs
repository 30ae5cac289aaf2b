//! Waiting for a project's files to change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use ignore::gitignore::Gitignore;
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Settings;
use crate::code::BUILD_FILES;
use crate::diagnostic::Diagnostic;
use crate::files::identity;

/// An editor saves in several steps. They count as one change once nothing has happened for this long.
const QUIET: Duration = Duration::from_millis(40);
/// A file that is written without pause does not hold a change back for longer than this.
const LONGEST_BURST: Duration = Duration::from_millis(300);

pub struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// Watched whole, but for hidden files and what their `.gitignore` lists.
    folders: BTreeMap<PathBuf, Gitignore>,
    files: BTreeSet<PathBuf>,
}

impl Watch {
    pub fn new() -> Result<Self, Diagnostic> {
        let (sender, events) = mpsc::channel();
        // Reading a file is an event too, and would set off the next run.
        let watcher = RecommendedWatcher::new(sender, Config::default().with_event_kinds(EventKindMask::CORE));
        Ok(Self { watcher: watcher.map_err(refusal)?, events, folders: BTreeMap::new(), files: BTreeSet::new() })
    }

    /// A folder with all that is in it, or a file, which need not exist yet.
    pub fn add(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let path = identity(path);
        let is_within = |path: &Path| self.folders.keys().any(|folder| path.starts_with(folder));
        if path.is_dir() {
            if !is_within(&path) {
                self.watcher.watch(&path, RecursiveMode::Recursive).map_err(refusal)?;
            }
            self.folders.insert(path.clone(), Gitignore::new(path.join(".gitignore")).0);
            return Ok(());
        }
        // Editors replace a file rather than write to it, which only its folder sees.
        if let Some(folder) = path.parent().filter(|it| !self.files.contains(&path) && !is_within(it) && it.is_dir()) {
            self.watcher.watch(folder, RecursiveMode::NonRecursive).map_err(refusal)?;
        }
        self.files.insert(path);
        Ok(())
    }

    /// The sources of the Maven or Gradle module that a path lies in, since its models run that code.
    pub fn add_code_of(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let is_module = |folder: &&Path| BUILD_FILES.iter().any(|name| folder.join(name).is_file());
        identity(path).ancestors().find(is_module).map_or(Ok(()), |module| self.add(&module.join("src")))
    }

    /// The rules, dictionaries, answers, waivers and baseline that the settings name.
    pub fn add_settings(&mut self, settings: &Settings) -> Result<(), Diagnostic> {
        let Settings { rules, dictionaries, answers, waivers, baseline, .. } = settings;
        settings.parents.iter().try_for_each(|parent| self.add(parent))?;
        rules.iter().chain(dictionaries).chain(answers).chain(waivers).chain(baseline).try_for_each(|it| self.add(it))
    }

    /// Blocks until something has changed since the last call. `false` if no more changes can be seen.
    pub fn wait(&self) -> bool {
        if !self.events.iter().any(|event| self.matters(&event)) {
            return false;
        }
        let started = Instant::now();
        while started.elapsed() < LONGEST_BURST && self.events.recv_timeout(QUIET).is_ok() {}
        true
    }

    /// An error, such as an overflowing queue, may stand for any change.
    fn matters(&self, event: &notify::Result<Event>) -> bool {
        event.as_ref().map_or(true, |event| event.need_rescan() || event.paths.iter().any(|path| self.covers(path)))
    }

    fn covers(&self, path: &Path) -> bool {
        let is_in = |(folder, ignored): (&PathBuf, &Gitignore)| {
            path.strip_prefix(folder).is_ok_and(|inner| {
                inner.iter().all(|part| !part.as_encoded_bytes().starts_with(b"."))
                    && !ignored.matched_path_or_any_parents(inner, path.is_dir()).is_ignore()
            })
        };
        self.files.contains(path) || self.folders.iter().any(is_in)
    }
}

fn refusal(error: notify::Error) -> Diagnostic {
    Diagnostic::new(format!("the files cannot be watched: {error}")).with_help("name a smaller folder")
}
