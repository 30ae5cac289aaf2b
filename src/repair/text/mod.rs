//! Repairs of use cases.
//!
//! `choices` lists the `operation`s worth trying. `page` and `numbers` carry one out on the text, which counts
//! only if that is then read as the operation meant.

mod choices;
mod numbers;
mod operation;
mod page;

use super::need::Need;
use super::search::Manner;
use super::state::{Change, Proposal};
use crate::finding::Finding;
use crate::usecase::{self, Document};
use operation::{Action, Operation};
use page::Page;

/// `text_of` gives the present text of a file.
pub fn proposals<'a>(
    documents: &'a [Document],
    finding: &Finding,
    need: &Need,
    manner: Manner,
    text_of: &'a dyn Fn(&str) -> Option<String>,
) -> impl Iterator<Item = Proposal> + use<'a> {
    let propose = move |operation: Operation| {
        let document = &documents[operation.document];
        let mut meant = document.clone();
        operation.apply(&mut meant.use_cases[operation.use_case]);
        let change = match manner {
            Manner::Suggested => Change::Reading(Box::new(meant)),
            Manner::Written => rewritten(documents, &operation, &meant, &text_of(&document.file)?)?,
        };
        Some(Proposal {
            descriptions: vec![operation.description(&document.use_cases[operation.use_case])],
            file: document.file.clone(),
            change,
            only_adds: matches!(operation.action, Action::Insert { .. }),
        })
    };
    choices::operations(documents, finding, need).into_iter().filter_map(propose)
}

fn rewritten(documents: &[Document], operation: &Operation, meant: &Document, text: &str) -> Option<Change> {
    let document = &documents[operation.document];
    let use_case = &document.use_cases[operation.use_case];
    // Another use case may name one of these steps by its number.
    let mut points =
        documents.iter().flat_map(|it| &it.use_cases).flat_map(|it| &it.extends).filter_map(|it| it.step.as_ref());
    let renamed = operation.renumbering(use_case);
    if document.file.to_lowercase().ends_with(".docx")
        || points.any(|point| renamed.iter().any(|(old, _)| old == point))
    {
        return None;
    }
    let next = document.use_cases.iter().map(|it| it.location.line).filter(|&line| line > use_case.location.line).min();
    let (text, origins) = Page::new(text, use_case, next).carry_out(operation)?;
    let read = usecase::read(&document.file, text.as_bytes()).ok().filter(|read| read.faults.is_empty())?;
    let is_as_meant =
        read.use_cases.iter().map(operation::skeleton).eq(meant.use_cases.iter().map(operation::skeleton));
    is_as_meant.then_some(Change::Text(text, Some(origins)))
}
