//! Text for a terminal: colours, and users' words made harmless.
//!
//! Colours are always written. The stream that they go to drops them if it is no terminal.

use std::fmt::{self, Display, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use crate::diagnostic::Diagnostic;
use crate::finding::Verdict;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Violation => AnsiColor::Red.on_default().bold(),
        Verdict::NeedsReview | Verdict::Unknown | Verdict::Warning => AnsiColor::Yellow.on_default().bold(),
        Verdict::NonViolation | Verdict::Waived | Verdict::Compensated | Verdict::Manual => {
            AnsiColor::Cyan.on_default().bold()
        }
        Verdict::Satisfied | Verdict::Excepted => AnsiColor::Green.on_default().bold(),
        Verdict::NotTriggered => STRONG,
    }
}

/// Shows text from a user's file on one line, with nothing in it that a terminal would obey.
pub struct Plain<T>(pub T);

impl<T: Display> Display for Plain<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|letter| match letter {
            '\t' | '\n' | '\r' => out.write_char(' '),
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{FFFE}' | '\u{FFFF}' => {
                write!(out, "{}", letter.escape_unicode())
            }
            _ if letter.is_control() => write!(out, "{}", letter.escape_unicode()),
            _ => out.write_char(letter),
        })
    }
}

/// The same for text of several lines.
pub fn plain_lines(text: impl Display) -> String {
    text.to_string().lines().map(|line| format!("{}\n", Plain(line))).collect()
}

pub fn coloured_diff(diff: &str) -> String {
    let line = |line: &str| {
        let style = match line.chars().next() {
            Some('+') => AnsiColor::Green.on_default(),
            Some('-') => AnsiColor::Red.on_default(),
            Some('@') => FAINT,
            _ => Style::new(),
        };
        format!("{style}{}{style:#}\n", Plain(line))
    };
    diff.lines().map(line).collect()
}

/// An error with its source line underlined.
pub fn diagnostic(fault: &Diagnostic) -> String {
    underlined(Level::ERROR, fault)
}

/// The same for something that does not stop the run.
pub fn warning(fault: &Diagnostic) -> String {
    underlined(Level::WARNING, fault)
}

fn underlined(level: Level<'_>, fault: &Diagnostic) -> String {
    let mut group = Group::with_title(level.primary_title(Plain(&fault.message).to_string()));
    if let Some(location) = &fault.location {
        let (path, line) = (Plain(&location.file).to_string(), location.line as usize);
        group = match fault.excerpt.as_ref().filter(|excerpt| !excerpt.line.trim().is_empty()) {
            Some(excerpt) => {
                let underline = AnnotationKind::Primary.span(excerpt.span.clone());
                group.element(Snippet::source(excerpt.line.as_str()).path(path).line_start(line).annotation(underline))
            }
            None => group.element(Origin::path(path).line(line).char_column(location.column as usize)),
        };
    }
    group = group.elements(fault.help.iter().map(|help| Level::HELP.message(Plain(help).to_string())));
    let shown = Renderer::styled().render(&[group]) + "\n";
    let (Some(location), Some(excerpt)) = (&fault.location, &fault.excerpt) else { return shown };
    // The renderer counts columns from the start of the excerpt, which in a long line is not that of the line.
    let counted = excerpt.line[..excerpt.span.start].chars().count() + 1;
    shown.replacen(&format!("{location}:{counted}"), &format!("{location}:{}", location.column), 1)
}
