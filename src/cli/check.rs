//! `abide check`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::ValueEnum;
use itertools::Itertools;

use super::options::Selection;
use super::{Failure, output, progress};
use crate::diagnostic::Diagnostic;
use crate::files::identity;
use crate::job::{Format, Job, Wishes, read_inputs};
use crate::locale::Locale;
use crate::project::{Settings, Watch};
use crate::report::Outcome;
use crate::triage::Triage;

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

const EXAMPLES: &str = "\
Examples:
  abide check docs/use-cases --rules gdpr
  abide check order.bpmn --only soundness
  abide check . --rules gdpr --rules house.rules --format html -o report.html

Exit codes: 0 nothing found, 1 a violation, 2 a wrong call or unreadable input, 3 a question or a limit.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// The format of the report [default: as the name after -o ends, else text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The language of the report [default: en]
    #[arg(long, ignore_case = true)]
    lang: Option<Locale>,
    /// Fold nothing in the text report
    #[arg(short, long)]
    verbose: bool,
    /// Exit with 0 whatever the verdicts; errors still exit with 2
    #[arg(long)]
    exit_zero: bool,
    /// Fail only on what this earlier JSON report does not have, and show what was fixed
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Look for every failure of each check, as a new baseline needs
    #[arg(long)]
    all_findings: bool,
    /// Seek a verified repair for every violation, as abide fix does
    #[arg(long)]
    repairs: bool,
    /// Check again whenever a file changes
    #[arg(long)]
    watch: bool,
}

/// One run, not yet written out.
struct Checked {
    format: Format,
    text: String,
    faults: Vec<Diagnostic>,
    outcome: Outcome,
    /// The models and rule files, with those that were only linked to.
    files_read: Vec<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    if arguments.watch {
        return arguments.watch();
    }
    let settings = arguments.settings()?;
    super::threads::start(arguments.paths(), &settings);
    let checked = arguments.check(&settings)?;
    arguments.emit(&checked)?;
    Ok(checked.outcome)
}

impl Arguments {
    fn paths(&self) -> &[PathBuf] {
        &self.selection.run.paths
    }

    fn settings(&self) -> Result<Settings, Diagnostic> {
        let found = self.selection.settings()?;
        // The run that writes the first baseline cannot read it yet.
        let is_written = |file: &PathBuf| self.output.as_deref().map(identity) == Some(identity(file));
        Ok(Settings {
            lang: self.lang.unwrap_or(found.lang),
            baseline: self.baseline.clone().or(found.baseline.filter(|file| !is_written(file))),
            all_findings: self.all_findings || found.all_findings,
            exit_zero: self.exit_zero || found.exit_zero,
            ..found
        })
    }

    fn format(&self, settings: &Settings) -> Result<Format, Diagnostic> {
        let (None, Some(name)) = (self.format, &settings.format) else {
            return Ok(self.format.or_else(|| output::format_of(self.output.as_deref())).unwrap_or(Format::Text));
        };
        Format::from_str(name, true).map_err(|_| {
            let known = Format::value_variants().iter().filter_map(Format::to_possible_value);
            let help = format!("write one of: {}", known.map(|value| value.get_name().to_owned()).format(", "));
            Diagnostic::new(format!("abide.toml names the format '{name}'")).with_help(help)
        })
    }

    fn check(&self, settings: &Settings) -> Result<Checked, Failure> {
        settings.lang.speaking(|| self.check_in_current_language(settings))
    }

    fn check_in_current_language(&self, settings: &Settings) -> Result<Checked, Failure> {
        let (paths, format, triage) = (self.paths(), self.format(settings)?, Triage::of(settings)?);
        let (analysis, read) = rayon::join(|| settings.analysis(), || read_inputs(paths, settings));
        let (mut analysis, (inputs, models)) = (triage.prepare(analysis?), read?);
        output::spare_inputs(self.output.as_deref(), &models)?;
        output::warn(analysis.regulations.iter().flat_map(|regulation| &regulation.conflicts));
        let rule_files = analysis.rules().map(|(_, rule)| &*rule.location.file).dedup();
        let model_files = models.iter().flat_map(|model| &model.files).map(String::as_str);
        let files_read = rule_files.chain(model_files).map(PathBuf::from).collect();
        let job = Job { settings, origin: &paths[0], inputs: &inputs, models: &models };
        let wishes = Wishes { format, repairs: self.repairs, is_verbose: self.verbose };
        let (report, text) =
            progress::showing(models.len(), |advance| job.check(&mut analysis, &triage, wishes, advance))?;
        let outcome = report.outcome();
        let faults = report.models.iter().flat_map(|model| &model.faults).cloned().collect();
        let outcome = if settings.exit_zero && outcome != Outcome::Failed { Outcome::Clean } else { outcome };
        self.release((analysis, models, report));
        Ok(Checked { format, text, faults, outcome, files_read })
    }

    /// A process that is about to end need not free its memory piece by piece.
    fn release<T>(&self, used: T) {
        if !self.watch {
            std::mem::forget(used);
        }
    }

    fn emit(&self, checked: &Checked) -> Result<(), Diagnostic> {
        output::complain(&checked.faults);
        let emit = if checked.format == Format::Text { output::emit_styled } else { output::emit };
        emit(&checked.text, self.output.as_deref())
    }

    /// Runs until it is interrupted. A fault in a file is shown, and waits for the next change like any finding.
    fn watch(&self) -> Result<Outcome, Failure> {
        let mut watch = Watch::new()?;
        self.paths().iter().try_for_each(|path| watch.add(path).and_then(|()| watch.add_code_of(path)))?;
        let on_screen = self.output.is_none() && io::stdout().is_terminal();
        let mut shown = None;
        loop {
            self.paths().iter().filter_map(|path| Settings::file_for(path)).try_for_each(|file| watch.add(&file))?;
            let checked = self.settings().map_err(Failure::from).and_then(|settings| {
                watch.add_settings(&settings)?;
                self.check(&settings)
            });
            // Writing the report can itself be a change, so the same report is not written twice.
            let said = checked.as_ref().map(|checked| checked.text.clone()).map_err(|Failure(faults)| faults.clone());
            if shown.replace(said.clone()) != Some(said) {
                output::emit(if on_screen { CLEAR_SCREEN } else { "" }, None)?;
                match &checked {
                    Ok(checked) => self.emit(checked)?,
                    Err(Failure(faults)) => output::complain(faults),
                }
                output::emit(if on_screen { "Watching for changes. Ctrl-C stops.\n" } else { "" }, None)?;
            }
            checked.iter().flat_map(|checked| &checked.files_read).try_for_each(|file| watch.add(file))?;
            if !watch.wait() {
                return Err(Diagnostic::new("the files can no longer be watched").into());
            }
        }
    }
}
