//! An act of a rule, worded as a new step of the model.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Meaning;
use super::sense::{Mention, Origin};
use crate::language::Form;
use crate::terms::dictionary::{Case, TermId};
use crate::terms::english::third_person;
use crate::terms::pattern::Value;
use crate::terms::{Bindings, Pattern};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrasing {
    /// "the clerk"
    pub actor: String,
    /// "notifies the customer of the purpose of use"
    pub predicate: String,
    /// "notify the customer of the purpose of use"
    pub command: String,
    /// The act is up to the person whose data is handled, not to the business.
    pub is_voluntary: bool,
}

impl Meaning<'_> {
    /// Calls the business and the person as the steps around `near` do. `None` for a finding of fact, which no
    /// step can bring about.
    pub fn phrasing(&self, pattern: &Pattern, bindings: &Bindings, near: usize) -> Option<Phrasing> {
        let dictionary = self.world.dictionary;
        if ["turn out", "rule out"].contains(&&*dictionary.class(pattern.class).name.replace('-', " ")) {
            return None;
        }
        let mut bindings = bindings.clone();
        bindings
            .values_mut()
            .filter(|it| **it == self.world.business())
            .for_each(|it| "business".clone_into(&mut it.0));
        let parties = [("the business", TermId::BUSINESS), ("the person", TermId::PERSON)];
        let [business, person] =
            parties.map(|(general, side)| self.party_near(near, side).unwrap_or(general.to_owned()));
        let in_own_words = |text: &str| {
            let spaced = format!("{text} ").replace("the business ", &format!("{business} "));
            spaced.replace("the person ", &format!("{person} ")).trim_end().to_owned()
        };
        let actor = pattern.arguments.iter().find(|(case, _)| *case == Case::Actor);
        let is_voluntary = actor.is_some_and(|(_, value)| match value {
            Value::Term(term) | Value::Variable { named_after: Some(term), .. } => {
                dictionary.is_kind_of(*term, TermId::PERSON)
            }
            _ => false,
        });
        let (verb, rest) =
            (&dictionary.class(pattern.class).name, in_own_words(&dictionary.complements(pattern, &bindings)));
        Some(Phrasing {
            actor: in_own_words(
                &dictionary.filler(pattern, Case::Actor, &bindings).unwrap_or("the business".to_owned()),
            ),
            predicate: third_person(verb) + &rest,
            command: format!("{}{rest}", if verb == "request" { "ask" } else { verb }),
            is_voluntary,
        })
    }

    /// Who acts for the business last before a step, or else first after it. Of people, the one who is named most.
    fn party_near(&self, near: usize, side: TermId) -> Option<String> {
        let (earlier, later) = self.steps.split_at_checked(near + 1)?;
        let senses = earlier
            .iter()
            .rev()
            .chain(later)
            .filter(|step| matches!(step.form, Form::Sentence | Form::Activity))
            .flat_map(|step| &step.literal);
        let mentions = [Case::Actor, Case::Target].map(|case| senses.clone().flat_map(move |it| &it.cases[case]));
        let is_named = |it: &Mention| it.origin == Origin::Phrase && it.text.to_lowercase().ends_with(&it.name);
        let parties = mentions.into_iter().flatten().filter(|it| it.is(side) && is_named(it)).collect_vec();
        let counts = parties.iter().counts_by(|party| &party.name);
        let party =
            parties.iter().min_by_key(|party| Reverse((side == TermId::PERSON).then(|| counts[&party.name])))?;
        let with_article = format!("the {}", party.text.to_lowercase());
        let takes_article = self.steps.iter().any(|step| step.quote.to_lowercase().contains(&with_article));
        Some(if takes_article { format!("the {}", party.text) } else { party.text.clone() })
    }
}
