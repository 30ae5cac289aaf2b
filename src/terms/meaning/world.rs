//! What is known of a model as a whole, and the test of whether a mention counts as a term.

use super::people::People;
use super::sense::{Basis, Grounds, Kind, Mention, Origin};
use super::survey::Survey;
use crate::terms::dictionary::{Dictionary, Link, TermId};
use crate::terms::spelling::key;
use crate::terms::{Answers, Doubt, Entity};

pub struct World<'d> {
    pub dictionary: &'d Dictionary,
    pub answers: Answers,
    pub survey: Survey,
    pub people: People,
}

impl World<'_> {
    /// The organisation whose model this is.
    pub fn business(&self) -> Entity {
        Entity(self.survey.own_names.first().map_or("business", |(name, _)| name).to_owned())
    }

    /// In a model with no people and no personal data, vague words raise no questions.
    pub fn has_people(&self) -> bool {
        let signs = [TermId::PERSONAL_INFORMATION, TermId::DATA_SUBJECT_REQUEST];
        self.people.are_specific
            || signs.iter().any(|term| self.survey.mentioned.contains(term) || self.survey.cued.contains(term))
    }

    /// Adds a doubt, unless a saved answer settles it. `None` if the answer is no.
    pub fn doubting(&self, mut grounds: Grounds, doubt: Doubt) -> Option<Grounds> {
        match self.answers.answer(&doubt) {
            Some(false) => return None,
            Some(true) => grounds.reasons.push(format!("saved decision: {} Yes", doubt.0)),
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
        let side = match term {
            TermId::PERSON => "a person whose data is handled",
            TermId::BUSINESS => "part of the business",
            TermId::THIRD_PARTY => "a third party",
            TermId::PROCESSOR => "a processor that works for the business",
            TermId::AUTHORITY => "an authority",
            _ => return Doubt(format!("Does '{words}' count as {}?", self.dictionary.term(term).name)),
        };
        Doubt(format!("Is 'the {words}' {side}?"))
    }

    fn reason(&self, mention: &Mention, kind: Kind) -> String {
        let (words, term) = (&mention.text, &self.dictionary.term(kind.term).name);
        let is = if kind.question.is_some() { "may be" } else { "is" };
        match kind.basis {
            _ if mention.origin == Origin::Implied => format!("context: '{words}' is implied"),
            Basis::Dictionary(Link::Same) if key(words).contains(&key(term)) => {
                format!("same word: '{words}' is {term}")
            }
            Basis::Dictionary(Link::Same) => format!("synonym: '{words}' is {term}"),
            Basis::Dictionary(Link::Conveys) => format!("kind-of: '{words}' conveys the {term}"),
            Basis::Dictionary(_) => format!("kind-of: '{words}' {is} a kind of {term}"),
            Basis::Context => format!("context: '{words}' {is} {term} here"),
            Basis::WordNet => format!("general English: '{words}' {is} a kind of {term}"),
            Basis::Spelling => format!("similar spelling: '{words}' {is} {term}"),
            Basis::SavedDecision => format!("saved decision: '{words}' is {term}"),
        }
    }
}
