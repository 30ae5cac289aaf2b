//! The HTML that authors put into Markdown: line breaks, lists in table cells, headings, whole tables.

use std::ops::Range;

use quick_xml::escape::unescape_with;

use super::Style;
use super::writer::{LEVEL, Writer};
use crate::source::Source;
use crate::usecase::words::is_among;

const BLOCK_TAGS: &str = "p|div|pre|dl|dt|dd|details|summary|blockquote|section|center|caption|figure|figcaption";
const SILENT_TAGS: &str = "i|em|span|font|code|kbd|sup|sub|small|mark|tt|thead|tbody|tfoot|col|colgroup|box|panel";

#[derive(Default)]
pub struct Html {
    /// The next number of each open list, if it has numbers.
    lists: Vec<Option<u32>>,
}

impl Html {
    pub fn indent(&self) -> Option<u32> {
        (!self.lists.is_empty()).then(|| self.lists.len() as u32 * LEVEL)
    }

    pub fn read(&mut self, source: &Source, part: Range<usize>, out: &mut Writer) {
        let mut rest = &source.text()[part.clone()];
        while !rest.is_empty() {
            let offset = part.end - rest.len();
            let length = if rest.starts_with("<!--") {
                rest.find("-->").map_or(rest.len(), |end| end + 3)
            } else if let Some(tag) = tag_at(rest).filter(|tag| self.read_tag(tag, source, offset, out)) {
                tag.len() + 2
            } else {
                // An unknown tag is the author's own text, as in "<<include>>" or "<name>".
                let end = rest.char_indices().skip(1).find(|&(_, sign)| sign == '<' || sign == '\n');
                let text = &rest[..end.map_or(rest.len(), |(at, _)| at)];
                self.read_text(text, source, offset, out);
                text.len()
            };
            rest = &rest[length..];
        }
    }

    fn read_text(&self, text: &str, source: &Source, offset: usize, out: &mut Writer) {
        if text.starts_with('\n') && self.lists.is_empty() && !out.in_table() {
            out.end_line();
        }
        if !text.trim().is_empty() {
            out.begin(|| source.location(offset + text.len() - text.trim_start().len()), self.indent());
        }
        out.text(&unescape_with(text, entity).unwrap_or(text.into()));
    }

    /// Says whether the tag is known.
    fn read_tag(&mut self, tag: &str, source: &Source, offset: usize, out: &mut Writer) -> bool {
        let opens = !tag.starts_with('/');
        let name = tag.trim_start_matches('/').split([' ', '/', '\n', '\r', '\t']).next().unwrap_or("").to_lowercase();
        match name.as_str() {
            "br" => out.end_line(),
            "b" | "strong" => out.bold = opens,
            "del" | "s" | "strike" => out.struck = opens,
            "a" | "u" | "ins" if opens => out.open_link(attribute(tag, "href").unwrap_or("")),
            "a" | "u" | "ins" => out.close_link(),
            "img" => out.figure(Style::Picture, source.location(offset)),
            "hr" => out.figure(Style::Rule, source.location(offset)),
            "ol" if opens => self.lists.push(Some(attribute(tag, "start").and_then(|n| n.parse().ok()).unwrap_or(1))),
            "ul" if opens => self.lists.push(None),
            "ol" | "ul" => {
                out.end_paragraph();
                self.lists.pop();
            }
            "li" if opens => {
                let next = self.lists.last_mut().and_then(Option::as_mut);
                let number = next.map(|next| format!("{}.", std::mem::replace(next, next.saturating_add(1))));
                out.item(number, source.location(offset), self.indent());
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                out.end_paragraph();
                out.heading = name[1..].parse().ok().filter(|_| opens);
            }
            "table" if opens => out.open_table(),
            "table" => out.close_table(),
            "tr" if opens => out.open_row(),
            "td" | "th" if opens => out.open_cell(),
            "li" | "tr" | "td" | "th" => out.end_paragraph(),
            name if is_among(name, BLOCK_TAGS) => out.end_paragraph(),
            name => return is_among(name, SILENT_TAGS),
        }
        true
    }
}

/// What stands between the angle brackets that open `text`.
fn tag_at(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('<')?;
    let end = inside.find(['<', '>'])?;
    inside[end..].starts_with('>').then(|| &inside[..end])
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let value = tag.split_once(&format!("{name}="))?.1;
    match value.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(['"', '\'']).next(),
        None => value.split_whitespace().next(),
    }
}

fn entity(name: &str) -> Option<&'static str> {
    match name {
        "nbsp" | "ensp" | "emsp" => Some(" "),
        "ldquo" | "rdquo" => Some("\""),
        "lsquo" | "rsquo" => Some("'"),
        "ndash" | "mdash" => Some("-"),
        _ => quick_xml::escape::resolve_xml_entity(name),
    }
}
