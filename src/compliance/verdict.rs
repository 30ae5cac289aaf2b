//! From the outcomes of a rule's instances to its verdict.

use std::fmt::Display;

use itertools::Itertools;

use super::binding::{self, MOST_BINDINGS};
use super::instance::{Instance, Reading};
use super::template::Template;
use super::trial::{Outcome, Trial};
use super::{Subject, deadline, explain, grounds, tally};
use crate::ctl::{Atom, Formula, Limit, Limits};
use crate::finding::{CheckResult, Finding, Provision, Verdict};
use crate::rules::{Body, Norm, Presumption, Proposition, Regulation, Rule, Standing};

/// A rule that fails at more steps than this shows the ones with the shortest scenarios.
const MOST_FINDINGS: usize = 20;
/// What may go into further findings once the verdict is settled. See `Trial::cost`.
const SPARE_COST: usize = 1000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Let a loop go on for ever, instead of assuming that it ends.
    pub strict_loops: bool,
    pub limits: Limits,
    /// Report every step at which a rule fails. Otherwise, mending one finding can bring up another.
    pub all_findings: bool,
    /// Also find out why each rule holds, and how the tokens of each failing run move.
    pub evidence: bool,
}

impl Options {
    fn most_findings(self) -> usize {
        if self.all_findings { usize::MAX } else { MOST_FINDINGS }
    }
}

/// One instance of a rule as propositional CTL, under its least favourable matches.
pub struct Specification {
    pub check: String,
    /// Its bindings, and what of the rule the formula leaves out.
    pub remark: String,
    pub formula: Formula<Atom>,
}

/// What one instance, or one of its triggers, comes to.
pub type Ruling = (Verdict, Option<Finding>);

/// Judges the instances of one rule, and keeps what the report says beside the verdict.
struct Judge<'a> {
    template: Template<'a>,
    limits: Limits,
    most_findings: usize,
    exceptions: Vec<String>,
    is_timed: bool,
}

pub fn check(subject: &Subject<'_>, regulation: &Regulation, rule: &Rule, options: Options) -> CheckResult {
    let template = Template::new(rule, subject, options);
    let mut judge = Judge {
        template,
        limits: options.limits,
        most_findings: options.most_findings(),
        exceptions: Vec::new(),
        is_timed: false,
    };
    let rulings: Vec<Ruling> = match binding::bindings(subject, rule) {
        Some(bindings) => {
            let judged =
                bindings.into_iter().map(|binding| judge.rulings(&Instance::new(subject, regulation, rule, binding)));
            judged.flat_map(|rulings| rulings.unwrap_or_else(|limit| vec![undecided(rule, limit)])).collect()
        }
        None => {
            vec![undecided(rule, tr!("its variables can be bound in more than {MOST_BINDINGS} ways", MOST_BINDINGS))]
        }
    };

    let gravest = rulings.iter().map(|ruling| ruling.0).min();
    let verdict = gravest.unwrap_or(Verdict::NotTriggered);
    let (findings, outranked) = tally::findings(rulings, verdict, options.most_findings());
    let is_untimed = !judge.is_timed && matches!(verdict, Verdict::Satisfied | Verdict::NeedsReview);
    let provision = Provision {
        regulation: regulation.title.clone().unwrap_or_else(|| regulation.name.clone()),
        edition: regulation.edition.clone(),
        article: rule.article.clone(),
        modality: rule.modality(),
        summary: rule.summary.clone(),
        reading: rule.reading.clone(),
        exceptions: judge.exceptions.into_iter().filter(|_| verdict == Verdict::Excepted).unique().collect(),
        deadline_not_shown: rule.norm().and_then(Norm::deadline).filter(|_| is_untimed).map(|it| it.period.to_string()),
        grounds: grounds::of(subject, regulation, template, verdict, options),
        presumed: gravest.map(|verdict| presumed(regulation, rule, verdict)).unwrap_or_default(),
        outranked,
    };
    CheckResult { check: regulation.check_name(rule), provision: Some(provision), verdict, findings }
}

fn undecided(rule: &Rule, reason: impl Display) -> Ruling {
    let message = tr!("The rule could not be decided: {reason}.", reason);
    (Verdict::Unknown, Some(Finding { message, location: Some(rule.location.clone()), ..Finding::default() }))
}

/// The facts without a setting that may have decided the verdict.
fn presumed(regulation: &Regulation, rule: &Rule, verdict: Verdict) -> Vec<String> {
    let narrowing = rule.norm().into_iter().flat_map(|norm| &norm.when).chain([&rule.scope]);
    let narrowing = narrowing.map(|condition| rule.with_showings(condition)).collect_vec();
    let could_matter = |fact: usize, holds: bool| match verdict {
        Verdict::Satisfied | Verdict::Excepted => holds,
        Verdict::NotTriggered => {
            narrowing.iter().flat_map(Formula::atoms).contains(&Proposition::Standing(Standing::Fact(fact)))
        }
        _ => true,
    };
    let facts =
        rule.shown.iter().map(|&(at, _)| (at, &regulation.facts[at])).filter(|(_, fact)| fact.setting.is_none());
    let said = facts.filter_map(|(at, fact)| match fact.presumption {
        Presumption::Assume(holds) if could_matter(at, holds) => {
            let (name, summary) = (&fact.name, &fact.summary);
            Some(format!("{summary} (taken as {holds}; set {name} under [facts.{}] in abide.toml)", regulation.name))
        }
        _ => None,
    });
    said.collect()
}

