//! Groovy's words, strings and signs. What is wrong at this level is wrong for certain.

use std::ops::Range;

use crate::code::parse::{DEEPEST, Fault};

/// Longer ones first.
const SIGNS: &[&str] = &[
    ">>>=", "<=>", "===", "!==", "==~", "..<", "**=", "<<=", ">>=", "...", "?.", "?:", "?=", "*.", ".&", ".@", "..",
    "->", "::", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "=~",
    "**", "<<",
];
const SINGLE_SIGNS: &str = "()[]{}+-*/%=<>!&|^~?:;,.@";

#[derive(Debug)]
pub struct Token<'s> {
    pub at: usize,
    /// Empty for a literal.
    pub text: &'s str,
    pub class: Class<'s>,
    pub starts_line: bool,
}

#[derive(Debug)]
pub enum Class<'s> {
    Word,
    Sign,
    Number,
    Text(Vec<Piece<'s>>),
}

#[derive(Debug)]
pub enum Piece<'s> {
    Plain(String),
    Code(Vec<Token<'s>>),
}

pub fn tokens(text: &str) -> Result<Vec<Token<'_>>, Fault> {
    let at = if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 };
    Scanner { text, at, depth: 0 }.code(None)
}

struct Scanner<'s> {
    text: &'s str,
    at: usize,
    depth: usize,
}

fn fault<T>(at: usize, message: impl Into<String>) -> Result<T, Fault> {
    Err(Fault { at, message: message.into() })
}

impl<'s> Scanner<'s> {
    fn rest(&self) -> &'s str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.rest().find(|character| !wanted(character)).unwrap_or(self.rest().len());
        start..self.at
    }

    /// Passes over spaces and comments, and tells whether a line ended among them.
    fn skip_space(&mut self) -> Result<bool, Fault> {
        let start = self.at;
        loop {
            self.take_while(|character| character.is_whitespace() || character == '\u{feff}');
            if self.rest().starts_with("//") {
                self.take_while(|character| character != '\n');
            } else if let Some(comment) = self.rest().strip_prefix("/*") {
                let Some(length) = comment.find("*/") else {
                    return fault(self.at, tr!("this comment is never closed"));
                };
                self.at += length + 4;
            } else if self.rest().starts_with('\\') {
                self.at += 1;
                self.take_while(char::is_whitespace);
                return Ok(false);
            } else {
                return Ok(self.text[start..self.at].contains('\n'));
            }
        }
    }

    /// The tokens up to the end, or up to the brace that closes the `${` at `opened`.
    fn code(&mut self, opened: Option<usize>) -> Result<Vec<Token<'s>>, Fault> {
        let mut tokens: Vec<Token<'s>> = Vec::new();
        let mut open = Vec::from_iter(opened.map(|at| (at, "{")));
        loop {
            let starts_line = self.skip_space()?;
            let at = self.at;
            let Some(first) = self.rest().chars().next() else {
                return open
                    .pop()
                    .map_or(Ok(tokens), |(at, sign)| fault(at, tr!("this '{sign}' is never closed", sign)));
            };
            let class = self.token(first, tokens.last())?;
            let text = if matches!(class, Class::Word | Class::Sign) { &self.text[at..self.at] } else { "" };
            match text {
                "(" | "[" | "{" => open.push((at, text)),
                ")" | "]" | "}" => match (open.pop().map(|(_, sign)| sign), text) {
                    (Some("{"), "}") if opened.is_some() && open.is_empty() => return Ok(tokens),
                    (Some("("), ")") | (Some("["), "]") | (Some("{"), "}") => {}
                    (Some(sign), _) => {
                        return fault(at, tr!("this '{text}' does not close the '{sign}' before it", text, sign));
                    }
                    (None, _) => return fault(at, tr!("this '{text}' closes nothing", text)),
                },
                _ => {}
            }
            tokens.push(Token { at, text, class, starts_line });
        }
    }

    fn token(&mut self, first: char, last: Option<&Token<'_>>) -> Result<Class<'s>, Fault> {
        let rest = self.rest();
        let after_value = last.is_some_and(|last| match last.class {
            Class::Sign => matches!(last.text, ")" | "]" | "}" | "++" | "--"),
            _ => !matches!(last.text, "return" | "case" | "in"),
        });
        let quotes = ["\"\"\"", "'''", "\"", "'", "$/", "/"];
        if let Some(quote) = quotes.into_iter().find(|&quote| rest.starts_with(quote) && (quote != "/" || !after_value))
        {
            return self.string(quote).map(Class::Text);
        }
        if first.is_alphanumeric() || matches!(first, '_' | '$') {
            self.take_while(|character| character.is_alphanumeric() || matches!(character, '_' | '$'));
            let fraction = self.rest().strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_numeric));
            if first.is_numeric() && fraction {
                self.at += 1;
                self.take_while(char::is_alphanumeric);
            }
            return Ok(if first.is_numeric() { Class::Number } else { Class::Word });
        }
        self.at += match SIGNS.iter().find(|&&sign| rest.starts_with(sign)) {
            Some(sign) => sign.len(),
            None if SINGLE_SIGNS.contains(first) => 1,
            None => return fault(self.at, tr!("the character '{first}' cannot stand here", first)),
        };
        Ok(Class::Sign)
    }

    fn string(&mut self, quote: &str) -> Result<Vec<Piece<'s>>, Fault> {
        let (start, closing) = (self.at, if quote == "$/" { "/$" } else { quote });
        self.at += quote.len();
        let (mut pieces, mut plain) = (Vec::new(), String::new());
        while !self.rest().starts_with(closing) {
            let mut characters = self.rest().chars();
            let Some(next) = characters.next().filter(|&next| next != '\n' || !matches!(quote, "'" | "\"")) else {
                return fault(start, tr!("this string is never closed"));
            };
            self.at += next.len_utf8();
            match (next, characters.next()) {
                ('\\', Some(escaped)) if quote != "$/" => {
                    self.at += escaped.len_utf8();
                    plain.push(escaped);
                }
                ('$', Some(after)) if !quote.starts_with('\'') && (after == '{' || after.is_alphabetic()) => {
                    pieces.extend([Piece::Plain(std::mem::take(&mut plain)), Piece::Code(self.placeholder()?)]);
                }
                _ => plain.push(next),
            }
        }
        self.at += closing.len();
        pieces.push(Piece::Plain(plain));
        Ok(pieces)
    }

    /// What follows `$` in a string: code in braces, or names with dots between them.
    fn placeholder(&mut self) -> Result<Vec<Token<'s>>, Fault> {
        if self.rest().starts_with('{') {
            if self.depth > DEEPEST {
                return fault(self.at, tr!("these strings nest too deeply"));
            }
            (self.at, self.depth) = (self.at + 1, self.depth + 1);
            let code = self.code(Some(self.at - 1));
            self.depth -= 1;
            return code;
        }
        let mut path = Vec::new();
        loop {
            let word = self.take_while(|character| character.is_alphanumeric() || character == '_');
            path.push(Token { at: word.start, text: &self.text[word], class: Class::Word, starts_line: false });
            if !self.rest().strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic)) {
                return Ok(path);
            }
            path.push(Token { at: self.at, text: ".", class: Class::Sign, starts_line: false });
            self.at += 1;
        }
    }
}
