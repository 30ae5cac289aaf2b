//! The layout of a dictionary file: entries at the margin, indented lists under them.

use std::ops::Range;

use itertools::Either;

use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// How each byte changes the number of open brackets.
const NESTING: [i8; 256] = {
    let mut table = [0; 256];
    (table[b'(' as usize], table[b'<' as usize], table[b'{' as usize]) = (1, 1, 1);
    (table[b')' as usize], table[b'>' as usize], table[b'}' as usize]) = (-1, -1, -1);
    table
};

/// A trimmed part of a file.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'s> {
    pub source: &'s Source,
    pub text: &'s str,
    start: usize,
}

impl<'s> Piece<'s> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        self.source.error(self.span(), message)
    }

    fn part(self, range: Range<usize>) -> Self {
        let is_plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
        let text = self.text[range.clone()].trim_ascii_start();
        let text = if is_plain(text.as_bytes().first()) { text } else { text.trim_start() };
        let start = self.start + range.end - text.len();
        Self { source: self.source, text: if is_plain(text.as_bytes().last()) { text } else { text.trim_end() }, start }
    }

    pub fn split_once(self, mark: &str) -> Option<(Self, Self)> {
        // The texts are so short that `str::find` takes longer to prepare than this takes to search.
        let (bytes, first) = (self.text.as_bytes(), *mark.as_bytes().first()?);
        let at = (0..bytes.len()).find(|&at| bytes[at] == first && bytes[at..].starts_with(mark.as_bytes()))?;
        Some((self.part(0..at), self.part(at + mark.len()..self.text.len())))
    }

    /// The parts between the marks that stand outside brackets. Empty parts are left out.
    pub fn split(self, mark: u8) -> impl Iterator<Item = Self> {
        let (mut from, mut depth) = (0, 0);
        std::iter::from_fn(move || {
            loop {
                let rest = self.text.as_bytes().get(from..)?;
                let length = rest.iter().position(|&byte| {
                    depth += i32::from(NESTING[usize::from(byte)]);
                    byte == mark && depth <= 0
                });
                let end = from + length.unwrap_or(rest.len());
                let part = self.part(std::mem::replace(&mut from, end + 1)..end);
                if !part.text.is_empty() {
                    return Some(part);
                }
            }
        })
    }
}

/// `term privacy notice`, with the lists below it.
pub struct Entry<'s> {
    pub keyword: Piece<'s>,
    pub heading: Piece<'s>,
    pub lists: Vec<List<'s>>,
}

/// `same: privacy policy, privacy statement`, which may run over several lines.
pub struct List<'s> {
    pub label: Piece<'s>,
    /// The label in lower case.
    pub name: String,
    pub items: Vec<Piece<'s>>,
}

pub fn entries<'s>(source: &'s Source, faults: &mut Vec<Diagnostic>) -> Vec<Entry<'s>> {
    let file = Piece { source, text: source.text(), start: 0 };
    let mut entries: Vec<Entry<'s>> = Vec::new();
    let mut start = 0;
    // Searching for one character is much quicker than for either of two.
    let lines = if file.text.contains('\r') {
        Either::Left(file.text.split_inclusive(['\n', '\r']))
    } else {
        Either::Right(file.text.split_inclusive('\n'))
    };
    for whole_line in lines {
        let line = file.part(start..start + whole_line.find('#').unwrap_or(whole_line.len()));
        start += whole_line.len();
        if line.text.is_empty() {
            continue;
        }
        if !whole_line.starts_with(char::is_whitespace) {
            let gap = line.text.find(char::is_whitespace).unwrap_or(line.text.len());
            let (keyword, heading) = (line.part(0..gap), line.part(gap..line.text.len()));
            entries.push(Entry { keyword, heading, lists: Vec::new() });
            continue;
        }
        let labelled = line.split_once(":").filter(|(label, _)| !label.text.contains('('));
        match (entries.last_mut(), labelled) {
            (Some(entry), Some((label, items))) => entry.lists.push(List {
                label,
                name: label.text.to_ascii_lowercase(),
                items: items.split(b',').collect(),
            }),
            (Some(Entry { lists, .. }), None) => match lists.last_mut() {
                Some(list) => list.items.extend(line.split(b',')),
                None => {
                    faults.push(line.error("this list has no label").with_help("start it with one, such as 'same:'"))
                }
            },
            (None, _) => faults.push(
                line.error("this line is indented, but belongs to no entry")
                    .with_help("start an entry at the margin, such as 'term loyalty number'"),
            ),
        }
    }
    entries
}
