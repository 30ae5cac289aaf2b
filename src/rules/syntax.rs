//! The grammar, and its complaints in plain words.

use std::rc::Rc;

use itertools::Itertools;
use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::shipped::packed_tree;
pub use super::tree::Syntax;
use super::tree::{self, Grammar, Node};
use crate::diagnostic::{Diagnostic, nearest};
use crate::source::{Location, Source};
use crate::terms::Word;

/// The parser recurses once for each open bracket.
const DEEPEST_BRACKETS: usize = 64;

/// The header, the rules and the broken parts of a file, in order.
pub fn parts(source: &Source) -> Result<impl Iterator<Item = Part<'_>>, Diagnostic> {
    let file = match packed_tree(source.text()) {
        Some(packed) => Part { tree: tree::unpack(packed).collect(), at: 0, source },
        None => parse(Syntax::file, source)?,
    };
    Ok(file.parts())
}

/// A text that is one formula.
pub fn formula(source: &Source) -> Result<Part<'_>, Diagnostic> {
    parse(Syntax::question, source)
}

fn parse(goal: Syntax, source: &Source) -> Result<Part<'_>, Diagnostic> {
    check_brackets(source)?;
    let mut parsed = Grammar::parse(goal, source.text()).map_err(|error| explain(&error, source, 0))?;
    let root = parsed.next().ok_or_else(|| source.error(0..0, "a formula is expected here"))?;
    Ok(Part { tree: tree::flatten(root).into(), at: 0, source })
}

/// What is wrong with a broken part.
pub fn fault(broken: &Part<'_>) -> Diagnostic {
    match Grammar::parse(Syntax::part, broken.text()) {
        Err(error) => explain(&error, broken.source, broken.span().start),
        Ok(_) => broken.source.error(broken.span(), "this part cannot be read"),
    }
}

/// A node with the file that it stands in.
#[derive(Clone)]
pub struct Part<'s> {
    tree: Rc<[Node]>,
    at: u32,
    pub source: &'s Source,
}

impl<'s> Part<'s> {
    fn node(&self) -> &Node {
        &self.tree[self.at as usize]
    }

    pub fn kind(&self) -> Syntax {
        self.node().kind
    }

    pub fn text(&self) -> &'s str {
        &self.source.text()[self.span()]
    }

    pub fn span(&self) -> std::ops::Range<usize> {
        self.node().span.start as usize..self.node().span.end as usize
    }

    pub fn location(&self) -> Location {
        self.source.location(self.span().start)
    }

    pub fn is_in(&self, source: &Source) -> bool {
        std::ptr::eq(self.source, source)
    }

    pub fn parts(&self) -> impl DoubleEndedIterator<Item = Self> + use<'s> {
        let parent = self.clone();
        self.node().children.clone().map(move |at| Self { at, ..parent.clone() })
    }

    pub fn children(&self, kind: Syntax) -> impl Iterator<Item = Self> + use<'s> {
        self.parts().filter(move |part| part.kind() == kind)
    }

    pub fn child(&self, kind: Syntax) -> Option<Self> {
        let at = self.node().children.clone().find(|&at| self.tree[at as usize].kind == kind)?;
        Some(Self { at, ..self.clone() })
    }

    pub fn has(&self, kind: Syntax) -> bool {
        self.child(kind).is_some()
    }

    /// The name that a rule, a definition or the like is given.
    pub fn name(&self) -> Self {
        self.child(Syntax::name).unwrap_or_else(|| self.clone())
    }

    /// Its own text in quotes, as in `summary "..."`.
    pub fn string(&self) -> Option<String> {
        self.child(Syntax::string).map(|string| unquote(string.text()))
    }

    /// The text of a part such as `article "21(1)"`.
    pub fn quoted(&self, kind: Syntax) -> Option<String> {
        self.child(kind)?.string()
    }

    /// The lines between delimiters of this width, moved to the margin.
    pub fn block(&self, width: usize) -> String {
        let inside = self.text()[width..self.text().len() - width].replace("\r\n", "\n").replace('\r', "\n");
        let indent = |line: &str| line.chars().take_while(|letter| letter.is_whitespace()).count();
        // What shares a line with the opening delimiter says nothing of the margin.
        let below =
            inside.lines().skip(1).filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
        let margin = below.map(indent).min().unwrap_or(usize::MAX);
        inside.lines().map(|line| without_first(line, margin.min(indent(line)))).join("\n")
    }

    /// Without its quotes, its sign or odd spacing.
    pub fn word(&self) -> Word {
        let text = match self.kind() {
            Syntax::string => unquote(self.text()),
            _ => evenly_spaced(self.text().trim_start_matches(['?', '$'])),
        };
        Word { text, span: self.span() }
    }

    pub fn error(&self, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        self.source.error(self.span(), message).with_help(help)
    }

    /// An error for a name that nothing has, with the known one that it most resembles.
    pub fn unknown<'k>(&self, what: &str, known: impl IntoIterator<Item = &'k str>, otherwise: &str) -> Diagnostic {
        let help =
            nearest(self.text(), known).first().map_or(otherwise.to_owned(), |it| format!("did you mean '{it}'?"));
        self.error(format!("unknown {what} '{}'", self.text()), help)
    }
}

