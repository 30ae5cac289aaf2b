//! What all the models of one module declare, whether or not they are in the run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::bpmn::{self, Document, Trigger};
use crate::code::MODEL_ENDINGS;
use crate::engine::{Deployment, Deployments, Executable, Expression, Implementation, Instructions};
use crate::files::identity;

/// Each module of a run is read once, and only if a check asks.
#[derive(Default)]
pub struct Modules(Mutex<Vec<(Arc<Deployment>, Arc<Module>)>>);

#[derive(Default)]
pub struct Module {
    pub processes: Names,
    pub called: Names,
    /// Those that something waits for.
    pub messages: Names,
    pub signals: Names,
    /// Topics and job types.
    pub jobs: Names,
    /// The model whose report holds what is wrong with the code alone, so that it is said once.
    first: Option<PathBuf>,
}

#[derive(Default)]
pub struct Names {
    fixed: BTreeSet<String>,
    /// A name is computed, or a model could not be read.
    is_open: bool,
}

impl Modules {
    pub fn of(&self, deployment: &Arc<Deployment>, all: &Deployments) -> Arc<Module> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known.iter().find(|(other, _)| Arc::ptr_eq(other, deployment)).map(|(_, module)| module.clone());
        found.unwrap_or_else(|| known.push_mut((deployment.clone(), Arc::new(Module::read(deployment, all)))).1.clone())
    }
}

impl Module {
    fn read(deployment: &Arc<Deployment>, all: &Deployments) -> Self {
        let mut module = Self::default();
        let files: BTreeSet<_> = MODEL_ENDINGS.iter().flat_map(|ending| deployment.code.resources(ending)).collect();
        for file in files {
            // The resources also hold those of tests and of the modules that this one runs with.
            let is_own =
                !file.ancestors().any(|folder| folder.ends_with("src/test")) && Arc::ptr_eq(&all.of(&file), deployment);
            if module.add_file(deployment, &file, is_own).is_none() {
                let Self { processes, called, messages, signals, jobs, .. } = &mut module;
                [processes, called, messages, signals, jobs].into_iter().for_each(|names| names.is_open = true);
            }
        }
        module
    }

    /// `None` if it cannot be read.
    fn add_file(&mut self, deployment: &Deployment, file: &Path, is_own: bool) -> Option<()> {
        let document = bpmn::read(&file.to_string_lossy(), &deployment.code.load(file).ok()?).ok()??;
        self.processes.fixed.extend(document.processes.iter().map(|process| process.element.id.clone()));
        let Some(executable) = Executable::read(&document).ok()? else {
            // Plain BPMN is deployed too.
            let awaited = document.nodes.iter().flat_map(bpmn::Node::messages_awaited);
            self.messages.fixed.extend(awaited.map(|message| message.name.clone()));
            let caught = document.nodes.iter().flat_map(|node| node.subjects(Trigger::Signal));
            self.signals.fixed.extend(caught.map(|signal| signal.name.clone()));
            return Some(());
        };
        if is_own && self.first.is_none() && executable.processes.iter().any(|process| process.is_executable) {
            self.first = Some(identity(file));
        }
        executable.processes.iter().chain(&executable.nodes).for_each(|told| self.add_needs(told));
        for (node, told) in document.nodes.iter().zip(&executable.nodes) {
            for event in &told.events {
                match event.trigger {
                    Trigger::Message if !node.messages_awaited().is_empty() => self.messages.add(event.name.as_ref()),
                    Trigger::Signal if !node.is_throwing() => self.signals.add(event.name.as_ref()),
                    _ => {}
                }
            }
        }
        Some(())
    }

    fn add_needs(&mut self, told: &Instructions) {
        self.called.add(told.call.as_ref().and_then(|call| call.process.as_ref()));
        for implementation in told.implementations() {
            match implementation {
                Implementation::External(name) | Implementation::Job(name) => self.jobs.add(Some(name)),
                Implementation::BuiltIn(kind) => self.jobs.fixed.extend([kind.name.clone()]),
                _ => {}
            }
        }
    }

    pub fn is_first(&self, document: &Document) -> bool {
        self.first.as_ref().is_some_and(|first| *first == identity(Path::new(&**document.source.name())))
    }
}

impl Names {
    fn add(&mut self, name: Option<&Expression>) {
        match name.map(Expression::fixed) {
            Some(Some(fixed)) => self.fixed.extend([fixed.to_owned()]),
            Some(None) => self.is_open = true,
            None => {}
        }
    }

    pub fn may_hold(&self, name: &str) -> bool {
        self.is_open || self.fixed.contains(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.fixed.iter().map(String::as_str)
    }
}
