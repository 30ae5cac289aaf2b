//! The acts that one clause performs: its own, those that it only carries out or confirms, and what its denial means.

use std::sync::Arc;

use itertools::Itertools;

use super::alternatives::is_under_whether;
use super::pools::partners;
use super::scene::Scene;
use super::sense::{Grounds, Mention, Origin, Sense};
use super::steps::{Act, Step};
use super::verbs::Clause;
use crate::language::{self, Form, Frame};
use crate::terms::dictionary::{Case, TermId, Trait};

impl Scene<'_> {
    pub fn perform(&self, clause: &Clause, step: &mut Step) {
        let (acts, denied) = (step.acts.len(), step.denied.len());
        self.perform_outright(clause, step);
        if let Some(alternative) = &clause.frame.alternative {
            let (acts, denied) = (step.acts.split_off(acts), step.denied.split_off(denied));
            step.acts.extend(acts.into_iter().filter_map(|act| self.if_chosen(act, &alternative.text)));
            step.denied.extend(self.in_doubt(denied, &self.whether_chosen(&alternative.text)));
        }
    }

    fn perform_outright(&self, clause: &Clause, step: &mut Step) {
        let frame = clause.frame;
        let inner = self.complements(clause);
        let objects = frame.case(Case::Object);
        // One gets a party to act, but "gets a note saying so" is getting a note.
        let is_party = || objects.iter().any(|it| self.party(it).head.is_empty());
        let is_caused = |it: &Clause| !objects.is_empty() && it.frame.case(Case::Actor) == objects && is_party();
        let goes_on = frame.verb == "keep" || self.has_trait(clause, Trait::Performing);
        let passes_on = !inner.is_empty()
            && !frame.negated
            && !inner.iter().any(|it| is_under_whether(it.frame))
            && (objects.is_empty() && goes_on || inner.iter().all(is_caused) && self.has_trait(clause, Trait::Causing));
        if passes_on {
            return inner.iter().for_each(|clause| self.perform(clause, step));
        }
        let mut literal = self.literal_senses(clause);
        // "chooses to sign or leave" is choosing the one, or choosing the other.
        let is_choice = literal.iter().any(|it| Some(it.class) == self.dictionary.class_called("select"));
        let is_side = |it: &Clause| it.frame.alternative.is_some() && !is_under_whether(it.frame);
        if is_choice && !frame.negated && !inner.is_empty() && inner.iter().all(is_side) {
            for mut side in inner.iter().map(|it| it.frame.clone()) {
                let chosen = Frame { alternative: side.alternative.take(), complement: vec![side], ..frame.clone() };
                self.perform(&Clause { frame: &chosen, ..clause.clone() }, step);
            }
            return;
        }
        literal.splice(0..0, literal.iter().flat_map(|sense| self.named_by_object(sense)).collect_vec());
        // "A coupon is still attached" tells how things stand.
        if frame.case(Case::Actor).is_empty() && self.wording.form == Form::Condition && frame.manner == ["still"] {
            return;
        }
        literal.iter_mut().for_each(|sense| self.answer_within(step, sense));
        // The condition "it can be changed only by hand" changes nothing.
        if frame.possible && self.wording.form == Form::Condition && self.text.has_any(&["can"]) {
            return;
        }
        if frame.possible {
            literal = self.only_possible(literal);
        }
        if frame.negated {
            let denied = self.unfold(literal, true);
            step.acts.extend(self.act(self.opposite(&denied).into_iter().collect()));
            return step.denied.extend(denied);
        }
        if self.text.has_any(&["that"]) && self.has_trait(clause, Trait::Confirming) {
            let found =
                inner.iter().filter(|it| it.frame.question.is_none() && !it.frame.negated && !it.frame.possible);
            let acts = found.filter_map(|clause| {
                let act = self.act(self.literal_senses(clause))?;
                match &clause.frame.alternative {
                    Some(alternative) => self.if_chosen(act, &alternative.text),
                    None => Some(act),
                }
            });
            step.acts.extend(acts.map(|act| Act { is_verified: true, ..act }));
        }
        step.acts.extend(self.act(literal).filter(|act| !self.is_echo(act)).map(|act| self.leave_open(act, clause)));
        self.perform_message(clause, step);
    }

    /// In "asks her leave, and she agrees", she agrees to what the same step asks.
    fn answer_within(&self, step: &Step, sense: &mut Sense) {
        let request = self.dictionary.class_called("request");
        let asked =
            step.senses().filter(|it| Some(it.class) == request && it.is_by_business() != sense.is_by_business());
        let Some(asked) = asked.last().filter(|_| self.dictionary.class(sense.class).has(Trait::Reply)) else { return };
        if sense.cases[Case::Object].is_empty() && !sense.cases[Case::Actor].is_empty() {
            sense.cases[Case::Object].clone_from(&asked.cases[Case::Object]);
            if asked.cases[Case::Object].is_empty() && asked.is_by_business() {
                sense.cases[Case::Object].push(Arc::new(self.implied(TermId::CONSENT)));
            }
        }
    }

    /// In "rings to say that she is leaving", the saying is done, and to whoever is rung.
    fn perform_message(&self, clause: &Clause, step: &mut Step) {
        for aim in clause.aims.iter().filter(|_| self.has_trait(clause, Trait::Speech)) {
            let mut frame = Frame::clone(aim);
            let listeners = [Case::Target, Case::Object].map(|case| clause.frame.case(case));
            let is_listener = |phrase: &&language::Phrase| self.party(phrase).head.is_empty();
            if frame.case(Case::Target).is_empty() {
                let listeners = listeners.into_iter().flatten().filter(is_listener).cloned().collect_vec();
                frame.cases.extend((!listeners.is_empty()).then_some((Case::Target, listeners)));
            }
            let from = clause.words.as_ref().map_or(0, |words| words.start + 1);
            let words = self.text.find_verb(&frame.verb, from).map(|start| start..self.text.words.len());
            let said = Clause::new(&frame, words);
            // Whoever "writes to withdraw" withdraws, but a clerk who "rings to agree a date" may not succeed.
            let is_by_person = clause.frame.case(Case::Actor).iter().any(|it| self.party(it).is(TermId::PERSON));
            let is_answer = is_by_person && self.has_trait(&said, Trait::Reply);
            if self.has_trait(&said, Trait::Speech)
                && (self.has_trait(&said, Trait::Addressed) || frame.verb == "say" || is_answer)
            {
                self.perform(&said, step);
            }
        }
    }

    /// The event "Invoice paid" after the activity "Pay invoice" is not a second payment.
    fn is_echo(&self, act: &Act) -> bool {
        let is_silent_event = self.wording.form == Form::Event && partners(&self.wording.setting).next().is_none();
        let is_received = |sense: &Sense| Some(sense.class) == self.dictionary.class_called("get");
        is_silent_event && act.literal.as_ref().is_some_and(|sense| !is_received(sense) && self.memory.has_done(sense))
    }

    /// To carry out a deletion is to erase.
    fn named_by_object(&self, sense: &Sense) -> Vec<Sense> {
        let objects = &sense.cases[Case::Object];
        let is_light = self.dictionary.class(sense.class).has(Trait::Performing);
        let nouns = objects.iter().filter(|object| is_light && object.origin == Origin::Phrase);
        let named = nouns.filter_map(|noun| {
            // Of an "erasure request", it is the request that is made.
            let is_message = |act: &&Sense| {
                self.dictionary
                    .class(act.class)
                    .nouns
                    .iter()
                    .any(|&(it, _)| self.dictionary.is_kind_of(it, TermId::MESSAGE))
            };
            let act = noun.acts.iter().find(is_message).or(noun.acts.first())?;
            // A business that honours opt-outs does not opt out.
            let class = self.dictionary.class(act.class);
            if class.has(Trait::Reply)
                && class.usually.contains(&(Case::Actor, TermId::PERSON))
                && sense.is_by_business()
            {
                return None;
            }
            let mut cases = sense.cases.clone();
            cases[Case::Object] =
                self.topic_of(objects, self.dictionary.class(act.class).nouns.first().map(|it| it.0), sense);
            cases[Case::Instrument].push(noun.clone());
            let has_usual_object =
                self.dictionary.class(act.class).usually.iter().any(|(case, _)| *case == Case::Object);
            if cases[Case::Object].is_empty()
                && !noun.is(TermId::TOPIC)
                && !noun.is(TermId::MESSAGE)
                && !has_usual_object
            {
                cases[Case::Object].push(noun.clone());
            }
            Some(Sense { class: act.class, cases, grounds: sense.grounds.clone().and(&act.grounds) })
        });
        named.collect()
    }

    /// Not to agree is to refuse.
    fn opposite(&self, denied: &[Sense]) -> Option<Sense> {
        // Where the business does not do what is only guessed at, it refuses nothing.
        let denied = denied.iter().filter(|it| it.is_certain() || !it.is_by_business());
        // Nor is it a refusal that no contract is signed.
        let is_own_choice = |it: &Sense| !it.is_by_business() && self.wording.form != Form::State;
        let denied = denied.filter(|it| self.dictionary.class(it.class).has(Trait::Reply) || is_own_choice(it));
        let with_opposite = denied.filter_map(|it| Some((it, self.dictionary.class(it.class).negated?)));
        let (sense, opposite) = with_opposite.min_by_key(|(sense, _)| sense.grounds.doubts.len())?;
        let class = self.dictionary.class(sense.class);
        let reason = tr!(
            "frame rewrite: not to {act} is to {opposite}",
            act = class.name,
            opposite = self.dictionary.class(opposite).name
        );
        let mut cases = sense.cases.clone();
        // Not to agree on a price withholds no consent.
        let is_bargain = |it: &Arc<Mention>| it.is(TermId::BARGAIN) && !it.is(TermId::TOPIC);
        let noun = class.nouns.first().filter(|_| !cases[Case::Object].iter().any(is_bargain));
        cases[Case::Object].extend(noun.map(|&(noun, _)| Arc::new(self.implied(noun))));
        Some(Sense { class: opposite, cases, grounds: sense.grounds.clone().and(&Grounds::because(reason)) })
    }
}
