//! Marks the steps that a run may leave out, or stop at, though no jump says so.

use super::numbering::Numbering;
use crate::usecase::format::Block;
use crate::usecase::grammar::{Destination, JumpPhrase, exempted_steps, may_stop};
use crate::usecase::model::{Jump, Status, Step, Target, When};
use crate::usecase::words::sentences;

/// "If the card is stolen, the clerk cancels the sale" does not say whether the next step follows.
pub fn mark_stops(steps: &mut [Step]) {
    let mut ends = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        let clauses = step.clauses.iter().enumerate();
        for (number, clause) in
            clauses.filter(|(_, clause)| !matches!(clause.when, When::Always | When::Meanwhile | When::Repeatedly))
        {
            let last = (at + clause.governs).min(steps.len() - 1);
            ends.push((last, if last == at { number } else { steps[last].clauses.len().saturating_sub(1) }));
        }
    }
    for (at, number) in ends {
        let step = &mut steps[at];
        if let Some(clause) = step.clauses.get_mut(number).filter(|it| it.jump.is_none() && may_stop(&it.act)) {
            clause.jump = Some(Jump { to: Target::Next, status: Status::Assumed, or: vec![Target::Failure] });
            step.status = step.status.max(Status::Assumed);
        }
    }
}

/// Marks each step that another step or a remark may exempt.
pub fn mark_exempted(flows: &mut [Vec<Step>], remarks: &[Block], numbering: &Numbering) {
    let in_steps = flows.iter().enumerate().flat_map(|(flow, steps)| steps.iter().map(move |step| (flow, &step.text)));
    let mut marks = Vec::new();
    for (flow, text) in in_steps.chain(remarks.iter().map(|remark| (0, &remark.text))) {
        for sentence in sentences(text) {
            let runs = exempted_steps(sentence);
            // "Skip step 5" may go past it at once, or leave it out only when the run gets there.
            let goes_to_step = |jump: JumpPhrase| !matches!(jump.destination, Destination::After(_));
            if runs.is_empty() || JumpPhrase::read(sentence).is_some_and(goes_to_step) {
                continue;
            }
            for (first, last) in runs {
                let Some(first) = numbering.step(&first.parts, flow) else { continue };
                let last = numbering.step(&last.parts, flow).filter(|last| last.flow == first.flow);
                let last = last.map_or(first.step, |last| last.step.max(first.step));
                marks.push((first.flow, first.step..=last, sentence.to_owned()));
            }
        }
    }
    for (flow, steps, sentence) in marks {
        for step in &mut flows[flow][steps] {
            step.exempted_by.get_or_insert_with(|| sentence.clone());
            step.status = step.status.max(Status::Assumed);
        }
    }
}
