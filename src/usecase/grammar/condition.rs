//! Conditions within a sentence: "If ..., ...", "otherwise", "... unless ...", "optionally", RUCM's keywords.

use super::hedge::is_hedged;
use super::jump::is_only_jump;
use crate::usecase::model::When;
use crate::usecase::words::{Words, sentences};

/// A sentence, or a part of one, that does not always apply.
#[derive(Debug)]
pub struct Conditional<'a> {
    pub when: When,
    pub body: &'a str,
    /// Where the condition ends had to be guessed.
    pub guessed: bool,
}

const CONDITIONS: &[&str] = &["if", "in case ?of|that", "in the event|case that|of|where", "should the|a|an|he|she"];
const CLAUSE_STARTS: &str =
    "then|the|a|an|system|user|app|she|he|it|they|we|this|use|go|return|resume|continue|show|display";
/// After these, "if" means "whether", or belongs to something that is only said.
pub(super) const GOVERNS_IF: &str = "check|checks|checked|ask|asks|asked|verify|verifies|determine|determines|see|sees|know|knows\
    |decide|decides|validate|validates|confirm|confirms|test|tests|indicate|indicates|choose|chooses|evaluates|detects\
    |that|how|what|can|may|even|as|saying|says|whether|tells|explains|informs|states|find|finds|assesses|shows|specifies|selects|wonders|(";

impl<'a> Conditional<'a> {
    /// The parts of one sentence, in order.
    pub fn read(sentence: &'a str) -> Vec<Self> {
        const MOST_PARTS: usize = 20;
        let words = Words::new(sentence);
        let turns = (1..words.len()).filter(|&at| {
            let is_keyword = ["ELSE", "ELSEIF", "MEANWHILE"].contains(&words.written(at));
            let is_joined = words.is(at - 1, ",|;") && words.is(at, "otherwise|else|meanwhile");
            let is_inserted = words.is(at, "and|but|then")
                && words.phrase(at + 1, "?, if").is_some_and(|next| !words.is(next + 1, ","))
                && !opens_with_condition(sentence);
            is_keyword || is_joined || is_inserted || (words.is(at - 1, ";") && words.is(at, "if"))
        });
        let cuts: Vec<usize> = [0].into_iter().chain(turns.take(MOST_PARTS)).chain([words.len()]).collect();
        cuts.windows(2).map(|part| Self::read_part(words.slice(part[0]..part[1]), sentence.ends_with(':'))).collect()
    }

    /// `is_heading` if the sentence leads in to sub-steps.
    fn read_part(text: &'a str, is_heading: bool) -> Self {
        let text = text.trim_end_matches('.').strip_suffix("ENDIF").unwrap_or(text);
        let words = Words::new(text);
        let plain = |when, body| Self { when, body, guessed: false };
        if let Some(start) = words.any_phrase(0, &["else|otherwise ?, if", "elseif|elsif"]) {
            Self::split(&words, start, When::ElseIf)
        } else if let Some(start) = words.any_phrase(0, &["else|otherwise", "if not|no ,|:"]) {
            plain(When::Otherwise, words.from(start))
        } else if let Some(start) = words.any_phrase(
            0,
            &["optionally", "optional :", "(|[ optional )|]", "if needed|necessary|desired|required|applicable"],
        ) {
            plain(When::Optionally, words.from(start))
        } else if let Some(start) = words.any_phrase(words.skip(0, "but|and|then|,"), CONDITIONS) {
            Self::split(&words, if words.is(0, "should") { 1 } else { start }, When::If)
        } else if words.is(0, "unless") {
            Self::split(&words, 1, When::Unless)
        } else if let Some(start) =
            words.any_phrase(0, &["meanwhile", "in parallel", "at the same time", "simultaneously"])
        {
            plain(When::Meanwhile, words.from(start))
        } else if words.any_phrase(0, &["for each|every", "while", "loop"]).is_some() && is_heading {
            plain(When::Repeatedly, words.position(0..words.len(), ",").map_or("", |comma| words.from(comma)))
        } else if let Some(mark) = words.find(&["(|[ optional|optionally )|]"]).filter(|mark| words.ends_at(mark.end)) {
            plain(When::Optionally, words.before(mark.start))
        } else if let Some(at) = trailing_condition(&words) {
            let condition = words.from(at + 1).trim_end_matches('.').to_owned();
            let when = match condition.split(' ').count() {
                1 => When::Optionally,
                _ if words.is(at, "if") => When::If(condition),
                _ => When::Unless(condition),
            };
            plain(when, words.before(words.skip_back(at, "only|but|,")))
        } else if permission(&words).is_some() {
            plain(When::Optionally, text)
        } else {
            plain(if is_hedged(text) { When::Presumably } else { When::Always }, text)
        }
    }

    fn split(words: &Words<'a>, start: usize, when: fn(String) -> When) -> Self {
        let (end, guessed) = match response_start(words, start) {
            Some(end) => (end, false),
            None => second_subject(words, start).map_or((words.len(), false), |end| (end, true)),
        };
        let condition = words.slice(words.skip(start, ",")..end).trim_end_matches('.').to_owned();
        Self { when: when(condition), body: words.from(words.skip(end, ",|:|then|-|>|→")), guessed }
    }
}

pub fn opens_with_condition(line: &str) -> bool {
    let words = Words::new(line);
    words.any_phrase(0, CONDITIONS).is_some() || words.is(0, "when|whenever|unless")
}

