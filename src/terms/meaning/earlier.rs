//! Fills in what a step leaves out from what its passage has said before.

use std::sync::Arc;

use super::scene::{Scene, quote};
use super::sense::{Mention, Origin, Sense};
use crate::language::Form;
use crate::terms::Doubt;
use crate::terms::dictionary::{Case, Link, Reach, TermId, Trait};
use crate::terms::spelling::key;

const REPORTS: [&str; 3] = ["report", "notification", "filing"];

impl Scene<'_> {
    /// After a word of a print shop, "hands over the customer list" hands it to that shop, and to no customer.
    pub fn apply_firm_at_hand(&self, sense: &mut Sense) {
        let class = self.dictionary.class(sense.class);
        let is_open = sense.is_by_business() && !self.memory.has_been_asked_by_person && !class.has(Trait::OnScreen);
        let Some(firm) = self.memory.outsider.as_ref().filter(|_| is_open) else { return };
        let is_bulk = |it: &Arc<Mention>| {
            it.is(TermId::PERSONAL_INFORMATION) && self.dictionary.is_word_listed(&it.head, TermId::BULK_WORD)
        };
        let is_for_firm = class.name == "release" || sense.cases[Case::Object].iter().any(is_bulk);
        let is_far_end =
            |&&(case, side): &&(Case, TermId)| [Case::Target, Case::Source].contains(&case) && side != TermId::BUSINESS;
        let far_end = class.usually.iter().chain(&class.perhaps).find(is_far_end);
        if let Some(&(case, _)) = far_end.filter(|(case, _)| is_for_firm && sense.cases[*case].is_empty()) {
            sense.cases[case].push(Arc::new(Mention { origin: Origin::Implied, ..Mention::clone(firm) }));
        }
    }

    /// "Sends the report by courier" sends it to the authority that was last reported to.
    pub fn apply_authority_at_hand(&self, sense: &mut Sense) {
        let is_report = |it: &Arc<Mention>| REPORTS.contains(&it.head.as_str());
        let is_open =
            sense.cases[Case::Target].is_empty() && self.dictionary.class(sense.class).cases.contains(&Case::Target);
        if is_open && sense.is_by_business() && sense.cases[Case::Object].iter().any(is_report) {
            sense.cases[Case::Target].extend(self.memory.authority.clone());
        }
    }

    /// "The answer" that is given or kept, after the business has asked for data, is that data.
    pub fn apply_question(&self, sense: &mut Sense) {
        let class = self.dictionary.class(sense.class);
        let is_answer = |it: &Arc<Mention>| self.dictionary.is_word_listed(&it.head, TermId::ANSWER_WORD);
        let objects = &sense.cases[Case::Object];
        let is_reply = objects.is_empty() && class.name == "respond" && !sense.is_by_business();
        if is_reply || objects.iter().any(is_answer) && !objects.iter().any(|it| it.is(TermId::DATA)) {
            let asked = self.memory.asked_by_business();
            let is_for_data = !asked.iter().any(|it| it.is(TermId::CONSENT));
            let data = asked.iter().filter(|it| is_for_data && it.is(TermId::PERSONAL_INFORMATION));
            sense.cases[Case::Object].extend(data.cloned());
        }
    }

    /// The business does what it was asked to, without saying again to what: "types in the right spelling".
    pub fn apply_request(&self, sense: &mut Sense) {
        let (actor, class) = (&sense.cases[Case::Actor][0].clone(), sense.class);
        let holds_data = |object: &Mention| {
            let reached = self.dictionary.term_with_key(&key(&object.head)).map(|term| self.dictionary.broader(term));
            let is_hers = object.owner.as_ref().is_none_or(|owner| owner.is(TermId::PERSON));
            let is_personal = |it: &Reach| it.term == TermId::PERSONAL_INFORMATION && it.link == Link::IfPersonal;
            is_hers
                && object.text == object.head
                && !object.is(TermId::MESSAGE)
                && reached.is_some_and(|all| all.iter().any(is_personal))
        };
        let requested =
            || self.memory.asked_of(actor).iter().flat_map(|request| &request.acts).filter(|act| act.class == class);
        // "The right number" is the number that she asked to have fixed.
        let is_named_again = |object: &Mention| {
            let mut named = requested().flat_map(|act| &act.cases[Case::Object]);
            !object.head.is_empty()
                && !object.is(TermId::PERSONAL_INFORMATION)
                && named.any(|it| it.head == object.head && it.is(TermId::PERSONAL_INFORMATION))
        };
        let stands_in = |object: &Arc<Mention>| {
            is_named_again(object)
                || self.dictionary.is_word_listed(&object.head, TermId::STAND_IN_WORD)
                    && object.topics.iter().all(|topic| topic.kinds.is_empty() || topic.kind(TermId::DATA).is_some())
                || holds_data(object) && !object.is(TermId::PERSONAL_INFORMATION)
        };
        let is_unknown = |object: &Arc<Mention>| {
            object.origin == Origin::Phrase && object.kinds.iter().all(|it| it.question.is_some())
        };
        let named = || sense.cases[Case::Object].iter().filter(|object| object.origin != Origin::Content);
        let is_certain = sense.cases[Case::Object].iter().all(stands_in) || named().any(stands_in);
        if !actor.is(TermId::BUSINESS) || !is_certain && !named().any(is_unknown) {
            return;
        }
        let names_data = |act: &&Sense| act.cases[Case::Object].iter().any(|it| it.is(TermId::PERSONAL_INFORMATION));
        if let Some(act) = requested().min_by_key(|act| !names_data(act)) {
            let own_data = || vec![Arc::new(self.implied(TermId::PERSONAL_INFORMATION))];
            let objects = &act.cases[Case::Object];
            let asked = if objects.is_empty() && self.world.has_people() { own_data() } else { objects.clone() };
            if is_certain {
                sense.cases[Case::Object].retain(|object| !stands_in(object));
                sense.cases[Case::Object].extend(asked);
            } else {
                // A word that no dictionary has may be what was asked for.
                let doubt = Doubt::new(|| tr!("Does '{step}' do what was asked for?", step = quote(self.wording)));
                let data = asked.iter().filter(|it| it.is(TermId::PERSONAL_INFORMATION));
                let doubted = |it: &Arc<Mention>| Mention { doubt: Some(doubt.clone()), ..Mention::clone(it) };
                sense.cases[Case::Object].extend(data.map(|it| Arc::new(doubted(it))));
            }
        }
    }

    /// The condition "She asks at the desk" tells how the request of the main flow is made, and not another one.
    pub fn apply_same_request(&self, sense: &mut Sense) {
        let is_bare = self.wording.form == Form::Condition && sense.cases[Case::Object].is_empty();
        if is_bare && self.dictionary.class(sense.class).name == "request" && !sense.is_by_business() {
            sense.cases[Case::Object].clone_from(self.memory.asked_of_business());
        }
    }

    /// After a leak, a message that does not say what it is about tells of the leak: "Notify customers".
    pub fn apply_incident(&self, sense: &mut Sense) {
        let is_telling = self.dictionary.class(sense.class).has(Trait::Addressed) && sense.is_by_business();
        let is_bare = |it: &Arc<Mention>| {
            let has_topic = it.topics.iter().any(|topic| topic.kinds.iter().any(|kind| kind.question.is_none()));
            let points_back = [" it", " this", " that"].iter().any(|pronoun| it.text.ends_with(pronoun));
            let is_aside = it.origin == Origin::Content && it.acts.is_empty();
            !it.is(TermId::TOPIC) && (is_aside || it.is(TermId::MESSAGE) && (!has_topic || points_back))
        };
        if is_telling
            && self.dictionary.class(sense.class).has(Trait::Speech)
            && sense.cases[Case::Object].iter().all(is_bare)
            && self.memory.has_leaked(self.dictionary)
        {
            sense.cases[Case::Object].push(Arc::new(self.implied(TermId::DATA_BREACH)));
        }
    }
}
