//! Cuts text into words, numbers, quotations and punctuation.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::lexicon;
use super::morphology;
use super::tag::{Tag, Tags};

/// The longest quotation or bracket, in bytes. The limit keeps unclosed marks from costing quadratic time.
const LONGEST_ENCLOSURE: usize = 600;
/// These end a fixed phrase only where no noun follows: "at first", but "at first contact".
const ATTRIBUTIVE: [&str; 8] = ["first", "last", "free", "full", "good", "bulk", "advance", "more"];

pub struct Token {
    pub span: Range<usize>,
    /// In lower case, with contractions spelt out. For a quotation, what is inside the marks, as written.
    pub text: String,
    /// Set for all but ordinary words.
    pub shape: Option<Tag>,
    /// What the brackets after the token hold.
    pub aside: Option<Range<usize>>,
}

pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let attached = tokens.last().is_some_and(|last| last.span.end == at && last.shape.is_none());
        let mut length = first.len_utf8();
        // Marks around a whole sentence set nothing apart.
        let opens_sentence = tokens.last().is_none_or(|last| last.text == ".");
        let is_part = |length: &usize| {
            !opens_sentence || matches!(first, '{' | '<') || rest[*length..].contains(char::is_alphanumeric)
        };
        let mut push = |length: usize, text: &str, shape| {
            tokens.push(Token { span: at..at + length, text: text.to_owned(), shape: Some(shape), aside: None });
        };
        if let Some(whole) = caption_length(rest) {
            length = whole;
            push(length, &rest[..length], Tag::Quote);
        } else if first.is_alphanumeric() {
            length = word_length(rest);
            push_word(&mut tokens, text, at..at + length);
        } else if is_path(rest) && !text[..at].ends_with(|c: char| !c.is_whitespace()) {
            length = run_length(rest);
            push(length, &rest[..length], Tag::Code);
        } else if attached && is_apostrophe(first) {
            push(length, "'s", Tag::Genitive);
        } else if let Some(whole) = quotation_length(rest, first).filter(is_part) {
            length = whole;
            let quoted = inside(&rest[..whole]);
            push(length, quoted.trim_end_matches(','), Tag::Quote);
            if quoted.ends_with(',') {
                push(length, ",", Tag::Punctuation);
            }
        } else if let Some(whole) = bracket_length(rest, first).filter(is_part) {
            length = whole;
            let held = inside(&rest[..whole]);
            if matches!(first, '{' | '<') {
                push(length, held, Tag::Code);
            } else if let Some(last) = tokens.last_mut().filter(|_| !matches!(held, "s" | "es")) {
                last.aside = Some(at + first.len_utf8()..at + first.len_utf8() + held.len());
            }
        } else if let Some(mark) = punctuation(first) {
            push(length, mark, Tag::Punctuation);
        } else if matches!(first, '&' | '/' | '+' | '<' | '>' | '≤' | '≥') {
            length += usize::from(rest[length..].starts_with('='));
            tokens.push(Token { span: at..at + length, text: rest[..length].to_owned(), shape: None, aside: None });
        }
        at += length;
    }
    join_phrases(mend_hyphenation(tokens))
}

/// "Do Not Sell or Share" before "link" is a caption without its quotation marks.
fn caption_length(rest: &str) -> Option<usize> {
    let words = rest.strip_prefix("Do Not ")?.split_inclusive(' ');
    let length: usize = words.take_while(|it| it.starts_with(char::is_uppercase) || *it == "or ").map(str::len).sum();
    let whole = "Do Not ".len() + length;
    (length > 0 && whole < rest.len()).then(|| rest[..whole].trim_end().len())
}

/// "/orders", ".txt".
fn is_path(rest: &str) -> bool {
    rest.strip_prefix(['/', '.']).is_some_and(|name| {
        name.starts_with(if rest.starts_with('.') { char::is_lowercase } else { char::is_alphabetic })
    })
}

/// The length up to the next space, without closing punctuation.
fn run_length(rest: &str) -> usize {
    rest.split(char::is_whitespace).next().unwrap_or(rest).trim_end_matches(['.', ',', ';', ')']).len()
}

fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '´')
}

