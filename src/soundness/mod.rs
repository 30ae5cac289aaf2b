//! Whether a BPMN model is well drawn, and works.

mod reachability;
mod structure;

pub use structure::structure;
