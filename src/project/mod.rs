//! A project on disk: its settings, its files, and safe writing.

mod change;
mod files;
mod inheritance;
mod rules;
mod settings;
mod shelf;
mod unsaved;
mod watch;

pub use change::{Change, Unwritten};
pub use files::{
    find_inputs, load, load_at_most, load_standard_input, may_hold_model, read_text, repository, write_atomically,
};
pub use settings::{Area, Settings};
pub use shelf::Shelf;
pub use unsaved::{Reach, Unsaved, identity};
pub use watch::Watch;
