//! A first look over the whole model: who acts, who is addressed, and which terms occur.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Cast;
use super::conduct::{Conduct, narrator};
use super::declared::Declared;
use super::naming::{is_indefinite, name_of, starts_with, words_of};
use super::pools::{is_claim, partners, things, without_place};
use super::sides::is_outside;
use super::text::Text;
use crate::language::{self, Case, Frame, Phrase, Reading, Wording, noun_phrase};
use crate::terms::dictionary::{Dictionary, Link, TermId};

/// A few are enough to know that a head noun alone is ambiguous.
const MOST_FULL_NAMES: usize = 3;
/// The conduct at which even "the volunteer" is staff.
const PLAINLY_STAFF: i32 = 4;

/// Parties are filed under `name_of` their phrase.
#[derive(Debug, Default)]
pub struct Survey {
    /// Every term that the model names or hints at, with all that it is a kind of.
    pub mentioned: FxHashSet<TermId>,
    /// The terms that only its cues bring up.
    pub cued: FxHashSet<TermId>,
    /// The terms whose doubtful words are certain here, given what else the model speaks of.
    pub settled: FxHashSet<TermId>,
    /// The model calls the business "we".
    pub says_we: bool,
    /// It says "personal data" or "data subject", if only within a longer name.
    pub says_personal: bool,
    pub conduct: Conduct,
    /// The sides that the model's own words give to parties.
    pub declared: Declared,
    /// Those who are given, or who supply, the data of some other party.
    pub handlers: FxHashSet<String>,
    /// Those who come on the scene as strangers: "A recruiter asks".
    pub newcomers: FxHashSet<String>,
    /// Those to whom the business gives personal data.
    pub receivers: FxHashSet<String>,
    /// How many acts each party has, with all staff and systems filed under the empty name.
    acts: FxHashMap<String, usize>,
    /// Those whom a person turns to.
    approached: FxHashSet<String>,
    /// Some party can only be the business's own organisation: "the shop".
    names_itself: bool,
    /// Those who act, and those whom a person turns to.
    pub hosts: FxHashSet<String>,
    /// Those whom the business gives to or takes from.
    pub addressed: FxHashSet<String>,
    /// Those who have data of their own: "the singer's surname".
    pub data_owners: FxHashSet<String>,
    /// The pools from which a request about personal data arrives, if no pool is plainly a person's.
    pub claimants: FxHashSet<String>,
    pub primary_actors: FxHashSet<String>,
    pub other_actors: FxHashSet<String>,
    pub lanes: FxHashSet<String>,
    pub pools: FxHashSet<String>,
    /// The names of the business and its systems, as written and as words.
    pub own_names: Vec<(String, Vec<String>)>,
    /// For each head noun, the longer names of parties that end in it.
    pub full_names: FxHashMap<String, Vec<Phrase>>,
    /// Some party is a person and cannot be staff.
    pub serves_someone: bool,
    /// "The user" adds, changes or deletes other people, and so works for the business.
    pub user_is_operator: bool,
    /// The parse of each name in the cast and the settings.
    pub labels: FxHashMap<String, Phrase>,
}

/// Every frame of a reading, at any depth.
pub fn frames(reading: &Reading) -> Vec<&Frame> {
    let subordinate = reading.subordinate.iter().map(|clause| &clause.frame);
    let mut all: Vec<_> =
        reading.frames.iter().chain(&reading.states).chain(&reading.named).chain(subordinate).collect();
    let mut at = 0;
    while let Some(&frame) = all.get(at) {
        all.extend(&frame.complement);
        at += 1;
    }
    all
}

impl Dictionary {
    /// The sides that the dictionary puts a term on.
    pub(super) fn sides(&self, term: Option<TermId>) -> Vec<TermId> {
        let reached = term.map(|term| self.broader(term)).unwrap_or_default();
        let is_reached = |side: &TermId| reached.iter().any(|it| it.term == *side && it.link <= Link::KindOf);
        TermId::SIDES.into_iter().filter(is_reached).collect()
    }
}

