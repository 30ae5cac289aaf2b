//! External task handlers and job workers.

use super::names::JOBS;
use super::steps::Step;
use super::value::{Handle, Value};
use super::{Met, Run};
use crate::code::index::{Maker, Method, TypeRef};
use crate::code::parse::{Annotation, Variable, annotation, simple};
use crate::code::{Effect, Operation, Scope, Throw, Thrown, Unknown, Worker, WorkerKind};
use crate::source::Location;

pub const WORKER_ANNOTATIONS: &[&str] =
    &["JobWorker", "ZeebeWorker", "ExternalTaskSubscription", "FlowableWorker", "OutboundConnector"];
/// Where the Spring starters of Camunda 8 keep their workers' settings, newest first.
const WORKER_SETTINGS: [&str; 3] = ["camunda.client.worker", "camunda.client.zeebe", "zeebe.client.worker"];

const JOB: Value<'static> = Value::Engine(Handle::Job);
const CLIENT: Value<'static> = Value::Engine(Handle::Service);

impl<'c> Run<'c> {
    /// Notes the worker that an annotation makes of a class, of a bean's factory, or of a method.
    pub fn annotated_worker(&mut self, marker: &'c Annotation, on: &Maker<'c>) {
        let location = self.location(marker.at);
        let mut argument = |names: &[&str]| marker.argument(names).map(|value| self.eval(value));
        let name = argument(&["value", "topicName", "topic", "type"]).filter(|name| name.as_text() != Some(""));
        let fetched = argument(&["variableNames", "fetchVariables", "inputVariables"]);
        let fetches_all = argument(&["fetchAllVariables", "forceFetchAllVariables"]) == Some(Value::Bool(true));
        let completes = argument(&["autoComplete"]).map_or(marker.name != "ZeebeWorker", |it| it == Value::Bool(true));
        let is_enabled = argument(&["enabled"]) != Some(Value::Bool(false));
        let fetched = fetched.filter(|_| !fetches_all);
        match (marker.name.as_str(), on) {
            ("ExternalTaskSubscription", _) => {
                let handler = self.make(on);
                let topic = name.as_ref().and_then(Value::as_text).unwrap_or_default();
                let configured =
                    self.view.property(&format!("camunda.bpm.client.subscriptions.{topic}.variable-names"));
                let fetched = configured.map(|names| self.configured_list(names, marker.at)).or(fetched);
                self.subscribe(WorkerKind::Topic, &name.unwrap_or_default(), fetched.as_ref(), &handler, location);
            }
            // What a connector's result becomes is for the model's headers to say.
            ("OutboundConnector", _) => {
                let names = fetched.and_then(|names| self.texts(&names)).unwrap_or_default();
                let read = Operation::Read { guarded: true };
                let effect = self.effect_of(|run| {
                    names
                        .iter()
                        .for_each(|name| drop(run.access(&Value::text(name), read, &Scope::Nearest, marker.at)));
                });
                self.note_worker(WorkerKind::Job, &name.unwrap_or_default(), None, effect, location);
            }
            (_, Maker::Factory(method)) => {
                let kind = if marker.name == "FlowableWorker" { WorkerKind::Topic } else { WorkerKind::Job };
                let name = self.job_type(name, *method);
                let own = name.as_text().unwrap_or_default();
                let setting = |key: &str| self.worker_setting(&format!("override.{own}.{key}"));
                let is_enabled = setting("enabled").map_or(is_enabled, |it| it != "false");
                let fetches_all = setting("force-fetch-all-variables").map_or(fetches_all, |it| it == "true");
                let configured = setting("fetch-variables").map(|names| self.configured_list(names, marker.at));
                let fetched = configured.or(fetched).filter(|_| !fetches_all);
                let (first, mut declared) = (self.workers.len(), Vec::new());
                let effect = self.work(&location, |run| declared = run.job_method(*method, completes));
                let listed = fetched.and_then(|names| self.texts(&names)).filter(|names| !names.is_empty());
                self.note_worker(kind, &name, listed.map(|names| [names, declared].concat()), effect, location);
                let hindrance = if is_enabled { self.never_made(method.owner) } else { Some(tr!("it is not enabled")) };
                self.workers[first..].iter_mut().for_each(|met| met.found.hindrance.clone_from(&hindrance));
            }
            _ => {}
        }
    }

