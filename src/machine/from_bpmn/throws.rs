//! Events that act: end events and intermediate throws.

use super::assumptions::Assumed;
use super::builder::Builder;
use super::faults::{catchers, transaction};
use super::messages::or_at_once;
use super::part::{Mark, Part, product};
use super::places::{Area, Home, Role, Site};
use super::plan::UnitId;
use crate::bpmn::Trigger;

impl Builder<'_> {
    /// `ways` are the moves so far. An effect that must be waited for completes them, and carries on from a new place.
    pub fn throw_event(&mut self, unit: UnitId) {
        let node = self.plan[unit].node;
        let receipts = or_at_once(self.receipts(unit));
        let firing = self.sending(unit).by(self.step(unit));
        let mut ways = product(&self.arrivals(unit, &receipts), &[firing]);
        for signal in node.subjects(Trigger::Signal) {
            ways = self.broadcast(unit, signal, ways);
        }
        if node.throws(Trigger::Compensation) {
            ways = self.compensate(unit, self.home(Site::Body(unit)), ways);
        }
        if node.throws(Trigger::Cancel) {
            ways = self.cancel(unit, ways);
        }
        let outcomes = if node.throws(Trigger::Cancel) || node.throws(Trigger::Error) {
            self.caught_or_failed(unit)
        } else {
            self.escalation_and_exit(unit)
        };
        self.add_each(product(&ways, &outcomes), &Part::default());
    }

    fn escalation_and_exit(&mut self, unit: UnitId) -> Vec<Part> {
        let node = self.plan[unit].node;
        let onwards = match node.throws(Trigger::Terminate) {
            true => self.ending(unit).clear([self.zone(Area::Contents(self.plan[unit].scope))]),
            false => self.leaving(unit),
        };
        let catchers = catchers(self.plan, unit);
        if catchers.is_empty() {
            return vec![onwards];
        }
        let outcome = |catcher| match self.plan.interrupts(catcher) {
            true => self.reaching(catcher),
            false => self.reaching(catcher).and(&onwards),
        };
        catchers.into_iter().map(outcome).collect()
    }

    /// Empties the transaction and compensates it.
    fn cancel(&mut self, unit: UnitId, ways: Vec<Part>) -> Vec<Part> {
        let Some(scope) = transaction(self.plan, unit).and_then(|it| self.plan[it].inner) else { return ways };
        let emptying = Part::default().clear([self.zone(Area::Contents(scope))]);
        let home = Home { scope: Some(scope), ..self.beside(Site::Body(unit)) };
        self.compensate(unit, home, product(&ways, &[emptying]))
    }

    fn caught_or_failed(&mut self, unit: UnitId) -> Vec<Part> {
        let catchers = catchers(self.plan, unit);
        if catchers.is_empty() {
            self.assume(Assumed::UncaughtError, unit);
            let (_, pool) = self.plan.pools[self.plan.pool(unit)];
            return vec![Part::default().clear([self.zone(Area::Contents(pool))]).mark(Mark::Fails)];
        }
        catchers.iter().map(|&catcher| self.reaching(catcher)).collect()
    }

    /// Hands a token to a catcher, and empties what it guards if it interrupts.
    fn reaching(&mut self, catcher: UnitId) -> Part {
        let guarded = match self.plan[catcher].host {
            _ if !self.plan.interrupts(catcher) => Vec::new(),
            Some(host) => {
                let contents = self.plan[host].inner.map(Area::Contents);
                contents.into_iter().chain([Area::Sites(vec![Site::Body(host)])]).collect()
            }
            None => self.plan.owner(catcher).map(|it| Area::Contents(self.plan[it].scope)).into_iter().collect(),
        };
        Part::giving(self.place(catcher, Role::Caught)).clear(guarded.into_iter().map(|area| self.zone(area)))
    }
}
