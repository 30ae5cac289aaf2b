//! Repairs of BPMN.
//!
//! `soundness` and `compliance` list the `edit`s worth trying. `write` and `layout` put one into the XML.

mod compliance;
mod edit;
mod layout;
mod markup;
mod soundness;
mod write;

use super::need::Need;
use super::state::{Change, Proposal};
use crate::bpmn::{self, Document, NodeId};
use crate::finding::Finding;
use crate::soundness::patterns::flaws;
use crate::source::Location;
use edit::Edit;
use write::Sheet;

/// How many edits are tried against one pattern, at most, and how many nodes are read for that in all.
const MOST_EDITS: usize = 400;
const MOST_NODES_READ: usize = 200_000;

/// Takes a proposal, and says whether it wants another.
type Consider<'a> = &'a mut dyn FnMut(Proposal) -> bool;

pub fn for_soundness(document: &Document, finding: &Finding, consider: Consider<'_>) {
    let culprit = finding.location.as_ref().and_then(|location| node_at(document, location));
    let edits = culprit.map(|culprit| soundness::around(document, culprit)).unwrap_or_default();
    let known = flaws(document).len();
    offer(document, edits, known.saturating_sub(usize::from(finding.pattern.is_some())), consider);
}

pub fn for_compliance(document: &Document, finding: &Finding, need: &Need, consider: Consider<'_>) {
    offer(document, compliance::edits(document, finding, need), flaws(document).len(), consider);
}

/// Passes on the edits that leave at most so many error patterns. The others are not worth the time of a check.
fn offer(document: &Document, edits: Vec<Edit>, most_flaws: usize, consider: Consider<'_>) {
    let Some(sheet) = Sheet::new(document) else { return };
    let harmless = edits.into_iter().filter(|edit| flaws_after(&sheet, edit).is_some_and(|count| count <= most_flaws));
    let mut proposals = harmless.filter_map(|edit| {
        Some(Proposal {
            change: Change::Text(sheet.write(&edit, true)?, None),
            file: document.source.name().clone(),
            only_adds: edit.only_adds,
            descriptions: vec![edit.description],
        })
    });
    proposals.all(consider);
}

/// Mends as many patterns as it can in one go, since mending one error lets runs reach the next.
pub fn without_flaws(document: &Document) -> Option<Proposal> {
    let (mut edited, mut descriptions, mut hopeless) = (None, Vec::new(), 0);
    loop {
        let current = edited.as_ref().unwrap_or(document);
        let found = flaws(current);
        let Some(flaw) = found.get(hopeless) else { break };
        let sheet = Sheet::new(current)?;
        let mut edits =
            soundness::against_flaw(current, flaw).take(MOST_EDITS.min(MOST_NODES_READ / current.nodes.len()));
        let Some(edit) = edits.find(|edit| flaws_after(&sheet, edit).is_some_and(|count| count < found.len())) else {
            hopeless += 1;
            continue;
        };
        let next = reread(current, &sheet.write(&edit, true)?)?;
        drop((edits, sheet));
        edited = Some(next);
        descriptions.push(edit.description);
    }
    let change = Change::Text(edited?.source.text().to_owned(), None);
    Some(Proposal { descriptions, file: document.source.name().clone(), change, only_adds: false })
}

fn flaws_after(sheet: &Sheet<'_>, edit: &Edit) -> Option<usize> {
    Some(flaws(&reread(sheet.document, &sheet.write(edit, false)?)?).len())
}

/// The byte order mark overrules whatever encoding the text declares.
fn reread(document: &Document, text: &str) -> Option<Document> {
    bpmn::read(document.source.name(), format!("\u{FEFF}{text}").as_bytes()).ok()?
}

fn node_at(document: &Document, location: &Location) -> Option<NodeId> {
    let place = |id: &NodeId| document.location(&document[*id].element);
    let nodes: Vec<_> = document.node_ids().collect();
    nodes.binary_search_by_key(location, place).ok().map(|at| nodes[at])
}
