//! Runs each check once typing pauses, never twice at a time, and keeps only results that are still current.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gen_lsp_types::Diagnostic;
use itertools::Itertools;

use super::buffers::Buffers;
use super::checks::Check;
use super::markers::Marked;

const PAUSE: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct Schedule {
    due: BTreeMap<Check, Instant>,
    running: BTreeSet<Check>,
    /// One for each check that an open file asks for.
    results: BTreeMap<Check, Marked>,
}

impl Schedule {
    /// Notes that a file was opened, edited or closed. Gives the files that lose diagnostics by it.
    pub fn touch(&mut self, file: &Path, buffers: &Buffers) -> BTreeSet<PathBuf> {
        let wanted: BTreeSet<Check> = buffers.0.keys().flat_map(|open| Check::all_for(open)).collect();
        self.due.retain(|check, _| wanted.contains(check));
        let dropped = self.results.extract_if(.., |check, _| !wanted.contains(check));
        let cleared = dropped.flat_map(|(_, marked)| marked.into_keys()).collect();
        for check in wanted {
            if check.may_read(file) {
                self.due.insert(check.clone(), Instant::now() + PAUSE);
            }
            self.results.entry(check).or_default();
        }
        cleared
    }

    /// When the next check can start.
    pub fn next(&self) -> Option<Instant> {
        self.due.iter().filter(|(check, _)| !self.running.contains(check)).map(|(_, &time)| time).min()
    }

    /// The checks to start now.
    pub fn start(&mut self) -> Vec<Check> {
        let now = Instant::now();
        let ready = self.due.extract_if(.., |check, time| *time <= now && !self.running.contains(check));
        let ready = ready.map(|(check, _)| check).collect_vec();
        self.running.extend(ready.iter().cloned());
        ready
    }

    /// Gives the files whose diagnostics may have changed.
    pub fn finish(&mut self, check: &Check, marked: Marked) -> BTreeSet<PathBuf> {
        self.running.remove(check);
        let Some(result) = self.results.get_mut(check).filter(|_| !self.due.contains_key(check)) else {
            return BTreeSet::new();
        };
        let before = std::mem::replace(result, marked);
        before.into_keys().chain(result.keys().cloned()).collect()
    }

    /// Several checks can find the same thing, such as a fault in a rule file that they all read.
    pub fn diagnostics(&self, file: &Path) -> Vec<Diagnostic> {
        let all = self.results.values().filter_map(|marked| marked.get(file)).flatten();
        let distinct = all.unique_by(|it| (it.range, &it.code, &it.message));
        distinct.sorted_by_key(|it| it.range).cloned().collect()
    }
}
