//! The ready-made questions as claims, with the words of their answers.

use itertools::Itertools;

use super::claim::{Claim, Plan};
use super::goal::{Goal, Stage};
use super::observer::{Observer, Statement};
use super::{Happening, Processes, Runs};
use crate::ctl::Formula;
use crate::diagnostic::Diagnostic;
use crate::machine::Duty;

const LOOPS_END: &str = "a loop that can be left is left sooner or later; --strict-loops lets it go on for ever";
const OUT_OF_REACH: &str = "from here on it cannot be counted on";

pub struct Planner<'a> {
    pub observer: &'a Observer<'a>,
    pub strict_loops: bool,
}

impl<'a> Planner<'a> {
    pub fn happens(&self, runs: Runs, happening: &Happening) -> Result<Plan, Diagnostic> {
        let index = self.observer.index;
        let each = |verb: &str, goal: fn(&Observer<'a>, Vec<usize>, bool, &str) -> Goal| {
            let plans = index.processes.iter().enumerate();
            let plans = plans
                .map(|(at, process)| self.plan(runs, &goal(self.observer, vec![at], true, &process.name.to_string())));
            let (claims, assumptions): (Vec<_>, Vec<_>) = plans.map(|plan| (plan.claims, plan.assumptions)).unzip();
            let success = match runs {
                Runs::Some => format!("Each use case {verb} on some run."),
                Runs::Every => format!("Each use case {verb} on every run in which it is started."),
            };
            let assumptions = assumptions.concat().into_iter().unique().collect();
            Plan { claims: claims.into_iter().flatten().collect(), success, assumptions }
        };
        Ok(match happening {
            // Use cases are started one by one, so nobody expects a single run to hold them all.
            Happening::Starts(Processes::All) if !index.is_diagram => each("starts", Observer::starting),
            Happening::Ends(Processes::All) if !index.is_diagram => each("ends", Observer::ending),
            _ => self.plan(runs, &self.observer.goal(happening)?),
        })
    }

    pub fn follows(&self, runs: Runs, first: &str, then: &str) -> Result<Plan, Diagnostic> {
        let (earlier, later) =
            (self.observer.task(first, Stage::Completed)?, self.observer.task(then, Stage::Completed)?);
        let after = |rest: Statement| earlier.statement.clone().and(rest.after()).ef();
        let words = format!("{} after {}", later.words, earlier.words);
        let here = |goal: &Goal| Some(format!("here {}", goal.words));
        let possible = Claim::new(after(later.statement.clone().ef()), format!("There is no run on which {words}."));
        // A task that never completes implies anything, but a yes would mislead.
        let mut claims = vec![earlier.possible().without_example(), possible.noting([here(&earlier), here(&later)])];
        if runs == Runs::Some {
            return Ok(Plan { claims, success: format!("On some run, {words}."), assumptions: Vec::new() });
        }
        let failure = format!("On some runs {words}, but not every time.");
        let always = Claim::new(!after(self.escape(&later.statement)), failure);
        claims.push(Claim { plays_on: !self.strict_loops, ..always.noting([here(&earlier), self.lost()]) });
        let success = format!("Whenever {}, {} afterwards.", earlier.words, later.words);
        Ok(Plan { claims, success, assumptions: self.loops() })
    }

    fn plan(&self, runs: Runs, goal: &Goal) -> Plan {
        let (mut claims, words) = (vec![goal.possible()], &goal.words);
        if runs == Runs::Some {
            return Plan { claims, success: format!("On some run, {words}."), assumptions: Vec::new() };
        }
        let (counts, scope) = self.scope(goal);
        let misses = (!goal.statement.clone()).eu(counts.and(self.escape(&goal.statement)));
        let always = Claim::new(!misses, format!("On some runs {words}, but not on every run{scope}."));
        claims.push(Claim { plays_on: !self.strict_loops, ..always.noting([None, self.lost()]) });
        Plan { claims, success: format!("On every run{scope}, {words}."), assumptions: self.loops() }
    }

    /// `EG ¬goal`. Where loops end, a run has escaped once no moves that are bound to happen lead to the goal.
    fn escape(&self, goal: &Statement) -> Statement {
        if self.strict_loops { (!goal.clone()).eg() } else { (!goal.clone()).eu(!goal.clone().due()) }
    }

    fn lost(&self) -> Option<String> {
        (!self.strict_loops).then(|| OUT_OF_REACH.to_owned())
    }

    fn loops(&self) -> Vec<String> {
        (!self.strict_loops).then(|| LOOPS_END.to_owned()).into_iter().collect()
    }

    /// Which runs "every run" means, and how to say so. Nobody is bound to start a use case, or a pool that waits
    /// for the outside, so otherwise nothing in them would happen on every run.
    fn scope(&self, goal: &Goal) -> (Statement, String) {
        let Observer { index, subject, .. } = self.observer;
        let is_optional =
            |at: usize| index.processes[at].starts.iter().map(|&id| subject.machine[id].duty == Duty::Optional);
        let is_chosen = |&at: &usize| !index.is_diagram || is_optional(at).all(|optional| optional);
        let chosen = goal.owners.iter().copied().filter(is_chosen).collect_vec();
        let others = (0..index.processes.len()).filter(|at| !goal.started.contains(at)).collect_vec();
        let is_choice = goal.started.iter().any(|&at| is_optional(at).any(|optional| optional));
        if !chosen.is_empty() {
            let names = chosen.iter().map(|&at| &index.processes[at].name).join(" and ");
            let counts = Formula::all(chosen.iter().map(|&at| self.observer.start(&[at]).once()));
            (counts, format!(" in which {names} {}", if chosen.len() == 1 { "starts" } else { "start" }))
        } else if subject.launches.is_empty() || others.is_empty() || is_choice {
            (Formula::Const(true), String::new())
        } else {
            (self.observer.start(&others).once(), " in which anything starts".to_owned())
        }
    }
}