/// The rule as the checker sees it, for export. Each formula is true if its instance cannot fail without remedy.
pub fn specifications(
    subject: &Subject<'_>,
    regulation: &Regulation,
    rule: &Rule,
    options: Options,
) -> Vec<Specification> {
    let breach = Template { remedied: true, ..Template::new(rule, subject, options) }.claims().breach;
    let deadline =
        rule.norm().and_then(Norm::deadline).map(|it| format!("(the deadline of {} is left out)", it.period));
    let specify = |values: String, formula| Specification {
        check: regulation.check_name(rule),
        remark: [values].iter().chain(&deadline).join(" ").trim().to_owned(),
        formula,
    };
    let instances = match binding::bindings(subject, rule) {
        _ if matches!(rule.body, Body::Manual) => return Vec::new(),
        None => return vec![specify("(left out: too many bindings)".to_owned(), Formula::Const(false))],
        Some(all) if all.is_empty() => return vec![specify("(never triggered)".to_owned(), Formula::Const(true))],
        Some(all) => all.into_iter().map(|binding| Instance::new(subject, regulation, rule, binding)),
    };
    let values =
        |it: &Instance<'_>| it.binding.values.iter().map(|(name, value)| format!("?{name} = {}", value.0)).join(", ");
    instances.map(|instance| specify(values(&instance), !instance.ground(&breach, &Reading::harsh()))).collect()
}

impl Judge<'_> {
    fn rulings(&mut self, instance: &Instance<'_>) -> Result<Vec<Ruling>, Limit> {
        let (rule, claims) = (instance.rule, self.template.claims());
        let mut trial = Trial::new(instance, &claims, self.limits);
        let reading = if rule.is_binding() { Reading::harsh() } else { Reading::default() };
        let mut rulings = self.breaches(instance, self.template, &mut trial)?;
        if !rulings.is_empty() && rule.norm().is_some_and(|norm| norm.remedy.is_some()) {
            let template = Template { remedied: true, ..self.template };
            let claims = template.claims();
            let unremedied = self.breaches(instance, template, &mut Trial::new(instance, &claims, self.limits))?;
            let compensated = |(_, finding): Ruling| {
                (Verdict::Compensated, finding.map(|it| explain::with_remedy(instance, it, true)))
            };
            let lacking =
                |(verdict, finding): Ruling| (verdict, finding.map(|it| explain::with_remedy(instance, it, false)));
            rulings = rulings.into_iter().map(compensated).chain(unremedied.into_iter().map(lacking)).collect();
        }
        if !rulings.is_empty() {
            return Ok(rulings);
        }
        let verdict = match trial.situation(&reading)? {
            (_, true) if matches!(rule.body, Body::Manual) => Verdict::Manual,
            (_, true) => Verdict::Satisfied,
            (true, false) => Verdict::Excepted,
            (false, false) => Verdict::NotTriggered,
        };
        for exception in rule.norm().iter().flat_map(|norm| &norm.exceptions).filter(|_| verdict == Verdict::Excepted) {
            let Some(citation) = &exception.citation else { continue };
            if Trial::new(instance, &self.template.lifted_by(exception), self.limits).situation(&reading)?.1 {
                self.exceptions.push(citation.citation());
            }
        }
        Ok(vec![(verdict, None)])
    }

    fn breaches(
        &mut self,
        instance: &Instance<'_>,
        template: Template<'_>,
        trial: &mut Trial<'_>,
    ) -> Result<Vec<Ruling>, Limit> {
        // Each step that triggers a failure gets its own finding, so that mending one does not uncover the next.
        let (triggers, whole) = (trial.triggers(), trial.cost(None));
        let is_cheaper_apart = triggers.iter().map(|trigger| trigger.1).sum::<usize>() < whole;
        let can_fail = is_cheaper_apart || trial.failing(&Reading::harsh())?.is_some();
        let (mut rulings, mut spent) = (Vec::<Ruling>::new(), 0);
        for (trigger, cost) in triggers {
            let settled = if instance.rule.is_binding() { Verdict::Violation } else { Verdict::NonViolation };
            let failures = rulings.iter().filter(|ruling| ruling.0 == settled).count();
            spent += cost;
            if failures > 0 && self.has_enough(failures, cost, spent) {
                break;
            }
            let mut reading = Reading { trigger, ..Reading::default() };
            let ruling = match can_fail.then(|| failure(instance, trial, &reading)).transpose() {
                // Running out of time on a further finding does not undo those that are made.
                Err(limit) if failures > 0 || rulings.iter().any(|ruling| ruling.0 == Verdict::NeedsReview) => {
                    rulings.extend(instance.rule.is_binding().then(|| undecided(instance.rule, limit)));
                    break;
                }
                ruling => ruling?.flatten(),
            };
            if let Some(watch) = template.watch().filter(|_| !matches!(ruling, Some((Verdict::Violation, _)))) {
                let timed = deadline::check(instance, &watch, &reading, self.limits)?;
                self.is_timed |= timed.is_shown;
                rulings.extend(timed.ruling);
            }
            // One trigger can be followed by several forbidden steps, and a run shows only the first.
            let mut latest = ruling;
            while let Some(ruling) = latest.take() {
                let is_more = matches!(&ruling, (Verdict::Violation, Some(it)) if instance.spare(it, &mut reading));
                rulings.push(ruling);
                if is_more && rulings.len() < self.most_findings && !self.has_enough(0, cost, spent + cost) {
                    spent += cost;
                    latest = failure(instance, trial, &reading).unwrap_or_else(|it| Some(undecided(instance.rule, it)));
                }
            }
        }
        Ok(rulings)
    }

    /// Whether further findings are no longer worth their cost.
    fn has_enough(&self, failures: usize, cost: usize, spent: usize) -> bool {
        self.most_findings < usize::MAX && (spent > SPARE_COST || (cost > 0 && failures >= self.most_findings))
    }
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
        finding = explain::as_possible(finding, questions.into_iter().filter(|_| is_binding), remarks);
    }
    Ok(Some((verdict, Some(finding))))
}
