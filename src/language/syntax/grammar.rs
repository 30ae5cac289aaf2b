//! Loads `grammar.txt`, whose opening comment explains the notation.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::tree::Role;
use crate::language::words::{Tag, Tags, Word};

const SOURCE: &str = include_str!("../../../dictionaries/english/grammar.txt");

/// The tags that a rule can be called with. A rule called without one gets the first.
pub const ARGUMENTS: [Tag; 8] =
    [Tag::Noun, Tag::Singular, Tag::Plural, Tag::Base, Tag::Third, Tag::Past, Tag::Participle, Tag::Gerund];

/// A test makes sure that the embedded grammar loads.
pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::load(SOURCE).unwrap_or_default());

#[derive(Default)]
pub struct Grammar {
    pub names: FxHashMap<&'static str, usize>,
    /// The alternatives of each rule.
    pub rules: Vec<Vec<Alternative>>,
}

pub struct Alternative {
    pub items: Vec<Item>,
    pub cost: i16,
}

pub struct Item {
    pub role: Option<Role>,
    pub symbol: Symbol,
    pub optional: bool,
    pub repeats: bool,
}

pub enum Symbol {
    /// The argument indexes `ARGUMENTS`; `None` passes the caller's on.
    Rule {
        rule: usize,
        argument: Option<usize>,
    },
    Word(Test),
    Next(Test),
    Previous(Test),
}

#[derive(Default)]
pub struct Test {
    required: Tags,
    forbidden: Tags,
    takes_argument: bool,
    one_of: Vec<&'static str>,
    none_of: Vec<&'static str>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the grammar has no rule, tag or role named {0}")]
struct Unknown(&'static str);

impl Grammar {
    fn load(source: &'static str) -> Result<Grammar, Unknown> {
        let lines = || source.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" = "));
        let mut grammar = Grammar::default();
        for (name, _) in lines() {
            let next = grammar.names.len();
            grammar.names.entry(name).or_insert(next);
        }
        grammar.rules.resize_with(grammar.names.len(), Vec::new);
        for (name, body) in lines() {
            let mut alternative = Alternative { items: Vec::new(), cost: 0 };
            for part in body.split_ascii_whitespace() {
                match part.parse() {
                    Ok(cost) => alternative.cost = cost,
                    Err(_) => alternative.items.push(grammar.item(part)?),
                }
            }
            grammar.rules[grammar.names[name]].push(alternative);
        }
        Ok(grammar)
    }

    fn item(&self, written: &'static str) -> Result<Item, Unknown> {
        let body = written.trim_end_matches(['?', '*']);
        let (role, body) = match body.split_once(':').filter(|(role, _)| !role.contains('\'')) {
            Some((role, body)) => (Some(Role::named(role).ok_or(Unknown(role))?), body),
            None => (None, body),
        };
        let symbol = match body.as_bytes().first() {
            Some(b'>') => Symbol::Next(Test::load(&body[1..])?),
            Some(b'<') => Symbol::Previous(Test::load(&body[1..])?),
            Some(b'A'..=b'Z') => self.call(body)?,
            _ => Symbol::Word(Test::load(body)?),
        };
        Ok(Item { role, symbol, optional: written.ends_with(['?', '*']), repeats: written.ends_with('*') })
    }

    fn call(&self, written: &'static str) -> Result<Symbol, Unknown> {
        let (name, argument) = written.trim_end_matches(')').split_once('(').unwrap_or((written, "noun"));
        let position = || ARGUMENTS.iter().position(|&tag| Some(tag) == Tag::named(argument)).ok_or(Unknown(argument));
        let argument = if argument == "$" { None } else { Some(position()?) };
        Ok(Symbol::Rule { rule: *self.names.get(name).ok_or(Unknown(name))?, argument })
    }
}

impl Test {
    fn load(written: &'static str) -> Result<Test, Unknown> {
        let mut test = Test::default();
        for part in written.split('&') {
            let name = part.trim_start_matches('!');
            let (tags, words) = match name == part {
                true => (&mut test.required, &mut test.one_of),
                false => (&mut test.forbidden, &mut test.none_of),
            };
            match name.as_bytes().first() {
                Some(b'$') => test.takes_argument = true,
                Some(b'\'') => words.extend(name.trim_matches('\'').split('|')),
                _ => *tags |= Tag::named(name).ok_or(Unknown(name))?,
            }
        }
        // A modal has the forms of a finite verb, but is never the verb of a frame.
        if !test.required.has(Tag::Modal) && (test.takes_argument || test.required.has_any(Tags::VERB_FORMS)) {
            test.forbidden |= Tag::Modal;
        }
        Ok(test)
    }

    /// What it costs to read the word this way, if it can be.
    #[inline]
    pub fn cost(&self, word: &Word, argument: usize) -> Option<i16> {
        let mut required = self.required;
        // A pronoun stands for a noun without being one.
        if self.takes_argument && !(argument == 0 && required.has(Tag::Pronoun)) {
            required |= ARGUMENTS[argument];
        }
        let is_among = |words: &[&str]| words.contains(&word.text.as_str()) && !word.is(Tag::Quote);
        let passes = word.tags.has_all(required)
            && !word.tags.has_any(self.forbidden)
            && (self.one_of.is_empty() || is_among(&self.one_of))
            && !is_among(&self.none_of);
        passes.then(|| word.cost(required).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_embedded_grammar_loads() {
        assert_eq!(Grammar::load(SOURCE).err(), None);
    }

    #[test]
    fn a_mistyped_name_is_refused() {
        for (source, name) in [("A = B", "B"), ("A = nuon", "nuon"), ("A = hed:noun", "hed"), ("A = A(end)", "end")] {
            assert_eq!(Grammar::load(source).err(), Some(Unknown(name)));
        }
    }
}
