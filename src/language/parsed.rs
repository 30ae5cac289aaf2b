//! A text cut into sentences, each with its words and its tree.

use std::sync::{Arc, LazyLock};

use quick_cache::sync::Cache;

use super::syntax::{self, Goal, Node};
use super::words::{self, Tag, Word};

/// Parsing takes cubic time, so a longer sentence is parsed in pieces.
const LONGEST_SENTENCE: usize = 64;
/// How many texts keep their trees.
const REMEMBERED: usize = 8192;
const ABBREVIATIONS: [&str; 12] = ["etc", "vs", "mr", "mrs", "ms", "dr", "approx", "incl", "max", "min", "nr", "cf"];

/// Labels recur within a project, and an editor or a watched folder has nearly all of them read again at each change.
/// A foreign text has `None`.
static RECENT: LazyLock<Cache<(String, Goal), Option<Sentences>>> = LazyLock::new(|| Cache::new(REMEMBERED));

type Sentences = Arc<[Sentence]>;

pub struct Parsed<'a> {
    pub text: &'a str,
    pub sentences: Sentences,
    pub is_foreign: bool,
}

pub struct Sentence {
    pub words: Vec<Word>,
    pub tree: Node,
    /// It ends in a question mark.
    pub asks: bool,
}

impl<'a> Parsed<'a> {
    pub fn new(text: &'a str, goal: Goal) -> Parsed<'a> {
        let key = (text.to_owned(), goal);
        let sentences = RECENT.get(&key).unwrap_or_else(|| {
            let sentences = sentences(text, goal);
            RECENT.insert(key, sentences.clone());
            sentences
        });
        Parsed { text, is_foreign: sentences.is_none(), sentences: sentences.unwrap_or_default() }
    }
}

/// `None` if the text is not English.
fn sentences(text: &str, goal: Goal) -> Option<Sentences> {
    let words = words::words(text);
    let parse = |(mut words, asks): (Vec<Word>, bool)| {
        words.push(Word::end());
        let tree = syntax::parse(&words, if asks && goal != Goal::Name { Goal::Question } else { goal })?;
        Some(Sentence { words, tree, asks })
    };
    (goal == Goal::Name || !words::is_foreign(text, &words))
        .then(|| split(words).into_iter().filter_map(parse).collect())
}

fn split(words: Vec<Word>) -> Vec<(Vec<Word>, bool)> {
    let mut sentences = Vec::new();
    let mut close = |mut words: Vec<Word>, asks: bool| {
        words.truncate(words.iter().rposition(|word| !word.is(Tag::Punctuation)).map_or(0, |last| last + 1));
        if !words.is_empty() {
            sentences.push((words, asks));
        }
    };
    let mut open: Vec<Word> = Vec::new();
    let mut words = words.into_iter().peekable();
    while let Some(word) = words.next() {
        if word.is(Tag::Punctuation) && matches!(word.text.as_str(), "." | "?") {
            let is_abbreviation = open.last().is_some_and(|last| ABBREVIATIONS.contains(&last.text.as_str()));
            if !is_abbreviation || words.peek().is_some_and(|next| next.is(Tag::Determiner)) {
                // In "The screen asks: may we call?", something is done.
                let is_reported =
                    open.windows(2).any(|it| it[0].is(Tag::Saying) && it[0].is(Tag::Third) && it[1].text == ":");
                close(std::mem::take(&mut open), word.text == "?" && !is_reported);
            }
        } else if !(open.is_empty() && word.is(Tag::Punctuation)) {
            // In `shows "Saved." The user leaves`, the full stop inside the quotation ends the sentence too.
            let ends = word.is(Tag::Quote)
                && word.text.ends_with(['.', '!', '?'])
                && words.peek().is_some_and(|next| next.is(Tag::Determiner) && next.is(Tag::Proper));
            open.push(word);
            if ends {
                close(std::mem::take(&mut open), false);
            } else if open.len() == LONGEST_SENTENCE {
                let pause = open.iter().rposition(|word| word.is(Tag::Punctuation));
                let rest = open.split_off(pause.map_or(open.len(), |at| at + 1));
                close(std::mem::replace(&mut open, rest), false);
            }
        }
    }
    close(open, false);
    sentences
}
