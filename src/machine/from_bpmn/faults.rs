//! Who catches errors, escalations and cancellations: those that are drawn, and those that an activity may raise unseen.

use itertools::Itertools;

use super::assumptions::Assumed;
use super::builder::Builder;
use super::part::Part;
use super::places::Role;
use super::plan::{Plan, ScopeId, UnitId};
use crate::bpmn::{ActivityKind, Subject, Trigger};
use crate::machine::Guard;

impl Builder<'_> {
    pub fn find_faults(&mut self) {
        let plan = self.plan;
        self.thrown_at.extend(plan.unit_ids().flat_map(|unit| catchers(plan, unit)));
        for unit in plan.unit_ids() {
            for definition in plan[unit].node.definitions() {
                self.fallible.extend(self.suspects(unit, definition.trigger).unwrap_or_default());
            }
        }
    }

    /// When a catcher fires although nothing that is drawn throws to it. `None` if it never does.
    pub fn unseen_fault(&mut self, catcher: UnitId, trigger: Trigger) -> Option<Part> {
        let mut cue = Part::outside();
        if let Some(suspects) = self.suspects(catcher, trigger) {
            let running = suspects.into_iter().map(|activity| self.place(activity, Role::Running)).collect();
            cue = cue.when(Guard::Occupied(self.zone_of(running)?));
        }
        self.assume(Assumed::TasksMayFail, catcher);
        Some(cue)
    }

    /// The activities that may raise what a catcher waits for. `None` if it guards no scope whose inside is shown.
    fn suspects(&self, catcher: UnitId, trigger: Trigger) -> Option<Vec<UnitId>> {
        let plan = self.plan;
        let (scope, is_boundary) = match plan.listens_for(catcher) {
            Some(subprocess) => (plan[subprocess].scope, false),
            None => (plan[plan[catcher].host?].inner?, true),
        };
        let hides_process = |unit: UnitId| plan.is_call(unit) || plan[unit].node.is(&ActivityKind::Subprocess);
        let runs_code = |unit: UnitId| plan[unit].node.is(&ActivityKind::Automated) || hides_process(unit);
        // A boundary that no drawn throw reaches is there for what the code behind the tasks throws.
        let may_raise = |&unit: &UnitId| match trigger {
            Trigger::Error => !is_boundary || runs_code(unit),
            _ => hides_process(unit),
        };
        let is_open = matches!(trigger, Trigger::Error | Trigger::Escalation)
            && !(is_boundary && self.thrown_at.contains(&catcher));
        Some(if is_open { opaque_activities(plan, scope).into_iter().filter(may_raise).collect() } else { Vec::new() })
    }
}

/// The activities of a scope, at any depth, whose insides are not shown.
fn opaque_activities(plan: &Plan<'_>, scope: ScopeId) -> Vec<UnitId> {
    let activities = plan[scope].units.iter().copied().filter(|&unit| plan[unit].node.activity().is_some());
    let within = |unit: UnitId| plan[unit].inner.map_or_else(|| vec![unit], |inner| opaque_activities(plan, inner));
    activities.filter(|&unit| !plan.interrupts_parent(unit)).flat_map(within).collect()
}

/// The nearest events that catch what the unit throws. Where several fit equally well, any of them may.
pub(super) fn catchers(plan: &Plan<'_>, thrower: UnitId) -> Vec<UnitId> {
    let node = plan[thrower].node;
    if node.throws(Trigger::Cancel) {
        return transaction(plan, thrower).into_iter().flat_map(|it| cancel_boundaries(plan, it)).collect();
    }
    let trigger = if node.throws(Trigger::Error) { Trigger::Error } else { Trigger::Escalation };
    let Some(thrown) = node.subjects(trigger).next().filter(|_| node.is_throwing()) else { return Vec::new() };
    let closeness = |catcher: UnitId| {
        let (label, catcher) = (&node.element.label, plan[catcher].node);
        let is_exact = catcher.subjects(trigger).filter_map(|caught| fit(thrown, caught)).max()?;
        Some((is_exact, !label.is_empty() && catcher.element.label.eq_ignore_ascii_case(label)))
    };
    let levels = [thrower].into_iter().chain(plan.owners(thrower)).flat_map(|inside| {
        // An interrupting event subprocess has disarmed its siblings, and itself.
        let listeners = if plan.interrupts_parent(inside) { Vec::new() } else { plan.listeners_in(plan[inside].scope) };
        [listeners, plan.owner(inside).map(|owner| plan[owner].boundaries.clone()).unwrap_or_default()]
    });
    let closest = |level: Vec<UnitId>| {
        level.into_iter().filter(|&it| closeness(it).is_some()).max_set_by_key(|&it| closeness(it))
    };
    levels.map(closest).find(|found| !found.is_empty()).unwrap_or_default()
}

/// Whether a catch names exactly what is thrown (`true`), catches anything (`false`) or does not apply.
fn fit(thrown: &Subject, caught: &Subject) -> Option<bool> {
    if caught.code.is_empty() {
        Some(caught.key().is_some() && caught.key() == thrown.key())
    } else {
        // A computed code could be any code.
        let is_computed = thrown.code.starts_with('=') || thrown.code.contains("${");
        (caught.code == thrown.code || is_computed).then_some(!is_computed)
    }
}

/// The nearest subprocess around a cancel end event that is a transaction, or is drawn like one.
pub(super) fn transaction(plan: &Plan<'_>, cancel: UnitId) -> Option<UnitId> {
    let has_exit = |owner| cancel_boundaries(plan, owner).next().is_some();
    plan.owners(cancel).find(|&owner| has_exit(owner) || plan[owner].node.is(&ActivityKind::Transaction))
}

fn cancel_boundaries(plan: &Plan<'_>, host: UnitId) -> impl Iterator<Item = UnitId> {
    plan[host].boundaries.iter().copied().filter(|&boundary| plan[boundary].node.catches(Trigger::Cancel))
}
