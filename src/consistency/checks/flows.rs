//! Whether the engine can tell which sequence flows to take.

use itertools::Itertools;

use crate::bpmn::{Gateway, Node, SequenceFlow};
use crate::consistency::{Application, Check, Faults, Level, Options, Part, Place};
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Value};

pub struct Flows;

type Exit<'p> = (&'p Part<'p>, &'p SequenceFlow);

impl Check for Flows {
    const NAME: &str = "consistency/flows";
    const LEVEL: Level = Level::Violation;

    fn new(_: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self)
    }

    fn demand() -> Option<String> {
        Some(tr!("No sequence flow is drawn twice, and every branch has a condition or is the default."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        for (part, node) in application.nodes() {
            let exit = |&id| Some((application.part(Place::Flow(id))?, &application.document[id]));
            let exits = node.outgoing.iter().filter_map(exit).collect_vec();
            duplicates(application, part, &exits, faults);
            // The conditions after these gateways are never evaluated.
            if !matches!(node.gateway(), Some(Gateway::Parallel | Gateway::EventBased { .. })) {
                exits.iter().for_each(|exit| condition(application.engine, part, node, exit, faults));
                bare_branches(application.engine, part, node, &exits, faults);
            }
        }
    }
}

fn condition_text<'p>(flow: &Part<'p>) -> Option<&'p str> {
    flow.instructions.condition.as_ref().map(|condition| match condition {
        Value::Expression(expression) => expression.text.as_str(),
        Value::Script(script) => script.resource.as_ref().map_or(&script.text, |file| &file.text),
    })
}

fn duplicates(application: &Application<'_>, source: &Part<'_>, exits: &[Exit<'_>], faults: &mut Faults) {
    // Bare branches of a decision are reported as that, and their labels tell them apart.
    let is_decision = source.node().is_some_and(|node| node.gateway() == Some(Gateway::Exclusive));
    let twins = exits.iter().duplicates_by(|(part, flow)| {
        (flow.target, flow.is_default, condition_text(part), is_decision.then_some(&flow.element.label))
    });
    for (part, target) in twins.filter_map(|(part, flow)| Some((part, flow.target?))) {
        let (from, to) = (source.description(), application.document[target].description());
        faults.add(
            part,
            tr!("repeats another flow from {from} to {to}, and may be hidden under it; delete one", from, to),
        );
    }
}

fn condition(engine: Engine, source: &Part<'_>, node: &Node, (part, flow): &Exit<'_>, faults: &mut Faults) {
    let Some(Value::Expression(condition)) = &part.instructions.condition else { return };
    let (from, example) = (source.description(), if engine == Engine::Camunda8 { "=approved" } else { "${approved}" });
    let problem = match condition.fixed() {
        // Only Camunda 7 minds a condition on the default flow.
        _ if flow.is_default && engine != Engine::Camunda7 => return,
        _ if flow.is_default && node.gateway() == Some(Gateway::Exclusive) => {
            tr!("is the default of {from} and also has a condition; remove one of the two", from)
        }
        _ if flow.is_default => return,
        Some("") if engine == Engine::Flowable => return,
        Some("") => tr!("from {from} has an empty condition; write one or remove it", from),
        Some(text) => tr!("has the plain text \"{text}\" as its condition; write it like {example}", text, example),
        None => return,
    };
    faults.add(part, problem).at(&condition.location);
}

fn bare_branches(engine: Engine, gateway: &Part<'_>, node: &Node, exits: &[Exit<'_>], faults: &mut Faults) {
    // The other engines always take a bare branch of an inclusive gateway.
    let chooses = node.gateway() == Some(Gateway::Exclusive)
        || node.gateway() == Some(Gateway::Inclusive) && engine == Engine::Camunda8;
    let is_bare = |(part, flow): &&Exit<'_>| {
        !flow.is_default && condition_text(part).is_none_or(|text| text.is_empty() && engine == Engine::Flowable)
    };
    let bare = exits.iter().filter(is_bare).collect_vec();
    // They also let one bare branch stand in for the default, though Flowable takes it as soon as it comes to it.
    let stands_in = engine != Engine::Camunda8 && bare.len() == 1 && exits.iter().all(|(_, flow)| !flow.is_default);
    for (part, _) in bare.iter().filter(|_| chooses && exits.len() > 1) {
        let from = gateway.description();
        let problem = tr!("from {from} has no condition and is not the default; make it one or the other", from);
        faults.add(part, problem).certain(!stands_in);
    }
}
