//! Compensation: undoing the activities that have finished.

use itertools::Itertools;

use super::assumptions::Assumed;
use super::builder::Builder;
use super::callees::spellings;
use super::faults::transaction;
use super::part::{Part, all, not};
use super::places::{Area, Home, Role, Site};
use super::plan::{Plan, ScopeId, UnitId};
use crate::bpmn::Trigger;
use crate::machine::PlaceId;

/// An activity that a throw may have to compensate.
struct Debt {
    activity: UnitId,
    /// The subprocesses between the throw's scope and the activity, which must have finished too.
    within: Vec<UnitId>,
    /// A compensation boundary, or an event subprocess inside the activity.
    handler: UnitId,
}

impl Builder<'_> {
    pub fn find_compensable(&mut self) {
        for debt in self.plan.unit_ids().flat_map(|unit| debts(self.plan, unit)) {
            self.thrown_at.insert(debt.handler);
            self.compensable.extend(debt.within.into_iter().chain([debt.activity]));
        }
    }

    /// Records that the activity has finished, if anything asks.
    pub fn completion(&mut self, activity: UnitId) -> Part {
        if !self.compensable.contains(&activity) {
            return Part::default();
        }
        let flag = self.place(activity, Role::Completed);
        Part::giving(flag).clear(self.zone_of(vec![flag]))
    }

    /// The records of the scope's own activities. Those further in count only together with one of these.
    pub fn completed_flags(&mut self, scope: ScopeId) -> Vec<PlaceId> {
        let activities = self.plan[scope].units.iter().filter(|unit| self.compensable.contains(unit)).collect_vec();
        activities.into_iter().map(|&activity| self.place(activity, Role::Completed)).collect()
    }

    /// Completes `ways` by waiting at `home` while the handlers run, and returns the way on from there.
    pub fn compensate(&mut self, thrower: UnitId, home: Home, ways: Vec<Part>) -> Vec<Part> {
        let debts = debts(self.plan, thrower);
        if debts.is_empty() {
            return ways;
        }
        self.assume(Assumed::Compensation, thrower);
        let waiting = self.hidden_place(thrower, home);
        self.add_each(ways, &Part::giving(waiting));
        let (mut settled, mut busy, mut descended) = (Vec::new(), Vec::new(), Vec::new());
        for Debt { activity, within, handler } in debts {
            let flag = self.place(activity, Role::Completed);
            let around = within.into_iter().map(|subprocess| self.place(subprocess, Role::Completed)).collect_vec();
            let is_due = all(around.iter().map(|&flag| self.marked(flag)));
            let role = if self.plan[handler].host.is_some() { Role::Caught } else { Role::Pending };
            let handling = Part::reading(waiting).take(flag).give(self.place(handler, role));
            self.add(handling.when(is_due.clone()));
            settled.push(not(all([is_due, self.marked(flag)])));
            busy.extend(self.plan[handler].outs.iter().copied().map(Site::Edge));
            busy.extend(self.plan.targets(handler).chain([handler]).flat_map(|it| [Site::Entry(it), Site::Body(it)]));
            descended.extend(around);
        }
        let finished = Part::taking(waiting).when(all(settled)).when(self.vacant(Area::Sites(busy)));
        vec![finished.clear(self.zone_of(descended))]
    }
}

/// What a compensation throw or a cancel end event addresses.
fn debts(plan: &Plan<'_>, thrower: UnitId) -> Vec<Debt> {
    let node = plan[thrower].node;
    let mut scopes = Vec::new();
    if node.throws(Trigger::Cancel) {
        scopes.extend(transaction(plan, thrower).and_then(|transaction| plan[transaction].inner));
    } else if node.throws(Trigger::Compensation) {
        scopes.push(plan[thrower].scope);
        scopes.extend(plan.owner(thrower).filter(|&it| plan[it].node.is_event_subprocess()).map(|it| plan[it].scope));
    }
    let named = node.subjects(Trigger::Compensation).flat_map(|activity| spellings(&activity.id)).collect_vec();
    let mut debts = Vec::new();
    for &unit in scopes.into_iter().flat_map(|scope| &plan[scope].units) {
        if named.is_empty() || named.contains(&plan[unit].node.element.id.as_str()) {
            collect(plan, unit, &[], &mut debts);
        }
    }
    debts
}

fn collect(plan: &Plan<'_>, activity: UnitId, within: &[UnitId], debts: &mut Vec<Debt>) {
    let is_closed = plan.is_call(activity) || plan[activity].node.is_event_subprocess();
    let inside = plan[activity].inner.filter(|_| !is_closed).map_or(&[][..], |inner| &plan[inner].units);
    let boundary = plan[activity].boundaries.iter().find(|&&it| plan[it].node.catches(Trigger::Compensation));
    match boundary.or_else(|| inside.iter().find(|&&unit| plan.compensates_parent(unit))) {
        Some(&handler) => debts.push(Debt { activity, within: within.to_vec(), handler }),
        None => inside.iter().for_each(|&unit| collect(plan, unit, &[within, &[activity]].concat(), debts)),
    }
}
