//! A rule file, once it has been checked.

use std::fmt;
use std::sync::Arc;

use super::condition::signed;
use super::{Act, Condition, Entry, Example, Proposition, Standing};
use crate::ctl::Formula;
use crate::diagnostic::Diagnostic;
use crate::locale::{Locale, time_span};
use crate::source::Location;
use crate::terms::{LazyDictionary, Sign};

#[derive(Clone, Debug)]
pub struct Regulation {
    pub name: String,
    pub title: Option<String>,
    pub edition: Option<String>,
    pub location: Location,
    /// Its own file, and all that it draws on.
    pub files: Vec<Arc<str>>,
    /// Those that are checked, and the manual ones.
    pub rules: Vec<Rule>,
    pub left_out: Vec<Entry>,
    pub facts: Vec<Fact>,
    pub examples: Vec<Example>,
    /// Pairs of rules that cannot both be kept. Each rule still has its meaning, so models can be checked.
    pub conflicts: Vec<Diagnostic>,
    /// The project's dictionary with the regulation's own terms, if it has any. Its patterns fit no other.
    pub own_terms: Option<Arc<LazyDictionary>>,
}

/// Something about the business or the processing that a model seldom says.
#[derive(Clone, Debug)]
pub struct Fact {
    pub name: String,
    pub summary: String,
    pub presumption: Presumption,
    /// What the project's settings say.
    pub setting: Option<bool>,
}

/// What to do about a fact that neither the model nor the settings tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Presumption {
    Assume(bool),
    Ask(String),
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub article: Option<String>,
    pub summary: Option<String>,
    /// How the rule interprets its provision.
    pub reading: Option<String>,
    pub location: Location,
    /// Each act that the rule names, once.
    pub acts: Vec<Act>,
    /// Its `if` clauses and the regulation's `applies if`. They are tested at the trigger.
    pub scope: Condition,
    pub body: Body,
    /// A model that has all the signs of one of these may be in its situation, in words that were not understood.
    pub hints: Vec<Vec<Sign>>,
    /// For each fact that it names, how a model shows that fact.
    pub shown: Vec<(usize, Condition)>,
    /// Pairs of variables whose roles must differ (true) or be the same, in each act that names one of them.
    pub role_filters: Vec<([String; 2], bool)>,
}

#[derive(Clone, Debug)]
pub enum Body {
    Norm(Box<Norm>),
    /// A CTL formula, taken literally, and its text.
    Holds(Condition, String),
    /// It takes human judgement.
    Manual,
}

/// A situation, and what is demanded in it.
#[derive(Clone, Debug)]
pub struct Norm {
    /// Without it, the rule triggers at the start.
    pub when: Option<Condition>,
    /// Its own `unless` clauses, then the exceptions that lift it.
    pub exceptions: Vec<Exception>,
    pub demand: Demand,
    pub acts: Condition,
    pub remedy: Option<Condition>,
}

#[derive(Clone, Debug)]
pub struct Exception {
    /// Absent for an `unless`.
    pub citation: Option<Entry>,
    pub condition: Condition,
}

#[derive(Clone, Debug)]
pub enum Demand {
    Must {
        deadline: Option<Deadline>,
    },
    MustFirst,
    MustNot {
        until: Option<Condition>,
    },
    /// The situation itself must not arise.
    Forbidden,
    MustAllow,
    May,
    NeedNot,
}

#[derive(Clone, Debug)]
pub struct Deadline {
    pub period: Period,
    /// The longer period, also from the trigger, and the notice that obtains it.
    pub extension: Option<(Period, Condition)>,
}

#[derive(Clone, Debug)]
pub struct Period {
    pub seconds: u64,
    pub text: String,
}

impl fmt::Display for Period {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text.split_once(' ').and_then(|(count, unit)| Some((count.parse().ok()?, unit))) {
            Some((count, unit)) if Locale::current() != Locale::English => {
                out.write_str(&time_span(count, unit.trim().trim_end_matches('s')))
            }
            _ => out.write_str(&self.text),
        }
    }
}

impl Regulation {
    /// The dictionary that its rules were looked up in.
    pub fn dictionary<'a>(&'a self, of_project: &'a LazyDictionary) -> &'a LazyDictionary {
        self.own_terms.as_deref().unwrap_or(of_project)
    }

