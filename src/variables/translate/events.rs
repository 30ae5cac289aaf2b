//! Events, gateways and sequence flows: what happens in an instant.

use super::activities::Body;
use super::author::{Author, Stance};
use super::units::Unit;
use crate::bpmn::{FlowId, Position, Trigger};
use crate::engine::{Engine, EventDefinition, Expression, Instructions, Value};
use crate::variables::program::{Action, Actor, Kind, Names, Need, Purpose};

impl<'a> Author<'_, 'a> {
    /// An event or a gateway.
    pub fn instant(mut self, bodies: &[Body]) -> Vec<Action> {
        let (unit, told) = (self.unit, self.told);
        let is_in_process = unit.owner.is_none_or(|owner| self.units[owner].is_call());
        self.actions.extend(told.is_async_before.then_some(Action::Wait));
        self.inputs();
        if unit.node.is_at(Position::Start) && is_in_process {
            self.begin();
        } else if unit.node.is_throwing() {
            self.throw();
        } else if unit.node.event().is_some() {
            self.catch(bodies);
        }
        told.sets.iter().for_each(|set| self.write(&set.name, Purpose::Implied, &set.location));
        self.listeners(&told.listeners, |it| it.event == "start");
        self.leave();
        if is_in_process && unit.node.is_at(Position::End) {
            self.end();
        }
        self.actions
    }

    fn process(&self) -> &'a Instructions {
        &self.executable.processes[self.unit.node.process]
    }

    fn begin(&mut self) {
        if self.unit.owner.is_none() {
            self.with(self.producing(), Self::starters);
        }
        let process = self.process();
        self.within(self.unit.outer, |author| {
            process.sets.iter().for_each(|set| author.write(&set.name, Purpose::Implied, &set.location));
            author.listeners(&process.listeners, |it| it.event == "start");
        });
    }

    fn end(&mut self) {
        // Other paths may still be running, so this is not yet the moment that the listeners see.
        let (process, stance) =
            (self.process(), Stance { scope: self.unit.outer, need: Need::Optional, ..self.stance });
        self.with(stance, |author| author.listeners(&process.listeners, |it| it.event == "end"));
        if self.unit.owner.is_none() && self.is_called() {
            self.add(Names::ALL, Kind::MAY_READ, (self.unit.outer, false), &self.location());
        }
    }

    fn throw(&mut self) {
        for event in &self.told.events {
            event.name.iter().for_each(|name| self.expression(name));
            event.payload.mappings.iter().for_each(|mapping| self.sources(mapping));
            if event.payload.all {
                self.add(Names::ALL, Kind::MAY_READ, (self.stance.scope, false), &event.location);
            }
        }
        self.with(self.producing(), |author| {
            author.implementation();
            author.results();
        });
    }

    fn catch(&mut self, bodies: &[Body]) {
        let (node, events) = (self.unit.node, &self.told.events);
        let is_fault = node.catches(Trigger::Error) || node.catches(Trigger::Escalation);
        if !node.is_at(Position::Boundary) {
            events.iter().for_each(|event| self.subscription(event));
        }
        if !is_fault && !events.is_empty() {
            self.actions.push(Action::Wait);
        }
        for condition in events.iter().flat_map(|event| &event.condition) {
            self.needing(Need::Optional, |author| author.value(condition));
        }
        self.with(self.producing(), |author| {
            author.cut_short(bodies, is_fault);
            if node.catches(Trigger::Message) || node.catches(Trigger::Signal) {
                author.payload();
            } else if is_fault && author.is_on(Engine::Camunda8) {
                author.thrown_payload();
            }
            author.results();
        });
    }

    /// What the engine evaluates in order to wait for an event.
    pub fn subscription(&mut self, event: &EventDefinition) {
        let time = event.time.iter().map(|(_, time)| time);
        event.name.iter().chain(&event.correlation_key).chain(time).for_each(|it| self.expression(it));
    }

    /// Whatever the activities that this event watches over may have written by now. Where the throwing of an error
    /// is out of sight, the code is trusted to have set what the handler needs.
    fn cut_short(&mut self, bodies: &[Body], is_fault: bool) {
        let (units, own) = (self.units, self.unit);
        let siblings = |owner: Option<usize>| (0..units.len()).filter(move |&step| units[step].owner == owner);
        let is_here = |unit: &Unit<'_>| unit.node.process == own.node.process;
        let mut watched: Vec<usize> = match (own.node.event().and_then(|event| event.host), own.owner) {
            (Some(host), owner) => {
                siblings(owner).filter(|&it| std::ptr::eq(units[it].node, &own.document[host])).collect()
            }
            (None, Some(handler)) if is_fault => {
                siblings(units[handler].owner).filter(|&it| it != handler && is_here(&units[it])).collect()
            }
            (None, _) => Vec::new(),
        };
        let error = self.told.events.iter().find(|event| event.trigger == Trigger::Error);
        let caught = error.map(|error| error.name.as_ref().and_then(Expression::fixed).filter(|it| !it.is_empty()));
        while let Some(step) = watched.pop() {
            let (unit, body) = (&self.units[step], &bodies[step]);
            if is_fault && !unit.is_call() {
                watched.extend(&unit.contents);
            }
            if body.can_be_cut_short {
                self.actions.extend(body.handing_back.clone().filter(|_| is_fault));
                let before_error = caught.and_then(|code| body.errors.written_before(code));
                // Otherwise it may have run to its end, before another instance or activity threw.
                let is_sole_thrower = own.node.event().and_then(|event| event.host).is_some_and(|host| {
                    std::ptr::eq(unit.node, &own.document[host])
                        && unit.told.is_some_and(|(_, told)| told.multi_instance.is_none())
                });
                for site in body.sites.clone() {
                    let write = Some(&self.program.sites[site]).filter(|it| matches!(it.kind, Kind::Write(_)));
                    let name = write.and_then(|it| it.names.one()).filter(|_| body.work.contains(&site));
                    match before_error.as_ref().zip(name).map(|(written, name)| written.get(name)) {
                        None => self.may_have_happened(site, is_fault),
                        Some(None) if is_sole_thrower => {}
                        Some(is_certain) => self.may_have_happened(site, is_certain == Some(&true)),
                    }
                }
            }
        }
    }

    fn may_have_happened(&mut self, id: usize, trusted: bool) {
        let site = self.program.sites[id].clone();
        let is_kept =
            !site.is_local || self.is_on(Engine::Camunda8) || self.program.scopes[site.scope].parent.is_none();
        match site.kind {
            Kind::Write(_) if is_kept => {
                self.actions.push(Action::Perhaps { write: id, scope: self.stance.scope, trusted });
            }
            Kind::Supply(..) => self.add(site.names, site.kind, self.target(), &site.location),
            _ => {}
        }
    }

    /// A flow out of the unit. Its condition is evaluated, and holds.
    pub fn flow(mut self, id: FlowId) -> Vec<Action> {
        let (flow, told) = (&self.unit.document[id], &self.executable.flows[id.0]);
        let conditions = |id: &FlowId| match &self.executable.flows[id.0].condition {
            Some(Value::Expression(condition)) => Some(condition),
            _ => None,
        };
        let implied: Vec<_> = match flow.is_default {
            true => self.unit.node.outgoing.iter().filter_map(conditions).flat_map(|it| &it.implies_set[0]).collect(),
            false => conditions(&id).into_iter().flat_map(|it| &it.implies_set[1]).collect(),
        };
        if told.condition.is_none() && told.listeners.is_empty() && implied.is_empty() {
            return Vec::new();
        }
        let source = &self.program.actors[self.actor];
        let name = match flow.element.label.trim() {
            "" => tr!("a flow out of {source}", source = source.name),
            label => tr!("the flow \"{label}\" out of {source}", label, source = source.name),
        };
        self.actor = self.program.add_actor(Actor {
            id: flow.element.id.clone(),
            label: flow.element.label.clone(),
            name,
            location: self.unit.document.location(&flow.element),
            is_entry: false,
            rank: source.rank,
            called_by: source.called_by,
            properties: told.property_values(),
        });
        self.stance =
            Stance { scope: self.unit.outer, is_declared: self.declared(&flow.element.id).is_some(), ..self.stance };
        told.condition.iter().filter(|_| !flow.is_default).for_each(|condition| self.value(condition));
        for name in implied {
            self.add(Names::of(name), Kind::Present, (self.unit.outer, false), &self.location());
        }
        self.listeners(&told.listeners, |_| true);
        self.declaration();
        self.actions
    }
}
