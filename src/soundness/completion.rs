//! Option to complete, and messages that are never read.

use itertools::Itertools;

use super::behaviour::Faults;
use super::examination::{Examination, cannot_empty};
use super::walk::Walker;
use crate::ctl::{Atom, Limit, Run};
use crate::finding::Finding;
use crate::locale::all_of;
use crate::machine::outline::Message;
use crate::machine::{Coverage, Marking, MoveId, PlaceId, PlaceKind, StepId, StepKind, Survey, Trace};

/// How many steps of a loop are named.
const MOST_NAMES: usize = 4;

/// The faults of option to complete, and the messages left unread.
pub fn faults(model: &Examination<'_>, pools: &[PlaceId], messages: &[PlaceId]) -> (Faults, Faults) {
    let Survey { coverage, mut standstills, .. } = model.survey(&[], &[pools, messages], false);
    let mut run_to = |set: usize, goal| match (standstills[set].take(), coverage) {
        (Some(moves), _) => Ok(Some(Run { moves, ..Run::default() })),
        (None, Coverage::Complete) => Ok(None),
        (None, Coverage::Endless) => model.run_to(goal),
        (None, Coverage::Partial) => model.run_in_large_model(goal),
    };
    let doomed = run_to(0, cannot_empty(pools));
    let finished = run_to(1, (!Atom::occupied(pools.iter().copied())).and(cannot_empty(messages)));
    (
        doomed.and_then(|run| run.map_or(Ok(Vec::new()), |run| stuck(model, pools, run))),
        finished.and_then(|run| run.map_or(Ok(Vec::new()), |run| unread(model, run))),
    )
}

pub fn stuck(model: &Examination<'_>, pools: &[PlaceId], doomed: Run) -> Faults {
    // After that run, finishing is impossible. Playing on shows what stands in the way.
    let mut marking = Marking::after(model.machine, &doomed.moves).ok_or(Limit::Witness)?;
    let (walked, ended) = Walker::new(model.wiring).walk(&mut marking, |_| {});
    if !ended {
        return Ok(vec![endless(model, doomed, &walked)?]);
    }
    let waiting = marking.tokens().iter().copied().dedup().filter(|place| pools.contains(place)).collect_vec();
    let mut findings = Vec::new();
    for (step, place) in causes(model, &waiting, &marking) {
        let run = model.shorten(cannot_empty(&[place]), [&doomed.moves[..], &walked].concat());
        findings.push(deadlock(model, step, place, &marking, &run));
    }
    if findings.is_empty() {
        let last = doomed.moves.iter().chain(&walked).rev().find_map(|&id| model.machine[id].origin);
        let message = tr!("The process can come to a halt without having finished.");
        findings.push(model.finding(last.unwrap_or(StepId::new(0)), message, &doomed));
    }
    Ok(findings)
}

/// The nodes that tokens wait at, without those that only wait for another of them.
fn causes(model: &Examination<'_>, waiting: &[PlaceId], marking: &Marking) -> Vec<(StepId, PlaceId)> {
    let node_at = |place: PlaceId| {
        let flow = model.outline.flows.iter().find(|flow| flow.place == place).map(|flow| flow.target);
        flow.or_else(|| model.wiring.consumers(place).iter().find_map(|&id| model.machine[id].origin))
    };
    // An open subprocess waits for what is inside it, so tokens on flows come first.
    let by_kind = waiting.iter().copied().sorted_by_key(|&place| model.machine[place].kind != PlaceKind::Flow);
    let nodes = by_kind.filter_map(|place| Some((node_at(place)?, place))).unique_by(|node| node.0).collect_vec();
    let has_flow = nodes.iter().any(|&(_, place)| model.machine[place].kind == PlaceKind::Flow);
    let is_scope = |place| missing(model, place, marking).is_empty() && model.machine[place].kind != PlaceKind::Flow;
    let nodes = nodes.into_iter().filter(|&(_, place)| !(has_flow && is_scope(place))).collect_vec();

    let behind = nodes.iter().map(|&(_, place)| {
        let mut behind = vec![false; model.machine.places.len()];
        model.mark_downstream([place], &mut behind);
        behind
    });
    let behind = behind.collect_vec();
    let waits_for = |one: usize, other: usize| {
        missing(model, nodes[one].1, marking).iter().any(|place| behind[other][place.index()])
    };
    let is_cause = |&one: &usize| {
        (0..nodes.len()).all(|other| other == one || !waits_for(one, other) || (waits_for(other, one) && one < other))
    };
    let causes = (0..nodes.len()).filter(is_cause).map(|at| nodes[at]).collect_vec();
    if causes.is_empty() { nodes.into_iter().take(1).collect() } else { causes }
}

