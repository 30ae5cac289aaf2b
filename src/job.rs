//! From the models of a run to its written report or its repairs, alike for the terminal and the server.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::Analysis;
use crate::bpmn;
use crate::diagnostic::Diagnostic;
use crate::finding::Verdict;
use crate::model::{Input, Model};
use crate::project::{self, Area, Settings};
use crate::repair::{self, Mending, Scope};
use crate::report::html::{self, Circumstances};
use crate::report::{self, Outcome, Report, Text};
use crate::triage::Triage;

/// Each repair that is tried takes a new check, so they must be asked for once the violations of a run
/// times its steps are more than this.
const MOST_MENDING: usize = 3000;
/// Room enough for most JSON reports, which then need not be copied as they grow.
const BYTES_PER_RESULT: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Text,
    Json,
    Sarif,
    Junit,
    Csv,
    Html,
}

/// What a report is to be like.
#[derive(Clone, Copy)]
pub struct Wishes {
    pub format: Format,
    /// Seek a repair for every violation.
    pub repairs: bool,
    pub is_verbose: bool,
}

/// All files are read through the `unsaved` of its settings.
pub struct Job<'a> {
    pub settings: &'a Settings,
    /// The first path of the run, from which its repository and its `abide.toml` are found.
    pub origin: &'a Path,
    pub inputs: &'a [Input],
    pub models: &'a [Model],
}

impl Job<'_> {
    /// The report and its text. `triage` has prepared the analysis. `advance` is called as each model is done.
    pub fn check(
        &self,
        analysis: &mut Analysis,
        triage: &Triage,
        wishes: Wishes,
        advance: &(dyn Fn() + Sync),
    ) -> Result<(Report, String), Diagnostic> {
        analysis.options.evidence = wishes.format == Format::Html;
        let mut report = self.report(analysis, triage, advance)?;
        let violations = report.findings().filter(|(result, it)| result.verdict_of(it) == Verdict::Violation).count();
        let are_few =
            || (1..=MOST_MENDING).contains(&(violations * self.models.iter().map(Model::size).sum::<usize>()));
        let repairs_sought = wishes.repairs || wishes.format == Format::Html && are_few();
        if repairs_sought {
            self.mend(analysis, triage, Scope::of(analysis)).0.annotate(&mut report);
        }

        let files = &self.settings.unsaved;
        let text = match wishes.format {
            Format::Text => Text { report: &report, is_verbose: wishes.is_verbose }.to_string(),
            Format::Json => json_within(&report, report.results().count() * BYTES_PER_RESULT)?,
            Format::Sarif => {
                let repository = files.has_disk().then(|| project::repository(self.origin)).flatten();
                json(&report::sarif(&report, &repository.unwrap_or_else(|| files.identity(Path::new("."))), files))?
            }
            Format::Junit => report::junit(&report).map_err(unwritable)?,
            Format::Csv => report::csv(&report).map_err(unwritable)?,
            Format::Html => {
                let circumstances = Circumstances { inputs: self.digests(&report, analysis), repairs_sought };
                html::page(&html::Views::new(&report, self.models, circumstances))?
            }
        };
        Ok((report, text))
    }

    fn report(&self, analysis: &Analysis, triage: &Triage, advance: &(dyn Fn() + Sync)) -> Result<Report, Diagnostic> {
        let mut report = analysis.check_reporting(self.models, advance);
        triage.apply(&mut report, self.models);
        self.refuse_empty(&report).map(|()| report)
    }

    /// Leaves alone what is waived. Also gives the report on the models as they are.
    pub fn mend(&self, analysis: &mut Analysis, triage: &Triage, scope: Scope<'_>) -> (Mending, Report) {
        // A repair for a rule must not make a diagram unsound, whatever is being repaired.
        analysis.soundness |= !analysis.regulations.is_empty();
        (analysis.options.all_findings, analysis.options.evidence) = (true, false);
        let started = Instant::now();
        let mut report = analysis.check(self.models);
        triage.mark(&mut report, self.models);
        // An edit after which the model takes far longer to check is not worth waiting for.
        analysis.options.limits.time =
            analysis.options.limits.time.min(Duration::from_secs(3) + 10 * started.elapsed());
        let load = |path: &Path| self.settings.unsaved.load(path);
        (repair::mend(analysis, scope, self.inputs, self.models, &report, &load), report)
    }

    /// A report without a single result would look like a pass.
    pub fn refuse_empty(&self, report: &Report) -> Result<(), Diagnostic> {
        if report.outcome() == Outcome::Failed || report.results().next().is_some() {
            return Ok(());
        }
        let help = if self.settings.covers(Area::Compliance) {
            "name a regulation, as in --rules appi"
        } else {
            "soundness and variables apply to BPMN models only"
        };
        Err(Diagnostic::new("there is nothing to check").with_help(help))
    }

    /// Of each file that bears on the verdicts.
    pub fn digests(&self, report: &Report, analysis: &Analysis) -> Vec<html::Digest> {
        let Settings { dictionaries, answers, waivers, baseline, unsaved, .. } = self.settings;
        let own = unsaved.has_disk().then(|| Settings::file_for(self.origin)).flatten();
        let others = own.iter().chain(dictionaries).chain(answers).chain(waivers).chain(baseline).map(PathBuf::as_path);
        html::digests(report, &analysis.regulations, others, &|path| unsaved.load(path))
    }
}

