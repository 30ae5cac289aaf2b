//! The persons in a model: which names are one person, and who is meant where the words name nobody.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::naming::name_of;
use super::nouns::bare;
use super::pools::partners;
use super::sides::{PERSON_PRONOUNS, is_outside};
use super::survey::{Survey, frames};
use crate::language::{Case, Phrase, Reading, Wording};
use crate::terms::dictionary::{Dictionary, TermId};
use crate::terms::spelling::key;

/// Stands in where a model names no person at all.
const ANYONE: &str = "person";

#[derive(Debug, Default)]
pub struct People {
    passages: FxHashMap<u32, Presence>,
    model: Presence,
    /// Some person is more than a "user": a customer, say.
    pub are_specific: bool,
    /// Persons who are known to be two, in both orders.
    distinct: FxHashSet<(String, String)>,
    /// Persons who are named by their tie to someone else.
    related: FxHashSet<String>,
    /// "The user" and the like, where they can only be the model's one other person.
    aliases: FxHashMap<String, String>,
}

#[derive(Debug, Default)]
struct Presence {
    /// Persons who act, who are addressed, and who are only spoken of.
    ranks: [Vec<String>; 3],
    staff_acts: bool,
}

/// The name that all mentions of a person share: "the affected former customers" are "customer".
pub fn person_name(dictionary: &Dictionary, phrase: &Phrase) -> String {
    let named = dictionary.named(phrase);
    let name = named.term.map_or(&phrase.head, |term| &dictionary.term(term).name);
    if is_outside(dictionary, phrase) { format!("other {name}") } else { name.clone() }
}

impl People {
    pub fn new(dictionary: &Dictionary, survey: &Survey, wordings: &[&Wording], readings: &[Reading]) -> Self {
        let mut people = Self::default();
        let mut sides: FxHashMap<(String, String), Vec<TermId>> = FxHashMap::default();
        for (wording, reading) in wordings.iter().zip(readings) {
            let passage = people.passages.entry(wording.passage).or_default();
            let mut in_step = Vec::new();
            for (rank, phrase) in ranked_phrases(survey, wording, reading) {
                let sides = sides
                    .entry((name_of(&phrase), phrase.head.clone()))
                    .or_insert_with(|| survey.sides(dictionary, &phrase));
                let is = |broad| dictionary.named(&phrase).term.is_some_and(|term| dictionary.is_kind_of(term, broad));
                passage.staff_acts |= rank == 0 && sides == &[TermId::BUSINESS] && is(TermId::STAFF);
                if sides != &[TermId::PERSON] || PERSON_PRONOUNS.contains(&phrase.head.as_str()) {
                    continue;
                }
                let name = person_name(dictionary, &phrase);
                if name.starts_with("other ") || is(TermId::RELATED_PERSON) {
                    people.related.insert(name.clone());
                }
                for known in [&mut passage.ranks[rank], &mut people.model.ranks[rank], &mut in_step] {
                    if !known.contains(&name) {
                        known.push(name.clone());
                    }
                }
            }
            people.distinct.extend(pairs(&in_step));
        }
        people.distinct.extend(people.passages.values().flat_map(|passage| pairs(&passage.ranks[0])));
        people.find_aliases(dictionary);
        people
    }

    fn find_aliases(&mut self, dictionary: &Dictionary) {
        let is_unnamed = |name: &&String| {
            let term = dictionary.term_with_key(&key(name));
            term.is_some_and(|term| term == TermId::PERSON || dictionary.is_kind_of(term, TermId::UNNAMED_PERSON))
        };
        let everyone = self.model.ranks.iter().flatten().unique().filter(|name| !self.related.contains(*name));
        let (unnamed, specific): (Vec<_>, Vec<_>) = everyone.partition(is_unnamed);
        self.are_specific = !specific.is_empty() || !self.related.is_empty();
        if let [only] = specific[..] {
            let same = unnamed.into_iter().filter(|name| self.may_be_one(name, only));
            self.aliases = same.map(|name| (name.clone(), only.clone())).collect();
        }
    }

    pub fn main_name(&self, name: String) -> String {
        self.aliases.get(&name).cloned().unwrap_or(name)
    }

    pub fn may_be_one(&self, one: &str, other: &str) -> bool {
        !self.related.contains(one)
            && !self.related.contains(other)
            && !self.distinct.contains(&(one.to_owned(), other.to_owned()))
    }

    /// Whom a step of this passage means when it names no person. Never empty.
    pub fn candidates(&self, passage: u32) -> Vec<String> {
        let ranks = self.passages.get(&passage).into_iter().chain([&self.model]).flat_map(|presence| &presence.ranks);
        let central = |names: &Vec<String>| {
            let central = names.iter().filter(|name| !self.related.contains(*name));
            Some(central.map(|name| self.main_name(name.clone())).unique().collect_vec()).filter(|it| !it.is_empty())
        };
        let anyone = || vec![self.model.ranks.iter().flatten().next().map_or(ANYONE, String::as_str).to_owned()];
        ranks.into_iter().find_map(central).unwrap_or_else(anyone)
    }

    pub fn are_in(&self, passage: u32) -> bool {
        self.passages.get(&passage).is_some_and(|presence| presence.ranks.iter().any(|names| !names.is_empty()))
    }

    /// Whether staff, and no person, are at the screen in this passage.
    pub fn is_run_by_staff(&self, passage: u32) -> bool {
        self.passages.get(&passage).is_some_and(|presence| presence.staff_acts && presence.ranks[0].is_empty())
    }
}

fn pairs(names: &[String]) -> impl Iterator<Item = (String, String)> {
    names.iter().cloned().cartesian_product(names.iter().cloned()).filter(|(one, other)| one != other)
}

/// The phrases of a step that may be persons, each with its index in `Presence::ranks`.
fn ranked_phrases(survey: &Survey, wording: &Wording, reading: &Reading) -> Vec<(usize, Phrase)> {
    let setting = &wording.setting;
    let drawn = setting.role.iter().chain(&setting.pool).map(|it| (0, it)).chain(partners(setting).map(|it| (1, it)));
    let mut found: Vec<_> = drawn.filter_map(|(rank, label)| Some((rank, survey.labels.get(label)?.clone()))).collect();
    for frame in frames(reading) {
        let is_main = reading.frames.iter().any(|main| std::ptr::eq(main, frame));
        for case in Case::PARTIES {
            let rank = usize::from(case != Case::Actor || !is_main);
            found.extend(frame.case(case).iter().map(|phrase| (rank, phrase.clone())));
        }
        for object in frame.case(Case::Object) {
            let spoken_of = [object].into_iter().chain(object.owner.as_deref()).chain(&object.of).cloned();
            let modifiers = object.modifiers.iter().map(|word| bare(word));
            found.extend(spoken_of.chain(modifiers).map(|phrase| (2, phrase)));
        }
    }
    found
}
