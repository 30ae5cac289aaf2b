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
        if let Some((name, _)) = self.properties(step).next() {
            return Some((tr!("it has the property \"{name}\"", name), true));
        }
        let known = self.touches(step).filter(|touch| touch.is_whole_name).unique_by(|touch| &touch.name);
        let known = known.map(|Touch { name, location, .. }| format!("`{name}`, {location}")).join("; ");
        if !known.is_empty() {
            return Some((known, true));
        }
        let location = &self.touches(step).next()?.location;
        Some((tr!("the sources do not show which variables it uses at {location}", location), false))
    }

    /// Every property or variable of the step that fits, or may.
    pub fn shown_in(&self, step: &Execution) -> Vec<String> {
        let name = |touch: &Touch| format!("{}{}", touch.name, if touch.is_whole_name { "" } else { "*" });
        let properties = self.properties(step).map(|(name, value)| format!("{name}={value}"));
        properties.chain(self.touches(step).map(name)).collect()
    }

    fn properties<'s>(&self, step: &'s Execution) -> impl Iterator<Item = &'s (String, String)> {
        step.properties.iter().filter(move |(name, value)| match self {
            Self::Marked(wanted) => match wanted.split_once('=') {
                Some((key, wanted)) => wildcard_fits(key.trim(), name) && wildcard_fits(wanted.trim(), value),
                None => wildcard_fits(wanted.trim(), name) && !value.eq_ignore_ascii_case("false"),
            },
            Self::Access(..) => false,
        })
    }

    fn touches<'s>(&self, step: &'s Execution) -> impl Iterator<Item = &'s Touch> {
        step.touches.iter().filter(move |touch| match self {
            Self::Access(kind, wanted) if touch.kind == *kind && touch.is_whole_name => {
                wildcard_fits(wanted, &touch.name)
            }
            Self::Access(kind, wanted) if touch.kind == *kind => {
                let start = wanted.split('*').next().unwrap_or_default();
                start.starts_with(&touch.name) || wanted.contains('*') && touch.name.starts_with(start)
            }
            _ => false,
        })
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
