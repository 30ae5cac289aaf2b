//! The order in which an engine works through an activity.

use std::ops::Range;

use super::author::{Author, Stance};
use super::errors::Errors;
use crate::bpmn::Position;
use crate::code::Role;
use crate::engine::{Call, Engine, Implementation, Listener};
use crate::variables::program::{Action, Kind, Names, Need, Purpose, SiteId, Supplier};

/// What an activity may have done if it is cut short.
#[derive(Clone, Default)]
pub(super) struct Body {
    pub sites: Range<SiteId>,
    /// The sites of its implementation and result, and the errors that are thrown among them.
    pub work: Range<SiteId>,
    pub errors: Errors,
    /// How a call hands back all variables when an error ends it.
    pub handing_back: Option<Action>,
    pub can_be_cut_short: bool,
}

impl Author<'_, '_> {
    /// The actions as it starts, and those as it finishes.
    pub fn activity(mut self) -> ([Vec<Action>; 2], Body) {
        self.enter();
        let start = std::mem::take(&mut self.actions);
        self.errors = Errors::default();
        let (first, mut body) = (self.program.sites.len(), Body::default());
        self.with(self.producing(), |author| {
            author.perform();
            body.handing_back = author.told.call.as_ref().and_then(|call| author.come_back(call));
        });
        body.sites = first..self.program.sites.len();
        // A user task's code is that of its listeners, which run after its form has written.
        if self.told.implementation.is_some() {
            (body.work, body.errors) = (body.sites.clone(), std::mem::take(&mut self.errors));
        }
        self.leave();
        // Camunda 7 maps outputs even when the activity is interrupted.
        if self.is_on(Engine::Camunda7) {
            body.sites.end = self.program.sites.len();
        }
        ([start, self.actions], body)
    }

    /// The stance of whatever yields the element's results.
    pub fn producing(&self) -> Stance {
        Stance { keeps_writes: self.is_on(Engine::Camunda8) && !self.told.outputs.is_empty(), ..self.stance }
    }

    fn enter(&mut self) {
        let (unit, told) = (self.unit, self.told);
        self.actions.extend(told.is_async_before.then_some(Action::Wait));
        // The start event of an event subprocess has fired already, and its variables must stay.
        self.actions.extend((!unit.node.is_event_subprocess()).then_some(Action::Clear(unit.own)));
        if let Some(repeats) = &told.multi_instance {
            self.actions.push(Action::Clear(unit.each));
            self.within(unit.outer, |author| repeats.extent.iter().for_each(|it| author.expression(it)));
            for local in repeats.locals.iter().chain(&repeats.collected) {
                self.write_local(&local.name, Purpose::Implied, unit.each, &local.location);
            }
        }
        self.inputs();
        self.listeners(&told.listeners, |it| !it.on_task && it.event == "start");
        told.expressions.iter().for_each(|expression| self.expression(expression));
        self.listeners(&told.listeners, |it| it.on_task && !is_completion(it) && !is_exception(it));
        told.sets.iter().for_each(|set| self.write(&set.name, Purpose::Implied, &set.location));
        self.arm_boundaries();
        if let Some(call) = &told.call {
            self.call(call);
        } else if !unit.contents.is_empty() && told.implementation.is_some() {
            // A worker steers this ad-hoc subprocess, and gives its activities their variables.
            self.implementation();
        }
    }

    /// Their timers and keys are evaluated as the activity starts.
    fn arm_boundaries(&mut self) {
        let boundaries = self.unit.node.boundaries.iter().map(|id| &self.executable.nodes[id.0]);
        for event in boundaries.flat_map(|boundary| &boundary.events).collect::<Vec<_>>() {
            self.subscription(event);
        }
    }

    fn perform(&mut self) {
        let told = self.told;
        told.events.iter().for_each(|event| self.subscription(event));
        let is_external = matches!(told.implementation, Some(Implementation::External(_)));
        let waits = is_external || ["userTask", "receiveTask"].contains(&told.tag.as_str());
        self.actions.extend(waits.then_some(Action::Wait));
        match told.tag.as_str() {
            "userTask" => self.user_task(),
            "receiveTask" => self.payload(),
            "serviceTask" | "sendTask" | "businessRuleTask" | "scriptTask" if told.implementation.is_none() => {
                self.unseen(
                    Supplier::Outsider,
                    tr!("{task} has no implementation", task = self.name()),
                    &self.location(),
                );
            }
            _ if self.unit.contents.is_empty() => self.implementation(),
            _ => {}
        }
        self.results();
        self.listeners(&told.listeners, |it| it.on_task && is_completion(it));
        // These may run at any time while the task is open, or never.
        if told.listeners.iter().any(is_exception) {
            self.needing(Need::Optional, |author| {
                author.one_of([true, false], |author, runs| {
                    author.listeners(&told.listeners, |it| runs && is_exception(it))
                });
            });
        }
    }

