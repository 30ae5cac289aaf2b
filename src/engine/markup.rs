//! XML tags with their positions, matched by namespace and never by prefix.

use roxmltree::{Attribute, Node};

use super::{Engine, Named};
use crate::bpmn::NAMESPACE;
use crate::diagnostic::Diagnostic;
use crate::source::{Location, Source};
use crate::xml::{self, Refusal};

/// Camunda 7 and Flowable both descend from Activiti, and both still accept its namespace.
const ACTIVITI: &str = "http://activiti.org/bpmn";
const MODELER: &str = "http://camunda.org/schema/modeler/1.0";

fn engine_of(namespace: &str) -> Option<Engine> {
    match namespace {
        "http://camunda.org/schema/1.0/bpmn" | "http://operaton.org/schema/1.0/bpmn" | ACTIVITI => {
            Some(Engine::Camunda7)
        }
        "http://camunda.org/schema/zeebe/1.0" => Some(Engine::Camunda8),
        "http://flowable.org/bpmn" => Some(Engine::Flowable),
        _ => None,
    }
}

pub(super) fn parse(source: &Source) -> Result<roxmltree::Document<'_>, Diagnostic> {
    xml::parse(source.text()).map_err(|(refusal, offset)| {
        let fault = match refusal {
            Refusal::Malformed(error) => {
                let location = Location { file: source.name().clone(), line: error.pos().row, column: error.pos().col };
                Diagnostic::at(location, format!("malformed XML: {error}"))
            }
            other => source.error(offset..offset + 1, other.to_string()),
        };
        fault.with_help("repair the XML here")
    })
}

#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    node: Node<'a, 'a>,
    source: &'a Source,
}

/// The trimmed value of an attribute, or the text in a tag.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub text: &'a str,
    offset: usize,
    source: &'a Source,
}

impl Written<'_> {
    pub fn location(self) -> Location {
        self.source.location(self.offset)
    }

    pub fn named(self) -> Named {
        Named { name: self.text.to_owned(), location: self.location() }
    }

    pub fn filled(self) -> Option<Self> {
        (!self.text.is_empty()).then_some(self)
    }

    pub fn is_true(self) -> bool {
        self.text.eq_ignore_ascii_case("true")
    }
}

impl<'a> Tag<'a> {
    pub fn root(xml: &'a roxmltree::Document<'a>, source: &'a Source) -> Self {
        Self { node: xml.root_element(), source }
    }

    /// The engine that the file under this root is made for.
    pub fn engine(self) -> Option<Engine> {
        match self.node.attribute((MODELER, "executionPlatform")) {
            Some("Camunda Cloud") => return Some(Engine::Camunda8),
            Some(_) => return Some(Engine::Camunda7),
            None => {}
        }
        let tags = || self.model_descendants().map(|tag| tag.node);
        let of_tags = tags().filter_map(|node| node.tag_name().namespace());
        let of_attributes = tags().flat_map(|node| node.attributes()).filter_map(|attribute| attribute.namespace());
        let declared = self.node.namespaces().map(roxmltree::Namespace::uri);
        // A file that was moved from one engine to another may still declare the old one.
        let mut namespaces = of_tags.chain(of_attributes).chain(declared);
        let is_juel = |text: &str| text.trim_start().starts_with("${") || text.trim_start().starts_with("#{");
        namespaces.find_map(|uri| engine_of(uri).filter(|_| uri != ACTIVITI)).or_else(|| {
            let is_embedded = self.node.lookup_prefix(ACTIVITI).is_some()
                || self.get("exporter").is_some_and(|it| it.text.eq_ignore_ascii_case("Camunda Modeler"))
                || tags().any(|node| node.has_tag_name("conditionExpression") && node.text().is_some_and(is_juel));
            is_embedded.then_some(Engine::Camunda7)
        })
    }

    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn offset(self) -> usize {
        self.node.range().start
    }

    pub fn location(self) -> Location {
        self.source.location(self.offset())
    }

    /// An empty value, for something that the tag should give and does not.
    pub fn nothing(self) -> Written<'a> {
        Written { text: "", offset: self.offset(), source: self.source }
    }

    /// A variable that the engine keeps because of this tag, though the file does not name it.
    pub fn implies(self, name: &str) -> Named {
        Named { name: name.to_owned(), location: self.location() }
    }

    pub fn text(self) -> Written<'a> {
        let Some(child) = self.node.children().find(Node::is_text) else { return self.nothing() };
        let rest = self.source.text()[child.range().start..].trim_start();
        let rest = rest.strip_prefix("<![CDATA[").unwrap_or(rest).trim_start();
        let text = child.text().unwrap_or_default().trim();
        Written { text, offset: self.source.text().len() - rest.len(), source: self.source }
    }

    /// An attribute without a namespace.
    pub fn get(self, name: &str) -> Option<Written<'a>> {
        self.attribute(|it| it.name() == name && it.namespace().is_none())
    }

    /// An attribute without a namespace that has a value.
    pub fn filled(self, name: &str) -> Option<Written<'a>> {
        self.get(name)?.filled()
    }

    pub fn get_or_nothing(self, name: &str) -> Written<'a> {
        self.get(name).unwrap_or(self.nothing())
    }

    /// An attribute in an engine's namespace.
    pub fn extended(self, name: &str) -> Option<Written<'a>> {
        self.attribute(|it| it.name() == name && it.namespace().and_then(engine_of).is_some())
    }

    /// An attribute of an engine, which has no namespace on a tag of the engine's own.
    pub fn setting(self, name: &str) -> Option<Written<'a>> {
        self.extended(name).or_else(|| self.get(name).filter(|_| self.is_extension()))
    }

    fn attribute(self, fits: impl Fn(&Attribute<'a, 'a>) -> bool) -> Option<Written<'a>> {
        let found = self.node.attributes().find(fits)?;
        Some(Written { text: found.value().trim(), offset: found.range().start, source: self.source })
    }

    /// In whatever namespace.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub fn children_named(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &'static str) -> Option<Self> {
        self.children_named(name).next()
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.node.descendants().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    /// Everything under the root but the drawing.
    pub fn model_descendants(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.node.tag_name().namespace() == Some(NAMESPACE)).flat_map(Self::descendants)
    }

    /// The engine's tags of this name in `extensionElements`.
    pub fn extensions(self, name: &'static str) -> impl Iterator<Item = Self> {
        let all = self.children_named("extensionElements").flat_map(move |holder| holder.children_named(name));
        all.filter(|tag| tag.is_extension())
    }

    pub fn extension(self, name: &'static str) -> Option<Self> {
        self.extensions(name).next()
    }

    fn is_extension(self) -> bool {
        self.node.tag_name().namespace().and_then(engine_of).is_some()
    }
}
