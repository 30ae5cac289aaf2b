//! The runs of a diagram, written out in full: each state together with the pools that have started.

use std::collections::{HashMap, HashSet};

use abide::finding::TraceStep;
use abide::machine::{Duty, Marking, MoveId, PlaceId};

use crate::explorer::StateSpace;

/// Whether a move, or with `None` the very start, meets a goal on arriving at a node.
pub type Goal<'a> = Box<dyn Fn(Option<MoveId>, usize) -> bool + 'a>;
pub type Nodes = HashSet<usize>;

pub struct Runs<'a> {
    pub space: &'a StateSpace<'a>,
    /// The state, and a bit for each pool.
    nodes: Vec<(usize, u64)>,
    pub after: Vec<Vec<(MoveId, usize)>>,
}

impl<'a> Runs<'a> {
    pub fn new(space: &'a StateSpace<'a>) -> Self {
        let (mut nodes, mut after, mut numbers) = (vec![(0, 0)], Vec::new(), HashMap::from([((0, 0), 0)]));
        while let Some(&(state, started)) = nodes.get(after.len()) {
            let successors = space.after[state].iter().map(|&(id, next)| {
                let starting = space.outline.pools.iter().enumerate().filter(|(_, pool)| pool.starts.contains(&id));
                let node = (next, starting.fold(started, |bits, (at, _)| bits | 1 << at));
                let number = numbers.entry(node).or_insert_with(|| {
                    nodes.push(node);
                    nodes.len() - 1
                });
                (id, *number)
            });
            after.push(successors.collect());
        }
        Self { space, nodes, after }
    }

    pub fn all(&self) -> impl Iterator<Item = usize> + use<> {
        0..self.nodes.len()
    }

    pub fn marking(&self, node: usize) -> &Marking {
        &self.space.states[self.nodes[node].0]
    }

    pub fn occupies(&self, node: usize, places: &[PlaceId]) -> bool {
        places.iter().any(|&place| self.marking(node).has(place))
    }

    pub fn has_started(&self, node: usize, pool: usize) -> bool {
        self.nodes[node].1 >> pool & 1 == 1
    }

    pub fn is_idle(&self, node: usize, pool: usize) -> bool {
        !self.occupies(node, &self.space.outline.pools[pool].places)
    }

    pub fn has_ended(&self, node: usize, pool: usize) -> bool {
        self.has_started(node, pool) && self.is_idle(node, pool)
    }

    /// The nodes at which the goal is met.
    pub fn arrivals(&self, goal: &Goal<'_>) -> Nodes {
        let by_moves = self.after.iter().flatten().filter(|&&(id, next)| goal(Some(id), next)).map(|edge| edge.1);
        by_moves.chain(goal(None, 0).then_some(0)).collect()
    }

    /// The nodes that `from` leads to without meeting the goal.
    pub fn avoiding(&self, from: Nodes, goal: &Goal<'_>) -> Nodes {
        let (mut pending, mut seen): (Vec<_>, _) = (from.iter().copied().collect(), from);
        while let Some(node) = pending.pop() {
            let onwards = self.after[node].iter().filter(|&&(id, next)| !goal(Some(id), next));
            pending.extend(onwards.map(|edge| edge.1).filter(|&next| seen.insert(next)));
        }
        seen
    }

    /// The nodes from which moves of these duties lead to the goal.
    pub fn leading_to(&self, goal: &Goal<'_>, duties: &[Duty]) -> Nodes {
        self.fixpoint(false, |node, found| {
            let mut edges = self.after[node].iter().filter(|(id, _)| duties.contains(&self.space.machine[*id].duty));
            edges.any(|&(id, next)| found[next] || goal(Some(id), next))
        })
    }

    /// The nodes at which a run has escaped the goal, if moves of these duties are bound to happen.
    pub fn escapes(&self, goal: &Goal<'_>, duties: &[Duty], strict_loops: bool) -> Nodes {
        if !strict_loops {
            let due = self.leading_to(goal, duties);
            return self.all().filter(|node| !due.contains(node)).collect();
        }
        self.fixpoint(true, |node, kept| {
            let may_stop = self.after[node].iter().all(|(id, _)| !duties.contains(&self.space.machine[*id].duty));
            may_stop || self.after[node].iter().any(|&(id, next)| kept[next] && !goal(Some(id), next))
        })
    }

    fn fixpoint(&self, initial: bool, rule: impl Fn(usize, &[bool]) -> bool) -> Nodes {
        let (mut values, mut is_changing) = (vec![initial; self.nodes.len()], true);
        while std::mem::take(&mut is_changing) {
            for node in (0..values.len()).rev() {
                let value = rule(node, &values);
                is_changing |= std::mem::replace(&mut values[node], value) != value;
            }
        }
        self.all().filter(|&node| values[node]).collect()
    }

    /// The last move and the last node of each run that starts exactly these steps, by moves that `allows` admits.
    pub fn replay(&self, trace: &[TraceStep], allows: &Goal<'_>) -> Vec<(Option<MoveId>, usize)> {
        let machine = self.space.machine;
        let (mut pending, mut seen) = (vec![(None, 0, 0)], HashSet::from([(None, 0, 0)]));
        while let Some((_, node, done)) = pending.pop() {
            for &(id, next) in self.after[node].iter().filter(|&&(id, next)| allows(Some(id), next)) {
                let shown = machine[id].origin.filter(|_| machine[id].phase.starts());
                if shown.is_none_or(|step| trace.get(done).is_some_and(|due| due.element == machine[step].element)) {
                    let point = (Some(id), next, done + usize::from(shown.is_some()));
                    pending.extend(seen.insert(point).then_some(point));
                }
            }
        }
        seen.into_iter().filter(|point| point.2 == trace.len()).map(|(id, node, _)| (id, node)).collect()
    }
}
