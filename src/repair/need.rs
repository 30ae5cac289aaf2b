//! What a violated rule lacks, and where the model already does that. Only this file knows the form of rules.

use itertools::Itertools;

use crate::analysis::{Analysis, rules_of};
use crate::compliance::{self, Subject};
use crate::ctl::Formula;
use crate::finding::{Evidence, Finding, capitalised};
use crate::model::{Built, Model};
use crate::rules::{Act, ActId, Condition, Demand, Norm, Proposition, Regulation, Rule};
use crate::terms::{Entity, Phrasing};

/// How many ways to meet one rule are tried.
const MOST_WAYS: usize = 6;

pub struct Need {
    pub timing: Timing,
    /// Each is a list of steps that would do.
    pub ways: Vec<Vec<NewStep>>,
    /// The steps that do what is needed, but not in this run or not in time.
    pub performers: Vec<Evidence>,
    /// The steps that other rules demand because of the culprit. A run that skips it should skip them too.
    pub sequels: Vec<Evidence>,
    /// What is needed is up to a person, as consent is. Where a run goes without it, no new step can make up for that.
    pub is_voluntary: bool,
}

/// When the missing act is due, as seen from the culprit of the finding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// A run that avoids the culprit needs nothing.
    Before,
    After,
    /// It only has to be possible.
    Offered,
}

#[derive(Clone, PartialEq, Eq)]
pub enum NewStep {
    Phrased(Phrasing),
    /// The rule, or another step, gives the very words.
    Verbatim(String),
}

/// The parts of a rule that matter here.
struct Demanded<'r> {
    timing: Timing,
    /// Any one of them would do.
    conditions: Vec<&'r Condition>,
    /// The person has said no, so that only they can lift the rule.
    follows_refusal: bool,
}

fn demanded(rule: &Rule) -> Option<Demanded<'_>> {
    let Norm { demand, acts, exceptions, .. } = rule.norm()?;
    let (timing, conditions) = match demand {
        Demand::Must { deadline } => {
            let notice = deadline.iter().filter_map(|it| it.extension.as_ref()).map(|(_, notice)| notice);
            (Timing::After, notice.chain([acts]).collect())
        }
        Demand::MustFirst => (Timing::Before, vec![acts]),
        Demand::MustNot { until } => (Timing::Before, until.iter().collect()),
        Demand::Forbidden => (Timing::Before, exceptions.iter().map(|it| &it.condition).collect()),
        Demand::MustAllow => (Timing::Offered, vec![acts]),
        Demand::May | Demand::NeedNot => return None,
    };
    Some(Demanded { timing, conditions, follows_refusal: matches!(demand, Demand::MustNot { .. }) })
}

impl Need {
    pub fn of(analysis: &Analysis, check: &str, finding: &Finding, model: &Model, all: &[Model]) -> Option<Self> {
        let (regulation, rule) = analysis.rule(check)?;
        let Demanded { timing, conditions, follows_refusal } = demanded(rule)?;
        let Built { machine, cast, .. } = analysis.build(model, &Model::callees(all)).ok()?;
        let mut readings = analysis.readings(&machine, &cast, false).ok()?.into_iter();
        let (group, understanding) = readings.find(|(group, _)| group.iter().any(|it| it.name == regulation.name))?;
        let subject = Subject::new(&understanding);
        let near = subject.machine.steps.iter().position(|step| Some(&step.element) == finding.element.as_ref())?;
        let bindings = finding.bindings.iter().map(|(name, value)| (name.clone(), Entity(value.clone()))).collect();
        let new_step = |&act: &ActId| match &rule.acts[act] {
            Act::Frame(pattern) => {
                Some(NewStep::Phrased(understanding.meaning.as_ref()?.phrasing(pattern, &bindings, near)?))
            }
            other => Some(NewStep::Verbatim(other.label()?.to_owned())),
        };
        let ways = conditions.iter().flat_map(|condition| ways_to(condition)).filter(|way| !way.is_empty());
        let mut ways =
            ways.filter_map(|way| way.iter().map(new_step).collect::<Option<Vec<_>>>()).take(MOST_WAYS).collect_vec();
        // The model may lack only one of several acts.
        let parts = ways
            .iter()
            .filter(|way| way.len() > 1)
            .flatten()
            .map(|step| vec![step.clone()])
            .take(MOST_WAYS)
            .collect_vec();
        ways.splice(..0, parts);

        let performers = performers(&subject, regulation, rule, &conditions).1;
        let is_voluntary =
            |way: &Vec<NewStep>| way.iter().any(|it| matches!(it, NewStep::Phrased(it) if it.is_voluntary));
        let is_wholly_voluntary = timing != Timing::Offered && ways.first().is_none_or(is_voluntary);
        if timing != Timing::Offered && (follows_refusal || !performers.is_empty()) {
            ways.retain(|way| !is_voluntary(way));
        }
        let copies = performers.iter().filter(|it| it.certain && !is_wholly_voluntary && timing != Timing::Offered);
        ways.extend(copies.take(2).map(|it| vec![NewStep::Verbatim(it.label.clone())]));

        let sequels = rules_of(group).filter_map(|(regulation, other)| {
            let duty = demanded(other).filter(|it| it.timing == Timing::After)?;
            let (triggers, duties) = self::performers(&subject, regulation, other, &duty.conditions);
            triggers.iter().any(|it| Some(&it.element) == finding.element.as_ref()).then_some(duties)
        });
        Some(Self { timing, ways, performers, sequels: sequels.flatten().collect(), is_voluntary: is_wholly_voluntary })
    }
}

/// The steps that perform the other acts of the rule, and those that perform the acts of `conditions`.
fn performers(
    subject: &Subject<'_>,
    regulation: &Regulation,
    rule: &Rule,
    conditions: &[&Condition],
) -> (Vec<Evidence>, Vec<Evidence>) {
    let acts = conditions.iter().flat_map(|condition| condition.atoms()).flat_map(Proposition::acts);
    let written = acts.map(|&act| rule.acts[act].to_string()).collect_vec();
    compliance::performers(subject, regulation, rule).into_iter().partition(|it| !written.contains(&it.act))
}

/// The sets of acts that make a condition true. What is not an act is taken to hold.
fn ways_to(condition: &Condition) -> Vec<Vec<ActId>> {
    match condition {
        Formula::Atom(atom) if !atom.acts().is_empty() => atom.acts().iter().map(|&act| vec![act]).collect(),
        Formula::Or(parts) => parts.iter().flat_map(ways_to).collect(),
        Formula::And(parts) => {
            parts.iter().map(ways_to).multi_cartesian_product().map(|ways| ways.concat()).take(MOST_WAYS).collect()
        }
        _ => vec![Vec::new()],
    }
}

impl NewStep {
    /// As a step of a use case, without a full stop.
    pub fn sentence(&self, is_optional: bool) -> String {
        match self {
            Self::Phrased(it) if is_optional => capitalised(&format!("{} may {}", it.actor, it.command)),
            Self::Phrased(it) => capitalised(&format!("{} {}", it.actor, it.predicate)),
            Self::Verbatim(words) => words.trim_end_matches('.').to_owned(),
        }
    }

    /// As the label of a task. Its lane says who acts, unless that is a person outside.
    pub fn label(&self) -> String {
        match self {
            Self::Phrased(it) if !it.is_voluntary => capitalised(&it.command.replace(" the ", " ")),
            _ => self.sentence(false),
        }
    }
}
