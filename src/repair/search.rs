//! Takes the violations one by one, and keeps the first edit that removes each and brings in no other.

use std::cell::Cell;

use itertools::Itertools;

use super::judge::{self, Judgement, Key, Violation};
use super::need::Need;
use super::state::{Project, Proposal, State};
use super::{Mending, Repair, Scope, diagram, text};
use crate::finding::{Finding, Verdict};
use crate::model::{Content, Model};
use crate::summary::ModelReport;

/// How many edits are checked for one violation.
const MOST_TRIALS: usize = 60;
/// How many of those that bring in a violation are pursued, and with how many further edits.
const MOST_PURSUED: usize = 3;
const MOST_FOLLOW_UPS: usize = 4;

pub struct Search<'a> {
    project: &'a Project<'a>,
    state: State,
    mending: Mending,
    /// Since the last repair. The findings of an unsound model share their causes, and so their allowance.
    soundness_trials: Cell<usize>,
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

impl<'a> Search<'a> {
    pub fn new(project: &'a Project<'a>, scope: Scope<'_>, reports: Vec<ModelReport>) -> Self {
        let (state, is_of_rule) = (project.start(reports), |it: &Violation| project.analysis.rule(&it.check).is_some());
        let all = state.reports.iter().flat_map(|report| judge::violations(report, &state.edits.origins));
        let is_wanted = |it: &Violation| match scope {
            Scope::All => true,
            Scope::Compliance => is_of_rule(it),
            Scope::Finding(check, location) => it.check == check && it.location.as_ref() == location,
        };
        let wanted = all.filter(is_wanted).unique_by(|it| it.key.clone());
        // What a rule finds in an unsound model may change once that is sound.
        let mending = Mending { left: wanted.sorted_by_key(is_of_rule).collect(), ..Mending::default() };
        Self { project, state, mending, soundness_trials: Cell::new(0) }
    }

    pub fn run(mut self) -> Mending {
        // One repair can clear the way for another.
        let mut made = None;
        while made.replace(self.mending.repairs.len()) != Some(self.mending.repairs.len()) {
            (0..self.state.models.len()).for_each(|model| self.mend_patterns(model));
            self.mend_each(Manner::Written);
        }
        self.mend_each(Manner::Suggested);
        Mending { revisions: self.project.revisions(&self.state), ..self.mending }
    }

    fn mend_patterns(&mut self, model: usize) {
        let trial = || {
            let Content::Bpmn(document) = &self.state.models[model].content else { return None };
            let is_wanted = |key: &Key| self.mending.left.iter().any(|it| it.key == *key);
            let mut found = judge::findings(&self.state.reports[model], &self.state.edits.origins, Verdict::Violation);
            found.find(|(key, finding)| finding.pattern.is_some() && is_wanted(key))?;
            let trial = self.attempt(&self.state, diagram::without_flaws(document)?)?;
            let key = trial.judgement.gone.iter().find(|key| is_wanted(key))?.clone();
            self.follow_up(&self.state, &key, trial, Manner::Written)
        };
        trial().into_iter().for_each(|trial| self.keep(trial, Manner::Written));
    }

    fn mend_each(&mut self, manner: Manner) {
        for key in self.mending.left.iter().map(|it| it.key.clone()).collect_vec() {
            let trial = self.best(&self.state, &key, manner, true);
            trial.into_iter().for_each(|trial| self.keep(trial, manner));
        }
    }

    fn keep(&mut self, Trial { descriptions, state, judgement, .. }: Trial, manner: Manner) {
        let mends = self.mending.left.extract_if(.., |it| judgement.gone.contains(&it.key)).collect();
        self.mending.repairs.push(Repair { edits: descriptions, mends, is_written: manner == Manner::Written });
        self.state = state;
        self.soundness_trials.set(0);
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
            match is_rival.then(|| self.attempt(state, proposal)).flatten().filter(|it| it.judgement.gone.contains(key))
            {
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

    fn attempt(&self, state: &State, proposal: Proposal) -> Option<Trial> {
        let later = self.project.after(state, &proposal)?;
        let judgement = state.judge(&later)?;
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
        match (&model.content, manner) {
            (Content::Bpmn(document), Manner::Written) if analysis.rule(check).is_none() => {
                let (trials, mut own) = (&self.soundness_trials, 0..MOST_TRIALS / 3);
                if trials.get() < MOST_TRIALS {
                    diagram::for_soundness(document, finding, &mut |proposal| {
                        trials.update(|count| count + 1);
                        consider(proposal) && own.next().is_some()
                    });
                }
            }
            (Content::Bpmn(document), Manner::Written) => {
                need().into_iter().for_each(|need| diagram::for_compliance(document, finding, &need, consider));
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
