//! Maps and lists, in which variables and their names travel.

use std::rc::Rc;

use super::Run;
use super::value::{Collection, Id, Item, Value};
use crate::code::{Effect, Operation, Scope};

/// A loop over a longer list is not spelt out.
const LONGEST_UNROLLED: usize = 200;

impl<'c> Run<'c> {
    pub(super) fn collection(&mut self, collection: Collection<'c>) -> Value<'c> {
        let id = self.new_id();
        self.state.collections.insert(id, collection.into());
        Value::Collection(id)
    }

    pub(super) fn empty_map(&mut self) -> Value<'c> {
        self.collection(Collection { is_map: true, ..Collection::default() })
    }

    /// A map of all the variables of a scope.
    pub(super) fn mirror(&mut self, scope: &Scope) -> Value<'c> {
        self.collection(Collection { is_map: true, mirrors: Some(scope.clone()), items: Vec::new() })
    }

    pub(super) fn list(&mut self, elements: &[Value<'c>], at: usize) -> Value<'c> {
        let items = elements.iter().map(|element| self.item(element, &Value::Unknown, at)).collect();
        self.collection(Collection { items, ..Collection::default() })
    }

    pub(super) fn item(&self, key: &Value<'c>, value: &Value<'c>, at: usize) -> Item<'c> {
        Item { key: key.clone(), value: value.clone(), location: self.location(at), certain: true }
    }

    pub(super) fn items(&self, id: Id) -> Rc<Collection<'c>> {
        self.state.collections.get(&id).cloned().unwrap_or_default()
    }

    fn change(&mut self, id: Id) -> &mut Collection<'c> {
        Rc::make_mut(self.state.collections.entry(id).or_default())
    }

    pub(super) fn put(&mut self, id: Id, item: Item<'c>) {
        let items = &mut self.change(id).items;
        match items.iter_mut().find(|old| old.key == item.key) {
            Some(old) if item.certain => *old = item,
            Some(old) => old.value = std::mem::take(&mut old.value).or(item.value),
            None => items.push(item),
        }
    }

    pub(super) fn put_all(&mut self, id: Id, from: &Value<'c>, at: usize) {
        let all = self.contents(from, at);
        all.items.into_iter().for_each(|item| self.put(id, item));
        if all.mirrors.is_some() {
            self.change(id).mirrors = all.mirrors;
        }
    }

    /// Runs `visit` for each element of a list, or each entry of a map.
    pub(super) fn iterate(&mut self, over: &Value<'c>, at: usize, mut visit: impl FnMut(&mut Self, Value<'c>)) {
        let all = match over {
            Value::Collection(id) if self.items(*id).items.len() <= LONGEST_UNROLLED => self.items(*id),
            _ => return self.repeat(|run| visit(run, Value::Unknown)),
        };
        let element = |key: Value<'c>, value| if all.is_map { Value::Entry([key, value].into()) } else { key };
        if all.mirrors.is_some() {
            self.emit(Effect::ReadAll(self.location(at)));
            self.repeat(|run| visit(run, element(Value::Unknown, Value::Unknown)));
        }
        for item in &all.items {
            let mut once = |run: &mut Self| visit(run, element(item.key.clone(), item.value.clone()));
            match item.key {
                Value::Unknown | Value::Prefix(_) => self.repeat(once),
                _ if item.certain => once(self),
                _ => drop(self.maybe(|run| {
                    once(run);
                    Value::Unknown
                })),
            }
        }
    }

    pub(super) fn on_collection(
        &mut self,
        id: Id,
        name: &str,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Option<Value<'c>> {
        let (this, all) = (Value::Collection(id), self.items(id));
        match (name, arguments) {
            (
                "put" | "putValue" | "putValueTyped" | "putIfAbsent" | "set" | "fluentPut" | "addProperty" | "prop",
                [key, value],
            ) if all.is_map => {
                self.put(id, self.item(key, value, at));
            }
            ("computeIfAbsent" | "compute" | "merge", [key, ..]) => self.put(id, self.item(key, &Value::Unknown, at)),
            ("add" | "push" | "put" | "set", [.., element]) if !all.is_map => {
                self.put(id, self.item(element, &Value::Unknown, at))
            }
            ("putAll" | "addAll" | "add", [other]) => self.put_all(id, other, at),
            ("remove", [key @ Value::Text(_)]) => self.change(id).items.retain(|item| item.key != *key),
            ("remove" | "removeAll" | "retainAll" | "removeIf", _) => {
                self.change(id).items.iter_mut().for_each(|item| item.certain = false);
            }
            ("clear", []) => *self.change(id) = Collection { is_map: all.is_map, ..Collection::default() },
            ("get" | "getValue" | "getValueTyped" | "getOrDefault" | "containsKey", [key, ..]) => {
                let value = self.look_up(&all, name, key, at);
                self.copies.extend(value.read().filter(|_| all.mirrors.is_some()).map(|leaf| (leaf, false)));
                return Some(value);
            }
            ("keySet" | "values", []) if all.mirrors.is_none() => {
                let part = |item: &Item<'c>| if name == "keySet" { item.key.clone() } else { item.value.clone() };
                let items = all.items.iter().map(|item| Item { key: part(item), ..item.clone() }).collect();
                return Some(self.collection(Collection { items, ..Collection::default() }));
            }
            ("forEach" | "each", [action]) => self.iterate(&this, at, |run, element| {
                let takes_two = !matches!(action, Value::Closure(function, _) if function.0.parameters.len() == 1);
                match &element {
                    Value::Entry(pair) if takes_two => run.apply(action, &pair[..], at),
                    _ => run.apply(action, &[element], at),
                };
            }),
            ("entrySet" | "stream" | "build" | "toString" | "asVariableContext" | "toList" | "toArray", _) => {}
            ("size" | "isEmpty" | "contains", _) => return Some(Value::Unknown),
            _ => {
                if all.mirrors.is_some() {
                    self.emit(Effect::ReadAll(self.location(at)));
                }
                return None;
            }
        }
        Some(this)
    }

    fn look_up(&mut self, all: &Collection<'c>, method: &str, key: &Value<'c>, at: usize) -> Value<'c> {
        let item = all.items.iter().find(|item| item.key == *key && key.as_text().is_some() && item.certain);
        match (item, &all.mirrors, method) {
            (Some(_), _, "containsKey") => Value::Bool(true),
            (Some(item), ..) => item.value.clone(),
            (None, Some(scope), "containsKey") => self.access(key, Operation::Test, scope, at),
            (None, Some(scope), _) => {
                self.access(key, Operation::Read { guarded: method == "getOrDefault" }, scope, at)
            }
            (None, None, _) => Value::Unknown,
        }
    }
}
