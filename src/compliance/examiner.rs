//! Puts one claim about a model to the checker, on as small a part of the model as settles it.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Subject;
use super::bystanders::bystanders;
use super::extent::{self, Extent, FEW_LAUNCHES};
use super::memory::Manner;
use crate::ctl::{self, Atom, Checker, Formula, Instants, Limit, Limits, Run};
use crate::machine::{Cone, Focus, MoveId, Wiring};

pub struct Examiner<'a> {
    subject: &'a Subject<'a>,
    pub limits: Limits,
    checkers: FxHashMap<Question, Checker<'a>>,
}

/// Manners that differ only in what a claim cannot see ask the same, and so share a checker.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Question {
    claim: Formula<Atom>,
    serial: bool,
    extent: Extent,
    excluded: Vec<MoveId>,
}

impl<'a> Examiner<'a> {
    pub fn new(subject: &'a Subject<'a>, limits: Limits) -> Self {
        Self { subject, limits, checkers: FxHashMap::default() }
    }

    pub fn holds(&mut self, claim: &Formula<Atom>, manner: Manner) -> Result<bool, Limit> {
        if let Formula::Const(holds) = claim {
            return Ok(*holds);
        }
        let manner = Manner { serial: manner.serial && self.subject.can_overlap(), ..manner };
        let truths = &self.subject.memory.truths;
        truths.recall((claim.clone(), manner), |_| Ok(self.proof(claim, manner)?.is_some()))
    }

    /// A run that shows the claim, if it holds.
    pub fn witness(&mut self, claim: &Formula<Atom>, manner: Manner) -> Result<Option<Run>, Limit> {
        self.subject.memory.runs.recall((claim.clone(), manner), |_| match self.proof(claim, manner)? {
            Some(question) => self.checker(question, manner)?.witness(claim),
            None => Ok(None),
        })
    }

    /// The question whose answer shows that the claim holds, if it does.
    fn proof(&mut self, claim: &Formula<Atom>, manner: Manner) -> Result<Option<Question>, Limit> {
        let subject = self.subject;
        let is_bracketed = subject.unconditional.is_some() && extent::is_about_one_run(claim);
        let brackets = [Extent::Unconditional, Extent::Fewest].into_iter().filter(|_| is_bracketed);
        for extent in brackets.chain([Extent::Whole]) {
            let question = self.question(claim, manner, extent);
            let is_left_out = |id: &&MoveId| question.excluded.binary_search(id).is_ok();
            let started = subject.launches.len() - subject.launches.iter().filter(is_left_out).count();
            if extent == Extent::Unconditional && started > FEW_LAUNCHES {
                continue;
            }
            match (extent, self.checker(question.clone(), manner)?.holds(claim)?) {
                (Extent::Fewest | Extent::Whole, true) => return Ok(Some(question)),
                (Extent::Unconditional, false) => break,
                _ => {}
            }
        }
        Ok(None)
    }

    fn question(&self, claim: &Formula<Atom>, manner: Manner, extent: Extent) -> Question {
        let subject = self.subject;
        let wiring = self.wiring(false, extent);
        let mut excluded = subject.excluded_under(manner.flows);
        excluded.extend(match extent {
            Extent::Fewest => subject.supply(manner.flows).needless(&subject.launches, claim),
            Extent::Unconditional | Extent::Whole => bystanders(subject, wiring, claim),
        });
        let is_launch = |id: &MoveId| subject.launches.binary_search(id).is_ok();
        let is_literal = claim.subformulas().any(|part| matches!(part, Formula::Next(_) | Formula::Always(_)));
        if !is_literal && !excluded.iter().all(is_launch) {
            let (watched, unstarted) = (Instants::new(claim.atoms()).first, excluded.iter().copied().filter(is_launch));
            let cone = Cone::new(wiring, &Focus { watched, excluded: unstarted.collect(), ..Focus::default() });
            excluded.retain(|id| cone.moves[id.index()] || is_launch(id));
        }
        excluded.sort_unstable();
        let serial = manner.serial && subject.can_overlap() && extent != Extent::Unconditional;
        Question { claim: claim.clone(), serial, extent, excluded }
    }

    fn wiring(&self, serial: bool, extent: Extent) -> &'a Wiring<'a> {
        match &self.subject.unconditional {
            Some(wiring) if extent == Extent::Unconditional => wiring,
            _ if serial => &self.subject.serial,
            _ => self.subject.concurrent(),
        }
    }

    fn checker(&mut self, question: Question, manner: Manner) -> Result<&mut Checker<'a>, Limit> {
        let wiring = self.wiring(question.serial, question.extent);
        let checker = match self.checkers.entry(question) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let Question { claim, excluded, .. } = slot.key();
                let options = ctl::Options { limits: self.limits, excluded: excluded.clone(), ..Default::default() };
                let checker = Checker::new(wiring, &[claim], &options)?;
                slot.insert(checker)
            }
        };
        checker.rely_on_outside(manner.relies_on_outside);
        Ok(checker)
    }

    /// Frees what was built for the claims so far.
    pub fn forget(&mut self) {
        self.checkers.clear();
    }
}
