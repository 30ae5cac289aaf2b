//! Whether an alternative flow takes the place of the step that it leaves, or follows it.

use itertools::Itertools;

use super::Meaning;
use super::sense::{Origin, Sense};
use super::text::Text;
use crate::terms::dictionary::{Case, ClassId, TermId};
use crate::terms::spelling::key;

/// How an alternative flow stands to the step that it branches from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchRelation {
    /// The step does not happen on that branch.
    Replaces,
    /// The step happens, and then the branch is taken.
    Follows,
    Unclear,
}

const RELUCTANCE: [&str; 6] = ["rather", "prefers", "instead", "unwilling", "skips", "reluctant"];
/// Acts that are done instead of going on with a step.
const BREAKING_OFF: [&str; 5] = ["cancel", "refuse", "ignore", "withdraw", "deselect"];
/// Acts whose outcome is what the alternative flow is about.
const FINDING_OUT: [&str; 8] = ["check", "assess", "search", "decide", "request", "detect", "calculate", "wait"];

impl Meaning<'_> {
    /// Whether an alternative flow with this condition replaces the step or follows it.
    pub fn branch_relation(&self, step: usize, condition: usize) -> BranchRelation {
        let (step, condition) = (&self.steps[step], &self.steps[condition]);
        let text = Text::new(&condition.quote);
        if text.has_any(&RELUCTANCE) && step.literal.first().is_some_and(is_by_person) {
            return BranchRelation::Replaces;
        }
        if step.is_unread || condition.is_unread {
            return BranchRelation::Unclear;
        }
        let Some(act) = step.literal.first() else { return BranchRelation::Unclear };
        // The branch is where what the step verifies is not so.
        if step.acts.iter().any(|act| act.is_verified) {
            return BranchRelation::Replaces;
        }
        // "No authorisation is on file" is where the step that finds it does not.
        let missing = condition.senses().filter(|it| self.is_class(it, &["rule out"]));
        let mut missing = missing.flat_map(|it| &it.cases[Case::Object]).filter_map(|it| Some(it.kinds.first()?.term));
        let found = step.senses().filter(|it| self.is_class(it, &["get", "turn out", "sign"]));
        let found = found.flat_map(|it| &it.cases[Case::Object]).collect_vec();
        if missing.any(|term| found.iter().any(|it| it.is(term))) {
            return BranchRelation::Replaces;
        }
        let classes = step.senses().chain(&step.literal).filter(|it| it.is_certain()).map(|it| it.class).collect_vec();
        let is_by_actor = |other: &Sense| shares(act, other, Case::Actor);
        let is_denied = condition.denied.iter().any(|denied| {
            let names_no_other = denied.cases[Case::Actor].iter().all(|actor| actor.origin == Origin::Implied);
            classes.contains(&denied.class)
                && (names_no_other
                    || step.senses().any(|it| it.class == denied.class && shares(it, denied, Case::Actor)))
                || is_by_actor(denied) && self.is_class(denied, &["respond", "have"]) && !is_system(act)
        });
        let opposites: Vec<ClassId> =
            classes.iter().filter_map(|&it| self.world.dictionary.class(it).negated).collect();
        let breaks_off = condition.senses().any(|it| {
            opposites.contains(&it.class) && step.senses().any(|own| shares(own, it, Case::Actor))
                || self.is_class(it, &BREAKING_OFF)
                    && (is_by_actor(it) || self.is_class(it, &["cancel"]) && !is_system(act))
        });
        if self.is_class(act, &FINDING_OUT) && (!is_denied || self.is_class(act, &["check"])) && !breaks_off {
            return BranchRelation::Follows;
        }
        if is_denied || breaks_off {
            return BranchRelation::Replaces;
        }
        let dictionary = self.world.dictionary;
        let has_failed =
            text.terms(dictionary).into_iter().any(|term| dictionary.is_listed(term, TermId::FAILURE_WORD));
        let is_by_business = act.cases[Case::Actor].iter().any(|actor| actor.is(TermId::BUSINESS));
        let is_input = !is_by_business && step.senses().any(|it| self.is_class(it, &["send", "select", "log in"]));
        let is_about_result = {
            let results = act.cases[Case::Object].iter().filter(|it| !it.is(TermId::PARTY)).map(|it| key(&it.head));
            let subject = condition.literal.iter().chain(&condition.denied).take(1).flat_map(Sense::mentions);
            let subject = subject.map(|it| key(&it.head)).collect_vec();
            results
                .chain([key(&self.world.dictionary.class(act.class).name)])
                .any(|it| !it.is_empty() && subject.contains(&it))
        };
        let is_about_actor = condition.literal.iter().chain(&condition.denied).take(1).any(is_by_actor);
        let is_consent = step.senses().any(|it| self.is_class(it, &["agree"]));
        match condition.literal.first() {
            // She is not the one that the step is for: "She is younger than 16".
            _ if !is_by_business && is_about_actor && is_consent => BranchRelation::Replaces,
            _ if has_failed => {
                if is_by_business {
                    BranchRelation::Replaces
                } else {
                    BranchRelation::Unclear
                }
            }
            // She does something else, or the same with something else.
            Some(other) if is_by_actor(other) && !self.is_class(other, &["be", "have", "detect", "unknown"]) => {
                let is_same = other.class == act.class && shares(act, other, Case::Object);
                match (is_same, other.class == act.class) {
                    (true, _) => BranchRelation::Follows,
                    (_, true) => BranchRelation::Replaces,
                    _ => BranchRelation::Unclear,
                }
            }
            // She can only answer what she has been shown.
            Some(other)
                if is_by_business
                    && self.is_class(act, &["show", "notify"])
                    && is_by_person(other)
                    && !self.is_class(other, &["be", "have", "unknown"]) =>
            {
                BranchRelation::Follows
            }
            // What she has entered turns out to be wrong.
            _ if is_input && !is_consent => BranchRelation::Follows,
            _ if is_by_business && is_about_result => BranchRelation::Unclear,
            // A person's circumstances may come to light before or after she is shown something.
            Some(other) if is_by_person(other) && self.is_class(act, &["show", "notify"]) => BranchRelation::Unclear,
            // Any other circumstance is a reason to do something else.
            _ if is_by_business || is_consent => BranchRelation::Replaces,
            _ => BranchRelation::Unclear,
        }
    }
}

fn shares(one: &Sense, other: &Sense, case: Case) -> bool {
    one.cases[case].iter().any(|ours| other.cases[case].iter().any(|theirs| ours.entity() == theirs.entity()))
}

fn is_by_person(act: &Sense) -> bool {
    act.cases[Case::Actor].iter().any(|actor| actor.is(TermId::PERSON))
}

fn is_system(act: &Sense) -> bool {
    act.cases[Case::Actor].iter().any(|actor| actor.is(TermId::BUSINESS) && !actor.is(TermId::STAFF))
}
