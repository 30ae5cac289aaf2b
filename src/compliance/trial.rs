//! Decides one instance of a rule under every reading that the model leaves open.
//!
//! Four things can be open: whether a step matches an act, how a flow goes on, whether use cases overlap,
//! and whether an outside party does its part. The rule can fail if it does under some choice of these,
//! and surely fails if it does under all.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::bystanders::bystanders;
use super::instance::{Instance, Reading};
use super::template::{Claims, Use};
use crate::ctl::{self, Atom, Checker, Formula, Instants, Limit, Limits, Run};
use crate::machine::{Cone, Focus, MoveId, StepId};
use crate::terms::Doubt;

/// Each doubt that is used both ways doubles the work.
const MOST_SPLITS: usize = 4;
/// Finding the decisive questions takes one check for each candidate.
const MOST_CANDIDATES: usize = 12;

/// With no more use cases than this, every check is cheap.
const FEW_LAUNCHES: usize = 12;

pub struct Trial<'a> {
    instance: &'a Instance<'a>,
    claims: &'a Claims<Use>,
    limits: Limits,
    checkers: FxHashMap<(Claims<Atom>, bool, Vec<MoveId>), Checker<'a>>,
}

/// One way to settle all that is open.
#[derive(Clone)]
pub struct Scenario {
    reading: Reading,
    serial: bool,
    /// Which of the moves that depend on a question exist: the assumed ones, the others, or both.
    flows: Option<bool>,
    relies_on_outside: bool,
}

pub enum Outcome {
    Holds,
    Fails(Scenario),
    /// It fails in this scenario, and may hold in another.
    Open(Scenario),
}

impl<'a> Trial<'a> {
    pub fn new(instance: &'a Instance<'a>, claims: &'a Claims<Use>, limits: Limits) -> Self {
        Self { instance, claims, limits, checkers: FxHashMap::default() }
    }

    /// What it costs to check one trigger, or all at once: the square of the number of use cases involved.
    pub fn cost(&self, trigger: Option<StepId>) -> usize {
        let subject = self.instance.subject;
        if subject.launches.len() <= FEW_LAUNCHES {
            return 0;
        }
        let claims = self.instance.ground_all(self.claims, &Reading { trigger, ..Reading::harsh() });
        (subject.launches.len() - bystanders(subject, &claims.all()).len()).pow(2)
    }

    /// The steps that trigger the rule with their costs, cheapest first. `None` stands for the only one.
    pub fn triggers(&self) -> Vec<(Option<StepId>, usize)> {
        let steps = self.instance.trigger_steps();
        let triggers = if steps.len() > 1 { steps.into_iter().map(Some).collect() } else { vec![None] };
        triggers.into_iter().map(|trigger| (trigger, self.cost(trigger))).sorted_by_key(|trigger| trigger.1).collect()
    }

    /// Whether the situation can occur, and whether it can without its exception.
    pub fn situation(&mut self, reading: &Reading) -> Result<(bool, bool), Limit> {
        if reading.trigger.is_none() && self.cost(None) > 0 {
            let (triggers, mut occurs) = (self.triggers(), false);
            if triggers.iter().map(|trigger| trigger.1).sum::<usize>() < self.cost(None) {
                for (trigger, _) in triggers {
                    match self.situation(&Reading { trigger, ..reading.clone() })? {
                        (_, true) => return Ok((true, true)),
                        (here, false) => occurs |= here,
                    }
                }
                return Ok((occurs, false));
            }
        }
        let scenario =
            Scenario { reading: reading.clone(), serial: false, flows: Some(true), relies_on_outside: false };
        let claims = self.instance.ground_all(self.claims, reading);
        let applies = self.holds(&scenario, &claims, &claims.applies)?;
        Ok((applies || self.holds(&scenario, &claims, &claims.occurs)?, applies))
    }

    /// Whether a claim of the form `EF ...` is true, with the flows as they are assumed to go.
    pub fn is_possible(&mut self, claim: Formula<Atom>) -> Result<bool, Limit> {
        let scenario =
            Scenario { reading: Reading::default(), serial: false, flows: Some(true), relies_on_outside: false };
        let claims = Claims { breach: Formula::Const(false), applies: claim, occurs: Formula::Const(false) };
        self.holds(&scenario, &claims, &claims.applies)
    }

