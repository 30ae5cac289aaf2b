//! Guesses that the model itself speaks against: nobody writes the same duty down twice in a row.
//!
//! "Legal drafts the agreement" may be its signing, but not where the next step is "Both sign the agreement".

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Subject;
use super::instance::Instance;
use crate::ctl::Formula;
use crate::machine::{Direction, MoveId, StepId};
use crate::rules::{ActId, Demand, Proposition, signed};

impl Instance<'_> {
    /// Drops each doubtful way of meeting the duty that runs into a certain one, or follows it, with no trigger between.
    pub(super) fn drop_redundant_guesses(&mut self) {
        let is_duty = |demand: &Demand| matches!(demand, Demand::Must { .. } | Demand::MustFirst);
        let Some(norm) = self.rule.norm().filter(|norm| is_duty(&norm.demand) && norm.when.is_some()) else { return };
        let duties = if let Formula::And(parts) = &norm.acts { &parts[..] } else { std::slice::from_ref(&norm.acts) };
        let binders = self.rule.binders();
        let is_own = |act: &ActId| !binders.iter().any(|atom| atom.is_act() && atom.acts().contains(act));
        for duty in duties {
            let done = signed(duty, true).into_iter().filter(|atom| !matches!(atom, Proposition::Standing(_)));
            let acts = done.flat_map(Proposition::acts).copied().filter(is_own).collect_vec();
            let (certain, doubtful): (Vec<_>, Vec<_>) =
                acts.iter().flat_map(|&act| &self.occurrences[act]).partition(|one| one.doubts.is_empty());
            if certain.is_empty() || doubtful.is_empty() {
                continue;
            }
            let certain = certain.iter().map(|one| one.step).collect_vec();
            let (subject, in_line) = (self.subject, in_line_with(self.subject, &certain, &self.trigger_steps()));
            for act in acts {
                self.occurrences[act]
                    .retain(|one| one.doubts.is_empty() || subject.is_unread(one.step) || !in_line.contains(&one.step));
            }
        }
    }
}

/// The other steps that lead to one of `steps` or follow it, short of a barrier. `barriers` are sorted.
fn in_line_with(subject: &Subject<'_>, steps: &[StepId], barriers: &[StepId]) -> FxHashSet<StepId> {
    let origin = |id: MoveId| subject.machine[id].origin;
    let is_open = |step: &StepId| barriers.binary_search(step).is_err();
    let moves = || steps.iter().filter(|step| is_open(step)).flat_map(|&step| subject.moves_of(step)).copied();
    let [after, before] = [Direction::Forward, Direction::Backward]
        .map(|direction| subject.serial.along_flows(moves(), direction, |id| origin(id).as_ref().is_none_or(is_open)));
    // Within a loop, even the step of a rival branch both leads to them and follows them.
    after.symmetric_difference(&before).filter_map(|&id| origin(id)).filter(|step| !steps.contains(step)).collect()
}
