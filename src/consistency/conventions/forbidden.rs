//! For teams that keep logic out of their models.

use crate::consistency::{Application, Check, Faults, Level, Options};
use crate::diagnostic::Diagnostic;
use crate::engine::Implementation;

pub struct NoScripts;

impl Check for NoScripts {
    const NAME: &str = "consistency/no-scripts";
    const LEVEL: Level = Level::Warning;
    const IS_CONVENTION: bool = true;

    fn new(_: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self)
    }

    fn demand() -> Option<String> {
        Some(tr!("The model holds no script."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        for part in application.parts() {
            let mut places: Vec<_> = part.instructions.scripts().map(|script| script.location.clone()).collect();
            // One in JUEL or FEEL is read as an expression.
            places.extend((places.is_empty() && part.instructions.tag == "scriptTask").then(|| part.location()));
            for place in &places {
                faults.add(part, tr!("has a script; move its logic into the code")).at(place);
            }
        }
    }
}

pub struct NoExpressions;

impl Check for NoExpressions {
    const NAME: &str = "consistency/no-expressions";
    const LEVEL: Level = Level::Warning;
    const IS_CONVENTION: bool = true;

    fn new(_: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self)
    }

    fn demand() -> Option<String> {
        Some(tr!("No task, event or listener is implemented by an expression."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        for usage in application.usages().filter(|usage| matches!(usage.implementation, Implementation::Expression(_)))
        {
            usage.fault(faults, tr!("is implemented by an expression; use a class, a bean or a worker"));
        }
    }
}
