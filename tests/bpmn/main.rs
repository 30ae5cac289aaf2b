//! BPMN: reading, token rules, structure checks and the PNML export.

#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

mod cases;
mod explorer;
mod machines;
mod notation;
mod or_join;
mod pnml;
mod random;
mod reading;
mod semantics;
mod soundness;
mod structure;
