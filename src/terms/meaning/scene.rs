//! One step as it is being read, with what its passage has said so far.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sense::{Grounds, Mention, Mentions, Origin, Sense};
use super::steps::Step;
use super::text::Text;
use super::world::World;
use crate::language::{Form, Wording};
use crate::terms::Doubt;
use crate::terms::dictionary::{Case, ClassId, Dictionary, TermId};

pub struct Scene<'s> {
    pub world: &'s World<'s>,
    pub dictionary: &'s Dictionary,
    pub wording: &'s Wording,
    pub text: Text,
    pub memory: &'s Memory,
}

impl<'s> Scene<'s> {
    pub fn new(world: &'s World<'s>, wording: &'s Wording, memory: &'s Memory) -> Self {
        Self { world, dictionary: world.dictionary, wording, text: Text::new(&quote(wording)), memory }
    }

    /// Adds the doubt whether the step is an act of this class.
    pub fn doubting_act(&self, grounds: Grounds, class: ClassId) -> Option<Grounds> {
        let question = || {
            tr!(
                "Does '{step}' amount to the act '{act}'?",
                step = quote(self.wording),
                act = self.dictionary.class(class).name
            )
        };
        self.world.doubting(grounds, Doubt::new(question))
    }
}

/// A step's words, as questions quote them.
pub fn quote(wording: &Wording) -> String {
    let text = wording.text.trim_end_matches(['.', ':', ' ']);
    match &wording.form {
        Form::Answer { question } => format!("{question} {text}").trim().to_owned(),
        _ => text.to_owned(),
    }
}

/// What later steps of a passage can leave unsaid.
#[derive(Debug, Default)]
pub struct Memory {
    /// How many steps have been read.
    steps: usize,
    /// For each term, the last step that certainly had it as an object.
    seen: FxHashMap<TermId, usize>,
    /// What was last asked for by the business, and what by anyone else.
    asked: [Mentions; 2],
    /// For each head noun, the last object that had it.
    things: FxHashMap<String, Arc<Mention>>,
    /// The classes of the acts of activities, alone and with the name of each object.
    done: FxHashSet<(ClassId, Option<String>)>,
    /// The classes of the acts that are certainly done, and whether the business does them.
    certain: FxHashSet<(ClassId, bool)>,
    /// Who last handed over personal information.
    pub source: Mentions,
    /// The outside firm that was last named.
    pub outsider: Option<Arc<Mention>>,
    /// The authority that the business last wrote to.
    pub authority: Option<Arc<Mention>>,
    /// The topics of what the business last told a person.
    pub told: Mentions,
    /// The member of staff who last did a step.
    pub staff: Option<Arc<Mention>>,
    pub has_been_asked_by_person: bool,
    /// The last step was a person's.
    pub is_persons_turn: bool,
}

impl Memory {
    /// How many steps ago the term was last an object.
    pub fn steps_since(&self, term: TermId) -> Option<usize> {
        self.seen.get(&term).map(|step| self.steps - step)
    }

    /// What the other side last asked of this party.
    pub fn asked_of(&self, party: &Mention) -> &Mentions {
        &self.asked[usize::from(party.is(TermId::BUSINESS))]
    }

    pub fn asked_by_business(&self) -> &Mentions {
        &self.asked[0]
    }

    pub fn asked_of_business(&self) -> &Mentions {
        &self.asked[1]
    }

    /// What "the request" or "the pictures" refers back to.
    pub fn thing(&self, head: &str) -> Option<&Mention> {
        self.things.get(head).map(|thing| &**thing)
    }

    pub fn has_done(&self, sense: &Sense) -> bool {
        let object = sense.cases[Case::Object].first().filter(|it| !it.is_vague).map(|object| object.name.clone());
        self.done.contains(&(sense.class, object))
    }

    pub fn has_seen(&self, class: ClassId, by_business: bool) -> bool {
        self.certain.contains(&(class, by_business))
    }

    pub fn has_leaked(&self, dictionary: &Dictionary) -> bool {
        let leak = dictionary.term(TermId::DATA_BREACH).act;
        leak.is_some_and(|leak| self.has_seen(leak, true) || self.has_seen(leak, false))
    }

