//! The truth of what stands throughout a run: facts, kinds, and who is who.

use super::instance::Instance;
use super::occurrence::Occurrence;
use crate::locale::rule_text;
use crate::machine::StepId;
use crate::rules::{Act, Fact, Presumption, Standing};
use crate::terms::{Doubt, Entity, term_in_words};

/// The ways for something to be true, each with the questions that must be answered yes. False has none.
pub type Ways = Vec<Vec<Doubt>>;

fn known(holds: bool) -> Ways {
    Vec::from_iter(holds.then(Vec::new))
}

impl Instance<'_> {
    pub fn ways(&self, standing: &Standing) -> Ways {
        if let Some(known) = self.standings.borrow().get(standing) {
            return known.clone();
        }
        let ways = self.find_ways(standing);
        self.standings.borrow_mut().insert(standing.clone(), ways.clone());
        ways
    }

    fn find_ways(&self, standing: &Standing) -> Ways {
        let meaning = self.subject.meaning;
        match standing {
            Standing::Anywhere(act) | Standing::Alongside(act) => {
                let ways = |one: &Occurrence| Some([one.doubts.clone(), self.ways_to(one.step).pop()?].concat());
                self.occurrences[*act].iter().filter_map(ways).collect()
            }
            Standing::Mentions(concept) => known(meaning.is_some_and(|meaning| meaning.mentions(concept))),
            Standing::Kind { variable, kind } => match self.binding.values.get(variable) {
                Some(entity) if entity.is_stated() => Vec::from_iter(meaning.and_then(|it| it.kind_of(entity, kind))),
                Some(_) => self.asking(|| {
                    tr!(
                        "Does the {variable}, which the model does not name, count as {kind}?",
                        variable = term_in_words(variable),
                        kind = term_in_words(&kind.to_string())
                    )
                }),
                None => known(false),
            },
            Standing::Differ(pair) => match pair.each_ref().map(|name| self.binding.roles.get(name)) {
                [Some(one), Some(other)] => self.compare([one, other], true, || self.speaker().comparison(pair, true)),
                // An act that would name one of them never happens.
                _ => known(true),
            },
            Standing::Fact(fact) => match &self.regulation.facts[*fact] {
                Fact { setting: Some(holds), .. } => known(*holds),
                fact => match &fact.presumption {
                    Presumption::Assume(holds) => known(*holds),
                    Presumption::Ask(question) => self.asking(|| rule_text(question)),
                },
            },
        }
    }

    /// Whether a run can get to the step. That is a question if it lies beyond a jump that may be meant otherwise.
    fn ways_to(&self, step: StepId) -> Ways {
        let is_reached = |flows| self.subject.moves_of(step).iter().any(|&id| self.subject.supply(flows).reaches(id));
        if self.subject.readings.is_empty() || is_reached(Some(true)) || !is_reached(None) {
            known(!self.subject.moves_of(step).is_empty())
        } else {
            self.asking(|| tr!("Can a run get to {step}?", step = self.subject.machine[step].name()))
        }
    }

    /// The occurrence, if its roles are those that the rule asks for, with any doubt about them.
    pub fn cast(&self, act: &Act, is_binder: bool, mut one: Occurrence) -> Option<Occurrence> {
        let mut conditions = Vec::new();
        if let Act::StepBy { performer, .. } = act
            && let (Some(bound), Some(own), false) =
                (self.binding.roles.get(performer), one.roles.get(performer), is_binder)
        {
            let claim = || {
                tr!("{step} is done by the same {performer}", step = self.subject.machine[one.step].name(), performer)
            };
            conditions.push(self.compare([bound, own], false, claim));
        } else {
            conditions.push(known(self.binding.agrees_with(&one.roles)));
        }
        for (pair, differ) in &self.rule.role_filters {
            let is_concerned =
                pair.iter().any(|name| one.roles.contains_key(name) && !self.binding.roles.contains_key(name));
            let roles = pair.each_ref().map(|name| self.binding.roles.get(name).or(one.roles.get(name)));
            if let (true, [Some(first), Some(second)]) = (is_concerned, roles) {
                conditions.push(self.compare([first, second], *differ, || self.speaker().comparison(pair, *differ)));
            }
        }
        for mut ways in conditions {
            one.doubts.extend(ways.pop()?);
        }
        Some(one)
    }

    /// Whether two roles differ, or with `false` whether they are one. `claim` says so in words.
    fn compare(&self, roles: [&Entity; 2], differ: bool, claim: impl Fn() -> String) -> Ways {
        let is_someone =
            |role: &Entity| self.subject.meaning.map_or(role.is_stated(), |meaning| meaning.is_someone(role));
        if roles.into_iter().all(is_someone) {
            known((roles[0] != roles[1]) == differ)
        } else {
            self.asking(|| tr!("The model does not say who acts. Is it certain that {claim}?", claim = claim()))
        }
    }

    fn asking(&self, question: impl Fn() -> String) -> Ways {
        let doubt = Doubt::new(question);
        self.subject.answers.answer(&doubt).map_or_else(|| vec![vec![doubt]], known)
    }
}
