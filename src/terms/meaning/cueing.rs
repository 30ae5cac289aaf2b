//! Finds the dictionary's cues in a row of words. No parse is needed, so a misread sentence still shows its cues.

use std::ops::Range;
use std::sync::PoisonError;

use itertools::Itertools;

use super::sides::PERSON_PRONOUNS;
use super::text::{LONGEST_GAP, Text};
use crate::language::verb_lemma;
use crate::terms::dictionary::{Cue, Cued, Dictionary, Filler, Link, Scan, Slot, TermId, Token};
use crate::terms::spelling::fold;

const DENIALS: [&str; 8] = ["no", "not", "never", "neither", "nor", "cannot", "unlikely", "without"];

impl Text {
    /// The cues that start the range.
    pub fn cues_at(&self, dictionary: &Dictionary, within: Range<usize>) -> Vec<Cued> {
        let scan = self.scan(dictionary);
        let mut found = scan.found.lock().unwrap_or_else(PoisonError::into_inner);
        found.entry(within.clone()).or_insert_with(|| self.search(dictionary, scan, within)).clone()
    }

    fn search(&self, dictionary: &Dictionary, scan: &Scan, within: Range<usize>) -> Vec<Cued> {
        let by_slot = scan.fillers[within.start].iter().flat_map(|&(slot, _)| dictionary.cues.starting_in(slot));
        let found = |cue: &Cue| {
            let (end, is_denied) = self.follow_tokens(scan, &cue.tokens, within.clone())?;
            Some(Cued { term: cue.term, end, is_unbroken: cue.is_unbroken, is_denied })
        };
        dictionary.cues.starting_with(scan.words[within.start]).iter().chain(by_slot).filter_map(found).collect()
    }

    /// Where the tokens end, and whether a gap holds a denial.
    fn follow_tokens(&self, scan: &Scan, tokens: &[Token], within: Range<usize>) -> Option<(usize, bool)> {
        let Some((first, rest)) = tokens.split_first() else { return Some((within.start, false)) };
        let go_on = |from: usize| self.follow_tokens(scan, rest, from..within.end);
        match first {
            _ if within.is_empty() => None,
            Token::OneOf(choices) => choices.iter().find_map(|choice| go_on(self.end_of(scan, choice, &within)?)),
            Token::Gap => within.clone().take(LONGEST_GAP + 1).find_map(|from| {
                let (end, is_denied) = go_on(from)?;
                let skipped = &self.words[within.start..from];
                Some((end, is_denied || skipped.iter().any(|word| DENIALS.contains(&word.as_str()))))
            }),
            single => go_on(self.end_of(scan, single, &within)?),
        }
    }

    /// Where one token ends, if it starts the range.
    #[inline]
    fn end_of(&self, scan: &Scan, token: &Token, within: &Range<usize>) -> Option<usize> {
        let row = match token {
            Token::Word(word) => return (scan.words[within.start] == Some(*word)).then_some(within.start + 1),
            Token::Slot(slot) => {
                let mut fillers = scan.fillers[within.start].iter();
                return fillers.find(|(other, end)| other == slot && *end <= within.end).map(|&(_, end)| end);
            }
            Token::Row(row) => row,
            Token::Gap | Token::OneOf(_) => std::slice::from_ref(token),
        };
        self.follow_tokens(scan, row, within.clone()).map(|(end, _)| end)
    }

    fn scan(&self, dictionary: &Dictionary) -> &Scan {
        let scan = || Scan {
            words: self.keys.iter().map(|key| dictionary.cues.word(key)).collect(),
            fillers: (0..self.words.len()).map(|at| self.fillers_at(dictionary, at)).collect(),
            found: Default::default(),
        };
        self.scan.get_or_init(|| dictionary.cues.recall_scan(&self.written, scan))
    }

    fn fillers_at(&self, dictionary: &Dictionary, at: usize) -> Vec<Filler> {
        let (word, len) = (self.words[at].as_str(), self.words.len());
        let pronoun = PERSON_PRONOUNS.contains(&word).then_some((TermId::PERSON, at + 1));
        let mut fillers = Vec::new();
        let named = pronoun.or_else(|| self.term_at(dictionary, at..len));
        if let Some((term, end)) = named {
            for reach in dictionary.broader(term).iter().filter(|it| it.link <= Link::KindOf) {
                fillers.push((Slot::Term(reach.term), end));
                fillers.extend(dictionary.term(reach.term).act.map(|class| (Slot::Act(class), end)));
            }
        }
        // "The record" records nothing, and "phone number" phones nobody.
        if self.is_nominal[at]
            || named.is_some_and(|(term, end)| end > at + 1 && dictionary.is_kind_of(term, TermId::CONTACT_DETAILS))
        {
            return fillers;
        }
        let sayings = dictionary.sayings(&fold(verb_lemma(word))).iter().filter(|saying| saying.certain);
        let said = sayings.filter_map(|saying| Some((saying, self.follow(&saying.rest, at + 1..len)?)));
        // The words in an idiom's gap are still free to fill the next slot.
        for (saying, end) in said.max_set_by_key(|(saying, _)| saying.rest.len()) {
            let has_gap = saying.rest.iter().any(|word| word == "*");
            fillers.push((Slot::Act(saying.class), if has_gap { at + 1 } else { end }));
        }
        fillers
    }
}
