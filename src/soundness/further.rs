//! The faults that the first ones leave unsaid. One is enough for a verdict, but not once it can be waived.

use itertools::Itertools;

use super::behaviour::undecided;
use super::examination::{Examination, cannot_empty};
use super::{completion, crowding};
use crate::ctl::{Event, Formula, Limit};
use crate::finding::{CheckResult, Finding, Verdict};
use crate::machine::{Guard, PlaceId};

pub fn add(model: &Examination<'_>, pools: &[PlaceId], is_unsafe: bool, results: &mut [CheckResult]) {
    for result in results.iter_mut().filter(|result| result.verdict == Verdict::Violation) {
        let (model, findings) = (&model.next_check(is_unsafe), &mut result.findings);
        let outcome = match result.check.as_str() {
            "soundness/safeness" => crowded_flows(model, findings),
            "soundness/option-to-complete" => standstills(model, pools, findings),
            _ => Ok(()),
        };
        findings.extend(outcome.err().map(|limit| Finding { verdict: Some(Verdict::Unknown), ..undecided(limit) }));
    }
}

fn include(findings: &mut Vec<Finding>, more: impl IntoIterator<Item = Finding>) {
    for finding in more {
        if findings.iter().all(|known| (&known.element, &known.location) != (&finding.element, &finding.location)) {
            findings.push(finding);
        }
    }
}

/// What lies behind an unsafe flow is unsafe for the same reason, unless a pattern has said otherwise.
fn crowded_flows(model: &Examination<'_>, findings: &mut Vec<Finding>) -> Result<(), Limit> {
    let flows = &model.outline.flows;
    let is_known = |element| findings.iter().any(|finding| finding.element.as_ref() == Some(element));
    let mut settled = vec![false; model.machine.places.len()];
    let known = flows.iter().filter(|flow| is_known(&model.machine[flow.source].element));
    model.mark_downstream(known.map(|flow| flow.place), &mut settled);
    for flow in flows.iter().sorted_by_key(|flow| (model.wiring.producers(flow.place).len() < 2, flow.place)) {
        include(findings, crowding::crowded_flow(model, flow, &mut settled)?);
    }
    Ok(())
}

/// Each place where a token can wait for ever, and then each loop with no way out.
fn standstills(model: &Examination<'_>, pools: &[PlaceId], findings: &mut Vec<Finding>) -> Result<(), Limit> {
    let machine = model.machine;
    let can_wait = |&place: &PlaceId| {
        let mut ways_on = model.wiring.consumers(place).iter().map(|&id| &machine[id]);
        ways_on.all(|way| way.takes.len() > 1 || way.guard != Guard::Always)
    };
    let mut explained = Vec::new();
    for place in model.outline.flows.iter().map(|flow| flow.place).filter(can_wait) {
        if let Some(run) = model.run_in_large_model(cannot_empty(&[place]))? {
            include(findings, completion::stuck(model, pools, run)?);
            explained.push(cannot_empty(&[place]));
        }
    }
    loop {
        let is_known = |element| findings.iter().any(|finding| finding.element.as_ref() == Some(element));
        let known =
            machine.move_ids().filter(|&id| machine[id].origin.is_some_and(|it| is_known(&machine[it].element)));
        let explained = Formula::any(explained.iter().cloned()).or(Event::of_moves(known).now());
        let Some(run) = model.run_in_large_model(cannot_empty(pools).and(!explained.ef()))? else { return Ok(()) };
        let before = findings.len();
        include(findings, completion::stuck(model, pools, run)?);
        if findings.len() == before {
            return Ok(());
        }
    }
}