/// The text between the quotes, on one line.
fn unquote(string: &str) -> String {
    let mut characters = string.chars();
    characters.next();
    characters.next_back();
    if !string.contains('\\') {
        return evenly_spaced(characters.as_str());
    }
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.extend(if character == '\\' { characters.next() } else { Some(character) });
    }
    evenly_spaced(&text)
}

/// With one space between words, and none around them.
fn evenly_spaced(text: &str) -> String {
    let mut even = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        even.extend((!even.is_empty()).then_some(' '));
        even.push_str(word);
    }
    even
}

fn without_first(line: &str, characters: usize) -> &str {
    line.char_indices().nth(characters).map_or("", |(at, _)| &line[at..])
}

fn check_brackets(source: &Source) -> Result<(), Diagnostic> {
    let mut depth = 0_usize;
    for (at, byte) in source.text().bytes().enumerate() {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > DEEPEST_BRACKETS {
            let fault = source.error(at..at + 1, format!("more than {DEEPEST_BRACKETS} brackets are open here"));
            return Err(fault.with_help("close them, or split the rule"));
        }
    }
    Ok(())
}

fn explain(error: &pest::error::Error<Syntax>, source: &Source, offset: usize) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let expected: Vec<String> = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => {
            positives.iter().flat_map(|&kind| words(kind)).unique().collect()
        }
        ErrorVariant::CustomError { .. } => Vec::new(),
    };
    let rest = &source.text()[offset + at..];
    let word_length = rest.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(rest.len());
    let found = &rest[..if word_length == 0 { rest.ceil_char_boundary(1) } else { word_length }];
    let span = offset + at..offset + at + found.len();
    let message = match found.trim() {
        "" => "the text ends too early".to_owned(),
        "\"" | "“" if expected.iter().any(|word| word == QUOTED) => "this quote is never closed".to_owned(),
        found => format!("'{found}' is not expected here"),
    };
    let keywords = expected.iter().filter_map(|word| word.strip_prefix('\'')?.strip_suffix('\''));
    let help = match (nearest(found, keywords).first().filter(|&&keyword| keyword != found), expected.split_last()) {
        (Some(keyword), _) => format!("did you mean '{keyword}'?"),
        (None, Some((last, []))) => format!("write {last}"),
        (None, Some((last, others))) => format!("write {} or {last}", others.join(", ")),
        (None, None) => "see docs/rules.md for the forms of a rule".to_owned(),
    };
    source.error(span, message).with_help(help)
}

const QUOTED: &str = "a text in quotes";

/// What a user would type for each thing that the parser can miss.
fn words(kind: Syntax) -> Vec<String> {
    if let Some(keyword) = format!("{kind:?}").strip_prefix("kw_") {
        return vec![format!("'{keyword}'")];
    }
    let words: &[&str] = match kind {
        Syntax::header => &["'regulation'"],
        Syntax::rule => &["'rule'"],
        Syntax::and => &["'and'"],
        Syntax::or => &["'or'"],
        Syntax::strength => &["'U'", "'W'"],
        Syntax::truth => &["'true'", "'false'"],
        Syntax::differs => &["'!='"],
        Syntax::equals => &["'='"],
        Syntax::open_rule => &["'{'"],
        Syntax::entries => &["'{', dictionary entries and '}'"],
        Syntax::close_rule => &["'}'"],
        Syntax::open | Syntax::parameters => &["'('"],
        Syntax::close => &["')'"],
        Syntax::open_square => &["'['"],
        Syntax::close_square => &["']'"],
        Syntax::comma => &["','"],
        Syntax::name | Syntax::setting => &["a name"],
        Syntax::count => &["a number"],
        Syntax::string => &[QUOTED],
        Syntax::variable => &["a ?variable"],
        Syntax::parameter => &["a $parameter"],
        Syntax::phrase => &["some words"],
        Syntax::argument | Syntax::term => &["a term", "a ?variable", "'_'"],
        Syntax::formula | Syntax::conjunction | Syntax::operand | Syntax::act | Syntax::step | Syntax::once => {
            &["an act such as send(?person, address)", "step \"its label\""]
        }
        _ => &[],
    };
    words.iter().map(|&word| word.to_owned()).collect()
}
