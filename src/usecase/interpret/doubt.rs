//! Marks the steps that a run may leave out, or stop at, though no jump says so, and finds what else it may do.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::guess::{best_match, likeliest_step, stems_of};
use super::numbering::Numbering;
use crate::language::is_foreign;
use crate::usecase::format::{Block, Style};
use crate::usecase::grammar::{
    Destination, JumpPhrase, Loosened, entry_point, exempted_steps, frees_order, late_start, loosened, may_stop,
    postpones, restricts, sounds_final, tells_in_own_time, waits,
};
use crate::usecase::layout::{DraftFlow, is_sentence};
use crate::usecase::model::{Aside, AsideKind, Clause, Flow, Jump, Status, Step, Target, When, count_substeps};
use crate::usecase::words::{Words, sentences, shared_stems, stems};

/// "If the card is stolen, the clerk cancels the sale" does not say whether the next step follows.
pub fn mark_stops(steps: &mut [Step]) {
    let mut ends = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        let clauses = step.clauses.iter().enumerate();
        for (number, clause) in
            clauses.filter(|(_, clause)| !matches!(clause.when, When::Always | When::Meanwhile | When::Repeatedly))
        {
            let last = (at + clause.governs).min(steps.len() - 1);
            let number = if last == at { number } else { steps[last].clauses.len().saturating_sub(1) };
            ends.push((last, number, clause.when != When::Presumably));
        }
    }
    for (at, number, is_choice) in ends {
        let step = &mut steps[at];
        let is_open =
            |it: &&mut Clause| it.jump.is_none() && if is_choice { may_stop(&it.act) } else { sounds_final(&it.act) };
        if let Some(clause) = step.clauses.get_mut(number).filter(is_open) {
            clause.jump = Some(Jump { to: Target::Next, status: Status::Assumed, or: vec![Target::Failure] });
            step.status = step.status.max(Status::Assumed);
        }
    }
}

/// A jump before a step that nothing leads to may be meant to come after it: "Resume at step 1. The system logs it."
pub fn mark_premature_jumps(flows: &mut [Vec<Step>]) {
    let jumps = flows.iter().flatten().flat_map(|step| &step.clauses).flat_map(|clause| &clause.jump);
    let target = |jump: &Jump| if let Target::Step(to) = &jump.to { Some((to.flow, to.step)) } else { None };
    let reached: FxHashSet<(usize, usize)> = jumps.filter_map(target).collect();
    for (flow, steps) in flows.iter_mut().enumerate() {
        // The last step that a condition so far governs.
        let mut governed = None;
        for at in 1..steps.len() {
            let is_cut_off = governed.is_none_or(|last| last != at - 1)
                && !reached.contains(&(flow, at))
                && steps[at].depth >= steps[at - 1].depth
                && steps[at].clauses.iter().any(|clause| !clause.act.is_empty());
            let step = &mut steps[at - 1];
            let Some(clause) = step.clauses.last_mut() else { continue };
            governed = governed.max((clause.governs > 0).then_some(at - 1 + clause.governs));
            if let Some(jump) = clause.jump.as_mut().filter(|jump| jump.status == Status::Understood)
                && is_cut_off
                && clause.when == When::Always
                && jump.to != Target::Next
            {
                (jump.status, jump.or) = (Status::Assumed, vec![Target::Next]);
                step.status = step.status.max(Status::Assumed);
            }
        }
    }
}

