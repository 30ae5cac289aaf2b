//! The workbench on the current folder.
//!
//! Each change, on disk or in the `drafts`, leads to a new `snapshot`, which the page learns of as its `state`.
//! `decisions` write to the folder and can be undone. `asking` only reads.

pub mod asking;
pub mod decisions;
pub mod drafts;
mod recheck;
mod snapshot;
pub mod state;

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use axum::http::StatusCode;
use tokio::sync::watch;

use super::exchange::Refusal;
use crate::diagnostic::Diagnostic;
use crate::files::{Change, Reach, Unsaved, identity};
use crate::project::{Settings, Shelf, Watch};
use snapshot::Snapshot;
use state::State;

/// How many changes can be undone.
const MOST_DEEDS: usize = 50;

/// What the command line says about the folder.
pub struct Project {
    /// Files outside the folder that may be used all the same.
    pub named: Vec<PathBuf>,
    /// Overrides what `abide.toml` says.
    pub adjust: Box<dyn Fn(Settings) -> Settings + Send + Sync>,
}

pub struct Workbench {
    folder: PathBuf,
    /// The folder as it is saved.
    disk: Unsaved,
    adjust: Box<dyn Fn(Settings) -> Settings + Send + Sync>,
    shelf: Arc<Shelf>,
    /// Held through a change and the check that follows it, so that states are published in order.
    desk: Mutex<Desk>,
    /// `None` until the first check is done.
    latest: watch::Sender<Option<Arc<State>>>,
}

#[derive(Default)]
struct Desk {
    /// Changes that are checked, but not written.
    drafts: BTreeMap<PathBuf, Change>,
    history: VecDeque<Deed>,
    /// The last check that came to an end, for the next to build on.
    earlier: Option<Arc<Snapshot>>,
}

/// What one action has written.
struct Deed {
    kind: &'static str,
    changes: Vec<Change>,
}

impl Workbench {
    /// Starts to check and to watch the folder.
    pub fn open(Project { named, adjust }: Project) -> Result<Arc<Self>, Diagnostic> {
        let folder = identity(Path::new("."));
        let places = named.iter().map(|file| identity(file)).chain([folder.clone()]);
        let disk = Unsaved::new(Reach::Within(places.collect()));
        if let Some(file) = Settings::file_for(&folder).filter(|file| disk.admit(file).is_err()) {
            let message = format!("the settings of this folder lie outside it, in {}", identity(&file).display());
            return Err(Diagnostic::new(message).with_help("serve the folder that holds them"));
        }
        let mut watch = Watch::new()?;
        watch.add(&folder)?;
        let (shelf, desk, latest) = (Arc::default(), Mutex::default(), watch::Sender::new(None));
        let workbench = Arc::new(Self { folder, disk, adjust, shelf, desk, latest });
        let watched = workbench.clone();
        thread::spawn(move || watched.follow(watch));
        Ok(workbench)
    }

    fn follow(&self, mut watch: Watch) {
        loop {
            let mut desk = self.desk();
            self.refresh(&mut desk);
            // Those that are hidden or ignored count too. One that cannot be watched is still read at each check.
            let read = desk.earlier.iter().flat_map(|snapshot| snapshot.files_read());
            read.filter(|file| self.disk.admit(file).is_ok()).for_each(|file| _ = watch.add(file));
            drop(desk);
            if !watch.wait() {
                return;
            }
        }
    }

    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Checks the folder, and tells the page if anything is different.
    fn refresh(&self, desk: &mut Desk) {
        let mut files = self.disk.clone();
        for Change { file, after, .. } in desk.drafts.values() {
            files.insert(file, after.as_deref().unwrap_or_default().into());
        }
        let listed = snapshot::list(&self.disk);
        let check = || {
            let found = Settings::find_with(&[".".into()], files.clone()).map_err(|fault| vec![fault])?;
            let settings = Settings { all_findings: true, shelf: Some(self.shelf.clone()), ..(self.adjust)(found) };
            let drafts: Vec<_> = desk.drafts.keys().cloned().collect();
            settings.lang.speaking(|| Snapshot::take(settings, &listed, &drafts, desk.earlier.as_deref()))
        };
        let failed = |_| Err(vec![Diagnostic::new("abide failed on these files").with_help("its log has the cause")]);
        let checked = catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(failed).map(Arc::new);
        desk.earlier = checked.as_ref().ok().cloned().or(desk.earlier.take());
        let mut swapped = Some(Arc::new(State::new(self, desk, &listed, &files, checked)));
        // The old state is freed only after the page has been told, since for a large folder that takes a while.
        self.latest.send_if_modified(|latest| {
            std::mem::swap(latest, &mut swapped);
            latest.as_ref().map(|it| &it.revision) != swapped.as_ref().map(|it| &it.revision)
        });
    }

    /// Writes the changes, remembers them, and checks again.
    fn perform(&self, desk: &mut Desk, kind: &'static str, changes: Vec<Change>) -> Result<(), Refusal> {
        self.write(desk, &changes)?;
        if desk.history.len() == MOST_DEEDS {
            desk.history.pop_front();
        }
        desk.history.push_back(Deed { kind, changes });
        self.refresh(desk);
        Ok(())
    }

    fn write(&self, desk: &Desk, changes: &[Change]) -> Result<(), Refusal> {
        for Change { file, .. } in changes {
            self.admit(file)?;
            if desk.drafts.keys().any(|draft| identity(draft) == identity(file)) {
                let message = format!("{} has changes that are not saved", file.display());
                return Err(Refusal::new(StatusCode::CONFLICT, message, "save or discard them first"));
            }
        }
        Ok(Change::commit(changes, &self.disk)?)
    }

    /// Hidden files, such as those of Git, are not the workbench's to show or to change.
    fn admit(&self, file: &Path) -> Result<(), Refusal> {
        let refuse = |why: &str| {
            let help = "the workbench keeps to the visible files of its folder";
            Refusal::new(StatusCode::FORBIDDEN, format!("{} cannot be used: {why}", file.display()), help)
        };
        let real = self.disk.admit(file).map_err(|error| refuse(&error.to_string()))?;
        let mut inner = real.strip_prefix(&self.folder).into_iter().flatten();
        if inner.any(|part| part.as_encoded_bytes().starts_with(b".")) { Err(refuse("it is hidden")) } else { Ok(()) }
    }
}
