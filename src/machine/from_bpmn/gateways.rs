//! Gateways.

use super::assumptions::Assumed;
use super::builder::Builder;
use super::messages::or_at_once;
use super::part::Part;
use super::places::Role;
use super::plan::UnitId;
use crate::bpmn::{Gateway, Trigger};

impl Builder<'_> {
    pub fn gateway(&mut self, unit: UnitId, gateway: Gateway) {
        if gateway == Gateway::Complex {
            self.assume(Assumed::ComplexGateway, unit);
        }
        match gateway {
            Gateway::Exclusive => self.exclusive(unit),
            Gateway::EventBased { .. } => self.event_based(unit),
            Gateway::Inclusive | Gateway::Complex if self.plan[unit].ins.len() > 1 => self.or_join(unit),
            Gateway::Parallel | Gateway::Inclusive | Gateway::Complex => self.all_entries(unit),
        }
    }

    fn exclusive(&mut self, unit: UnitId) {
        let outs = &self.plan[unit].outs;
        if outs.len() > 1 && !outs.iter().any(|&edge| self.plan[edge].flow.is_some_and(|flow| flow.is_default)) {
            self.assume(Assumed::SomeConditionHolds, unit);
        }
        let exits = outs.iter().map(|&edge| {
            let step = self.add_branch(unit, edge).unwrap_or(self.step(unit));
            Part::default().give_all(self.edge_place(edge)).by(step)
        });
        let exits = or_at_once(exits.collect());
        for arrival in self.arrivals(unit, &exits) {
            self.add(Part::default().by(self.step(unit)).and(&arrival));
        }
    }

    fn all_entries(&mut self, unit: UnitId) {
        let entries = self.edge_places(&self.plan[unit].ins);
        let leaving = self.leaving(unit).by(self.step(unit));
        if entries.len() > 1 {
            self.assume(Assumed::TokenOnEachEntry, unit);
        }
        if !entries.is_empty() {
            self.add(entries.into_iter().fold(leaving, Part::take));
        }
    }

    /// The token waits on one place, from which the event that happens first takes it.
    fn event_based(&mut self, unit: UnitId) {
        let plan = self.plan;
        let has_timer = plan.targets(unit).any(|event| plan[event].node.catches(Trigger::Timer));
        if has_timer && plan.targets(unit).any(|event| !plan[event].receives.is_empty()) {
            self.assume(Assumed::TimerMayWin, unit);
        }
        let without_event = plan[unit].outs.iter().copied().filter(|&edge| plan.deferring_gateway(edge).is_none());
        if plan.launches_pool(unit) {
            for edge in without_event {
                let launch = self.launch_through(unit, edge, &Part::default()).give_all(self.edge_place(edge));
                self.add(launch.by(self.step(unit)));
            }
            return;
        }
        let waiting = (!plan[unit].outs.is_empty()).then(|| self.place(unit, Role::Waiting));
        let arrivals = self.entries(unit, 1);
        self.add_each(arrivals, &Part::default().give_all(waiting).by(self.step(unit)));
        for edge in without_event {
            let passing = Part::default().give_all(self.edge_place(edge));
            self.add_each(waiting.map(Part::taking), &passing);
        }
    }
}