    pub fn leave(&mut self) {
        let (unit, told) = (self.unit, self.told);
        let maps_first = self.is_on(Engine::Camunda8);
        if maps_first {
            self.outputs();
        }
        self.listeners(&told.listeners, |it| !it.on_task && it.event == "end");
        if !maps_first {
            self.outputs();
        }
        if let Some(repeats) = &told.multi_instance {
            self.within(if maps_first { unit.own } else { unit.each }, |author| {
                repeats.after_each.iter().for_each(|it| author.expression(it));
                repeats.collected.iter().for_each(|it| author.read(&it.name, Need::Optional, &it.location));
            });
            for collection in &repeats.collections {
                self.within(unit.outer, |author| {
                    author.write(&collection.name, Purpose::Implied, &collection.location)
                });
            }
            self.actions.push(Action::Clear(unit.each));
        }
        self.actions.push(Action::Clear(unit.own));
        self.actions.extend(told.is_async_after.then_some(Action::Wait));
    }

    /// Whether the inside of the called process is followed.
    fn sees_callee(&self) -> bool {
        let mut contents = self.unit.contents.iter().map(|&step| &self.units[step]);
        contents.any(|unit| unit.told.is_some() && unit.node.is_at(Position::Start))
    }

    fn call(&mut self, call: &Call) {
        let (own, inner) = (self.unit.own, self.unit.inner);
        call.process.iter().for_each(|process| self.expression(process));
        self.actions.push(Action::Clear(inner));
        self.actions.extend(call.inward.all.then_some(Action::PassIn {
            from: own,
            only_local: call.inward.all_is_local,
            to: inner,
        }));
        for mapping in &call.inward.mappings {
            self.sources(mapping);
            self.write_local(&mapping.target.name, Purpose::Intended, inner, &mapping.target.location);
        }
        if let Some(mapper) = &call.mapper {
            let first = self.program.sites.len();
            self.run(mapper, &[], Role::MapInput, None);
            // What an unseen mapper sets on the way in is the callee's.
            let supplies = self.program.sites[first..].iter_mut().filter(|site| matches!(site.kind, Kind::Supply(..)));
            supplies.for_each(|site| site.scope = inner);
        }
        if self.sees_callee() {
            self.within(inner, Self::set_from_outside);
        } else {
            let process = call.process.as_ref().map_or("", |process| &process.text);
            let reason = tr!("{call} calls `{process}`, whose model is not at hand", call = self.name(), process);
            self.within(inner, |author| {
                author.unseen_reader(&author.location());
                author.unseen_writer(Names::ALL, Supplier::Outsider, reason, &author.location());
                author.declaration();
            });
        }
    }

    /// Returns the action that hands back all variables, if there is one.
    fn come_back(&mut self, call: &Call) -> Option<Action> {
        let (own, inner) = (self.unit.own, self.unit.inner);
        let all =
            call.outward.all.then_some(Action::PassOut { from: inner, to: own, only_local: call.outward.all_is_local });
        self.actions.extend(all.clone());
        // A variable that is named here is what the unseen callee is there to set.
        let need = if self.sees_callee() { Need::Expected } else { Need::Optional };
        for mapping in &call.outward.mappings {
            self.with(Stance { scope: inner, need, ..self.stance }, |author| author.sources(mapping));
            self.write(&mapping.target.name, Purpose::Intended, &mapping.target.location);
        }
        call.mapper.iter().for_each(|mapper| self.run(mapper, &[], Role::MapOutput, None));
        self.actions.push(Action::Clear(inner));
        all
    }
}

fn is_completion(listener: &Listener) -> bool {
    ["complete", "completing"].contains(&listener.event.as_str())
}

fn is_exception(listener: &Listener) -> bool {
    ["delete", "timeout", "update", "updating", "canceling"].contains(&listener.event.as_str())
}
