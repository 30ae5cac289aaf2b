//! Steps that are no known act of some kind, but at which a careful reader would hesitate. They raise a question.

use std::sync::Arc;

use itertools::Itertools;

use super::nouns::{Ownership, bare};
use super::scene::Scene;
use super::sense::{Basis, Cases, Grounds, Mention, Origin, Sense};
use super::steps::{Act, Step};
use super::verbs::Clause;
use crate::language::{Form, Frame};
use crate::terms::dictionary::{Case, TermId, Trait};

/// Acts that have a breach as their object only once there is one.
const HANDLING: [&str; 7] = ["assess", "check", "contain", "report", "notify", "record", "detect"];
/// To change or approve the purpose is not to tell anyone of it.
const INWARD: [&str; 5] = ["change", "decide", "approve", "ignore", "assess"];
/// What a person can ask to have done to her data.
const REMEDIES: [&str; 3] = ["erase", "correct", "restrict"];

impl Scene<'_> {
    /// What is only said of a noun is not done, but "a tracker that sends it to an advertiser" is worth asking.
    pub fn disclosure_aside(&self, frame: &Frame) -> Option<Act> {
        frame.case(Case::Target).first()?;
        let has = |sense: &Sense, case: Case, term| sense.cases[case].iter().any(|it| it.is(term));
        let literal = self.literal_senses(&Clause::new(frame, None)).into_iter();
        let leaving =
            literal.filter(|it| has(it, Case::Object, TermId::DATA) && has(it, Case::Target, TermId::RECIPIENT));
        self.act(self.only_possible(leaving.collect()))
    }

    /// The business does something with personal data, and the step names an outside party with no known part in it.
    pub fn suspected_disclosure(&self, step: &Step) -> Option<Act> {
        if !matches!(step.form, Form::Sentence | Form::Activity) || !step.denied.is_empty() {
            return None;
        }
        let acts = || step.acts.iter().flat_map(|act| &act.literal);
        let own = acts().filter(|act| act.cases[Case::Actor].iter().any(|actor| actor.is(TermId::BUSINESS)));
        let objects = own.flat_map(|act| &act.cases[Case::Object]);
        let data = objects
            .filter(|it| it.origin == Origin::Phrase && it.is(TermId::PERSONAL_INFORMATION))
            .cloned()
            .collect_vec();
        data.first()?;

        let is_exchange = |sense: &Sense| {
            let class = self.dictionary.class(sense.class);
            sense.is_certain() && (class.has(Trait::Speech) || class.has(Trait::Crossing))
        };
        let mentions = acts().flat_map(Sense::mentions).flat_map(within).collect_vec();
        let circumstances =
            acts().flat_map(|act| [Case::Instrument, Case::Purpose, Case::Place].map(|case| &act.cases[case]));
        let bystanders =
            circumstances.flatten().filter(|it| it.is(TermId::RECIPIENT) && !step.senses().any(is_exchange));
        // The parse may have lost the party altogether.
        let is_other = |it: &Mention, term: TermId| {
            it.kind(term).is_none() && !it.name.ends_with(&self.dictionary.term(term).name)
        };
        let is_lost = |term: &TermId| self.is_led_to(*term) && mentions.iter().all(|it| is_other(it, *term));
        let lost = self.text.terms(self.dictionary).into_iter().filter(is_lost);
        let lost = lost.map(|term| Arc::new(self.party(&bare(&self.dictionary.term(term).name))));
        let lost = lost.filter(|party| party.is(TermId::RECIPIENT));

        let mut cases = Cases::default();
        cases[Case::Object] = data;
        cases[Case::Target] = bystanders.cloned().chain(lost).collect();
        cases[Case::Target].first()?;
        let class = self.dictionary.class_called("disclose")?;
        let grounds = Grounds::because(tr!("context: the step has both personal data and an outside party"));
        self.act(vec![Sense { class, cases, grounds: self.doubting_act(grounds, class)? }])
    }

    /// In a passage about personal data, whatever else goes to an outside firm may hold some: "the tapes".
    pub fn suspected_carrier(&self, step: &Step) -> Option<Act> {
        self.memory.steps_since(TermId::PERSONAL_INFORMATION)?;
        let class = self.dictionary.class_called("disclose")?;
        let is_outward = |it: &&Sense| {
            it.class == class
                && it.is_certain()
                && it.is_by_business()
                && it.cases[Case::Target].iter().any(|to| to.is(TermId::RECIPIENT) && to.doubt.is_none())
        };
        let mut sense = step.senses().find(is_outward)?.clone();
        let objects = &mut sense.cases[Case::Object];
        if objects.iter().any(|it| it.kind(TermId::DATA).is_some()) {
            return None;
        }
        let may_carry = |it: &Arc<Mention>| {
            let is_unknown = it.kinds.iter().all(|kind| kind.question.is_some() || kind.term == TermId::CONTAINER);
            is_unknown || it.is(TermId::DOCUMENT) && it.text.ends_with('s')
        };
        // A party has no head, and a product's name has a capital.
        let is_common_noun = |it: &Mention| {
            !it.head.is_empty() && (self.wording.form != Form::Sentence || self.wording.text.contains(&it.text))
        };
        objects.retain(|it| it.origin == Origin::Phrase && is_common_noun(it) && may_carry(it));
        for object in objects.iter_mut() {
            self.add_guess(Arc::make_mut(object), TermId::PERSONAL_INFORMATION, Basis::Context, Ownership::Unstated);
        }
        objects.first()?;
        Some(Act { literal: None, ..self.act(vec![sense])? })
    }

    /// What staff tell a relative or an outside party about the person, or about her data, may disclose it.
    pub fn suspected_indiscretion(&self, step: &Step) -> Option<Act> {
        let class = self.dictionary.class_called("disclose")?;
        let is_other = |it: &&Arc<Mention>| {
            it.origin == Origin::Phrase && (it.is(TermId::RELATED_PERSON) || it.is(TermId::THIRD_PARTY))
        };
        let is_telling = |it: &&Sense| Some(it.class) == self.dictionary.class_called("notify") && it.is_by_business();
        let told = step.acts.iter().flat_map(|act| &act.literal).find(is_telling)?;
        let is_hers = |it: &Arc<Mention>| {
            it.kind(TermId::PERSONAL_INFORMATION).is_some() || it.is(TermId::PERSON) && !it.is(TermId::RELATED_PERSON)
        };
        let mut said = told.cases[Case::Object].iter().filter(|it| it.origin == Origin::Content).flat_map(within);
        // A notice, or word of an erasure or a leak, is owed to them.
        let is_known = told.cases[Case::Object].iter().any(|it| it.is(TermId::TOPIC) || it.is(TermId::DATA));
        if is_known || self.text.has_any(&["many"]) || !said.any(|it| it.origin != Origin::Implied && is_hers(it)) {
            return None;
        }
        let mut cases = Cases::default();
        cases[Case::Object].push(Arc::new(self.implied(TermId::PERSONAL_INFORMATION)));
        cases[Case::Target] = told.cases[Case::Target].iter().filter(is_other).cloned().collect();
        cases[Case::Target].first()?;
        let grounds = Grounds::because(tr!("context: the step has both personal data and an outside party"));
        Some(Act {
            literal: None,
            ..self.act(vec![Sense { class, cases, grounds: self.doubting_act(grounds, class)? }])?
        })
    }

    /// After a request, a change, or an unknown verb that is done to the person or her data, may be what she asked for.
    pub fn suspected_compliance(&self, step: &Step) -> Option<Act> {
        let name = |sense: &Sense| self.dictionary.class(sense.class).name.as_str();
        let is_hers = |it: &Arc<Mention>| [TermId::PERSON, TermId::DATA, TermId::BELONGING].iter().any(|&t| it.is(t));
        let is_paperwork = |it: &Arc<Mention>| {
            it.kind(TermId::DATA).is_none() && [TermId::SYSTEM, TermId::PAPERWORK].iter().any(|&term| it.is(term))
        };
        let mut said = step.acts.iter().flat_map(|act| &act.literal).filter(|it| it.is_by_business());
        let class = said.find_map(|said| {
            let is_unknown = name(said) == "unknown" && said.cases[Case::Object].iter().any(is_hers);
            let may_meet = |asked: &&Sense| match (name(asked), name(said)) {
                ("correct", "change" | "correct") => !said.cases[Case::Object].iter().any(is_paperwork),
                (asked, _) => is_unknown && REMEDIES.contains(&asked),
            };
            let mut asked = self.memory.asked_of(&said.cases[Case::Actor][0]).iter().flat_map(|request| &request.acts);
            Some(asked.find(may_meet)?.class)
        })?;
        let is_done = |it: &Sense| {
            it.class == class && it.is_certain() && it.cases[Case::Object].iter().any(|it| it.is(TermId::DATA))
        };
        if step.senses().any(is_done) {
            return None;
        }
        let mut cases = Cases::default();
        cases[Case::Object].push(Arc::new(self.implied(TermId::PERSONAL_INFORMATION)));
        let grounds = Grounds::because(tr!("context: the person has asked for it"));
        let act = self.act(vec![Sense { class, cases, grounds: self.doubting_act(grounds, class)? }])?;
        Some(Act { literal: None, ..act })
    }

    /// A step whose words bring up a topic may be an act on that topic, whatever its verb. The rewrites of `touch on`
    /// say which. Nothing is suspected that the step or its passage already certainly does.
    pub fn suspected_by_topic(&self, step: &Step) -> Option<Act> {
        if !matches!(step.form, Form::Sentence | Form::Activity | Form::Event | Form::Condition) {
            return None;
        }
        let said = step.acts.iter().find_map(|act| act.literal.as_ref()).filter(|_| step.denied.is_empty())?;
        if said.is_certain()
            && said.is_by_business()
            && INWARD.contains(&self.dictionary.class(said.class).name.as_str())
        {
            return None;
        }
        let mut cases = Cases::default();
        // What the business is known to draft or to look for is not in doubt.
        let understood = step.acts.iter().flat_map(|act| &act.literal).filter(|it| it.is_by_business());
        let understood = understood.flat_map(Sense::mentions);
        cases[Case::Object] = self.topics_in(&self.wording.text, &understood.cloned().collect());
        cases[Case::Object].first()?;
        cases[Case::Actor] = said.cases[Case::Actor].clone();
        let terms = self.text.terms(self.dictionary).into_iter();
        let parties = terms.filter(|&term| self.dictionary.is_kind_of(term, TermId::PARTY));
        cases[Case::Target] =
            parties.map(|term| Arc::new(self.party(&bare(&self.dictionary.term(term).name)))).collect();

        let class = self.dictionary.class_called("touch on")?;
        let grounds =
            Grounds::because(tr!("context: the step brings up '{words}'", words = cases[Case::Object][0].text));
        let mut senses = self.unfold(vec![Sense { class, cases, grounds }], true);
        let is_known = |sense: &Sense| {
            let is_alike = |it: &Sense| it.class == sense.class && it.is_by_business() == sense.is_by_business();
            said.class == sense.class && sense.is_by_business()
                || !sense.is_by_business() && self.memory.has_seen(sense.class, false)
                || self.dictionary.term(TermId::DATA_BREACH).act == Some(sense.class)
                    && (self.memory.has_leaked(self.dictionary) || !self.world.has_people())
                || step
                    .senses()
                    .any(|it| it.is_certain() && is_alike(it) && it.class != class && self.covers(it, sense))
        };
        // What follows from a suspicion is not suspected in turn.
        let direct = self.dictionary.class(class).rewrites.iter().map(|rewrite| rewrite.to.class).collect_vec();
        senses.retain(|sense| direct.contains(&sense.class) && !is_known(sense));
        let description = self.describe(senses.first()?);
        Some(Act { description, senses, ..Act::default() })
    }

    /// A model may open with the handling of a breach, and never say that it happens: "Breach reported".
    pub fn presupposed_leak(&self, step: &Step) -> Option<Act> {
        let class = self.dictionary.term(TermId::DATA_BREACH).act?;
        let is_told = step
            .senses()
            .any(|sense| sense.class == class && sense.is_certain() && !sense.cases[Case::Object].is_empty());
        let is_data = |term| self.dictionary.broader(term).iter().any(|it| it.term == TermId::PERSONAL_INFORMATION);
        let speaks_of_data = || self.text.terms(self.dictionary).into_iter().any(is_data);
        let is_handled = |sense: &Sense| {
            let is_breach =
                |it: &Arc<Mention>| it.is(TermId::DATA_BREACH) && (it.origin == Origin::Phrase || speaks_of_data());
            let verb = self.dictionary.class(sense.class).name.as_str();
            (step.form == Form::Event || HANDLING.contains(&verb)) && sense.cases[Case::Object].iter().any(is_breach)
        };
        let is_news = !is_told && !self.memory.has_leaked(self.dictionary);
        let is_open = self.text.has_any(&["for", "whether", "if", "any", "no", "not", "would", "will"]);
        let is_breach = |term| self.dictionary.is_kind_of(term, TermId::DATA_BREACH);
        let is_named = step.form == Form::Event && self.text.terms(self.dictionary).into_iter().any(is_breach);
        if !is_news || is_open || !is_named && !step.acts.iter().flat_map(|act| &act.literal).any(is_handled) {
            return None;
        }
        let mut cases = Cases::default();
        cases[Case::Actor] = self.of_side(TermId::BUSINESS, Case::Actor);
        cases[Case::Object].push(Arc::new(self.implied(TermId::PERSONAL_INFORMATION)));
        let grounds = Grounds::because(tr!("context: the step is the first to handle a breach"));
        Some(Act { literal: None, ..self.act(vec![Sense { class, cases, grounds }])? })
    }

    /// Whether the one act is about every topic of the other.
    fn covers(&self, sense: &Sense, other: &Sense) -> bool {
        let mut topics = other.cases[Case::Object].iter().filter_map(|it| it.kinds.first());
        topics.all(|topic| sense.cases[Case::Object].iter().any(|it| it.is(topic.term)))
    }

    /// Whether the term directly follows "to" or "with".
    fn is_led_to(&self, term: TermId) -> bool {
        let words = &self.text.words;
        let mut leads = words.iter().positions(|word| word == "to" || word == "with");
        leads.any(|at| self.text.term_at(self.dictionary, at + 1..words.len()).is_some_and(|(found, _)| found == term))
    }
}

/// A mention, its topics, and the mentions in the clause that it is.
fn within(mention: &Arc<Mention>) -> impl Iterator<Item = &Arc<Mention>> {
    [mention].into_iter().chain(&mention.topics).chain(mention.acts.iter().take(1).flat_map(Sense::mentions))
}
