//! Branches, loops, jumps and exceptions.

use std::mem::{replace, take};

use super::Run;
use super::guards::NULL_POINTER;
use super::steps::{Label, NOTHING, Step};
use super::value::{Object, Origin, State, Value};
use crate::code::parse::{Case, Catch, Kind, Loop, Node, simple};
use crate::code::{Effect, Throw, Thrown};

const BPMN_ERRORS: [&str; 3] = ["BpmnError", "ZeebeBpmnError", "BpmnErrorException"];
const CATCH_ALL: [&str; 3] = ["Exception", "RuntimeException", "Throwable"];

/// The end of a block, and what the jumps to it bring along.
pub struct Target<'c> {
    exit: Exit<'c>,
    label: Label,
    state: State<'c>,
    value: Option<Value<'c>>,
}

#[derive(Clone, Copy)]
pub enum Exit<'c> {
    Return,
    Yield,
    Break,
    Continue,
    Labelled(&'c str),
    /// With a number that the clauses of one `try` share.
    Catch(&'c Catch, Label),
}

impl Exit<'_> {
    /// Whether it is a catch clause for an exception with one of these classes.
    fn takes(self, classes: &[&str]) -> bool {
        let Self::Catch(Catch { types, .. }, _) = self else { return false };
        types.is_empty() || types.iter().map(|it| simple(it)).any(|it| CATCH_ALL.contains(&it) || classes.contains(&it))
    }
}

impl<'c> Run<'c> {
    /// Runs each of `count` ways from the present state, and goes on with what holds after any of them.
    pub(super) fn either(&mut self, count: usize, mut way: impl FnMut(&mut Self, usize) -> Value<'c>) -> Value<'c> {
        if count <= 1 || self.state.dead {
            return if count == 1 { way(self, 0) } else { Value::Unknown };
        }
        let entry = take(&mut self.state);
        let (mut ways, mut after, mut values) = (Vec::new(), State::unreachable(), Vec::new());
        for index in 0..count {
            self.fuel = self.fuel.saturating_sub(entry.slots.len() / 16);
            self.state = entry.clone();
            let (step, value) = self.apart(|run| way(run, index));
            ways.push(step);
            values.extend((!self.state.dead).then_some(value));
            after.merge(take(&mut self.state));
        }
        self.steps.extend(Step::choice(ways));
        self.state = after;
        values.into_iter().reduce(Value::or).unwrap_or_default()
    }

    pub(super) fn maybe(&mut self, mut code: impl FnMut(&mut Self) -> Value<'c>) -> Value<'c> {
        self.either(2, |run, way| if way == 0 { code(run) } else { Value::Unknown })
    }

    pub(super) fn branch(
        &mut self,
        condition: &Value<'c>,
        mut way: impl FnMut(&mut Self, bool) -> Value<'c>,
    ) -> Value<'c> {
        if let Value::Bool(truth) = condition {
            return way(self, *truth);
        }
        self.either(2, |run, index| {
            run.assume(condition.shows(index == 0));
            way(run, index == 0)
        })
    }

    fn open(&mut self, exit: Exit<'c>) -> Label {
        let label = self.new_id();
        self.targets.push(Target { exit, label, state: State::unreachable(), value: None });
        label
    }

    /// Runs code that a jump of this kind leaves.
    pub(super) fn block(&mut self, exit: Exit<'c>, code: impl FnOnce(&mut Self) -> Value<'c>) -> Value<'c> {
        let label = self.open(exit);
        let (step, value) = self.apart(code);
        let Some(target) = self.targets.pop() else { return value };
        let values = target.value.into_iter().chain((!self.state.dead).then_some(value));
        self.steps.push(if target.state.dead { step } else { step.close(label) });
        self.state.merge(target.state);
        values.reduce(Value::or).unwrap_or_default()
    }

