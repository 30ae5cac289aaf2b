//! Turns the phrases that name things into mentions: what each counts as, and how surely.

use std::sync::Arc;

use super::naming::{Named, QUOTES, is_indefinite, name_of, starts_with};
use super::scene::Scene;
use super::sense::{Basis, Cases, Grounds, Kind, Mention, Mentions, Sense};
use super::sides::PERSON_PRONOUNS;
use crate::language::{Form, Phrase, is_strange};
use crate::terms::dictionary::{Case, Link, Reach, TermId};
use crate::terms::wordnet::{self, Sort};

const PERSONAL: TermId = TermId::PERSONAL_INFORMATION;
/// "The box" is the consent box if consent came up at most this many steps ago.
const RECENT: usize = 2;
/// A person's records are personal, whatever they record: "her trip history".
const RECORDS: [&str; 5] = ["record", "data", "history", "file", "profile"];
/// Where a model speaks of privacy, these are personal whatever stands before them: "driving behaviour".
const TELLING_OF_PEOPLE: [&str; 5] = ["data", "behaviour", "behavior", "habit", "history"];
const MESSAGE_SIGNS: [&str; 8] = ["received", "arrives", "asking", "saying", "answers", "answered", "opens", "reads"];
const DEFINITE: [&str; 5] = ["the", "this", "these", "that", "those"];

/// What the rest of a clause tells about one of its things.
#[derive(Clone, Copy, Default)]
pub struct Company {
    pub is_given_by_person: bool,
    /// It is listed together with personal information.
    pub is_among_personal: bool,
}

/// Whose a thing is.
#[derive(Clone, Copy, PartialEq)]
enum Ownership {
    Unstated,
    Human,
    /// "The user's".
    Anyone,
    /// An organisation's or a system's.
    Body,
    Thing,
}

pub fn bare(word: &str) -> Phrase {
    Phrase { text: word.to_owned(), head: word.to_owned(), ..Phrase::default() }
}

/// Her messages, her clicks and her notes tell of her, unlike her money or her coat.
fn is_belonging(thing: &Mention) -> bool {
    let is_tangible = thing.kinds.is_empty() && wordnet::noun(&thing.head).is_some_and(|it| it.sort == Sort::Thing);
    !is_tangible
        && thing.acts.is_empty()
        && ![PERSONAL, TermId::PARTY, TermId::BARGAIN, TermId::TOPIC].into_iter().any(|term| thing.is(term))
        && thing.about.as_ref().is_some_and(|it| it.is(TermId::PERSON))
}

/// A word of another language may name anything. Without an article, a capital marks a product: "updates Zorblex".
fn is_opaque(phrase: &Phrase) -> bool {
    let head = phrase.text.split_whitespace().rfind(|word| word.to_lowercase().starts_with(&phrase.head));
    head.is_some_and(|word| {
        is_strange(word) && (word.starts_with(char::is_lowercase) || starts_with(phrase, &DEFINITE))
    })
}

