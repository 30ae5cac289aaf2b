//! What an executable model tells its engine.
//!
//! [`Executable::read`] gives the [`Instructions`] of each process, node and flow of a document. `markup` matches
//! tags and attributes by namespace; `standard` reads what BPMN itself defines, `embedded` the extensions of the
//! engines that run Java (Camunda 7, Operaton, CIB seven, Flowable), and `zeebe` those of Camunda 8. A
//! [`Deployment`] holds the code, forms and decisions that go with a model.

mod decision;
mod deployment;
mod embedded;
mod expression;
mod form;
mod instructions;
mod markup;
mod passing;
mod standard;
mod zeebe;

use rustc_hash::FxHashMap;

pub use self::decision::Decision;
pub use self::deployment::{Deployment, Deployments};
pub use self::expression::{Expression, Language, Mention, Usage};
pub use self::form::{Form, FormField, FormUse};
pub use self::instructions::{
    Call, EventDefinition, Field, FormReference, Implementation, Instructions, Listener, Mapping, MultiInstance, Named,
    Passing, Property, Script, Value,
};
use self::markup::Tag;
use self::standard::Reader;
use crate::bpmn::{Document, Element, Node};
use crate::diagnostic::Diagnostic;

/// A file without any of these was not made for an engine, and is not parsed again.
const TELLTALES: [&str; 6] = ["camunda.org/schema", "operaton.org", "flowable.org", "activiti.org", "${", "#{"];
/// Camunda's modeler leaves its namespace out until it is needed.
const BARE_CAMUNDA: [&str; 2] = ["exporter=\"Camunda Modeler\"", "isExecutable=\"true\""];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Also Operaton and CIB seven.
    Camunda7,
    Camunda8,
    Flowable,
}

/// The lists run parallel to those of the `Document`.
#[derive(Debug)]
pub struct Executable {
    pub engine: Engine,
    pub processes: Vec<Instructions>,
    pub nodes: Vec<Instructions>,
    pub flows: Vec<Instructions>,
}

impl Executable {
    /// `None` for a diagram that only describes.
    pub fn read(document: &Document) -> Result<Option<Self>, Diagnostic> {
        let source = &document.source;
        let has = |telltale: &&str| source.text().contains(telltale);
        if !TELLTALES.iter().any(has) && !BARE_CAMUNDA.iter().all(has) {
            return Ok(None);
        }
        let xml = markup::parse(source)?;
        let root = Tag::root(&xml, source);
        let Some(engine) = root.engine() else { return Ok(None) };
        let tags: FxHashMap<usize, Tag<'_>> = root.model_descendants().map(|tag| (tag.offset(), tag)).collect();
        let reader = Reader::new(engine, root);
        let read = |element: &Element| reader.instructions(tags.get(&element.offset).copied().unwrap_or(root));
        let executable = Self {
            engine,
            processes: document.processes.iter().map(|process| read(&process.element)).collect(),
            nodes: document.nodes.iter().map(|node| read(&node.element)).collect(),
            flows: document.flows.iter().map(|flow| read(&flow.element)).collect(),
        };
        let runs = (0..document.processes.len()).any(|process| executable.runs(document, process));
        Ok(runs.then_some(executable))
    }

    /// Whether the process with this index is marked as executable, or has parts that only an engine would need.
    pub fn runs(&self, document: &Document, process: usize) -> bool {
        let is_technical = |(node, told): (&Node, &Instructions)| {
            node.process == process
                && (told.is_technical() || node.outgoing.iter().any(|flow| self.flows[flow.0].is_technical()))
        };
        self.processes[process].is_executable || document.nodes.iter().zip(&self.nodes).any(is_technical)
    }
}
