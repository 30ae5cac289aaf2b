//! Finds the separate errors of a document, in quadratic time.

use std::sync::Arc;

use itertools::Itertools;

use super::fragments::fragments;
use super::graph::{Graph, Logic, is_faithful};
use super::shape::{Meeting, Shape};
use super::siphons::{Siphon, empty_siphons};
use super::trials::{Failure, failures};
use crate::bpmn::Document;

const MOST_VARIANTS: usize = 12;

/// One error pattern, in the smallest fragment that holds it.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub fragment: Arc<Graph>,
    pub shape: Shape,
    /// Other patterns through the same nodes. A run may reach one of them where it cannot reach `shape`.
    pub variants: Vec<Shape>,
    /// The document holds nothing but workflow graphs. Otherwise only a run can tell whether the pattern does harm.
    pub is_certain: bool,
}

/// A document of tasks and of exclusive and parallel gateways is sound exactly if it has no flaw.
pub fn flaws(document: &Document) -> Vec<Flaw> {
    let processes = document.processes.iter().map(|process| &process.children);
    let (mut flaws, is_certain) = (Vec::new(), document.nodes.iter().all(|node| is_faithful(document, node)));
    for children in processes.chain(document.nodes.iter().map(|node| &node.children)).filter(|all| !all.is_empty()) {
        for fragment in fragments(&Graph::of_scope(document, children)).into_iter().map(Arc::new) {
            let has = |logic| fragment.nodes.iter().any(|node| node.logic == logic);
            if has(Logic::Parallel) && !has(Logic::Other) {
                let shapes = separate(&fragment, shapes(&fragment));
                flaws.extend(shapes.into_iter().map(|(shape, variants)| Flaw {
                    fragment: fragment.clone(),
                    shape,
                    variants,
                    is_certain,
                }));
            }
        }
    }
    flaws
}

/// Without an empty siphon, a graph is sound if state machines cover it and the rank equation holds.
pub(super) fn shapes(graph: &Graph) -> Vec<Shape> {
    let (mut shapes, ways) = (empty_siphons(graph), graph.ways_to(graph.sinks()));
    let (mut known, mut is_covered) = (vec![false; graph.edges.len()], vec![false; graph.edges.len()]);
    let way_out = |edge: usize| {
        let (mut is_on_way, mut sink) = (vec![false; graph.edges.len()], edge);
        graph.follow(edge, &ways).for_each(|next| (is_on_way[next], sink) = (true, next));
        (is_on_way, sink)
    };
    let mut has_siphon = vec![false; graph.edges.len()];
    for edge in graph.sinks().chain(0..graph.edges.len()) {
        if !is_covered[edge] || (graph.edges[edge].to.is_none() && !has_siphon[edge]) {
            let (is_on_way, sink) = way_out(edge);
            let siphon = Siphon::behind(graph, sink, |edge| (!is_on_way[edge], is_covered[edge]));
            shapes.extend(siphon.handles(&mut known));
            siphon.edges.iter().for_each(|&edge| is_covered[edge] = true);
            has_siphon[sink] = true;
        }
    }
    // A state machine can neither lose its token nor gain another, so one of these two is none.
    for Failure { edge, marked } in failures(graph, &ways) {
        let (is_on_way, sink) = way_out(edge);
        shapes.extend(Siphon::behind(graph, sink, |edge| (marked[edge], !is_on_way[edge])).handles(&mut known));
        shapes.extend(Siphon::behind(graph, sink, |edge| !is_on_way[edge]).handles(&mut known));
    }
    shapes
}

/// The plainest patterns that have no node in common, with their variants. One slip makes many patterns, but all pass through it.
fn separate(graph: &Graph, shapes: Vec<Shape>) -> Vec<(Shape, Vec<Shape>)> {
    let with_nodes = shapes.into_iter().map(|shape| (shape.nodes(graph), shape));
    let ranked = with_nodes.sorted_by_cached_key(|(nodes, shape)| {
        let joins = nodes.iter().filter(|&&node| graph.nodes[node].is_join()).count();
        let obscurity = match shape {
            Shape::EmptySiphon { .. } => 0,
            Shape::AndXor { path, meeting: Meeting::Completion { sink, .. }, .. } if path.last() != Some(sink) => 3,
            Shape::AndXor { .. } => 1 + usize::from(joins > 0),
            Shape::XorAnd { .. } => 1 + usize::from(joins > 1),
        };
        (obscurity, nodes.len())
    });
    let (mut kept, mut taken_by) = (Vec::<(usize, Shape, Vec<Shape>)>::new(), vec![None::<usize>; graph.nodes.len()]);
    for (nodes, shape) in ranked {
        match nodes.iter().find_map(|&node| taken_by[node]) {
            Some(first) if kept[first].2.len() < MOST_VARIANTS => kept[first].2.push(shape),
            Some(_) => {}
            None => {
                nodes.iter().for_each(|&node| taken_by[node] = Some(kept.len()));
                kept.push((nodes[0], shape, Vec::new()));
            }
        }
    }
    kept.into_iter().sorted_by_key(|kept| kept.0).map(|(_, shape, variants)| (shape, variants)).collect()
}
