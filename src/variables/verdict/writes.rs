//! Writes and removals that come to nothing, or that race.
//!
//! A value counts as unread only if no run reads it, so a default that some paths replace is no fault.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Check, Judge};
use crate::finding::{Finding, Verdict};
use crate::variables::program::{Kind, Purpose, SiteId};
use crate::variables::seen::{Run, Seen};

impl Judge<'_> {
    /// What happens wholly within another file is left to the check of that file.
    pub(super) fn changes(&mut self, variable: &str, seen: &Seen) {
        let program = self.program;
        let is_own = |site: SiteId| program.actor_of(site).called_by.is_none();
        // One line of code can stand at several sites, for several elements or several ways through it.
        let place = |site: SiteId| &program.sites[site].location;
        let used: FxHashSet<_> =
            seen.written.iter().filter(|(_, it)| it.is_used).map(|(&site, _)| place(site)).collect();
        let is_read_outside = program.read_outside.iter().any(|names| names.include(variable));
        for (&site, written) in
            seen.written.iter().filter(|(site, _)| is_own(**site) && program.sites[**site].is_intended_write())
        {
            if written.is_shared {
                let message = tr!(
                    "the parallel instances of {writer} all write the same `{variable}`.",
                    writer = self.name(site),
                    variable
                );
                self.warn(Check::Race, site, self.finding(site, variable, &message));
            }
            if !is_read_outside && !used.contains(place(site)) {
                self.unread(site, variable, written.lost_to.as_ref());
            }
        }
        let removals = seen.met.iter().filter(|(site, _)| is_own(**site) && program.sites[**site].kind == Kind::Remove);
        let (useful, idle): (Vec<_>, Vec<_>) = removals.partition(|(_, met)| met.is_set || met.open.is_some());
        for (&site, met) in idle.into_iter().filter(|idle| useful.iter().all(|it| place(*it.0) != place(*idle.0))) {
            let Some((_, run)) = &met.unset else { continue };
            let message = tr!(
                "{remover} removes `{variable}`, which is never set at that point.",
                remover = self.name(site),
                variable
            );
            let finding =
                self.traced(self.finding(site, variable, &message), run, &tr!("`{variable}` is not set", variable));
            self.warn(Check::RemovedWhileUnset, site, finding);
        }
        let shown = |site: SiteId| program.actor_of(site).called_by.unwrap_or(program.sites[site].actor);
        let races = seen
            .races
            .iter()
            .filter(|((one, other), _)| program.actors[shown(*one)].id != program.actors[shown(*other)].id);
        for (&(one, other), run) in races.unique_by(|((one, _), _)| shown(*one)) {
            self.race(one, other, variable, run);
        }
    }

    fn unread(&mut self, site: SiteId, variable: &str, lost_to: Option<&(SiteId, Run)>) {
        let writer = self.name(site);
        let Some((later, run)) = lost_to else {
            let message = tr!("{writer} sets `{variable}`, which nothing reads.", writer, variable);
            return self.warn(Check::NeverRead, site, self.finding(site, variable, &message));
        };
        // The engine's own writes, such as that of the initiator, are nobody's slip.
        if self.program.sites[*later].kind == Kind::Write(Purpose::Implied) {
            return;
        }
        let other = self.name(*later);
        let (check, message) = match self.program.sites[*later].kind {
            Kind::Remove if other == writer => (
                Check::RemovedUnread,
                tr!("{writer} sets `{variable}` and removes it before anything reads it.", writer, variable),
            ),
            _ if other == writer => (
                Check::Overwritten,
                tr!("{writer} sets `{variable}` again before anything reads it.", writer, variable),
            ),
            Kind::Remove => (
                Check::RemovedUnread,
                tr!("{other} removes the `{variable}` of {writer} before anything reads it.", other, variable, writer),
            ),
            _ => (
                Check::Overwritten,
                tr!(
                    "{other} overwrites the `{variable}` of {writer} before anything reads it.",
                    other,
                    variable,
                    writer
                ),
            ),
        };
        let finding = self.traced(self.involving(*later, site, variable, &message), run, &tr!("the value is lost"));
        self.warn(check, *later, finding);
    }

    fn race(&mut self, one: SiteId, other: SiteId, variable: &str, run: &Run) {
        let (first, second) = (self.name(one), self.name(other));
        let message = match self.program.sites[other].kind {
            Kind::Read(_) => {
                tr!("{first} changes `{variable}` in parallel with {second}, which reads it.", first, variable, second)
            }
            _ => tr!("{first} and {second} change `{variable}` in parallel.", first, second, variable),
        };
        let finding = self.traced(self.involving(one, other, variable, &message), run, &tr!("could also come first"));
        self.warn(Check::Race, one, finding);
    }

    fn involving(&self, site: SiteId, other: SiteId, variable: &str, message: &str) -> Finding {
        let elements = [site, other].map(|site| self.program.actor_of(site).id.clone()).into_iter().dedup().collect();
        let mut finding = Finding { elements, ..self.finding(site, variable, message) };
        finding.particulars.push(self.program.actor_of(other).id.clone());
        finding
    }

    fn warn(&mut self, check: Check, site: SiteId, finding: Finding) {
        self.add(check, Verdict::Warning, site, finding);
    }
}
