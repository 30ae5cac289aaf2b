//! The four soundness properties, and messages left unread.
//!
//! One survey of the reduced model usually proves them all at once. Only what it leaves in doubt is asked
//! about exactly, each question on a slice of its own.

use super::examination::Examination;
use super::{activities, completion, crowding, further, patterns};
use crate::bpmn::Document;
use crate::ctl::{Limit, Limits};
use crate::finding::{CheckResult, Finding, Verdict};
use crate::machine::{Coverage, Machine, Outline, PlaceId, PlaceKind, Wiring};

/// The faults found, or why it is not known whether there are any.
pub type Faults = Result<Vec<Finding>, Limit>;

pub fn behaviour(document: &Document, machine: Machine, outline: &Outline, limits: Limits) -> Vec<CheckResult> {
    examine(document, machine, outline, limits, false)
}

/// The same verdicts, with every fault that can be found.
pub fn behaviour_in_full(document: &Document, machine: Machine, outline: &Outline, limits: Limits) -> Vec<CheckResult> {
    examine(document, machine, outline, limits, true)
}

fn examine(
    document: &Document,
    mut machine: Machine,
    outline: &Outline,
    limits: Limits,
    in_full: bool,
) -> Vec<CheckResult> {
    let tallies = tally_end_events(&mut machine, outline);
    let wiring = Wiring::new(&machine);
    let model = Examination::new(&wiring, outline, &tallies, limits);

    let pools: Vec<PlaceId> = outline.pools.iter().flat_map(|pool| &pool.places).copied().collect();
    let messages: Vec<PlaceId> = outline.messages.iter().filter_map(|message| message.place).collect();
    let counted: Vec<PlaceId> = outline.flows.iter().map(|flow| flow.place).chain(tallies.iter().copied()).collect();
    let survey = model.survey(&counted, &[&[&pools[..], &messages].concat()], true);

    let (unsafe_flows, suspects) = crowding::safeness(&model, &counted, &survey);
    let is_unsafe = unsafe_flows.as_ref().is_ok_and(|findings| !findings.is_empty());
    let improper_ends = crowding::improper_ends(&model.next_check(is_unsafe), suspects.as_deref());
    let (stuck, unread) = if survey.coverage == Coverage::Complete && survey.standstills[0].is_none() {
        (Ok(Vec::new()), Ok(Vec::new()))
    } else {
        completion::faults(&model.next_check(is_unsafe), &pools, &messages)
    };
    let dead = activities::dead(&model.next_check(is_unsafe), stuck.as_deref().unwrap_or_default());
    let mut results = vec![
        result("safeness", unsafe_flows, Verdict::Violation),
        result("option-to-complete", stuck, Verdict::Violation),
        result("proper-completion", improper_ends, Verdict::Violation),
        result("no-dead-activities", dead, Verdict::Violation),
        result("unread-messages", unread, Verdict::Warning),
    ];
    patterns::explain(&model.next_check(is_unsafe), document, &mut results);
    if in_full {
        further::add(&model, &pools, is_unsafe, &mut results);
    }
    results
}

/// Proper completion is safeness of these places.
fn tally_end_events(machine: &mut Machine, outline: &Outline) -> Vec<PlaceId> {
    let mut is_refilled = vec![false; machine.places.len()];
    machine.moves.iter().flat_map(|step| &step.gives).for_each(|place| is_refilled[place.index()] = true);
    let mut tallies = Vec::new();
    for end in &outline.end_events {
        let tally = machine.add_place(machine[end.step].element.clone(), PlaceKind::Flag, 0);
        end.moves.iter().for_each(|id| machine.moves[id.index()].gives.push(tally));
        // A scope that can begin only once needs no reset, which would stand in the way of reduction.
        let mut sources = end.resets.first().into_iter().flat_map(|&first| &machine[first].takes);
        let is_only_token = |&place: &PlaceId| {
            !is_refilled[place.index()]
                && machine[place].initial <= 1
                && end.resets.iter().all(|&id| machine[id].takes.contains(&place))
        };
        if !sources.any(is_only_token) {
            let zone = machine.add_zone(vec![tally]);
            end.resets.iter().for_each(|id| machine.moves[id.index()].clears.push(zone));
        }
        tallies.push(tally);
    }
    tallies
}

pub fn undecided(limit: Limit) -> Finding {
    Finding { message: tr!("This could not be decided: {limit}.", limit), ..Finding::default() }
}

fn result(name: &str, faults: Faults, if_found: Verdict) -> CheckResult {
    let (verdict, findings) = match faults {
        Ok(findings) => (if findings.is_empty() { Verdict::Satisfied } else { if_found }, findings),
        // Not knowing whether to warn is no graver than the warning.
        Err(limit) => (if_found.max(Verdict::Unknown), vec![undecided(limit)]),
    };
    CheckResult { check: format!("soundness/{name}"), provision: None, verdict, findings }
}
