//! A project on disk: its settings, and the files that make a run.

mod files;
mod inheritance;
mod rules;
mod settings;
mod shelf;
mod watch;

pub use files::{find_inputs, may_hold_model, repository};
pub use settings::{Area, Settings};
pub use shelf::Shelf;
pub use watch::Watch;

pub use crate::files::{Change, Reach, Unsaved, Unwritten, identity, load, load_standard_input, write_atomically};
