//! The four soundness properties, and messages left unread.
//!
//! One reduction of the whole model usually proves them all at once. Only what it leaves in doubt is asked
//! about exactly, each question on a slice of its own.

use super::{activities, completion, crowding, patterns};
use crate::bpmn::Document;
use crate::ctl::{Atom, Checker, Formula, Limit, Limits, Options, Run};
use crate::finding::{CheckResult, Finding, Verdict};
use crate::machine::{Machine, Outline, PlaceId, PlaceKind, StepId, Trace, Wiring};

/// A BPMN model under examination.
pub struct Examination<'a> {
    pub machine: &'a Machine,
    pub wiring: &'a Wiring<'a>,
    pub outline: &'a Outline,
    /// For each end event, the place that counts the tokens that it has taken in this instance of its scope.
    pub tallies: &'a [PlaceId],
    pub limits: Limits,
}

/// The faults found, or why it is not known whether there are any.
pub type Faults = Result<Vec<Finding>, Limit>;

pub fn behaviour(document: &Document, mut machine: Machine, outline: &Outline, limits: Limits) -> Vec<CheckResult> {
    let tallies = tally_end_events(&mut machine, outline);
    let wiring = Wiring::new(&machine);
    let model = Examination { machine: &machine, wiring: &wiring, outline, tallies: &tallies, limits };

    let pools: Vec<PlaceId> = outline.pools.iter().flat_map(|pool| &pool.places).copied().collect();
    let messages: Vec<PlaceId> = outline.messages.iter().filter_map(|message| message.place).collect();
    let leaves_tokens = cannot_empty(&[&pools[..], &messages].concat()).ef();
    let counted = outline.flows.iter().map(|flow| flow.place).chain(tallies.iter().copied()).collect();
    let mut overview = Checker::new(&wiring, &[&leaves_tokens], &Options { limits, counted, ..Options::default() });
    let always_empties = overview.as_mut().is_ok_and(|all| all.is_complete() && all.holds(&leaves_tokens) == Ok(false));

    let (unsafe_flows, improper_ends) = crowding::faults(&model, overview);
    let (stuck, unread) = if always_empties {
        (Ok(Vec::new()), Ok(Vec::new()))
    } else {
        (completion::stuck(&model, &pools), completion::unread(&model, &pools, &messages))
    };
    let dead = activities::dead(&model, stuck.as_deref().unwrap_or_default());
    let mut results = vec![
        result("safeness", unsafe_flows, Verdict::Violation),
        result("option-to-complete", stuck, Verdict::Violation),
        result("proper-completion", improper_ends, Verdict::Violation),
        result("no-dead-activities", dead, Verdict::Violation),
        result("unread-messages", unread, Verdict::Warning),
    ];
    patterns::explain(&model, document, &mut results);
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

/// From here on, some token always stays on these places.
pub fn cannot_empty(places: &[PlaceId]) -> Formula<Atom> {
    !(!Atom::occupied(places.iter().copied())).ef()
}

fn result(name: &str, faults: Faults, if_found: Verdict) -> CheckResult {
    let (verdict, findings) = match faults {
        Ok(findings) => (if findings.is_empty() { Verdict::Satisfied } else { if_found }, findings),
        Err(limit) => {
            let finding = Finding { message: format!("This could not be decided: {limit}."), ..Finding::default() };
            // Not knowing whether to warn is no graver than the warning.
            (if_found.max(Verdict::Unknown), vec![finding])
        }
    };
    CheckResult { check: format!("soundness/{name}"), provision: None, verdict, findings }
}

impl Examination<'_> {
    pub fn checker(&self, formula: &Formula<Atom>) -> Result<Checker<'_>, Limit> {
        Checker::new(self.wiring, &[formula], &Options { limits: self.limits, ..Options::default() })
    }

    /// The shortest run to a state of this kind, if there is one.
    pub fn run_to(&self, goal: Formula<Atom>) -> Result<Option<Run>, Limit> {
        let formula = goal.ef();
        if formula == Formula::Const(false) { Ok(None) } else { self.checker(&formula)?.witness(&formula) }
    }

    /// Says which pool is meant, where there are several.
    pub fn in_pool(&self, step: StepId) -> String {
        let pool = self.outline.pools.iter().find(|pool| pool.steps.contains(&step));
        pool.filter(|_| self.outline.pools.len() > 1).map(|pool| format!(" in \"{}\"", pool.name)).unwrap_or_default()
    }

    pub fn finding(&self, culprit: StepId, message: String, run: &Run) -> Finding {
        Finding {
            message,
            element: Some(self.machine[culprit].element.clone()),
            location: Some(self.machine[culprit].location.clone()),
            trace: Trace::new(self.machine, &run.moves).steps,
            ..Finding::default()
        }
    }

    /// Marks the places that tokens can go to from these, by the arcs alone.
    pub fn mark_downstream(&self, from: impl IntoIterator<Item = PlaceId>, marked: &mut [bool]) {
        let mut pending: Vec<PlaceId> = from.into_iter().collect();
        while let Some(place) = pending.pop() {
            if !std::mem::replace(&mut marked[place.index()], true) {
                pending.extend(self.wiring.consumers(place).iter().flat_map(|&id| &self.machine[id].gives));
            }
        }
    }
}
