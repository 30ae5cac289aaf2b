//! The regulations that are built into the program.

use crate::source::Source;

const SHIPPED: &[(&str, &str)] = &[("appi", include_str!("../../regulations/appi.rules"))];

pub fn shipped(name: &str) -> Option<Source> {
    let (name, text) = SHIPPED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some(Source::new(format!("regulations/{name}.rules"), *text))
}

pub fn shipped_names() -> impl Iterator<Item = &'static str> {
    SHIPPED.iter().map(|&(name, _)| name)
}
