//! The rank equation, tested by playing one run for each branch of each decision.
//!
//! Each run goes to its decision as an earlier one did, takes its branch, and from there always takes the
//! shortest way to a sink. Runs that all end well are linearly independent, and as many as the equation asks
//! for. One that does not shows where to look for a pattern.

use super::graph::{Graph, Ways};

/// How a run went wrong.
pub(super) struct Failure {
    /// It got a second token, or keeps one for ever.
    pub edge: usize,
    /// The edges that hold a token in the end.
    pub marked: Vec<bool>,
}

/// `ways` are the shortest ways to the sinks. No two failures are at the same edge.
pub(super) fn failures(graph: &Graph, ways: &Ways) -> Vec<Failure> {
    let mut trials = Trials { graph, ways, is_met: vec![false; graph.nodes.len()], starts: vec![vec![0]] };
    let (mut failures, mut has_failed) = (Vec::new(), vec![false; graph.edges.len()]);
    while let Some(start) = trials.starts.pop() {
        let failure = trials.play(start);
        failures.extend(failure.filter(|failure| !std::mem::replace(&mut has_failed[failure.edge], true)));
    }
    failures
}

struct Trials<'a> {
    graph: &'a Graph,
    ways: &'a Ways,
    /// The decisions whose branches have their runs.
    is_met: Vec<bool>,
    /// The tokens of each run still to play, just after its branch was taken.
    starts: Vec<Vec<usize>>,
}

impl Trials<'_> {
    fn play(&mut self, mut moving: Vec<usize>) -> Option<Failure> {
        let graph = self.graph;
        let (mut was_passed, mut marked) = (vec![false; graph.edges.len()], vec![false; graph.edges.len()]);
        let (mut arrived, mut resting) = (vec![0; graph.nodes.len()], Vec::new());
        while let Some(edge) = moving.pop() {
            // On the shortest ways no token comes back, so this is another one.
            if std::mem::replace(&mut was_passed[edge], true) {
                return Some(Failure { edge, marked });
            }
            let Some(at) = graph.edges[edge].to else { continue };
            let node = &graph.nodes[at];
            if node.is_join() {
                arrived[at] += 1;
                if arrived[at] < node.ins.len() {
                    marked[edge] = true;
                    resting.push(edge);
                    continue;
                }
                node.ins.iter().for_each(|&edge| marked[edge] = false);
            }
            if !node.is_decision() {
                moving.extend(&node.outs);
                continue;
            }
            if !std::mem::replace(&mut self.is_met[at], true) {
                resting.retain(|&edge| marked[edge]);
                let branches = node.outs.iter().filter(|&&branch| Some(branch) != self.ways[at]);
                self.starts.extend(branches.map(|&branch| [&resting[..], &moving, &[branch]].concat()));
            }
            moving.extend(self.ways[at]);
        }
        resting.into_iter().find(|&edge| marked[edge]).map(|edge| Failure { edge, marked })
    }
}
