//! Decides which side a party is on, from the dictionary and from how the model uses the word.

use super::conduct::narrator;
use super::naming::{Named, is_indefinite, name_of, starts_with, words_of};
use super::survey::Survey;
use crate::language::Phrase;
use crate::terms::dictionary::{Dictionary, TermId};
use crate::terms::wordnet::{self, Sort};

const PERSON: TermId = TermId::PERSON;
const BUSINESS: TermId = TermId::BUSINESS;
const THIRD_PARTY: TermId = TermId::THIRD_PARTY;
const PROCESSOR: TermId = TermId::PROCESSOR;

pub const OWN_PRONOUNS: [&str; 5] = ["we", "us", "our", "it", "its"];
pub const PERSON_PRONOUNS: [&str; 14] =
    ["she", "he", "s/he", "her", "him", "his", "they", "them", "their", "you", "your", "i", "me", "my"];

impl Survey {
    /// The sides that a phrase may be on, the likeliest first. One side is a certainty; none means that it is no party.
    pub fn sides(&self, dictionary: &Dictionary, phrase: &Phrase) -> Vec<TermId> {
        if OWN_PRONOUNS.contains(&phrase.head.as_str()) {
            return vec![BUSINESS];
        }
        // A lane called "HIM" is a department.
        if phrase.text.len() > 2
            && phrase.text == phrase.head.to_uppercase()
            && self.lanes.contains(&name_of(phrase))
            && PERSON_PRONOUNS.contains(&phrase.head.as_str())
        {
            return vec![BUSINESS];
        }
        if narrator(phrase).is_some() && self.conduct.of(phrase) > 0 {
            return vec![BUSINESS];
        }
        if PERSON_PRONOUNS.contains(&phrase.head.as_str()) {
            return vec![PERSON];
        }
        let name = name_of(phrase);
        let named = dictionary.named(phrase);
        let listed = dictionary.sides(named.term);
        // What goes to "the wrong company" is not disclosed, but leaked.
        if !listed.is_empty() && !listed.contains(&PERSON) && named.modifiers.iter().any(|word| word == "wrong") {
            return vec![TermId::ATTACKER];
        }
        // "The affected drivers" are those whose data it is, whatever their trade.
        if named.modifiers.iter().any(|word| word == "affected") && is_human(phrase) && !listed.contains(&PROCESSOR) {
            return vec![PERSON];
        }
        let words = words_of(phrase);
        // "Customer" is not the business because "Customer Portal" is, but "Acme Contacts" is no group of people.
        let is_person = listed.contains(&PERSON) && !self.own_names.iter().any(|(_, own)| *own == words);
        let served = self.served(phrase, &listed);
        if !is_person && served.is_none() && self.is_own_name(&words) && !is_indefinite(phrase) {
            return vec![BUSINESS];
        }
        if let Some(side) = self.declared.side_of(phrase, &listed).or(served) {
            return vec![side];
        }
        if let Some(side) = self.side_of_firm(dictionary, phrase) {
            return vec![side];
        }
        if self.works_here(dictionary, phrase)
            && (!listed.is_empty() || !self.addressed.contains(&name) || self.conduct.of(phrase) > 1)
        {
            return vec![BUSINESS];
        }
        let is_spoken_of =
            self.data_owners.contains(&name) || self.addressed.contains(&name) || self.conduct.of(phrase) < 0;
        let sides = match listed[..] {
            [PERSON] if self.user_is_operator && phrase.head == "user" => vec![BUSINESS],
            [PERSON] if phrase.proper && !named.modifiers.is_empty() && self.hosts.contains(&name) => vec![BUSINESS],
            [PERSON] => listed,
            [PERSON, ..] if self.is_short_for_person(dictionary, phrase) => vec![PERSON],
            // The owner who runs the shop, unlike the owner of a dog.
            [PERSON, ..] if name == "owner" && !is_spoken_of => vec![BUSINESS],
            [PERSON, ..] => vec![if self.serves_someone { BUSINESS } else { PERSON }],
            _ if self.lanes.contains(&name) && !self.pools.contains(&name) => vec![BUSINESS],
            [BUSINESS, ..] => self.business_word(dictionary, phrase, &named, &listed),
            [] => self.unlisted(dictionary, phrase, &named),
            _ => listed,
        };
        let is_contracted = sides.first() == Some(&THIRD_PARTY) && self.is_contracted(dictionary, phrase, &named);
        if is_contracted { vec![PROCESSOR] } else { sides }
    }

