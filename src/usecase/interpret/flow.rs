//! Puts the flows of a use case together: their steps, where each starts, and how each ends.

use rustc_hash::{FxHashMap, FxHashSet};

use super::doubt::{late_starts, mark_exempted, mark_overtaken, mark_postponed, mark_premature_jumps};
use super::entry::Entry;
use super::guess::Guesser;
use super::numbering::Numbering;
use super::step::StepReader;
use crate::diagnostic::Diagnostic;
use crate::usecase::field::Branches;
use crate::usecase::format::Block;
use crate::usecase::grammar::{Point, cited_flows};
use crate::usecase::label::{Label, Part};
use crate::usecase::layout::DraftFlow;
use crate::usecase::model::{Branch, Flow, FlowKind, Jump, Position, Status, Step, Subflows, Target, Timing, When};

pub fn read(mut drafts: Vec<DraftFlow>, remarks: &[Block], faults: &mut Vec<Diagnostic>) -> Vec<Flow> {
    let remarks: Vec<Block> = remarks.iter().cloned().chain(drafts[1..].iter().flat_map(late_starts)).collect();
    let main = Entry { name: drafts[0].opening.take().map(|name| name.text), ..Entry::default() };
    let entries: Vec<Entry> = [main].into_iter().chain(drafts[1..].iter_mut().map(Entry::take)).collect();
    let numbering = Numbering::new(&drafts);
    let read_steps = |flow| StepReader { drafts: &drafts, numbering: &numbering, flow, faults }.read();
    let mut steps: Vec<Vec<Step>> = (0..drafts.len()).map(read_steps).collect();
    mark_premature_jumps(&mut steps);
    mark_exempted(&mut steps, &remarks, &numbering);
    for steps in &mut steps {
        mark_postponed(steps);
        mark_overtaken(steps);
    }
    let mentions = Mentions::new(&steps, &numbering);
    let guesser = Guesser::new(&steps[0], &numbering);
    let flows = drafts.iter().zip(entries).zip(steps).enumerate().map(|(at, ((draft, entry), mut steps))| {
        let stated_ending = take_ending(&mut steps, draft, at > 0);
        let mut flow = Flow {
            kind: if at == 0 { FlowKind::Main } else { FlowKind::Alternative },
            label: numbering.label(at).to_owned(),
            name: entry.name,
            condition: entry.condition,
            location: draft.location.clone(),
            branch: None,
            steps,
            ending: Jump::understood(Target::Success),
        };
        if at > 0 {
            let stated = stated_branch(at, draft, entry.point, &numbering, &mentions);
            let branch = guesser.branch(&flow, draft, stated);
            let returns = branch.timing == Timing::Called && draft.kind == Branches::Subflows;
            flow.ending = if returns {
                Jump::understood(Target::Onward)
            } else {
                guesser.ending(&flow, draft.kind, &branch, entry.retells)
            };
            flow.branch = Some(branch);
        }
        flow.ending = stated_ending.unwrap_or(flow.ending);
        // No step is next after the last.
        for other in flow.ending.or.iter_mut().filter(|other| **other == Target::Next) {
            *other = if at == 0 { Target::Success } else { Target::Onward };
        }
        flow
    });
    flows.collect()
}

/// The jump that a flow's last step always makes.
fn take_ending(steps: &mut Vec<Step>, draft: &DraftFlow, is_alternative: bool) -> Option<Jump> {
    let last = steps.len().checked_sub(1)?;
    let governed =
        |(at, step): (usize, &Step)| step.clauses.iter().any(|clause| at < last && at + clause.governs >= last);
    let is_governed = steps.iter().enumerate().any(governed);
    let clause = steps[last].clauses.last_mut().filter(|_| !is_governed)?;
    let jump = match clause.when {
        // An unread jump stands in for the guessed ending, so that not every reading of it is a failure.
        When::Always if is_alternative && clause.jump.as_ref().is_some_and(|jump| jump.status == Status::Unread) => {
            clause
                .jump
                .take()
                .map(|jump| if jump.to == Target::Next { Jump { to: Target::Onward, ..jump } } else { jump })?
        }
        When::Always => clause.jump.take_if(|jump| jump.to != Target::Next)?,
        When::Otherwise => return clause.jump.clone().filter(|jump| jump.to != Target::Next),
        _ => return None,
    };
    if draft.steps[last].loose && clause.includes.is_empty() {
        steps.pop();
    }
    Some(jump)
}

/// What the steps of a use case say about its other flows.
#[derive(Default)]
struct Mentions {
    citing_steps: FxHashMap<usize, Vec<Position>>,
    called: FxHashSet<usize>,
}

