//! XML text as a tree of tags that borrows from it.

use std::borrow::Cow;
use std::error::Error as _;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::{NamespaceResolver, ResolveResult};

use super::NAMESPACE;
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// Tags that no check reads, and that make up most of a file. They are checked for balance and not kept.
const PASSED_OVER: [&str; 4] = ["BPMNDiagram", "incoming", "outgoing", "documentation"];

const EXPORT_AGAIN: &str = "repair the XML here, or export the diagram again";

/// The tags of a file in document order, vendors' extensions included.
#[derive(Default)]
pub(super) struct Tree<'a> {
    entries: Vec<Entry<'a>>,
    attributes: Vec<(&'a str, Cow<'a, str>)>,
}

struct Entry<'a> {
    name: &'a str,
    standard: bool,
    offset: usize,
    attributes: Range<usize>,
    text: Cow<'a, str>,
    /// The entry that follows this one's descendants.
    end: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    tree: &'a Tree<'a>,
    at: usize,
}

impl<'a> Tree<'a> {
    /// `None` if the root is not that of a BPMN file.
    pub fn parse(source: &'a Source) -> Result<Option<Self>, Diagnostic> {
        Self::parse_without(source, &PASSED_OVER)
    }

    /// Keeps all tags but those named.
    pub fn parse_without(source: &'a Source, passed_over: &'a [&'a str]) -> Result<Option<Self>, Diagnostic> {
        let (reader, namespaces) = (Reader::from_str(source.text()), NamespaceResolver::default());
        Parser { source, reader, namespaces, passed_over, open: Vec::new(), tree: Self::default() }.run()
    }

    /// The one with this index in document order.
    pub fn tag(&'a self, at: usize) -> Option<Tag<'a>> {
        (at < self.entries.len()).then_some(Tag { tree: self, at })
    }

    pub fn root(&'a self) -> Tag<'a> {
        Tag { tree: self, at: 0 }
    }
}

impl<'a> Tag<'a> {
    fn entry(self) -> &'a Entry<'a> {
        &self.tree.entries[self.at]
    }

    /// Without its prefix.
    pub fn name(self) -> &'a str {
        self.entry().name
    }

    pub fn offset(self) -> usize {
        self.entry().offset
    }

    pub fn text(self) -> &'a str {
        self.entry().text.trim()
    }

    /// The trimmed value of an attribute, which is empty if it is absent.
    pub fn get(self, key: &str) -> &'a str {
        let attributes = &self.tree.attributes[self.entry().attributes.clone()];
        attributes.iter().find(|(name, _)| *name == key).map_or("", |(_, value)| value.trim())
    }

    pub fn flag(self, key: &str) -> Option<bool> {
        match self.get(key) {
            "" => None,
            value => Some(value == "1" || value.eq_ignore_ascii_case("true")),
        }
    }

    /// The children in BPMN's namespace.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.all_children().filter(|child| child.entry().standard)
    }

    pub fn children_named(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &'static str) -> Option<Self> {
        self.children_named(name).next()
    }

    /// What vendors have put in this tag's `extensionElements`.
    pub fn extensions(self) -> impl Iterator<Item = Self> {
        self.children_named("extensionElements").flat_map(Self::all_children)
    }

    pub fn all_children(self) -> impl Iterator<Item = Self> {
        let within = move |at| (at < self.entry().end).then_some(Self { tree: self.tree, at });
        std::iter::successors(within(self.at + 1), move |child| within(child.entry().end))
    }
}

struct Parser<'a> {
    source: &'a Source,
    reader: Reader<&'a [u8]>,
    namespaces: NamespaceResolver,
    passed_over: &'a [&'a str],
    /// The entries not closed yet, and whether each declares namespaces.
    open: Vec<(usize, bool)>,
    tree: Tree<'a>,
}

