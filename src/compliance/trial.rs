//! Decides one instance of a rule under every reading that the model leaves open.
//!
//! Four things can be open: whether a step matches an act, how a flow goes on, whether use cases overlap,
//! and whether an outside party does its part. The rule can fail if it does under some choice of these,
//! and surely fails if it does under all.

use std::time::Duration;

use itertools::Itertools;

use super::bystanders::bystanders;
use super::examiner::Examiner;
use super::extent::{self, FEW_LAUNCHES};
use super::instance::{Instance, Reading};
use super::memory::Manner;
use super::template::{Claims, Use};
use crate::ctl::{Atom, Formula, Instants, Limit, Limits, Run};
use crate::machine::{Cone, Focus, StepId};
use crate::terms::Doubt;

/// Each doubt that is used both ways doubles the work.
const MOST_SPLITS: usize = 4;
/// Finding the decisive questions takes one check for each candidate.
const MOST_CANDIDATES: usize = 12;
/// A rule that may not apply at all is not worth the seconds that BDDs take on a longer slice. The user is asked first.
const MOST_MOVES_IN_DOUBT: usize = 200;
/// How long many use cases are checked together, before each trigger is checked on its own.
const BRIEF: Duration = Duration::from_millis(100);

pub struct Trial<'a> {
    instance: &'a Instance<'a>,
    claims: &'a Claims,
    examiner: Examiner<'a>,
}

/// One way to settle all that is open.
#[derive(Clone)]
pub struct Scenario {
    reading: Reading,
    manner: Manner,
}

pub enum Outcome {
    Holds,
    Fails(Scenario),
    /// It fails in this scenario, and may hold in another.
    Open(Scenario),
}

impl<'a> Trial<'a> {
    pub fn new(instance: &'a Instance<'a>, claims: &'a Claims, limits: Limits) -> Self {
        let is_doubtful = instance.rule.is_binding() && !instance.doubtful_triggers().is_empty();
        let limits = Limits { moves: if is_doubtful { MOST_MOVES_IN_DOUBT } else { limits.moves }, ..limits };
        Self { instance, claims, examiner: Examiner::new(instance.subject, limits) }
    }

    /// What it costs to check one trigger, or all at once: the square of the number of use cases involved.
    pub fn cost(&self, trigger: Option<StepId>) -> usize {
        let subject = self.instance.subject;
        if subject.launches.len() <= FEW_LAUNCHES {
            return 0;
        }
        let Claims { breach, applies, .. } = self.claims;
        let claim = self.instance.ground(&breach.clone().or(applies.clone()), &Reading { trigger, ..Reading::harsh() });
        (subject.launches.len() - bystanders(subject, subject.concurrent(), &claim).len()).pow(2)
    }

    /// Whether a failure can be shown without checking all the use cases that `cost` counts.
    pub fn is_quick_to_fail(&self) -> bool {
        extent::is_about_one_run(&self.claims.breach)
    }

    /// Asks about all the triggers at once. `None` where it is better to take them one by one.
    pub fn at_once<T>(
        &mut self,
        triggers: &[(Option<StepId>, usize)],
        ask: impl FnOnce(&mut Self) -> Result<T, Limit>,
    ) -> Result<Option<T>, Limit> {
        let (limits, together) = (self.examiner.limits, self.cost(None));
        if together == 0 || triggers.len() == 1 {
            return ask(self).map(Some);
        }
        if triggers.iter().map(|trigger| trigger.1).sum::<usize>() < together {
            return Ok(None);
        }
        self.examiner.limits = Limits { time: limits.time.min(BRIEF), ..limits }.starting_now();
        let answer = ask(self).ok();
        self.examiner.limits = limits;
        self.examiner.forget();
        Ok(answer)
    }

    /// Frees what was built for the triggers so far.
    pub fn forget(&mut self) {
        self.examiner.forget();
    }

    /// The steps that trigger the rule with their costs, cheapest first. `None` stands for the only one.
    pub fn triggers(&self) -> Vec<(Option<StepId>, usize)> {
        let steps = self.instance.trigger_steps();
        let triggers = if steps.len() > 1 { steps.into_iter().map(Some).collect() } else { vec![None] };
        triggers.into_iter().map(|trigger| (trigger, self.cost(trigger))).sorted_by_key(|trigger| trigger.1).collect()
    }

