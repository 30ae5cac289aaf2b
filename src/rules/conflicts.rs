//! Pairs of rules that no model can keep together: one obliges what the other forbids, in the same situation.

use itertools::Itertools;

use super::{Act, ActId, Condition, Demand, Norm, Proposition, Rule, Standing};
use crate::ctl::Formula;
use crate::terms::LazyDictionary;

/// Each obliging rule with a rule that forbids its act, by their indices.
pub fn find(rules: &[Rule], dictionary: &LazyDictionary) -> Vec<(usize, usize)> {
    let with = |is_wanted: fn(&Demand) -> bool| {
        let norms = rules.iter().enumerate().filter_map(|(at, rule)| Some((at, Side { rule, norm: rule.norm()? })));
        norms.filter(|(_, side)| is_wanted(&side.norm.demand) && side.norm.remedy.is_none()).collect_vec()
    };
    let obliging = with(|demand| matches!(demand, Demand::Must { .. } | Demand::MustAllow));
    let forbidding = with(|demand| matches!(demand, Demand::MustNot { until: None }));
    let pairs = obliging.iter().cartesian_product(&forbidding);
    let clashing =
        pairs.filter(|&(&(_, obliging), &(_, forbidding))| Pair { obliging, forbidding, dictionary }.clashes());
    clashing.map(|(one, other)| (one.0, other.0)).collect()
}

#[derive(Clone, Copy)]
struct Side<'r> {
    rule: &'r Rule,
    norm: &'r Norm,
}

struct Pair<'r> {
    obliging: Side<'r>,
    forbidding: Side<'r>,
    dictionary: &'r LazyDictionary,
}

impl Side<'_> {
    /// Variables correspond by the order in which the situations name them.
    fn rank(&self, variable: &str) -> Option<usize> {
        let acts = self.rule.binders().into_iter().flat_map(Proposition::acts);
        acts.flat_map(|&act| self.rule.acts[act].variables()).unique().position(|name| name == variable)
    }
}

impl Pair<'_> {
    fn clashes(&self) -> bool {
        let (duty, ban) = (self.obliging.norm, self.forbidding.norm);
        let is_ruled_out =
            |act: ActId| Proposition::alternatives(&ban.acts).iter().flatten().any(|&banned| self.covers(banned, act));
        let is_same_situation = || match (&ban.when, &duty.when) {
            (Some(banned), Some(obliged)) => self.is_same(banned, obliged),
            (banned, _) => banned.is_none(),
        };
        let without_ruled_out = || {
            duty.acts.substitute(&mut |atom, _| match atom {
                Proposition::Act(act) if is_ruled_out(*act) => Formula::Const(false),
                _ => Formula::Atom(()),
            })
        };
        is_same_situation()
            && self.is_same(&self.forbidding.rule.scope, &self.obliging.rule.scope)
            && duty.exceptions.len() == ban.exceptions.len()
            && ban.exceptions.iter().zip(&duty.exceptions).all(|(a, b)| self.is_same(&a.condition, &b.condition))
            && self.forbidding.rule.role_filters == self.obliging.rule.role_filters
            && without_ruled_out() == Formula::Const(false)
    }

    /// Whether an act of the forbidding rule takes in one of the obliging rule.
    fn covers(&self, banned: ActId, obliged: ActId) -> bool {
        let is_same = |one: &str, other: &str| match (self.forbidding.rank(one), self.obliging.rank(other)) {
            (None, None) => one == other,
            (one, other) => one == other,
        };
        match (&self.forbidding.rule.acts[banned], &self.obliging.rule.acts[obliged]) {
            (Act::Frame(broad), Act::Frame(narrow)) => {
                self.dictionary.get().is_ok_and(|dictionary| dictionary.covers(broad, narrow, &is_same))
            }
            (Act::Step(one), Act::Step(other)) => one.eq_ignore_ascii_case(other),
            (one, other) => one == other,
        }
    }

    fn is_same(&self, banned: &Condition, obliged: &Condition) -> bool {
        let swapped = Self { obliging: self.forbidding, forbidding: self.obliging, dictionary: self.dictionary };
        let are_same = |these: &[ActId], those: &[ActId]| {
            these.len() == those.len()
                && these.iter().zip(those).all(|(&a, &b)| self.covers(a, b) && swapped.covers(b, a))
        };
        match (banned, obliged) {
            (Formula::Atom(one), Formula::Atom(other)) => match (one, other) {
                (Proposition::Act(_), Proposition::Act(_))
                | (Proposition::Standing(Standing::Anywhere(_)), Proposition::Standing(Standing::Anywhere(_)))
                | (Proposition::Standing(Standing::Alongside(_)), Proposition::Standing(Standing::Alongside(_))) => {
                    are_same(one.acts(), other.acts())
                }
                (Proposition::Once { since: these, .. }, Proposition::Once { since: those, .. }) => {
                    are_same(one.acts(), other.acts()) && are_same(these, those)
                }
                _ => one == other,
            },
            (Formula::Const(one), Formula::Const(other)) => one == other,
            _ => {
                std::mem::discriminant(banned) == std::mem::discriminant(obliged)
                    && banned.parts().count() == obliged.parts().count()
                    && banned.parts().all(|one| obliged.parts().any(|other| self.is_same(one, other)))
            }
        }
    }
}
