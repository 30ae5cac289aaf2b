//! From what was seen on all runs to findings. `reads` judges the reads, and `writes` the changes.

mod reads;
mod similar;
mod writes;

use std::collections::BTreeMap;

use itertools::Itertools;

use super::decide::Observations;
use super::program::{Kind, Program, SiteId, Supplier};
use super::seen::Seen;
use crate::finding::{Assumption, CheckResult, Finding, Verdict, capitalised};
use crate::machine::{Machine, MoveId, Trace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Check {
    NeverSet,
    MaybeUnset,
    OutOfScope,
    Overwritten,
    RemovedUnread,
    RemovedWhileUnset,
    NeverRead,
    Race,
}

const CHECKS: [(Check, &str); 8] = [
    (Check::NeverSet, "variables/never-set"),
    (Check::MaybeUnset, "variables/maybe-unset"),
    (Check::OutOfScope, "variables/out-of-scope"),
    (Check::Overwritten, "variables/overwritten"),
    (Check::RemovedUnread, "variables/removed-unread"),
    (Check::RemovedWhileUnset, "variables/removed-while-unset"),
    (Check::NeverRead, "variables/never-read"),
    (Check::Race, "variables/race"),
];

struct Judge<'a> {
    machine: &'a Machine,
    program: &'a Program,
    observations: &'a Observations<'a>,
    /// Each with its verdict and its position along the flow.
    findings: BTreeMap<Check, Vec<(Verdict, usize, Finding)>>,
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    CHECKS.into_iter().map(|(_, name)| name)
}

pub(super) fn not_triggered() -> CheckResult {
    CheckResult { check: CHECKS[0].1.into(), provision: None, verdict: Verdict::NotTriggered, findings: Vec::new() }
}

pub(super) fn judge(
    machine: &Machine,
    program: &Program,
    observations: &Observations<'_>,
) -> (Vec<CheckResult>, Vec<Assumption>) {
    let names = similar::Names::of(program);
    let judged = |all: &BTreeMap<&str, Seen>| {
        let mut judge = Judge { machine, program, observations, findings: BTreeMap::new() };
        for (variable, seen) in all {
            judge.reads(variable, seen, &names);
            judge.changes(variable, seen);
        }
        judge
    };
    let (mut judge, feared) = (judged(&observations.seen), judged(&observations.feared));
    CHECKS.iter().for_each(|&(check, _)| judge.admit_undecided(check, &feared));
    let mut assumptions = judge.assumptions();
    let results = CHECKS.map(|(check, name)| judge.result(check, name, &mut assumptions));
    (results.into(), assumptions)
}

