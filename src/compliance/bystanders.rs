//! The use cases and pools that a claim can do without.
//!
//! Nobody is bound to start them, and a claim of the form "some run does this and avoids that" is only
//! harder to meet if something starts that merely does what is to be avoided. So they are never started,
//! and a model of hundreds of use cases is checked a few at a time.

use itertools::Itertools;

use super::Subject;
use crate::ctl::{Atom, Event, Formula, Instants};
use crate::machine::{Cone, Focus, MoveId, Wiring};

/// The launches that can be left out without changing the claim, sorted.
pub fn bystanders(subject: &Subject<'_>, wiring: &Wiring<'_>, claim: &Formula<Atom>) -> Vec<MoveId> {
    let mut helpful = Vec::new();
    if subject.launches.len() < 2 || !collect_helpful(claim, &mut helpful) {
        return Vec::new();
    }
    let watched = Instants::new(claim.atoms()).first;
    let watched = watched.into_iter().map(|(id, _)| (id, subject.starters(id))).collect_vec();
    // What the parts that do start go on to do can depend on further parts.
    loop {
        let focus = Focus { watched: helpful.iter().map(|&id| (id, 1)).collect(), ..Focus::default() };
        let (cone, known) = (Cone::new(wiring, &focus), helpful.len());
        let can_happen =
            |launches: &[MoveId]| launches.is_empty() || launches.iter().any(|launch| cone.moves[launch.index()]);
        helpful.extend(watched.iter().filter(|(id, of)| !cone.moves[id.index()] && can_happen(of)).map(|one| one.0));
        if helpful.len() == known {
            return subject.launches.iter().copied().filter(|launch| !cone.moves[launch.index()]).collect();
        }
    }
}

/// Collects the moves that can help to make a formula true. False if any move may.
fn collect_helpful(formula: &Formula<Atom>, helpful: &mut Vec<MoveId>) -> bool {
    let mut add = |event: &Event| helpful.extend(event.moments().iter().map(|moment| moment.during));
    match formula {
        Formula::Atom(Atom::Now(event) | Atom::Once { event, .. }) => add(event),
        Formula::Atom(_) | Formula::Next(_) | Formula::Always(_) => return false,
        Formula::Not(inner) => match &**inner {
            Formula::Atom(Atom::Now(_)) => {}
            Formula::Atom(Atom::Once { since, .. }) => add(since),
            Formula::Due(act) if matches!(**act, Formula::Atom(Atom::Now(_))) => {}
            // "No run does this" speaks of all that could be started.
            _ => {
                for part in inner.subformulas() {
                    match part {
                        Formula::Atom(Atom::Now(event)) => add(event),
                        Formula::Atom(Atom::Once { event, since }) => [event, since].into_iter().for_each(&mut add),
                        Formula::Atom(_) | Formula::Next(_) | Formula::Always(_) => return false,
                        _ => {}
                    }
                }
            }
        },
        _ => return formula.parts().all(|part| collect_helpful(part, helpful)),
    }
    true
}
