//! A class or bean that a model names.

use super::index::{Lineage, Maker, Method, TypeRef, View};
use super::parse::{annotation, simple};
use super::run::{Run, accessor};
use super::{Argument, Effect, Field, Lookup, Role, Setup, Unknown};
use crate::source::Location;

const DELEGATES: &[&str] =
    &["JavaDelegate", "FutureJavaDelegate", "FlowableFutureJavaDelegate", "MapBasedFlowableFutureJavaDelegate"];
const BEHAVIOURS: &[&str] = &[
    "ActivityBehavior",
    "SignallableActivityBehavior",
    "TriggerableActivityBehavior",
    "AbstractBpmnActivityBehavior",
    "TaskActivityBehavior",
    "FlowNodeActivityBehavior",
];
const EXECUTION_LISTENERS: &[&str] = &["ExecutionListener", "TransactionDependentExecutionListener"];
const TASK_LISTENERS: &[&str] = &["TaskListener", "TransactionDependentTaskListener"];
const MAPPINGS: &[&str] = &["DelegateVariableMapping"];
/// Supertypes without sources that are known to bring no method or field of interest.
const PLAIN: &[&str] =
    &["Serializable", "Cloneable", "Comparable", "Runnable", "AutoCloseable", "ExternalTaskHandler", "JobHandler"];

/// A class, or the object that a bean definition makes.
#[derive(Clone)]
pub struct Class<'c> {
    view: View<'c>,
    maker: Maker<'c>,
    /// Nothing for a lambda, or for a class without sources.
    class: Option<TypeRef<'c>>,
}

impl<'c> Class<'c> {
    pub(super) fn new(view: View<'c>, maker: Maker<'c>) -> Self {
        let class = match &maker {
            Maker::Class(class) => Some(*class),
            Maker::Factory(method) => Run::new(view, method.owner.file, Some(method.owner)).class_made_by(&maker),
            Maker::Foreign(..) => None,
        };
        Self { view, maker, class }
    }

    /// The full name.
    pub fn name(&self) -> String {
        self.class.map_or_else(|| self.declared_name().to_owned(), TypeRef::full_name)
    }

    fn declared_name(&self) -> &str {
        match &self.maker {
            Maker::Class(class) => &class.get().name,
            Maker::Factory(method) => &method.function.result_type,
            Maker::Foreign(name, _) => name,
        }
    }

    pub fn location(&self) -> Location {
        match (self.class, &self.maker) {
            (Some(class), _) | (_, &Maker::Class(class)) => class.location(),
            (_, Maker::Factory(method)) => method.location(),
            (_, Maker::Foreign(_, location)) => location.clone(),
        }
    }

    /// Whether it is abstract or an interface, so that the engine cannot make one.
    pub fn is_abstract(&self) -> bool {
        matches!(self.maker, Maker::Class(class) if class.get().is_abstract)
    }

