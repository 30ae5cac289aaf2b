//! The inclusive join against the words of the standard, on graphs without any block structure.

use std::collections::HashSet;

use abide::machine::outline::Flow;
use abide::machine::{Marking, MoveId, StepId};

use crate::explorer::StateSpace;
use crate::notation::machine;

fn tangle(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let nodes: Vec<_> =
        (0..7).map(|at| format!("{}{at}", ["xor", "and", "or", "or", "T"][random.usize(..5)])).collect();
    let mut model = format!("start > {}", nodes[0]);
    for at in 1..nodes.len() {
        model += &format!("  {} > {}", nodes[random.usize(..at)], nodes[at]);
    }
    for _ in 0..random.usize(2..7) {
        let (one, other) = (random.usize(..nodes.len()), random.usize(..nodes.len()));
        let (from, to) = if random.usize(..5) == 0 { (one, other) } else { (one.min(other), one.max(other)) };
        model += &format!("  {} > {}", nodes[from], nodes[to]);
    }
    model
}

/// Some entry is marked, and each token that can reach an empty entry can also reach a marked one.
fn may_fire(flows: &[Flow], join: StepId, state: &Marking) -> bool {
    let is_marked = |flow: &Flow| state.has(flow.place);
    let holds_up = |token: &Flow| {
        let (mut pending, mut seen, mut entries) = (vec![token], HashSet::new(), Vec::new());
        while let Some(flow) = pending.pop() {
            if flow.target == join {
                entries.push(flow);
            } else if seen.insert(flow.target) {
                pending.extend(flows.iter().filter(|next| next.source == flow.target));
            }
        }
        !entries.is_empty() && !entries.into_iter().any(is_marked)
    };
    let mut tokens = flows.iter().filter(|flow| is_marked(flow));
    tokens.clone().any(|flow| flow.target == join) && !tokens.any(holds_up)
}

#[test]
fn a_join_fires_exactly_when_the_standard_lets_it() {
    let (mut firing, mut waiting) = (0, 0);
    for model in (0..400).map(tangle) {
        let (machine, outline) = machine(&model);
        let Some(space) = StateSpace::explore(&machine, &outline, 500) else { continue };
        let is_drawn =
            |state: &Marking| state.tokens().iter().all(|&it| outline.flows.iter().any(|flow| flow.place == it));
        let joins = (0..machine.steps.len()).map(StepId::new).filter(|&step| machine[step].element.starts_with("or"));
        for join in joins {
            let entries: Vec<_> =
                outline.flows.iter().filter(|flow| flow.target == join).map(|flow| flow.place).collect();
            // A wide join first latches its tokens, by moves that have no step.
            let latches =
                |id: MoveId| machine[id].origin.is_none() && machine[id].takes.iter().any(|it| entries.contains(it));
            for (at, state) in space.states.iter().enumerate().filter(|(_, state)| is_drawn(state)) {
                let next = |state: usize| space.after[state].iter().filter(|it| latches(it.0)).map(|it| it.1).collect();
                let latched = space.closure([at].into_iter(), next);
                let mut moves = space.after.iter().zip(latched).filter(|it| it.1).flat_map(|it| it.0);
                let fires = moves.any(|&(id, _)| machine[id].origin == Some(join));
                assert_eq!(fires, may_fire(&outline.flows, join, state), "{} in {model}", machine[join].element);
                firing += usize::from(fires);
                waiting += usize::from(!fires && entries.iter().any(|&entry| state.has(entry)));
            }
        }
    }
    assert!(firing > 500 && waiting > 500, "too few states of interest: {firing} firing, {waiting} waiting");
}
