//! A Word file as a zip archive of XML parts.

use std::fmt::Display;
use std::io::{Cursor, Read};

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::diagnostic::Diagnostic;
use crate::source::{Location, Source};

/// A small archive can unpack to gigabytes. The text of a thousand pages stays far below this.
const LARGEST_PART: u64 = 64 << 20;

pub struct Package<'a> {
    name: &'a str,
    archive: ZipArchive<Cursor<&'a [u8]>>,
}

/// An XML element. Names are without their prefix.
#[derive(Default)]
pub struct Element {
    pub name: String,
    pub text: String,
    pub children: Vec<Element>,
    attributes: Vec<(String, String)>,
}

impl<'a> Package<'a> {
    pub fn open(name: &'a str, bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        Ok(Self { name, archive: ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))? })
    }

    pub fn required_part(&mut self, path: &str) -> Result<Element, Diagnostic> {
        let part = self.part(path)?;
        if part.name.is_empty() { Err(damaged(self.name, format!("it has no {path}"))) } else { Ok(part) }
    }

    /// The root of a part, which is empty if the part is absent.
    pub fn part(&mut self, path: &str) -> Result<Element, Diagnostic> {
        let name = self.name;
        let file = match self.archive.by_name(path) {
            Err(ZipError::FileNotFound) => return Ok(Element::default()),
            file => file.map_err(|error| damaged(name, error))?,
        };
        let mut bytes = Vec::new();
        file.take(LARGEST_PART + 1).read_to_end(&mut bytes).map_err(|error| damaged(name, error))?;
        if bytes.len() as u64 > LARGEST_PART {
            let message = format!("the text of this Word file unpacks to more than {} MB", LARGEST_PART >> 20);
            return Err(Diagnostic::at(start_of(name), message).with_help("move the use cases to a file of their own"));
        }
        let source = Source::decode(name, &bytes).map_err(|error| damaged(name, error.message))?;
        parse(source.text()).map_err(|error| damaged(name, format!("{path}: {error}")))
    }
}

fn start_of(name: &str) -> Location {
    Location { file: name.into(), line: 1, column: 1 }
}

fn damaged(name: &str, cause: impl Display) -> Diagnostic {
    Diagnostic::at(start_of(name), format!("this is not a readable Word file ({cause})"))
        .with_help("open it in Word and save it again as .docx, without a password")
}

fn parse(xml: &str) -> Result<Element, Box<dyn std::error::Error>> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let mut met = 0;
    loop {
        let offset = reader.buffer_position() as usize;
        match (reader.read_event()?, open.last_mut()) {
            (Event::Start(start), _) => {
                crate::xml::admit(open.len(), met)?;
                met += 1;
                open.push(Element::new(&start)?);
            }
            (Event::Text(_) | Event::GeneralRef(_), Some(element)) => {
                element.text.push_str(&unescape(&xml[offset..reader.buffer_position() as usize])?);
            }
            (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                (Some(element), Some(parent)) => parent.children.push(element),
                (root, _) => return Ok(root.unwrap_or_default()),
            },
            (Event::Eof, _) => return Err("it breaks off".into()),
            _ => {}
        }
    }
}

impl Element {
    fn new(start: &BytesStart) -> Result<Self, Box<dyn std::error::Error>> {
        let mut element = Self { name: start.local_name().into_inner().to_owned(), ..Self::default() };
        for attribute in start.attributes() {
            let attribute = attribute?;
            element
                .attributes
                .push((attribute.key.local_name().into_inner().to_owned(), unescape(&attribute.value)?.into_owned()));
        }
        Ok(element)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// Word gives a property as the `val` of a child.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.child(name)?.attribute("val")
    }

    pub fn by_attribute(&self, name: &str, key: &str) -> FxHashMap<&str, &Self> {
        self.children
            .iter()
            .filter(|child| child.name == name)
            .filter_map(|child| Some((child.attribute(key)?, child)))
            .collect()
    }

    /// Of paragraph properties, in twentieths of a point.
    pub fn left_margin(&self) -> Option<u32> {
        let indent = self.child("ind")?;
        indent.attribute("left").or(indent.attribute("start"))?.parse().ok()
    }
}