    pub fn outcome(&mut self, reading: &Reading) -> Result<Outcome, Limit> {
        let Some(failing) = self.failing(reading)? else { return Ok(Outcome::Holds) };
        if let Some(sure) = self.sure_failure(reading)? {
            return Ok(Outcome::Fails(sure));
        }
        // The bounds read each use of a doubt on its own. A person's answer would count for all of them.
        let [for_it, against_it] = self.instance.doubts(&self.claims.breach, reading);
        let both_ways = for_it.into_iter().find(|doubt| against_it.contains(doubt));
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

    /// A scenario in which the rule fails, if there is one.
    pub fn failing(&mut self, reading: &Reading) -> Result<Option<Scenario>, Limit> {
        let reading = Reading { harsh: true, ..reading.clone() };
        for (flows, relies_on_outside) in [Some(true), Some(false), None].into_iter().cartesian_product([false, true]) {
            let scenario = Scenario { reading: reading.clone(), serial: false, flows, relies_on_outside };
            if self.fails(&scenario)? {
                let in_turn = Scenario { serial: true, ..scenario.clone() };
                return Ok(Some(if self.fails(&in_turn)? { in_turn } else { scenario }));
            }
        }
        Ok(None)
    }

    /// The plainest scenario, if the rule fails in all the favourable ones.
    fn sure_failure(&mut self, reading: &Reading) -> Result<Option<Scenario>, Limit> {
        let reading = Reading { harsh: false, ..reading.clone() };
        let mut scenario = None;
        for (flows, relies_on_outside) in [Some(false), Some(true)].into_iter().cartesian_product([false, true]) {
            if !self.fails(scenario.insert(Scenario {
                reading: reading.clone(),
                serial: true,
                flows,
                relies_on_outside,
            }))? {
                return Ok(None);
            }
        }
        Ok(scenario)
    }

    pub fn witness(&mut self, scenario: &Scenario) -> Result<Run, Limit> {
        let claims = self.instance.ground_all(self.claims, &scenario.reading);
        self.checker(scenario, &claims)?.witness(&claims.breach)?.ok_or(Limit::Witness)
    }

    /// What to ask a person about a failure that is open, the most decisive first. The second list holds
    /// what cannot be answered but only mended in the model.
    pub fn questions(
        &mut self,
        reading: &Reading,
        failing: &Scenario,
        run: &Run,
    ) -> Result<(Vec<Doubt>, Vec<&'static str>), Limit> {
        let subject = self.instance.subject;
        let [for_it, against_it] = self.instance.doubts(&self.claims.breach, reading);
        let mut decisive = Vec::new();
        let candidates = for_it.iter().map(|doubt| (doubt, false)).chain(against_it.iter().map(|doubt| (doubt, true)));
        for (doubt, relief) in candidates.take(MOST_CANDIDATES) {
            let relieved = Scenario { reading: suppose(&failing.reading, doubt, relief), ..failing.clone() };
            decisive.extend((!self.fails(&relieved)?).then(|| doubt.clone()));
        }
        let lenient = Scenario { reading: Reading { harsh: false, ..reading.clone() }, ..failing.clone() };
        if decisive.is_empty() && !self.fails(&lenient)? {
            decisive.extend(for_it.into_iter().chain(against_it));
        }
        for flows in [Some(true), Some(false)] {
            if !self.fails(&Scenario { flows, ..failing.clone() })? {
                let open = || subject.readings.iter().filter(|(_, doubt, _)| subject.answers.answer(doubt).is_none());
                let on_run = open().filter(|(id, ..)| run.moves.contains(id)).collect_vec();
                let cone = self.cone(&self.instance.ground_all(self.claims, &failing.reading), Vec::new());
                let relevant =
                    if on_run.is_empty() { open().filter(|(id, ..)| cone.moves[id.index()]).collect() } else { on_run };
                decisive.extend(relevant.into_iter().map(|(_, doubt, _)| (*doubt).clone()));
            }
        }

        let mut remarks = Vec::new();
        if !failing.serial {
            remarks.push("It happens only if the steps of separate use cases overlap.");
        }
        if !self.fails(&Scenario { relies_on_outside: !failing.relies_on_outside, ..failing.clone() })? {
            remarks.push("It depends on whether a party outside the model sends what the process waits for.");
        }
        Ok((decisive, remarks))
    }

    fn fails(&mut self, scenario: &Scenario) -> Result<bool, Limit> {
        let claims = self.instance.ground_all(self.claims, &scenario.reading);
        self.holds(scenario, &claims, &claims.breach)
    }

    fn holds(&mut self, scenario: &Scenario, claims: &Claims<Atom>, claim: &Formula<Atom>) -> Result<bool, Limit> {
        if let Formula::Const(value) = claim { Ok(*value) } else { self.checker(scenario, claims)?.holds(claim) }
    }

    /// Scenarios that differ only in what the claims cannot see share a checker, and with it their answers.
    fn checker(&mut self, scenario: &Scenario, claims: &Claims<Atom>) -> Result<&mut Checker<'a>, Limit> {
        let subject = self.instance.subject;
        let serial = scenario.serial && subject.can_overlap();
        let mut excluded = subject.excluded_under(scenario.flows);
        excluded.extend(bystanders(subject, &claims.all()));
        if !excluded.is_empty() {
            let cone = self.cone(claims, excluded.iter().copied().filter(|id| subject.launches.contains(id)).collect());
            let is_literal =
                claims.breach.subformulas().any(|part| matches!(part, Formula::Next(_) | Formula::Always(_)));
            excluded.retain(|id| is_literal || cone.moves[id.index()] || subject.launches.contains(id));
        }
        let checker = match self.checkers.entry((claims.clone(), serial, excluded.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let wiring = if serial { &subject.serial } else { subject.concurrent() };
                let options = ctl::Options { limits: self.limits, excluded, ..ctl::Options::default() };
                slot.insert(Checker::new(wiring, &claims.all(), &options)?)
            }
        };
        checker.rely_on_outside(scenario.relies_on_outside);
        Ok(checker)
    }

    fn cone(&self, claims: &Claims<Atom>, excluded: Vec<MoveId>) -> Cone {
        let watched = Instants::new(claims.all().into_iter().flat_map(Formula::atoms)).first;
        let focus = Focus { watched, excluded, ..Focus::default() };
        Cone::new(self.instance.subject.concurrent(), &focus)
    }
}

fn suppose(reading: &Reading, doubt: &Doubt, answer: bool) -> Reading {
    let mut reading = reading.clone();
    reading.supposed.insert(doubt.clone(), answer);
    reading
}
