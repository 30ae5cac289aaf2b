//! Tells text in another language from English with names and typos in it.

use std::sync::LazyLock;

use quick_cache::sync::Cache;

use super::lexicon::entry;
use super::morphology;
use super::tag::Tag;
use super::word::Word;

/// Endings that an unknown word seldom has in English.
const FOREIGN_ENDINGS: [&str; 10] =
    ["ung", "ungen", "keit", "heit", "schaft", "ieren", "iert", "lich", "zione", "cion"];
/// Endings that are as telling, but only in lower case, since many names have them.
const FOREIGN_VERB_ENDINGS: [&str; 6] = ["en", "eln", "ern", "isch", "eur", "ez"];

/// Words for people and their data in the languages that write a compound as one word.
const FOREIGN_STEMS: [&str; 16] = [
    "daten",
    "kunde",
    "kundd",
    "adresse",
    "nutzer",
    "mitarbeiter",
    "gegevens",
    "klant",
    "gebruiker",
    "uppgift",
    "oplysning",
    "opplysning",
    "tiedot",
    "asiakas",
    "klient",
    "osobow",
];
const ENGLISH_GRAMMAR: [&str; 7] = ["the", "to", "of", "and", "with", "from", "is"];
/// A shorter word that nobody knows is most often an abbreviation.
const SHORTEST_STRANGE: usize = 6;
const LONGEST_WORD: usize = 64;
const REMEMBERED_TYPOS: usize = 4096;

/// What one word says about the language of its text.
enum Evidence {
    /// Weighed by length, since short words belong to many languages.
    English(usize),
    /// In words.
    Foreign(usize),
    Unknown,
    Neutral,
}

pub fn is_foreign(text: &str, words: &[Word]) -> bool {
    let (mut english, mut foreign) = (0, 0);
    let mut unknown: Vec<&Word> = Vec::new();
    for word in words {
        match evidence(word, &text[word.span.clone()], words.len() == 1) {
            Evidence::English(weight) => english += weight,
            Evidence::Foreign(count) => foreign += count,
            Evidence::Unknown => unknown.push(word),
            Evidence::Neutral => {}
        }
    }
    if foreign > 0 {
        return 8 * foreign + 4 * unknown.len() > 3 * english;
    }
    // Other languages share words such as "partner" with English, but not its grammar.
    let strange = || unknown.iter().filter(|word| is_strange(&text[word.span.clone()]));
    if !words.iter().any(|word| ENGLISH_GRAMMAR.contains(&&*word.text))
        && strange().any(|word| word.span == words[0].span)
        && strange().any(|word| !word.is(Tag::Proper))
        && strange().count() > 1
    {
        return true;
    }
    // With no word that is plainly foreign, it takes a run of words that are neither names nor typos.
    let outweigh = |count: usize| count > 0 && 2 * count > english + 1;
    unknown.len() > 1
        && unknown.iter().any(|word| !word.is(Tag::Proper))
        && outweigh(unknown.len())
        && outweigh(unknown.iter().filter(|word| !is_typo(&word.text)).count())
}

fn evidence(word: &Word, written: &str, is_alone: bool) -> Evidence {
    let letters = word.text.chars().count();
    let is_lower = !written.starts_with(char::is_uppercase);
    let is_acronym = written.is_ascii() && written.chars().skip(1).any(char::is_uppercase);
    let ends_in = |endings: &[&str]| letters > 5 && endings.iter().any(|ending| word.text.ends_with(ending));
    if word.is(Tag::Quote) || !word.text.contains(char::is_alphabetic) {
        Evidence::Neutral
    } else if !is_latin(&word.text) {
        // Scripts without spaces pack a word into about two characters.
        Evidence::Foreign(if word.text.len() > 2 * letters { letters.div_ceil(2) } else { 1 })
    } else if word.is(Tag::Code) || letters < 2 {
        Evidence::Neutral
    } else if word.is(Tag::Foreign) {
        if is_acronym { Evidence::Neutral } else { Evidence::Foreign(1) }
    } else if (word.is(Tag::Unknown) || word.text.contains('-')) && written.split('-').any(has_foreign_stem) {
        Evidence::Foreign(2)
    } else if !word.is(Tag::Unknown) && word.text.is_ascii() {
        Evidence::English(if letters > 3 { 2 } else { 1 })
    } else if ends_in(&FOREIGN_ENDINGS)
        || (is_lower || is_alone) && !word.text.is_ascii()
        || is_lower && ends_in(&FOREIGN_VERB_ENDINGS)
    {
        Evidence::Foreign(1)
    } else if is_acronym {
        Evidence::Neutral
    } else {
        Evidence::Unknown
    }
}

fn has_foreign_stem(written: &str) -> bool {
    let word = written.to_lowercase();
    FOREIGN_STEMS.iter().any(|stem| word.contains(stem)) && is_strange(written)
}

/// Whether a word is neither English, nor a slip, an acronym, an identifier or two English words run together.
pub fn is_strange(written: &str) -> bool {
    let word = written.to_lowercase();
    let is_english =
        |part: &str| entry(part).is_known() || morphology::noun(part).is_some() || morphology::verb(part).is_some();
    let is_compound = || {
        let mut halves = (3..word.len() - 2).filter_map(|at| word.split_at_checked(at));
        halves.any(|(first, second)| is_english(first) && is_english(second))
    };
    (SHORTEST_STRANGE..LONGEST_WORD).contains(&word.chars().count())
        && written.chars().all(char::is_alphabetic)
        && !written.chars().skip(1).any(char::is_uppercase)
        && !is_english(&word)
        && !is_compound()
        && !is_typo(&word)
}

fn is_latin(word: &str) -> bool {
    word.chars().all(|c| !c.is_alphabetic() || c < '\u{250}' || ('\u{1e00}'..'\u{1f00}').contains(&c))
}

/// Whether one letter more, less, changed or swapped gives an English word.
fn is_typo(word: &str) -> bool {
    if !word.is_ascii() || word.len() > 20 {
        return false;
    }
    // Each word costs hundreds of look-ups.
    static RECENT: LazyLock<Cache<String, bool>> = LazyLock::new(|| Cache::new(REMEMBERED_TYPOS));
    RECENT.get(word).unwrap_or_else(|| {
        let is_near = is_near_english(word.strip_suffix('s').unwrap_or(word));
        RECENT.insert(word.to_owned(), is_near);
        is_near
    })
}

fn is_near_english(word: &str) -> bool {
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
