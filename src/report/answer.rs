//! What `abide query` prints.

use std::fmt::{self, Display, Formatter};

use super::terminal::{FAINT, Plain, STRONG, style_of};
use super::text::{Assumptions, Scenario};
use crate::finding::Verdict;
use crate::query::{ATOMS, Answer, FORMS, Overview, Reply};

/// The forms of question, for a terminal.
pub struct Forms;

impl Display for Answer {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (word, like) = match self.reply {
            Reply::Yes => ("Yes.", Verdict::Satisfied),
            Reply::No => ("No.", Verdict::Violation),
            Reply::Depends => ("It depends.", Verdict::NeedsReview),
            Reply::Unknown => ("Unknown.", Verdict::Unknown),
        };
        let style = style_of(like);
        writeln!(out, "{style}{word}{style:#} {}", Plain(&self.message))?;
        if self.provisional {
            writeln!(
                out,
                "The diagram has a structural error, so this is provisional; `abide check` shows the error."
            )?;
        }
        for question in &self.depends_on {
            writeln!(out, "  {STRONG}Question:{STRONG:#} {}", Plain(question))?;
        }
        for finding in &self.findings {
            write!(out, "\n  {}", Plain(&finding.message))?;
            let location = finding.location.iter().filter(|_| finding.trace.is_empty());
            location.into_iter().try_for_each(|location| write!(out, "  {FAINT}{}{FAINT:#}", Plain(location)))?;
            write!(out, "\n{}", Scenario(&finding.trace))?;
        }
        write!(out, "{}", Assumptions(&self.assumptions))
    }
}

impl Display for Overview {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        Forms.fmt(out)?;
        let sections = [
            ("Processes", &self.processes),
            ("Black boxes", &self.black_boxes),
            ("Tasks", &self.tasks),
            ("Messages", &self.messages),
            ("End events", &self.end_events),
        ];
        for (heading, names) in sections.into_iter().filter(|section| !section.1.is_empty()) {
            writeln!(out, "\n{STRONG}{heading}{STRONG:#}")?;
            names.iter().try_for_each(|name| writeln!(out, "  {}", Plain(name.in_full())))?;
        }
        Ok(())
    }
}

impl Display for Forms {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let width = FORMS.iter().map(|form| form[0].len()).max().unwrap_or(0);
        writeln!(out, "{STRONG}{:width$}    On every run{STRONG:#}", "On some run")?;
        FORMS.iter().try_for_each(|[some, every]| writeln!(out, "  {some:width$}    {every}"))?;
        writeln!(out, "  {FAINT}PROCESS is a pool or a use case; TASK is an activity or a step.{FAINT:#}")?;
        writeln!(
            out,
            "\n{STRONG}Or a CTL formula{STRONG:#}, such as AG(completed(\"TASK\") -> EF ends(\"PROCESS\")), over"
        )?;
        ATOMS.iter().try_for_each(|(_, usage)| writeln!(out, "  {usage}"))?;
        writeln!(out, "  step \"LABEL\", and frames such as send(_, personal data, _)")
    }
}