    /// Whether the situation can occur, and whether it can without its exception.
    pub fn situation(&mut self, reading: &Reading) -> Result<(bool, bool), Limit> {
        if reading.trigger.is_some() || self.cost(None) == 0 {
            return self.situation_at(reading);
        }
        let (triggers, mut occurs) = (self.triggers(), false);
        if let Some(found) = self.at_once(&triggers, |trial| trial.situation_at(reading))? {
            return Ok(found);
        }
        for (trigger, _) in triggers {
            match self.situation_at(&Reading { trigger, ..reading.clone() })? {
                (_, true) => return Ok((true, true)),
                (here, false) => occurs |= here,
            }
            self.forget();
        }
        Ok((occurs, false))
    }

    fn situation_at(&mut self, reading: &Reading) -> Result<(bool, bool), Limit> {
        let scenario = Scenario { reading: reading.clone(), manner: Manner::ASSUMED };
        let applies = self.settle(&scenario, &self.claims.applies)?.is_some();
        Ok((applies || self.settle(&scenario, &self.claims.occurs)?.is_some(), applies))
    }

    /// Whether a claim of the form `EF ...` is true, with the flows as they are assumed to go.
    pub fn is_possible(&mut self, claim: Formula<Atom>) -> Result<bool, Limit> {
        self.examiner.holds(&claim, Manner::ASSUMED)
    }

    pub fn outcome(&mut self, reading: &Reading) -> Result<Outcome, Limit> {
        let Some(failing) = self.failing(reading)? else { return Ok(Outcome::Holds) };
        if let Some(sure) = self.sure_failure(reading)? {
            return Ok(Outcome::Fails(sure));
        }
        // The bounds read each use of a doubt on its own. A person's answer would count for all of them.
        let [for_it, against_it] = self.instance.doubts(&self.claims.breach, reading);
        // That an unread step does something does not make it every act at once.
        let both_ways = for_it.into_iter().find(|it| against_it.contains(it) && !self.instance.is_about_unread(it));
        let Some(doubt) = both_ways.filter(|_| reading.supposed.len() < MOST_SPLITS) else {
            return Ok(Outcome::Open(failing));
        };
        Ok(match (self.outcome(&suppose(reading, &doubt, true))?, self.outcome(&suppose(reading, &doubt, false))?) {
            (Outcome::Holds, Outcome::Holds) => Outcome::Holds,
            (Outcome::Fails(sure), Outcome::Fails(_)) => Outcome::Fails(sure),
            (Outcome::Fails(failing) | Outcome::Open(failing), _)
            | (_, Outcome::Fails(failing) | Outcome::Open(failing)) => Outcome::Open(failing),
        })
    }

    /// Whether the rule holds under any reading, whatever the order of the steps.
    pub fn is_plainly_kept(&self, trigger: Option<StepId>) -> bool {
        self.instance.ground(&self.claims.breach, &Reading { trigger, ..Reading::harsh() }) == Formula::Const(false)
    }

    /// A scenario in which the rule fails, if there is one.
    pub fn failing(&mut self, reading: &Reading) -> Result<Option<Scenario>, Limit> {
        let reading = Reading { harsh: true, ..reading.clone() };
        for manner in self.manners(false, &[Some(true), Some(false), None]) {
            let scenario = Scenario { reading: reading.clone(), manner };
            if self.fails(&scenario)? {
                let in_turn = scenario.with(Manner { serial: true, ..manner });
                return Ok(Some(if self.fails(&in_turn)? { in_turn } else { scenario }));
            }
        }
        Ok(None)
    }

    /// The plainest scenario, if the rule fails in all the favourable ones.
    pub fn sure_failure(&mut self, reading: &Reading) -> Result<Option<Scenario>, Limit> {
        let reading = Reading { harsh: false, ..reading.clone() };
        let mut scenario = None;
        for manner in self.manners(true, &[Some(false), Some(true)]) {
            if !self.fails(scenario.insert(Scenario { reading: reading.clone(), manner }))? {
                return Ok(None);
            }
        }
        Ok(scenario)
    }

    /// Those of these manners that make a difference to the model.
    fn manners(&self, serial: bool, flows: &[Option<bool>]) -> Vec<Manner> {
        let subject = self.instance.subject;
        let flows = if subject.readings.is_empty() { &[Some(true)] } else { flows };
        let reliance = [false, true].into_iter().filter(|&relies| subject.waits_for_outside || !relies);
        let manner = |(&flows, relies_on_outside)| Manner { serial, flows, relies_on_outside };
        flows.iter().cartesian_product(reliance).map(manner).collect()
    }

