//! The variables that a map, an object or a JSON text stands for.

use itertools::Itertools;

use super::Run;
use super::getters::{NAMING, getters, is_getter_of, is_ignored, is_visible, property_name};
use super::names::accessor;
use super::objects::HANDED;
use super::steps::{NOTHING, Step};
use super::value::{Collection, Handle, Id, Item, Object, Origin, Value};
use crate::code::index::{Method, TypeRef};
use crate::code::parse::{Kind, Node, Variable, annotation};
use crate::code::{Effect, Operation, Scope, Thrown};

impl<'c> Run<'c> {
    pub(super) fn contents(&mut self, value: &Value<'c>, at: usize) -> Collection<'c> {
        let items = match value {
            Value::Collection(id) => return (*self.items(*id)).clone(),
            Value::Either(all) => {
                let each = all.iter().map(|value| self.contents(value, at));
                return each
                    .reduce(|mut all, other| {
                        all.merge(&other);
                        all
                    })
                    .unwrap_or_default();
            }
            Value::Null => Some(Vec::new()),
            Value::Engine(Handle::Json) => {
                return Collection { mirrors: Some(Scope::Nearest), is_map: true, items: Vec::new() };
            }
            Value::Text(json) => serde_json::from_str::<serde_json::Map<_, _>>(json)
                .ok()
                .map(|object| object.keys().map(|key| self.item(&Value::text(key), &Value::Unknown, at)).collect()),
            Value::Object(object) => self.properties(object, at),
            _ => None,
        };
        let unknown = || vec![self.item(&Value::Unknown, &Value::Unknown, at)];
        Collection { items: items.unwrap_or_else(unknown), mirrors: None, is_map: true }
    }

    /// What Jackson writes for an object.
    fn properties(&mut self, object: &Object<'c>, at: usize) -> Option<Vec<Item<'c>>> {
        let class = self.class_of(&Value::Object(object.clone())).filter(|class| !class.get().is_abstract)?;
        let lineage = self.lineage(class);
        if !lineage.foreign.iter().all(|name| name.ends_with("Serializable")) {
            return None;
        }
        let skips_null = |annotations| {
            let setting = annotation(annotations, &["JsonInclude"]).and_then(|it| it.argument(&["value"]));
            matches!(setting, Some(Node { kind: Kind::Name(it) | Kind::Member(_, it), .. }) if it.starts_with("NON_"))
        };
        let all_skip_null = lineage.known.iter().any(|class| skips_null(&class.get().annotations));
        let mut methods = lineage.known.iter().flat_map(|class| class.methods());
        if methods.any(|it| annotation(&it.function.annotations, &["JsonAnyGetter", "JsonValue"]).is_some()) {
            return None;
        }
        let (getters, mut fields) = (getters(&lineage), self.json_fields(class));
        // Jackson refuses an object without properties, so some other mapper must be writing its fields.
        if !getters.is_empty() || fields.iter().any(|(owner, field)| is_visible(*owner, field, &getters)) {
            fields.retain(|(owner, field)| is_visible(*owner, field, &getters));
        }
        let mut items = Vec::new();
        for getter in getters.iter().unique_by(|it| &it.function.name).filter(|it| !is_ignored(it.function)) {
            if !lineage.fields().any(|(_, field)| is_getter_of(getter.function, field)) {
                let name = self.computed_name(*getter);
                items.push(self.item(&name, &Value::Unknown, at));
            }
        }
        for (owner, field) in fields {
            let value = self.state.slots.get(&(object.id, field.name.as_str())).cloned();
            let is_known = matches!(object.origin, Origin::Made | Origin::Variables);
            let may_be_null = value.as_ref().map_or(!is_known, |value| value.alternatives().contains(&Value::Null));
            // Handing back a variable as it came changes nothing.
            let is_primitive = field.type_name.starts_with(char::is_lowercase);
            let omits_null = object.origin == Origin::Variables
                || !is_primitive && (all_skip_null || skips_null(&field.annotations));
            if !(omits_null && value == Some(Value::Null)) {
                let name = self.json_name(owner, field);
                items.push(Item {
                    certain: !(omits_null && may_be_null),
                    ..self.item(&name, &value.unwrap_or_default(), at)
                });
            }
        }
        Some(items)
    }

    /// The name of the property that a getter without a field stands for.
    fn computed_name(&mut self, Method { owner, function }: Method<'c>) -> Value<'c> {
        match annotation(&function.annotations, NAMING).and_then(|it| it.argument(&["value"])) {
            Some(name) => {
                let frame = self.frame_for(owner, Value::Class(owner));
                self.within(frame, |run| run.eval(name))
            }
            None if annotation(&owner.get().annotations, &["JsonNaming"]).is_some() => Value::Unknown,
            None => Value::text(&property_name(function)),
        }
    }

    pub(super) fn json_fields(&mut self, class: TypeRef<'c>) -> Vec<(TypeRef<'c>, &'c Variable)> {
        let is_written =
            |field: &Variable| !field.modifiers.is_static && annotation(&field.annotations, &["JsonIgnore"]).is_none();
        self.lineage(class).fields().filter(|(_, field)| is_written(field)).collect()
    }

    pub(super) fn json_name(&mut self, owner: TypeRef<'c>, field: &'c Variable) -> Value<'c> {
        let getter = accessor("get", &field.name);
        let getters = owner.get().methods.iter().filter(|method| method.name == getter);
        let mut places = [&field.annotations].into_iter().chain(getters.map(|getter| &getter.annotations));
        match places.find_map(|annotations| annotation(annotations, &["JsonProperty"])?.argument(&["value"])) {
            Some(name) => {
                let frame = self.frame_for(owner, Value::Class(owner));
                self.within(frame, |run| run.eval(name))
            }
            None if annotation(&owner.get().annotations, &["JsonNaming"]).is_some() => Value::Unknown,
            // Jackson names a property after its getter, and that of `boolean isOpen` is `isOpen()`.
            None => match field
                .name
                .strip_prefix("is")
                .filter(|rest| rest.starts_with(|it: char| it.is_ascii_uppercase()))
            {
                Some(rest) if field.type_name == "boolean" && !owner.get().is_record && !field.modifiers.is_public => {
                    Value::text(&(rest[..1].to_lowercase() + &rest[1..]))
                }
                _ => Value::text(&field.name),
            },
        }
    }

    /// Does the operation for each key of a map or each name in a list.
    pub(super) fn access_all(&mut self, names: &Value<'c>, operation: Operation, scope: &Scope, at: usize) {
        let all = self.contents(names, at);
        if all.mirrors.as_ref().is_some_and(|own| own != scope) {
            self.emit(Effect::ReadAll(self.location(at)));
            self.access(&Value::Unknown, operation, scope, at);
        }
        for item in all.items {
            let scope = if item.value == Value::Transient { &Scope::Transient } else { scope };
            let (step, _) = self.apart(|run| run.access_at(&item.key, operation, scope, item.location));
            let is_named = item.key.alternatives().iter().all(|key| key.as_text().is_some());
            let step = if item.certain || !is_named { Some(step) } else { Step::choice([step, NOTHING]) };
            self.push(step.unwrap_or(NOTHING));
        }
    }

    /// Throws the BPMN error that this object is, with the variables that it carries.
    pub(super) fn throw_error(&mut self, error: Id, at: usize) -> Value<'c> {
        match self.state.slots.get(&(error, HANDED)).cloned() {
            Some(Value::Entry(handed)) => self.report_error(&handed[0], &handed[1], at),
            _ => self.report_error(&Value::Unknown, &Value::Null, at),
        }
    }

    pub(super) fn report_error(&mut self, code: &Value<'c>, variables: &Value<'c>, at: usize) -> Value<'c> {
        self.access_all(variables, Operation::Write, &Scope::Nearest, at);
        let codes = code.alternatives();
        self.either(codes.len(), |run, way| {
            run.stop(Thrown::Error(codes[way].as_text().map(str::to_owned)), at);
            Value::Unknown
        })
    }
}
