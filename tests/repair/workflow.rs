//! Random workflow graphs, and their soundness by plain enumeration.

use std::collections::{HashMap, HashSet};

use abide::bpmn::{Document, Gateway, Node, Position};
use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Start,
    End,
    Task,
    Xor,
    And,
}

/// Every node lies between the start and an end.
#[derive(Clone, Default)]
pub struct Workflow {
    pub kinds: Vec<Kind>,
    pub flows: Vec<(usize, usize)>,
}

impl Workflow {
    /// Nested blocks, which are sound.
    pub fn nested(random: &mut Rng, blocks: usize, depth: usize) -> Self {
        let mut model = Self::default();
        let start = model.add(Kind::Start, &[]);
        let last = (0..blocks).fold(start, |last, _| model.block(random, last, depth));
        model.add(Kind::End, &[last]);
        model
    }

    /// Nested blocks with jumps, links, further ends, implicit gateways and swapped ones. About half are sound.
    pub fn random(random: &mut Rng) -> Self {
        let blocks = random.usize(1..3);
        let mut model = Self::nested(random, blocks, 3);
        for _ in 0..random.usize(0..5) {
            let kind = if random.bool() { Kind::Xor } else { Kind::And };
            match random.usize(0..8) {
                0..3 => {
                    let (from, to) = (model.splice(random, kind), model.splice(random, kind));
                    model.flows.push((from, to));
                }
                3..5 => {
                    let from = model.splice(random, kind);
                    model.add(Kind::End, &[from]);
                }
                5 => {
                    let (from, to) = (model.splice(random, kind), random.usize(1..model.kinds.len()));
                    model.flows.push((from, to));
                }
                6 => model.open_a_join(random),
                _ => model.slip(random),
            }
        }
        model
    }

    /// Swaps the type of one gateway, if there is any.
    pub fn slip(&mut self, random: &mut Rng) {
        let gateways = self.kinds.iter_mut().filter(|kind| matches!(kind, Kind::Xor | Kind::And));
        if let Some(kind) = random.choice(gateways.collect::<Vec<_>>()) {
            *kind = if *kind == Kind::Xor { Kind::And } else { Kind::Xor };
        }
    }

    /// Leads one of several flows into a node to an end of its own instead.
    fn open_a_join(&mut self, random: &mut Rng) {
        let is_spare = |&flow: &usize| self.flows[..flow].iter().any(|earlier| earlier.1 == self.flows[flow].1);
        let Some(flow) = random.choice((0..self.flows.len()).filter(is_spare).collect::<Vec<_>>()) else { return };
        let mut opened = self.clone();
        opened.flows[flow].1 = opened.add(Kind::End, &[]);
        let mut reached = HashSet::from([0]);
        while let Some(flow) = opened.flows.iter().find(|(from, to)| reached.contains(from) && !reached.contains(to)) {
            reached.insert(flow.1);
        }
        if reached.len() == opened.kinds.len() {
            *self = opened;
        }
    }

    pub fn add(&mut self, kind: Kind, after: &[usize]) -> usize {
        let node = self.kinds.len();
        self.kinds.push(kind);
        self.flows.extend(after.iter().map(|&from| (from, node)));
        node
    }

    fn block(&mut self, random: &mut Rng, last: usize, depth: usize) -> usize {
        match if depth == 0 { 0 } else { random.usize(0..7) } {
            0 => self.add(Kind::Task, &[last]),
            1 => (0..2).fold(last, |last, _| self.block(random, last, depth - 1)),
            2 => {
                let head = self.add(Kind::Xor, &[last]);
                let body = self.block(random, head, depth - 1);
                let tail = self.add(Kind::Xor, &[body]);
                self.flows.push((tail, head));
                tail
            }
            shape => {
                let kind = if shape < 5 { Kind::Xor } else { Kind::And };
                let split = self.add(kind, &[last]);
                let branches = [(); 2].map(|()| self.block(random, split, depth - 1));
                self.add(kind, &branches)
            }
        }
    }

    fn splice(&mut self, random: &mut Rng, kind: Kind) -> usize {
        let (from, to) = self.flows.remove(random.usize(0..self.flows.len()));
        let gateway = self.add(kind, &[from]);
        self.flows.push((gateway, to));
        gateway
    }

    pub fn notation(&self) -> String {
        let id = |node: usize| format!("{}{node}", ["start", "end", "T", "xor", "and"][self.kinds[node] as usize]);
        self.flows.iter().map(|&(from, to)| format!("{} > {}\n", id(from), id(to))).collect()
    }

    /// A document that holds only what a workflow may.
    pub fn of(document: &Document) -> Self {
        let kind = |node: &Node| match node.gateway() {
            Some(Gateway::Exclusive) => Kind::Xor,
            Some(Gateway::Parallel) => Kind::And,
            Some(other) => panic!("{other:?} is beyond workflow graphs"),
            None if node.is_at(Position::Start) => Kind::Start,
            None if node.is_at(Position::End) => Kind::End,
            None => Kind::Task,
        };
        let flows = document.flows.iter().map(|flow| (flow.source.unwrap().0, flow.target.unwrap().0)).collect();
        Self { kinds: document.nodes.iter().map(kind).collect(), flows }
    }

    /// No flow or end event ever gets a second token, and every run can finish. `None` if there are too many states.
    pub fn is_sound(&self) -> Option<bool> {
        let moves = self.moves();
        let start = self.kinds.iter().position(|&kind| kind == Kind::Start).unwrap();
        let (mut states, mut earlier) = (vec![self.ports(start, |flow| flow.0)], vec![Vec::new()]);
        let (mut numbers, mut at) = (HashMap::from([(states[0].clone(), 0)]), 0);
        while let Some(state) = states.get(at).cloned() {
            for (takes, gives) in moves.iter().filter(|(takes, _)| takes.iter().all(|place| state.contains(place))) {
                let mut next: Vec<_> =
                    state.iter().filter(|place| !takes.contains(place)).chain(gives).copied().collect();
                next.sort_unstable();
                if next.windows(2).any(|pair| pair[0] == pair[1]) {
                    return Some(false);
                }
                let number = *numbers.entry(next.clone()).or_insert_with(|| {
                    states.push(next);
                    earlier.push(Vec::new());
                    states.len() - 1
                });
                earlier[number].push(at);
            }
            at += 1;
            if states.len() > 5000 {
                return None;
            }
        }
        let is_final = |&state: &usize| states[state].iter().all(|&place| place >= self.flows.len());
        let (mut pending, mut can_finish) = ((0..states.len()).filter(is_final).collect::<Vec<_>>(), HashSet::new());
        while let Some(state) = pending.pop() {
            if can_finish.insert(state) {
                pending.extend(&earlier[state]);
            }
        }
        Some(can_finish.len() == states.len())
    }

    fn ports(&self, node: usize, end: fn(&(usize, usize)) -> usize) -> Vec<usize> {
        (0..self.flows.len()).filter(|&flow| end(&self.flows[flow]) == node).collect()
    }

    /// Places are the flows, and then one for each end event.
    fn moves(&self) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut moves = Vec::new();
        for (node, &kind) in self.kinds.iter().enumerate() {
            let ins = self.ports(node, |flow| flow.1);
            let outs = if kind == Kind::End { vec![self.flows.len() + node] } else { self.ports(node, |flow| flow.0) };
            for takes in ins.chunks(if kind == Kind::And { ins.len() } else { 1 }) {
                let exits = outs.chunks(if kind == Kind::Xor { 1 } else { outs.len() });
                moves.extend(exits.map(|gives| (takes.to_vec(), gives.to_vec())));
            }
        }
        moves
    }
}