impl<'a> Parser<'a> {
    fn run(mut self) -> Result<Option<Tree<'a>>, Diagnostic> {
        loop {
            let offset = self.reader.buffer_position() as usize;
            let event = self.reader.read_event().map_err(|error| self.unreadable(&error))?;
            match &event {
                Event::Start(start) | Event::Empty(start) => {
                    let has_content = matches!(event, Event::Start(_));
                    if !self.open.is_empty() && self.passed_over.contains(&start.local_name().into_inner()) {
                        if has_content {
                            self.reader.read_to_end(start.name()).map_err(|error| self.unreadable(&error))?;
                        }
                        continue;
                    }
                    self.open_tag(start, offset)?;
                    if self.tree.entries.len() == 1 && !self.root_is_bpmn()? {
                        return Ok(None);
                    }
                    if !has_content {
                        self.close_tag();
                    }
                }
                Event::End(_) => self.close_tag(),
                Event::Text(text) => self.add_text(Cow::Borrowed(&self.source.text()[offset..offset + text.len()])),
                Event::CData(text) => self.add_text(Cow::Owned(text.to_string())),
                Event::GeneralRef(_) => {
                    let written = &self.source.text()[offset..self.reader.buffer_position() as usize];
                    self.add_text(self.unescaped(written, offset)?);
                }
                Event::Eof => return self.finish().map(Some),
                Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
            }
        }
    }

    fn open_tag(&mut self, start: &BytesStart<'_>, offset: usize) -> Result<(), Diagnostic> {
        if self.open.is_empty() && !self.tree.entries.is_empty() {
            return Err(self.malformed(offset, "a second document follows the first"));
        }
        crate::xml::admit(self.open.len(), self.tree.entries.len()).map_err(|refusal| {
            self.source.error(offset..offset + 1, refusal.to_string()).with_help("move parts into called processes")
        })?;
        // The same text as `start`, with the lifetime of the source.
        let written = &self.source.text()[offset + 1..offset + 1 + start.len()];
        let name_length = start.name().into_inner().len();
        let first_attribute = self.tree.attributes.len();
        let mut declares = false;
        for attribute in Attributes::new(written, name_length) {
            let attribute = attribute.map_err(|error| self.malformed(offset, error))?;
            declares |= attribute.key.as_namespace_binding().is_some();
            // Line breaks stay as written, since they tell how a label was hyphenated.
            if let Cow::Borrowed(value) = attribute.value {
                let value = self.unescaped(value, offset)?;
                if attribute.key.into_inner() == "name" {
                    Diagnostic::overlong(&value, || self.source.location(offset)).map_or(Ok(()), Err)?;
                }
                self.tree.attributes.push((attribute.key.into_inner(), value));
            }
        }
        if declares {
            self.namespaces.push(start).map_err(|error| self.malformed(offset, error))?;
        }
        let (namespace, name) = self.namespaces.resolve_element(start.name());
        self.open.push((self.tree.entries.len(), declares));
        self.tree.entries.push(Entry {
            name: &written[name_length - name.into_inner().len()..name_length],
            standard: matches!(namespace, ResolveResult::Bound(bound) if bound.into_inner() == NAMESPACE),
            offset,
            attributes: first_attribute..self.tree.attributes.len(),
            text: Cow::Borrowed(""),
            end: 0,
        });
        Ok(())
    }

    fn close_tag(&mut self) {
        if let Some((at, declares)) = self.open.pop() {
            self.tree.entries[at].end = self.tree.entries.len();
            if declares {
                self.namespaces.pop();
            }
        }
    }

    /// Keeps the text that comes before a tag's first child. BPMN has no mixed content.
    fn add_text(&mut self, text: Cow<'a, str>) {
        if let Some(&(at, _)) = self.open.last()
            && at + 1 == self.tree.entries.len()
        {
            self.tree.entries[at].text += text;
        }
    }

    fn root_is_bpmn(&self) -> Result<bool, Diagnostic> {
        let Entry { name, standard, offset, .. } = self.tree.entries[0];
        match (name == "definitions", standard) {
            (true, true) => Ok(true),
            (false, false) => Ok(false),
            _ => Err(self
                .source
                .error(offset..offset + 1, format!("the root is not <definitions> in the namespace {NAMESPACE}"))
                .with_help("export the diagram as BPMN 2.0 XML")),
        }
    }

    fn finish(self) -> Result<Tree<'a>, Diagnostic> {
        let text = self.source.text();
        if let Some(&(at, _)) = self.open.last() {
            let problem = format!("the file ends before <{}> is closed", self.tree.entries[at].name);
            return Err(self.malformed(text.trim_end().len(), problem));
        }
        if self.tree.entries.is_empty() {
            let message = if text.trim().is_empty() { "the file is empty" } else { "the file holds no XML element" };
            return Err(self.source.error(0..0, message).with_help("export the diagram as BPMN 2.0 XML"));
        }
        Ok(self.tree)
    }

    /// Resolves character references and XML's five entities. Those that a DOCTYPE declares are errors.
    fn unescaped(&self, written: &'a str, offset: usize) -> Result<Cow<'a, str>, Diagnostic> {
        unescape(written).map_err(|error| {
            self.malformed(offset, error).with_help("write & as &amp; and other characters as themselves")
        })
    }

    fn unreadable(&self, error: &quick_xml::Error) -> Diagnostic {
        // A missing end tag has no position of its own.
        let offset = match self.reader.error_position() {
            0 => self.reader.buffer_position(),
            known => known,
        };
        self.malformed(offset as usize, error.source().map_or_else(|| error.to_string(), ToString::to_string))
    }

    fn malformed(&self, offset: usize, problem: impl std::fmt::Display) -> Diagnostic {
        self.source.error(offset..offset + 1, format!("malformed XML: {problem}")).with_help(EXPORT_AGAIN)
    }
}
