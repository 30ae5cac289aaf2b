//! Process variables: who reads, writes and removes them, and what can go wrong on the model's real runs.
//!
//! `translate` gives each move of the machine a `program` of accesses, from the model and its code. `decide` follows
//! one variable at a time over a `graph` of the machine's states, with `store` as the rules of scope. Where the states
//! are too many, it makes an `estimate`. `verdict` turns what was `seen` into findings.

mod decide;
mod declared;
mod estimate;
mod flow;
mod graph;
mod index;
mod overlap;
mod program;
mod record;
mod seen;
mod steps;
mod store;
mod table;
mod translate;
mod verdict;

use std::collections::BTreeMap;

pub use self::declared::{Declaration, Settings};
use self::program::Program;
pub use self::steps::Executions;
use crate::bpmn::Document;
use crate::ctl::Limits;
use crate::diagnostic::Diagnostic;
use crate::engine::{Deployments, Executable};
use crate::finding::{Assumption, CheckResult, VariableUse};
use crate::machine::{Callees, Machine, Outline};
use crate::model::{Built, Content, Model};

/// What the checks of variables know beyond the models.
#[derive(Default)]
pub struct Context {
    pub deployments: Deployments,
    /// By the id of an element or process, or by the name of a class, bean, topic or job type.
    pub declared: BTreeMap<String, Declaration>,
}

/// An executable model with its machine.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub document: &'a Document,
    pub executable: &'a Executable,
    pub machine: &'a Machine,
    pub outline: &'a Outline,
    pub callees: &'a Callees<'a>,
}

/// The accesses of one model, ready to be listed and checked.
pub struct Accesses<'a> {
    machine: &'a Machine,
    program: Program,
}

impl<'a> Accesses<'a> {
    pub fn of(subject: Subject<'a>, context: &Context) -> Result<Self, Diagnostic> {
        Ok(Self { machine: subject.machine, program: translate::program(subject, context)? })
    }

    /// Those of the model's own elements: by name, then along the flow.
    pub fn table(&self) -> Vec<VariableUse> {
        table::rows(&self.program)
    }

    /// For rules.
    pub fn executions(&self) -> Executions {
        Executions::of(self.machine, &self.program)
    }

    /// One result for each kind of anomaly, and what they take for granted.
    pub fn check(&self, limits: Limits) -> (Vec<CheckResult>, Vec<Assumption>) {
        let seen = decide::observe(self.machine, &self.program, limits.starting_now());
        verdict::judge(self.machine, &self.program, &seen)
    }
}

/// Who reads, writes and removes each variable of a document. One that only describes has none.
pub fn table_of(
    document: &Document,
    machine: &Machine,
    outline: &Outline,
    callees: &Callees<'_>,
    context: &Context,
) -> Result<Vec<VariableUse>, Diagnostic> {
    let Some(executable) = &Executable::read(document)? else { return Ok(Vec::new()) };
    Ok(Accesses::of(Subject { document, executable, machine, outline, callees }, context)?.table())
}

/// Tells the steps of a built model what they do to variables, so that rules can see it.
pub fn show_to_rules(
    model: &Model,
    built: &mut Built,
    callees: &Callees<'_>,
    context: &Context,
) -> Result<(), Diagnostic> {
    let (Content::Bpmn(document), Built { machine, outline: Some(outline), .. }) = (&model.content, built) else {
        return Ok(());
    };
    let Some(executable) = &Executable::read(document)? else { return Ok(()) };
    let executions = Accesses::of(Subject { document, executable, machine, outline, callees }, context)?.executions();
    executions.attach_to(machine);
    Ok(())
}

/// The names of the results.
pub fn anomalies() -> impl Iterator<Item = &'static str> {
    verdict::names()
}

/// The result for a diagram that only describes, where nothing else would be said of it.
pub fn not_applicable() -> CheckResult {
    verdict::not_triggered()
}
