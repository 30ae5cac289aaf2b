//! The step numbers in a line of text.

use std::ops::Range;

const JUMPS: [&str; 12] =
    ["resum", "continu", "return", "go", "back", "proceed", "rejoin", "repeat", "jump", "skip", "retr", "restart"];
const LISTING: [&str; 7] = ["-", "–", ",", "to", "and", "or", "through"];
const OWN_FLOW: [&str; 7] = ["the", "this", "main", "basic", "normal", "mss", "primary"];

/// A word with a digit in it, such as "3", "3a1" or "A1.2".
pub struct Number {
    pub span: Range<usize>,
    /// It opens the line, as a label does.
    pub is_label: bool,
    /// The words around it say that it is a step of this use case, not an amount.
    pub is_cited: bool,
    /// A word such as "resume" comes before it in its sentence.
    pub is_jump: bool,
}

pub fn numbers(line: &str) -> Vec<Number> {
    let mut found: Vec<Number> = Vec::new();
    for span in words(line).filter(|span| line[span.clone()].contains(|sign: char| sign.is_ascii_digit())) {
        let before = line[..span.start].to_lowercase();
        let last =
            before.trim_end_matches([' ', '\u{a0}', '#', '*', '_', '[']).rsplit(|it: char| !it.is_alphabetic()).next();
        let is_after = |wanted: &[&str]| last.is_some_and(|last| wanted.contains(&last));
        let sentence = before.rsplit(". ").next().unwrap_or_default();
        let is_jump = sentence.split(|it: char| !it.is_alphabetic()).any(|word| {
            JUMPS.iter().any(|stem| {
                word.strip_prefix(stem)
                    .is_some_and(|it| ["", "e", "s", "es", "ed", "ing", "y", "ies", "to"].contains(&it))
            })
        });
        let rest = line[span.end..].to_lowercase();
        let is_listed =
            found.last().is_some_and(|it| it.is_cited && LISTING.contains(&line[it.span.end..span.start].trim()));
        let owner = rest.strip_prefix(" of ").and_then(|owner| owner.split(|it: char| !it.is_alphanumeric()).next());
        let is_cited = is_after(&["step", "steps"])
            || is_listed
            || (is_jump && is_after(&["at", "to", "from", "with", "goto"]) && !rest.contains(char::is_alphanumeric));
        let is_label = before.split(|it: char| !it.is_alphanumeric()).all(|word| ["", "step"].contains(&word));
        found.push(Number {
            span,
            is_label,
            is_cited: is_cited && owner.is_none_or(|it| OWN_FLOW.contains(&it)),
            is_jump,
        });
    }
    found
}

/// Runs of letters, digits and the points between them.
fn words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let start = done + line[done..].find(char::is_alphanumeric)?;
        done =
            line[start..].find(|sign: char| !sign.is_alphanumeric() && sign != '.').map_or(line.len(), |it| start + it);
        Some(start..start + line[start..done].trim_end_matches('.').len())
    })
}

/// Whether `label` is named after the step `number`, as "3a" and "3.a1" are after "3".
pub fn is_keyed_to(label: &str, number: &str) -> bool {
    label.strip_prefix(number).is_some_and(|rest| rest.trim_start_matches('.').starts_with(char::is_alphabetic))
}
