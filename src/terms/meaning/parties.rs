//! Turns the phrases that name parties into mentions.

use std::sync::Arc;

use super::naming::{is_indefinite, words_of};
use super::people::person_name;
use super::scene::{Memory, Scene};
use super::sense::{Basis, Kind, Mention, Origin};
use super::sides::{PERSON_PRONOUNS, is_outside};
use super::text::Text;
use crate::language::{Phrase, Wording, verb_lemma};
use crate::terms::dictionary::{Link, TermId, Trait};
use crate::terms::spelling::key;

impl Scene<'_> {
    /// A phrase that stands where a party can. What is no party there, such as a tray, is a place in the business.
    pub fn party(&self, phrase: &Phrase) -> Mention {
        // In "writes to the applicant explaining why", the participle is easily taken for the head.
        if let Some((noun, modifiers)) = phrase.modifiers.split_last().filter(|_| phrase.head.ends_with("ing"))
            && self.text.words.split_last().is_some_and(|(_, before)| before.contains(&phrase.head))
            && self
                .dictionary
                .class_called(&verb_lemma(&phrase.head))
                .is_some_and(|it| self.dictionary.class(it).has(Trait::Speech))
            && !self.dictionary.sides(self.dictionary.term_with_key(&key(noun))).is_empty()
        {
            return self.party(&Phrase { head: noun.clone(), modifiers: modifiers.to_vec(), ..phrase.clone() });
        }
        // "One of our nurses" is a nurse.
        if let ("one" | "someone" | "somebody" | "member", [whole]) = (phrase.head.as_str(), &phrase.of[..])
            && self.world.survey.sides(self.dictionary, whole) == [TermId::BUSINESS]
        {
            return self.party(whole);
        }
        let phrase = self.in_full(phrase);
        let sides = self.world.survey.sides(self.dictionary, phrase);
        if sides.is_empty() {
            let mut thing = self.thing(phrase, Default::default());
            self.put_on_sides(&mut thing, &[TermId::BUSINESS]);
            return Mention { organisation: Some(self.world.business()), ..thing };
        }
        let mut party = self.party_on(phrase, sides);
        if party.is(TermId::RECIPIENT) || party.is(TermId::SYSTEM) {
            self.world.survey.declared.countries_of(phrase).for_each(|country| self.add_term(&mut party, country));
        }
        if party.is(TermId::REACH_POINT) {
            party.about = phrase.owner.as_deref().map(|owner| Arc::new(self.party(owner)));
        }
        // The customer database is both a system and its customers' data.
        if party.is(TermId::SYSTEM) && !phrase.modifiers.is_empty() {
            let held = self.thing(phrase, Default::default());
            held.kinds.iter().filter(|_| held.is(TermId::PERSONAL_INFORMATION)).for_each(|&kind| party.add(kind));
        }
        party
    }

    fn party_on(&self, phrase: &Phrase, mut sides: Vec<TermId>) -> Mention {
        if PERSON_PRONOUNS.contains(&phrase.head.as_str()) && sides == [TermId::PERSON] {
            let name = self.world.people.candidates(self.wording.passage).swap_remove(0);
            return Mention { origin: Origin::Phrase, ..self.person(name) };
        }
        let text = phrase.modifiers.iter().chain([&phrase.head]).map(String::as_str).collect::<Vec<_>>().join(" ");
        let mut mention = Mention { name: text.clone(), text, ..Mention::default() };
        let named = self.dictionary.named(phrase);
        named.term.into_iter().for_each(|term| self.add_term(&mut mention, term));
        self.add_countries(&mut mention, &phrase.text);
        let answer = |side: TermId| self.world.answers.answer(&self.world.question(&mention.text, side));
        let decided = TermId::SIDES.into_iter().find(|&side| answer(side) == Some(true));
        if sides.len() > 1 {
            sides.retain(|&side| answer(side) != Some(false));
        }
        let sides = decided.map_or(sides, |side| vec![side]);
        self.put_on_sides(&mut mention, &sides);
        for kind in mention.kinds.iter_mut().filter(|kind| Some(kind.term) == decided) {
            kind.basis = Basis::SavedDecision;
        }
        match sides[..] {
            [TermId::BUSINESS] => mention.organisation = Some(self.world.business()),
            [TermId::PERSON] => {
                let holder = phrase.owner.as_deref().filter(|_| !self.is_human(phrase)).unwrap_or(phrase);
                mention.name = self.world.people.main_name(person_name(self.dictionary, holder));
            }
            [side] => {
                // The partner's server is the partner.
                let owner = phrase.owner.as_deref().filter(|it| self.world.survey.sides(self.dictionary, it) == [side]);
                if let Some(owner) = owner.map(|owner| self.party(owner)) {
                    owner.kinds.iter().for_each(|&kind| mention.add(kind));
                    mention.organisation = Some(owner.entity());
                }
            }
            _ => {}
        }
        mention
    }

    /// A party counts as the countries in its name.
    fn add_countries(&self, party: &mut Mention, name: &str) {
        let terms = Text::new(name).terms(self.dictionary).into_iter();
        terms.filter(|&term| self.dictionary.is_kind_of(term, TermId::COUNTRY)).for_each(|it| self.add_term(party, it));
    }

    fn is_human(&self, phrase: &Phrase) -> bool {
        self.dictionary.named(phrase).term.is_none_or(|term| self.dictionary.is_kind_of(term, TermId::HUMAN))
    }

    /// "The bureau" is the payroll bureau, if that is the only one and an outsider.
    fn in_full<'p>(&'p self, phrase: &'p Phrase) -> &'p Phrase {
        let survey = &self.world.survey;
        let is_outsider = |phrase: &Phrase| {
            survey
                .sides(self.dictionary, phrase)
                .first()
                .is_some_and(|&it| it != TermId::PERSON && it != TermId::BUSINESS)
        };
        let [head] = &words_of(phrase)[..] else { return phrase };
        if self.dictionary.term_with_key(head).is_some_and(|term| TermId::SIDES.contains(&term)) {
            return phrase;
        }
        // "A police officer" is brought in, and "the officer" follows.
        let is_brought_in = |full: &Phrase| {
            let is_staff = survey.primary_actors.contains(head) || survey.conduct.of(phrase) > 1;
            !is_staff && (is_indefinite(full) || is_outside(self.dictionary, full) && !survey.has_acts(head))
        };
        match survey.full_names.get(head).map(Vec::as_slice) {
            // "Her other doctor" is by its very name not "the doctor".
            Some([full]) if full.modifiers.iter().any(|word| word == "other") => phrase,
            Some([full]) if is_outsider(full) && (is_outsider(phrase) || is_brought_in(full)) => full,
            _ => phrase,
        }
    }

    /// Drops what the dictionary says for other sides, and adds what follows from these.
    fn put_on_sides(&self, mention: &mut Mention, sides: &[TermId]) {
        let reached: Vec<_> = sides.iter().map(|&side| self.dictionary.broader(side)).collect();
        let is_above = |side: TermId, term: TermId| self.dictionary.is_kind_of(side, term);
        let is_certain = |term| reached.iter().all(|side| side.iter().any(|it| it.term == term));
        mention.kinds.retain(|kind| {
            let own = self.dictionary.sides(Some(kind.term));
            if kind.question.is_some() {
                // Whether a vendor is also a processor matters only while it is an outsider.
                sides.iter().all(|&side| is_above(side, TermId::RECIPIENT)) || !is_above(kind.term, TermId::PARTY)
            } else if own.is_empty() {
                kind.term == TermId::HUMAN
                    || is_certain(kind.term)
                    || !TermId::SIDES.iter().any(|&it| is_above(it, kind.term))
            } else {
                sides.iter().all(|side| own.contains(side))
            }
        });
        for (&side, reached) in sides.iter().zip(&reached) {
            for reach in *reached {
                mention.add(Kind {
                    term: reach.term,
                    basis: Basis::Context,
                    question: if reach.link.is_sure() {
                        (!is_certain(reach.term)).then_some(side)
                    } else {
                        Some(reach.first)
                    },
                });
            }
        }
    }

    /// Adds a term that the mention certainly is, with what follows from it and what the dictionary holds possible.
    pub fn add_term(&self, mention: &mut Mention, term: TermId) {
        for reach in self.dictionary.broader(term).iter().filter(|reach| reach.link != Link::IfPersonal) {
            let question = (!reach.link.is_sure()).then_some(reach.first);
            mention.add(Kind { term: reach.term, basis: Basis::Dictionary(reach.link), question });
        }
    }

    pub fn person(&self, name: String) -> Mention {
        let mut mention = Mention { text: name.clone(), name, origin: Origin::Implied, ..Mention::default() };
        let term = self.dictionary.term_with_key(&key(&mention.name));
        term.into_iter().for_each(|term| self.add_term(&mut mention, term));
        self.put_on_sides(&mut mention, &[TermId::PERSON]);
        mention
    }

    /// Something that is known only as a term, such as "the business" or "a third party".
    pub fn implied(&self, term: TermId) -> Mention {
        let name = self.dictionary.term(term).name.clone();
        let mut mention = Mention { text: name.clone(), name, origin: Origin::Implied, ..Mention::default() };
        self.add_term(&mut mention, term);
        mention.is_vague = self.dictionary.is_listed(term, TermId::VAGUE_WORD);
        mention.organisation = mention.is(TermId::BUSINESS).then(|| self.world.business());
        mention
    }

    pub fn labelled_party(&self, label: &str) -> Option<Arc<Mention>> {
        let read = || {
            // A lane is the same party at each of its steps, whatever they say.
            let (wording, memory) = (Wording { text: label.to_owned(), ..self.wording.clone() }, Memory::default());
            let scene = Scene::new(self.world, &wording, &memory);
            let mut party = scene.party(self.world.survey.labels.get(label)?);
            if party.is(TermId::RECIPIENT) {
                scene.add_countries(&mut party, label);
            }
            Some(Arc::new(party))
        };
        self.world.labelled.get(label)?.get_or_init(read).clone()
    }

    /// Who does the step, by its lane, its pool or its column. A lane belongs to its pool, unless it is a person's.
    pub fn performer(&self) -> Option<Arc<Mention>> {
        let setting = &self.wording.setting;
        let role = setting.role.as_deref().and_then(|label| self.labelled_party(label));
        let Some(pool) = setting.pool.as_deref().and_then(|label| self.labelled_party(label)) else { return role };
        Some(match role {
            Some(role) if role.is(TermId::PERSON) || role.is(TermId::BUSINESS) && pool.is(TermId::BUSINESS) => role,
            Some(role) => {
                let organisation = Some(pool.entity());
                Arc::new(Mention { name: role.name.clone(), organisation, ..Mention::clone(&pool) })
            }
            None => pool,
        })
    }
}
