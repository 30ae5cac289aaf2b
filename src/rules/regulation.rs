//! A rule file, once it has been checked.

use std::fmt;
use std::ops::Range;

use crate::ctl::Formula;
use crate::source::Location;
use crate::terms::Pattern;

#[derive(Clone, Debug)]
pub struct Regulation {
    pub name: String,
    pub title: Option<String>,
    pub edition: Option<String>,
    pub location: Location,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub article: Option<String>,
    pub summary: Option<String>,
    pub location: Location,
    /// Each act that the rule names, once.
    pub acts: Vec<Act>,
    pub body: Body,
}

/// An index into `Rule::acts`.
pub type ActId = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Act {
    Frame(Pattern),
    /// A step named by its label or id.
    Step(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Proposition {
    Act(ActId),
    /// One of `acts` has happened, and none of `since` after it.
    Once {
        acts: Vec<ActId>,
        since: Vec<ActId>,
    },
}

pub type Condition = Formula<Proposition>;

/// A condition, and how it was written.
#[derive(Clone, Debug)]
pub struct Clause {
    pub condition: Condition,
    pub text: String,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every rule is a template")]
pub enum Body {
    /// Without `when`, the rule triggers at the start.
    Template { when: Option<Clause>, unless: Option<Clause>, demand: Demand, acts: Clause },
    /// A CTL formula, taken literally.
    Holds(Clause),
}

#[derive(Clone, Debug)]
pub enum Demand {
    Must,
    MustFirst,
    MustNot { until: Option<Clause> },
    MustAllow,
    May,
    NeedNot,
}

impl Rule {
    pub fn modality(&self) -> &'static str {
        match &self.body {
            Body::Holds(_) => "formula",
            Body::Template { demand, .. } => match demand {
                Demand::Must | Demand::MustFirst => "obligation",
                Demand::MustNot { .. } => "prohibition",
                Demand::MustAllow => "right",
                Demand::May => "permission",
                Demand::NeedNot => "exemption",
            },
        }
    }

    /// Whether failing it is a violation. An unused permission or exemption is lawful.
    pub fn is_binding(&self) -> bool {
        !matches!(self.body, Body::Template { demand: Demand::May | Demand::NeedNot, .. })
    }
}

impl Act {
    pub fn variables(&self) -> Vec<&str> {
        match self {
            Self::Frame(pattern) => pattern.variables(),
            Self::Step(_) => Vec::new(),
        }
    }
}

impl fmt::Display for Act {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frame(pattern) => pattern.fmt(out),
            Self::Step(label) => write!(out, "step \"{label}\""),
        }
    }
}

impl Proposition {
    /// The acts that make it true.
    pub fn acts(&self) -> &[ActId] {
        match self {
            Self::Act(act) => std::slice::from_ref(act),
            Self::Once { acts, .. } => acts,
        }
    }

    /// The acts of a condition that only says "this one, or that one".
    pub fn alternatives(condition: &Condition) -> Option<Vec<ActId>> {
        let act = |part: &Condition| if let Formula::Atom(Self::Act(act)) = part { Some(*act) } else { None };
        match condition {
            Formula::Or(parts) => parts.iter().map(act).collect(),
            other => act(other).map(|act| vec![act]),
        }
    }
}
