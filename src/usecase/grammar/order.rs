//! Sentences that loosen other steps without naming them by number: "The next step is optional", "in any order".

use super::hedge::{SKIPS, exempted_steps, is_hedged};
use crate::usecase::label::Label;
use crate::usecase::words::Words;

const STARTS_AT: &str = "start|starts|begin|begins|enter|enters|join|joins ?directly|straight at|from|with step";

/// The steps that a sentence may exempt or reorder, seen from the step that it stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loosened {
    Own,
    Next,
    Previous,
    /// "Alternatively, ..."
    OwnAndPrevious,
    Earlier,
    /// Those before the step with this number: "Callers start at step 3".
    Before(u32),
    First,
    Last,
    /// Its sub-steps, or without any the whole flow.
    Parts,
    /// The later step that the sentence is about: "Guests bypass the notice".
    Described,
}

/// Whether a sentence says that steps need not come in the order written.
pub fn frees_order(sentence: &str) -> bool {
    let words = Words::new(sentence);
    let patterns = [
        "in any|either|whatever|arbitrary order|sequence",
        "no particular|fixed|specific|set order",
        "order does|doesn't ?not matter",
        "order is irrelevant|unimportant|free",
        "vice versa",
    ];
    let are_parallel = words.has("steps") && words.has("parallel|simultaneously|concurrently|swapped|interchangeable");
    are_parallel || words.find(&patterns).is_some() || looks_back(&words)
}

fn looks_back(words: &Words) -> bool {
    words.any_phrase(0, &["before|prior ?to that|this ,", "earlier|previously|beforehand"]).is_some()
}

/// Whether a sentence puts its act off, so that the steps below it may not wait: "sends the notice later".
///
/// In "A week later, ..." the whole story moves on, unless the sentence `opens_flow`.
pub fn postpones(sentence: &str, opens_flow: bool) -> bool {
    const TIMES: &[&str] = &[
        "at|on a later|subsequent|future date|day|time|stage|point",
        "?on ?the next|following day|morning|evening|week|month|year",
        "in due course",
        "later|eventually|tomorrow",
    ];
    let words = Words::new(sentence);
    let Some(time) = words.find(TIMES) else { return false };
    let is_plural_unit = |at: usize| words.is(at, "seconds|minutes|hours|days|weeks|months|years");
    let verb = (1..time.start).find(|&at| words.looks_like_verb(at) && !is_plural_unit(at));
    let is_fronted = verb.is_none() && (time.start == 0 || words.is(time.end, ",|the|she|he|they"));
    // "shows the next week", "for later", "no later than"
    let is_object = verb.is_some_and(|verb| verb + 1 == time.start) && words.is(time.start, "the|next");
    let is_no_time = words.is(time.start.wrapping_sub(1), "for|of|to|in|within|over|until|by|or|no|not|the|a|again");
    // In "so that she can read it later", it is another act that waits.
    let opens_other_act = |at: usize| {
        let names_party = words.is(at + 1, "the|a|an|her|him|them|his|their|each|all|user|customer")
            || words.looks_like_verb(at + 1)
            || words.is_capitalised(at + 1);
        words.is(at, "that|so|which|can|could") || words.is(at, "to") && !names_party
    };
    (opens_flow || !is_fronted) && !is_object && !is_no_time && !(0..time.start).any(opens_other_act)
}

/// Whether a sentence has somebody told something at a time of its own: "Later, ...", "... within 30 days".
pub fn tells_in_own_time(sentence: &str) -> bool {
    const TELLS: &str = "tell|tells|inform|informs|notify|notifies|send|sends|mail|mails|e-mail|e-mails|email|emails\
        |post|posts|writes|announces|publishes|explains|shows|told|informed|notified";
    let words = Words::new(sentence);
    let span = words
        .position(0..words.len(), "within")
        .and_then(|at| words.position(at..at + 5, "day|days|week|weeks|month|months"));
    words.has(TELLS) && (span.is_some() || postpones(sentence, true))
}

/// Whether a step says that it waits for the one before, has a time of its own, or picks up its object.
pub fn waits(step: &str) -> bool {
    Words::new(step).has("then|after|afterwards|once|when|upon|next|finally|later|within|it|this|that")
}

/// The step that some runs start at, by the opening of a variation. "This flow starts at step 2" names none.
pub fn late_start(opening: &str) -> Option<u32> {
    const FLOWS: &str = "flow|alternative|alternate|scenario|extension|variation|exception|path|course|it|this|which";
    let words = Words::new(opening);
    let mention = words.find(&[STARTS_AT])?;
    let subject_end = words.skip_back(mention.start, "can|may|will");
    let is_about_flow = match subject_end {
        0 => words.lower(0).ends_with('s'),
        end => words.is(end - 1, FLOWS) || words.phrase(0, "?the ?this use case") == Some(end),
    };
    Label::cited(&words, mention.end).filter(|_| !is_about_flow)?.0.first_number()
}

/// The step that a note says some runs start at or go straight to.
pub fn entry_point(note: &str) -> Option<Loosened> {
    let words = Words::new(note);
    let mention = words.find(&[STARTS_AT, "to step"])?;
    Some(Loosened::Before(Label::cited(&words, mention.end)?.0.first_number()?))
}

/// Whether a note may say that something is done for some runs only.
pub fn restricts(note: &str) -> bool {
    Words::new(note).has("only|not|never|except|unless|optional|exempt|skip|skips|skipped")
}

pub fn loosened(sentence: &str) -> Option<Loosened> {
    let words = Words::new(sentence);
    if !words.ends_at(1) && words.is(0, "or|alternatively") {
        return Some(Loosened::OwnAndPrevious);
    }
    if looks_back(&words) {
        return Some(if words.is(0, "before|prior") { Loosened::Previous } else { Loosened::Earlier });
    }
    let offers_choice = words.find(&["one|either|any|some ?or ?more of ?the following|these", "either :"]).is_some();
    if offers_choice && !words.is(0, "if") || frees_order(sentence) && exempted_steps(sentence).is_empty() {
        return (words.has("step|steps") || sentence.ends_with(':')).then_some(Loosened::Parts);
    }
    let skips = words.has(SKIPS) || words.find(&["jump|jumps ?over the", "leave|leaves|left out"]).is_some();
    let limits = || skips || words.has("optional|unnecessary|waived|apply|applies|not") || is_hedged(sentence);
    let places = [
        ("next|following step|steps", Loosened::Next),
        ("previous|preceding|above step|steps", Loosened::Previous),
        ("first step", Loosened::First),
        ("last|final step", Loosened::Last),
        ("this step", Loosened::Own),
    ];
    let is_named = |pattern| {
        words
            .find(&[pattern])
            .is_some_and(|at| !words.is(words.skip_back(at.start, "the").wrapping_sub(1), "in|from|at|of|to"))
    };
    match places.into_iter().find(|&(pattern, _)| is_named(pattern)) {
        Some((_, place)) => limits().then_some(place),
        None if words.any_phrase(0, &["this|that is|can|may|applies|happens", "optional|only"]).is_some() => {
            limits().then_some(Loosened::Own)
        }
        None => (words.has(SKIPS) && !words.has("step|steps")).then_some(Loosened::Described),
    }
}
