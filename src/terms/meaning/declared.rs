//! Parties whose side or country the model gives away: "The fitter is a separate firm", "sells the list to a marketer".

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::naming::{is_indefinite, name_of, starts_with};
use super::sides::{PERSON_PRONOUNS, is_outside};
use super::survey::frames;
use crate::language::{Case, Frame, Phrase, Reading};
use crate::terms::dictionary::{Dictionary, TermId};
use crate::terms::wordnet::{self, Sort};

#[derive(Debug, Default)]
pub struct Declared {
    /// What a party is said to be.
    said: FxHashMap<String, TermId>,
    /// Those to whom data is sold, or may go only with consent.
    takers: FxHashSet<String>,
    /// Where a party is said to be: "a supplier in Turkey".
    countries: FxHashMap<String, Vec<TermId>>,
    /// The head nouns of those who are brought in with "a": "an orchestra", "a trade fair organiser".
    strangers: FxHashSet<String>,
    /// The head nouns of what someone asks to have erased, corrected or left unused.
    claimed: FxHashSet<String>,
}

impl Declared {
    pub fn new(dictionary: &Dictionary, readings: &[Reading]) -> Self {
        let mut declared = Self::default();
        for reading in readings {
            declared.said.extend(reading.states.iter().filter_map(|state| statement(dictionary, state)));
            let processors = frames(reading).into_iter().flat_map(|frame| processors(dictionary, frame));
            declared.said.extend(processors.map(|party| (name_of(party), TermId::PROCESSOR)));
            let takers = frames(reading).into_iter().flat_map(|frame| takers(dictionary, frame));
            declared.takers.extend(takers.filter(|it| !starts_with(it, &["our"])).map(name_of));
            let phrases = frames(reading).into_iter().flat_map(|frame| frame.cases.values().flatten());
            declared.strangers.extend(phrases.filter(|it| is_indefinite(it)).map(|it| it.head.clone()));
            declared
                .claimed
                .extend(reading.frames.iter().flat_map(|frame| claims(dictionary, frame)).map(|it| it.head.clone()));
            for (party, country) in frames(reading).into_iter().filter_map(|frame| whereabouts(dictionary, frame)) {
                declared.countries.entry(name_of(party)).or_default().push(country);
            }
        }
        // "A supplier in Spain" and "a supplier in Chile" leave open where "the supplier" is.
        declared.countries.retain(|_, countries| countries.iter().all_equal());
        declared
    }

    pub fn is_stranger(&self, phrase: &Phrase) -> bool {
        self.strangers.contains(&phrase.head)
    }

    pub fn is_claimed(&self, phrase: &Phrase) -> bool {
        self.claimed.contains(&phrase.head)
    }

    pub fn countries_of(&self, phrase: &Phrase) -> impl Iterator<Item = TermId> {
        let is_known = !self.countries.is_empty() && !is_indefinite(phrase) && !starts_with(phrase, &["another"]);
        is_known.then(|| self.countries.get(&name_of(phrase))?.first().copied()).flatten().into_iter()
    }

    /// `listed` are the sides that the dictionary has for the phrase.
    pub fn side_of(&self, phrase: &Phrase, listed: &[TermId]) -> Option<TermId> {
        let is_open = listed.iter().all(|side| [TermId::BUSINESS, TermId::THIRD_PARTY].contains(side));
        let name = name_of(phrase);
        let as_taker = || (is_open && self.takers.contains(&name)).then_some(TermId::THIRD_PARTY);
        self.said.get(&name).copied().or_else(as_taker)
    }
}

fn statement(dictionary: &Dictionary, state: &Frame) -> Option<(String, TermId)> {
    let ([party], [kind]) = (state.case(Case::Actor), state.case(Case::Attribute)) else { return None };
    let side = match dictionary.sides(dictionary.named(kind).term)[..] {
        [TermId::BUSINESS] if is_outside(dictionary, kind) => TermId::THIRD_PARTY,
        [side] if side != TermId::BUSINESS => side,
        _ => return None,
    };
    // "The caller is a journalist" and "the customer is a processor" tell of a case, and not of a role.
    let is_person = dictionary.sides(dictionary.named(party).term) == [TermId::PERSON];
    let is_named = starts_with(party, &["the"]) || party.proper;
    (state.verb == "be" && !state.negated && is_named && !is_person).then(|| (name_of(party), side))
}

