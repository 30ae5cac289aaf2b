//! What a rule can ask of the steps of an executable model: their variables and their extension properties.

use std::fmt;

use itertools::Itertools;

use super::syntax::{Part, Syntax};
use super::{Body, Condition, Proposition};
use crate::ctl::Formula;
use crate::diagnostic::Diagnostic;
use crate::finding::UseKind;
use crate::language::{Execution, Touch};

const MOST_TIMES: usize = 20;

/// In its text, `*` stands for any text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Executed {
    Access(UseKind, String),
    /// The step has a property of this name, or `name=value`.
    Marked(String),
}

impl Executed {
    /// Why a step does it: for certain, or with `false` only for all that is known.
    pub fn shown_by(&self, step: &Execution) -> Option<(String, bool)> {
        match self {
            Self::Marked(wanted) => {
                let (name, value) =
                    wanted.split_once('=').map_or((&**wanted, None), |(name, value)| (name, Some(value)));
                let fits =
                    |own: &str| value.map_or(!own.eq_ignore_ascii_case("false"), |it| wildcard_fits(it.trim(), own));
                let (name, _) = step.properties.iter().find(|it| wildcard_fits(name.trim(), &it.0) && fits(&it.1))?;
                Some((tr!("it has the property \"{name}\"", name), true))
            }
            Self::Access(kind, wanted) => {
                let touches = || step.touches.iter().filter(|touch| touch.kind == *kind);
                let known = touches().find(|touch| touch.is_whole_name && wildcard_fits(wanted, &touch.name));
                let start = wanted.split('*').next().unwrap_or_default();
                let may_fit = |touch: &&Touch| {
                    !touch.is_whole_name
                        && (start.starts_with(&touch.name) || wanted.contains('*') && touch.name.starts_with(start))
                };
                known.map(|Touch { name, location, .. }| (format!("`{name}`, {location}"), true)).or_else(|| {
                    let location = &touches().find(may_fit)?.location;
                    Some((tr!("the sources do not show which variables it uses at {location}", location), false))
                })
            }
        }
    }

    /// That some step does it.
    pub fn clause(&self) -> String {
        match self {
            Self::Access(UseKind::Read, name) => tr!("a step reads the variable \"{name}\"", name),
            Self::Access(UseKind::Write, name) => tr!("a step writes the variable \"{name}\"", name),
            Self::Access(UseKind::Remove, name) => tr!("a step removes the variable \"{name}\"", name),
            Self::Marked(name) => tr!("a step is marked \"{name}\"", name),
        }
    }
}

impl fmt::Display for Executed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Access(kind, name) => write!(out, "{kind} \"{name}\""),
            Self::Marked(name) => write!(out, "marked \"{name}\""),
        }
    }
}

/// `must not ACTS more than N times`. It `is_alone` in a rule without a situation, an exception and a remedy.
pub(super) fn limited(
    acts: &Condition,
    clause: &Part<'_>,
    limit: &Part<'_>,
    is_alone: bool,
) -> Result<Body, Diagnostic> {
    if !is_alone || !acts.atoms().all(Proposition::is_act) {
        let message = "'more than' counts acts over a whole run, and takes no 'when', 'unless', 'once' or 'otherwise'";
        return Err(limit.error(message, "narrow the act itself, as in: read \"iban\" and not step \"Pay\""));
    }
    let most =
        limit.child(Syntax::count).and_then(|count| count.text().parse().ok()).filter(|&most| most <= MOST_TIMES);
    let most = most.ok_or_else(|| limit.error("this number is too large", format!("the most is {MOST_TIMES}")))?;
    let counted = clause.child(Syntax::formula).map_or("", |acts| acts.text()).split_whitespace().join(" ");
    Ok(Body::Holds(at_most(acts, most), format!("{counted} at most {most} times")))
}

/// An act is an instant, so it is false between two occurrences.
fn at_most(acts: &Condition, most: usize) -> Condition {
    let again = |later: Condition, _| Formula::all([acts.clone(), Formula::all([!acts.clone(), later.ef()]).ef()]);
    (!(0..most).fold(acts.clone(), again)).ag()
}

/// Whether a name fits a text in which `*` stands for anything.
pub fn wildcard_fits(wildcard: &str, name: &str) -> bool {
    let Some((start, others)) = wildcard.split_once('*') else { return wildcard == name };
    let (middle, end) = others.rsplit_once('*').unwrap_or(("", others));
    let inner = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}