fn punctuation(c: char) -> Option<&'static str> {
    Some(match c {
        '.' | '!' | '…' | '。' => ".",
        '?' => "?",
        ',' => ",",
        ';' => ";",
        ':' => ":",
        '-' | '–' | '—' | '→' | '|' => "-",
        _ => return None,
    })
}

fn inside(enclosed: &str) -> &str {
    let mut chars = enclosed.chars();
    chars.next();
    chars.next_back();
    chars.as_str()
}

fn quotation_length(rest: &str, opener: char) -> Option<usize> {
    let closers: &[char] = match opener {
        '"' | '“' | '”' | '„' => &['"', '”', '“'],
        '\'' | '‘' => &['\'', '’'],
        '`' => &['`'],
        '«' => &['»'],
        _ => return None,
    };
    let near = rest.char_indices().skip(1).take_while(|(at, _)| *at < LONGEST_ENCLOSURE);
    near.filter(|(_, c)| closers.contains(c))
        .map(|(at, c)| (at + c.len_utf8(), c))
        .find(|&(end, c)| !is_apostrophe(c) || !rest[end..].starts_with(char::is_alphanumeric))
        .map(|(end, _)| end)
}

fn bracket_length(rest: &str, opener: char) -> Option<usize> {
    let closer = match opener {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        '<' if rest[1..].starts_with(char::is_alphabetic) => '>',
        _ => return None,
    };
    let mut depth = 0;
    let mut near = rest.char_indices().take_while(|(at, _)| *at < LONGEST_ENCLOSURE);
    let closed = near.find(|&(_, c)| {
        depth += i32::from(c == opener) - i32::from(c == closer);
        depth == 0
    });
    closed.map(|(at, _)| at + 1)
}

/// The length of the word, number, identifier or address that `rest` starts with.
fn word_length(rest: &str) -> usize {
    let starts = |prefix: &str| rest.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    if let Some(fixed) = ["e.g.", "i.e.", "and/or", "s/he"].into_iter().find(|fixed| starts(fixed)) {
        return fixed.len();
    }
    if starts("http://") || starts("https://") {
        return run_length(rest);
    }
    let mut previous = ' ';
    for (at, c) in rest.char_indices() {
        let next = rest[at + c.len_utf8()..].chars().next().unwrap_or(' ');
        let joins = match c {
            '-' | '‑' | '_' | '@' | '\u{ad}' => next.is_alphanumeric(),
            '.' => next.is_alphanumeric() && !(previous.is_lowercase() && next.is_uppercase()),
            ',' | ':' | '/' => previous.is_ascii_digit() && next.is_ascii_digit(),
            _ => c.is_alphanumeric() || is_apostrophe(c) && next.is_alphabetic(),
        };
        if !joins {
            return at;
        }
        previous = c;
    }
    rest.len()
}

fn push_word(tokens: &mut Vec<Token>, text: &str, span: Range<usize>) {
    let plain = |c: char| match c {
        '‑' => Some('-'),
        '\u{ad}' => None,
        _ => Some(if is_apostrophe(c) { '\'' } else { c }),
    };
    let lower: String = text[span.clone()].nfkc().filter_map(plain).flat_map(char::to_lowercase).collect();
    let mut push = |span, text: &str, shape| tokens.push(Token { span, text: text.to_owned(), shape, aside: None });
    match expand_contraction(&lower) {
        Some((stem, ending)) => {
            let mark = text[span.clone()].rfind(is_apostrophe).filter(|_| ending != "not");
            push(span.start..mark.map_or(span.end, |at| span.start + at), stem, shape(stem));
            push(span, ending, (ending == "'s").then_some(Tag::Genitive));
        }
        None => push(span, &lower, shape(&lower)),
    }
}

fn expand_contraction(word: &str) -> Option<(&str, &str)> {
    match word {
        "cannot" | "can't" | "cant" => return Some(("can", "not")),
        "won't" => return Some(("will", "not")),
        "dont" | "doesnt" | "didnt" | "isnt" | "hasnt" | "wasnt" => return Some((&word[..word.len() - 2], "not")),
        _ => {}
    }
    if let Some(stem) = word.strip_suffix("n't") {
        return Some((stem, "not"));
    }
    let (stem, ending) = word.rsplit_once('\'')?;
    let spelt_out = match ending {
        "s" if lexicon::function_tags(stem).has_any(Tags::of(&[Tag::Pronoun, Tag::Interrogative]))
            && stem.len() < 6 =>
        {
            "is"
        }
        "s" => "'s",
        "re" | "m" => "are",
        "ve" => "have",
        "ll" => "will",
        "d" => "would",
        _ => return None,
    };
    Some((stem, spelt_out))
}