    fn worker_setting(&self, key: &str) -> Option<&'c str> {
        WORKER_SETTINGS.iter().find_map(|start| self.view.property(&format!("{start}.{key}")))
    }

    /// A list that Spring's configuration gives, with commas between its items.
    fn configured_list(&mut self, text: &str, at: usize) -> Value<'c> {
        let Some(text) = self.view.expanded(text) else { return Value::Unknown };
        let items = text.split(',').map(|item| item.trim_matches([' ', '[', ']', '"', '\'']));
        self.list(&items.filter(|item| !item.is_empty()).map(Value::text).collect::<Vec<_>>(), at)
    }

    /// Spring looks for workers only in its beans. Any annotation but Lombok's, and any other mention, may make one.
    fn never_made(&self, class: TypeRef<'c>) -> Option<String> {
        let (declared, file) = (class.get(), class.file);
        let is_lombok = |it: &Annotation| it.name.ends_with("Constructor") || ["Slf4j", "Log4j2"].contains(&&*it.name);
        let mut others = self.view.files().filter(|other| !other.in_test && !std::ptr::eq(*other, file));
        let is_never_made = file.mentions(&[".spring.", "io.camunda.client.annotation"])
            && declared.annotations.iter().all(is_lombok)
            && !file.mentions(&["@Bean", "@Import"])
            && !others.any(|other| other.mentions(&[&declared.name]) && has_word(other.text(), &declared.name));
        is_never_made.then(|| tr!("{class} is no bean", class = class.full_name()))
    }

    fn job_type(&self, given: Option<Value<'c>>, method: Method<'c>) -> Value<'c> {
        let own = given.as_ref().and_then(Value::as_text).unwrap_or(&method.function.name);
        let setting = |key: &str| self.worker_setting(key);
        let default = || setting("default-type").or_else(|| setting("defaults.type")).filter(|_| given.is_none());
        let configured = setting(&format!("override.{own}.type")).or_else(default).map(Value::text);
        configured.or(given).unwrap_or_else(|| Value::text(&method.function.name))
    }

    /// Runs a method with `@JobWorker`, and gives the variables that its parameters ask for.
    fn job_method(&mut self, method: Method<'c>, completes: bool) -> Vec<String> {
        let this = self.make(&Maker::Class(method.owner));
        let first_leaf = self.leaves.len();
        let arguments: Vec<_> =
            method.function.parameters.iter().map(|parameter| self.job_argument(parameter)).collect();
        let declared = self.leaves[first_leaf..].iter().flat_map(Effect::accesses).map(|it| it.name.clone()).collect();
        let result = self.enter(method, &this, &arguments, method.function.at);
        if method.function.result_type.starts_with("Worker") && self.frame.file.mentions(&["org.flowable"]) {
            self.invoke(&result, "send", &[], method.function.at);
        } else if completes {
            if !["void", "Void"].contains(&method.function.result_type.as_str()) {
                self.access_all(&result, Operation::Write, &Scope::Nearest, method.function.at);
            }
            self.push(Step::Completion);
        }
        declared
    }

    fn job_argument(&mut self, parameter: &'c Variable) -> Value<'c> {
        if let Some(marker) = annotation(&parameter.annotations, &["Variable", "ZeebeVariable"]) {
            let given = marker.argument(&["name", "value"]).map(|name| self.eval(name));
            let guarded = marker.argument(&["optional"]).is_some_and(|it| self.eval(it) == Value::Bool(true));
            let name = given.unwrap_or_else(|| Value::text(&parameter.name));
            return self.access(&name, Operation::Read { guarded }, &Scope::Nearest, parameter.at);
        }
        match simple(&parameter.type_name) {
            name if JOBS.contains(&name) => JOB,
            _ if annotation(&parameter.annotations, &["VariablesAsType", "ZeebeVariablesAsType"]).is_some() => {
                let class = self.resolve(&parameter.type_name).map(Value::Class).unwrap_or_default();
                self.variables_as(&class, parameter.at)
            }
            _ => Value::Unknown,
        }
    }

    pub(super) fn subscribe(
        &mut self,
        kind: WorkerKind,
        name: &Value<'c>,
        fetched: Option<&Value<'c>>,
        handler: &Value<'c>,
        location: Location,
    ) {
        let effect = self.work(&location, |run| {
            let (method, arguments) =
                if kind == WorkerKind::Topic { ("execute", [JOB, CLIENT]) } else { ("handle", [CLIENT, JOB]) };
            run.invoke(handler, method, &arguments, run.stack.last().map_or(0, |function| function.at));
        });
        let fetched = fetched.and_then(|names| self.texts(names)).filter(|names| !names.is_empty());
        self.note_worker(kind, name, fetched, effect, location);
    }

    /// What a worker's code does. The activity goes on only where the job is completed.
    fn work(&mut self, location: &Location, code: impl FnOnce(&mut Self)) -> Effect {
        let outer = (std::mem::replace(&mut self.is_working, true), std::mem::take(&mut self.idle_calls));
        let effect = self.effect_of(|run| {
            let (step, ()) = run.apart(code);
            if step.contains(&Step::Completion) {
                let failure = run
                    .leaf(Effect::Throw(Throw { kind: Thrown::Exception(String::new()), location: location.clone() }));
                run.steps.push(step.or_else(&Step::Last(failure)));
            } else {
                run.steps.push(step);
                let unknown = Unknown::anything(tr!("the job is completed by other code"), location.clone());
                run.emit(Effect::Unknown(Unknown { reads: false, ..unknown }));
            }
        });
        (self.is_working, self.idle_calls) = outer;
        effect
    }

    fn note_worker(
        &mut self,
        kind: WorkerKind,
        name: &Value<'c>,
        fetched: Option<Vec<String>>,
        effect: Effect,
        location: Location,
    ) {
        for name in name.alternatives() {
            let name = name.as_text().and_then(|name| self.view.expanded(name));
            let (fetched, effect, location) = (fetched.clone(), effect.clone(), location.clone());
            let found =
                Worker { kind, name, fetched, hindrance: None, effect, location, in_test: self.frame.file.in_test };
            self.workers.push(Met { found, via: self.stack.clone() });
        }
    }
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|it| it == word)
}
