//! The library camunda-bpm-data, in which a constant such as `stringVariable("id")` stands for a variable.

use super::Run;
use super::value::Value;

impl<'c> Run<'c> {
    /// Nothing if the call is none of that library's.
    pub(super) fn factory_call(
        &mut self,
        receiver: &Value<'c>,
        name: &str,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Option<Value<'c>> {
        let adapter = |name: &Value<'c>, target: &[Value<'c>]| Value::Adapter(name.clone().into(), target.into());
        Some(match (receiver, name, arguments) {
            (Value::Factory(variable), "getName", []) => (**variable).clone(),
            (Value::Factory(variable), "from" | "on", _) => adapter(variable, arguments),
            (Value::Adapter(_, target), "build" | "variables", []) => target.first()?.clone(),
            (Value::Adapter(_, target), _, [Value::Factory(variable), rest @ ..]) => {
                let value = self.adapt(variable, target, name, rest, at);
                if name.starts_with("get") { value } else { receiver.clone() }
            }
            (Value::Adapter(variable, target), ..) => self.adapt(variable, target, name, arguments, at),
            (Value::Foreign(_) | Value::Object(_) | Value::Class(_), ..) if self.uses_factories() => match arguments {
                [variable, ..] if name.ends_with("Variable") && variable.is_text() => {
                    Value::Factory(variable.clone().into())
                }
                [_, ..] if matches!(name, "reader" | "writer") => adapter(&Value::Unknown, arguments),
                [] if name == "builder" => adapter(&Value::Unknown, &[self.empty_map()]),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn uses_factories(&self) -> bool {
        self.frame.file.unit().imports.iter().any(|import| import.contains("holunda.camunda.bpm.data"))
    }

    /// Does what an adapter's method stands for. `target` is a map, a scope, or a service with an id.
    fn adapt(
        &mut self,
        variable: &Value<'c>,
        target: &[Value<'c>],
        method: &str,
        rest: &[Value<'c>],
        at: usize,
    ) -> Value<'c> {
        let Some((holder, id)) = target.split_first() else { return Value::Unknown };
        let local = if method.contains("Local") { "Local" } else { "" };
        let mut perform = |verb: &str, on_map: &str, value: &[Value<'c>]| {
            let method =
                if let Value::Collection(_) = holder { on_map.to_owned() } else { format!("{verb}Variable{local}") };
            self.invoke(holder, &method, &[id, std::slice::from_ref(variable), value].concat(), at)
        };
        let value = [if rest.get(1) == Some(&Value::Bool(true)) { Value::Transient } else { Value::Unknown }];
        match method.replace("Local", "").as_str() {
            "set" => perform("set", "put", &value),
            "remove" => perform("remove", "remove", &[]),
            "update" => {
                perform("get", "get", &[]);
                perform("set", "put", &value)
            }
            "get" => perform("get", "get", &[]),
            lenient => {
                let read = perform("get", "get", &[]);
                self.guard(&read);
                // What stands in for a missing value is safe to use.
                if let Some(leaf) = read.read().filter(|_| lenient.contains("Default")) {
                    self.tested.remove(&leaf);
                }
                if lenient == "getOptional" { read.optional() } else { read }
            }
        }
    }
}
