//! The meaning of each operator, as sets of states.
//!
//! Where a place runs out of room or a list is cut short, the states are not all known.
//! Each formula then has a lower and an upper bound.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::space::{Probe, Side, Space};
use super::view::View;
use super::{Atom, Formula, Limit};
use crate::machine::PlaceId;

pub struct Evaluator<S: Space> {
    pub space: S,
    /// For each side.
    known: [FxHashMap<Formula<Atom>, Rc<S::Set>>; 2],
}

impl<S: Space> Evaluator<S> {
    pub fn new(space: S) -> Self {
        Self { space, known: Default::default() }
    }

    pub fn forget(&mut self) {
        self.known = Default::default();
    }

    /// Whether the formula holds in the initial state, if its two bounds agree there.
    pub fn decide(&mut self, view: &View<'_>, formula: &Formula<Atom>) -> Result<Option<bool>, Limit> {
        let mut holds = |side| self.bound(view, formula, side).map(|set| self.space.contains(&set, &view.initial));
        Ok(if holds(Side::Surely)? { Some(true) } else { (!holds(Side::Possibly)?).then_some(false) })
    }

    /// The states that surely satisfy the formula.
    pub fn satisfying(&mut self, view: &View<'_>, formula: &Formula<Atom>) -> Result<Rc<S::Set>, Limit> {
        self.bound(view, formula, Side::Surely)
    }

    pub fn at_rest(&self, view: &View<'_>) -> Result<S::Set, Limit> {
        self.space.at_rest(&|id| view.is_bound(id))
    }

    pub fn is_complete(&self) -> bool {
        self.space.is_empty(&self.space.frontier())
    }

    /// See `Checker::crowding`.
    pub fn crowding(&self, view: &View<'_>) -> Result<Vec<PlaceId>, Limit> {
        let (space, mut crowded) = (&self.space, Vec::new());
        for &place in &view.slice.net[view.slice.observed_zone(0)].places {
            if space.cramped().contains(&place) || !space.is_empty(&space.passing(&[Probe::Tokens(place, 2)])?) {
                crowded.push(place);
            }
        }
        Ok(view.slice.origins(crowded, view.counted()))
    }

    fn bound(&mut self, view: &View<'_>, formula: &Formula<Atom>, side: Side) -> Result<Rc<S::Set>, Limit> {
        let side = if self.space.is_exact() { Side::Surely } else { side };
        if let Some(set) = self.known[side as usize].get(formula) {
            return Ok(set.clone());
        }
        let opposite = if side == Side::Surely { Side::Possibly } else { Side::Surely };
        let inner = if matches!(formula, Formula::Not(_)) { opposite } else { side };
        let parts = formula.parts().map(|part| self.bound(view, part, inner)).collect::<Result<Vec<_>, _>>()?;
        let set = Rc::new(self.combine(view, formula, &parts, side)?);
        self.known[side as usize].insert(formula.clone(), set.clone());
        Ok(set)
    }

    /// The formula's states, given those of its operands.
    fn combine(
        &self,
        view: &View<'_>,
        formula: &Formula<Atom>,
        parts: &[Rc<S::Set>],
        side: Side,
    ) -> Result<S::Set, Limit> {
        let (space, all) = (&self.space, self.space.all());
        let or_unseen =
            |set: &S::Set| if side == Side::Possibly { space.or(set, &space.frontier()) } else { Ok(set.clone()) };
        let between_moves = || space.passing(&[Probe::Instant(0)]);
        match formula {
            Formula::Const(value) => Ok(if *value { all.clone() } else { space.none() }),
            Formula::Atom(atom) => space.passing(&view.probes(atom)),
            Formula::Not(_) => space.minus(all, &parts[0]),
            Formula::And(_) => parts.iter().try_fold(all.clone(), |set, part| space.and(&set, part)),
            Formula::Or(_) => parts.iter().try_fold(space.none(), |set, part| space.or(&set, part)),
            Formula::Until(..) => {
                let goal = space.or(&parts[1], &space.and(&parts[0], &or_unseen(&space.none())?)?)?;
                space.until(&parts[0], goal, &|_| true, side)
            }
            Formula::Due(_) => space.until(all, or_unseen(&parts[0])?, &|id| view.is_bound(id), side),
            Formula::Always(_) => space.always((*parts[0]).clone(), &or_unseen(&self.at_rest(view)?)?, side),
            Formula::After(_) => {
                let already = space.and(&parts[0], &between_moves()?)?;
                space.or(&already, &space.before(&parts[0], &|_| false, side)?)
            }
            Formula::Next(_) => {
                // From the last instant of a move, "next" looks past the state between moves.
                let between = between_moves()?;
                let stopping = or_unseen(&space.and(&parts[0], &self.at_rest(view)?)?)?;
                let moving = space.and(&space.or(&space.before(&parts[0], &|_| true, side)?, &stopping)?, &between)?;
                let following = space.or(&moving, &space.minus(&parts[0], &between)?)?;
                space.or(&moving, &space.before(&following, &|_| false, side)?)
            }
        }
    }
}
