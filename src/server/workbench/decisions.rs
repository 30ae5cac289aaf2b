//! Answers, waivers and repairs, and taking them back.

use std::sync::{Arc, PoisonError};

use axum::http::StatusCode;
use itertools::Itertools;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Workbench;
use super::snapshot::Snapshot;
use super::state::Seen;
use crate::diagnostic::Diagnostic;
use crate::files::Change;
use crate::finding::Grant;
use crate::repair::{self, Scope};
use crate::report::Repairs;
use crate::server::exchange::{Call, Handled, Refusal, Reply};
use crate::terms::{Answers, Doubt};
use crate::triage::{self, Triage};

#[derive(Deserialize, JsonSchema)]
pub struct Ruling {
    /// The English words of an open question.
    question: String,
    yes: bool,
}

/// A finding.
#[derive(Deserialize, JsonSchema)]
pub struct Target {
    /// It must still be the latest.
    revision: String,
    fingerprint: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Waiver {
    #[serde(flatten)]
    target: Target,
    owner: String,
    reason: String,
    #[schemars(with = "String", extend("format" = "date"))]
    expires: Date,
}

/// The verified repair of one finding. Without edits, none was found; without a diff, a person must make them.
#[derive(Serialize)]
pub struct Offer {
    edits: Vec<String>,
    diff: String,
    #[serde(skip)]
    changes: Vec<Change>,
}

pub fn answer(workbench: &Workbench, call: &Call) -> Handled {
    let (Ruling { question, yes }, mut desk) = (call.json()?, workbench.desk());
    let is_open = |snapshot: &Arc<Snapshot>| {
        let mut open = snapshot.report.findings().flat_map(|(_, finding)| finding.questions_with_keys());
        open.any(|(_, key)| *key == question)
    };
    let file = desk.earlier.clone().filter(is_open).and_then(|it| it.settings.answers.clone()).ok_or_else(|| {
        Refusal::new(StatusCode::NOT_FOUND, format!("no open question is \"{question}\""), "it may be settled already")
    })?;
    let change =
        Change::editing(&file, &workbench.disk, |it| Answers::with_answer(it.text(), &Doubt::from(question), yes))?;
    workbench.perform(&mut desk, "answer", vec![change]).map(|()| Reply::done())
}

pub fn waive(workbench: &Workbench, call: &Call) -> Handled {
    let (Waiver { target, owner, reason, expires }, mut desk) = (call.json()?, workbench.desk());
    let (snapshot, grant) = (workbench.seen(&target.revision)?.snapshot()?, Grant { owner, reason, expires });
    let change = triage::waive(&snapshot.settings, &snapshot.report, &[target.fingerprint], &grant)?;
    workbench.perform(&mut desk, "waiver", vec![change]).map(|()| Reply::done())
}

pub fn seek(workbench: &Workbench, call: &Call) -> Handled {
    let Target { revision, fingerprint } = call.json()?;
    Reply::json(&*offer(&*workbench.seen(&revision)?.snapshot()?, &fingerprint)?)
}

pub fn apply(workbench: &Workbench, call: &Call) -> Handled {
    let (Target { revision, fingerprint }, mut desk) = (call.json()?, workbench.desk());
    let changes = offer(&*workbench.seen(&revision)?.snapshot()?, &fingerprint)?.changes.clone();
    if changes.is_empty() {
        return Err(Diagnostic::new("no repair can be written for this finding").with_help("edit the model").into());
    }
    workbench.perform(&mut desk, "repair", changes).map(|()| Reply::done())
}

/// A change that cannot be undone stays in the history, since its file may yet be put back as it was.
pub fn undo(workbench: &Workbench, call: &Call) -> Handled {
    let (Seen { revision }, mut desk) = (call.json()?, workbench.desk());
    workbench.seen(&revision)?;
    let last = desk.history.back().ok_or_else(|| Diagnostic::new("there is nothing to undo"))?;
    workbench.write(&desk, &last.changes.iter().map(Change::reversed).collect_vec())?;
    desk.history.pop_back();
    workbench.refresh(&mut desk);
    Ok(Reply::done())
}

fn offer(snapshot: &Snapshot, fingerprint: &str) -> Result<Arc<Offer>, Refusal> {
    let offers = || snapshot.offers.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = offers().get(fingerprint) {
        return Ok(known.clone());
    }
    let found = Arc::new(snapshot.settings.lang.speaking(|| search(snapshot, fingerprint))?);
    offers().insert(fingerprint.to_owned(), found.clone());
    Ok(found)
}

fn search(snapshot: &Snapshot, fingerprint: &str) -> Result<Offer, Refusal> {
    let results =
        snapshot.report.models.iter().enumerate().flat_map(|(at, it)| it.results.iter().map(move |it| (at, it)));
    let mut findings = results.flat_map(|(at, result)| result.findings.iter().map(move |it| (at, result, it)));
    let (at, result, finding) = findings.find(|(.., it)| it.fingerprint == fingerprint).ok_or_else(|| {
        Refusal::new(StatusCode::NOT_FOUND, format!("no finding has the fingerprint '{fingerprint}'"), "it may be gone")
    })?;
    let group = repair::groups(&snapshot.models).into_iter().filter(|group| group.contains(&at)).flatten();
    let models = group.map(|at| snapshot.models[at].clone()).collect_vec();
    let scope = Scope::Finding(&result.check, finding.location.as_ref());
    let (mending, report) = snapshot.job(&models).mend(&mut snapshot.settings.analysis()?, &Triage::default(), scope);
    Ok(Offer {
        edits: mending.repairs.iter().flat_map(|repair| repair.edits.clone()).collect(),
        diff: Repairs::new(&mending, &report, false).diff,
        changes: mending.revisions.iter().map(Change::from).collect(),
    })
}
