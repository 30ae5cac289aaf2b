//! Events that wait: start events, intermediate catches and boundary events.

use super::assumptions::Assumed;
use super::builder::Builder;
use super::messages::or_at_once;
use super::part::{Part, product};
use super::places::{Area, Role};
use super::plan::UnitId;
use crate::bpmn::{Definition, Position, Trigger};
use crate::machine::PlaceId;

impl Builder<'_> {
    pub fn catch_event(&mut self, unit: UnitId) {
        let onwards = match self.plan.listens_for(unit) {
            Some(_) => Part::giving(self.place(unit, Role::Pending)),
            None => self.leaving(unit),
        };
        let firing = onwards.and(&self.sending(unit)).by(self.step(unit));
        let node = self.plan[unit].node;
        if !node.is_at(Position::Start) || self.plan.listens_for(unit).is_some() {
            let (step, timer) = (self.step(unit), node.definitions().iter().find(|it| it.trigger == Trigger::Timer));
            self.machine.timers.extend(timer.map(|timer| (step, timer.time.clone())));
        }
        let needs_all = node.event().is_some_and(|event| event.needs_all);
        let cues = if needs_all { self.joint_cues(unit) } else { self.cues(unit) };
        let mut is_thrown_at = self.thrown_at.contains(&unit);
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
            Trigger::Error | Trigger::Escalation | Trigger::Cancel => self.unseen_fault(unit, definition.trigger),
            Trigger::Compensation => host.is_none().then(Part::default),
            Trigger::Link | Trigger::Terminate => Some(Part::default()),
        }
    }

    /// When a boundary event can fire, and what that does to its host.
    pub fn on_boundary(&mut self, boundary: UnitId, host: UnitId) -> Vec<Part> {
        let during = Part::default().when(self.still_runs(host));
        if !self.plan.interrupts(boundary) {
            return vec![during.and(&self.using_armed(boundary))];
        }
        let contents = self.plan[host].inner.map(|inner| self.zone(Area::Contents(inner)));
        let ending = during.clear(contents).and(&self.disarming(host));
        self.states(host).into_iter().map(|state| ending.clone().take(state)).collect()
    }

    /// What firing does to the flag of a non-interrupting event.
    pub fn using_armed(&mut self, catcher: UnitId) -> Part {
        let armed = self.place(catcher, Role::Armed);
        if self.conventions.repeat_events { Part::reading(armed) } else { Part::taking(armed) }
    }

    /// The flags that let each non-interrupting one among `catchers` fire once.
    pub fn armed_flags(&mut self, catchers: &[UnitId]) -> Vec<PlaceId> {
        let mut flags = Vec::new();
        for &catcher in catchers {
            if !self.plan.interrupts(catcher) && !self.cues(catcher).is_empty() {
                if !self.conventions.repeat_events {
                    self.assume(Assumed::NonInterruptingOnce, catcher);
                }
                flags.push(self.place(catcher, Role::Armed));
            }
        }
        flags
    }

    /// Removes the flags that are left when an activity ends.
    pub fn disarming(&mut self, activity: UnitId) -> Part {
        let mut catchers = self.plan[activity].inner.map(|inner| self.plan.listeners_in(inner)).unwrap_or_default();
        catchers.extend(&self.plan[activity].boundaries);
        let flags = self.armed_flags(&catchers);
        Part::default().clear(self.zone_of(flags))
    }
}
