//! Decides formulas on the slice that they need.
//!
//! A slice first has its states listed, or as many as are worth it. If that leaves a formula open, the slice is encoded
//! in BDDs, whose registers are widened only until the formula's two bounds agree.

use super::encoding::{MOST_TOKENS, Widths};
use super::evaluator::Evaluator;
use super::listing::Listing;
use super::symbolic::Symbolic;
use super::view::View;
use super::witness::{self, Run};
use super::{Atom, Formula, Limit, Limits};
use crate::machine::{Duty, MoveId, PlaceId, Wiring, can_pile_up};

/// Past this many moves, BDDs do not finish on a slice in which tokens pile up.
const LONG_SLICE: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub limits: Limits,
    /// Moves to leave out of the machine.
    pub excluded: Vec<MoveId>,
    /// Places to watch for `Checker::crowding`.
    pub counted: Vec<PlaceId>,
    /// Check the machine as it is. The answers are the same, only slower.
    pub unreduced: bool,
    /// Use BDDs however few the states are. The answers are the same.
    pub symbolic: bool,
}

pub struct Checker<'a> {
    view: View<'a>,
    engine: Engine,
}

enum Engine {
    Listed(Box<Evaluator<Listing>>),
    Symbolic(Box<Evaluator<Symbolic>>, Widths),
}

/// Evaluates the expression with whichever evaluator the engine has.
macro_rules! with {
    ($evaluator:ident in $engine:expr => $body:expr) => {
        match $engine {
            Engine::Listed($evaluator) => $body,
            Engine::Symbolic($evaluator, _) => $body,
        }
    };
}

impl<'a> Checker<'a> {
    /// A checker for these formulas, their negations and their parts.
    pub fn new(wiring: &'a Wiring<'a>, formulas: &[&Formula<Atom>], options: &Options) -> Result<Self, Limit> {
        let view = View::new(wiring, formulas, options);
        view.limits.check_time()?;
        let net = Wiring::new(&view.slice.net);
        let listed = || Listing::explore(&net, &view.slice.labels, &view.instants, view.limits);
        let engine = match (!options.symbolic).then(listed).flatten() {
            Some(listing) => Engine::Listed(Evaluator::new(listing).into()),
            None => Engine::symbolic(&view, &net, Widths::new(&net))?,
        };
        Ok(Self { view, engine })
    }

    /// Whether the formula holds in the initial state.
    pub fn holds(&mut self, formula: &Formula<Atom>) -> Result<bool, Limit> {
        loop {
            match with!(evaluator in &mut self.engine => evaluator.decide(&self.view, formula)?) {
                Some(answer) => return Ok(answer),
                None => self.widen()?,
            }
        }
    }

    /// The shortest run that shows why the formula holds, as far as one run can; `None` if it does not
    /// hold. A counterexample is a witness of the negation.
    pub fn witness(&mut self, formula: &Formula<Atom>) -> Result<Option<Run>, Limit> {
        if !self.holds(formula)? {
            return Ok(None);
        }
        with!(evaluator in &mut self.engine => witness::find(&self.view, evaluator, formula)).map(Some)
    }

    /// Whether moves that wait for an outside party count as bound to happen. At first they do not.
    pub fn rely_on_outside(&mut self, relies: bool) {
        let changes = std::mem::replace(&mut self.view.relies_on_outside, relies) != relies;
        if changes && self.view.slice.net.moves.iter().any(|step| step.duty == Duty::Outside) {
            with!(evaluator in &mut self.engine => evaluator.forget());
        }
    }

    /// Whether every reachable state has been seen, if only as a full counter.
    pub fn is_complete(&self) -> bool {
        with!(evaluator in &self.engine => evaluator.is_complete())
    }

    /// The places of `Options::counted` that may come to hold two tokens, sorted. No other does in the
    /// states seen so far.
    pub fn crowding(&self) -> Result<Vec<PlaceId>, Limit> {
        with!(evaluator in &self.engine => evaluator.crowding(&self.view))
    }

    /// Gives the places more room, so that more states are seen.
    pub fn widen(&mut self) -> Result<(), Limit> {
        let net = Wiring::new(&self.view.slice.net);
        // Where tokens pile up without end, wider counters would only cost time.
        let is_hopeless = self.is_complete() && can_pile_up(&net, MOST_TOKENS as usize);
        let widths = match &self.engine {
            _ if is_hopeless => None,
            Engine::Listed(_) => Some(Widths::new(&net)),
            Engine::Symbolic(evaluator, widths) => evaluator.space.wider(&net, widths),
        };
        self.engine = Engine::symbolic(&self.view, &net, widths.ok_or(Limit::Tokens(MOST_TOKENS))?)?;
        Ok(())
    }
}

impl Engine {
    fn symbolic(view: &View<'_>, net: &Wiring<'_>, widths: Widths) -> Result<Self, Limit> {
        if net.machine.moves.len() > view.limits.moves {
            return Err(Limit::Moves(view.limits.moves));
        }
        if net.machine.moves.len() > LONG_SLICE && can_pile_up(net, MOST_TOKENS as usize) {
            return Err(Limit::Tokens(MOST_TOKENS));
        }
        Ok(Self::Symbolic(Evaluator::new(Symbolic::explore(view, net, &widths)?).into(), widths))
    }
}
