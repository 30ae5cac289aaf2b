//! Where one instance of a rule fails.
//!
//! Each step that triggers a failure gets its own finding, so that mending one does not uncover the next.

use std::ops::ControlFlow;

use super::instance::{Instance, Reading};
use super::template::Template;
use super::trial::{Outcome, Trial};
use super::verdict::{Options, Ruling, undecided};
use super::{deadline, explain, particulars, unread};
use crate::ctl::Limit;
use crate::finding::Verdict;
use crate::machine::StepId;

/// What may go into further findings once the verdict is settled. See `Trial::cost`.
const SPARE_COST: usize = 1000;
/// Any step that could not be read may trigger any rule. A few of them make the point.
const MOST_UNREAD: usize = 2;
const SMALLEST_BATCH: usize = 8;

#[derive(Default)]
pub struct Breaches {
    pub rulings: Vec<Ruling>,
    /// Whether the model states a time between a trigger and the act.
    pub is_timed: bool,
}

struct Inquiry<'i, 'a> {
    instance: &'i Instance<'a>,
    template: Template<'i>,
    trial: &'i mut Trial<'a>,
    options: Options,
    /// False once it is known that only a deadline can be missed.
    can_fail: bool,
    spent: usize,
    /// How many unread steps have a finding.
    asked: usize,
    found: Breaches,
}

pub fn find<'a>(
    instance: &Instance<'a>,
    template: Template<'_>,
    trial: &mut Trial<'a>,
    options: Options,
) -> Result<Breaches, Limit> {
    let (triggers, is_largely_unread) = (trial.triggers(), unread::is_largely_unread(instance.subject));
    let fails = |trial: &mut Trial<'a>| Ok(trial.failing(&Reading::harsh())?.is_some());
    let can_fail = is_largely_unread || trial.at_once(&triggers, fails)?.unwrap_or(true);
    let mut inquiry =
        Inquiry { instance, template, trial, options, can_fail, spent: 0, asked: 0, found: Breaches::default() };
    for batch in triggers.chunks(triggers.len().isqrt().max(SMALLEST_BATCH)) {
        match inquiry.go_through(batch, can_fail && !is_largely_unread && batch.len() < triggers.len()) {
            Ok(ControlFlow::Continue(())) => inquiry.can_fail = can_fail,
            Ok(ControlFlow::Break(())) => break,
            // Running out of time on a further finding does not undo those that are made.
            Err(limit) if inquiry.count(inquiry.settled()) + inquiry.count(Verdict::NeedsReview) > 0 => {
                inquiry.found.rulings.extend(instance.rule.is_binding().then(|| undecided(instance.rule, limit)));
                break;
            }
            Err(limit) => return Err(limit),
        }
    }
    Ok(inquiry.found)
}

