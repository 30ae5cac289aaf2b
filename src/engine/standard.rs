//! Reads what BPMN itself defines, and hands the extensions to the engine's own reader.

use rustc_hash::FxHashMap;

use super::markup::{Tag, Written};
use super::{
    Engine, EventDefinition, Expression, Implementation, Instructions, MultiInstance, Property, Script, Value,
    embedded, passing, zeebe,
};
use crate::bpmn::Trigger;

pub(super) struct Reader<'a> {
    pub engine: Engine,
    /// Messages, signals, errors and escalations by id.
    declared: FxHashMap<&'a str, Tag<'a>>,
    /// The forms that a Camunda 8 process carries, by id.
    pub carried_forms: FxHashMap<&'a str, Tag<'a>>,
}

impl<'a> Reader<'a> {
    pub fn new(engine: Engine, root: Tag<'a>) -> Self {
        let with_id = |tag: Tag<'a>| Some((tag.get("id")?.text, tag));
        let forms = root.children().flat_map(|process| process.extensions("userTaskForm"));
        let declared = root.children().filter_map(with_id).collect();
        Self { engine, declared, carried_forms: forms.filter_map(with_id).collect() }
    }

    pub fn instructions(&self, tag: Tag<'a>) -> Instructions {
        let properties = tag.extensions("properties").flat_map(Tag::children);
        let mut read = Instructions {
            tag: tag.name().to_owned(),
            // Flowable deploys a process unless it is told not to.
            is_executable: tag
                .get("isExecutable")
                .map_or(self.engine == Engine::Flowable && tag.name() == "process", Written::is_true),
            condition: tag.child("conditionExpression").map(|condition| self.condition(condition)),
            events: std::iter::once(tag).chain(tag.children()).filter_map(|part| self.event(part)).collect(),
            multi_instance: tag.child("multiInstanceLoopCharacteristics").map(|it| self.multi_instance(it)),
            properties: properties.map(|it| property(it, "name")).collect(),
            ..Instructions::default()
        };
        let performers = tag.children().filter(|child| ["humanPerformer", "potentialOwner"].contains(&child.name()));
        let formulas = performers.flat_map(Tag::descendants).filter(|it| it.name() == "formalExpression");
        read.expressions.extend(formulas.map(|it| self.expression(it.text())));
        match self.engine {
            Engine::Camunda8 => zeebe::read(self, tag, &mut read),
            Engine::Camunda7 | Engine::Flowable => embedded::read(self, tag, &mut read),
        }
        read
    }

    pub fn expression(&self, written: Written<'_>) -> Expression {
        match self.engine {
            Engine::Camunda8 => Expression::zeebe(written.text, written.location()),
            Engine::Camunda7 | Engine::Flowable => Expression::juel(written.text, written.location()),
        }
    }

    /// A script in one of the two expression languages is read as an expression.
    pub fn script(&self, tag: Tag<'_>, language: Option<Written<'_>>, text: Written<'_>) -> Value {
        let language = language.map_or("", |language| language.text);
        let resource = tag.setting("resource").map(|resource| self.expression(resource));
        match language.to_lowercase().as_str() {
            "juel" if !text.text.is_empty() => Value::Expression(self.expression(text)),
            "feel" if !text.text.is_empty() => Value::Expression(Expression::feel(text.text, text.location())),
            _ => Value::Script(Script {
                language: language.to_owned(),
                text: text.text.to_owned(),
                resource,
                location: text.location(),
                stores_globals: tag.extended("autoStoreVariables").is_some_and(Written::is_true),
            }),
        }
    }

    fn condition(&self, tag: Tag<'_>) -> Value {
        let text = tag.text();
        // Modelling tools name XPath by its address whatever the text is.
        let language = tag.filled("language").filter(|it| self.engine == Engine::Camunda7 && !it.text.contains('/'));
        if language.is_some() && (!text.text.is_empty() || tag.extended("resource").is_some()) {
            self.script(tag, language, text)
        } else {
            Value::Expression(self.expression(text))
        }
    }

    fn event(&self, tag: Tag<'a>) -> Option<EventDefinition> {
        let (trigger, reference, name) = match tag.name() {
            "messageEventDefinition" | "receiveTask" => (Trigger::Message, "messageRef", "name"),
            "sendTask" if tag.filled("messageRef").is_some() => (Trigger::Message, "messageRef", "name"),
            "signalEventDefinition" => (Trigger::Signal, "signalRef", "name"),
            "errorEventDefinition" => (Trigger::Error, "errorRef", "errorCode"),
            "escalationEventDefinition" => (Trigger::Escalation, "escalationRef", "escalationCode"),
            "timerEventDefinition" => (Trigger::Timer, "", ""),
            "conditionalEventDefinition" => (Trigger::Conditional, "", ""),
            _ => return None,
        };
        let id = tag.filled(reference).and_then(|id| id.text.rsplit(':').next());
        let declared = id.and_then(|id| self.declared.get(id)).copied();
        let computed = tag.extended("messageExpression").or(tag.extended("signalExpression"));
        let key = declared.and_then(|message| message.extension("subscription")?.get("correlationKey"));
        let time = tag.children().find(|child| ["timeDate", "timeDuration", "timeCycle"].contains(&child.name()));
        Some(EventDefinition {
            trigger,
            name: computed.or(declared.map(|it| it.get_or_nothing(name))).map(|name| self.expression(name)),
            correlation_key: key.map(|key| self.expression(key)),
            time: time.map(|time| (time.name().to_owned(), self.expression(time.text()))),
            condition: tag.child("condition").map(|condition| self.condition(condition)),
            payload: passing::declared(self, tag, "in"),
            location: tag.location(),
        })
    }

    fn multi_instance(&self, tag: Tag<'_>) -> MultiInstance {
        let text_of = |name| Some(self.expression(tag.child(name)?.text().filled()?));
        let mut read = MultiInstance {
            is_sequential: tag.get("isSequential").is_some_and(Written::is_true),
            extent: Vec::from_iter(text_of("loopCardinality")),
            after_each: Vec::from_iter(text_of("completionCondition")),
            ..MultiInstance::default()
        };
        match self.engine {
            Engine::Camunda8 => zeebe::multi_instance(self, tag, &mut read),
            Engine::Camunda7 | Engine::Flowable => embedded::multi_instance(self, tag, &mut read),
        }
        read
    }
}

/// A tag that pairs the attribute `key` with a `value`.
pub(super) fn property(tag: Tag<'_>, key: &str) -> Property {
    let [name, value] = [key, "value"].map(|attribute| tag.get_or_nothing(attribute).text.to_owned());
    Property { name, value, location: tag.location() }
}

impl From<Value> for Implementation {
    fn from(value: Value) -> Self {
        match value {
            Value::Expression(expression) => Self::Expression(expression),
            Value::Script(script) => Self::Script(script),
        }
    }
}
