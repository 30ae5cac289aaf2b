//! `abide show`

use std::path::{Path, PathBuf};
use std::slice;

use clap::ValueEnum;
use itertools::Itertools;
use rayon::prelude::*;

use super::options::Overrides;
use super::{Failure, output};
use crate::diagnostic::Diagnostic;
use crate::files::tidy;
use crate::inspection::{portrait, smv};
use crate::job::{json, read_inputs};
use crate::model::{Content, Model};
use crate::project::Settings;
use crate::report::{Outcome, drawing, pnml};

const EXAMPLES: &str = "\
Examples:
  abide show docs/use-cases --rules gdpr
  abide show order.bpmn --format svg -o order.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A BPMN file, a use case document, or a folder of use cases
    path: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// What to make of it [default: as the name after -o ends, else text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// The machine and the rules, for NuSMV
    Smv,
    /// The machine as a Petri net
    Pnml,
    /// The diagrams, or each use case as a flow chart
    Svg,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let (path, file) = (&arguments.path, arguments.output.as_deref());
    let format = arguments.format.or_else(|| output::format_of(file)).unwrap_or(Format::Text);
    let paths = slice::from_ref(path);
    let settings = Settings { only: Vec::new(), ..arguments.overrides.settings(paths)? };
    let (analysis, (_, models)) = (settings.analysis()?, read_inputs(paths, &settings)?);
    output::spare_inputs(file, &models)?;
    let (callees, faults) = (Model::callees(&models), models.iter().flat_map(|it| &it.faults).cloned().collect_vec());
    let readable = models.iter().filter(|model| !matches!(model.content, Content::Unreadable)).collect_vec();
    let is_export = !matches!(format, Format::Text | Format::Json);
    if readable.is_empty() || (is_export && !faults.is_empty()) {
        return Err(faults.into());
    }
    let model = || position_of(path, &models).map(|at| &models[at]);
    match format {
        Format::Text => {
            let portraits: Vec<_> = readable.par_iter().map(|it| portrait(it, &callees, &analysis, path)).collect();
            let portraits: Vec<_> = portraits.into_iter().try_collect()?;
            output::emit_styled(&portraits.iter().join("\n"), file)?;
        }
        Format::Json => output::emit(&json(&portrait(model()?, &callees, &analysis, path)?)?, file)?,
        Format::Smv => output::emit(&smv(model()?, &callees, &analysis)?, file)?,
        Format::Pnml => output::emit(&pnml(&analysis.build(model()?, &callees)?.machine)?, file)?,
        Format::Svg => {
            let mut sheets = drawing::sheets(model()?);
            sheets.retain(|sheet| tidy(Path::new(&*sheet.file)).starts_with(tidy(path)));
            output::emit(&drawing::standalone(&sheets), file)?;
        }
    }
    if faults.is_empty() { Ok(Outcome::Clean) } else { Err(faults.into()) }
}

/// The one model that a path stands for.
pub fn position_of(path: &Path, models: &[Model]) -> Result<usize, Diagnostic> {
    let holding = models.iter().position(|model| model.files.iter().any(|file| tidy(file.as_ref()) == tidy(path)));
    holding.or((models.len() == 1).then_some(0)).ok_or_else(|| {
        Diagnostic::new(format!("{} holds {} models", path.display(), models.len())).with_help("name one of them")
    })
}
