//! Decides one claim under each reading that the model leaves open.
//!
//! The plain reading takes the document's assumptions for true, runs use cases one after another, relies on outside
//! parties, and reads uncertain matches against the claim. Another reading departs from it on some of these points.

use std::time::Instant;

use itertools::Itertools;

use super::claim::Claim;
use super::observer::Observer;
use crate::ctl::{Atom, Checker, Formula, Instants, Limit, Limits, Options, Run};
use crate::machine::{Cone, Duty, Focus, Interest, Marking, MoveId, Step, StepKind, Wiring};
use crate::terms::Doubt;

/// With more open points than this, each is tried alone, but not in every combination.
const MOST_COMBINED: usize = 6;
/// How many moves a counterexample may be carried on by.
const LONGEST_SEQUEL: usize = 8;

#[derive(PartialEq)]
enum Point<'a> {
    Matches,
    Outside,
    Overlap,
    Flow(&'a Doubt),
}

pub struct Trial<'a> {
    observer: &'a Observer<'a>,
    claim: &'a Claim,
    limits: Limits,
    in_turn: Wiring<'a>,
    open: Vec<Point<'a>>,
    /// The starts of use cases that the claim cannot see. Taking turns would tie them to it, though they only delay.
    bystanders: Vec<MoveId>,
}

/// A reading is the list of open points on which it departs from the plain one.
pub enum Outcome {
    Sure(bool),
    Open { holding: Vec<usize>, failing: Vec<usize>, reasons: Vec<String> },
}

impl<'a> Trial<'a> {
    pub fn new(observer: &'a Observer<'a>, claim: &'a Claim, limits: Limits) -> Self {
        let (subject, machine) = (observer.subject, observer.subject.machine);
        let bounds = [ground(claim, false), ground(claim, true)];
        let parts = || bounds.iter().flat_map(Formula::subformulas);
        let is_literal = parts().any(|part| matches!(part, Formula::Next(_) | Formula::Always(_)));
        let minds_duties = is_literal || parts().any(|part| matches!(part, Formula::Due(_)));
        let cone = (!is_literal).then(|| cone(subject.concurrent(), &bounds));
        let matters = |id: &MoveId| cone.as_ref().is_none_or(|cone| cone.moves[id.index()]);

        let seen = || machine.move_ids().filter(matters).map(|id| &machine[id]);
        let (launches, bystanders): (Vec<_>, Vec<_>) = subject.launches.iter().copied().partition(matters);
        let can_overlap = observer.understanding.overlapping.is_some();
        let mut open = Vec::new();
        open.extend((bounds[0] != bounds[1]).then_some(Point::Matches));
        open.extend((minds_duties && seen().any(|made| made.duty == Duty::Outside)).then_some(Point::Outside));
        open.extend((can_overlap && launches.len() > 1).then_some(Point::Overlap));
        let doubts = seen().filter_map(|made| Some(&made.reading.as_ref()?.0)).unique();
        open.extend(doubts.filter(|doubt| observer.understanding.answers.answer(doubt).is_none()).map(Point::Flow));
        let bystanders = if can_overlap { bystanders } else { Vec::new() };
        Self { observer, claim, limits, in_turn: Wiring::new(machine), open, bystanders }
    }

    pub fn outcome(&self) -> Result<Outcome, Limit> {
        // All the readings share one time limit.
        let (started, time) = (Instant::now(), self.limits.time);
        let holds =
            |reading: &[usize]| if started.elapsed() > time { Err(Limit::Time(time)) } else { self.holds(reading) };
        let plain = holds(&[])?;
        let points = 0..self.open.len();
        let mut differing = Vec::new();
        for point in points.clone() {
            differing.extend((holds(&[point])? != plain).then(|| vec![point]));
        }
        let combinations = if self.open.len() > MOST_COMBINED {
            vec![points.collect()]
        } else {
            points.powerset().filter(|reading| reading.len() > 1).collect_vec()
        };
        for reading in combinations {
            if differing.is_empty() && holds(&reading)? != plain {
                differing.push(reading);
            }
        }
        let Some(other) = differing.first().cloned() else { return Ok(Outcome::Sure(plain)) };
        let reasons = differing.iter().flatten().flat_map(|&point| self.reasons(&self.open[point])).unique().collect();
        let (holding, failing) = if plain { (Vec::new(), other) } else { (other, Vec::new()) };
        Ok(Outcome::Open { holding, failing, reasons })
    }

    /// What a sure outcome leaves untried.
    pub fn shortfall(&self) -> Option<String> {
        (self.open.len() > MOST_COMBINED).then(|| {
            "the many points that the document leaves open were tried one by one and all together, not in every mix"
                .to_owned()
        })
    }

