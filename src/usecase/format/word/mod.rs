//! Word documents (.docx). A paragraph's number in the document serves as its line.

mod numbering;
mod package;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::numbering::Numbering;
use self::package::{Element, Package};
use super::writer::{LEVEL, Writer};
use super::{Block, Style};
use crate::diagnostic::Diagnostic;
use crate::source::Location;

/// Word indents by 720 twentieths of a point a level.
const TWIPS_PER_COLUMN: u32 = 720 / LEVEL;
const LONGEST_STYLE_CHAIN: usize = 10;
/// One centimetre, in the units of drawings.
const TALLEST_ICON: u64 = 360_000;

pub fn read(name: &str, bytes: &[u8]) -> Result<Vec<Block>, Diagnostic> {
    let mut package = Package::open(name, bytes)?;
    let document = package.required_part("word/document.xml")?;
    let styles = package.part("word/styles.xml")?;
    let numbering = package.part("word/numbering.xml")?;
    let relations = package.part("word/_rels/document.xml.rels")?;
    let (footnotes, endnotes) = (package.part("word/footnotes.xml")?, package.part("word/endnotes.xml")?);
    let mut reader = Reader {
        file: name.into(),
        paragraphs: 0,
        styles: styles.by_attribute("style", "styleId"),
        relations: relations.by_attribute("Relationship", "Id"),
        numbering: Numbering::new(&numbering),
        footnotes: footnotes.by_attribute("footnote", "id"),
        endnotes: endnotes.by_attribute("endnote", "id"),
        anchored: Vec::new(),
        out: Writer::default(),
    };
    reader.read(&document);
    reader.out.finish()
}

struct Reader<'a> {
    file: Arc<str>,
    paragraphs: u32,
    styles: FxHashMap<&'a str, &'a Element>,
    relations: FxHashMap<&'a str, &'a Element>,
    numbering: Numbering<'a>,
    footnotes: FxHashMap<&'a str, &'a Element>,
    endnotes: FxHashMap<&'a str, &'a Element>,
    /// The drawings and objects of the open paragraph, which come after its text.
    anchored: Vec<&'a Element>,
    out: Writer,
}

impl<'a> Reader<'a> {
    fn read(&mut self, parent: &'a Element) {
        for element in &parent.children {
            match element.name.as_str() {
                "p" => self.read_paragraph(element),
                "tbl" => {
                    self.out.open_table();
                    self.read(element);
                    self.out.close_table();
                }
                "tr" if element.child("trPr").is_some_and(|row| row.child("del").is_some()) => {}
                "altChunk" => self.out.figure(Style::Picture, self.location()),
                _ if is_left_out(element) => {}
                "tr" => {
                    self.out.open_row();
                    self.read(element);
                }
                "tc" => {
                    self.out.open_cell();
                    self.read(element);
                }
                _ => self.read(element),
            }
        }
    }

    fn location(&self) -> Location {
        Location { file: self.file.clone(), line: self.paragraphs, column: 1 }
    }

