//! How pools, subprocesses and event subprocesses begin.

use super::assumptions::Assumed;
use super::builder::Builder;
use super::part::{Mark, Part};
use super::places::{Area, Home, Role, Site};
use super::plan::{ScopeId, UnitId};
use crate::bpmn::Trigger;
use crate::machine::{Duty, Guard, PlaceId, PlaceKind};

impl Builder<'_> {
    /// The token that the starts of a scope compete for. A pool has it from the beginning.
    pub fn ready(&mut self, scope: ScopeId) -> PlaceId {
        if let Some(&place) = self.ready.get(&scope) {
            return place;
        }
        let place = match self.plan[scope].owner {
            Some(owner) => self.hidden_place(owner, Home { scope: Some(scope), ..self.beside(Site::Body(owner)) }),
            None => {
                let first = self.plan[scope].units.iter().map(|&unit| self.ranks[unit.index()].0).min();
                let home = Home { scope: None, site: None, rank: (first.unwrap_or(0), 0) };
                let (process, _) = self.plan.pools[self.plan[scope].pool];
                let place = self.add_place(&process.element.id, PlaceKind::Flag, home);
                self.machine.places[place.index()].initial = 1;
                place
            }
        };
        self.ready.insert(scope, place);
        place
    }

    /// Starts the pool of `start`. Another pool can do so again and again; anything else does it once.
    pub fn launch(&mut self, start: UnitId, cue: &Part) -> Part {
        let scope = self.plan[start].scope;
        let launch = self.opening(scope).and(cue);
        if !cue.change.takes.is_empty() {
            self.assume(Assumed::OneInstanceAtATime, start);
            return launch.when(self.vacant(Area::Contents(scope))).mark(Mark::Summons(scope));
        }
        let launch = launch.take(self.ready(scope));
        if cue.change.duty == Duty::Bound {
            return launch;
        }
        self.assume(Assumed::LaunchedAtMostOnce, start);
        launch.duty(Duty::Optional)
    }

    pub fn launch_implicitly(&mut self, pool: ScopeId) {
        if !self.plan[pool].implicit.is_empty() {
            let ready = self.ready(pool);
            let launch = self.opening(pool).take(ready).give_all(self.edge_places(&self.plan[pool].implicit));
            self.add(launch);
        }
    }

    /// Starts are alternatives, so a pool that another has launched no longer starts by itself.
    pub fn settle_launches(&mut self) {
        for &(_, scope) in &self.plan.pools {
            let Some(&ready) = self.ready.get(&scope) else { continue };
            for launch in self.moves_marked(Mark::Summons(scope)) {
                let zone = self.zone(Area::Places(vec![ready]));
                self.machine.moves[launch.index()].clears.push(zone);
            }
        }
    }

    /// What the start of an activity does inside it. Call it once.
    pub fn open_subprocess(&mut self, owner: UnitId, inner: ScopeId) -> Part {
        let (opening, implicit) = (self.opening(inner), self.edge_places(&self.plan[inner].implicit));
        if self.plan.is_ad_hoc(owner) {
            self.assume(Assumed::AdHoc, owner);
            let idle = Part::reading(self.place(owner, Role::Running)).when(self.vacant(Area::Contents(inner)));
            self.add_each(implicit.into_iter().map(Part::giving), &idle.mark(Mark::Opens(inner)));
            return opening;
        }
        let awaits_start = |&unit: &UnitId| self.plan[unit].is_start && self.plan.listens_for(unit).is_none();
        let ready = self.plan[inner].units.iter().any(awaits_start).then(|| self.ready(inner));
        opening.give_all(implicit).give_all(ready)
    }

    /// Makes a new instance of the scope forget the previous one.
    fn opening(&mut self, scope: ScopeId) -> Part {
        let armed = self.armed_flags(&self.plan.listeners_in(scope));
        let completed = self.completed_flags(scope);
        let stale = [self.zone_of(armed.clone()), self.zone_of(completed)];
        Part::default().clear(stale.into_iter().flatten()).give_all(armed).mark(Mark::Opens(scope))
    }

    /// When the listener of an event subprocess can fire, and what that does to the parent.
    pub fn in_parent(&mut self, listener: UnitId, subprocess: UnitId) -> Part {
        let parent = self.plan[subprocess].scope;
        let (owner, contents) = (self.plan[parent].owner, self.zone(Area::Contents(parent)));
        let mut part = Part::default();
        let is_ad_hoc = owner.is_some_and(|owner| self.plan.is_ad_hoc(owner));
        if !is_ad_hoc {
            part = part.when(Guard::Occupied(contents));
        }
        // Compensation puts tokens into a subprocess that has finished.
        if let Some(owner) = owner.filter(|owner| is_ad_hoc || self.compensable.contains(owner)) {
            let running = self.place(owner, Role::Running);
            part = part.when(self.marked(running));
        }
        let rivals = self.plan[parent].event_subprocesses.iter().filter(|&&it| self.plan.interrupts_parent(it));
        let mut disarming: Vec<_> = rivals.flat_map(|&rival| [Site::Entry(rival), Site::Body(rival)]).collect();
        // The signal that starts an instance does not also reach the event subprocesses of that instance.
        if self.plan[listener].node.catches(Trigger::Signal) {
            let starts = self.plan[parent].units.iter().copied().filter(|&unit| self.plan[unit].is_start);
            disarming.extend(starts.map(Site::Entry));
        }
        if !disarming.is_empty() {
            part = part.when(self.vacant(Area::Sites(disarming)));
        }
        if listener == subprocess {
            part = part.duty(Duty::Outside);
        }
        if self.plan.interrupts(listener) { part.clear([contents]) } else { part.and(&self.using_armed(listener)) }
    }

    /// The ways in which an event subprocess begins once one of its start events, or a compensation, has called for it.
    pub fn set_off(&mut self, subprocess: UnitId) -> Vec<Part> {
        if self.plan.compensates_parent(subprocess) {
            return vec![Part::taking(self.place(subprocess, Role::Pending))];
        }
        let starts = self.plan.start_events(subprocess);
        starts.map(|start| self.leaving(start).take(self.place(start, Role::Pending))).collect()
    }
}
