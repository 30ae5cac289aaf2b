//! Where one instance of a rule fails.
//!
//! Each step that triggers a failure gets its own finding, so that mending one does not uncover the next.

use super::instance::{Instance, Reading};
use super::template::Template;
use super::trial::{Outcome, Trial};
use super::verdict::{Options, Ruling, undecided};
use super::{deadline, explain, unread};
use crate::ctl::Limit;
use crate::finding::Verdict;
use crate::machine::StepId;

/// What may go into further findings once the verdict is settled. See `Trial::cost`.
const SPARE_COST: usize = 1000;
/// Any step that could not be read may trigger any rule. A few of them make the point.
const MOST_UNREAD: usize = 2;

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
    found: Breaches,
}

pub fn find<'a>(
    instance: &Instance<'a>,
    template: Template<'_>,
    trial: &mut Trial<'a>,
    options: Options,
) -> Result<Breaches, Limit> {
    let (triggers, is_largely_unread) = (trial.triggers(), unread::is_largely_unread(instance.subject));
    let is_cheaper_apart = triggers.iter().map(|trigger| trigger.1).sum::<usize>() < trial.cost(None);
    let can_fail = is_cheaper_apart || is_largely_unread || trial.failing(&Reading::harsh())?.is_some();
    let mut inquiry = Inquiry { instance, template, trial, options, can_fail, spent: 0, found: Breaches::default() };
    let (is_binding, mut asked) = (instance.rule.is_binding(), 0);
    for (trigger, cost) in triggers {
        let (known, failures) = (inquiry.found.rulings.len(), inquiry.count(inquiry.settled()));
        inquiry.spent += cost;
        if failures > 0 && inquiry.has_enough(failures, cost) {
            break;
        }
        let unread = trigger.filter(|&step| !instance.unread_doubts(step).is_empty());
        let examined = match unread {
            Some(_) if asked >= MOST_UNREAD || !is_binding => continue,
            Some(step) if is_largely_unread && !inquiry.trial.is_plainly_kept(trigger) => inquiry.ask_about(step),
            _ => inquiry.examine(trigger, cost),
        };
        asked += usize::from(unread.is_some() && inquiry.found.rulings.len() > known);
        match examined {
            // Running out of time on a further finding does not undo those that are made.
            Err(limit) if inquiry.count(inquiry.settled()) + inquiry.count(Verdict::NeedsReview) > 0 => {
                inquiry.found.rulings.extend(is_binding.then(|| undecided(instance.rule, limit)));
                break;
            }
            other => other?,
        }
    }
    Ok(inquiry.found)
}

impl Inquiry<'_, '_> {
    /// The verdict of a sure failure.
    fn settled(&self) -> Verdict {
        if self.instance.rule.is_binding() { Verdict::Violation } else { Verdict::NonViolation }
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.found.rulings.iter().filter(|ruling| ruling.0 == verdict).count()
    }

    /// Whether further findings are no longer worth their cost.
    fn has_enough(&self, failures: usize, cost: usize) -> bool {
        let is_plenty = cost > 0 && failures >= self.options.most_findings();
        !self.options.all_findings && (self.spent > SPARE_COST || is_plenty)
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
            self.spent += if is_more { cost } else { 0 };
            if is_more && self.found.rulings.len() < self.options.most_findings() && !self.has_enough(0, cost) {
                latest = self.failure(&reading)?;
            }
        }
        Ok(())
    }

    fn failure(&mut self, reading: &Reading) -> Result<Option<Ruling>, Limit> {
        let (instance, settled) = (self.instance, self.settled());
        let is_binding = instance.rule.is_binding();
        let outcome = if self.can_fail { self.trial.outcome(reading)? } else { Outcome::Holds };
        let (verdict, scenario, is_open) = match outcome {
            Outcome::Fails(scenario) => (settled, scenario, false),
            Outcome::Open(scenario) if is_binding => (Verdict::NeedsReview, scenario, true),
            // Nothing unlawful is at stake, so nobody is asked.
            Outcome::Open(scenario) if self.trial.situation(reading)?.1 => (settled, scenario, true),
            Outcome::Open(_) | Outcome::Holds => return Ok(None),
        };
        let run = self.trial.witness(&scenario)?;
        let mut finding = explain::finding(instance, &run);
        if is_open {
            let (questions, remarks) = self.trial.questions(reading, &scenario, &run)?;
            finding = explain::as_possible(finding, questions.into_iter().filter(|_| is_binding), remarks);
        }
        Ok(Some((verdict, Some(finding))))
    }
}
