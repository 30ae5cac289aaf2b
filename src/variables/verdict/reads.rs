//! Reads that may find no value.
//!
//! A violation is a read that finds none on any run, with nothing unseen on the way. Where something unseen may supply
//! the variable, a name that looks mistyped needs review, and the rest is listed for a person to confirm.

use super::similar::Names;
use super::{Check, Judge};
use crate::finding::{Finding, Verdict};
use crate::variables::program::{Kind, Need, Purpose, SiteId, Supplier};
use crate::variables::seen::{Met, Run, Seen};

impl Judge<'_> {
    pub(super) fn reads(&mut self, variable: &str, seen: &Seen, names: &Names<'_>) {
        let program = self.program;
        let reads = seen.met.iter().filter_map(|(&site, met)| match program.sites[site].kind {
            Kind::Read(need) if need != Need::Optional => Some((site, need, met)),
            _ => None,
        });
        let mut reads: Vec<_> = reads.collect();
        reads.sort_by_key(|&(site, ..)| program.actor_of(site).rank);
        // If one starter gives it, or some reader can only have it from a starter, it is an input of the process.
        let is_input = seen.written.keys().any(|&write| program.actor_of(write).is_entry)
            || reads.iter().any(|(_, _, met)| !met.is_set && matches!(met.left_to_starter, Some((None, _))));
        let mut is_listed = false;
        for &(site, need, met) in &reads {
            // Code may stand at several sites, one for each way through it.
            let (place, actor) = (&program.sites[site].location, program.sites[site].actor);
            let mut twins =
                reads.iter().filter(|it| program.sites[it.0].actor == actor && program.sites[it.0].location == *place);
            let may_be_set = twins.any(|(_, _, met)| met.is_set || met.open.is_some());
            let left_to_starter = met.left_to_starter.as_ref().filter(|_| !is_input);
            match (&met.unset, left_to_starter) {
                (Some(unset), _) if !may_be_set => self.never_set(site, need, variable, unset, names),
                (Some((cause, run)), _) if need == Need::Required || (need != Need::Expected && met.is_set) => {
                    self.maybe_unset(site, variable, *cause, run, false);
                }
                (None, Some((cause, run))) if met.is_set && need != Need::Expected => {
                    self.maybe_unset(site, variable, *cause, run, true);
                }
                (None, Some((Some(cause), run))) if !met.is_set => {
                    self.unreachable_value(site, variable, *cause, run, Verdict::Warning);
                }
                _ if met.is_set || is_listed => {}
                // Code that computes its process or message, and gives all but this very name, is the starter.
                _ if let Some(unset) = &met.left_to_starter
                    && names.misspelt(variable).is_some_and(|meant| names.is_handed_in_vain(meant)) =>
                {
                    self.never_set(site, need, variable, unset, names);
                }
                _ => is_listed = self.presumed(site, need, variable, met, names),
            }
        }
    }

    fn never_set(
        &mut self,
        site: SiteId,
        need: Need,
        variable: &str,
        unset: &(Option<SiteId>, Run),
        names: &Names<'_>,
    ) {
        let (cause, run) = unset;
        let is_sure = matches!(need, Need::Required | Need::Expected);
        if let Some(cause) = *cause {
            let verdict = if is_sure { Verdict::Violation } else { Verdict::Warning };
            return self.unreachable_value(site, variable, cause, run, verdict);
        }
        let similar = if is_sure { names.similar(variable) } else { names.misspelt(variable) };
        let reader = self.name(site);
        let (verdict, message) = match (need, similar) {
            _ if is_sure || need == Need::UnlessForeignBean && similar.is_some() => {
                (Verdict::Violation, tr!("{reader} reads `{variable}`, which nothing sets before.", reader, variable))
            }
            (Need::Unlikely, None) => return,
            (Need::UnlessForeignBean, _) => (
                Verdict::Warning,
                tr!(
                    "{reader} calls a method of `{variable}`, which nothing sets before and which is no bean in the sources.",
                    reader,
                    variable
                ),
            ),
            _ => (
                if similar.is_some() { Verdict::NeedsReview } else { Verdict::Manual },
                tr!("{reader} uses `{variable}`, which nothing sets before, so it must be a bean.", reader, variable),
            ),
        };
        let finding = self.finding(site, variable, &suggesting(message, similar));
        self.add(Check::NeverSet, verdict, site, self.at_read(finding, variable, run));
    }

    /// The variable was set on the way, but is gone or out of sight.
    fn unreachable_value(&mut self, site: SiteId, variable: &str, cause: SiteId, run: &Run, verdict: Verdict) {
        let (reader, other, source) = (self.name(site), self.name(cause), &self.program.sites[cause]);
        let is_apart = self.program.instance(source.scope) != self.program.instance(self.program.sites[site].scope);
        let message = match &source.kind {
            Kind::Remove => tr!("{reader} reads `{variable}` after {other} has removed it.", reader, variable, other),
            Kind::Write(Purpose::Transient) => {
                tr!(
                    "{reader} reads `{variable}`, which {other} sets only until the next wait state.",
                    reader,
                    variable,
                    other
                )
            }
            _ if is_apart => tr!(
                "{reader} reads `{variable}`, which {other} sets in another process instance, and nothing passes it on.",
                reader,
                variable,
                other
            ),
            _ => tr!(
                "{reader} reads `{variable}`, which {other} sets only in a scope that ends before.",
                reader,
                variable,
                other
            ),
        };
        let check = if source.kind == Kind::Remove { Check::NeverSet } else { Check::OutOfScope };
        let elements = vec![self.program.actor_of(cause).id.clone(), self.program.actor_of(site).id.clone()];
        let finding = Finding {
            elements,
            ..self.finding(site, variable, &unless_started_with(message, verdict != Verdict::Violation))
        };
        self.add(check, verdict, site, self.at_read(finding, variable, run));
    }

    fn maybe_unset(
        &mut self,
        site: SiteId,
        variable: &str,
        cause: Option<SiteId>,
        run: &Run,
        has_unseen_starter: bool,
    ) {
        let reader = self.name(site);
        let message = match cause.filter(|&cause| self.program.sites[cause].kind == Kind::Remove) {
            Some(removal) => {
                tr!(
                    "{reader} can read `{variable}` after {other} has removed it.",
                    reader,
                    variable,
                    other = self.name(removal)
                )
            }
            None => tr!("{reader} reads `{variable}`, which is not set on every path there.", reader, variable),
        };
        let finding = self.finding(site, variable, &unless_started_with(message, has_unseen_starter));
        self.add(Check::MaybeUnset, Verdict::Warning, site, self.at_read(finding, variable, run));
    }

    /// Only something unseen can have set it. Returns whether that was reported.
    fn presumed(&mut self, site: SiteId, need: Need, variable: &str, met: &Met<Run>, names: &Names<'_>) -> bool {
        let Some((source, supplier)) = met.open else { return false };
        let source = &self.program.sites[source];
        let Kind::Supply(_, reason) = &source.kind else { return false };
        let similar = names.misspelt(variable);
        let verdict = match (supplier, similar) {
            (Supplier::Caller, _) => return false,
            (_, Some(_)) => Verdict::NeedsReview,
            _ if matches!(need, Need::Unlikely | Need::UnlessForeignBean) || names.is_handed_in(variable) => {
                return false;
            }
            (Supplier::Code, _) => Verdict::Warning,
            (Supplier::Starter | Supplier::Outsider, _) => Verdict::Manual,
        };
        let reader = self.name(site);
        let message = tr!(
            "{reader} reads `{variable}`, which nothing is seen to set before. It may be set, since {reason}.",
            reader,
            variable,
            reason
        );
        let mut finding = self.finding(site, variable, &suggesting(message, similar));
        if verdict != Verdict::Manual {
            finding
                .questions
                .push(tr!("Who sets `{variable}`? Name it under [variables.declared] in abide.toml.", variable));
        }
        self.add(Check::NeverSet, verdict, site, finding);
        true
    }

    fn at_read(&self, finding: Finding, variable: &str, run: &Run) -> Finding {
        self.traced(finding, run, &tr!("`{variable}` is not set", variable))
    }
}

fn suggesting(message: String, similar: Option<&str>) -> String {
    match similar {
        Some(similar) => format!("{message} {}", tr!("Is `{similar}` meant?", similar)),
        None => message,
    }
}

fn unless_started_with(message: String, applies: bool) -> String {
    if applies { format!("{message} {}", tr!("Only whoever starts the process could supply it.")) } else { message }
}