impl Survey {
    pub fn new(dictionary: &Dictionary, wordings: &[&Wording], readings: &[Reading], cast: &Cast) -> Self {
        let mut survey = Self {
            conduct: Conduct::new(dictionary, wordings, readings),
            declared: Declared::new(dictionary, readings),
            ..Self::default()
        };
        let settings = || wordings.iter().map(|wording| &wording.setting);
        let declared = [&cast.systems, &cast.primary_actors, &cast.other_actors].into_iter().flatten();
        let drawn = settings().flat_map(|it| it.role.iter().chain(&it.pool).chain(partners(it)).chain(things(it)));
        let labels: Vec<_> = declared.chain(drawn).unique().collect();
        survey.labels = labels
            .iter()
            .filter_map(|&label| Some((label.clone(), noun_phrase(without_place(dictionary, label))?)))
            .collect();

        survey.primary_actors = survey.names(&cast.primary_actors);
        survey.other_actors = survey.names(&cast.other_actors);
        survey.lanes = survey.names(settings().filter(|it| it.pool.is_some()).flat_map(|it| &it.role));
        survey.pools = survey.names(settings().flat_map(|it| it.pool.iter().chain(partners(it))));
        survey.hosts = survey.names(settings().flat_map(|it| &it.role));
        let own = cast.systems.iter().chain(survey.home_pool(dictionary, wordings));
        survey.own_names = own.map(|name| (name.clone(), Text::new(without_place(dictionary, name)).keys)).collect();

        let questions = wordings.iter().filter_map(|wording| match &wording.form {
            language::Form::Answer { question } => Some(question),
            _ => None,
        });
        let texts = wordings.iter().map(|wording| &wording.text).chain(questions).chain(labels);
        let texts = texts.unique().map(|text| Text::new(text)).collect_vec();
        let with_broader = |terms: Vec<TermId>| {
            let reached = terms.into_iter().unique().flat_map(|term| dictionary.broader(term));
            reached.filter(|it| it.link.is_sure()).map(|it| it.term).collect()
        };
        survey.mentioned = with_broader(texts.iter().flat_map(|text| text.terms(dictionary)).collect());
        let topics = texts.iter().flat_map(|text| text.topics(dictionary, 0..text.words.len()));
        survey.cued = with_broader(topics.map(|(term, _)| term).collect());
        let mut pairs = texts.iter().flat_map(|text| text.keys.iter().map(String::as_str).tuple_windows());
        survey.says_personal = pairs.any(|pair| matches!(pair, ("personal", "data") | ("data", "subject")));
        survey.says_we = texts.iter().any(|text| text.has_any(&["we"]));
        let hinted = dictionary.hints.iter().filter(|(hint, _)| survey.mentioned.contains(hint));
        let hinted: Vec<_> = hinted.flat_map(|&(_, term)| dictionary.broader(term)).collect();
        let narrower = hinted.iter().filter(|it| it.term != TermId::PERSONAL_INFORMATION);
        survey.mentioned.extend(narrower.map(|it| it.term));

        for (wording, reading) in wordings.iter().zip(readings) {
            frames(reading).into_iter().for_each(|frame| survey.note_frame(dictionary, frame, wording));
        }
        let is_served = |phrase: &Phrase| is_only_person(dictionary, phrase);
        survey.serves_someone |= survey.labels.values().any(is_served);
        // A cue is a weak sign, and a long model of anything has some.
        let has_people = survey.serves_someone || survey.says_personal;
        let is_brought_up = |term| survey.mentioned.contains(term) || has_people && survey.cued.contains(term);
        survey.settled = dictionary.settlers.iter().filter(|(by, _)| is_brought_up(by)).map(|it| it.1).collect();
        if !settings().flat_map(partners).filter_map(|pool| survey.labels.get(pool)).any(is_served) {
            let claims = wordings.iter().filter(|it| !it.setting.senders.is_empty() && is_claim(dictionary, it));
            survey.claimants = survey.names(claims.flat_map(|it| &it.setting.senders));
        }
        survey
    }

