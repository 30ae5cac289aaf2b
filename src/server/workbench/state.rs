//! What the page is told of the folder. It waits for news in a request that stays open.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::http::StatusCode;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::drafts::{is_text, version};
use super::snapshot::Snapshot;
use super::{Desk, Workbench};
use crate::diagnostic::Diagnostic;
use crate::files::Unsaved;
use crate::project::kinds::{is_settings, is_setup};
use crate::report::Report;
use crate::report::html::{Circumstances, Overview, Views, Words};
use crate::server::assets;
use crate::server::exchange::{Call, Fault, Handled, JSON, Refusal, Reply};

/// A proxy may drop a request that stays open for longer.
const LONGEST_WAIT: Duration = Duration::from_secs(25);
const SETTINGS: &str = "abide.toml";

pub struct State {
    /// A digest of `json`, which holds one of each input.
    pub revision: String,
    json: Bytes,
    checked: Result<Arc<Snapshot>, Vec<Diagnostic>>,
}

/// `web/state.d.ts` describes it.
#[derive(Serialize)]
struct Shown<'a> {
    folder: String,
    words: Words,
    /// It is empty while there are faults, since the earlier verdicts no longer hold.
    overview: Overview<'a>,
    faults: Vec<Fault>,
    files: Vec<File>,
    drafts: Vec<String>,
    undo: Option<Undo>,
}

/// One that can be edited.
#[derive(Serialize)]
struct File {
    name: String,
    version: Option<String>,
    /// It bears on the verdicts.
    is_read: bool,
}

#[derive(Serialize)]
struct Undo {
    kind: &'static str,
    files: Vec<String>,
    /// How many changes can be undone.
    depth: usize,
}

#[derive(Deserialize, JsonSchema)]
pub struct Since {
    /// The revision that the caller has. If nothing changes for 25 seconds, the answer is that revision again.
    after: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    revision: String,
    /// Its place among the models of that revision.
    at: usize,
}

#[derive(Deserialize, JsonSchema)]
pub struct Seen {
    /// It must still be the latest.
    pub revision: String,
}

impl State {
    pub(super) fn new(
        workbench: &Workbench,
        desk: &Desk,
        listed: &[PathBuf],
        files: &Unsaved,
        checked: Result<Arc<Snapshot>, Vec<Diagnostic>>,
    ) -> Self {
        let name = |file: &Path| file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let language =
            desk.earlier.as_ref().map_or_else(|| (workbench.adjust)(Default::default()).lang, |it| it.settings.lang);
        // The texts that were checked are at hand, and need not be read again.
        let files = checked.as_ref().map_or(files, |it| &it.settings.unsaved);
        let read: FxHashSet<&Path> = desk.earlier.iter().flat_map(|it| it.files_read()).collect();
        let known = listed.iter().map(PathBuf::as_path).filter(|file| is_setup(file) || read.contains(file));
        let all = known.chain(desk.drafts.keys().map(PathBuf::as_path)).chain([Path::new(SETTINGS)]);
        let file = |path: &Path| File {
            name: name(path),
            version: files.load(path).ok().as_deref().map(version),
            is_read: read.contains(path) || is_settings(path) || checked.is_err(),
        };
        let editable = all.filter(|file| is_text(file)).sorted().dedup().map(file).collect();
        let json = language.on_this_thread(|| {
            let empty = Report::new(Vec::new());
            let views =
                checked.as_ref().map_or_else(|_| Views::new(&empty, &[], Circumstances::default()), |it| it.views());
            let shown = Shown {
                folder: name(workbench.folder.file_name().unwrap_or_default().as_ref()),
                words: assets::words(language),
                overview: views.overview(),
                faults: checked.as_ref().err().into_iter().flatten().map(Fault::from).collect(),
                files: editable,
                drafts: desk.drafts.keys().map(|file| name(file)).collect(),
                undo: desk.history.back().map(|deed| Undo {
                    kind: deed.kind,
                    files: deed.changes.iter().map(|change| name(&change.file)).collect(),
                    depth: desk.history.len(),
                }),
            };
            // It holds only texts, numbers and lists, so it can always be written.
            serde_json::to_vec(&shown).unwrap_or_default()
        });
        Self { revision: version(&json), json: json.into(), checked }
    }

    pub fn snapshot(&self) -> Result<Arc<Snapshot>, Refusal> {
        Ok(self.checked.clone()?)
    }
}

impl Workbench {
    pub async fn news(&self, call: &Call) -> Handled {
        let (Since { after }, mut latest) = (call.parameters()?, self.latest.subscribe());
        let is_news =
            |state: &Option<Arc<State>>| state.as_ref().is_some_and(|it| Some(&it.revision) != after.as_ref());
        // If nothing happens, the caller gets what it has.
        let _ = timeout(LONGEST_WAIT, latest.wait_for(is_news)).await.is_ok();
        let state = latest.wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        let state = state.ok_or_else(|| Refusal::internal("the folder is no longer watched"))?;
        Ok(Reply::new(JSON, state.json.clone()).with_header("etag", format!("\"{}\"", state.revision)))
    }

    /// The state that the caller has seen. Nothing is done on the strength of an older one.
    pub(super) fn seen(&self, revision: &str) -> Result<Arc<State>, Refusal> {
        let latest = self.latest.borrow().clone().filter(|it| it.revision == revision.trim_matches('"'));
        latest.ok_or_else(|| Refusal::new(StatusCode::CONFLICT, "the folder has changed meanwhile", "look at it again"))
    }
}

pub fn detail(workbench: &Workbench, call: &Call) -> Handled {
    let Which { revision, at } = call.parameters()?;
    let snapshot = workbench.seen(&revision)?.snapshot()?;
    snapshot.settings.lang.speaking(|| {
        let missing = || Refusal::new(StatusCode::NOT_FOUND, "there is no such model", "count the models from 0");
        Reply::json(&snapshot.views().detail(at).ok_or_else(missing)?)
    })
}
