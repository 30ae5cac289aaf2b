//! Finds the term that a noun phrase names.

use crate::language::Phrase;
use crate::terms::dictionary::{Dictionary, TermId};
use crate::terms::spelling::{key, key_of, key_words};
use crate::terms::wordnet;

pub const QUOTES: [char; 3] = ['"', '“', '”'];

/// A term has at most this many words.
const LONGEST_NAME: usize = 12;

/// The term that a phrase ends in, and what is left of the phrase around it.
pub struct Named<'p> {
    pub term: Option<TermId>,
    /// The keys of the words before the term.
    pub modifiers: Vec<String>,
    /// The phrases after "of" that are not part of the term.
    pub of: Vec<&'p Phrase>,
}

/// The keys of a phrase's modifiers and head.
pub fn words_of(phrase: &Phrase) -> Vec<String> {
    // The lemma of "one-time" may be "onetime", which is not how terms are filed.
    let with_hyphens = if phrase.text.contains('-') { &phrase.text } else { "" };
    let hyphenated = |lemma: &str| {
        let mut written = with_hyphens.split(' ').filter(|word| word.contains('-'));
        written.find(|word| key(&word.replace('-', "")) == key(lemma))
    };
    let lemmas = phrase.modifiers.iter().chain([&phrase.head]);
    lemmas.flat_map(|lemma| key_words(hyphenated(lemma).unwrap_or(lemma))).collect()
}

pub fn name_of(phrase: &Phrase) -> String {
    match <[String; 1]>::try_from(words_of(phrase)) {
        Ok([only]) => only,
        Err(words) => words.join(" "),
    }
}

pub fn starts_with(phrase: &Phrase, determiners: &[&str]) -> bool {
    let first = phrase.text.split_whitespace().next().unwrap_or_default();
    determiners.iter().any(|word| word.eq_ignore_ascii_case(first))
}

pub fn is_indefinite(phrase: &Phrase) -> bool {
    starts_with(phrase, &["a", "an"])
}

impl Dictionary {
    /// The longest term wins: "date of birth" before "date", "e-mail address" before "address".
    pub(super) fn named<'p>(&self, phrase: &'p Phrase) -> Named<'p> {
        let mut words = words_of(phrase);
        let ending = |tail: &str| {
            let (first, mut offset) = (words.len().saturating_sub(LONGEST_NAME), 0);
            let whole = words[first..].join(" ") + tail;
            (first..words.len()).find_map(|start| {
                let term = self.term_with_key(&whole[offset..]);
                offset += words[start].len() + 1;
                Some((term?, start))
            })
        };
        let with_of = phrase.of.split_first().and_then(|(first, others)| {
            let found =
                ending(&format!(" of {}", name_of(first))).or_else(|| ending(&format!(" of {}", key(&first.head))));
            Some((Some(found?), first.of.iter().chain(others).collect()))
        });
        // "driver's licence" is one term.
        let with_owner = || {
            let owner = phrase.owner.as_ref().filter(|_| phrase.text.contains(['\'', '’']))?;
            Some((self.term_with_key(&format!("{} {}", key(&owner.head), words.join(" ")))?, 0))
        };
        let alone = || {
            let own = ending("");
            let is_data = |(term, _): &(TermId, usize)| self.is_kind_of(*term, TermId::DATA);
            if own.as_ref().is_some_and(is_data) { own } else { with_owner().filter(is_data).or(own) }
        };
        let (found, of) = with_of.unwrap_or_else(|| (alone(), phrase.of.iter().collect()));
        words.truncate(found.map_or(words.len().saturating_sub(1), |(_, start)| start));
        Named { term: found.map(|(term, _)| term), modifiers: words, of }
    }

    /// The first of WordNet's relatives of a noun that is a term.
    pub(super) fn related_term(&self, noun: &str) -> Option<TermId> {
        let head = |words: &'static str| words.rsplit(' ').next().unwrap_or(words);
        wordnet::noun(noun)?
            .related()
            .flat_map(|words| [words, head(words)])
            .find_map(|it| self.term_with_key(&key_of(it)))
    }

    /// The term that a phrase with an unknown word in it is probably a misspelling of.
    pub(super) fn misspelt_term(&self, phrase: &Phrase) -> Option<TermId> {
        let is_word = |word: &str| {
            self.term_with_key(&key_of(word)).is_some() || wordnet::noun(word).or_else(|| wordnet::verb(word)).is_some()
        };
        let written: Vec<_> = phrase.modifiers.iter().chain([&phrase.head]).collect();
        let last_unknown = written.iter().rposition(|word| !is_word(word))?;
        let endings = (written.len().saturating_sub(LONGEST_NAME)..=last_unknown)
            .map(|start| written[start..].iter().map(|word| key(word)).collect::<Vec<_>>());
        endings.map(|ending| ending.join(" ")).find_map(|typed| {
            self.recall_slip(&typed, || self.term_with_key(similar(&typed, self.term_keys_like(&typed))?))
        })
    }
}

/// The known key that a slip of one letter, or two in a long name, turns into the typed one.
pub fn similar<'k>(typed: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let slips = match typed.len() {
        0..5 => return None,
        5..12 => 1,
        _ => 2,
    };
    let close =
        known.filter(|key| key.len().abs_diff(typed.len()) <= slips && key.bytes().next() == typed.bytes().next());
    // A slip drops one letter and brings in one at most, which is far cheaper to see than the distance.
    let letters = |word: &str| word.chars().fold(0_u64, |seen, letter| seen | 1 << (u32::from(letter) % 64));
    let own = letters(typed);
    let close = close.filter(|key| (letters(key) ^ own).count_ones() as usize <= 2 * slips);
    let distances = close.map(|key| (strsim::osa_distance(typed, key), key));
    distances.filter(|&(distance, _)| distance <= slips).min().map(|(_, key)| key)
}
