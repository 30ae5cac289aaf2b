//! From the outcomes of a rule's instances to its verdict.

use std::fmt::Display;

use itertools::Itertools;

use super::binding::{self, MOST_BINDINGS};
use super::instance::{Instance, Reading};
use super::template::Template;
use super::trial::Trial;
use super::{Subject, breaches, explain, grounds, hint, tally};
use crate::ctl::{Atom, Formula, Limit, Limits};
use crate::finding::{CheckResult, Finding, Provision, Verdict};
use crate::locale::rule_text;
use crate::rules::{Body, Norm, Presumption, Proposition, Regulation, Rule, Standing};

/// A rule that fails at more steps than this shows the first ones.
const MOST_FINDINGS: usize = 20;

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
    pub(super) fn most_findings(self) -> usize {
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
    options: Options,
    exceptions: Vec<String>,
    is_timed: bool,
}

pub fn check(subject: &Subject<'_>, regulation: &Regulation, rule: &Rule, options: Options) -> CheckResult {
    let template = Template::new(rule, subject, options);
    let mut judge = Judge { template, options, exceptions: Vec::new(), is_timed: false };
    let mut rulings: Vec<Ruling> = match binding::bindings(subject, rule) {
        Some(bindings) => {
            let instances = bindings.into_iter().map(|binding| Instance::new(subject, regulation, rule, binding));
            let judged = instances.flat_map(|instance| {
                let open = |limit| vec![postponed(&instance, limit).unwrap_or_else(|| undecided(rule, limit))];
                judge.rulings(&instance).unwrap_or_else(open)
            });
            judged.collect()
        }
        None => {
            vec![undecided(rule, tr!("its variables can be bound in more than {MOST_BINDINGS} ways", MOST_BINDINGS))]
        }
    };
    if rulings.iter().all(|ruling| ruling.0 == Verdict::NotTriggered) {
        rulings.extend(hint::question(subject, regulation, rule).map(|it| (Verdict::NeedsReview, Some(it))));
    }

    let gravest = rulings.iter().map(|ruling| ruling.0).min();
    let verdict = gravest.unwrap_or(Verdict::NotTriggered);
    let (findings, outranked) = tally::findings(rulings, verdict, options.most_findings());
    let is_untimed = !judge.is_timed && matches!(verdict, Verdict::Satisfied | Verdict::NeedsReview);
    let provision = Provision {
        regulation: regulation.title.as_deref().map_or_else(|| regulation.name.clone(), rule_text),
        edition: regulation.edition.as_deref().map(rule_text),
        article: rule.article.clone(),
        modality: rule.modality(),
        summary: rule.summary.as_deref().map(rule_text),
        reading: rule.reading.as_deref().filter(|_| verdict != Verdict::NotTriggered).map(rule_text),
        exceptions: judge.exceptions.into_iter().filter(|_| verdict == Verdict::Excepted).unique().collect(),
        deadline_not_shown: rule.norm().and_then(Norm::deadline).filter(|_| is_untimed).map(|it| it.period.to_string()),
        grounds: grounds::of(subject, regulation, template, verdict, options),
        presumed: gravest.map(|verdict| presumed(regulation, rule, verdict)).unwrap_or_default(),
        outranked,
    };
    CheckResult { check: regulation.check_name(rule), provision: Some(provision), verdict, findings }
}

/// The question whether a rule applies at all, where it was too costly to check it on the chance.
fn postponed(instance: &Instance<'_>, limit: Limit) -> Option<Ruling> {
    let triggers = instance.doubtful_triggers();
    let &(step, doubts) = triggers.first().filter(|_| matches!(limit, Limit::Moves(_)))?;
    let name = instance.subject.machine[step].name();
    let message = tr!("{name} triggers the rule. The model is large, so it is checked once that is certain.", name);
    let finding = explain::Story::new(instance, Vec::new(), None).told(message, Some(step), Vec::new());
    let finding = Finding { is_of_whole_model: true, ..finding };
    Some((Verdict::NeedsReview, Some(explain::as_possible(finding, doubts.to_vec(), [""; 0]))))
}

pub fn undecided(rule: &Rule, reason: impl Display) -> Ruling {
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
            let (name, summary) = (&fact.name, rule_text(&fact.summary));
            let holds = if holds { tr!("true") } else { tr!("false") };
            Some(tr!(
                "{summary} (taken as {holds}; set {name} under [facts.{table}] in abide.toml)",
                summary,
                holds,
                name,
                table = regulation.name
            ))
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
        let template = Template { occurrences: Some(&instance.occurrences), ..self.template };
        let (rule, claims) = (instance.rule, template.claims());
        let mut trial = Trial::new(instance, &claims, self.options.limits);
        let reading = if rule.is_binding() { Reading::harsh() } else { Reading::default() };
        let mut rulings = self.breaches(instance, template, &mut trial)?;
        if !rulings.is_empty() && rule.norm().is_some_and(|norm| norm.remedy.is_some()) {
            let template = Template { remedied: true, ..template };
            let claims = template.claims();
            let unremedied =
                self.breaches(instance, template, &mut Trial::new(instance, &claims, self.options.limits))?;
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
            if Trial::new(instance, &template.lifted_by(exception), self.options.limits).situation(&reading)?.1 {
                self.exceptions.push(citation.citation());
            }
        }
        Ok(vec![(verdict, None)])
    }

    fn breaches<'a>(
        &mut self,
        instance: &Instance<'a>,
        template: Template<'_>,
        trial: &mut Trial<'a>,
    ) -> Result<Vec<Ruling>, Limit> {
        let found = breaches::find(instance, template, trial, self.options)?;
        self.is_timed |= found.is_timed;
        Ok(found.rulings)
    }
}
