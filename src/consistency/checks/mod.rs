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

pub(crate) use implementation::bean_meant;

use super::Catalogue;
use crate::likeness;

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

/// The known name that this one is a slip for. Names that differ in their digits are versions of each other.
fn slip_for<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let letters = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let (typed, most) = (letters(name), if name.len() > 8 { 2 } else { usize::from(name.len() > 2) });
    let alike = known.into_iter().filter(|other| *other != name && digits(other) == digits(name));
    let scored = alike.map(|other| (likeness::edits(&typed, &letters(other)), other));
    scored.filter(|&(distance, _)| distance <= most).min().map(|(_, other)| other)
}

/// The end of a message about a name that is not there.
fn advice(meant: Option<&str>) -> String {
    match meant {
        Some(meant) => tr!("did you mean \"{meant}\"?", meant),
        None => tr!("if it is provided elsewhere, list it under 'elsewhere' in this check's settings"),
    }
}