/// Whom the business picks or hires for a job, and a call centre or printer that signs a processing contract.
fn processors<'f>(dictionary: &Dictionary, frame: &'f Frame) -> Vec<&'f Phrase> {
    let term = |phrase: &Phrase| dictionary.named(phrase).term;
    let is = |phrase: &Phrase, broad| term(phrase).is_some_and(|it| dictionary.is_kind_of(it, broad));
    let seems_ours = |it: &&Phrase| {
        (is(it, TermId::DEPARTMENT) || dictionary.is_word_listed(&it.head, TermId::SERVICE_TRADE))
            && !starts_with(it, &["our"])
    };
    let objects = frame.case(Case::Object).iter();
    if objects.clone().any(|it| is(it, TermId::PROCESSING_CONTRACT)) {
        return [Case::Instrument, Case::Target]
            .into_iter()
            .flat_map(|case| frame.case(case))
            .filter(seems_ours)
            .collect();
    }
    let is_by_person = frame
        .case(Case::Actor)
        .iter()
        .any(|it| dictionary.sides(term(it)) == [TermId::PERSON] || PERSON_PRONOUNS.contains(&&*it.head));
    if !is_of(dictionary, frame, &["hire", "select"]) || is_by_person {
        return Vec::new();
    }
    let is_some_firm = |it: &Phrase| {
        let is_plain = !it.modifiers.is_empty()
            && dictionary.sides(term(it)) == [TermId::BUSINESS]
            && is(it, TermId::ORGANISATION);
        is(it, TermId::OUTSOURCED_WORK) || is_plain && dictionary.is_word_listed(&it.head, TermId::FIRM)
    };
    let as_processor = frame.case(Case::Attribute).iter().any(|it| is(it, TermId::PROCESSOR));
    objects.filter(|it| as_processor || is_indefinite(it) && is_some_firm(it)).collect()
}

fn claims<'f>(dictionary: &'f Dictionary, frame: &'f Frame) -> impl Iterator<Item = &'f Phrase> {
    let is_claim = move |inner: &&Frame| {
        is_of(dictionary, inner, &["erase", "correct", "restrict"])
            || inner.negated && is_of(dictionary, inner, &["use", "sell", "disclose"])
    };
    let is_request = is_of(dictionary, frame, &["request"]);
    frame
        .complement
        .iter()
        .filter(move |inner| is_request && is_claim(inner))
        .flat_map(|inner| inner.case(Case::Object))
}

fn is_of(dictionary: &Dictionary, frame: &Frame, classes: &[&str]) -> bool {
    dictionary.class_called(&frame.verb).is_some_and(|it| classes.contains(&dictionary.class(it).name.as_str()))
}

fn whereabouts<'f>(dictionary: &Dictionary, frame: &'f Frame) -> Option<(&'f Phrase, TermId)> {
    let term = |phrase: &Phrase, broad| dictionary.named(phrase).term.filter(|&it| dictionary.is_kind_of(it, broad));
    let country = frame.case(Case::Place).iter().find_map(|it| term(it, TermId::COUNTRY)).filter(|_| !frame.negated)?;
    let nearest = [Case::Target, Case::Source, Case::Instrument, Case::Object].into_iter();
    let mut phrases =
        nearest.chain((frame.verb == "be").then_some(Case::Actor)).flat_map(|case| frame.case(case).last());
    Some((phrases.find(|it| term(it, TermId::PARTY).is_some() || frame.case(Case::Target).contains(it))?, country))
}

fn takers<'f>(dictionary: &Dictionary, frame: &'f Frame) -> Vec<&'f Phrase> {
    let is = |frame: &Frame, classes: &[&str]| is_of(dictionary, frame, classes);
    let has_data = |frame: &Frame| {
        let terms = frame.case(Case::Object).iter().filter_map(|it| dictionary.named(it).term);
        terms.flat_map(|term| dictionary.broader(term)).any(|it| it.term == TermId::PERSONAL_INFORMATION)
    };
    let is_inner = |party: &Phrase| {
        let term = dictionary.named(party).term;
        term.is_some_and(|term| [TermId::SYSTEM, TermId::DEPARTMENT].iter().any(|&it| dictionary.is_kind_of(term, it)))
    };
    let is_consent =
        |it: &Phrase| dictionary.named(it).term.is_some_and(|it| dictionary.is_kind_of(it, TermId::CONSENT));
    let needs_leave = |inner: &Frame| {
        inner.possible && inner.question.is_some() && is(frame, &["request"])
            || frame.case(Case::Object).iter().any(is_consent)
    };
    let asked = frame.complement.iter().filter(|it| needs_leave(it));
    let asked = asked.filter(|it| is(it, &["send", "disclose", "sell"]) && has_data(it));
    let shared = frame
        .case(Case::Target)
        .iter()
        .filter(|it| is(frame, &["sell"]) || is(frame, &["disclose"]) && is_indefinite(it) && !it.modifiers.is_empty());
    // Nobody calls a part of their own firm "a lodge".
    let is_some_body = |it: &&Phrase| {
        let is_body = wordnet::noun(&it.head).is_some_and(|entry| entry.sort == Sort::Group);
        is(frame, &["send"]) && is_indefinite(it) && (is_body || whereabouts(dictionary, frame).is_some())
    };
    let shared = shared.chain(frame.case(Case::Target).iter().filter(is_some_body));
    let parties = shared
        .filter(|_| has_data(frame) || frame.case(Case::Object).iter().any(|it| it.head == "lead"))
        .chain(asked.flat_map(|it| it.case(Case::Target)));
    parties.filter(|it| !is_inner(it)).collect()
}
