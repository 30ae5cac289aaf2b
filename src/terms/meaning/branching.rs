//! Whether an alternative flow takes the place of the step that it leaves, or follows it.

use itertools::Itertools;

use super::Meaning;
use super::sense::{Origin, Sense};
use super::steps::Step;
use super::text::Text;
use crate::language::is_function_word;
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

/// A condition with one of these is why a step is put off, and not what it finds.
const HASTE: [&str; 10] =
    ["urgent", "rush", "rushed", "hurry", "busy", "deadline", "backlog", "holiday", "vacation", "unavailable"];

/// The ways in which somebody brings a matter before the business.
const APPROACHES: [&str; 10] =
    ["request", "contact", "complain", "object", "withdraw", "report", "contest payment", "go", "order", "book"];
const ANSWERS: [&str; 7] = ["respond", "agree", "refuse", "object", "complain", "request", "enter"];
const ARRIVALS: [&str; 6] = ["go", "subscribe", "order", "book", "contact", "log in"];
const CHANNELS: [&str; 10] =
    ["phone", "telephone", "post", "fax", "app", "kiosk", "counter", "desk", "branch", "paper"];
const NOTHING: [&str; 3] = ["no", "none", "nothing"];
/// With these, a condition about what a step works on says that the step cannot be done, or need not be.
const OBSTACLES: [&str; 12] = [
    "no",
    "not",
    "already",
    "locked",
    "blocked",
    "deactivated",
    "disabled",
    "frozen",
    "missing",
    "expired",
    "full",
    "fully",
];
/// What is said of a message that has been sent.
const MISCARRIAGES: [&str; 7] = ["bounces", "bounced", "undelivered", "undeliverable", "returned", "arrive", "back"];
/// What she did at such a time is no answer to the step.
const BYGONE: [&str; 8] = ["last", "ago", "once", "earlier", "previously", "already", "since", "still"];
const MEANS: [&str; 7] = ["by", "via", "through", "over", "in", "at", "on"];
/// A condition with one of these comes on top of the step.
const ADDITIONS: [&str; 6] = ["also", "additionally", "adds", "afterwards", "then", "subsequently"];

