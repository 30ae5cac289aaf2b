//! Decides formulas on the slice that they need.
//!
//! While some move finds no room in the registers or some counter is full, the states are not all known. Each
//! formula then has a lower and an upper bound, and the registers are widened only until the two agree.

use std::rc::Rc;

use biodivine_lib_bdd::Bdd;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::Budget;
use super::encoding::{MOST_TOKENS, Widths};
use super::fixpoints::Space;
use super::transition::Side;
use super::witness::{self, Run};
use super::{Atom, Formula, Instants, Limit, Limits};
use crate::machine::{Depth, Duty, Focus, Interest, MoveId, PlaceId, Slice, Wiring, ZoneId, can_pile_up};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub limits: Limits,
    /// Moves to leave out of the machine.
    pub excluded: Vec<MoveId>,
    /// Places to watch for `Checker::crowding`.
    pub counted: Vec<PlaceId>,
    /// Check the machine as it is. The answers are the same, only slower.
    pub unreduced: bool,
}

pub struct Checker<'a> {
    pub(super) wiring: &'a Wiring<'a>,
    pub(super) slice: Slice,
    pub(super) instants: Instants,
    pub(super) space: Space,
    pub(super) budget: Budget,
    observed: Observed,
    widths: Widths,
    relies_on_outside: bool,
    known: FxHashMap<(Formula<Atom>, Side), Rc<Bdd>>,
}

type Observed = IndexSet<(Vec<PlaceId>, Interest), FxBuildHasher>;

impl<'a> Checker<'a> {
    /// A checker for these formulas, their negations and their parts.
    pub fn new(wiring: &'a Wiring<'a>, formulas: &[&Formula<Atom>], options: &Options) -> Result<Self, Limit> {
        let budget = Budget::start(options.limits);
        let uses = |test: fn(&Formula<Atom>) -> bool| formulas.iter().any(|formula| formula.subformulas().any(test));
        let depth = if options.unreduced || uses(|part| matches!(part, Formula::Next(_))) {
            Depth::Unreduced
        } else if uses(|part| matches!(part, Formula::Always(_))) {
            Depth::KeepDivergence
        } else {
            Depth::Full
        };
        let instants = Instants::new(formulas.iter().flat_map(|formula| formula.atoms()));
        let mut observed = Observed::default();
        observed.insert((options.counted.clone(), Interest::Ceiling));
        formulas.iter().for_each(|formula| observe(formula, &mut observed));
        let focus = Focus {
            watched: instants.first.clone(),
            observed: observed.iter().cloned().collect(),
            excluded: options.excluded.clone(),
            duties: depth != Depth::Full || uses(|part| matches!(part, Formula::Due(_))),
            depth,
        };

        let slice = Slice::new(wiring, &focus);
        let net = Wiring::new(&slice.net);
        let widths = Widths::new(&net);
        let space = Space::explore(&net, &slice.labels, &instants, &widths, budget)?;
        let known = FxHashMap::default();
        Ok(Self { wiring, slice, instants, space, budget, observed, widths, relies_on_outside: false, known })
    }

    /// Whether the formula holds in the initial state.
    pub fn holds(&mut self, formula: &Formula<Atom>) -> Result<bool, Limit> {
        loop {
            let (surely, possibly) = (self.bound(formula, Side::Surely)?, self.bound(formula, Side::Possibly)?);
            let answer = self.space.contains(&surely, &self.space.initial);
            if answer == self.space.contains(&possibly, &self.space.initial) {
                return Ok(answer);
            }
            self.widen()?;
        }
    }

    /// The shortest run that shows why the formula holds, as far as one run can; `None` if it does not
    /// hold. A counterexample is a witness of the negation.
    pub fn witness(&mut self, formula: &Formula<Atom>) -> Result<Option<Run>, Limit> {
        if self.holds(formula)? { witness::find(self, formula).map(Some) } else { Ok(None) }
    }

    /// Whether moves that wait for an outside party count as bound to happen. At first they do not.
    pub fn rely_on_outside(&mut self, relies: bool) {
        let changes = std::mem::replace(&mut self.relies_on_outside, relies) != relies;
        if changes && self.slice.net.moves.iter().any(|step| step.duty == Duty::Outside) {
            self.known.clear();
        }
    }

    /// Whether every reachable state has been seen, if only as a full counter.
    pub fn is_complete(&self) -> bool {
        self.space.frontier.is_false()
    }

    /// The places of `Options::counted` that may come to hold two tokens, sorted. No other does in the
    /// states seen so far.
    pub fn crowding(&self) -> Result<Vec<PlaceId>, Limit> {
        let net = &self.slice.net;
        let mut crowded = Vec::new();
        for &place in &net[self.slice.observed_zone(0)].places {
            let overflows = self.space.cramped.contains(&place);
            let twice = self.space.encoding.holding(place, 2);
            if overflows || !(twice.is_false() || self.budget.and(&twice, &self.space.reachable)?.is_false()) {
                crowded.push(place);
            }
        }
        Ok(self.slice.origins(crowded, &self.observed[0].0))
    }

    /// Gives the registers more room, so that more states are seen.
    pub fn widen(&mut self) -> Result<(), Limit> {
        let net = Wiring::new(&self.slice.net);
        // Where tokens pile up without end, wider counters would only cost time.
        let is_hopeless = self.is_complete() && can_pile_up(&net, MOST_TOKENS as usize);
        if is_hopeless || !self.widths.widen(&net, &self.space.encoding, &self.space.cramped) {
            return Err(Limit::Tokens(MOST_TOKENS));
        }
        self.space = Space::explore(&net, &self.slice.labels, &self.instants, &self.widths, self.budget)?;
        self.known.clear();
        Ok(())
    }

