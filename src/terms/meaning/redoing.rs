//! What an alternative flow's own steps tell of the step that it left: they do its work, or say that it is not done.

use itertools::Itertools;

use super::Meaning;
use super::branching::shares;
use super::sense::Sense;
use super::steps::Step;
use super::text::Text;
use crate::terms::dictionary::Case;
use crate::terms::spelling::key;

const STATES: [&str; 3] = ["be", "have", "unknown"];
/// Acts that an alternative flow does once more, after the step has found a fault.
const RETRIED: [&str; 4] = ["check", "search", "request", "detect"];
/// An act with one of these is done although the step has been.
const SECOND_TRIES: [&str; 6] = ["again", "new", "another", "second", "fresh", "replacement"];

impl Meaning<'_> {
    /// Whether a step of the alternative says, nearly word for word, what the business does in the step.
    pub(super) fn repeats(&self, own: &Step, step: &Step) -> bool {
        let Some(act) = step.literal.first().filter(|act| act.is_by_business() && !self.is_class(act, &RETRIED)) else {
            return false;
        };
        let (ours, theirs) = (Text::new(&own.quote), Text::new(&step.quote));
        let shared = ours.keys.iter().unique().filter(|word| theirs.keys.contains(word)).count();
        let shorter = [&ours, &theirs].map(|text| text.keys.iter().unique().count()).into_iter().min().unwrap_or(0);
        let has_same_object =
            |other: &Sense| other.class == act.class && (self.is_class(act, &["wait"]) || names_same(act, other));
        3 * shared >= 2 * shorter && !ours.has_any(&SECOND_TRIES) && own.literal.iter().any(has_same_object)
    }

    /// Whether a step of the alternative does the work of the step that it left, or says that this is not done.
    pub(super) fn settles(&self, own: &Step, step: &Step) -> bool {
        let Some(act) = step.literal.first().filter(|act| !self.is_class(act, &STATES)) else { return false };
        let is_alike = |other: &Sense| {
            let objects = || act.cases[Case::Object].iter().cartesian_product(&other.cases[Case::Object]);
            other.is_by_business() == act.is_by_business()
                && (shares(act, other, Case::Actor) && shares(act, other, Case::Target)
                    || objects().any(|(ours, theirs)| key(&ours.head) == key(&theirs.head)))
        };
        let certain = || step.senses().filter(|it| it.is_certain()).chain([act]);
        let is_undone = own.denied.iter().any(|other| certain().any(|it| it.class == other.class) && is_alike(other));
        let opposite = self.world.dictionary.class(act.class).negated;
        let is_redone = |other: &Sense| (other.class == act.class || Some(other.class) == opposite) && is_alike(other);
        let is_waived = own.literal.iter().any(|it| self.is_class(it, &["ignore", "omit"]) && names_same(act, it));
        let is_turned_down =
            act.is_by_business() && own.literal.iter().any(|it| it.is_by_business() && self.is_class(it, &["refuse"]));
        is_undone
            || is_waived
            || is_turned_down
            || !Text::new(&own.quote).has_any(&SECOND_TRIES) && own.literal.iter().any(is_redone)
    }
}

fn names_same(one: &Sense, other: &Sense) -> bool {
    one.cases[Case::Object].iter().any(|ours| other.cases[Case::Object].iter().any(|theirs| ours.name == theirs.name))
}
