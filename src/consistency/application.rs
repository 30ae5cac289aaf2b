//! One model as its engine sees it, with what is deployed beside it.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Wildcards;
use super::module::{Module, Modules};
use crate::bpmn::{Document, Element, FlowId, Node, NodeId};
use crate::code::Codebase;
use crate::engine::{Deployment, Engine, Instructions};
use crate::files::identity;
use crate::finding::VariableUse;
use crate::machine::Callees;
use crate::source::Location;
use crate::variables::{Context, Subject};

pub struct Application<'a> {
    pub document: &'a Document,
    pub engine: Engine,
    pub deployment: &'a Arc<Deployment>,
    /// Which element reads, writes and removes each variable.
    pub variables: &'a [VariableUse],
    pub(super) callees: &'a Callees<'a>,
    pub(super) maturity: Maturity,
    context: &'a Context,
    modules: &'a Modules,
    parts: Vec<Part<'a>>,
    by_place: FxHashMap<Place, usize>,
}

/// How near a model is to being run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Maturity {
    /// Marked executable, as modelling tools do by themselves, but with nothing for an engine and no code beside it.
    Sketch,
    /// It has instructions for an engine, but no process is marked executable.
    Draft,
    Deployable,
}

/// An executable process, or a node or sequence flow in one.
pub struct Part<'a> {
    pub place: Place,
    pub element: &'a Element,
    pub instructions: &'a Instructions,
    document: &'a Document,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// An index into `Document::processes`.
    Process(usize),
    Node(NodeId),
    Flow(FlowId),
}

impl<'a> Application<'a> {
    pub(super) fn new(
        Subject { document, executable, callees, .. }: Subject<'a>,
        context: &'a Context,
        deployment: &'a Arc<Deployment>,
        variables: &'a [VariableUse],
        modules: &'a Modules,
    ) -> Self {
        let part = |place, element, instructions| Part { place, element, instructions, document };
        let processes = document.processes.iter().zip(&executable.processes).enumerate();
        let nodes = document.nodes.iter().zip(&executable.nodes).enumerate();
        let flows = document.flows.iter().zip(&executable.flows).enumerate();
        let mut parts: Vec<_> = processes
            .map(|(at, (process, told))| part(Place::Process(at), &process.element, told))
            .chain(nodes.map(|(at, (node, told))| part(Place::Node(NodeId(at)), &node.element, told)))
            .chain(flows.map(|(at, (flow, told))| part(Place::Flow(FlowId(at)), &flow.element, told)))
            .collect();
        let mut is_technical = vec![false; document.processes.len()];
        for process in parts.iter().filter(|part| part.instructions.is_technical()).filter_map(Part::process) {
            is_technical[process] = true;
        }
        let is_marked: Vec<_> = executable.processes.iter().map(|process| process.is_executable).collect();
        let maturity = if !is_marked.contains(&true) {
            Maturity::Draft
        } else if is_marked.iter().zip(&is_technical).any(|(a, b)| *a && *b)
            || is_packaged(document) && deployment.code.has_sources()
        {
            Maturity::Deployable
        } else {
            Maturity::Sketch
        };
        let counts = if maturity == Maturity::Draft { is_technical } else { is_marked };
        parts.retain(|part| part.process().is_some_and(|process| counts[process]));
        parts.sort_by_key(|part| part.element.offset);
        let by_place = parts.iter().enumerate().map(|(at, part)| (part.place, at)).collect();
        Self {
            document,
            engine: executable.engine,
            deployment,
            variables,
            callees,
            maturity,
            context,
            modules,
            parts,
            by_place,
        }
    }

    /// In the order of the file.
    pub fn parts(&self) -> impl Iterator<Item = &Part<'a>> {
        self.parts.iter()
    }

    pub fn nodes(&self) -> impl Iterator<Item = (&Part<'a>, &'a Node)> {
        self.parts().filter_map(|part| Some((part, part.node()?)))
    }

    /// `None` outside the executable processes.
    pub fn part(&self, place: Place) -> Option<&Part<'a>> {
        self.by_place.get(&place).map(|&at| &self.parts[at])
    }

    /// The part, the subprocesses around it, and its process.
    pub fn outwards<'s>(&'s self, part: &'s Part<'a>) -> impl Iterator<Item = &'s Part<'a>> {
        std::iter::successors(Some(part), |inner| self.part(inner.holder()?))
    }

    pub fn code(&self) -> &'a Codebase {
        &self.deployment.code
    }

    pub(super) fn module(&self) -> Arc<Module> {
        self.modules.of(self.deployment, &self.context.deployments)
    }

    /// Whether the settings vouch for a class, bean, topic or the like: in a check's own list, or by declaring it.
    pub(super) fn is_elsewhere(&self, name: &str, listed: &Wildcards) -> bool {
        listed.hold(name) || self.context.declared.contains_key(name)
    }

    /// Whether any other model of the run has this name as a whole value.
    pub(super) fn is_named_elsewhere(&self, name: &str) -> bool {
        let quoted = format!("\"{name}\"");
        let mut others = self.callees.documents().filter(|other| !std::ptr::eq(*other, self.document));
        others.any(|other| other.source.text().contains(&quoted))
    }
}

/// Whether a build takes it along for the engine, as it does not with a diagram of the documentation or a web page.
fn is_packaged(document: &Document) -> bool {
    let path = identity(Path::new(&**document.source.name()));
    let is_in = |folder: &str| path.iter().any(|part| part == folder);
    is_in("resources") && !is_in("static")
}

impl<'a> Part<'a> {
    pub fn node(&self) -> Option<&'a Node> {
        if let Place::Node(id) = self.place { Some(&self.document[id]) } else { None }
    }

    pub fn location(&self) -> Location {
        self.document.location(self.element)
    }

    /// For messages: `task "Scan invoice"`.
    pub fn description(&self) -> String {
        match self.place {
            Place::Process(_) => tr!("process \"{title}\"", title = self.element.title()),
            Place::Node(id) => self.document[id].description(),
            Place::Flow(_) => tr!("sequence flow \"{title}\"", title = self.element.title()),
        }
    }

    /// The node itself, or the one that a flow leaves.
    fn anchor(&self) -> Option<&'a Node> {
        match self.place {
            Place::Flow(id) => Some(&self.document[self.document[id].source?]),
            Place::Process(_) | Place::Node(_) => self.node(),
        }
    }

    /// An index into `Document::processes`. A flow from nowhere has none.
    pub fn process(&self) -> Option<usize> {
        if let Place::Process(index) = self.place { Some(index) } else { Some(self.anchor()?.process) }
    }

    fn holder(&self) -> Option<Place> {
        self.anchor().map(|node| node.parent.map_or(Place::Process(node.process), Place::Node))
    }
}
