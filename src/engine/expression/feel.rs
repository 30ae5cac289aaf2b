//! Parses FEEL.

use pest::Parser;

use self::grammar::{Grammar, Rule};
use super::term::{self, Shape, Shaped, Term};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammars/feel.pest"]
    pub struct Grammar;
}

pub(super) fn parse(text: &str) -> Result<Term, String> {
    term::build(text, Grammar::parse(Rule::whole, text).map(|mut pairs| pairs.next()))
}

/// An input entry of a decision table.
pub(super) fn parse_tests(text: &str) -> Result<Term, String> {
    term::build(text, Grammar::parse(Rule::tests, text).map(|mut pairs| pairs.next()))
}

impl Shaped for Rule {
    fn shape(self) -> Shape {
        match self {
            Self::name | Self::word | Self::function_name | Self::key => Shape::Name,
            Self::text => Shape::Text,
            Self::null => Shape::Null,
            Self::disjunction => Shape::Disjunction,
            Self::conjunction => Shape::Conjunction,
            Self::comparison => Shape::Comparison,
            Self::unequal => Shape::Unequal,
            Self::unary => Shape::Unary,
            Self::conditional => Shape::Conditional,
            Self::path => Shape::Path,
            Self::member => Shape::Member,
            Self::method => Shape::Method,
            Self::filter => Shape::Filter,
            Self::function => Shape::Function,
            Self::iteration => Shape::Iteration,
            Self::lambda => Shape::Lambda,
            Self::context => Shape::Context,
            Self::whole
            | Self::tests
            | Self::operation
            | Self::collection
            | Self::constant
            | Self::binding
            | Self::entry => Shape::Group,
            _ => Shape::Punctuation,
        }
    }
}
