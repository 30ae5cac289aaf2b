//! The questions that one soundness check puts to a model, and how much it may spend on them.

use std::cell::Cell;

use crate::ctl::{Atom, Checker, Event, Formula, Limit, Limits, Options, Run};
use crate::finding::Finding;
use crate::machine::{Goal, Machine, MoveId, Outline, PlaceId, Search, Step, StepId, Survey, Trace, Wiring};

/// Within these sizes, the run with the fewest steps costs next to nothing.
const SMALL_BDD: usize = 200;
const FEW_STATES: usize = 12;
const SMALL_MACHINE: usize = 300;
/// What a check may spend on a model that is known to be unsafe, in states times moves.
const ALLOWANCE: usize = 2_000_000;
/// The same past `SMALL_MACHINE`, where so few of the states would be seen that it seldom settles anything.
const SCANT_ALLOWANCE: usize = 150_000;

#[derive(Clone)]
pub struct Examination<'a> {
    pub machine: &'a Machine,
    pub wiring: &'a Wiring<'a>,
    pub outline: &'a Outline,
    /// For each end event, the place that counts the tokens that it has taken in this instance of its scope.
    pub tallies: &'a [PlaceId],
    pub limits: Limits,
    /// Whether BDDs take over where a search gives up.
    pub is_symbolic: bool,
    /// Set once the model is known to be unsafe: it has failed already, and its tokens can pile up in any
    /// number of ways, so what is hard to settle is left open.
    allowance: Cell<Option<usize>>,
}

/// From here on, some token always stays on these places.
pub fn cannot_empty(places: &[PlaceId]) -> Formula<Atom> {
    !(!Atom::occupied(places.iter().copied())).ef()
}

impl<'a> Examination<'a> {
    pub fn new(wiring: &'a Wiring<'a>, outline: &'a Outline, tallies: &'a [PlaceId], limits: Limits) -> Self {
        let (machine, limits) = (wiring.machine, limits.starting_now());
        Self { machine, wiring, outline, tallies, limits, is_symbolic: true, allowance: Cell::new(None) }
    }

    /// The same model with a fresh budget.
    pub fn next_check(&self, is_unsafe: bool) -> Self {
        Self {
            limits: self.limits.starting_now(),
            allowance: Cell::new(is_unsafe.then(|| self.full_allowance())),
            ..self.clone()
        }
    }

    pub fn note_unsafe(&self) {
        self.allowance.set(self.allowance.get().or(Some(self.full_allowance())));
    }

    fn full_allowance(&self) -> usize {
        if self.machine.moves.len() <= SMALL_MACHINE { ALLOWANCE } else { SCANT_ALLOWANCE }
    }

    fn spend(&self, work: usize) -> bool {
        self.allowance.set(self.allowance.get().map(|left| left.saturating_sub(work)));
        self.allowance.get() != Some(0) && self.limits.check_time().is_ok()
    }

    pub fn survey(&self, counted: &[PlaceId], draining: &[&[PlaceId]], stops_at_suspects: bool) -> Survey {
        Survey::new(self.wiring, counted, draining, stops_at_suspects, &|work| self.spend(work))
    }

    /// A short run to the goal, if there is one.
    pub fn reach(&self, goal: Goal<'_>) -> Result<Option<Run>, Limit> {
        let occupied = |places: &[PlaceId]| Atom::occupied(places.iter().copied());
        let formula = || match goal {
            Goal::Crowded(place) => Formula::Atom(Atom::Crowded(place)),
            Goal::Made(id) => Event::of_moves([id]).now(),
            Goal::Both(sets) => Formula::all(sets.map(occupied)),
        };
        match goal.search(self.wiring, &|work| self.spend(work)) {
            Search::Unreachable => Ok(None),
            Search::Found(run, states) if states <= FEW_STATES && !matches!(goal, Goal::Made(_)) => {
                Ok(Some(self.shorten(formula(), run)))
            }
            Search::Found(moves, _) => Ok(Some(Run { moves, ..Run::default() })),
            Search::GaveUp => self.run_in_large_model(formula()),
        }
    }

    /// The shortest run to a state of this kind, if there is one.
    pub fn run_to(&self, goal: Formula<Atom>) -> Result<Option<Run>, Limit> {
        self.witness(&goal.ef(), self.limits)
    }

    /// The same where a search has given up.
    pub fn run_in_large_model(&self, goal: Formula<Atom>) -> Result<Option<Run>, Limit> {
        self.limits.check_time()?;
        match self.allowance.get() {
            None if self.is_symbolic => self.run_to(goal),
            Some(left) if self.is_symbolic && left > 0 && self.machine.moves.len() <= SMALL_MACHINE => {
                self.witness(&goal.ef(), self.small_limits()).or(Err(Limit::Unsafe))
            }
            _ => Err(Limit::Unsafe),
        }
    }

    /// The same where some run is known already, which will do if a shorter one is hard to find.
    pub fn shorten(&self, goal: Formula<Atom>, known: Vec<MoveId>) -> Run {
        let shortest = self.witness(&goal.ef(), self.small_limits());
        shortest.ok().flatten().unwrap_or(Run { moves: known, ..Run::default() })
    }

    fn small_limits(&self) -> Limits {
        Limits { nodes: self.limits.nodes.min(SMALL_BDD), ..self.limits }
    }

    fn witness(&self, formula: &Formula<Atom>, limits: Limits) -> Result<Option<Run>, Limit> {
        if *formula == Formula::Const(false) {
            return Ok(None);
        }
        Checker::new(self.wiring, &[formula], &Options { limits, ..Options::default() })?.witness(formula)
    }

    /// Says which pool is meant, where there are several.
    pub fn in_pool(&self, step: StepId) -> String {
        let pool = self.outline.pools.iter().find(|pool| pool.steps.contains(&step));
        pool.filter(|_| self.outline.pools.len() > 1)
            .map(|pool| tr!(" in \"{pool}\"", pool = pool.name))
            .unwrap_or_default()
    }

    pub fn naming_pool(&self, mut finding: Finding) -> Finding {
        let is_culprit = |step: &Step| Some(&step.element) == finding.element.as_ref();
        let culprit = (self.outline.pools.len() > 1).then(|| self.machine.steps.iter().position(is_culprit));
        if let Some(pool) = culprit.flatten().map(|at| self.in_pool(StepId::new(at))).filter(|pool| !pool.is_empty()) {
            finding.message += &tr!(" This is{pool}.", pool);
        }
        finding
    }

    pub fn finding(&self, culprit: StepId, message: String, run: &Run) -> Finding {
        Finding {
            message,
            element: Some(self.machine[culprit].element.clone()),
            location: Some(self.machine[culprit].location.clone()),
            trace: Trace::new(self.machine, &run.moves).steps,
            ..Finding::default()
        }
    }

    /// Marks the places that tokens can go to from these, by the arcs alone.
    pub fn mark_downstream(&self, from: impl IntoIterator<Item = PlaceId>, marked: &mut [bool]) {
        let mut pending: Vec<PlaceId> = from.into_iter().collect();
        while let Some(place) = pending.pop() {
            if !std::mem::replace(&mut marked[place.index()], true) {
                pending.extend(self.wiring.consumers(place).iter().flat_map(|&id| &self.machine[id].gives));
            }
        }
    }
}
