//! Reads the label of a flow that leaves a gateway together with the gateway's question.

use super::frame::{Case, Frame, Phrase, Reading};
use super::label;
use super::meaning::{self, Discourse};
use super::parsed::Parsed;
use super::quantity::age_in;
use super::syntax::Goal;
use super::words::{Tag, Word};

pub fn read(question: &str, answer: &Parsed, discourse: &mut Discourse) -> Reading {
    let question = Parsed::new(if label::is_prose(question) { question } else { "" }, Goal::Question);
    let asked = meaning::questions(&question, discourse);
    let topic = topic(&question, &asked);
    let words = answer.sentences.first().map_or(&[][..], |sentence| &sentence.words);
    let named: Vec<Phrase> = meaning::fragments(answer).into_iter().map(|(phrase, _)| phrase).collect();
    let is_negative = words.first().is_some_and(|word| word.is(Tag::Negative));
    // "Consent given?" can be answered "consent" or "no consent".
    let echoes = named
        .first()
        .zip(topic.first())
        .is_some_and(|(said, asked)| said.head == asked.head && said.modifiers.is_empty());
    if let Some(is_yes) = polarity(words).or(echoes.then_some(!is_negative)) {
        return settle(asked, topic, is_yes);
    }

    let mut said = meaning::statements(answer, discourse);
    if said.frames.is_empty() && said.states.is_empty() {
        said.unread |= question.is_foreign && !words.is_empty();
        if is_negative && !named.is_empty() {
            said.states.push(Frame { negated: true, ..state("have", Case::Object, named) });
        } else if !named.is_empty() {
            said.states.push(state("be", Case::Attribute, named));
        }
    }
    // "rejected" and "invalid" are said of what the question is about.
    let actor = asked.frames.first().map_or(&[][..], |act| act.case(Case::Actor));
    for act in
        said.frames.iter_mut().filter(|act| act.case(Case::Actor).is_empty() && act.case(Case::Object).is_empty())
    {
        act.fill(Case::Actor, actor.to_vec());
        act.fill(Case::Object, topic.clone());
    }
    for state in said.states.iter_mut().filter(|state| state.verb == "be" && state.case(Case::Actor).is_empty()) {
        state.fill(Case::Actor, topic.clone());
        state.age = age_in(&words.iter().collect::<Vec<_>>(), topic.iter().any(|phrase| phrase.head == "age"));
    }
    said
}

/// Whether the answer is a yes or a no, alone or before a pause: "No, try again".
fn polarity(words: &[Word]) -> Option<bool> {
    let [first, next, ..] = words else { return None };
    let is_alone = next.is(Tag::End) || next.is(Tag::Punctuation);
    (is_alone && (first.is(Tag::Yes) || first.is(Tag::No))).then(|| first.is(Tag::Yes))
}

/// The question as a yes or a no leaves it.
fn settle(mut asked: Reading, topic: Vec<Phrase>, is_yes: bool) -> Reading {
    // "Consent?" asks whether there is any.
    if asked.frames.is_empty() && asked.states.is_empty() && !topic.is_empty() {
        asked.states.push(state("have", Case::Object, topic));
    }
    // A no to "Signed and paid?" says that one of the two failed, so each is only possibly undone.
    let is_one_of_several = asked.frames.len() + asked.states.iter().filter(|_| asked.frames.is_empty()).count() > 1;
    for frame in asked.frames.iter_mut().chain(&mut asked.states).filter(|_| !is_yes) {
        frame.negated = !frame.negated;
        frame.possible |= is_one_of_several;
    }
    asked
}

fn topic(question: &Parsed, asked: &Reading) -> Vec<Phrase> {
    let of_act = asked.frames.first().map(|act| act.case(Case::Object));
    match of_act.or(asked.states.first().map(|state| state.case(Case::Actor))) {
        Some(phrases) => phrases.to_vec(),
        None => meaning::fragments(question).into_iter().map(|(phrase, _)| phrase).collect(),
    }
}

fn state(verb: &str, case: Case, phrases: Vec<Phrase>) -> Frame {
    Frame { verb: verb.to_owned(), cases: [(case, phrases)].into(), ..Frame::default() }
}
