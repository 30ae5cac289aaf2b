//! Quick ways to see that a claim about many use cases is false.
//!
//! Every operator is monotone, so a claim gets weaker as the atoms that it wants grow and those that it shuns shrink.

use rustc_hash::FxHashSet;

use super::Subject;
use super::extent::is_about_one_run;
use crate::ctl::{Atom, Event, Formula};
use crate::machine::MoveId;

/// A weaker claim that involves fewer use cases.
///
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

/// Whether the claim wants something to have happened that must never have happened, as when one doubtful step is
/// taken for two acts. The formula around it has `denied` these events.
pub fn contradicts_itself(claim: &Formula<Atom>, denied: &[&Event]) -> bool {
    match claim {
        Formula::Until(_, goal) => contradicts_itself(goal, &[]),
        Formula::Or(parts) => parts.iter().all(|part| contradicts_itself(part, denied)),
        Formula::And(parts) => {
            let never = parts.iter().filter(|part| matches!(part, Formula::Not(_))).flat_map(Formula::parts);
            let never = never.filter_map(|inner| match inner {
                Formula::Atom(Atom::Once { event, since }) if since.moments().is_empty() => Some(event),
                _ => None,
            });
            let denied: Vec<_> = denied.iter().copied().chain(never).collect();
            parts.iter().any(|part| contradicts_itself(part, &denied))
        }
        Formula::Atom(Atom::Once { event, .. }) => {
            event.moments().iter().all(|moment| denied.iter().any(|it| it.moments().binary_search(moment).is_ok()))
        }
        _ => false,
    }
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
