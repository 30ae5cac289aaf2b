//! Whether a BPMN model is well drawn, and works.

mod activities;
mod behaviour;
mod completion;
mod crowding;
mod examination;
mod further;
pub mod patterns;
mod reachability;
mod structure;
mod walk;

pub use behaviour::{behaviour, behaviour_in_full};
pub use structure::structure;
