//! The processes that call activities can name.

use std::cmp::Reverse;
use std::path::Path;
use std::ptr;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bpmn::{Document, Node};
use crate::finding::Assumption;

/// The processes of a run, by id. The default has none, so calls reach only those of their own file.
#[derive(Default)]
pub struct Callees<'a> {
    by_id: FxHashMap<&'a str, Vec<(&'a Document, usize)>>,
    /// The ids that their call activities name.
    called: OnceLock<FxHashSet<String>>,
}

impl<'a> Callees<'a> {
    pub fn new(documents: impl IntoIterator<Item = &'a Document>) -> Self {
        let mut by_id = FxHashMap::<_, Vec<_>>::default();
        for document in documents {
            // An empty process is a placeholder for one that is drawn elsewhere.
            for (index, process) in document.processes.iter().enumerate().filter(|(_, it)| !it.children.is_empty()) {
                by_id.entry(process.element.id.as_str()).or_default().push((document, index));
            }
        }
        Self { by_id, called: OnceLock::new() }
    }

    /// In no order, and once for each of its processes.
    pub fn documents(&self) -> impl Iterator<Item = &'a Document> {
        self.by_id.values().flatten().map(|&(document, _)| document)
    }

    /// Whether some process of the run calls one with this id.
    pub fn is_called(&self, process: &str) -> bool {
        let called = self.called.get_or_init(|| {
            let nodes = self.by_id.values().flatten().flat_map(|&(document, _)| &document.nodes);
            nodes.filter_map(Node::callee).flat_map(spellings).map(str::to_owned).collect()
        });
        called.contains(process)
    }

    /// The process that `reference` means in `caller`: its own, or else the one in the nearest folder.
    pub fn find(&self, caller: &'a Document, reference: &str) -> Option<(&'a Document, usize)> {
        spellings(reference).find_map(|id| {
            let own = caller.processes.iter().position(|it| it.element.id == id && !it.children.is_empty());
            own.map(|index| (caller, index)).or_else(|| {
                let namesakes = self.by_id.get(id)?.iter().copied();
                namesakes.min_by_key(|(other, _)| (distance(caller, other), other.source.name()))
            })
        })
    }

    /// A note for each call in `caller` whose process is defined in several files that are equally near.
    pub(super) fn ties(&self, caller: &'a Document) -> impl Iterator<Item = Assumption> {
        caller.nodes.iter().filter_map(move |node| {
            let callee = node.callee()?;
            let (chosen, index) = self.find(caller, callee).filter(|(chosen, _)| !ptr::eq(*chosen, caller))?;
            let mut namesakes =
                self.by_id.get(chosen.processes[index].element.id.as_str())?.iter().map(|found| found.0);
            let is_rival =
                |other: &&Document| !ptr::eq(*other, chosen) && distance(caller, other) == distance(caller, chosen);
            let rival = namesakes.find(is_rival)?;
            let message = tr!(
                "the call to \"{callee}\" means the process in {chosen}, not its namesake in {rival}",
                callee,
                chosen = chosen.source.name(),
                rival = rival.source.name()
            );
            Some(Assumption { message, location: Some(caller.location(&node.element)) })
        })
    }
}

/// A reference as written, and without its namespace prefix.
pub(super) fn spellings(reference: &str) -> impl Iterator<Item = &str> {
    std::iter::once(reference).chain(reference.split_once(':').map(|(_, id)| id)).filter(|id| !id.is_empty())
}

/// Nearer is sharing more of the path, then lying less deep below the shared part.
fn distance(from: &Document, to: &Document) -> (Reverse<usize>, usize) {
    let [from, to] = [from, to].map(|document| Path::new(&**document.source.name()).components());
    let shared = from.zip(to.clone()).take_while(|(one, other)| one == other).count();
    (Reverse(shared), to.count())
}
