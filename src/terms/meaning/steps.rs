//! Decides which acts a step performs, and in what order.

use std::sync::Arc;

use itertools::Itertools;

use super::alternatives::{alternatives, is_under_whether};
use super::scene::{Scene, quote};
use super::sense::{Grounds, Mention, Origin, Sense};
use super::survey::partners;
use super::verbs::Clause;
use crate::language::{self, Form, Frame, Link, Reading, verb_lemma};
use crate::terms::Doubt;
use crate::terms::dictionary::{Case, TermId, Trait};

/// A condition with one of these tells what was done before the use case came to it.
const HISTORY: [&str; 6] = ["was", "were", "been", "had", "already", "previously"];

#[derive(Debug, Default)]
pub struct Step {
    pub quote: String,
    pub passage: u32,
    pub form: Form,
    pub acts: Vec<Act>,
    /// The first sense of each act, as the words give it.
    pub literal: Vec<Sense>,
    /// What the step says is not done.
    pub denied: Vec<Sense>,
    /// For each "or", the question that each of its alternatives raises.
    pub choices: Vec<Vec<Doubt>>,
    /// For each "or" between nouns, the step with each noun alone, and the question whether that noun applies.
    pub sides: Vec<Vec<(Doubt, Step)>>,
    /// Words that may limit when the step is done.
    pub hedge: Option<String>,
    pub is_unread: bool,
}

#[derive(Debug, Default)]
pub struct Act {
    pub description: String,
    pub senses: Vec<Sense>,
    pub literal: Option<Sense>,
    /// The step only finds that this was done: "verifies that she has consented".
    pub is_verified: bool,
    /// A condition only recalls it: "The profile was published".
    pub is_past: bool,
}

impl Step {
    pub fn has_choice(&self) -> bool {
        !self.choices.is_empty() || !self.sides.is_empty()
    }

    pub fn senses(&self) -> impl Iterator<Item = &Sense> {
        self.acts.iter().flat_map(|act| &act.senses)
    }
}