impl Meaning<'_> {
    /// Whether an alternative flow with this condition and these steps of its `own` replaces the step or follows it.
    pub fn branch_relation(&self, step: usize, condition: usize, own: &[usize]) -> BranchRelation {
        let (step, condition) = (&self.steps[step], &self.steps[condition]);
        match self.relation_by_condition(step, condition) {
            BranchRelation::Unclear if own.iter().any(|&own| self.settles(&self.steps[own], step)) => {
                BranchRelation::Replaces
            }
            BranchRelation::Follows if own.iter().any(|&own| self.repeats(&self.steps[own], step)) => {
                BranchRelation::Replaces
            }
            BranchRelation::Unclear if Text::new(&condition.quote).has_any(&ADDITIONS) => BranchRelation::Follows,
            relation => relation,
        }
    }

    /// The party that does `act` in the step does `other` in the condition.
    fn relation_of_acts(
        &self,
        act: &Sense,
        other: &Sense,
        step: &Text,
        condition: &Text,
        is_input: bool,
    ) -> BranchRelation {
        let is_same_kind = other.class == act.class;
        let has_no_object = other.cases[Case::Object].iter().all(|it| it.origin == Origin::Implied);
        let is_echo = step.find_verb(&self.world.dictionary.class(other.class).name, 0).is_some();
        let names_channel = self.is_class(other, &["use"])
            || has_no_object && condition.has_any(&MEANS) && (is_input || is_same_kind || is_echo);
        match () {
            () if is_same_kind && shares(act, other, Case::Object) => BranchRelation::Follows,
            // She does not read or hear on one channel what is shown on another.
            () if names_channel && !act.is_by_business() && !self.is_class(act, &["read"]) => BranchRelation::Follows,
            () if is_same_kind || self.is_class(act, &["approve", "accept", "sign"]) => BranchRelation::Replaces,
            () if self.is_class(other, &["select", "postpone"]) && !condition.has_any(&ADDITIONS) => {
                BranchRelation::Replaces
            }
            () if condition.has_any(&OBSTACLES) => BranchRelation::Replaces,
            () => BranchRelation::Unclear,
        }
    }

    /// Whether the condition can be what a check finds. "The customer is a regular" may as well be why it is left out.
    fn may_be_found(&self, condition: &Step, text: &Text, check: &Text) -> bool {
        let is_party = |word: &str| {
            self.world
                .dictionary
                .term_with_key(word)
                .is_some_and(|it| self.world.dictionary.is_kind_of(it, TermId::HUMAN))
        };
        let is_shared = |word: &String| check.keys.contains(word) && !is_function_word(word) && !is_party(word);
        check.has_any(&["whether", "if"])
            || text.has_any(&OBSTACLES)
            || self.tells_of_failure(text)
            || text.keys.iter().any(is_shared)
            || condition.senses().any(|it| self.is_class(it, &["turn out", "rule out", "detect"]))
    }

    fn tells_of_failure(&self, text: &Text) -> bool {
        let dictionary = self.world.dictionary;
        text.terms(dictionary).into_iter().any(|term| dictionary.is_listed(term, TermId::FAILURE_WORD))
    }

    fn relation_by_condition(&self, step: &Step, condition: &Step) -> BranchRelation {
        let text = Text::new(&condition.quote);
        let approaches =
            |step: &Step| step.senses().any(|it| it.is_certain() && is_by_person(it) && self.is_class(it, &APPROACHES));
        let is_other_way = |it: &Sense| {
            is_by_person(it)
                && self.is_class(it, &["contact", "go", "send", "enter", "notify"])
                && it.cases[Case::Object].iter().all(|it| it.is(TermId::MESSAGE) || it.origin == Origin::Implied)
        };
        // "She phones instead" still makes the request.
        let is_same_approach = approaches(step) && condition.literal.first().is_some_and(is_other_way);
        if text.has_any(&RELUCTANCE) && step.literal.first().is_some_and(is_by_person) && !is_same_approach {
            return BranchRelation::Replaces;
        }
        if step.is_unread || condition.is_unread {
            return BranchRelation::Unclear;
        }
        // The branch is where what the step verifies, finds or states is not so.
        let said = Text::new(&step.quote);
        let rules_out = step.senses().any(|it| it.is_certain() && self.is_class(it, &["rule out"]))
            || said
                .find_verb("find", 0)
                .is_some_and(|at| said.words.get(at + 1).is_some_and(|it| NOTHING.contains(&it.as_str())));
        let Some(act) = step.literal.first() else {
            return if rules_out { BranchRelation::Replaces } else { BranchRelation::Unclear };
        };
        if rules_out || step.acts.iter().any(|act| act.is_verified) || self.is_class(act, &["be", "turn out"]) {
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
        let is_consent = step.senses().any(|it| self.is_class(it, &["agree"]));
        let finds_out = [act].into_iter().chain(step.literal.last()).any(|it| self.is_class(it, &FINDING_OUT));
        if act.is_by_business() && finds_out && text.has_any(&HASTE) {
            return BranchRelation::Replaces;
        }
        if self.is_class(act, &["check", "assess"]) && !breaks_off && !self.may_be_found(condition, &text, &said) {
            return BranchRelation::Unclear;
        }
        if finds_out && !is_consent && (!is_denied || self.is_class(act, &["check"])) && !breaks_off {
            return BranchRelation::Follows;
        }
        if is_denied || breaks_off {
            return BranchRelation::Replaces;
        }
        // A processor has duties of its own, so what it sends is no request or input that has already arrived.
        let is_by_firm = act.cases[Case::Actor].iter().any(|it| it.is(TermId::BUSINESS) || it.is(TermId::PROCESSOR));
        // However a request arrives, and whatever is then found out about it, it has been made.
        if !is_by_firm && !is_consent && step.senses().any(|it| it.is_certain() && self.is_class(it, &APPROACHES)) {
            return BranchRelation::Follows;
        }
        let has_failed = self.tells_of_failure(&text);
        let is_input = !is_by_firm && step.senses().any(|it| self.is_class(it, &["send", "select", "log in"]));
        let is_about_result = {
            let results = act.cases[Case::Object].iter().filter(|it| !it.is(TermId::PARTY)).map(|it| key(&it.head));
            let subject = condition.literal.iter().chain(&condition.denied).take(1).flat_map(Sense::mentions);
            let subject = subject.map(|it| key(&it.head)).collect_vec();
            results
                .chain([key(&self.world.dictionary.class(act.class).name)])
                .any(|it| !it.is_empty() && subject.contains(&it))
        };
        let is_about_actor = condition.literal.iter().chain(&condition.denied).take(1).any(is_by_actor);
        match condition.literal.first() {
            // She is not the one that the step is for: "She is younger than 16".
            _ if !is_by_firm && is_about_actor && is_consent => BranchRelation::Replaces,
            _ if is_about_result && text.has_any(&MISCARRIAGES) => BranchRelation::Follows,
            // What she has entered may have arrived before the failure. Anything else is prevented by it.
            _ if has_failed && is_input => BranchRelation::Unclear,
            _ if has_failed => BranchRelation::Replaces,
            // "The office has shut" and "The fault began abroad" are circumstances, and no deeds of whoever does the step.
            Some(other)
                if is_by_firm
                    && other.is_by_business()
                    && !is_about_result
                    && other.class != act.class
                    && !shares_name(act, other) =>
            {
                BranchRelation::Replaces
            }
            Some(other) if is_by_actor(other) && !self.is_class(other, &["be", "have", "detect", "unknown"]) => {
                self.relation_of_acts(act, other, &said, &text, is_input)
            }
            // She can only answer what she has been shown, and does not see it if she comes another way.
            Some(other)
                if is_by_firm
                    && self.is_class(act, &["show", "notify"])
                    && is_by_person(other)
                    && !self.is_class(other, &["be", "have", "unknown"]) =>
            {
                let comes_otherwise = text.has_any(&CHANNELS) && !self.is_class(other, &ANSWERS)
                    || self.is_class(other, &ARRIVALS) && text.has_any(&MEANS);
                match (comes_otherwise, text.has_any(&BYGONE)) {
                    (true, _) => BranchRelation::Replaces,
                    (_, true) => BranchRelation::Unclear,
                    _ => BranchRelation::Follows,
                }
            }
            _ if self.is_class(act, &["show", "notify"]) && text.has_any(&CHANNELS) => BranchRelation::Replaces,
            // What she has entered turns out to be wrong.
            _ if is_input && !is_consent => BranchRelation::Follows,
            _ if is_by_firm && (is_about_result || is_about_actor) && text.has_any(&OBSTACLES) => {
                BranchRelation::Replaces
            }
            // What has come in is found wanting.
            _ if is_by_firm && is_about_result && self.is_class(act, &["get"]) => BranchRelation::Follows,
            _ if is_by_firm && is_about_result => BranchRelation::Unclear,
            // A person's circumstances may come to light before or after she is shown something.
            Some(other) if is_by_person(other) && self.is_class(act, &["show", "notify"]) => BranchRelation::Unclear,
            // Any other circumstance is a reason to do something else.
            _ if is_by_firm || is_consent => BranchRelation::Replaces,
            _ => BranchRelation::Unclear,
        }
    }
}

pub(super) fn shares(one: &Sense, other: &Sense, case: Case) -> bool {
    one.cases[case].iter().any(|ours| other.cases[case].iter().any(|theirs| ours.entity() == theirs.entity()))
}

fn shares_name(one: &Sense, other: &Sense) -> bool {
    one.cases[Case::Actor].iter().any(|ours| other.cases[Case::Actor].iter().any(|theirs| ours.name == theirs.name))
}

fn is_by_person(act: &Sense) -> bool {
    act.cases[Case::Actor].iter().any(|actor| actor.is(TermId::PERSON))
}

fn is_system(act: &Sense) -> bool {
    act.cases[Case::Actor].iter().any(|actor| actor.is(TermId::BUSINESS) && !actor.is(TermId::STAFF))
}