    /// A style and those that it is based on.
    fn styles(&self, id: Option<&str>) -> Vec<&'a Element> {
        let find = |id: Option<&str>| self.styles.get(id?).copied();
        std::iter::successors(find(id), |style| find(style.value("basedOn"))).take(LONGEST_STYLE_CHAIN).collect()
    }

    fn read_paragraph(&mut self, paragraph: &'a Element) {
        self.paragraphs += 1;
        let own = paragraph.child("pPr");
        let styles = self.styles(own.and_then(|own| own.value("pStyle")));
        let names: Vec<String> = styles.iter().filter_map(|style| style.value("name")).map(str::to_lowercase).collect();
        let mark = own.and_then(|own| own.child("rPr"));
        let is_deleted =
            mark.is_some_and(|mark| mark.children.iter().any(is_left_out)) && shown(paragraph, "r").is_empty();
        if is_deleted || names.first().is_some_and(|name| name.starts_with("toc ")) {
            return;
        }
        let properties: Vec<&Element> =
            own.into_iter().chain(styles.iter().filter_map(|style| style.child("pPr"))).collect();
        let listing = |name| properties.iter().find_map(|properties| properties.child("numPr")?.value(name));
        let level = listing("ilvl").and_then(|level| level.parse::<u8>().ok()).map_or(0, usize::from);
        let item = listing("numId").and_then(|list| self.numbering.next(list, level));
        let margin = own.and_then(Element::left_margin).or(item.as_ref().and_then(|item| item.margin));
        let margin = margin.or_else(|| properties.iter().find_map(|properties| properties.left_margin()));
        let indent = margin.map_or(level as u32 * LEVEL, |twips| twips / TWIPS_PER_COLUMN);
        let outline = properties.iter().find_map(|properties| properties.value("outlineLvl")?.parse::<u8>().ok());
        let named_level = names
            .iter()
            .find_map(|name| if name == "title" { Some(0) } else { name.strip_prefix("heading ")?.parse().ok() });
        self.out.heading = named_level.or(outline.filter(|&level| level < 9).map(|level| level + 1));
        let indent = if self.out.heading.is_some() { 0 } else { indent };
        if let Some(item) = item {
            self.out.item(item.number, self.location(), Some(indent));
        }
        self.read_runs(paragraph, &styles, indent);
        self.out.end_item();
        self.out.heading = None;
        for drawing in std::mem::take(&mut self.anchored) {
            self.read_drawing(drawing);
        }
    }

    /// Reads the text boxes in a drawing. Anything else in it is a picture, unless it is as small as an icon.
    fn read_drawing(&mut self, drawing: &'a Element) {
        let boxes = shown(drawing, "txbxContent");
        let height = shown(drawing, "extent").first().and_then(|extent| extent.attribute("cy")?.parse::<u64>().ok());
        let has_more = boxes.is_empty() || !shown(drawing, "blip").is_empty();
        if has_more && height.is_none_or(|height| height > TALLEST_ICON) {
            self.out.figure(Style::Picture, self.location());
        }
        boxes.into_iter().for_each(|text_box| self.read(text_box));
    }

    fn read_runs(&mut self, parent: &'a Element, styles: &[&'a Element], indent: u32) {
        for element in &parent.children {
            match element.name.as_str() {
                _ if element.name == "pPr" || is_left_out(element) => {}
                "r" => self.read_run(element, styles, indent, parent.name == "hyperlink"),
                "hyperlink" => {
                    let target = element.attribute("id").and_then(|id| self.relations.get(id)?.attribute("Target"));
                    self.out.open_link(target.unwrap_or(""));
                    self.read_runs(element, styles, indent);
                    self.out.close_link();
                }
                _ => self.read_runs(element, styles, indent),
            }
        }
    }

    fn read_run(&mut self, run: &'a Element, paragraph_styles: &[&'a Element], indent: u32, in_link: bool) {
        let own = run.child("rPr");
        let styles = [self.styles(own.and_then(|own| own.value("rStyle"))).as_slice(), paragraph_styles].concat();
        let is_on = |name| {
            let mut properties = own.into_iter().chain(styles.iter().filter_map(|style| style.child("rPr")));
            let switch = properties.find_map(|properties| properties.child(name));
            switch.is_some_and(|switch| !matches!(switch.attribute("val"), Some("0" | "false" | "none" | "off")))
        };
        if is_on("strike") || is_on("dstrike") || is_on("vanish") {
            return;
        }
        let is_underlined = is_on("u") && !in_link;
        self.out.bold = is_on("b");
        if is_underlined {
            self.out.open_link("");
        }
        for element in &run.children {
            let location = self.location();
            let note;
            let text = match element.name.as_str() {
                "t" => &element.text,
                "tab" => "\t",
                "noBreakHyphen" => "-",
                "br" | "cr" => {
                    self.out.end_line();
                    continue;
                }
                "drawing" | "pict" | "object" | "AlternateContent" => {
                    self.anchored.push(element);
                    continue;
                }
                kind @ ("footnoteReference" | "endnoteReference") => {
                    let notes = if kind == "footnoteReference" { &self.footnotes } else { &self.endnotes };
                    let Some(found) = element.attribute("id").and_then(|id| notes.get(id)) else { continue };
                    let text: String = shown(found, "t").iter().map(|run| run.text.as_str()).collect();
                    note = format!(" ({})", text.trim().trim_end_matches('.'));
                    &note
                }
                _ => continue,
            };
            // Tabs and spaces typed before a step indent it.
            let typed = if text == "\t" { LEVEL } else { (text.len() - text.trim_start().len()) as u32 };
            self.out.begin(|| location, Some(indent.saturating_add(typed)));
            self.out.text(text);
        }
        if is_underlined {
            self.out.close_link();
        }
    }
}

/// What Word does not show once changes are accepted: deletions, the prompt of an empty field, and the copy of a
/// drawing that it keeps for older versions.
fn is_left_out(element: &Element) -> bool {
    let is_prompt = || element.child("sdtPr").is_some_and(|field| field.child("showingPlcHdr").is_some());
    matches!(element.name.as_str(), "del" | "moveFrom" | "Fallback") || element.name == "sdt" && is_prompt()
}

/// The outermost elements of a name under `parent`.
fn shown<'e>(parent: &'e Element, name: &str) -> Vec<&'e Element> {
    let children = parent.children.iter().filter(|child| !is_left_out(child));
    children.flat_map(|child| if child.name == name { vec![child] } else { shown(child, name) }).collect()
}