    pub fn note(&mut self, dictionary: &Dictionary, step: &Step) {
        let [request, get, notify, offer] =
            ["request", "get", "notify", "offer"].map(|verb| dictionary.class_called(verb));
        let mut is_first_request = true;
        for sense in step.senses().filter(|sense| sense.is_certain()) {
            let objects = &sense.cases[Case::Object];
            self.certain.insert((sense.class, sense.is_by_business()));
            let owned = objects.iter().flat_map(|it| &it.topics).filter(|it| it.is(TermId::PERSONAL_INFORMATION));
            let things = owned
                .chain(objects)
                .filter(|it| !it.head.is_empty() && it.kinds.iter().all(|kind| kind.term != TermId::PARTY));
            self.things.extend(things.map(|thing| (thing.head.clone(), thing.clone())));
            // What her details are copied onto holds them from then on.
            if let Some(data) = objects.iter().find(|object| object.is(TermId::PERSONAL_INFORMATION)) {
                let carriers = sense.cases[Case::Target].iter().filter(|target| !target.head.is_empty());
                let filled = |it: &Mention| Arc::new(Mention { text: it.text.clone(), ..Mention::clone(data) });
                self.things.extend(carriers.map(|carrier| (carrier.head.clone(), filled(carrier))));
            }
            if step.form == Form::Activity {
                let names = objects.iter().map(|object| Some(object.name.clone())).chain([None]);
                self.done.extend(names.map(|name| (sense.class, name)));
            }
            let kinds = objects.iter().flat_map(|object| &object.kinds).filter(|kind| kind.question.is_none());
            self.seen.extend(kinds.map(|kind| (kind.term, self.steps)));
            if Some(sense.class) == request {
                self.has_been_asked_by_person |= sense.cases[Case::Actor].iter().any(|it| it.is(TermId::PERSON));
                let asked = &mut self.asked[usize::from(!sense.is_by_business())];
                if std::mem::take(&mut is_first_request) {
                    asked.clear();
                }
                asked.extend(objects.iter().cloned());
            }
            if Some(sense.class) == notify && sense.is_by_business() && objects.iter().any(|it| it.is(TermId::TOPIC)) {
                self.told = objects.iter().filter(|it| it.is(TermId::TOPIC)).cloned().collect();
            }
            let offerers = &sense.cases[Case::Actor];
            if Some(sense.class) == offer
                && offerers.iter().any(|it| it.is(TermId::RECIPIENT))
                && objects.iter().any(|object| object.is(TermId::PERSONAL_INFORMATION))
            {
                self.source = offerers.clone();
            }
            let sources = &sense.cases[Case::Source];
            if Some(sense.class) == get
                && sense.is_by_business()
                && objects.iter().any(|object| object.is(TermId::PERSONAL_INFORMATION))
                && sources.iter().all(|source| source.origin != Origin::Implied)
            {
                self.source = sources.clone();
            }
        }
        let is_firm =
            |it: &&Arc<Mention>| it.origin == Origin::Phrase && it.is(TermId::RECIPIENT) && !it.is(TermId::AUTHORITY);
        if let Some(firm) = step.literal.iter().flat_map(Sense::mentions).filter(is_firm).last() {
            self.outsider = Some(firm.clone());
        }
        let addressees = step.literal.iter().filter(|it| it.is_by_business()).flat_map(|it| &it.cases[Case::Target]);
        if let Some(last) = addressees.rev().find(|it| it.doubt.is_none()).filter(|it| it.is(TermId::AUTHORITY)) {
            self.authority = Some(last.clone());
        }
        let actor = step.literal.last().and_then(|it| it.cases[Case::Actor].first());
        if let Some(actor) = actor.filter(|it| step.form == Form::Sentence && it.origin == Origin::Phrase) {
            self.is_persons_turn = actor.is(TermId::PERSON);
            if actor.is(TermId::BUSINESS) && actor.is(TermId::HUMAN) {
                self.staff = Some(actor.clone());
            }
        }
        self.steps += 1;
    }
}
