//! The one entry point: models and what to check them against go in, a report comes out.

use itertools::Itertools;
use rayon::prelude::*;

use crate::bpmn::Document;
use crate::compliance::{self, Subject, Understanding};
use crate::diagnostic::Diagnostic;
use crate::engine::Executable;
use crate::finding::{Assumption, CheckResult};
use crate::machine::{Callees, Conventions, Machine, Outline};
use crate::model::{Built, Content, Model, admit_wording};
use crate::rules::{Regulation, Rule};
use crate::summary::{ModelReport, Report};
use crate::terms::{Answers, Cast, LazyDictionary};
use crate::{consistency, soundness, variables};

/// What models are checked against.
#[derive(Default)]
pub struct Analysis {
    pub regulations: Vec<Regulation>,
    pub dictionary: LazyDictionary,
    pub answers: Answers,
    /// Whether BPMN models are checked for soundness and structure.
    pub soundness: bool,
    /// Whether a soundness check goes on after the faults that settle its verdict.
    pub all_soundness_faults: bool,
    /// Given if the variables of executable models are checked.
    pub variables: Option<variables::Context>,
    /// The variables are only read for the rules' sake, and neither they nor the consistency are checked.
    pub only_reads_variables: bool,
    pub consistency: consistency::Checks,
    pub conventions: Conventions,
    pub options: compliance::Options,
}

impl Analysis {
    pub fn check(&self, models: &[Model]) -> Report {
        self.check_reporting(models, &|| {})
    }

    /// `advance` is called as each model is done.
    pub fn check_reporting(&self, models: &[Model], advance: &(dyn Fn() + Sync)) -> Report {
        let callees = Model::callees(models);
        let reports = models.par_iter().with_max_len(1).map(|model| self.check_one(model, &callees));
        self.report(models, reports.inspect(|_| advance()).collect())
    }

    /// Joins what `check_one` said of each model.
    pub fn report(&self, models: &[Model], mut reports: Vec<ModelReport>) -> Report {
        compliance::defer_to_callers(models, &mut reports);
        Report::new(reports).covering(self.regulations.iter().map(Regulation::coverage).collect())
    }

    pub fn build(&self, model: &Model, callees: &Callees<'_>) -> Result<Built, Vec<Diagnostic>> {
        let mut built = model.build(callees, self.conventions, &self.dictionary, &self.answers)?;
        if let Some(context) = self.variables.as_ref().filter(|_| !self.regulations.is_empty()) {
            variables::show_to_rules(model, &mut built, callees, context).map_err(|fault| vec![fault])?;
        }
        Ok(built)
    }

    /// One of the models of a run.
    pub fn check_one(&self, model: &Model, callees: &Callees<'_>) -> ModelReport {
        let mut report = ModelReport::new(model.kind(), model.files.clone());
        let faults = if model.faults.is_empty() {
            let examined = Diagnostic::catch(&report.title(), || self.examine(model, callees, &mut report));
            examined.map_or_else(|fault| Some(vec![fault]), Result::err)
        } else {
            Some(model.faults.clone())
        };
        report.faults = faults.unwrap_or_default();
        report
    }

    /// Each rule, with its regulation.
    pub fn rules(&self) -> impl Iterator<Item = (&Regulation, &Rule)> {
        rules_of(&self.regulations)
    }

    /// The rule behind a result, if it is one of compliance.
    pub fn rule(&self, check: &str) -> Option<(&Regulation, &Rule)> {
        self.rules().find(|(regulation, rule)| check.split_once('/') == Some((&regulation.name, &rule.name)))
    }