    pub(super) fn is_bound(&self, id: MoveId) -> bool {
        let duty = self.slice.net[id].duty;
        duty == Duty::Bound || (duty == Duty::Outside && self.relies_on_outside)
    }

    /// The reachable states that surely satisfy the formula.
    pub(super) fn satisfying(&mut self, formula: &Formula<Atom>) -> Result<Rc<Bdd>, Limit> {
        self.bound(formula, Side::Surely)
    }

    pub(super) fn at_rest(&self) -> Result<Bdd, Limit> {
        self.space.at_rest(&|id| self.is_bound(id))
    }

    fn bound(&mut self, formula: &Formula<Atom>, side: Side) -> Result<Rc<Bdd>, Limit> {
        let key = (formula.clone(), if self.space.cramped.is_empty() { Side::Surely } else { side });
        if let Some(set) = self.known.get(&key) {
            return Ok(set.clone());
        }
        let opposite = if key.1 == Side::Surely { Side::Possibly } else { Side::Surely };
        let inner = if matches!(formula, Formula::Not(_)) { opposite } else { key.1 };
        let parts = formula.parts().map(|part| self.bound(part, inner)).collect::<Result<Vec<_>, _>>()?;
        let set = Rc::new(self.combine(formula, &parts, key.1)?);
        self.known.insert(key, set.clone());
        Ok(set)
    }

    /// The formula's states, given those of its operands.
    fn combine(&self, formula: &Formula<Atom>, parts: &[Rc<Bdd>], side: Side) -> Result<Bdd, Limit> {
        let Self { space, budget, .. } = self;
        let (all, none) = (&space.reachable, space.encoding.constant(false));
        let unseen = if side == Side::Possibly { &space.frontier } else { &none };
        match formula {
            Formula::Const(value) => Ok(if *value { all.clone() } else { none }),
            Formula::Atom(atom) => budget.and(&self.atom(atom)?, all),
            Formula::Not(_) => budget.minus(all, &parts[0]),
            Formula::And(_) => parts.iter().try_fold(all.clone(), |set, part| budget.and(&set, part)),
            Formula::Or(_) => parts.iter().try_fold(none, |set, part| budget.or(&set, part)),
            Formula::Until(..) => {
                let goal = budget.or(&parts[1], &budget.and(&parts[0], unseen)?)?;
                space.until(&parts[0], goal, &|_| true, side)
            }
            Formula::Due(_) => space.until(all, budget.or(&parts[0], unseen)?, &|id| self.is_bound(id), side),
            Formula::Always(_) => space.always((*parts[0]).clone(), &budget.or(&self.at_rest()?, unseen)?, side),
            Formula::After(_) => {
                let already = budget.and(&parts[0], &space.between_moves()?)?;
                budget.or(&already, &space.before(&parts[0], &|_| false, side)?)
            }
            Formula::Next(_) => {
                // From the last instant of a move, "next" looks past the state between moves.
                let between = space.between_moves()?;
                let stopping = budget.or(&budget.and(&parts[0], &self.at_rest()?)?, unseen)?;
                let moving =
                    budget.and(&budget.or(&space.before(&parts[0], &|_| true, side)?, &stopping)?, &between)?;
                let following = budget.or(&moving, &budget.minus(&parts[0], &between)?)?;
                budget.or(&moving, &space.before(&following, &|_| false, side)?)
            }
        }
    }

    fn atom(&self, atom: &Atom) -> Result<Bdd, Limit> {
        let encoding = &self.space.encoding;
        let holding = |zone: Option<ZoneId>, tokens| -> Vec<Bdd> {
            let places = zone.iter().flat_map(|&zone| self.slice.net[zone].places.iter().rev());
            places.map(|&place| encoding.holding(place, tokens)).collect()
        };
        let zone = |places: &[PlaceId], interest| {
            self.observed.get_index_of(&(places.to_vec(), interest)).map(|at| self.slice.observed_zone(at))
        };
        let cases = match atom {
            Atom::Now(event) => self.instants.of(event).map(|at| encoding.cube(encoding.instant.spell(at))).collect(),
            Atom::Once { event, since } => {
                let bit = self.instants.history(event, since);
                bit.map(|bit| encoding.cube(encoding.history[bit].spell(1))).into_iter().collect()
            }
            Atom::Occupied(places) => {
                holding(zone(places, Interest::Occupancy).or_else(|| zone(places, Interest::Draining)), 1)
            }
            Atom::Crowded(place) => holding(zone(&[*place], Interest::Count), 2),
        };
        cases.iter().try_fold(encoding.constant(false), |set, case| self.budget.or(&set, case))
    }
}

/// Collects the sets of places that a formula looks at. "They can no longer all become empty" asks less
/// of a slice than their occupancy does.
fn observe(formula: &Formula<Atom>, observed: &mut Observed) {
    if let Formula::Not(reach) = formula
        && let Formula::Until(stay, goal) = &**reach
        && let (Formula::Const(true), Formula::Not(occupied)) = (&**stay, &**goal)
        && let Formula::Atom(Atom::Occupied(places)) = &**occupied
    {
        observed.insert((places.to_vec(), Interest::Draining));
        return;
    }
    match formula {
        Formula::Atom(Atom::Occupied(places)) => drop(observed.insert((places.to_vec(), Interest::Occupancy))),
        Formula::Atom(Atom::Crowded(place)) => drop(observed.insert((vec![*place], Interest::Count))),
        _ => formula.parts().for_each(|part| observe(part, observed)),
    }
}
