//! Looks for a loop that leaves more tokens behind each time round.

use rustc_hash::FxHashSet;

use crate::machine::{Marking, MoveId, Wiring};

/// Such loops are short, so a small search finds them or none does.
const MOST_STATES: usize = 1000;

/// True only if some run puts more than `most` tokens on a place.
pub fn can_pile_up(wiring: &Wiring<'_>, most: usize) -> bool {
    let start = Marking::initial(wiring.machine);
    let mut seen = FxHashSet::from_iter([start.clone()]);
    let (mut path, mut run) = (vec![(start.enabled(wiring), start)], Vec::new());
    while let Some((untried, marking)) = path.last_mut().filter(|_| seen.len() < MOST_STATES) {
        // Moves that are early in the flow go first: they make tokens, and later ones use them up.
        let Some(id) = (!untried.is_empty()).then(|| untried.remove(0)) else {
            path.pop();
            run.pop();
            continue;
        };
        let mut next = marking.clone();
        next.fire_in(wiring, id);
        if seen.insert(next.clone()) {
            run.push(id);
            let smaller = path
                .iter()
                .rposition(|(_, earlier)| earlier.tokens().len() < next.tokens().len() && next.covers(earlier));
            // A guard may stop the loop, so it is played rather than assumed to repeat.
            if smaller.is_some_and(|from| overflows(wiring, next.clone(), &run[from..], most)) {
                return true;
            }
            path.push((next.enabled(wiring), next));
        }
    }
    false
}

fn overflows(wiring: &Wiring<'_>, mut marking: Marking, round: &[MoveId], most: usize) -> bool {
    let is_run = round.iter().cycle().take(round.len() * most).all(|&id| {
        let is_enabled = marking.enables_in(wiring, id);
        marking.fire_in(wiring, id);
        is_enabled
    });
    is_run && marking.tokens().chunk_by(PartialEq::eq).any(|tokens| tokens.len() > most)
}
