//! Calls to code without sources: what must be assumed of it.

use super::Run;
use super::expressions::concatenation;
use super::value::{ClassName, Collection, Handle, Item, Object, Origin, Same, Value};
use crate::code::parse::simple;
use crate::code::{Effect, Unknown};

/// Methods that run the function which they are given exactly once.
const RUNNING_ONCE: &[&str] = &[
    "execute",
    "executeWithoutResult",
    "run",
    "call",
    "submit",
    "runAsync",
    "supplyAsync",
    "doPrivileged",
    "runWithoutAuthorization",
    "thenAccept",
    "thenApply",
    "thenRun",
    "whenComplete",
];
const LOGGING: &[&str] =
    &["info", "debug", "warn", "warning", "error", "trace", "fine", "severe", "log", "println", "print", "printf"];

impl<'c> Run<'c> {
    pub(super) fn foreign_object(
        &mut self,
        class: &str,
        written: &'c str,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Value<'c> {
        let is_map =
            class.ends_with("Map") || ["VariableMapImpl", "Hashtable", "JSONObject", "JsonObject"].contains(&class);
        if is_map || class.ends_with("List") || class.ends_with("Set") {
            let id = self.new_id();
            self.state.collections.insert(id, Collection { is_map, ..Collection::default() }.into());
            if let [from] = arguments
                && *from != Value::Inert
            {
                self.put_all(id, from, at);
            }
            return Value::Collection(id);
        }
        if let ("String" | "StringBuilder", [text]) = (class, arguments) {
            return if class == "String" { text.clone() } else { concatenation(text, &Value::Unknown) };
        }
        let class = ClassName::Written(
            if class == "BpmnError" { "BpmnError" } else { written },
            Same(self.frame.file),
            self.frame.class,
        );
        let object = Object { id: self.new_id(), class, origin: Origin::Made, outer: None };
        self.hand_to_constructor(&object, arguments, at);
        self.run_functions("new", arguments, at);
        Value::Object(object)
    }

    pub(super) fn foreign_call(
        &mut self,
        receiver: &Value<'c>,
        name: &str,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Value<'c> {
        if let Some(value) = self.factory_call(receiver, name, arguments, at) {
            return value;
        }
        let known = match receiver {
            Value::Foreign(class) => self.static_call(simple(class), name, arguments, at),
            Value::Optional(inner) => self.on_optional(inner, name, arguments, at),
            _ => None,
        };
        if let Some(value) = known.or_else(|| self.common_call(receiver, name, arguments, at)) {
            return value;
        }
        if let Some(value) = self.engine_call(name, arguments, at) {
            return value;
        }
        let is_inert = *receiver == Value::Inert || LOGGING.contains(&name);
        if is_inert {
            arguments.iter().for_each(|value| drop(self.as_text(value.clone(), at)));
        } else {
            let class = match receiver {
                Value::Foreign(class) => Some(simple(class)),
                _ => self.class_names(receiver).first().copied(),
            };
            self.escape(arguments, &class.map_or_else(|| name.to_owned(), |class| format!("{class}.{name}")), at);
            if !receiver.is_text() && !matches!(receiver, Value::Read(_) | Value::Collection(_)) {
                self.may_throw();
            }
        }
        self.run_functions(name, arguments, at);
        if is_inert { Value::Inert } else { Value::result_of(name) }
    }

    fn run_functions(&mut self, method: &str, arguments: &[Value<'c>], at: usize) {
        for function in arguments {
            let is_anonymous = matches!(function, Value::Object(Object { class: ClassName::Known(class), .. }) if class.get().name.is_empty());
            let count = match self.class_of(function).filter(|_| is_anonymous).map(|class| &class.get().methods[..]) {
                Some([only]) => only.parameters.len(),
                _ if matches!(function, Value::Closure(..) | Value::Bound(..)) => 1,
                _ => continue,
            };
            let once = |run: &mut Self| run.apply(function, &vec![Value::Unknown; count], at);
            match method {
                _ if RUNNING_ONCE.contains(&method) => drop(once(self)),
                "forEach" | "each" => self.repeat(|run| drop(once(run))),
                _ => drop(self.maybe(once)),
            }
        }
    }

    /// Notes what code without sources can do with these values.
    pub(super) fn escape(&mut self, values: &[Value<'c>], to: &str, at: usize) {
        let held = |run: &Self, value: &Value<'c>| match value {
            Value::Object(object) => {
                run.fields_of(object).into_iter().filter(|it| matches!(it, Value::Engine(_))).collect()
            }
            Value::Collection(id) => {
                run.items(*id).items.iter().flat_map(|it| [it.key.clone(), it.value.clone()]).collect()
            }
            _ => Vec::new(),
        };
        let values: Vec<_> = values.iter().flat_map(Value::alternatives).cloned().collect();
        let inner: Vec<_> =
            values.iter().flat_map(|value| held(self, value)).filter(|it| matches!(it, Value::Engine(_))).collect();
        for value in &values {
            if let Value::Object(object) = value {
                self.fields_of(object).iter().filter_map(Value::read).for_each(|leaf| _ = self.copies.remove(&leaf));
            }
        }
        let location = self.location(at);
        let unknown = |what: &str| {
            Unknown::anything(
                tr!("`{what}` is handed to {to}, whose source is not at hand", what, to),
                location.clone(),
            )
        };
        for value in values.iter().chain(&inner) {
            let effect = match value {
                // An expression that the model does not inject can only be evaluated.
                Value::Engine(Handle::Variables(..)) if to.ends_with("getValue") => {
                    Effect::Unknown(Unknown { writes: false, ..unknown("execution") })
                }
                Value::Engine(Handle::Variables(..)) | Value::Adapter(..) => Effect::Unknown(unknown("execution")),
                Value::Engine(Handle::IdOf(..)) if to.ends_with("Cmd") => Effect::Unknown(unknown("execution.getId()")),
                Value::Engine(Handle::Job) => {
                    let writes = values.contains(&Value::Engine(Handle::Service));
                    Effect::Unknown(Unknown { writes, ..unknown("job") })
                }
                Value::Engine(Handle::Json) => Effect::ReadAll(location.clone()),
                Value::Collection(id) if self.items(*id).mirrors.is_some() => Effect::ReadAll(location.clone()),
                Value::Collection(id) if may_fill(to) => {
                    self.put(*id, Item { certain: false, ..self.item(&Value::Unknown, &Value::Unknown, at) });
                    continue;
                }
                _ => continue,
            };
            self.emit(effect);
        }
    }

    /// What a value becomes as part of a text.
    pub(super) fn as_text(&mut self, value: Value<'c>, at: usize) -> Value<'c> {
        match &value {
            Value::Object(Object { origin: Origin::Constant(_), .. }) => self.invoke(&value, "toString", &[], at),
            Value::Collection(_) | Value::Engine(Handle::Json) => {
                if self.contents(&value, at).mirrors.is_some() {
                    self.emit(Effect::ReadAll(self.location(at)));
                }
                Value::Unknown
            }
            _ => value,
        }
    }
}

/// Whether a method may add to a map that it is given. Those that send, show or compare something do not.
fn may_fill(method: &str) -> bool {
    let verbs =
        ["assert", "send", "post", "publish", "write", "render", "format", "is", "has", "contains", "verify", "eq"];
    !verbs.iter().any(|verb| simple(method).starts_with(verb))
}
