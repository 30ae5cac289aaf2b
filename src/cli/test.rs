//! `abide test`

use std::path::PathBuf;

use itertools::Itertools;
use rayon::prelude::*;

use super::options::Overrides;
use super::{Failure, output};
use crate::compliance;
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::project::Settings;
use crate::report::{Outcome, Rehearsal};
use crate::rules::Regulation;
use crate::terms::LazyDictionary;

const EXAMPLES: &str = "\
Examples:
  abide test house.rules
  abide test psd2

Exit codes: 0 every example holds, 1 one does not, 2 a wrong call or a fault in a file.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Shipped regulations and .rules files [default: those of abide.toml]
    #[arg(value_name = "RULES")]
    names: Vec<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let place = arguments.names.iter().find(|name| name.is_file()).cloned().unwrap_or(PathBuf::from("."));
    let settings = arguments.overrides.settings(&[place])?;
    let rules = if arguments.names.is_empty() { settings.rules.clone() } else { arguments.names };
    if rules.is_empty() {
        let help = "name a rule file, as in: abide test house.rules";
        return Err(Diagnostic::new("there are no rules to test").with_help(help).into());
    }
    let dictionary = settings.dictionary()?;
    let regulations = regulations(&settings, &rules, &dictionary)?;
    let conflicts = regulations.iter().flat_map(|regulation| regulation.conflicts.clone()).collect_vec();
    if !conflicts.is_empty() {
        return Err(conflicts.into());
    }
    if regulations.iter().all(|regulation| regulation.examples.is_empty()) {
        let help = "add one to a rule, such as: example violation \"The clerk pays the invoice.\"";
        return Err(Diagnostic::new("these rules have no examples").with_help(help).into());
    }

    let mut outcome = Outcome::Clean;
    for regulation in &regulations {
        let tried = regulation.examples.par_iter().map(|example| {
            compliance::try_example(regulation, example, &dictionary, &files::load).map(|results| (example, results))
        });
        let (tried, faults): (Vec<_>, Vec<_>) = tried.collect::<Vec<_>>().into_iter().partition_result();
        let rehearsal = Rehearsal { regulation, tried: &tried };
        output::complain(faults.iter().flatten());
        output::emit_styled(&rehearsal.to_string(), None)?;
        outcome = outcome.max(if faults.is_empty() { rehearsal.outcome() } else { Outcome::Failed });
    }
    Ok(outcome)
}

/// Each is tested alone, so two may share a name. A file that is only for import is checked, and has nothing to run.
fn regulations(
    settings: &Settings,
    names: &[PathBuf],
    dictionary: &LazyDictionary,
) -> Result<Vec<Regulation>, Vec<Diagnostic>> {
    let files = names.iter().unique().map(|name| settings.rule_file(name, dictionary));
    let complete = files.filter_ok(|file| !file.is_for_import()).map(|file| {
        let mut regulation = file?.complete()?;
        settings.set_facts(&mut regulation).map_err(|fault| vec![fault])?;
        Ok(regulation)
    });
    let (regulations, faults): (Vec<_>, Vec<Vec<Diagnostic>>) = complete.partition_result();
    if faults.is_empty() { Ok(regulations) } else { Err(faults.concat()) }
}
