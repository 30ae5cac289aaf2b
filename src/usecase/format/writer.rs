//! Collects the text and structure that a format reports into blocks.

use std::ops::Range;

use super::table::{self, Row};
use super::{Block, Link, Style, caption};
use crate::diagnostic::Diagnostic;
use crate::source::Location;
use crate::usecase::field::Field;
use crate::usecase::limits::{MOST_BLOCKS, too_many_blocks};
use crate::usecase::words::is_invisible;

/// The indent of one level, where a format has levels rather than columns.
pub const LEVEL: u32 = 4;
const DEEPEST_HEADING: u8 = 6;
const BULLETS: &str = "•◦▪▫‣⁃●○■□·–—-+*➢➤►→\u{f0b7}\u{f0a7}";
const DENIALS: &str = "❌❎✖✗✘☒🚫⛔";

#[derive(Default)]
pub struct Writer {
    blocks: Vec<Block>,
    /// The open tables, outermost first.
    tables: Vec<Vec<Row>>,
    /// The blocks of the table that was finished last.
    last_table: Range<usize>,
    line: Option<Block>,
    /// The length of the open line's list number.
    marker: usize,
    /// A tab, rather than bold type, ends the open line's lead.
    is_tabbed: bool,
    /// The next line continues a paragraph.
    wraps: bool,
    link: Option<Link>,
    /// How many lines have been finished, and where that became too many.
    count: usize,
    overflow: Option<Location>,
    pub bold: bool,
    /// Text is struck out, at most until its paragraph ends.
    pub struck: bool,
    pub heading: Option<u8>,
}

impl Writer {
    /// Opens a line, unless one is open.
    pub fn begin(&mut self, location: impl FnOnce() -> Location, indent: Option<u32>) {
        if self.line.is_none() {
            let location = location();
            let indent = indent.unwrap_or(if self.tables.is_empty() { location.column - 1 } else { 0 });
            self.line = Some(Block { indent, wrapped: self.wraps, ..Block::new("", location) });
            (self.marker, self.is_tabbed) = (0, false);
        }
    }

    /// Opens a list item, with its number or else a bullet.
    pub fn item(&mut self, number: Option<String>, location: Location, indent: Option<u32>) {
        self.end_paragraph();
        // A number without text heads the items that follow.
        if let Some(mut head) = self.line.take().filter(|line| !line.bullet) {
            head.text.truncate(head.text.trim_end().len());
            self.push(head);
        }
        self.begin(|| location, indent);
        if let Some(line) = &mut self.line {
            line.bullet = number.is_none();
            line.text = number.map(|number| number + " ").unwrap_or_default();
            self.marker = line.text.len();
        }
    }

    /// Adds to the open line, with spaces and quotation marks made uniform.
    pub fn text(&mut self, text: &str) {
        let Some(line) = self.line.as_mut().filter(|_| !self.struck) else { return };
        let start = line.text.len();
        let all_bold = start == self.marker || (line.lead > 0 && line.text[line.lead..].trim().is_empty());
        line.text.reserve(text.len());
        for sign in text.chars() {
            match sign {
                '“' | '”' | '„' => line.text.push('"'),
                '‘' | '’' => line.text.push('\''),
                _ if is_invisible(sign) => {}
                // "1️⃣" is a number in a frame.
                '\u{20e3}' => line.text.push('.'),
                '\u{fe0f}' => {}
                _ if line.text.len() == self.marker && self.tables.is_empty() && is_ornament(sign) => {}
                _ if line.text.is_empty()
                    && (self.heading.is_some() || self.bold)
                    && self.tables.is_empty()
                    && DENIALS.contains(sign) => {}
                _ if !sign.is_whitespace() => line.text.push(sign),
                // A field's name and its value may be lined up with spaces.
                _ if line.lead == 0 && line.text.strip_suffix(' ').is_some_and(is_field_name) => {
                    line.lead = line.text.len() - 1;
                }
                '\t' if ends_in_number(line) => {
                    line.text.truncate(line.text.trim_end().len());
                    line.text.push_str(". ");
                }
                _ if line.text.is_empty() || line.text.ends_with(' ') => {}
                '\t' if line.lead == 0 => {
                    (line.lead, self.is_tabbed) = (line.text.len(), true);
                    line.text.push(' ');
                }
                _ => line.text.push(' '),
            }
        }
        if self.bold && all_bold {
            line.lead = line.text.trim_end().len();
        }
        if let Some(link) = &mut self.link {
            link.text.push_str(&line.text[start..]);
        }
    }

