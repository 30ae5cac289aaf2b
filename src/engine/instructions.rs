//! What one process, node or sequence flow tells the engine. Whatever the file leaves out is empty.

use super::{Expression, Form, Language};
use crate::bpmn::Trigger;
use crate::code::Injection;
use crate::source::Location;

#[derive(Clone, Debug, Default)]
pub struct Instructions {
    /// Without its prefix, such as `serviceTask`.
    pub tag: String,
    /// A process that is marked so.
    pub is_executable: bool,
    /// That of a task, or of the message that an event throws.
    pub implementation: Option<Implementation>,
    /// Injected into the implementation.
    pub fields: Vec<Field>,
    pub listeners: Vec<Listener>,
    pub inputs: Vec<Mapping>,
    pub outputs: Vec<Mapping>,
    /// The variable that takes the implementation's result.
    pub result: Option<Named>,
    pub result_is_local: bool,
    /// A Camunda 8 connector's result expression: each key of the context becomes a variable.
    pub result_expression: Option<Expression>,
    /// Variables that the engine sets here: the initiator, a caught error's code, data objects and the like.
    pub sets: Vec<Named>,
    pub form: Option<FormReference>,
    pub multi_instance: Option<MultiInstance>,
    pub call: Option<Call>,
    /// That of a sequence flow. An empty one is an empty literal.
    pub condition: Option<Value>,
    /// Also the message of a send or receive task.
    pub events: Vec<EventDefinition>,
    /// Assignees, due dates, priorities and whatever else is evaluated as the element starts.
    pub expressions: Vec<Expression>,
    /// Extension properties.
    pub properties: Vec<Property>,
    /// Camunda 8's task headers.
    pub headers: Vec<Property>,
    /// The process, decision or form that it names must be deployed together with it.
    pub is_bound_to_deployment: bool,
    /// It turns what its code returns or throws into BPMN errors.
    pub maps_errors: bool,
    pub is_async_before: bool,
    pub is_async_after: bool,
}

/// A name, and where it is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    pub name: String,
    pub location: Location,
}

/// A name or an expression in it is empty if the file has the attribute without a value.
#[derive(Clone, Debug)]
pub enum Implementation {
    Class(Named),
    /// A delegate expression, which usually names a bean.
    Delegate(Expression),
    Expression(Expression),
    Script(Script),
    /// An external task, with its topic.
    External(Expression),
    /// A Camunda 8 job, with its type.
    Job(Expression),
    /// With the decision's id.
    Decision(Expression),
    /// A Camunda 7 connector. Its outputs also see the response.
    Connector {
        id: Named,
        inputs: Vec<Mapping>,
        outputs: Vec<Mapping>,
    },
    /// A task that the engine itself provides, such as `mail` or `http`. A Camunda 8 connector is one.
    BuiltIn(Named),
}

#[derive(Clone, Debug)]
pub struct Script {
    pub language: String,
    pub text: String,
    /// The file that holds it instead.
    pub resource: Option<Expression>,
    /// Where its text starts.
    pub location: Location,
    /// The engine keeps its globals as variables.
    pub stores_globals: bool,
}

#[derive(Clone, Debug)]
pub enum Value {
    Expression(Expression),
    Script(Script),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Named,
    pub value: Expression,
}

impl Field {
    pub fn injection(&self) -> Injection {
        Injection { field: self.name.name.clone(), text: self.value.fixed().map(str::to_owned) }
    }
}

#[derive(Clone, Debug)]
pub struct Listener {
    /// Such as `start`, `take` or `complete`.
    pub event: String,
    /// It listens to a user task rather than to an execution.
    pub on_task: bool,
    pub implementation: Option<Implementation>,
    pub fields: Vec<Field>,
    pub location: Location,
}

/// An input or output parameter.
#[derive(Clone, Debug)]
pub struct Mapping {
    /// In Camunda 8 it may be a path, such as `order.total`.
    pub target: Named,
    /// Several for a list or a map.
    pub values: Vec<Value>,
}

#[derive(Clone, Debug)]
pub enum FormReference {
    /// Fields in the model itself.
    Inline(Form),
    /// A form key, such as `embedded:app:forms/approve.html`.
    Key(Expression),
    /// The id of a `.form` file.
    Id(Expression),
}

#[derive(Clone, Debug, Default)]
pub struct MultiInstance {
    pub is_sequential: bool,
    /// The collection and the cardinality.
    pub extent: Vec<Expression>,
    /// The element variable and the engine's counters.
    pub locals: Vec<Named>,
    /// The completion condition, and what is collected from each instance.
    pub after_each: Vec<Expression>,
    /// The variables that each instance keeps to itself so that they can be collected.
    pub collected: Vec<Named>,
    /// The variables that hold what was collected.
    pub collections: Vec<Named>,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// The id of the process. `None` if it calls a case.
    pub process: Option<Expression>,
    pub inward: Passing,
    pub outward: Passing,
    /// A `DelegateVariableMapping`.
    pub mapper: Option<Implementation>,
}