/// Marks each step that another step or a remark may exempt, or let come later.
pub fn mark_exempted(flows: &mut [Vec<Step>], remarks: &[Block], numbering: &Numbering) {
    let in_steps = flows
        .iter()
        .enumerate()
        .flat_map(|(flow, steps)| steps.iter().enumerate().map(move |(at, step)| (flow, Some(at), &step.text)));
    let mut marks = Vec::new();
    for (flow, at, text) in in_steps.chain(remarks.iter().map(|remark| (0, None, &remark.text))) {
        for sentence in sentences(text) {
            let entry = entry_point(sentence).filter(|_| at.is_none());
            marks.extend(entry.map(|place| (flow, reach(place, &flows[flow], at, sentence), sentence.to_owned())));
            let (runs, place) = (exempted_steps(sentence), loosened(sentence));
            // "Skip step 5" may go past it at once, or leave it out only when the run gets there.
            let goes_to_step = |jump: JumpPhrase| !matches!(jump.destination, Destination::After(_));
            if runs.is_empty() && place.is_none() || JumpPhrase::read(sentence).is_some_and(goes_to_step) {
                continue;
            }
            marks.extend(place.map(|place| (flow, reach(place, &flows[flow], at, sentence), sentence.to_owned())));
            for (first, last) in runs {
                let Some(first) = numbering.step(&first.parts, flow) else { continue };
                let last = numbering.step(&last.parts, flow).filter(|last| last.flow == first.flow);
                let last = last.map_or(first.step, |last| last.step.max(first.step));
                marks.push((first.flow, first.step..last + 1, sentence.to_owned()));
            }
        }
    }
    // A second step 1 may open another way to the goal, rather than the next phase.
    let restart = flows[0].iter().rposition(|step| step.depth == 0 && step.number == "1").unwrap_or(0);
    let is_second = flows[0][..restart].iter().any(|step| !step.number.ends_with('+'));
    marks.extend(flows[0].get(restart).filter(|_| is_second).map(|step| (0, 0..restart, format!("1. {}", step.text))));
    for (flow, steps, sentence) in marks {
        flows[flow].iter_mut().take(steps.end).skip(steps.start).for_each(|step| exempt(step, &sentence));
    }
}

/// Marks each step that is put off until later, if another follows it.
pub fn mark_postponed(steps: &mut [Step]) {
    let followed = steps.len().saturating_sub(1);
    for (at, step) in steps[..followed].iter_mut().enumerate().filter(|(_, step)| step.exempted_by.is_none()) {
        if let Some(words) = sentences(&step.text).into_iter().find(|it| postpones(it, at == 0)).map(str::to_owned) {
            exempt(step, &words);
            step.may_come_later = true;
        }
    }
}

/// Marks each message with a time of its own, unless the next step seems to wait for it.
pub fn mark_overtaken(steps: &mut [Step]) {
    for at in 1..steps.len() {
        let (step, next) = (&steps[at - 1], &steps[at]);
        let is_about_it = || shared_stems(&stems(&step.text), &stems(&next.text)) > 1;
        let acts = next.clauses.iter().any(|clause| !clause.act.is_empty());
        if step.exempted_by.is_none() && acts && tells_in_own_time(&step.text) && !waits(&next.text) && !is_about_it() {
            steps[at - 1].may_come_later = true;
        }
    }
}

/// The sentences by which a variation enters the main flow late: "Callers start at step 2".
pub fn late_starts(variation: &DraftFlow) -> Vec<Block> {
    let first_step = variation.steps.first().filter(|_| variation.opening.is_none() || variation.named);
    let lines = variation.opening.iter().chain(&variation.entry).chain(first_step.map(|step| &step.lines[0]));
    // From `3a`, "starts at step 2" is a way back.
    let left_at = variation.label.as_ref().filter(|label| label.is_keyed()).and_then(|label| label.first_number());
    let is_late = |sentence: &str| late_start(sentence).is_some_and(|step| left_at.is_none_or(|left| left < step));
    lines
        .flat_map(|line| sentences(&line.text).into_iter().filter(|it| is_late(it)).map(|it| line.with_text(it)))
        .collect()
}

fn exempt(step: &mut Step, words: &str) {
    if step.exempted_by.is_none() {
        (step.exempted_by, step.may_come_later) = (Some(words.to_owned()), frees_order(words));
        step.status = step.status.max(Status::Assumed);
    }
}

