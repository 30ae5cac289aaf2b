//! Checks use cases and BPMN processes against regulations.

pub mod bpmn;
pub mod ctl;
pub mod diagnostic;
pub mod finding;
pub mod language;
pub mod machine;
pub mod report;
pub mod soundness;
pub mod source;
pub mod terms;
pub mod usecase;
