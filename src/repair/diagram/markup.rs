//! Changes to XML that leave every other byte as it is, and follow the file's own prefixes and indentation.

use std::ops::Range;

use itertools::Itertools;
use quick_xml::escape::escape;
use roxmltree::Node;

/// Replacements in one text. Those at the same position keep their order.
#[derive(Default)]
pub struct Splices(Vec<(Range<usize>, String)>);

impl Splices {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    pub fn insert(&mut self, at: usize, text: String) {
        self.replace(at..at, text);
    }

    /// Adds a sibling, on a line of its own if `element` has one.
    pub fn insert_after(&mut self, element: Node<'_, '_>, markup: &str) {
        self.insert(element.range().end, format!("{}{markup}", lead(element)));
    }

    pub fn insert_before(&mut self, element: Node<'_, '_>, markup: &str) {
        self.insert(element.range().start, format!("{markup}{}", lead(element)));
    }

    pub fn remove(&mut self, element: Node<'_, '_>) {
        self.replace(element.range().start - lead(element).len()..element.range().end, "");
    }

    pub fn set(&mut self, element: Node<'_, '_>, attribute: &str, value: &str) {
        match element.attribute_node(attribute) {
            Some(old) if old.value() == value => {}
            Some(old) => self.replace(old.range_value(), escape(value)),
            None => {
                let last = element.attributes().next_back().map(|last| last.range().end);
                self.insert(last.unwrap_or(name_range(element).end), format!(" {attribute}=\"{}\"", escape(value)));
            }
        }
    }

    pub fn unset(&mut self, element: Node<'_, '_>, attribute: &str) {
        if let Some(Range { start, end }) = element.attribute_node(attribute).map(|old| old.range()) {
            self.replace(element.document().input_text()[..start].trim_end().len()..end, "");
        }
    }

    pub fn rename(&mut self, element: Node<'_, '_>, local_name: &str) {
        let (old, whole) = (element.tag_name().name(), written(element));
        let closing = whole.rfind(old).filter(|_| !whole.ends_with("/>")).map(|at| element.range().start + at);
        for start in [name_range(element).end - old.len()].into_iter().chain(closing) {
            self.replace(start..start + old.len(), local_name);
        }
    }

    /// `None` if two of the replacements overlap.
    pub fn apply(self, text: &str) -> Option<String> {
        let (mut changed, mut done) = (String::with_capacity(text.len()), 0);
        for (range, new) in self.0.into_iter().sorted_by_key(|(range, _)| (range.start, range.end)) {
            changed.extend([text.get(done..range.start)?, &new]);
            done = range.end;
        }
        Some(changed + text.get(done..)?)
    }
}

/// A new element in the namespace of `like`, laid out as that is.
pub fn element(like: Node<'_, '_>, local_name: &str, attributes: &[(&str, &str)], children: &[String]) -> String {
    let name = qualified(like, local_name);
    let start_tag = written(like).split('>').next().unwrap_or_default();
    let declarations = start_tag.split_whitespace().filter(|word| word.starts_with("xmlns"));
    let declarations = declarations.map(|word| format!(" {}", word.trim_end_matches('/')));
    let attributes = attributes.iter().map(|(key, value)| format!(" {key}=\"{}\"", escape(*value)));
    let opening = format!("<{name}{}", declarations.chain(attributes).join(""));
    if children.is_empty() {
        let is_spaced = like.document().input_text().contains("\" />");
        return opening + if is_spaced { " />" } else { "/>" };
    }
    let inner = like.first_element_child().map_or("", lead);
    let closing = if inner.is_empty() { "" } else { lead(like) };
    format!("{opening}>{inner}{}{closing}</{name}>", children.join(inner))
}

/// A new element that holds only an id.
pub fn reference(like: Node<'_, '_>, local_name: &str, id: &str) -> String {
    format!("<{0}>{1}</{0}>", qualified(like, local_name), escape(id))
}

pub fn children<'a, 't>(parent: Node<'a, 't>, name: &'a str) -> impl DoubleEndedIterator<Item = Node<'a, 't>> {
    parent.children().filter(move |child| child.tag_name().name() == name)
}

/// The id in a reference, which may carry a prefix.
pub fn unprefixed(reference: &str) -> &str {
    reference.trim().rsplit(':').next().unwrap_or_default()
}

/// The line break and indentation before an element, if it opens its line.
pub fn lead<'t>(element: Node<'_, 't>) -> &'t str {
    let before = &element.document().input_text()[..element.range().start];
    let indented = before.trim_end_matches([' ', '\t']);
    let unbroken = ["\r\n", "\n", "\r"].into_iter().find_map(|line_end| indented.strip_suffix(line_end));
    unbroken.map_or("", |unbroken| &before[unbroken.len()..])
}

fn qualified(like: Node<'_, '_>, local_name: &str) -> String {
    let name = &like.document().input_text()[name_range(like)];
    name.split_once(':').map_or(local_name.to_owned(), |(prefix, _)| format!("{prefix}:{local_name}"))
}

fn written<'t>(element: Node<'_, 't>) -> &'t str {
    &element.document().input_text()[element.range()]
}

fn name_range(element: Node<'_, '_>) -> Range<usize> {
    let length = written(element).find(|sign: char| sign.is_whitespace() || sign == '/' || sign == '>');
    element.range().start + 1..element.range().start + length.unwrap_or(1)
}
