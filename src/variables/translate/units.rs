//! What each step of a machine stands for, and the scopes of variables around it.

use std::path::Path;
use std::ptr;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::bpmn::{Document, Node, Position};
use crate::diagnostic::Diagnostic;
use crate::engine::{Deployment, Executable, Instructions};
use crate::variables::program::{Actor, Program, Scope, ScopeId};
use crate::variables::{Context, Subject};

/// The documents that the machine is built from.
pub(super) struct Files<'a> {
    /// For each step that is a node: its document, and its position in `others` unless that is the model's own.
    steps: Vec<(&'a Document, Option<usize>)>,
    own: Arc<Deployment>,
    others: Vec<(&'a Document, Option<Executable>, Arc<Deployment>)>,
}

/// One use of a node. It has the index of its step, and so has its actor.
pub(super) struct Unit<'a> {
    pub document: &'a Document,
    pub node: &'a Node,
    /// `None` if its process only describes.
    pub told: Option<(&'a Executable, &'a Instructions)>,
    pub deployment: &'a Deployment,
    /// The subprocess or call activity around it.
    pub owner: Option<usize>,
    /// The units whose owner it is.
    pub contents: Vec<usize>,
    /// The scope that its sequence flows are in.
    pub outer: ScopeId,
    /// That of one instance if it is multi-instance, and else `outer`.
    pub each: ScopeId,
    pub own: ScopeId,
    /// The called process instance, or else `own`.
    pub inner: ScopeId,
}

/// The steps, each after its owner.
fn outside_in(subject: Subject<'_>) -> Vec<usize> {
    let origins = &subject.outline.origins;
    let mut steps: Vec<_> = (0..origins.len()).collect();
    steps
        .sort_by_cached_key(|&step| std::iter::successors(origins[step].owner, |it| origins[it.index()].owner).count());
    steps
}

impl<'a> Files<'a> {
    pub fn read(subject: Subject<'a>, context: &Context) -> Result<Self, Diagnostic> {
        let deployment = |document: &Document| context.deployments.of(Path::new(&**document.source.name()));
        let origins = &subject.outline.origins;
        let mut steps = vec![(subject.document, None); origins.len()];
        let mut others: Vec<(&Document, _, _)> = Vec::new();
        for step in outside_in(subject) {
            let Some(owner) = origins[step].owner.map(|owner| owner.index()) else { continue };
            let around = steps[owner].0;
            let called = around[origins[owner].node].callee().and_then(|it| subject.callees.find(around, it));
            let document = called.map_or(around, |(document, _)| document);
            if ptr::eq(document, subject.document) {
                continue;
            }
            let known = others.iter().position(|(other, ..)| ptr::eq(*other, document));
            steps[step] = (document, known.or(Some(others.len())));
            if known.is_none() {
                others.push((document, Executable::read(document)?, deployment(document)));
            }
        }
        Ok(Self { steps, own: deployment(subject.document), others })
    }
}

/// Adds an actor for each unit, and the scopes.
pub(super) fn find<'a>(subject: Subject<'a>, files: &'a Files<'a>, program: &mut Program) -> Vec<Unit<'a>> {
    let mut runs = FxHashMap::default();
    let mut units: Vec<_> = (subject.outline.origins.iter().zip(&files.steps))
        .map(|(origin, &(document, other))| {
            let (node, other) = (&document[origin.node], other.map(|at| &files.others[at]));
            let executable = other.map_or(Some(subject.executable), |other| other.1.as_ref()).filter(|executable| {
                let key = (ptr::from_ref(document), node.process);
                *runs.entry(key).or_insert_with(|| executable.runs(document, node.process))
            });
            program.add_actor(Actor {
                id: node.element.id.clone(),
                label: node.element.label.clone(),
                name: document.name_of(origin.node),
                location: document.location(&node.element),
                is_entry: origin.owner.is_none() && node.is_at(Position::Start),
                rank: program.actors.len(),
                called_by: None,
                properties: executable.map(|it| it.nodes[origin.node.0].property_values()).unwrap_or_default(),
            });
            Unit {
                document,
                node,
                told: executable.map(|executable| (executable, &executable.nodes[origin.node.0])),
                deployment: other.map_or(&files.own, |other| &other.2),
                owner: origin.owner.map(|owner| owner.index()),
                contents: Vec::new(),
                outer: 0,
                each: 0,
                own: 0,
                inner: 0,
            }
        })
        .collect();

    let mut instances = FxHashMap::default();
    for step in outside_in(subject) {
        let mut scope = |parent, is_parallel| {
            program.scopes.push(Scope { parent, is_parallel });
            program.scopes.len() - 1
        };
        let Unit { document, node, told, owner, .. } = units[step];
        let outer = match owner {
            Some(owner) => units[owner].inner,
            None => *instances.entry(node.process).or_insert_with(|| scope(None, false)),
        };
        let repeats = told.and_then(|(_, told)| told.multi_instance.as_ref());
        let each = repeats.map_or(outer, |repeats| scope(Some(outer), !repeats.is_sequential));
        let own = scope(Some(each), false);
        let inner = if node.callee().is_some() { scope(None, false) } else { own };
        (units[step].outer, units[step].each, units[step].own, units[step].inner) = (outer, each, own, inner);
        if let Some(owner) = owner {
            units[owner].contents.push(step);
            let is_foreign = !ptr::eq(document, subject.document);
            program.actors[step].called_by = program.actors[owner].called_by.or(is_foreign.then_some(owner));
        }
    }
    units
}

impl Unit<'_> {
    pub fn is_call(&self) -> bool {
        self.node.callee().is_some()
    }
}
