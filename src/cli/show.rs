//! `abide show`

use std::path::PathBuf;

use clap::ValueEnum;
use itertools::Itertools;

use super::Failure;
use super::common::{self, Overrides};
use crate::analysis::Analysis;
use crate::compliance::{self, Subject};
use crate::ctl::{self, Checker};
use crate::diagnostic::Diagnostic;
use crate::machine::{Callees, PlaceId};
use crate::model::{Built, Content, Model};
use crate::report::{Outcome, Portrait, Smv, StepPortrait, pnml};

#[derive(clap::Args)]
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
            let portraits: Vec<_> = readable.map(|model| portrait(model, &callees, &analysis)).try_collect()?;
            common::emit_styled(&portraits.iter().join("\n"), output)?;
        }
        Format::Json => {
            let portrait = portrait(common::only_model(&models, &paths[0])?, &callees, &analysis)?;
            common::emit(&common::json(&portrait)?, output)?;
        }
        Format::Pnml => {
            let built =
                common::only_model(&models, &paths[0])?.build(&callees, &analysis.dictionary, &analysis.answers)?;
            common::emit(&pnml(&built.machine)?, output)?;
        }
        Format::Smv => common::emit(&smv(common::only_model(&models, &paths[0])?, &callees, &analysis)?, output)?,
    }
    if faults.is_empty() { Ok(Outcome::Clean) } else { Err(faults.into()) }
}

fn portrait<'m>(model: &'m Model, callees: &Callees<'_>, analysis: &Analysis) -> Result<Portrait<'m>, Vec<Diagnostic>> {
    let Built { machine, cast, outline } = model.build(callees, &analysis.dictionary, &analysis.answers)?;
    let understanding = analysis.understand(machine, &cast, true)?;
    let subject = Subject::new(&understanding);
    let found = analysis.rules().flat_map(|(_, rule)| compliance::performers(&subject, rule));
    let mut matches =
        found.unique_by(|one| (one.element.clone(), one.act.clone())).into_group_map_by(|one| one.element.clone());
    let worded = understanding.machine.steps.iter().enumerate().filter(|(_, step)| !step.in_trace().routine);
    let steps = worded.unique_by(|(_, step)| (&step.element, &step.label)).map(|(at, step)| StepPortrait {
        element: step.element.clone(),
        label: step.label.clone(),
        location: step.location.clone(),
        acts: understanding.meaning.iter().flat_map(|meaning| meaning.describe(at)).collect(),
        unread: understanding.meaning.iter().any(|meaning| meaning.is_unread(at)),
        matches: matches.remove(&step.element).unwrap_or_default(),
    });
    Ok(Portrait {
        kind: model.kind(),
        files: &model.files,
        use_cases: model.use_cases().iter().flat_map(|document| &document.use_cases).collect(),
        outline: outline
            .iter()
            .flat_map(|outline| outline.to_string().lines().map(str::to_owned).collect_vec())
            .collect(),
        steps: steps.collect(),
        assumptions: understanding.machine.assumptions.clone(),
    })
}

fn smv(model: &Model, callees: &Callees<'_>, analysis: &Analysis) -> Result<String, Vec<Diagnostic>> {
    let Built { machine, cast, .. } = model.build(callees, &analysis.dictionary, &analysis.answers)?;
    let understanding = analysis.understand(machine, &cast, false)?;
    let subject = Subject::new(&understanding);
    let specify = |(regulation, rule)| compliance::specifications(&subject, regulation, rule, analysis.options);
    let specifications = analysis.rules().flat_map(specify).collect_vec();

    // Most places need only one bit. Where the checker cannot tell, all count further.
    let (wiring, excluded) = (subject.concurrent(), subject.excluded_under(Some(true)));
    let counted = (0..subject.machine.places.len()).map(PlaceId::new).collect_vec();
    let options = ctl::Options { limits: analysis.options.limits, counted, ..ctl::Options::default() };
    let checker = Checker::new(wiring, &[], &options).ok().filter(Checker::is_complete);
    let crowded = checker.and_then(|checker| checker.crowding().ok()).unwrap_or(options.counted);
    Ok(Smv::new(wiring, &excluded, &crowded, &specifications).to_string())
}
