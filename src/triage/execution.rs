//! What an engine runs for a step, apart from where that is written.

use itertools::Itertools;

use crate::engine::{Field, Implementation, Instructions, Mapping, Script, Value};

/// The code, job, decision or process that does the step's work.
pub fn performer(told: &Instructions) -> Vec<String> {
    let called = told.call.iter().flat_map(|call| &call.process).map(|process| format!("calls {}", process.text));
    told.implementation.iter().map(implementation).chain(called).map(|it| spaced(&it)).collect()
}

/// What the performer is given, and what runs beside it.
pub fn equipment(told: &Instructions) -> Vec<String> {
    let listeners = told.listeners.iter().map(|listener| {
        let parts = listener.implementation.iter().map(implementation).chain(listener.fields.iter().map(field));
        format!("on {} {}", listener.event, parts.format(" "))
    });
    let headers = told.headers.iter().map(|header| format!("header {}={}", header.name, header.value));
    let inputs = told.inputs.iter().map(|input| format!("input {}", mapping(input)));
    told.fields.iter().map(field).chain(listeners).chain(headers).chain(inputs).map(|it| spaced(&it)).sorted().collect()
}

fn implementation(implementation: &Implementation) -> String {
    match implementation {
        Implementation::Class(class) => format!("class {}", class.name),
        Implementation::Delegate(bean) => format!("delegate {}", bean.text),
        Implementation::Expression(expression) => format!("expression {}", expression.text),
        Implementation::Script(own) => script(own),
        Implementation::External(topic) => format!("topic {}", topic.text),
        Implementation::Job(kind) => format!("job {}", kind.text),
        Implementation::Decision(id) => format!("decision {}", id.text),
        Implementation::Connector { id, inputs, .. } => {
            format!("connector {} {}", id.name, inputs.iter().map(mapping).sorted().format(" "))
        }
        Implementation::BuiltIn(kind) => format!("built-in {}", kind.name),
    }
}

fn script(script: &Script) -> String {
    format!("script {}", script.resource.as_ref().map_or(&script.text, |file| &file.text))
}

fn field(field: &Field) -> String {
    format!("field {}={}", field.name.name, field.value.text)
}

fn mapping(mapping: &Mapping) -> String {
    let values = mapping.values.iter().map(|value| match value {
        Value::Expression(expression) => expression.text.clone(),
        Value::Script(own) => script(own),
    });
    format!("{}={}", mapping.target.name, values.format(","))
}

/// Letter case counts in code, but indentation and line ends do not.
fn spaced(code: &str) -> String {
    code.split_whitespace().join(" ")
}
