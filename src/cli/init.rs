//! `abide init`

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;

use super::{Failure, output};
use crate::diagnostic::Diagnostic;
use crate::files::write_atomically;
use crate::report::Outcome;
use crate::rules;

const FIRST_RULES: &str = include_str!("../../regulations/starter.rules");

const EXAMPLES: &str = "\
Examples:
  abide init
  abide init docs --rules gdpr";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Where the project lives
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// A shipped regulation to check against as well; may be given several times
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true, value_parser = rules::shipped_names().collect_vec())]
    rules: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome, Failure> {
    let Arguments { folder, rules } = arguments;
    let path = |name| folder.strip_prefix(".").unwrap_or(folder).join(name);
    let (settings, first_rules) = (path("abide.toml"), path("house.rules"));
    if settings.exists() {
        let fault = Diagnostic::new(format!("{} already exists", settings.display()));
        return Err(fault.with_help("edit it, or name another folder").into());
    }
    fs::create_dir_all(folder)
        .map_err(|error| Diagnostic::new(format!("{} cannot be made: {error}", folder.display())))?;
    let is_kept = first_rules.exists();
    if !is_kept {
        write_atomically(&first_rules, FIRST_RULES.as_bytes())?;
    }
    write_atomically(&settings, settings_text(rules).as_bytes())?;
    let text = format!(
        "Wrote {}, and {} {}. In that folder:\n  abide test     runs the examples in the rules\n  \
         abide check    checks the use cases and BPMN files\n  abide rules    lists the regulations\n",
        settings.display(),
        if is_kept { "kept" } else { "a first rule in" },
        first_rules.display(),
    );
    output::emit(&text, None)?;
    Ok(Outcome::Clean)
}

fn settings_text(shipped: &[String]) -> String {
    let names = shipped.iter().map(|name| name.to_lowercase()).chain(["house.rules".into()]).unique();
    format!(
        "# Rule files, and shipped regulations by name: {}.\n\
         rules = [{}]\n\n\
         # Your own words for parties, data and acts.\n\
         # dictionaries = [\"our.terms\"]\n\n\
         # What the models do not say. 'abide rules NAME' lists the facts of a regulation.\n\
         # [facts.house]\n\
         # some-fact = true\n",
        rules::shipped_names().format(", "),
        names.map(|name| format!("\"{name}\"")).format(", "),
    )
}
