//! Chooses the cheapest graph that is exact for each variable.
//!
//! Most models have few states, and one graph serves all their variables. Otherwise each variable gets the slice of
//! the moves that touch it. If many parallel branches read it, the readers are taken one at a time, which is exact
//! because a read changes nothing. If many run code that cannot be seen, that is passed over, at the price of certainty.
//! Where nothing is small, an estimate says which faults there may be, and a sample of runs which of them are real.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::estimate::estimate;
use super::flow;
use super::graph::{Bounds, Graph, TooLarge};
use super::index::{Index, Moves};
use super::overlap::{self, Firing};
use super::program::{Program, Supplier};
use super::seen::Seen;
use crate::ctl::Limits;
use crate::machine::{Machine, MoveId, Wiring};

/// Where tokens pile up without end, further ones show no variable anything new.
const MOST_TOKENS: usize = 3;
const SPARE_STATES: usize = 1_000;
/// For the whole graph, once slices have proved no smaller.
const MOST_SPARE_STATES: usize = 10_000;
/// For the estimate of one variable.
const MOST_STORES: usize = 2_000;
/// Unseen code and calls treat all variables alike. If they alone make this many stores, an estimate is not worth trying.
const HOPELESS_STORES: usize = MOST_STORES * 3 / 2;
/// A variable that no access names.
const UNNAMED: &str = "";

#[derive(Default)]
pub(super) struct Observations<'p> {
    pub seen: BTreeMap<&'p str, Seen>,
    /// For the variables that were only estimated: `seen` with the faults that were neither shown nor ruled out.
    pub feared: BTreeMap<&'p str, Seen>,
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
    /// Made once slices have failed.
    firings: Option<Vec<Firing<'a>>>,
    sample: Option<Graph<'a>>,
    /// Found out once an estimate has failed.
    is_hopeless: Option<bool>,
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
        let moves = index.moves(variable);
        if let Some(seen) = observer.exactly(variable, &moves) {
            observations.seen.insert(variable, seen);
        } else if let Some([best, worst]) = observer.bracketed(variable, &moves) {
            observations.seen.insert(variable, best);
            observations.feared.insert(variable, worst);
        } else {
            observations.undecided.push(variable);
            observer.weigh_chances(&index);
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
        Self {
            wiring,
            program,
            limits,
            whole,
            most_tokens,
            is_cut: false,
            has_much_unseen: false,
            firings: None,
            sample: None,
            is_hopeless: None,
        }
    }

    fn exactly(&mut self, variable: &str, moves: &Moves) -> Option<Seen> {
        // No slice tames tokens that pile up.
        if self.firings.is_some() || (self.whole.is_none() && self.most_tokens < MOST_TOKENS) {
            return None;
        }
        self.by_graphs(variable, moves).or_else(|| {
            // What slices keep, such as event subprocesses, they keep for every variable.
            let bounds = Bounds { tokens: self.most_tokens, spare_states: MOST_SPARE_STATES };
            (self.whole, self.has_much_unseen) = (Some(Graph::whole(self.wiring, bounds).ok()?), false);
            self.by_graphs(variable, moves)
        })
    }

    /// What happens to the variable at best, and at worst.
    fn bracketed(&mut self, variable: &str, moves: &Moves) -> Option<[Seen; 2]> {
        self.limits.check_time().ok()?;
        if self.is_hopeless == Some(true) {
            return None;
        }
        let touching = union(&[&moves.changing, &moves.reading, &moves.unseen]);
        let possible = self.estimate(variable, &touching, MOST_STORES)?;
        let mut real = Seen::default();
        if possible.has_fault(self.program) {
            let bounds = Bounds { tokens: self.most_tokens, spare_states: SPARE_STATES };
            let sample = self.sample.get_or_insert_with(|| Graph::sampled(self.wiring, bounds));
            real = flow::follow(sample, self.program, variable, &touching)?;
        }
        Some([possible.at_best(&real), possible.at_worst(&real)])
    }

    fn estimate(&mut self, variable: &str, touching: &[MoveId], most_stores: usize) -> Option<Seen> {
        let machine = self.wiring.machine;
        let firings = self.firings.get_or_insert_with(|| overlap::firings(machine));
        estimate(machine, firings, self.program, variable, touching, most_stores)
    }

    /// One estimate spares the hundreds that would fail in the same way.
    fn weigh_chances(&mut self, index: &Index<'_>) {
        if self.is_hopeless.is_none() && self.limits.check_time().is_ok() {
            let Moves { changing, unseen, .. } = index.moves(UNNAMED);
            self.is_hopeless = Some(self.estimate(UNNAMED, &union(&[&changing, &unseen]), HOPELESS_STORES).is_none());
        }
    }

    fn by_graphs(&mut self, variable: &str, moves: &Moves) -> Option<Seen> {
        if !self.has_much_unseen {
            let all = union(&[&moves.changing, &moves.reading, &moves.unseen]);
            if let Some(seen) = self.follow(variable, &all, &[]) {
                return Some(seen);
            }
            if moves.unseen.is_empty() {
                return self.reader_by_reader(variable, moves, &[], &[]);
            }
            if let Some(seen) = self.follow(variable, &union(&[&moves.changing, &moves.unseen]), &[]) {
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
            let all = self.follow(variable, &union(&[&moves.changing, &moves.reading]), excluded);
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
        let mut seen = self.follow(variable, &always, excluded)?;
        for &reader in moves.reading.iter().dedup().filter(|reader| always.binary_search(reader).is_err()) {
            seen = seen.merged(self.follow(variable, &union(&[&always, &[reader]]), excluded)?);
        }
        Some(seen)
    }

    fn follow(&mut self, variable: &str, watched: &[MoveId], excluded: &[MoveId]) -> Option<Seen> {
        self.limits.check_time().ok()?;
        let sliced;
        let graph = match self.whole.as_ref().filter(|_| excluded.is_empty()) {
            Some(whole) => whole,
            None => {
                let bounds = Bounds { tokens: self.most_tokens, spare_states: SPARE_STATES };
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
