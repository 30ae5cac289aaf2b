//! How two steps of a use case model stand to each other: one provides what another needs.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Meaning;
use super::sense::{Mention, Origin, Sense};
use super::steps::Step;
use super::text::Text;
use crate::language::verb_lemma;
use crate::terms::Doubt;
use crate::terms::dictionary::{Case, TermId};
use crate::terms::spelling::fold;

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

    fn gist(&self, step: usize) -> &Gist {
        self.gists[step].get_or_init(|| Gist::of(&self.steps[step].quote))
    }

    pub(super) fn is_class(&self, sense: &Sense, names: &[&str]) -> bool {
        names.contains(&self.world.dictionary.class(sense.class).name.as_str())
    }
}
