//! The steps of "Handle an erasure request" may never say that the request is made. Its title then stands for it.

use std::sync::Arc;

use super::scene::Scene;
use super::sense::Sense;
use super::steps::{Act, Step};
use crate::language::Form;
use crate::terms::dictionary::{Case, TermId};

impl Scene<'_> {
    /// The request or the leak that this title tells of, unless one of the use case's `steps` does.
    pub fn occasion<'s>(&self, steps: impl Iterator<Item = &'s Step>) -> Option<Act> {
        let [request, leak] = [TermId::REQUEST, TermId::DATA_BREACH].map(|term| self.dictionary.term(term).act);
        let is_occasion = |it: &Sense| Some(it.class) == leak || Some(it.class) == request && !it.is_by_business();
        let is_title = self.wording.form == Form::Caption && self.world.has_people();
        let gists = is_title.then(|| self.gists_in(&self.text))?;
        let title = vec![Arc::new(self.implied(TermId::TITLE))];
        let mut senses = self.convey(&gists, self.of_side(TermId::PERSON, Case::Actor), title)?;
        senses.retain(is_occasion);
        let first = senses.first()?;
        let is_told =
            steps.flat_map(Step::senses).any(|it| it.class == first.class && it.is_certain() && is_occasion(it));
        (!is_told).then(|| Act { description: self.describe(first), senses: senses.clone(), ..Act::default() })
    }
}
