//! The ways in which an engine enters code.

use super::Run;
use super::control::Exit;
use super::names::{EXECUTIONS, JOBS, accessor};
use super::value::{Handle, Origin, Value};
use crate::code::index::{Maker, Method, TypeRef, View};
use crate::code::parse::{Node, annotation, simple};
use crate::code::{Argument, Effect, Operation, RequestKind, Role, Scope, Setup};

/// The text or texts that an annotation's argument stands for.
pub fn annotation_texts<'c>(view: View<'c>, class: TypeRef<'c>, argument: &'c Node) -> Option<Vec<String>> {
    let mut run = Run::new(view, class.file, Some(class));
    let value = run.eval(argument);
    run.texts(&value)
}

impl<'c> Run<'c> {
    pub(super) fn texts(&self, value: &Value<'c>) -> Option<Vec<String>> {
        match value {
            Value::Collection(id) => {
                self.items(*id).items.iter().map(|item| item.key.as_text().map(str::to_owned)).collect()
            }
            single => Some(vec![single.as_text()?.to_owned()]),
        }
    }

    /// The class of what a factory makes, if that has sources.
    pub fn class_made_by(mut self, maker: &Maker<'c>) -> Option<TypeRef<'c>> {
        let made = self.make(maker);
        self.class_of(&made)
    }

    pub(super) fn injected(&self, field: &str) -> Value<'c> {
        let injection = self.setup.fields.iter().find(|injection| injection.field == field);
        injection.map_or(Value::Null, |it| {
            Value::Engine(Handle::Expression(field.into(), it.text.as_deref().map(Into::into)))
        })
    }

    /// An expression that the model does not inject stays null.
    fn inject(&mut self, object: &Value<'c>) {
        let (Some(class), Value::Object(instance)) = (self.class_of(object), object) else { return };
        let lineage = self.lineage(class);
        for (_, field) in lineage.fields().filter(|(_, field)| field.value.is_none() && field.annotations.is_empty()) {
            if ["Expression", "FixedValue", "JuelExpression"].contains(&simple(&field.type_name)) {
                self.state.slots.entry((instance.id, &field.name)).or_insert(Value::Absent);
            }
        }
        for name in self.setup.fields.iter().map(|injection| injection.field.clone()).collect::<Vec<_>>() {
            let expression = self.injected(&name);
            match lineage.methods(&accessor("set", &name)).next() {
                Some(setter) => self.quietly(|run| drop(run.enter(setter, object, &[expression], 0))),
                None => self.set_field(object, &name, expression),
            }
        }
    }

    /// Runs `method` of a delegate, listener or variable mapping.
    pub fn play(mut self, maker: &Maker<'c>, role: Role, method: &str, setup: &Setup, at: usize) -> Effect {
        self.setup = setup.clone();
        self.current = Value::EXECUTION;
        let object = self.make(maker);
        self.inject(&object);
        self.effect_of(|run| {
            let passed = run.empty_map();
            let arguments = match role {
                Role::Delegate | Role::ExecutionListener => vec![Value::EXECUTION],
                Role::TaskListener => vec![Value::TASK],
                Role::MapInput => vec![Value::EXECUTION, passed.clone()],
                Role::MapOutput => {
                    vec![Value::EXECUTION, Value::Engine(Handle::Variables(Scope::Callee, Scope::Callee))]
                }
            };
            let result = run.invoke(&object, method, &arguments, at);
            if role == Role::Delegate {
                run.resume(&object, result, at);
            }
            run.access_all(&passed, Operation::Write, &Scope::Callee, at);
        })
    }

    /// What the engine calls on a behaviour or a future delegate after it has waited.
    fn resume(&mut self, object: &Value<'c>, result: Value<'c>, at: usize) {
        let Some(lineage) = self.class_of(object).map(|class| self.lineage(class)) else { return };
        let later = ["signal", "trigger", "afterExecution"].into_iter().flat_map(|name| lineage.methods(name));
        let takes_execution = |it: &Method<'c>| {
            it.function.parameters.first().is_some_and(|it| EXECUTIONS.contains(&simple(&it.type_name)))
        };
        let waits =
            lineage.foreign.iter().any(|name| name.ends_with("Behavior") || name.ends_with("FutureJavaDelegate"));
        match later.filter(|_| waits).find(takes_execution) {
            Some(method) => drop(self.enter(method, object, &[Value::EXECUTION, result], at)),
            None if lineage.includes(&["MapBasedFlowableFutureJavaDelegate"]) => {
                self.access_all(&result, Operation::Write, &Scope::Nearest, at);
            }
            None => {}
        }
    }

    pub fn call_bean(mut self, maker: &Maker<'c>, method: &str, arguments: &[Argument], at: usize) -> Effect {
        self.current = Value::EXECUTION;
        let value = |argument: &Argument| match argument {
            Argument::Execution => Value::EXECUTION,
            Argument::Task => Value::TASK,
            Argument::Text(text) => Value::text(text),
            Argument::Other => Value::Unknown,
        };
        let (object, arguments) = (self.make(maker), arguments.iter().map(value).collect::<Vec<_>>());
        self.effect_of(|run| drop(run.invoke(&object, method, &arguments, at)))
    }

    pub fn script(mut self, script: &'c Node) -> Effect {
        self.current = Value::EXECUTION;
        self.effect_of(|run| {
            run.block(Exit::Return, |run| run.eval(script));
            if run.fuel == 0 {
                run.lose_track(tr!("the code is too long to follow"), 0);
            }
        })
    }

    /// Runs a method on unknown arguments, for the requests that it makes and the workers that it opens.
    pub fn explore(&mut self, method: Method<'c>) {
        let argument = |type_name: &str| match simple(type_name) {
            "DelegateTask" => Value::TASK,
            name if JOBS.contains(&name) => Value::Engine(Handle::Job),
            name if EXECUTIONS.contains(&name) => Value::EXECUTION,
            _ => Value::Unknown,
        };
        let arguments: Vec<_> = method.function.parameters.iter().map(|it| argument(&it.type_name)).collect();
        self.is_working = arguments.contains(&Value::Engine(Handle::Job));
        let this = if method.owner.get().name.is_empty() {
            self.object(method.owner, Origin::Given)
        } else {
            self.make(&Maker::Class(method.owner))
        };
        let enter = |run: &mut Self| drop(run.enter(method, &this, &arguments, method.function.at));
        // Spring hands such a method the events of every element.
        let hears_all =
            annotation(&method.function.annotations, &["EventListener", "TransactionalEventListener"]).is_some();
        if hears_all && matches!(arguments[..], [Value::Engine(Handle::Variables(..))]) {
            self.request(RequestKind::Variables, &Value::Unknown, method.location(), enter);
        } else {
            enter(self);
        }
    }
}
