//! Tests of the English parser.

mod readings;
mod robustness;
mod words;

use abide::language::{Form, Wording};

fn wording(text: &str, form: Form) -> Wording {
    Wording { text: text.to_owned(), form, ..Wording::default() }
}
