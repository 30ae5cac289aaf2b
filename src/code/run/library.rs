//! Calls to code without sources: what the common libraries do, and what must be assumed of the rest.

use super::Run;
use super::expressions::concatenation;
use super::names::is_service;
use super::value::{ClassName, Collection, Handle, Item, Object, Origin, Same, Value};
use crate::code::parse::simple;
use crate::code::{Effect, Unknown};

/// Tests that hold only for a value that is not null.
const PRESENCE_TESTS: &[&str] =
    &["nonNull", "isNotEmpty", "isNotBlank", "hasText", "hasLength", "isTrue", "isNoneBlank"];
const ABSENCE_TESTS: &[&str] = &["isNull", "isEmpty", "isBlank", "isNullOrEmpty", "isNotTrue"];
const DEFAULTING: &[&str] = &[
    "requireNonNullElse",
    "requireNonNullElseGet",
    "defaultIfNull",
    "firstNonNull",
    "defaultString",
    "defaultIfBlank",
    "defaultIfEmpty",
    "nullToEmpty",
    "emptyIfNull",
    "trimToEmpty",
    "toBoolean",
    "isFalse",
];
/// Methods that give back their argument, or something with the same variables in it.
const PASSING: &[&str] = &[
    "requireNonNull",
    "checkNotNull",
    "unmodifiableMap",
    "unmodifiableList",
    "unmodifiableSet",
    "synchronizedMap",
    "writeValueAsString",
    "toJson",
    "valueToTree",
    "stringify",
    "completedFuture",
    "cast",
    "stream",
];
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
        let unknown = |what| {
            Unknown::anything(format!("{what} is handed to {to}, whose source is not at hand"), location.clone())
        };
        for value in values.iter().chain(&inner) {
            let effect = match value {
                // An expression that the model does not inject can only be evaluated.
                Value::Engine(Handle::Variables(..)) if to.ends_with("getValue") => {
                    Effect::Unknown(Unknown { writes: false, removes: false, ..unknown("the execution") })
                }
                Value::Engine(Handle::Variables(..)) => Effect::Unknown(unknown("the execution")),
                Value::Engine(Handle::IdOf(..)) if to.ends_with("Cmd") => {
                    Effect::Unknown(unknown("the execution's id"))
                }
                Value::Engine(Handle::Job) => {
                    let writes = values.contains(&Value::Engine(Handle::Service));
                    Effect::Unknown(Unknown { writes, removes: false, ..unknown("the job") })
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

    fn static_call(&mut self, class: &str, name: &str, arguments: &[Value<'c>], at: usize) -> Option<Value<'c>> {
        Some(match (class, name, arguments) {
            ("Map" | "ImmutableMap" | "Collections", "of" | "singletonMap" | "emptyMap", _)
            | ("Variables", "putValue" | "putValueTyped", _) => {
                let items = arguments.as_chunks().0.iter().map(|[key, value]| self.item(key, value, at)).collect();
                self.collection(Collection { items, is_map: true, mirrors: None })
            }
            (_, "entry", [key, value]) => Value::Entry([key.clone(), value.clone()].into()),
            (_, "ofEntries", _) => {
                let item = |entry: &Value<'c>| match entry {
                    Value::Entry(pair) => self.item(&pair[0], &pair[1], at),
                    _ => self.item(&Value::Unknown, &Value::Unknown, at),
                };
                self.collection(Collection { items: arguments.iter().map(item).collect(), is_map: true, mirrors: None })
            }
            (_, "createVariables" | "newHashMap" | "newLinkedHashMap", []) | ("ImmutableMap", "builder", []) => {
                self.empty_map()
            }
            (_, "fromMap" | "newHashMap" | "copyOf", [from]) => {
                let copy = self.contents(from, at);
                self.collection(copy)
            }
            (_, "asList", [list @ Value::Collection(_)]) => list.clone(),
            ("List" | "Set" | "Stream" | "ImmutableList" | "ImmutableSet", "of", _)
            | (_, "asList" | "singletonList" | "singleton" | "emptyList" | "newArrayList", _) => {
                self.list(arguments, at)
            }
            ("Optional", "of" | "ofNullable", [value]) => {
                if name == "ofNullable" {
                    self.guard(value);
                }
                Value::Optional(value.clone().into())
            }
            (
                "Variables",
                "objectValue" | "untypedValue" | "stringValue" | "booleanValue" | "integerValue" | "longValue"
                | "doubleValue" | "dateValue",
                [_, Value::Bool(true)],
            ) => Value::Transient,
            ("Variables", ..) => Value::Inert,
            ("String", "valueOf", [value]) => concatenation(&Value::text(""), &self.as_text(value.clone(), at)),
            ("String", "format", [Value::Text(pattern), values @ ..]) => self.formatted(pattern, values, at),
            ("Objects", "equals", [left, right]) => {
                return self.common_call(left, name, std::slice::from_ref(right), at);
            }
            ("Objects", "toString", [value, _]) => {
                self.guard(value);
                Value::Unknown
            }
            ("Java", "type", [Value::Text(path)]) => self.class_named(path),
            ("CamundaError" | "BpmnError", "bpmnError", _) => {
                self.foreign_object("CamundaBpmnError", "BpmnErrorException", arguments, at)
            }
            ("DelegateHelper", "getFieldExpression", [_, Value::Text(field)]) => self.injected(field),
            (
                "Context" | "DelegationContext" | "ExecutionContext",
                "getBpmnExecutionContext" | "getExecutionContext" | "getCurrentDelegationExecution",
                [],
            ) => self.current.clone(),
            ("LoggerFactory" | "Logger" | "LogManager" | "LogFactory", ..) => Value::Inert,
            _ => return None,
        })
    }

    fn formatted(&mut self, pattern: &str, values: &[Value<'c>], at: usize) -> Value<'c> {
        let mut pieces = pattern.split('%');
        let start = Value::text(pieces.next().unwrap_or_default());
        pieces.zip(values.iter().cloned().chain(std::iter::repeat(Value::Unknown))).fold(
            start,
            |text, (piece, value)| {
                let value = self.as_text(value, at);
                match piece.strip_prefix('s') {
                    Some(rest) => concatenation(&concatenation(&text, &value), &Value::text(rest)),
                    None => concatenation(&text, &Value::Unknown),
                }
            },
        )
    }

    fn on_optional(&mut self, inner: &Value<'c>, name: &str, arguments: &[Value<'c>], at: usize) -> Option<Value<'c>> {
        let is_present = match inner.equals(&Value::Null) {
            Value::Bool(is_null) => Value::Bool(!is_null),
            _ => Value::test(self.guard(inner), Vec::new()),
        };
        let with_value = |run: &mut Self, function| run.apply(function, std::slice::from_ref(inner), at);
        Some(match (name, arguments) {
            ("isPresent", []) => is_present,
            ("isEmpty", []) => is_present.negated(),
            ("get" | "orElseThrow", []) => inner.clone(),
            ("orElse", [other]) if *inner == Value::Null => other.clone(),
            ("orElse", [other]) => {
                if is_present == Value::Bool(true) || inner.as_text().is_some() {
                    inner.clone()
                } else {
                    inner.clone().or(other.clone())
                }
            }
            ("map", [function]) => {
                let mapped =
                    self.branch(&is_present, |run, truth| if truth { with_value(run, function) } else { Value::Null });
                self.guard(&mapped);
                Value::Optional(mapped.into())
            }
            ("ifPresent" | "ifPresentOrElse", [function, otherwise @ ..]) => {
                self.branch(&is_present, |run, truth| match otherwise {
                    _ if truth => with_value(run, function),
                    [otherwise] => run.apply(otherwise, &[], at),
                    _ => Value::Unknown,
                })
            }
            _ => return None,
        })
    }

    /// The methods that mean the same in any library.
    fn common_call(
        &mut self,
        receiver: &Value<'c>,
        name: &str,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Option<Value<'c>> {
        Some(match (receiver, name, arguments) {
            (Value::Null, "getValue", _) => Value::Unknown,
            (Value::Transient, ..) | (Value::Text(_) | Value::Prefix(_), "toString" | "trim" | "intern", []) => {
                receiver.clone()
            }
            (Value::Text(text), "toLowerCase", _) => Value::text(&text.to_lowercase()),
            (Value::Text(text), "toUpperCase", _) => Value::text(&text.to_uppercase()),
            (Value::Text(pattern), "formatted", _) => self.formatted(pattern, arguments, at),
            (Value::Text(_) | Value::Prefix(_), "concat", [end]) => concatenation(receiver, end),
            (Value::Text(left), "equalsIgnoreCase", [Value::Text(right)]) => {
                Value::Bool(left.eq_ignore_ascii_case(right))
            }
            (Value::Entry(pair), "getKey" | "getValue", []) => pair[usize::from(name == "getValue")].clone(),
            (_, "setTransient", [Value::Bool(true)]) => Value::Transient,
            (Value::Bool(_), "equals", [value]) | (value, "equals", [Value::Bool(_)]) if *receiver != *value => {
                Value::test(self.guard(value), Vec::new())
            }
            (_, "equals", [other]) => receiver.equals(other),
            (_, "orElseThrow", [supplier]) => self.maybe(|run| {
                let thrown = run.apply(supplier, &[], at);
                run.throw(&thrown, at)
            }),
            (_, "readValue" | "convertValue" | "fromJson" | "fromJsonAsMap", [from, rest @ ..]) => {
                let class = rest.first().cloned().unwrap_or_default();
                match (from, self.class_of(&class)) {
                    (Value::Engine(Handle::Json), _) => self.variables_as(&class, at),
                    (Value::Collection(id), Some(_)) if self.items(*id).mirrors.is_some() => {
                        self.variables_as(&class, at)
                    }
                    (Value::Object(_), None) => {
                        let properties = self.contents(from, at);
                        self.collection(properties)
                    }
                    _ => return None,
                }
            }
            (_, "subscribe", [topic @ Value::Text(_)]) if self.frame.file.mentions(&["ExternalTask"]) => {
                return self.on_service(name, std::slice::from_ref(topic), at);
            }
            (_, "createObjectNode", []) => self.empty_map(),
            (_, _, [value, ..]) if PRESENCE_TESTS.contains(&name) => Value::test(self.guard(value), Vec::new()),
            (_, _, [value]) if ABSENCE_TESTS.contains(&name) => Value::test(Vec::new(), self.guard(value)),
            (_, _, [value, ..]) if DEFAULTING.contains(&name) => {
                self.guard(value);
                Value::Unknown
            }
            (_, _, [value, ..]) if PASSING.contains(&name) => value.clone(),
            (_, _, []) if is_service(name.trim_start_matches("get")) => Value::Engine(Handle::Service),
            _ => return None,
        })
    }
}

/// Whether a method may add to a map that it is given. Those that send, show or compare something do not.
fn may_fill(method: &str) -> bool {
    let verbs =
        ["assert", "send", "post", "publish", "write", "render", "format", "is", "has", "contains", "verify", "eq"];
    !verbs.iter().any(|verb| simple(method).starts_with(verb))
}
