//! The reachable states of a slice, and the fixpoints behind the temporal operators.
//!
//! Least fixpoints are chained: each transition is applied to what those before it have just added.

use biodivine_lib_bdd::Bdd;

use super::budget::Budget;
use super::encoding::{Encoding, Home, MOST_TOKENS, Register, State, Widths};
use super::transition::{Side, Transition};
use super::{Instants, Limit};
use crate::machine::{Label, Marking, MoveId, PlaceId, Wiring};

/// The states that one encoding has room for.
pub struct Space {
    pub encoding: Encoding,
    /// In flow order, each move followed by its instants.
    transitions: Vec<Transition>,
    budget: Budget,
    pub initial: State,
    pub reachable: Bdd,
    /// The reachable states with a move that finds no room. What follows them is not known.
    pub frontier: Bdd,
    /// The counters that can be full.
    saturated: Vec<Register>,
    /// The places of those counters, and those that such moves give to. Without any, the space is exact.
    pub cramped: Vec<PlaceId>,
}

/// Selects moves of the slice. Instants always pass.
pub type Filter<'a> = &'a dyn Fn(MoveId) -> bool;

impl Space {
    pub fn explore(
        net: &Wiring<'_>,
        labels: &[Option<Label>],
        instants: &Instants,
        widths: &Widths,
        budget: Budget,
    ) -> Result<Self, Limit> {
        let encoding = Encoding::new(net, instants, widths)?;
        let mut transitions = Vec::new();
        for id in net.machine.move_ids() {
            let mut instant = labels[id.index()].unwrap_or(0);
            transitions.push(Transition::making(id, instant, net, &encoding, &budget)?);
            while instant != 0 {
                transitions.push(Transition::passing(instant, instants, &encoding));
                instant = instants.next(instant);
            }
        }
        let history = vec![false; instants.history_count()];
        let initial = State { instant: 0, history, marking: Marking::initial(net.machine) };
        let start = encoding.valuation(&initial).ok_or(Limit::Tokens(MOST_TOKENS))?;
        let reachable = saturate(start.into(), transitions.iter(), &budget, |transition, set| {
            transition.image(set, &encoding, &budget)
        })?;

        let (mut frontier, mut cramped, mut saturated) = (encoding.constant(false), Vec::new(), Vec::new());
        for transition in transitions.iter().filter(|transition| transition.enabled != transition.fits) {
            let stuck = budget.and(&budget.minus(&transition.enabled, &transition.fits)?, &reachable)?;
            if !stuck.is_false() {
                frontier = budget.or(&frontier, &stuck)?;
                cramped.extend(transition.overfills(&stuck, &encoding, net, &budget)?);
            }
        }
        for place in (0..net.machine.places.len()).map(PlaceId::new) {
            if let Home::Counter(register) = encoding.home(place)
                && !budget.and(&reachable, &encoding.full(register))?.is_false()
            {
                saturated.push(register);
                cramped.push(place);
            }
        }
        Ok(Self { encoding, transitions, budget, initial, reachable, frontier, saturated, cramped })
    }

    pub fn contains(&self, set: &Bdd, state: &State) -> bool {
        self.encoding.valuation(state).is_some_and(|valuation| set.eval_in(&valuation))
    }

    /// The reachable states that are not at an instant.
    pub fn between_moves(&self) -> Result<Bdd, Limit> {
        self.budget.and(&self.reachable, &self.encoding.cube(self.encoding.instant.spell(0)))
    }

    /// The states in which a run may stop, because no move is bound to happen.
    pub fn at_rest(&self, is_bound: Filter<'_>) -> Result<Bdd, Limit> {
        self.only(is_bound).try_fold(self.reachable.clone(), |set, next| self.budget.minus(&set, &next.enabled))
    }

    /// The reachable states with a transition into `set`.
    pub fn before(&self, set: &Bdd, moves: Filter<'_>, side: Side) -> Result<Bdd, Limit> {
        let sources = self.only(moves).try_fold(self.encoding.constant(false), |sources, transition| {
            self.budget.or(&sources, &transition.preimage(set, side, &self.saturated, &self.encoding, &self.budget)?)
        })?;
        self.budget.and(&sources, &self.reachable)
    }

    /// `E[stay U goal]`: the least set that holds `goal`, and each state of `stay` with a successor in it.
    pub fn until(&self, stay: &Bdd, goal: Bdd, moves: Filter<'_>, side: Side) -> Result<Bdd, Limit> {
        if goal.is_false() {
            return Ok(goal);
        }
        saturate(goal, self.only(moves).rev(), &self.budget, |transition, set| {
            let sources = transition.preimage(set, side, &self.saturated, &self.encoding, &self.budget)?;
            if sources.is_false() { Ok(sources) } else { self.budget.and(&sources, stay) }
        })
    }

    /// `EG stay`: the greatest subset of `stay` in which each state may stop or has a successor.
    pub fn always(&self, mut stay: Bdd, stops: &Bdd, side: Side) -> Result<Bdd, Limit> {
        loop {
            let goes_on = self.budget.or(&self.before(&stay, &|_| true, side)?, stops)?;
            let doomed = self.budget.minus(&stay, &goes_on)?;
            if doomed.is_false() {
                return Ok(stay);
            }
            stay = self.budget.minus(&stay, &doomed)?;
        }
    }

    fn only<'a>(&'a self, moves: Filter<'a>) -> impl DoubleEndedIterator<Item = &'a Transition> + Clone {
        self.transitions.iter().filter(move |transition| transition.of.is_none_or(moves))
    }
}

/// Adds to `set` what `step` gives, going round the transitions until a whole round adds nothing.
fn saturate<'a>(
    mut set: Bdd,
    transitions: impl Iterator<Item = &'a Transition> + Clone,
    budget: &Budget,
    step: impl Fn(&Transition, &Bdd) -> Result<Bdd, Limit>,
) -> Result<Bdd, Limit> {
    let (round, mut idle) = (transitions.clone().count(), 0);
    for transition in transitions.cycle() {
        let found = step(transition, &set)?;
        idle += 1;
        if !found.is_false() {
            // The library's Boolean operations order nodes canonically, so equal sets compare equal.
            let grown = budget.or(&set, &found)?;
            if grown != set {
                (set, idle) = (grown, 0);
            }
        }
        if idle == round {
            break;
        }
    }
    Ok(set)
}
