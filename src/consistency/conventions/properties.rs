//! An extension property that elements must have, or whose value must fit a pattern.

use itertools::Itertools;

use crate::consistency::{Application, Check, Faults, Level, Options, Pattern};
use crate::diagnostic::Diagnostic;

pub struct Properties {
    name: String,
    pattern: Option<Pattern>,
    is_required: bool,
    /// Unless the settings ask for kinds of element, only activities must have it.
    only_activities: bool,
}

impl Check for Properties {
    const NAME: &str = "consistency/properties";
    const LEVEL: Level = Level::Warning;
    const IS_CONVENTION: bool = true;

    fn new(options: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self {
            name: options.require("property", "\"owner\"")?,
            pattern: options.take("pattern")?,
            is_required: options.take("required")?.unwrap_or(true),
            only_activities: !options.gives("kinds"),
        })
    }

    fn demand() -> Option<String> {
        Some(tr!("Elements have the extension properties that the project asks for."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        let name = &self.name;
        for part in application.parts() {
            let all = part.instructions.properties.iter().chain(&part.instructions.headers);
            let given = all.filter(|property| property.name == *name).collect_vec();
            let is_concerned = !self.only_activities || part.node().is_some_and(|node| node.activity().is_some());
            if given.is_empty() && self.is_required && is_concerned {
                faults.add(part, tr!("lacks the property \"{name}\"", name)).about(name);
            }
            for property in given {
                let problem = match (&self.pattern, &property.value) {
                    (Some(pattern), value) if pattern.fits(value) => continue,
                    (_, value) if value.is_empty() => tr!("gives the property \"{name}\" no value", name),
                    (Some(pattern), value) => {
                        tr!(
                            "sets the property \"{name}\" to \"{value}\", which does not fit {pattern}",
                            name,
                            value,
                            pattern
                        )
                    }
                    (None, _) => continue,
                };
                faults.add(part, problem).about(name).at(&property.location);
            }
        }
    }
}
