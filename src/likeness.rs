//! How near two names are, for telling a slip of the keyboard.

/// Comparing takes quadratic time and memory, and nobody types a longer name.
const LONGEST: usize = 1000;

/// The fewest letters to add, drop, change or swap. Very long texts that differ count as different throughout.
pub fn edits(one: &str, other: &str) -> usize {
    match one.len().max(other.len()) {
        _ if one == other => 0,
        ..=LONGEST => strsim::damerau_levenshtein(one, other),
        _ => letters(one, other),
    }
}

/// From 0 for nothing in common to 1 for the same.
pub fn likeness(one: &str, other: &str) -> f64 {
    1.0 - edits(one, other) as f64 / letters(one, other).max(1) as f64
}

/// The known name that this one is a slip for. Names that differ in their digits are versions of each other.
pub fn slip_for<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let plain = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let (typed, most) = (plain(name), if name.len() > 8 { 2 } else { usize::from(name.len() > 2) });
    let alike = known.into_iter().filter(|other| *other != name && digits(other) == digits(name));
    let scored = alike.map(|other| (edits(&typed, &plain(other)), other));
    scored.filter(|&(distance, _)| distance <= most).min().map(|(_, other)| other)
}

fn letters(one: &str, other: &str) -> usize {
    one.chars().count().max(other.chars().count())
}
