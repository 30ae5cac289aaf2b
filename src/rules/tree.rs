//! The syntax tree of a rule file as one list. `build.rs` uses this module too, to parse the shipped files ahead.

use std::collections::VecDeque;
use std::ops::Range;

use pest::iterators::Pair;

#[derive(pest_derive::Parser)]
#[grammar = "../grammars/rules.pest"]
pub struct Grammar;

pub use self::Rule as Syntax;

/// A kind and two ranges, each number in four bytes.
const NODE_BYTES: usize = 20;

pub struct Node {
    pub kind: Syntax,
    /// Bytes of the text.
    pub span: Range<u32>,
    /// Positions in the list.
    pub children: Range<u32>,
}

/// The root comes first, and the children of each node stand side by side. The text is shorter than 4 GB.
pub fn flatten(root: Pair<'_, Syntax>) -> Vec<Node> {
    let (mut nodes, mut waiting) = (Vec::new(), VecDeque::from([root]));
    while let Some(pair) = waiting.pop_front() {
        let (kind, span, first) = (pair.as_rule(), pair.as_span(), nodes.len() + 1 + waiting.len());
        waiting.extend(pair.into_inner().filter(|child| child.as_rule() != Syntax::EOI));
        let children = first as u32..(nodes.len() + 1 + waiting.len()) as u32;
        nodes.push(Node { kind, span: span.start() as u32..span.end() as u32, children });
    }
    nodes
}

#[allow(dead_code, reason = "only the build script packs")]
pub fn pack(nodes: &[Node]) -> Vec<u8> {
    let numbers = nodes.iter().flat_map(|Node { kind, span, children }| {
        let kind = Syntax::all_rules().iter().take_while(|other| *other != kind).count();
        [kind as u32, span.start, span.end, children.start, children.end]
    });
    numbers.flat_map(u32::to_le_bytes).collect()
}

#[allow(dead_code, reason = "only the library unpacks")]
pub fn unpack(bytes: &[u8]) -> impl Iterator<Item = Node> {
    bytes.as_chunks::<NODE_BYTES>().0.iter().map(|node| {
        let number = |at: usize| u32::from_le_bytes(node.as_chunks().0[at]);
        let kind = Syntax::all_rules()[number(0) as usize];
        Node { kind, span: number(1)..number(2), children: number(3)..number(4) }
    })
}