impl Scene<'_> {
    pub fn things(&self, phrases: &[Phrase], is_given_by_person: bool) -> Mentions {
        let is_personal = |phrase: &&Phrase| {
            let named = self.dictionary.named(phrase);
            named.term.is_some_and(|term| {
                self.dictionary.is_kind_of(term, PERSONAL)
                    || self.dictionary.is_listed(term, TermId::OFTEN_PERSONAL) && self.is_plain(&named)
            })
        };
        let may_be_personal = |phrase: &&Phrase| {
            let named = self.dictionary.named(phrase);
            let is_field =
                |term| self.dictionary.is_listed(term, PERSONAL) && !self.dictionary.is_listed(term, TermId::CONTAINER);
            is_personal(phrase) || named.term.is_some_and(is_field) && self.is_plain(&named)
        };
        let is_among_personal = phrases.len() > 1
            && phrases.iter().any(|it| is_personal(&it))
            && phrases.iter().filter(may_be_personal).count() > 1;
        let company = Company { is_given_by_person, is_among_personal };
        phrases.iter().map(|phrase| Arc::new(self.party_or_thing(phrase, company))).collect()
    }

    /// A party where a thing can stand is still itself: to order a book is not to order the business.
    fn party_or_thing(&self, phrase: &Phrase, company: Company) -> Mention {
        let thing = self.thing(phrase, company);

        let is_pronoun = PERSON_PRONOUNS.contains(&phrase.head.as_str()) && phrase.head != "them";
        let is_unlisted_human = self.is_unlisted_human(phrase);
        if thing.is(TermId::PARTY) && thing.kind(TermId::DATA).is_none() || is_unlisted_human || is_pronoun {
            let party = self.party(phrase);
            let mut party = Mention { organisation: party.organisation.filter(|_| !thing.is(TermId::SYSTEM)), ..party };
            if is_unlisted_human {
                let question = (!self.takes_part(phrase)).then_some(TermId::PERSON);
                party.add(Kind { term: TermId::HUMAN, basis: Basis::WordNet, question });
            }
            return party;
        }
        thing
    }

    fn is_unlisted_human(&self, phrase: &Phrase) -> bool {
        wordnet::noun(&phrase.head).is_some_and(|entry| entry.sort == Sort::Human)
            && self.dictionary.named(phrase).term.is_none()
    }

    /// Whether the model has a party of this name.
    fn takes_part(&self, phrase: &Phrase) -> bool {
        let survey = &self.world.survey;
        let parties = [&survey.hosts, &survey.addressed, &survey.data_owners, &survey.pools, &survey.primary_actors];
        let name = name_of(phrase);
        parties.iter().any(|names| names.contains(&name))
    }

    pub fn thing(&self, phrase: &Phrase, company: Company) -> Mention {
        let text = phrase.to_string().to_lowercase();
        let refers_back = phrase.of.is_empty() && phrase.owner.is_none() && starts_with(phrase, &DEFINITE);
        let is_same = |earlier: &&Mention| phrase.modifiers.is_empty() || earlier.text.ends_with(&text);
        if let Some(earlier) = self.memory.thing(&phrase.head).filter(|_| refers_back).filter(is_same) {
            return earlier.clone();
        }
        // "Do Not Sell My Data" is a caption, and holds no data.
        if phrase.text.starts_with(QUOTES) && phrase.text.ends_with(QUOTES) && phrase.modifiers.len() > 2 {
            return Mention { name: text.clone(), text, ..Mention::default() };
        }
        let named = self.dictionary.named(phrase);
        let name = named.term.map_or(&phrase.head, |term| &self.dictionary.term(term).name).clone();
        let mut mention = Mention { text, name, head: phrase.head.clone(), ..Mention::default() };
        let qualifier = named.modifiers.split_last().map(|(head, modifiers)| Phrase {
            text: named.modifiers.join(" "),
            modifiers: modifiers.to_vec(),
            ..bare(head)
        });
        // WordNet has a human for many an adjective: "temporary", "senior".
        let qualifier =
            qualifier.filter(|it| !self.is_plain(&named) && (self.takes_part(it) || !self.is_unlisted_human(it)));
        let parts: Vec<_> = named.of.iter().map(|&part| part.clone()).collect();
        mention.topics = self.things(&parts, company.is_given_by_person);
        mention.topics.extend(qualifier.map(|it| Arc::new(self.party_or_thing(&it, Company::default()))));

        let owner = phrase.owner.as_deref().map(|owner| Arc::new(self.party(owner)));
        mention.owner = owner.clone().or_else(|| mention.topics.iter().find(|it| it.is(TermId::STAFF)).cloned());
        let ownership = self.settle_owner(&mut mention, owner, &named);
        if let Some(term) = self.dictionary.misspelt_term(phrase).filter(|&term| named.term != Some(term)) {
            self.add_guess(&mut mention, term, Basis::Spelling, ownership);
        }
        match named.term {
            Some(term) if !self.text.is_meant(self.dictionary, term) => {}
            Some(term) => self.add_listed(&mut mention, term, phrase, &named, ownership, company),
            None => self.add_unlisted(&mut mention, phrase, ownership, company),
        }
        self.add_contents(&mut mention, &named);
        self.add_sensitive_modifiers(&mut mention, &named);
        self.add_named_acts(&mut mention);
        // What she can have "a copy of" is data, whatever it is called.
        if phrase.head == "copy"
            && mention.topics.iter().any(|topic| topic.is(TermId::BELONGING) && !topic.is(TermId::MESSAGE))
        {
            self.add_term(&mut mention, PERSONAL);
        }
        if phrase.owner.is_some() && ownership == Ownership::Human && is_belonging(&mention) {
            mention.add(Kind { term: TermId::BELONGING, basis: Basis::Context, question: None });
        }
        mention
    }

    /// Whether the words before the term leave it as it is.
    fn is_plain(&self, named: &Named) -> bool {
        named.modifiers.iter().all(|word| self.dictionary.is_word_listed(word, TermId::NEUTRAL_WORD))
    }

    fn settle_owner(&self, mention: &mut Mention, owner: Option<Arc<Mention>>, named: &Named) -> Ownership {
        let is_staff = |it: &Mention| it.kinds.first().is_some_and(|kind| kind.term == TermId::STAFF);
        let is_human = |it: &&Arc<Mention>| it.is(TermId::HUMAN) || it.kind(TermId::PERSON).is_some() || is_staff(it);
        let of_topic = || mention.topics.iter().find_map(|topic| topic.about.clone().filter(|_| topic.is(PERSONAL)));
        mention.about = mention.topics.iter().chain(&owner).find(is_human).cloned().or_else(of_topic);
        let has_human_topic = mention.topics.iter().any(|it| is_human(&it));
        let is_of_thing =
            !named.of.is_empty() && !has_human_topic && mention.topics.iter().all(|it| it.about.is_none());
        match &mention.about {
            Some(_) if is_of_thing => Ownership::Thing,
            Some(human) if human.is(TermId::UNNAMED_PERSON) && !self.world.has_people() => Ownership::Anyone,
            Some(_) => Ownership::Human,
            None if mention.topics.iter().chain(&owner).any(|it| it.is(TermId::PARTY)) => Ownership::Body,
            None if named.of.is_empty() => Ownership::Unstated,
            None => Ownership::Thing,
        }
    }

    fn add_listed(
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
                (Link::IfPersonal, _) if is_bare && is_settled && is_often_personal && !is_listed(TermId::MESSAGE) => {
                    true
                }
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
                    is_volunteered && !is_listed(TermId::MESSAGE) && !is_listed(TermId::CONTAINER)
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

    fn add_unlisted(&self, mention: &mut Mention, phrase: &Phrase, ownership: Ownership, company: Company) {
        let sort = wordnet::noun(&phrase.head).map(|entry| entry.sort);
        let is_written_out = !phrase.proper && !phrase.text.contains(QUOTES);
        let is_given = company.is_given_by_person && ownership == Ownership::Unstated && is_written_out;
        let is_plausible = |&term: &TermId| {
            let may_be_personal = (is_given || ownership == Ownership::Human) && self.world.has_people();
            sort != Some(Sort::Thing) && (may_be_personal || !self.dictionary.is_kind_of(term, PERSONAL))
        };
        if let Some(term) = self.dictionary.related_term(&phrase.head).filter(is_plausible) {
            self.add_guess(mention, term, Basis::WordNet, ownership);
        }
        // What is a person's and cannot be touched may well be data about them, and so may what they enter.
        let is_worth_asking = match sort {
            None => ownership == Ownership::Human || is_given || ownership == Ownership::Unstated && is_opaque(phrase),
            Some(sort) => sort == Sort::Abstract && ownership == Ownership::Human,
        };
        if is_worth_asking && mention.kind(PERSONAL).is_none() && self.world.has_people() {
            self.add_guess(mention, PERSONAL, Basis::Context, ownership);
        }
    }

    fn add_guess(&self, mention: &mut Mention, term: TermId, basis: Basis, ownership: Ownership) {
        if self.dictionary.is_kind_of(term, TermId::PARTY) {
            return;
        }
        let holds =
            |reach: &Reach| reach.link.is_sure() || reach.link == Link::IfPersonal && ownership == Ownership::Human;
        for reach in self.dictionary.broader(term).iter().copied().filter(holds) {
            mention.add(Kind { term: reach.term, basis, question: Some(term) });
        }
    }

    /// A "biometric palm scan" is biometric data.
    fn add_sensitive_modifiers(&self, mention: &mut Mention, named: &Named) {
        let holds_data = named.term.is_some_and(|term| self.dictionary.is_listed(term, TermId::CONTAINER));
        let kinds = named.modifiers.iter().filter_map(|word| self.dictionary.term_with_key(&format!("{word} data")));
        for term in kinds.filter(|&term| holds_data && self.dictionary.is_kind_of(term, TermId::SENSITIVE)) {
            self.add_term(mention, term);
        }
    }

    /// A copy is what it is a copy of. A message passes for its topic, unless that is data or the message is an act.
    fn add_contents(&self, mention: &mut Mention, named: &Named) {
        let is_container = named.term.is_some_and(|term| self.dictionary.is_listed(term, TermId::CONTAINER));
        let is_act =
            mention.kinds.iter().any(|it| it.question.is_none() && self.dictionary.term(it.term).act.is_some());
        if !is_container && (is_act || !mention.is(TermId::MESSAGE)) {
            return;
        }
        for topic in mention.topics.clone() {
            let is_data = topic.kind(TermId::DATA).is_some();
            if topic.is(TermId::PARTY) && !is_data || is_data && !is_container {
                continue;
            }
            topic.kinds.iter().for_each(|&kind| mention.add(kind));
            mention.is_vague = if is_data { topic.is_vague } else { mention.is_vague };
            mention.about = mention.about.take().or_else(|| topic.about.clone());
        }
    }

    /// "The deletion of her account" names the act `erase`, with its object.
    pub fn add_named_acts(&self, mention: &mut Mention) {
        let certain = mention.kinds.iter().filter(|kind| kind.question.is_none());
        for (term, class) in certain.filter_map(|kind| Some((kind.term, self.dictionary.term(kind.term).act?))) {
            let mut cases = Cases::default();
            let is_object = |topic: &&Arc<Mention>| !topic.is(term) && !topic.kinds.is_empty();
            cases[Case::Object] = mention.topics.iter().filter(is_object).cloned().collect();
            let reason = tr!(
                "synonym: '{words}' names the act {act}",
                words = mention.text,
                act = self.dictionary.class(class).name
            );
            mention.acts.push(Sense { class, cases, grounds: Grounds::because(reason) });
        }
    }
}
