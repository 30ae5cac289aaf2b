//! The checks that exist.

use super::{Application, Check, Faults, Level, Options, checks, conventions};
use crate::diagnostic::Diagnostic;

pub(super) type Examine = Box<dyn Fn(&Application<'_>, &mut Faults) + Send + Sync>;

/// The default has the built-in checks.
#[derive(Clone, Debug)]
pub struct Catalogue(pub(super) Vec<Entry>);

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub name: &'static str,
    pub level: Level,
    pub is_convention: bool,
    pub make: fn(&mut Options) -> Result<Examine, Diagnostic>,
    demand: fn() -> Option<String>,
}

impl Default for Catalogue {
    fn default() -> Self {
        let mut catalogue = Self(Vec::new());
        checks::add_to(&mut catalogue);
        conventions::add_to(&mut catalogue);
        catalogue
    }
}

impl Catalogue {
    /// It takes the place of a check of the same name.
    pub fn add<C: Check>(&mut self) -> &mut Self {
        let make = |options: &mut Options| -> Result<Examine, Diagnostic> {
            let check = C::new(options)?;
            Ok(Box::new(move |application, faults| check.examine(application, faults)))
        };
        self.0.retain(|entry| entry.name != C::NAME);
        self.0.push(Entry { name: C::NAME, level: C::LEVEL, is_convention: C::IS_CONVENTION, make, demand: C::demand });
        self
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|entry| entry.name)
    }

    /// What the check behind a result demands, in one sentence.
    pub fn demand(&self, result: &str) -> Option<String> {
        self.0.iter().find(|entry| entry.name == check_of(result)).and_then(|entry| (entry.demand)())
    }
}

/// The name of a result without the label that the settings give one use of its check.
pub(super) fn check_of(result: &str) -> &str {
    result.match_indices('/').nth(1).map_or(result, |(at, _)| &result[..at])
}
