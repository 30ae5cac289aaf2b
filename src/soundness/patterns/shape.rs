//! The three error patterns, as edges of a graph.

use std::sync::Arc;

use super::graph::Graph;
use crate::finding::PatternKind;

#[derive(Clone, Debug)]
pub enum Shape {
    /// Edges that can never gain a token, although `join` waits for one of them.
    EmptySiphon { join: usize, siphon: Vec<usize> },
    /// Two ways out of a fork, disjoint until they meet.
    AndXor {
        /// From the fork to a sink, or to an exit that stands in for it.
        path: Vec<usize>,
        handle: Vec<usize>,
        meeting: Meeting,
    },
    /// The only token of a siphon can leave it at a decision, and then wait for it at a join.
    XorAnd {
        siphon: Arc<[usize]>,
        handle: Vec<usize>,
        /// The way from the decision to the join within the siphon, or else just its last edge.
        awaited: Vec<usize>,
    },
}

/// Where a handle that leaves at a fork returns.
#[derive(Clone, Debug)]
pub enum Meeting {
    /// At this merge, further down the path.
    Ahead(usize),
    /// At this merge, from which the handle goes on to the fork again.
    Behind(usize),
    /// The handle gives up on the sink at a decision, so it meets the path only in the completed graph.
    /// `untaken` leads from that decision to the path.
    Completion { sink: usize, untaken: Vec<usize> },
}

impl Shape {
    pub fn kind(&self) -> PatternKind {
        match self {
            Self::EmptySiphon { .. } => PatternKind::EmptySiphon,
            Self::AndXor { .. } => PatternKind::AndXorHandle,
            Self::XorAnd { .. } => PatternKind::XorAndHandle,
        }
    }

    /// The edges that tokens must take for the error to happen.
    pub(super) fn route(&self, graph: &Graph) -> Vec<usize> {
        match self {
            Self::EmptySiphon { join, siphon } => {
                graph.nodes[*join].ins.iter().copied().filter(|edge| !siphon.contains(edge)).take(1).collect()
            }
            Self::XorAnd { handle, .. } => handle.clone(),
            Self::AndXor { path, handle, meeting } => {
                let last = match meeting {
                    Meeting::Ahead(merge) => Some(*merge),
                    Meeting::Behind(_) => graph.edges[path[0]].to,
                    Meeting::Completion { untaken, .. } => graph.heads(untaken).last(),
                };
                let length = path.iter().position(|&edge| graph.edges[edge].to == last).map_or(path.len(), |at| at + 1);
                [handle, &path[..length]].concat()
            }
        }
    }

    /// The edges that a modeller needs to see.
    pub(super) fn extent(&self, graph: &Graph) -> Vec<usize> {
        let beside: &[usize] = match self {
            Self::EmptySiphon { siphon, .. } => siphon,
            Self::XorAnd { awaited, .. } => awaited,
            Self::AndXor { meeting: Meeting::Completion { untaken, .. }, .. } => untaken,
            Self::AndXor { .. } => &[],
        };
        [&self.route(graph), beside].concat()
    }

    /// The nodes that make the pattern what it is. Patterns that share none are separate errors.
    pub(super) fn nodes(&self, graph: &Graph) -> Vec<usize> {
        let edges = match self {
            Self::EmptySiphon { siphon, .. } => siphon.clone(),
            Self::AndXor { handle, meeting: Meeting::Behind(_), .. } => handle.clone(),
            _ => self.extent(graph),
        };
        let mut nodes: Vec<_> = graph.edges[edges[0]].from.into_iter().chain(graph.heads(&edges)).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }
}
