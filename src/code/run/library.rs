//! What the methods of the JDK and of common libraries do with names, maps and null.

use itertools::Itertools;

use super::Run;
use super::expressions::concatenation;
use super::names::is_service;
use super::value::{Collection, Handle, Value};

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

impl<'c> Run<'c> {
    pub(super) fn static_call(
        &mut self,
        class: &str,
        name: &str,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Option<Value<'c>> {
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
                value.clone().optional()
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
        let (mut parts, mut values) = (vec![Value::text(pieces.next().unwrap_or_default())], values.iter());
        for piece in pieces {
            let value = values.next().filter(|_| piece.starts_with('s')).cloned().unwrap_or_default();
            let rest = piece.split_once(char::is_alphabetic).map_or(piece, |(_, rest)| rest);
            parts.extend([value, Value::text(rest)]);
        }
        self.joined(parts, at)
    }

    pub(super) fn on_optional(
        &mut self,
        [inner, origin]: &[Value<'c>; 2],
        name: &str,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Option<Value<'c>> {
        let is_present = match inner.equals(&Value::Null) {
            Value::Bool(is_null) => Value::Bool(!is_null),
            _ => {
                let shown = [inner, origin].into_iter().flat_map(|value| self.guard(value));
                Value::test(shown.dedup().collect(), Vec::new())
            }
        };
        let with_value = |run: &mut Self, function| run.apply(function, std::slice::from_ref(inner), at);
        Some(match (name, arguments) {
            ("isPresent", []) => is_present,
            ("isEmpty", []) => is_present.negated(),
            ("get" | "orElseThrow", []) => {
                self.dereference(origin);
                self.dereference(inner);
                inner.clone()
            }
            ("orElseThrow", [supplier]) => self.branch(&is_present, |run, truth| {
                if truth {
                    return inner.clone();
                }
                let thrown = run.apply(supplier, &[], at);
                run.throw(&thrown, at)
            }),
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
                Value::Optional([mapped, origin.clone()].into())
            }
            ("filter", [test]) => {
                self.branch(&is_present, |run, truth| if truth { with_value(run, test) } else { Value::Null });
                Value::Optional([inner.clone().or(Value::Null), origin.clone()].into())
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
    pub(super) fn common_call(
        &mut self,
        receiver: &Value<'c>,
        name: &str,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Option<Value<'c>> {
        Some(match (receiver, name, arguments) {
            (Value::Null, "getValue", _) | (_, "leave", [Value::Engine(_)]) => Value::Unknown,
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
