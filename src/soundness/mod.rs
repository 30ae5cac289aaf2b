//! Whether a BPMN model is well drawn, and works.

mod activities;
mod behaviour;
mod completion;
mod crowding;
mod examination;
pub mod patterns;
mod reachability;
mod structure;
mod walk;

pub use behaviour::behaviour;
pub use structure::structure;
