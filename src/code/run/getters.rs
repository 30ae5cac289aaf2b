//! Which members of a class Jackson writes.

use crate::code::index::{Lineage, Method, TypeRef};
use crate::code::parse::{Function, Variable, annotation};

pub const NAMING: &[&str] = &["JsonProperty", "JsonGetter"];
/// On a field or its class, these give the field a getter or let it do without one.
const EXPOSING: &[&str] = &["JsonProperty", "JsonAutoDetect", "Getter", "Data", "Value"];

/// The methods whose results are properties, unless they are marked to be ignored.
pub fn getters<'c>(lineage: &Lineage<'c>) -> Vec<Method<'c>> {
    let is_getter = |Method { owner, function }: &Method<'c>| {
        let is_public = function.modifiers.is_public || owner.get().is_abstract && function.body.is_none();
        function.parameters.is_empty()
            && !function.modifiers.is_static
            && (is_public && stem(function).is_some() || annotation(&function.annotations, NAMING).is_some())
    };
    lineage.known.iter().flat_map(|class| class.methods()).filter(is_getter).collect()
}

/// What follows `get` or `is`.
fn stem(getter: &Function) -> Option<&str> {
    let of_flag = || getter.name.strip_prefix("is").filter(|_| getter.result_type.eq_ignore_ascii_case("boolean"));
    getter.name.strip_prefix("get").or_else(of_flag).filter(|stem| !stem.is_empty() && getter.result_type != "void")
}

/// The capitals at its start all become small.
pub fn property_name(getter: &Function) -> String {
    let stem = stem(getter).unwrap_or(&getter.name);
    let (capitals, rest) = stem.split_at(stem.find(|it: char| !it.is_uppercase()).unwrap_or(stem.len()));
    capitals.to_lowercase() + rest
}

pub fn is_getter_of(getter: &Function, field: &Variable) -> bool {
    getter.name == field.name || stem(getter).is_some_and(|stem| stem.eq_ignore_ascii_case(&field.name))
}

pub fn is_ignored(getter: &Function) -> bool {
    annotation(&getter.annotations, &["JsonIgnore"]).is_some()
}

pub fn is_visible(owner: TypeRef<'_>, field: &Variable, getters: &[Method<'_>]) -> bool {
    match getters.iter().find(|getter| is_getter_of(getter.function, field)) {
        Some(getter) => !is_ignored(getter.function),
        None => {
            let is_exposed = |annotations| annotation(annotations, EXPOSING).is_some();
            owner.get().is_record
                || field.modifiers.is_public
                || is_exposed(&field.annotations)
                || is_exposed(&owner.get().annotations)
        }
    }
}
