//! One check with its findings, in full.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use itertools::Itertools;

use crate::finding::{CheckResult, Finding, TraceStep, Verdict};
use crate::report::terminal::{FAINT, Plain, STRONG};
use crate::report::wording;

/// A longer scenario shows only its ends and the steps around those that matter.
const LONGEST_SCENARIO: usize = 30;
const CONTEXT: usize = 4;
/// A rule's further findings take one line each.
const MOST_IN_FULL: usize = 3;

/// Some findings of one check.
pub struct Part<'a> {
    pub result: &'a CheckResult,
    pub findings: Vec<&'a Finding>,
}

impl Part<'_> {
    pub fn write(&self, is_verbose: bool, out: &mut Formatter<'_>) -> fmt::Result {
        let Self { result, findings } = self;
        write!(out, "\n  {STRONG}{}{STRONG:#}", Plain(&result.check))?;
        if let Some(provision) = &result.provision {
            writeln!(out, "  ({})\n  {}", wording::modality(provision), Plain(wording::citation(provision)))?;
            provision.summary.iter().try_for_each(|summary| writeln!(out, "  {}", Plain(summary)))?;
            let reading = provision.reading.iter().map(|reading| tr!("Reading: {reading}", reading));
            let mut notes = reading.chain(wording::caveats(provision)).chain(wording::facts(provision));
            notes.try_for_each(|note| writeln!(out, "  {FAINT}{}{FAINT:#}", Plain(note)))?;
        } else {
            writeln!(out)?;
        }
        // The messages of a rule differ only in their step. Those of other checks each say something new.
        let in_full = if is_verbose || result.provision.is_none() { findings.len() } else { MOST_IN_FULL };
        for &one in findings.iter().take(in_full) {
            finding(one, out)?;
            if result.verdict_of(one) == Verdict::Violation && !one.fingerprint.is_empty() {
                writeln!(out, "    {FAINT}{} {}{FAINT:#}", tr!("Fingerprint:"), one.fingerprint)?;
            }
        }
        if findings.len() > in_full {
            writeln!(out, "\n    {}", tr!("Also at:"))?;
        }
        for &one in findings.iter().skip(in_full) {
            writeln!(out, "      {}  {FAINT}{}{FAINT:#}", Place(one), one.fingerprint)?;
            let mut rest = wording::statements(one).skip(1);
            rest.try_for_each(|statement| writeln!(out, "        {}", Plain(statement)))?;
        }
        Ok(())
    }
}

/// The step of a finding, on one line.
pub struct Place<'a>(pub &'a Finding);

impl Display for Place<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let step = self.0.site.iter().filter(|site| !site.step.is_empty()).map(|site| format!("  \"{}\"", site.step));
        write!(out, "{}{}", Plain(self.0.location.iter().format("")), Plain(step.format("")))
    }
}

pub fn finding(finding: &Finding, out: &mut Formatter<'_>) -> fmt::Result {
    writeln!(out)?;
    finding.location.iter().try_for_each(|location| writeln!(out, "    {STRONG}{}{STRONG:#}", Plain(location)))?;
    writeln!(out, "    {}", Plain(&finding.message))?;
    finding.code.iter().try_for_each(|code| writeln!(out, "    {STRONG}{}{STRONG:#} {}", tr!("Code:"), Plain(code)))?;
    finding.waiver.iter().try_for_each(|waiver| writeln!(out, "    {}", Plain(waiver)))?;
    for repair in finding.repair.iter() {
        writeln!(out, "    {STRONG}{}{STRONG:#} {}", tr!("Repair:"), Plain(repair))?;
    }
    write!(out, "{}", Scenario(&finding.trace))?;
    // A step that could not be read may be any act, each for the same reason.
    for (_, alike) in &finding.matches.iter().chunk_by(|shown| (&shown.element, &shown.reasons, shown.elsewhere)) {
        let alike = alike.collect_vec();
        let (shown, others) = (alike[0], alike[1..].iter().map(|other| format!(", {}", other.act)));
        write!(out, "    {}{}", Plain(wording::evidence(shown)), Plain(others.format("")))?;
        if shown.elsewhere {
            writeln!(out, "  {FAINT}{}{FAINT:#}", Plain(&shown.location))?;
            continue;
        }
        writeln!(out, ":")?;
        shown.reasons.iter().try_for_each(|reason| writeln!(out, "      {FAINT}{}{FAINT:#}", Plain(reason)))?;
    }
    finding
        .questions
        .iter()
        .try_for_each(|it| writeln!(out, "    {STRONG}{}{STRONG:#} {}", tr!("Question:"), Plain(it)))
}

/// A run, one numbered step to a line.
pub struct Scenario<'a>(pub &'a [TraceStep]);

impl Display for Scenario<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let steps = wording::telling_steps(self.0);
        let is_shown = |at: usize| {
            let mut near = steps[at.saturating_sub(CONTEXT)..steps.len().min(at + CONTEXT + 1)].iter();
            steps.len() <= LONGEST_SCENARIO
                || at < CONTEXT
                || at + CONTEXT >= steps.len()
                || near.any(|step| step.note.is_some())
        };
        if !steps.is_empty() {
            writeln!(out, "    {}", tr!("Scenario:"))?;
        }
        for (shown, run) in &steps.iter().enumerate().chunk_by(|&(at, _)| is_shown(at)) {
            if !shown {
                writeln!(out, "          {FAINT}{}{FAINT:#}", tr!("({count} more steps)", count = run.count()))?;
                continue;
            }
            for (at, step) in run {
                let (number, label, line) = (at + 1, Plain(wording::step_name(step)), step.location.line);
                let file = Plain(Path::new(&*step.location.file).file_name().unwrap_or_default().display());
                write!(out, "    {number:>4}. {label}  {FAINT}{file}:{line}{FAINT:#}")?;
                step.note.iter().try_for_each(|note| write!(out, "  {STRONG}<- {}{STRONG:#}", Plain(note)))?;
                writeln!(out)?;
            }
        }
        Ok(())
    }
}
