//! A rule that nothing triggers, in a model whose words suggest that it is about just that.

use itertools::Itertools;

use super::{Subject, explain};
use crate::ctl::Formula;
use crate::finding::Finding;
use crate::machine::StepId;
use crate::rules::{Proposition, Regulation, Rule, Standing};
use crate::terms::{Doubt, Hinted};

pub fn question(subject: &Subject<'_>, regulation: &Regulation, rule: &Rule) -> Option<Finding> {
    let meaning = subject.meaning.filter(|_| !rule.hints.is_empty() && may_be_in_scope(subject, regulation, rule))?;
    rule.hints.iter().filter_map(|signs| meaning.hinted(signs)).find_map(|Hinted { step, words }| {
        let (step, check) = (&subject.machine[StepId::new(step)], regulation.check_name(rule));
        let doubt = Doubt::new(|| tr!("Does the rule {check} concern {step}?", check, step = step.name()));
        let questions = match subject.answers.answer(&doubt) {
            Some(false) => return None,
            Some(true) => None,
            None => Some(doubt),
        };
        let words = words.iter().map(|word| format!("'{word}'")).join(", ");
        let message =
            tr!("The rule applies, going by the words {words}, but no step was understood to trigger it.", words);
        let remedy = tr!("If it does, put the step in plainer words, or give its acts in the file of answers.");
        let (element, location) = (Some(step.element.clone()), Some(step.location.clone()));
        Some(explain::as_possible(Finding { message, element, location, ..Finding::default() }, questions, [remedy]))
    })
}

/// Whether the rule's `if` can hold, given the project's settings and what the model speaks of.
fn may_be_in_scope(subject: &Subject<'_>, regulation: &Regulation, rule: &Rule) -> bool {
    let scope = rule.with_showings(&rule.scope).substitute(&mut |atom, positive| {
        let known = match atom {
            Proposition::Standing(Standing::Fact(fact)) => regulation.facts[*fact].setting,
            Proposition::Standing(Standing::Mentions(concept)) => subject.meaning.map(|it| it.mentions(concept)),
            _ => None,
        };
        Formula::<()>::Const(known.unwrap_or(positive))
    });
    scope != Formula::Const(false)
}
