//! Siphons, and the patterns that they give away.
//!
//! Go backwards from a sink, along every edge into a merge and one edge into each join. In a sound graph that
//! gives a state machine with one token, whichever edges are picked. Otherwise some pick takes in two branches
//! of a fork, or leaves out a branch of a decision, and either is the start of a handle.

use std::sync::Arc;

use super::graph::{Graph, Ways};
use super::shape::{Meeting, Shape};

/// One for each join that waits for a part which only the join itself leads to.
pub(super) fn empty_siphons(graph: &Graph) -> Vec<Shape> {
    let (mut can_mark, mut arrived, mut pending) =
        (vec![false; graph.edges.len()], vec![0; graph.nodes.len()], vec![0]);
    while let Some(edge) = pending.pop() {
        can_mark[edge] = true;
        let Some(at) = graph.edges[edge].to else { continue };
        let node = &graph.nodes[at];
        arrived[at] += 1;
        if arrived[at] == if node.is_join() { node.ins.len() } else { 1 } {
            pending.extend(&node.outs);
        }
    }
    let is_waiting = |&at: &usize| graph.nodes[at].is_join() && (1..graph.nodes[at].ins.len()).contains(&arrived[at]);
    let siphon_behind = |join: usize| {
        let (mut siphon, mut is_seen, mut pending) = (Vec::new(), vec![false; graph.nodes.len()], vec![join]);
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_seen[at], true) {
                for &edge in graph.nodes[at].ins.iter().filter(|&&edge| !can_mark[edge]) {
                    siphon.push(edge);
                    pending.extend(graph.edges[edge].from);
                }
            }
        }
        let is_cause = siphon.iter().any(|&edge| graph.edges[edge].from == Some(join));
        is_cause.then_some(Shape::EmptySiphon { join, siphon })
    };
    (0..graph.nodes.len()).filter(is_waiting).filter_map(siphon_behind).collect()
}

/// The edges that lead to a sink, for one pick at each join.
pub(super) struct Siphon<'g> {
    graph: &'g Graph,
    sink: usize,
    /// The ways to the sink in the whole graph.
    outer: Ways,
    /// The ways out within the siphon.
    inner: Ways,
    pub edges: Arc<[usize]>,
    has: Vec<bool>,
}

impl<'g> Siphon<'g> {
    /// At each join, picks the edge of the lowest `rank`.
    pub fn behind<R: Ord>(graph: &'g Graph, sink: usize, rank: impl Fn(usize) -> R) -> Self {
        let outer = graph.ways_to([sink]);
        // A decision that gives up on this sink counts as reaching it. That is the completion of Kiepuszewski,
        // ter Hofstede and van der Aalst, without its extra nodes.
        let gives_up = |&edge: &usize| edge != sink && graph.edges[edge].to.is_none_or(|node| outer[node].is_none());
        let decisions = graph.nodes.iter().zip(&outer).filter(|(node, way)| way.is_some() && node.is_decision());
        let exits = decisions.flat_map(|(node, _)| &node.outs).copied().filter(gives_up);

        let (mut edges, mut inner, mut at) = (Vec::new(), vec![None; graph.nodes.len()], 0);
        for last in [sink].into_iter().chain(exits) {
            edges.push(last);
            while let Some(&edge) = edges.get(at) {
                if let Some(from) = graph.edges[edge].from.filter(|&from| inner[from].is_none()) {
                    inner[from] = Some(edge);
                    match &graph.nodes[from] {
                        join if join.is_join() => edges.extend(join.ins.iter().min_by_key(|&&edge| rank(edge))),
                        other => edges.extend(&other.ins),
                    }
                }
                at += 1;
            }
        }
        let mut has = vec![false; graph.edges.len()];
        edges.iter().for_each(|&edge| has[edge] = true);
        Self { graph, sink, outer, inner, edges: edges.into(), has }
    }

