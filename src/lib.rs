//! Checks use cases and BPMN processes against regulations.

#[macro_use]
pub mod locale;

pub mod analysis;
pub mod bpmn;
pub mod cli;
pub mod code;
pub mod compliance;
pub mod consistency;
pub mod ctl;
pub mod diagnostic;
pub mod engine;
pub mod finding;
pub mod geometry;
pub mod inspection;
pub mod job;
pub mod language;
pub mod lsp;
pub mod machine;
pub mod model;
pub mod project;
pub mod query;
pub mod repair;
pub mod report;
pub mod rules;
pub mod server;
pub mod soundness;
pub mod source;
pub mod terms;
pub mod triage;
pub mod usecase;
pub mod variables;
