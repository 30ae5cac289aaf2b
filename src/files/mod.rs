//! The one way to the file system: paths, bytes, and changes that lose nothing.

mod change;
mod disk;
pub mod encoding;
mod paths;
mod unsaved;

pub use change::{Change, Unwritten};
pub use disk::{load, load_at_most, load_standard_input, write_atomically};
pub use paths::{identity, relative, tidy};
pub use unsaved::{Reach, Unsaved};