/// Splits the opening of an alternative flow into its condition and what is done about it.
pub fn split_response(opening: &str) -> (&str, &str) {
    let first = sentences(opening).first().copied().unwrap_or(opening);
    let words = Words::new(first);
    let start = words.any_phrase(0, &["when|whenever", "if"]).or_else(|| words.any_phrase(0, &CONDITIONS[1..3]));
    let end = match start {
        Some(start) => response_start(&words, start).or_else(|| second_subject(&words, start)),
        None => (1..words.len()).find(|&at| separates(&words, at)),
    };
    let condition = words.slice(start.unwrap_or(0)..end.unwrap_or(words.len())).trim_end_matches('.');
    let response = end.map_or(first.len(), |end| words.offset(words.skip(end, ",|:|then|-|=|>|→")));
    (condition, opening.trim_start().get(response..).unwrap_or("").trim())
}

pub fn has_response(opening: &str) -> bool {
    !split_response(opening).1.is_empty()
}

/// A colon, an arrow or a dash with room around it.
fn separates(words: &Words, at: usize) -> bool {
    let is_spaced = words.offset(at + 1) > words.offset(at) + words.written(at).len();
    let is_arrow = words.is(at, "→") || words.phrase(at, "-|= >").is_some();
    is_arrow || (is_spaced && (words.is(at, ":") || (words.is(at, "-") && tells_response(words, at + 1))))
}

/// "the clerk refills it", "show a warning", "warning shown"
fn tells_response(words: &Words, at: usize) -> bool {
    let is_done = |at: usize| words.is(at, "shown|displayed|sent|saved|logged|returned");
    let is_terse =
        Words::new(words.from(at)).starts_with_order() || words.is_known_act(at) || (at + 1..at + 4).any(is_done);
    words.starts_statement(at) || is_terse && !words.is_capitalised(at)
}

fn response_start(words: &Words, start: usize) -> Option<usize> {
    const LONGEST_CONDITION: usize = 80;
    let mut brackets = 0_usize;
    let outside = |&at: &usize| {
        brackets = (brackets + usize::from(words.is(at, "("))).saturating_sub(usize::from(words.is(at, ")")));
        brackets == 0
    };
    let places: Vec<usize> = (start + 1..words.len()).filter(outside).take(LONGEST_CONDITION).collect();
    let commas =
        || places.iter().copied().filter(|&at| words.is(at, ",") && !words.is(at + 1, "and|or|but|e|i|such|which|who"));
    let opens_clause = |&at: &usize| words.starts_statement(at + 1) || is_only_jump(words.from(at + 1));
    let marked = places.iter().copied().find(|&at| words.is(at, "then") || separates(words, at));
    let verb = (start + 1..words.len()).find(|&at| words.looks_like_verb(at)).unwrap_or(0);
    let comma_after = |word: usize| {
        let commas = || commas().filter(move |&at| at > word);
        commas().find(opens_clause).or_else(|| commas().find(|&at| words.is(at + 1, CLAUSE_STARTS)))
    };
    let comma = comma_after(verb).or_else(|| comma_after(0));
    let is_list = words.has("or|and") && commas().count() > 0 && words.ends_at(marked.unwrap_or(0));
    comma.into_iter().chain(marked).min().or_else(|| commas().next_back().filter(|_| !is_list))
}

/// "If she agrees the system stores it", without a comma.
fn second_subject(words: &Words, start: usize) -> Option<usize> {
    let is_subject = |at: usize| {
        // The "Area" of "Waiting Area" starts nothing.
        let is_name = words.is_capitalised(at) && !words.is_capitalised(at - 1);
        let is_named = is_name || words.is(at, "the|she|he|they|user") || words.starts_with_system(at);
        let is_object = words.is(at - 1, "of|in|on|to|for|from")
            && words.is(at, "the")
            && words.is_capitalised(at + 1)
            && words.is_capitalised(at + 2);
        is_named
            && !is_object
            && words.starts_statement(at)
            && !words.is(at - 1, "that|and|or|the|because|when|whether|but")
    };
    // "If card not found the clerk asks" has no finite verb of its own.
    let is_verb = |&at: &usize| words.looks_like_verb(at) || words.is(at - 1, "not") || words.lower(at).ends_with("ed");
    let verb = (start + 1..words.len()).find(is_verb)?;
    (verb + 1..words.len()).rfind(|&at| is_subject(at)).filter(|_| !words.is(words.len() - 1, ":"))
}

fn trailing_condition(words: &Words) -> Option<usize> {
    let at = words.position(1..words.len(), "if|unless")?;
    // In "saves her name and, if known, her age", only a part depends on the condition.
    let is_inserted = words.is(at - 1, ",") && words.position(at..words.len(), ",").is_some();
    (words.position(0..at, GOVERNS_IF).is_none() && !is_inserted && !words.ends_at(at + 1)).then_some(at)
}

/// The "may" of "The customer may add a note".
fn permission(words: &Words) -> Option<usize> {
    const LONGEST_SUBJECT: usize = 4;
    let mut after_subject =
        (1..=LONGEST_SUBJECT).take_while(|&at| words.is_word(at - 1) && !words.looks_like_verb(at - 1));
    after_subject.find(|&at| words.is(at, "may|can|optionally|might") && !words.is(at + 1, "not|no|never|only"))
}

/// An optional act, worded for the runs that choose it.
pub fn as_done(act: &str) -> String {
    let words = Words::new(act);
    match permission(&words).filter(|&at| !words.is(at, "optionally")) {
        Some(at) => format!("{}will {}", &act[..words.offset(at)], &act[words.offset(at + 1)..]),
        None => act.to_owned(),
    }
}
