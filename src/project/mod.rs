//! A project on disk: its settings, its files, and safe writing.

mod files;
mod rules;
mod settings;
mod unsaved;
mod watch;

pub use files::{find_inputs, load, read_text, repository, write_atomically};
pub use settings::{Area, Settings};
pub use unsaved::{Unsaved, identity};
pub use watch::Watch;
