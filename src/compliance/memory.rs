//! What the checker has said about one model. Many rules, and many readings of one rule, ask the same.

use std::hash::Hash;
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

#[derive(Default)]
pub struct Memory {
    pub truths: Memo<(Formula<Atom>, Manner), bool>,
    pub runs: Memo<(Formula<Atom>, Manner), Option<Run>>,
}

pub struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// Other threads go on while `find` runs, so two may find the same.
    pub fn recall(&self, key: K, find: impl FnOnce(&K) -> Result<V, Limit>) -> Result<V, Limit> {
        if let Some(known) = self.entries().get(&key) {
            return Ok(known.clone());
        }
        let found = find(&key)?;
        self.entries().insert(key, found.clone());
        Ok(found)
    }

    fn entries(&self) -> MutexGuard<'_, FxHashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