impl Scene<'_> {
    pub fn step(&self, reading: &Reading) -> Step {
        let Self { wording, .. } = self;
        let mut step =
            Step { quote: quote(wording), passage: wording.passage, form: wording.form.clone(), ..Step::default() };
        let decision = self.world.answers.about_step(&wording.text);
        if decision.is_some_and(|(decision, source)| !self.dictionary.faults_in(decision, source).is_empty()) {
            return self.unread(step);
        }
        if let Some((acts, source)) = decision.and_then(|(decision, source)| Some((decision.acts.as_ref()?, source))) {
            step.acts = acts.iter().filter_map(|act| self.act(vec![self.given_sense(act, source)?])).collect();
        } else if reading.unread {
            step = self.unread(step);
            self.add_gist(&mut step);
            return step;
        } else {
            let alternatives = alternatives(reading);
            step.choices = self.choices(&alternatives);
            step.sides = self.sides(reading);
            step.hedge.clone_from(&reading.hedge);
            let states = reading.states.iter().filter_map(|state| self.state_as_act(state, reading)).collect_vec();
            for clause in self.clauses(reading, &states) {
                self.perform(&clause, &mut step);
            }
            let asides = reading.subordinate.iter().filter(|it| it.link == Link::Background && !it.frame.negated);
            step.acts.extend(asides.filter_map(|aside| self.disclosure_aside(&aside.frame)));
            self.add_drawn_acts(&mut step.acts);
            self.add_gist(&mut step);
            step.acts.extend(self.suspected_disclosure(&step));
            step.acts.extend(self.suspected_compliance(&step));
            step.acts.splice(0..0, self.presupposed_leak(&step));
            step.acts.extend(self.suspected_by_topic(&step));
            self.add_coded_acts(&mut step.acts);
            self.add_circumstances(&mut step.acts, &alternatives);
        }
        if wording.form == Form::Condition && self.text.has_any(&HISTORY) {
            step.acts
                .iter_mut()
                .filter(|act| act.senses.iter().any(Sense::is_by_business))
                .for_each(|act| act.is_past = true);
        }
        step.literal = step.acts.iter_mut().filter_map(|act| act.literal.take()).collect();
        let overruled = decision.iter().flat_map(|(decision, _)| &decision.is_not);
        for class in overruled.filter_map(|verb| self.dictionary.class_called(&verb.text)) {
            for act in &mut step.acts {
                act.senses.retain(|sense| sense.class != class);
                act.description += &format!(", but not {} (saved decision)", self.dictionary.class(class).name);
            }
        }
        step
    }

    fn unread(&self, step: Step) -> Step {
        let act = Act { description: "unread: it may be any act".to_owned(), ..Act::default() };
        let mut acts = vec![act];
        self.add_coded_acts(&mut acts);
        Step { acts, is_unread: true, ..step }
    }

    /// "The data is encrypted" as a state is the act of encrypting it, if the reading does not have that already.
    fn state_as_act(&self, state: &Frame, reading: &Reading) -> Option<Frame> {
        let participle = state.case(Case::Attribute).first().filter(|_| state.verb == "be");
        let verb =
            participle.map(|it| verb_lemma(&it.head)).filter(|verb| participle.is_some_and(|it| it.head != *verb));
        let Some(verb) = verb.filter(|verb| self.dictionary.class_called(verb).is_some()) else {
            return Some(state.clone());
        };
        if reading.frames.iter().any(|frame| frame.verb == verb) {
            return None;
        }
        let mut act = Frame { verb, ..state.clone() };
        act.cases.remove(&Case::Attribute);
        let subject = act.cases.remove(&Case::Actor);
        act.cases.extend(subject.map(|subject| (Case::Object, subject)));
        Some(act)
    }

    /// The clauses that are performed, in that order. What is aimed at, or said of a noun, is not.
    fn clauses<'f>(&self, reading: &'f Reading, states: &'f [Frame]) -> Vec<Clause<'f>> {
        let mut starts: Vec<Option<usize>> = Vec::new();
        for frame in &reading.frames {
            let from = starts.iter().flatten().last().map_or(0, |start| start + 1);
            starts.push(self.text.find_verb(&frame.verb, from));
        }
        let clause = |frame: &'f Frame, start: Option<usize>| {
            let end =
                |start| starts.iter().flatten().copied().find(|&next| next > start).unwrap_or(self.text.words.len());
            Clause::new(frame, start.map(|start| start..end(start)))
        };
        let loose = |frame: &'f Frame| clause(frame, self.text.find_verb(&frame.verb, 0));
        let linked = |main: usize, link: Link| {
            let belongs = move |it: &&language::Subordinate| it.main == main && it.link == link;
            reading.subordinate.iter().filter(belongs).map(|it| loose(&it.frame))
        };
        let mut clauses = states.iter().chain(&reading.named).map(loose).collect_vec();
        for main in 0..reading.frames.len().max(1) {
            let own = reading.frames.get(main).map(|frame| clause(frame, starts.get(main).copied().flatten()));
            let [aims, asides] =
                [Link::Purpose, Link::Background].map(|link| linked(main, link).map(|it| it.frame).collect());
            let own = own.map(|own| Clause { aims, asides, ..own });
            clauses.extend(linked(main, Link::Condition).chain(linked(main, Link::Earlier)));
            // The condition "she objects before the file is sent" sends no file.
            let later =
                linked(main, Link::Later).filter(|_| !matches!(self.wording.form, Form::Condition | Form::State));
            clauses.extend(own.into_iter().chain(linked(main, Link::Means)).chain(later));
        }
        clauses
    }

    fn perform(&self, clause: &Clause, step: &mut Step) {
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
            if self.has_trait(&said, Trait::Speech) && (self.has_trait(&said, Trait::Addressed) || frame.verb == "say")
            {
                self.perform(&said, step);
            }
        }
    }

    pub fn only_possible(&self, senses: Vec<Sense>) -> Vec<Sense> {
        self.in_doubt(senses, &Doubt::new(|| tr!("Does all of '{step}' actually happen?", step = quote(self.wording))))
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

    pub fn act(&self, literal: Vec<Sense>) -> Option<Act> {
        let mut shown = literal.first()?.clone();
        self.complete(&mut shown, true);
        let senses = self.unfold(literal, true);
        let class = |sense: &Sense| &self.dictionary.class(sense.class).name;
        let also = senses.iter().filter(|it| it.is_certain() && it.class != shown.class).map(class).unique().join(", ");
        let description = self.describe(&shown) + if also.is_empty() { "" } else { "; also " } + &also;
        Some(Act { description, senses, literal: Some(shown), ..Act::default() })
    }
}
