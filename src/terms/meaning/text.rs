//! The words of a step in a row, for what a parse does not hold: idioms, cues and topics.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use crate::language::{is_function_word, verb_lemma};
use crate::terms::dictionary::{Dictionary, Scan, TermId};
use crate::terms::spelling::{fold, is_determiner, words};

/// How many words a `*` stands for at most.
pub const LONGEST_GAP: usize = 6;
pub const PARTICLES: [&str; 6] = ["off", "out", "away", "down", "up", "back"];
const LONGEST_TERM: usize = 5;
/// What follows one of these is a circumstance of saying something, and not what is said.
const CONTENT_ENDS: [&str; 7] = ["without", "unless", "after", "before", "because", "once", "instead"];
const STANDS_FOR_DATA: [&str; 6] = ["it", "them", "they", "you", "collect", "collected"];
const DENIALS: [&str; 3] = ["no", "not", "never"];
/// How many words a denial covers.
const DENIAL_REACH: usize = 3;

#[derive(Debug, Default)]
pub struct Text {
    pub written: String,
    /// In lower case, without determiners.
    pub words: Vec<String>,
    /// The same words, folded.
    pub keys: Vec<String>,
    /// For each word, whether a determiner shows that it is no verb.
    pub is_nominal: Vec<bool>,
    pub scan: OnceCell<Arc<Scan>>,
    /// For each word, the longest term that starts with it.
    named: OnceCell<Vec<Option<(TermId, usize)>>>,
    /// The terms that do not follow a denial.
    affirmed: OnceCell<Vec<TermId>>,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let mut words: Vec<_> = words(text).collect();
        // With no noun after it, "her" is what "him" is.
        for at in 0..words.len() {
            if words[at] == "her" && words.get(at + 1).is_none_or(|next| is_function_word(next)) {
                "him".clone_into(&mut words[at]);
            }
        }
        let after_determiners =
            [false].into_iter().chain(words.iter().map(|word| is_determiner(word) && word != "this"));
        let is_nominal =
            after_determiners.zip(&words).filter(|(_, word)| !is_determiner(word)).map(|it| it.0).collect();
        words.retain(|word| !is_determiner(word));
        Self {
            keys: words.iter().cloned().map(fold).collect(),
            words,
            is_nominal,
            written: text.to_owned(),
            ..Self::default()
        }
    }

    pub fn has_any(&self, wanted: &[&str]) -> bool {
        self.words.iter().any(|word| wanted.contains(&word.as_str()))
    }

    /// Where a form of the verb first stands, at or after `from`.
    pub fn find_verb(&self, verb: &str, from: usize) -> Option<usize> {
        let verb = words(verb).next()?;
        let may_be = |word: &str| verb == "be" || word.bytes().next() == verb.bytes().next();
        let is_form = |word: &str| word.strip_suffix('s') == Some(&verb) || verb_lemma(word).replace('-', "") == verb;
        (from..self.words.len()).find(|&at| may_be(&self.words[at]) && is_form(&self.words[at]))
    }

    /// Where `pattern` ends, if the words of `within` start with it.
    pub fn follow(&self, pattern: &[String], within: Range<usize>) -> Option<usize> {
        let Some((first, rest)) = pattern.split_first() else { return Some(within.start) };
        if first == "*" {
            // In "switches on a toggle that is off", "off" is no particle of the first verb.
            let is_state = |&start: &usize| {
                start > within.start
                    && ["is", "are", "was", "were"].contains(&self.words[start - 1].as_str())
                    && PARTICLES.contains(&self.words[start].as_str())
            };
            let mut starts = within.clone().take(LONGEST_GAP + 1).filter(|start| !is_state(start));
            starts.find_map(|start| self.follow(rest, start..within.end))
        } else {
            let is_next = !within.is_empty() && self.keys[within.start] == *first;
            is_next.then(|| self.follow(rest, within.start + 1..within.end))?
        }
    }

    /// The longest term that starts the range, and where it ends.
    pub fn term_at(&self, dictionary: &Dictionary, within: Range<usize>) -> Option<(TermId, usize)> {
        let len = self.keys.len();
        let named = self.named.get_or_init(|| (0..len).map(|at| self.look_up(dictionary, at..len)).collect());
        let longest = (*named.get(within.start)?)?;
        if longest.1 <= within.end { Some(longest) } else { self.look_up(dictionary, within) }
    }

    fn look_up(&self, dictionary: &Dictionary, within: Range<usize>) -> Option<(TermId, usize)> {
        let mut key = String::with_capacity(64);
        let mut longest = None;
        for at in within.take(LONGEST_TERM) {
            key.push_str(&self.keys[at]);
            longest = dictionary.term_with_key(&key).map(|term| (term, at + 1)).or(longest);
            key.push(' ');
        }
        longest
    }

    /// Every term that the text names, the longest at each place.
    pub fn terms(&self, dictionary: &Dictionary) -> Vec<TermId> {
        let (mut at, mut found) = (0, Vec::new());
        while at < self.keys.len() {
            let term = self.term_at(dictionary, at..self.keys.len());
            found.extend(term.map(|(term, _)| term));
            at = term.map_or(at + 1, |(_, end)| end);
        }
        found
    }

    /// The kinds of a term that come up by name or by cue, and do not follow a denial.
    pub fn affirmed(&self, dictionary: &Dictionary, broad: TermId) -> Vec<TermId> {
        let end = self.keys.len();
        let is_denied = |at: usize| {
            let before = &self.words[at.saturating_sub(DENIAL_REACH)..at];
            before.iter().any(|word| DENIALS.contains(&word.as_str()) || word == "without")
        };
        let at_word = |at: usize| {
            let cued = self.cues_at(dictionary, at..end).into_iter().filter(|it| !it.is_denied).map(|it| it.term);
            cued.chain(self.term_at(dictionary, at..end).map(|(term, _)| term))
        };
        let all = || (0..end).filter(|&at| !is_denied(at)).flat_map(at_word).unique().collect();
        self.affirmed.get_or_init(all).iter().copied().filter(|&term| dictionary.is_kind_of(term, broad)).collect()
    }

    /// Whether a term's name stands for that term here.
    pub fn is_meant(&self, dictionary: &Dictionary, term: TermId) -> bool {
        !dictionary.is_listed(term, TermId::NAMED_WITH_DATA) || self.speaks_of_data(dictionary, &(0..self.keys.len()))
    }

    fn speaks_of_data(&self, dictionary: &Dictionary, within: &Range<usize>) -> bool {
        let is_data = |(term, _)| dictionary.broader(term).iter().any(|reach| reach.term == TermId::DATA);
        // In a passive, the data is named before the verb.
        (0..within.end).any(|at| self.term_at(dictionary, at..within.end).is_some_and(is_data))
            || self.keys[within.clone()].iter().any(|word| STANDS_FOR_DATA.contains(&word.as_str()))
    }

    /// The topics that come up in a range of words, by name or by cue, each with its words.
    pub fn topics(&self, dictionary: &Dictionary, within: Range<usize>) -> Vec<(TermId, String)> {
        let (mut at, mut found) = (within.start, Vec::new());
        while at < within.end && !CONTENT_ENDS.contains(&self.words[at].as_str()) {
            let mut cued = self.cues_at(dictionary, at..within.end);
            cued.retain(|it| !dictionary.is_listed(it.term, TermId::GIST));
            let named = self.term_at(dictionary, at..within.end);
            let topic = named.filter(|&(term, _)| dictionary.is_kind_of(term, TermId::TOPIC));
            let topic = topic.filter(|&(term, _)| self.is_meant(dictionary, term));
            let applies =
                |term| !dictionary.is_listed(term, TermId::ABOUT_DATA) || self.speaks_of_data(dictionary, &within);
            let cues = cued.iter().map(|it| (it.term, it.end)).filter(|&(term, _)| applies(term));
            for (term, end) in cues.chain(topic) {
                found.push((term, self.words[at..end].join(" ")));
            }
            // The words in a cue's gap are still free to be something else.
            let unbroken = cued.iter().filter(|it| it.is_unbroken).map(|it| it.end);
            let denied = DENIALS.contains(&self.words[at].as_str()).then_some(at + 1 + DENIAL_REACH);
            at = unbroken.chain(named.map(|(_, end)| end)).chain(denied).max().unwrap_or(at + 1);
        }
        found
    }
}
