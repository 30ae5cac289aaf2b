//! Acts that a step leaves open: those joined by "or", and those under "whether".

use itertools::Itertools;

use super::Meaning;
use super::fit::Fit;
use super::scene::{Scene, quote};
use super::sense::Sense;
use super::steps::{Act, Step};
use super::verbs::Clause;
use crate::language::{Alternative, Frame, Reading, Side, Wording};
use crate::terms::dictionary::{TermId, Trait};
use crate::terms::pattern::Value;
use crate::terms::{Doubt, Match, Pattern};

/// The alternatives of all the clauses in a reading.
pub fn alternatives(reading: &Reading) -> Vec<&Alternative> {
    let frames = reading.frames.iter().chain(&reading.states).chain(reading.subordinate.iter().map(|it| &it.frame));
    let frames = frames.flat_map(|frame| [frame].into_iter().chain(&frame.complement));
    frames.filter_map(|frame| frame.alternative.as_ref()).collect()
}

pub fn is_under_whether(frame: &Frame) -> bool {
    matches!(frame.question.as_deref(), Some("whether" | "whether or not" | "if"))
}

impl Scene<'_> {
    /// For each "or", the question of each of its alternatives.
    pub fn choices(&self, alternatives: &[&Alternative]) -> Vec<Vec<Doubt>> {
        let choices = alternatives.iter().map(|it| &it.among).unique();
        choices.map(|among| among.iter().map(|text| self.whether_chosen(text)).collect()).collect()
    }

    /// For each "or" between nouns, what the step would be with each of them alone.
    pub fn sides(&self, reading: &Reading) -> Vec<Vec<(Doubt, Step)>> {
        let alone = |side: &Side| {
            let wording = Wording { text: side.text.clone(), ..self.wording.clone() };
            (self.whether_chosen(&side.noun), Scene::new(self.world, &wording, self.memory).step(&side.reading))
        };
        reading.choices.iter().map(|sides| sides.iter().map(alone).collect()).collect()
    }

    pub fn whether_chosen(&self, alternative: &str) -> Doubt {
        Doubt::new(|| {
            tr!("In '{step}', does the alternative '{alternative}' apply?", step = quote(self.wording), alternative)
        })
    }

    pub fn in_doubt(&self, senses: Vec<Sense>, doubt: &Doubt) -> Vec<Sense> {
        let doubted = |it: Sense| Some(Sense { grounds: self.world.doubting(it.grounds, doubt.clone())?, ..it });
        senses.into_iter().filter_map(doubted).collect()
    }

    /// The act, if it is done only when this alternative is taken.
    pub fn if_chosen(&self, act: Act, alternative: &str) -> Option<Act> {
        let doubt = self.whether_chosen(alternative);
        let senses = self.in_doubt(act.senses, &doubt);
        senses.first()?;
        let literal = self.in_doubt(Vec::from_iter(act.literal), &doubt).pop();
        Some(Act { description: format!("{}; one alternative", act.description), senses, literal, ..act })
    }

    /// "Chooses whether to consent" is a choice, and does not say which way it goes.
    pub fn leave_open(&self, mut act: Act, clause: &Clause) -> Act {
        let open = self.complements(clause).into_iter().filter(|it| is_under_whether(it.frame)).collect_vec();
        let Some(own) = act.literal.as_ref().map(|it| it.class).filter(|_| !open.is_empty()) else { return act };
        let inner = open.iter().flat_map(|it| self.literal_senses(it)).map(|it| it.class).collect_vec();
        let is_choice = Some(own) == self.dictionary.class_called("select");
        let is_outcome = |it: &mut Sense| {
            it.class != own
                && (is_choice || inner.contains(&it.class) || self.dictionary.class(it.class).has(Trait::Reply))
        };
        let outcomes = act.senses.extract_if(.., is_outcome).collect_vec();
        if !outcomes.is_empty() {
            act.description += ", if the answer is yes";
        }
        act.senses.extend(
            self.in_doubt(outcomes, &Doubt::new(|| tr!("In '{step}', is the answer yes?", step = quote(self.wording)))),
        );
        act
    }
}

impl Meaning<'_> {
    /// A fit that rests on only some of the nouns that "or" joins holds if one of those applies.
    pub(super) fn on_its_side(&self, step: &Step, pattern: &Pattern, mut fit: Fit) -> Option<Fit> {
        if step.sides.is_empty() {
            return Some(fit);
        }
        // "To an advertiser or a broker" is a disclosure either way, but a notice to her or her son may not reach her.
        let is_person = |term| self.world.dictionary.is_kind_of(term, TermId::PERSON);
        let persons = pattern.arguments.iter().filter_map(|(_, value)| match value {
            Value::Variable { name, named_after } if named_after.is_some_and(is_person) => {
                Some((name.clone(), fit.bindings.get(name)?.clone()))
            }
            _ => None,
        });
        let start = Fit { bindings: persons.collect(), ..Fit::default() };
        let doubts = fit.grounds.doubts.len();
        let fits = |side: &Step| {
            let senses = side.senses().filter(|sense| sense.class == pattern.class);
            let mut found = senses.flat_map(|sense| self.fitter(side).fits(pattern, sense, &start, false));
            found.any(|found| found.grounds.doubts.len() <= doubts)
        };
        for sides in &step.sides {
            let fitting = sides.iter().filter(|(_, side)| fits(side)).map(|(doubt, _)| doubt).collect_vec();
            if fitting.len() < sides.len() {
                let mut open = fitting.iter().copied().filter(|it| self.world.answers.answer(it) != Some(false));
                let doubt = open.next().or(fitting.first().copied()).unwrap_or(&sides[0].0);
                fit.grounds = self.world.doubting(fit.grounds, doubt.clone())?;
            }
        }
        Some(fit)
    }
}

/// Where every alternative of a choice fits, it does not matter which is taken: the first stands for them all.
pub fn merge_alternatives(matches: &mut Vec<Match>, steps: &[Step]) {
    let mut merged = Vec::with_capacity(matches.len());
    for (step, found) in &matches.drain(..).chunk_by(|found| found.step) {
        let mut found = found.collect_vec();
        for choice in &steps[step].choices {
            let has_choice = |it: &Match| it.doubts.iter().any(|doubt| choice.contains(doubt));
            let mut at = 0;
            while let Some(first) = found.get(at).cloned() {
                let is_alike = |it: &Match| {
                    it.bindings == first.bindings
                        && it.doubts.iter().all(|doubt| choice.contains(doubt) || first.doubts.contains(doubt))
                };
                let fits = |doubt: &Doubt| found.iter().any(|it| it.doubts.contains(doubt) && is_alike(it));
                if has_choice(&first) && choice.iter().all(fits) {
                    found[at].doubts.retain(|doubt| !choice.contains(doubt));
                    found[at].reasons.push(tr!("context: each alternative fits").into());
                    let later = found.split_off(at + 1);
                    found.extend(later.into_iter().filter(|it| !(has_choice(it) && is_alike(it))));
                }
                at += 1;
            }
        }
        merged.extend(found);
    }
    *matches = merged;
}
