//! A question as claims that must all hold, and the answer that their outcomes add up to.

use super::observer::{Observer, Statement};
use super::trial::{Outcome, Trial};
use super::{Answer, Reply};
use crate::ctl::{Limit, Limits, Run};
use crate::finding::{Assumption, Finding};
use crate::machine::{Machine, Trace};

#[derive(Default)]
pub struct Plan {
    pub claims: Vec<Claim>,
    /// What to say if all hold.
    pub success: String,
    pub assumptions: Vec<String>,
}

pub struct Claim {
    pub statement: Statement,
    /// What to say if it does not hold.
    pub failure: String,
    /// Remarks for its run: one for the step at each of its milestones, outermost first.
    pub notes: Vec<Option<String>>,
    /// Its counterexample ends in a choice, which only the next step makes plain.
    pub plays_on: bool,
    /// A run on which it holds is an example for the whole question.
    pub gives_example: bool,
}

impl Claim {
    pub fn new(statement: Statement, failure: String) -> Self {
        Self { statement, failure, notes: Vec::new(), plays_on: false, gives_example: true }
    }

    pub fn noting(self, notes: impl IntoIterator<Item = Option<String>>) -> Self {
        Self { notes: notes.into_iter().collect(), ..self }
    }

    pub fn without_example(self) -> Self {
        Self { gives_example: false, ..self }
    }

    fn finding(&self, machine: &Machine, run: &Run, holds: bool) -> Option<Finding> {
        let mut trace = Trace::new(machine, &run.moves);
        for (&length, note) in run.milestones.iter().zip(&self.notes) {
            note.iter().for_each(|note| trace.note(length, note));
        }
        if let Some(start) = run.repeats_from {
            trace.note(start + 1, "from here the run can repeat for ever");
        }
        let last = trace.steps.last()?;
        Some(Finding {
            message: if holds { "A run on which it is so." } else { "A run on which it is not so." }.to_owned(),
            element: Some(last.element.clone()),
            location: Some(last.location.clone()),
            trace: trace.steps,
            ..Finding::default()
        })
    }
}

impl Plan {
    pub fn answer(self, observer: &Observer<'_>, limits: Limits) -> Answer {
        let mut answer = Answer::new(Reply::Yes, self.success);
        let mut assumptions = self.assumptions;
        for claim in &self.claims {
            // One example is enough.
            let wants_example = claim.gives_example && answer.reply == Reply::Yes && answer.findings.is_empty();
            let trial = Trial::new(observer, claim, limits);
            let found = judge(&trial, claim, observer.subject.machine, wants_example).unwrap_or_else(Answer::undecided);
            assumptions.extend(trial.shortfall().filter(|shortfall| !assumptions.contains(shortfall)));
            if found.reply < answer.reply {
                answer = found;
            } else if wants_example {
                answer.findings = found.findings;
            }
            if answer.reply == Reply::No {
                break;
            }
        }
        answer.assumptions = assumptions.into_iter().map(|message| Assumption { message, location: None }).collect();
        answer
    }
}

fn judge(trial: &Trial<'_>, claim: &Claim, machine: &Machine, wants_example: bool) -> Result<Answer, Limit> {
    let show = |reading: &[usize], holds| Ok::<_, Limit>(claim.finding(machine, &trial.run(reading, holds)?, holds));
    let (answer, finding) = match trial.outcome()? {
        Outcome::Sure(true) => {
            (Answer::new(Reply::Yes, String::new()), if wants_example { show(&[], true)? } else { None })
        }
        Outcome::Sure(false) => (Answer::new(Reply::No, claim.failure.clone()), show(&[], false)?),
        Outcome::Open { holding, failing, reasons } => {
            let answer = Answer::new(Reply::Depends, format!("Possibly: {}", claim.failure));
            let finding = show(&failing, false)?.map_or_else(|| show(&holding, true), |run| Ok(Some(run)))?;
            (Answer { depends_on: reasons, ..answer }, finding)
        }
    };
    Ok(Answer { findings: finding.into_iter().collect(), ..answer })
}
