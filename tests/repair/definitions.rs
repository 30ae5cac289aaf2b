//! Holds a pattern to its definition.

use std::collections::HashSet;

use abide::soundness::patterns::{Flaw, Graph, Logic, Meeting, Shape};

pub fn validate(flaw: &Flaw) {
    flaw.variants.iter().chain([&flaw.shape]).for_each(|shape| validate_shape(&flaw.fragment, shape));
}

fn validate_shape(graph: &Graph, shape: &Shape) {
    match shape {
        Shape::EmptySiphon { siphon, .. } => {
            assert!(!siphon.is_empty() && !siphon.contains(&0), "an empty siphon lacks the source");
            assert_siphon(graph, siphon);
        }
        Shape::XorAnd { siphon, handle, .. } => {
            assert_siphon(graph, siphon);
            let inside: HashSet<_> = siphon.iter().filter_map(|&edge| graph.edges[edge].from).collect();
            for fork in graph.nodes.iter().filter(|node| node.is_fork()) {
                assert!(
                    fork.outs.iter().filter(|edge| siphon.contains(edge)).count() <= 1,
                    "a DQ-siphon has one token"
                );
            }
            let nodes = walk(graph, handle);
            let [first, between @ .., last] = &nodes[..] else { panic!("a handle has two ends") };
            assert!(graph.nodes[*first].is_decision() && inside.contains(first));
            assert!(graph.nodes[*last].is_join() && inside.contains(last));
            assert!(between.iter().all(|node| !inside.contains(node)) && handle.iter().all(|it| !siphon.contains(it)));
            assert_simple(&nodes);
        }
        Shape::AndXor { path, handle, meeting } => {
            let (on_path, on_handle) = (walk(graph, path), walk(graph, handle));
            assert!(graph.nodes[on_path[0]].is_fork() && on_path[0] == on_handle[0] && path[0] != handle[0]);
            let [(path_end, path_nodes), (handle_end, handle_nodes)] = [(path, &on_path), (handle, &on_handle)]
                .map(|(edges, nodes)| (edges[edges.len() - 1], &nodes[..edges.len()]));
            assert_simple(&[path_nodes, &handle_nodes[1..]].concat());
            match meeting {
                Meeting::Ahead(merge) => {
                    assert!(graph.nodes[*merge].is_merge() && on_handle.last() == Some(merge));
                    assert!(path_nodes[1..].contains(merge));
                }
                // The path starts at the merge, and the part of the cycle before that is the handle.
                Meeting::Behind(merge) => {
                    assert!(graph.nodes[*merge].is_merge() && on_handle.contains(merge));
                    assert_eq!(on_handle.last(), on_path.first());
                }
                Meeting::Completion { sink, .. } => {
                    assert!(graph.edges[*sink].to.is_none());
                    assert!(ends_at(graph, path_end, *sink) && ends_at(graph, handle_end, *sink));
                }
            }
            let mut sinks = (0..graph.edges.len()).filter(|&edge| graph.edges[edge].to.is_none());
            assert!(sinks.any(|sink| ends_at(graph, path_end, sink)));
        }
    }
}

fn assert_siphon(graph: &Graph, siphon: &[usize]) {
    for node in siphon.iter().filter_map(|&edge| graph.edges[edge].from).map(|node| &graph.nodes[node]) {
        let inside = node.ins.iter().filter(|edge| siphon.contains(edge)).count();
        assert!(
            inside >= if node.logic == Logic::Parallel { 1 } else { node.ins.len() },
            "tokens can enter the siphon"
        );
    }
}

fn assert_simple(nodes: &[usize]) {
    assert_eq!(nodes.iter().collect::<HashSet<_>>().len(), nodes.len(), "a node is passed twice");
}

/// The nodes along edges that must follow each other.
fn walk(graph: &Graph, edges: &[usize]) -> Vec<usize> {
    assert!(edges.windows(2).all(|pair| graph.edges[pair[0]].to.unwrap() == graph.edges[pair[1]].from.unwrap()));
    graph.edges[edges[0]].from.into_iter().chain(edges.iter().filter_map(|&edge| graph.edges[edge].to)).collect()
}

/// Whether the edge is the sink, or the completion leads it there: it leaves a decision and gives up on the sink.
fn ends_at(graph: &Graph, edge: usize, sink: usize) -> bool {
    let reaches = |first: usize| {
        let (mut pending, mut seen) = (vec![first], HashSet::new());
        while let Some(edge) = pending.pop() {
            if seen.insert(edge) {
                pending.extend(graph.edges[edge].to.iter().flat_map(|&node| &graph.nodes[node].outs));
            }
        }
        seen.contains(&sink)
    };
    let from = &graph.nodes[graph.edges[edge].from.unwrap()];
    edge == sink || (from.is_decision() && !reaches(edge) && reaches(from.ins[0]))
}