    pub fn open_link(&mut self, address: &str) {
        self.link = Some(Link { text: String::new(), address: address.to_owned() });
    }

    pub fn close_link(&mut self) {
        if let (Some(link), Some(line)) = (self.link.take(), &mut self.line)
            && !link.text.trim().is_empty()
        {
            line.links.push(Link { text: link.text.trim().to_owned(), ..link });
        }
    }

    /// Adds a picture or a rule. A picture within a sentence is decoration.
    pub fn figure(&mut self, style: Style, location: Location) {
        if self.line.as_ref().is_some_and(|line| line.text.trim_end().ends_with([':', '.'])) {
            self.end_line();
        }
        if self.line.as_ref().is_none_or(|line| line.text.len() == self.marker) {
            self.push(Block { style, ..Block::new("", location) });
        }
    }

    pub fn end_line(&mut self) {
        let heading = self.heading.take();
        self.end_paragraph();
        self.heading = heading;
        self.wraps = heading.is_none();
    }

    pub fn end_paragraph(&mut self) {
        (self.wraps, self.struck) = (false, false);
        // A list item stays open until its text arrives.
        let waits = |line: &Block| line.text.len() == self.marker && (line.bullet || self.marker > 0);
        let Some(mut line) = self.line.take_if(|line| !waits(line)) else { return };
        line.text.truncate(line.text.trim_end().len());
        // A tab at the end sets nothing off.
        if self.is_tabbed && !line.text.get(line.lead..).is_some_and(|rest| rest.contains(char::is_alphanumeric)) {
            line.lead = 0;
        }
        let mut signs = line.text.chars();
        let bullet = signs.next().filter(|&sign| BULLETS.contains(sign));
        let is_tight = |sign| sign == '-' && signs.as_str().starts_with(char::is_uppercase);
        if bullet.is_some_and(|sign| !sign.is_ascii() || signs.as_str().starts_with(' ') || is_tight(sign)) {
            let cut = line.text.len() - signs.as_str().trim_start().len();
            line.text.drain(..cut);
            (line.lead, line.bullet, line.wrapped) = (line.lead.saturating_sub(cut), true, false);
        }
        line.style = self.heading.map_or(Style::Text, Style::Heading);
        if self.heading.is_some() {
            strip_heading_markup(&mut line);
        }
        if line.style == Style::Text && !line.bullet && !self.in_table() {
            read_tight_heading(&mut line);
        }
        if line.text.contains(char::is_alphanumeric) || (self.in_table() && !line.text.is_empty()) {
            self.push(line);
        }
    }

    /// Ends a paragraph that no text follows. In a table, a number may be all that a cell holds.
    pub fn end_item(&mut self) {
        if self.in_table() {
            self.marker = 0;
        }
        self.end_paragraph();
        self.line = None;
    }

    /// The block that was finished last, outside tables.
    pub fn last(&self) -> Option<&Block> {
        self.blocks.last()
    }

    pub fn in_table(&self) -> bool {
        !self.tables.is_empty()
    }

    pub fn open_table(&mut self) {
        self.end_item();
        self.tables.push(Vec::new());
    }

    pub fn open_row(&mut self) {
        self.end_item();
        if let Some(rows) = self.tables.last_mut() {
            rows.push(Vec::new());
        }
    }

