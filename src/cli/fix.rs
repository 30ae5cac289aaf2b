//! `abide fix`

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Failure;
use super::common::{self, Format, Run};
use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::project::{self, Area, Settings};
use crate::repair::{self, Mending, Scope};
use crate::report::{Outcome, Repairs, Report, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Exit codes: 0 no violation is left in the files, 1 some is, 2 a wrong call or unreadable input."
)]
pub struct Arguments {
    #[command(flatten)]
    run: Run,
    /// What to repair [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Area>,
    /// Write the repairs into the files, instead of printing a diff
    #[arg(long)]
    apply: bool,
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let mut settings = arguments.run.overrides.settings(&arguments.run.paths)?;
    if !arguments.only.is_empty() {
        settings.only = arguments.only;
    }
    let (analysis, models) = (settings.analysis()?, common::read_models(&arguments.run.paths, &settings)?);
    let (mending, report) = mend(analysis, &models, &arguments.run.paths, &settings)?;
    if report.outcome() != Outcome::Failed && report.results().next().is_none() {
        return Err(Diagnostic::new("there is nothing to check")
            .with_help("name a regulation, as in --rules appi")
            .into());
    }
    if arguments.apply {
        write(&mending)?;
    }

    common::complain(report.models.iter().flat_map(|model| &model.faults));
    let repairs = Repairs::new(&mending, &report, arguments.apply);
    match arguments.format {
        Format::Json => common::emit(&common::json(&repairs)?, None)?,
        Format::Text if io::stdout().is_terminal() => {
            common::emit_styled(&format!("{repairs}{}", terminal::coloured_diff(&repairs.diff)), None)?;
        }
        // A diff that goes into a file or to `patch` must keep every byte.
        Format::Text => {
            common::emit(&format!("{}{}", anstream::adapter::strip_str(&repairs.to_string()), repairs.diff), None)?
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

/// Also gives the report on the models as they are.
pub fn mend(
    mut analysis: Analysis,
    models: &[Model],
    paths: &[PathBuf],
    settings: &Settings,
) -> Result<(Mending, Report), Diagnostic> {
    let scope = if analysis.soundness { Scope::All } else { Scope::Compliance };
    // A repair for a rule must not make a diagram unsound, whatever is being repaired.
    analysis.soundness |= !analysis.regulations.is_empty();
    (analysis.options.all_findings, analysis.options.evidence) = (true, false);
    let started = Instant::now();
    let (report, inputs) = (analysis.check(models), project::find_inputs(paths, settings)?);
    // An edit after which the model takes far longer to check is not worth waiting for.
    analysis.options.limits.time = analysis.options.limits.time.min(Duration::from_secs(1) + 10 * started.elapsed());
    Ok((repair::mend(&analysis, scope, &inputs, models, &report, &project::load), report))
}

fn write(mending: &Mending) -> Result<(), Diagnostic> {
    for revision in &mending.revisions {
        let file = &revision.file;
        if project::load(file.as_ref()).map_err(|error| Diagnostic::unreadable(file, &error))? != revision.before {
            return Err(
                Diagnostic::new(format!("{file} has changed since it was read")).with_help("run abide fix again")
            );
        }
    }
    mending.revisions.iter().try_for_each(|revision| project::write_atomically(revision.file.as_ref(), &revision.after))
}
