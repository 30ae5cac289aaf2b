//! A step that handles a whole list of people does not concern one who has been left out of it.
//!
//! "Strikes her off the list" and "drops all who have opted out" each make a screen for the steps that use the list.

use itertools::Itertools;

use super::Meaning;
use super::sense::{Mention, Origin, Sense};
use super::steps::Step;
use super::text::Text;
use crate::terms::dictionary::{Case, TermId};
use crate::terms::spelling::key;

/// A step with one of these is about the person herself.
const SINGLING_OUT: [&str; 6] = ["she", "he", "her", "him", "his", "you"];
/// These stand for whichever list there is.
const THOSE_ON_IT: [&str; 5] = ["listed", "selected", "remaining", "rest", "left"];
const REMOVING: [&str; 3] = ["erase", "ignore", "stop"];
const ADDING: [&str; 2] = ["add", "subscribe"];
const OBJECTING: [&str; 3] = ["object", "refuse", "withdraw"];

/// Steps that do not concern the person once each of the conditions holds.
#[derive(Debug)]
pub struct Screen {
    pub uses: Vec<usize>,
    pub conditions: Vec<Since>,
}

/// One of the steps has been done, and none of the others after it.
#[derive(Clone, Debug)]
pub struct Since {
    pub steps: Vec<usize>,
    pub others: Vec<usize>,
}

impl Meaning<'_> {
    pub(super) fn find_screens(&self) -> Vec<Screen> {
        let lists = self.steps.iter().flat_map(|step| self.lists_left(step)).unique_by(|list| &list.text);
        lists.map(|list| self.screen_of(list)).chain(self.filters()).filter(|it| !it.uses.is_empty()).collect()
    }

    /// What the step takes the person out of.
    fn lists_left<'s>(&self, step: &'s Step) -> impl Iterator<Item = &'s Mention> {
        let removals = step.senses().filter(|it| self.is_done_to_person(it, &REMOVING));
        let sources = removals.flat_map(|it| &it.cases[Case::Source]).map(|it| &**it);
        sources.filter(|it| it.origin == Origin::Phrase && !it.head.is_empty() && !it.is(TermId::SYSTEM))
    }

    fn screen_of(&self, list: &Mention) -> Screen {
        let is_same = |other: &Mention| other.text.ends_with(&list.text) || list.text.ends_with(&other.text);
        let adds = |it: &Sense| {
            let mut places = it.cases[Case::Target].iter().chain(&it.cases[Case::Place]);
            self.is_done_to_person(it, &ADDING) && places.any(|it| is_same(it))
        };
        let removals = self.steps_where(|step| self.lists_left(step).any(is_same));
        let is_for_marketing = list.is(TermId::MAILING_LIST) || list.is(TermId::MARKETING_MATERIAL);
        let is_used = |step: &Step| {
            let text = Text::new(&step.quote);
            let mut namesakes = step.literal.iter().flat_map(Sense::mentions).filter(|it| it.head == list.head);
            (text.keys.contains(&key(&list.head)) || text.has_any(&THOSE_ON_IT)) && namesakes.all(|it| is_same(it))
                || is_for_marketing && step.senses().any(|it| self.is_class(it, &["market"]))
        };
        let uses = self.steps_where(|step| is_collective(step) && is_used(step));
        let others = self.steps_where(|step| step.senses().any(adds));
        Screen { uses, conditions: vec![Since { steps: removals, others }] }
    }

    /// A filter keeps out those who have objected by then: from its own step, and from those that follow it.
    fn filters(&self) -> Vec<Screen> {
        let filters = self.steps_where(|step| self.has_sure_act(step, &["screen out"], true));
        if filters.is_empty() {
            return Vec::new();
        }
        let objections = self.steps_where(|step| self.has_sure_act(step, &OBJECTING, false));
        let consents = self.steps_where(|step| self.has_sure_act(step, &["agree"], false));
        let has_objected = Since { steps: objections.clone(), others: consents };
        let passages = filters.iter().map(|&at| self.steps[at].passage).collect_vec();
        let later = self.steps_where(|step| is_collective(step) && passages.contains(&step.passage));
        let is_filtered = Since { steps: filters.clone(), others: objections };
        vec![
            Screen { uses: filters, conditions: vec![has_objected.clone()] },
            Screen { uses: later, conditions: vec![has_objected, is_filtered] },
        ]
    }

    fn steps_where(&self, test: impl Fn(&Step) -> bool) -> Vec<usize> {
        self.steps.iter().positions(test).collect()
    }

    fn has_sure_act(&self, step: &Step, classes: &[&str], by_business: bool) -> bool {
        step.senses().any(|it| it.is_certain() && it.is_by_business() == by_business && self.is_class(it, classes))
    }

    fn is_done_to_person(&self, sense: &Sense, classes: &[&str]) -> bool {
        let is_hers = |it: &Mention| [TermId::PERSON, TermId::PERSONAL_INFORMATION].iter().any(|&term| it.is(term));
        sense.is_certain()
            && sense.is_by_business()
            && self.is_class(sense, classes)
            && sense.cases[Case::Object].iter().any(|it| is_hers(it))
    }
}

/// Whether the step names no single person.
fn is_collective(step: &Step) -> bool {
    let words = crate::terms::spelling::words(&step.quote).collect_vec();
    let is_single = |it: &Mention| {
        let noun = it.text.rsplit(' ').next().unwrap_or_default();
        it.origin == Origin::Phrase
            && it.is(TermId::PERSON)
            && !it.is(TermId::UNNAMED_PERSON)
            && words.iter().tuple_windows().any(|(before, word)| before == "the" && word == noun)
    };
    let mentions = step.literal.iter().flat_map(Sense::mentions);
    !words.iter().any(|word| SINGLING_OUT.contains(&word.as_str()))
        && !mentions.flat_map(|it| [it].into_iter().chain(&it.about)).any(|it| is_single(it))
}