    pub fn open_cell(&mut self) {
        self.end_item();
        if let Some(row) = self.tables.last_mut().and_then(|rows| rows.last_mut()) {
            row.push(Vec::new());
        }
    }

    pub fn close_table(&mut self) {
        self.end_item();
        let mut lines = table::flatten(self.tables.pop().unwrap_or_default());
        let follows_table = !self.in_table() && self.last_table.end == self.blocks.len();
        if let Some(first) = lines.first()
            && follows_table
            && caption::stands_apart(&self.blocks[self.last_table.clone()], &lines)
        {
            self.place(Block { style: Style::Key, ..Block::new("Notes", first.location.clone()) });
        }
        let is_outermost = !self.in_table();
        if let Some(title) = caption::title_row(self.blocks.last(), &mut lines).filter(|_| is_outermost) {
            title.style = Style::Heading(DEEPEST_HEADING);
        }
        let (before, between) = self.blocks.split_at_mut(self.last_table.end);
        if let [line] = between
            && is_outermost
            && caption::is_title_between(&before[self.last_table.start..], line, &lines)
        {
            line.style = Style::Heading(DEEPEST_HEADING);
        }
        let start = self.blocks.len();
        lines.into_iter().for_each(|line| self.place(line));
        if is_outermost {
            self.last_table = start..self.blocks.len();
        }
    }

    pub fn finish(mut self) -> Result<Vec<Block>, Diagnostic> {
        while self.in_table() {
            self.close_table();
        }
        self.end_paragraph();
        self.overflow.map_or(Ok(self.blocks), |location| Err(too_many_blocks(location)))
    }

    fn push(&mut self, block: Block) {
        self.count += 1;
        if self.count > MOST_BLOCKS {
            self.overflow.get_or_insert(block.location);
        } else {
            self.place(block);
        }
    }

    fn place(&mut self, block: Block) {
        let cell = self.tables.last_mut().and_then(|rows| rows.last_mut()).and_then(|row| row.last_mut());
        cell.unwrap_or(&mut self.blocks).push(block);
    }
}

/// "##Actors" was a heading in older Markdown.
fn read_tight_heading(line: &mut Block) {
    let level = line.text.bytes().take_while(|&byte| byte == b'#').count();
    if (1..=usize::from(DEEPEST_HEADING)).contains(&level) && line.text[level..].starts_with(char::is_uppercase) {
        line.text = line.text.trim_matches(['#', ' ']).to_owned();
        (line.style, line.lead, line.indent, line.wrapped) = (Style::Heading(level as u8), 0, 0, false);
    }
}

/// Takes the name of an emoji and an anchor from ":warning: Exceptions {#errors}".
fn strip_heading_markup(line: &mut Block) {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let named = line.text.strip_prefix(':').and_then(|text| text.split_once(':')).filter(|(name, _)| is_name(name));
    let text = named.map_or(line.text.as_str(), |(_, text)| text);
    let text = text.strip_suffix('}').and_then(|text| text.rsplit_once("{#")).map_or(text, |(text, _)| text).trim();
    if text.len() < line.text.len() {
        (line.text, line.lead) = (text.to_owned(), 0);
    }
}

/// An emoji, other than a cross or a ban, which may deny what follows.
fn is_ornament(sign: char) -> bool {
    matches!(sign, 'ℹ' | '↩' | '⌚'..='⏺' | '▶' | '☀'..='➿' | '⬅'..='⭕' | '🀀'..='🫿')
        && !BULLETS.contains(sign)
        && !DENIALS.contains(sign)
}

/// Whether a line so far holds only a number, perhaps after its lead.
fn ends_in_number(line: &Block) -> bool {
    let number = line.text[line.lead..].trim();
    (1..=3).contains(&number.len()) && number.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_field_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.ends_with(char::is_alphabetic) && Field::named(text).is_some()
}
