//! Safeness and proper completion: two tokens where there should be one.

use itertools::Itertools;

use super::behaviour::Faults;
use super::examination::Examination;
use crate::ctl::{Checker, Limit, Options};
use crate::finding::Finding;
use crate::machine::outline::Flow;
use crate::machine::{Coverage, Goal, PlaceId, Survey};

/// The faults of safeness; and, if every state has been seen, the only counted places that can be crowded.
pub fn safeness(model: &Examination<'_>, counted: &[PlaceId], survey: &Survey) -> (Faults, Option<Vec<PlaceId>>) {
    let mut inquiry = Inquiry { model, settled: vec![false; model.machine.places.len()], all_suspects: None };
    let faults = match inquiry.unsafe_flows(counted, survey) {
        Ok(flows) if !flows.is_empty() => Ok(flows),
        flows => reentered_scopes(model).and_then(|scopes| if scopes.is_empty() { flows } else { Ok(scopes) }),
    };
    (faults, inquiry.all_suspects)
}

struct Inquiry<'a> {
    model: &'a Examination<'a>,
    /// The places that are known to be safe, or that lie behind one that is not.
    settled: Vec<bool>,
    /// Known once every state has been seen.
    all_suspects: Option<Vec<PlaceId>>,
}

impl Inquiry<'_> {
    /// Sees ever more states, until a suspect proves unsafe or none is left.
    fn unsafe_flows(&mut self, counted: &[PlaceId], first: &Survey) -> Faults {
        let Examination { wiring, limits, .. } = *self.model;
        if let Some(findings) = self.examine(&first.suspects, first.coverage == Coverage::Complete)? {
            return Ok(findings);
        }
        if !first.suspects.is_empty() {
            let whole = self.model.survey(counted, &[], false);
            if let Some(findings) = self.examine(&whole.suspects, whole.coverage == Coverage::Complete)? {
                return Ok(findings);
            }
        }
        let options = Options { limits, counted: counted.to_vec(), symbolic: true, ..Options::default() };
        let mut checker = Checker::new(wiring, &[], &options)?;
        loop {
            if let Some(findings) = self.examine(&checker.crowding()?, checker.is_complete())? {
                return Ok(findings);
            }
            checker.widen()?;
        }
    }

    /// `None` if none of them is unsafe, but another place may be.
    fn examine(&mut self, suspects: &[PlaceId], are_all: bool) -> Result<Option<Vec<Finding>>, Limit> {
        let model = self.model;
        self.all_suspects = are_all.then(|| suspects.to_vec());
        let flows = model.outline.flows.iter().filter(|flow| suspects.binary_search(&flow.place).is_ok());
        // Tokens nearly always meet at a merge, and what lies behind it is unsafe for the same reason.
        let is_merge = |flow: &&Flow| model.wiring.producers(flow.place).len() > 1;
        let (merges, others): (Vec<_>, _) = flows.sorted_by_key(|flow| flow.place).partition(is_merge);
        let mut searching = model.clone();
        searching.is_symbolic = false;
        for (model, flows) in [(&searching, &merges), (&searching, &others), (model, &merges), (model, &others)] {
            match any_of(flows, |flow| crowded_flow(model, flow, &mut self.settled)) {
                Ok(findings) if !findings.is_empty() => return Ok(Some(findings)),
                Err(limit) if model.is_symbolic => return Err(limit),
                _ => {}
            }
        }
        Ok(are_all.then(Vec::new))
    }
}

pub fn crowded_flow(model: &Examination<'_>, flow: &Flow, settled: &mut [bool]) -> Result<Option<Finding>, Limit> {
    if settled[flow.place.index()] {
        return Ok(None);
    }
    let Some(run) = model.reach(Goal::Crowded(flow.place))? else {
        settled[flow.place.index()] = true;
        return Ok(None);
    };
    model.note_unsafe();
    model.mark_downstream([flow.place], settled);
    let [source, target] = [flow.source, flow.target].map(|step| &model.machine[step]);
    let message = tr!(
        "Two tokens can be on the flow from {source} to {target}{pool} at once, so what follows can run twice.",
        source = source.name(),
        target = target.name(),
        pool = model.in_pool(flow.source)
    );
    let elements = vec![source.element.clone(), flow.id.clone(), target.element.clone()];
    Ok(Some(Finding { elements, ..model.finding(flow.source, message, &run) }))
}

fn reentered_scopes(model: &Examination<'_>) -> Faults {
    any_of(&model.outline.reentries, |scope| {
        Ok(model.reach(Goal::Both([&scope.entries, &scope.inside]))?.map(|run| {
            let (name, pool) = (model.machine[scope.step].name(), model.in_pool(scope.step));
            model.finding(
                scope.step,
                tr!("A second token can reach {name}{pool} while it is still running.", name, pool),
                &run,
            )
        }))
    })
}

pub fn improper_ends(model: &Examination<'_>, suspects: Option<&[PlaceId]>) -> Faults {
    let ends = model.outline.end_events.iter().zip(model.tallies);
    any_of(ends.filter(|(_, tally)| suspects.is_none_or(|suspects| suspects.contains(tally))), |(end, &tally)| {
        Ok(model.reach(Goal::Crowded(tally))?.map(|run| {
            let (name, pool) = (model.machine[end.step].name(), model.in_pool(end.step));
            model.finding(end.step, tr!("One instance can reach the end event {name}{pool} twice.", name, pool), &run)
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
            Err(limit @ (Limit::Tokens(_) | Limit::Unsafe)) => reached = Some(limit),
            // The other suspects would most likely use up their time too.
            Err(limit) => {
                reached = Some(limit);
                break;
            }
        }
    }
    reached.filter(|_| findings.is_empty()).map_or(Ok(findings), Err)
}
