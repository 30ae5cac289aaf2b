//! Words that cast doubt on the plain order of a flow without saying exactly what happens instead.

use super::condition::GOVERNS_IF;
use super::jump::{MOVES, SUBJECTS};
use super::order::frees_order;
use crate::language::{tells_completion, verb_lemma};
use crate::usecase::label::Label;
use crate::usecase::words::{Words, is_among, shared_stems, stems};

const LONGEST_CAPTION: usize = 4;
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
    "short of",
    "but not on|in|for|at|when",
    "will later|eventually",
];
pub(super) const SKIPS: &str = "skip|skips|skipped|skipping|omit|omits|omitted|bypass|bypasses|bypassed";
const LIMITS: &str = "optional|only|not|unless|except|apply|applies|if|when|unnecessary|left|dropped|waived";
const STOPS: &str = "stop|stops|stopped|halts|halted|cancel|cancels|cancelled|canceled|abort|aborts|aborted|abandon\
    |abandons|abandoned|reject|rejects|rejected|refuses|refused|declines|declined|denies|denied|quit|quits|exit|exits\
    |leave|leaves|ends|ended|terminates|terminated|fails|error|closes|closed|blocks|blocked|discards|discarded\
    |withdraws|suspends|suspended|away";

/// Verbs of work that is under way, after which a flow has no cause to end: handing over, making, changing, filing,
/// looking and choosing. Verbs of telling are not among them, since a message is often a flow's last word.
const GOING_ON: &str = "add|adjust|agree|allocate|append|apply|arrange|ask|assign|attach|award|bill|book|borrow|bring\
    |browse|build|buy|calculate|call|capture|carry|change|charge|check|choose|clean|click|collect|combine|compare\
    |compress|compute|configure|confirm|consent|convert|copy|correct|count|create|credit|decrypt|deduct|deliver\
    |download|draft|draw|edit|enable|enclose|encrypt|enter|estimate|examine|expand|extend|extract|fetch|fill|filter\
    |fit|fix|fold|format|forward|gather|generate|get|give|grant|hand|help|import|include|increase|increment|insert\
    |inspect|install|issue|label|lend|link|load|look|make|mark|measure|merge|modify|move|note|obtain|offer|open|order\
    |pack|pass|paste|pay|pick|place|prefill|prepare|press|print|prompt|provide|put|read|receive|record|reduce|refill\
    |refresh|register|rename|renew|rent|repair|replace|request|reserve|resize|retrieve|review|round|save|scan|schedule\
    |scroll|seal|search|select|send|serve|set|sign|sort|specify|split|stamp|store|submit|supply|swap|tag|take|tap\
    |tick|translate|type|update|upgrade|upload|use|validate|verify|view|wait|wash|weigh|wrap|write";

