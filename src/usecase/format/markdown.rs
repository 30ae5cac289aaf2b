//! Markdown, and plain text as Markdown that uses no markup.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::html::Html;
use super::writer::Writer;
use super::{Block, Style};
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::usecase::field::Field;
use crate::usecase::label::Label;
use crate::usecase::words::{Words, is_among};

/// The blocks of a text, and the places of the PlantUML diagrams in it.
pub fn read(source: &Source) -> Result<(Vec<Block>, Vec<Range<usize>>), Diagnostic> {
    let mut reader = Reader { source, out: Writer::default(), html: Html::default(), diagrams: Vec::new() };
    reader.read(0..source.text().len(), true);
    Ok((reader.out.finish()?, reader.diagrams))
}

struct Reader<'a> {
    source: &'a Source,
    out: Writer,
    html: Html,
    diagrams: Vec<Range<usize>>,
}

/// The numbering of an open list.
#[derive(Default)]
struct List {
    first: Option<u32>,
    /// How many items so far repeat the first number, leaving the counting to Markdown.
    repeats: u32,
    varies: bool,
}

impl Reader<'_> {
    fn read(&mut self, part: Range<usize>, outermost: bool) {
        let source = self.source;
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_WIKILINKS;
        let mut events = Parser::new_ext(&source.text()[part.clone()], options).into_offset_iter();
        let mut lists: Vec<List> = Vec::new();
        // Bullets that are indented too little cut a list in two, though its author leaves the counting to Markdown.
        let mut cut_list: Option<List> = None;
        while let Some((event, span)) = events.next() {
            let span = part.start + span.start..part.start + span.end;
            let here = || source.location(span.start);
            let mut skip_to = |end: TagEnd| events.find(|(event, _)| *event == Event::End(end));
            if lists.is_empty() && !matches!(event, Event::Start(Tag::List(_))) {
                cut_list = None;
            }
            match event {
                Event::Start(Tag::CodeBlock(kind)) if outermost => {
                    skip_to(TagEnd::CodeBlock);
                    self.read_code(&kind, span);
                }
                Event::Start(Tag::Image { .. }) => {
                    skip_to(TagEnd::Image);
                    self.out.figure(Style::Picture, here());
                }
                Event::Start(Tag::Strikethrough) => drop(skip_to(TagEnd::Strikethrough)),
                Event::Start(Tag::HtmlBlock) => {
                    skip_to(TagEnd::HtmlBlock);
                    self.html.read(source, span, &mut self.out);
                    self.out.end_paragraph();
                }
                Event::InlineHtml(_) => self.html.read(source, span, &mut self.out),
                Event::Start(Tag::List(first)) => {
                    lists.push(cut_list.take_if(|_| first.is_some() && lists.is_empty()).unwrap_or_default());
                }
                Event::End(TagEnd::List(is_numbered)) => {
                    let list = lists.pop();
                    if is_numbered && lists.is_empty() {
                        cut_list = list.filter(|list| list.repeats > 0);
                    }
                }
                Event::Start(Tag::Item) => {
                    let item = source.text()[span.clone()].trim_start();
                    let number = lists.last_mut().and_then(|list| list.number(item, &source.text()[span.end..]));
                    self.out.item(number, source.location(span.end - item.len()), None);
                }
                Event::Start(Tag::Heading { level, .. }) => {
                    self.out.end_paragraph();
                    self.out.heading = Some(level as u8);
                    self.out.begin(here, Some(0));
                }
                Event::End(TagEnd::Heading(_)) => {
                    self.out.end_paragraph();
                    self.out.heading = None;
                }
                Event::Rule => {
                    self.out.end_paragraph();
                    self.out.figure(Style::Rule, here());
                }
                Event::Start(Tag::Table(_)) => self.out.open_table(),
                Event::Start(Tag::TableHead | Tag::TableRow) => self.out.open_row(),
                Event::Start(Tag::TableCell) => self.out.open_cell(),
                Event::End(TagEnd::Table) => self.out.close_table(),
                Event::End(TagEnd::Paragraph | TagEnd::Item) => self.out.end_paragraph(),
                Event::SoftBreak | Event::HardBreak => self.out.end_line(),
                event => self.read_inline(event, span.start),
            }
        }
    }

    fn read_inline(&mut self, event: Event, offset: usize) {
        let opens = matches!(event, Event::Start(Tag::Strong | Tag::Emphasis | Tag::Link { .. }));
        if opens || matches!(event, Event::Text(_) | Event::Code(_)) {
            self.out.begin(|| self.source.location(offset), self.html.indent());
        }
        match event {
            Event::Text(text) | Event::Code(text) => self.out.text(&text),
            Event::Start(Tag::Strong) => self.out.bold = true,
            Event::End(TagEnd::Strong) => self.out.bold = false,
            Event::Start(Tag::Link { dest_url, .. }) => self.out.open_link(&dest_url),
            Event::End(TagEnd::Link) => self.out.close_link(),
            _ => {}
        }
    }

    /// Authors indent sub-steps, and fence whole use cases, without meaning code.
    fn read_code(&mut self, kind: &CodeBlockKind, span: Range<usize>) {
        let code = &self.source.text()[span.clone()];
        let language = match kind {
            CodeBlockKind::Fenced(language) => language.to_lowercase(),
            CodeBlockKind::Indented => String::new(),
        };
        self.out.end_paragraph();
        let heading = self
            .out
            .last()
            .map(|block| block.text.as_str())
            .filter(|_| is_among(&language, "|text|txt|plain|plaintext"));
        let is_step = |line: &str| {
            let step = Label::split(line.trim_start());
            language.is_empty() && step.is_some_and(|(_, text)| Words::new(text).starts_statement(0))
        };
        if code.contains("@startuml") || is_among(&language, "plantuml|puml|uml|mermaid") {
            self.out.figure(Style::Picture, self.source.location(span.start));
            self.diagrams.push(span);
        } else if *kind == CodeBlockKind::Indented
            || code.lines().chain(heading).any(names_flow)
            || code.lines().any(is_step)
        {
            let mut end = span.start;
            for line in code.split_inclusive('\n') {
                end += line.len();
                let line = line.trim_start();
                if !line.starts_with("```") && !line.starts_with("~~~") {
                    self.read(end - line.len()..end, false);
                }
            }
        }
    }
}

fn names_flow(line: &str) -> bool {
    Field::named(line.split(':').next().unwrap_or(line)).is_some_and(Field::names_flow)
}

impl List {
    /// The number as the author typed it, since that is what jumps refer to.
    fn number(&mut self, item: &str, following: &str) -> Option<String> {
        let typed =
            |item: &str| item.trim_start().split(|sign: char| !sign.is_ascii_digit()).next()?.parse::<u32>().ok();
        let written = typed(item)?;
        // In "1. Title", "1. Step", "2. Step", the author does the counting.
        self.varies |= self.first.is_some() && self.repeats == 0 && typed(following) == written.checked_add(1);
        match self.first {
            None => self.first = Some(written),
            Some(first) if first == written && !self.varies => self.repeats += 1,
            Some(_) => (self.varies, self.repeats) = (true, 0),
        }
        let number = written.saturating_add(self.repeats);
        // Markdown takes a heading directly below an item for more of its text, but the author starts a new list there.
        let is_heading =
            |line: &str| line.starts_with('#') || !line.starts_with(char::is_whitespace) && names_flow(line);
        if item.lines().skip(1).any(is_heading) {
            *self = Self::default();
        }
        Some(format!("{number}."))
    }
}
