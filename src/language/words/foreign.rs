//! Tells text in another language from English with names and typos in it.

use super::lexicon::entry;
use super::morphology;
use super::tag::Tag;
use super::word::Word;

/// Endings that an unknown word seldom has in English.
const FOREIGN_ENDINGS: [&str; 16] = [
    "ung", "ungen", "keit", "heit", "schaft", "ieren", "iert", "lich", "isch", "en", "eln", "ern", "zione", "cion",
    "eur", "ez",
];

pub fn is_foreign(text: &str, words: &[Word]) -> bool {
    let (mut english, mut foreign) = (0, 0);
    let mut unknown: Vec<&str> = Vec::new();
    let mut has_plain_unknown = false;
    for word in words {
        let written = &text[word.span.clone()];
        let is_capitalised = written.starts_with(char::is_uppercase);
        if word.is(Tag::Quote) || !word.text.contains(char::is_alphabetic) {
            continue;
        } else if !is_latin(&word.text) {
            // Scripts without spaces pack a word into about two characters.
            foreign += if word.text.len() > 2 * word.text.chars().count() { word.text.chars().count() / 2 } else { 1 };
        } else if word.is(Tag::Code) || word.text.len() < 2 {
            continue;
        } else if word.is(Tag::Foreign) && !(written.len() < 4 && written.chars().all(char::is_uppercase)) {
            foreign += 1;
        } else if !word.is(Tag::Unknown) && word.text.is_ascii() {
            english += 1;
        } else if written.chars().skip(1).any(char::is_uppercase) && written.is_ascii() {
            continue;
        } else if !word.text.is_ascii() && (!is_capitalised || words.len() < 3) || has_foreign_ending(&word.text) {
            foreign += 1;
        } else {
            has_plain_unknown |= !is_capitalised;
            unknown.push(&word.text);
        }
    }
    if foreign > 0 {
        return 2 * foreign + unknown.len() > english + english / 2;
    }
    // With no word that is plainly foreign, it takes a run of words that are not even near to English ones.
    has_plain_unknown && unknown.len() > english && {
        let strange = unknown.iter().filter(|word| !is_typo(word)).count();
        strange > english || strange + english == 0 && unknown.len() > 2
    }
}

fn is_latin(word: &str) -> bool {
    word.chars().all(|c| !c.is_alphabetic() || c < '\u{250}' || ('\u{1e00}'..'\u{1f00}').contains(&c))
}

fn has_foreign_ending(word: &str) -> bool {
    word.len() > 5 && FOREIGN_ENDINGS.iter().any(|ending| word.ends_with(ending))
}

/// Whether one letter more, less, changed or swapped gives an English word.
fn is_typo(word: &str) -> bool {
    if !word.is_ascii() || word.len() > 20 {
        return false;
    }
    let word = word.strip_suffix('s').unwrap_or(word);
    let is_known = |parts: &[&str]| entry(&parts.concat()).is_known();
    morphology::misspelt_verb(word).is_some()
        || (1..word.len()).any(|at| {
            let (start, letter, end) = (&word[..at], &word[at..=at], &word[at + 1..]);
            let swapped = || !end.is_empty() && is_known(&[start, &end[..1], letter, &end[1..]]);
            let mut others = ('a'..='z').map(String::from);
            is_known(&[start, end])
                || swapped()
                || others.any(|other| is_known(&[start, &other, end]) || is_known(&[start, &other, letter, end]))
        })
}
