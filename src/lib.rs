//! Checks use cases and BPMN processes against regulations.
//!
//! [`Settings`] say what to check against, [`check`] gives a [`Report`], and that has one [`CheckResult`] for each
//! model and check.
//!
//! ```
//! use abide::{Outcome, Settings, Verdict};
//!
//! let settings = Settings { rules: vec!["appi".into()], ..Settings::default() };
//! let report = abide::check(&["examples/shop/violating/shop.md".into()], &settings).unwrap();
//! assert_eq!(report.outcome(), Outcome::Violated);
//!
//! let notice = report.results().find(|result| result.check == "appi/purpose-notice").unwrap();
//! assert_eq!(notice.verdict, Verdict::Violation);
//! assert_eq!(notice.findings[0].location.as_ref().unwrap().line, 13);
//! ```
//!
//! [`Settings::find`] reads a project's `abide.toml` instead. A report serialises to the JSON of
//! `abide check --format json`.
//!
//! # Texts that are not on disk
//!
//! [`Unsaved`] stands in for files. With [`Reach::Nowhere`], no other file is read.
//!
//! ```
//! use abide::{Outcome, Reach, Settings, Unsaved};
//!
//! let model = "# Use case: Order\n\nMain flow\n\n1. Check the order.\n2. Ship the order.";
//! let rules = r#"regulation house
//!     rule check-first { when step "Ship the order" must step "Check the order" first }"#;
//! let mut unsaved = Unsaved::new(Reach::Nowhere);
//! unsaved.insert_text("order.md".as_ref(), model);
//! unsaved.insert_text("house.rules".as_ref(), rules);
//!
//! let settings = Settings { rules: vec!["house.rules".into()], unsaved, ..Settings::default() };
//! let report = abide::check(&["order.md".into()], &settings).unwrap();
//! assert_eq!(report.outcome(), Outcome::Clean);
//! assert!(report.results().any(|result| result.verdict == abide::Verdict::Satisfied));
//! ```
//!
//! # Checks of your own
//!
//! [`consistency`] takes further checks of executable models. The modules that this page does not show are public for
//! the crate's own tests, and change without notice.

#[macro_use]
#[doc(hidden)]
pub mod locale;

#[doc(hidden)]
pub mod analysis;
#[doc(hidden)]
pub mod bpmn;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod code;
#[doc(hidden)]
pub mod compliance;
pub mod consistency;
#[doc(hidden)]
pub mod ctl;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod finding;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod language;
#[doc(hidden)]
pub mod machine;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod query;
#[doc(hidden)]
pub mod repair;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod rules;
#[doc(hidden)]
pub mod soundness;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod terms;
#[doc(hidden)]
pub mod usecase;
#[doc(hidden)]
pub mod variables;

mod inspection;
mod job;
mod likeness;
mod lsp;
mod server;
mod summary;
mod triage;
mod xml;

#[doc(inline)]
pub use self::{
    diagnostic::Diagnostic,
    files::{Reach, Unsaved},
    finding::{Assumption, CheckResult, Finding, Provision, TraceStep, Verdict},
    job::check,
    locale::Locale,
    project::{Area, Settings},
    report::{ModelReport, Outcome, Report},
    source::Location,
};
