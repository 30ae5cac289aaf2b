//! Reads the label of a flow that leaves a gateway together with the gateway's question.

use super::frame::{Case, Frame, Phrase, Reading};
use super::label;
use super::meaning::{self, Discourse};
use super::parsed::Parsed;
use super::syntax::Goal;
use super::words::{Tag, Word};

pub fn read(question: &str, answer: &Parsed, discourse: &mut Discourse) -> Reading {
    let question = Parsed::new(if label::is_prose(question) { question } else { "" }, Goal::Question);
    let mut asked = meaning::questions(&question, discourse);
    let topic = topic(&question, &asked);
    let words = answer.sentences.first().map_or(&[][..], |sentence| &sentence.words);

    if let Some(is_yes) = polarity(words) {
        // "Consent?" asks whether there is any.
        if asked.frames.is_empty() && asked.states.is_empty() && !topic.is_empty() {
            asked.states.push(state("have", [(Case::Object, topic)]));
        }
        if !is_yes {
            deny(&mut asked);
        }
        return asked;
    }
    let mut said = meaning::statements(answer, discourse);
    said.unread |= question.is_foreign && !answer.sentences.is_empty() && said.frames.is_empty();
    if said.frames.is_empty() && said.states.is_empty() {
        let named: Vec<Phrase> = meaning::fragments(answer).into_iter().map(|(phrase, _)| phrase).collect();
        if !named.is_empty() {
            let negated = words.first().is_some_and(|word| word.is(Tag::Negative));
            let cases = if negated {
                [(Case::Object, named), (Case::Actor, Vec::new())]
            } else {
                [(Case::Attribute, named), (Case::Actor, topic)]
            };
            said.states.push(Frame { negated, ..state(if negated { "have" } else { "be" }, cases) });
        }
        return said;
    }
    // "rejected" and "invalid" are said of what the question is about.
    for frame in said.frames.iter_mut().filter(|frame| frame.case(Case::Object).is_empty()) {
        if frame.case(Case::Actor).is_empty() {
            frame.fill(Case::Object, topic.clone());
        }
    }
    for frame in said.states.iter_mut().filter(|frame| frame.case(Case::Actor).is_empty()) {
        frame.fill(Case::Actor, topic.clone());
    }
    said
}

/// Whether the answer is a yes or a no, alone or before a pause: "No, try again".
fn polarity(words: &[Word]) -> Option<bool> {
    let [first, next, ..] = words else { return None };
    let is_alone = next.is(Tag::End) || next.is(Tag::Punctuation);
    (is_alone && (first.is(Tag::Yes) || first.is(Tag::No))).then(|| first.is(Tag::Yes))
}

fn topic(question: &Parsed, asked: &Reading) -> Vec<Phrase> {
    let of_act = asked.frames.first().map(|act| act.case(Case::Object));
    match of_act.or(asked.states.first().map(|state| state.case(Case::Actor))) {
        Some(phrases) => phrases.to_vec(),
        None => meaning::fragments(question).into_iter().map(|(phrase, _)| phrase).collect(),
    }
}

/// A no to "signed and paid?" says that one of the two failed, so each is only possibly undone.
fn deny(asked: &mut Reading) {
    let is_one_of_several = asked.frames.len() + asked.states.len() > 1;
    for frame in asked.frames.iter_mut().chain(&mut asked.states) {
        frame.negated = !frame.negated;
        frame.possible |= is_one_of_several;
    }
}

fn state(verb: &str, cases: impl IntoIterator<Item = (Case, Vec<Phrase>)>) -> Frame {
    let cases = cases.into_iter().filter(|(_, phrases)| !phrases.is_empty()).collect();
    Frame { verb: verb.to_owned(), cases, ..Frame::default() }
}
