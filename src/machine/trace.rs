//! A run as people read it: the steps in the order that they start.

use super::{Machine, Marking, MoveId, PlaceId, PlaceKind};
use crate::finding::TraceStep;

pub struct Trace {
    pub steps: Vec<TraceStep>,
    /// For each move of the run, the entry of the step that it belongs to or follows.
    entries: Vec<Option<usize>>,
}

impl Trace {
    pub fn new(machine: &Machine, run: &[MoveId]) -> Self {
        let (mut steps, mut origins, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        for &id in run {
            let origin = machine[id].origin;
            if let Some(step) = origin.filter(|_| machine[id].phase.starts()) {
                steps.push(machine[step].in_trace());
                origins.push(step);
            }
            entries.push(origins.iter().rposition(|&step| origin.is_none_or(|origin| origin == step)));
        }
        if machine.shows_tokens && !steps.is_empty() {
            follow_tokens(machine, run, &mut steps);
        }
        Self { steps, entries }
    }

    /// Remarks on the step that the first `length` moves end with.
    pub fn note(&mut self, length: usize, note: &str) {
        if let Some(&Some(entry)) = length.checked_sub(1).and_then(|last| self.entries.get(last)) {
            let notes = &mut self.steps[entry].note;
            *notes = Some(notes.take().map_or(note.to_owned(), |earlier| format!("{earlier}; {note}")));
        }
    }
}

/// What happens before the first step counts towards it.
fn follow_tokens(machine: &Machine, run: &[MoveId], steps: &mut [TraceStep]) {
    let drawn = |places: &[PlaceId]| {
        let places = places.iter().map(|&place| &machine[place]).filter(|place| place.kind != PlaceKind::Flag);
        places.map(|place| place.element.clone()).collect::<Vec<_>>()
    };
    let (mut marking, mut started) = (Marking::initial(machine), 0_usize);
    steps[0].tokens.get_or_insert_default().reached = drawn(marking.tokens());
    for next in run.iter().map(|&id| &machine[id]) {
        started += usize::from(next.origin.is_some() && next.phase.starts());
        let mut left = next.takes.clone();
        if !next.clears.is_empty() {
            let is_cleared = |place: &PlaceId| next.clears.iter().any(|&zone| machine[zone].places.contains(place));
            left.retain(|place| !is_cleared(place));
            left.extend(marking.tokens().iter().copied().filter(is_cleared));
        }
        marking.fire(machine, next);
        let tokens = steps[started.saturating_sub(1)].tokens.get_or_insert_default();
        tokens.reached.extend(drawn(&next.gives));
        tokens.left.extend(drawn(&left));
    }
}
