//! Finding the method that a call means, and entering it.

use super::control::Exit;
use super::objects::HANDED;
use super::value::{Frame, Handle, Object, Origin, Value};
use super::{FUEL, Run};
use crate::code::index::Method;
use crate::code::parse::{CONSTRUCTOR, Function, Kind, Node, Variable, simple};

/// Methods that are given nothing that leads to variables are entered only this deeply, for the names and maps that
/// they return and the errors that they throw.
const MOST_IDLE_CALLS: usize = 4;
const MOST_IMPLEMENTATIONS: usize = 12;

impl<'c> Run<'c> {
    pub(super) fn call(
        &mut self,
        object: Option<&'c Node>,
        name: &'c str,
        arguments: &'c [Node],
        at: usize,
    ) -> Value<'c> {
        let receiver = object.map(|object| self.receiver(object));
        let arguments = self.eval_all(arguments);
        match (receiver, object.map(|object| &object.kind)) {
            (Some(this), Some(Kind::Super)) => self.call_super(&this, name, &arguments, at),
            (Some(this), _) if name == CONSTRUCTOR => {
                self.frame.class.into_iter().for_each(|class| self.run_constructor(&this, class, &arguments, at));
                Value::Unknown
            }
            (Some(receiver), _) => {
                self.dereference(&receiver);
                self.invoke(&receiver, name, &arguments, at)
            }
            (None, _) => self.call_unqualified(name, &arguments, at),
        }
    }

    fn call_super(&mut self, this: &Value<'c>, name: &str, arguments: &[Value<'c>], at: usize) -> Value<'c> {
        let Some(own) = self.frame.class else { return Value::Unknown };
        let lineage = self.lineage(own);
        if name != CONSTRUCTOR {
            return match self.overload(lineage.methods(name).filter(|method| method.owner != own).collect(), arguments)
            {
                Some(method) => self.enter(method, this, arguments, at),
                None => self.foreign_call(&Value::Unknown, name, arguments, at),
            };
        }
        match (own.get().supertypes.first().and_then(|name| self.resolve(name)), this) {
            (Some(parent), _) if parent != own => self.run_constructor(this, parent, arguments, at),
            (_, Value::Object(object)) => self.hand_to_constructor(object, arguments, at),
            _ => {}
        }
        Value::Unknown
    }

    pub(super) fn hand_to_constructor(&mut self, object: &Object<'c>, arguments: &[Value<'c>], at: usize) {
        let class = self.class_names(&Value::Object(object.clone())).pop().unwrap_or_default();
        if class.contains("BpmnError") {
            let code = arguments.first().cloned().unwrap_or_default();
            let variables = arguments.get(2).filter(|_| class != "BpmnError").cloned().unwrap_or(Value::Null);
            self.state.slots.insert((object.id, HANDED), Value::Entry([code, variables].into()));
        } else if !class.ends_with("Exception") {
            self.escape(arguments, class, at);
        }
    }

    fn call_unqualified(&mut self, name: &'c str, arguments: &[Value<'c>], at: usize) -> Value<'c> {
        if let Some(function) = self.local(name).filter(|_| self.frame.file.is_script()) {
            return self.apply(&function, arguments, at);
        }
        let mut receivers = self.implicit_receivers();
        receivers.extend(self.importers(name));
        let declares = |run: &mut Self, it: &Value<'c>| {
            run.class_of(it).is_some_and(|it| run.lineage(it).methods(name).next().is_some())
        };
        let imported = receivers.iter().find(|it| matches!(it, Value::Foreign(_)));
        let is_named = self.frame.file.unit().imports.iter().any(|import| simple(import) == name);
        let receiver =
            receivers.iter().find(|it| declares(self, it)).or(imported.filter(|_| is_named)).or(receivers.first());
        self.invoke(&receiver.cloned().unwrap_or_default(), name, arguments, at)
    }

    pub(super) fn invoke(&mut self, receiver: &Value<'c>, name: &str, arguments: &[Value<'c>], at: usize) -> Value<'c> {
        let known = match receiver {
            Value::Either(all) => {
                let possible: Vec<_> = all.iter().filter(|it| **it != Value::Null).collect();
                Some(self.either(possible.len(), |run, way| run.invoke(possible[way], name, arguments, at)))
            }
            Value::Object(_) | Value::Class(_) => self.invoke_on_object(receiver, name, arguments, at),
            Value::Closure(..) | Value::Bound(..) => Some(self.apply(receiver, arguments, at)),
            Value::Collection(id) => self.on_collection(*id, name, arguments, at),
            Value::Engine(handle) => self.on_handle(handle, name, arguments, at),
            _ => None,
        };
        known.unwrap_or_else(|| self.foreign_call(receiver, name, arguments, at))
    }

    fn invoke_on_object(
        &mut self,
        object: &Value<'c>,
        name: &str,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Option<Value<'c>> {
        let origin = if let Value::Object(object) = object { object.origin } else { Origin::Made };
        let is_given = matches!(origin, Origin::Given | Origin::Read(_));
        if is_given && self.is_idle(object, arguments) && self.is_tired() {
            return None;
        }
        // A getter's read belongs at the line that calls it.
        if origin == Origin::Variables
            && arguments.is_empty()
            && let Some(value) = self.generated(object, name, &[], at)
        {
            return Some(value);
        }
        let class = self.class_of(object)?;
        let methods: Vec<_> = self.lineage(class).methods(name).collect();
        if let Some(method) =
            self.overload(methods.iter().copied().filter(|it| it.function.body.is_some()).collect(), arguments)
        {
            return Some(self.enter(method, object, arguments, at));
        }
        if let Some(value) = self.generated(object, name, arguments, at) {
            return Some(value);
        }
        let mut classes =
            if is_given && class.get().is_abstract { self.view.implementations(class) } else { Vec::new() };
        // A class that delegates to another of its kind does not call itself.
        classes.retain(|&class| self.class_of(&self.frame.this) != Some(class));
        if (1..=MOST_IMPLEMENTATIONS).contains(&classes.len()) {
            return Some(self.either(classes.len(), |run, way| {
                let implementation = run.object(classes[way], Origin::Given);
                run.invoke(&implementation, name, arguments, at)
            }));
        }
        let declared = *methods.first()?;
        let (result, frame) =
            (self.foreign_call(object, name, arguments, at), self.frame_for(declared.owner, object.clone()));
        Some(self.within(frame, |run| run.typed(result, &declared.function.result_type)))
    }

    /// Of the methods that take this many arguments, the first whose parameters fit them best.
    pub(super) fn overload(&mut self, mut methods: Vec<Method<'c>>, arguments: &[Value<'c>]) -> Option<Method<'c>> {
        methods.retain(|method| method.function.takes(arguments.len()));
        if methods.len() <= 1 {
            return methods.pop();
        }
        let is_running =
            |run: &Self, method: &Method<'c>| run.stack.iter().any(|it| std::ptr::eq(*it, method.function));
        methods.into_iter().min_by_key(|method| {
            let pairs = method.function.parameters.iter().zip(arguments);
            (pairs.filter(|(parameter, value)| !self.fits(parameter, value)).count(), is_running(self, method))
        })
    }

    fn fits(&mut self, parameter: &Variable, value: &Value<'c>) -> bool {
        let declared = simple(&parameter.type_name);
        let is = |endings: &[&str]| endings.iter().any(|ending| declared.ends_with(ending));
        match value {
            Value::Text(_) | Value::Prefix(_) => is(&["String", "CharSequence", "Object"]),
            Value::Collection(id) if self.items(*id).is_map => is(&["Map", "Object"]),
            Value::Collection(_) => is(&["List", "Set", "Collection", "Iterable", "]", "Object"]),
            Value::Engine(Handle::Variables(..)) if *value == Value::TASK => is(&["Task", "Scope"]),
            Value::Engine(Handle::Variables(..)) => is(&["Execution", "Scope"]),
            Value::Object(_) => declared == "Object" || self.class_names(value).contains(&declared),
            _ => true,
        }
    }

    fn is_tired(&self) -> bool {
        self.idle_calls >= MOST_IDLE_CALLS || self.fuel < FUEL / 2
    }

    fn is_idle(&mut self, this: &Value<'c>, arguments: &[Value<'c>]) -> bool {
        !arguments.iter().chain([this]).any(|value| self.leads_to_variables(value, 2))
    }

    fn leads_to_variables(&self, value: &Value<'c>, depth: usize) -> bool {
        match value {
            Value::Engine(handle) => *handle != Handle::Service,
            Value::Closure(..) | Value::Bound(..) | Value::Collection(_) | Value::Adapter(..) => true,
            Value::Either(all) => all.iter().any(|value| self.leads_to_variables(value, depth)),
            Value::Object(object) if object.origin == Origin::Variables || object.outer.is_some() => true,
            Value::Object(object) if depth > 0 => {
                self.fields_of(object).iter().any(|field| self.leads_to_variables(field, depth - 1))
            }
            _ => false,
        }
    }

    pub(super) fn fields_of(&self, object: &Object<'c>) -> Vec<Value<'c>> {
        let mut slots: Vec<_> = self.state.slots.iter().filter(|((owner, _), _)| *owner == object.id).collect();
        slots.sort_by_key(|(slot, _)| *slot);
        slots.into_iter().map(|(_, value)| value.clone()).collect()
    }

    pub(super) fn enter(
        &mut self,
        method: Method<'c>,
        this: &Value<'c>,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Value<'c> {
        let is_idle = self.is_idle(this, arguments);
        let frame = self.frame_for(method.owner, this.clone());
        let result = if is_idle && self.is_tired() {
            self.may_throw();
            Value::Unknown
        } else {
            self.idle_calls += usize::from(is_idle);
            let result = self.run_function(method.function, frame.clone(), arguments, at);
            self.idle_calls -= usize::from(is_idle);
            result
        };
        self.within(frame, |run| run.typed(result, &method.function.result_type))
    }

    /// Calls a lambda, a method reference, or an anonymous class with one method.
    pub(super) fn apply(&mut self, function: &Value<'c>, arguments: &[Value<'c>], at: usize) -> Value<'c> {
        match (function, arguments) {
            (Value::Closure(function, outer), _) => {
                let frame = Frame { id: self.new_id(), outer: Some(outer.clone().into()), ..outer.clone() };
                self.run_function(function.0, frame, arguments, at)
            }
            // In `Type::method`, the first argument may be the receiver.
            (Value::Bound(owner, name), [first @ (Value::Engine(_) | Value::Entry(_)), rest @ ..])
                if matches!(**owner, Value::Foreign(_)) =>
            {
                self.invoke(first, name, rest, at)
            }
            (Value::Bound(owner, "new"), _) => match **owner {
                Value::Class(class) => {
                    let object = self.object(class, Origin::Made);
                    self.run_constructor(&object, class, arguments, at);
                    object
                }
                _ => self.foreign_call(owner, "new", arguments, at),
            },
            (Value::Bound(owner, name), _) => self.invoke(owner, name, arguments, at),
            _ => match self.class_of(function).map(|class| &class.get().methods[..]) {
                Some([only]) => self.invoke(function, &only.name, arguments, at),
                _ => self.foreign_call(&Value::Unknown, "a function", arguments, at),
            },
        }
    }

    fn run_function(
        &mut self,
        function: &'c Function,
        frame: Frame<'c>,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Value<'c> {
        let Some(body) = &function.body else { return Value::Unknown };
        // A second round of a recursion may see other arguments; a third is taken to do nothing new.
        if self.stack.iter().filter(|running| std::ptr::eq(**running, function)).count() >= 2 {
            return Value::Unknown;
        }
        let (id, had_fuel) = (frame.id, self.fuel > 0);
        let mut arguments = arguments.to_vec();
        if let [fixed @ .., last] = &function.parameters[..]
            && last.modifiers.is_variadic
        {
            let rest = arguments.split_off(fixed.len().min(arguments.len()));
            arguments.push(if let [list @ Value::Collection(_)] = &rest[..] {
                list.clone()
            } else {
                self.list(&rest, at)
            });
        }
        self.stack.push(function);
        let result = self.within(frame, |run| {
            let values = arguments.into_iter().chain(std::iter::repeat(Value::Unknown));
            function.parameters.iter().zip(values).for_each(|(parameter, value)| run.declare(parameter, value));
            let result = run.block(Exit::Return, |run| run.eval(body));
            if had_fuel && run.fuel == 0 {
                run.lose_track(tr!("the code is too long to follow"), function.at);
            }
            result
        });
        self.stack.pop();
        if self.last_capture < id {
            self.state.slots.retain(|(owner, _), _| *owner != id);
        }
        result
    }
}
