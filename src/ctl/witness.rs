//! The shortest run that shows why a formula holds.
//!
//! The search walks the slice and the machine side by side. The evaluator tells it which moves of the slice can
//! still lead to the goal, and `Expander` what each costs in real steps. If the moves can be ordered in too
//! many ways for that, it follows the slice's own shortest way instead.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluator::Evaluator;
use super::space::{Side, Space, State};
use super::view::View;
use super::{Atom, Formula, Limit};
use crate::machine::{Expander, Marking, MoveId, Stretch, Wiring};

/// How many points the exact search may look at.
const MOST_NODES: usize = 2000;

/// A run of the machine from its start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub moves: Vec<MoveId>,
    /// How many moves had been made when the goal of each "until" was reached, outermost first.
    pub milestones: Vec<usize>,
    /// The moves from this one on can be repeated for ever.
    pub repeats_from: Option<usize>,
}

type Claim<'f> = &'f Formula<Atom>;

/// A point of the search: the run so far still has to show `claim`.
struct Node<'f> {
    parent: Option<usize>,
    /// `None` once there is nothing left to show.
    claim: Option<Claim<'f>>,
    state: State,
    /// From the parent to here. Its cost counts from the start.
    stretch: Stretch,
    is_milestone: bool,
}

struct Search<'c, 'f, S: Space> {
    view: &'c View<'c>,
    /// That of the slice.
    net: Wiring<'c>,
    sets: &'c mut Evaluator<S>,
    nodes: Vec<Node<'f>>,
    /// For an "until", the states that are at most 0, 1, 2... transitions from its goal.
    rings: FxHashMap<Claim<'f>, Vec<S::Set>>,
}

pub fn find<S: Space>(view: &View<'_>, sets: &mut Evaluator<S>, formula: &Formula<Atom>) -> Result<Run, Limit> {
    let stretch = Stretch { moves: Vec::new(), end: Marking::initial(view.wiring.machine), cost: 0 };
    let state = view.initial.clone();
    let root = Node { parent: None, claim: Some(formula), state, stretch, is_milestone: false };
    let mut search =
        Search { view, net: Wiring::new(&view.slice.net), sets, nodes: vec![root], rings: FxHashMap::default() };
    let last = match search.exact()? {
        Some(last) => last,
        None => search.guided()?,
    };
    search.conclude(last)
}