impl Inquiry<'_, '_> {
    /// With `sifts`, one check of the whole batch may spare those of its triggers.
    fn go_through(&mut self, batch: &[(Option<StepId>, usize)], sifts: bool) -> Result<ControlFlow<()>, Limit> {
        let instance = self.instance;
        if sifts && let (Some(&(Some(first), 0)), Some(&(Some(last), 0))) = (batch.first(), batch.last()) {
            self.can_fail = self.is_worth_examining(&Reading { span: Some(first..=last), ..Reading::default() })?;
        }
        for &(trigger, cost) in batch {
            let (known, failures) = (self.found.rulings.len(), self.count(self.settled()));
            self.spend(cost);
            if failures > 0 && self.has_enough(failures) {
                return Ok(ControlFlow::Break(()));
            }
            let unread = trigger.filter(|&step| !instance.unread_doubts(step).is_empty());
            match unread {
                Some(_) if self.asked >= MOST_UNREAD && !self.options.all_findings => continue,
                Some(_) if !instance.rule.is_binding() => continue,
                Some(step) if unread::is_largely_unread(instance.subject) && !self.trial.is_plainly_kept(trigger) => {
                    self.ask_about(step)?;
                }
                _ => self.examine(trigger, cost)?,
            }
            self.asked += usize::from(unread.is_some() && self.found.rulings.len() > known);
            if trigger.is_some() {
                self.trial.forget();
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Once there are as many questions as are shown, only a sure failure is news.
    fn is_sated(&self) -> bool {
        self.count(Verdict::NeedsReview) >= self.options.most_findings()
    }

    fn is_worth_examining(&mut self, reading: &Reading) -> Result<bool, Limit> {
        Ok(if self.is_sated() { self.trial.sure_failure(reading)? } else { self.trial.failing(reading)? }.is_some())
    }

    fn spend(&mut self, cost: usize) {
        self.spent += if self.trial.is_quick_to_fail() { 0 } else { cost };
    }

    /// The verdict of a sure failure.
    fn settled(&self) -> Verdict {
        if self.instance.rule.is_binding() { Verdict::Violation } else { Verdict::NonViolation }
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.found.rulings.iter().filter(|ruling| ruling.0 == verdict).count()
    }

    /// Whether further findings are no longer worth their cost.
    fn has_enough(&self, failures: usize) -> bool {
        !self.options.all_findings && (self.spent > SPARE_COST || failures >= self.options.most_findings())
    }

    fn ask_about(&mut self, step: StepId) -> Result<(), Limit> {
        let question = unread::question(self.instance, step, self.options.limits)?;
        self.found.rulings.extend(question.map(|finding| (Verdict::NeedsReview, Some(finding))));
        Ok(())
    }

    fn examine(&mut self, trigger: Option<StepId>, cost: usize) -> Result<(), Limit> {
        let mut reading = Reading { trigger, ..Reading::default() };
        let mut latest = self.failure(&reading)?;
        if let Some(watch) = self.template.watch().filter(|_| !matches!(latest, Some((Verdict::Violation, _)))) {
            let timed = deadline::check(self.instance, &watch, &reading, self.options.limits)?;
            self.found.is_timed |= timed.is_shown;
            self.found.rulings.extend(timed.ruling);
        }
        // One trigger can be followed by several forbidden steps, and a run shows only the first.
        while let Some(ruling) = latest.take() {
            let is_more = matches!(&ruling, (Verdict::Violation, Some(it)) if self.instance.spare(it, &mut reading));
            self.found.rulings.push(ruling);
            self.spend(if is_more { cost } else { 0 });
            if is_more && self.found.rulings.len() < self.options.most_findings() && !self.has_enough(0) {
                latest = self.failure(&reading)?;
            }
        }
        Ok(())
    }

    fn failure(&mut self, reading: &Reading) -> Result<Option<Ruling>, Limit> {
        let (instance, settled) = (self.instance, self.settled());
        let is_binding = instance.rule.is_binding();
        let can_fail = self.can_fail && (!self.is_sated() || self.is_worth_examining(reading)?);
        let outcome = if can_fail { self.trial.outcome(reading)? } else { Outcome::Holds };
        let (verdict, scenario, is_open) = match outcome {
            Outcome::Fails(scenario) => (settled, scenario, false),
            Outcome::Open(scenario) if is_binding => (Verdict::NeedsReview, scenario, true),
            // Nothing unlawful is at stake, so nobody is asked.
            Outcome::Open(scenario) if self.trial.situation(reading)?.1 => (settled, scenario, true),
            Outcome::Open(_) | Outcome::Holds => return Ok(None),
        };
        let run = self.trial.witness(&scenario)?;
        let mut finding = explain::finding(instance, &run);
        match particulars::unmet(instance, self.template, reading, self.options.limits) {
            Some(unmet) => finding.particulars.extend(unmet),
            None => finding.is_of_whole_model = true,
        }
        if is_open {
            let (questions, remarks) = self.trial.questions(reading, &scenario, &run)?;
            finding = explain::as_possible(finding, questions.into_iter().filter(|_| is_binding), remarks);
        }
        Ok(Some((verdict, Some(finding))))
    }
}
