//! The places where a model has its engine run something, and the code behind each.

use itertools::Itertools;

use super::{Application, Fault, Faults, Part};
use crate::code::{Class, Effect, Lookup, Role, Setup, Worker, WorkerKind};
use crate::engine::{self, Expression, Field, Implementation, Listener, Mention};

/// One implementation: a part's own, that of a listener, or the variable mapping of a call.
pub struct Usage<'p> {
    pub part: &'p Part<'p>,
    pub implementation: &'p Implementation,
    pub role: Role,
    pub fields: &'p [Field],
    listener: Option<&'p Listener>,
}

impl<'a> Application<'a> {
    pub fn usages(&self) -> impl Iterator<Item = Usage<'_>> {
        self.parts().flat_map(Usage::all)
    }
}

impl<'p> Usage<'p> {
    pub fn all(part: &'p Part<'p>) -> impl Iterator<Item = Self> {
        let told = part.instructions;
        let usage = move |implementation, role, fields, listener| Self { part, implementation, role, fields, listener };
        // A modelling tool leaves it in the file when a task or event changes its type, and the engine ignores it.
        let is_left_over = matches!(told.tag.as_str(), "task" | "userTask" | "manualTask")
            || part.node().is_some_and(|node| node.event().is_some() && node.messages_sent().is_empty());
        let own = told
            .implementation
            .iter()
            .filter(move |_| !is_left_over)
            .map(move |it| usage(it, Role::Delegate, &told.fields[..], None));
        let listeners = told.listeners.iter().filter_map(move |listener| {
            let role = if listener.on_task { Role::TaskListener } else { Role::ExecutionListener };
            Some(usage(listener.implementation.as_ref()?, role, &listener.fields[..], Some(listener)))
        });
        let mappers = told.call.iter().flat_map(|call| &call.mapper);
        own.chain(listeners).chain(mappers.map(move |it| usage(it, Role::MapInput, &[][..], None)))
    }

    /// As `Faults::add`, but names the listener if it is one.
    pub fn fault<'f>(&self, faults: &'f mut Faults, problem: String) -> &'f mut Fault {
        let Some(Listener { event, location, .. }) = self.listener else { return faults.add(self.part, problem) };
        let part = self.part.description();
        faults.state(self.part, tr!("the {event} listener of {part} {problem}", event, part, problem)).at(location)
    }

    /// The name of the class or bean that the engine runs, and what the sources say of it.
    pub fn class<'c>(&self, application: &Application<'c>) -> Option<(&'p str, Lookup<Class<'c>>)> {
        match self.implementation {
            Implementation::Class(class) if !class.name.is_empty() => {
                Some((&class.name, application.code().class(&class.name)))
            }
            Implementation::Delegate(Expression { sole_name: Some(bean), .. }) => {
                Some((bean, application.code().bean(bean)))
            }
            _ => None,
        }
    }

    /// The topic or job type, if it is fixed, and its handlers.
    pub fn workers<'c>(&self, application: &Application<'c>) -> Option<(&'p str, Lookup<Vec<&'c Worker>>)> {
        let (kind, name) = match self.implementation {
            Implementation::External(topic) => (WorkerKind::Topic, topic),
            Implementation::Job(kind) => (WorkerKind::Job, kind),
            _ => return None,
        };
        let name = name.fixed().filter(|name| !name.is_empty())?;
        Some((name, application.code().workers_for(kind, name)))
    }

    /// What the code behind it does. `None` if some of that is not at hand.
    pub fn effect(&self, application: &Application<'_>) -> Option<Effect> {
        match self.implementation {
            Implementation::Class(_) | Implementation::Delegate(_) => {
                let setup = Setup {
                    fields: self.fields.iter().map(Field::injection).collect(),
                    event: self.listener.map(|listener| listener.event.clone()),
                    element: Some(self.part.element.id.clone()),
                };
                Some(self.class(application)?.1.found()?.run(self.role, &setup))
            }
            Implementation::External(_) | Implementation::Job(_) => {
                let workers = self.workers(application)?.1.found()?;
                Some(Effect::Choice(workers.iter().map(|worker| worker.effect.clone()).collect()))
            }
            Implementation::Script(script) => Some(application.deployment.script(script).effect),
            Implementation::Expression(expression) if expression.fault.is_none() => {
                let call =
                    |(bean, method, arguments)| Some(application.code().bean(bean).found()?.call(method, arguments));
                calls(expression).map(call).collect::<Option<_>>().map(Effect::Sequence)
            }
            _ => None,
        }
    }
}

/// The calls on a variable or bean, each with the name of that, the method and the arguments.
pub fn calls(expression: &Expression) -> impl Iterator<Item = (&str, &str, &[crate::code::Argument])> {
    let calls = expression.mentions.iter().filter_map(|mention| match mention {
        Mention::Name { name, usage: engine::Usage::Call { method, arguments }, .. } => {
            Some((name.as_str(), method.as_str(), arguments.as_slice()))
        }
        _ => None,
    });
    calls.dedup()
}
