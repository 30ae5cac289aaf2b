//! Patterns for the names and ids of elements, and for the names of variables.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::check_name;
use crate::consistency::{Application, Check, Faults, Level, Options, Pattern};
use crate::diagnostic::Diagnostic;
use crate::finding::UseKind;

pub struct Names {
    pattern: Pattern,
    /// Most flows and gateways have no name, so they count only if the settings ask for kinds of element.
    only_activities: bool,
}

impl Check for Names {
    const NAME: &str = "consistency/names";
    const LEVEL: Level = Level::Warning;
    const IS_CONVENTION: bool = true;

    fn new(options: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self { pattern: options.require("pattern", "'[A-Z].*'")?, only_activities: !options.gives("kinds") })
    }

    fn demand() -> Option<String> {
        Some(tr!("The names of elements fit the project's pattern."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        for part in application.parts() {
            if !self.only_activities || part.node().is_some_and(|node| node.activity().is_some()) {
                check_name(part, &self.pattern, faults);
            }
        }
    }
}

pub struct Ids(Pattern);

impl Check for Ids {
    const NAME: &str = "consistency/ids";
    const LEVEL: Level = Level::Warning;
    const IS_CONVENTION: bool = true;

    fn new(options: &mut Options) -> Result<Self, Diagnostic> {
        options.require("pattern", "'[a-z][A-Za-z]*'").map(Self)
    }

    fn demand() -> Option<String> {
        Some(tr!("The ids of elements fit the project's pattern."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        let Self(pattern) = self;
        for part in application.parts().filter(|part| !pattern.fits(&part.element.id)) {
            faults.add(part, tr!("has the id \"{id}\", which does not fit {pattern}", id = part.element.id, pattern));
        }
    }
}

pub struct VariableNames {
    pattern: Pattern,
    origin: Option<Origin>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Origin {
    /// A step of the model writes it.
    Inside,
    /// It is only read, or is given at the start.
    Outside,
}

impl Check for VariableNames {
    const NAME: &str = "consistency/variable-names";
    const LEVEL: Level = Level::Warning;
    const IS_CONVENTION: bool = true;

    fn new(options: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self { pattern: options.require("pattern", "'[a-z][A-Za-z0-9]*'")?, origin: options.take("origin")? })
    }

    fn demand() -> Option<String> {
        Some(tr!("The names of variables fit the project's pattern."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        let parts: FxHashMap<_, _> = application.parts().map(|part| (part.element.id.as_str(), part)).collect();
        let uses = application.variables.iter().filter_map(|it| Some((it, *parts.get(it.element.as_str())?)));
        let is_start = |tag: &str| matches!(tag, "startEvent" | "process");
        let writes = uses.clone().filter(|(it, part)| it.kind == UseKind::Write && !is_start(&part.instructions.tag));
        let inside: FxHashSet<_> = writes.map(|(it, _)| &it.variable).collect();
        // The engine names its own counters.
        let loops = application.parts().flat_map(|part| &part.instructions.multi_instance);
        let counters = loops.flat_map(|it| &it.locals).map(|local| &local.name);
        let counters: FxHashSet<_> =
            counters.filter(|name| ["loopCounter", "nrOf", "numberOf"].iter().any(|it| name.starts_with(it))).collect();
        for (one, part) in uses.unique_by(|(it, _)| (&it.variable, &it.element)) {
            let (name, pattern) = (&one.variable, &self.pattern);
            let origin = if inside.contains(name) { Origin::Inside } else { Origin::Outside };
            if self.origin.is_none_or(|wanted| wanted == origin) && !pattern.fits(name) && !counters.contains(name) {
                let problem = tr!("uses the variable \"{name}\", which does not fit {pattern}", name, pattern);
                faults.add(part, problem).variable(name).at(&one.location);
            }
        }
    }
}
