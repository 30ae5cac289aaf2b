//! What a name stands for: a local variable, a field, a class, or in a script a process variable.

use super::Run;
use super::value::{ClassName, Frame, Handle, Id, Object, Origin, Same, Value};
use crate::code::index::TypeRef;
use crate::code::parse::{Kind, Node, Variable, simple};
use crate::code::{Operation, Scope};

/// What script engines and process engines define for every script.
const SCRIPT_GLOBALS: &[&str] = &[
    "Packages",
    "Java",
    "JSON",
    "Math",
    "S",
    "XML",
    "console",
    "arguments",
    "NaN",
    "Infinity",
    "String",
    "Number",
    "Boolean",
    "Date",
    "Object",
    "Array",
    "Map",
    "List",
    "Set",
    "Integer",
    "Long",
    "Double",
    "BigDecimal",
    "Exception",
    "Error",
    "environment",
    "historyService",
    "repositoryService",
    "identityService",
    "managementService",
    "processEngine",
    "objectMapper",
    "authenticatedUserId",
    "processEngineConfiguration",
    "beans",
    "caseExecution",
];
/// Before a dot, these are packages or a script engine's objects. Anywhere else they may be variables.
const SCRIPT_ROOTS: &[&str] = &["java", "javax", "jakarta", "org", "com", "groovy", "io", "de", "net", "out", "system"];
const SERVICES: &[&str] = &[
    "RuntimeService",
    "TaskService",
    "FormService",
    "DecisionService",
    "ExternalTaskService",
    "ExternalTaskClient",
    "JobClient",
    "ZeebeClient",
    "CamundaClient",
    "ZeebeClientLifecycle",
    "WorkerResultBuilder",
];
pub const EXECUTIONS: &[&str] = &["DelegateExecution", "ActivityExecution", "VariableScope", "BusinessProcess"];
pub const JOBS: &[&str] = &["ActivatedJob", "ExternalTask", "AcquiredExternalWorkerJob"];
/// Types that say nothing of interest about a value.
const PLAIN_TYPES: &[&str] = &["", "var", "def", "Object", "Map", "List", "Integer", "Long", "Boolean", "Double"];

pub fn is_service(type_name: &str) -> bool {
    SERVICES.iter().any(|service| service.eq_ignore_ascii_case(simple(type_name)))
}

impl Value<'_> {
    pub const EXECUTION: Self = Self::Engine(Handle::Variables(Scope::Nearest, Scope::Local));
    pub const TASK: Self = Self::Engine(Handle::Variables(Scope::Nearest, Scope::Task));
}

