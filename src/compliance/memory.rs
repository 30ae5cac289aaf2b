//! What the checker has said about one model. Many rules, and many readings of one rule, ask the same.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::ctl::{Atom, Formula, Limit, Run};

/// How a machine is taken to run, where the model leaves that open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Manner {
    /// Use cases run one after another.
    pub serial: bool,
    /// Which of the moves that depend on a question exist: the assumed ones, the others, or both.
    pub flows: Option<bool>,
    pub relies_on_outside: bool,
}

impl Manner {
    pub const ASSUMED: Self = Self { serial: false, flows: Some(true), relies_on_outside: false };
}

/// A claim, how it is asked, and `Limits::moves`.
type Key = (Formula<Atom>, Manner, usize);

#[derive(Default)]
pub struct Memory {
    pub truths: Memo<bool>,
    pub runs: Memo<Option<Run>>,
}

#[derive(Default)]
pub struct Memo<V>(Mutex<FxHashMap<Key, Result<V, Limit>>>);

impl<V: Clone> Memo<V> {
    /// Other threads go on while `find` runs, so two may find the same.
    pub fn recall(&self, key: Key, find: impl FnOnce() -> Result<V, Limit>) -> Result<V, Limit> {
        if let Some(known) = self.entries().get(&key) {
            return known.clone();
        }
        let found = find();
        // Any other limit would be reached again, but the next to ask may have more time.
        if !matches!(found, Err(Limit::Time(_))) {
            self.note(key, found.clone());
        }
        found
    }

    pub fn note(&self, key: Key, found: Result<V, Limit>) {
        self.entries().insert(key, found);
    }

    fn entries(&self) -> MutexGuard<'_, FxHashMap<Key, Result<V, Limit>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
