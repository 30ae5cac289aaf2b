//! Look-ups in the files of `dictionaries/english`. The short lists are indexed on first use; the WordNet table is
//! searched in place.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tag::{Tag, Tags};
use crate::language::table::Table;

static WORDS: Table = Table::new(include_str!("../../../dictionaries/english/words.txt"), b' ');
const FUNCTION_WORDS: &str = include_str!("../../../dictionaries/english/function-words.txt");
const VERBS: &str = include_str!("../../../dictionaries/english/verbs.txt");
const NOUNS: &str = include_str!("../../../dictionaries/english/nouns.txt");
const PARTICLES: &str = include_str!("../../../dictionaries/english/particles.txt");
const PREPOSITIONAL_VERBS: &str = include_str!("../../../dictionaries/english/prepositional-verbs.txt");
const IRREGULAR: &str = include_str!("../../../dictionaries/english/irregular.txt");

type Classes = FxHashMap<&'static str, Tags>;
type Pairs = FxHashSet<(&'static str, &'static str)>;

struct Lexicon {
    function_words: Classes,
    /// The proper beginnings of fixed phrases: "in" and "in_order" for "in_order_to".
    phrase_starts: FxHashSet<&'static str>,
    verbs: Classes,
    actions: Vec<&'static str>,
    nouns: Classes,
    particles: Pairs,
    prepositions: Pairs,
    irregular_verbs: FxHashMap<&'static str, (&'static str, Tags)>,
    irregular_plurals: FxHashMap<&'static str, &'static str>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let function_words = classes(FUNCTION_WORDS);
    let starts = |phrase: &'static str| phrase.match_indices('_').map(move |(at, _)| &phrase[..at]);
    let mut lexicon = Lexicon {
        phrase_starts: function_words.keys().copied().flat_map(starts).collect(),
        function_words,
        verbs: classes(VERBS),
        actions: listed(VERBS).take_while(|(class, _)| *class == "action").map(|(_, verb)| verb).collect(),
        nouns: classes(NOUNS),
        particles: listed(PARTICLES).collect(),
        prepositions: listed(PREPOSITIONAL_VERBS).collect(),
        irregular_verbs: FxHashMap::default(),
        irregular_plurals: FxHashMap::default(),
    };
    for line in lines(IRREGULAR) {
        let mut forms = line.split_ascii_whitespace();
        match (forms.next(), forms.next(), forms.next()) {
            (Some(base), Some(past), Some(participles)) => {
                let participles = participles.split('/').map(|form| (form, Tag::Participle));
                for (form, tag) in participles.chain([(past, Tag::Past)]) {
                    lexicon.irregular_verbs.entry(form).or_insert((base, Tags::NONE)).1 |= tag;
                }
            }
            (Some(singular), Some(plural), None) => _ = lexicon.irregular_plurals.insert(plural, singular),
            _ => {}
        }
    }
    lexicon
});

fn lines(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().filter(|line| !line.starts_with('#'))
}

/// Each word of a file, with the `[heading]` that it stands under.
fn listed(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut heading = "";
    lines(file).flat_map(str::split_ascii_whitespace).filter_map(move |word| match word.strip_prefix('[') {
        Some(name) => {
            heading = name.trim_end_matches(']');
            None
        }
        None => Some((heading, word)),
    })
}

fn classes(file: &'static str) -> Classes {
    let mut classes = Classes::with_capacity_and_hasher(file.len() / 8, Default::default());
    for (heading, word) in listed(file) {
        *classes.entry(word).or_default() |= Tag::named(heading).map_or(Tags::NONE, Tags::from);
    }
    classes
}

/// The classes of a function word, or of a fixed phrase joined by underscores.
pub fn function_tags(word: &str) -> Tags {
    LEXICON.function_words.get(word).copied().unwrap_or_default()
}

/// Whether a word is of a closed class that cannot follow a possessive.
pub fn is_function_word(word: &str) -> bool {
    let closed = [Tag::Determiner, Tag::Possessive, Tag::Preposition, Tag::Conjunction, Tag::Subordinator];
    let tags = function_tags(word);
    tags.has_any(Tags::of(&closed) | Tag::Interrogative | Tag::Negative | Tag::Pronoun) && !tags.has(Tag::Content)
}

pub fn starts_phrase(words: &str) -> bool {
    LEXICON.phrase_starts.contains(words)
}

pub fn verb_tags(lemma: &str) -> Tags {
    LEXICON.verbs.get(lemma).copied().unwrap_or_default()
}

pub fn noun_tags(lemma: &str) -> Tags {
    LEXICON.nouns.get(lemma).copied().unwrap_or_default()
}

/// The classes of a word together with the lemma of the noun after it: "call centre".
pub fn compound_tags(first: &str, second: &str) -> Tags {
    noun_tags(&[first, "_", second].concat())
}

pub fn actions() -> &'static [&'static str] {
    &LEXICON.actions
}

pub fn takes_particle(verb: &str, particle: &str) -> bool {
    LEXICON.particles.contains(&(particle, verb))
}

/// Whether the preposition introduces the verb's object: "wait for".
pub fn governs(verb: &str, preposition: &str) -> bool {
    LEXICON.prepositions.contains(&(preposition, verb))
}

pub fn irregular_verb(form: &str) -> Option<(&'static str, Tags)> {
    LEXICON.irregular_verbs.get(form).copied()
}

pub fn irregular_plural(form: &str) -> Option<&'static str> {
    LEXICON.irregular_plurals.get(form).copied()
}

/// The verb whose act a noun names: "approve" for "approval".
pub fn named_verb(noun: &str) -> Option<&'static str> {
    entry(noun).0.split(' ').nth(1)
}

/// What WordNet knows of a lemma; empty if nothing.
#[derive(Clone, Copy)]
pub struct Entry(&'static str);

impl Entry {
    /// How common the lemma is as a part of speech (`n`, `v`, `a` or `r`), from 0 to 9.
    pub fn weight(self, part: u8) -> Option<u8> {
        let mut codes = self.0.bytes().take_while(|&code| code != b' ');
        codes.find(|&code| code == part)?;
        codes.next().map(|digit| digit - b'0')
    }

    /// Whether the noun is a person in its first sense, in a later one, or in none.
    pub fn personhood(self) -> Tags {
        let mut codes = self.0.bytes().take_while(|&code| code != b' ');
        match codes.find(|code| matches!(code, b'p' | b'q')) {
            Some(b'p') => Tag::Person.into(),
            Some(_) => Tag::MaybePerson.into(),
            None => Tags::NONE,
        }
    }

    pub fn is_known(self) -> bool {
        !self.0.is_empty()
    }
}

/// The table's `#` header sorts before every word.
pub fn entry(lemma: &str) -> Entry {
    let is_word = lemma.starts_with(|c: char| c.is_ascii_lowercase());
    Entry(is_word.then(|| WORDS.row(lemma)).flatten().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_class_is_a_tag() {
        for (class, word) in [FUNCTION_WORDS, VERBS, NOUNS].into_iter().flat_map(listed) {
            assert!(Tag::named(class).is_some(), "[{class}], which lists {word}");
        }
    }

    #[test]
    fn every_line_of_the_table_is_found() {
        for (lemma, codes) in lines(WORDS.text).filter_map(|line| line.split_once(' ')) {
            assert_eq!(entry(lemma).0, codes);
        }
        assert!(!entry("zzzz").is_known() && !entry("").is_known() && !entry("#").is_known());
    }
}
