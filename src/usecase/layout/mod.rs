//! Finds the use cases among a document's blocks, and the flows and steps within each.

mod ahead;
mod dialogue;
mod draft;
mod extent;
mod flows;
mod grouping;
mod heading;
mod line;
mod lines;
mod nesting;
mod notes;
mod outside;
mod scenarios;
mod sections;
mod turns;

pub use draft::{DraftFlow, DraftStep};
pub use flows::read as read_flows;
pub use grouping::{Group, group};
pub use heading::Title;
pub use notes::{is_sentence, notes, prose_below_actors};
pub use outside::{PassedOver, passed_over};
pub use sections::split;