/// Whether a sentence may not apply to every run. "When the parcel comes, ..." may also just tell the time.
pub fn is_hedged(sentence: &str) -> bool {
    let words = Words::new(sentence);
    // What follows "says that" or "checks" is the content of an act, and no condition of it.
    let is_reported = |at: &usize| words.is(*at, GOVERNS_IF) && !words.is(*at, "shows|informs|tells|confirms|as|(");
    let own = (1..words.len()).find(is_reported).unwrap_or(words.len());
    let is_plural = |at: usize| words.looks_like_verb(at) && !words.is(at, "reasons|purposes");
    let opens_condition = |at: usize| {
        let is_about_part = at > 1 && words.phrase(at - 2, "and ,").is_some();
        let is_time = || {
            let end = words.position(at..words.len(), ",").unwrap_or(words.len());
            tells_completion(words.slice(at..end)) || tells_completion(words.slice(at..at + 2))
        };
        words.is(at, "when|whenever|if|unless")
            && words.is_word(at + 1)
            && !is_about_part
            && !is_time()
            && !words.is(at.wrapping_sub(1), "even")
    };
    let is_for_some =
        |at: usize| words.phrase(at, "only to").is_some_and(|next| is_plural(next) || is_plural(next + 1));
    let is_for_group = words.is(0, "for|with")
        && !words.is(1, "each|every|all")
        && words.position(2..words.len(), ",|:").is_some_and(|end| is_plural(end - 1));
    let ends_in_only = words
        .position(1..words.len(), "only")
        .is_some_and(|at| !words.is_word(at + 1) && (is_plural(at - 1) || words.position(0..at, "for").is_some()));
    // "Phase 2: ..." may limit its sentence, unless it only sums it up.
    let has_caption = words.position(1..LONGEST_CAPTION + 1, ":").is_some_and(|colon| {
        let is_summary =
            !is_plural(colon - 1) && shared_stems(&stems(words.before(colon)), &stems(words.from(colon))) > 0;
        words.starts_statement(colon + 1) && !words.starts_statement(0) && !is_summary
    });
    let has_footnote = words.is(words.skip_back(words.len(), ".").wrapping_sub(1), "*|†");
    words.is(0, "where|wherever|only|provided|assuming|were|had")
        || words.phrase(0, "at step").is_some()
        || has_caption
        || has_limiting_bracket(&words)
        || has_footnote
        || is_for_group
        || has_bare_bracket(&words)
        || ends_in_only
        || (0..own).any(|at| words.any_phrase(at, HEDGES).is_some() || opens_condition(at) || is_for_some(at))
}

/// "(EU and UK only)", "(or not)".
fn has_limiting_bracket(words: &Words) -> bool {
    let limits = |open: usize| {
        let close = words.position(open..words.len(), ")|]").unwrap_or(open);
        words.is(open + 1, "or") || words.position(open..close, "only|not|never|except|unless").is_some()
    };
    (0..words.len()).any(|at| words.is(at, "(|[") && limits(at))
}

/// "(members)" and "(planned)" may limit a sentence. A list, a number, a quotation or an example does not.
fn has_bare_bracket(words: &Words) -> bool {
    let last = words.skip_back(words.len(), ".");
    let closing = if words.is(0, "(|[") { words.position(1..last, ")|]") } else { last.checked_sub(1) };
    let Some(close) = closing.filter(|&at| words.is(at, ")|]")) else { return false };
    let Some(open) = (0..close).rfind(|&at| words.is(at, "(|[")) else { return false };
    let is_detail = |at: usize| {
        words.is(at, ",|/|\"|and|or|e|i|eg|ie|see|such|including|via|using|by|s|use|include|step")
            || words.lower(at).contains(|sign: char| sign.is_ascii_digit())
    };
    let is_whole = open == 0 && words.ends_at(close);
    close > open + 1 && !is_whole && !(open + 1..close).any(is_detail)
}

/// Whether the flow may end with an act that is done under a condition. It goes on only after verbs known for that.
pub fn may_stop(act: &str) -> bool {
    let words = Words::new(act);
    let goes_on = |at: usize| {
        !words.is(at.wrapping_sub(1), "the|a|an|his|her|their|its") && is_among(&verb_lemma(words.lower(at)), GOING_ON)
    };
    // "sends her home", but not "notes the home town"
    let sends_off = |at: usize| words.is(at, "back|home|elsewhere") && !words.is(at.wrapping_sub(1), "the|a|his|their");
    let turns_away = words.has("not|cannot|never|no") || (0..words.len()).any(sends_off);
    !words.ends_at(0) && (sounds_final(act) || turns_away || !(0..words.len()).any(goes_on))
}

/// Whether an act sounds as if nothing comes after it.
pub fn sounds_final(act: &str) -> bool {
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
    let is_exempting =
        !runs.is_empty() && (words.has(SKIPS) || words.has(LIMITS) || is_hedged(sentence) || frees_order(sentence));
    if is_exempting { runs } else { Vec::new() }
}
