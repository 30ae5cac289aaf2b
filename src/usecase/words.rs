//! A line as words and punctuation, with the few tests that the grammar of flows is written in.

use std::borrow::Cow;
use std::ops::Range;

/// The lower-case words and signs of a text. A quotation is one sign, `"`, so that messages say nothing.
pub struct Words<'a> {
    text: &'a str,
    list: Vec<(Cow<'a, str>, Range<usize>)>,
}

/// No real sentence is longer, and the grammar looks around from each word.
const MOST_WORDS: usize = 400;
const DETERMINERS: &str = "the|a|an|each|every|all|this|that|his|her|their|our|its|no|some";
const AUXILIARIES: &str = "is|are|was|were|has|have|can|cannot|may|must|will|shall|should|does|do|doesn't|can't|isn't";
const SYSTEMS: &str = "system|app|application|server|software|site|website|platform";
const PARTIES: &str =
    "user|actor|system|customer|client|admin|administrator|manager|student|teacher|player|employee|member";
/// Verbs that are known as such even where their ending is missing: "User select the file".
const ACTS: &str = "click|press|tap|select|choose|enter|type|fill|submit|open|close|display|show|send|ask|prompt|save\
    |check|validate|verify|confirm|create|delete|add|return|redirect|navigate|go|receive|provide";
