//! Reading, writing and removing variables through an execution, a task, a job or an injected expression.

use super::Run;
use super::names::is_service;
use super::value::{Handle, Origin, Value};
use crate::code::{Access, Effect, Operation, RequestKind, Scope, Unknown};
use crate::source::Location;

const READ: Operation = Operation::Read { guarded: false };

/// The name of a method such as `getVariablesLocalTyped`, taken apart.
pub struct Accessor {
    pub operation: Operation,
    pub is_plural: bool,
    pub is_local: bool,
    is_transient: bool,
}

impl Accessor {
    pub fn of(method: &str) -> Option<Self> {
        let (verb, rest) = method.split_once("Variable")?;
        let operation = match verb.trim_end_matches("Transient").trim_end_matches("All") {
            "get" => READ,
            "set" => Operation::Write,
            "remove" => Operation::Remove,
            "has" => Operation::Test,
            _ => return None,
        };
        let rest = rest.replace("Instance", "").replace("Typed", "").replace("AsMap", "");
        matches!(&*rest, "" | "s" | "Local" | "sLocal").then(|| Self {
            operation,
            is_plural: rest.starts_with('s'),
            is_local: rest.ends_with("Local"),
            is_transient: verb.ends_with("Transient"),
        })
    }
}

impl<'c> Run<'c> {
    pub(super) fn access(&mut self, name: &Value<'c>, operation: Operation, scope: &Scope, at: usize) -> Value<'c> {
        self.access_at(name, operation, scope, self.location(at))
    }

    pub(super) fn access_at(
        &mut self,
        name: &Value<'c>,
        operation: Operation,
        scope: &Scope,
        location: Location,
    ) -> Value<'c> {
        let name = match name {
            Value::Text(name) => name.to_string(),
            Value::Either(all) => {
                let names: Vec<_> = all.iter().filter(|name| **name != Value::Null).collect();
                return self
                    .either(names.len(), |run, way| run.access_at(names[way], operation, scope, location.clone()));
            }
            computed => {
                self.emit(Effect::Unknown(Unknown {
                    reads: matches!(operation, Operation::Read { .. } | Operation::Test),
                    writes: operation == Operation::Write,
                    removes: operation == Operation::Remove && matches!(scope, Scope::Nearest | Scope::Process),
                    reason: tr!("the names of the variables are not fixed"),
                    prefix: if let Value::Prefix(prefix) = computed { prefix.to_string() } else { String::new() },
                    location,
                }));
                return Value::Unknown;
            }
        };
        let operation =
            if operation == READ { Operation::Read { guarded: self.state.present.contains(&name) } } else { operation };
        let leaf = self.emit(Effect::Access(Access { name: name.clone(), operation, scope: scope.clone(), location }));
        match operation {
            Operation::Read { .. } => return Value::Read(leaf),
            Operation::Test => {
                self.tested.insert(leaf);
                return Value::test(vec![name], Vec::new());
            }
            Operation::Remove => self.state.present.retain(|present| *present != name),
            Operation::Write | Operation::Present => {}
        }
        Value::Unknown
    }

    /// Notes that these variables are set on this way.
    pub(super) fn assume(&mut self, names: Vec<String>) {
        for name in names {
            let asks = |access: &&Access| access.name == name && access.operation != Operation::Write;
            let test = self.leaves.iter().rev().flat_map(Effect::accesses).find(asks).cloned();
            if let Some(test) = test {
                self.emit(Effect::Access(Access { operation: Operation::Present, ..test }));
            }
            self.state.present.push(name);
        }
    }

    pub(super) fn on_handle(
        &mut self,
        handle: &Handle,
        name: &str,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Option<Value<'c>> {
        match handle {
            Handle::Variables(plain, local) => Some(match Accessor::of(name) {
                Some(accessor) => {
                    self.use_accessor(&accessor, if accessor.is_local { local } else { plain }, arguments, at)
                }
                None => self.on_execution(plain, local, name, at),
            }),
            Handle::Job => Some(self.on_job(name, arguments, at)),
            Handle::Expression(field, text) => Some(match (name, text) {
                ("getValue" | "getExpressionText", Some(text)) => Value::Text(text.clone()),
                ("getValue", None) => {
                    self.emit(Effect::Evaluate { field: field.to_string(), location: self.location(at) });
                    Value::Unknown
                }
                ("setValue", _) => self.access(&Value::Unknown, Operation::Write, &Scope::Nearest, at),
                _ => Value::Unknown,
            }),
            Handle::Service => self.on_service(name, arguments, at),
            Handle::Command(command) => Some(self.on_command(command, name, arguments, at)),
            Handle::Search(is_narrowed) => Some(self.on_search(*is_narrowed, name, arguments, at)),
            Handle::IdOf(..) | Handle::Json => None,
        }
    }

