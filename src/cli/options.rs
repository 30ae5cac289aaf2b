//! The options, input and output that commands share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::diagnostic::Diagnostic;
pub use crate::job::{json, read_inputs};
use crate::model::{Model, tidy};
use crate::project::{self, Change, Settings, Unsaved};
use crate::report::terminal;
use crate::rules::Regulation;

/// What a command works on.
#[derive(clap::Args)]
pub struct Run {
    /// BPMN files, use case documents and folders
    #[arg(default_value = ".")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// Flags that override `abide.toml`.
#[derive(Clone, clap::Args)]
pub struct Overrides {
    /// A shipped regulation or a .rules file; may be given several times
    #[arg(long, value_name = "NAME|FILE")]
    rules: Vec<PathBuf>,
    /// A dictionary that extends the shipped one; may be given several times
    #[arg(long, value_name = "FILE")]
    dictionary: Vec<PathBuf>,
    /// The file of saved answers [default: abide-answers.toml]
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The file of waivers [default: abide-waivers.toml]
    #[arg(long, value_name = "FILE")]
    waivers: Option<PathBuf>,
    /// Let a loop go on for ever, instead of assuming that it ends
    #[arg(long)]
    strict_loops: bool,
    /// Let a non-interrupting BPMN event fire more than once while its host runs
    #[arg(long)]
    repeat_events: bool,
    /// Let a BPMN loop or multi-instance activity run zero times
    #[arg(long)]
    skip_loops: bool,
    /// The most nodes in one BDD [default: 1000000]
    #[arg(long, value_name = "COUNT")]
    max_nodes: Option<usize>,
    /// The longest time for one check [default: 10]
    #[arg(long, value_name = "SECONDS")]
    max_seconds: Option<f64>,
}

impl Overrides {
    pub fn settings(self, paths: &[PathBuf]) -> Result<Settings, Diagnostic> {
        Ok(self.over(Settings::find(paths)?))
    }

    /// The files that they name.
    pub fn files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let rules = self.rules.iter_mut().filter(|name| name.to_str().and_then(crate::rules::shipped).is_none());
        rules.chain(&mut self.dictionary).chain(&mut self.answers).chain(&mut self.waivers)
    }

    pub fn over(self, found: Settings) -> Settings {
        let or_found = |given: Vec<PathBuf>, found| if given.is_empty() { found } else { given };
        Settings {
            rules: or_found(self.rules, found.rules),
            dictionaries: or_found(self.dictionary, found.dictionaries),
            answers: self.answers.or(found.answers),
            waivers: self.waivers.or(found.waivers),
            strict_loops: self.strict_loops || found.strict_loops,
            repeat_events: self.repeat_events || found.repeat_events,
            skip_loops: self.skip_loops || found.skip_loops,
            max_nodes: self.max_nodes.or(found.max_nodes),
            max_seconds: self.max_seconds.or(found.max_seconds),
            ..found
        }
    }
}

/// At least one model.
pub fn read_models(paths: &[PathBuf], settings: &Settings) -> Result<Vec<Model>, Diagnostic> {
    Ok(read_inputs(paths, settings)?.1)
}

/// For what can be said of only one model.
pub fn only_model<'m>(models: &'m [Model], path: &Path) -> Result<&'m Model, Diagnostic> {
    let holding = models.iter().find(|model| model.files.iter().any(|file| tidy(file.as_ref()) == tidy(path)));
    holding.or_else(|| models.iter().exactly_one().ok()).ok_or_else(|| {
        Diagnostic::new(format!("{} holds {} models", path.display(), models.len())).with_help("name one of them")
    })
}

pub fn commit(changes: &[Change]) -> Result<(), Diagnostic> {
    Ok(Change::commit(changes, &Unsaved::default())?)
}

/// Writes text that may hold colours, to a file or to standard output.
pub fn emit_styled(text: &str, file: Option<&Path>) -> Result<(), Diagnostic> {
    match file {
        Some(file) => project::write_atomically(file, anstream::adapter::strip_str(text).to_string().as_bytes()),
        None => print(anstream::stdout(), text),
    }
}

pub fn emit(text: &str, file: Option<&Path>) -> Result<(), Diagnostic> {
    file.map_or_else(|| print(io::stdout(), text), |file| project::write_atomically(file, text.as_bytes()))
}

/// A reader that has seen enough and closed the pipe is no error.
fn print(mut stream: impl Write, text: &str) -> Result<(), Diagnostic> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(format!("the output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn complain<'a>(faults: impl IntoIterator<Item = &'a Diagnostic>) {
    // If even this fails, the exit code is all that is left.
    let _ = print(anstream::stderr(), &faults.into_iter().map(terminal::diagnostic).join("\n"));
}

pub fn warn_of_conflicts(regulations: &[Regulation]) {
    let conflicts = regulations.iter().flat_map(|regulation| &regulation.conflicts);
    // The verdicts do not depend on it.
    let _ = print(anstream::stderr(), &conflicts.map(terminal::warning).join("\n"));
}
