//! The ways in which tokens leave a node: all flows, or any subset of the conditional ones.

use itertools::Itertools;

use super::assumptions::Assumed;
use super::builder::Builder;
use super::part::Part;
use super::places::{Area, Home, Role, Site};
use super::plan::{EdgeId, UnitId};
use crate::bpmn::Gateway;
use crate::machine::{PlaceId, StepId};

/// Up to this many options, each subset gets a move of its own.
const MOST_ENUMERATED: usize = 3;

/// An exit that may be left out.
struct Choice {
    edge: EdgeId,
    step: Option<StepId>,
}

struct Split {
    unit: UnitId,
    options: Vec<Choice>,
    /// Tokens for the exits that have no condition.
    always: Part,
    /// What happens when no option is taken, unless one must be.
    otherwise: Option<Part>,
}

impl Builder<'_> {
    /// What a move gives in order to leave the unit. Adds the moves that choose among its exits, so call it once.
    pub fn leaving(&mut self, unit: UnitId) -> Part {
        let (plan, outs) = (self.plan, &self.plan[unit].outs);
        if outs.is_empty() {
            return self.ending(unit);
        }
        let is_default = |edge: &EdgeId| plan[*edge].flow.is_some_and(|flow| flow.is_default);
        let is_option = |edge: &EdgeId| match plan[unit].node.gateway() {
            Some(Gateway::Inclusive | Gateway::Complex) => !is_default(edge),
            Some(_) => false,
            None => !is_default(edge) && plan[*edge].flow.is_some_and(|flow| flow.is_conditional),
        };
        let edges = outs.iter().copied().filter(is_option).sorted_by_key(|&edge| self.rank(Site::Edge(edge)));
        let options: Vec<_> = edges.map(|edge| Choice { edge, step: self.add_branch(unit, edge) }).collect();
        if options.is_empty() || (outs.len() == 1 && options[0].step.is_none()) {
            return Part::default().give_all(self.edge_places(outs));
        }
        let plain: Vec<_> = outs.iter().copied().filter(|edge| !is_option(edge) && !is_default(edge)).collect();
        let always = Part::default().give_all(self.edge_places(&plain));
        let otherwise = match outs.iter().copied().find(is_default) {
            Some(edge) => {
                let step = self.add_branch(unit, edge);
                Some(performing(step).give_all(self.edge_place(edge)).and(&always))
            }
            None => (!plain.is_empty()).then(|| always.clone()),
        };
        if otherwise.is_none() {
            self.assume(Assumed::SomeConditionHolds, unit);
        }
        let deciding = self.hidden_place(unit, self.home(Site::Exit(unit)));
        let split = Split { unit, options, always, otherwise };
        // A move has one origin, so two labelled exits cannot be chosen by the same move.
        let is_labelled = split.options.iter().any(|option| option.step.is_some());
        if split.options.len() <= if is_labelled { 1 } else { MOST_ENUMERATED } {
            self.choose_at_once(deciding, &split);
        } else {
            self.choose_in_turn(deciding, &split);
        }
        Part::giving(deciding)
    }

    /// What a move gives where a path ends.
    pub fn ending(&mut self, unit: UnitId) -> Part {
        let owner = self.plan.owner(unit).filter(|&owner| self.plan.announces_end(owner));
        Part::default().give_all(owner.map(|owner| self.place(owner, Role::Over)))
    }

    fn choose_at_once(&mut self, deciding: PlaceId, split: &Split) {
        for subset in split.options.iter().powerset().skip(1) {
            let edges: Vec<_> = subset.iter().map(|option| option.edge).collect();
            let chosen = performing(subset[0].step).take(deciding).give_all(self.edge_places(&edges));
            self.add(chosen.and(&split.always));
        }
        self.add_each(split.otherwise.clone(), &Part::taking(deciding));
    }

    /// Decides one option after another. No token leaves before the last is decided, so that no branch runs while
    /// the choice is still open.
    fn choose_in_turn(&mut self, deciding: PlaceId, split: &Split) {
        // The two states before an option: none has been taken so far, or some has.
        let (mut none, mut some) = (deciding, None);
        let (mut states, mut releases) = (vec![deciding], Vec::new());
        for (at, option) in split.options.iter().enumerate() {
            let home = self.home(Site::Edge(option.edge));
            let chosen = self.hidden_place(split.unit, home);
            releases.push(Part::taking(chosen).give_all(self.edge_place(option.edge)));
            let next = (at + 1 < split.options.len()).then(|| {
                let home = Home { rank: home.rank, ..self.home(Site::Exit(split.unit)) };
                [(); 2].map(|()| self.hidden_place(split.unit, home))
            });
            let (still_none, with_some) = match next {
                Some([none, some]) => (Some(Part::giving(none)), Part::giving(some)),
                None => (split.otherwise.clone(), split.always.clone()),
            };
            let taken = performing(option.step).give(chosen).and(&with_some);
            self.add_each([none].into_iter().chain(some).map(Part::taking), &taken);
            self.add_each(still_none, &Part::taking(none));
            self.add_each(some.map(Part::taking), &with_some);
            if let Some(next) = next {
                states.extend(next);
                (none, some) = (next[0], Some(next[1]));
            }
        }
        let decided = self.vacant(Area::Places(states));
        self.add_each(releases, &Part::default().when(decided));
    }
}

fn performing(step: Option<StepId>) -> Part {
    step.into_iter().fold(Part::default(), Part::by)
}
