//! Finds the use cases among a document's blocks, and the flows and steps within each.

mod dialogue;
mod draft;
mod flows;
mod grouping;
mod heading;
mod line;
mod notes;
mod sections;

pub use draft::{DraftFlow, DraftStep};
pub use flows::read as read_flows;
pub use grouping::{Group, group};
pub use heading::Title;
pub use notes::notes;
pub use sections::split;