    /// `REGULATION/RULE`.
    pub fn check_name(&self, rule: &Rule) -> String {
        format!("{}/{}", self.name, rule.name)
    }
}

impl Rule {
    pub fn norm(&self) -> Option<&Norm> {
        if let Body::Norm(norm) = &self.body { Some(norm) } else { None }
    }

    pub fn modality(&self) -> &'static str {
        match &self.body {
            Body::Holds(..) => "formula",
            Body::Manual => "judgement",
            Body::Norm(norm) => match norm.demand {
                Demand::Must { .. } | Demand::MustFirst => "obligation",
                Demand::MustNot { .. } | Demand::Forbidden => "prohibition",
                Demand::MustAllow => "right",
                Demand::May => "permission",
                Demand::NeedNot => "exemption",
            },
        }
    }

    /// Whether failing it is a violation. An unused permission or exemption is lawful.
    pub fn is_binding(&self) -> bool {
        !self.norm().is_some_and(|norm| matches!(norm.demand, Demand::May | Demand::NeedNot))
    }

    /// Whether it depends on what the model's words mean, and not only on which steps there are.
    pub fn reads_words(&self) -> bool {
        let has_term =
            |atom: &Proposition| matches!(atom, Proposition::Standing(Standing::Mentions(_) | Standing::Kind { .. }));
        !self.hints.is_empty()
            || self.acts.iter().any(|act| matches!(act, Act::Frame(_) | Act::Statement(_)))
            || self.conditions().flat_map(Formula::atoms).any(has_term)
    }

    /// The acts, present and past, that give the variables their values.
    pub fn binders(&self) -> Vec<&Proposition> {
        let mut binders = match &self.body {
            Body::Norm(norm) => norm.when.iter().flat_map(|when| signed(when, true)).collect(),
            Body::Holds(formula, _) => signed(formula, false),
            Body::Manual => Vec::new(),
        };
        binders.retain(|atom| !matches!(atom, Proposition::Standing(_)));
        binders
    }

    /// The variables that stand for a role, such as the clerk, and not only for an organisation.
    pub fn role_variables(&self) -> Vec<&str> {
        let compared = self.conditions().flat_map(Formula::atoms).filter_map(|atom| match atom {
            Proposition::Standing(Standing::Differ(pair)) => Some(pair),
            _ => None,
        });
        let compared = compared.chain(self.role_filters.iter().map(|(pair, _)| pair)).flatten().map(String::as_str);
        compared.chain(self.acts.iter().filter(|act| act.label().is_some()).flat_map(Act::variables)).collect()
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let formula = if let Body::Holds(formula, _) = &self.body { Some(formula) } else { None };
        let of_norm = self.norm().into_iter().flat_map(|norm| {
            let exceptions = norm.exceptions.iter().map(|exception| &exception.condition);
            norm.when.iter().chain(exceptions).chain(norm.future()).chain([&norm.acts])
        });
        of_norm.chain([&self.scope]).chain(formula).chain(self.shown.iter().map(|(_, shown)| shown))
    }

    /// The condition with each fact widened by the ways in which a model can show it.
    pub fn with_showings(&self, condition: &Condition) -> Condition {
        condition.substitute(&mut |atom, _| {
            let Proposition::Standing(Standing::Fact(fact)) = atom else { return Formula::Atom(atom.clone()) };
            let shown = self.shown.iter().filter(|(shown, _)| shown == fact);
            Formula::any(shown.map(|(_, shown)| self.with_showings(shown))).or(Formula::Atom(atom.clone()))
        })
    }
}

impl Norm {
    pub fn deadline(&self) -> Option<&Deadline> {
        if let Demand::Must { deadline } = &self.demand { deadline.as_ref() } else { None }
    }

    /// Whether it is judged as the situation starts, and not by what follows it.
    pub fn looks_back(&self) -> bool {
        matches!(self.demand, Demand::MustFirst | Demand::Forbidden)
    }

    /// Its conditions on what follows the trigger, apart from the demanded acts.
    pub fn future(&self) -> impl Iterator<Item = &Condition> {
        let until = if let Demand::MustNot { until } = &self.demand { until.as_ref() } else { None };
        let notice = self.deadline().and_then(|deadline| Some(&deadline.extension.as_ref()?.1));
        until.into_iter().chain(notice).chain(&self.remedy)
    }
}