const OBJECT_STARTS: &str = "the|a|an|his|her|their|on|in|out|to|\"";

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::first(text, MOST_WORDS)
    }

    /// Whether the text goes on beyond the words that are looked at.
    pub fn is_cut(&self) -> bool {
        self.len() == MOST_WORDS
    }

    fn first(text: &'a str, most: usize) -> Self {
        let mut list = Vec::with_capacity(most.min(text.len() / 4 + 1));
        let mut start = 0;
        while let Some(first) = text[start..].chars().next().filter(|_| list.len() < most) {
            let rest = &text[start..];
            let (word, length) = match quotation_length(rest) {
                Some(length) => ("\"".into(), length),
                None if first.is_alphanumeric() => {
                    let length = word_length(rest);
                    let word = &rest[..length];
                    let is_lower = word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
                    (if is_lower { word.into() } else { word.to_lowercase().into() }, length)
                }
                None if matches!(first, '–' | '—' | '−') => ("-".into(), first.len_utf8()),
                None => (rest[..first.len_utf8()].into(), first.len_utf8()),
            };
            if !first.is_whitespace() {
                list.push((word, start..start + length));
            }
            start += length;
        }
        Self { text, list }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Empty beyond the end.
    pub fn lower(&self, at: usize) -> &str {
        self.list.get(at).map_or("", |(word, _)| word)
    }

    pub fn written(&self, at: usize) -> &'a str {
        self.list.get(at).map_or("", |(_, span)| &self.text[span.clone()])
    }

    pub fn offset(&self, at: usize) -> usize {
        self.list.get(at).map_or(self.text.len(), |(_, span)| span.start)
    }

    /// The text of some words, without the signs that joined it to its neighbours.
    pub fn slice(&self, range: Range<usize>) -> &'a str {
        let start = self.offset(range.start);
        trim_joints(&self.text[start..self.offset(range.end).max(start)])
    }

    pub fn before(&self, at: usize) -> &'a str {
        self.slice(0..at)
    }

    pub fn from(&self, at: usize) -> &'a str {
        self.slice(at..self.len())
    }

    /// Whether a word is one of `choices`, which are separated by `|`.
    pub fn is(&self, at: usize, choices: &str) -> bool {
        self.list.get(at).is_some_and(|(word, _)| is_among(word, choices))
    }

    pub fn is_word(&self, at: usize) -> bool {
        self.lower(at).starts_with(char::is_alphanumeric)
    }

    pub fn is_capitalised(&self, at: usize) -> bool {
        self.written(at).starts_with(char::is_uppercase)
    }

    /// Whether only signs remain.
    pub fn ends_at(&self, at: usize) -> bool {
        (at..self.len()).all(|at| !self.is_word(at))
    }

    pub fn position(&self, mut range: Range<usize>, choices: &str) -> Option<usize> {
        range.find(|&at| self.is(at, choices))
    }

    pub fn has(&self, choices: &str) -> bool {
        self.position(0..self.len(), choices).is_some()
    }

    /// The first word from `at` that is not one of `choices`.
    pub fn skip(&self, at: usize, choices: &str) -> usize {
        (at..self.len()).find(|&at| !self.is(at, choices)).unwrap_or(self.len().max(at))
    }

    /// The start of the run of `choices` that ends before `at`.
    pub fn skip_back(&self, at: usize, choices: &str) -> usize {
        (0..at).rfind(|&at| !self.is(at, choices)).map_or(0, |other| other + 1)
    }

    /// Where a pattern ends, if it stands at `at`. It is a list of choices; a leading `?` makes one optional.
    pub fn phrase(&self, at: usize, pattern: &str) -> Option<usize> {
        pattern.split_ascii_whitespace().try_fold(at, |at, choices| match choices.strip_prefix('?') {
            Some(choices) => Some(at + usize::from(self.is(at, choices))),
            None => self.is(at, choices).then_some(at + 1),
        })
    }

    pub fn any_phrase(&self, at: usize, patterns: &[&str]) -> Option<usize> {
        patterns.iter().find_map(|pattern| self.phrase(at, pattern))
    }

    /// The first place where one of the patterns stands.
    pub fn find(&self, patterns: &[&str]) -> Option<Range<usize>> {
        (0..self.len()).find_map(|at| Some(at..self.any_phrase(at, patterns)?))
    }

    /// A past tense or a past participle.
    pub fn is_past(&self, at: usize) -> bool {
        self.lower(at).ends_with("ed")
            || self.is(at, "been|had|gave|given|told|said|sent|got|chose|wrote|bought|shown|seen|done")
    }

    pub fn looks_like_verb(&self, at: usize) -> bool {
        let word = self.lower(at);
        let inflected = word.len() > 3 && word.ends_with('s') && !["ss", "'s", "us"].iter().any(|e| word.ends_with(e));
        is_among(word, AUXILIARIES) || (inflected && !self.is(at, DETERMINERS))
    }

    /// Whether a subject and its verb seem to stand at `at`, as opposed to an order or a list of things.
    pub fn starts_statement(&self, at: usize) -> bool {
        let subject = self.skip(at, DETERMINERS);
        // "Clerk/manager signs"
        let subject = if self.is(subject + 1, "/") && self.is(subject, PARTIES) { subject + 2 } else { subject };
        if self.is(subject, PARTIES) && self.is(subject + 1, ACTS) && self.is(subject + 2, OBJECT_STARTS) {
            return true;
        }
        let mut verbs = (subject + 1..subject + 4).take_while(|&at| self.is_word(at) && !self.is(at, DETERMINERS));
        self.is_word(subject) && verbs.any(|at| self.looks_like_verb(at) && self.is_continued(at))
    }

    /// Whether a word is a common verb of steps in the third person.
    pub fn is_known_act(&self, at: usize) -> bool {
        let stems = ["s", "es"].map(|ending| self.lower(at).strip_suffix(ending));
        stems.into_iter().flatten().any(|stem| is_among(stem, ACTS))
    }

    pub fn starts_with_order(&self) -> bool {
        self.is(0, ACTS)
    }

    pub fn starts_with_system(&self, at: usize) -> bool {
        self.is(self.skip(at, "the"), SYSTEMS)
    }

    /// A plural that ends a phrase ("contact details") is no verb.
    fn is_continued(&self, at: usize) -> bool {
        (self.is_word(at + 1) || self.is(at + 1, "\"")) && !self.is(at + 1, "of")
    }
}

pub fn is_among(word: &str, choices: &str) -> bool {
    // Most words are in no list, which the substring search finds out much faster.
    choices.contains(word) && choices.as_bytes().split(|&byte| byte == b'|').any(|choice| choice == word.as_bytes())
}