impl<'c> Run<'c> {
    pub(super) fn resolve(&self, class: &str) -> Option<TypeRef<'c>> {
        self.view.resolve(class, self.frame.file, self.frame.class)
    }

    /// The value, with what its declared type adds to it.
    pub(super) fn typed(&mut self, value: Value<'c>, type_name: &'c str) -> Value<'c> {
        let origin = match value {
            Value::Unknown if is_service(type_name) => return Value::Engine(Handle::Service),
            Value::Unknown if simple(type_name).ends_with("Logger") || type_name == "Log" => return Value::Inert,
            Value::Unknown if type_name == "String" => return Value::Prefix("".into()),
            // An execution from somewhere unknown, such as a field that other code sets, is the current one.
            Value::Unknown if EXECUTIONS.contains(&simple(type_name)) => return self.current.clone(),
            Value::Unknown if type_name == "DelegateTask" && self.current != Value::Unknown => return Value::TASK,
            Value::Unknown if JOBS.contains(&type_name) && self.is_working => return Value::Engine(Handle::Job),
            _ if PLAIN_TYPES.contains(&type_name) || !simple(type_name).starts_with(char::is_uppercase) => {
                return value;
            }
            Value::Unknown => Origin::Given,
            Value::Read(leaf) => Origin::Read(leaf),
            _ => return value,
        };
        let class = ClassName::Written(type_name, Same(self.frame.file), self.frame.class);
        Value::Object(Object { id: self.new_id(), class, origin, outer: None })
    }

    pub(super) fn declare(&mut self, variable: &'c Variable, value: Value<'c>) {
        let value = self.typed(value, &variable.type_name);
        self.state.slots.insert((self.frame.id, &variable.name), value);
    }

    /// The running code's frame, and those around it.
    pub(super) fn frames(&self) -> Vec<Frame<'c>> {
        std::iter::successors(Some(&self.frame), |frame| frame.outer.as_deref()).cloned().collect()
    }

    fn holder(&self, name: &'c str) -> Option<Id> {
        let mut frames = std::iter::successors(Some(&self.frame), |frame| frame.outer.as_deref());
        frames.find(|frame| self.state.slots.contains_key(&(frame.id, name))).map(|frame| frame.id)
    }

    pub(super) fn local(&self, name: &'c str) -> Option<Value<'c>> {
        self.state.slots.get(&(self.holder(name)?, name)).cloned()
    }

    pub(super) fn is_free_name(&self, node: &'c Node) -> bool {
        matches!(&node.kind, Kind::Name(name) if self.frame.file.is_script() && self.holder(name).is_none())
    }

    /// The objects and classes whose members need no qualifier here, innermost first.
    pub(super) fn implicit_receivers(&self) -> Vec<Value<'c>> {
        let objects = self.frames().into_iter().map(|frame| (*frame.this).clone());
        objects.chain(self.frame.class.into_iter().flat_map(TypeRef::outwards).map(Value::Class)).collect()
    }

    /// The classes that static imports may take this name from.
    pub(super) fn importers(&self, name: &str) -> Vec<Value<'c>> {
        let imports = self.frame.file.unit().imports.iter().filter_map(|import| import.rsplit_once('.'));
        let fitting = imports
            .filter(|(class, member)| [name, "*"].contains(member) && simple(class).starts_with(char::is_uppercase));
        fitting
            .map(|(class, _)| self.view.class(class).map_or_else(|| Value::Foreign(class.into()), Value::Class))
            .collect()
    }

    fn owner_of_field(&mut self, name: &str) -> Option<Value<'c>> {
        let has = |run: &mut Self, owner: &Value<'c>| {
            run.class_of(owner).is_some_and(|it| run.lineage(it).field(name).is_some())
        };
        let owner = self.implicit_receivers().into_iter().find(|owner| has(self, owner));
        owner.or_else(|| self.importers(name).into_iter().find(|owner| has(self, owner)))
    }

    pub(super) fn name(&mut self, name: &'c str, at: usize) -> Value<'c> {
        if let Some(value) = self.local(name) {
            return value;
        }
        if let Some(owner) = self.owner_of_field(name) {
            return self.member(&owner, name, at);
        }
        if let Some(class) = name.starts_with(char::is_uppercase).then(|| self.resolve(name)).flatten() {
            return Value::Class(class);
        }
        match name {
            _ if is_service(name) => Value::Engine(Handle::Service),
            _ if self.frame.file.is_script() => self.free_name(name, at),
            "log" | "logger" | "LOG" | "LOGGER" => Value::Inert,
            _ => foreign(name),
        }
    }

    fn free_name(&mut self, name: &'c str, at: usize) -> Value<'c> {
        let is_imported = self.frame.file.unit().imports.iter().any(|import| simple(import) == name);
        match name {
            "execution" | "connector" | "binding" => Value::EXECUTION,
            "task" => Value::TASK,

            "externalTask" => Value::Inert,
            _ if is_imported || SCRIPT_GLOBALS.contains(&name) => foreign(name),
            _ => match self.view.bean(name) {
                Some(maker) => self.make(&maker),
                None => self.access(&Value::text(name), Operation::Read { guarded: false }, &Scope::Nearest, at),
            },
        }
    }

    /// What stands before a dot. There, a script's free name with a capital is a class.
    pub(super) fn receiver(&mut self, node: &'c Node) -> Value<'c> {
        match &node.kind {
            Kind::Name(name) if self.is_free_name(node) && name.starts_with(char::is_uppercase) => {
                self.resolve(name).map_or_else(|| foreign(name), Value::Class)
            }
            Kind::Name(name)
                if self.is_free_name(node)
                    && (SCRIPT_ROOTS.contains(&name.as_str())
                        || self.view.has_package_around(&format!("java.{name}"))) =>
            {
                foreign(name)
            }
            _ => self.eval(node),
        }
    }

    pub(super) fn member(&mut self, object: &Value<'c>, name: &'c str, at: usize) -> Value<'c> {
        match object {
            Value::Either(all) => self.either(all.len(), |run, way| run.member(&all[way], name, at)),
            Value::Class(class) if name == "this" => {
                let mut receivers = self.implicit_receivers().into_iter();
                receivers
                    .find(|it| self.class_of(it).is_some_and(|it| self.lineage(it).known.contains(class)))
                    .unwrap_or_default()
            }
            Value::Object(_) | Value::Class(_) => {
                let nested = |run: &mut Self| run.class_of(object)?.nested(name).map(Value::Class);
                self.field(object, name, at).or_else(|| nested(self)).unwrap_or_default()
            }
            Value::Foreign(path) => match (simple(path), name) {
                ("System", "out" | "err") => Value::Inert,
                ("Boolean", "TRUE" | "FALSE") => Value::Bool(name == "TRUE"),
                ("ExecutionListener" | "TaskListener" | "BaseExecutionListener", _)
                    if name.starts_with("EVENTNAME_") =>
                {
                    Value::text(&name.trim_start_matches("EVENTNAME_").to_lowercase())
                }
                _ => self.class_named(&format!("{}.{name}", path.trim_start_matches("Packages."))),
            },
            // Scripts write a map's entries and a getter as properties.
            Value::Collection(_) if self.frame.file.is_script() => self.invoke(object, "get", &[Value::text(name)], at),
            Value::Engine(_) => self.invoke(object, &accessor("get", name), &[], at),
            _ => Value::Unknown,
        }
    }

    pub(super) fn class_named(&self, path: &str) -> Value<'c> {
        self.view.class(path).map_or_else(|| Value::Foreign(path.into()), Value::Class)
    }

    pub(super) fn assign(&mut self, target: &'c Node, value: Value<'c>) {
        match &target.kind {
            Kind::Name(name) => {
                let holder = self.holder(name);
                let is_global = self.frame.file.is_script() && holder.is_none();
                if is_global {
                    self.access(&Value::text(name), Operation::Write, &Scope::Script, target.at);
                }
                match holder.or(is_global.then_some(0)) {
                    Some(holder) => {
                        // The declared type still holds for an unknown value.
                        let old = self.state.slots.get(&(holder, name.as_str()));
                        let is_typed = matches!(old, Some(Value::Object(Object { origin: Origin::Given, .. })));
                        if !(is_typed && value == Value::Unknown) {
                            self.state.slots.insert((holder, name), value);
                        }
                    }
                    None => match self.owner_of_field(name) {
                        Some(owner) => self.set_field(&owner, name, value),
                        None => self.escape(&[value], name, target.at),
                    },
                }
            }
            Kind::Member(object, name) => match self.receiver(object) {
                map @ Value::Collection(_) => drop(self.invoke(&map, "put", &[Value::text(name), value], target.at)),
                object => self.set_field(&object, name, value),
            },
            Kind::Index(object, key) => {
                let (object, key) = (self.eval(object), self.eval(key));
                self.invoke(&object, "put", &[key, value], target.at);
            }
            _ => {}
        }
    }
}

fn foreign<'c>(name: &str) -> Value<'c> {
    Value::Foreign(name.into())
}

/// The name of a property's getter or setter.
pub fn accessor(verb: &str, property: &str) -> String {
    let mut letters = property.chars();
    verb.chars().chain(letters.next().into_iter().flat_map(char::to_uppercase)).chain(letters).collect()
}
