//! The regulations that a project names, with the facts that it sets.

use std::path::Path;

use itertools::Itertools;

use super::Settings;
use crate::diagnostic::{Diagnostic, nearest};
use crate::files::Unsaved;
use crate::rules::{self, Regulation};
use crate::source::Source;
use crate::terms::LazyDictionary;

impl Settings {
    /// A shipped regulation by its name, or a rule file.
    pub fn regulation(&self, name: &Path, dictionary: &LazyDictionary) -> Result<Regulation, Vec<Diagnostic>> {
        let source = rule_source(name, &self.unsaved).map_err(|fault| vec![fault])?;
        let fetch = |path: &Path| self.unsaved.read_text(path);
        let mut regulation = match &self.shelf {
            Some(shelf) => shelf.regulation(source, dictionary, &fetch)?,
            None => rules::read(&source, dictionary, &fetch)?,
        };
        self.set_facts(&mut regulation).map_err(|fault| vec![fault])?;
        Ok(regulation)
    }

    /// The same with its faults, and without the project's facts.
    pub fn rule_file(&self, name: &Path, dictionary: &LazyDictionary) -> Result<rules::Loaded, Vec<Diagnostic>> {
        let source = rule_source(name, &self.unsaved).map_err(|fault| vec![fault])?;
        Ok(rules::load(&source, dictionary, &|path| self.unsaved.read_text(path)))
    }

    /// The table of a regulation that is not in this run is passed over, unless it looks like a slip.
    pub fn set_facts(&self, regulation: &mut Regulation) -> Result<(), Diagnostic> {
        for (table, facts) in &self.facts {
            let is_its_own = table.eq_ignore_ascii_case(&regulation.name);
            for (name, &holds) in facts {
                let fact = regulation.facts.iter_mut().find(|fact| fact.name.eq_ignore_ascii_case(name));
                let (message, help) = match fact {
                    Some(fact) if is_its_own => {
                        fact.setting = Some(holds);
                        continue;
                    }
                    None if is_its_own => {
                        let help = match nearest(name, regulation.facts.iter().map(|fact| fact.name.as_str())).first() {
                            Some(known) => format!("did you mean '{known}'?"),
                            None => format!("'abide rules {table}' lists its facts"),
                        };
                        (format!("abide.toml sets the fact '{name}', which {table} does not have"), help)
                    }
                    Some(_)
                        if rules::shipped(table).is_none()
                            && strsim::damerau_levenshtein(table, &regulation.name) == 1 =>
                    {
                        (format!("abide.toml sets facts of '{table}'"), format!("did you mean '{}'?", regulation.name))
                    }
                    _ => continue,
                };
                return Err(Diagnostic::new(message).with_help(help));
            }
        }
        Ok(())
    }
}

pub fn shipped(name: &Path) -> Option<Source> {
    rules::shipped(name.to_str()?)
}

fn rule_source(name: &Path, unsaved: &Unsaved) -> Result<Source, Diagnostic> {
    match shipped(name) {
        Some(source) => Ok(source),
        None if name.extension().is_some() || unsaved.is_file(name) => unsaved.read_text(name),
        None => {
            let typed = name.file_name().unwrap_or_default().to_string_lossy();
            let help = match nearest(&typed, rules::shipped_names()).first() {
                Some(known) => format!("did you mean '{known}'?"),
                None => format!("name a .rules file, or one of: {}", rules::shipped_names().format(", ")),
            };
            Err(Diagnostic::new(format!("there is no regulation '{typed}'")).with_help(help))
        }
    }
}
