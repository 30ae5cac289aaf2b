//! Follows one variable along every path of a graph, and notes what each access meets.

use std::collections::BTreeMap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::{Edge, Graph};
use super::program::{Kind, Need, Program, ScopeId, SiteId, Supplier};
use super::store::{Event, Found, Interpreter, Store};
use crate::machine::MoveId;

/// A search may look at this many pairs of a state and a store, and `POINTS_PER_STATE` more for each state.
const SPARE_POINTS: usize = 20_000;
const POINTS_PER_STATE: usize = 16;

/// A run of the machine that ends with the move in question.
pub(super) type Run = Vec<MoveId>;

/// What was seen on all runs. While the search goes on, `W` is a place in it rather than a run.
pub(super) struct Seen<W = Run> {
    /// For the reads and removals that some run comes to.
    pub met: BTreeMap<SiteId, Met<W>>,
    /// For the writes that some run comes to.
    pub written: BTreeMap<SiteId, Written<W>>,
    /// Two accesses that can come in either order, the first of them a change.
    pub races: BTreeMap<(SiteId, SiteId), W>,
}

pub(super) struct Met<W> {
    pub is_set: bool,
    /// With the cause, as in `Found::Unset`.
    pub unset: Option<(Option<SiteId>, W)>,
    /// As `unset`, where nobody but an unseen starter can have set it.
    pub left_to_starter: Option<(Option<SiteId>, W)>,
    pub open: Option<(SiteId, Supplier)>,
}

pub(super) struct Written<W> {
    pub is_used: bool,
    pub lost_to: Option<(SiteId, W)>,
    /// Parallel instances of an activity all make it, to one variable.
    pub is_shared: bool,
}

impl<W> Default for Seen<W> {
    fn default() -> Self {
        Self { met: BTreeMap::new(), written: BTreeMap::new(), races: BTreeMap::new() }
    }
}

impl<W> Seen<W> {
    fn met(&mut self, site: SiteId) -> &mut Met<W> {
        self.met.entry(site).or_insert(Met { is_set: false, unset: None, left_to_starter: None, open: None })
    }

    fn written(&mut self, site: SiteId) -> &mut Written<W> {
        self.written.entry(site).or_insert(Written { is_used: false, lost_to: None, is_shared: false })
    }
}

impl Seen {
    /// Adds what another search saw. Where both have a run, the earlier stays.
    pub fn merged(mut self, other: Self) -> Self {
        for (site, new) in other.met {
            let known = self.met(site);
            known.is_set |= new.is_set;
            known.unset = known.unset.take().or(new.unset);
            known.left_to_starter = known.left_to_starter.take().or(new.left_to_starter);
            known.open = known.open.or(new.open);
        }
        for (site, new) in other.written {
            let known = self.written(site);
            known.is_used |= new.is_used;
            known.is_shared |= new.is_shared;
            known.lost_to = known.lost_to.take().or(new.lost_to);
        }
        for (pair, run) in other.races {
            self.races.entry(pair).or_insert(run);
        }
        self
    }
}

/// A point of the search, and the one or two moves that follow it.
type Spot = (usize, MoveId, Option<MoveId>);

/// An access as far as races go: its site, the scope that it comes to, and whether it changes the variable.
type Touch = (SiteId, ScopeId, bool);

/// A state and a store, with the point and the move that first led to it.
type Point = (usize, usize, Option<(usize, MoveId)>);

struct Effect {
    stores: Vec<usize>,
    touches: Vec<Touch>,
}

struct Search<'a> {
    graph: &'a Graph<'a>,
    interpreter: Interpreter<'a>,
    stores: IndexSet<Store, FxBuildHasher>,
    points: Vec<Point>,
    /// For each store, the states that it has been met in.
    known: Vec<FixedBitSet>,
    /// What a move does to a store, in whichever state it is made.
    effects: FxHashMap<(MoveId, usize), Rc<Effect>>,
    seen: Seen<Spot>,
}

