//! A rule in plain English, and as CTL.

use itertools::Itertools;

use super::{Act, ActId, Body, Condition, Demand, Norm, Proposition, Regulation, Rule, Standing};
use crate::ctl::Formula;
use crate::locale::{Locale, any_of, rule_text};
use crate::terms::{Bindings, Concept, Dictionary, term_in_words, value_in_words};

/// A finding names this many of a long row of alternatives.
const FIRST_ALTERNATIVES: usize = 3;

/// Puts the conditions of one rule into words.
pub struct Speaker<'a> {
    pub regulation: &'a Regulation,
    pub rule: &'a Rule,
    /// Without it, an act stays as the rule writes it.
    pub dictionary: Option<&'a Dictionary>,
    pub bindings: &'a Bindings,
}

impl Speaker<'_> {
    /// The whole rule, as a heading and a clause for each of its parts.
    pub fn outline(&self) -> Vec<(&'static str, String)> {
        let mut lines = Vec::new();
        let norm = self.rule.norm();
        lines.extend(norm.iter().flat_map(|norm| &norm.when).map(|when| ("When", self.condition(when))));
        if self.rule.scope != Formula::Const(true) {
            lines.push(("If", self.condition(&self.rule.scope)));
        }
        match &self.rule.body {
            Body::Manual => {
                lines.push(("Then", "a person must judge it; no model can show that it is kept".to_owned()))
            }
            Body::Holds(_, text) => lines.push(("Then", format!("this formula holds: {text}"))),
            Body::Norm(norm) => {
                lines.extend(norm.exceptions.iter().map(|exception| {
                    let cited =
                        exception.citation.iter().map(|entry| format!(", by the exception {}", entry.citation()));
                    ("Unless", self.condition(&exception.condition) + &cited.format("").to_string())
                }));
                lines.push(("Then", self.demand(norm)));
                lines.extend(
                    norm.remedy.iter().map(|remedy| ("Or else", format!("as a remedy, {}", self.condition(remedy)))),
                );
            }
        }
        let hint = |signs: &Vec<_>| format!("no step triggers it, but the model has {}", signs.iter().format(" and "));
        lines.extend(self.rule.hints.iter().map(|signs| ("Ask if", hint(signs))));
        lines
    }

    fn demand(&self, norm: &Norm) -> String {
        let acts = self.demanded(&norm.acts);
        match &norm.demand {
            Demand::Must { deadline: None } => format!("it must follow that {acts}"),
            Demand::Must { deadline: Some(deadline) } => {
                let extension = deadline.extension.iter().map(|(longer, notice)| {
                    format!("; within {longer} if, in the first {}, {}", deadline.period, self.condition(notice))
                });
                format!("within {} it must follow that {acts}{}", deadline.period, extension.format(""))
            }
            Demand::MustFirst if norm.when.is_none() => format!("it must be so that {acts}"),
            Demand::MustFirst => format!("before that starts, it must be so that {acts}"),
            Demand::MustNot { until: None } => format!("it must never follow that {acts}"),
            Demand::MustNot { until: Some(until) } => {
                format!("it must not follow that {acts}, until {}", self.condition(until))
            }
            Demand::Forbidden => "that is forbidden".to_owned(),
            Demand::MustAllow => format!("it must be possible that {acts}"),
            Demand::May => format!("it is permitted that {acts}"),
            Demand::NeedNot => format!("it is not required that {acts}"),
        }
    }

    /// What a demand names, with the roles that its acts must have.
    fn demanded(&self, acts: &Condition) -> String {
        let filters = self
            .rule
            .role_filters
            .iter()
            .map(|(pair, differ)| tr!(", where {roles}", roles = self.comparison(pair, *differ)));
        self.condition(acts) + &filters.format("").to_string()
    }

    /// For a finding: the first few plain alternatives, and where to read the rest.
    pub fn briefly(&self, condition: &Condition) -> String {
        let Formula::Or(all) = condition else { return self.demanded(condition) };
        let plain = all.iter().take_while(|it| it.parts().next().is_none()).count().clamp(1, FIRST_ALTERNATIVES);
        let (first, others) = all.split_at(plain);
        let (first, check) = (self.demanded(&Formula::any(first.to_vec())), self.regulation.check_name(self.rule));
        match others {
            [] => first,
            [other] if other.parts().next().is_none() => self.demanded(condition),
            _ => tr!("{first} (or the like: see abide rules {check})", first, check),
        }
    }

    pub fn condition(&self, condition: &Condition) -> String {
        joined(condition, [&tr!(" and "), &tr!(", or ")], &|atom, positive| self.proposition(atom, positive))
    }

    fn proposition(&self, atom: &Proposition, positive: bool) -> String {
        match (atom, positive) {
            (Proposition::Act(act), true) => self.act(*act),
            (Proposition::Act(act), false) => tr!("it does not happen that {act}", act = self.act(*act)),
            (Proposition::Once { acts, since }, _) => {
                let acts = self.any(acts);
                let once = if positive { tr!("earlier {acts}", acts) } else { tr!("at no earlier point {acts}", acts) };
                if since.is_empty() {
                    once
                } else {
                    tr!("{once} (this lapses when {since})", once, since = self.any(since))
                }
            }
            (Proposition::Standing(standing), _) => self.standing(standing, positive),
        }
    }

    fn standing(&self, standing: &Standing, positive: bool) -> String {
        let value = |variable| value_in_words(variable, self.bindings);
        let term = |concept: &Concept| term_in_words(&concept.to_string()).to_owned();
        let fact = |fact: usize| as_clause(&rule_text(&self.regulation.facts[fact].summary));
        match (standing, positive) {
            (Standing::Anywhere(act), true) => tr!("somewhere in the model {act}", act = self.act(*act)),
            (Standing::Anywhere(act), false) => tr!("nowhere in the model {act}", act = self.act(*act)),
            (Standing::Alongside(act), true) => {
                tr!("somewhere in the same use case or pool {act}", act = self.act(*act))
            }
            (Standing::Alongside(act), false) => {
                tr!("nowhere in the same use case or pool {act}", act = self.act(*act))
            }
            (Standing::Mentions(concept), true) => tr!("the model mentions {term}", term = term(concept)),
            (Standing::Mentions(concept), false) => tr!("the model does not mention {term}", term = term(concept)),
            (Standing::Kind { variable, kind }, true) => {
                tr!("{value} counts as {term}", value = value(variable), term = term(kind))
            }
            (Standing::Kind { variable, kind }, false) => {
                tr!("{value} does not count as {term}", value = value(variable), term = term(kind))
            }
            (Standing::Differ(pair), _) => self.comparison(pair, positive),
            (Standing::Fact(at), true) => tr!("{fact}", fact = fact(*at)),
            (Standing::Fact(at), false) => tr!("it is not so that {fact}", fact = fact(*at)),
        }
    }

    /// By the names of the variables, since their values may be the same.
    pub fn comparison(&self, pair: &[String; 2], differ: bool) -> String {
        let [one, other] = pair.each_ref().map(|name| value_in_words(name, &Bindings::new()));
        if differ {
            tr!("{one} and {other} are different people", one, other)
        } else {
            tr!("{one} and {other} are the same person", one, other)
        }
    }

    fn any(&self, acts: &[ActId]) -> String {
        any_of(acts.iter().map(|&act| self.act(act)))
    }

    fn act(&self, act: ActId) -> String {
        match (&self.rule.acts[act], self.dictionary) {
            (Act::Frame(pattern), Some(dictionary)) => dictionary.clause(pattern, self.bindings),
            (Act::Frame(pattern), None) => pattern.to_string(),
            (Act::Step(label), _) => tr!("\"{label}\" is done", label),
            (Act::StepBy { label, performer }, _) => {
                tr!("{performer} does \"{label}\"", performer = value_in_words(performer, self.bindings), label)
            }
            (Act::Statement(concept), _) => {
                tr!("a precondition or a branch states {concept}", concept = term_in_words(&concept.to_string()))
            }
            (Act::Executed(what), _) => what.clause(),
        }
    }

    /// The formula in textbook form, with what its letters stand for. A manual provision has none.
    pub fn ctl(&self) -> Vec<(&'static str, String)> {
        let scope = (self.rule.scope != Formula::Const(true)).then(|| self.rule.scope.clone());
        let norm = match &self.rule.body {
            Body::Manual => return Vec::new(),
            Body::Holds(_, text) => return vec![("CTL", text.clone())],
            Body::Norm(norm) => norm,
        };
        let exceptions = norm.exceptions.iter().map(|exception| !exception.condition.clone());
        let situation = Formula::all(norm.when.iter().cloned().chain(scope).chain(exceptions));
        let (goal, other) = match &norm.demand {
            Demand::Must { .. } => ("AF Q", None),
            Demand::MustFirst => ("once Q", None),
            Demand::MustNot { until: None } => ("AG ¬Q", None),
            Demand::MustNot { until } => ("A[¬Q W R]", until.as_ref()),
            Demand::Forbidden => ("false", None),
            Demand::MustAllow | Demand::May => ("EF Q", None),
            Demand::NeedNot => ("EG ¬Q", None),
        };
        let formula = match (&norm.when, &situation) {
            (Some(_), _) => format!("AG(P → {goal})"),
            (None, Formula::Const(true)) => goal.to_owned(),
            (None, _) => format!("P → {goal}"),
        };
        let letters = [("P", Some(&situation)), ("Q", Some(&norm.acts)), ("R", other)].into_iter();
        let letters =
            letters.filter_map(|(letter, it)| Some((letter, it.filter(|it| !matches!(it, Formula::Const(_)))?)));
        let symbols = |condition| joined(condition, [" ∧ ", " ∨ "], &|atom, positive| self.symbol(atom, positive));
        [("CTL", formula)].into_iter().chain(letters.map(|(letter, condition)| (letter, symbols(condition)))).collect()
    }

    fn symbol(&self, atom: &Proposition, positive: bool) -> String {
        let any = |acts: &[ActId]| match acts.iter().map(|&act| &self.rule.acts[act]).join(" ∨ ") {
            text if acts.len() > 1 => format!("({text})"),
            text => text,
        };
        let text = match atom {
            Proposition::Act(act) => any(&[*act]),
            Proposition::Once { acts, since } if since.is_empty() => format!("once {}", any(acts)),
            Proposition::Once { acts, since } => format!("(once {} since {})", any(acts), any(since)),
            Proposition::Standing(Standing::Anywhere(act)) => format!("anywhere {}", any(&[*act])),
            Proposition::Standing(Standing::Alongside(act)) => format!("alongside {}", any(&[*act])),
            Proposition::Standing(Standing::Mentions(concept)) => format!("(mentions {concept})"),
            Proposition::Standing(Standing::Kind { variable, kind }) => format!("(?{variable} is {kind})"),
            Proposition::Standing(Standing::Differ([one, other])) => format!("(?{one} != ?{other})"),
            Proposition::Standing(Standing::Fact(fact)) => self.regulation.facts[*fact].name.clone(),
        };
        if positive { text } else { format!("¬{text}") }
    }
}

/// A condition without temporal operators, with brackets around what is nested.
fn joined(condition: &Condition, joints: [&str; 2], atom: &dyn Fn(&Proposition, bool) -> String) -> String {
    let nested = |part: &Condition| match joined(part, joints, atom) {
        text if matches!(part, Formula::And(_) | Formula::Or(_)) => format!("({text})"),
        text => text,
    };
    match condition {
        Formula::And(parts) => parts.iter().map(nested).join(joints[0]),
        Formula::Or(parts) => parts.iter().map(nested).join(joints[1]),
        Formula::Const(value) => value.to_string(),
        other => other.atoms().map(|it| atom(it, !matches!(other, Formula::Not(_)))).join(""),
    }
}

/// A sentence as part of another. A word in capitals keeps them, and German quotes the sentence as it is.
fn as_clause(sentence: &str) -> String {
    let mut letters = sentence.trim_end_matches('.').chars();
    let first = letters.next().unwrap_or_default();
    let keeps_case = letters.as_str().starts_with(char::is_uppercase) || Locale::current() == Locale::German;
    (if keeps_case { first.to_string() } else { first.to_lowercase().to_string() }) + letters.as_str()
}
