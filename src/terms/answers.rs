//! Saved decisions: what people have said about a model's words, in a TOML file.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use toml::Spanned;
use toml_edit::{DocumentMut, Item, Table, value};

use super::dictionary::Dictionary;
use super::matching::Doubt;
use super::spelling::words;
use super::written::{Word, WrittenAct};
use crate::diagnostic::Diagnostic;
use crate::source::Source;

const FORMAT: i64 = 1;
const NEW_FILE: &str = "\
# Decisions about the words of this project's models. Keep this file in version control.
format = 1
";

/// Answers to doubts, and corrections of how steps are read. All are keyed by words, not by lines.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    answers: FxHashMap<String, bool>,
    steps: FxHashMap<String, StepDecision>,
    source: Option<Arc<Source>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct StepDecision {
    /// The verbs that the step is not.
    pub is_not: Vec<Word>,
    /// The step's acts, in place of whatever its words say.
    pub acts: Option<Vec<WrittenAct>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: Spanned<i64>,
    #[serde(default)]
    answers: FxHashMap<Spanned<String>, Reply>,
    #[serde(default)]
    step: Vec<StepEntry>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Yes,
    No,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct StepEntry {
    text: Spanned<String>,
    #[serde(default)]
    is_not: Vec<Spanned<String>>,
    acts: Option<Vec<Spanned<String>>>,
}

impl Answers {
    /// Reads a file. `Dictionary::check` then tells whether the verbs in it are known.
    pub fn parse(source: &Source) -> Result<Self, Vec<Diagnostic>> {
        let file: File = toml::from_str(source.text()).map_err(|error| {
            let help =
                "the file has 'format = 1', then [answers] with \"QUESTION\" = \"yes\" or \"no\", and [[step]] tables";
            vec![source.toml_error(&error).with_help(help)]
        })?;
        if *file.format.get_ref() != FORMAT {
            let fault = source.error(file.format.span(), format!("this version of abide reads only format {FORMAT}"));
            return Err(vec![fault.with_help("use a newer abide")]);
        }
        let copy = Source::new(source.name().clone(), source.text());
        let mut read = Self { source: Some(Arc::new(copy)), ..Self::default() };
        let mut faults = Vec::new();
        let mut answers: Vec<_> = file.answers.into_iter().collect();
        answers.sort_by_key(|(question, _)| question.span().start);
        for (question, reply) in answers {
            let is_yes = reply == Reply::Yes;
            if read.answers.insert(key(question.get_ref()), is_yes) == Some(!is_yes) {
                let fault = source.error(question.span(), "this question already has the opposite answer");
                faults.push(fault.with_help("letter case and punctuation do not count; remove one of the two"));
            }
        }
        for step in file.step {
            match decision(&step, source) {
                Ok(decision) if read.steps.insert(key(step.text.get_ref()), decision.clone()).is_none() => {}
                Ok(_) => {
                    faults.push(source.error(step.text.span(), "this step is listed twice").with_help("merge the two"))
                }
                Err(fault) => faults.push(fault),
            }
        }
        if faults.is_empty() { Ok(read) } else { Err(faults) }
    }

    pub fn answer(&self, doubt: &Doubt) -> Option<bool> {
        if self.answers.is_empty() { None } else { self.answers.get(&key(doubt.english())).copied() }
    }

    /// The text of a file with one answer added or changed, and all else as it was. An empty text starts a file.
    pub fn with_answer(existing: &str, doubt: &Doubt, is_yes: bool) -> Result<String, Diagnostic> {
        let text = if existing.trim().is_empty() { NEW_FILE } else { existing };
        let damaged = |cause: &str| Diagnostic::new(format!("cannot add to the saved answers: {cause}"));
        let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| damaged(error.message()))?;
        let answers = document.entry("answers").or_insert(Item::Table(Table::new()));
        let answers = answers.as_table_like_mut().ok_or_else(|| damaged("'answers' is not a table"))?;
        let reply = if is_yes { "yes" } else { "no" };
        let wanted = key(doubt.english());
        let mut is_new = true;
        for old in
            answers.iter_mut().filter(|(question, _)| key(question) == wanted).filter_map(|it| it.1.as_value_mut())
        {
            let comments = old.decor().clone();
            *old = reply.into();
            *old.decor_mut() = comments;
            is_new = false;
        }
        if is_new {
            answers.insert(doubt.english(), value(reply));
        }
        let updated = document.to_string();
        Ok(if existing.contains("\r\n") { updated.replace("\r\n", "\n").replace('\n', "\r\n") } else { updated })
    }

    pub(super) fn about_step(&self, text: &str) -> Option<(&StepDecision, &Source)> {
        let source = self.source.as_deref().filter(|_| !self.steps.is_empty())?;
        Some((self.steps.get(&key(text))?, source))
    }
}

impl Dictionary {
    /// Checks the verbs and cases in saved decisions. A step whose decision fails this check counts as unread.
    pub fn check(&self, answers: &Answers) -> Result<(), Vec<Diagnostic>> {
        let faults_in = |source| answers.steps.values().flat_map(move |decision| self.faults_in(decision, source));
        let mut faults: Vec<_> = answers.source.as_deref().into_iter().flat_map(faults_in).collect();
        faults.sort_by(|a, b| a.location.cmp(&b.location));
        if faults.is_empty() { Ok(()) } else { Err(faults) }
    }

    pub(super) fn faults_in(&self, decision: &StepDecision, source: &Source) -> Vec<Diagnostic> {
        let class = |verb: &Word| self.class_named(&verb.text, verb.span.clone(), source);
        let mut faults: Vec<_> = decision.is_not.iter().filter_map(|verb| class(verb).err()).collect();
        for act in decision.acts.iter().flatten().flat_map(WrittenAct::with_inner_acts) {
            let cases = class(&act.verb).map_err(|fault| vec![fault]).and_then(|it| self.cases_of(it, act, source));
            faults.extend(cases.err().into_iter().flatten());
        }
        faults
    }
}

fn decision(step: &StepEntry, source: &Source) -> Result<StepDecision, Diagnostic> {
    if step.is_not.is_empty() && step.acts.is_none() {
        return Err(source
            .error(step.text.span(), "nothing is decided about this step")
            .with_help("add 'is-not' or 'acts'"));
    }
    let word = |verb: &Spanned<String>| Word { text: verb.get_ref().clone(), span: verb.span() };
    let act = |act: &Spanned<String>| WrittenAct::parse(source, act.span().start + 1..act.span().end - 1);
    let acts = step.acts.as_ref().map(|acts| acts.iter().map(act).collect()).transpose()?;
    Ok(StepDecision { is_not: step.is_not.iter().map(word).collect(), acts })
}

/// Letter case, punctuation and spacing do not make another question or another step.
fn key(text: &str) -> String {
    words(text).collect::<Vec<_>>().join(" ")
}