    pub(super) fn use_accessor(
        &mut self,
        accessor: &Accessor,
        scope: &Scope,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Value<'c> {
        let Accessor { operation, is_plural, is_transient, .. } = *accessor;
        let scope = match (operation, arguments) {
            (Operation::Write | Operation::Remove, _) if is_transient => Scope::Transient,
            (Operation::Write, [_, Value::Transient, ..]) => Scope::Transient,
            (Operation::Write, [_, _, Value::Text(element)]) => Scope::Element(element.to_string()),
            _ => scope.clone(),
        };
        match (is_plural, operation, arguments.first()) {
            (false, _, Some(name)) => return self.access(name, operation, &scope, at),
            (true, Operation::Read { .. }, _) => return self.mirror(&scope),
            (true, Operation::Test, _) | (false, _, None) => {}
            (true, _, names) => self.access_all(names.unwrap_or(&Value::Unknown), operation, &scope, at),
        }
        Value::Unknown
    }

    fn on_execution(&mut self, plain: &Scope, local: &Scope, name: &str, at: usize) -> Value<'c> {
        let variables = |plain: &Scope, local: Scope| Value::Engine(Handle::Variables(plain.clone(), local));
        let id = |local: Scope| Value::Engine(Handle::IdOf(plain.clone(), local));
        let known = |text: &Option<String>| text.as_deref().map(Value::text).unwrap_or_default();
        match name {
            "getExecution" => variables(plain, Scope::Local),
            "getProcessInstance" => variables(plain, Scope::Process),
            // Which scope the parent is, only the model can tell. Taking the outermost raises no false alarm.
            "getParent" => variables(plain, Scope::Process),
            "getSuperExecution" => Value::Engine(Handle::Service),
            "getId" => id(local.clone()),
            "getExecutionId" => id(Scope::Local),
            "getProcessInstanceId" => id(Scope::Process),
            "getEventName" => known(&self.setup.event),
            "getCurrentActivityId" | "getTaskDefinitionKey" => known(&self.setup.element),
            "getVariableNames" | "getVariableNamesLocal" => {
                self.emit(Effect::ReadAll(self.location(at)));
                Value::Unknown
            }
            _ if is_service(name.trim_start_matches("get")) => Value::Engine(Handle::Service),
            _ => Value::result_of(name),
        }
    }

    fn on_search(&mut self, is_narrowed: bool, name: &str, arguments: &[Value<'c>], at: usize) -> Value<'c> {
        let gives_variables = ["list", "listPage", "unlimitedList", "singleResult"].contains(&name);
        let names = match name {
            "variableName" | "variableNameIn" => arguments,
            _ if name.starts_with("variableValue") => &arguments[..arguments.len().min(1)],
            _ if gives_variables && !is_narrowed => &[Value::Unknown],
            _ => &[],
        };
        for name in names {
            // The search may be for this instance or for any other.
            let read = |run: &mut Self| drop(run.access(name, Operation::Read { guarded: true }, &Scope::Nearest, at));
            read(self);
            self.request(RequestKind::Variables, &Value::Unknown, self.location(at), read);
        }
        if gives_variables || name == "count" {
            Value::Unknown
        } else {
            Value::Engine(Handle::Search(is_narrowed || !names.is_empty()))
        }
    }

    fn on_job(&mut self, name: &str, arguments: &[Value<'c>], at: usize) -> Value<'c> {
        match (name, arguments, Accessor::of(name)) {
            ("getVariablesAsType", [class], _) => self.variables_as(class, at),
            // Text for Camunda 8, a map for Flowable.
            ("getVariables", ..) if !self.frame.file.mentions(&["org.flowable"]) => Value::Engine(Handle::Json),
            (_, _, Some(accessor)) => self.use_accessor(&accessor, &Scope::Nearest, arguments, at),
            ("getProcessInstanceId" | "getProcessInstanceKey", ..) => {
                Value::Engine(Handle::IdOf(Scope::Nearest, Scope::Process))
            }
            ("getExecutionId" | "getElementInstanceKey", ..) => {
                Value::Engine(Handle::IdOf(Scope::Nearest, Scope::Local))
            }
            _ => Value::result_of(name),
        }
    }

    /// An object that is filled from a job's variables. A field that the code does not use may well stay empty.
    pub(super) fn variables_as(&mut self, class: &Value<'c>, at: usize) -> Value<'c> {
        let Some(class) = self.class_of(class) else { return self.mirror(&Scope::Nearest) };
        for (owner, field) in self.json_fields(class) {
            let name = self.json_name(owner, field);
            self.access(&name, Operation::Read { guarded: true }, &Scope::Nearest, at);
        }
        self.object(class, Origin::Variables)
    }
}