    /// "The owner", where the cast has a "Dog owner".
    fn is_short_for_person(&self, dictionary: &Dictionary, phrase: &Phrase) -> bool {
        let is_person = |label: &Phrase| dictionary.sides(dictionary.named(label).term) == [PERSON];
        phrase.modifiers.is_empty() && self.labels.values().any(|label| label.head == phrase.head && is_person(label))
    }

    /// A courier or a seller who asks for her own data is the person, whatever such people usually are.
    fn served(&self, phrase: &Phrase, listed: &[TermId]) -> Option<TermId> {
        let is_human = is_human(phrase);
        let acts = self.hosts.contains(&name_of(phrase)) && !self.lanes.contains(&name_of(phrase));
        let is_outsider = !listed.contains(&TermId::AUTHORITY) && !listed.contains(&BUSINESS);
        if is_human && is_outsider && self.claimants.contains(&name_of(phrase)) {
            return Some(PERSON);
        }
        let is_served = self.conduct.of(phrase) < -i32::from(self.serves_someone);
        let is_alone = !self.serves_someone && self.conduct.of(phrase) < -1 && is_outsider;
        ((is_human && !listed.is_empty() || is_alone) && acts && is_served && listed.first() != Some(&PERSON))
            .then_some(PERSON)
    }

    /// A word for staff, a system or an organisation, which may be someone else's.
    fn business_word(&self, dictionary: &Dictionary, phrase: &Phrase, named: &Named, listed: &[TermId]) -> Vec<TermId> {
        let name = name_of(phrase);
        let is = |broad| named.term.is_some_and(|term| dictionary.is_kind_of(term, broad));
        if is_outside(dictionary, phrase) {
            return vec![THIRD_PARTY];
        }
        let owner = phrase.owner.as_deref().or(named.of.first().copied()).map(|owner| self.sides(dictionary, owner));
        match owner.as_deref() {
            Some([BUSINESS]) => return vec![BUSINESS],
            // Her browser is her; her bank is a third party; her adviser could be ours.
            Some([PERSON]) if is(TermId::SYSTEM) && !self.hosts.contains(&name) => return vec![BUSINESS],
            Some([PERSON]) if is(TermId::SYSTEM) => return vec![PERSON],
            Some([PERSON]) if listed.len() > 1 || is(TermId::ORGANISATION) => return vec![THIRD_PARTY],
            Some([PERSON]) => return vec![THIRD_PARTY, BUSINESS],
            Some(&[side]) => return vec![side],
            _ => {}
        }
        let is_apart =
            self.pools.contains(&name) || self.other_actors.contains(&name) && self.addressed.contains(&name);
        let is_addressed = self.addressed.contains(&name) && !self.primary_actors.contains(&name);
        if let [_, other, ..] = *listed {
            let is_host = (self.is_at_home(&name) || is(TermId::STAFF)) && !is_addressed && !is_apart;
            return vec![if is_host { BUSINESS } else { other }];
        }
        if is(TermId::ORGANISATION) {
            // "The removal company" that is given something, and never acts, is not "the company".
            let is_told_apart = self.says_we
                || self.handlers.contains(&name)
                || is_indefinite(phrase)
                || !named.modifiers.is_empty() && !self.has_acts(&name);
            // Nor is "a dealer" that hands something in, or the school that gives something to "us".
            let is_stranger = is_indefinite(phrase) && self.has_acts("") || self.says_we && self.conduct.of(phrase) < 0;
            return match (is_apart || is_stranger || is_addressed && is_told_apart, is_addressed) {
                (true, _) => vec![THIRD_PARTY],
                (_, true) => vec![THIRD_PARTY, BUSINESS],
                _ => vec![BUSINESS],
            };
        }
        if is(TermId::HUMAN) && !self.has_acts(&name) {
            // Technicians whose details are handled, in a model with no other person.
            if self.data_owners.contains(&name) && !self.serves_someone {
                return vec![PERSON];
            }
            // "A wedding planner" is hardly ours.
            if is_addressed && is_indefinite(phrase) && !named.modifiers.is_empty() {
                return vec![THIRD_PARTY, BUSINESS];
            }
        }
        // "A recruiter" who turns up and is then handed personal data may work for someone else.
        if is(TermId::HUMAN) && is_addressed && self.newcomers.contains(&name) && self.receivers.contains(&name) {
            return vec![BUSINESS, THIRD_PARTY];
        }
        // "The insurer's system" is clear, but "the supplier portal" may be ours.
        let qualifier = named.modifiers.last().filter(|word| !self.is_own_name(std::slice::from_ref(word)));
        match dictionary.sides(qualifier.and_then(|word| dictionary.term_with_key(word))).last() {
            Some(&side) if side != PERSON && side != BUSINESS && (is_addressed || is_apart) => vec![side, BUSINESS],
            _ => vec![BUSINESS],
        }
    }

