//! Events that wait: start events, intermediate catches and boundary events.

use super::assumptions::Assumed;
use super::builder::Builder;
use super::messages::or_at_once;
use super::part::{Part, product};
use super::places::{Area, Role};
use super::plan::{ScopeId, UnitId};
use crate::bpmn::{ActivityKind, Definition, Position, Trigger};
use crate::machine::{Guard, PlaceId};

impl Builder<'_> {
    pub fn catch_event(&mut self, unit: UnitId) {
        let onwards = match self.plan.listens_for(unit) {
            Some(_) => Part::giving(self.place(unit, Role::Pending)),
            None => self.leaving(unit),
        };
        let firing = onwards.and(&self.sending(unit)).by(self.step(unit));
        let needs_all = self.plan[unit].node.event().is_some_and(|event| event.needs_all);
        let cues = if needs_all { self.joint_cues(unit) } else { self.cues(unit) };
        let mut is_thrown_at = self.is_thrown_at(unit);
        for arrival in self.arrivals(unit, &cues) {
            if self.hears_signal(&arrival) {
                let caught = self.place(unit, Role::Caught);
                self.add_hearing(arrival.give(caught));
                is_thrown_at = true;
            } else {
                self.add(arrival.and(&firing));
            }
        }
        if is_thrown_at {
            let caught = self.place(unit, Role::Caught);
            self.add(firing.take(caught));
        }
    }

    /// Whether an error, escalation, cancellation or compensation of the model can come to this event.
    fn is_thrown_at(&self, unit: UnitId) -> bool {
        let node = self.plan[unit].node;
        let watches_scope = self.plan[unit].host.is_some_and(|host| self.plan[host].inner.is_some())
            || self.plan.listens_for(unit).is_some();
        let is_compensated = self.plan[unit].host.is_some_and(|host| self.compensable.contains(&host));
        let catches_fault =
            [Trigger::Error, Trigger::Escalation, Trigger::Cancel].into_iter().any(|it| node.catches(it));
        (watches_scope && catches_fault) || (is_compensated && node.catches(Trigger::Compensation))
    }

    /// What can make the event fire, apart from a throw that seeks it out. Any one will do.
    fn cues(&mut self, unit: UnitId) -> Vec<Part> {
        let definitions = self.plan[unit].node.definitions();
        let mut cues = self.receipts(unit);
        // A message flow into an event of another kind says what the event really waits for.
        if definitions.len() > 1 || cues.is_empty() {
            cues.extend(definitions.iter().filter_map(|definition| self.cue(unit, definition)));
        }
        if definitions.is_empty() && cues.is_empty() {
            let is_armed = self.plan[unit].host.is_some() || self.plan.listens_for(unit).is_some();
            cues.push(if is_armed { Part::outside() } else { Part::default() });
        }
        cues
    }

    /// The cues of a parallel multiple event, which needs all its triggers.
    fn joint_cues(&mut self, unit: UnitId) -> Vec<Part> {
        let node = self.plan[unit].node;
        let mut cues = or_at_once(self.receipts(unit));
        if node.messages_awaited().len() > 1 {
            cues = vec![cues.iter().fold(Part::default(), Part::and)];
        }
        for definition in node.definitions() {
            if let Some(cue) = self.cue(unit, definition) {
                let cue = if self.hears_signal(&cue) { self.remembered(unit, cue) } else { cue };
                cues = product(&cues, &[cue]);
            }
        }
        cues
    }

    fn cue(&mut self, unit: UnitId, definition: &Definition) -> Option<Part> {
        let (node, host) = (self.plan[unit].node, self.plan[unit].host);
        match definition.trigger {
            Trigger::Message => None,
            Trigger::Signal => Some(self.signal_cue(unit, &definition.subject)),
            Trigger::Timer | Trigger::Conditional => {
                self.assume(Assumed::FiresAnyTime, unit);
                let is_awaited = definition.trigger == Trigger::Timer || node.is_at(Position::Catch);
                Some(if is_awaited { Part::default() } else { Part::outside() })
            }
            Trigger::Error | Trigger::Escalation | Trigger::Cancel => {
                if host.is_some_and(|host| self.plan[host].inner.is_some()) {
                    return None;
                }
                let mut cue = Part::outside();
                if let Some(subprocess) = self.plan.listens_for(unit) {
                    let tasks = self.sources_of(definition.trigger, self.plan[subprocess].scope);
                    let running = tasks.into_iter().map(|task| self.place(task, Role::Running)).collect();
                    cue = cue.when(Guard::Occupied(self.zone_of(running)?));
                }
                self.assume(Assumed::TasksMayFail, unit);
                Some(cue)
            }
            Trigger::Compensation => host.is_none().then(Part::default),
            Trigger::Link | Trigger::Terminate => Some(Part::default()),
        }
    }

    pub fn find_fallible(&mut self) {
        for scope in (0..self.plan.scopes.len()).map(ScopeId::new) {
            for listener in self.listeners_in(scope) {
                for definition in self.plan[listener].node.definitions() {
                    self.fallible.extend(self.sources_of(definition.trigger, scope));
                }
            }
        }
    }

    /// The activities in a scope whose insides are not shown and may raise this. Any of them can fail, but only a
    /// process can escalate.
    fn sources_of(&self, trigger: Trigger, scope: ScopeId) -> Vec<UnitId> {
        let mut sources = Vec::new();
        for &unit in &self.plan[scope].units {
            let node = self.plan[unit].node;
            let is_process = self.plan.is_call(unit) || node.is(&ActivityKind::Subprocess);
            let can_raise = trigger == Trigger::Error || (trigger == Trigger::Escalation && is_process);
            match self.plan[unit].inner {
                _ if node.activity().is_none() || self.plan.interrupts_parent(unit) => {}
                Some(inner) => sources.extend(self.sources_of(trigger, inner)),
                None => sources.extend(can_raise.then_some(unit)),
            }
        }
        sources
    }

    /// When a boundary event can fire, and what that does to its host.
    pub fn on_boundary(&mut self, boundary: UnitId, host: UnitId) -> Vec<Part> {
        let during = Part::default().when(self.still_runs(host));
        if !self.plan.interrupts(boundary) {
            return vec![during.take(self.place(boundary, Role::Armed))];
        }
        let contents = self.plan[host].inner.map(|inner| self.zone(Area::Contents(inner)));
        let ending = during.clear(contents).and(&self.disarming(host));
        self.states(host).into_iter().map(|state| ending.clone().take(state)).collect()
    }

    /// The flags that let each non-interrupting one among `catchers` fire once.
    pub fn armed_flags(&mut self, catchers: &[UnitId]) -> Vec<PlaceId> {
        let mut flags = Vec::new();
        for &catcher in catchers {
            if !self.plan.interrupts(catcher) && !self.cues(catcher).is_empty() {
                self.assume(Assumed::NonInterruptingOnce, catcher);
                flags.push(self.place(catcher, Role::Armed));
            }
        }
        flags
    }

    /// Removes the flags that are left when an activity ends.
    pub fn disarming(&mut self, activity: UnitId) -> Part {
        let mut catchers = self.plan[activity].inner.map(|inner| self.listeners_in(inner)).unwrap_or_default();
        catchers.extend(&self.plan[activity].boundaries);
        let flags = self.armed_flags(&catchers);
        Part::default().clear(self.zone_of(flags))
    }
}
