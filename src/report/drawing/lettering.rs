//! Labels, broken into lines that fit. Widths are those of Arial, which is close to every common fallback.

use std::fmt::{self, Display, Formatter};

use crate::geometry::Point;

const NORMAL: i64 = 12;
const SMALLEST: i64 = 8;
/// No label of a drawing is read to this many characters.
const LONGEST: usize = 2000;

pub struct Lettering {
    lines: Vec<String>,
    font: i64,
    /// Some word had to be cut in two.
    is_cut: bool,
}

/// User text, as the content or an attribute of XML.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        // XML has no way to write these, not even as references.
        let is_illegal = |sign: char| (sign.is_control() && sign != '\n') || matches!(sign, '\u{FFFE}' | '\u{FFFF}');
        let mut parts = self.0.split(is_illegal).map(quick_xml::escape::escape);
        parts.next().iter().try_for_each(|first| out.write_str(first))?;
        parts.try_for_each(|part| write!(out, " {part}"))
    }
}

impl Lettering {
    pub fn wrapped(text: &str, width: i64) -> Self {
        Self::in_font(text, width, NORMAL)
    }

    /// In the largest font that fits without cutting a word. What does not fit in the smallest is left off.
    pub fn fitted(text: &str, room: Point) -> Self {
        Self::at_most(NORMAL, text, room)
    }

    /// The same, for a label that stands outside its element.
    pub fn small(text: &str, room: Point) -> Self {
        Self::at_most(NORMAL - 1, text, room)
    }

    fn at_most(font: i64, text: &str, [width, height]: Point) -> Self {
        let mut tries = (SMALLEST..=font).rev().map(|font| Self::in_font(text, width, font));
        tries.find(|it| !it.is_cut && it.size()[1] <= height).unwrap_or_else(|| {
            let mut small = Self::in_font(text, width, SMALLEST + 1);
            let room = (height / small.leading()).max(1) as usize;
            if small.lines.len() > room {
                small.lines.truncate(room);
                small.lines[room - 1].pop();
                small.lines[room - 1].push('…');
            }
            small
        })
    }

    fn in_font(text: &str, width: i64, font: i64) -> Self {
        let (room, mut lines, mut is_cut) = (width.max(font) * 100 / font, Vec::new(), false);
        for paragraph in text[..text.floor_char_boundary(LONGEST)].lines().filter(|line| !line.trim().is_empty()) {
            let (mut line, mut used) = (String::new(), 0);
            for word in paragraph.split_inclusive(|sign: char| matches!(sign, ' ' | '-' | '/' | '_') || is_wide(sign)) {
                if used > 0 && used + breadth(word.trim_end()) > room {
                    lines.push(std::mem::take(&mut line));
                    used = 0;
                }
                for sign in word.chars() {
                    if used > 0 && used + advance(sign) > room && sign != ' ' {
                        lines.push(std::mem::take(&mut line));
                        (used, is_cut) = (0, true);
                    }
                    line.push(sign);
                    used += advance(sign);
                }
            }
            lines.push(line);
        }
        Self { lines, font, is_cut }
    }

    /// Whether it had to shrink much, or lose something.
    pub fn is_cramped(&self) -> bool {
        self.is_cut || self.font < NORMAL - 2
    }

    fn leading(&self) -> i64 {
        self.font + 2
    }

    pub fn size(&self) -> Point {
        let widest = self.lines.iter().map(|line| breadth(line.trim())).max().unwrap_or(0);
        [widest * self.font / 100, self.lines.len() as i64 * self.leading()]
    }

    /// `x` is the middle of each line, or its start in the class `left`. `y` is the middle of the block.
    pub fn write(&self, [x, y]: Point, attributes: &str, out: &mut Formatter<'_>) -> fmt::Result {
        if self.lines.is_empty() {
            return Ok(());
        }
        write!(out, "<text{attributes}")?;
        if self.font != NORMAL {
            write!(out, " font-size='{}'", self.font)?;
        }
        out.write_str(">")?;
        let first = y - self.size()[1] / 2 + self.font - 1;
        for (nth, line) in self.lines.iter().enumerate() {
            write!(out, "<tspan x='{x}' y='{}'>{}</tspan>", first + nth as i64 * self.leading(), Escaped(line.trim()))?;
        }
        out.write_str("</text>")
    }
}

/// East Asian scripts, in which a line may break after any character.
fn is_wide(sign: char) -> bool {
    sign >= '\u{2E80}'
}

fn breadth(text: &str) -> i64 {
    text.chars().map(advance).sum()
}

/// In hundredths of the font's size.
fn advance(sign: char) -> i64 {
    match sign {
        'i' | 'j' | 'l' | '\'' | '|' => 23,
        ' ' | 'f' | 't' | 'I' | '.' | ',' | ':' | ';' | '!' | '/' | '[' | ']' => 28,
        'r' | '-' | '(' | ')' | '"' => 34,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' | 'J' => 50,
        'm' | 'M' | '%' => 84,
        'W' | '@' => 96,
        _ if is_wide(sign) => 100,
        _ if sign == 'w' || sign.is_uppercase() => 70,
        _ => 56,
    }
}