/// Marks of direction, joiners and the like, which editors put in and nobody sees.
pub fn is_invisible(sign: char) -> bool {
    matches!(sign, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}

fn is_joint(sign: char) -> bool {
    sign.is_whitespace() || matches!(sign, ',' | ';' | ':' | '-' | '–' | '—' | '→' | '←')
}

pub fn trim_leading_joints(text: &str) -> &str {
    text.trim_start_matches(|sign| is_joint(sign) || matches!(sign, '.' | '>' | ')' | ']'))
}

pub fn trim_joints(text: &str) -> &str {
    let text = trim_leading_joints(text).trim_end();
    let text = text.strip_suffix("->").or(text.strip_suffix("=>")).unwrap_or(text);
    text.trim_end_matches(|sign| is_joint(sign) || matches!(sign, '(' | '['))
}

/// Splits at full stops outside quotations and brackets.
pub fn sentences(text: &str) -> Vec<&str> {
    const ABBREVIATIONS: &str = "e|g|i|etc|vs|dr|mr|mrs|ms|no|nr|st|inc|ltd|co|approx|cf|art|incl|max|min";
    let words = Words::first(text, usize::MAX);
    let (mut found, mut start, mut brackets) = (Vec::new(), 0, 0_usize);
    for at in 1..words.len() {
        match words.lower(at - 1) {
            "(" => brackets += 1,
            ")" => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        // "P.O. box", "the U.S. office"
        let ends_initials =
            at > 3 && words.is(at - 3, ".") && words.lower(at - 2).len() == 1 && !words.is_capitalised(at);
        let stop = words.is(at - 1, ".|!|?") && !(at > 1 && words.is(at - 2, ABBREVIATIONS)) && !ends_initials;
        let quoted_stop = words.written(at - 1).ends_with(".\"") && words.is_capitalised(at);
        let spaced = text[..words.offset(at)].ends_with(' ');
        if (stop || quoted_stop) && spaced && brackets == 0 && !words.is(at, "[") {
            found.push(text[start..words.offset(at)].trim());
            start = words.offset(at);
        }
    }
    found.push(text[start..].trim());
    found.retain(|sentence| !sentence.is_empty());
    found
}

/// The stems of the words that carry meaning, for telling which step a text is about.
pub fn stems(text: &str) -> Vec<String> {
    const EMPTY: &str = "and|not|for|with|from|into|user|actor|use|case|step|flow|than|then|when|there";
    const STEM: usize = 5;
    let words = text.split(|sign: char| !sign.is_alphanumeric()).map(str::to_lowercase);
    let meaningful =
        |word: &String| word.len() > 2 && ![EMPTY, DETERMINERS, AUXILIARIES, SYSTEMS].iter().any(|l| is_among(word, l));
    let mut stems: Vec<String> =
        words.filter(meaningful).map(|word| word.trim_end_matches('s').chars().take(STEM).collect()).collect();
    stems.sort();
    stems.dedup();
    stems
}

pub fn shared_stems(one: &[String], other: &[String]) -> usize {
    one.iter().filter(|stem| other.binary_search(stem).is_ok()).count()
}

/// Whether two sentences, given as their stems, say much the same.
pub fn are_alike(one: &[String], other: &[String]) -> bool {
    !one.is_empty() && shared_stems(one, other) * 4 >= one.len().max(other.len()) * 3
}

/// Letters and digits only, in lower case: the form in which names are compared.
pub fn compact(text: &str) -> String {
    text.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The form in which the names of use cases are compared: "UC-007", "Use case 7" and "uc7" are one.
pub fn name_key(name: &str) -> String {
    let lower = name.to_lowercase();
    let mut key = String::new();
    for word in lower.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !is_among(word, "|the|a|an")) {
        let (letters, number) = word.split_at(word.find(|sign: char| sign.is_ascii_digit()).unwrap_or(word.len()));
        // Section 1.12 is not section 11.2.
        let joint = if letters.is_empty() && key.ends_with(|sign: char| sign.is_ascii_digit()) { "." } else { "" };
        key.extend([joint, letters, number.trim_start_matches('0')]);
    }
    key.replace("usecase", "uc")
}

fn quotation_length(text: &str) -> Option<usize> {
    const LONGEST: usize = 600;
    let mark = text.chars().next().filter(|mark| matches!(mark, '"' | '\''))?;
    let inside = &text[1..text.floor_char_boundary(LONGEST)];
    if mark == '\'' && inside.starts_with(' ') {
        return None;
    }
    let closes = |&at: &usize| mark == '"' || !inside[at + 1..].starts_with(char::is_alphanumeric);
    inside.match_indices(mark).map(|(at, _)| at).find(closes).map(|at| at + 2)
}

/// Keeps "e-mail", "user's", "AF-1" and "3a.1" whole, and "2-4" apart.
fn word_length(text: &str) -> usize {
    let mut signs = text.char_indices().peekable();
    let starts_with_digit = text.starts_with(|sign: char| sign.is_ascii_digit());
    while let Some((at, sign)) = signs.next() {
        let next = signs.peek().map(|&(_, next)| next).filter(|next| next.is_alphanumeric());
        let inside = match (sign, next) {
            ('.', Some(next)) => starts_with_digit || next.is_ascii_digit(),
            ('-', Some(_)) => !starts_with_digit,
            ('\'' | '_', Some(_)) => true,
            _ => sign.is_alphanumeric(),
        };
        if !inside {
            return at;
        }
    }
    text.len()
}
