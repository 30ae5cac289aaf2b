//! The four soundness verdicts by plain enumeration of states: slow, and simple enough to trust.

use std::collections::HashMap;

use abide::machine::{Machine, Marking, MoveId, Outline, PlaceId, StepId};

/// Whether each property holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Verdicts {
    pub safeness: bool,
    pub option_to_complete: bool,
    pub proper_completion: bool,
    pub no_dead_activities: bool,
}

/// All reachable states. The first is the initial one.
pub struct StateSpace<'a> {
    pub machine: &'a Machine,
    pub outline: &'a Outline,
    pub states: Vec<Marking>,
    pub after: Vec<Vec<(MoveId, usize)>>,
}

impl<'a> StateSpace<'a> {
    /// `None` if there are more than `limit` states, or so many tokens that the model is probably unbounded.
    pub fn explore(machine: &'a Machine, outline: &'a Outline, limit: usize) -> Option<Self> {
        let mut states = vec![Marking::initial(machine)];
        let mut numbers = HashMap::from([(states[0].clone(), 0)]);
        let mut after = Vec::new();
        while let Some(state) = states.get(after.len()).cloned() {
            if states.len() > limit || state.tokens().len() > 100 {
                return None;
            }
            let successors = machine.move_ids().filter(|&id| state.enables(machine, &machine[id])).map(|id| {
                let mut next = state.clone();
                next.fire(machine, &machine[id]);
                let number = numbers.entry(next).or_insert_with_key(|next| {
                    states.push(next.clone());
                    states.len() - 1
                });
                (id, *number)
            });
            after.push(successors.collect());
        }
        Some(Self { machine, outline, states, after })
    }

    pub fn verdicts(&self) -> Verdicts {
        Verdicts {
            safeness: self.states.iter().all(|state| is_safe(self.outline, state)),
            option_to_complete: self.can_finish().iter().all(|&can| can),
            proper_completion: self.outline.end_events.iter().all(|end| !self.repeats(&end.moves, &end.resets)),
            no_dead_activities: self.dead_activities().is_empty(),
        }
    }

    /// The ids of the activities that never start.
    pub fn dead_activities(&self) -> Vec<&str> {
        let mut is_run = vec![false; self.machine.steps.len()];
        for step in self.after.iter().flatten().filter_map(|&(id, _)| self.machine[id].origin) {
            is_run[step.index()] = true;
        }
        let is_dead = |steps: &[StepId]| !steps.iter().any(|step| is_run[step.index()]);
        let dead = self.outline.activities.iter().filter(|activity| !activity.foreign && is_dead(&activity.steps));
        dead.map(|activity| self.machine[activity.steps[0]].element.as_str()).collect()
    }

    pub fn is_finished(&self, state: usize) -> bool {
        self.outline.pools.iter().all(|pool| !holds_any(&self.states[state], &pool.places))
    }

    /// For each state, whether a finished one can be reached from it.
    pub fn can_finish(&self) -> Vec<bool> {
        let mut before = vec![Vec::new(); self.states.len()];
        for (state, successors) in self.after.iter().enumerate() {
            successors.iter().for_each(|&(_, next)| before[next].push(state));
        }
        let finished = (0..self.states.len()).filter(|&state| self.is_finished(state));
        self.closure(finished, |state| before[state].clone())
    }

    /// Whether one of `moves` can follow another with none of `resets` between them.
    fn repeats(&self, moves: &[MoveId], resets: &[MoveId]) -> bool {
        let once = self.after.iter().flatten().filter(|(id, _)| moves.contains(id)).map(|&(_, next)| next);
        let onwards = |state: usize| self.after[state].iter().filter(|(id, _)| !resets.contains(id));
        let since = self.closure(once, |state| onwards(state).map(|&(_, next)| next).collect());
        (0..self.states.len()).any(|state| since[state] && onwards(state).any(|(id, _)| moves.contains(id)))
    }

    /// For each state, whether `next` leads to it from one of `seeds`.
    pub fn closure(&self, seeds: impl Iterator<Item = usize>, next: impl Fn(usize) -> Vec<usize>) -> Vec<bool> {
        let (mut seen, mut pending) = (vec![false; self.states.len()], seeds.collect::<Vec<_>>());
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut seen[state], true) {
                pending.extend(next(state));
            }
        }
        seen
    }
}

pub fn is_safe(outline: &Outline, state: &Marking) -> bool {
    outline.flows.iter().all(|flow| state.count(flow.place) < 2)
        && !outline.reentries.iter().any(|entry| holds_any(state, &entry.entries) && holds_any(state, &entry.inside))
}

fn holds_any(state: &Marking, places: &[PlaceId]) -> bool {
    places.iter().any(|&place| state.has(place))
}