    /// The run that shows why the claim holds, or fails, under this reading. It is empty if no one run can.
    pub fn run(&self, reading: &[usize], holds: bool) -> Result<Run, Limit> {
        let (mut checker, formula) = self.checker(reading)?;
        let mut run = checker.witness(&if holds { formula } else { !formula })?.ok_or(Limit::Witness)?;
        if self.claim.plays_on && !holds {
            self.play_on(&mut run, reading);
        }
        Ok(run)
    }

    fn holds(&self, reading: &[usize]) -> Result<bool, Limit> {
        let (mut checker, formula) = self.checker(reading)?;
        checker.holds(&formula)
    }

    fn departs(&self, reading: &[usize], point: &Point<'_>) -> bool {
        reading.iter().any(|&at| self.open[at] == *point)
    }

    fn wiring(&self, reading: &[usize]) -> &Wiring<'a> {
        if self.departs(reading, &Point::Overlap) { self.observer.subject.concurrent() } else { &self.in_turn }
    }

    fn exists(&self, reading: &[usize], id: MoveId) -> bool {
        self.in_turn.machine[id].reading.as_ref().is_none_or(|(doubt, yes)| {
            let saved = self.observer.understanding.answers.answer(doubt);
            saved.unwrap_or_else(|| !self.departs(reading, &Point::Flow(doubt))) == *yes
        })
    }

    fn checker(&self, reading: &[usize]) -> Result<(Checker<'_>, Formula<Atom>), Limit> {
        let formula = ground(self.claim, self.departs(reading, &Point::Matches));
        let absent = self.in_turn.machine.move_ids().filter(|&id| !self.exists(reading, id));
        let excluded = absent.chain(self.bystanders.iter().copied()).collect();
        let options = Options { limits: self.limits, excluded, ..Options::default() };
        let mut checker = Checker::new(self.wiring(reading), &[&formula, &!formula.clone()], &options)?;
        checker.rely_on_outside(!self.departs(reading, &Point::Outside));
        Ok((checker, formula))
    }

    /// Follows the last token to the next step that a report shows, unless a named branch has just been taken.
    /// Moves that are bound to happen cannot bring back what is no longer due.
    fn play_on(&self, run: &mut Run, reading: &[usize]) {
        let wiring = self.wiring(reading);
        let (machine, escape) = (wiring.machine, run.moves.len());
        let Some(mut marking) = Marking::after(machine, &run.moves) else { return };
        while let Some(last) = run.moves.last().map(|&id| &machine[id]) {
            let is_telling =
                |step: &Step| step.kind == StepKind::Branch || (run.moves.len() > escape && !step.in_trace().routine);
            let is_next = |&&id: &&MoveId| {
                machine[id].duty == Duty::Bound && self.exists(reading, id) && marking.enables(machine, &machine[id])
            };
            let is_done = last.origin.is_some_and(|step| is_telling(&machine[step]));
            let next = last.gives.iter().flat_map(|&place| wiring.consumers(place)).find(is_next);
            let Some(&next) = next.filter(|_| !is_done && run.moves.len() < escape + LONGEST_SEQUEL) else { break };
            marking.fire(machine, &machine[next]);
            run.moves.push(next);
        }
        run.milestones.last_mut().into_iter().for_each(|last| *last = run.moves.len());
    }

    fn reasons(&self, point: &Point<'_>) -> Vec<String> {
        match point {
            Point::Matches => self.claim.statement.atoms().flat_map(|bounds| bounds.doubts.clone()).collect(),
            Point::Outside => vec!["Does a party outside the model send what the process waits for?".to_owned()],
            Point::Overlap => vec!["Can the steps of separate use cases overlap?".to_owned()],
            Point::Flow(doubt) => vec![doubt.to_string()],
        }
    }
}

/// The claim with each uncertain match read for it, or against it.
fn ground(claim: &Claim, favourably: bool) -> Formula<Atom> {
    claim.statement.substitute(&mut |bounds, positive| {
        if positive == favourably { bounds.possibly.clone() } else { bounds.surely.clone() }
    })
}

/// The moves that can affect the formulas.
fn cone(wiring: &Wiring<'_>, formulas: &[Formula<Atom>]) -> Cone {
    let atoms = || formulas.iter().flat_map(Formula::atoms);
    let observed = atoms().filter_map(|atom| match atom {
        Atom::Occupied(places) => Some((places.to_vec(), Interest::Occupancy)),
        Atom::Crowded(place) => Some((vec![*place], Interest::Count)),
        _ => None,
    });
    let watched = Instants::new(atoms()).first;
    Cone::new(wiring, &Focus { watched, observed: observed.collect(), duties: true, ..Focus::default() })
}