impl<'f, S: Space> Search<'_, 'f, S> {
    fn is_final(&self, at: usize) -> bool {
        matches!(self.nodes[at].claim, None | Some(Formula::Always(_)))
    }

    /// Dijkstra's algorithm. `None` if it takes too much work.
    fn exact(&mut self) -> Result<Option<usize>, Limit> {
        let most = MOST_NODES.min(self.view.limits.nodes);
        let (mut queue, mut seen) = (BinaryHeap::from([Reverse((0, 0))]), FxHashSet::default());
        while let Some(Reverse((_, at))) = queue.pop().filter(|_| self.nodes.len() < most) {
            if self.is_final(at) {
                return Ok(Some(at));
            }
            let node = &self.nodes[at];
            if seen.insert((node.claim.map(std::ptr::from_ref), node.state.clone(), node.stretch.end.clone())) {
                for next in self.successors(at, false)? {
                    queue.push(Reverse((next.stretch.cost, self.nodes.len())));
                    self.nodes.push(next);
                }
            }
        }
        Ok(None)
    }

    fn guided(&mut self) -> Result<usize, Limit> {
        let mut at = 0;
        while !self.is_final(at) {
            let cheapest = self.successors(at, true)?.into_iter().min_by_key(|next| next.stretch.cost);
            at = self.nodes.len();
            self.nodes.push(cheapest.ok_or(Limit::Witness)?);
        }
        Ok(at)
    }

    fn successors(&mut self, at: usize, guided: bool) -> Result<Vec<Node<'f>>, Limit> {
        let Some(claim) = self.nodes[at].claim else { return Ok(Vec::new()) };
        let at_instant = self.nodes[at].state.instant != 0;
        match claim {
            Formula::Or(parts) => {
                let mut next = Vec::new();
                for part in parts {
                    next.extend(self.is_true(part, at)?.then(|| self.in_place(at, Some(part))));
                }
                Ok(next)
            }
            // One run can show only one of the parts.
            Formula::And(parts) => Ok(vec![self.in_place(at, parts.iter().find(|part| needs_run(part)))]),
            Formula::After(inner) if at_instant => Ok(vec![self.pass_instant(at, inner)]),
            Formula::After(inner) => Ok(vec![self.in_place(at, Some(inner))]),
            Formula::Next(inner) if at_instant => {
                let is_last = self.view.instants.next(self.nodes[at].state.instant) == 0;
                Ok(vec![self.pass_instant(at, if is_last { claim } else { inner })])
            }
            Formula::Next(inner) => {
                let targets = self.sets.satisfying(self.view, inner)?;
                let next = self.advance(at, inner, &targets, false)?;
                // Without a move that fits, the run has stopped and its last state follows itself.
                Ok(if next.is_empty() { vec![self.in_place(at, Some(inner))] } else { next })
            }
            Formula::Until(stay, goal) => self.approach(at, claim, Some(stay), goal, guided),
            Formula::Due(goal) => self.approach(at, claim, None, goal, guided),
            Formula::Const(_) | Formula::Atom(_) | Formula::Not(_) | Formula::Always(_) => {
                Ok(vec![self.in_place(at, None)])
            }
        }
    }

    /// One step of an "until", or with no `stay` of a `Due`.
    fn approach(
        &mut self,
        at: usize,
        claim: Claim<'f>,
        stay: Option<Claim<'f>>,
        goal: Claim<'f>,
        guided: bool,
    ) -> Result<Vec<Node<'f>>, Limit> {
        let mut next = Vec::new();
        if self.is_true(goal, at)? {
            next.push(Node { is_milestone: true, ..self.in_place(at, Some(goal)) });
            // A later arrival can still make the whole run shorter.
            if guided || !needs_run(goal) || !stay.map_or(Ok(true), |stay| self.is_true(stay, at))? {
                return Ok(next);
            }
        }
        let targets = if guided {
            Rc::new(self.nearer(at, claim, stay, goal)?)
        } else {
            self.sets.satisfying(self.view, claim)?
        };
        next.extend(self.advance(at, claim, &targets, stay.is_none())?);
        Ok(next)
    }

    /// The states that are one transition nearer to the goal than the node is.
    fn nearer(
        &mut self,
        at: usize,
        claim: Claim<'f>,
        stay: Option<Claim<'f>>,
        goal: Claim<'f>,
    ) -> Result<S::Set, Limit> {
        let (allowed, arrived) =
            (self.sets.satisfying(self.view, stay.unwrap_or(claim))?, self.sets.satisfying(self.view, goal)?);
        let (view, space, state) = (self.view, &self.sets.space, &self.nodes[at].state);
        let rings = self.rings.entry(claim).or_insert_with(|| vec![(*arrived).clone()]);
        while let Some(outermost) = rings.last().filter(|ring| !space.contains(ring, state)) {
            let sources = space.before(outermost, &|id| stay.is_some() || view.is_bound(id), Side::Surely)?;
            rings.push(space.or(outermost, &space.and(&sources, &allowed)?)?);
        }
        let distance = rings.partition_point(|ring| !space.contains(ring, state));
        rings[..distance].last().cloned().ok_or(Limit::Witness)
    }

    fn is_true(&mut self, claim: Claim<'f>, at: usize) -> Result<bool, Limit> {
        let set = self.sets.satisfying(self.view, claim)?;
        Ok(self.sets.space.contains(&set, &self.nodes[at].state))
    }

    fn in_place(&self, at: usize, claim: Option<Claim<'f>>) -> Node<'f> {
        let Node { state, stretch, .. } = &self.nodes[at];
        let stretch = Stretch { moves: Vec::new(), end: stretch.end.clone(), cost: stretch.cost };
        Node { parent: Some(at), claim, state: state.clone(), stretch, is_milestone: false }
    }

    fn pass_instant(&self, at: usize, claim: Claim<'f>) -> Node<'f> {
        Node { state: self.nodes[at].state.after_instant(&self.view.instants), ..self.in_place(at, Some(claim)) }
    }

    /// The ways into `targets` by one transition of the slice.
    fn advance(&mut self, at: usize, claim: Claim<'f>, targets: &S::Set, bound: bool) -> Result<Vec<Node<'f>>, Limit> {
        let (view, space, from) = (self.view, &self.sets.space, &self.nodes[at]);
        view.limits.check_time()?;
        if from.state.instant != 0 {
            let next = self.pass_instant(at, claim);
            return Ok(space.contains(targets, &next.state).then_some(next).into_iter().collect());
        }
        let (net, expander) = (&self.net, Expander::new(view.wiring, &view.slice));
        let routes = expander.routes(&from.stretch.end);
        let mut next = Vec::new();
        for id in from.state.marking.enabled(net) {
            let state = from.state.after_move(net, id, view.slice.labels[id.index()]);
            if (bound && !view.is_bound(id)) || !space.contains(targets, &state) {
                continue;
            }
            for mut stretch in
                expander.members(id).iter().filter_map(|&one| expander.perform(one, &from.stretch.end, &routes))
            {
                stretch.cost += from.stretch.cost;
                next.push(Node {
                    parent: Some(at),
                    claim: Some(claim),
                    state: state.clone(),
                    stretch,
                    is_milestone: false,
                });
            }
        }
        Ok(next)
    }

    /// Walks on within `EG`'s states until the run may stop or can repeat. Returns the last node, and the
    /// one at which the repeating part begins.
    fn lasso(&mut self, mut at: usize, claim: Claim<'f>) -> Result<(usize, Option<usize>), Limit> {
        let (within, at_rest) = (self.sets.satisfying(self.view, claim)?, self.sets.at_rest(self.view)?);
        let mut visits: FxHashMap<State, Vec<usize>> = FxHashMap::default();
        loop {
            let Node { state, stretch, .. } = &self.nodes[at];
            if self.sets.space.contains(&at_rest, state) {
                let stretch = Expander::new(self.view.wiring, &self.view.slice).settle(&stretch.end);
                self.nodes.push(Node { stretch, ..self.in_place(at, None) });
                return Ok((self.nodes.len() - 1, None));
            }
            // Tokens that the slice does not see may have piled up; more of them never stop a repeat.
            let earlier = visits.entry(state.clone()).or_default();
            if let Some(&start) = earlier.iter().find(|&&start| stretch.end.covers(&self.nodes[start].stretch.end)) {
                return Ok((at, Some(start)));
            }
            earlier.push(at);
            let next = self.advance(at, claim, &within, false)?.into_iter();
            let closest = next.min_by_key(|next| (!visits.contains_key(&next.state), next.stretch.cost));
            at = self.nodes.len();
            self.nodes.push(closest.ok_or(Limit::Witness)?);
        }
    }

    fn conclude(&mut self, last: usize) -> Result<Run, Limit> {
        let (last, loop_start) = match self.nodes[last].claim {
            Some(claim) => self.lasso(last, claim)?,
            None => (last, None),
        };
        let path: Vec<usize> = std::iter::successors(Some(last), |&at| self.nodes[at].parent).collect();
        let mut run = Run::default();
        for &at in path.iter().rev() {
            run.moves.extend(&self.nodes[at].stretch.moves);
            run.milestones.extend(self.nodes[at].is_milestone.then_some(run.moves.len()));
            if loop_start == Some(at) {
                run.repeats_from = Some(run.moves.len());
            }
        }
        Ok(run)
    }
}

/// Whether showing the formula takes more than the present state.
fn needs_run(formula: &Formula<Atom>) -> bool {
    match formula {
        Formula::Const(_) | Formula::Atom(_) | Formula::Not(_) => false,
        Formula::And(_) | Formula::Or(_) | Formula::After(_) => formula.parts().any(needs_run),
        Formula::Next(_) | Formula::Until(..) | Formula::Always(_) | Formula::Due(_) => true,
    }
}
