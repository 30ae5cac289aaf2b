//! The states of a slice as BDDs.
//!
//! Least fixpoints are chained: each transition is applied to what those before it have just added.

use biodivine_lib_bdd::Bdd;

use super::Limit;
use super::budget::Budget;
use super::encoding::{Encoding, Home, MOST_TOKENS, Register, Widths};
use super::space::{Filter, Probe, Side, Space, State};
use super::transition::Transition;
use super::view::View;
use crate::machine::{PlaceId, Wiring};

/// The states that one encoding has room for.
pub struct Symbolic {
    encoding: Encoding,
    /// In flow order, each move followed by its instants.
    transitions: Vec<Transition>,
    budget: Budget,
    reachable: Bdd,
    frontier: Bdd,
    /// The counters that can be full.
    saturated: Vec<Register>,
    /// The places of those counters, and those that a move from the frontier gives to.
    cramped: Vec<PlaceId>,
}

impl Symbolic {
    pub fn explore(view: &View<'_>, net: &Wiring<'_>, widths: &Widths) -> Result<Self, Limit> {
        let (instants, labels, budget) = (&view.instants, &view.slice.labels, Budget { limits: view.limits });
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
        let start = encoding.valuation(&view.initial).ok_or(Limit::Tokens(MOST_TOKENS))?;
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
        Ok(Self { encoding, transitions, budget, reachable, frontier, saturated, cramped })
    }

    /// The widths that it was explored with, with more room where it is cramped. `None` if there is no more.
    pub fn wider(&self, net: &Wiring<'_>, widths: &Widths) -> Option<Widths> {
        let mut wider = widths.clone();
        wider.widen(net, &self.encoding, &self.cramped).then_some(wider)
    }

    fn only<'a>(&'a self, moves: Filter<'a>) -> impl DoubleEndedIterator<Item = &'a Transition> + Clone {
        self.transitions.iter().filter(move |transition| transition.of.is_none_or(moves))
    }
}

impl Space for Symbolic {
    type Set = Bdd;

    fn all(&self) -> &Bdd {
        &self.reachable
    }

    fn none(&self) -> Bdd {
        self.encoding.constant(false)
    }

    fn frontier(&self) -> Bdd {
        self.frontier.clone()
    }

    fn cramped(&self) -> &[PlaceId] {
        &self.cramped
    }

    fn is_exact(&self) -> bool {
        self.cramped.is_empty()
    }

    fn is_empty(&self, set: &Bdd) -> bool {
        set.is_false()
    }

    fn contains(&self, set: &Bdd, state: &State) -> bool {
        self.encoding.valuation(state).is_some_and(|valuation| set.eval_in(&valuation))
    }

    fn and(&self, left: &Bdd, right: &Bdd) -> Result<Bdd, Limit> {
        self.budget.and(left, right)
    }

    fn or(&self, left: &Bdd, right: &Bdd) -> Result<Bdd, Limit> {
        self.budget.or(left, right)
    }

    fn minus(&self, left: &Bdd, right: &Bdd) -> Result<Bdd, Limit> {
        self.budget.minus(left, right)
    }

    fn passing(&self, probes: &[Probe]) -> Result<Bdd, Limit> {
        let encoding = &self.encoding;
        let mut cases = probes.iter().map(|&probe| match probe {
            Probe::Instant(instant) => encoding.cube(encoding.instant.spell(instant)),
            Probe::History(bit) => encoding.cube(encoding.history[bit].spell(1)),
            Probe::Tokens(place, least) => encoding.holding(place, least),
        });
        self.and(&cases.try_fold(self.none(), |set, case| self.or(&set, &case))?, &self.reachable)
    }

    fn at_rest(&self, is_bound: Filter<'_>) -> Result<Bdd, Limit> {
        self.only(is_bound).try_fold(self.reachable.clone(), |set, next| self.budget.minus(&set, &next.enabled))
    }

    fn before(&self, set: &Bdd, moves: Filter<'_>, side: Side) -> Result<Bdd, Limit> {
        let sources = self.only(moves).try_fold(self.encoding.constant(false), |sources, transition| {
            self.budget.or(&sources, &transition.preimage(set, side, &self.saturated, &self.encoding, &self.budget)?)
        })?;
        self.budget.and(&sources, &self.reachable)
    }

    fn until(&self, stay: &Bdd, goal: Bdd, moves: Filter<'_>, side: Side) -> Result<Bdd, Limit> {
        if goal.is_false() {
            return Ok(goal);
        }
        saturate(goal, self.only(moves).rev(), &self.budget, |transition, set| {
            let sources = transition.preimage(set, side, &self.saturated, &self.encoding, &self.budget)?;
            if sources.is_false() { Ok(sources) } else { self.budget.and(&sources, stay) }
        })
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
