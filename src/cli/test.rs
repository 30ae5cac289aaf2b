//! `abide test`

use std::path::PathBuf;

use itertools::Itertools;
use rayon::prelude::*;

use super::Failure;
use super::common::{self, Overrides};
use crate::compliance;
use crate::diagnostic::Diagnostic;
use crate::project::{self, Settings};
use crate::report::{Outcome, Rehearsal};

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 every example holds, 1 one does not, 2 a wrong call or a fault in a file.")]
pub struct Arguments {
    /// Shipped regulations and .rules files [default: those of abide.toml]
    #[arg(value_name = "RULES")]
    names: Vec<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let place = arguments.names.iter().find(|name| name.is_file()).cloned().unwrap_or(PathBuf::from("."));
    let found = arguments.overrides.settings(&[place])?;
    let rules = if arguments.names.is_empty() { found.rules.clone() } else { arguments.names };
    if rules.is_empty() {
        let help = "name a rule file, as in: abide test house.rules";
        return Err(Diagnostic::new("there are no rules to test").with_help(help).into());
    }
    let analysis = Settings { rules, only: Vec::new(), answers: None, ..found }.analysis()?;
    let conflicts = analysis.regulations.iter().flat_map(|regulation| regulation.conflicts.clone()).collect_vec();
    if !conflicts.is_empty() {
        return Err(conflicts.into());
    }
    if analysis.regulations.iter().all(|regulation| regulation.examples.is_empty()) {
        let help = "add one to a rule, such as: example violation \"The clerk pays the invoice.\"";
        return Err(Diagnostic::new("these rules have no examples").with_help(help).into());
    }

    let mut outcome = Outcome::Clean;
    for regulation in &analysis.regulations {
        let tried = regulation.examples.par_iter().map(|example| {
            compliance::try_example(regulation, example, &analysis.dictionary, &project::load)
                .map(|results| (example, results))
        });
        let (tried, faults): (Vec<_>, Vec<_>) = tried.collect::<Vec<_>>().into_iter().partition_result();
        let rehearsal = Rehearsal { regulation, tried: &tried };
        common::complain(faults.iter().flatten());
        common::emit_styled(&rehearsal.to_string(), None)?;
        outcome = outcome.max(if faults.is_empty() { rehearsal.outcome() } else { Outcome::Failed });
    }
    Ok(outcome)
}
