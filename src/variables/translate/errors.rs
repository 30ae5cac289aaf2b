//! What code has written by the time it throws a BPMN error.

use std::collections::BTreeMap;

use crate::code::{Effect, Operation, Throw, Thrown};

/// The variables that are set on some way to a point, and whether on every way.
type Written = BTreeMap<String, bool>;

/// For each error code, which is `None` if computed, what is written before it is thrown.
#[derive(Clone, Default)]
pub(super) struct Errors(BTreeMap<Option<String>, Written>);

impl Errors {
    pub fn add(&mut self, effect: &Effect) {
        if effect.throws().any(|throw| matches!(throw.kind, Thrown::Error(_))) {
            self.follow(effect, Written::new());
        }
    }

    /// What is written before any error that a handler of this code takes. Nothing if no such error is in sight.
    pub fn written_before(&self, caught: Option<&str>) -> Option<Written> {
        let fitting = self.0.iter().filter(|(code, _)| code.is_none() || caught.is_none() || code.as_deref() == caught);
        fitting.map(|(_, written)| written.clone()).reduce(either)
    }

    /// Gives what is written after the effect, unless it always throws.
    fn follow(&mut self, effect: &Effect, mut written: Written) -> Option<Written> {
        match effect {
            Effect::Sequence(parts) => return parts.iter().try_fold(written, |so_far, part| self.follow(part, so_far)),
            Effect::Choice(ways) => {
                return ways.iter().filter_map(|way| self.follow(way, written.clone())).reduce(either);
            }
            Effect::Loop(body) => {
                for write in body.accesses().filter(|access| access.operation == Operation::Write) {
                    written.entry(write.name.clone()).or_insert(false);
                }
                self.follow(body, written.clone());
            }
            Effect::Access(access) if matches!(access.operation, Operation::Write | Operation::Present) => {
                written.insert(access.name.clone(), true);
            }
            Effect::Throw(Throw { kind: Thrown::Error(code), .. }) => {
                let joined = self.0.remove(code).into_iter().fold(written, either);
                self.0.insert(code.clone(), joined);
                return None;
            }
            Effect::Throw(_) => return None,
            _ => {}
        }
        Some(written)
    }
}

fn either(mut one: Written, other: Written) -> Written {
    one.iter_mut().for_each(|(name, is_certain)| *is_certain &= other.get(name) == Some(&true));
    for name in other.into_keys() {
        one.entry(name).or_insert(false);
    }
    one
}
