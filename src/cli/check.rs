//! `abide check`

use std::path::PathBuf;

use clap::ValueEnum;

use super::common::{self, Format, Run};
use super::{Failure, progress};
use crate::diagnostic::Diagnostic;
use crate::project::Area;
use crate::report::{Outcome, Text};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    run: Run,
    /// What to check [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Area>,
    /// [default: text]
    #[arg(long)]
    format: Option<Format>,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Exit with 0 whatever the verdicts; errors still exit with 2
    #[arg(long)]
    exit_zero: bool,
    /// Seek a verified repair for every violation, as abide fix does
    #[arg(long)]
    repairs: bool,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    // Handing a small job to another thread takes longer than the job. If this fails, the usual pool serves.
    let _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    let mut settings = arguments.run.overrides.settings(&arguments.run.paths)?;
    if !arguments.only.is_empty() {
        settings.only = arguments.only;
    }
    let format = match (arguments.format, &settings.format) {
        (Some(format), _) => format,
        (None, Some(name)) => Format::from_str(name, true).map_err(|_| {
            Diagnostic::new(format!("abide.toml names the format '{name}'")).with_help("write \"text\" or \"json\"")
        })?,
        (None, None) => Format::Text,
    };
    let (analysis, models) =
        rayon::join(|| settings.analysis(), || common::read_models(&arguments.run.paths, &settings));
    let (analysis, models) = (analysis?, models?);
    common::warn_of_conflicts(&analysis.regulations);
    let mut report = progress::showing(models.len(), |advance| analysis.check_reporting(&models, advance));
    if arguments.repairs {
        super::fix::mend(analysis, &models, &arguments.run.paths, &settings)?.0.annotate(&mut report);
    }

    let mut outcome = report.outcome();
    if outcome != Outcome::Failed && report.results().next().is_none() {
        let help = if settings.covers(Area::Compliance) {
            "name a regulation, as in --rules appi"
        } else {
            "soundness applies to BPMN models only"
        };
        return Err(Diagnostic::new("there is nothing to check").with_help(help).into());
    }
    common::complain(report.models.iter().flat_map(|model| &model.faults));
    match format {
        Format::Text => common::emit_styled(&Text(&report).to_string(), arguments.output.as_deref())?,
        Format::Json => common::emit(&common::json(&report)?, arguments.output.as_deref())?,
    }
    if outcome != Outcome::Failed && (arguments.exit_zero || settings.exit_zero) {
        outcome = Outcome::Clean;
    }
    Ok(outcome)
}
