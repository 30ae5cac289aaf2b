//! The report for people: violations first, then open questions, then what is lawful, each kept apart.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::terminal::{FAINT, Plain, STRONG, style_of};
use super::{ModelReport, Report};
use crate::finding::{Assumption, CheckResult, Finding, Provision, TraceStep, Verdict};

/// A longer scenario shows only its ends and the steps around those that matter.
const LONGEST_SCENARIO: usize = 30;
const CONTEXT: usize = 4;

/// The verdicts in the order shown, each with its heading and its name when counted.
const SECTIONS: [(Verdict, &str, [&str; 2]); 10] = [
    (Verdict::Violation, "Violations", ["violation", "violations"]),
    (Verdict::NeedsReview, "Needs review", ["needs review", "need review"]),
    (Verdict::Unknown, "Not decided", ["not decided", "not decided"]),
    (Verdict::Warning, "Warnings", ["warning", "warnings"]),
    (
        Verdict::NonViolation,
        "Non-violations (lawful, but perhaps a missed chance)",
        ["non-violation", "non-violations"],
    ),
    (Verdict::Compensated, "Compensated (broken, but the remedy always follows)", ["compensated", "compensated"]),
    (Verdict::Satisfied, "Satisfied", ["satisfied", "satisfied"]),
    (Verdict::Excepted, "Excepted (the situation occurs only under an exception)", ["excepted", "excepted"]),
    (Verdict::Manual, "Manual (not checked; a person must judge)", ["manual", "manual"]),
    (
        Verdict::NotTriggered,
        "Not triggered (the situation never occurs; not a pass)",
        ["not triggered", "not triggered"],
    ),
];

pub struct Text<'a>(pub &'a Report);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self(report) = self;
        report.models.iter().try_for_each(|one| model(one, out))?;
        for coverage in &report.coverage {
            writeln!(out, "{FAINT}{}: {}.{FAINT:#}", Plain(&coverage.name), coverage.counts())?;
        }
        let counts = report.results().map(|result| result.verdict).counts();
        let counted = SECTIONS.iter().filter_map(|&(verdict, _, names)| {
            let count = counts.get(&verdict).copied().or((verdict == Verdict::Violation).then_some(0))?;
            let style = if count == 0 { STRONG } else { style_of(verdict) };
            Some(format!("{style}{}{style:#}", plural(count, names)))
        });
        let checked = report.models.iter().filter(|model| !model.results.is_empty()).count();
        write!(out, "{} checked: {}", plural(checked, ["model", "models"]), counted.format(", "))?;
        match report.models.len() - checked {
            0 => writeln!(out, "."),
            others => writeln!(out, "; {STRONG}{} not checked{STRONG:#}.", plural(others, ["model", "models"])),
        }
    }
}

pub(super) fn plural(count: usize, [one, several]: [&str; 2]) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

fn model(model: &ModelReport, out: &mut Formatter<'_>) -> fmt::Result {
    writeln!(out, "{STRONG}{}{STRONG:#}", Plain(model.files.iter().format(", ")))?;
    if let Some(fault) = model.faults.first() {
        return writeln!(out, "  Not checked: {}\n", Plain(fault));
    }
    if model.results.is_empty() {
        return writeln!(out, "  Not checked: use cases are checked against rules, and none were given.\n");
    }
    if model.provisional {
        writeln!(out, "  The diagram has a structural error, so the other verdicts are provisional.")?;
    }
    for (verdict, heading, _) in SECTIONS {
        let results = model.results.iter().filter(|result| result.verdict == verdict).collect_vec();
        let style = style_of(verdict);
        if results.is_empty() {
            continue;
        }
        writeln!(out, "\n{style}{heading}{style:#}")?;
        if results.iter().all(|result| result.findings.is_empty()) {
            brief(&results, out)?;
        } else {
            results.iter().try_for_each(|result| detailed(result, out))?;
        }
    }
    write!(out, "{}", Assumptions(&model.assumptions))?;
    writeln!(out)
}

/// One line for each rule, and one for each family of other checks.
fn brief(results: &[&CheckResult], out: &mut Formatter<'_>) -> fmt::Result {
    let (rules, others): (Vec<&CheckResult>, Vec<_>) = results.iter().partition(|result| result.provision.is_some());
    for rule in rules {
        let article = rule
            .provision
            .iter()
            .flat_map(|provision| &provision.article)
            .map(|article| format!("  article {article}"));
        writeln!(out, "  {}{FAINT}{}{FAINT:#}", Plain(&rule.check), Plain(article.format("")))?;
        rule.provision.iter().try_for_each(|provision| caveats(provision, "    ", out))?;
    }
    for (family, checks) in &others.iter().filter_map(|result| result.check.split_once('/')).chunk_by(|check| check.0) {
        writeln!(out, "  {family}: {}", checks.map(|check| check.1).format(", "))?;
    }
    Ok(())
}

