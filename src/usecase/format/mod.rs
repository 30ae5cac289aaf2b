//! Turns each file format into the same thing: lines, with what their typography says about them.

mod caption;
mod html;
mod markdown;
mod table;
mod word;
mod writer;

pub use markdown::read as read_markdown;
pub use word::read as read_word;

use super::label::Label;
use crate::source::Location;

/// A heading, a list item, a line of a paragraph or of a table cell.
#[derive(Clone, Debug)]
pub struct Block {
    /// With its number, even an automatic one, and without bullet or markup.
    pub text: String,
    pub location: Location,
    pub style: Style,
    /// Comparable between neighbours only.
    pub indent: u32,
    pub bullet: bool,
    /// The length of the opening words that are set off, by bold type or a tab.
    pub lead: usize,
    /// It continues the paragraph of the block before it.
    pub wrapped: bool,
    pub links: Vec<Link>,
    /// Who acts, according to the table that it stands in.
    pub role: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Heading(u8),
    /// The first cell of a row in a table of fields.
    Key,
    Text,
    Picture,
    /// A horizontal line.
    Rule,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub text: String,
    /// Empty for underlined words, which is how Cockburn marks an included use case.
    pub address: String,
}

/// How prominent a block is. A lesser rank opens a larger part of the document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rank {
    Heading(u8),
    Key,
    Bold,
    Text,
}

impl Block {
    pub fn new(text: impl Into<String>, location: Location) -> Self {
        let (text, style, links) = (text.into(), Style::Text, Vec::new());
        Self { text, location, style, indent: 0, bullet: false, lead: 0, wrapped: false, links, role: None }
    }

    /// A part of this block as a plain line.
    pub fn with_text(&self, text: &str) -> Self {
        let links = self.links.iter().filter(|link| text.contains(&link.text)).cloned().collect();
        let (role, indent) = (self.role.clone(), self.indent);
        Self { links, role, indent, ..Self::new(text, self.location.clone()) }
    }

    pub fn rank(&self) -> Rank {
        match self.style {
            Style::Heading(level) => Rank::Heading(level),
            Style::Key => Rank::Key,
            _ if self.lead > 0 && !self.text[self.lead..].contains(char::is_alphanumeric) => Rank::Bold,
            _ => Rank::Text,
        }
    }

    pub fn label(&self) -> Option<Label> {
        Label::split(&self.text).map(|(label, _)| label)
    }

    /// The text after the label.
    pub fn body(&self) -> &str {
        Label::split(&self.text).map_or(&self.text, |(_, body)| body)
    }

    pub fn append(&mut self, joint: &str, other: &Self) {
        self.text.push_str(joint);
        self.text.push_str(&other.text);
        self.links.extend_from_slice(&other.links);
    }
}
