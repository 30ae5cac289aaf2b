//! A weaker claim that involves fewer use cases. Where even that is false, the claim need not be checked.
//!
//! Every operator is monotone, so a claim gets weaker as the atoms that it wants grow and those that it shuns shrink.

use rustc_hash::FxHashSet;

use super::Subject;
use super::extent::is_about_one_run;
use crate::ctl::{Atom, Event, Formula};
use crate::machine::MoveId;

/// It takes for granted whatever the claim needs to have happened before, or to have been undone. Where the claim says
/// that no run does something, it speaks only of the use cases that it needs anyway and the one that does so soonest.
pub fn weakened(subject: &Subject<'_>, claim: &Formula<Atom>, flows: Option<bool>) -> Formula<Atom> {
    let kept = (!is_about_one_run(claim)).then(|| nearest_launches(subject, claim, flows));
    let is_kept =
        |id: MoveId| kept.as_ref().is_none_or(|kept| subject.starters(id).iter().any(|launch| kept.contains(launch)));
    let narrowed =
        |event: &Event| -> Event { event.moments().iter().copied().filter(|it| is_kept(it.during)).collect() };
    claim.substitute(&mut |atom, positive| match atom {
        Atom::Once { since, .. } if positive || !since.moments().is_empty() => Formula::Const(positive),
        Atom::Once { event, .. } => narrowed(event).once_since(Event::default()),
        Atom::Now(event) if !positive => narrowed(event).now(),
        _ => Formula::Atom(atom.clone()),
    })
}

fn nearest_launches(subject: &Subject<'_>, claim: &Formula<Atom>, flows: Option<bool>) -> FxHashSet<MoveId> {
    let mut moves = Vec::new();
    claim.substitute(&mut |atom, positive| {
        match atom {
            Atom::Now(event) if positive => moves.extend(event.moments().iter().map(|it| it.during)),
            Atom::Now(event) => moves.extend(subject.supply(flows).soonest(event)),
            _ => {}
        }
        Formula::Atom(())
    });
    moves.into_iter().flat_map(|id| subject.starters(id)).copied().collect()
}
