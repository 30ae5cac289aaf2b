//! Safeness and proper completion: two tokens where there should be one.

use itertools::Itertools;

use super::behaviour::{Examination, Faults};
use crate::ctl::{Atom, Checker, Formula, Limit};
use crate::finding::Finding;
use crate::machine::PlaceId;
use crate::machine::outline::Flow;

/// The faults of safeness, and those of proper completion. `overview` narrows down where to look.
pub fn faults(model: &Examination<'_>, overview: Result<Checker<'_>, Limit>) -> (Faults, Faults) {
    let mut suspects = None;
    let flows = unsafe_flows(model, overview, &mut suspects);
    let safeness = match (flows, reentered_scopes(model)) {
        (Ok(flows), _) if !flows.is_empty() => Ok(flows),
        (_, Ok(scopes)) if !scopes.is_empty() => Ok(scopes),
        (flows, scopes) => flows.and(scopes),
    };
    (safeness, improper_ends(model, suspects.as_deref()))
}

/// Also gives `all_suspects`, if the overview came to see every state.
fn unsafe_flows(
    model: &Examination<'_>,
    overview: Result<Checker<'_>, Limit>,
    all_suspects: &mut Option<Vec<PlaceId>>,
) -> Faults {
    let mut overview = overview?;
    let mut settled = vec![false; model.machine.places.len()];
    loop {
        let suspects = overview.crowding()?;
        let flows = model.outline.flows.iter().filter(|flow| suspects.binary_search(&flow.place).is_ok());
        let flows = flows.sorted_by_key(|flow| flow.place).collect_vec();
        *all_suspects = overview.is_complete().then_some(suspects);

        // Tokens nearly always meet at a merge, and what lies behind it is unsafe for the same reason.
        let (merges, others): (Vec<_>, _) =
            flows.into_iter().partition(|flow| model.wiring.producers(flow.place).len() > 1);
        for flows in [merges, others] {
            let findings = any_of(flows, |flow| crowded_flow(model, flow, &mut settled))?;
            if !findings.is_empty() {
                return Ok(findings);
            }
        }
        if overview.is_complete() {
            return Ok(Vec::new());
        }
        overview.widen()?;
    }
}

fn crowded_flow(model: &Examination<'_>, flow: &Flow, settled: &mut [bool]) -> Result<Option<Finding>, Limit> {
    if settled[flow.place.index()] {
        return Ok(None);
    }
    let Some(run) = model.run_to(Formula::Atom(Atom::Crowded(flow.place)))? else {
        settled[flow.place.index()] = true;
        return Ok(None);
    };
    model.mark_downstream([flow.place], settled);
    let [source, target] = [flow.source, flow.target].map(|step| &model.machine[step]);
    let message = format!(
        "Two tokens can be on the flow from {} to {}{} at once, so what follows can run twice.",
        source.name(),
        target.name(),
        model.in_pool(flow.source)
    );
    let elements = vec![source.element.clone(), flow.id.clone(), target.element.clone()];
    Ok(Some(Finding { elements, ..model.finding(flow.source, message, &run) }))
}

fn reentered_scopes(model: &Examination<'_>) -> Faults {
    any_of(&model.outline.reentries, |scope| {
        let [entries, inside] = [&scope.entries, &scope.inside].map(|places| Atom::occupied(places.iter().copied()));
        Ok(model.run_to(entries.and(inside))?.map(|run| {
            let (name, pool) = (model.machine[scope.step].name(), model.in_pool(scope.step));
            model.finding(scope.step, format!("A second token can reach {name}{pool} while it is still running."), &run)
        }))
    })
}

fn improper_ends(model: &Examination<'_>, suspects: Option<&[PlaceId]>) -> Faults {
    let ends = model.outline.end_events.iter().zip(model.tallies);
    any_of(ends.filter(|(_, tally)| suspects.is_none_or(|suspects| suspects.contains(tally))), |(end, &tally)| {
        Ok(model.run_to(Formula::Atom(Atom::Crowded(tally)))?.map(|run| {
            let (name, pool) = (model.machine[end.step].name(), model.in_pool(end.step));
            model.finding(end.step, format!("One instance can reach the end event {name}{pool} twice."), &run)
        }))
    })
}

/// All the faults found. A limit matters only if none is.
fn any_of<T>(
    suspects: impl IntoIterator<Item = T>,
    examine: impl FnMut(T) -> Result<Option<Finding>, Limit>,
) -> Faults {
    let (mut findings, mut reached) = (Vec::new(), None);
    for outcome in suspects.into_iter().map(examine) {
        match outcome {
            Ok(finding) => findings.extend(finding),
            Err(limit @ Limit::Tokens(_)) => reached = Some(limit),
            // The other suspects would most likely use up their time too.
            Err(limit) => {
                reached = Some(limit);
                break;
            }
        }
    }
    reached.filter(|_| findings.is_empty()).map_or(Ok(findings), Err)
}