    /// A word that the dictionary puts on no side.
    fn unlisted(&self, dictionary: &Dictionary, phrase: &Phrase, named: &Named) -> Vec<TermId> {
        let name = name_of(phrase);
        let is = |broad| named.term.is_some_and(|term| dictionary.is_kind_of(term, broad));
        if is(TermId::RECIPIENT) || is(TermId::COUNTRY) {
            return vec![THIRD_PARTY, PROCESSOR];
        }
        let is_declared = self.pools.contains(&name) || self.other_actors.contains(&name);
        let sort = wordnet::noun(&phrase.head).map(|entry| entry.sort).filter(|_| !phrase.proper);
        let acts_alone = self.hosts.contains(&name) && !self.addressed.contains(&name) && !is_declared;
        if is(TermId::PARTY) || named.term.is_none() && sort == Some(Sort::Human) {
            let seems_staff = dictionary.sides(dictionary.related_term(&phrase.head)) == [BUSINESS];
            let is_served =
                self.primary_actors.contains(&name) || self.hosts.contains(&name) || self.pools.contains(&name);
            let is_client =
                self.primary_actors.contains(&name) && self.addressed.contains(&name) || self.conduct.of(phrase) < 0;
            let is_person =
                is_served && (is_client || !self.serves_someone) && (!seems_staff || self.pools.contains(&name));
            return if self.data_owners.contains(&name) || is_person {
                vec![PERSON]
            } else if self.primary_actors.contains(&name) || acts_alone && seems_staff {
                vec![BUSINESS, PERSON]
            } else if is_outside(dictionary, phrase)
                || self.handlers.contains(&name) && self.serves_someone && !seems_staff
            {
                vec![THIRD_PARTY]
            } else {
                vec![THIRD_PARTY, PERSON, BUSINESS]
            };
        }
        let acts_as_person = self.conduct.of(phrase) < 0 && self.hosts.contains(&name) && !is_declared;
        if named.term.is_none() && (acts_as_person || sort.is_none() && self.data_owners.contains(&name)) {
            vec![PERSON]
        } else if acts_alone && named.term.is_none_or(|_| phrase.proper) {
            // What acts and is not human is the system, often under the product's name.
            vec![BUSINESS]
        } else if is_declared || named.term.is_none() && matches!(sort, None | Some(Sort::Group)) {
            let is_some_body =
                sort == Some(Sort::Group) && self.declared.is_stranger(phrase) && self.handlers.contains(&name);
            if is_outside(dictionary, phrase) || is_some_body && !self.mentioned.contains(&TermId::PROCESSING_CONTRACT)
            {
                return vec![THIRD_PARTY];
            }
            // An unknown name that is told of a breach may well be a regulator's.
            let authority = self.mentioned.contains(&TermId::DATA_BREACH).then_some(TermId::AUTHORITY);
            [THIRD_PARTY, PROCESSOR, BUSINESS].into_iter().chain(authority).collect()
        } else {
            Vec::new()
        }
    }
}

fn is_human(phrase: &Phrase) -> bool {
    wordnet::noun(&phrase.head).is_some_and(|entry| entry.sort == Sort::Human)
}

pub fn is_outside(dictionary: &Dictionary, phrase: &Phrase) -> bool {
    let named = dictionary.named(phrase);
    let pairs = named.modifiers.windows(2).map(|pair| pair.join(" "));
    starts_with(phrase, &["another"])
        || named
            .modifiers
            .iter()
            .cloned()
            .chain(pairs)
            .any(|word| dictionary.is_word_listed(&word, TermId::OUTSIDE_WORD))
}
