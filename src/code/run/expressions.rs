//! The evaluation of one node.

use super::control::Exit;
use super::value::{Same, Value};
use super::{DEEPEST, Run};
use crate::code::parse::{Kind, Node, Operator, Variable};

impl<'c> Run<'c> {
    pub(super) fn eval(&mut self, node: &'c Node) -> Value<'c> {
        if self.state.dead || self.fuel == 0 {
            return Value::Unknown;
        }
        if self.depth >= DEEPEST {
            self.lose_track(tr!("the code nests too deeply to follow"), node.at);
            return Value::Unknown;
        }
        (self.fuel, self.depth) = (self.fuel - 1, self.depth + 1);
        let value = match &node.kind {
            Kind::Call { object, name, arguments } => self.call(object.as_deref(), name, arguments, node.at),
            Kind::Block(parts) => parts.iter().fold(Value::Unknown, |_, part| self.eval(part)),
            Kind::If(condition, then, otherwise) => {
                let condition = self.condition(condition);
                self.branch(&condition, |run, truth| {
                    (if truth { Some(then) } else { otherwise.as_ref() }).map(|way| run.eval(way)).unwrap_or_default()
                })
            }
            _ => self.statement(node),
        };
        self.depth -= 1;
        value
    }

    pub(super) fn eval_all(&mut self, nodes: &'c [Node]) -> Vec<Value<'c>> {
        nodes.iter().map(|node| self.eval(node)).collect()
    }

    fn statement(&mut self, node: &'c Node) -> Value<'c> {
        match &node.kind {
            Kind::Declare(variable) => {
                let value = variable.value.as_ref().map_or(Value::Null, |value| self.eval(value));
                self.declare(variable, value);
            }
            Kind::Switch(subject, cases) => return self.switch(subject, cases),
            Kind::Loop(repeated) => drop(self.run_loop(repeated)),
            Kind::Each(item, items, body) => self.each(item, items, body),
            Kind::Labelled(label, body) => drop(self.block(Exit::Labelled(label), |run| run.eval(body))),
            Kind::Try(body, catches, finally) => drop(self.attempt(body, catches, finally.as_deref())),
            Kind::Return(value) => {
                let value = value.as_ref().map(|value| self.eval(value)).unwrap_or_default();
                self.jump(|exit| matches!(exit, Exit::Return), value);
            }
            Kind::Yield(value) => {
                let value = self.eval(value);
                self.jump(|exit| matches!(exit, Exit::Yield), value);
            }
            Kind::Break(Some(label)) => {
                _ = self.jump(|exit| matches!(exit, Exit::Labelled(it) if it == label), Value::Unknown)
            }
            Kind::Break(None) => _ = self.jump(|exit| matches!(exit, Exit::Break), Value::Unknown),
            // Continuing an outer loop is leaving the inner one, but for the rest of the outer body.
            Kind::Continue(Some(_)) => _ = self.jump(|exit| matches!(exit, Exit::Break), Value::Unknown),
            Kind::Continue(None) => _ = self.jump(|exit| matches!(exit, Exit::Continue), Value::Unknown),
            Kind::Throw(thrown) => {
                let thrown = self.eval(thrown);
                self.throw(&thrown, node.at);
            }
            Kind::Unreadable => self.lose_track(tr!("this code cannot be read"), node.at),
            _ => return self.expression(node),
        }
        Value::Unknown
    }

    fn each(&mut self, item: &'c Variable, items: &'c Node, body: &'c Node) {
        let list = self.eval(items);
        self.block(Exit::Break, |run| {
            run.iterate(&list, items.at, |run, element| {
                run.declare(item, element);
                run.round(body);
            });
            Value::Unknown
        });
    }

    fn expression(&mut self, node: &'c Node) -> Value<'c> {
        match &node.kind {
            Kind::Null => Value::Null,
            Kind::Bool(truth) => Value::Bool(*truth),
            Kind::Text(text) => Value::text(text),
            Kind::Name(name) => self.name(name, node.at),
            Kind::This | Kind::Super => (*self.frame.this).clone(),
            Kind::Member(object, name) => {
                let object = self.receiver(object);
                self.member(&object, name, node.at)
            }
            Kind::New { class, arguments, body } => {
                let arguments = self.eval_all(arguments);
                self.construct(class, &arguments, *body, node.at)
            }
            Kind::Cast(type_name, value) => {
                let value = self.eval(value);
                self.typed(value, type_name)
            }
            Kind::Assign(target, value) => {
                let value = self.eval(value);
                self.assign(target, value.clone());
                value
            }
            Kind::Join(parts) => self.join(parts),
            Kind::Binary(operator, left, right) => self.binary(*operator, left, right),
            Kind::Not(value) => self.condition(value).negated(),
            _ => self.rarer_expression(node),
        }
    }

    fn rarer_expression(&mut self, node: &'c Node) -> Value<'c> {
        match &node.kind {
            Kind::Index(object, key) => {
                let (object, key) = (self.eval(object), self.eval(key));
                self.invoke(&object, "get", &[key], node.at)
            }
            Kind::ClassLiteral(name) => self.resolve(name).map_or(Value::Inert, Value::Class),
            Kind::Lambda(function) => Value::Closure(Same(function), self.captured_frame()),
            Kind::MethodReference(object, name) => Value::Bound(self.receiver(object).into(), name),
            Kind::Update(target, operands) => {
                self.eval(target);
                self.eval_all(operands);
                self.assign(target, Value::Unknown);
                Value::Unknown
            }
            Kind::Is(value, bound) => {
                let value = self.eval(value);
                bound.iter().for_each(|variable| self.declare(variable, value.clone()));
                Value::test(self.guard(&value), Vec::new())
            }
            Kind::Probe(value) => {
                let value = self.eval(value);
                self.guard(&value);
                value
            }
            Kind::List(elements) => {
                let elements = self.eval_all(elements);
                self.list(&elements, node.at)
            }
            Kind::Map(entries) => {
                let map = self.empty_map();
                for (key, value) in entries {
                    let entry = [self.eval(key), self.eval(value)];
                    self.invoke(&map, "put", &entry, key.at);
                }
                map
            }
            Kind::Opaque(parts) => {
                self.eval_all(parts);
                Value::Unknown
            }
            Kind::Number => Value::Inert,
            _ => Value::Unknown,
        }
    }

    /// In a script, a bare value as a condition is a null test.
    pub(super) fn condition(&mut self, node: &'c Node) -> Value<'c> {
        match self.eval(node) {
            value if value.read().is_some() && self.frame.file.is_script() && !self.is_free_name(node) => {
                Value::test(self.guard(&value), Vec::new())
            }
            value => value,
        }
    }

    fn binary(&mut self, operator: Operator, left: &'c Node, right: &'c Node) -> Value<'c> {
        match operator {
            Operator::And | Operator::Or => {
                // The outcome of the left side at which the right one is evaluated.
                let onward = operator == Operator::And;
                let (first, mut second) = (self.condition(left), Value::Unknown);
                let present = self.state.present.len();
                let short = |run: &mut Self, truth| {
                    if truth == onward {
                        run.state.present.extend(first.shows(onward));
                        second = run.condition(right);
                    }
                    Value::Unknown
                };
                self.branch(&if let Value::Bool(_) = first { first.clone() } else { Value::Unknown }, short);
                self.state.present.truncate(present);
                match (first, second) {
                    (Value::Bool(truth), second) => {
                        if truth == onward {
                            second
                        } else {
                            Value::Bool(truth)
                        }
                    }
                    (_, Value::Bool(truth)) if truth != onward => Value::Bool(truth),
                    (first, second) => {
                        let both = Value::test([first.shows(onward), second.shows(onward)].concat(), Vec::new());
                        if onward { both } else { both.negated() }
                    }
                }
            }
            Operator::Equal | Operator::NotEqual => {
                let equal = self.equality(left, right);
                if operator == Operator::Equal { equal } else { equal.negated() }
            }
            Operator::Otherwise => {
                let first = self.eval(left);
                if !self.is_free_name(left) {
                    self.guard(&first);
                }
                first.or(self.maybe(|run| run.eval(right)))
            }
        }
    }

    fn equality(&mut self, left: &'c Node, right: &'c Node) -> Value<'c> {
        let (first, second) = (self.eval(left), self.eval(right));
        let (tested, node, other) = if first == Value::Null { (second, right, first) } else { (first, left, second) };
        let is_undefined = matches!(node.kind, Kind::Probe(_)) && other.as_text() == Some("undefined");
        match tested.equals(&other) {
            // A free name that is unset fails before it is compared.
            Value::Unknown if other == Value::Null && !self.is_free_name(node) || is_undefined => {
                Value::test(Vec::new(), self.guard(&tested))
            }
            known => known,
        }
    }

    fn join(&mut self, parts: &'c [Node]) -> Value<'c> {
        let values = self.eval_all(parts);
        self.joined(values, parts.first().map_or(0, |first| first.at))
    }

    /// The text of the values in a row, or the map of its keys if it is a JSON object with unknown values.
    pub(super) fn joined(&mut self, values: Vec<Value<'c>>, at: usize) -> Value<'c> {
        /// Is JSON inside a string and outside.
        const GAP: &str = "0e-00";
        let texts: Vec<_> = values.into_iter().map(|value| self.as_text(value, at)).collect();
        let joined = texts.iter().fold(Value::text(""), |joined, text| concatenation(&joined, text));
        if matches!(&joined, Value::Prefix(start) if start.trim_start().starts_with('{')) {
            let json: String = texts.iter().map(|text| text.as_text().unwrap_or(GAP)).collect();
            let keys = self.contents(&Value::text(&json), at);
            if keys.items.iter().all(|item| item.key.as_text().is_some_and(|key| !key.contains(GAP))) {
                return self.collection(keys);
            }
        }
        joined
    }
}

pub(super) fn concatenation<'c>(left: &Value<'c>, right: &Value<'c>) -> Value<'c> {
    /// No name is this long, and doubling a text must not use up the memory.
    const LONGEST: usize = 2000;
    let pair = |left: &Value<'c>, right: &Value<'c>| match (left, right) {
        (Value::Text(start), _) if start.len() > LONGEST => Value::Prefix(start.clone()),
        (Value::Text(start), Value::Text(end)) => Value::text(&format!("{start}{end}")),
        (Value::Text(start), Value::Prefix(end)) => Value::Prefix(format!("{start}{end}").into()),
        (Value::Text(start) | Value::Prefix(start), _) => Value::Prefix(start.clone()),
        _ => Value::Prefix("".into()),
    };
    let pairs =
        left.alternatives().iter().flat_map(|left| right.alternatives().iter().map(move |right| pair(left, right)));
    pairs.reduce(Value::or).unwrap_or_default()
}
