//! A project on disk: its settings, and the files that make a run.

mod files;
mod inheritance;
pub mod kinds;
mod rules;
mod settings;
mod shelf;
mod surroundings;
mod watch;

pub use files::{files_beside, find_inputs, repository};
pub use settings::{Area, Settings};
pub use shelf::Shelf;
pub use surroundings::survey;
pub use watch::Watch;
