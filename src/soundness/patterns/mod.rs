//! The cause of unsoundness, as one of the three error patterns of Favre, Völzer and Müller.
//!
//! `graph` and `fragments` cut a diagram into small workflow graphs. `search` finds the patterns in each without
//! a state space, through `siphons` and `trials`. `symptom` then steers a real run into each of them.

mod fragments;
mod graph;
mod search;
mod shape;
mod siphons;
mod steering;
mod symptom;
mod trials;
mod wording;

pub use graph::{Edge, Graph, Logic, Node};
pub use search::{Flaw, flaws};
pub use shape::{Meeting, Shape};

use std::cell::LazyCell;

use super::examination::Examination;
use crate::bpmn::Document;
use crate::finding::{CheckResult, Finding, Verdict};
use crate::machine::Trace;
use symptom::{Stage, Symptom};

/// Gives the findings of a model their causes, and adds the errors that the first ones hide.
pub(super) fn explain(model: &Examination<'_>, document: &Document, results: &mut Vec<CheckResult>) {
    if model.outline.provisional || results.iter().all(|result| result.verdict > Verdict::Unknown) {
        return;
    }
    let stage = LazyCell::new(|| Stage::new(document, model.wiring, model.outline, model.tallies));
    let mut hidden = Vec::new();
    for flaw in flaws(document) {
        let symptoms = flaw.symptoms(document);
        let run = stage.show(&flaw, &symptoms).map(|(symptom, moves)| {
            let mut trace = Trace::new(model.machine, &moves);
            trace.note(moves.len(), symptom.note());
            (symptom, trace.steps)
        });
        let run = run.or_else(|| {
            symptoms.iter().find_map(|&symptom| {
                let result = failed(results, symptom)?;
                Some((symptom, result.findings[unexplained(result, symptom, document)?].trace.clone()))
            })
        });
        if let Some((symptom, trace)) = run
            && let Some(result) = failed(results, symptom)
        {
            // The run settles what the checker had to leave open.
            if std::mem::replace(&mut result.verdict, Verdict::Violation) != Verdict::Violation {
                result.findings.clear();
            }
            let finding = Finding { trace, ..model.naming_pool(flaw.finding(document, symptom)) };
            match unexplained(result, symptom, document) {
                Some(at) => {
                    let checked = std::mem::replace(&mut result.findings[at], finding).trace;
                    if checked.len() < result.findings[at].trace.len() {
                        result.findings[at].trace = checked;
                    }
                }
                None => result.findings.push(finding),
            }
        } else if let Some(&symptom) = symptoms.first().filter(|_| flaw.is_certain) {
            let mut finding = flaw.finding(document, symptom);
            finding.message += " Another error may keep runs from getting this far.";
            hidden.push(finding);
        }
    }
    results.iter_mut().for_each(|result| result.findings.sort_by_key(|finding| finding.pattern.is_none()));
    if !hidden.is_empty() && results.iter().any(|result| result.verdict == Verdict::Violation) {
        let check = "soundness/hidden-errors".to_owned();
        results.push(CheckResult { check, provision: None, verdict: Verdict::Warning, findings: hidden });
    }
}

/// The result of the symptom's check, unless that is satisfied.
fn failed(results: &mut [CheckResult], symptom: Symptom) -> Option<&mut CheckResult> {
    results.iter_mut().find(|result| result.check == symptom.check() && result.verdict <= Verdict::Unknown)
}

/// The checker's finding at the node of the symptom, if it has no cause yet.
fn unexplained(result: &CheckResult, symptom: Symptom, document: &Document) -> Option<usize> {
    let location = Some(document.location(&document[symptom.node()].element));
    result.findings.iter().position(|finding| finding.pattern.is_none() && finding.location == location)
}
