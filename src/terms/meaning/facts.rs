//! Lasting facts, such as consent: the steps that change each, and those that ask whether it holds.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Meaning;
use super::fit::Fit;
use super::sense::{Origin, Sense};
use super::text::Text;
use crate::language::Form;
use crate::terms::dictionary::{Case, LastingFact, TermId, Trait};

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
#[derive(Clone)]
struct Touch {
    step: usize,
    /// Absent where the step denies the act.
    act: Option<usize>,
    holds: bool,
    is_certain: bool,
    /// The topics that it is limited to: consent to marketing is not consent to a disclosure.
    scope: Vec<TermId>,
}

impl Meaning<'_> {
    /// Finds the facts that some step sets. Their tests stop being acts.
    pub(super) fn track_facts(&mut self) {
        for declared in &self.world.dictionary.facts {
            for (person, touches) in self.touches(declared) {
                let (mut tests, mut changes): (Vec<_>, Vec<_>) =
                    touches.iter().filter(|it| it.is_certain).partition(|touch| self.asks(touch, &touches));
                changes.retain(|touch| touch.act.is_some());
                // "She has withdrawn it" is news, unless some step does the withdrawing.
                if changes.iter().all(|change| change.holds) {
                    changes.extend(tests.extract_if(.., |it| !it.holds && self.steps[it.step].denied.is_empty()));
                }
                // Where "Consent given?" can still be answered no, "Obtain consent" was only an attempt.
                let can_fail = tests.iter().any(|test| !test.holds && self.steps[test.step].form != Form::State);
                let attempts = changes.extract_if(.., |it| can_fail && it.holds && self.is_attempt(it)).collect_vec();
                let is_set = changes.iter().any(|change| change.holds);
                let is_tracked = is_set && self.can_guard(&touches);
                for touch in attempts.iter().chain(tests.iter().filter(|_| is_tracked)) {
                    self.forget(touch, declared);
                }
                if is_tracked {
                    tests.retain(|test| !self.is_action(test.step));
                    let listed = |touches: &[&Touch]| touches.iter().map(|it| (it.step, it.holds)).dedup().collect();
                    let name = format!("{} ({person})", declared.name);
                    self.facts.push(Fact { name, changes: listed(&changes), tests: listed(&tests) });
                }
            }
        }
    }

    /// A guard that closes a branch wrongly hides every violation on it. So a fact is tracked only if each step that
    /// could change it is understood, and all are about the same thing.
    fn can_guard(&self, touches: &[Touch]) -> bool {
        let certain: FxHashSet<_> = touches.iter().filter(|it| it.is_certain).map(|it| it.step).collect();
        let scopes = touches.iter().map(|touch| &touch.scope).filter(|scope| !scope.is_empty()).unique().collect_vec();
        self.unread.is_empty()
            && touches.iter().all(|touch| certain.contains(&touch.step))
            && scopes.iter().tuple_combinations().all(|(one, other)| one.iter().any(|term| other.contains(term)))
    }

    fn is_action(&self, step: usize) -> bool {
        matches!(self.steps[step].form, Form::Sentence | Form::Activity | Form::Event)
    }

    /// For each person, the steps that name an act of the fact, or deny one.
    fn touches(&self, fact: &LastingFact) -> BTreeMap<String, Vec<Touch>> {
        let mut found: BTreeMap<String, Vec<Touch>> = BTreeMap::new();
        for (index, step) in self.steps.iter().enumerate() {
            let done =
                step.acts.iter().enumerate().flat_map(|(at, act)| act.senses.iter().map(move |it| (Some(at), it)));
            for (act, sense) in done.chain(step.denied.iter().map(|sense| (None, sense))) {
                // "Has not withdrawn" does not say that she ever agreed.
                let changes = fact
                    .changes
                    .iter()
                    .filter(|(pattern, sets)| pattern.class == sense.class && (act.is_some() || *sets));
                for (pattern, sets) in changes {
                    let Some(scope) = self.scope(sense) else { continue };
                    let fits = self.fitter(step).fits(pattern, sense, &Fit::default(), false).into_iter();
                    let if_done = |fit| if act.is_some() { self.on_its_side(step, pattern, fit) } else { Some(fit) };
                    for fit in fits.filter_map(if_done) {
                        let (holds, is_certain) = (*sets && act.is_some(), fit.grounds.doubts.is_empty());
                        let person = fit.bindings.into_values().next().map(|person| person.0).unwrap_or_default();
                        let touch = Touch { step: index, act, holds, is_certain, scope: scope.clone() };
                        found.entry(person).or_default().push(touch);
                    }
                }
            }
        }
        found
    }

    /// The topics of a reply. `None` if it is a reply to something else, such as a price or a delivery date.
    fn scope(&self, sense: &Sense) -> Option<Vec<TermId>> {
        let (dictionary, objects) = (self.world.dictionary, &sense.cases[Case::Object]);
        if !dictionary.class(sense.class).has(Trait::Reply) || objects.is_empty() {
            return Some(Vec::new());
        }
        let terms = || objects.iter().flat_map(|it| &it.kinds).filter(|it| it.question.is_none()).map(|it| it.term);
        let topics = terms().filter(|&term| dictionary.is_listed(term, TermId::TOPIC)).sorted().dedup().collect_vec();
        let is_relevant =
            !topics.is_empty() || terms().any(|term| term == TermId::DATA || dictionary.term(term).act.is_some());
        is_relevant.then_some(topics)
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
