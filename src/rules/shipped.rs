//! The rule files that are built into the program.

use crate::source::Source;

macro_rules! embedded {
    ($($name:literal),*) => {
        &[$((
            $name,
            include_str!(concat!("../../regulations/", $name, ".rules")),
            include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".tree")),
        )),*]
    };
}

/// Each name with its text, and with the tree that `build.rs` has made of that.
static SHIPPED: &[(&str, &str, &[u8])] =
    embedded!["appi", "ccpa", "gdpr", "hints", "hipaa", "house", "principles", "privacy", "psd2"];

/// The packed tree of a text that is word for word a shipped file.
pub fn packed_tree(text: &str) -> Option<&'static [u8]> {
    SHIPPED.iter().find(|(_, shipped, _)| *shipped == text).map(|&(.., tree)| tree)
}

pub fn shipped(name: &str) -> Option<Source> {
    let (name, text, _) = SHIPPED.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name))?;
    Some(Source::new(format!("regulations/{name}.rules"), *text))
}

/// The regulations, without the files that only hold definitions for them.
pub fn shipped_names() -> impl Iterator<Item = &'static str> {
    let is_regulation = |text: &str| text.lines().any(|line| line.starts_with("regulation "));
    SHIPPED.iter().filter(move |(_, text, _)| is_regulation(text)).map(|&(name, ..)| name)
}
