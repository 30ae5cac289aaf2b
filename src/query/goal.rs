//! What a ready-made question asks a run to come to, as a formula and in words.

use itertools::Itertools;

use super::claim::Claim;
use super::index::TaskKind;
use super::observer::{Bounds, Observer, Statement};
use super::{Happening, Processes};
use crate::ctl::Formula;
use crate::diagnostic::Diagnostic;

/// Something that a run may come to.
pub struct Goal {
    pub statement: Statement,
    /// A clause such as `"Shop" sends "Invoice"`.
    pub words: String,
    /// The processes that must all start for it to happen.
    pub owners: Vec<usize>,
    /// The processes whose start it is.
    pub started: Vec<usize>,
}

impl Goal {
    fn new(statement: Statement, words: String, owners: impl IntoIterator<Item = usize>) -> Self {
        Self { statement, words, owners: owners.into_iter().collect(), started: Vec::new() }
    }

    pub fn possible(&self) -> Claim {
        Claim::new(self.statement.clone().ef(), format!("There is no run on which {}.", self.words))
            .noting([Some(format!("here {}", self.words))])
    }
}

impl Observer<'_> {
    pub fn goal(&self, happening: &Happening) -> Result<Goal, Diagnostic> {
        let index = self.index;
        // People say of a task that it starts, and of a process that it runs.
        let is_task = |name: &str| !index.has_process(name) && index.has_task(name);
        let is_process = |name: &str| index.has_process(name) && !index.has_task(name);
        let named = |name: &String| Processes::Named(name.clone());
        match happening {
            Happening::Starts(Processes::Named(name)) if is_task(name) => self.task(name, Stage::Running),
            Happening::Ends(Processes::Named(name)) if is_task(name) => self.task(name, Stage::Completed),
            Happening::Running(name) if is_process(name) => self.processes(&named(name), Self::starting),
            Happening::Completed(name) if is_process(name) => self.processes(&named(name), Self::ending),
            Happening::Starts(processes) => self.processes(processes, Self::starting),
            Happening::Ends(processes) => self.processes(processes, Self::ending),
            Happening::Sends { process, message } => self.exchange(true, process.as_deref(), message),
            Happening::Receives { process, message } => self.exchange(false, process.as_deref(), message),
            Happening::Enabled(name) => self.task(name, Stage::Enabled),
            Happening::Running(name) => self.task(name, Stage::Running),
            Happening::Completed(name) => self.task(name, Stage::Completed),
            Happening::RunsOn(name) => self.running_on(name.as_deref()),
        }
    }

    fn processes(
        &self,
        which: &Processes,
        goal: fn(&Self, Vec<usize>, bool, &str) -> Goal,
    ) -> Result<Goal, Diagnostic> {
        let index = self.index;
        let (all, noun) = ((0..index.processes.len()).collect_vec(), index.process_noun());
        Ok(match which {
            _ if all.is_empty() => return Err(Diagnostic::new("the model has no process").with_help("draw one in it")),
            Processes::Any => goal(self, all, false, &format!("a {noun}")),
            Processes::All => goal(self, all, true, &format!("every {noun}")),
            Processes::Named(name) => {
                let at = index.process(name)?;
                goal(self, vec![at], true, &index.processes[at].name.to_string())
            }
        })
    }

    /// `each` tells all of them from any of them.
    pub fn starting(&self, started: Vec<usize>, each: bool, who: &str) -> Goal {
        let statement = if each && started.len() > 1 {
            Formula::all(started.iter().map(|&at| self.start(&[at]).once()))
        } else {
            self.start(&started).now()
        };
        Goal { started, ..Goal::new(statement, format!("{who} starts"), None) }
    }

    pub fn ending(&self, processes: Vec<usize>, each: bool, who: &str) -> Goal {
        let ends: Option<Vec<_>> = processes.iter().map(|&at| self.end(at)).collect();
        let ended = processes.iter().map(|&at| self.ended(at));
        let statement = match ends {
            Some(ends) => Bounds::any(&ends).now(),
            None if each => Formula::all(ended),
            None => Formula::any(ended),
        };
        Goal::new(statement, format!("{who} ends"), processes.into_iter().filter(|_| each))
    }

    pub fn task(&self, name: &str, stage: Stage) -> Result<Goal, Diagnostic> {
        let at = self.index.task(name, TaskKind::Action)?;
        let (statement, verb) = match stage {
            Stage::Enabled => (self.enabled(at), "becomes enabled"),
            Stage::Running => (self.beginning(at).now(), "runs"),
            Stage::Completed => (self.completion(at).now(), "completes"),
        };
        let task = &self.index.tasks[at];
        Ok(Goal::new(statement, format!("{} {verb}", task.name), [task.process]))
    }

    fn exchange(&self, sends: bool, process: Option<&str>, message: &str) -> Result<Goal, Diagnostic> {
        let index = self.index;
        let (process, messages) = (process.map(|name| index.process(name)).transpose()?, index.messages(message)?);
        let who = process.map_or("a process".to_owned(), |at| index.processes[at].name.to_string());
        let words = format!("{who} {} {}", if sends { "sends" } else { "receives" }, index.messages[messages[0]].name);
        Ok(Goal::new(self.transfer(sends, process, &messages)?.now(), words, process))
    }

    fn running_on(&self, name: Option<&str>) -> Result<Goal, Diagnostic> {
        let index = self.index;
        let ends = || index.tasks.iter().positions(|task| task.kind == TaskKind::End);
        let (ends, owner, words) = match name {
            None => (ends().collect_vec(), None, "a process is still running after one of its end events".to_owned()),
            Some(name) if index.has_process(name) || !index.has_task(name) && ends().next().is_none() => {
                let at = index.process(name)?;
                let words = format!("{} is still running after one of its end events", index.processes[at].name);
                (ends().filter(|&end| index.tasks[end].process == at).collect(), Some(at), words)
            }
            Some(name) => {
                let at = index.task(name, TaskKind::End)?;
                let end = &index.tasks[at];
                let words = format!("{} is still running after {}", index.processes[end.process].name, end.name);
                (vec![at], Some(end.process), words)
            }
        };
        let runs_on = |end: usize| self.completion(end).now().and(self.has_tokens(index.tasks[end].process));
        Ok(Goal::new(Formula::any(ends.into_iter().map(runs_on)), words, owner))
    }
}

#[derive(Clone, Copy)]
pub enum Stage {
    Enabled,
    Running,
    Completed,
}
