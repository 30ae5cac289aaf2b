//! Reads use case documents as people write them.
//!
//! `format` turns a file into blocks, `layout` finds the use cases, flows and steps among them, and
//! `interpret` reads their sentences with `grammar`. Only `format` knows what kind of file it was.

mod diagram;
mod field;
mod format;
mod grammar;
mod interpret;
mod label;
mod layout;
mod limits;
mod model;
mod outline;
mod words;

use std::path::Path;

use itertools::Itertools;

pub(crate) use interpret::likeliest_step;
pub use model::{
    Aside, AsideKind, Branch, Clause, Document, Extension, Flow, FlowKind, Jump, Position, Reference, Relation,
    Statement, Status, Step, Subflows, Target, Timing, UseCase, When,
};
pub(crate) use words::name_key;

use crate::diagnostic::Diagnostic;
use crate::source::Source;
use words::is_among;

const DIAGRAMS: &str = "puml|plantuml|pu|iuml|wsd";
const OTHER_FORMATS: &str = "doc|pdf|odt|rtf|pages|xls|xlsx|ods|ppt|pptx|vsd|vsdx|png|jpg|jpeg";

/// Whether a file may hold use cases or a diagram of them, going by its extension.
pub fn is_candidate(path: &Path) -> bool {
    let extension = extension(path);
    // Word keeps such a file beside each document that is open.
    let is_lock = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("~$"));
    !is_lock && (is_among(&extension, "md|markdown|txt|text|docx") || is_among(&extension, DIAGRAMS))
}

/// Reads one file. A file about something else gives a document without use cases.
pub fn read(name: &str, bytes: &[u8]) -> Result<Document, Vec<Diagnostic>> {
    let mut document = Document { file: name.into(), ..Document::default() };
    let extension = extension(name.as_ref());
    if is_among(&extension, OTHER_FORMATS) {
        let error =
            Diagnostic::at(Source::new(name, "").location(0), format!("abide does not read .{extension} files"));
        return Err(vec![error.with_help("save use cases as .docx, Markdown or text, and processes as BPMN 2.0 XML")]);
    }
    let blocks = if extension == "docx" {
        format::read_word(name, bytes).map_err(|error| vec![error])?
    } else {
        limits::admit_text(Source::new(name, "").location(0), bytes.len()).map_err(|error| vec![error])?;
        let saved = Source::decode(name, bytes).map_err(|error| vec![error])?;
        // Markdown would not see the list items among these. Lines stay as they are.
        let text = saved.text().replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        // Nor would it see a table whose rows end in a tab.
        let text = text.split('\n').map(|line| line.trim_end_matches([' ', '\t'])).join("\n");
        let source = Source::new(name, text.replace(words::is_invisible, ""));
        let (blocks, diagrams) =
            match is_among(&extension, DIAGRAMS) || source.text().trim_start().starts_with("@startuml") {
                true => (Vec::new(), Vec::from_iter(Some(0..source.text().len()))),
                false => format::read_markdown(&source).map_err(|error| vec![error])?,
            };
        document.relations = diagrams.into_iter().flat_map(|part| diagram::relations(&source, part)).collect();
        blocks
    };
    let remarks = interpret::Remarks::read(&blocks);
    let overlong = blocks.iter().find_map(|block| Diagnostic::overlong(&block.text, || block.location.clone()));
    let sections = layout::split(blocks, name);
    let groups = layout::group(&sections, name);
    for group in &groups {
        // A file about something else may have lines of any length.
        if let Some(fault) = overlong {
            return Err(vec![fault]);
        }
        document.use_cases.push(interpret::use_case(group, &remarks, name, &mut document.faults));
    }
    document.rest = interpret::rest(&layout::passed_over(&sections, &groups, name), name);
    let steps = document.use_cases.iter().flat_map(|use_case| &use_case.flows).flat_map(|flow| &flow.steps);
    document.faults.extend(steps.filter_map(|step| Diagnostic::overlong(&step.text, || step.location.clone())));
    document.links = document.use_cases.iter().flat_map(references).filter_map(Reference::path).unique().collect();
    Ok(document)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn references(use_case: &UseCase) -> impl Iterator<Item = &Reference> {
    let in_conditions = use_case.preconditions.iter().flat_map(|state| &state.references);
    let bases = use_case.extends.iter().map(|extension| &extension.base);
    use_case.included_by_steps().chain(&use_case.includes).chain(bases).chain(in_conditions)
}

impl Reference {
    /// The file that it links to, relative to the folder of its own.
    pub fn path(&self) -> Option<String> {
        let path = self.address.as_ref()?.split('#').next().filter(|path| !path.contains(':'))?;
        is_candidate(path.as_ref()).then(|| path.replace("%20", " "))
    }
}
