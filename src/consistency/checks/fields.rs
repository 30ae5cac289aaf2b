//! Whether a class can take the fields that the model injects.

use super::implementation::has_own_protocol;
use crate::code::Lookup;
use crate::consistency::{Application, Check, Faults, Level, Options};
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Implementation, Named};

/// The types that an injected value can be assigned to.
const FITTING_TYPES: [&str; 4] = ["Expression", "FixedValue", "JuelExpression", "Object"];

pub struct FieldInjection;

impl Check for FieldInjection {
    const NAME: &str = "consistency/field-injection";
    const LEVEL: Level = Level::Warning;

    fn new(_: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self)
    }

    fn demand() -> Option<String> {
        Some(tr!("Every injected field exists, is an Expression, and can be set."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        if has_own_protocol(application) {
            return;
        }
        let is_flowable = application.engine == Engine::Flowable;
        for usage in application.usages().filter(|usage| !usage.fields.is_empty()) {
            let Some((_, Lookup::Found(found))) = usage.class(application) else { continue };
            // The engine injects nothing into a class that it cannot run.
            if found.fits(usage.role) == Some(false) {
                continue;
            }
            let (class, is_bean) = (found.name(), matches!(usage.implementation, Implementation::Delegate(_)));
            for Named { name, location } in usage.fields.iter().map(|field| &field.name) {
                let (problem, code) = match found.field(name) {
                    Lookup::Unknown(reason) => {
                        faults.unresolved(name, location, reason);
                        continue;
                    }
                    // Flowable lets a bean fetch its fields from the model.
                    Lookup::Missing if is_bean && (is_flowable || found.is_abstract()) => continue,
                    Lookup::Missing => (tr!("{class} has no such field", class), found.location()),
                    Lookup::Found(field) if !FITTING_TYPES.contains(&field.type_name.as_str()) => {
                        let kind = field.type_name;
                        (tr!("in {class} it is of type {kind}; make it an Expression", class, kind), field.location)
                    }
                    // Flowable's manual injects into private fields, and Camunda's warns that this can fail.
                    Lookup::Found(field)
                        if !field.has_setter && (field.is_final || !(field.is_public || is_flowable)) =>
                    {
                        (tr!("{class} has no setter for it", class), field.location)
                    }
                    Lookup::Found(_) => continue,
                };
                let problem = tr!("injects the field \"{name}\", but {problem}", name, problem);
                usage.fault(faults, problem).about(name).at(location).at(&code);
            }
        }
    }
}
