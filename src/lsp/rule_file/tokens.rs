//! The words and marks of a rule file, however unfinished it is.

use std::ops::Range;

use super::keywords::opens_a_part;

#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    /// A word with any `?` or `$` before it, a quoted text, a comment, or one other character.
    pub text: &'t str,
    pub start: usize,
    pub starts_line: bool,
    /// A comment, or a text whose quote is never closed.
    pub is_open: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_letter)
    }

    pub fn is_variable_or_parameter(&self) -> bool {
        self.text.starts_with(['?', '$'])
    }

    pub fn is_quoted(&self) -> bool {
        self.text.starts_with(['"', '“'])
    }

    pub fn is_comment(&self) -> bool {
        self.text.starts_with('#')
    }
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || "_-'’.".contains(letter)
}

pub fn tokens(text: &str, span: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let mut at = span.start;
    std::iter::from_fn(move || {
        let rest = text[at..span.end].trim_start();
        let (first, start) = (rest.chars().next()?, span.end - rest.len());
        let after = &rest[first.len_utf8()..];
        let length = match first {
            '#' => rest.find(['\n', '\r']),
            '"' if rest.starts_with("\"\"\"") => rest[3..].find("\"\"\"").map(|end| end + 6),
            '"' => closing_quote(after).map(|end| end + 2),
            '“' => rest.find('”').map(|end| end + '”'.len_utf8()),
            _ if is_letter(first) || first == '?' || first == '$' => {
                Some(rest.len() - after.trim_start_matches(is_letter).len())
            }
            _ => Some(first.len_utf8()),
        };
        let starts_line = at == span.start || text[at..start].contains(['\n', '\r']);
        at = start + length.unwrap_or(rest.len());
        Some(Token { text: &text[start..at], start, starts_line, is_open: length.is_none() })
    })
}

fn closing_quote(inside: &str) -> Option<usize> {
    let mut is_escaped = false;
    inside.find(|letter| {
        let closes = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        closes
    })
}

/// The lines from the last declaration at the margin to the next. Whatever is left open elsewhere cannot confuse them.
pub fn part_around(text: &str, offset: usize) -> Range<usize> {
    let line_starts = text.match_indices(['\n', '\r']).map(|(at, _)| at + 1);
    let opens = |&start: &usize| text[start..].split(|letter| !is_letter(letter)).next().is_some_and(opens_a_part);
    let (before, after): (Vec<_>, Vec<_>) = line_starts.filter(opens).partition(|&start| start <= offset);
    before.last().copied().unwrap_or(0)..after.first().copied().unwrap_or(text.len())
}

/// The word that an offset touches, outside comments and quotes.
pub fn word_at(text: &str, offset: usize) -> Option<Range<usize>> {
    let mut words = tokens(text, part_around(text, offset)).filter(Token::is_word);
    words.find(|word| (word.start..=word.end()).contains(&offset)).map(|word| word.start..word.end())
}
