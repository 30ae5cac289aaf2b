//! The options that several commands share.

use std::mem;
use std::path::PathBuf;

use super::output;
use crate::diagnostic::Diagnostic;
use crate::project::{Area, Settings};
use crate::rules;

const ASSUMPTIONS: &str = "Assumptions";
const LIMITS: &str = "Limits";

// What a command works on. A doc comment on any of these structs would replace the summary of each command that has it.
#[derive(clap::Args)]
pub struct Run {
    /// BPMN files, use case documents and folders
    #[arg(default_value = ".")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}

// The same, for a command that can be confined to some checks.
#[derive(clap::Args)]
pub struct Selection {
    #[command(flatten)]
    pub run: Run,
    /// Which checks to make [default: all]
    #[arg(long, value_name = "CHECKS", value_delimiter = ',', ignore_case = true)]
    only: Vec<Area>,
}

impl Run {
    pub fn settings(&self) -> Result<Settings, Diagnostic> {
        self.overrides.clone().settings(&self.paths)
    }
}

impl Selection {
    pub fn settings(&self) -> Result<Settings, Diagnostic> {
        let found = self.run.settings()?;
        let settings = Settings { only: if self.only.is_empty() { found.only } else { self.only.clone() }, ..found };
        if !self.run.overrides.rules.is_empty() && !settings.covers(Area::Compliance) {
            output::warn([&Diagnostic::new("--rules has no effect").with_help("add compliance to --only")]);
        }
        Ok(settings)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

// Flags that override `abide.toml`.
#[derive(Clone, clap::Args)]
pub struct Overrides {
    /// A .rules file, or a regulation that 'abide rules' lists, such as gdpr; may be given several times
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
    #[arg(long, help_heading = ASSUMPTIONS)]
    strict_loops: bool,
    /// Let a non-interrupting BPMN event fire more than once while its host runs
    #[arg(long, help_heading = ASSUMPTIONS)]
    repeat_events: bool,
    /// Let a BPMN loop or multi-instance activity run zero times
    #[arg(long, help_heading = ASSUMPTIONS)]
    skip_loops: bool,
    /// The most nodes in one BDD [default: 1000000]
    #[arg(long, value_name = "COUNT", help_heading = LIMITS)]
    max_nodes: Option<usize>,
    /// The longest time for one check [default: 10]
    #[arg(long, value_name = "SECONDS", help_heading = LIMITS)]
    max_seconds: Option<f64>,
}

impl Overrides {
    pub fn settings(self, paths: &[PathBuf]) -> Result<Settings, Diagnostic> {
        Ok(self.over(Settings::find(paths)?))
    }

    /// The files that they name.
    pub fn files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.rules = mem::take(&mut self.rules).into_iter().flat_map(listed_in).collect();
        let rules = self.rules.iter_mut().filter(|name| name.to_str().and_then(rules::shipped).is_none());
        rules.chain(&mut self.dictionary).chain(&mut self.answers).chain(&mut self.waivers)
    }

    pub fn over(self, mut found: Settings) -> Settings {
        let or_found = |given: Vec<PathBuf>, found| if given.is_empty() { found } else { given };
        if !self.rules.is_empty() && !found.covers(Area::Compliance) {
            found.only.push(Area::Compliance);
        }
        Settings {
            rules_were_found: found.rules_were_found && self.rules.is_empty(),
            rules: or_found(self.rules.into_iter().flat_map(listed_in).collect(), found.rules),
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

/// Takes `gdpr,appi` for two regulations, unless there is a file of that name.
fn listed_in(typed: PathBuf) -> Vec<PathBuf> {
    match typed.to_str().filter(|text| text.contains(',') && !typed.exists()) {
        Some(text) => text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(PathBuf::from).collect(),
        None => vec![typed],
    }
}
