//! The extensions of the engines that run inside a Java application: Camunda 7, its forks, and Flowable.

use super::markup::{Tag, Written};
use super::passing::{self, parameters, value_of};
use super::standard::Reader;
use super::{
    Engine, Expression, Field, Form, FormField, FormReference, FormUse, Implementation, Instructions, Listener,
    MultiInstance, Named,
};

const EVALUATED_AT_START: [&str; 11] = [
    "assignee",
    "owner",
    "candidateUsers",
    "candidateGroups",
    "dueDate",
    "followUpDate",
    "priority",
    "taskPriority",
    "skipExpression",
    "calledElementVersion",
    "calledElementTenantId",
];

/// Attributes that name a variable which the engine sets.
const SET_BY_ENGINE: [&str; 8] = [
    "initiator",
    "errorCodeVariable",
    "errorMessageVariable",
    "escalationCodeVariable",
    "errorVariableName",
    "idVariableName",
    "taskIdVariableName",
    "taskCompleterVariableName",
];

pub(super) fn read(reader: &Reader<'_>, tag: Tag<'_>, read: &mut Instructions) {
    let definitions = || tag.children().filter(|child| child.name().ends_with("EventDefinition"));
    let performer = tag.child("messageEventDefinition").unwrap_or(tag);
    let flag = |name| tag.extended(name).is_some_and(Written::is_true);
    read.fields = fields(reader, performer.extensions("field"));
    read.implementation = match tag.name() {
        "scriptTask" => {
            let text = tag.child("script").map_or(tag.nothing(), Tag::text);
            Some(reader.script(tag, tag.get("scriptFormat"), text).into())
        }
        _ => implementation(reader, performer, &read.fields),
    };
    let result = ["resultVariable", "resultVariableName"].into_iter().find_map(|it| performer.extended(it)?.filled());
    read.result = result.map(Written::named);
    read.result_is_local = flag("useLocalScopeForResultVariable");
    let mut bindings = ["calledElementBinding", "decisionRefBinding", "formRefBinding"].into_iter();
    read.is_bound_to_deployment = bindings.any(|name| tag.extended(name).is_some_and(|it| it.text == "deployment"));
    read.maps_errors = tag.extension("errorEventDefinition").or(tag.extension("mapException")).is_some();
    read.is_async_before = flag("asyncBefore") || flag("async");
    read.is_async_after = flag("asyncAfter") || flag("asyncLeave");
    let listeners = tag.extensions("executionListener").chain(tag.extensions("taskListener"));
    read.listeners = listeners.map(|it| listener(reader, it)).collect();
    read.inputs = parameters(reader, tag.extension("inputOutput"), "inputParameter");
    read.outputs = parameters(reader, tag.extension("inputOutput"), "outputParameter");
    read.call = (tag.name() == "callActivity").then(|| passing::call(reader, tag));

    let sent = ["eventInParameter", "eventCorrelationParameter"].into_iter().flat_map(|name| tag.extensions(name));
    let sent = sent.filter_map(|it| it.filled("sourceExpression").or(it.filled("source")).or(it.filled("value")));
    let keys = tag.extensions("in").filter_map(|it| it.filled("businessKey"));
    let evaluated = EVALUATED_AT_START.into_iter().filter_map(|name| tag.extended(name)?.filled());
    read.expressions.extend(evaluated.chain(keys).chain(sent).map(|it| reader.expression(it)));

    if tag.name() == "userTask" {
        let shown = tag.get("name").into_iter().chain(tag.children_named("documentation").map(Tag::text));
        let computed = shown.filter(|it| it.text.contains("${") || it.text.contains("#{"));
        read.expressions.extend(computed.map(|it| reader.expression(it)));
    }

    let holders = std::iter::once(tag).chain(definitions());
    let set = holders.flat_map(|holder| SET_BY_ENGINE.into_iter().filter_map(move |it| holder.extended(it)?.filled()));
    let received = tag.extensions("eventOutParameter").filter_map(|it| it.filled("target"));
    let data = tag.children_named("dataObject").filter(|_| reader.engine == Engine::Flowable);
    read.sets = set.chain(received).chain(data.filter_map(|it| it.filled("name"))).map(Written::named).collect();
    read.form = form(reader, tag, &mut read.sets);
}