    /// Jumps to the end of the innermost block that `wanted` accepts, and tells whether there is one.
    pub(super) fn jump(&mut self, wanted: impl Fn(Exit<'c>) -> bool, value: Value<'c>) -> bool {
        let Some(target) = self.targets.iter_mut().rfind(|target| wanted(target.exit)) else { return false };
        if !self.state.dead {
            self.steps.push(Step::Jump(target.label));
            target.value = target.value.take().into_iter().chain([value]).reduce(Value::or);
            target.state.merge(replace(&mut self.state, State::unreachable()));
        }
        true
    }

    /// Runs `round` any number of times.
    pub(super) fn repeat(&mut self, mut round: impl FnMut(&mut Self)) {
        for is_last_try in [false, true] {
            if self.state.dead {
                return;
            }
            let (entry, met) = (self.state.clone(), (self.requests.len(), self.workers.len()));
            let (step, ()) = self.apart(&mut round);
            self.state.merge(entry.clone());
            // A round that changes what the next one starts from is run again, from what holds before either.
            if is_last_try || entry.slots.iter().all(|(slot, value)| self.state.slots.get(slot) == Some(value)) {
                return self.steps.push(step.repeated());
            }
            self.requests.truncate(met.0);
            self.workers.truncate(met.1);
        }
    }

    pub(super) fn round(&mut self, body: &'c Node) -> Value<'c> {
        self.block(Exit::Continue, |run| run.eval(body))
    }

    pub(super) fn run_loop(&mut self, repeated: &'c Loop) -> Value<'c> {
        let test = |run: &mut Self| repeated.test.as_ref().map_or(Value::Bool(true), |test| run.condition(test));
        self.block(Exit::Break, |run| {
            let mut first = if repeated.tests_first { test(run) } else { Value::Bool(true) };
            let is_endless = repeated.test.as_ref().is_none_or(|test| matches!(test.kind, Kind::Bool(true)));
            let mut round = |run: &mut Self| {
                run.assume(first.shows(true));
                run.round(&repeated.body);
                run.eval_all(&repeated.updates);
                first = test(run);
            };
            if !repeated.tests_first {
                round(run);
            }
            run.repeat(round);
            // Only a jump leaves an endless loop. The last round is spelt out, so that no way goes round it.
            if is_endless && !run.state.dead {
                run.round(&repeated.body);
                run.stop(Thrown::Exception(String::new()), repeated.body.at);
            }
            Value::Unknown
        })
    }

    pub(super) fn switch(&mut self, subject: &'c Node, cases: &'c [Case]) -> Value<'c> {
        let subject = self.eval(subject);
        let (mut entries, mut is_decided) = (Vec::new(), false);
        for (index, case) in cases.iter().enumerate() {
            let matches: Vec<_> = case.labels.iter().map(|label| self.matches(&subject, label)).collect();
            if matches.contains(&Value::Bool(true)) {
                (entries, is_decided) = (vec![index], true);
                break;
            }
            entries.extend(matches.iter().any(|it| *it != Value::Bool(false)).then_some(index));
        }
        // A switch that yields values covers all cases, with or without a default.
        let yields = |case: &Case| matches!(case.body[..], [Node { kind: Kind::Yield(_), .. }]);
        let default = cases.iter().position(|case| case.labels.is_empty());
        let is_exhaustive = cases.iter().all(yields) || self.covers_enum(&subject, cases);
        if !is_decided {
            entries.extend(default.or((!is_exhaustive || entries.is_empty()).then_some(cases.len())));
        }
        self.block(Exit::Yield, |run| {
            run.block(Exit::Break, |run| {
                run.either(entries.len(), |run, way| {
                    cases[entries[way]..].iter().for_each(|case| drop(run.eval_all(&case.body)));
                    Value::Unknown
                })
            })
        })
    }

    fn matches(&mut self, subject: &Value<'c>, label: &'c Node) -> Value<'c> {
        match (subject, &label.kind) {
            (Value::Object(Object { origin: Origin::Constant(own), .. }), Kind::Name(name)) => Value::Bool(own == name),
            _ => subject.equals(&self.eval(label)),
        }
    }

    fn covers_enum(&mut self, subject: &Value<'c>, cases: &[Case]) -> bool {
        let Some(class) = self.class_of(subject) else { return false };
        let constants = class.get().fields.iter().filter(|field| field.modifiers.is_enum_constant).count();
        constants > 0 && constants == cases.iter().map(|case| case.labels.len()).sum::<usize>()
    }

    pub(super) fn attempt(&mut self, body: &'c Node, catches: &'c [Catch], finally: Option<&'c Node>) -> Value<'c> {
        let (entry, first_leaf) = (finally.map(|_| self.state.clone()), self.leaves.len());
        let done = self.new_id();
        catches.iter().rev().for_each(|catch| _ = self.open(Exit::Catch(catch, done)));
        let (mut step, ()) = self.apart(|run| {
            run.eval(body);
            // Whatever the source shows, a catch clause is there because something can be thrown.
            if run.targets.iter().rev().take(catches.len()).any(|target| target.state.dead) {
                run.may_throw();
            }
            run.push(Step::Jump(done));
        });
        if catches.iter().flat_map(|catch| &catch.types).any(|name| name == NULL_POINTER) {
            (first_leaf..self.leaves.len()).for_each(|leaf| _ = self.guard(&Value::Read(leaf)));
        }
        let mut after = take(&mut self.state);
        for target in self.targets.split_off(self.targets.len() - catches.len()) {
            let (Exit::Catch(catch, _), false) = (target.exit, target.state.dead) else { continue };
            self.state = target.state;
            self.state.slots.insert((self.frame.id, &catch.name), target.value.unwrap_or_default());
            let (handling, _) = self.apart(|run| run.eval(&catch.body));
            step = Step::sequence([step.close(target.label), handling, Step::Jump(done)]);
            after.merge(take(&mut self.state));
        }
        step = step.close(done);
        if let Some((finally, entry)) = finally.zip(entry) {
            let was_dead = after.dead;
            self.state = if was_dead { entry } else { after };
            let (closing, _) = self.apart(|run| run.eval(finally));
            step = Step::sequence([step.before_leaving(&closing), if was_dead { NOTHING } else { closing }]);
            after = if was_dead { State::unreachable() } else { take(&mut self.state) };
        }
        self.steps.push(step);
        self.state = after;
        Value::Unknown
    }

    /// Whether some `try` around this point takes an exception of this class.
    pub(super) fn catches(&self, class: &str) -> bool {
        self.targets.iter().any(|target| target.exit.takes(&[class]))
    }

    /// Code without sources runs here, so the innermost `try` may be left for any of its catch clauses.
    pub(super) fn may_throw(&mut self) {
        let attempt_of =
            |target: &Target<'c>| if let Exit::Catch(_, attempt) = target.exit { Some(attempt) } else { None };
        let Some(innermost) = self.targets.iter().rev().find_map(attempt_of).filter(|_| !self.state.dead) else {
            return;
        };
        let mut ways = vec![NOTHING];
        for target in self.targets.iter_mut().filter(|target| attempt_of(target) == Some(innermost)) {
            ways.push(Step::Jump(target.label));
            target.state.merge(self.state.clone());
            target.value = Some(target.value.take().unwrap_or_default().or(Value::Unknown));
        }
        self.steps.extend(Step::choice(ways));
    }

    pub(super) fn throw(&mut self, thrown: &Value<'c>, at: usize) -> Value<'c> {
        let thrown = thrown.alternatives();
        self.either(thrown.len(), |run, way| {
            let names = run.class_names(&thrown[way]);
            if !run.jump(|exit| exit.takes(&names), thrown[way].clone()) {
                let kind = match &thrown[way] {
                    Value::Object(error) if names.iter().any(|name| BPMN_ERRORS.contains(name)) => {
                        return run.throw_error(error.id, at);
                    }
                    _ => Thrown::Exception(names.first().copied().unwrap_or_default().to_owned()),
                };
                run.stop(kind, at);
            }
            Value::Unknown
        })
    }

    /// Ends this way through the code.
    pub(super) fn stop(&mut self, kind: Thrown, at: usize) {
        let leaf = self.leaf(Effect::Throw(Throw { kind, location: self.location(at) }));
        self.push(Step::Last(leaf));
        self.state = State::unreachable();
    }
}
