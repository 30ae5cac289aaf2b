//! Which of a listed word's broader terms it counts as here: "her name" is personal, and "the file name" is not.

use super::naming::{Named, is_indefinite, starts_with};
use super::nouns::{Company, DEFINITE, Ownership, PERSONAL};
use super::scene::Scene;
use super::sense::{Basis, Kind, Mention};
use crate::language::{Form, Phrase};
use crate::terms::dictionary::{Link, Reach, TermId};

/// "The box" is the consent box if consent came up at most this many steps ago.
const RECENT: usize = 2;
/// A person's records are personal, whatever they record: "her trip history".
const RECORDS: [&str; 5] = ["record", "data", "history", "file", "profile"];
/// Where a model speaks of privacy, these are personal whatever stands before them: "driving behaviour".
const TELLING_OF_PEOPLE: [&str; 5] = ["data", "behaviour", "behavior", "habit", "history"];
const MESSAGE_SIGNS: [&str; 8] = ["received", "arrives", "asking", "saying", "answers", "answered", "opens", "reads"];

impl Scene<'_> {
    pub fn add_listed(
        &self,
        mention: &mut Mention,
        term: TermId,
        phrase: &Phrase,
        named: &Named,
        ownership: Ownership,
        company: Company,
    ) {
        let is_listed = |heading| self.dictionary.is_listed(term, heading);
        mention.is_vague = is_listed(TermId::VAGUE_WORD);
        let is_often_personal = is_listed(TermId::OFTEN_PERSONAL);
        // In "name and version", the name may be a thing's.
        let is_likely_hers = is_often_personal && !company.is_among_things && !is_listed(TermId::MESSAGE);
        let is_plain = self.is_plain(named) || mention.topics.last().is_some_and(|it| it.is(TermId::HUMAN));
        let is_possessed = phrase.owner.is_some() && !is_listed(TermId::CONTAINER);
        let is_bare = is_plain && ownership == Ownership::Unstated;
        let is_volunteered = company.is_given_by_person && self.world.people.are_specific;
        let is_vague_head = self.dictionary.is_word_listed(&phrase.head, TermId::VAGUE_WORD);
        let came_up = |reach: &Reach, steps: usize| {
            starts_with(phrase, &DEFINITE) && self.memory.steps_since(reach.first).is_some_and(|since| since <= steps)
        };
        for &reach in self.dictionary.broader(term) {
            let is_personal = self.dictionary.is_kind_of(reach.first, PERSONAL);
            let is_settled = self.world.survey.settled.contains(&reach.first);
            let is_certain = match (reach.link, ownership) {
                // The shop's address is nobody's personal information.
                (_, Ownership::Body)
                    if is_personal && reach.term != term && self.dictionary.is_kind_of(term, TermId::ANYONES) =>
                {
                    continue;
                }
                (Link::Same | Link::KindOf | Link::Conveys, _) => true,
                // "Customer e-mail received" is about a message, and not an address.
                (Link::IfPersonal, _) if is_listed(TermId::MESSAGE) && self.tells_of_a_message() => continue,
                (Link::IfPersonal, Ownership::Human) => {
                    is_plain
                        || RECORDS.contains(&phrase.head.as_str())
                        || mention.is_vague && !self.is_about_a_thing(mention)
                }
                (Link::IfPersonal, Ownership::Anyone) if is_plain && (is_often_personal || is_possessed) => true,
                (Link::IfPersonal, _) if is_bare && is_settled && is_likely_hers => true,
                (Link::IfPersonal, Ownership::Unstated)
                    if is_settled
                        && TELLING_OF_PEOPLE.contains(&phrase.head.as_str())
                        && !self.is_impersonal(named) =>
                {
                    true
                }
                (Link::Maybe, Ownership::Unstated | Ownership::Body) if is_settled && !is_personal => true,
                (Link::IfPersonal, _) if is_bare && mention.is_vague && self.is_cued(reach.first) => true,
                (Link::IfPersonal, _) if is_bare && company.is_among_personal && !is_listed(TermId::CONTAINER) => true,
                (Link::IfPersonal, _) if is_bare && !is_personal && self.memory.steps_since(reach.first) == Some(1) => {
                    true
                }
                (Link::IfPersonal, _) if is_bare && mention.is_vague && came_up(&reach, usize::MAX) => is_personal,
                // What a customer gives or asks for as "the data" is hers.
                (Link::IfPersonal, Ownership::Unstated)
                    if is_volunteered
                        && mention.is_vague
                        && !is_indefinite(phrase)
                        && !self.is_about_a_thing(mention)
                        && is_plain =>
                {
                    true
                }
                // "The list", just after a word of personal data.
                (Link::IfPersonal, _)
                    if is_bare
                        && is_personal
                        && (is_listed(TermId::BULK_WORD) || phrase.head == "profile")
                        && came_up(&reach, RECENT + 1) =>
                {
                    true
                }
                (Link::IfPersonal, _) if is_bare && is_often_personal && !is_indefinite(phrase) => {
                    is_volunteered && is_likely_hers && !is_listed(TermId::CONTAINER)
                }
                // "Her booking details", "the registration data".
                (Link::Maybe, Ownership::Human | Ownership::Unstated)
                    if is_personal
                        && is_plain
                        && is_vague_head
                        && (is_settled || is_volunteered || ownership == Ownership::Human) =>
                {
                    true
                }
                (Link::Maybe, Ownership::Human | Ownership::Unstated)
                    if is_personal && is_plain && is_settled && is_volunteered =>
                {
                    true
                }
                (Link::IfPersonal, _) if is_bare && company.is_given_by_person && is_often_personal => false,
                (Link::IfPersonal, _) if is_bare && !is_personal => false,
                // "The recordings", some steps after a word of personal data.
                (Link::IfPersonal, _) if is_bare && !is_listed(TermId::MESSAGE) && came_up(&reach, usize::MAX) => false,
                (Link::Maybe, _)
                    if is_plain && ownership != Ownership::Thing && (ownership != Ownership::Body || !is_personal) =>
                {
                    came_up(&reach, RECENT)
                }
                _ => continue,
            };
            if is_certain || !is_personal || self.world.has_people() {
                let basis = if is_certain && reach.link == Link::Maybe {
                    Basis::Context
                } else {
                    Basis::Dictionary(reach.link)
                };
                mention.add(Kind { term: reach.term, basis, question: (!is_certain).then_some(reach.first) });
            }
        }
    }

    fn is_impersonal(&self, named: &Named) -> bool {
        named.modifiers.iter().any(|word| self.dictionary.is_word_listed(word, TermId::IMPERSONAL_WORD))
    }

    fn tells_of_a_message(&self) -> bool {
        self.wording.form == Form::Event || self.text.has_any(&MESSAGE_SIGNS)
    }

    /// "Everything we hold about her" is personal by its cue.
    fn is_cued(&self, term: TermId) -> bool {
        self.text.topics(self.dictionary, 0..self.text.words.len()).iter().any(|(topic, _)| *topic == term)
    }

    /// "Her order details" are details of an order.
    fn is_about_a_thing(&self, mention: &Mention) -> bool {
        mention
            .topics
            .iter()
            .any(|topic| topic.kinds.iter().any(|kind| kind.question.is_none()) && topic.kind(PERSONAL).is_none())
    }
}
