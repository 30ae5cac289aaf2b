//! Lasting facts, such as consent: steps set and clear them, and a branch that asks opens only if they fit.

use rustc_hash::FxHashMap;

use crate::machine::{Guard, Machine, PlaceId, PlaceKind, StepKind};
use crate::terms::Fact;

pub fn track(machine: &mut Machine, facts: &[Fact]) {
    // For each point of choice, the conditions under which a branch must be taken there.
    let mut branches: FxHashMap<Vec<PlaceId>, Vec<Guard>> = FxHashMap::default();
    for fact in facts.iter().filter(|fact| !fact.tests.is_empty()) {
        let flag = machine.add_place(&fact.name, PlaceKind::Flag, 0);
        let zone = machine.add_zone(vec![flag]);
        let [changes, tests] =
            [&fact.changes, &fact.tests].map(|steps| steps.iter().copied().collect::<FxHashMap<_, _>>());
        for step in &mut machine.moves {
            let Some(origin) = step.origin.map(|origin| origin.index()) else { continue };
            if let Some(&holds) = changes.get(&origin).filter(|_| step.phase.finishes()) {
                step.clears.push(zone);
                step.gives.extend(holds.then_some(flag));
            }
            if let Some(&holds) = tests.get(&origin).filter(|_| step.phase.starts()) {
                let test = if holds { Guard::Occupied(zone) } else { Guard::empty(zone) };
                if machine.steps[origin].kind == StepKind::Branch {
                    branches.entry(step.takes.clone()).or_default().push(test.clone());
                }
                step.guard = Guard::All(vec![std::mem::take(&mut step.guard), test]);
            }
        }
    }

    // The way on that states no condition of its own is the "otherwise" of those that do.
    for step in &mut machine.moves {
        let is_branch = step.origin.is_some_and(|origin| machine.steps[origin.index()].kind == StepKind::Branch);
        if let Some(tests) = branches.get(&step.takes).filter(|_| !is_branch) {
            let otherwise = Guard::Not(Box::new(Guard::Any(tests.clone())));
            step.guard = Guard::All(vec![std::mem::take(&mut step.guard), otherwise]);
        }
    }
}
