//! The graph of places and moves that the reduction rules rewrite.

use smallvec::SmallVec;

use super::{Cone, Depth, Focus, Interest, Label, Slice};
use crate::machine::{Duty, Guard, Machine, Move, MoveId, PlaceId, PlaceKind, Wiring, Zone};

/// Sorted indices. One stands several times where a move gives several tokens to a place.
pub type Ids = SmallVec<[u32; 4]>;

pub struct Graph<'m> {
    machine: &'m Machine,
    pub places: Vec<Node>,
    pub moves: Vec<Edge>,
    pub roles: Vec<Role>,
    pub keeps_divergence: bool,
    /// Moves that may have become contractible.
    pub contractible: Worklist,
    pub changed_places: Worklist,
    pub changed_moves: Worklist,
    pub lineage: Lineage,
    inert: Vec<bool>,
}

/// A place. Its count is a sum of the counts of some of the machine's places.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub alive: bool,
    pub initial: u32,
    pub producers: Ids,
    pub consumers: Ids,
    /// The zones that it is in, among those that matter.
    pub zones: Ids,
    /// Where it stands in the machine's order.
    pub position: u32,
    pub descent: u32,
}

/// A move.
#[derive(Clone, Debug)]
pub struct Edge {
    pub alive: bool,
    pub takes: Ids,
    pub gives: Ids,
    pub label: Option<Label>,
    pub duty: Duty,
    /// Hidden, bound to happen, unguarded and clearing nothing.
    pub plain: bool,
    pub members: SmallVec<[MoveId; 2]>,
}

/// Why a zone matters.
#[derive(Clone, Copy, Debug, Default)]
pub struct Role {
    pub cleared: bool,
    pub interest: Option<Interest>,
}

/// A stack that holds each index at most once.
#[derive(Default)]
pub struct Worklist {
    pending: Vec<u32>,
    listed: Vec<bool>,
}

/// Which of the machine's places each sum is made of. Entries below `leaves` are those places.
#[derive(Debug)]
pub struct Lineage {
    leaves: u32,
    sums: Vec<[u32; 2]>,
}

impl<'m> Graph<'m> {
    pub fn new(wiring: &Wiring<'m>, focus: &Focus, cone: &Cone) -> Self {
        let machine = wiring.machine;
        let mut roles: Vec<Role> = cone
            .tested
            .iter()
            .map(|&tested| Role { cleared: false, interest: tested.then_some(Interest::Occupancy) })
            .collect();
        let kept_moves: Vec<MoveId> = machine.move_ids().filter(|id| cone.moves[id.index()]).collect();
        for zone in kept_moves.iter().flat_map(|&id| &machine[id].clears) {
            roles[zone.index()].cleared = true;
        }

        let mut node_of = vec![None; machine.places.len()];
        let mut places = Vec::with_capacity(cone.places.iter().filter(|&&kept| kept).count());
        for (at, place) in machine.places.iter().enumerate().filter(|&(at, _)| cone.places[at]) {
            let matters = |&zone: &usize| roles[zone].cleared || roles[zone].interest.is_some();
            let zones = wiring.zones(PlaceId::new(at)).iter().map(|zone| zone.index()).filter(matters);
            let mut node = Node { alive: true, initial: place.initial, ..Node::default() };
            (node.position, node.descent) = (at as u32, at as u32);
            node.zones.extend(zones.map(|zone| zone as u32));
            node.zones.dedup();
            node_of[at] = Some(places.len() as u32);
            places.push(node);
        }
        let nodes = |ids: &[PlaceId]| {
            let mut nodes: Ids = ids.iter().filter_map(|place| node_of[place.index()]).collect();
            nodes.sort_unstable();
            nodes
        };
        for (observed, interest) in &focus.observed {
            let mut members = nodes(observed);
            members.dedup();
            members.iter().for_each(|&node| places[node as usize].zones.push(roles.len() as u32));
            roles.push(Role { cleared: false, interest: Some(*interest) });
        }

        let mut labels = vec![None; machine.moves.len()];
        focus.watched.iter().for_each(|&(id, label)| labels[id.index()] = Some(label));
        let mut moves = Vec::with_capacity(kept_moves.len());
        for (at, id) in kept_moves.into_iter().enumerate() {
            let (original, label) = (&machine[id], labels[id.index()]);
            let duty = if focus.duties { original.duty } else { Duty::Bound };
            let unconditional = original.guard == Guard::Always && original.clears.is_empty();
            let plain = label.is_none() && duty == Duty::Bound && unconditional;
            let (takes, gives) = (nodes(&original.takes), nodes(&original.gives));
            takes.iter().for_each(|&node| places[node as usize].consumers.push(at as u32));
            gives.iter().for_each(|&node| places[node as usize].producers.push(at as u32));
            moves.push(Edge { alive: true, takes, gives, label, duty, plain, members: [id].into_iter().collect() });
        }

        Self {
            machine,
            contractible: Worklist::full(moves.len()),
            changed_places: Worklist::full(places.len()),
            changed_moves: Worklist::full(moves.len()),
            places,
            moves,
            roles,
            keeps_divergence: focus.depth != Depth::Full,
            lineage: Lineage { leaves: machine.places.len() as u32, sums: Vec::new() },
            inert: vec![false; machine.moves.len()],
        }
    }

    pub fn place(&self, id: u32) -> &Node {
        &self.places[id as usize]
    }

    pub fn edge(&self, id: u32) -> &Edge {
        &self.moves[id as usize]
    }

