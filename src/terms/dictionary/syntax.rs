//! The layout of a dictionary file: entries at the margin, indented lists under them.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::source::Source;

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
        let text = self.text[range.clone()].trim_start();
        Self { source: self.source, text: text.trim_end(), start: self.start + range.end - text.len() }
    }

    pub fn split_once(self, mark: &str) -> Option<(Self, Self)> {
        let at = self.text.find(mark)?;
        Some((self.part(0..at), self.part(at + mark.len()..self.text.len())))
    }

    /// The parts between the marks that stand outside brackets. Empty parts are left out.
    pub fn split(self, mark: u8) -> impl Iterator<Item = Self> {
        let (mut from, mut depth) = (0, 0);
        let bytes = self.text.bytes().chain([mark]).enumerate();
        bytes.filter_map(move |(at, byte)| {
            depth += i32::from(matches!(byte, b'(' | b'<' | b'{')) - i32::from(matches!(byte, b')' | b'>' | b'}'));
            let ends_part = byte == mark && (depth <= 0 || at == self.text.len());
            let part = ends_part.then(|| self.part(std::mem::replace(&mut from, at + 1)..at));
            part.filter(|part| !part.text.is_empty())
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
    pub items: Vec<Piece<'s>>,
}

pub fn entries<'s>(source: &'s Source, faults: &mut Vec<Diagnostic>) -> Vec<Entry<'s>> {
    let file = Piece { source, text: source.text(), start: 0 };
    let mut entries: Vec<Entry<'s>> = Vec::new();
    let mut start = 0;
    for whole_line in file.text.split_inclusive(['\n', '\r']) {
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
            (Some(entry), Some((label, items))) => entry.lists.push(List { label, items: items.split(b',').collect() }),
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
