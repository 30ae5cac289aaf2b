//! What a model says apart from its acts: which terms it brings up or states, and of what kind a party or thing is.

use std::collections::BTreeSet;

use super::Meaning;
use super::sense::Origin;
use super::steps::Step;
use super::text::Text;
use crate::language::Form;
use crate::terms::dictionary::{Case, TermId};
use crate::terms::spelling::key;
use crate::terms::{Concept, Dictionary, Doubt, Entity};

const DENIALS: [&str; 10] = ["no", "not", "never", "without", "neither", "nor", "none", "unlikely", "cannot", "false"];

impl Meaning<'_> {
    pub fn dictionary(&self) -> &Dictionary {
        self.world.dictionary
    }

    /// Whether the words occur anywhere, even in a denial.
    pub fn mentions(&self, concept: &Concept) -> bool {
        match concept.term {
            Some(term) => self.brings_up(term),
            None => self.steps.iter().any(|step| concept.is_quoted_in(&step.quote)),
        }
    }

    pub(super) fn brings_up(&self, term: TermId) -> bool {
        let survey = &self.world.survey;
        [&survey.mentioned, &survey.cued, &self.candidates.handled].iter().any(|terms| terms.contains(&term))
    }

    /// The preconditions, postconditions and branch conditions that speak of it, and do not deny it. One that speaks of
    /// it on only one side of an "or" comes with a doubt.
    pub fn stating(&self, concept: &Concept) -> Vec<(usize, Vec<Doubt>)> {
        let dictionary = self.world.dictionary;
        let affirms = |clause: &str| {
            let text = Text::new(clause);
            let is_named = |wanted| text.terms(dictionary).into_iter().any(|term| dictionary.is_kind_of(term, wanted));
            concept.term.map_or_else(|| concept.is_quoted_in(clause), is_named)
                && !text.words.iter().any(|word| DENIALS.contains(&word.as_str()))
        };
        let states = |step: &Step| match step.form {
            Form::State | Form::Condition => step.quote.split(';').flat_map(|part| part.split(" but ")).any(affirms),
            Form::Answer { .. } => step.denied.is_empty() && affirms(&step.quote),
            _ => false,
        };
        let doubts = |step: &Step| {
            let lacks_in_noun = step.sides.iter().flatten().any(|(_, side)| !states(side));
            let is_one_sided = |clause: &str| affirms(clause) && !clause.split(" or ").all(affirms);
            if !lacks_in_noun && (step.choices.is_empty() || !is_one_sided(&step.quote)) {
                return Some(Vec::new());
            }
            let doubt = Doubt::new(|| tr!("Is '{state}' always a case of {concept}?", state = step.quote, concept));
            Some(self.world.doubting(Default::default(), doubt)?.doubts)
        };
        let stated = self.steps.iter().enumerate().filter(|(_, step)| states(step));
        stated.filter_map(|(at, step)| Some((at, doubts(step)?))).collect()
    }

    /// The doubts under which a party or a thing is of a kind, by its surest mention. `None` if it is not.
    pub fn kind_of(&self, entity: &Entity, concept: &Concept) -> Option<Vec<Doubt>> {
        let senses = self.steps.iter().flat_map(Step::senses);
        let mentions = senses.flat_map(|sense| Case::IN_RULES.into_iter().flat_map(|case| &sense.cases[case]));
        let doubts =
            mentions.filter(|it| it.name == entity.0 || it.entity() == *entity).filter_map(|it| match concept.term {
                Some(term) => Some(self.world.counts_as(it, term)?.doubts),
                None => concept.is_quoted_in(&it.text).then(Vec::new),
            });
        doubts.min_by_key(Vec::len)
    }

    /// The words for all that a step's acts are about. A pronoun gives those of what it stands for.
    pub fn things(&self, step: usize) -> Vec<String> {
        let mut things = BTreeSet::new();
        for sense in self.steps[step].senses() {
            let stated = sense.mentions().filter(|it| it.origin != Origin::Implied);
            things.extend(stated.chain(&sense.cases[Case::Object]).map(|it| key(&it.text)));
        }
        things.into_iter().collect()
    }

    /// Whether a role says who acts. The business as a whole does not.
    pub fn is_someone(&self, role: &Entity) -> bool {
        role.is_stated() && role.0 != "business" && !role.0.eq_ignore_ascii_case(&self.world.business().0)
    }
}
