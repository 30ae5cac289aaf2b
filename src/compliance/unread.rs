//! Models of which much could not be read, such as those in another language.
//!
//! Any such step may be any act, so nearly every rule may fail at it, and finding out which do not would take a check
//! of the whole unreduced model for each. The step is asked about instead.

use super::Subject;
use super::examiner::Examiner;
use super::explain::{self, Story};
use super::instance::Instance;
use super::memory::Manner;
use crate::ctl::{Event, Limit, Limits};
use crate::finding::Finding;
use crate::machine::StepId;

/// Up to this many unread steps, or up to one in `SHARE`, each is tried as each act.
const FEW: usize = 8;
const SHARE: usize = 4;

pub fn is_largely_unread(subject: &Subject<'_>) -> bool {
    subject.unread > FEW && subject.unread * SHARE > subject.machine.steps.len()
}

/// The question about an unread step that may trigger the rule. `None` if no run reaches the step.
pub fn question(instance: &Instance<'_>, step: StepId, limits: Limits) -> Result<Option<Finding>, Limit> {
    let subject = instance.subject;
    let reached = Event::of_moves(subject.moves_of(step).iter().copied()).now().ef();
    let run = Examiner::new(subject, limits).witness(&reached, Manner { flows: None, ..Manner::ASSUMED })?;
    Ok(run.map(|run| {
        let (name, others) = (subject.machine[step].name(), subject.unread - 1);
        let message = tr!("{name} triggers the rule. It and {others} other steps could not be read.", name, others);
        let length = run.moves.len();
        let finding = Story::new(instance, run.moves, Some(length)).told(message, Some(step), Vec::new());
        explain::as_possible(finding, instance.unread_doubts(step).to_vec(), [""; 0])
    }))
}
