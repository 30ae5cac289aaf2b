//! How two steps of a use case model stand to each other: one provides what another needs, or replaces it.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Meaning;
use super::sense::{Mention, Origin, Sense};
use super::steps::Step;
use super::text::Text;
use crate::language::verb_lemma;
use crate::terms::Doubt;
use crate::terms::dictionary::{Case, ClassId, TermId};
use crate::terms::spelling::{fold, key};

/// How an alternative flow stands to the step that it branches from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchRelation {
    /// The step does not happen on that branch.
    Replaces,
    /// The step happens, and then the branch is taken.
    Follows,
    Unclear,
}

/// Words that two statements of the same state need not share.
const FILLERS: [&str; 22] = [
    "be",
    "have",
    "must",
    "shall",
    "should",
    "will",
    "already",
    "successfully",
    "now",
    "currently",
    "to",
    "in",
    "into",
    "on",
    "of",
    "with",
    "at",
    "least",
    "one",
    "exist",
    "system",
    "new",
];
const DENIALS: [&str; 4] = ["no", "not", "never", "cannot"];
const RELUCTANCE: [&str; 6] = ["rather", "prefers", "instead", "unwilling", "skips", "reluctant"];
/// Acts that are done instead of going on with a step.
const BREAKING_OFF: [&str; 5] = ["cancel", "refuse", "ignore", "withdraw", "deselect"];
/// Acts whose outcome is what the alternative flow is about.
const FINDING_OUT: [&str; 8] = ["check", "assess", "search", "decide", "request", "detect", "calculate", "wait"];

/// The lemmas that carry a statement, and whether it is denied.
#[derive(Debug)]
pub(super) struct Gist {
    words: FxHashSet<String>,
    is_denied: bool,
}

impl Gist {
    pub fn of(text: &str) -> Self {
        let text = Text::new(text);
        let lemmas = text.words.iter().filter(|word| !DENIALS.contains(&word.as_str())).map(|word| verb_lemma(word));
        let words = lemmas.filter(|lemma| !FILLERS.contains(&lemma.as_str())).map(fold).collect();
        Self { words, is_denied: text.has_any(&DENIALS) }
    }
}

impl Meaning<'_> {
    /// Whether a step or a condition brings about what a precondition asks, and if so under which doubts.
    pub fn provides(&self, provider: usize, precondition: usize) -> Option<Vec<Doubt>> {
        let (given, needed) = (self.gist(provider), self.gist(precondition));
        if needed.words.is_empty() || given.is_denied != needed.is_denied {
            return None;
        }
        let (giver, needer) = (&self.steps[provider], &self.steps[precondition]);
        if given.words == needed.words {
            return Some(Vec::new());
        }
        let wanted =
            needer.literal.iter().filter(|sense| !self.is_class(sense, &["be", "have", "unknown"])).collect_vec();
        let brings = |wanted: &Sense| {
            let agreeing = giver.literal.iter().chain(giver.senses()).filter(|it| it.class == wanted.class);
            agreeing.filter_map(|sense| Some(self.covers(sense, wanted)? && sense.is_certain())).max()
        };
        let by_acts: Option<Vec<bool>> = wanted.iter().map(|wanted| brings(wanted)).collect();
        let is_certain = match by_acts.filter(|_| !wanted.is_empty()) {
            Some(each) => each.into_iter().all(|is_certain| is_certain),
            None if self.brings_into_being(giver, needer) => true,
            // "Asks her to log in" has all the words of "she is logged in", so only a statement is judged by its words.
            None if giver.form == needer.form && needed.words.len() > 1 && needed.words.is_subset(&given.words) => {
                false
            }
            None => return None,
        };
        // A precondition with an "or" need not wait for any one of its alternatives.
        let doubt = Doubt::new(|| match needer.has_choice() {
            false => tr!("Does '{step}' bring about '{state}'?", step = giver.quote, state = needer.quote),
            true => {
                tr!("Is '{step}' the only way to bring about '{state}'?", step = giver.quote, state = needer.quote)
            }
        });
        let is_certain = is_certain && !giver.has_choice() && !needer.has_choice();
        if is_certain { Some(Vec::new()) } else { Some(self.world.doubting(Default::default(), doubt)?.doubts) }
    }

    /// Whether the one act has all that the other states: certainly (true), or if what it leaves out is the same.
    fn covers(&self, sense: &Sense, wanted: &Sense) -> Option<bool> {
        let each = [Case::Actor, Case::Object, Case::Target].into_iter().map(|case| {
            let needed = wanted.cases[case].iter().filter(|it| it.origin != Origin::Implied).collect_vec();
            let given = &sense.cases[case];
            let is_alike = |one: &Mention, other: &Mention| {
                one.entity() == other.entity() || other.kinds.first().is_some_and(|kind| one.is(kind.term))
            };
            let may_be_alike = |one: &Mention, other: &Mention| {
                one.is(TermId::PERSON)
                    && other.is(TermId::PERSON)
                    && self.world.people.may_be_one(&one.name, &other.name)
            };
            if needed.is_empty() || needed.iter().any(|need| given.iter().any(|it| is_alike(it, need))) {
                Some(true)
            } else {
                let is_open =
                    given.is_empty() || needed.iter().any(|need| given.iter().any(|it| may_be_alike(it, need)));
                is_open.then_some(false)
            }
        });
        each.collect::<Option<Vec<_>>>().map(|each| each.into_iter().all(|is_certain| is_certain))
    }

    /// "An account is created" provides "the customer has an account" and "an account exists".
    fn brings_into_being(&self, giver: &Step, needer: &Step) -> bool {
        let needed = needer.literal.iter().filter_map(|sense| {
            let exists = self.is_class(sense, &["unknown"]) && Text::new(&needer.quote).has_any(&["exists", "exist"]);
            let case = if self.is_class(sense, &["have"]) { Case::Object } else { exists.then_some(Case::Actor)? };
            sense.cases[case].first()
        });
        let making = giver
            .literal
            .iter()
            .filter(|it| self.is_class(it, &["create", "subscribe", "add", "store", "book", "have"]));
        let made = making.flat_map(|sense| &sense.cases[Case::Object]).collect_vec();
        let mut needed = needed.peekable();
        needed.peek().is_some() && needed.all(|need| made.iter().any(|it| it.name == need.name))
    }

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

    fn gist(&self, step: usize) -> &Gist {
        self.gists[step].get_or_init(|| Gist::of(&self.steps[step].quote))
    }

    fn is_class(&self, sense: &Sense, names: &[&str]) -> bool {
        names.contains(&self.world.dictionary.class(sense.class).name.as_str())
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
