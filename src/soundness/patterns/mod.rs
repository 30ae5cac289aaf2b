//! The cause of unsoundness, as one of the three error patterns of Favre, Völzer and Müller.
//!
//! `graph` and `fragments` cut a diagram into small workflow graphs. `search` finds the patterns in each without
//! a state space, through `siphons` and `trials`. `symptom` then steers a real run into each of them.

mod cure;
mod fragments;
mod graph;
mod search;
mod shape;
mod siphons;
mod steering;
mod symptom;
mod trials;
mod wording;

pub use cure::{opposite, retyping};
pub use graph::{Edge, Graph, Logic, Node};
pub use search::{Flaw, flaws};
pub use shape::{Meeting, Shape};

use std::cell::LazyCell;

use super::examination::Examination;
use crate::bpmn::Document;
use crate::finding::{CheckResult, Finding, TraceStep, Verdict};
use crate::machine::Trace;
use symptom::{Stage, Symptom};

/// Gives the findings of a model their causes, and adds the errors that the first ones hide.
pub(super) fn explain(model: &Examination<'_>, document: &Document, results: &mut Vec<CheckResult>) {
    if model.outline.provisional || results.iter().all(|result| result.verdict > Verdict::Unknown) {
        return;
    }
    let stage = LazyCell::new(|| Stage::new(document, model.wiring, model.outline, model.tallies));
    let mut hidden = Vec::new();
    let flaws = flaws(document);
    // With one flaw, and nothing but the graph to steer tokens, a sound fragment means a sound model.
    let is_curable = flaws.len() == 1 && flaws[0].is_certain && model.outline.messages.is_empty();
    for flaw in &flaws {
        let variants = flaw.variants.iter().map(|shape| Flaw { shape: shape.clone(), ..flaw.clone() });
        let mut versions = [flaw.clone()].into_iter().chain(variants);
        let shown = versions.find_map(|version| Some((failing_run(&version, &stage, document, results)?, version)));
        if let Some(((at, symptom, trace), version)) = shown {
            let result = &mut results[at];
            // The run settles what the checker had to leave open.
            if std::mem::replace(&mut result.verdict, Verdict::Violation) != Verdict::Violation {
                result.findings.clear();
            }
            let repair = is_curable.then(|| flaw.cure(document)).flatten();
            let finding = Finding { trace, repair, ..model.naming_pool(version.finding(document, symptom)) };
            match unexplained(result, symptom, document) {
                Some(at) => {
                    let checked = std::mem::replace(&mut result.findings[at], finding).trace;
                    if checked.len() < result.findings[at].trace.len() {
                        result.findings[at].trace = checked;
                    }
                }
                None => result.findings.push(finding),
            }
        } else if let Some(&symptom) = flaw.symptoms(document).first().filter(|_| flaw.is_certain) {
            let mut finding = flaw.finding(document, symptom);
            finding.message += &tr!(" Another error may keep runs from getting this far.");
            hidden.push(finding);
        }
    }
    results.iter_mut().for_each(|result| result.findings.sort_by_key(|finding| finding.pattern.is_none()));
    if !hidden.is_empty() && results.iter().any(|result| result.verdict == Verdict::Violation) {
        let check = "soundness/hidden-errors".to_owned();
        results.push(CheckResult { check, provision: None, verdict: Verdict::Warning, findings: hidden });
    }
}

/// A run that ends in a symptom of the flaw, with the index of its check. The checker's run is the second choice.
fn failing_run(
    flaw: &Flaw,
    stage: &Stage<'_>,
    document: &Document,
    results: &[CheckResult],
) -> Option<(usize, Symptom, Vec<TraceStep>)> {
    let symptoms = flaw.symptoms(document);
    let failed =
        |symptom: Symptom| results.iter().position(|it| it.check == symptom.check() && it.verdict <= Verdict::Unknown);
    let own = stage.show(flaw, &symptoms).and_then(|(symptom, moves)| {
        let mut trace = Trace::new(stage.machine(), &moves);
        trace.note(moves.len(), &symptom.note());
        Some((failed(symptom)?, symptom, trace.steps))
    });
    own.or_else(|| {
        symptoms.iter().find_map(|&symptom| {
            let at = failed(symptom)?;
            Some((at, symptom, results[at].findings[unexplained(&results[at], symptom, document)?].trace.clone()))
        })
    })
}

/// The checker's finding at the node of the symptom, if it has no cause yet.
fn unexplained(result: &CheckResult, symptom: Symptom, document: &Document) -> Option<usize> {
    let location = Some(document.location(&document[symptom.node()].element));
    result.findings.iter().position(|finding| finding.pattern.is_none() && finding.location == location)
}
