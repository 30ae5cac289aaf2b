//! Takes the violations one by one, and keeps the first edit that removes each and brings in no other.

use std::collections::VecDeque;

use itertools::Itertools;

use super::judge::{self, Judgement, Key};
use super::need::Need;
use super::state::{Project, Proposal, State};
use super::{Mending, Repair, Scope, diagram, text};
use crate::finding::{Finding, Verdict};
use crate::model::{Content, Model};
use crate::report::ModelReport;

/// How many edits are checked for one violation.
const MOST_TRIALS: usize = 60;
/// How many of those that bring in a violation are pursued, and with how many further edits.
const MOST_PURSUED: usize = 3;
const MOST_FOLLOW_UPS: usize = 4;

pub struct Search<'a> {
    pub project: &'a Project<'a>,
    pub scope: Scope,
}

/// How an edit is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Written,
    /// By a person, where the file cannot be rewritten.
    Suggested,
}

/// Edits that remove a violation, and where they lead.
struct Trial {
    descriptions: Vec<String>,
    only_adds: bool,
    state: State,
    judgement: Judgement,
}

impl Search<'_> {
    pub fn run(&self, reports: Vec<ModelReport>) -> Mending {
        let mut state = self.project.start(reports);
        let is_wanted = |check: &str| matches!(self.scope, Scope::All) || self.project.analysis.rule(check).is_some();
        let all = state.reports.iter().flat_map(|report| judge::violations(report, &state.edits.origins));
        // What a rule finds in an unsound model may change once that is sound.
        let all =
            all.filter(|it| is_wanted(&it.check)).sorted_by_key(|it| self.project.analysis.rule(&it.check).is_some());
        let mut mending = Mending { left: all.collect(), ..Mending::default() };
        for manner in [Manner::Written, Manner::Suggested] {
            // One repair can clear the way for another, so those that failed get a second turn.
            let mut queue = mending.left.iter().map(|it| (it.key.clone(), None)).collect::<VecDeque<_>>();
            while let Some((key, failed_after)) = queue.pop_front() {
                if failed_after == Some(mending.repairs.len()) || mending.left.iter().all(|it| it.key != key) {
                    continue;
                }
                let Some(trial) = self.best(&state, &key, manner, true) else {
                    queue.extend(failed_after.is_none().then_some((key, Some(mending.repairs.len()))));
                    continue;
                };
                let mends = mending.left.extract_if(.., |it| trial.judgement.gone.contains(&it.key)).collect();
                mending.repairs.push(Repair {
                    edits: trial.descriptions,
                    mends,
                    is_written: manner == Manner::Written,
                });
                state = trial.state;
            }
        }
        Mending { revisions: self.project.revisions(&state), ..mending }
    }

    fn best(&self, state: &State, key: &Key, manner: Manner, may_follow_up: bool) -> Option<Trial> {
        let of_check = |keys: &[Key]| keys.iter().filter(|it| it.check == key.check).count();
        let wanted = of_check(&findings(state).map(|found| found.0).collect_vec());
        // A caller shows the errors of its callee too, but they are mended where they are drawn.
        let is_own = |model: &Model, finding: &Finding| {
            finding.location.iter().all(|it| model.files.iter().any(|file| **file == *it.file))
        };
        let (_, model, finding) =
            findings(state).find(|(found, model, finding)| found == key && is_own(model, finding))?;
        let (mut best, mut flawed): (Option<Trial>, _) = (None, Vec::new());
        let worth = |trial: &Trial| (trial.judgement.new_questions == 0, of_check(&trial.judgement.gone));
        let mut trials = 0;
        self.propose(state, model, &key.check, finding, manner, &mut |proposal| {
            trials += 1;
            let is_rival = best.as_ref().is_none_or(|best| best.only_adds == proposal.only_adds);
            match is_rival.then(|| self.attempt(state, key, proposal)).flatten() {
                Some(trial) if !trial.judgement.new.is_empty() => {
                    flawed.extend((flawed.len() < MOST_PURSUED).then_some(trial))
                }
                Some(trial) if best.as_ref().is_none_or(|best| worth(&trial) > worth(best)) => best = Some(trial),
                _ => {}
            }
            let is_enough = |best: &Trial| worth(best).0 && (!best.only_adds || worth(best).1 == wanted);
            trials < MOST_TRIALS && !best.as_ref().is_some_and(is_enough)
        });
        best.or_else(|| {
            flawed.into_iter().filter(|_| may_follow_up).find_map(|trial| self.follow_up(state, key, trial, manner))
        })
    }

    fn attempt(&self, state: &State, key: &Key, proposal: Proposal) -> Option<Trial> {
        let later = self.project.after(state, &proposal)?;
        let judgement = state.judge(&later).filter(|judgement| judgement.gone.contains(key))?;
        Some(Trial { descriptions: proposal.descriptions, only_adds: proposal.only_adds, state: later, judgement })
    }

    /// A new step can call for another, as a consent that must be recorded. Together they are one repair.
    fn follow_up(&self, state: &State, key: &Key, mut trial: Trial, manner: Manner) -> Option<Trial> {
        for _ in 0..MOST_FOLLOW_UPS {
            let Some(new) = trial.judgement.new.first() else { break };
            let next = self.best(&trial.state, new, manner, false)?;
            trial.descriptions.extend(next.descriptions);
            (trial.judgement, trial.state) = (state.judge(&next.state)?, next.state);
        }
        (trial.judgement.new.is_empty() && trial.judgement.gone.contains(key)).then_some(trial)
    }

    /// Hands proposals to `consider` for as long as it asks for more.
    fn propose(
        &self,
        state: &State,
        model: &Model,
        check: &str,
        finding: &Finding,
        manner: Manner,
        consider: &mut dyn FnMut(Proposal) -> bool,
    ) {
        let analysis = self.project.analysis;
        let need = || Need::of(analysis, check, finding, model, &state.models);
        let mut consider = |proposal: Proposal| !self.project.may_edit(&proposal.file) || consider(proposal);
        match (&model.content, manner) {
            (Content::Bpmn(document), Manner::Written) if analysis.rule(check).is_none() => {
                diagram::for_soundness(document, finding, &mut consider);
            }
            (Content::Bpmn(document), Manner::Written) => {
                need().into_iter().for_each(|need| diagram::for_compliance(document, finding, &need, &mut consider));
            }
            (Content::UseCases(documents), _) => {
                let text = |file: &str| self.project.text(state, file);
                let proposals =
                    need().into_iter().flat_map(|need| text::proposals(documents, finding, &need, manner, &text));
                { proposals }.all(consider);
            }
            _ => {}
        }
    }
}

fn findings(state: &State) -> impl Iterator<Item = (Key, &Model, &Finding)> {
    state.models.iter().zip(&state.reports).flat_map(|(model, report)| {
        judge::findings(report, &state.edits.origins, Verdict::Violation)
            .map(move |(key, finding)| (key, model, finding))
    })
}
