//! Lines the units up along the flow, since the size of a BDD depends on the order of its variables.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::plan::{Plan, ScopeId, UnitId};

pub(super) struct Order {
    /// The contents of an activity come straight after it.
    pub units: Vec<UnitId>,
    /// For each unit, a rank before its contents and one after them.
    pub ranks: Vec<(usize, usize)>,
}

impl Order {
    pub fn of(plan: &Plan<'_>) -> Self {
        let mut order = Self { units: Vec::with_capacity(plan.units.len()), ranks: vec![(0, 0); plan.units.len()] };
        order.extend(plan, top_level(plan), &mut 0);
        order
    }

    fn extend(&mut self, plan: &Plan<'_>, units: Vec<UnitId>, rank: &mut usize) {
        for unit in units {
            self.units.push(unit);
            self.ranks[unit.index()].0 = *rank;
            *rank += 1;
            if let Some(inner) = plan[unit].inner {
                self.extend(plan, Graph::new(plan, &[inner], &[]).along_the_flow(), rank);
            }
            self.ranks[unit.index()].1 = *rank;
            *rank += 1;
        }
    }
}

/// Pools that talk a lot are best woven together, and others are best kept apart: takes whichever is tighter.
fn top_level(plan: &Plan<'_>) -> Vec<UnitId> {
    let outermost = |unit| plan.owners(unit).last().unwrap_or(unit);
    let ends = plan.channels.iter().filter_map(|channel| channel.senders.first().zip(channel.receivers.first()));
    let messages: Vec<_> = ends.map(|(&from, &to)| (outermost(from), outermost(to))).collect();
    let scopes: Vec<_> = plan.pools.iter().map(|&(_, scope)| scope).collect();
    let whole = Graph::new(plan, &scopes, &messages);
    let woven = whole.along_the_flow();
    if messages.is_empty() {
        return woven;
    }
    let pools = woven.iter().map(|&unit| plan[unit].scope).unique();
    let apart: Vec<_> = pools.flat_map(|scope| Graph::new(plan, &[scope], &[]).along_the_flow()).collect();
    if whole.stretch(&apart) <= whole.stretch(&woven) { apart } else { woven }
}

/// The units of some scopes, numbered so that those where the flow begins come first.
struct Graph {
    units: Vec<UnitId>,
    numbers: FxHashMap<UnitId, usize>,
    successors: Vec<Vec<usize>>,
}

impl Graph {
    fn new(plan: &Plan<'_>, scopes: &[ScopeId], messages: &[(UnitId, UnitId)]) -> Self {
        let mut units: Vec<_> = scopes.iter().flat_map(|&scope| &plan[scope].units).copied().collect();
        units.sort_by_key(|&id| {
            let unit = &plan[id];
            let is_entered = unit.host.is_some() || unit.ins.iter().any(|&edge| plan[edge].source.is_some());
            (is_entered, unit.scope, unit.node.is_event_subprocess(), !unit.is_start)
        });
        let numbers: FxHashMap<_, _> = units.iter().copied().zip(0..).collect();
        let next = |&unit: &UnitId| {
            let targets = plan.targets(unit).chain(plan[unit].boundaries.iter().copied());
            targets.filter_map(|target| numbers.get(&target).copied()).collect()
        };
        let mut successors: Vec<Vec<_>> = units.iter().map(next).collect();
        for (from, to) in messages {
            successors[numbers[from]].push(numbers[to]);
        }
        Self { units, numbers, successors }
    }

    /// A topological order of the graph without its loops. It finishes a branch before it begins the next, and takes
    /// short branches first, which keeps a retry or an early end beside its gateway.
    fn along_the_flow(&self) -> Vec<UnitId> {
        let count = self.units.len();
        let (mut forward, mut heights, mut awaited) = (vec![Vec::new(); count], vec![None; count], vec![0; count]);
        for node in self.post_order() {
            // A successor without a height is still on the search path, so the edge to it closes a loop.
            forward[node] = self.successors[node].iter().copied().filter(|&next| heights[next].is_some()).collect();
            forward[node].sort_by_key(|&next| Reverse((heights[next], next)));
            forward[node].iter().for_each(|&next| awaited[next] += 1);
            heights[node] = Some(forward[node].first().and_then(|&longest| heights[longest]).unwrap_or(0) + 1);
        }
        let mut ready: Vec<_> = (0..count).rev().filter(|&node| awaited[node] == 0).collect();
        let mut order = Vec::with_capacity(count);
        while let Some(node) = ready.pop() {
            order.push(self.units[node]);
            for &next in &forward[node] {
                awaited[next] -= 1;
                if awaited[next] == 0 {
                    ready.push(next);
                }
            }
        }
        order
    }

    fn post_order(&self) -> Vec<usize> {
        let (mut seen, mut order, mut path) = (vec![false; self.units.len()], Vec::new(), Vec::new());
        for root in 0..self.units.len() {
            if !std::mem::replace(&mut seen[root], true) {
                path.push((root, self.successors[root].iter()));
            }
            while let Some((node, rest)) = path.last_mut() {
                if let Some(&next) = rest.find(|&&next| !seen[next]) {
                    seen[next] = true;
                    path.push((next, self.successors[next].iter()));
                } else {
                    order.push(*node);
                    path.pop();
                }
            }
        }
        order
    }

    /// The total length of the edges when the units stand in this order.
    fn stretch(&self, order: &[UnitId]) -> usize {
        let mut positions = vec![0; order.len()];
        order.iter().enumerate().for_each(|(position, unit)| positions[self.numbers[unit]] = position);
        let edges = self.successors.iter().enumerate().flat_map(|(from, all)| all.iter().map(move |&to| (from, to)));
        edges.map(|(from, to)| positions[from].abs_diff(positions[to])).sum()
    }
}
