//! Decides which acts a step performs, and in what order.

use itertools::Itertools;

use super::alternatives::alternatives;
use super::scene::{Scene, quote};
use super::sense::Sense;
use super::verbs::Clause;
use crate::language::{self, Form, Frame, Link, Reading, verb_lemma};
use crate::terms::Doubt;
use crate::terms::dictionary::Case;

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
            step.acts.extend(self.suspected_carrier(&step));
            step.acts.extend(self.suspected_indiscretion(&step));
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

    pub fn only_possible(&self, senses: Vec<Sense>) -> Vec<Sense> {
        self.in_doubt(senses, &Doubt::new(|| tr!("Does all of '{step}' actually happen?", step = quote(self.wording))))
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
