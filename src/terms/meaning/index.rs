//! Finds the acts that can fit a pattern, without trying every act of its class.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::steps::Step;
use crate::terms::dictionary::{Case, ClassId, TermId};
use crate::terms::pattern::Value;
use crate::terms::{Bindings, Entity, Pattern};

/// A step, and one of its acts.
type Position = (usize, usize);

#[derive(Default)]
pub struct ActIndex(FxHashMap<ClassId, OfClass>);

#[derive(Default)]
struct OfClass {
    all: Vec<Position>,
    /// Filled when a pattern first has a bound variable in the case.
    by_case: [OnceLock<ByEntity>; Case::IN_RULES.len()],
}

#[derive(Default)]
struct ByEntity {
    named: FxHashMap<Entity, Vec<Position>>,
    /// The case is empty, or holds someone who may go by another name.
    open: Vec<Position>,
}

impl ActIndex {
    pub fn of(steps: &[Step]) -> Self {
        let mut index = Self::default();
        for (at, step) in steps.iter().enumerate() {
            for (position, act) in step.acts.iter().enumerate() {
                for class in act.senses.iter().map(|sense| sense.class).unique() {
                    index.0.entry(class).or_default().all.push((at, position));
                }
            }
        }
        index
    }

    /// In the order of the steps. The bound variable that leaves the fewest decides.
    pub fn candidates(&self, steps: &[Step], pattern: &Pattern, given: &Bindings, business: &Entity) -> Vec<Position> {
        let Some(of_class) = self.0.get(&pattern.class) else { return Vec::new() };
        let narrowed = pattern.arguments.iter().filter_map(|(case, value)| {
            let Value::Variable { name, .. } = value else { return None };
            // Any mention of staff or a system may stand for the business.
            let bound = given.get(name).filter(|bound| bound.is_stated() && *bound != business)?;
            let filed = of_class.by_case[*case as usize].get_or_init(|| of_class.file(steps, pattern.class, *case));
            Some((filed.named.get(bound).map_or(&[][..], Vec::as_slice), &filed.open))
        });
        match narrowed.min_by_key(|(named, open)| named.len() + open.len()) {
            Some((named, open)) => named.iter().merge(open).copied().dedup().collect(),
            None => of_class.all.clone(),
        }
    }
}

impl OfClass {
    fn file(&self, steps: &[Step], class: ClassId, case: Case) -> ByEntity {
        let mut filed = ByEntity::default();
        for &(step, act) in &self.all {
            for sense in steps[step].acts[act].senses.iter().filter(|sense| sense.class == class) {
                let mentions = &sense.cases[case];
                if mentions.is_empty() || mentions.iter().any(|mention| mention.is(TermId::PERSON)) {
                    filed.open.push((step, act));
                }
                for mention in mentions {
                    filed.named.entry(mention.entity()).or_default().push((step, act));
                }
            }
        }
        filed
    }
}
