//! Follows one variable along every path of a graph.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::graph::{Edge, Graph};
use super::program::{Kind, Program};
use super::record::{Effect, Recorder};
use super::seen::{Met, Run, Seen, Written};
use crate::machine::MoveId;

/// A search may look at this many pairs of a state and a store, and `POINTS_PER_STATE` more for each state.
const SPARE_POINTS: usize = 20_000;
const POINTS_PER_STATE: usize = 16;

/// A point of the search, and the one or two moves that follow it.
type Spot = (usize, MoveId, Option<MoveId>);

/// A state and a store, with the point and the move that first led to it.
type Point = (usize, usize, Option<(usize, MoveId)>);

struct Search<'a> {
    graph: &'a Graph<'a>,
    program: &'a Program,
    recorder: Recorder<'a, Spot>,
    points: Vec<Point>,
    /// For each store, the states that it has been met in.
    known: Vec<FixedBitSet>,
}

/// `touching` is sorted, and holds the moves whose programs are run. `None` if the search grows too large.
pub(super) fn follow(graph: &Graph<'_>, program: &Program, variable: &str, touching: &[MoveId]) -> Option<Seen> {
    let mut search = Search {
        graph,
        program,
        recorder: Recorder::new(program, variable),
        points: vec![(0, 0, None)],
        known: vec![FixedBitSet::from_iter([0])],
    };
    let (mut at, most) = (0, SPARE_POINTS + POINTS_PER_STATE * graph.edges.len());
    while at < search.points.len() {
        if at == most {
            // Part of a sample is a sample.
            return graph.is_sample().then(|| search.finish());
        }
        search.expand(at, touching);
        at += 1;
    }
    Some(search.finish())
}

impl Search<'_> {
    fn expand(&mut self, at: usize, touching: &[MoveId]) {
        let (state, store, _) = self.points[at];
        let mut touches: Vec<(Edge, Rc<Effect>)> = Vec::new();
        for &edge in &self.graph.edges[state] {
            let Some(performed) = edge.performs.filter(|id| touching.binary_search(id).is_ok()) else {
                self.reach(at, edge, store);
                continue;
            };
            let effect = self.recorder.effect(performed, store, (at, edge.by, None));
            effect.stores.iter().for_each(|&next| self.reach(at, edge, next));
            touches.extend(effect.can_race().then_some((edge, effect)));
        }
        for ((one, ones), (other, others)) in touches.iter().tuple_combinations() {
            if self.graph.are_concurrent(*one, *other) {
                self.recorder.race(ones, others, [(at, one.by, Some(other.by)), (at, other.by, Some(one.by))]);
            }
        }
    }

    fn reach(&mut self, from: usize, edge: Edge, store: usize) {
        self.known.resize_with(self.recorder.store_count(), FixedBitSet::new);
        self.known[store].grow(self.graph.edges.len());
        if !self.known[store].put(edge.to) {
            self.points.push((edge.to, store, Some((from, edge.by))));
        }
    }

    fn run(&self, (point, next, last): Spot) -> Run {
        let steps = std::iter::successors(self.points[point].2, |&(from, _)| self.points[from].2);
        let mut path = steps.map(|(_, by)| by).collect_vec();
        path.reverse();
        path.extend([next].into_iter().chain(last));
        self.graph.run(path)
    }

    /// Works out only the runs that a finding may show.
    fn finish(&self) -> Seen {
        let met = self.recorder.seen.met.iter().map(|(&site, met)| {
            let is_shown = self.program.sites[site].kind != Kind::MAY_READ;
            let run = |spot, is_shown: bool| if is_shown { self.run(spot) } else { Run::new() };
            let unset = met.unset.map(|(cause, spot)| (cause, run(spot, is_shown)));
            let left_to_starter = met.left_to_starter.map(|(cause, spot)| (cause, run(spot, is_shown)));
            (site, Met { is_set: met.is_set, unset, left_to_starter, open: met.open })
        });
        let written = self.recorder.seen.written.iter().map(|(&site, written)| {
            let lost_to = written.lost_to.filter(|_| !written.is_used).map(|(to, spot)| (to, self.run(spot)));
            (site, Written { is_used: written.is_used, lost_to, is_shared: written.is_shared })
        });
        let races = self.recorder.seen.races.iter().map(|(&pair, &spot)| (pair, self.run(spot)));
        Seen { met: met.collect(), written: written.collect(), races: races.collect() }
    }
}
