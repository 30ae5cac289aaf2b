//! Expressions in JUEL and FEEL: what they mention, and what is wrong with them.

mod feel;
mod guards;
mod juel;
mod mentions;
mod term;

use self::term::Term;
use crate::code::{Argument, Operation, Scope};
use crate::source::Location;

#[derive(Clone, Debug)]
pub struct Expression {
    /// As written, with its `=` or `${`.
    pub text: String,
    pub language: Language,
    pub location: Location,
    /// In the order of evaluation.
    pub mentions: Vec<Mention>,
    /// A clause that says why it cannot be parsed.
    pub fault: Option<String>,
    /// The variables that must be set if it is false, and those that must be if it is true.
    pub implies_set: [Vec<String>; 2],
    /// The keys of the FEEL context that it comes to, if that is evident.
    pub keys: Option<Vec<String>>,
    /// The name that is all there is to it, as in `${checkStock}`.
    pub sole_name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Fixed text.
    Literal,
    /// The name of a variable.
    Name,
    Juel,
    Feel,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mention {
    /// A variable or, in JUEL, a bean. A guarded one may be unset.
    Name { name: String, usage: Usage, guarded: bool },
    /// A call such as `execution.setVariable("x", 1)`. It has no name if that is computed or if it takes all.
    Access { name: Option<String>, operation: Operation, scope: Scope },
}

/// What is done with a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Usage {
    Value,
    Property,
    Call { method: String, arguments: Vec<Argument> },
}

impl Expression {
    /// Text that may have `${…}` or `#{…}` in it.
    pub fn juel(text: &str, location: Location) -> Self {
        if text.contains("${") || text.contains("#{") {
            Self::parsed(text, Language::Juel, location, juel::parse(text))
        } else {
            Self::literal(text, location)
        }
    }

    /// Text that is FEEL if it starts with `=`.
    pub fn zeebe(text: &str, location: Location) -> Self {
        match text.strip_prefix('=') {
            Some(body) => Self::parsed(text, Language::Feel, location, feel::parse(body)),
            None => Self::literal(text, location),
        }
    }

    pub fn feel(text: &str, location: Location) -> Self {
        Self::parsed(text, Language::Feel, location, feel::parse(text))
    }

    /// An input entry of a decision table.
    pub fn unary_tests(text: &str, location: Location) -> Self {
        Self::parsed(text, Language::Feel, location, feel::parse_tests(text))
    }

    pub fn literal(text: &str, location: Location) -> Self {
        Self::parsed(text, Language::Literal, location, Ok(Term::Null))
    }

    /// The value of a variable that is named where no expression is needed. It is null if the variable is unset.
    pub fn copy_of(name: &str, location: Location) -> Self {
        Self::parsed(name, Language::Name, location, Ok(Term::Name(name.to_owned())))
    }

    fn parsed(text: &str, language: Language, location: Location, term: Result<Term, String>) -> Self {
        let (term, fault) = term.map_or_else(|fault| (Term::Null, Some(fault)), |term| (term, None));
        Self {
            text: text.to_owned(),
            language,
            location,
            mentions: mentions::of(&term, language),
            fault,
            implies_set: [false, true].map(|outcome| guards::implied(&term, outcome, language)),
            keys: keys(&term),
            sole_name: if let Term::Name(name) = term { Some(name) } else { None },
        }
    }

    /// Its text, if that is its value.
    pub fn fixed(&self) -> Option<&str> {
        (self.language == Language::Literal).then_some(&self.text)
    }

    /// The same expression, where these names are not variables.
    #[must_use]
    pub fn without(&self, names: &[&String]) -> Self {
        let mut rest = self.clone();
        rest.mentions.retain(|mention| !matches!(mention, Mention::Name { name, .. } if names.contains(&name)));
        rest
    }

    /// The variables and beans that it names outright.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.mentions.iter().filter_map(|mention| match mention {
            Mention::Name { name, .. } => Some(name.as_str()),
            Mention::Access { .. } => None,
        })
    }
}

fn keys(term: &Term) -> Option<Vec<String>> {
    match term {
        Term::Null => Some(Vec::new()),
        Term::Context(entries) => Some(entries.iter().map(|(key, _)| key.clone()).collect()),
        Term::If(parts) => Some([keys(&parts[1])?, keys(&parts[2])?].concat()),
        _ => None,
    }
}