/// Marks each step that a note seems to restrict: "The fee is only charged to guests".
pub fn mark_restricted(steps: &mut [Step], notes: &[Block]) {
    const FEWEST_SHARED: usize = 2;
    for note in notes.iter().filter(|note| restricts(&note.text)) {
        let is_about = |step: &&mut Step| shared_stems(&stems(&step.text), &stems(&note.text)) >= FEWEST_SHARED;
        if let Some(step) = likeliest_step(steps, &note.text).map(|at| &mut steps[at]).filter(is_about) {
            exempt(step, &note.text);
        }
    }
}

/// The steps that a sentence loosens. `at` is the step that it stands in, unless it is a remark.
fn reach(place: Loosened, steps: &[Step], at: Option<usize>, sentence: &str) -> Range<usize> {
    let one = |step: usize| step..step + 1;
    match (place, at) {
        (Loosened::Before(number), _) => 0..steps.iter().position(|it| it.number == number.to_string()).unwrap_or(0),
        (Loosened::First, _) => one(0),
        (Loosened::Last, _) => one(steps.len().saturating_sub(1)),
        (Loosened::Parts, Some(at)) if count_substeps(steps, at) > 0 => at + 1..at + 1 + count_substeps(steps, at),
        (Loosened::Parts, _) if frees_order(sentence) => 0..steps.len(),
        (Loosened::Described, _) => {
            let first = at.map_or(0, |at| at + 1);
            let acts = |step: &Step| step.clauses.iter().any(|clause| !clause.act.is_empty() || clause.jump.is_none());
            let next = at.map(|_| first).filter(|&next| steps.get(next).is_some_and(acts));
            likeliest_step(&steps[first..], sentence).map(|step| first + step).or(next).map_or(0..0, one)
        }
        (Loosened::Own, Some(at)) => one(at),
        (Loosened::Next, Some(at)) => one(at + 1),
        (Loosened::Previous, Some(at)) => at.saturating_sub(1)..at,
        (Loosened::OwnAndPrevious, Some(at)) => at.saturating_sub(1)..at + 1,
        (Loosened::Earlier, Some(at)) => 0..at,
        _ => 0..0,
    }
}

/// Places each remark and note after the step that it seems to be about, or else at the end.
pub fn asides(remarks: &[Block], notes: Vec<Block>, main: &Flow) -> Vec<Aside> {
    let kind = |line: &Block| if line.style == Style::Picture { AsideKind::Picture } else { AsideKind::Stray };
    let steps = LazyCell::new(|| stems_of(&main.steps));
    let aside = |line: &Block, kind| {
        let is_past = kind == AsideKind::Note && tells_past(&line.text);
        let best = || best_match(&steps, &stems(&line.text)).map_or(main.steps.len(), |step| step + 1);
        let after = if is_past { 0 } else { best() };
        Aside { kind, text: line.text.clone(), location: line.location.clone(), after, is_past }
    };
    let notes = notes.iter().filter(|note| remarks.iter().all(|remark| remark.location != note.location));
    let remarks = remarks.iter().map(|line| aside(line, kind(line)));
    remarks.chain(notes.map(|line| aside(line, note_kind(line)))).collect()
}

/// "An assessment has been carried out", unlike "It ends once the order has been placed".
fn tells_past(sentence: &str) -> bool {
    let words = Words::new(sentence);
    let is_past = |at| words.is(at, "has|have|was|were") && words.is_past(words.skip(at + 1, "already|all"));
    (1..words.len()).any(is_past)
        && !words.has("if|when|once|after|until|whether|that|which|who|end|ends|then|will|must|should|step|steps")
}

/// A note that does not parse is ignored, but a sentence in another language may be a step like any other.
pub fn note_kind(line: &Block) -> AsideKind {
    let is_prose = !line.text.contains(['=', '_', '{', '/', '<', '@', '*']) && is_sentence(&line.text);
    if is_prose && is_foreign(&line.text) { AsideKind::Stray } else { AsideKind::Note }
}
