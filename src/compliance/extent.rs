//! Two small models that bracket a model of many use cases.
//!
//! Most claims say that some run does this and avoids that. Such a claim is false if it is false even with every
//! precondition waived, and true if it is true with only the use cases that its steps need. Either is quick to check,
//! and only where they disagree are all the use cases that may matter checked together.

use itertools::Itertools;

use crate::ctl::{Atom, Event, Formula};
use crate::machine::{Duty, Guard, Machine, Marking, MoveId, PlaceId, Wiring, ZoneId};

/// With no more use cases or pools than this, every check is cheap.
pub const FEW_LAUNCHES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extent {
    /// Any use case can start at any time.
    Unconditional,
    /// Only those start that one short way to each of the claim's steps needs.
    Fewest,
    Whole,
}

/// Whether a single run shows the claim, whatever else could have been started. Nobody is bound to start anything,
/// so what is due does not depend on that either.
pub fn is_about_one_run<A>(claim: &Formula<A>) -> bool {
    claim.subformulas().all(|part| match part {
        Formula::Not(inner) => match &**inner {
            Formula::Due(act) => act.subformulas().all(|it| matches!(it, Formula::Atom(_) | Formula::Or(_))),
            other => matches!(other, Formula::Atom(_)),
        },
        other => !matches!(other, Formula::Next(_) | Formula::Always(_)),
    })
}

/// The machine without the conditions on its optional moves, if it has many of those.
pub fn unconditional(machine: &Machine) -> Option<Machine> {
    (machine.moves.iter().filter(|step| step.duty == Duty::Optional).count() > FEW_LAUNCHES).then(|| {
        let Machine { places, zones, mut moves, .. } = machine.clone();
        moves.iter_mut().filter(|step| step.duty == Duty::Optional).for_each(|step| step.guard = Guard::Always);
        Machine { places, zones, moves, ..Machine::default() }
    })
}

/// How soon each move can be made if no token is ever used up, and what makes that possible.
pub struct Supply {
    turns: Vec<Option<usize>>,
    /// For each move, those whose tokens it takes or tests.
    needs: Vec<Vec<MoveId>>,
}

impl Supply {
    pub fn new(wiring: &Wiring<'_>, excluded: &[MoveId]) -> Self {
        let machine = wiring.machine;
        let mut testers = vec![Vec::new(); machine.zones.len()];
        machine.move_ids().for_each(|id| machine[id].guard.for_each_zone(&mut |zone| testers[zone.index()].push(id)));
        let mut supply = Self { turns: vec![None; machine.moves.len()], needs: vec![Vec::new(); machine.moves.len()] };
        // Each holds the first move to give a token there, or `None` for a token that is there from the start.
        let mut givers: Vec<Option<Option<MoveId>>> = vec![None; machine.places.len()];
        let mut fillers: Vec<Option<Option<MoveId>>> = vec![None; machine.zones.len()];
        let mut arriving = Marking::initial(machine).tokens().iter().map(|&place| (place, None)).collect_vec();
        let mut candidates = machine.move_ids().filter(|&id| machine[id].takes.is_empty()).collect_vec();
        for turn in 0.. {
            for (place, giver) in arriving.drain(..) {
                if givers[place.index()].is_none() {
                    givers[place.index()] = Some(giver);
                    candidates.extend(wiring.consumers(place));
                    for zone in wiring.zones(place).iter().map(|zone| zone.index()) {
                        candidates.extend(testers[zone].iter().filter(|_| fillers[zone].is_none()));
                        fillers[zone].get_or_insert(giver);
                    }
                }
            }
            if candidates.is_empty() {
                break;
            }
            for id in candidates.drain(..).filter(|id| excluded.binary_search(id).is_err()) {
                let taken: Option<Vec<_>> = machine[id].takes.iter().map(|it: &PlaceId| givers[it.index()]).collect();
                let needs = taken.zip(tested(&machine[id].guard, &|zone| fillers[zone.index()]));
                if let (None, Some((taken, tested))) = (supply.turns[id.index()], needs) {
                    supply.turns[id.index()] = Some(turn);
                    supply.needs[id.index()] = taken.into_iter().flatten().chain(tested).collect();
                    arriving.extend(machine[id].gives.iter().map(|&place| (place, Some(id))));
                }
            }
        }
        supply
    }

    pub fn reaches(&self, id: MoveId) -> bool {
        self.turns[id.index()].is_some()
    }

    /// The move that can bring an event about soonest.
    pub fn soonest(&self, event: &Event) -> Option<MoveId> {
        let turns = event.moments().iter().filter_map(|it| Some((self.turns[it.during.index()]?, it.during)));
        turns.min().map(|(_, id)| id)
    }

    /// The launches that are not on the quickest way to any event that the claim wants to happen.
    pub fn needless(&self, launches: &[MoveId], claim: &Formula<Atom>) -> Vec<MoveId> {
        let mut wanted = Vec::new();
        claim.substitute(&mut |atom, positive| {
            if let (Atom::Now(event) | Atom::Once { event, .. }, true) | (Atom::Once { since: event, .. }, false) =
                (atom, positive)
            {
                wanted.extend(self.soonest(event));
            }
            Formula::Atom(())
        });
        let mut is_needed = vec![false; self.needs.len()];
        while let Some(id) = wanted.pop() {
            if !std::mem::replace(&mut is_needed[id.index()], true) {
                wanted.extend(&self.needs[id.index()]);
            }
        }
        launches.iter().copied().filter(|id| !is_needed[id.index()]).collect()
    }
}

/// The moves that fill the zones which a guard needs. `None` if it cannot hold yet. A zone can always be empty.
fn tested(guard: &Guard, filler: &impl Fn(ZoneId) -> Option<Option<MoveId>>) -> Option<Vec<MoveId>> {
    match guard {
        Guard::Always | Guard::Not(_) => Some(Vec::new()),
        Guard::Occupied(zone) => filler(*zone).map(Vec::from_iter),
        Guard::All(parts) => Some(parts.iter().map(|part| tested(part, filler)).collect::<Option<Vec<_>>>()?.concat()),
        Guard::Any(parts) => parts.iter().find_map(|part| tested(part, filler)),
    }
}
