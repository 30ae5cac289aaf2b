//! One pass over a machine's states: can it always finish, and where can tokens meet?
//!
//! Stubborn sets keep every state in which no move is left. If each state found can reach such a state,
//! no move has been put off for ever, and what was not seen cannot happen.

use super::spent::Spent;
use super::stubborn::Stubborn;
use super::{MANY_STATES, Spend, Tree};
use crate::machine::{Expander, Focus, Interest, MoveId, PlaceId, Slice, Wiring};

#[derive(Debug)]
pub struct Survey {
    pub coverage: Coverage,
    /// The counted places that may come to hold two tokens, sorted.
    pub suspects: Vec<PlaceId>,
    /// For each draining set, a run to a standstill with that set the first that holds a token.
    pub standstills: Vec<Option<Vec<MoveId>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// There are no other suspects, and every run can go on to a standstill of which the survey knows.
    Complete,
    /// Every standstill was seen, but some runs can never come to one.
    Endless,
    Partial,
}

impl Survey {
    /// With `stops_at_suspects` it does not go on from a state in which tokens may have met.
    pub fn new(
        wiring: &Wiring<'_>,
        counted: &[PlaceId],
        draining: &[&[PlaceId]],
        stops_at_suspects: bool,
        spend: Spend<'_>,
    ) -> Self {
        let mut observed = vec![(counted.to_vec(), Interest::Ceiling)];
        observed.extend(draining.iter().map(|places| (places.to_vec(), Interest::Draining)));
        let slice = Slice::new(wiring, &Focus { observed, ..Focus::default() });
        let net = Wiring::new(&slice.net);
        let mut is_counted = vec![false; slice.net.places.len()];
        slice.net[slice.observed_zone(0)].places.iter().for_each(|place| is_counted[place.index()] = true);

        let (mut tree, mut stubborn) = (Tree::new(&net, spend), Stubborn::new(&net));
        tree.spent = Some(Spent::new(&net, (1..=draining.len()).map(|set| slice.observed_zone(set))));
        let (mut crowded, mut edges, mut terminal) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(at) = tree.next() {
            let (marking, known) = (tree.state(at), crowded.len());
            let doubled = marking.tokens().windows(2).filter(|pair| pair[0] == pair[1] && is_counted[pair[0].index()]);
            crowded.extend(doubled.map(|pair| pair[0]));
            if stops_at_suspects && crowded.len() > known {
                (tree.is_whole, tree.most_states) = (false, tree.most_states.min(at + MANY_STATES));
                continue;
            }
            let moves = stubborn.fewest(marking, &is_counted);
            terminal.extend(moves.is_empty().then_some(at));
            edges.extend(moves.into_iter().map(|id| (tree.follow(at, id), at)));
        }

        let mut coverage = match tree.is_whole {
            true if all_reach(&terminal, &mut edges, tree.states.len()) => Coverage::Complete,
            true => Coverage::Endless,
            false => Coverage::Partial,
        };
        let first_occupied =
            |at| (0..draining.len()).find(|set| tree.state(at).occupies_in(&net, slice.observed_zone(set + 1)));
        let mut standstills = Vec::new();
        for set in 0..draining.len() {
            let end = terminal.iter().find(|&&at| first_occupied(at) == Some(set));
            let run = end.map(|&at| Expander::new(wiring, &slice).run(&tree.path_to(at)));
            coverage = if run == Some(None) { Coverage::Partial } else { coverage };
            standstills.push(run.flatten());
        }
        Self { coverage, suspects: slice.origins(crowded, counted), standstills }
    }
}

/// Whether every state leads to one of `goals`. `edges` are pairs of target and source.
fn all_reach(goals: &[usize], edges: &mut [(usize, usize)], states: usize) -> bool {
    edges.sort_unstable();
    let (mut reaches, mut pending) = (vec![false; states], goals.to_vec());
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut reaches[at], true) {
            let into = edges[edges.partition_point(|edge| edge.0 < at)..].iter().take_while(|edge| edge.0 == at);
            pending.extend(into.map(|edge| edge.1));
        }
    }
    reaches.into_iter().all(|reaches| reaches)
}
