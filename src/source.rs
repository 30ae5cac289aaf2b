//! Input text, and positions in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8};
use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::Diagnostic;

/// A position for people: lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
pub struct Location {
    pub file: Arc<str>,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

/// The text of one file, under the name that reports show.
#[derive(Debug)]
pub struct Source {
    name: Arc<str>,
    text: String,
    index: OnceLock<Index>,
}

/// Keeps `Source::location` cheap, even in XML that is saved as one long line.
#[derive(Debug)]
struct Index {
    line_starts: Vec<usize>,
    /// Offsets of the bytes that continue a character.
    continuations: Vec<usize>,
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.text) == (&other.name, &other.text)
    }
}

impl Source {
    pub fn new(name: impl Into<Arc<str>>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), index: OnceLock::new() }
    }

    /// Decodes UTF-8, or whatever a byte order mark announces.
    pub fn decode(name: impl Into<Arc<str>>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::decode_as(name, bytes, UTF_8)
    }

    /// Decodes a file that declares its encoding. A byte order mark wins over the declaration.
    pub fn decode_as(name: impl Into<Arc<str>>, bytes: &[u8], encoding: &'static Encoding) -> Result<Self, Diagnostic> {
        let (text, used, malformed) = encoding.decode(bytes);
        let source = Self::new(name, text);
        let damage = if malformed { source.text.find(char::REPLACEMENT_CHARACTER) } else { source.text.find('\0') };
        match damage {
            None => Ok(source),
            Some(at) => Err(source
                .error(at..at, format!("this is not {} text", used.name()))
                .with_help("save the file with the encoding UTF-8")),
        }
    }

    pub fn name(&self) -> &Arc<str> {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The position of a byte offset.
    pub fn location(&self, offset: usize) -> Location {
        let offset = self.text.floor_char_boundary(offset);
        let Index { line_starts, continuations } = self.index();
        let line = line_starts.partition_point(|&start| start <= offset);
        let characters_before = |byte: usize| byte - continuations.partition_point(|&at| at < byte);
        let column = characters_before(offset) - characters_before(line_starts[line - 1]) + 1;
        Location { file: self.name.clone(), line: line as u32, column: column as u32 }
    }

    /// An error that underlines `span`, as far as its first line goes.
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        let start = self.text.floor_char_boundary(span.start);
        let location = self.location(start);
        let line_start = self.index().line_starts[location.line as usize - 1];
        let line_end = self.text[start..].find(['\n', '\r']).map_or(self.text.len(), |length| start + length);
        let end = self.text.floor_char_boundary(span.end.clamp(start, line_end));
        let line = &self.text[line_start..line_end];
        Diagnostic::at(location, message).with_excerpt(line, start - line_start..end - line_start)
    }

    /// What the TOML parser says, with the cause where that is a character that passes for another.
    pub fn toml_error(&self, error: &toml::de::Error) -> Diagnostic {
        let span = error.span().unwrap_or_default();
        let (before, from) = self.text.split_at(self.text.floor_char_boundary(span.start));
        // The parser finds fault with a quoted key only at its first space.
        let opener = before.rsplit('\n').next().and_then(|line| line.trim_start().chars().next());
        let message = match opener.filter(|it| !it.is_ascii()).or(from.chars().next()) {
            Some(quote @ ('“' | '”' | '„' | '‘' | '’')) => {
                format!("{quote} is a curly quote, where TOML takes \"")
            }
            Some(blank @ ('\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{3000}' | '\u{feff}')) => {
                format!("here is the invisible character U+{:04X}, where TOML takes a plain space", u32::from(blank))
            }
            _ => error.message().to_owned(),
        };
        self.error(span, message)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let mut index = Index { line_starts: vec![0], continuations: Vec::new() };
            for (at, &byte) in bytes.iter().enumerate() {
                match byte {
                    b'\n' => index.line_starts.push(at + 1),
                    b'\r' if bytes.get(at + 1) != Some(&b'\n') => index.line_starts.push(at + 1),
                    0x80..0xC0 => index.continuations.push(at),
                    _ => {}
                }
            }
            index
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_every_line_end_counts() {
        let source = Source::new("a.md", "é\r\nnaïve word\rlast");
        let position = |word| source.location(source.text().find(word).unwrap());
        assert_eq!((position("word").line, position("word").column), (2, 7));
        assert_eq!((position("last").line, position("last").column), (3, 1));
    }

    #[test]
    fn a_byte_order_mark_selects_the_encoding() {
        assert_eq!(Source::decode("a.md", b"\xFF\xFEh\0i\0").unwrap().text(), "hi");
        assert_eq!(Source::decode("a.md", b"\xEF\xBB\xBFhi").unwrap().text(), "hi");
    }

    #[test]
    fn other_bytes_are_refused_with_their_line() {
        let error = Source::decode("a.md", b"fine\ncaf\xE9").unwrap_err();
        assert_eq!(error.to_string(), "a.md:2: this is not UTF-8 text; save the file with the encoding UTF-8");
    }
}
