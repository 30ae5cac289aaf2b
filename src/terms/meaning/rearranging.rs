//! Moves phrases from the cases that the grammar gave them to those that the verb's class has for them.

use std::sync::Arc;

use super::sense::{Cases, Kind, Mention, Mentions};
use super::text::Text;
use crate::language::Frame;
use crate::terms::dictionary::{Case, Class, TermId, Trait};
use crate::terms::spelling::key;

/// How a verb is used in a step.
pub struct Usage<'u> {
    pub frame: &'u Frame,
    /// The rest of the idiom that the verb starts, if it starts one.
    pub idiom: &'u [String],
    pub text: &'u Text,
}

pub fn rearrange(cases: &mut Cases, class: &Class, usage: &Usage) {
    if usage.text.has_any(&["them"]) {
        // "Them" has been taken for a system, or for the actor, that the step does not name as its target.
        let actors: Vec<_> = cases[Case::Actor].iter().map(|actor| actor.name.clone()).collect();
        let is_named =
            |it: &Mention| key(&it.text).split(' ').all(|word| usage.text.keys.iter().any(|key| key == word));
        cases[Case::Target].retain(|it| !actors.contains(&it.name) && (!it.is(TermId::SYSTEM) || is_named(it)));
    }
    if !usage.idiom.is_empty() {
        unpack_idiom(cases, class, usage);
    }
    if class.has(Trait::Addressed) {
        shift(cases, Case::Object, Case::Target, is_party);
        // "notifies her with the result"
        let says_with = class.has(Trait::Speech) && usage.text.has_any(&["with"]);
        shift(cases, Case::Instrument, Case::Object, |it| says_with && !it.is(TermId::PARTY));
    }
    if !class.cases.contains(&Case::Object) {
        // "The customer is logged in" is not done to her.
        shift(cases, Case::Object, Case::Actor, |it| it.is(TermId::HUMAN));
    }
    if class.has(Trait::Speech) {
        find_listener(cases, class);
    }
    if class.cases.contains(&Case::Target) && cases[Case::Target].is_empty() {
        // "posts it on Facebook", "swaps it with another club"
        shift(cases, Case::Place, Case::Target, |it| it.is(TermId::RECIPIENT));
        let goes_with = class.has(Trait::Crossing) || usage.idiom.last().is_some_and(|word| word == "with");
        shift(cases, Case::Instrument, Case::Target, |it| goes_with && is_party(it));
    }
    // "an e-mail with her address", "a laptop with patient records"
    let carried: Mentions =
        cases[Case::Instrument].iter().filter(|it| it.is(TermId::PERSONAL_INFORMATION)).cloned().collect();
    cases[Case::Object].extend(carried);
    // A party in a country counts as that country.
    let countries = cases[Case::Place].iter().filter(|place| place.kind(TermId::COUNTRY).is_some());
    let kinds: Vec<Kind> = countries.flat_map(|place| place.kinds.clone()).collect();
    let has_outsider = |case: &Case| cases[*case].iter().any(|it| it.is(TermId::RECIPIENT));
    let located = [Case::Object, Case::Actor].into_iter().find(has_outsider).filter(|_| cases[Case::Target].is_empty());
    for party in cases[located.unwrap_or(Case::Target)].iter_mut().filter(|_| !kinds.is_empty()) {
        kinds.iter().for_each(|&kind| Arc::make_mut(party).add(kind));
    }
}

fn unpack_idiom(cases: &mut Cases, class: &Class, usage: &Usage) {
    let is_idiom_word = |it: &Arc<Mention>| usage.idiom.contains(&key(&it.head));
    // What she gets rid of is the object, and her mind is not what she changes her mind about.
    let inner: Mentions =
        cases[Case::Object].iter().filter(|it| is_idiom_word(it)).flat_map(|it| it.topics.clone()).collect();
    cases[Case::Object].retain(|it| !class.has(Trait::Reply) || !is_idiom_word(it));
    cases[Case::Object].extend(inner.into_iter().filter(|it| !is_party(it)));
    if usage.frame.verb == "be" {
        // "The contract is in place"
        shift(cases, Case::Actor, Case::Object, is_no_party);
    }
    if class.cases.contains(&Case::Target) {
        // "gives the partner access to her file"
        shift(cases, Case::Target, Case::Object, |it| is_no_party(it) && it.is(TermId::PERSONAL_INFORMATION));
    } else if cases[Case::Object].is_empty() {
        // "breaks into the database"
        shift(cases, Case::Target, Case::Object, |_| true);
    }
}

/// A thing does not listen: "a link to the privacy policy", "points her to the sign", "them" taken for her details.
fn find_listener(cases: &mut Cases, class: &Class) {
    // What goes to her inbox goes to her.
    let reached = cases[Case::Target].iter().filter(|it| it.is(TermId::REACH_POINT)).filter_map(|it| it.about.clone());
    let reached: Mentions = reached.filter(|it| it.is(TermId::PERSON)).collect();
    cases[Case::Target].extend(reached);
    shift(cases, Case::Target, Case::Object, |it| it.is(TermId::TOPIC) && !it.is(TermId::AUTHORITY));
    let tells = cases[Case::Object].iter().any(|object| object.is(TermId::TOPIC));
    let is_staffs =
        |it: &Mention| it.owner.as_ref().is_some_and(|owner| owner.is(TermId::STAFF) && !owner.is(TermId::PERSON));
    shift(cases, Case::Target, Case::Place, |it| is_no_party(it) && !is_staffs(it) && (tells || it.is(TermId::DATA)));
    if tells && class.cases.contains(&Case::Target) && cases[Case::Target].is_empty() {
        shift(cases, Case::Object, Case::Target, |it| it.is(TermId::PERSON));
    }
}

fn shift(cases: &mut Cases, from: Case, to: Case, moves: impl Fn(&Mention) -> bool) {
    let moved: Mentions = cases[from].extract_if(.., |mention| moves(mention)).collect();
    cases[to].extend(moved);
}

fn is_party(mention: &Mention) -> bool {
    mention.is(TermId::PARTY) && mention.kind(TermId::DATA).is_none()
}

/// A thing that stands where a party could.
fn is_no_party(mention: &Mention) -> bool {
    !mention.head.is_empty()
}
