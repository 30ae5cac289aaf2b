//! What `abide fix` prints. Its serialised form is the published JSON.

use std::fmt::{self, Display, Formatter};

use schemars::JsonSchema;
use serde::Serialize;
use similar::TextDiff;

use super::Report;
use super::terminal::{FAINT, Plain, STRONG};
use super::text::plural;
use crate::finding::Verdict;
use crate::repair::{Mending, Revision, Violation};

/// The version of the JSON's shape.
const FORMAT: u32 = 1;

#[derive(Serialize, JsonSchema)]
pub struct Repairs<'a> {
    format: u32,
    applied: bool,
    #[serde(flatten)]
    mending: &'a Mending,
    /// How many checks were neither met nor violated.
    undecided: usize,
    /// How many violations were left alone because a waiver covers them.
    waived: usize,
    /// Empty once it is applied.
    pub diff: String,
}

impl<'a> Repairs<'a> {
    pub fn new(mending: &'a Mending, report: &Report, applied: bool) -> Self {
        let undecided =
            report.results().filter(|it| matches!(it.verdict, Verdict::NeedsReview | Verdict::Unknown)).count();
        Self {
            format: FORMAT,
            applied,
            mending,
            undecided,
            waived: report.findings().filter(|(_, finding)| finding.waiver.is_some()).count(),
            diff: mending.revisions.iter().filter(|_| !applied).map(diff).collect(),
        }
    }
}

fn diff(revision: &Revision) -> String {
    let [before, after] = revision.texts();
    TextDiff::from_lines(&before, &after).unified_diff().header(&revision.file, &revision.file).to_string()
}

impl Display for Repairs<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Mending { repairs, left, revisions } = self.mending;
        for repair in repairs {
            repair.mends.iter().try_for_each(|it| violation(it, out))?;
            let heading = if repair.is_written { "Repair" } else { "Repair by hand" };
            repair.edits.iter().try_for_each(|edit| writeln!(out, "  {STRONG}{heading}:{STRONG:#} {}", Plain(edit)))?;
            writeln!(out)?;
        }
        for unmended in left {
            violation(unmended, out)?;
            writeln!(out, "  {STRONG}No repair found.{STRONG:#}\n")?;
        }
        let mended: usize = repairs.iter().map(|repair| repair.mends.len()).sum();
        match mended + left.len() {
            0 => write!(out, "No violation to repair.")?,
            all => write!(out, "A verified repair for {mended} of {}.", plural(all, ["violation", "violations"]))?,
        }
        match plural(revisions.len(), ["file", "files"]) {
            _ if revisions.is_empty() => {}
            files if self.applied => write!(out, " Changed {files}.")?,
            files => write!(out, " With --apply, {files} would change as below.")?,
        }
        if self.waived > 0 {
            write!(out, " {} left alone.", plural(self.waived, ["waived violation is", "waived violations are"]))?;
        }
        if self.undecided > 0 {
            write!(out, " {} open: see abide check.", plural(self.undecided, ["check is", "checks are"]))?;
        }
        writeln!(out, "{}", if self.diff.is_empty() { "" } else { "\n" })
    }
}

fn violation(violation: &Violation, out: &mut Formatter<'_>) -> fmt::Result {
    violation.location.iter().try_for_each(|location| write!(out, "{STRONG}{}{STRONG:#}  ", Plain(location)))?;
    writeln!(out, "{FAINT}{}{FAINT:#}\n  {}", Plain(&violation.check), Plain(&violation.message))
}