    /// One of the machine's moves behind an edge. All of them have the same guard and clear the same zones.
    pub fn original(&self, id: u32) -> &'m Move {
        &self.machine[self.edge(id).members[0]]
    }

    pub fn add_take(&mut self, id: u32, place: u32) {
        insert(&mut self.moves[id as usize].takes, place);
        insert(&mut self.places[place as usize].consumers, id);
        self.touch_move(id);
    }

    pub fn add_give(&mut self, id: u32, place: u32) {
        insert(&mut self.moves[id as usize].gives, place);
        insert(&mut self.places[place as usize].producers, id);
        self.touch_move(id);
    }

    /// Takes a place out with all its arcs, and returns it as it was.
    pub fn remove_place(&mut self, place: u32) -> Node {
        let node = std::mem::take(&mut self.places[place as usize]);
        for &id in &node.producers {
            remove(&mut self.moves[id as usize].gives, place);
            self.touch_move(id);
        }
        for &id in &node.consumers {
            remove(&mut self.moves[id as usize].takes, place);
            self.touch_move(id);
        }
        node
    }

    /// Takes a move out with all its arcs, and returns what it took and gave.
    pub fn remove_move(&mut self, id: u32) -> (Ids, Ids) {
        let edge = &mut self.moves[id as usize];
        edge.alive = false;
        let (takes, gives) = (std::mem::take(&mut edge.takes), std::mem::take(&mut edge.gives));
        for &place in &takes {
            remove(&mut self.places[place as usize].consumers, id);
            self.changed_places.push(place);
            if let [last] = self.places[place as usize].consumers[..] {
                self.contractible.push(last);
            }
        }
        for &place in &gives {
            remove(&mut self.places[place as usize].producers, id);
            self.changed_places.push(place);
        }
        (takes, gives)
    }

    /// Removes a move that does not change the slice's state, but that full runs may need.
    pub fn remove_inert(&mut self, id: u32) -> (Ids, Ids) {
        self.moves[id as usize].members.iter().for_each(|member| self.inert[member.index()] = true);
        self.remove_move(id)
    }

    fn touch_move(&mut self, id: u32) {
        self.contractible.push(id);
        self.changed_moves.push(id);
    }

    pub fn into_slice(mut self) -> Slice {
        // Loops that stay for their divergence still carry tokens between the places that they merged.
        for edge in self.moves.iter().filter(|edge| edge.alive && edge.plain && edge.takes == edge.gives) {
            edge.members.iter().for_each(|member| self.inert[member.index()] = true);
        }
        let mut order: Vec<u32> = (0..self.places.len() as u32).filter(|&id| self.place(id).alive).collect();
        order.sort_by_key(|&id| self.place(id).position);
        let mut net = Machine { zones: vec![Zone::default(); self.roles.len()], ..Machine::default() };
        let mut renamed = vec![PlaceId::new(0); self.places.len()];
        for &id in &order {
            let place = net.add_place("", PlaceKind::Flow, self.place(id).initial);
            self.place(id).zones.iter().for_each(|&zone| net.zones[zone as usize].places.push(place));
            renamed[id as usize] = place;
        }
        let rename = |ids: &Ids| ids.iter().map(|&id| renamed[id as usize]).collect();

        // In flow order, so that one sweep of a fixpoint carries a token far.
        let mut kept: Vec<u32> = (0..self.moves.len() as u32).filter(|&id| self.edge(id).alive).collect();
        kept.sort_by_cached_key(|&id| self.edge(id).takes.iter().map(|&place| self.place(place).position).max());
        for &id in &kept {
            let (edge, original) = (self.edge(id), self.original(id));
            net.add_move(Move {
                takes: rename(&edge.takes),
                gives: rename(&edge.gives),
                clears: original.clears.clone(),
                guard: original.guard.clone(),
                duty: edge.duty,
                ..Move::default()
            });
        }
        Slice {
            net,
            labels: kept.iter().map(|&id| self.edge(id).label).collect(),
            members: kept.iter().map(|&id| self.edge(id).members.to_vec()).collect(),
            descent: order.iter().map(|&id| self.place(id).descent).collect(),
            first_observed: self.machine.zones.len(),
            inert: self.inert,
            lineage: self.lineage,
        }
    }
}

fn insert(ids: &mut Ids, id: u32) {
    ids.insert(ids.partition_point(|&other| other < id), id);
}

fn remove(ids: &mut Ids, id: u32) {
    if let Ok(at) = ids.binary_search(&id) {
        ids.remove(at);
    }
}

impl Worklist {
    fn full(length: usize) -> Self {
        Self { pending: (0..length as u32).rev().collect(), listed: vec![true; length] }
    }

    pub fn push(&mut self, id: u32) {
        if self.listed.len() <= id as usize {
            self.listed.resize(id as usize + 1, false);
        }
        if !std::mem::replace(&mut self.listed[id as usize], true) {
            self.pending.push(id);
        }
    }

    pub fn pop(&mut self) -> Option<u32> {
        self.pending.pop().inspect(|&id| self.listed[id as usize] = false)
    }
}

impl Lineage {
    pub fn join(&mut self, left: u32, right: u32) -> u32 {
        self.sums.push([left, right]);
        self.leaves + self.sums.len() as u32 - 1
    }

    /// For each entry, whether it is part of one of these.
    pub fn parts(&self, entries: impl Iterator<Item = u32>) -> Vec<bool> {
        let mut seen = vec![false; self.leaves as usize + self.sums.len()];
        let mut pending: Vec<u32> = entries.collect();
        while let Some(entry) = pending.pop() {
            if !std::mem::replace(&mut seen[entry as usize], true) && entry >= self.leaves {
                pending.extend(self.sums[(entry - self.leaves) as usize]);
            }
        }
        seen
    }
}
