//! BPMN 2.0 files, read into documents as written.
//!
//! `xml` turns text into a tree of tags, `reader` picks the elements out of it, and `references` connects them.
//! What the elements do is decided in `machine::from_bpmn`.

mod defects;
mod document;
pub mod interchange;
mod label;
mod node;
mod reader;
mod references;
mod tags;
mod xml;

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::events::Event as XmlEvent;

pub use document::{
    Document, Element, Endpoint, FlowId, MessageFlow, NodeId, Participant, Process, SequenceFlow, Starts,
};
pub use node::{
    Activity, ActivityKind, Datum, Definition, Event, Gateway, Node, NodeKind, Position, Repeat, Subject, Trigger,
};

use crate::diagnostic::Diagnostic;
use crate::source::Source;

pub(crate) const NAMESPACE: &str = "http://www.omg.org/spec/BPMN/20100524/MODEL";
/// Without the drawing. Checking takes over a kilobyte for each.
const MOST_TAGS: usize = 300_000;

/// Whether a file of this name may hold BPMN. Only `read` can tell for `.xml`.
pub fn is_candidate(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    promises_bpmn(&name) || name.ends_with(".xml")
}

/// Reads one file. `None` is XML that is not BPMN at all.
pub fn read(name: &str, bytes: &[u8]) -> Result<Option<Document>, Diagnostic> {
    match read_xml(name, bytes) {
        // The faults of a build script or a test fixture that lies beside the models are not ours to report.
        Err(_) if is_other_xml(name, bytes) => Ok(None),
        outcome => outcome,
    }
}

fn read_xml(name: &str, bytes: &[u8]) -> Result<Option<Document>, Diagnostic> {
    let source = Source::decode_as(name, bytes, declared_encoding(bytes))?;
    let Some(tree) = xml::Tree::parse(&source)? else { return Ok(None) };
    if let Some(tag) = tree.tag(MOST_TAGS) {
        let fault =
            source.error(tag.offset()..tag.offset() + 1, format!("this model has more than {MOST_TAGS} elements"));
        return Err(fault.with_help("move some of its processes to other files"));
    }
    let mut document = reader::read(&source, tree.root())?;
    document.source = source;
    Ok(Some(document))
}

fn promises_bpmn(lower_case_name: &str) -> bool {
    [".bpmn", ".bpmn2", ".bpmn20.xml", ".bpmn.xml"].iter().any(|suffix| lower_case_name.ends_with(suffix))
}

fn is_other_xml(name: &str, bytes: &[u8]) -> bool {
    let name = name.to_lowercase();
    name.ends_with(".xml") && !promises_bpmn(&name) && !UTF_8.decode(bytes).0.contains("omg.org/spec/BPMN/")
}

pub(crate) fn declared_encoding(bytes: &[u8]) -> &'static Encoding {
    let declared = match Reader::from_reader(bytes).read_event() {
        Ok(XmlEvent::Decl(declaration)) => {
            declaration.encoding().and_then(Result::ok).and_then(|label| Encoding::for_label(label.as_bytes()))
        }
        _ => None,
    };
    // A declaration that is legible as ASCII is not UTF-16, whatever it says.
    declared.map_or(UTF_8, Encoding::output_encoding)
}
