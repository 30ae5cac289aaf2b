//! Whether a test for null really lets the code get by without the variable.

use super::Run;
use super::steps::Step;
use super::value::Value;
use crate::code::{Access, Effect, Operation, Throw, Thrown};

/// Each tested read costs a walk through the record, so further ones keep their guards.
const MOST_TESTED: usize = 200;
pub(super) const NULL_POINTER: &str = "NullPointerException";

impl<'c> Run<'c> {
    /// Notes that the code asks whether this value is null. Gives the variable that is set if it is not.
    pub(super) fn guard(&mut self, value: &Value<'c>) -> Vec<String> {
        let mut names = Vec::new();
        for leaf in value.alternatives().iter().filter_map(Value::read) {
            if let Effect::Access(Access { name, operation: Operation::Read { guarded }, .. }) = &mut self.leaves[leaf]
            {
                self.tested.extend((!std::mem::replace(guarded, true)).then_some(leaf));
                names.push(name.clone());
            }
        }
        if value.alternatives().len() == 1 { names } else { Vec::new() }
    }

    /// Notes that the code fails here if the value is null, or leaves for a catch clause. Scripts have safe calls.
    pub(super) fn dereference(&mut self, value: &Value<'c>) {
        if let Some(leaf) = value.read().filter(|_| !self.frame.file.is_script()) {
            if self.catches(NULL_POINTER) {
                self.may_throw();
            }
            self.push(Step::Use(leaf));
        }
    }

    /// Takes the guard from each read, from `first_leaf` on, after which the code fails just if the variable is unset.
    pub(super) fn drop_vain_guards(&mut self, record: &Step, first_leaf: usize) {
        for read in self.tested.split_off(&first_leaf).into_iter().take(MOST_TESTED) {
            let gets_by = |is_set| Walk { leaves: &self.leaves, read, is_set, has_got_by: false }.gets_by(record);
            if !gets_by(false)
                && gets_by(true)
                && let Effect::Access(access) = &mut self.leaves[read]
            {
                access.operation = Operation::Read { guarded: false };
            }
        }
    }
}

/// Follows the ways through a record on which one read finds a value, or finds none.
struct Walk<'r> {
    leaves: &'r [Effect],
    read: usize,
    is_set: bool,
    has_got_by: bool,
}

/// Whether some way leads to a point without passing the read, and whether one does after it.
#[derive(Clone, Copy, Default)]
struct Reach {
    before: bool,
    after: bool,
}

impl Reach {
    fn or(self, other: Self) -> Self {
        Self { before: self.before || other.before, after: self.after || other.after }
    }
}

impl Walk<'_> {
    fn gets_by(mut self, record: &Step) -> bool {
        self.through(record, Reach { before: true, after: false }).after || self.has_got_by
    }

    fn through(&mut self, step: &Step, reach: Reach) -> Reach {
        let blocked = Reach { after: false, ..reach };
        match step {
            Step::Sequence(parts) => parts.iter().fold(reach, |reach, part| self.through(part, reach)),
            Step::Choice(ways) => ways.iter().fold(Reach::default(), |all, way| all.or(self.through(way, reach))),
            Step::Loop(body) => reach.or(self.through(body, reach)),
            Step::Use(leaf) if *leaf == self.read && !self.is_set => blocked,
            Step::Use(_) => reach,
            Step::Leaf(leaf) if *leaf == self.read => Reach { before: false, after: reach.before || reach.after },
            Step::Leaf(leaf) => match self.operation_on_variable(*leaf) {
                Some(Operation::Present) if !self.is_set => blocked,
                Some(Operation::Write) => self.got_by(reach),
                _ => reach,
            },
            Step::Last(leaf) => {
                let is_handled = matches!(self.leaves[*leaf], Effect::Throw(Throw { kind: Thrown::Error(_), .. }));
                self.has_got_by |= is_handled && reach.after;
                Reach::default()
            }
            Step::Completion | Step::Jump(_) => self.got_by(reach),
        }
    }

    fn got_by(&mut self, reach: Reach) -> Reach {
        self.has_got_by |= reach.after;
        reach
    }

    fn operation_on_variable(&self, leaf: usize) -> Option<Operation> {
        match (&self.leaves[leaf], &self.leaves[self.read]) {
            (Effect::Access(access), Effect::Access(read)) if access.name == read.name => Some(access.operation),
            _ => None,
        }
    }
}
