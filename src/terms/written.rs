//! Acts as they are written in rules, dictionaries and saved decisions: `send(?x, personal information, _)`.

use std::fmt;
use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// Some text, and the bytes of its file that hold it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenAct {
    pub verb: Word,
    pub arguments: Vec<WrittenArgument>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenArgument {
    /// Absent where the position tells the case.
    pub case: Option<Word>,
    pub value: WrittenValue,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WrittenValue {
    Any,
    /// The name, without its `?`.
    Variable(Word),
    Term(Word),
    /// The model's own words, which need no dictionary entry.
    Quoted(Word),
    Act(WrittenAct),
}

impl fmt::Display for WrittenAct {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.verb.text)?;
        out.write_str("(")?;
        for (at, argument) in self.arguments.iter().enumerate() {
            if at > 0 {
                out.write_str(", ")?;
            }
            argument.fmt(out)?;
        }
        out.write_str(")")
    }
}

impl fmt::Display for WrittenArgument {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(case) = &self.case {
            write!(out, "{}: ", case.text)?;
        }
        match &self.value {
            WrittenValue::Any => out.write_str("_"),
            WrittenValue::Variable(name) => out.write_str("?").and_then(|()| out.write_str(&name.text)),
            WrittenValue::Term(term) => out.write_str(&term.text),
            WrittenValue::Quoted(words) => write!(out, "\"{}\"", words.text),
            WrittenValue::Act(act) => act.fmt(out),
        }
    }
}

const DEEPEST_NESTING: usize = 8;

impl WrittenAct {
    pub(super) fn with_inner_acts(&self) -> Vec<&Self> {
        let inner = self.arguments.iter().flat_map(|argument| match &argument.value {
            WrittenValue::Act(act) => act.with_inner_acts(),
            _ => Vec::new(),
        });
        [self].into_iter().chain(inner).collect()
    }

    /// Reads the one act that fills `span`.
    pub fn parse(source: &Source, span: Range<usize>) -> Result<Self, Diagnostic> {
        let mut reader = Reader { source, rest: span };
        let verb = reader.word();
        let act = reader.act(verb, 0)?;
        match reader.word() {
            word if word.text.is_empty() && reader.rest.is_empty() => Ok(act),
            word => Err(reader.expected(word.span.start, "nothing after the closing bracket")),
        }
    }
}

struct Reader<'s> {
    source: &'s Source,
    rest: Range<usize>,
}

impl Reader<'_> {
    fn text(&self) -> &str {
        &self.source.text()[self.rest.clone()]
    }

    fn skip_spaces(&mut self) {
        self.rest.start = self.rest.end - self.text().trim_start().len();
    }

    fn take(&mut self, mark: char) -> bool {
        self.skip_spaces();
        let found = self.text().starts_with(mark);
        self.rest.start += usize::from(found);
        found
    }

    fn word(&mut self) -> Word {
        self.skip_spaces();
        let length =
            self.text().bytes().position(|byte| matches!(byte, b'(' | b')' | b',' | b':')).unwrap_or(self.rest.len());
        let text = self.text()[..length].trim_end().to_owned();
        let span = self.rest.start..self.rest.start + text.len();
        self.rest.start += length;
        Word { text, span }
    }

    fn act(&mut self, verb: Word, depth: usize) -> Result<WrittenAct, Diagnostic> {
        if depth > DEEPEST_NESTING {
            return Err(self.source.error(verb.span, "acts are nested too deeply"));
        }
        if verb.text.is_empty() || !self.take('(') {
            return Err(self.expected(verb.span.start, "a verb and an opening bracket"));
        }
        let mut arguments = Vec::new();
        while !self.take(')') {
            if !arguments.is_empty() && !self.take(',') {
                return Err(self.expected(self.rest.start, "a comma or a closing bracket"));
            }
            let first = self.word();
            let (case, word) = if self.take(':') { (Some(first), self.word()) } else { (None, first) };
            arguments.push(WrittenArgument { case, value: self.value(word, depth)? });
        }
        Ok(WrittenAct { verb, arguments })
    }

    fn value(&mut self, word: Word, depth: usize) -> Result<WrittenValue, Diagnostic> {
        Ok(if self.text().starts_with('(') {
            WrittenValue::Act(self.act(word, depth + 1)?)
        } else if word.text.is_empty() {
            return Err(self.expected(word.span.start, "a term, a ?variable or _"));
        } else if word.text == "_" {
            WrittenValue::Any
        } else if let Some(name) = word.text.strip_prefix('?') {
            WrittenValue::Variable(Word { text: name.to_owned(), span: word.span })
        } else if let Some(words) = word.text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            WrittenValue::Quoted(Word { text: words.to_owned(), span: word.span })
        } else {
            WrittenValue::Term(word)
        })
    }

    fn expected(&self, at: usize, what: &str) -> Diagnostic {
        self.source
            .error(at..self.rest.end, format!("expected {what}"))
            .with_help("write an act like this: send(customer, address, shop)")
    }
}
