//! The grammar, and its complaints in plain words.

use itertools::Itertools;
use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use crate::diagnostic::{Diagnostic, nearest};
use crate::source::Source;

#[derive(pest_derive::Parser)]
#[grammar = "../grammars/rules.pest"]
struct Grammar;

pub use self::Rule as Syntax;
pub type Node<'s> = pest::iterators::Pair<'s, Syntax>;

/// The parser recurses once for each open bracket.
const DEEPEST_BRACKETS: usize = 64;

/// The header, the rules and the broken parts of a file, in order.
pub fn parts(source: &Source) -> Result<impl Iterator<Item = Node<'_>>, Diagnostic> {
    check_brackets(source)?;
    let file = Grammar::parse(Syntax::file, source.text()).map_err(|error| explain(&error, source, 0))?;
    Ok(file.flat_map(Node::into_inner).filter(|part| part.as_rule() != Syntax::EOI))
}

/// A text that is one formula.
pub fn formula(source: &Source) -> Result<Node<'_>, Diagnostic> {
    check_brackets(source)?;
    let mut parsed = Grammar::parse(Syntax::question, source.text()).map_err(|error| explain(&error, source, 0))?;
    parsed.next().ok_or_else(|| source.error(0..0, "a formula is expected here"))
}

/// What is wrong with a broken part.
pub fn fault(broken: &Node<'_>, source: &Source) -> Diagnostic {
    let start = broken.as_span().start();
    match Grammar::parse(Syntax::part, broken.as_str()) {
        Err(error) => explain(&error, source, start),
        Ok(_) => source.error(span(broken), "this part cannot be read"),
    }
}

pub fn span(node: &Node<'_>) -> std::ops::Range<usize> {
    node.as_span().start()..node.as_span().end()
}

pub fn child<'s>(node: &Node<'s>, kind: Syntax) -> Option<Node<'s>> {
    children(node, kind).next()
}

pub fn children<'s>(node: &Node<'s>, kind: Syntax) -> impl Iterator<Item = Node<'s>> + use<'s> {
    node.clone().into_inner().filter(move |child| child.as_rule() == kind)
}

/// The text between the quotes, on one line.
pub fn unquote(string: &Node<'_>) -> String {
    let mut characters = string.as_str().chars();
    characters.next();
    characters.next_back();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.extend(if character == '\\' { characters.next() } else { Some(character) });
    }
    text.split_whitespace().join(" ")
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
    let expected: Vec<&str> = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => {
            positives.iter().flat_map(|&kind| words(kind)).copied().unique().collect()
        }
        ErrorVariant::CustomError { .. } => Vec::new(),
    };
    let rest = &source.text()[offset + at..];
    let word_length = rest.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(rest.len());
    let found = &rest[..if word_length == 0 { rest.ceil_char_boundary(1) } else { word_length }];
    let span = offset + at..offset + at + found.len();
    let message = match found.trim() {
        "" => "the text ends too early".to_owned(),
        "\"" | "“" if expected.contains(&QUOTED) => "this quote is never closed".to_owned(),
        found => format!("'{found}' is not expected here"),
    };
    let keywords = expected.iter().filter_map(|word| word.strip_prefix('\'')?.strip_suffix('\''));
    let help = match (nearest(found, keywords).first(), expected.split_last()) {
        (Some(keyword), _) => format!("did you mean '{keyword}'?"),
        (None, Some((last, []))) => format!("write {last}"),
        (None, Some((last, others))) => format!("write {} or {last}", others.join(", ")),
        (None, None) => "see docs/rules.md for the forms of a rule".to_owned(),
    };
    source.error(span, message).with_help(help)
}

const QUOTED: &str = "a text in quotes";

/// What a user would type for each thing that the parser can miss.
fn words(kind: Syntax) -> &'static [&'static str] {
    match kind {
        Syntax::header | Syntax::kw_regulation => &["'regulation'"],
        Syntax::rule | Syntax::kw_rule => &["'rule'"],
        Syntax::article | Syntax::kw_article => &["'article'"],
        Syntax::summary | Syntax::kw_summary => &["'summary'"],
        Syntax::when | Syntax::kw_when => &["'when'"],
        Syntax::unless | Syntax::kw_unless => &["'unless'"],
        Syntax::must | Syntax::kw_must => &["'must'"],
        Syntax::may | Syntax::kw_may => &["'may'"],
        Syntax::need_not | Syntax::kw_need => &["'need not'"],
        Syntax::holds | Syntax::kw_holds => &["'holds'"],
        Syntax::kw_not => &["'not'"],
        Syntax::kw_allow => &["'allow'"],
        Syntax::kw_first => &["'first'"],
        Syntax::kw_until => &["'until'"],
        Syntax::kw_since => &["'since'"],
        Syntax::and => &["'and'"],
        Syntax::or => &["'or'"],
        Syntax::strength => &["'U'", "'W'"],
        Syntax::open_rule => &["'{'"],
        Syntax::close_rule => &["'}'"],
        Syntax::open => &["'('"],
        Syntax::close => &["')'"],
        Syntax::open_square => &["'['"],
        Syntax::close_square => &["']'"],
        Syntax::comma => &["','"],
        Syntax::name => &["a name"],
        Syntax::string => &[QUOTED],
        Syntax::argument | Syntax::term => &["a term", "a ?variable", "'_'"],
        Syntax::formula | Syntax::conjunction | Syntax::operand | Syntax::act | Syntax::step | Syntax::once => {
            &["an act such as send(?person, address)", "step \"its label\""]
        }
        _ => &[],
    }
}