    fn names<'a>(&self, labels: impl IntoIterator<Item = &'a String>) -> FxHashSet<String> {
        labels.into_iter().unique().filter_map(|label| self.labels.get(label)).map(name_of).collect()
    }

    /// Whether a word that could be the business or an outsider, such as "the bank", is the business here.
    pub fn is_at_home(&self, name: &str) -> bool {
        let acts = |name: &str| self.acts.get(name).copied().unwrap_or(0);
        !self.names_itself && (self.approached.contains(name) || acts(name) > acts(""))
    }

    /// Whether the party's acts show it to be the business, where its name leaves that open.
    pub fn works_here(&self, dictionary: &Dictionary, phrase: &Phrase) -> bool {
        let conduct = self.conduct.of(phrase);
        if conduct <= 0 || narrator(phrase).is_some() {
            return conduct > 0;
        }
        let (name, term) = (name_of(phrase), dictionary.named(phrase).term);
        let is_apart = self.pools.contains(&name) || self.other_actors.contains(&name);
        match dictionary.sides(term)[..] {
            [] => term.is_none_or(|term| dictionary.broader(term).len() == 1) && !is_apart,
            [TermId::PERSON] => conduct >= PLAINLY_STAFF && phrase.head != "user",
            [TermId::PERSON, ..] => true,
            // The landlord or the photographer who runs the whole process.
            [.., TermId::THIRD_PARTY | TermId::AUTHORITY] => {
                conduct >= PLAINLY_STAFF && !is_apart && self.conduct.is_foremost(phrase)
            }
            _ => false,
        }
    }

    pub fn has_acts(&self, name: &str) -> bool {
        self.acts.contains_key(name)
    }

    fn note_frame(&mut self, dictionary: &Dictionary, frame: &Frame, wording: &Wording) {
        let actor = frame.case(Case::Actor).first();
        let actor = actor.or_else(|| self.labels.get(wording.setting.role.as_ref()?));
        let sides = actor.map(|actor| dictionary.sides(dictionary.named(actor).term));
        let works_here = actor.is_some_and(|it| self.works_here(dictionary, it));
        let sides = if works_here { Some(vec![TermId::BUSINESS]) } else { sides };
        let is_by_person = sides.as_ref().is_some_and(|sides| sides == &[TermId::PERSON]);
        self.user_is_operator |= actor.is_some_and(|actor| actor.head == "user") && manages_people(dictionary, frame);
        // "A firm" that turns to the hospital does not make the hospital an outsider.
        let is_some_firm = |actor: &Phrase| {
            let term = dictionary.named(actor).term;
            is_indefinite(actor) && term.is_some_and(|term| dictionary.is_kind_of(term, TermId::ORGANISATION))
        };
        let is_by_business = sides.is_none_or(|sides| sides == [TermId::BUSINESS])
            || actor.is_some_and(|it| it.proper || it.head == "we");
        let is_by_business = is_by_business && !actor.is_some_and(is_some_firm);
        for case in Case::PARTIES {
            for phrase in frame.case(case) {
                if case == Case::Actor || is_by_person {
                    self.hosts.insert(name_of(phrase));
                    self.newcomers.extend((case == Case::Actor && is_indefinite(phrase)).then(|| name_of(phrase)));
                } else if is_by_business {
                    let gives_data =
                        case == Case::Target && frame.case(Case::Object).iter().any(|it| is_personal(dictionary, it));
                    self.receivers.extend(gives_data.then(|| name_of(phrase)));
                    self.addressed.insert(name_of(phrase));
                    let is_data_of_another = |data: &Phrase| is_data_of_another(dictionary, data, phrase);
                    self.handlers
                        .extend(frame.case(Case::Object).iter().any(is_data_of_another).then(|| name_of(phrase)));
                }
                self.serves_someone |= is_only_person(dictionary, phrase);
                let named = dictionary.named(phrase);
                let is_own = dictionary.sides(named.term) == [TermId::BUSINESS];
                let is_organisation = named.term.is_some_and(|term| dictionary.is_kind_of(term, TermId::ORGANISATION));
                self.names_itself |= is_own && is_organisation && named.modifiers.is_empty() && !is_indefinite(phrase);
                if case == Case::Actor {
                    *self.acts.entry(if is_own { String::new() } else { name_of(phrase) }).or_default() += 1;
                } else if is_by_person {
                    self.approached.insert(name_of(phrase));
                }
                self.note_full_name(phrase);
            }
        }
        let is_firm = |phrase: &&Phrase| dictionary.is_word_listed(&phrase.head, TermId::FIRM);
        frame.case(Case::Object).iter().filter(is_firm).for_each(|phrase| self.note_full_name(phrase));
        let owners = frame.cases.values().flatten().filter_map(|phrase| phrase.owner.as_deref());
        owners.filter(|owner| is_outside(dictionary, owner)).for_each(|owner| self.note_full_name(owner));
        for phrase in frame.case(Case::Object).iter().chain(frame.case(Case::Actor)) {
            let Some(owner) = phrase.owner.as_deref().filter(|_| !starts_with(phrase, &["its"])) else {
                continue;
            };
            self.serves_someone |= is_only_person(dictionary, owner);
            let reached = dictionary.named(phrase).term.map(|term| dictionary.broader(term)).unwrap_or_default();
            if reached.iter().any(|it| it.term == TermId::PERSONAL_INFORMATION) {
                self.data_owners.insert(name_of(owner));
            }
        }
    }

    fn note_full_name(&mut self, phrase: &Phrase) {
        if let [_, .., head] = &words_of(phrase)[..] {
            let known = self.full_names.entry(head.clone()).or_default();
            if known.len() < MOST_FULL_NAMES && known.iter().all(|other| name_of(other) != name_of(phrase)) {
                known.push(phrase.clone());
            }
        }
    }

    /// Whether the words are a name of the business, or part of one: "the bank" in the model of Tidewater Bank.
    pub fn is_own_name(&self, words: &[String]) -> bool {
        !words.is_empty() && self.own_names.iter().any(|(_, own)| words.iter().all(|word| own.contains(word)))
    }
}

