//! What is wrong with an input, where, and what to do about it.

use std::fmt;
use std::io;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};

use crate::likeness;
use crate::source::Location;

/// An error in something that the user wrote. `Source::error` makes one with an underlined excerpt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    /// Absent where there is no text to point at, as with a missing file.
    pub location: Option<Location>,
    pub excerpt: Option<Box<Excerpt>>,
    pub help: Option<String>,
}

/// Part of a source line, and the bytes of it that are at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub line: String,
    pub span: Range<usize>,
}

/// How many bytes of a long line are kept on either side of the fault's start.
const EXCERPT_REACH: usize = 100;
/// In characters. The acts of one step are compared with each other.
const LONGEST_PASSAGE: usize = 10_000;

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), location: None, excerpt: None, help: None }
    }

    pub fn at(location: Location, message: impl Into<String>) -> Self {
        Self { location: Some(location), ..Self::new(message) }
    }

    /// A file or folder that the system would not hand over.
    pub fn unreadable(name: &str, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::new(format!("{name} does not exist")).with_help("check the path"),
            _ => Self::new(format!("{name} cannot be read: {error}")),
        }
    }

    /// The fault of a step, paragraph or label that is too long to be read.
    pub fn overlong(text: &str, location: impl FnOnce() -> Location) -> Option<Self> {
        (text.len() > LONGEST_PASSAGE && text.chars().count() > LONGEST_PASSAGE).then(|| {
            Self::at(location(), format!("this passage has more than {LONGEST_PASSAGE} characters"))
                .with_help("split it into several steps or paragraphs")
        })
    }

    /// Turns a panic over one file into its error, so that the other files are still checked.
    pub fn catch<T>(name: &str, work: impl FnOnce() -> T) -> Result<T, Self> {
        panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
            Self::new(format!("{name} was not checked, because of a fault in abide"))
                .with_help("please report this, with the file if you can share it")
        })
    }

    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    #[must_use]
    pub(crate) fn with_excerpt(self, line: &str, span: Range<usize>) -> Self {
        let from = line.floor_char_boundary(span.start.saturating_sub(EXCERPT_REACH));
        let to = line.floor_char_boundary(span.start + EXCERPT_REACH);
        let excerpt = Excerpt { line: line[from..to].to_owned(), span: span.start - from..span.end.min(to) - from };
        Self { excerpt: Some(Box::new(excerpt)), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(out, "{location}: ")?;
        }
        out.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(out, "; {help}"))
    }
}

impl std::error::Error for Diagnostic {}

/// The known names that a mistyped one most resembles, nearest first.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    const LEAST_SIMILARITY: f64 = 0.55;
    const MOST_NAMES: usize = 3;
    let typed = typed.to_lowercase();
    let mut scored: Vec<_> = known
        .into_iter()
        .map(|name| (likeness::likeness(&typed, &name.to_lowercase()), name))
        .filter(|&(similarity, _)| similarity >= LEAST_SIMILARITY)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    scored.into_iter().take(MOST_NAMES).map(|(_, name)| name).collect()
}