fn shape(word: &str) -> Option<Tag> {
    if !word.contains(char::is_alphabetic) {
        Some(Tag::Number)
    } else if word.contains(|c: char| c.is_ascii_digit() || "_@./".contains(c)) {
        (lexicon::function_tags(word) == Default::default()).then_some(Tag::Code)
    } else {
        None
    }
}

/// Rejoins a word that a diagram broke across lines: "assess- ment", "regis-tration".
fn mend_hyphenation(tokens: Vec<Token>) -> Vec<Token> {
    let is_word = |form: &str| {
        lexicon::entry(form).is_known() || morphology::noun(form).is_some() || morphology::verb(form).is_some()
    };
    let mut mended: Vec<Token> = Vec::with_capacity(tokens.len());
    for mut token in tokens {
        if let [.., start, hyphen] = mended.as_mut_slice()
            && hyphen.text == "-"
            && (start.span.end, start.shape, token.shape) == (hyphen.span.start, None, None)
        {
            let (whole, compound) = (format!("{}{}", start.text, token.text), format!("{}-{}", start.text, token.text));
            mended.pop();
            if let Some(joined) = [compound, whole].into_iter().find(|joined| is_word(joined))
                && let Some(start) = mended.pop()
            {
                token = Token { span: start.span.start..token.span.end, text: joined, ..token };
            }
        } else if let Some((start, end)) = token.text.split_once('-')
            && token.shape.is_none()
            && !is_word(&token.text)
            && lexicon::function_tags(end) == Default::default()
            && is_word(&format!("{start}{end}"))
        {
            token.text = format!("{start}{end}");
        }
        mended.push(token);
    }
    mended
}

/// Makes one token of the longest fixed phrase at each place: "in_order_to".
fn join_phrases(mut tokens: Vec<Token>) -> Vec<Token> {
    let mut joined = Vec::with_capacity(tokens.len());
    tokens.reverse();
    while let Some(mut token) = tokens.pop() {
        if token.shape.is_none() && lexicon::starts_phrase(&token.text) {
            let mut phrase = token.text.clone();
            let mut kept = tokens.len();
            for (at, next) in tokens.iter().enumerate().rev() {
                phrase = format!("{phrase}_{}", next.text);
                let is_split = || leans_forward(&next.text, tokens[..at].last(), &phrase);
                if lexicon::function_tags(&phrase) != Default::default() && !is_split() {
                    (token.text, token.span.end, kept) = (phrase.clone(), next.span.end, at);
                }
                if !lexicon::starts_phrase(&phrase) {
                    break;
                }
            }
            tokens.truncate(kept);
        }
        joined.push(token);
    }
    joined
}

/// Whether the last word of a fixed phrase belongs with the token after it instead.
fn leans_forward(last: &str, next: Option<&Token>, phrase: &str) -> bool {
    let Some(next) = next else { return false };
    let tags = lexicon::function_tags(&next.text);
    // "signs up to the newsletter", but "up to 30 days".
    let is_counted = next.shape.is_some() || tags.has(Tag::Number) || next.text == "a";
    // "tells her so that day"
    let is_time =
        next.text == "same" || lexicon::noun_tags(&next.text).has_any(Tags::of(&[Tag::TimeUnit, Tag::Moment]));
    // "charges her more than other guests"
    let compares = tags.has(Tag::Pronoun) && !tags.has(Tag::Number)
        || matches!(&*next.text, "the" | "other" | "usual" | "before" | "necessary");
    matches!(phrase, "more_than" | "less_than") && compares
        || phrase == "up_to" && !is_counted
        || phrase == "so_that" && is_time
        || ATTRIBUTIVE.contains(&last) && tags == Tags::NONE && morphology::noun(&next.text).is_some()
}
