//! Chooses the cheapest graph that is exact for each variable.
//!
//! Most models have few states, and one graph serves all their variables. Otherwise each variable gets the slice of
//! the moves that touch it. If many parallel branches read it, the readers are taken one at a time, which is exact
//! because a read changes nothing. If many run code that cannot be seen, that is passed over, at the price of certainty.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::flow::{self, Seen};
use super::graph::{Bounds, Graph, TooLarge};
use super::index::{Index, Moves};
use super::program::{Program, Supplier};
use crate::ctl::Limits;
use crate::machine::{Machine, MoveId, Wiring};

/// Where tokens pile up without end, further ones show no variable anything new.
const MOST_TOKENS: usize = 3;
const SPARE_STATES: usize = 1_000;
/// For the last attempt.
const MOST_SPARE_STATES: usize = 20_000;

#[derive(Default)]
pub(super) struct Observations<'p> {
    pub seen: BTreeMap<&'p str, Seen>,
    /// The variables for which a limit was reached.
    pub undecided: Vec<&'p str>,
    /// Runs were left out that put more tokens than this in one place.
    pub cut_above: Option<usize>,
    /// The model names no variable.
    pub is_empty: bool,
}

struct Observer<'a> {
    wiring: &'a Wiring<'a>,
    program: &'a Program,
    limits: Limits,
    whole: Option<Graph<'a>>,
    most_tokens: usize,
    is_cut: bool,
    /// No slice is small that shows what is unseen.
    has_much_unseen: bool,
}

pub(super) fn observe<'p>(machine: &Machine, program: &'p Program, limits: Limits) -> Observations<'p> {
    let index = Index::of(program);
    let mut observations = Observations { is_empty: index.is_empty(), ..Observations::default() };
    let variables = index.variables();
    if variables.is_empty() {
        return observations;
    }
    let wiring = Wiring::new(machine);
    let mut observer = Observer::new(&wiring, program, limits);
    for variable in variables {
        match observer.variable(variable, &index.moves(variable)) {
            Some(seen) => drop(observations.seen.insert(variable, seen)),
            None => observations.undecided.push(variable),
        }
    }
    observations.cut_above = observer.is_cut.then_some(observer.most_tokens);
    observations
}

impl<'a> Observer<'a> {
    fn new(wiring: &'a Wiring<'a>, program: &'a Program, limits: Limits) -> Self {
        let bounds = |tokens| Bounds { tokens, spare_states: SPARE_STATES };
        let (whole, most_tokens) = match Graph::whole(wiring, bounds(MOST_TOKENS)) {
            Err(TooLarge { is_unsafe: true }) => (Graph::whole(wiring, bounds(1)).ok(), 1),
            other => (other.ok(), MOST_TOKENS),
        };
        Self { wiring, program, limits, whole, most_tokens, is_cut: false, has_much_unseen: false }
    }

    fn variable(&mut self, variable: &str, moves: &Moves) -> Option<Seen> {
        if !self.has_much_unseen {
            let all = union(&[&moves.changing, &moves.reading, &moves.unseen]);
            if let Some(seen) = self.follow(variable, &all, &[], SPARE_STATES) {
                return Some(seen);
            }
            if moves.unseen.is_empty() {
                return self.reader_by_reader(variable, moves, &[], &[]);
            }
            if let Some(seen) = self.follow(variable, &union(&[&moves.changing, &moves.unseen]), &[], SPARE_STATES) {
                return self.reader_by_reader(variable, moves, &moves.unseen, &[]).map(|more| seen.merged(more));
            }
            self.has_much_unseen = true;
        }
        self.around_the_unseen(variable, moves)
    }

    /// Passes over what is unseen, and takes it that this may have read any value and set any variable. A read is then
    /// unset only if a run comes to it that avoids all that is unseen.
    fn around_the_unseen(&mut self, variable: &str, moves: &Moves) -> Option<Seen> {
        let mut known = |excluded: &[MoveId]| {
            let all = self.follow(variable, &union(&[&moves.changing, &moves.reading]), excluded, SPARE_STATES);
            all.or_else(|| self.reader_by_reader(variable, moves, &[], excluded))
        };
        let mut seen = known(&[])?;
        seen.written.values_mut().for_each(|written| written.is_used |= !moves.unseen.is_empty());
        let is_lacking = seen.met.values().any(|met| met.unset.is_some() || met.left_to_starter.is_some());
        let Some(&(_, source)) = moves.supplying.first().filter(|_| is_lacking) else { return Some(seen) };
        let mut avoiding = known(&moves.supplying.iter().map(|&(id, _)| id).collect_vec())?;
        for (site, met) in &mut seen.met {
            met.open = met.open.or(met.unset.as_ref().map(|_| (source, Supplier::Outsider)));
            (met.unset, met.left_to_starter) =
                avoiding.met.remove(site).map(|met| (met.unset, met.left_to_starter)).unwrap_or_default();
        }
        Some(seen)
    }

    fn reader_by_reader(
        &mut self,
        variable: &str,
        moves: &Moves,
        unseen: &[MoveId],
        excluded: &[MoveId],
    ) -> Option<Seen> {
        let always = union(&[&moves.changing, unseen]);
        let mut seen = self.follow(variable, &always, excluded, MOST_SPARE_STATES)?;
        for &reader in moves.reading.iter().dedup().filter(|reader| always.binary_search(reader).is_err()) {
            seen = seen.merged(self.follow(variable, &union(&[&always, &[reader]]), excluded, MOST_SPARE_STATES)?);
        }
        Some(seen)
    }

    fn follow(&mut self, variable: &str, watched: &[MoveId], excluded: &[MoveId], spare_states: usize) -> Option<Seen> {
        self.limits.check_time().ok()?;
        let sliced;
        let graph = match self.whole.as_ref().filter(|_| excluded.is_empty()) {
            Some(whole) => whole,
            None => {
                let bounds = Bounds { tokens: self.most_tokens, spare_states };
                sliced = Graph::sliced(self.wiring, watched, excluded, bounds).ok()?;
                &sliced
            }
        };
        self.is_cut |= graph.is_cut;
        flow::follow(graph, self.program, variable, watched)
    }
}

fn union(lists: &[&[MoveId]]) -> Vec<MoveId> {
    lists.iter().copied().flatten().copied().sorted_unstable().dedup().collect()
}
