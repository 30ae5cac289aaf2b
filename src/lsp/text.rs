//! Between the protocol's positions, which count UTF-16 units, and bytes or `Location`s.

use std::ops::Range as Span;

use gen_lsp_types::{Position, Range};

use crate::source::Location;

/// How far a text has come, in each of the three units.
type Count = [usize; 3];
const BYTES: usize = 0;
const CHARACTERS: usize = 1;
const UTF16: usize = 2;

pub struct Text {
    /// Without a byte order mark, as the readers see it.
    content: String,
    /// The editor counts a mark that it sends.
    mark_width: usize,
    /// Without their ends.
    lines: Vec<Span<usize>>,
    /// The counts after each character beyond ASCII. They keep XML that is saved as one long line cheap.
    milestones: Vec<Count>,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let content = text.trim_start_matches('\u{feff}');
        let (mut lines, mut start, mut milestones, mut count) = (Vec::new(), 0, Vec::new(), Count::default());
        for (at, letter) in content.char_indices() {
            count = [count[BYTES] + letter.len_utf8(), count[CHARACTERS] + 1, count[UTF16] + letter.len_utf16()];
            match letter {
                '\n' if content[..at].ends_with('\r') => start = at + 1,
                '\n' | '\r' => lines.push(std::mem::replace(&mut start, at + 1)..at),
                _ if !letter.is_ascii() => milestones.push(count),
                _ => {}
            }
        }
        lines.push(start..content.len());
        let mark_width = text[..text.len() - content.len()].chars().count();
        Self { content: content.to_owned(), mark_width, lines, milestones }
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// A position past the end of its line is that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = position.line as usize;
        self.advance(line, (position.character as usize).saturating_sub(self.margin(line)), UTF16)
    }

    pub fn range(&self, span: Span<usize>) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// The bytes of `words` at a location. Without words: the XML tag that starts there, or the rest of the line.
    pub fn span_at(&self, location: &Location, words: Option<&str>) -> Span<usize> {
        let line = (location.line as usize).saturating_sub(1);
        let start = self.advance(line, (location.column as usize).saturating_sub(1), CHARACTERS);
        let rest = &self.content[start..self.lines.get(line).map_or(start, |line| line.end)];
        // The entries of a `terms` block are read without their indentation, so they stand further right.
        match words.and_then(|words| Some((start + rest.find(words)?, words.len()))) {
            Some((start, length)) => start..start + length,
            None if rest.starts_with('<') => start..start + rest.find('>').map_or(rest.len(), |end| end + 1),
            None => start..start + rest.trim_end().len(),
        }
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.lines.partition_point(|line| line.start <= offset) - 1;
        let Span { start, end } = self.lines[line];
        let width = self.convert(offset.min(end), BYTES, UTF16) - self.convert(start, BYTES, UTF16);
        Position { line: line as u32, character: (self.margin(line) + width) as u32 }
    }

    fn margin(&self, line: usize) -> usize {
        if line == 0 { self.mark_width } else { 0 }
    }

    /// The offset that lies `distance` units into a line.
    fn advance(&self, line: usize, distance: usize, unit: usize) -> usize {
        let Some(line) = self.lines.get(line) else { return self.content.len() };
        let offset = self.convert(self.convert(line.start, BYTES, unit) + distance, unit, BYTES);
        self.content.floor_char_boundary(offset.min(line.end))
    }

    fn convert(&self, amount: usize, from: usize, to: usize) -> usize {
        let passed = &self.milestones[..self.milestones.partition_point(|count| count[from] <= amount)];
        passed.last().map_or(amount, |count| count[to] + amount - count[from])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_and_every_line_end() {
        let text = Text::new("\u{feff}a\r\n😀é x\ry\n");
        for (letter, line, character) in [('a', 0, 1), ('é', 1, 2), ('x', 1, 4), ('y', 2, 0)] {
            let (offset, position) = (text.as_str().find(letter).unwrap(), Position { line, character });
            assert_eq!((text.position(offset), text.offset(position)), (position, offset));
        }
    }

    #[test]
    fn impossible_positions_come_to_the_nearest_real_one() {
        let text = Text::new("😀b\r\nc");
        let offset = |line, character| text.offset(Position { line, character });
        assert_eq!([offset(0, 1), offset(0, u32::MAX), offset(9, 0)], [0, 5, 8]);
    }
}
