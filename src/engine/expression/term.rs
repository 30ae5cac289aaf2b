//! The syntax tree that JUEL and FEEL share, and how it is built from either grammar's pairs.

use itertools::Itertools;
use pest::RuleType;
use pest::error::{Error, ErrorVariant, InputLocation};
use pest::iterators::Pair;

/// Bounds the recursion of everything that walks a term.
const DEEPEST: usize = 250;

#[derive(Debug)]
pub(super) enum Term {
    Name(String),
    Text(String),
    Null,
    Not(Box<Term>),
    /// JUEL's `empty`.
    Empty(Box<Term>),
    And(Vec<Term>),
    Or(Vec<Term>),
    Equal(Box<[Term; 2]>),
    /// A condition and its two outcomes.
    If(Box<[Term; 3]>),
    Path(Box<Term>, Vec<Selector>),
    Function(String, Vec<Term>),
    /// Names, each with its value, that later values and the body can use.
    Let(Vec<(String, Term)>, Box<Term>),
    Context(Vec<(String, Term)>),
    /// Anything else, with its parts.
    Other(Vec<Term>),
}

#[derive(Debug)]
pub(super) enum Selector {
    Member(String),
    Method(String, Vec<Term>),
    Index(Term),
    /// Its names may be properties of the items.
    Filter(Term),
}

/// What a grammar's rule stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Name,
    Text,
    Null,
    Disjunction,
    Conjunction,
    Comparison,
    Unequal,
    Unary,
    Not,
    Empty,
    Conditional,
    Path,
    Member,
    Method,
    Index,
    Filter,
    Function,
    Iteration,
    Lambda,
    Context,
    /// It means what its part does, if it has only one.
    Group,
    /// A keyword or operator that makes no difference here.
    Punctuation,
}

pub(super) trait Shaped: RuleType {
    fn shape(self) -> Shape;
}

/// The term, or a clause that says what is wrong with the text.
pub(super) fn build<R: Shaped>(text: &str, parsed: Result<Option<Pair<'_, R>>, Error<R>>) -> Result<Term, String> {
    let root = parsed.map_err(|error| {
        // The parser's own guard of the stack.
        if matches!(error.variant, ErrorVariant::CustomError { .. }) {
            return tr!("it is nested too deeply");
        }
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let rest: String = text.get(at..).unwrap_or_default().lines().take(1).flat_map(str::chars).take(30).collect();
        if rest.trim().is_empty() { tr!("it ends too early") } else { tr!("it cannot go on with '{rest}'", rest) }
    })?;
    root.and_then(|root| term(root, 0)).ok_or_else(|| tr!("it is nested too deeply"))
}

fn parts<R: Shaped>(pair: Pair<'_, R>) -> impl Iterator<Item = Pair<'_, R>> {
    pair.into_inner().filter(|part| part.as_rule().shape() != Shape::Punctuation)
}

fn terms<'t, R: Shaped>(pairs: impl Iterator<Item = Pair<'t, R>>, depth: usize) -> Option<Vec<Term>> {
    pairs.map(|pair| term(pair, depth + 1)).collect()
}

/// A pair without the levels of precedence around it that add nothing.
fn bare<R: Shaped>(mut pair: Pair<'_, R>) -> Pair<'_, R> {
    use Shape::{Comparison, Conditional, Conjunction, Disjunction, Group, Path, Unary};
    while matches!(pair.as_rule().shape(), Disjunction | Conjunction | Comparison | Unary | Conditional | Path | Group)
        && let Ok(only) = parts(pair.clone()).exactly_one()
    {
        pair = only;
    }
    pair
}

fn term<R: Shaped>(pair: Pair<'_, R>, depth: usize) -> Option<Term> {
    if depth > DEEPEST {
        return None;
    }
    let pair = bare(pair);
    Some(match pair.as_rule().shape() {
        Shape::Name => Term::Name(unquoted(&pair)),
        Shape::Text => Term::Text(unquoted(&pair)),
        Shape::Null => Term::Null,
        Shape::Disjunction => Term::Or(terms(parts(pair), depth)?),
        Shape::Conjunction => Term::And(terms(parts(pair), depth)?),
        Shape::Comparison => comparison(pair, depth)?,
        Shape::Unary => unary(pair, depth)?,
        Shape::Conditional => {
            <[Term; 3]>::try_from(terms(parts(pair), depth)?).map_or_else(Term::Other, |three| Term::If(three.into()))
        }
        Shape::Path => path(pair, depth)?,
        Shape::Function => {
            let mut parts = parts(pair);
            Term::Function(unquoted(&parts.next()?), terms(parts, depth)?)
        }
        Shape::Iteration | Shape::Lambda => {
            let mut parts: Vec<_> = parts(pair).collect();
            let body = term(parts.pop()?, depth + 1)?;
            Term::Let(entries(parts.into_iter(), depth)?, body.into())
        }
        Shape::Context => Term::Context(entries(parts(pair), depth)?),
        _ => Term::Other(terms(parts(pair), depth)?),
    })
}

fn unquoted<R: Shaped>(pair: &Pair<'_, R>) -> String {
    let written = pair.as_str().trim();
    let inside = ['"', '\'', '`'].into_iter().find_map(|quote| written.strip_prefix(quote)?.strip_suffix(quote));
    inside.unwrap_or(written).to_owned()
}

/// Each pair is a name alone, or a name with what it stands for.
fn entries<'t, R: Shaped>(pairs: impl Iterator<Item = Pair<'t, R>>, depth: usize) -> Option<Vec<(String, Term)>> {
    let entry = |pair: Pair<'t, R>| {
        let mut parts = parts(pair.clone());
        let name = unquoted(&parts.next().unwrap_or(pair));
        Some((name, Term::Other(terms(parts, depth)?)))
    };
    pairs.map(entry).collect()
}

fn comparison<R: Shaped>(pair: Pair<'_, R>, depth: usize) -> Option<Term> {
    let (unequal, sides): (Vec<_>, Vec<_>) = parts(pair).partition(|part| part.as_rule().shape() == Shape::Unequal);
    Some(match <[Term; 2]>::try_from(terms(sides.into_iter(), depth)?) {
        Ok(two) if unequal.is_empty() => Term::Equal(two.into()),
        Ok(two) => Term::Not(Term::Equal(two.into()).into()),
        Err(many) => Term::Other(many),
    })
}

fn unary<R: Shaped>(pair: Pair<'_, R>, depth: usize) -> Option<Term> {
    let mut parts: Vec<_> = parts(pair).collect();
    let operand = term(parts.pop()?, depth + 1 + parts.len())?;
    Some(parts.iter().rev().fold(operand, |inner, operator| match operator.as_rule().shape() {
        Shape::Not => Term::Not(inner.into()),
        _ => Term::Empty(inner.into()),
    }))
}

fn path<R: Shaped>(pair: Pair<'_, R>, depth: usize) -> Option<Term> {
    let mut steps = parts(pair);
    let base = term(steps.next()?, depth + 1)?;
    let selector = |step: Pair<'_, R>| {
        let (shape, mut parts) = (step.as_rule().shape(), parts(step));
        let first = parts.next()?;
        Some(match shape {
            Shape::Member => Selector::Member(unquoted(&first)),
            Shape::Method => Selector::Method(unquoted(&first), terms(parts, depth)?),
            Shape::Index => Selector::Index(term(first, depth + 1)?),
            _ => Selector::Filter(term(first, depth + 1)?),
        })
    };
    let selectors: Vec<_> = steps.map(selector).collect::<Option<_>>()?;
    Some(Term::Path(base.into(), selectors))
}