/// Checks files and folders as `abide check` does, with the waivers and the baseline that the settings name.
///
/// A model that cannot be read does not fail the call: its [`ModelReport`](crate::ModelReport) has the faults, and the
/// report's [`outcome`](Report::outcome) is [`Outcome::Failed`].
///
/// # Errors
///
/// Rules, dictionaries or other files of the settings have faults, or there is no model or nothing to check it for.
pub fn check(paths: &[PathBuf], settings: &Settings) -> Result<Report, Vec<Diagnostic>> {
    settings.lang.speaking(|| {
        let triage = Triage::of(settings)?;
        let analysis = triage.prepare(settings.analysis()?);
        let (inputs, models) = read_inputs(paths, settings).map_err(|fault| vec![fault])?;
        let job = Job { settings, origin: &paths[0], inputs: &inputs, models: &models };
        job.report(&analysis, &triage, &|| {}).map_err(|fault| vec![fault])
    })
}

/// The files that models are looked for in, and at least one model.
pub fn read_inputs(paths: &[PathBuf], settings: &Settings) -> Result<(Vec<Input>, Vec<Model>), Diagnostic> {
    let mut inputs = project::find_inputs(paths, settings)?;
    // Only rules speak of use cases, and an application's folder is full of other text.
    let is_diagram = |input: &Input| bpmn::is_candidate(&input.path);
    if !settings.covers(Area::Compliance) && inputs.iter().any(is_diagram) {
        inputs.retain(|input| input.named || is_diagram(input));
    }
    let mut models = Model::read_all(&inputs, &|path| settings.unsaved.load(path));
    project::survey(&mut models, &inputs, settings);
    if models.is_empty() {
        let message = format!("there is no model in {}", paths.iter().map(|path| path.display()).format(", "));
        return Err(
            Diagnostic::new(message).with_help("name BPMN files, use case documents, or a folder that holds some")
        );
    }
    Ok((inputs, models))
}

pub fn json(value: &impl Serialize) -> Result<String, Diagnostic> {
    json_within(value, 0)
}

fn json_within(value: &impl Serialize, expected_bytes: usize) -> Result<String, Diagnostic> {
    let mut text = Vec::with_capacity(expected_bytes);
    serde_json::to_writer_pretty(&mut text, value).map_err(|error| Diagnostic::new(error.to_string()))?;
    text.push(b'\n');
    String::from_utf8(text).map_err(|error| Diagnostic::new(error.to_string()))
}

fn unwritable(error: io::Error) -> Diagnostic {
    Diagnostic::new(format!("the report cannot be written: {error}"))
}
