//! `abide fix`

use std::io::{self, IsTerminal};

use super::options::{Format, Selection};
use super::{Failure, interrupt, output};
use crate::files::Change;
use crate::job::{Job, json, read_inputs};
use crate::repair::Scope;
use crate::report::{Outcome, Repairs, terminal};
use crate::triage::Triage;

const EXAMPLES: &str = "\
Examples:
  abide fix docs/use-cases --rules appi
  abide fix order.bpmn --only soundness --apply

Exit codes: 0 no violation is left in the files, 1 some is, 2 a wrong call or unreadable input.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Write the repairs into the files, instead of printing a diff
    #[arg(long)]
    apply: bool,
    /// How to print it
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let (settings, paths) = (arguments.selection.settings()?, &arguments.selection.run.paths);
    let (mut analysis, (inputs, models)) = (settings.analysis()?, read_inputs(paths, &settings)?);
    let (job, scope) =
        (Job { settings: &settings, origin: &paths[0], inputs: &inputs, models: &models }, Scope::of(&analysis));
    let triage = Triage::waivers_of(&settings)?;
    analysis = triage.prepare(analysis);
    let (mending, report) = job.mend(&mut analysis, &triage, scope);
    job.refuse_empty(&report)?;
    if arguments.apply {
        let changes: Vec<_> = mending.revisions.iter().map(Change::from).collect();
        interrupt::postponed(|| Change::commit(&changes, &settings.unsaved))?;
    }

    output::complain(report.models.iter().flat_map(|model| &model.faults));
    let repairs = Repairs::new(&mending, &report, arguments.apply);
    match arguments.format {
        Format::Json => output::emit(&json(&repairs)?, None)?,
        Format::Text if io::stdout().is_terminal() => {
            output::emit_styled(&format!("{repairs}{}", terminal::coloured_diff(&repairs.diff)), None)?;
        }
        // A diff that goes into a file or to `patch` must keep every byte.
        Format::Text => {
            output::emit(&format!("{}{}", anstream::adapter::strip_str(&repairs.to_string()), repairs.diff), None)?
        }
    }
    let is_mended =
        mending.left.is_empty() && mending.repairs.iter().all(|repair| repair.is_written && arguments.apply);
    Ok(match report.outcome() {
        Outcome::Failed => Outcome::Failed,
        _ if is_mended => Outcome::Clean,
        _ => Outcome::Violated,
    })
}
