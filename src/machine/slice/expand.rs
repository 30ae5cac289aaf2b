//! From a move of the slice back to moves of the machine.
//!
//! Where the slice can make a move, inert moves can bring the machine to make it too, and no inert move
//! can spoil that. So the cheapest way is looked for greedily, and only the moves that it needs are made.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Slice;
use crate::machine::{Marking, MoveId, PlaceId, StepKind, Wiring};

pub struct Expander<'a> {
    wiring: &'a Wiring<'a>,
    slice: &'a Slice,
}

/// Some moves of the machine, and where they lead.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub moves: Vec<MoveId>,
    pub end: Marking,
    pub cost: u64,
}

/// The cheapest way of inert moves from one state to a token on each place.
pub struct Routes(FxHashMap<PlaceId, Route>);

#[derive(Clone, Copy)]
struct Route {
    cost: u64,
    last: Option<MoveId>,
    /// The nearest place that the whole route passes through.
    via: Option<PlaceId>,
}

/// Runs are compared by their number of steps, and only then by the gateways and events between.
const STEP_COST: u64 = 1 << 12;

/// Routes ignore that two of them may want the same token; each clash costs one more attempt.
const MOST_ATTEMPTS: usize = 10_000;

impl<'a> Expander<'a> {
    pub fn new(wiring: &'a Wiring<'a>, slice: &'a Slice) -> Self {
        Self { wiring, slice }
    }

    /// The machine's moves behind a move of the slice.
    pub fn members(&self, id: MoveId) -> &'a [MoveId] {
        &self.slice.members[id.index()]
    }

    /// Knuth's generalisation of Dijkstra's algorithm to moves that wait for several places.
    pub fn routes(&self, from: &Marking) -> Routes {
        let machine = self.wiring.machine;
        let mut routes = Routes(FxHashMap::default());
        let mut arrived: FxHashMap<MoveId, usize> = FxHashMap::default();
        let mut queue: BinaryHeap<_> = from.tokens().iter().map(|&place| Reverse((0, place, None, None))).collect();
        while let Some(Reverse((cost, place, last, via))) = queue.pop() {
            if routes.0.contains_key(&place) {
                continue;
            }
            routes.0.insert(place, Route { cost, last, via });
            for &id in self.wiring.consumers(place).iter().filter(|id| self.slice.inert[id.index()]) {
                let takes = &machine[id].takes;
                if takes.len() > 1 && *arrived.entry(id).and_modify(|count| *count += 1).or_insert(1) < takes.len() {
                    continue;
                }
                let (before, via) = routes.joined(takes);
                let cost = before.saturating_add(self.cost(id));
                queue.extend(machine[id].gives.iter().map(|&given| Reverse((cost, given, Some(id), via))));
            }
        }
        routes
    }

    /// The inert moves that `goal` needs, then `goal`. `routes` must start at `from`.
    pub fn perform(&self, goal: MoveId, from: &Marking, routes: &Routes) -> Option<Stretch> {
        let machine = self.wiring.machine;
        let mut stretch = Stretch { moves: Vec::new(), end: from.clone(), cost: 0 };
        let mut plan = self.plan(goal, routes)?;
        for _ in 0..MOST_ATTEMPTS {
            for &id in &plan {
                if !stretch.end.enables(machine, &machine[id]) {
                    break;
                }
                self.make(id, &mut stretch);
                if id == goal {
                    return Some(stretch);
                }
            }
            plan = self.plan(goal, &self.routes(&stretch.end))?;
        }
        None
    }

    /// A run of the machine that makes these moves of the slice, each in the cheapest way.
    pub fn run(&self, path: &[MoveId]) -> Option<Vec<MoveId>> {
        let (mut run, mut marking) = (Vec::new(), Marking::initial(self.wiring.machine));
        for &id in path {
            let routes = self.routes(&marking);
            let ways = self.members(id).iter().filter_map(|&member| self.perform(member, &marking, &routes));
            let cheapest = ways.min_by_key(|stretch| stretch.cost)?;
            run.extend(cheapest.moves);
            marking = cheapest.end;
        }
        Some(run)
    }

    /// Makes inert moves until none is left. Only for a slice that keeps divergence, where they run out.
    pub fn settle(&self, from: &Marking) -> Stretch {
        let machine = self.wiring.machine;
        let mut stretch = Stretch { moves: Vec::new(), end: from.clone(), cost: 0 };
        loop {
            let mut waiting = stretch.end.tokens().iter().flat_map(|&place| self.wiring.consumers(place));
            match waiting.find(|&&id| self.slice.inert[id.index()] && stretch.end.enables(machine, &machine[id])) {
                Some(&id) => self.make(id, &mut stretch),
                None => return stretch,
            }
        }
    }

    fn make(&self, id: MoveId, stretch: &mut Stretch) {
        stretch.end.fire(self.wiring.machine, &self.wiring.machine[id]);
        stretch.moves.push(id);
        stretch.cost += self.cost(id);
    }

    /// The moves on the routes to `goal`, each after those that it waits for, one branch at a time.
    fn plan(&self, goal: MoveId, routes: &Routes) -> Option<Vec<MoveId>> {
        let (mut plan, mut seen) = (Vec::new(), FxHashSet::default());
        let mut path = vec![(goal, self.wiring.machine[goal].takes.iter())];
        while let Some((id, takes)) = path.last_mut() {
            match takes.next() {
                Some(place) => {
                    let supplier = routes.0.get(place)?.last.filter(|&supplier| seen.insert(supplier));
                    path.extend(supplier.map(|supplier| (supplier, self.wiring.machine[supplier].takes.iter())));
                }
                None => {
                    plan.push(*id);
                    path.pop();
                }
            }
        }
        Some(plan)
    }

    fn cost(&self, id: MoveId) -> u64 {
        let machine = self.wiring.machine;
        let is_action = machine[id].origin.is_some_and(|step| machine[step].kind == StepKind::Action);
        if is_action && machine[id].phase.starts() { STEP_COST } else { 1 }
    }
}

impl Routes {
    /// The cost of tokens on all these places, counting the way up to their fork once; and that fork.
    fn joined(&self, places: &[PlaceId]) -> (u64, Option<PlaceId>) {
        let cost = |place: Option<PlaceId>| place.map_or(0, |place| self.0[&place].cost);
        let fork = places.iter().map(|&place| Some(place)).reduce(|one, other| self.fork(one, other)).flatten();
        let branches = places.iter().map(|&place| cost(Some(place)) - cost(fork));
        (branches.fold(cost(fork), u64::saturating_add), fork)
    }

    fn fork(&self, mut one: Option<PlaceId>, mut other: Option<PlaceId>) -> Option<PlaceId> {
        while one != other {
            let (a, b) = (self.0[&one?], self.0[&other?]);
            if a.cost >= b.cost { one = a.via } else { other = b.via }
        }
        one
    }
}