/// The empty places that keep a token from moving on.
fn missing(model: &Examination<'_>, place: PlaceId, marking: &Marking) -> Vec<PlaceId> {
    let needed = model.wiring.consumers(place).iter().flat_map(|&id| &model.machine[id].takes);
    needed.copied().filter(|&other| !marking.has(other)).unique().collect()
}

fn deadlock(model: &Examination<'_>, step: StepId, place: PlaceId, marking: &Marking, run: &Run) -> Finding {
    let mut elements = vec![model.machine[step].element.clone()];
    let mut awaited = Vec::new();
    for lacking in missing(model, place, marking) {
        if let Some(flow) = model.outline.flows.iter().find(|flow| flow.place == lacking) {
            awaited.push(tr!("the flow from {source}", source = model.machine[flow.source].name()));
            elements.push(flow.id.clone());
        } else if let Some(message) = model.outline.messages.iter().find(|message| message.place == Some(lacking)) {
            awaited.push(tr!(
                "the message \"{name}\"",
                name = if message.name.is_empty() { &message.id } else { &message.name }
            ));
            elements.push(message.id.clone());
        }
    }
    let (name, pool) = (model.machine[step].name(), model.in_pool(step));
    let awaited = if awaited.is_empty() { String::new() } else { tr!(" for {awaited}", awaited = all_of(awaited)) };
    let mut finding = Finding {
        elements,
        ..model.finding(step, tr!("Deadlock: {name}{pool} can wait for ever{awaited}.", name, pool, awaited), run)
    };
    finding
        .trace
        .iter_mut()
        .last()
        .into_iter()
        .for_each(|last| last.note = Some(tr!("now {name} waits in vain", name)));
    finding
}

fn endless(model: &Examination<'_>, mut run: Run, walked: &[MoveId]) -> Result<Finding, Limit> {
    let repeating = &walked[walked.len() / 2..];
    let steps = repeating.iter().filter_map(|&id| model.machine[id].origin).sorted().dedup();
    let steps = steps.sorted_by_key(|&step| model.machine[step].kind != StepKind::Action).collect_vec();
    let first = *steps.first().ok_or(Limit::Witness)?;
    let entry = walked.iter().position(|&id| model.machine[id].origin == Some(first)).map_or(0, |at| at + 1);
    run.moves.extend(&walked[..entry]);
    let names = steps.iter().take(MOST_NAMES).map(|&step| model.machine[step].name()).join(", ");
    let message =
        tr!("The loop through {names}{pool} can go on with no way left to finish.", names, pool = model.in_pool(first));
    let elements = steps.iter().map(|&step| model.machine[step].element.clone()).unique().collect();
    Ok(Finding { elements, ..model.finding(first, message, &run) })
}

fn unread(model: &Examination<'_>, mut run: Run) -> Faults {
    // The run may leave out the last steps, which make no difference to the verdict.
    let mut marking = Marking::after(model.machine, &run.moves).ok_or(Limit::Witness)?;
    run.moves.extend(Walker::new(model.wiring).walk(&mut marking, |_| {}).0);
    let left = model.outline.messages.iter().filter(|message| message.place.is_some_and(|place| marking.has(place)));
    let finding = |message: &Message| {
        let name = if message.name.is_empty() { &message.id } else { &message.name };
        let sender =
            run.moves.iter().rev().find(|id| message.sending.contains(id)).and_then(|&id| model.machine[id].origin);
        let from = sender.map(|step| tr!(" from {sender}", sender = model.machine[step].name())).unwrap_or_default();
        Finding {
            message: tr!("Every pool can finish while the message \"{name}\"{from} is still unread.", name, from),
            element: Some(message.id.clone()),
            location: Some(message.location.clone()),
            trace: Trace::new(model.machine, &run.moves).steps,
            ..Finding::default()
        }
    };
    Ok(left.map(finding).collect())
}
