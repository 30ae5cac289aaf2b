//! The limits on XML, and whole documents parsed within them.

use quick_xml::Reader;
use quick_xml::events::Event;
use roxmltree::{Document, ParsingOptions};

/// Bounds the recursion of everything that parses or walks a tree.
const DEEPEST: usize = 100;
/// An element of four bytes takes a hundred in a tree.
const MOST_ELEMENTS: usize = 2_000_000;

/// Why a text was not parsed.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("elements are nested more than {DEEPEST} deep")]
    TooDeep,
    #[error("there are more than {MOST_ELEMENTS} elements")]
    TooMany,
    #[error("the DOCTYPE declares an entity")]
    Entity,
    #[error("{0}")]
    Malformed(roxmltree::Error),
}

/// Whether there is room for another element, with so many open and so many met.
pub fn admit(open: usize, met: usize) -> Result<(), Refusal> {
    match (open, met) {
        (DEEPEST.., _) => Err(Refusal::TooDeep),
        (_, MOST_ELEMENTS..) => Err(Refusal::TooMany),
        _ => Ok(()),
    }
}

/// A refusal comes with the offset at which a limit was passed.
pub fn parse(text: &str) -> Result<Document<'_>, (Refusal, usize)> {
    let (mut reader, mut open, mut met) = (Reader::from_str(text), 0_usize, 0);
    loop {
        let offset = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(event @ (Event::Start(_) | Event::Empty(_))) => {
                admit(open, met).map_err(|refusal| (refusal, offset))?;
                open += usize::from(matches!(event, Event::Start(_)));
                met += 1;
            }
            Ok(Event::End(_)) => open = open.saturating_sub(1),
            // Even an entity that holds no other can be used often enough to fill the memory.
            Ok(Event::DocType(declarations)) if declarations.contains("<!ENTITY") => {
                return Err((Refusal::Entity, offset));
            }
            // The parser proper says what is wrong.
            Ok(Event::Eof) | Err(_) => break,
            Ok(_) => {}
        }
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| (Refusal::Malformed(error), 0))
}
