//! Lasting facts, such as consent: the steps that change each, and those that ask whether it holds.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Meaning;
use super::fit::Fit;
use super::sense::{Origin, Sense};
use super::steps::Step;
use super::text::Text;
use crate::language::Form;
use crate::terms::Pattern;
use crate::terms::dictionary::{Case, LastingFact, TermId};

/// Words with which a condition looks back, where "the customer refuses" tells of something new.
const LOOKING_BACK: [&str; 14] = [
    "has",
    "have",
    "had",
    "is",
    "are",
    "was",
    "were",
    "did",
    "already",
    "previously",
    "earlier",
    "still",
    "never",
    "exists",
];

/// Something that stays true of one person until an opposite act.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    pub name: String,
    /// The steps that certainly set it (true) or clear it.
    pub changes: Vec<(usize, bool)>,
    /// The conditions, answers and preconditions that ask whether it holds (true) or does not.
    pub tests: Vec<(usize, bool)>,
}

/// A step that has to do with a fact.
#[derive(Clone, Copy)]
struct Touch {
    step: usize,
    act: Option<usize>,
    holds: bool,
}

impl Meaning<'_> {
    /// Finds the facts that some step sets. Their tests stop being acts.
    pub(super) fn track_facts(&mut self) {
        for declared in &self.world.dictionary.facts {
            for (person, touches) in self.touches(declared) {
                let asks = |touch: &Touch| self.asks(touch, &touches);
                let (tests, mut changes): (Vec<Touch>, Vec<Touch>) = touches.iter().partition(|touch| asks(touch));
                changes.retain(|touch| touch.act.is_some());
                // Where "Consent given?" can still be answered no, "Obtain consent" was only an attempt.
                let can_fail = tests.iter().any(|test| !test.holds && self.steps[test.step].form != Form::State);
                let attempts = changes.extract_if(.., |it| can_fail && it.holds && self.is_attempt(it)).collect_vec();
                let is_tracked = changes.iter().any(|change| change.holds);
                for touch in attempts.iter().chain(tests.iter().filter(|_| is_tracked)) {
                    self.forget(touch, declared);
                }
                if is_tracked {
                    let listed = |touches: &[Touch]| touches.iter().map(|it| (it.step, it.holds)).dedup().collect_vec();
                    let guards = tests.into_iter().filter(|it| !self.is_action(it.step)).collect_vec();
                    let name = format!("{} ({person})", declared.name);
                    self.facts.push(Fact { name, changes: listed(&changes), tests: listed(&guards) });
                }
            }
        }
    }

    fn is_action(&self, step: usize) -> bool {
        matches!(self.steps[step].form, Form::Sentence | Form::Activity | Form::Event)
    }

    /// For each person, the steps that certainly name an act of the fact, or deny one.
    fn touches(&self, fact: &LastingFact) -> BTreeMap<String, Vec<Touch>> {
        let mut found: BTreeMap<String, Vec<Touch>> = BTreeMap::new();
        for (index, step) in self.steps.iter().enumerate() {
            let done =
                step.acts.iter().enumerate().flat_map(|(at, act)| act.senses.iter().map(move |it| (Some(at), it)));
            for (act, sense) in done.chain(step.denied.iter().map(|sense| (None, sense))) {
                for (pattern, sets) in fact.changes.iter().filter(|(pattern, _)| pattern.class == sense.class) {
                    // "Has not withdrawn" does not say that she ever agreed.
                    for person in self.persons(pattern, sense, step).into_iter().filter(|_| act.is_some() || *sets) {
                        found.entry(person).or_default().push(Touch {
                            step: index,
                            act,
                            holds: *sets && act.is_some(),
                        });
                    }
                }
            }
        }
        found
    }

    fn persons(&self, pattern: &Pattern, sense: &Sense, step: &Step) -> Vec<String> {
        let fits = self.fitter(step).fits(pattern, sense, &Fit::default(), false);
        let certain = fits.into_iter().filter(|fit| fit.grounds.doubts.is_empty());
        certain.filter_map(|fit| Some(fit.bindings.into_values().next()?.0)).collect()
    }

    fn asks(&self, touch: &Touch, all: &[Touch]) -> bool {
        let step = &self.steps[touch.step];
        let looks_back = || {
            let words = Text::new(&step.quote).words;
            let is_of_main_clause = |at: usize| at == 0 || !["who", "which", "that"].contains(&words[at - 1].as_str());
            words.iter().positions(|word| LOOKING_BACK.contains(&word.as_str())).any(is_of_main_clause)
        };
        match &step.form {
            // "Customer agrees?" is her choice being made, and "Consent given?" looks it up.
            Form::Answer { .. } => looks_back() || !self.names_its_actor(touch),
            Form::Condition => looks_back(),
            // A precondition cannot wait for a step of its own use case.
            Form::State => all.iter().any(|other| {
                let by = &self.steps[other.step];
                other.holds && self.is_action(other.step) && by.passage != step.passage
            }),
            _ => touch.act.is_some_and(|act| step.acts[act].is_verified),
        }
    }

    fn names_its_actor(&self, touch: &Touch) -> bool {
        let step = &self.steps[touch.step];
        let literal = step.denied.first().or(step.senses().next());
        literal.is_some_and(|it| {
            it.cases[Case::Actor].iter().any(|who| who.origin == Origin::Phrase && who.is(TermId::PERSON))
        })
    }

    fn is_attempt(&self, touch: &Touch) -> bool {
        let step = &self.steps[touch.step];
        let literal = touch.act.and_then(|act| step.acts[act].senses.first());
        matches!(step.form, Form::Activity | Form::Sentence)
            && literal.is_some_and(|sense| sense.cases[Case::Actor].iter().any(|actor| actor.is(TermId::BUSINESS)))
    }

    fn forget(&mut self, touch: &Touch, fact: &LastingFact) {
        let Some(act) = touch.act.map(|act| &mut self.steps[touch.step].acts[act]) else { return };
        let before = act.senses.len();
        act.senses.retain(|sense| fact.changes.iter().all(|(pattern, _)| pattern.class != sense.class));
        if act.senses.len() < before {
            act.description += &format!("; does not change the fact '{}'", fact.name);
        }
    }
}
