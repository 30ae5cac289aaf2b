//! How a model was understood: its flows, the acts of its steps, and what they match.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::terminal::{FAINT, Plain, STRONG, plain_lines};
use super::text::Assumptions;
use crate::finding::{Assumption, Evidence, VariableUse};
use crate::source::Location;
use crate::usecase::UseCase;

#[derive(Default, Serialize)]
pub struct Portrait<'a> {
    pub kind: &'static str,
    pub files: &'a [String],
    pub use_cases: Vec<&'a UseCase>,
    /// The pools and messages of a BPMN model, a line each.
    pub outline: Vec<String>,
    pub steps: Vec<StepPortrait>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<VariableUse>,
    pub assumptions: Vec<Assumption>,
}

#[derive(Serialize)]
pub struct StepPortrait {
    pub element: String,
    pub label: String,
    pub location: Location,
    pub acts: Vec<String>,
    /// Its words could not be read, so it may be any act.
    pub unread: bool,
    /// The acts of the given rules that it performs.
    pub matches: Vec<Evidence>,
}

impl Display for Portrait<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "{STRONG}{}{STRONG:#}", Plain(self.files.join(", ")))?;
        self.use_cases.iter().try_for_each(|use_case| write!(out, "\n{}", plain_lines(use_case)))?;
        self.outline.iter().try_for_each(|line| writeln!(out, "  {}", Plain(line)))?;
        writeln!(out, "\n{STRONG}Acts{STRONG:#}")?;
        for step in &self.steps {
            writeln!(
                out,
                "  {}  {FAINT}{}, line {}{FAINT:#}",
                Plain(&step.label),
                Plain(&step.element),
                step.location.line
            )?;
            if step.unread {
                writeln!(out, "    not read: it may be any act")?;
            }
            step.acts.iter().try_for_each(|act| writeln!(out, "    {}", Plain(act)))?;
            for found in &step.matches {
                let verb = if found.certain { "is" } else { "may be" };
                writeln!(out, "    {STRONG}{verb} {}{STRONG:#}", Plain(&found.act))?;
                found.reasons.iter().try_for_each(|reason| writeln!(out, "      {FAINT}{}{FAINT:#}", Plain(reason)))?;
            }
        }
        if !self.variables.is_empty() {
            writeln!(out, "\n{STRONG}Variables{STRONG:#}")?;
        }
        for uses in self.variables.chunk_by(|one, next| one.variable == next.variable) {
            writeln!(out, "  {}", Plain(&uses[0].variable))?;
            for VariableUse { element, label, kind, location, .. } in uses {
                let (kind, name) = (kind.to_string(), if label.is_empty() { element } else { label });
                writeln!(out, "    {kind:<6}  {}  {FAINT}{}{FAINT:#}", Plain(name), Plain(location))?;
            }
        }
        write!(out, "{}", Assumptions(&self.assumptions))
    }
}
