//! `abide rules`

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::options::Overrides;
use super::{Failure, output};
use crate::diagnostic::{Diagnostic, nearest};
use crate::project::Settings;
use crate::report::{Contents, Explanation, Listing, Outcome};
use crate::rules::{self, Regulation};

const EXAMPLES: &str = "\
Examples:
  abide rules
  abide rules gdpr
  abide rules appi/purpose-notice";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A regulation or a .rules file, perhaps with /RULE after it. Leave it out to list the regulations
    #[arg(value_name = "NAME[/RULE]")]
    name: Option<String>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let settings = Settings { only: Vec::new(), ..arguments.overrides.settings(&[PathBuf::from(".")])? };
    let of_project = settings.analysis()?;
    let load = |name: &Path| settings.regulation(name, &of_project.dictionary);
    let known = |name: &str| of_project.regulations.iter().find(|known| known.name.eq_ignore_ascii_case(name));

    let Some(asked) = &arguments.name else {
        let others = rules::shipped_names().filter(|name| known(name).is_none());
        let others: Vec<_> = others.map(|name| load(name.as_ref())).try_collect()?;
        output::emit_styled(&Listing { in_use: &of_project.regulations, others: &others }.to_string(), None)?;
        return Ok(Outcome::Clean);
    };
    let (name, rule) = match asked.rsplit_once('/') {
        Some((name, rule)) if !Path::new(asked).is_file() && !rule.ends_with(".rules") => (name, Some(rule)),
        _ => (asked.as_str(), None),
    };
    let regulation = &known(name).cloned().map_or_else(|| load(name.as_ref()), Ok)?;
    output::warn(&regulation.conflicts);
    let text = match rule.filter(|rule| !rule.is_empty()) {
        None => Contents(regulation).to_string(),
        Some(wanted) => {
            let dictionary = regulation.dictionary(&of_project.dictionary).get()?;
            let lifted = |rule: &&rules::Rule| {
                let exceptions = rule.norm().into_iter().flat_map(|norm| &norm.exceptions);
                exceptions.flat_map(|it| &it.citation).flat_map(|it| &it.name).any(|it| it.eq_ignore_ascii_case(wanted))
            };
            let chosen = regulation.rules.iter().filter(|rule| rule.name.eq_ignore_ascii_case(wanted) || lifted(rule));
            let texts = chosen.map(|rule| Explanation { regulation, rule, dictionary }).join("\n");
            Some(texts).filter(|texts| !texts.is_empty()).ok_or_else(|| unknown_rule(regulation, name, wanted))?
        }
    };
    output::emit_styled(&text, None)?;
    Ok(Outcome::Clean)
}

fn unknown_rule(regulation: &Regulation, name: &str, wanted: &str) -> Diagnostic {
    let help = match nearest(wanted, regulation.rules.iter().map(|rule| rule.name.as_str())).first() {
        Some(known) => format!("did you mean '{known}'?"),
        None => format!("'abide rules {name}' lists its rules"),
    };
    Diagnostic::new(format!("{} has no rule '{wanted}'", regulation.name)).with_help(help)
}