    fn lineage(&self) -> Lineage<'c> {
        self.class.map_or(Lineage { known: Vec::new(), foreign: Vec::new() }, |class| self.view.lineage(class))
    }

    /// Whether all its members are in sight.
    fn is_whole(&self, lineage: &Lineage<'_>) -> bool {
        let plain = [DELEGATES, EXECUTION_LISTENERS, TASK_LISTENERS, MAPPINGS, PLAIN].concat();
        let is_exact = self.class.is_some_and(|class| !class.get().is_abstract) || self.is_abstract();
        is_exact
            && lineage.known.iter().all(|class| !class.file.unit().damaged)
            && lineage.foreign.iter().all(|name| plain.contains(&simple(name)))
    }

    /// Whether it implements an interface that the role needs. Nothing if a supertype is not at hand.
    pub fn fits(&self, role: Role) -> Option<bool> {
        let wanted = match role {
            Role::Delegate => [DELEGATES, BEHAVIOURS].concat(),
            Role::ExecutionListener => [DELEGATES, EXECUTION_LISTENERS].concat(),
            Role::TaskListener => TASK_LISTENERS.to_vec(),
            Role::MapInput | Role::MapOutput => MAPPINGS.to_vec(),
        };
        let lineage = self.lineage();
        let fits = lineage.includes(&wanted) || wanted.contains(&simple(self.declared_name()));
        (fits || self.is_whole(&lineage)).then_some(fits)
    }

    /// Whether it has or inherits the method. Nothing if a supertype is not at hand.
    pub fn has_method(&self, name: &str) -> Option<bool> {
        let lineage = self.lineage();
        let has = is_implicit(&lineage, name) || lineage.methods(name).next().is_some();
        (has || self.is_whole(&lineage)).then_some(has)
    }

    /// Whether it surely has methods of this name, and none that is public and takes this many arguments.
    pub fn refuses_call(&self, name: &str, count: usize) -> bool {
        let lineage = self.lineage();
        let accepts = |Method { owner, function }: Method<'_>| {
            // An interface need not say that its methods are public.
            (function.modifiers.is_public || owner.get().is_abstract) && function.takes(count)
        };
        self.is_whole(&lineage)
            && !is_implicit(&lineage, name)
            && lineage.methods(name).next().is_some()
            && !lineage.methods(name).any(accepts)
    }

    /// A field that it has or inherits, or a setter that stands for one.
    pub fn field(&self, name: &str) -> Lookup<Field> {
        let (lineage, setter) = (self.lineage(), accessor("set", name));
        let setter =
            lineage.methods(&setter).find_map(|method| Some((method.owner, method.function.parameters.first()?)));
        match lineage.field(name).or(setter) {
            Some((owner, field)) => {
                let is_generated = |annotations| annotation(annotations, &["Setter", "Data"]).is_some();
                Lookup::Found(Field {
                    type_name: simple(&setter.map_or(field, |(_, parameter)| parameter).type_name).to_owned(),
                    has_setter: setter.is_some()
                        || is_generated(&field.annotations)
                        || is_generated(&owner.get().annotations),
                    is_public: field.modifiers.is_public,
                    is_final: field.modifiers.is_final && setter.is_none(),
                    location: owner.file.location(field.at),
                })
            }
            None if self.is_whole(&lineage) => Lookup::Missing,
            None => Lookup::Unknown(tr!("not all of {class} has sources at hand", class = self.name())),
        }
    }

    /// What happens when the engine runs it.
    pub fn run(&self, role: Role, setup: &Setup) -> Effect {
        let lineage = self.lineage();
        let method = match role {
            Role::ExecutionListener if lineage.includes(DELEGATES) && !lineage.includes(EXECUTION_LISTENERS) => {
                "execute"
            }
            Role::Delegate => "execute",
            Role::ExecutionListener | Role::TaskListener => "notify",
            Role::MapInput => "mapInputVariables",
            Role::MapOutput => "mapOutputVariables",
        };
        self.start().map_or_else(|| self.unknown(), |(run, at)| run.play(&self.maker, role, method, setup, at))
    }

    /// What happens when an expression calls its method.
    pub fn call(&self, method: &str, arguments: &[Argument]) -> Effect {
        match self.start() {
            Some((run, at)) => run.call_bean(&self.maker, method, arguments, at),
            None if arguments.iter().any(|it| matches!(it, Argument::Execution | Argument::Task)) => self.unknown(),
            None => Effect::default(),
        }
    }

    fn start(&self) -> Option<(Run<'c>, usize)> {
        let (class, at) = match self.maker {
            Maker::Class(class) => (class, class.get().at),
            Maker::Factory(method) => (method.owner, method.function.at),
            Maker::Foreign(..) => return None,
        };
        Some((Run::new(self.view, class.file, Some(class)), at))
    }

    fn unknown(&self) -> Effect {
        Effect::Unknown(Unknown::anything(
            tr!("the source of {class} is not at hand", class = self.name()),
            self.location(),
        ))
    }
}

/// Whether the compiler or Lombok may give the class a method of this name.
fn is_implicit(lineage: &Lineage<'_>, name: &str) -> bool {
    let is_accessor = |field: &str| ["get", "is", "set"].iter().any(|verb| accessor(verb, field) == name);
    let is_generated = lineage.fields().any(|(owner, field)| {
        owner.get().is_record && field.name == name || owner.file.mentions(&["lombok"]) && is_accessor(&field.name)
    });
    is_generated || ["toString", "equals", "hashCode", "getClass"].contains(&name)
}
