//! What is known of a model as a whole, and the test of whether a mention counts as a term.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::people::People;
use super::sense::{Basis, Grounds, Kind, Mention, Origin};
use super::survey::Survey;
use crate::terms::dictionary::{Dictionary, Link, TermId};
use crate::terms::spelling::key;
use crate::terms::{Answers, Doubt, Entity, term_in_words};

pub struct World<'d> {
    pub dictionary: &'d Dictionary,
    pub answers: Answers,
    pub survey: Survey,
    pub people: People,
    /// The party behind each of the survey's labels, read on first use.
    pub labelled: FxHashMap<String, OnceLock<Option<Arc<Mention>>>>,
    /// The personal data that each process variable holds, likewise.
    pub variables: FxHashMap<String, OnceLock<Option<Arc<Mention>>>>,
}

impl World<'_> {
    /// The organisation whose model this is.
    pub fn business(&self) -> Entity {
        Entity(self.survey.own_names.first().map_or("business", |(name, _)| name).to_owned())
    }

    /// In a model with no people and no personal data, vague words raise no questions.
    pub fn has_people(&self) -> bool {
        let signs = [TermId::PERSONAL_INFORMATION, TermId::DATA_SUBJECT_REQUEST];
        let mut signs = signs.into_iter().chain(self.dictionary.term_with_key("privacy matter"));
        self.people.are_specific
            || self.survey.says_personal
            || signs.any(|term| self.survey.mentioned.contains(&term) || self.survey.cued.contains(&term))
    }

    /// Adds a doubt, unless a saved answer settles it. `None` if the answer is no.
    pub fn doubting(&self, mut grounds: Grounds, doubt: Doubt) -> Option<Grounds> {
        match self.answers.answer(&doubt) {
            Some(false) => return None,
            Some(true) => grounds.reasons.push(tr!("saved decision: {doubt} Yes", doubt).into()),
            None if grounds.doubts.contains(&doubt) => {}
            None => grounds.doubts.push(doubt),
        }
        Some(grounds)
    }

    /// The grounds for a mention to stand in its case at all.
    pub fn present(&self, mention: &Mention, grounds: Grounds) -> Option<Grounds> {
        match &mention.doubt {
            Some(doubt) => self.doubting(grounds, doubt.clone()),
            None => Some(grounds),
        }
    }

    pub fn counts_as(&self, mention: &Mention, term: TermId) -> Option<Grounds> {
        let kind = mention.kind(term).copied().or_else(|| self.vaguely(mention, term))?;
        let grounds = self.present(mention, Grounds::because(self.reason(mention, kind)))?;
        match kind.question {
            Some(asked) => self.doubting(grounds, self.question(&mention.text, asked)),
            None => Some(grounds),
        }
    }

    /// "Her details" may be any kind of personal information that the model has elsewhere.
    fn vaguely(&self, mention: &Mention, term: TermId) -> Option<Kind> {
        let is_possible = mention.is_vague
            && mention.kind(TermId::PERSONAL_INFORMATION).is_some()
            && self.survey.mentioned.contains(&term)
            && self.dictionary.is_kind_of(term, TermId::PERSONAL_INFORMATION);
        is_possible.then_some(Kind { term, basis: Basis::Dictionary(Link::Maybe), question: Some(term) })
    }

    pub fn question(&self, words: &str, term: TermId) -> Doubt {
        Doubt::new(|| match term {
            TermId::PERSON => tr!("Is 'the {words}' a person whose data is handled?", words),
            TermId::BUSINESS => tr!("Is 'the {words}' part of the business?", words),
            TermId::THIRD_PARTY => tr!("Is 'the {words}' a third party?", words),
            TermId::PROCESSOR => tr!("Is 'the {words}' a processor that works for the business?", words),
            TermId::AUTHORITY => tr!("Is 'the {words}' an authority?", words),
            _ => tr!("Does '{words}' count as {term}?", words, term = term_in_words(&self.dictionary.term(term).name)),
        })
    }

    fn reason(&self, mention: &Mention, kind: Kind) -> String {
        let (words, term) = (&mention.text, &self.dictionary.term(kind.term).name);
        let is = if kind.question.is_some() { tr!("may be") } else { tr!("is") };
        match kind.basis {
            _ if mention.origin == Origin::Implied => tr!("context: '{words}' is implied", words),
            Basis::Dictionary(Link::Same) if key(words).contains(&key(term)) => {
                tr!("same word: '{words}' is {term}", words, term)
            }
            Basis::Dictionary(Link::Same) => tr!("synonym: '{words}' is {term}", words, term),
            Basis::Dictionary(Link::Conveys) => tr!("kind-of: '{words}' conveys the {term}", words, term),
            Basis::Dictionary(_) => tr!("kind-of: '{words}' {is} a kind of {term}", words, is, term),
            Basis::Context => tr!("context: '{words}' {is} {term} here", words, is, term),
            Basis::WordNet => tr!("general English: '{words}' {is} a kind of {term}", words, is, term),
            Basis::Spelling => tr!("similar spelling: '{words}' {is} {term}", words, is, term),
            Basis::SavedDecision => tr!("saved decision: '{words}' is {term}", words, term),
        }
    }
}
