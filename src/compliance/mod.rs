//! Checks rules against a model.
//!
//! A rule's template becomes a formula over its acts (`template`). Each `binding` of its variables turns
//! that into propositional CTL over the model's moves (`instance`), which is decided under the least and
//! the most favourable reading (`trial`). A `deadline` is checked apart, on timed runs. A failing run becomes
//! a finding (`explain`).

mod binding;
mod breaches;
mod bystanders;
mod called;
mod deadline;
mod evidence;
mod examiner;
mod example;
mod explain;
mod extent;
mod facts;
mod grounds;
mod hint;
mod instance;
mod memory;
mod occurrence;
mod particulars;
mod redundancy;
mod screens;
mod standing;
mod subject;
mod tally;
mod template;
mod trial;
mod understanding;
mod unread;
mod verdict;
mod weakening;

pub use called::defer_to_callers;
pub use evidence::{misspelt_steps, performers};
pub use example::try_example;
pub use occurrence::events;
pub use subject::Subject;
pub use understanding::Understanding;
pub use verdict::{Options, Specification, check, specifications};
