//! Parses JUEL.

use pest::Parser;

use self::grammar::{Grammar, Rule};
use super::term::{self, Shape, Shaped, Term};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammars/juel.pest"]
    pub struct Grammar;
}

pub(super) fn parse(text: &str) -> Result<Term, String> {
    term::build(text, Grammar::parse(Rule::template, text).map(|mut pairs| pairs.next()))
}

impl Shaped for Rule {
    fn shape(self) -> Shape {
        match self {
            Self::name | Self::word | Self::function_name => Shape::Name,
            Self::text => Shape::Text,
            Self::null => Shape::Null,
            Self::disjunction => Shape::Disjunction,
            Self::conjunction => Shape::Conjunction,
            Self::comparison => Shape::Comparison,
            Self::unequal => Shape::Unequal,
            Self::unary => Shape::Unary,
            Self::not => Shape::Not,
            Self::empty => Shape::Empty,
            Self::conditional => Shape::Conditional,
            Self::path => Shape::Path,
            Self::member => Shape::Member,
            Self::method => Shape::Method,
            Self::index => Shape::Index,
            Self::function => Shape::Function,
            Self::lambda => Shape::Lambda,
            Self::template | Self::embedded | Self::operation | Self::collection | Self::constant => Shape::Group,
            _ => Shape::Punctuation,
        }
    }
}