/// What a verdict rests on, beyond the model.
fn caveats(provision: &Provision, indent: &str, out: &mut Formatter<'_>) -> fmt::Result {
    let exceptions = provision.exceptions.iter().map(|exception| format!("Exception: {exception}"));
    let deadline = provision.deadline_not_shown.iter();
    let deadline =
        deadline.map(|period| format!("Deadline not shown: the model states no time to set against {period}"));
    let presumed = provision.presumed.iter().map(|fact| format!("Fact: {fact}"));
    exceptions
        .chain(deadline)
        .chain(presumed)
        .try_for_each(|line| writeln!(out, "{indent}{FAINT}{}{FAINT:#}", Plain(line)))
}

fn detailed(result: &CheckResult, out: &mut Formatter<'_>) -> fmt::Result {
    write!(out, "\n  {STRONG}{}{STRONG:#}", Plain(&result.check))?;
    if let Some(provision) = &result.provision {
        write!(out, "  ({})\n  {}", provision.modality, Plain(&provision.regulation))?;
        provision.edition.iter().try_for_each(|edition| write!(out, " ({})", Plain(edition)))?;
        provision.article.iter().try_for_each(|article| write!(out, ", article {}", Plain(article)))?;
        provision.summary.iter().try_for_each(|summary| write!(out, "\n  {}", Plain(summary)))?;
    }
    writeln!(out)?;
    if let Some(provision) = &result.provision {
        provision
            .reading
            .iter()
            .try_for_each(|reading| writeln!(out, "  {FAINT}Reading: {}{FAINT:#}", Plain(reading)))?;
        caveats(provision, "  ", out)?;
    }
    result.findings.iter().try_for_each(|one| finding(one, out))
}

pub(super) fn finding(finding: &Finding, out: &mut Formatter<'_>) -> fmt::Result {
    writeln!(out)?;
    finding.location.iter().try_for_each(|location| writeln!(out, "    {STRONG}{}{STRONG:#}", Plain(location)))?;
    writeln!(out, "    {}", Plain(&finding.message))?;
    finding.code.iter().try_for_each(|code| writeln!(out, "    {STRONG}Code:{STRONG:#} {}", Plain(code)))?;
    finding.repair.iter().try_for_each(|repair| writeln!(out, "    {STRONG}Repair:{STRONG:#} {}", Plain(repair)))?;
    write!(out, "{}", Scenario(&finding.trace))?;
    for shown in &finding.matches {
        let verb = if shown.certain { "is" } else { "may be" };
        if shown.elsewhere {
            let (label, place) = (Plain(&shown.label), Plain(&shown.location));
            writeln!(out, "    Elsewhere, \"{label}\" {verb} {}  {FAINT}{place}{FAINT:#}", Plain(&shown.act))?;
            continue;
        }
        writeln!(out, "    \"{}\" {verb} {}:", Plain(&shown.label), Plain(&shown.act))?;
        shown.reasons.iter().try_for_each(|reason| writeln!(out, "      {FAINT}{}{FAINT:#}", Plain(reason)))?;
    }
    finding
        .questions
        .iter()
        .try_for_each(|question| writeln!(out, "    {STRONG}Question:{STRONG:#} {}", Plain(question)))
}

/// A run, one numbered step to a line.
pub struct Scenario<'a>(pub &'a [TraceStep]);

impl Display for Scenario<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let steps = self.0.iter().filter(|step| !step.routine || step.note.is_some()).collect_vec();
        let is_shown = |at: usize| {
            let mut near = steps[at.saturating_sub(CONTEXT)..steps.len().min(at + CONTEXT + 1)].iter();
            steps.len() <= LONGEST_SCENARIO
                || at < CONTEXT
                || at + CONTEXT >= steps.len()
                || near.any(|step| step.note.is_some())
        };
        if !steps.is_empty() {
            writeln!(out, "    Scenario:")?;
        }
        for (shown, run) in &steps.iter().enumerate().chunk_by(|&(at, _)| is_shown(at)) {
            if !shown {
                writeln!(out, "          {FAINT}({} more steps){FAINT:#}", run.count())?;
                continue;
            }
            for (at, step) in run {
                let label = if step.label.is_empty() { &step.element } else { &step.label };
                let file = std::path::Path::new(&*step.location.file).file_name().unwrap_or_default();
                write!(
                    out,
                    "    {:>4}. {}  {FAINT}{}:{}{FAINT:#}",
                    at + 1,
                    Plain(label),
                    Plain(file.display()),
                    step.location.line
                )?;
                step.note.iter().try_for_each(|note| write!(out, "  {STRONG}<- {}{STRONG:#}", Plain(note)))?;
                writeln!(out)?;
            }
        }
        Ok(())
    }
}

pub struct Assumptions<'a>(pub &'a [Assumption]);

impl Display for Assumptions<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        if !self.0.is_empty() {
            writeln!(out, "\n{STRONG}Assumed{STRONG:#}")?;
        }
        for Assumption { message, location } in self.0 {
            write!(out, "  {}", Plain(message))?;
            location.iter().try_for_each(|location| write!(out, "  {FAINT}{}{FAINT:#}", Plain(location)))?;
            writeln!(out)?;
        }
        Ok(())
    }
}
