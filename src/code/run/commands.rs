//! The engines' services and clients: starting processes, sending messages, completing tasks and jobs.
//!
//! A receiver's type is often unknown, so a method whose name only an engine uses is known by that alone.

use std::rc::Rc;

use super::access::Accessor;
use super::steps::Step;
use super::value::{Command, Handle, Purpose, Value};
use super::{Met, Run};
use crate::code::{Effect, Operation, Request, RequestKind, Scope, Thrown, WorkerKind};
use crate::source::Location;

/// A method that makes a request has one of these in its text.
pub const REQUEST_WORDS: &[&str] = &[
    "startProcessInstance",
    "createProcessInstanceBy",
    "createProcessInstanceBuilder",
    "newCreateInstanceCommand",
    "submitStartForm",
    "startProcessBy",
    "correlateMessage",
    "createMessageCorrelation",
    "messageEventReceived",
    "MessageCommand",
    "signalEventReceived",
    "createSignalEvent",
    "newBroadcastSignalCommand",
    "submitTaskForm",
    "UserTaskC",
    ".complete",
    ".signal(",
    ".trigger(",
    "newSetVariablesCommand",
    "ervice.setVariable",
    "ervice().setVariable",
    "ervice.getVariable",
    "ervice().getVariable",
    "ervice.removeVariable",
    "ervice().removeVariable",
    "evaluateDecision",
    "EvaluateDecision",
    "ariableValue",
    "VariableInstanceQuery",
    "EventListener",
    ".addListener(",
    "BuiltInListener(",
    ".addExecutionListener(",
    "TaskListener(",
];
pub const SUBSCRIPTION_WORDS: &[&str] = &[".subscribe(", ".newWorker("];

const NAME: &str = "<name>";
const IS_MESSAGE: &str = "<message>";
const HANDLER: &str = "<handler>";
const FETCHED: &str = "<fetched>";

