//! The steps of a model: its labels, with what lanes, pools, message flows and data add to them.

use itertools::Itertools;

use super::builder::Builder;
use super::plan::{ChannelId, EdgeId, Plan, Unit, UnitId};
use crate::bpmn::{Datum, Endpoint, Gateway, Node, NodeKind, Subject, Trigger};
use crate::language::{Form, Setting, Wording, yes_or_no};
use crate::machine::{Step, StepId, StepKind};

impl Builder<'_> {
    pub fn add_step(&mut self, unit: UnitId) {
        let Unit { document, node, .. } = self.plan[unit];
        let is_link = node.subjects(Trigger::Link).next().is_some();
        let (kind, form) = match node.kind {
            NodeKind::Activity(_) => (StepKind::Action, Form::Activity),
            NodeKind::Event(_) if is_link => (StepKind::Event, Form::Caption),
            NodeKind::Event(_) => (StepKind::Event, Form::Event),
            NodeKind::Gateway(_) => (StepKind::Gateway, Form::Caption),
        };
        let (pool, label) = (self.plan.pool(unit), &node.element.label);
        self.step_pools.push(pool);
        self.steps[unit.index()] = self.machine.add_step(Step {
            element: node.element.id.clone(),
            label: label.clone(),
            location: document.location(&node.element),
            kind,
            wording: Wording { text: label.clone(), form, passage: pool as u32, setting: setting(self.plan, unit) },
            doubt: None,
        });
    }

    /// The step of choosing an edge out of `unit`, if the edge has a label or answers a question.
    pub fn add_branch(&mut self, unit: UnitId, edge: EdgeId) -> Option<StepId> {
        let (Unit { document, node, outs, .. }, flow) = (&self.plan[unit], self.plan[edge].flow?);
        let question = if node.gateway().is_some() && outs.len() > 1 { node.element.label.as_str() } else { "" };
        let label = [question, &flow.element.label].into_iter().filter(|words| !words.is_empty()).join(" ");
        if label.is_empty() {
            return None;
        }
        let answer = implied_answer(self.plan, unit, edge).filter(|_| flow.element.label.is_empty());
        let pool = self.plan.pool(unit);
        self.step_pools.push(pool);
        Some(self.machine.add_step(Step {
            element: flow.element.id.clone(),
            label,
            location: document.location(&flow.element),
            kind: StepKind::Branch,
            wording: Wording {
                text: answer.unwrap_or(&flow.element.label).to_owned(),
                form: Form::Answer { question: question.to_owned() },
                passage: pool as u32,
                setting: performer(self.plan, unit),
            },
            doubt: None,
        }))
    }
}

/// Of the two exits of a decision, the one opposite a plain yes is a no, and the reverse.
fn implied_answer(plan: &Plan<'_>, unit: UnitId, edge: EdgeId) -> Option<&'static str> {
    let Unit { node, outs, .. } = &plan[unit];
    let is_decision = matches!(node.gateway(), Some(Gateway::Exclusive));
    let other = outs.iter().filter(|&&other| is_decision && other != edge).exactly_one().ok()?;
    Some(if yes_or_no(&plan[*other].flow?.element.label)? { "no" } else { "yes" })
}

/// What has no lane or pool of its own takes that of its host, its subprocess or its caller.
fn performer(plan: &Plan<'_>, unit: UnitId) -> Setting {
    let outwards = || [unit].into_iter().chain(plan[unit].host).chain(plan.owners(unit)).map(|unit| &plan[unit]);
    let pools = outwards().filter_map(|Unit { document, node, .. }| {
        let participant = &document.participants[document.processes[node.process].participant?];
        Some(&participant.element.label).filter(|label| !label.is_empty())
    });
    let role = outwards().find_map(|unit| unit.node.lane.clone());
    Setting { role, pool: pools.last().cloned(), ..Setting::default() }
}

fn setting(plan: &Plan<'_>, unit: UnitId) -> Setting {
    let Unit { node, sends, receives, .. } = &plan[unit];
    let party = |end: Endpoint| plan.document.participant_at(end).map(|pool| pool.element.label.clone());
    let recipients = sends.iter().filter_map(|&channel| match plan[channel].flow {
        Some(flow) => party(flow.target),
        None => performer(plan, *plan[channel].receivers.first()?).pool,
    });
    let senders = receives.iter().filter_map(|&channel| match plan[channel].flow {
        Some(flow) => party(flow.source),
        None => performer(plan, *plan[channel].senders.first()?).pool,
    });
    let messages = |channels: &[ChannelId], own: fn(&Node) -> Vec<&Subject>| {
        let drawn = names(channels.iter().map(|&channel| plan[channel].name.to_owned()));
        if drawn.is_empty() { names(own(node).into_iter().map(|message| message.name.clone())) } else { drawn }
    };
    let data = |list: &[Datum], wanted: fn(&Datum) -> bool| {
        names(list.iter().filter(|datum| wanted(datum)).map(|datum| datum.name.clone()))
    };
    Setting {
        recipients: names(recipients),
        senders: names(senders),
        sent: messages(sends, Node::messages_sent),
        received: messages(receives, Node::messages_awaited),
        reads: data(&node.reads, |_| true),
        writes: data(&node.writes, |datum| !datum.is_store),
        stores: data(&node.writes, |datum| datum.is_store),
        ..performer(plan, unit)
    }
}

fn names(all: impl Iterator<Item = String>) -> Vec<String> {
    all.filter(|name| !name.is_empty()).unique().collect()
}
