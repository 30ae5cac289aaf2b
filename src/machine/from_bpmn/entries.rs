//! The ways in which a token reaches a node.

use super::builder::Builder;
use super::part::{Part, product};
use super::places::Role;
use super::plan::{EdgeId, UnitId};
use crate::bpmn::Gateway;

/// Beyond this many pairs of an entry and a cue, the entries are merged first.
const MOST_PAIRS: usize = 16;

impl Builder<'_> {
    /// Each way into the unit with each of `cues`, the things of which it needs one in order to fire.
    pub fn arrivals(&mut self, unit: UnitId, cues: &[Part]) -> Vec<Part> {
        if cues.is_empty() {
            return Vec::new();
        }
        let mut arrivals = product(&self.entries(unit, cues.len()), cues);
        if self.plan.launches_pool(unit) {
            arrivals.extend(cues.iter().map(|cue| self.launch(unit, cue)));
        }
        for &edge in &self.plan[unit].ins {
            if let Some(gateway) = self.plan.deferring_gateway(edge).filter(|&it| self.plan.launches_pool(it)) {
                arrivals.extend(cues.iter().map(|cue| self.launch_through(gateway, edge, cue)));
            }
        }
        arrivals
    }

    /// Whether the unit's trigger is what starts a pool or decides an event-based gateway.
    pub fn decides_on_arrival(&self, unit: UnitId) -> bool {
        self.plan[unit].is_start || self.plan[unit].ins.iter().any(|&edge| self.plan.deferring_gateway(edge).is_some())
    }

    /// The ways into the unit within a pool that runs.
    pub fn entries(&mut self, unit: UnitId, cues: usize) -> Vec<Part> {
        let (mut flows, mut entries) = (Vec::new(), Vec::new());
        for &edge in &self.plan[unit].ins {
            match self.plan.deferring_gateway(edge) {
                Some(gateway) if !self.plan.launches_pool(gateway) => {
                    entries.push(Part::taking(self.place(gateway, Role::Waiting)));
                }
                Some(gateway) if !self.awaits_all(gateway) => {}
                _ => flows.extend(self.edge_place(edge).map(Part::taking)),
            }
        }
        entries.extend(self.merged(unit, flows, cues));
        if let Some(host) = self.plan[unit].host {
            entries.extend(self.on_boundary(unit, host));
        } else if let Some(subprocess) = self.plan.listens_for(unit) {
            entries.push(self.in_parent(unit, subprocess));
        } else if self.plan[unit].is_start && !self.plan.launches_pool(unit) {
            entries.push(Part::taking(self.ready(self.plan[unit].scope)));
        }
        entries
    }

    /// A launch by the event after a gateway that starts the pool.
    pub fn launch_through(&mut self, gateway: UnitId, edge: EdgeId, cue: &Part) -> Part {
        let others = self.plan[gateway].outs.iter().copied().filter(|&other| other != edge && self.awaits_all(gateway));
        let awaited = self.edge_places(&others.collect::<Vec<_>>());
        self.launch(gateway, cue).give_all(awaited)
    }

    fn awaits_all(&self, gateway: UnitId) -> bool {
        self.plan[gateway].node.gateway() == Some(Gateway::EventBased { needs_all: true })
    }

    fn merged(&mut self, unit: UnitId, flows: Vec<Part>, cues: usize) -> Vec<Part> {
        if !self.roles.contains_key(&(unit, Role::Merged)) {
            if flows.len().min(cues) < 3 || flows.len() * cues <= MOST_PAIRS {
                return flows;
            }
            let merged = self.place(unit, Role::Merged);
            self.add_each(flows, &Part::giving(merged));
        }
        vec![Part::taking(self.place(unit, Role::Merged))]
    }
}