impl Judge<'_> {
    /// A finding at the element of a site. One in another file is shown at the call that leads there.
    fn finding(&self, site: SiteId, variable: &str, message: &str) -> Finding {
        let (actor, place) = (self.program.actor_of(site), &self.program.sites[site].location);
        let shown = actor.called_by.map_or(actor, |call| &self.program.actors[call]);
        Finding {
            message: capitalised(message),
            element: Some(shown.id.clone()),
            location: Some(shown.location.clone()),
            variable: Some(variable.to_owned()),
            code: Some(place.clone())
                .filter(|place| place.file != shown.location.file || place.line != shown.location.line),
            particulars: [variable.to_owned()].into_iter().chain(actor.called_by.map(|_| actor.id.clone())).collect(),
            ..Finding::default()
        }
    }

    /// The same finding with the run that shows it, and a note on the run's last step.
    fn traced(&self, finding: Finding, run: &[MoveId], note: &str) -> Finding {
        let mut trace = Trace::new(self.machine, run);
        trace.note(run.len(), note);
        Finding { trace: trace.steps, ..finding }
    }

    fn add(&mut self, check: Check, verdict: Verdict, site: SiteId, finding: Finding) {
        self.findings.entry(check).or_default().push((verdict, self.program.actor_of(site).rank, finding));
    }

    /// The element of a site, for use in a sentence.
    fn name(&self, site: SiteId) -> String {
        let actor = self.program.actor_of(site);
        match actor.called_by {
            Some(call) => {
                tr!("{element} (called by {call})", element = actor.name, call = self.program.actors[call].name)
            }
            None => actor.name.clone(),
        }
    }

    /// A check is undecided for a variable if it has a fault at worst that it does not have at best.
    fn admit_undecided(&mut self, check: Check, feared: &Self) {
        let found = self.findings.entry(check).or_default();
        let is_shown = |finding: &Finding| {
            found.iter().any(|(.., it)| (&it.element, &it.variable) == (&finding.element, &finding.variable))
        };
        let faults = feared.findings.get(&check).into_iter().flatten().filter(|(verdict, ..)| verdict.is_fault());
        let open = faults.filter(|(.., it)| !is_shown(it)).filter_map(|(.., it)| it.variable.as_deref());
        let undecided = self.observations.undecided.iter().copied().chain(open).unique().collect_vec();
        if !undecided.is_empty() {
            let message = tr!("The model has too many states to follow {variables}.", variables = listed(&undecided));
            found.push((Verdict::Unknown, 0, Finding { message, ..Finding::default() }));
        }
    }

    fn result(&mut self, check: Check, name: &str, assumptions: &mut Vec<Assumption>) -> CheckResult {
        let found = self.findings.remove(&check).unwrap_or_default().into_iter();
        let found = found.sorted_by_key(|&(verdict, rank, _)| (verdict, rank));
        let mut found = found.unique_by(|(_, _, it)| (it.element.clone(), it.particulars.clone())).collect_vec();
        let otherwise = if self.observations.is_empty { Verdict::NotTriggered } else { Verdict::Satisfied };
        let verdict = found.iter().map(|found| found.0).min().unwrap_or(otherwise);
        // What merely cannot be checked must not pass for a fault beside real ones.
        let presumed = found.extract_if(.., |found| found.0 == Verdict::Manual && verdict != Verdict::Manual);
        assumptions.extend(presumed.map(|(_, _, it)| Assumption { message: it.message, location: it.location }));
        let findings =
            found.into_iter().map(|(own, _, it)| Finding { verdict: Some(own).filter(|&own| own != verdict), ..it });
        CheckResult { check: name.into(), provision: None, verdict, findings: findings.collect() }
    }

    fn assumptions(&self) -> Vec<Assumption> {
        let own = self.program.sites.iter().filter(|site| self.program.actors[site.actor].called_by.is_none());
        let unseen = own.filter_map(|site| match &site.kind {
            Kind::Supply(supplier, reason) if site.names.one().is_none() => Some((supplier, reason, &site.location)),
            _ => None,
        });
        let unseen = unseen.unique_by(|&(_, reason, _)| reason).map(|(supplier, reason, location)| Assumption {
            message: match supplier {
                Supplier::Caller => tr!("The variables that a caller passes in are checked with the caller."),
                _ => tr!("Any variable may be set here, since {reason}.", reason),
            },
            location: Some(location.clone()),
        });
        let cut = self.observations.cut_above.map(|count| Assumption {
            message: tr!("Variables are not followed on runs that put {count} tokens in one place.", count = count + 1),
            location: None,
        });
        let estimated = (!self.observations.feared.is_empty()).then(|| Assumption {
            message: tr!(
                "The model has so many states that a value counts as read if a later or parallel step reads it."
            ),
            location: None,
        });
        unseen.filter(|_| !self.observations.seen.is_empty()).chain(cut).chain(estimated).collect()
    }
}

fn listed(variables: &[&str]) -> String {
    const MOST_LISTED: usize = 5;
    let named = variables.iter().take(MOST_LISTED).map(|variable| format!("`{variable}`"));
    named.chain((variables.len() > MOST_LISTED).then(|| "…".to_owned())).join(", ")
}
