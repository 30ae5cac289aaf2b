//! Tells from what a party does whether it works for the business or is served by it.
//!
//! "You", "I", "the owner" and "the export worker" can be either. One who files records and writes to customers is the
//! business. One who consents, and whose address is asked for, is the person.

use rustc_hash::FxHashMap;

use super::naming::{is_indefinite, name_of};
use crate::language::{Case, Form, Frame, Phrase, Reading, Wording};
use crate::terms::dictionary::{Class, Dictionary, TermId, Trait};

/// The forms of each pronoun that a whole model can be told in.
const NARRATORS: [&[&str]; 3] = [&["you", "your", "yourself"], &["i", "me", "my", "myself"], &["they"]];
const OWN_THINGS: [&str; 5] = ["her", "his", "their", "she", "he"];
const WE: [&str; 3] = ["we", "us", "our"];
const GIVING: [&str; 4] = ["request", "send", "enter", "submit"];
/// What a person seldom does in a business's process.
const OFFICE_ACTS: [&str; 17] = [
    "store",
    "record",
    "check",
    "assess",
    "authenticate",
    "restrict",
    "encrypt",
    "anonymise",
    "analyse",
    "sell",
    "disclose",
    "charge",
    "refund",
    "close",
    "mark",
    "assign",
    "announce",
];

/// For each party, how far its acts are those of the business. A person's count below zero.
#[derive(Debug, Default)]
pub struct Conduct {
    scores: FxHashMap<String, i32>,
    highest: i32,
}

pub fn is_office_act(class: &Class) -> bool {
    OFFICE_ACTS.contains(&class.name.as_str())
}

/// The pronoun that the phrase is a form of, if a model can be told in it.
pub fn narrator(phrase: &Phrase) -> Option<&'static str> {
    let word = phrase.head.split(['\'', '’']).next()?;
    NARRATORS.iter().find(|forms| forms.contains(&word)).map(|forms| forms[0])
}

fn filed_name(phrase: &Phrase) -> String {
    narrator(phrase).map_or_else(|| name_of(phrase), str::to_owned)
}

impl Conduct {
    pub fn new(dictionary: &Dictionary, wordings: &[&Wording], readings: &[Reading]) -> Self {
        let mut conduct = Self::default();
        let steps = wordings
            .iter()
            .zip(readings)
            .filter(|(it, _)| matches!(it.form, Form::Sentence | Form::Activity | Form::Event));
        steps.flat_map(|(_, reading)| &reading.frames).for_each(|frame| conduct.note(dictionary, frame));
        Self { highest: conduct.scores.values().copied().max().unwrap_or(0), ..conduct }
    }

    pub fn of(&self, phrase: &Phrase) -> i32 {
        self.scores.get(&filed_name(phrase)).copied().unwrap_or(0)
    }

    /// Whether no party acts more like the business.
    pub fn is_foremost(&self, phrase: &Phrase) -> bool {
        self.of(phrase) >= self.highest
    }

    fn add(&mut self, phrase: &Phrase, weight: i32) {
        *self.scores.entry(filed_name(phrase)).or_default() += weight;
    }

    fn note(&mut self, dictionary: &Dictionary, frame: &Frame) {
        let term = |phrase: &Phrase| dictionary.named(phrase).term;
        let is = |phrase: &Phrase, broad| term(phrase).is_some_and(|term| dictionary.is_kind_of(term, broad));
        let is_ours = |it: &Phrase| WE.contains(&&*it.head) || dictionary.sides(term(it)) == [TermId::BUSINESS];
        let (objects, targets) = (frame.case(Case::Object), frame.case(Case::Target));
        for object in objects {
            let reached = term(object).map_or(&[][..], |term| dictionary.broader(term));
            let is_data = reached.iter().any(|it| it.term == TermId::PERSONAL_INFORMATION);
            object.owner.iter().filter(|_| is_data).for_each(|owner| self.add(owner, -1));
        }
        let Some(actor) = frame.case(Case::Actor).first() else { return };
        if WE.contains(&&*actor.head) {
            let addressed = targets.iter().chain(objects.iter().filter(|it| narrator(it).is_some()));
            return addressed.for_each(|it| self.add(it, -2));
        }
        if dictionary.sides(term(actor)) == [TermId::PERSON] {
            targets.iter().filter(|it| narrator(it).is_some()).for_each(|it| self.add(it, 2));
        }
        let class = dictionary.class_called(&frame.verb).map(|class| dictionary.class(class));
        let does = |names: &[&str]| class.is_some_and(|it| names.contains(&it.name.as_str()));
        let is_notice = |it: &Phrase| is(it, TermId::PRIVACY_NOTICE);
        let is_right = |it: &Phrase| is(it, TermId::DATA_SUBJECT_REQUEST) && it.owner.is_none();
        let is_remedy =
            |it: &Phrase| is(it, TermId::ERASURE) || term(it).is_some_and(|it| dictionary.is_listed(it, TermId::WISH));
        if does(&["request"])
            && targets.is_empty()
            && (!is_ours(actor) || is_indefinite(actor))
            && objects.iter().any(is_remedy)
            || does(&["withdraw"]) && objects.iter().any(|it| is(it, TermId::CONSENT)) && !is_ours(actor)
        {
            return self.add(actor, -2);
        }
        if does(&["get", "read"]) && objects.iter().any(is_notice) || does(&["submit"]) && objects.iter().any(is_right)
        {
            return self.add(actor, -2);
        }
        if objects.iter().any(is_notice) && !targets.is_empty() {
            targets.iter().for_each(|it| self.add(it, -2));
            return self.add(actor, 2);
        }
        // "Anna asks to have her data erased", where nothing else says who "her" is.
        let inner = frame.complement.iter().flat_map(|it| it.case(Case::Object));
        let inner = inner.chain(frame.case(Case::Purpose).iter().chain(objects).flat_map(|it| &it.of));
        let is_own = |it: &Phrase| {
            it.owner.as_ref().is_some_and(|owner| OWN_THINGS.contains(&&*owner.head) || owner.head == actor.head)
        };
        let speaks_of_own = does(&GIVING) && inner.chain(objects.iter().filter(|_| frame.verb != "ask")).any(is_own);
        let owners = objects.iter().filter_map(|object| object.owner.as_deref());
        let mut others = objects.iter().chain(targets).chain(owners).filter(|it| filed_name(it) != filed_name(actor));
        let serves = !is(actor, TermId::RELATED_PERSON)
            && others.any(|it| is(it, TermId::PERSON) && !is(it, TermId::RELATED_PERSON));
        let is_persons = |class: &Class| class.usually.contains(&(Case::Actor, TermId::PERSON));
        let weight = match class {
            _ if targets.iter().any(|it| WE.contains(&&*it.head)) => i32::from(serves) - 2,
            _ if serves => 2,
            Some(class) if is_office_act(class) || targets.iter().any(|it| is(it, TermId::RECIPIENT)) => 1,
            _ if speaks_of_own => -1,
            Some(class) if is_persons(class) && class.has(Trait::Reply) => -1,
            _ if objects.iter().any(|it| WE.contains(&&*it.head)) => -2,
            _ if objects.iter().any(|it| is(it, TermId::CONSENT)) && !is_ours(actor) => {
                -i32::from(does(&["send", "refuse", "sign"]))
            }
            _ => 0,
        };
        self.add(actor, weight);
    }
}
