//! Puts one claim about a model to the checker, on as small a part of the model as settles it.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Subject;
use super::bystanders::bystanders;
use super::extent::{self, Extent, FEW_LAUNCHES};
use super::memory::Manner;
use super::weakening::{contradicts_itself, weakened};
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
        let (truths, moves) = (&self.subject.memory.truths, self.limits.moves);
        truths.recall((claim.clone(), manner, moves), || {
            let proof = self.proof(claim, manner)?;
            if !manner.serial && proof.as_ref().is_some_and(|question| question.serial) {
                truths.note((claim.clone(), Manner { serial: true, ..manner }, moves), Ok(true));
            }
            Ok(proof.is_some())
        })
    }

    /// A run that shows the claim, if it holds.
    pub fn witness(&mut self, claim: &Formula<Atom>, manner: Manner) -> Result<Option<Run>, Limit> {
        let key = (claim.clone(), manner, self.limits.moves);
        self.subject.memory.runs.recall(key, || match self.proof(claim, manner)? {
            Some(question) => self.checker(question, manner)?.witness(claim),
            None => Ok(None),
        })
    }

    /// The question whose answer shows that the claim holds, if it does.
    fn proof(&mut self, claim: &Formula<Atom>, manner: Manner) -> Result<Option<Question>, Limit> {
        let subject = self.subject;
        if subject.unconditional.is_none() {
            return self.affirmed(self.question(claim, manner, Extent::Whole), manner);
        }
        if contradicts_itself(claim, &[]) {
            return Ok(None);
        }
        // A run of use cases in turn is also one of use cases that may overlap, and has far fewer states beside it.
        let (is_bracketed, in_turn) = (extent::is_about_one_run(claim), Manner { serial: true, ..manner });
        if is_bracketed && let Ok(Some(proof)) = self.affirmed(self.question(claim, in_turn, Extent::Fewest), manner) {
            return Ok(Some(proof));
        }
        let whole = self.question(claim, manner, Extent::Whole);
        let weaker = weakened(subject, claim, manner.flows);
        if self.started(&whole) > 1 && weaker != *claim && self.holds(&weaker, manner) == Ok(false) {
            return Ok(None);
        }
        if !is_bracketed {
            return self.affirmed(whole, manner);
        }
        let unconditional = self.question(claim, manner, Extent::Unconditional);
        // One use case alone is quicker still than several in turn.
        if self.started(&unconditional) > 1 && self.started(&whole) <= FEW_LAUNCHES {
            let in_turn = Question { serial: subject.can_overlap(), ..whole.clone() };
            let is_final = in_turn == whole;
            let proof = self.affirmed(in_turn, manner);
            if is_final || matches!(proof, Ok(Some(_))) {
                return proof;
            }
        }
        if self.started(&unconditional) <= FEW_LAUNCHES && self.affirmed(unconditional, manner)?.is_none() {
            return Ok(None);
        }
        match self.affirmed(self.question(claim, manner, Extent::Fewest), manner)? {
            None => self.affirmed(whole, manner),
            proof => Ok(proof),
        }
    }

    /// How many use cases or pools can start.
    fn started(&self, question: &Question) -> usize {
        self.subject.launches.iter().filter(|id| question.excluded.binary_search(id).is_err()).count()
    }

    /// The question, if its answer is yes.
    fn affirmed(&mut self, question: Question, manner: Manner) -> Result<Option<Question>, Limit> {
        Ok(self.checker(question.clone(), manner)?.holds(&question.claim)?.then_some(question))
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
