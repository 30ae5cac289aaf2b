//! The instants and history bits that the atoms of some formulas add to a machine's states.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Atom, Event, Moment};
use crate::machine::{Label, MoveId};

type Interned<T> = IndexSet<T, FxBuildHasher>;

/// Instants are numbered from 1; 0 stands for "between moves".
#[derive(Debug, Default)]
pub struct Instants {
    events: Interned<Event>,
    /// For each history bit, the event that sets it and the event that clears it.
    histories: Interned<(usize, usize)>,
    /// The events that happen at each instant, and the instant that follows.
    instants: Interned<(Vec<usize>, Label)>,
    /// The first instant after each move that has one.
    pub first: Vec<(MoveId, Label)>,
}

impl Instants {
    pub fn new<'a>(atoms: impl IntoIterator<Item = &'a Atom>) -> Self {
        let mut this = Self::default();
        for atom in atoms {
            let mut intern = |event: &Event| this.events.insert_full(event.clone()).0;
            match atom {
                Atom::Now(event) => drop(intern(event)),
                Atom::Once { event, since } => drop(this.histories.insert((intern(event), intern(since)))),
                Atom::Occupied(_) | Atom::Crowded(_) => {}
            }
        }
        let mut happenings: BTreeMap<Moment, Vec<usize>> = BTreeMap::new();
        for (at, event) in this.events.iter().enumerate() {
            event.moments().iter().for_each(|&moment| happenings.entry(moment).or_default().push(at));
        }
        for (id, moments) in &happenings.into_iter().rev().chunk_by(|(moment, _)| moment.during) {
            let first = moments.fold(0, |next, (_, events)| this.instants.insert_full((events, next)).0 as Label + 1);
            this.first.push((id, first));
        }
        this
    }

    /// Every instant but 0.
    pub fn all(&self) -> impl Iterator<Item = Label> + use<> {
        1..=self.instants.len() as Label
    }

    pub fn next(&self, instant: Label) -> Label {
        self.instants[instant as usize - 1].1
    }

    /// The instants at which an event happens.
    pub fn of(&self, event: &Event) -> impl Iterator<Item = Label> {
        let event = self.events.get_index_of(event);
        self.all().filter(move |&instant| event.is_some_and(|event| self.happens(event, instant)))
    }

    pub fn history_count(&self) -> usize {
        self.histories.len()
    }

    /// The bit that stands for `Atom::Once { event, since }`.
    pub fn history(&self, event: &Event, since: &Event) -> Option<usize> {
        self.histories.get_index_of(&(self.events.get_index_of(event)?, self.events.get_index_of(since)?))
    }

    /// The history bits that change as an instant passes. What happens at the same time is not "after".
    pub fn updates(&self, instant: Label) -> impl Iterator<Item = (usize, bool)> {
        self.histories.iter().enumerate().filter_map(move |(bit, &(event, since))| {
            let sets = self.happens(event, instant);
            (sets || self.happens(since, instant)).then_some((bit, sets))
        })
    }

    fn happens(&self, event: usize, instant: Label) -> bool {
        self.instants[instant as usize - 1].0.contains(&event)
    }
}
