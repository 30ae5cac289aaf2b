//! Turns the phrases that name things into mentions: what each counts as, and how surely.

use std::sync::Arc;

use super::naming::{Named, QUOTES, is_indefinite, name_of, starts_with};
use super::scene::Scene;
use super::sense::{Basis, Cases, Grounds, Kind, Mention, Mentions, Sense};
use super::sides::PERSON_PRONOUNS;
use crate::language::{Form, Phrase, is_strange};
use crate::terms::dictionary::{Case, Link, Reach, TermId};
use crate::terms::wordnet::{self, Sort};

pub const PERSONAL: TermId = TermId::PERSONAL_INFORMATION;
pub const DEFINITE: [&str; 5] = ["the", "this", "these", "that", "those"];

/// What the rest of a clause tells about one of its things.
#[derive(Clone, Copy, Default)]
pub struct Company {
    pub is_given_by_person: bool,
    /// It is listed together with personal information.
    pub is_among_personal: bool,
    /// It is listed with other things, none of which could be personal.
    pub is_among_things: bool,
}

/// Whose a thing is.
#[derive(Clone, Copy, PartialEq)]
pub enum Ownership {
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
        let candidates = if phrases.len() > 1 { phrases.iter().filter(may_be_personal).count() } else { 0 };
        let is_among_personal = candidates > 1 && phrases.iter().any(|it| is_personal(&it));
        let company =
            Company { is_given_by_person, is_among_personal, is_among_things: phrases.len() > 1 && candidates <= 1 };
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
        // A terse style drops the article: "Clerk wipes file".
        let is_definite =
            starts_with(phrase, &DEFINITE) || self.wording.form == Form::Sentence && phrase.text == phrase.head;
        let refers_back = phrase.of.is_empty() && phrase.owner.is_none() && is_definite;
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
            // "His readings" are his data in a model where he asks to have them wiped.
            if self.world.survey.declared.is_claimed(phrase) && mention.kind(PERSONAL).is_some() {
                self.add_term(&mut mention, PERSONAL);
            }
        }
        mention
    }

    /// Whether the words before the term leave it as it is.
    pub fn is_plain(&self, named: &Named) -> bool {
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
            Some(sort) => sort == Sort::Abstract && ownership == Ownership::Human && !is_indefinite(phrase),
        };
        if is_worth_asking && mention.kind(PERSONAL).is_none() && self.world.has_people() {
            self.add_guess(mention, PERSONAL, Basis::Context, ownership);
        }
    }

    pub fn add_guess(&self, mention: &mut Mention, term: TermId, basis: Basis, ownership: Ownership) {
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