/// What goes one way between a caller and its callee.
#[derive(Clone, Debug, Default)]
pub struct Passing {
    pub all: bool,
    /// Only the call activity's own variables are passed, or written.
    pub all_is_local: bool,
    /// A source that is a plain name is `Expression::copy_of` that name.
    pub mappings: Vec<Mapping>,
}

#[derive(Clone, Debug)]
pub struct EventDefinition {
    pub trigger: Trigger,
    /// The name of the message or signal, or the code of the error or escalation. `None` if none is referred to.
    pub name: Option<Expression>,
    pub correlation_key: Option<Expression>,
    /// `timeDate`, `timeDuration` or `timeCycle`, and its value.
    pub time: Option<(String, Expression)>,
    pub condition: Option<Value>,
    /// What a thrown signal carries.
    pub payload: Passing,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    pub value: String,
    pub location: Location,
}

impl Instructions {
    /// Whether it says anything that only an engine would need.
    pub fn is_technical(&self) -> bool {
        let passes = |way: &Passing| !way.mappings.is_empty();
        let is_computed = |value: &Value| !matches!(value, Value::Expression(it) if it.language == Language::Literal);
        self.implementation.as_ref().is_some_and(|it| !matches!(it, Implementation::Script(it) if it.text.is_empty()))
            || self.form.is_some()
            || !(self.listeners.is_empty() && self.inputs.is_empty() && self.outputs.is_empty())
            || self.condition.as_ref().is_some_and(is_computed)
            || self.call.as_ref().is_some_and(|call| passes(&call.inward) || passes(&call.outward))
    }

    /// Each extension property's name and value.
    pub fn property_values(&self) -> Vec<(String, String)> {
        self.properties.iter().map(|property| (property.name.clone(), property.value.clone())).collect()
    }

    /// Its own, its listeners' and its call's.
    pub fn implementations(&self) -> impl Iterator<Item = &Implementation> {
        let listeners = self.listeners.iter().flat_map(|listener| &listener.implementation);
        self.implementation.iter().chain(listeners).chain(self.call.iter().flat_map(|call| &call.mapper))
    }

    /// Every script in it, wherever it stands.
    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        let run = self.implementations().filter_map(|it| match it {
            Implementation::Script(script) => Some(script),
            _ => None,
        });
        run.chain(self.values().filter_map(|value| if let Value::Script(it) = value { Some(it) } else { None }))
    }

    /// Every expression in it, wherever it stands, fixed texts included.
    pub fn all_expressions(&self) -> impl Iterator<Item = &Expression> {
        use Implementation::{Decision, Delegate, External, Job};
        let run = self.implementations().filter_map(|it| match it {
            Delegate(it) | Implementation::Expression(it) | External(it) | Job(it) | Decision(it) => Some(it),
            _ => None,
        });
        let values = self.values().filter_map(|value| if let Value::Expression(it) = value { Some(it) } else { None });
        let fields = self.fields.iter().chain(self.listeners.iter().flat_map(|listener| &listener.fields));
        let form = self.form.iter().filter_map(|form| match form {
            FormReference::Key(it) | FormReference::Id(it) => Some(it),
            FormReference::Inline(_) => None,
        });
        let events = self.events.iter().flat_map(|event| {
            event.name.iter().chain(&event.correlation_key).chain(event.time.iter().map(|(_, time)| time))
        });
        run.chain(values)
            .chain(fields.map(|field| &field.value))
            .chain(form)
            .chain(events)
            .chain(self.multi_instance.iter().flat_map(|it| it.extent.iter().chain(&it.after_each)))
            .chain(self.call.iter().flat_map(|call| &call.process))
            .chain(self.scripts().flat_map(|script| &script.resource))
            .chain(&self.result_expression)
            .chain(&self.expressions)
    }

    fn values(&self) -> impl Iterator<Item = &Value> {
        let connector = self.implementation.iter().flat_map(|it| match it {
            Implementation::Connector { inputs, outputs, .. } => [&inputs[..], &outputs[..]],
            _ => [&[][..]; 2],
        });
        let ways = self.call.iter().flat_map(|call| [&call.inward, &call.outward]);
        let passed = ways.chain(self.events.iter().map(|event| &event.payload)).flat_map(|way| &way.mappings);
        let mappings = self.inputs.iter().chain(&self.outputs).chain(connector.flatten()).chain(passed);
        let conditions = self.condition.iter().chain(self.events.iter().flat_map(|event| &event.condition));
        mappings.flat_map(|mapping| &mapping.values).chain(conditions)
    }
}
