//! Whether scripts and expressions are there and can be parsed.

use crate::consistency::{Application, Check, Faults, Level, Options};
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Implementation, Script};

pub struct Scripts;

impl Check for Scripts {
    const NAME: &str = "consistency/scripts";
    const LEVEL: Level = Level::Violation;

    fn new(_: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self)
    }

    fn demand() -> Option<String> {
        Some(tr!("Every script has a language and a text that can be parsed."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        for part in application.parts() {
            let is_own = |script: &Script| matches!(&part.instructions.implementation, Some(Implementation::Script(own)) if std::ptr::eq(own, script));
            for script in part.instructions.scripts() {
                if script.text.is_empty() && script.resource.as_ref().is_none_or(|file| file.text.is_empty()) {
                    faults.add(part, tr!("has an empty script; write it or delete it")).at(&script.location);
                } else if script.language.is_empty() {
                    // A script task then falls back on JUEL, in which any text is valid.
                    let is_certain = !is_own(script) || application.engine == Engine::Camunda8;
                    let problem = tr!("has a script without a language; name one, such as groovy");
                    faults.add(part, problem).at(&script.location).certain(is_certain);
                } else if let Some(fault) = application.deployment.script(script).fault {
                    let problem = tr!("has a script that cannot be parsed: {cause}", cause = fault.message);
                    faults.add(part, problem).at(fault.location.as_ref().unwrap_or(&script.location));
                }
            }
        }
    }
}

pub struct Expressions;

impl Check for Expressions {
    const NAME: &str = "consistency/expressions";
    const LEVEL: Level = Level::Violation;

    fn new(_: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self)
    }

    fn demand() -> Option<String> {
        Some(tr!("Every expression can be parsed."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        for part in application.parts() {
            for expression in part.instructions.all_expressions() {
                let Some(cause) = &expression.fault else { continue };
                let problem = tr!("has an expression that cannot be parsed: {cause}", cause);
                faults.add(part, problem).about(&expression.text).at(&expression.location);
            }
        }
    }
}