/// "The debtor's address", or "the names and numbers", as against the party's own.
fn is_data_of_another(dictionary: &Dictionary, data: &Phrase, party: &Phrase) -> bool {
    let is_of_others = match &data.owner {
        Some(owner) => owner.head != party.head && is_only_person(dictionary, owner),
        None => data.text.ends_with('s') && !party.text.ends_with('s'),
    };
    is_of_others && is_personal(dictionary, data)
}

fn is_personal(dictionary: &Dictionary, data: &Phrase) -> bool {
    let reached = dictionary.named(data).term.map_or(&[][..], |term| dictionary.broader(term));
    reached.iter().any(|it| it.term == TermId::PERSONAL_INFORMATION && it.link != Link::Maybe)
}

/// "Adds a patient", "requests to delete a person".
fn manages_people(dictionary: &Dictionary, frame: &Frame) -> bool {
    let class = dictionary.class_called(&frame.verb).map(|class| dictionary.class(class).name.as_str());
    let is_managed = |phrase: &Phrase| {
        let is_related = |term| dictionary.is_kind_of(term, TermId::RELATED_PERSON);
        phrase.owner.is_none()
            && is_only_person(dictionary, phrase)
            && !dictionary.named(phrase).term.is_some_and(is_related)
    };
    matches!(class, Some("add" | "erase" | "change")) && frame.case(Case::Object).iter().any(is_managed)
        || frame.complement.iter().any(|inner| manages_people(dictionary, inner))
}

fn is_only_person(dictionary: &Dictionary, phrase: &Phrase) -> bool {
    let term = dictionary.named(phrase).term;
    dictionary.sides(term) == [TermId::PERSON]
        && !term.is_some_and(|term| dictionary.is_kind_of(term, TermId::UNNAMED_PERSON))
}
