//! How large a document may be.

use crate::diagnostic::Diagnostic;
use crate::source::Location;

/// In bytes. Parsing Markdown can take seventy times as much memory.
const LARGEST_TEXT: usize = 8 << 20;
/// Lines, paragraphs and table cells that hold text.
pub const MOST_BLOCKS: usize = 500_000;

const SPLIT_OR_IGNORE: &str = "split it or, if it holds no use case, name it in a .ignore file";

pub fn admit_text(start: Location, bytes: usize) -> Result<(), Diagnostic> {
    let message = || format!("this text is larger than {} MB", LARGEST_TEXT >> 20);
    if bytes > LARGEST_TEXT { Err(Diagnostic::at(start, message()).with_help(SPLIT_OR_IGNORE)) } else { Ok(()) }
}

pub fn too_many_blocks(location: Location) -> Diagnostic {
    Diagnostic::at(location, format!("this file has more than {MOST_BLOCKS} lines of text")).with_help(SPLIT_OR_IGNORE)
}
