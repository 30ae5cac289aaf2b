//! From the outcomes of a rule's instances to its verdict.

use itertools::Itertools;

use super::instance::{self, Instance, MOST_BINDINGS, Reading};
use super::template::{Claims, Template, Use};
use super::trial::{Outcome, Trial};
use super::{Subject, explain};
use crate::ctl::{Atom, Formula, Limit, Limits};
use crate::finding::{CheckResult, Finding, Provision, Verdict};
use crate::rules::{Regulation, Rule};

/// A rule that fails at more steps than this shows the ones with the shortest scenarios.
const MOST_FINDINGS: usize = 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Let a loop go on for ever, instead of assuming that it ends.
    pub strict_loops: bool,
    pub limits: Limits,
}

/// One instance of a rule as propositional CTL, under its least favourable matches.
pub struct Specification {
    pub check: String,
    pub bindings: String,
    pub formula: Formula<Atom>,
}

/// What one instance, or one of its triggers, comes to.
type Ruling = (Verdict, Option<Finding>);

pub fn check(subject: &Subject<'_>, regulation: &Regulation, rule: &Rule, options: Options) -> CheckResult {
    let claims = claims(subject, rule, options);
    let undecided = |reason: String| {
        let message = format!("The rule could not be decided: {reason}.");
        vec![(Verdict::Unknown, Some(Finding { message, location: Some(rule.location.clone()), ..Finding::default() }))]
    };
    let rulings = match instance::instances(subject, rule) {
        Some(instances) => {
            let judged = instances.iter().map(|instance| judge(instance, &claims, options.limits));
            judged.flat_map(|rulings| rulings.unwrap_or_else(|limit| undecided(limit.to_string()))).collect()
        }
        None => undecided(format!("its variables can be bound in more than {MOST_BINDINGS} ways")),
    };

    let verdict = rulings.iter().map(|ruling| ruling.0).min().unwrap_or(Verdict::NotTriggered);
    let findings = rulings.into_iter().filter(|ruling| ruling.0 == verdict).filter_map(|ruling| ruling.1);
    let findings = findings.sorted_by_key(|finding| finding.trace.len()).unique_by(|finding| finding.element.clone());
    let findings = findings.take(MOST_FINDINGS).collect();
    let provision = Provision {
        regulation: regulation.title.clone().unwrap_or_else(|| regulation.name.clone()),
        edition: regulation.edition.clone(),
        article: rule.article.clone(),
        modality: rule.modality(),
        summary: rule.summary.clone(),
    };
    CheckResult { check: check_name(regulation, rule), provision: Some(provision), verdict, findings }
}

/// The rule as the checker sees it, for export. Each formula is true if its instance cannot fail.
pub fn specifications(
    subject: &Subject<'_>,
    regulation: &Regulation,
    rule: &Rule,
    options: Options,
) -> Vec<Specification> {
    let (claims, harsh) = (claims(subject, rule, options), Reading { harsh: true, ..Reading::default() });
    let specify = |instance: Instance<'_>| Specification {
        check: check_name(regulation, rule),
        bindings: explain::bindings(&instance),
        formula: !instance.ground(&claims, &harsh).breach,
    };
    instance::instances(subject, rule).into_iter().flatten().map(specify).collect()
}

fn check_name(regulation: &Regulation, rule: &Rule) -> String {
    format!("{}/{}", regulation.name, rule.name)
}

fn claims(subject: &Subject<'_>, rule: &Rule, options: Options) -> Claims<Use> {
    Template { strict_loops: options.strict_loops, waits_for_launch: subject.waits_for_launch() }.claims(rule)
}

fn judge(instance: &Instance<'_>, claims: &Claims<Use>, limits: Limits) -> Result<Vec<Ruling>, Limit> {
    let mut trial = Trial::new(instance, claims, limits);
    let harsh = Reading { harsh: true, ..Reading::default() };
    let mut rulings = Vec::new();
    if trial.failing(&harsh)?.is_some() {
        // Each step that triggers a failure gets its own finding, so that mending one does not uncover the next.
        let steps = instance.trigger_steps(claims);
        let triggers = if steps.len() > 1 { steps.into_iter().map(Some).collect() } else { vec![None] };
        for trigger in triggers {
            rulings.extend(failure(instance, &mut trial, &Reading { trigger, ..Reading::default() })?);
        }
    }
    if rulings.is_empty() {
        let reading = if instance.rule.is_binding() { harsh } else { Reading::default() };
        let verdict = match trial.situation(&reading)? {
            (_, true) => Verdict::Satisfied,
            (true, false) => Verdict::Excepted,
            (false, false) => Verdict::NotTriggered,
        };
        rulings.push((verdict, None));
    }
    Ok(rulings)
}

fn failure(instance: &Instance<'_>, trial: &mut Trial<'_>, reading: &Reading) -> Result<Option<Ruling>, Limit> {
    let is_binding = instance.rule.is_binding();
    let (verdict, scenario, is_open) = match trial.outcome(reading)? {
        Outcome::Fails(scenario) if is_binding => (Verdict::Violation, scenario, false),
        Outcome::Open(scenario) if is_binding => (Verdict::NeedsReview, scenario, true),
        Outcome::Fails(scenario) => (Verdict::NonViolation, scenario, false),
        // Nothing unlawful is at stake, so nobody is asked.
        Outcome::Open(scenario) if trial.situation(reading)?.1 => (Verdict::NonViolation, scenario, true),
        Outcome::Open(_) | Outcome::Holds => return Ok(None),
    };
    let run = trial.witness(&scenario)?;
    let mut finding = explain::finding(instance, &run);
    if is_open {
        let (questions, remarks) = trial.questions(reading, &scenario, &run)?;
        finding.message = format!("Possibly: {}", [&finding.message[..]].into_iter().chain(remarks).join(" "));
        finding.questions = questions.into_iter().filter(|_| is_binding).map(|doubt| doubt.0).collect();
    }
    Ok(Some((verdict, Some(finding))))
}