/// What a task, a thrown message or a listener runs.
fn implementation(reader: &Reader<'_>, tag: Tag<'_>, fields: &[Field]) -> Option<Implementation> {
    let expression = |name| tag.setting(name).map(|written| reader.expression(written));
    let of_type = tag.extended("type").map(|kind| match kind.text {
        "external" | "external-worker" => {
            Implementation::External(reader.expression(tag.extended("topic").unwrap_or(tag.nothing())))
        }
        "dmn" => {
            let key = fields.iter().find(|field| field.name.name == "decisionTableReferenceKey");
            Implementation::Decision(key.map_or_else(|| reader.expression(tag.nothing()), |key| key.value.clone()))
        }
        _ => Implementation::BuiltIn(kind.named()),
    });
    let connector = tag.extension("connector").map(|connector| Implementation::Connector {
        id: connector.child("connectorId").map_or(connector.nothing(), Tag::text).named(),
        inputs: parameters(reader, connector.child("inputOutput"), "inputParameter"),
        outputs: parameters(reader, connector.child("inputOutput"), "outputParameter"),
    });
    let given = [
        of_type,
        tag.setting("class").map(|class| Implementation::Class(class.named())),
        expression("delegateExpression").map(Implementation::Delegate),
        expression("expression").map(Implementation::Expression),
        expression("decisionRef").map(Implementation::Decision),
        connector,
    ];
    // A modelling tool may leave an emptied attribute beside the one that counts.
    given.into_iter().flatten().min_by_key(|it| match it {
        Implementation::Class(class) => class.name.is_empty(),
        Implementation::Delegate(it) | Implementation::Expression(it) | Implementation::Decision(it) => {
            it.text.is_empty()
        }
        _ => false,
    })
}

fn listener(reader: &Reader<'_>, tag: Tag<'_>) -> Listener {
    let script = tag.child("script").map(|script| {
        let language = script.get("scriptFormat").or(script.get("language"));
        reader.script(script, language, script.text()).into()
    });
    Listener {
        event: tag.get_or_nothing("event").text.to_owned(),
        on_task: tag.name() == "taskListener",
        implementation: script.or_else(|| implementation(reader, tag, &[])),
        fields: fields(reader, tag.children_named("field")),
        location: tag.location(),
    }
}

fn fields<'a>(reader: &Reader<'_>, tags: impl Iterator<Item = Tag<'a>>) -> Vec<Field> {
    let field = |tag: Tag<'a>| {
        let computed = tag.filled("expression").or_else(|| tag.child("expression")?.text().filled());
        let fixed = tag.filled("stringValue").or(tag.child("string").map(Tag::text)).unwrap_or(tag.nothing());
        let value =
            computed.map_or_else(|| Expression::literal(fixed.text, fixed.location()), |it| reader.expression(it));
        Field { name: tag.get_or_nothing("name").named(), value }
    };
    tags.map(field).collect()
}

fn form(reader: &Reader<'_>, tag: Tag<'_>, sets: &mut Vec<Named>) -> Option<FormReference> {
    let given = |name| Some(reader.expression(tag.extended(name)?.filled()?));
    let generated = tag.extensions("formData").flat_map(|data| data.children_named("formField"));
    let mut inline = Form::default();
    for field in generated.chain(tag.extensions("formProperty")) {
        let computed = ["defaultValue", "default", "expression", "label"].into_iter().filter_map(|it| field.filled(it));
        inline.expressions.extend(computed.map(|it| reader.expression(it)));
        let is_locked =
            field.descendants().any(|it| it.name() == "constraint" && it.get_or_nothing("name").text == "readonly")
                || field.get("writable").is_some_and(|it| !it.is_true());
        // A locked field is submitted with its default.
        let only_shows = is_locked && field.filled("defaultValue").or(field.filled("default")).is_none();
        let usage = if only_shows { FormUse::Shows } else { FormUse::Edits };
        let name = field.filled("variable").or(field.filled("id")).filter(|_| field.filled("expression").is_none());
        inline.fields.extend(name.map(|name| FormField { variable: name.named(), usage }));
    }
    let by_key = if reader.engine == Engine::Flowable { FormReference::Id } else { FormReference::Key };
    let named = given("formRef").map(FormReference::Id).or_else(|| given("formKey").map(by_key));
    // The form that is named is the one shown, but the engine still fills in the defaults of these fields.
    if named.is_some() {
        sets.extend(inline.fields.drain(..).filter(|it| it.usage == FormUse::Edits).map(|it| it.variable));
    }
    named.or((!inline.fields.is_empty()).then_some(FormReference::Inline(inline)))
}

pub(super) fn multi_instance(reader: &Reader<'_>, tag: Tag<'_>, read: &mut MultiInstance) {
    let collection = tag.extended("collection").or(tag.child("loopDataInputRef").map(Tag::text));
    read.extent.extend(collection.and_then(Written::filled).map(|it| value_of(reader, it)));
    let element = tag.extended("elementVariable").or_else(|| tag.child("inputDataItem")?.get("name"));
    let given = [element, tag.extended("elementIndexVariable")].into_iter().flatten().filter_map(Written::filled);
    let counters = ["loopCounter", "nrOfInstances", "nrOfActiveInstances", "nrOfCompletedInstances"];
    read.locals = given.map(Written::named).chain(counters.map(|name| tag.implies(name))).collect();
    for aggregation in tag.extensions("variableAggregation") {
        let sources = aggregation.children().filter_map(|variable| variable.filled("source"));
        read.collected.extend(sources.map(Written::named));
        read.collections.extend(aggregation.filled("target").map(Written::named));
    }
}
