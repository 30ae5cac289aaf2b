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
use super::memory::Manner;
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
    manner: Manner,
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
        let scenario = Scenario { reading: reading.clone(), manner: Manner::ASSUMED };
        let applies = self.settle(&scenario, |claims| &claims.applies)?.is_some();
        Ok((applies || self.settle(&scenario, |claims| &claims.occurs)?.is_some(), applies))
    }

    /// Whether a claim of the form `EF ...` is true, with the flows as they are assumed to go.
    pub fn is_possible(&mut self, claim: Formula<Atom>) -> Result<bool, Limit> {
        let claims = Claims { breach: Formula::Const(false), applies: claim, occurs: Formula::Const(false) };
        self.holds(Manner::ASSUMED, &claims, &claims.applies)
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
    fn sure_failure(&mut self, reading: &Reading) -> Result<Option<Scenario>, Limit> {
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
        let claims = self.settle(scenario, |claims| &claims.breach)?.ok_or(Limit::Witness)?;
        let run = self.instance.subject.memory.breaches.recall((claims, scenario.manner), |(claims, manner)| {
            self.checker(*manner, claims)?.witness(&claims.breach)
        });
        run?.ok_or(Limit::Witness)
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
                let cone = self.cone(&self.instance.ground_all(self.claims, &failing.reading), Vec::new());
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
        Ok(self.settle(scenario, |claims| &claims.breach)?.is_some())
    }

    /// If the claim holds, the claims on which that was seen.
    fn settle(
        &mut self,
        Scenario { reading, manner }: &Scenario,
        claim: fn(&Claims<Atom>) -> &Formula<Atom>,
    ) -> Result<Option<Claims<Atom>>, Limit> {
        let subject = self.instance.subject;
        let manner = Manner { serial: manner.serial && subject.can_overlap(), ..*manner };
        let mut settled = None;
        for reading in self.instance.glance(reading).iter().chain([reading]) {
            let claims = self.instance.ground_all(self.claims, reading);
            let holds = self.holds(manner, &claims, claim(&claims))?;
            settled = holds.then_some(claims);
            if holds == reading.harsh {
                break;
            }
        }
        Ok(settled)
    }

    fn holds(&mut self, manner: Manner, claims: &Claims<Atom>, claim: &Formula<Atom>) -> Result<bool, Limit> {
        if let Formula::Const(holds) = claim {
            return Ok(*holds);
        }
        let truths = &self.instance.subject.memory.truths;
        truths.recall((claim.clone(), manner), |_| self.checker(manner, claims)?.holds(claim))
    }

    /// Scenarios that differ only in what the claims cannot see share a checker, and with it their answers.
    fn checker(&mut self, manner: Manner, claims: &Claims<Atom>) -> Result<&mut Checker<'a>, Limit> {
        let subject = self.instance.subject;
        let serial = manner.serial && subject.can_overlap();
        let mut excluded = subject.excluded_under(manner.flows);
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
        checker.rely_on_outside(manner.relies_on_outside);
        Ok(checker)
    }

    fn cone(&self, claims: &Claims<Atom>, excluded: Vec<MoveId>) -> Cone {
        let watched = Instants::new(claims.all().into_iter().flat_map(Formula::atoms)).first;
        let focus = Focus { watched, excluded, ..Focus::default() };
        Cone::new(self.instance.subject.concurrent(), &focus)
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
