//! The checks that are on by default.

mod error_codes;
mod events;
mod fields;
mod flows;
mod implementation;
mod references;
mod syntax;
mod timers;
mod workers;

use super::Catalogue;
use crate::likeness::slip_for;

pub fn add_to(catalogue: &mut Catalogue) {
    catalogue
        .add::<implementation::Implementations>()
        .add::<workers::Workers>()
        .add::<workers::NotFetched>()
        .add::<fields::FieldInjection>()
        .add::<error_codes::ErrorCodes>()
        .add::<references::References>()
        .add::<events::Events>()
        .add::<timers::Timers>()
        .add::<syntax::Scripts>()
        .add::<syntax::Expressions>()
        .add::<flows::Flows>();
}

/// The end of a message about a name that is not there.
fn advice(meant: Option<&str>) -> String {
    match meant {
        Some(meant) => tr!("did you mean \"{meant}\"?", meant),
        None => tr!("if it is provided elsewhere, list it under 'elsewhere' in this check's settings"),
    }
}
