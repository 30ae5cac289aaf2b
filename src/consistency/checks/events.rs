//! Whether events name the message, signal, error or condition that they are about.

use rustc_hash::FxHashSet;

use crate::bpmn::{Node, Position, Trigger};
use crate::consistency::{Application, Check, Faults, Level, Options, Part};
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, EventDefinition, Expression, Implementation, Language, Value};

pub struct Events;

impl Check for Events {
    const NAME: &str = "consistency/events";
    const LEVEL: Level = Level::Violation;

    fn new(_: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self)
    }

    fn demand() -> Option<String> {
        Some(tr!("Every event says what it sends or waits for."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        let mut starts = FxHashSet::default();
        for (part, node) in application.nodes() {
            for event in &part.instructions.events {
                if let Some((problem, is_certain)) = problem(application.engine, part, node, event) {
                    faults.add(part, problem).certain(is_certain);
                }
                let is_broadcast = matches!(event.trigger, Trigger::Message | Trigger::Signal);
                let name = event.name.as_ref().and_then(Expression::fixed).filter(|name| !name.is_empty());
                let Some(name) = name.filter(|_| is_broadcast && node.is_at(Position::Start)) else { continue };
                if !starts.insert((node.process, node.parent, event.trigger == Trigger::Message, name)) {
                    let problem = tr!("waits for \"{name}\", as another start event does; keep only one", name);
                    faults.add(part, problem).about(name);
                }
            }
        }
    }
}

/// With whether the engine refuses it or fails on it.
fn problem(engine: Engine, part: &Part<'_>, node: &Node, event: &EventDefinition) -> Option<(String, bool)> {
    let is_named = event.name.as_ref().is_some_and(|name| !name.text.is_empty());
    let is_empty = |value: &Value| matches!(value, Value::Expression(it) if it.text.is_empty());
    let problem = match event.trigger {
        Trigger::Message => return message(engine, part, node, event),
        Trigger::Signal if event.name.is_none() => tr!("refers to no signal; choose one"),
        Trigger::Signal if !is_named => tr!("refers to a signal without a name; give it one"),
        Trigger::Error if node.is_throwing() && !is_named => tr!("throws an error without a code; give it one"),
        // Flowable falls back on the escalation's id.
        Trigger::Escalation if node.is_throwing() && !is_named && engine != Engine::Flowable => {
            tr!("throws an escalation without a code; give it one")
        }
        Trigger::Conditional if event.condition.as_ref().is_none_or(is_empty) => tr!("has no condition; write one"),
        _ => return None,
    };
    Some((problem, true))
}

fn message(engine: Engine, part: &Part<'_>, node: &Node, event: &EventDefinition) -> Option<(String, bool)> {
    let (is_sent, implementation) = (!node.messages_sent().is_empty(), &part.instructions.implementation);
    let starts_process = node.is_at(Position::Start) && node.parent.is_none();
    Some(match &event.name {
        // It is the implementation that sends, and the message is only there to be read.
        _ if is_sent && (implementation.is_some() || node.event().is_none()) => return None,
        // A connector brings its own subscription.
        _ if matches!(implementation, Some(Implementation::BuiltIn(_))) => return None,
        None if is_sent => {
            (tr!("has neither a message nor an implementation, so it sends nothing; give it both"), true)
        }
        // These engines can also wake a receive task by its execution's id.
        None if node.event().is_none() && engine != Engine::Camunda8 => return None,
        None => (
            tr!("refers to no message, so none can reach it; choose one"),
            !starts_process || engine != Engine::Flowable,
        ),
        Some(name) if name.text.is_empty() => (tr!("refers to a message without a name; give it one"), true),
        Some(_) if is_sent => {
            (tr!("has no implementation, so it sends nothing; give it one"), engine == Engine::Camunda8)
        }
        Some(name) if starts_process && name.language == Language::Juel && engine == Engine::Camunda7 => {
            (tr!("computes the name of its message, which the start of a process cannot do; use a fixed name"), true)
        }
        Some(_) if engine == Engine::Camunda8 && !starts_process => {
            let has_key = event.correlation_key.as_ref().is_some_and(|key| !key.text.is_empty());
            (!has_key).then(|| (tr!("waits for a message without a correlation key; give the message one"), true))?
        }
        Some(_) => return None,
    })
}
