//! Objects: how they are made, and their fields.

use super::names::accessor;
use super::value::{ClassName, Id, Item, Object, Origin, State, Value};
use super::{Run, annotation_texts};
use crate::code::index::{Maker, TypeRef};
use crate::code::parse::{CONSTRUCTOR, Kind, Node, Variable, annotation, simple};
use crate::code::{Operation, Scope};

/// The slot that holds what a library's constructor was given, such as an error's code.
pub const HANDED: &str = "<arguments>";

impl<'c> Run<'c> {
    /// The class of an object, or a class itself, if it has sources.
    pub(super) fn class_of(&self, value: &Value<'c>) -> Option<TypeRef<'c>> {
        match value {
            Value::Class(class) | Value::Object(Object { class: ClassName::Known(class), .. }) => Some(*class),
            Value::Object(Object { class: ClassName::Written(name, file, owner), .. }) => {
                self.view.resolve(name, file.0, *owner)
            }
            _ => None,
        }
    }

    /// The simple names of an object's class and its supertypes.
    pub(super) fn class_names(&mut self, value: &Value<'c>) -> Vec<&'c str> {
        match (self.class_of(value), value) {
            (Some(class), _) => {
                let lineage = self.lineage(class);
                let known = lineage.known.iter().map(|class| class.get().name.as_str());
                known.chain(lineage.foreign.iter().map(|name| simple(name))).collect()
            }
            (_, Value::Object(Object { class: ClassName::Written(name, ..), .. })) => vec![simple(name)],
            _ => Vec::new(),
        }
    }

    pub(super) fn object(&mut self, class: TypeRef<'c>, origin: Origin<'c>) -> Value<'c> {
        let is_inner = class.get().outer.is_some() && std::ptr::eq(class.file, self.frame.file);
        let outer = is_inner.then(|| self.captured_frame());
        let id = self.new_id();
        if matches!(origin, Origin::Made | Origin::Variables) {
            // So that a field which only some ways set is seen to be null on the others.
            for (_, field) in self.lineage(class).fields().filter(|(_, field)| !field.modifiers.is_static) {
                if field.value.is_none() || origin == Origin::Variables {
                    self.state.slots.insert((id, &field.name), Value::Null);
                }
            }
        }
        Value::Object(Object { id, class: ClassName::Known(class), origin, outer })
    }

    pub(super) fn construct(
        &mut self,
        name: &'c str,
        arguments: &[Value<'c>],
        body: Option<usize>,
        at: usize,
    ) -> Value<'c> {
        let anonymous = body.map(|index| TypeRef { file: self.frame.file, index });
        let class = match self.local(name) {
            Some(Value::Class(class)) => Some(class),
            Some(Value::Foreign(path)) => return self.foreign_object(simple(&path), name, arguments, at),
            _ => self.resolve(name),
        };
        match (anonymous.or(class), class) {
            (None, _) => self.foreign_object(simple(name), name, arguments, at),
            // `new HashMap<>() {{ put(…); }}`
            (Some(anonymous), None) if anonymous.get().methods.is_empty() => {
                let object = self.foreign_object(simple(name), name, arguments, at);
                self.initialise(anonymous, &object);
                object
            }
            (Some(own), _) => {
                let object = self.object(own, Origin::Made);
                self.run_constructor(&object, class.unwrap_or(own), arguments, at);
                anonymous.iter().for_each(|&anonymous| self.initialise(anonymous, &object));
                object
            }
        }
    }

    fn initialise(&mut self, class: TypeRef<'c>, object: &Value<'c>) {
        let mut frame = self.frame_for(class, object.clone());
        frame.outer = frame.outer.or_else(|| class.get().name.is_empty().then(|| self.frame.clone().into()));
        self.within(frame, |run| run.eval_all(&class.get().initialisers));
    }

    pub(super) fn run_constructor(
        &mut self,
        object: &Value<'c>,
        class: TypeRef<'c>,
        arguments: &[Value<'c>],
        at: usize,
    ) {
        let written = class.methods().filter(|method| method.function.name == CONSTRUCTOR).collect();
        let constructor = self.overload(written, arguments);
        let calls_another = |body: &Node| match &body.kind {
            Kind::Block(parts) => {
                parts.iter().any(|it| matches!(&it.kind, Kind::Call { name, .. } if name == CONSTRUCTOR))
            }
            _ => false,
        };
        if !constructor.and_then(|method| method.function.body.as_ref()).is_some_and(calls_another) {
            for &ancestor in self.lineage(class).known.iter().skip(1).rev() {
                let mut constructors = ancestor.methods().filter(|method| method.function.name == CONSTRUCTOR);
                if let Some(plain) = constructors.find(|method| method.function.parameters.is_empty()) {
                    self.enter(plain, object, &[], at);
                }
            }
        }
        if let Some(constructor) = constructor {
            self.enter(constructor, object, arguments, at);
            return;
        }
        // A record's constructor, or one that Lombok writes: for all fields, or for the final ones.
        let mut fields: Vec<_> = class.get().fields.iter().filter(|field| !field.modifiers.is_static).collect();
        if fields.len() != arguments.len() {
            fields.retain(|field| field.modifiers.is_final && field.value.is_none());
        }
        if fields.len() == arguments.len() {
            fields.iter().zip(arguments).for_each(|(field, value)| self.set_field(object, &field.name, value.clone()));
        } else {
            self.escape(arguments, &class.get().name, at);
        }
    }

    /// The object that the engine or a container makes.
    pub(super) fn make(&mut self, maker: &Maker<'c>) -> Value<'c> {
        let unknown = |parameters: &[Variable]| vec![Value::Unknown; parameters.len()];
        match maker {
            Maker::Class(class) if class.get().is_abstract => self.object(*class, Origin::Given),
            Maker::Class(class) => {
                let object = self.object(*class, Origin::Given);
                let constructors = class.methods().filter(|method| method.function.name == CONSTRUCTOR);
                let chosen =
                    constructors.min_by_key(|it| (it.function.annotations.is_empty(), it.function.parameters.len()));
                let arguments = chosen.map(|method| unknown(&method.function.parameters)).unwrap_or_default();
                self.quietly(|run| run.run_constructor(&object, *class, &arguments, 0));
                self.forget_blanks(&object);
                object
            }
            Maker::Factory(method) => {
                let (owner, mut made) = (self.object(method.owner, Origin::Given), Value::Unknown);
                self.quietly(|run| made = run.enter(*method, &owner, &unknown(&method.function.parameters), 0));
                made
            }
            Maker::Foreign(..) => Value::Unknown,
        }
    }

    /// A container's object has had time to change the flags and fill the collections that its constructor set up.
    fn forget_blanks(&mut self, object: &Value<'c>) {
        let Value::Object(Object { id, .. }) = object else { return };
        let State { slots, collections, .. } = &mut self.state;
        slots.retain(|(owner, _), value| match value {
            Value::Bool(_) => owner != id,
            Value::Collection(all) => owner != id || collections.get(all).is_some_and(|all| !all.items.is_empty()),
            _ => true,
        });
    }

    /// Runs code for what it leaves in the state: it ran long before, and did not fail.
    pub(super) fn quietly(&mut self, code: impl FnOnce(&mut Self)) {
        let (entry, targets) = (self.state.clone(), std::mem::take(&mut self.targets));
        self.apart(code);
        self.targets = targets;
        if self.state.dead {
            self.state = entry;
        }
    }

    fn slot_owner(&mut self, object: &Value<'c>, declaring: TypeRef<'c>, field: &Variable) -> Id {
        match object {
            Value::Object(object) if !field.modifiers.is_static => object.id,
            _ => self.class_facts(declaring).0,
        }
    }

    /// Nothing if its class has no such field.
    pub(super) fn field(&mut self, object: &Value<'c>, name: &str, at: usize) -> Option<Value<'c>> {
        let class = self.class_of(object)?;
        let (declaring, field) = self.lineage(class).field(name)?;
        if let Some(marker) = annotation(&field.annotations, &["ProcessVariable", "ProcessVariableTyped"]) {
            let given =
                marker.argument(&["value"]).and_then(|name| annotation_texts(self.view, declaring, name)?.pop());
            let name = Value::text(given.as_deref().unwrap_or(name));
            return Some(self.access(&name, Operation::Read { guarded: false }, &Scope::Nearest, at));
        }
        let slot = (self.slot_owner(object, declaring, field), field.name.as_str());
        let origin = if let Value::Object(object) = object { object.origin } else { Origin::Given };
        let stored = self.state.slots.get(&slot).cloned();
        let frame =
            self.frame_for(declaring, if field.modifiers.is_static { Value::Class(declaring) } else { object.clone() });
        let value = match stored {
            Some(Value::Null) if origin == Origin::Variables => {
                let name = self.json_name(declaring, field);
                self.access(&name, Operation::Read { guarded: false }, &Scope::Nearest, at)
            }
            // A container may fill what the constructor left empty.
            Some(Value::Null) => self.within(frame.clone(), |run| run.initial_value(field, origin)),
            Some(Value::Absent) => Value::Null,
            Some(value) => value,
            None => {
                // Ends the search if constants are defined by each other.
                self.state.slots.insert(slot, Value::Unknown);
                let mut value = Value::Unknown;
                self.quietly(|run| value = run.within(frame.clone(), |run| run.initial_value(field, origin)));
                self.state.slots.insert(slot, value.clone());
                value
            }
        };
        value.read().and_then(|leaf| self.copies.remove(&leaf));
        Some(self.within(frame, |run| run.typed(value, &field.type_name)))
    }

    fn initial_value(&mut self, field: &'c Variable, origin: Origin<'c>) -> Value<'c> {
        if let Some(configured) = annotation(&field.annotations, &["Value"]).and_then(|it| it.argument(&["value"])) {
            let text = self.eval(configured).as_text().and_then(|text| self.view.expanded(text));
            return text.filter(|_| field.type_name == "String").map(|text| Value::text(&text)).unwrap_or_default();
        }

        // Other code may have changed the field of an object that was there before the run.
        let is_fresh = origin == Origin::Made && !field.modifiers.is_static;
        match field.value.as_ref().map(|value| self.eval(value)).unwrap_or_default() {
            Value::Object(object) if field.modifiers.is_enum_constant => {
                Value::Object(Object { origin: Origin::Constant(&field.name), ..object })
            }
            Value::Null => Value::Unknown,
            Value::Bool(_) if !field.modifiers.is_final => Value::Unknown,
            Value::Text(text) if text.is_empty() && !field.modifiers.is_final => Value::Unknown,
            Value::Collection(id) if !is_fresh && self.items(id).items.is_empty() => {
                let unknown = Item {
                    key: Value::Unknown,
                    value: Value::Unknown,
                    location: self.location(field.at),
                    certain: false,
                };
                self.put(id, unknown);
                Value::Collection(id)
            }
            value => value,
        }
    }

    pub(super) fn set_field(&mut self, object: &Value<'c>, name: &str, value: Value<'c>) {
        for object in object.alternatives() {
            if let Some((declaring, field)) = self.class_of(object).and_then(|class| self.lineage(class).field(name)) {
                let owner = self.slot_owner(object, declaring, field);
                self.state.slots.insert((owner, &field.name), value.clone());
                value
                    .read()
                    .and_then(|leaf| self.copies.get_mut(&leaf))
                    .into_iter()
                    .for_each(|is_stored| *is_stored = true);
            }
        }
    }

    /// The methods that the compiler or Lombok writes: accessors, builders, and those of enums.
    pub(super) fn generated(
        &mut self,
        object: &Value<'c>,
        name: &str,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Option<Value<'c>> {
        let class = self.class_of(object)?;
        let lineage = self.lineage(class);
        let property = |verbs: &[&str]| {
            let mut fields = lineage.fields().map(|(_, field)| field.name.as_str());
            fields.find(|&field| {
                field == name || verbs.iter().any(|verb| name.starts_with(verb) && accessor(verb, field) == name)
            })
        };
        match (object, name, arguments) {
            (Value::Object(Object { origin: Origin::Constant(own), .. }), "name" | "toString", []) => {
                Some(Value::text(own))
            }
            (Value::Class(_), "builder", []) => Some(self.object(class, Origin::Made)),
            (Value::Class(_), "values", []) => {
                let constants = class.get().fields.iter().filter(|field| field.modifiers.is_enum_constant);
                let constants: Vec<_> = constants.filter_map(|field| self.field(object, &field.name, at)).collect();
                Some(self.list(&constants, at))
            }
            (Value::Class(_), "valueOf", [_]) => Some(self.object(class, Origin::Given)),
            (Value::Object(_), "build" | "toBuilder", []) => Some(object.clone()),
            (Value::Object(_), _, []) => self.field(object, property(&["get", "is"])?, at),
            (Value::Object(_), _, [value]) => {
                self.set_field(object, property(&["set", "with"])?, value.clone());
                Some(object.clone())
            }
            _ => None,
        }
    }
}
