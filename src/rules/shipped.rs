//! The rule files that are built into the program.

use crate::source::Source;

const SHIPPED: &[(&str, &str)] = &[
    ("appi", include_str!("../../regulations/appi.rules")),
    ("ccpa", include_str!("../../regulations/ccpa.rules")),
    ("gdpr", include_str!("../../regulations/gdpr.rules")),
    ("hipaa", include_str!("../../regulations/hipaa.rules")),
    ("house", include_str!("../../regulations/house.rules")),
    ("principles", include_str!("../../regulations/principles.rules")),
    ("privacy", include_str!("../../regulations/privacy.rules")),
    ("psd2", include_str!("../../regulations/psd2.rules")),
];

pub fn shipped(name: &str) -> Option<Source> {
    let (name, text) = SHIPPED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some(Source::new(format!("regulations/{name}.rules"), *text))
}

/// The regulations, without the files that only hold definitions for them.
pub fn shipped_names() -> impl Iterator<Item = &'static str> {
    let is_regulation = |text: &str| text.lines().any(|line| line.starts_with("regulation "));
    SHIPPED.iter().filter(move |(_, text)| is_regulation(text)).map(|&(name, _)| name)
}
