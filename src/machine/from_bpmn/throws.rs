//! Events that act: end events and intermediate throws.

use itertools::Itertools;

use super::assumptions::Assumed;
use super::builder::Builder;
use super::compensation::transaction;
use super::messages::or_at_once;
use super::part::{Mark, Part, product};
use super::places::{Area, Home, Role, Site};
use super::plan::UnitId;
use crate::bpmn::{Subject, Trigger};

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
        let outcomes = if node.throws(Trigger::Cancel) {
            return self.cancel(unit, ways);
        } else if let Some(error) = node.subjects(Trigger::Error).next() {
            let catchers = self.catchers(unit, Trigger::Error, error);
            self.caught_or_failed(unit, &catchers)
        } else {
            self.escalation_and_exit(unit)
        };
        self.add_each(product(&ways, &outcomes), &Part::default());
    }

    fn escalation_and_exit(&mut self, unit: UnitId) -> Vec<Part> {
        let node = self.plan[unit].node;
        let onwards = match node.throws(Trigger::Terminate) {
            true => Part::default().clear([self.zone(Area::Contents(self.plan[unit].scope))]),
            false => self.leaving(unit),
        };
        let escalation = node.subjects(Trigger::Escalation).next();
        let catchers = escalation.map(|it| self.catchers(unit, Trigger::Escalation, it)).unwrap_or_default();
        if catchers.is_empty() {
            return vec![onwards];
        }
        let outcome = |catcher| match self.plan.interrupts(catcher) {
            true => self.reaching(catcher),
            false => self.reaching(catcher).and(&onwards),
        };
        catchers.into_iter().map(outcome).collect()
    }

    fn cancel(&mut self, unit: UnitId, mut ways: Vec<Part>) {
        let plan = self.plan;
        let mut catchers = Vec::new();
        if let Some(transaction) = transaction(plan, unit) {
            let scope = plan[transaction].inner;
            let emptying = Part::default().clear(scope.map(|inner| self.zone(Area::Contents(inner))));
            let home = Home { scope, ..self.beside(Site::Body(unit)) };
            ways = self.compensate(unit, home, product(&ways, &[emptying]));
            catchers.extend(plan[transaction].boundaries.iter().filter(|&&it| plan[it].node.catches(Trigger::Cancel)));
        }
        let outcomes = self.caught_or_failed(unit, &catchers);
        self.add_each(product(&ways, &outcomes), &Part::default());
    }

    fn caught_or_failed(&mut self, unit: UnitId, catchers: &[UnitId]) -> Vec<Part> {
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

    /// The nearest events that catch what is thrown. Where several fit equally well, any of them may.
    fn catchers(&self, thrower: UnitId, trigger: Trigger, thrown: &Subject) -> Vec<UnitId> {
        let plan = self.plan;
        let best = |candidates: &[UnitId]| {
            let fitting = candidates.iter().filter_map(|&catcher| {
                let is_namesake =
                    plan[catcher].node.element.label.eq_ignore_ascii_case(&plan[thrower].node.element.label);
                let is_exact = plan[catcher].node.subjects(trigger).filter_map(|caught| fit(thrown, caught)).max()?;
                Some((catcher, (is_exact, is_namesake && !plan[thrower].node.element.label.is_empty())))
            });
            fitting.max_set_by_key(|&(_, closeness)| closeness).into_iter().map(|(catcher, _)| catcher).collect_vec()
        };
        let levels = [thrower].into_iter().chain(plan.owners(thrower)).flat_map(|inside| {
            // An interrupting event subprocess has disarmed its siblings, and itself.
            let listeners =
                if plan.interrupts_parent(inside) { Vec::new() } else { self.listeners_in(plan[inside].scope) };
            [listeners, plan.owner(inside).map(|owner| plan[owner].boundaries.clone()).unwrap_or_default()]
        });
        levels.map(|candidates| best(&candidates)).find(|found| !found.is_empty()).unwrap_or_default()
    }
}

/// Whether a catch names exactly what is thrown (`true`), catches anything (`false`) or does not apply.
fn fit(thrown: &Subject, caught: &Subject) -> Option<bool> {
    if caught.code.is_empty() {
        Some(caught.key().is_some() && caught.key() == thrown.key())
    } else {
        (caught.code == thrown.code).then_some(true)
    }
}