    /// The patterns that start with an edge not yet `known` to start one.
    pub fn handles(&self, known: &mut [bool]) -> Vec<Shape> {
        let inside = || self.graph.nodes.iter().zip(&self.inner).filter_map(|(node, way)| Some((node, (*way)?)));
        let seconds = inside().filter(|(node, _)| node.is_fork()).flat_map(|(fork, first)| {
            fork.outs.iter().filter(move |&&edge| edge != first && self.has[edge]).map(move |&second| (first, second))
        });
        let seconds: Vec<_> = seconds.collect();
        let mut is_new = |edge: usize| !std::mem::replace(&mut known[edge], true);
        if !seconds.is_empty() {
            let fresh = seconds.into_iter().filter(|&(_, second)| is_new(second));
            return fresh.filter_map(|(first, second)| self.and_xor(first, second)).collect();
        }
        let branches = inside().filter(|(node, _)| node.is_decision()).flat_map(|(node, _)| &node.outs);
        branches.filter(|&&edge| !self.has[edge] && is_new(edge)).filter_map(|&edge| self.xor_and(edge)).collect()
    }

    /// `None` where the handle is a cycle without a merge, which is an empty siphon.
    fn and_xor(&self, first: usize, second: usize) -> Option<Shape> {
        let graph = self.graph;
        let (fork, path) = (graph.edges[first].from?, Vec::from_iter(graph.follow(first, &self.inner)));
        let mut is_on_path = vec![false; graph.nodes.len()];
        graph.heads(&path[..path.len() - 1]).chain([fork]).for_each(|node| is_on_path[node] = true);
        let (mut handle, met) = self.until(second, &self.inner, |node| is_on_path[node]);
        let meeting = match met {
            Some(node) if node == fork => Meeting::Behind(graph.heads(&handle).find(|&it| graph.nodes[it].is_merge())?),
            Some(merge) => Meeting::Ahead(merge),
            None => {
                let onward = self.outer[graph.edges[*handle.last()?].from?]?;
                let (untaken, met) = self.until(onward, &self.outer, |node| is_on_path[node]);
                let taken: Vec<_> = graph.heads(&handle).collect();
                let is_simple = graph.heads(&untaken).all(|node| !taken.contains(&node));
                match met.filter(|&node| is_simple && graph.nodes[node].is_merge() && path.last() == Some(&self.sink)) {
                    Some(merge) => {
                        handle.splice(handle.len() - 1.., untaken);
                        Meeting::Ahead(merge)
                    }
                    None => Meeting::Completion { sink: self.sink, untaken },
                }
            }
        };
        Some(Shape::AndXor { path, handle, meeting })
    }

    fn xor_and(&self, escape: usize) -> Option<Shape> {
        let graph = self.graph;
        let (handle, join) = self.until(escape, &self.outer, |node| self.inner[node].is_some());
        let last = graph.nodes[join?].ins.iter().copied().find(|&edge| self.has[edge])?;
        let awaited = self.way_between(graph.edges[escape].from?, last).unwrap_or(vec![last]);
        Some(Shape::XorAnd { siphon: self.edges.clone(), handle, awaited })
    }

    /// The shortest path within the siphon that starts at the node and ends with the edge.
    fn way_between(&self, start: usize, last: usize) -> Option<Vec<usize>> {
        let graph = self.graph;
        let (mut ways, mut queue, mut at) = (vec![None; graph.nodes.len()], vec![last], 0);
        while ways[start].is_none() {
            let edge = *queue.get(at)?;
            let is_new = |&node: &usize| ways[node].is_none() && Some(node) != graph.edges[last].to;
            if let Some(node) = graph.edges[edge].from.filter(is_new) {
                ways[node] = Some(edge);
                queue.extend(graph.nodes[node].ins.iter().filter(|&&edge| self.has[edge]));
            }
            at += 1;
        }
        Some(graph.follow(ways[start]?, &ways).collect())
    }

    /// Follows `ways` up to the first node that is a goal.
    fn until(&self, first: usize, ways: &Ways, is_goal: impl Fn(usize) -> bool) -> (Vec<usize>, Option<usize>) {
        let mut edges = Vec::new();
        for edge in self.graph.follow(first, ways) {
            edges.push(edge);
            if let Some(goal) = self.graph.edges[edge].to.filter(|&node| is_goal(node)) {
                return (edges, Some(goal));
            }
        }
        (edges, None)
    }
}
