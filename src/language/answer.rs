//! Reads the label of a flow that leaves a gateway together with the gateway's question.

use super::case::Case;
use super::frame::{Alternative, Frame, Phrase, Reading};
use super::label;
use super::meaning::{self, Discourse};
use super::parsed::Parsed;
use super::quantity::age_in;
use super::syntax::Goal;
use super::words::{self, Tag, Word};

const BOUNDS: [&str; 9] = ["more", "fewer", "less", "over", "under", "older", "younger", "above", "below"];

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
        return settle(asked, topic, is_yes, &sides(&question));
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

/// Whether a label is a plain yes (true) or a plain no.
pub fn yes_or_no(label: &str) -> Option<bool> {
    let mut words = words::words(label);
    words.push(Word::end());
    polarity(&words)
}

/// The parts of a question on each side of an "or".
fn sides(question: &Parsed) -> Vec<String> {
    let words = question.sentences.iter().flat_map(|sentence| sentence.words.split_last()).map(|(_, words)| words);
    let sides = words.flat_map(|words| words.split(|word| matches!(word.text.as_str(), "or" | "and/or")));
    let text = |side: &[Word]| Some(question.text.get(side.first()?.span.start..side.last()?.span.end)?.to_owned());
    let sides: Vec<String> = sides.filter_map(text).collect();
    // "500 or more patients" offers no choice.
    let is_bound = |side: &String| BOUNDS.iter().any(|bound| side.split(' ').next() == Some(bound));
    if sides.len() > question.sentences.len() && !sides.iter().skip(1).all(is_bound) { sides } else { Vec::new() }
}

/// Whether the answer is a yes or a no, alone or before a pause: "No, try again".
fn polarity(words: &[Word]) -> Option<bool> {
    let [first, next, ..] = words else { return None };
    let is_alone = next.is(Tag::End) || next.is(Tag::Punctuation);
    (is_alone && (first.is(Tag::Yes) || first.is(Tag::No))).then(|| first.is(Tag::Yes))
}

/// The question as a yes or a no leaves it.
fn settle(mut asked: Reading, topic: Vec<Phrase>, is_yes: bool, sides: &[String]) -> Reading {
    // "Consent?" asks whether there is any.
    if asked.frames.is_empty() && asked.states.is_empty() && !topic.is_empty() {
        asked.states.push(state("have", Case::Object, topic));
    }
    // A no to "Signed and paid?" says that one of the two failed, so each is only possibly undone.
    let is_one_of_several = asked.frames.len() + asked.states.iter().filter(|_| asked.frames.is_empty()).count() > 1;
    for frame in asked.frames.iter_mut().chain(&mut asked.states).filter(|_| !is_yes) {
        frame.negated = !frame.negated;
        // A no to "Signed or paid?" denies both.
        frame.possible |= frame.alternative.take().is_none() && is_one_of_several;
    }
    // A terse question may be parsed with its "or" between two nouns: "Regular guest or deposit paid?".
    let is_divided = asked.frames.iter().chain(&asked.states).any(|frame| frame.alternative.is_some());
    for frame in asked.frames.iter_mut().chain(&mut asked.states).filter(|_| is_yes && !is_divided) {
        let has_verb = |side: &&String| words::words(side).iter().any(|word| word.verb == frame.verb);
        let side = sides.iter().find(has_verb).or(sides.first());
        frame.alternative = side.map(|text| Alternative { text: text.clone(), among: sides.to_vec() });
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
