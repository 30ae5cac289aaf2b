//! The extensions of Camunda 8.

use super::markup::{Tag, Written};
use super::standard::{Reader, property};
use super::{
    Call, Expression, Form, FormReference, Implementation, Instructions, Listener, Mapping, MultiInstance, Named,
    Passing, Value,
};
use crate::source::Source;

const EVALUATED_AT_START: [(&str, &str); 8] = [
    ("assignmentDefinition", "assignee"),
    ("assignmentDefinition", "candidateGroups"),
    ("assignmentDefinition", "candidateUsers"),
    ("taskSchedule", "dueDate"),
    ("taskSchedule", "followUpDate"),
    ("priorityDefinition", "priority"),
    ("taskDefinition", "retries"),
    ("adHoc", "activeElementsCollection"),
];

const COUNTERS: [&str; 5] = [
    "loopCounter",
    "numberOfInstances",
    "numberOfActiveInstances",
    "numberOfCompletedInstances",
    "numberOfTerminatedInstances",
];

pub(super) fn read(reader: &Reader<'_>, tag: Tag<'_>, read: &mut Instructions) {
    read.headers = tag.extensions("taskHeaders").flat_map(Tag::children).map(|it| property(it, "key")).collect();
    read.implementation = implementation(reader, tag);
    let mut bindings =
        ["calledElement", "calledDecision", "formDefinition"].into_iter().filter_map(|it| tag.extension(it));
    read.is_bound_to_deployment = bindings.any(|it| it.get_or_nothing("bindingType").text == "deployment");
    read.maps_errors = read.headers.iter().any(|header| header.name == "errorExpression");
    read.inputs = mappings(reader, tag, "input");
    read.outputs = mappings(reader, tag, "output");
    read.form = tag.extension("formDefinition").and_then(|definition| form(reader, definition));
    read.call = (tag.name() == "callActivity").then(|| call(reader, tag, !read.outputs.is_empty()));
    let listeners = tag.extensions("executionListeners").chain(tag.extensions("taskListeners")).flat_map(Tag::children);
    read.listeners = listeners.map(|it| listener(reader, it)).collect();
    let evaluated = EVALUATED_AT_START.into_iter().filter_map(|(holder, name)| tag.extension(holder)?.filled(name));
    read.expressions.extend(evaluated.map(|it| reader.expression(it)));
    read.sets.extend(tag.extension("adHoc").and_then(|it| it.filled("outputCollection")).map(Written::named));

    // An outbound connector has its settings in headers, and an inbound one in properties.
    let mut settings = read.headers.iter().chain(&read.properties).filter(|it| !it.value.is_empty());
    let of_connector = settings.clone().find(|it| it.name == "resultVariable");
    let own = ["script", "calledDecision"].into_iter().find_map(|it| tag.extension(it)?.filled("resultVariable"));
    read.result = own
        .map(Written::named)
        .or(of_connector.map(|it| Named { name: it.value.clone(), location: it.location.clone() }));
    read.result_expression = settings
        .find(|it| it.name == "resultExpression")
        .map(|it| Expression::feel(it.value.trim_start_matches('='), it.location.clone()));
}

fn implementation(reader: &Reader<'_>, tag: Tag<'_>) -> Option<Implementation> {
    let given = |holder, name| tag.extension(holder).map(|holder| holder.get_or_nothing(name));
    let job = given("taskDefinition", "type").map(|kind| match kind.text {
        text if text.starts_with("io.camunda") && text.contains(':') => Implementation::BuiltIn(kind.named()),
        _ => Implementation::Job(reader.expression(kind)),
    });
    job.or_else(|| given("script", "expression").map(|it| Implementation::Expression(reader.expression(it))))
        .or_else(|| given("calledDecision", "decisionId").map(|it| Implementation::Decision(reader.expression(it))))
}

fn mappings(reader: &Reader<'_>, tag: Tag<'_>, direction: &'static str) -> Vec<Mapping> {
    let entries = tag.extensions("ioMapping").flat_map(|holder| holder.children_named(direction));
    let mapping = |entry: Tag<'_>| Mapping {
        target: entry.get_or_nothing("target").named(),
        values: vec![Value::Expression(reader.expression(entry.get_or_nothing("source")))],
    };
    entries.map(mapping).collect()
}

fn listener(reader: &Reader<'_>, tag: Tag<'_>) -> Listener {
    Listener {
        event: tag.get_or_nothing("eventType").text.to_owned(),
        on_task: tag.name() == "taskListener",
        implementation: Some(Implementation::Job(reader.expression(tag.get_or_nothing("type")))),
        fields: Vec::new(),
        location: tag.location(),
    }
}

fn form(reader: &Reader<'_>, definition: Tag<'_>) -> Option<FormReference> {
    if let Some(id) = definition.filled("formId") {
        return Some(FormReference::Id(reader.expression(id)));
    }
    let key = definition.filled("formKey").or(definition.filled("externalReference"))?;
    let carried = key.text.strip_prefix("camunda-forms:bpmn:").and_then(|id| reader.carried_forms.get(id));
    let inline = carried.map(|tag| tag.text()).and_then(|json| {
        let start = json.location();
        let mut form = Form::from_json(&Source::new(start.file.clone(), json.text)).ok()?;
        form.fields.iter_mut().for_each(|field| field.variable.location.line += start.line - 1);
        Some(FormReference::Inline(form))
    });
    inline.or_else(|| Some(FormReference::Key(reader.expression(key))))
}

fn call(reader: &Reader<'_>, tag: Tag<'_>, has_outputs: bool) -> Call {
    let called = tag.extension("calledElement").unwrap_or(tag);
    let propagates = |name| called.get(name).is_none_or(Written::is_true);
    Call {
        process: Some(reader.expression(called.get_or_nothing("processId"))),
        inward: Passing { all: true, all_is_local: !propagates("propagateAllParentVariables"), mappings: Vec::new() },
        // Output mappings see everything that the callee has, and pick from it.
        outward: Passing {
            all: has_outputs || propagates("propagateAllChildVariables"),
            all_is_local: has_outputs,
            mappings: Vec::new(),
        },
        mapper: None,
    }
}

pub(super) fn multi_instance(reader: &Reader<'_>, tag: Tag<'_>, read: &mut MultiInstance) {
    let given = |name| tag.extension("loopCharacteristics")?.filled(name);
    read.extent.extend(given("inputCollection").map(|it| reader.expression(it)));
    read.locals =
        given("inputElement").map(Written::named).into_iter().chain(COUNTERS.map(|it| tag.implies(it))).collect();
    read.collections.extend(given("outputCollection").map(Written::named));
    if let Some(element) = given("outputElement").map(|it| reader.expression(it)) {
        // Only a variable, or a path into one, is made local to each instance.
        let path = element.text.trim_start_matches('=').trim();
        let is_path = path.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter));
        read.collected.extend(element.names().filter(|_| is_path).map(|name| tag.implies(name)));
        read.after_each.push(element);
    }
}
