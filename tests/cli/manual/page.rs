//! Finds the commands, files and links in a page of Markdown.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream};
use regex::Regex;

#[derive(Default)]
pub struct Page {
    /// From the top of the repository.
    pub name: String,
    pub blocks: Vec<Shown>,
    /// The `abide` commands in running text.
    pub mentions: Vec<String>,
    pub headings: Vec<String>,
    pub links: Vec<String>,
}

pub enum Shown {
    /// A block whose fence names a file after the language, for the reader to save.
    File { name: String, text: String },
    /// With some of the lines that it prints. `…` stands for the rest of a line.
    Command { line: String, prints: Vec<String> },
}

impl Page {
    pub fn read(name: &str, text: &str) -> Self {
        let mut page = Self { name: name.to_owned(), ..Self::default() };
        let (mut fence, mut words) = (String::new(), String::new());
        for event in TextMergeStream::new(Parser::new_ext(text, Options::ENABLE_TABLES)) {
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    fence = if let CodeBlockKind::Fenced(info) = kind { info.to_string() } else { String::new() };
                    words.clear();
                }
                Event::End(TagEnd::CodeBlock) => page.add_block(&fence, &words),
                Event::Start(Tag::Heading { .. }) => words.clear(),
                Event::End(TagEnd::Heading(_)) => page.headings.push(words.clone()),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Code(code) if code.starts_with("abide ") => {
                    words += &code;
                    page.mentions.push(code.to_string());
                }
                Event::Text(text) | Event::Code(text) => words += &text,
                _ => {}
            }
        }
        page
    }

    fn add_block(&mut self, fence: &str, text: &str) {
        if let Some((_, name)) = fence.split_once(' ') {
            return self.blocks.push(Shown::File { name: name.to_owned(), text: text.to_owned() });
        }
        let command = match fence {
            "console" => r"^\$ (.*)",
            "sh" => r"^\s*([^#\s].*)",
            // Such as a step of a build.
            _ => r"^(?:\s*|.*[-:] )(abide [a-z].*)",
        };
        let command = Regex::new(command).unwrap();
        for line in text.lines() {
            match (command.captures(line), self.blocks.last_mut()) {
                (Some(found), _) => self.blocks.push(Shown::Command { line: found[1].to_owned(), prints: Vec::new() }),
                (None, Some(Shown::Command { prints, .. })) if fence == "console" => prints.push(line.to_owned()),
                _ => {}
            }
        }
    }
}
