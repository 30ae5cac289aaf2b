//! One model: violations first, then open questions, then what is lawful, each kept apart.

use std::fmt::{self, Formatter};

use itertools::Itertools;

use super::finding::{Part, Place};
use super::{Text, names, questions, tally};
use crate::finding::{CheckResult, Finding, Verdict};
use crate::report::terminal::{FAINT, Plain, STRONG, style_of};
use crate::report::{ModelReport, wording};

impl Text<'_> {
    pub(super) fn model(&self, model: &ModelReport, out: &mut Formatter<'_>) -> fmt::Result {
        let title = if self.is_verbose { model.files.join(", ") } else { model.title() };
        write!(out, "{STRONG}{}{STRONG:#}", Plain(title))?;
        if let Some(reason) = wording::unchecked(model) {
            return writeln!(out, "\n  {}", Plain(reason));
        }
        if self.is_folded(model) {
            writeln!(out, "  {}", tally(model.results.iter(), false))?;
            let is_untimed =
                |it: &&CheckResult| it.provision.as_ref().is_some_and(|it| it.deadline_not_shown.is_some());
            let untimed = model.results.iter().filter(is_untimed).map(|result| Plain(&result.check)).join(", ");
            return match untimed.is_empty() {
                true => Ok(()),
                false => writeln!(out, "  {FAINT}{}{FAINT:#}", tr!("Deadline not shown: {untimed}", untimed)),
            };
        }
        writeln!(out)?;
        if model.provisional {
            writeln!(out, "  {}", wording::provisional())?;
        }
        wording::VERDICTS.into_iter().try_for_each(|verdict| self.section(model, verdict, out))
    }

    /// Among several models, one with nothing to show takes one line.
    pub(super) fn is_folded(&self, model: &ModelReport) -> bool {
        let mut findings = model.results.iter().flat_map(|result| &result.findings);
        !self.is_verbose
            && !model.provisional
            && self.report.models.len() > 1
            && !findings.any(|finding| self.shows(finding))
    }

    pub(super) fn shows(&self, finding: &Finding) -> bool {
        self.is_verbose || !finding.known
    }

    fn section(&self, model: &ModelReport, verdict: Verdict, out: &mut Formatter<'_>) -> fmt::Result {
        let parts = model.results.iter().map(|result| {
            let findings = result.findings.iter().filter(|it| result.verdict_of(it) == verdict && self.shows(it));
            Part { result, findings: findings.collect() }
        });
        let mut parts = parts.filter(|part| !part.findings.is_empty()).collect_vec();
        let bare = model.results.iter().filter(|it| it.verdict == verdict && it.findings.is_empty()).collect_vec();
        if parts.is_empty() && bare.is_empty() {
            return Ok(());
        }
        let style = style_of(verdict);
        writeln!(out, "\n{style}{}{style:#}", wording::heading(verdict))?;
        self.brief(&bare, out)?;
        if verdict == Verdict::NeedsReview && !self.is_verbose {
            questions::take_shared(&mut parts).iter().try_for_each(|shared| shared.write(out))?;
        }
        parts.iter().try_for_each(|part| match verdict {
            Verdict::Waived if !self.is_verbose => waived(part, out),
            _ => part.write(self.is_verbose, out),
        })
    }

    /// One line for each rule that was met, and a list of names for the rest.
    fn brief(&self, results: &[&CheckResult], out: &mut Formatter<'_>) -> fmt::Result {
        let mut listed = Vec::new();
        for result in results {
            let is_alone = self.is_verbose || !matches!(result.verdict, Verdict::Manual | Verdict::NotTriggered);
            let Some(provision) = result.provision.as_ref().filter(|_| is_alone) else {
                listed.push(result.check.as_str());
                continue;
            };
            let article = wording::article(provision).into_iter().map(|article| format!("  {article}"));
            writeln!(out, "  {}{FAINT}{}{FAINT:#}", Plain(&result.check), Plain(article.format("")))?;
            let mut notes = wording::caveats(provision).chain(wording::facts(provision).filter(|_| self.is_verbose));
            notes.try_for_each(|note| writeln!(out, "    {FAINT}{}{FAINT:#}", Plain(note)))?;
        }
        names(listed, "  ", out)
    }
}

fn waived(Part { result, findings }: &Part<'_>, out: &mut Formatter<'_>) -> fmt::Result {
    findings.iter().try_for_each(|finding| {
        writeln!(out, "  {}  {}", Plain(&result.check), Place(finding))?;
        writeln!(out, "    {FAINT}{}{FAINT:#}", Plain(finding.waiver.iter().format("")))
    })
}
