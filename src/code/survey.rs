//! The workers and requests of one module, found by running every method that may hold one.

use std::ptr;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::index::{File, Maker, Method, TypeRef, View};
use super::parse::annotation;
use super::run::{Met, REQUEST_WORDS, Run, SUBSCRIPTION_WORDS, WORKER_ANNOTATIONS};
use super::{Effect, Request, RequestKind, Unknown, Worker};
use crate::source::Location;

/// How many callers lie at most between a request and the code that knows its name and variables.
const MOST_CALLERS: usize = 3;
/// A file that talks to an engine names one of these.
const ENGINE_WORDS: &[&str] =
    &["camunda", "flowable", "operaton", "cibseven", "zeebe", "activiti", "untimeService", "askService"];

#[derive(Default)]
pub struct Survey {
    pub workers: Vec<Worker>,
    pub requests: Vec<Request>,
}

/// What workers and requests have in common.
trait Site: Sized + PartialEq {
    fn location(&self) -> &Location;
    fn in_test(&mut self) -> &mut bool;
    /// Whether a caller may know more about it.
    fn is_open(&self) -> bool;
}

impl Site for Request {
    fn location(&self) -> &Location {
        &self.location
    }

    fn in_test(&mut self) -> &mut bool {
        &mut self.in_test
    }

    fn is_open(&self) -> bool {
        let has_name = self.name.is_some() || matches!(self.kind, RequestKind::Complete | RequestKind::Variables);
        !has_name || self.effect.unknowns().next().is_some()
    }
}

impl Site for Worker {
    fn location(&self) -> &Location {
        &self.location
    }

    fn in_test(&mut self) -> &mut bool {
        &mut self.in_test
    }

    fn is_open(&self) -> bool {
        self.name.is_none() || self.effect.unknowns().next().is_some()
    }
}

impl Survey {
    pub fn of(view: View<'_>) -> &Self {
        view.repository.modules[view.module].survey.get_or_init(|| {
            let is_own = |file: &&File| file.module == view.module;
            let files = view.java().filter(is_own).filter(|file| file.mentions(ENGINE_WORDS)).collect_vec();
            let mut workers = annotated_workers(view, &files);
            workers.extend(explore(view, &files, SUBSCRIPTION_WORDS, |run| run.workers));
            let mut requests = explore(view, &files, REQUEST_WORDS, |run| run.requests);
            requests.extend(view.unread().filter(is_own).flat_map(unread_requests));
            Self { workers, requests }
        })
    }
}

fn annotated_workers<'c>(view: View<'c>, files: &[&'c File]) -> Vec<Worker> {
    let mut workers = Vec::new();
    for class in files.iter().filter(|file| file.mentions(WORKER_ANNOTATIONS)).flat_map(|file| TypeRef::all_in(file)) {
        let methods = class.methods().map(|method| (&method.function.annotations, Maker::Factory(method)));
        for (annotations, maker) in [(&class.get().annotations, Maker::Class(class))].into_iter().chain(methods) {
            if let Some(marker) = annotation(annotations, WORKER_ANNOTATIONS) {
                let mut run = Run::new(view, class.file, Some(class));
                run.annotated_worker(marker, &maker);
                workers.extend(run.workers.into_iter().map(|met| met.found));
            }
        }
    }
    workers
}

fn methods_with<'c>(files: impl Iterator<Item = &'c File>, words: &[&str]) -> Vec<Method<'c>> {
    let methods = files.filter(|file| file.mentions(words)).flat_map(TypeRef::all_in).flat_map(TypeRef::methods);
    methods.filter(|method| words.iter().any(|word| method.text().contains(word))).collect()
}

/// Runs the methods that have one of the words, and then the callers of those that leave something open.
fn explore<'c, T: Site>(
    view: View<'c>,
    files: &[&'c File],
    words: &[&str],
    take: fn(Run<'c>) -> Vec<Met<'c, T>>,
) -> Vec<T> {
    let mut roots = methods_with(files.iter().copied(), words);
    let (mut explored, mut sites) = (FxHashSet::default(), Vec::<(Method<'c>, Met<'c, T>)>::new());
    for round in 0..=MOST_CALLERS {
        let mut callers = Vec::new();
        for root in roots.into_iter().filter(|root| explored.insert(ptr::from_ref(root.function))) {
            let mut run = Run::new(view, root.owner.file, Some(root.owner));
            run.explore(root);
            let mut met = take(run);
            met.iter_mut().for_each(|met| *met.found.in_test() |= root.owner.file.in_test);
            if round < MOST_CALLERS && !root.function.parameters.is_empty() && met.iter().any(|met| met.found.is_open())
            {
                callers.extend(callers_of(view, root));
            }
            sites.extend(met.into_iter().map(|met| (root, met)));
        }
        roots = callers;
    }
    let by_place = sites.iter().into_group_map_by(|(_, met)| met.found.location());
    let is_superseded = |(root, met): &(Method<'c>, Met<'c, T>)| {
        let passes_root =
            |other: &Met<'c, T>| other.via.iter().skip(1).any(|function| ptr::eq(*function, root.function));
        let stands_in = |caller: &Method<'c>| {
            !ptr::eq(caller.function, root.function) && (root.owner.file.in_test || !caller.owner.file.in_test)
        };
        met.found.is_open()
            && !is_endpoint(*root)
            && by_place[met.found.location()].iter().any(|(caller, other)| stands_in(caller) && passes_root(other))
    };
    let superseded = sites.iter().map(is_superseded).collect_vec();
    let mut found = sites
        .into_iter()
        .zip(superseded)
        .filter(|(_, superseded)| !superseded)
        .map(|((_, met), _)| met.found)
        .collect_vec();
    found.sort_by(|a, b| a.location().cmp(b.location()));
    found.dedup();
    found
}

fn callers_of<'c>(view: View<'c>, method: Method<'c>) -> Vec<Method<'c>> {
    let lineage = view.lineage(method.owner);
    let classes = lineage.known.iter().map(|class| class.get().name.as_str()).collect_vec();
    methods_with(view.java().filter(|file| file.mentions(&classes)), &[&format!("{}(", method.function.name)])
}

/// Whether something outside the code calls it too, with arguments that nobody can know.
fn is_endpoint(method: Method<'_>) -> bool {
    let is_entry =
        |name: &str| name.ends_with("Mapping") || name.ends_with("Listener") || ["POST", "PUT", "GET"].contains(&name);
    method.function.annotations.iter().any(|annotation| is_entry(&annotation.name))
}

/// Code in another language can only be seen to make requests.
fn unread_requests(file: &File) -> Vec<Request> {
    let signs: [(RequestKind, &[&str]); 4] = [
        (
            RequestKind::Start,
            &["ProcessInstanceByKey", "ProcessInstanceById", "ProcessInstanceBuilder", "CreateInstanceCommand"],
        ),
        (
            RequestKind::Message,
            &["ProcessInstanceByMessage", "correlateMessage", "MessageCorrelation", "MessageCommand"],
        ),
        (RequestKind::Signal, &["signalEventReceived", "createSignalEvent", "SignalCommand"]),
        (RequestKind::Complete, &["askService.complete", "submitTaskForm"]),
    ];
    let request = |(kind, words): (RequestKind, &[&str])| {
        let location = file.location(words.iter().find_map(|word| file.text().find(word))?);
        let unknown = Unknown::anything(tr!("only Java sources are read"), location.clone());
        let effect = Effect::Unknown(Unknown { reads: false, ..unknown });
        Some(Request { kind, name: None, effect, location, in_test: file.in_test })
    };
    signs.into_iter().filter_map(request).collect()
}
