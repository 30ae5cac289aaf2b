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

const MOST_STORES: usize = 2_000;

struct Estimate<'a> {
    machine: &'a Machine,
    recorder: Recorder<'a, Run>,
    /// For each place.
    stores: Vec<FixedBitSet>,
}

/// `touching` is sorted, and holds the moves whose programs are run. What is seen has no runs.
pub(super) fn estimate(
    machine: &Machine,
    firings: &[Firing<'_>],
    program: &Program,
    variable: &str,
    touching: &[MoveId],
) -> Option<Seen> {
    let stores = vec![FixedBitSet::new(); machine.places.len()];
    let mut estimate = Estimate { machine, recorder: Recorder::new(program, variable), stores };
    Marking::initial(machine).tokens().iter().for_each(|place| estimate.stores[place.index()].grow_and_insert(0));
    let touches = |firing: &Firing<'_>| touching.binary_search(&firing.id).is_ok();
    while firings.iter().filter(|firing| estimate.fire(firing, touches(firing))).count() > 0 {
        if estimate.recorder.store_count() > MOST_STORES {
            return None;
        }
    }
    estimate.note_races(firings.iter().filter(|firing| touches(firing)));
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
        let before = self.before(firing);
        let given = self.machine[firing.id].gives.iter().map(|place| place.index());
        if !touches {
            return self.add(given, &before);
        }
        let (mut after, mut changed) = (FixedBitSet::new(), FixedBitSet::new());
        for store in before.ones().take(MOST_STORES) {
            let effect = self.recorder.effect(firing.id, store, Run::new());
            after.extend(effect.stores.iter().copied());
            changed.extend(effect.stores.iter().copied().filter(|&next| next != store));
        }
        self.add(given, &after) | self.add(firing.staying.ones(), &changed)
    }

    fn add(&mut self, places: impl Iterator<Item = usize>, stores: &FixedBitSet) -> bool {
        let mut has_grown = false;
        for place in places.take_while(|_| !stores.is_clear()) {
            has_grown |= !stores.is_subset(&self.stores[place]);
            self.stores[place] |= stores;
        }
        has_grown
    }

    fn note_races<'f>(&mut self, touching: impl Iterator<Item = &'f Firing<'f>>) {
        let mut racing = touching.map(|firing| (firing, self.before(firing))).collect_vec();
        racing.retain(|(it, stores)| {
            stores.ones().any(|store| self.recorder.effect(it.id, store, Run::new()).can_race())
        });
        for ((one, ones), (other, others)) in racing.iter().tuple_combinations() {
            if one.may_leave(other, self.machine) && other.may_leave(one, self.machine) {
                for store in ones.intersection(others) {
                    let [a, b] = [one, other].map(|firing| self.recorder.effect(firing.id, store, Run::new()));
                    self.recorder.race(&a, &b, Default::default());
                }
            }
        }
    }
}
