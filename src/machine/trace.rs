//! A run as people read it: the steps in the order that they start.

use super::{Machine, MoveId};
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
