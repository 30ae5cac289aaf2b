//! How Camunda 7 and Flowable hand variables on: parameters, and the `in` and `out` of calls.

use super::markup::{Tag, Written};
use super::standard::Reader;
use super::{Call, Expression, Implementation, Mapping, Passing, Value};

/// The parameters of one direction in an `inputOutput`.
pub(super) fn parameters(reader: &Reader<'_>, holder: Option<Tag<'_>>, direction: &'static str) -> Vec<Mapping> {
    let value = |part: Tag<'_>| match part.name() {
        "script" => Some(reader.script(part, part.get("scriptFormat"), part.text())),
        _ => part.text().filled().map(|text| Value::Expression(reader.expression(text))),
    };
    let parameters = holder.into_iter().flat_map(|holder| holder.children_named(direction));
    let mapping = |parameter: Tag<'_>| Mapping {
        target: parameter.get_or_nothing("name").named(),
        values: parameter.descendants().filter_map(value).collect(),
    };
    parameters.map(mapping).collect()
}

/// What the extensions called `direction` pass.
pub(super) fn declared(reader: &Reader<'_>, tag: Tag<'_>, direction: &'static str) -> Passing {
    let mut passing = Passing::default();
    for entry in tag.extensions(direction) {
        let copied = entry.filled("source").map(|source| value_of(reader, source));
        let value = entry.filled("sourceExpression").map(|it| reader.expression(it)).or(copied);
        if entry.get("variables").is_some_and(|it| it.text == "all") {
            passing.all = true;
            passing.all_is_local = entry.get("local").is_some_and(Written::is_true);
        } else if let Some(target) = entry.filled("target") {
            passing
                .mappings
                .push(Mapping { target: target.named(), values: Vec::from_iter(value.map(Value::Expression)) });
        }
    }
    passing
}

/// Text that is an expression, or else the name of a variable.
pub(super) fn value_of(reader: &Reader<'_>, written: Written<'_>) -> Expression {
    let expression = reader.expression(written);
    if expression.fixed().is_some() { Expression::copy_of(written.text, written.location()) } else { expression }
}

pub(super) fn call(reader: &Reader<'_>, tag: Tag<'_>) -> Call {
    let mut inward = declared(reader, tag, "in");
    inward.all |= tag.extended("inheritVariables").is_some_and(Written::is_true);
    let class = tag.extended("variableMappingClass").map(|class| Implementation::Class(class.named()));
    let delegate = tag.extended("variableMappingDelegateExpression").map(|it| reader.expression(it));
    Call {
        process: tag.extended("caseRef").is_none().then(|| reader.expression(tag.get_or_nothing("calledElement"))),
        inward,
        outward: declared(reader, tag, "out"),
        mapper: class.or(delegate.map(Implementation::Delegate)),
    }
}
