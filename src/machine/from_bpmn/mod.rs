//! The token game of a BPMN document, as a `Machine`.
//!
//! `unfold` copies called processes into their callers, which gives a `Plan`; `order` lines its nodes up along the
//! flow. A `Builder` then writes the moves of each node by combining `Part`s: a way in (`entries`), what the node
//! waits for (`messages`, `catches`), its effects (`throws`, `scopes`) and a way out (`exits`).

mod activities;
mod assumptions;
mod builder;
mod callees;
mod catches;
mod compensation;
mod entries;
mod exits;
mod faults;
mod gateways;
mod messages;
mod or_join;
mod order;
pub mod outline;
mod outlining;
mod part;
mod places;
mod plan;
mod scopes;
mod signals;
mod steps;
mod throws;
mod unfold;

pub use callees::Callees;
pub use outline::Outline;

use super::Machine;
use crate::bpmn::Document;
use crate::diagnostic::Diagnostic;

/// Departures from the usual reading, where the standard allows more than is assumed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conventions {
    /// A non-interrupting event may fire any number of times while its host runs.
    pub repeat_events: bool,
    /// A loop or multi-instance activity may run zero times.
    pub skip_loops: bool,
}

/// The machine of all the pools of a document, and what its places and moves stand for.
pub fn from_bpmn(document: &Document, callees: &Callees<'_>) -> Result<(Machine, Outline), Diagnostic> {
    Conventions::default().machine(document, callees)
}

impl Conventions {
    /// `from_bpmn` under these conventions.
    pub fn machine(self, document: &Document, callees: &Callees<'_>) -> Result<(Machine, Outline), Diagnostic> {
        let plan = unfold::unfold(document, callees)?;
        let (mut machine, outline) = builder::Builder::new(&plan, self).build();
        machine.assumptions.extend(callees.ties(document));
        Ok((machine, outline))
    }
}
