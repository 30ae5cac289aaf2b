//! All that may happen to one variable in a model with too many states to list.
//!
//! Each place gets the stores that there may be while it holds a token. A move hands its stores to the places that it
//! gives to, and also to those whose tokens stay, since one branch sees what another writes. So whatever some run
//! meets is met here too, and perhaps more.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::overlap::Firing;
use super::program::Program;
use super::record::Recorder;
use super::seen::{Run, Seen};
use crate::machine::{Machine, Marking, MoveId};

struct Estimate<'a> {
    machine: &'a Machine,
    recorder: Recorder<'a, Run>,
    /// For each place.
    stores: Vec<FixedBitSet>,
    /// For each move, the stores that it has been made with.
    tried: Vec<FixedBitSet>,
    /// The moves that have touched the variable in a way that could race.
    racing: FixedBitSet,
}

/// `touching` is sorted, and holds the moves whose programs are run. What is seen has no runs.
/// `None` if there are more than `most_stores`.
pub(super) fn estimate(
    machine: &Machine,
    firings: &[Firing<'_>],
    program: &Program,
    variable: &str,
    touching: &[MoveId],
    most_stores: usize,
) -> Option<Seen> {
    let mut estimate = Estimate {
        machine,
        recorder: Recorder::new(program, variable),
        stores: vec![FixedBitSet::new(); machine.places.len()],
        tried: vec![FixedBitSet::new(); machine.moves.len()],
        racing: FixedBitSet::with_capacity(machine.moves.len()),
    };
    Marking::initial(machine).tokens().iter().for_each(|place| estimate.stores[place.index()].grow_and_insert(0));
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for firing in firings {
            has_grown |= estimate.fire(firing, touching.binary_search(&firing.id).is_ok());
            if estimate.recorder.store_count() > most_stores {
                return None;
            }
        }
    }
    estimate.note_races(firings);
    Some(estimate.recorder.seen)
}

impl Estimate<'_> {
    /// The stores that the move may find.
    fn before(&self, firing: &Firing<'_>) -> FixedBitSet {
        let count = self.recorder.store_count();
        let mut common = FixedBitSet::with_capacity(count);
        common.insert_range(..);
        for need in &firing.needs {
            let mut any = FixedBitSet::with_capacity(count);
            need.iter().for_each(|place| any |= &self.stores[place.index()]);
            common &= any;
        }
        common
    }

    /// Returns whether some place has gained a store.
    fn fire(&mut self, firing: &Firing<'_>, touches: bool) -> bool {
        let (id, mut new) = (firing.id, self.before(firing));
        new.difference_with(&self.tried[id.index()]);
        if new.is_clear() {
            return false;
        }
        self.tried[id.index()] |= &new;
        let given = self.machine[id].gives.iter().map(|place| place.index());
        if !touches {
            return self.add(given, &new);
        }
        let [mut after, mut changed] = [(); 2].map(|()| FixedBitSet::with_capacity(new.len()));
        for store in new.ones() {
            let reach = |next| {
                after.grow_and_insert(next);
                changed.extend((next != store).then_some(next));
            };
            self.recorder.perform(id, store, Run::new(), reach, |_| self.racing.insert(id.index()));
        }
        self.add(given, &after) | self.add(firing.staying.ones(), &changed)
    }

    fn add(&mut self, places: impl Iterator<Item = usize>, stores: &FixedBitSet) -> bool {
        let mut has_grown = false;
        for place in places.take(if stores.is_clear() { 0 } else { usize::MAX }) {
            has_grown |= !stores.is_subset(&self.stores[place]);
            self.stores[place] |= stores;
        }
        has_grown
    }

    fn note_races(&mut self, firings: &[Firing<'_>]) {
        let racing = firings.iter().filter(|firing| self.racing[firing.id.index()]);
        for (one, other) in racing.tuple_combinations() {
            if one.may_leave(other, self.machine) && other.may_leave(one, self.machine) {
                for store in self.tried[one.id.index()].intersection(&self.tried[other.id.index()]) {
                    let [a, b] = [one, other].map(|firing| self.recorder.effect(firing.id, store, Run::new()));
                    self.recorder.race(&a, &b, Default::default());
                }
            }
        }
    }
}
