//! How the examples of a regulation came out.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::Outcome;
use super::terminal::{FAINT, Plain, STRONG, style_of};
use super::text::{finding, plural};
use crate::finding::{CheckResult, Verdict};
use crate::rules::{Body, Example, Regulation};

pub struct Rehearsal<'a> {
    pub regulation: &'a Regulation,
    /// Each example with the results of its rules, gravest first.
    pub tried: &'a [(&'a Example, Vec<CheckResult>)],
}

impl Rehearsal<'_> {
    pub fn outcome(&self) -> Outcome {
        if self.failures().next().is_some() { Outcome::Violated } else { Outcome::Clean }
    }

    fn failures(&self) -> impl Iterator<Item = (&Example, &CheckResult)> {
        let gravest = self.tried.iter().filter_map(|(example, results)| Some((*example, results.first()?)));
        gravest.filter(|(example, result)| !example.expected.is_met_by(result.verdict))
    }
}

impl Display for Rehearsal<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (regulation, bad) = (self.regulation, style_of(Verdict::Violation));
        for (example, result) in self.failures() {
            let (place, check) = (Plain(&example.location), Plain(&result.check));
            writeln!(
                out,
                "{STRONG}{place}{STRONG:#}: {check} gives {bad}{}{bad:#}, not {}",
                result.verdict, example.expected
            )?;
            result.findings.iter().take(1).try_for_each(|one| finding(one, out))?;
            if result.verdict == Verdict::NotTriggered {
                writeln!(
                    out,
                    "    Nothing brings the situation about. 'abide frames \"SENTENCE\"' shows how a sentence is read."
                )?;
            }
            writeln!(out)?;
        }
        let failed = self.failures().count();
        let style = if failed == 0 { style_of(Verdict::Satisfied) } else { bad };
        let (name, total) = (Plain(&regulation.name), plural(regulation.examples.len(), ["example", "examples"]));
        writeln!(out, "{name}: {total}, {style}{} passed, {failed} failed{style:#}.", self.tried.len() - failed)?;

        let own = regulation.rules.iter().filter(|rule| rule.location.file == regulation.location.file);
        let untried = own.filter(|rule| {
            !matches!(rule.body, Body::Manual)
                && regulation.examples.iter().all(|it| it.owner.as_ref() != Some(&rule.name))
        });
        match untried.map(|rule| &rule.name).join(", ") {
            names if names.is_empty() => Ok(()),
            names => writeln!(out, "  {FAINT}Without an example: {}{FAINT:#}", Plain(names)),
        }
    }
}
