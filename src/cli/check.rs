//! `abide check`

use std::path::PathBuf;

use clap::ValueEnum;

use super::Failure;
use super::common::{self, Overrides};
use crate::diagnostic::Diagnostic;
use crate::project::Area;
use crate::report::{Outcome, Text};

#[derive(clap::Args)]
pub struct Arguments {
    /// BPMN files, use case documents and folders
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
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

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let mut settings = arguments.overrides.settings(&arguments.paths)?;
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
    let (analysis, models) = rayon::join(|| settings.analysis(), || common::read_models(&arguments.paths, &settings));
    let (analysis, models) = (analysis?, models?);
    common::warn_of_conflicts(&analysis.regulations);
    let mut report = analysis.check(&models);
    if arguments.repairs {
        super::fix::mend(analysis, &models, &arguments.paths, &settings)?.0.annotate(&mut report);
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
