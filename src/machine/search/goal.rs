//! Breadth-first search for one kind of state.

use super::stubborn::Stubborn;
use super::{Spend, Tree};
use crate::machine::{Expander, Focus, Interest, Marking, MoveId, PlaceId, Slice, Wiring};

#[derive(Clone, Copy, Debug)]
pub enum Goal<'a> {
    /// The place holds two tokens.
    Crowded(PlaceId),
    /// The move has just been made.
    Made(MoveId),
    /// Each of the two sets of places holds a token.
    Both([&'a [PlaceId]; 2]),
}

#[derive(Debug)]
pub enum Search {
    Unreachable,
    /// A run with the fewest moves of the slice, and how many states it took to find.
    Found(Vec<MoveId>, usize),
    GaveUp,
}

impl Goal<'_> {
    pub fn search(self, wiring: &Wiring<'_>, spend: Spend<'_>) -> Search {
        if !spend(wiring.machine.moves.len()) {
            return Search::GaveUp;
        }
        let focus = match self {
            Self::Crowded(place) => Focus { observed: vec![(vec![place], Interest::Count)], ..Focus::default() },
            Self::Made(id) => Focus { watched: vec![(id, 1)], ..Focus::default() },
            Self::Both(sets) => {
                Focus { observed: sets.map(|set| (set.to_vec(), Interest::Occupancy)).into(), ..Focus::default() }
            }
        };
        let slice = Slice::new(wiring, &focus);
        let net = Wiring::new(&slice.net);
        let (mut tree, mut stubborn) = (Tree::new(&net, spend), Stubborn::new(&net));
        let found = |path: Vec<MoveId>, states| {
            Expander::new(wiring, &slice).run(&path).map_or(Search::GaveUp, |run| Search::Found(run, states))
        };
        while let Some(at) = tree.next() {
            let marking = tree.state(at);
            let Some(needed) = self.needed(marking, &slice, &net, &stubborn) else {
                return found(tree.path_to(at), at);
            };
            for id in stubborn.around(marking, &needed) {
                if slice.labels[id.index()].is_some() {
                    return found([tree.path_to(at), vec![id]].concat(), at);
                }
                tree.follow(at, id);
            }
        }
        if tree.is_whole { Search::Unreachable } else { Search::GaveUp }
    }

    /// Moves of which any run to the goal must make one, or `None` if the state is at the goal.
    fn needed(
        self,
        marking: &Marking,
        slice: &Slice,
        net: &Wiring<'_>,
        stubborn: &Stubborn<'_>,
    ) -> Option<Vec<MoveId>> {
        match self {
            Self::Crowded(_) => {
                let places = &slice.net[slice.observed_zone(0)].places;
                let producers = places.iter().flat_map(|&place| net.producers(place)).copied();
                places.iter().all(|&place| marking.count(place) < 2).then(|| producers.collect())
            }
            Self::Made(_) => Some(slice.net.move_ids().filter(|id| slice.labels[id.index()].is_some()).collect()),
            Self::Both(_) => {
                let empty =
                    [0, 1].map(|at| slice.observed_zone(at)).into_iter().find(|&zone| !marking.occupies_in(net, zone));
                empty.map(|zone| stubborn.crossers(zone).to_vec())
            }
        }
    }
}
