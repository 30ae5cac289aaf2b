//! Finds the use cases among a document's blocks, and the flows and steps within each.

mod flows;
mod grouping;
mod heading;
mod sections;

pub use flows::{DraftFlow, DraftStep, read as read_flows};
pub use grouping::{Group, group};
pub use heading::Title;
pub use sections::split;