    /// The machine as the project's dictionary reads it. Without `all_words`, only as far as its branches need.
    pub fn understand(
        &self,
        machine: Machine,
        cast: &Cast,
        all_words: bool,
    ) -> Result<Understanding<'_>, Vec<Diagnostic>> {
        let frames = Understanding::frames(&machine, all_words);
        Understanding::new(machine, cast, &self.dictionary, &self.answers, frames.as_deref())
    }

    /// The regulations in order, in groups that read a model's words alike. One with its own terms is alone.
    pub fn readings(
        &self,
        machine: &Machine,
        cast: &Cast,
        all_words: bool,
    ) -> Result<Vec<(&[Regulation], Understanding<'_>)>, Vec<Diagnostic>> {
        let groups =
            self.regulations.chunk_by(|one, next| one.own_terms.is_none() && next.own_terms.is_none()).collect_vec();
        let reads_words = all_words || self.rules().any(|(_, rule)| rule.reads_words());
        if reads_words {
            admit_wording(machine.steps.iter().map(|step| &*step.wording.text).filter(|text| !text.is_empty()))?;
        }
        let frames = (!groups.is_empty()).then(|| Understanding::frames(machine, reads_words)).flatten();
        let understood = groups.into_par_iter().map(|group| {
            let dictionary = group[0].dictionary(&self.dictionary);
            Ok((group, Understanding::new(machine.clone(), cast, dictionary, &self.answers, frames.as_deref())?))
        });
        understood.collect()
    }

    fn options_from_now(&self) -> compliance::Options {
        let mut options = self.options;
        options.limits = options.limits.starting_now();
        options
    }

    fn examine(&self, model: &Model, callees: &Callees<'_>, report: &mut ModelReport) -> Result<(), Vec<Diagnostic>> {
        let bpmn = if let Content::Bpmn(document) = &model.content { Some(document) } else { None };
        let to_read = bpmn.filter(|_| self.variables.is_some());
        let executable =
            to_read.map_or(Ok(None), |document| Executable::read(document)).map_err(|fault| vec![fault])?;
        if self.regulations.is_empty() && !(self.soundness && bpmn.is_some()) && executable.is_none() {
            report.results.extend(to_read.map(|_| variables::not_applicable()));
            return Ok(());
        }
        let Built { mut machine, cast, outline } =
            model.build(callees, self.conventions, &self.dictionary, &self.answers)?;
        machine.shows_tokens = self.options.evidence;
        report.assumptions = std::mem::take(&mut machine.assumptions);
        report.assumptions.extend(model.omissions());
        report.provisional = outline.as_ref().is_some_and(|outline| outline.provisional);

        if let (Some(document), Some(executable), Some(outline), Some(context)) =
            (bpmn, &executable, &outline, &self.variables)
        {
            let subject = variables::Subject { document, executable, machine: &machine, outline, callees };
            let accesses = variables::Accesses::of(subject, context).map_err(|fault| vec![fault])?;
            if !self.only_reads_variables {
                let (results, assumptions) = accesses.check(self.options.limits);
                report.results.extend(results);
                report.assumptions.extend(assumptions);
                report.variables = accesses.table();
                self.consistency.examine(subject, context, report);
            }
            if !self.regulations.is_empty() {
                accesses.executions().attach_to(&mut machine);
            }
        }
        let diagram = bpmn.zip(outline.as_ref()).filter(|_| self.soundness);
        let own =
            diagram.map(|_| if self.regulations.is_empty() { std::mem::take(&mut machine) } else { machine.clone() });
        let soundness =
            || diagram.zip(own).map(|((document, outline), own)| self.check_soundness(document, own, outline));
        let (sound, lawful) = rayon::join(soundness, || self.check_rules(&machine, &cast));
        let (results, assumptions) = lawful?;
        report.results.splice(..0, results.into_iter().chain(sound.into_iter().flatten()));
        report.assumptions.extend(assumptions);
        Ok(())
    }

    fn check_soundness(&self, document: &Document, machine: Machine, outline: &Outline) -> Vec<CheckResult> {
        let behaviour = if self.all_soundness_faults { soundness::behaviour_in_full } else { soundness::behaviour };
        let mut results = soundness::structure(document);
        results.extend(behaviour(document, machine, outline, self.options.limits));
        results
    }

    fn check_rules(
        &self,
        machine: &Machine,
        cast: &Cast,
    ) -> Result<(Vec<CheckResult>, Vec<Assumption>), Vec<Diagnostic>> {
        let (mut results, mut assumptions) = (Vec::new(), Vec::new());
        for (regulations, understanding) in &self.readings(machine, cast, false)? {
            let (subject, rules) = (Subject::new(understanding), rules_of(regulations).collect_vec());
            results.par_extend(
                rules
                    .par_iter()
                    .map(|(regulation, rule)| compliance::check(&subject, regulation, rule, self.options_from_now())),
            );
            assumptions.extend(rules.iter().flat_map(|(_, rule)| compliance::misspelt_steps(&subject, rule)));
        }
        Ok((results, assumptions))
    }
}

/// Each rule, with its regulation.
pub fn rules_of(regulations: &[Regulation]) -> impl Iterator<Item = (&Regulation, &Rule)> {
    regulations.iter().flat_map(|regulation| regulation.rules.iter().map(move |rule| (regulation, rule)))
}
