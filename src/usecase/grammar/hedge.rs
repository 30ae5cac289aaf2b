//! Words that cast doubt on the plain order of a flow without saying exactly what happens instead.

use super::condition::GOVERNS_IF;
use super::jump::{MOVES, SUBJECTS};
use crate::usecase::label::Label;
use crate::usecase::words::Words;

const HEDGES: &[&str] = &[
    "sometimes|occasionally|usually|normally|typically|generally|often|rarely|seldom|possibly|perhaps|maybe|optionally",
    "on|upon|at|by ?her|his|their request|demand",
    "where|wherever|when|as needed|necessary|required|applicable|appropriate|possible|relevant|requested|desired",
    "in some|most|certain|rare|many|such cases",
    "only when|where|if|for|on|upon|in|once",
    "provided|providing|assuming that",
    "as|so long as",
    "depending on",
    "except for|when|where|if|on|in",
    "in case",
];
const SKIPS: &str = "skip|skips|skipped|skipping|omit|omits|omitted|bypass|bypasses|bypassed";
const LIMITS: &str = "optional|only|not|unless|except|apply|applies|if|when|unnecessary|left|dropped|waived";
const STOPS: &str = "stop|stops|stopped|halts|halted|cancel|cancels|cancelled|canceled|abort|aborts|aborted|abandon\
    |abandons|abandoned|reject|rejects|rejected|refuses|refused|declines|declined|denies|denied|quit|quits|exit|exits\
    |leave|leaves|ends|ended|terminates|terminated|fails|error|closes|closed|blocks|blocked|discards|discarded\
    |withdraws|suspends|suspended|away";

/// Whether a sentence may not apply to every run. "When the parcel comes, ..." may also just tell the time.
pub fn is_hedged(sentence: &str) -> bool {
    let words = Words::new(sentence);
    // What follows "says that" or "checks" is the content of an act, and no condition of it.
    let is_reported = |at: &usize| words.is(*at, GOVERNS_IF) && !words.is(*at, "shows|informs|tells|confirms|as|(");
    let own = (1..words.len()).find(is_reported).unwrap_or(words.len());
    let is_plural = |at: usize| words.looks_like_verb(at) && !words.is(at, "reasons|purposes");
    let opens_condition = |at: usize| {
        let is_about_part = at > 1 && words.phrase(at - 2, "and ,").is_some();
        let is_time = words.is(at + 1, "done|finished|ready|complete|completed");
        words.is(at, "when|whenever|if|unless") && words.is_word(at + 1) && !is_about_part && !is_time
    };
    let is_for_some =
        |at: usize| words.phrase(at, "only to").is_some_and(|next| is_plural(next) || is_plural(next + 1));
    let is_for_group = words.is(0, "for|with")
        && !words.is(1, "each|every|all")
        && words.position(2..words.len(), ",|:").is_some_and(|end| is_plural(end - 1));
    let ends_in_only = words
        .position(1..words.len(), "only")
        .is_some_and(|at| !words.is_word(at + 1) && (is_plural(at - 1) || words.position(0..at, "for").is_some()));
    words.is(0, "where|wherever|only|provided|assuming")
        || is_for_group
        || ends_in_only
        || (0..own).any(|at| words.any_phrase(at, HEDGES).is_some() || opens_condition(at) || is_for_some(at))
}

/// Whether an act sounds as if nothing comes after it.
pub fn may_stop(act: &str) -> bool {
    let words = Words::new(act);
    words.has(STOPS) || words.find(&["gives|logs|signs|hangs up|out|off", "no|nothing further"]).is_some()
}

/// Whether a sentence that is no known jump still seems to say where the flow goes.
pub fn may_jump(sentence: &str) -> bool {
    let words = Words::new(sentence);
    let leads = |verb: usize| words.is(verb, MOVES) && words.is(words.skip(verb + 1, "back|on"), "at|to|from|with");
    let verb = words.any_phrase(0, SUBJECTS).unwrap_or(0);
    let is_about_flow = leads(verb) && (verb > 0 || words.is(0, "resume|rejoin|continue|jump"));
    let leads_to_step = words.position(0..words.len(), "step|steps").is_some_and(|step| (0..step).any(leads));
    is_about_flow || leads_to_step || (words.has(SKIPS) && words.has("step|steps|rest|remainder"))
}

/// The first and last of each run of steps that a sentence may exempt: "Steps 3-4 are for members only".
pub fn exempted_steps(sentence: &str) -> Vec<(Label, Label)> {
    let words = Words::new(sentence);
    let mut runs: Vec<(Label, Label)> = Vec::new();
    let looks_back = |at: usize| at > 0 && words.is(at - 1, "in|from|at|of|to|during|after|before|since|see");
    for at in (0..words.len()).filter(|&at| words.is(at, "step|steps") && !looks_back(at)) {
        let (mut next, mut is_range) = (at + 1, false);
        while let Some((label, end)) = Label::cited(&words, next) {
            match runs.last_mut().filter(|_| is_range) {
                Some((_, last)) => *last = label,
                None => runs.push((label.clone(), label)),
            }
            is_range = words.is(end, "-|to|through");
            next = words.skip(end, "-|to|through|,|and|or");
        }
    }
    let is_exempting = !runs.is_empty() && (words.has(SKIPS) || words.has(LIMITS) || is_hedged(sentence));
    if is_exempting { runs } else { Vec::new() }
}
