//! What a rule can say of a model: its acts, its past, and what stands throughout.

use std::fmt;

use super::Executed;
use crate::ctl::Formula;
use crate::terms::{Concept, Pattern};

/// An index into `Rule::acts`.
pub type ActId = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Act {
    Frame(Pattern),
    /// A step named by its label or id.
    Step(String),
    /// The same, with a variable for the lane or column that it stands in.
    StepBy {
        label: String,
        performer: String,
    },
    /// A precondition or a branch condition that speaks of something.
    Statement(Concept),
    /// An access to a process variable, or a step with an extension property.
    Executed(Executed),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Proposition {
    Act(ActId),
    /// One of `acts` has happened, and none of `since` after it.
    Once {
        acts: Vec<ActId>,
        since: Vec<ActId>,
    },
    Standing(Standing),
}

/// Something that does not change in the course of a run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Standing {
    /// Some step of the model performs the act.
    Anywhere(ActId),
    /// Some step of the trigger's own use case or pool does.
    Alongside(ActId),
    Mentions(Concept),
    Kind {
        variable: String,
        kind: Concept,
    },
    /// The two variables stand for different roles.
    Differ([String; 2]),
    /// An index into `Regulation::facts`.
    Fact(usize),
}

pub type Condition = Formula<Proposition>;

impl Act {
    pub fn variables(&self) -> Vec<&str> {
        match self {
            Self::Frame(pattern) => pattern.variables(),
            Self::StepBy { performer, .. } => vec![performer],
            Self::Step(_) | Self::Statement(_) | Self::Executed(_) => Vec::new(),
        }
    }

    /// The label or id of the step that it names.
    pub fn label(&self) -> Option<&str> {
        match self {
            Self::Step(label) | Self::StepBy { label, .. } => Some(label),
            Self::Frame(_) | Self::Statement(_) | Self::Executed(_) => None,
        }
    }
}

impl fmt::Display for Act {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frame(pattern) => pattern.fmt(out),
            Self::Step(label) => write!(out, "step \"{label}\""),
            Self::StepBy { label, performer } => write!(out, "step \"{label}\" by ?{performer}"),
            Self::Statement(concept) => write!(out, "stated {concept}"),
            Self::Executed(what) => what.fmt(out),
        }
    }
}

impl Proposition {
    /// The acts that make it true.
    pub fn acts(&self) -> &[ActId] {
        match self {
            Self::Act(act) | Self::Standing(Standing::Anywhere(act) | Standing::Alongside(act)) => {
                std::slice::from_ref(act)
            }
            Self::Once { acts, .. } => acts,
            Self::Standing(_) => &[],
        }
    }

    pub fn is_act(&self) -> bool {
        matches!(self, Self::Act(_))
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

/// `once (A and B)` is `once A and once B`. Alternatives share one history.
pub fn happened(acts: &Condition, since: &[ActId]) -> Option<Condition> {
    if let Some(acts) = Proposition::alternatives(acts) {
        return Some(Formula::Atom(Proposition::Once { acts, since: since.to_vec() }));
    }
    let parts = || acts.parts().map(|part| happened(part, since)).collect::<Option<Vec<_>>>();
    match acts {
        Formula::And(_) => parts().map(Formula::all),
        Formula::Or(_) => parts().map(Formula::any),
        Formula::Atom(Proposition::Once { acts, since: own }) => {
            Some(Formula::Atom(Proposition::Once { acts: acts.clone(), since: [own, since].concat() }))
        }
        _ => None,
    }
}

/// The atoms under an even number of negations, or with `false` under an odd number.
pub fn signed(condition: &Condition, positive: bool) -> Vec<&Proposition> {
    fn gather<'c>(condition: &'c Condition, positive: bool, found: &mut Vec<&'c Proposition>) {
        match condition {
            Formula::Atom(atom) => found.extend(positive.then_some(atom)),
            Formula::Not(inner) => gather(inner, !positive, found),
            other => other.parts().for_each(|part| gather(part, positive, found)),
        }
    }
    let mut found = Vec::new();
    gather(condition, positive, &mut found);
    found
}
