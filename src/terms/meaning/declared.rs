//! Parties whose side the model gives away: "The fitter is a separate firm", "sells the list to a marketer".

use rustc_hash::FxHashMap;

use super::naming::{is_indefinite, name_of, starts_with};
use super::sides::is_outside;
use super::survey::frames;
use crate::language::{Case, Frame, Phrase, Reading};
use crate::terms::dictionary::{Dictionary, TermId};

#[derive(Debug, Default)]
pub struct Declared {
    /// What a party is said to be.
    said: FxHashMap<String, TermId>,
    /// Those to whom data is sold, or may go only with consent.
    takers: Vec<String>,
}

impl Declared {
    pub fn new(dictionary: &Dictionary, readings: &[Reading]) -> Self {
        let mut declared = Self::default();
        for reading in readings {
            declared.said.extend(reading.states.iter().filter_map(|state| statement(dictionary, state)));
            let takers = frames(reading).into_iter().flat_map(|frame| takers(dictionary, frame));
            declared.takers.extend(takers.filter(|it| !starts_with(it, &["our"])).map(name_of));
        }
        declared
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

fn takers<'f>(dictionary: &Dictionary, frame: &'f Frame) -> Vec<&'f Phrase> {
    let is = |frame: &Frame, classes: &[&str]| {
        dictionary.class_called(&frame.verb).is_some_and(|it| classes.contains(&dictionary.class(it).name.as_str()))
    };
    let has_data = |frame: &Frame| {
        let terms = frame.case(Case::Object).iter().filter_map(|it| dictionary.named(it).term);
        terms.flat_map(|term| dictionary.broader(term)).any(|it| it.term == TermId::PERSONAL_INFORMATION)
    };
    let is_inner = |party: &Phrase| {
        let term = dictionary.named(party).term;
        term.is_some_and(|term| [TermId::SYSTEM, TermId::DEPARTMENT].iter().any(|&it| dictionary.is_kind_of(term, it)))
    };
    let asked = frame.complement.iter().filter(|it| it.possible && it.question.is_some() && is(frame, &["request"]));
    let asked = asked.filter(|it| is(it, &["send", "disclose", "sell"]) && has_data(it));
    let shared = frame
        .case(Case::Target)
        .iter()
        .filter(|it| is(frame, &["sell"]) || is(frame, &["disclose"]) && is_indefinite(it) && !it.modifiers.is_empty());
    let parties = shared.filter(|_| has_data(frame)).chain(asked.flat_map(|it| it.case(Case::Target)));
    parties.filter(|it| !is_inner(it)).collect()
}
