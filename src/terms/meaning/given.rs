//! Acts that a saved decision gives outright, in place of a step's own words.

use std::sync::Arc;

use super::nouns::bare;
use super::scene::Scene;
use super::sense::{Cases, Grounds, Sense};
use crate::language::noun_phrase;
use crate::source::Source;
use crate::terms::dictionary::Case;
use crate::terms::{WrittenAct, WrittenValue};

impl Scene<'_> {
    pub fn given_sense(&self, act: &WrittenAct, source: &Source) -> Option<Sense> {
        let class = self.dictionary.class_called(&act.verb.text)?;
        let mut cases = Cases::default();
        for (case, argument) in self.dictionary.cases_of(class, act, source).ok()?.into_iter().zip(&act.arguments) {
            cases[case] = match &argument.value {
                WrittenValue::Any | WrittenValue::Variable(_) => continue,
                WrittenValue::Act(inner) => {
                    vec![Arc::new(self.act_mention(inner.to_string(), vec![self.given_sense(inner, source)?]))]
                }
                WrittenValue::Term(words) | WrittenValue::Quoted(words) => {
                    let phrase = noun_phrase(&words.text).unwrap_or_else(|| bare(&words.text));
                    if Case::PARTIES.contains(&case) {
                        vec![Arc::new(self.party(&phrase))]
                    } else {
                        self.things(&[phrase], false)
                    }
                }
            };
        }
        Some(Sense { class, cases, grounds: Grounds::because(tr!("saved decision: the step is {act}", act)) })
    }
}