impl Mentions {
    fn new(flows: &[Vec<Step>], numbering: &Numbering) -> Self {
        let mut mentions = Self::default();
        for (flow, steps) in flows.iter().enumerate() {
            for (at, step) in steps.iter().enumerate() {
                for cited in cited_flows(&step.text)
                    .iter()
                    .filter_map(|label| numbering.flow(label))
                    .filter(|&cited| cited != flow)
                {
                    mentions.citing_steps.entry(cited).or_default().push(numbering.position(flow, at));
                }
                for clause in &step.clauses {
                    if let Some(Subflows::Each(called) | Subflows::OneOf(called)) = &clause.subflows {
                        mentions.called.extend(called);
                    }
                    if let Some(Jump { to: Target::Step(to), .. }) = &clause.jump
                        && to.flow != flow
                        && to.step == 0
                    {
                        mentions.called.insert(to.flow);
                    }
                }
            }
        }
        mentions
    }
}

/// The branch point that the document gives. It is unread if it names no step that exists.
fn stated_branch(
    flow: usize,
    draft: &DraftFlow,
    point: Option<Point>,
    numbering: &Numbering,
    mentions: &Mentions,
) -> Option<Branch> {
    let branch = |timing, mut steps: Vec<Position>| {
        steps.retain(|step| step.flow != flow);
        let is_lost = steps.is_empty() && !matches!(timing, Timing::AnyTime | Timing::Called);
        Some(Branch { timing, steps, status: if is_lost { Status::Unread } else { Status::Understood } })
    };
    let first_step = draft
        .steps
        .first()
        .and_then(|step| step.label.as_ref())
        .map(|label| label.keyed_flow().unwrap_or_else(|| label.clone()))
        .filter(|label| label.is_keyed() && label.parts.len() == 2);
    let key = draft
        .label
        .as_ref()
        .filter(|label| label.is_keyed() || (label.is_simple() && label.is_numeric() && !draft.counted));
    let cited = mentions.citing_steps.get(&flow);
    // Indented below step 2 of another alternative, `2a` leaves that step.
    let nested = key.filter(|key| key.is_keyed()).zip(draft.under).and_then(|(key, (outer, step))| {
        numbering.step_in(outer, key.stem()).filter(|position| outer > 0 && position.step == step)
    });
    match (point, key.or(first_step.as_ref())) {
        (None, _) if nested.is_some() => branch(Timing::At, Vec::from_iter(nested)),
        (_, Some(key)) if key.parts[0] == Part::Star && key.parts.len() <= 2 => branch(Timing::AnyTime, Vec::new()),
        (None, _) if draft.kind == Branches::Global => branch(Timing::AnyTime, Vec::new()),
        (Some(point), key) if key.is_none_or(|key| !key.is_keyed()) || point.timing != Timing::At => {
            branch(point.timing, named_steps(&point, flow, numbering))
        }
        (_, Some(key)) => match (keyed_steps(key, flow, numbering), numbering.flow_of_stem(key), draft.under) {
            (steps, _, _) if !steps.is_empty() => branch(Timing::At, steps),
            (_, Some(outer), _) if numbering.len(outer) > 0 => branch(Timing::At, vec![numbering.position(outer, 0)]),
            // `3a.a` below a `3a` that has no steps.
            (_, Some(_), _) => branch(Timing::At, Vec::from_iter(numbering.step(&key.parts[..1], flow))),
            (_, _, under) => {
                // A key such as `9a` names a step of the main flow, wherever it is written.
                let under = under.filter(|&(outer, _)| outer == 0 || key.parts.len() != 2);
                branch(Timing::At, Vec::from_iter(under.map(|(flow, step)| numbering.position(flow, step))))
            }
        },
        _ if mentions.called.contains(&flow) => branch(Timing::Called, Vec::new()),
        _ if cited.is_some() => branch(Timing::At, cited.cloned().unwrap_or_default()),
        _ => draft.under.and_then(|(flow, step)| branch(Timing::At, vec![numbering.position(flow, step)])),
    }
}

fn keyed_steps(key: &Label, flow: usize, numbering: &Numbering) -> Vec<Position> {
    let first = if key.is_simple() { &key.parts } else { key.stem() };
    let further = key.also.iter().filter_map(|&number| numbering.step(&[Part::Number(number)], flow));
    numbering.step(first, flow).into_iter().chain(further).collect()
}

fn named_steps(point: &Point, from: usize, numbering: &Numbering) -> Vec<Position> {
    let find = |label: &Label| match point.flow.as_ref().and_then(|flow| numbering.flow(flow)) {
        Some(flow) => numbering.step_in(flow, &label.parts),
        None => numbering.step(&label.parts, from),
    };
    let runs = point.steps.iter().filter_map(|(first, last)| {
        let first = find(first)?;
        let last =
            find(last).filter(|last| last.flow == first.flow).map_or(first.step, |last| last.step.max(first.step));
        Some((first.step..=last).map(move |step| numbering.position(first.flow, step)))
    });
    runs.flatten().collect()
}
