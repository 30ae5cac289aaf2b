//! Runs the programs of moves on the stores of one variable, and notes what each access meets.

use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::program::{Kind, Need, Program, ScopeId, SiteId, Supplier};
use super::seen::Seen;
use super::store::{Event, Found, Interpreter, Store};
use crate::machine::MoveId;

/// An access as far as races go: its site, the scope that it comes to, and whether it changes the variable.
pub(super) type Touch = (SiteId, ScopeId, bool);

/// What one move does to one store.
pub(super) struct Effect {
    pub stores: Vec<usize>,
    touches: Vec<Touch>,
}

/// Stores go by their numbers, and the empty one is 0. `W` says where something was met.
pub(super) struct Recorder<'a, W> {
    interpreter: Interpreter<'a>,
    stores: IndexSet<Store, FxBuildHasher>,
    effects: FxHashMap<(MoveId, usize), Rc<Effect>>,
    /// Room for the stores of one move.
    after: Vec<Store>,
    pub seen: Seen<W>,
}

impl Effect {
    pub fn can_race(&self) -> bool {
        !self.touches.is_empty()
    }
}

impl<'a, W: Clone> Recorder<'a, W> {
    pub fn new(program: &'a Program, variable: &'a str) -> Self {
        Self {
            interpreter: Interpreter { program, variable, events: Vec::new() },
            stores: IndexSet::from_iter([Store::default()]),
            effects: FxHashMap::default(),
            after: Vec::new(),
            seen: Seen::default(),
        }
    }

    pub fn store_count(&self) -> usize {
        self.stores.len()
    }

    /// What it shows is noted at the first spot where it arises.
    pub fn effect(&mut self, performed: MoveId, store: usize, spot: W) -> Rc<Effect> {
        if let Some(known) = self.effects.get(&(performed, store)) {
            return known.clone();
        }
        let (mut stores, mut touches) = (Vec::new(), Vec::new());
        self.perform(performed, store, spot, |next| stores.push(next), |touch| touches.push(touch));
        let touches = touches.into_iter().unique().collect();
        self.effects.entry((performed, store)).or_insert(Rc::new(Effect { stores, touches })).clone()
    }

    /// As `effect`, for a caller that asks only once: it is told of each store and each touch, and nothing is kept.
    pub fn perform(
        &mut self,
        performed: MoveId,
        store: usize,
        spot: W,
        mut reach: impl FnMut(usize),
        mut touch: impl FnMut(Touch),
    ) {
        let program = self.interpreter.program;
        self.after.push(self.stores[store].clone());
        for &block in &program.moves[performed.index()] {
            self.interpreter.run(&program.blocks[block], &mut self.after);
        }
        for next in self.after.drain(..) {
            reach(if next == self.stores[store] { store } else { self.stores.insert_full(next).0 });
        }
        let mut events = std::mem::take(&mut self.interpreter.events);
        events.drain(..).filter_map(|event| self.note(event, spot.clone())).for_each(&mut touch);
        self.interpreter.events = events;
    }

    /// Notes the clashes of two moves that can come in either order. `spots` has each of the two go first.
    pub fn race(&mut self, one: &Effect, other: &Effect, spots: [W; 2]) {
        let clashes = one.touches.iter().cartesian_product(&other.touches).filter(|(a, b)| a.1 == b.1 && (a.2 || b.2));
        for (&(a, _, a_changes), &(b, _, b_changes)) in clashes {
            let is_swapped = !a_changes || (b_changes && b < a);
            let pair = if is_swapped { (b, a) } else { (a, b) };
            self.seen.races.entry(pair).or_insert_with(|| spots[usize::from(is_swapped)].clone());
        }
    }

    fn note(&mut self, event: Event, spot: W) -> Option<Touch> {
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
}
