//! The checks of a team's own habits. Each is off until the settings have a table for it.

mod forbidden;
mod gateways;
mod naming;
mod properties;
mod versions;

use super::{Catalogue, Faults, Part, Pattern};

pub fn add_to(catalogue: &mut Catalogue) {
    catalogue
        .add::<naming::Names>()
        .add::<naming::Ids>()
        .add::<naming::VariableNames>()
        .add::<gateways::Gateways>()
        .add::<properties::Properties>()
        .add::<versions::Versions>()
        .add::<forbidden::NoScripts>()
        .add::<forbidden::NoExpressions>();
}

fn check_name(part: &Part<'_>, pattern: &Pattern, faults: &mut Faults) {
    let problem = match part.element.label.as_str() {
        name if pattern.fits(name) => return,
        "" => tr!("has no name; give it one that fits {pattern}", pattern),
        _ => tr!("has a name that does not fit {pattern}", pattern),
    };
    faults.add(part, problem);
}
