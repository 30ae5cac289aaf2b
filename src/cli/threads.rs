//! How many threads a run gets.

use std::fs;
use std::path::PathBuf;

use crate::project::{Area, Settings};

/// A model and rules of no more bytes than this are checked before a second thread would have started.
const SMALL: u64 = 64 << 10;

/// Sets up the pool. The calling thread is one of its workers, since handing a job over can take longer than the job.
pub fn start(paths: &[PathBuf], settings: &Settings) {
    let mut pool = rayon::ThreadPoolBuilder::new().use_current_thread();
    if is_for_one(paths, settings) {
        pool = pool.num_threads(1);
    }
    // If this fails, the usual pool serves.
    let _ = pool.build_global();
}

/// Folders, shipped regulations and the code beside a model all give several threads something to do.
fn is_for_one(paths: &[PathBuf], settings: &Settings) -> bool {
    let size = |path| fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len());
    let ([model], false) = (paths, settings.covers(Area::Variables)) else { return false };
    match settings.covers(Area::Compliance) {
        true => settings.rules.iter().chain([model]).map(size).sum::<Option<u64>>().is_some_and(|all| all <= SMALL),
        false => size(model).is_some(),
    }
}
