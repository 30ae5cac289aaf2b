//! The report for the browser.
//!
//! `Views` turns a report into JSON: one `overview`, and one `detail` for each model, with its drawings. The scripts
//! in `web/` render that JSON, and `web/views.d.ts` describes it. `page` packs it all into one file. A server can hand
//! out the same views with `script`, `style` and `drawing::SYMBOLS`, and call `mount` of `web/app.js` with its hooks.

mod detail;
mod inputs;
mod overview;
mod page;
mod questions;
mod wording;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

pub use detail::{Detail, Story};
pub use inputs::{Digest, digests};
pub use overview::Overview;
pub use page::{page, script, style};
pub use wording::{Words, words, words_in};

use super::Report;
use crate::finding::{CheckResult, Verdict};
use crate::model::Model;

/// What a report does not know about its run.
#[derive(Default)]
pub struct Circumstances {
    pub inputs: Vec<Digest>,
    /// Whether a violation without a repair has none that could be found.
    pub repairs_sought: bool,
}

pub struct Views<'a> {
    report: &'a Report,
    models: &'a [Model],
    circumstances: Circumstances,
    /// Each check of the run, with one of its results. The views name a check by its place here.
    checks: IndexMap<&'a str, &'a CheckResult>,
    /// The model that each file belongs to.
    owners: FxHashMap<&'a str, usize>,
}

impl<'a> Views<'a> {
    /// `report` is that of `models`. It shows tokens and the evidence for passes if it was made with `Options::evidence`.
    pub fn new(report: &'a Report, models: &'a [Model], circumstances: Circumstances) -> Self {
        // Only a rule that is triggered comes with its reading.
        let results = report.results().chain(report.results().filter(|it| it.verdict != Verdict::NotTriggered));
        let mut checks: IndexMap<_, _> = results.map(|result| (result.check.as_str(), result)).collect();
        checks.sort_by_key(|_, result| result.provision.is_none());
        let files =
            report.models.iter().enumerate().flat_map(|(at, model)| model.files.iter().map(move |it| (&**it, at)));
        Self { report, models, circumstances, checks, owners: files.collect() }
    }

    fn place_of(&self, result: &CheckResult) -> usize {
        self.checks.get_index_of(result.check.as_str()).unwrap_or_default()
    }
}
