//! The report for a terminal: each `model`, then what holds for the whole run.

mod finding;
mod model;
mod questions;

use std::fmt::{self, Display, Formatter};

use indexmap::IndexMap;
use itertools::Itertools;

pub use finding::Scenario;
pub(super) use finding::finding;

use super::terminal::{FAINT, Plain, STRONG, style_of};
use super::{ModelReport, Report, wording};
use crate::finding::{Assumption, CheckResult, Verdict};
use crate::summary::{Comparison, Fixed};

/// In characters, for lists of names.
const WIDTH: usize = 116;
/// Of one model.
const MOST_ASSUMPTIONS: usize = 10;

pub struct Text<'a> {
    pub report: &'a Report,
    /// Nothing is folded.
    pub is_verbose: bool,
}

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let report = self.report;
        let mut previous_is_folded = None;
        for model in &report.models {
            let is_folded = self.is_folded(model);
            if previous_is_folded.replace(is_folded).is_some_and(|previous| !(previous && is_folded)) {
                writeln!(out)?;
            }
            self.model(model, out)?;
        }
        write!(out, "{}", Assumptions(&self.assumptions()))?;
        if !report.idle_waivers.is_empty() {
            let style = style_of(Verdict::Warning);
            writeln!(out, "\n{style}{}{style:#}", tr!("Waivers that cover nothing"))?;
        }
        for idle in &report.idle_waivers {
            writeln!(out, "  {}  {FAINT}{}{FAINT:#}", Plain(&idle.message), Plain(&idle.location))?;
        }
        report.baseline.iter().try_for_each(|comparison| fixed(&comparison.fixed, out))?;
        writeln!(out)?;
        for coverage in &report.coverage {
            writeln!(out, "{FAINT}{}: {}.{FAINT:#}", Plain(&coverage.name), coverage.counts())?;
        }
        if report.coverage.is_empty() {
            writeln!(out, "{FAINT}{}{FAINT:#}", tr!("No regulation was checked."))?;
        }
        self.totals(out)?;
        report.baseline.iter().try_for_each(|comparison| self.against_baseline(comparison, out))
    }
}

impl Text<'_> {
    /// Each once, however many models and rules rest on it.
    fn assumptions(&self) -> Vec<Assumption> {
        let models = &self.report.models;
        if self.is_verbose {
            return models.iter().flat_map(|model| &model.assumptions).cloned().collect();
        }
        // What a run must admit, such as a file that was left out, comes last among those of its model.
        let excess = |model: &ModelReport| model.assumptions.len().saturating_sub(MOST_ASSUMPTIONS);
        let all = models.iter().flat_map(|model| &model.assumptions[excess(model)..]);
        let folded = Some(models.iter().map(excess).sum::<usize>()).filter(|&count| count > 0);
        let folded = folded.map(|count| tr!("and {count} more, which --verbose shows", count));
        let mut alike = IndexMap::<&str, Vec<&Assumption>>::new();
        all.for_each(|assumption| alike.entry(&assumption.message).or_default().push(assumption));
        let once = alike.into_iter().map(|(message, all)| match all[..] {
            [only] => only.clone(),
            _ => Assumption { message: tr!("{message} ({count} times)", message, count = all.len()), location: None },
        });
        let facts = self.report.results().filter_map(|result| result.provision.as_ref()).flat_map(wording::facts);
        once.chain(folded.into_iter().chain(facts.unique()).map(|message| Assumption { message, location: None }))
            .collect()
    }

    fn totals(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (models, tally) = (&self.report.models, tally(self.report.results(), true));
        let checked = models.iter().filter(|model| !model.results.is_empty()).count();
        let count = |count| if count == 1 { tr!("1 model") } else { tr!("{count} models", count) };
        write!(out, "{}", tr!("{models} checked: {tally}", models = count(checked), tally))?;
        match models.len() - checked {
            0 => writeln!(out, "."),
            others => writeln!(out, "; {STRONG}{}{STRONG:#}.", tr!("{models} not checked", models = count(others))),
        }
    }

    fn against_baseline(&self, comparison: &Comparison, out: &mut Formatter<'_>) -> fmt::Result {
        let grave = self.report.findings().filter(|(result, finding)| result.verdict_of(finding).is_fault());
        let (known, new): (Vec<_>, Vec<_>) = grave.partition(|(_, finding)| finding.known);
        let (new, known, fixed) = (new.len(), known.len(), comparison.fixed.len());
        let counts = tr!("Findings against the baseline: {new} new, {known} known, {fixed} fixed.", new, known, fixed);
        writeln!(out, "{STRONG}{counts}{STRONG:#}")?;
        if comparison.incomplete {
            writeln!(out, "{}", tr!("The baseline was written without --all-findings, so a new finding may be old."))?;
        }
        Ok(())
    }
}

/// "1 violation, 4 satisfied".
fn tally<'r>(results: impl Iterator<Item = &'r CheckResult>, always_violations: bool) -> String {
    let counts = results.map(|result| result.verdict).counts();
    let counted = wording::VERDICTS.into_iter().filter_map(|verdict| {
        let count =
            counts.get(&verdict).copied().or((always_violations && verdict == Verdict::Violation).then_some(0))?;
        let style = if count == 0 { STRONG } else { style_of(verdict) };
        Some(format!("{style}{}{style:#}", wording::counted(verdict, count)))
    });
    counted.format(", ").to_string()
}

fn fixed(all: &[Fixed], out: &mut Formatter<'_>) -> fmt::Result {
    if !all.is_empty() {
        let style = style_of(Verdict::Satisfied);
        writeln!(out, "\n{style}{}{style:#}", tr!("Fixed since the baseline"))?;
    }
    all.iter().try_for_each(|fixed| writeln!(out, "  {}", Plain(fixed)))
}

/// Checks by family, as in "soundness: safeness, proper-completion".
fn names(checks: Vec<&str>, indent: &str, out: &mut Formatter<'_>) -> fmt::Result {
    for (family, checks) in &checks.iter().filter_map(|check| check.split_once('/')).chunk_by(|check| check.0) {
        let mut line = format!("{indent}{}:", Plain(family));
        for (at, (_, name)) in checks.enumerate() {
            line.extend((at > 0).then_some(','));
            if line.len() + name.len() >= WIDTH {
                writeln!(out, "{}", std::mem::replace(&mut line, format!("{indent} ")))?;
            }
            line += &format!(" {}", Plain(name));
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
}

pub(super) fn plural(count: usize, [one, several]: [&str; 2]) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

pub struct Assumptions<'a>(pub &'a [Assumption]);

impl Display for Assumptions<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        if !self.0.is_empty() {
            writeln!(out, "\n{STRONG}{}{STRONG:#}", tr!("Assumed"))?;
        }
        for Assumption { message, location } in self.0 {
            write!(out, "  {}", Plain(message))?;
            location.iter().try_for_each(|location| write!(out, "  {FAINT}{}{FAINT:#}", Plain(location)))?;
            writeln!(out)?;
        }
        Ok(())
    }
}