impl<'c> Run<'c> {
    /// The methods that no other library has. Nothing if this is none of them.
    pub(super) fn engine_call(&mut self, name: &str, arguments: &[Value<'c>], at: usize) -> Option<Value<'c>> {
        use RequestKind::{Complete, Decision, Message, Signal, Start, Variables};
        let first = arguments.first().cloned().unwrap_or_default();
        let (kind, is_named) = match name.trim_end_matches("AndTenantId").trim_end_matches("WithTenantId") {
            "startProcessInstanceByKey" => (Start, true),
            // CDI's `BusinessProcess` adds whatever the conversation has set before.
            "startProcessByKey" => {
                self.request(Start, &first, self.location(at), |run| {
                    run.access_all(&Value::Unknown, Operation::Write, &Scope::Process, at)
                });
                return Some(Value::Unknown);
            }
            "startProcessInstanceById" | "startProcessInstanceWithForm" | "submitStartForm" | "submitStartFormData" => {
                (Start, false)
            }
            "startProcessInstanceByMessage" | "startProcessInstanceByMessageAndProcessDefinitionId" => (Message, true),
            "correlateMessage" | "messageEventReceived" => (Message, true),
            "signalEventReceived" => (Signal, true),
            "submitTaskForm"
            | "submitTaskFormData"
            | "submitTaskFormWithVariablesInReturn"
            | "completeTaskWithForm" => (Complete, false),
            "evaluateDecisionTableByKey" if arguments.len() > 1 => (Decision, true),
            builder => {
                let (purpose, name) = match builder {
                    "createProcessInstanceByKey" => (Purpose::Request(Start), first),
                    "createProcessInstanceById" | "createProcessInstanceBuilder" | "newCreateInstanceCommand" => {
                        (Purpose::Request(Start), Value::Unknown)
                    }
                    "createMessageCorrelation" | "newPublishMessageCommand" | "newCorrelateMessageCommand" => {
                        (Purpose::Request(Message), first)
                    }
                    "createSignalEvent" | "newBroadcastSignalCommand" => (Purpose::Request(Signal), first),
                    "evaluateDecisionByKey" | "evaluateDecisionTableByKey" | "newEvaluateDecisionCommand" => {
                        (Purpose::Request(Decision), first)
                    }
                    "newUserTaskCompleteCommand" | "newCompleteUserTaskCommand" => {
                        (Purpose::Request(Complete), Value::Unknown)
                    }
                    "newSetVariablesCommand" => (Purpose::Request(Variables), first),
                    "newCompleteCommand" => (Purpose::Complete, Value::Unknown),
                    "newThrowErrorCommand" => (Purpose::ThrowError, Value::Unknown),
                    "newFailCommand" => (Purpose::Fail, Value::Unknown),
                    "newWorker" => (Purpose::Subscribe(WorkerKind::Job), Value::Unknown),
                    "createHistoricVariableInstanceQuery" | "createVariableInstanceQuery" => {
                        return Some(Value::Engine(Handle::Search(false)));
                    }
                    "addListener"
                    | "addBuiltInListener"
                    | "addExecutionListener"
                    | "addTaskListener"
                    | "addBuiltInTaskListener" => {
                        return self.plug_in(name, arguments.get(1)?, at);
                    }
                    _ => return self.query(name, &first, at),
                };
                return Some(self.command(purpose, name, at));
            }
        };
        // The variables come last, but for a tenant's id. One map after a message's name holds correlation keys.
        let given = &arguments[..arguments.len().saturating_sub(name.ends_with("TenantId").into())];
        let last = given.get(1..).and_then(<[_]>::last).filter(|_| name != "correlateMessage" || given.len() > 2);
        let variables = last.filter(|last| !is_key(last)).cloned().unwrap_or(Value::Null);
        self.request(kind, if is_named { &first } else { &Value::Unknown }, self.location(at), |run| {
            run.access_all(&variables, Operation::Write, &Scope::Process, at);
        });
        Some(Value::Unknown)
    }

    /// A listener that an engine plug-in adds to elements of its own choice.
    fn plug_in(&mut self, method: &str, listener: &Value<'c>, at: usize) -> Option<Value<'c>> {
        self.class_of(listener)?;
        self.request(RequestKind::Variables, &Value::Unknown, self.location(at), |run| {
            run.invoke(listener, "notify", &[if method.contains("Task") { Value::TASK } else { Value::EXECUTION }], at);
        });
        Some(Value::Unknown)
    }

    /// A search for instances or tasks by the value of a variable.
    fn query(&mut self, method: &str, variable: &Value<'c>, at: usize) -> Option<Value<'c>> {
        ["variableValue", "processVariableValue", "taskVariableValue"]
            .iter()
            .find(|start| method.starts_with(*start))?;
        self.request(RequestKind::Variables, &Value::Unknown, self.location(at), |run| {
            run.access(variable, Operation::Read { guarded: true }, &Scope::Nearest, at);
        });
        Some(Value::Unknown)
    }

    pub(super) fn on_service(&mut self, name: &str, arguments: &[Value<'c>], at: usize) -> Option<Value<'c>> {
        let outcomes = [("success", Purpose::Complete), ("bpmnError", Purpose::ThrowError), ("failure", Purpose::Fail)];
        if let Some((_, purpose)) = outcomes.into_iter().find(|(outcome, _)| *outcome == name) {
            return Some(self.command(purpose, arguments.first().cloned().unwrap_or_default(), at));
        }
        let (target, rest) = arguments.split_first()?;
        let for_job = *target == Value::Engine(Handle::Job) || self.is_working;
        let argument = |index: usize| rest.get(index).cloned().unwrap_or(Value::Null);
        match (name, Accessor::of(name), target) {
            (_, Some(accessor), Value::Engine(Handle::IdOf(plain, local))) => {
                return Some(self.use_accessor(&accessor, if accessor.is_local { local } else { plain }, rest, at));
            }
            (_, Some(accessor), Value::Engine(Handle::Job)) => {
                return Some(self.use_accessor(&accessor, &Scope::Nearest, rest, at));
            }
            (_, Some(accessor), _) => self.request(RequestKind::Variables, &Value::Unknown, self.location(at), |run| {
                // The execution of a calling process takes no id.
                let is_direct =
                    target.as_text().is_some() && rest.len() == usize::from(accessor.operation == Operation::Write);
                if let Value::Collection(_) =
                    run.use_accessor(&accessor, &Scope::Nearest, if is_direct { arguments } else { rest }, at)
                {
                    run.emit(Effect::ReadAll(run.location(at)));
                }
            }),
            ("complete", ..) if for_job => {
                self.access_all(&argument(0), Operation::Write, &Scope::Nearest, at);
                self.access_all(&argument(1), Operation::Write, &Scope::Local, at);
                self.push(Step::Completion);
            }
            ("handleBpmnError", ..) if for_job => drop(self.report_error(&argument(0), &argument(2), at)),
            ("handleFailure", ..) if for_job => self.stop(Thrown::Exception(String::new()), at),
            ("complete" | "completeWithVariablesInReturn" | "signal" | "trigger", ..) => {
                let variables = rest.iter().rfind(|it| !is_key(it)).cloned().unwrap_or(Value::Null);
                self.request(RequestKind::Complete, &Value::Unknown, self.location(at), |run| {
                    run.access_all(&variables, Operation::Write, &Scope::Nearest, at);
                });
            }
            ("subscribe", ..) => return Some(self.command(Purpose::Subscribe(WorkerKind::Topic), target.clone(), at)),
            _ => return Some(self.engine_call(name, arguments, at).unwrap_or_default()),
        }
        Some(Value::Unknown)
    }

    pub(super) fn command(&mut self, purpose: Purpose, name: Value<'c>, at: usize) -> Value<'c> {
        let id = self.new_id();
        self.state.collections.insert(id, Rc::default());
        self.state.slots.insert((id, NAME), name);
        Value::Engine(Handle::Command(Command { purpose, id, location: self.location(at) }.into()))
    }

    pub(super) fn on_command(
        &mut self,
        command: &Rc<Command>,
        name: &str,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Value<'c> {
        let id = command.id;
        let mut remember = |slot, value: &Value<'c>| drop(self.state.slots.insert((id, slot), value.clone()));
        match (name, arguments) {
            ("messageName", [message]) => {
                remember(NAME, message);
                remember(IS_MESSAGE, &Value::Bool(true));
            }
            ("bpmnProcessId" | "signalName" | "errorCode" | "jobType" | "decisionId", [name])
            | ("processDefinitionKey", [name @ Value::Text(_)]) => remember(NAME, name),
            ("handler", [handler]) => remember(HANDLER, handler),
            ("fetchVariables" | "variables", _) if matches!(command.purpose, Purpose::Subscribe(_)) => {
                let names =
                    if let [list @ Value::Collection(_)] = arguments { list.clone() } else { self.list(arguments, at) };
                self.state.slots.insert((id, FETCHED), names);
            }
            (
                "setVariable" | "setVariableLocal" | "setVariableToTriggeredScope" | "variable" | "startFormVariable",
                [key, value],
            ) => {
                self.put(id, self.item(key, value, at));
            }
            ("transientVariable", [key, _]) => self.put(id, self.item(key, &Value::Transient, at)),
            (
                "setVariables"
                | "setVariablesLocal"
                | "setVariablesToTriggeredScope"
                | "variables"
                | "transientVariables"
                | "startFormVariables",
                [all],
            ) => {
                self.put_all(id, all, at);
            }
            ("processInstanceVariableEquals" | "localVariableEquals", [key, _]) => {
                drop(self.query("variableValue", key, at))
            }
            ("send" | "start" | "startAsync" | "open" | "evaluate", _) => return self.finish(command, at),
            _ if name.starts_with("execute") || name.starts_with("correlate") => return self.finish(command, at),
            _ => {}
        }
        Value::Engine(Handle::Command(command.clone()))
    }

    fn finish(&mut self, command: &Command, at: usize) -> Value<'c> {
        let told = |slot| self.state.slots.get(&(command.id, slot)).cloned();
        let (name, variables) = (told(NAME).unwrap_or_default(), Value::Collection(command.id));
        let write = |run: &mut Self, scope| run.access_all(&variables, Operation::Write, &scope, at);
        match command.purpose {
            Purpose::Request(_) if matches!(name, Value::Engine(Handle::IdOf(..))) => write(self, Scope::Nearest),
            Purpose::Request(kind) => {
                let kind = if told(IS_MESSAGE).is_some() { RequestKind::Message } else { kind };
                self.request(kind, &name, command.location.clone(), |run| write(run, Scope::Process));
            }
            Purpose::Complete if self.is_working => {
                write(self, Scope::Nearest);
                self.push(Step::Completion);
            }
            // A job that waits for a person or another system is completed by other code.
            Purpose::Complete => {
                self.request(RequestKind::Complete, &Value::Unknown, command.location.clone(), |run| {
                    write(run, Scope::Nearest)
                });
            }
            Purpose::ThrowError if self.is_working => drop(self.report_error(&name, &variables, at)),
            Purpose::Fail if self.is_working => self.stop(Thrown::Exception(String::new()), at),
            Purpose::ThrowError | Purpose::Fail => {}
            Purpose::Subscribe(kind) => {
                let (handler, fetched) = (told(HANDLER).unwrap_or_default(), told(FETCHED));
                self.subscribe(kind, &name, fetched.as_ref(), &handler, command.location.clone());
            }
        }
        Value::Inert
    }

    pub(super) fn request(
        &mut self,
        kind: RequestKind,
        name: &Value<'c>,
        location: Location,
        gives: impl FnOnce(&mut Self),
    ) {
        if self.state.dead {
            return;
        }
        let effect = self.effect_of(gives);
        if kind == RequestKind::Variables && effect.leaves().next().is_none() {
            return;
        }
        for name in name.alternatives().iter().filter(|name| **name != Value::Null) {
            let (name, in_test) = (name.as_text().map(str::to_owned), self.frame.file.in_test);
            let found = Request { kind, name, effect: effect.clone(), location: location.clone(), in_test };
            self.requests.push(Met { found, via: self.stack.clone() });
        }
    }
}

/// Whether an argument is a business key, an id or a flag, and so holds no variables.
fn is_key(value: &Value<'_>) -> bool {
    let is_key = |it: &Value<'_>| it.is_text() || matches!(it, Value::Bool(_) | Value::Engine(Handle::IdOf(..)));
    value.alternatives().iter().any(is_key)
}
