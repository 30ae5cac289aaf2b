//! What a check is, and what it reports.

use std::fmt::Display;

use itertools::Itertools;
use serde::Deserialize;

use super::{Application, Options, Part};
use crate::diagnostic::Diagnostic;
use crate::finding::{Assumption, Finding, Verdict, capitalised};
use crate::source::Location;

/// How many of the names that could not be looked up for one reason are spelt out.
const MOST_NAMES: usize = 4;

pub trait Check: Sized + Send + Sync + 'static {
    /// The name of its result and of its table in the settings: a family and a name, as in `consistency/timers`.
    const NAME: &str;
    /// What its faults count as, unless the settings say otherwise.
    const LEVEL: Level;
    /// A convention runs only where the settings have a table for it.
    const IS_CONVENTION: bool = false;

    /// Takes its own keys from one table of the settings. Without a table, there are none.
    fn new(options: &mut Options) -> Result<Self, Diagnostic>;

    fn examine(&self, application: &Application<'_>, faults: &mut Faults);

    /// What it demands, in one sentence.
    fn demand() -> Option<String> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Violation,
    Warning,
    Off,
}

/// What one check finds in one model.
#[derive(Default)]
pub struct Faults {
    found: Vec<Fault>,
    /// Each reason why something could not be looked up, with the name and the place of that.
    unresolved: Vec<(String, (String, Location))>,
}

pub struct Fault {
    finding: Finding,
}

impl Faults {
    /// `problem` goes on from the part's name: "has no implementation; give it a class".
    pub fn add(&mut self, part: &Part<'_>, problem: impl Display) -> &mut Fault {
        self.state(part, format!("{} {problem}", part.description()))
    }

    /// With a whole sentence.
    pub fn state(&mut self, part: &Part<'_>, sentence: impl AsRef<str>) -> &mut Fault {
        let sentence = sentence.as_ref();
        let finding = Finding {
            message: capitalised(sentence) + if sentence.ends_with(['.', '?']) { "" } else { "." },
            element: Some(part.element.id.clone()),
            location: Some(part.location()),
            ..Finding::default()
        };
        self.found.push_mut(Fault { finding })
    }

    /// Something that cannot be checked, and a clause that says why. The report lists it as an assumption.
    pub fn unresolved(&mut self, name: &str, location: &Location, reason: impl Into<String>) {
        self.unresolved.push((reason.into(), (name.to_owned(), location.clone())));
    }

    pub(super) fn conclude(self, level: Level) -> (Vec<Finding>, Vec<Assumption>) {
        let usual = if level == Level::Violation { Verdict::Violation } else { Verdict::Warning };
        let findings = self
            .found
            .into_iter()
            .map(|Fault { finding }| Finding { verdict: finding.verdict.or(Some(usual)), ..finding });
        let by_reason = self.unresolved.into_iter().into_group_map().into_iter().sorted();
        let assumptions = by_reason.map(|(reason, things)| {
            let names = things.iter().map(|(name, _)| name).unique().collect_vec();
            let shown = names.iter().take(MOST_NAMES).map(|name| format!("\"{name}\"")).join(", ");
            let names = match names.len().saturating_sub(MOST_NAMES) {
                0 => shown,
                count => tr!("{shown} and {count} more", shown, count),
            };
            let message = tr!("Taken to exist and to fit: {names} ({reason}).", reason, names);
            Assumption { message, location: things.first().map(|(_, location)| location.clone()) }
        });
        (findings.unique_by(|it| (it.location.clone(), it.message.clone())).collect(), assumptions.collect())
    }
}

impl Fault {
    /// Points at the line in the model where the fault stands, or at the code behind it if that is another file.
    pub fn at(&mut self, location: &Location) -> &mut Self {
        let is_in_model = self.finding.location.as_ref().is_some_and(|own| own.file == location.file);
        *(if is_in_model { &mut self.finding.location } else { &mut self.finding.code }) = Some(location.clone());
        self
    }

    /// What tells it from other faults of the same element, such as a class's name. Waivers depend on it.
    pub fn about(&mut self, name: &str) -> &mut Self {
        self.finding.particulars.push(name.to_owned());
        self
    }

    pub fn variable(&mut self, name: &str) -> &mut Self {
        self.finding.variable = Some(name.to_owned());
        self
    }

    /// A fault that is not certain is no more than a warning, unless the settings give its check a level.
    pub fn certain(&mut self, is_certain: bool) -> &mut Self {
        self.finding.verdict = (!is_certain).then_some(Verdict::Warning);
        self
    }
}
