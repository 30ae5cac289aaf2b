//! `abide show`

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use itertools::Itertools;

use super::Failure;
use super::common::{self, Overrides};
use crate::inspection::{portrait, smv};
use crate::model::{Content, Model, tidy};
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
    #[arg(long, default_value = "text")]
    format: Format,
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
    let paths = [arguments.path];
    let mut settings = arguments.overrides.settings(&paths)?;
    settings.only.clear();
    let (analysis, models) = (settings.analysis()?, common::read_models(&paths, &settings)?);
    let (callees, output) = (Model::callees(&models), arguments.output.as_deref());
    let faults = models.iter().flat_map(|model| &model.faults).cloned().collect_vec();
    let is_export = !matches!(arguments.format, Format::Text | Format::Json);
    if models.iter().all(|model| matches!(model.content, Content::Unreadable)) || (is_export && !faults.is_empty()) {
        return Err(faults.into());
    }
    match arguments.format {
        Format::Text => {
            let readable = models.iter().filter(|model| !matches!(model.content, Content::Unreadable));
            let portraits: Vec<_> =
                readable.map(|model| portrait(model, &callees, &analysis, &paths[0])).try_collect()?;
            common::emit_styled(&portraits.iter().join("\n"), output)?;
        }
        Format::Json => {
            let portrait = portrait(common::only_model(&models, &paths[0])?, &callees, &analysis, &paths[0])?;
            common::emit(&common::json(&portrait)?, output)?;
        }
        Format::Pnml => {
            let built = analysis.build(common::only_model(&models, &paths[0])?, &callees)?;
            common::emit(&pnml(&built.machine)?, output)?;
        }
        Format::Svg => {
            let mut sheets = drawing::sheets(common::only_model(&models, &paths[0])?);
            sheets.retain(|sheet| tidy(Path::new(&*sheet.file)).starts_with(tidy(&paths[0])));
            common::emit(&drawing::standalone(&sheets), output)?;
        }
        Format::Smv => common::emit(&smv(common::only_model(&models, &paths[0])?, &callees, &analysis)?, output)?,
    }
    if faults.is_empty() { Ok(Outcome::Clean) } else { Err(faults.into()) }
}