/// `touching` is sorted, and holds the moves whose programs are run. `None` if the search grows too large.
pub(super) fn follow(graph: &Graph<'_>, program: &Program, variable: &str, touching: &[MoveId]) -> Option<Seen> {
    let mut search = Search {
        graph,
        interpreter: Interpreter { program, variable, events: Vec::new() },
        stores: IndexSet::from_iter([Store::default()]),
        points: vec![(0, 0, None)],
        known: vec![FixedBitSet::from_iter([0])],
        effects: FxHashMap::default(),
        seen: Seen::default(),
    };
    let (mut at, states) = (0, graph.edges.len());
    let most = if graph.is_sample { 2 * states } else { SPARE_POINTS + POINTS_PER_STATE * states };
    while at < search.points.len() {
        if at == most {
            // Part of a sample is a sample.
            return graph.is_sample.then(|| search.finish());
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
            let effect = self.effect(performed, store, (at, edge.by, None));
            effect.stores.iter().for_each(|&next| self.reach(at, edge, next));
            touches.extend((!effect.touches.is_empty()).then_some((edge, effect)));
        }
        for ((one, ones), (other, others)) in touches.iter().tuple_combinations() {
            if !self.graph.are_concurrent(*one, *other) {
                continue;
            }
            for (a, b) in
                ones.touches.iter().cartesian_product(&others.touches).filter(|(a, b)| a.1 == b.1 && (a.2 || b.2))
            {
                let is_swapped = !a.2 || (b.2 && b.0 < a.0);
                let (pair, first, second) =
                    if is_swapped { ((b.0, a.0), other, one) } else { ((a.0, b.0), one, other) };
                self.seen.races.entry(pair).or_insert((at, first.by, Some(second.by)));
            }
        }
    }

    /// What it shows is noted at the first spot where it arises.
    fn effect(&mut self, performed: MoveId, store: usize, spot: Spot) -> Rc<Effect> {
        if let Some(known) = self.effects.get(&(performed, store)) {
            return known.clone();
        }
        let (program, mut after) = (self.interpreter.program, vec![self.stores[store].clone()]);
        for &block in &program.moves[performed.index()] {
            self.interpreter.run(&program.blocks[block], &mut after);
        }
        let stores = after.into_iter().map(|next| self.stores.insert_full(next).0).collect();
        let events = std::mem::take(&mut self.interpreter.events);
        let touches = events.into_iter().filter_map(|event| self.note(event, spot)).unique().collect();
        self.effects.entry((performed, store)).or_insert(Rc::new(Effect { stores, touches })).clone()
    }

    fn reach(&mut self, from: usize, edge: Edge, store: usize) {
        self.known.resize_with(self.stores.len(), FixedBitSet::new);
        self.known[store].grow(self.graph.edges.len());
        if !self.known[store].put(edge.to) {
            self.points.push((edge.to, store, Some((from, edge.by))));
        }
    }

    fn note(&mut self, event: Event, spot: Spot) -> Option<Touch> {
        let program = self.interpreter.program;
        match event {
            Event::Met(id, scope, found) => {
                let site = &program.sites[id];
                site.names.one()?;
                let met = self.seen.met(id);
                match found {
                    Found::Set => met.is_set = true,
                    Found::Unset(cause) => drop(met.unset.get_or_insert((cause, spot))),
                    Found::Open(source, supplier, cause) => {
                        if supplier == Supplier::Starter {
                            met.left_to_starter.get_or_insert((cause, spot));
                        }
                        met.open.get_or_insert((source, supplier));
                    }
                }
                (site.kind != Kind::Read(Need::Optional)).then_some((id, scope, site.kind == Kind::Remove))
            }
            Event::Wrote(id, scope) => {
                let site = &program.sites[id];
                let inner = program.outwards(site.scope).take_while(|&inner| inner != scope);
                let is_shared = program.instance(site.scope) == program.instance(scope)
                    && inner.into_iter().any(|inner| program.scopes[inner].is_parallel);
                self.seen.written(id).is_shared |= is_shared;
                site.is_intended_write().then_some((id, scope, true))
            }
            Event::Used(write) => {
                self.seen.written(write).is_used = true;
                None
            }
            Event::Lost(write, to) => {
                self.seen.written(write).lost_to.get_or_insert((to, spot));
                None
            }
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
        let met = self.seen.met.iter().map(|(&site, met)| {
            let is_shown = self.interpreter.program.sites[site].kind != Kind::Read(Need::Optional);
            let run = |spot, is_shown: bool| if is_shown { self.run(spot) } else { Run::new() };
            let unset = met.unset.map(|(cause, spot)| (cause, run(spot, is_shown)));
            let left_to_starter = met.left_to_starter.map(|(cause, spot)| (cause, run(spot, is_shown)));
            (site, Met { is_set: met.is_set, unset, left_to_starter, open: met.open })
        });
        let written = self.seen.written.iter().map(|(&site, written)| {
            let lost_to = written.lost_to.filter(|_| !written.is_used).map(|(to, spot)| (to, self.run(spot)));
            (site, Written { is_used: written.is_used, lost_to, is_shared: written.is_shared })
        });
        let races = self.seen.races.iter().map(|(&pair, &spot)| (pair, self.run(spot)));
        Seen { met: met.collect(), written: written.collect(), races: races.collect() }
    }
}