    pub fn witness(&mut self, scenario: &Scenario) -> Result<Run, Limit> {
        let breach = self.settle(scenario, &self.claims.breach)?.ok_or(Limit::Witness)?;
        self.examiner.witness(&breach, scenario.manner)?.ok_or(Limit::Witness)
    }

    /// What to ask a person about a failure that is open, the most decisive first. The second list holds
    /// what cannot be answered but only mended in the model.
    pub fn questions(
        &mut self,
        reading: &Reading,
        failing: &Scenario,
        run: &Run,
    ) -> Result<(Vec<Doubt>, Vec<String>), Limit> {
        let subject = self.instance.subject;
        let (manner, mut decisive) = (failing.manner, Vec::new());
        // Nothing else is worth asking until the step that triggers the rule has been read.
        if let Some(doubts @ [_, ..]) = reading.trigger.map(|step| self.instance.unread_doubts(step)) {
            return Ok((doubts.to_vec(), Vec::new()));
        }
        let [for_it, against_it] = self.instance.doubts(&self.claims.breach, reading);
        let candidates = for_it.iter().map(|doubt| (doubt, false)).chain(against_it.iter().map(|doubt| (doubt, true)));
        for (doubt, relief) in candidates.take(MOST_CANDIDATES) {
            let relieved = Scenario { reading: suppose(&failing.reading, doubt, relief), manner };
            decisive.extend((!self.fails(&relieved)?).then(|| doubt.clone()));
        }
        let lenient = Scenario { reading: Reading { harsh: false, ..reading.clone() }, manner };
        if decisive.is_empty() && !self.fails(&lenient)? {
            decisive.extend(for_it.into_iter().chain(against_it));
        }
        for flows in [Some(true), Some(false)].into_iter().filter(|_| !subject.readings.is_empty()) {
            if !self.fails(&failing.with(Manner { flows, ..manner }))? {
                let open = || subject.readings.iter().filter(|(_, doubt, _)| subject.answers.answer(doubt).is_none());
                let on_run = open().filter(|(id, ..)| run.moves.contains(id)).collect_vec();
                let cone = self.cone(&failing.reading);
                let relevant =
                    if on_run.is_empty() { open().filter(|(id, ..)| cone.moves[id.index()]).collect() } else { on_run };
                decisive.extend(relevant.into_iter().map(|(_, doubt, _)| (*doubt).clone()));
            }
        }

        let mut remarks = Vec::new();
        if !manner.serial {
            remarks.push(tr!("It happens only if the steps of separate use cases overlap."));
        }
        let otherwise = failing.with(Manner { relies_on_outside: !manner.relies_on_outside, ..manner });
        if subject.waits_for_outside && !self.fails(&otherwise)? {
            remarks.push(tr!("It depends on whether a party outside the model sends what the process waits for."));
        }
        Ok((decisive, remarks))
    }

    fn fails(&mut self, scenario: &Scenario) -> Result<bool, Limit> {
        Ok(self.settle(scenario, &self.claims.breach)?.is_some())
    }

    /// If the claim holds, the form of it that was seen to.
    fn settle(&mut self, scenario: &Scenario, claim: &Formula<Use>) -> Result<Option<Formula<Atom>>, Limit> {
        let mut settled = None;
        for reading in self.instance.glance(&scenario.reading).iter().chain([&scenario.reading]) {
            let claim = self.instance.ground(claim, reading);
            let holds = self.examiner.holds(&claim, scenario.manner)?;
            settled = holds.then_some(claim);
            if holds == reading.harsh {
                break;
            }
        }
        Ok(settled)
    }

    /// What can affect a breach.
    fn cone(&self, reading: &Reading) -> Cone {
        let watched = Instants::new(self.instance.ground(&self.claims.breach, reading).atoms()).first;
        Cone::new(self.instance.subject.concurrent(), &Focus { watched, ..Focus::default() })
    }
}

impl Scenario {
    fn with(&self, manner: Manner) -> Self {
        Self { reading: self.reading.clone(), manner }
    }
}

fn suppose(reading: &Reading, doubt: &Doubt, answer: bool) -> Reading {
    let mut reading = reading.clone();
    reading.supposed.insert(doubt.clone(), answer);
    reading
}
