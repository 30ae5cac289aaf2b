//! The drawing errors that leave a diagram's meaning in doubt.

use rustc_hash::FxHashMap;

use super::{Document, Element, Node, Position, SequenceFlow, Trigger};

impl Document {
    /// Whether any of the lists below has an entry.
    pub fn is_broken(&self) -> bool {
        self.dangling_flows().chain(self.crossing_flows()).chain(self.forbidden_flows()).next().is_some()
            || self.links_without_target().chain(self.unattached_boundaries()).next().is_some()
            || !self.duplicate_ids().is_empty()
    }

    pub fn dangling_flows(&self) -> impl Iterator<Item = &SequenceFlow> {
        self.flows.iter().filter(|flow| self.ends(flow).is_none())
    }

    /// The sequence flows that cross the border of a pool or subprocess.
    pub fn crossing_flows(&self) -> impl Iterator<Item = &SequenceFlow> {
        self.flows_between(|source, target| (source.process, source.parent) != (target.process, target.parent))
    }

    /// The sequence flows that leave or enter a node that cannot have one.
    pub fn forbidden_flows(&self) -> impl Iterator<Item = &SequenceFlow> {
        self.flows_between(|source, target| source.forbids_outgoing() || target.forbids_incoming())
    }

    pub fn links_without_target(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.throws(Trigger::Link) && node.jumps.is_empty())
    }

    pub fn unattached_boundaries(&self) -> impl Iterator<Item = &Node> {
        self.nodes
            .iter()
            .filter(|node| node.event().is_some_and(|it| it.position == Position::Boundary && it.host.is_none()))
    }

    /// Each element that repeats an id, with the first that has it.
    pub fn duplicate_ids(&self) -> Vec<(&Element, &Element)> {
        let mut elements: Vec<_> = (self.nodes.iter().map(|node| &node.element))
            .chain(self.flows.iter().map(|flow| &flow.element))
            .chain(self.processes.iter().map(|process| &process.element))
            .chain(self.participants.iter().map(|pool| &pool.element))
            .chain(self.message_flows.iter().map(|flow| &flow.element))
            .filter(|element| !element.id.is_empty())
            .collect();
        elements.sort_by_key(|element| element.offset);
        let mut firsts = FxHashMap::with_capacity_and_hasher(elements.len(), Default::default());
        let with_first = elements.into_iter().map(|element| (element, *firsts.entry(&element.id).or_insert(element)));
        with_first.filter(|(element, first)| element.offset != first.offset).collect()
    }

    /// The source and target of a flow that has both.
    pub fn ends(&self, flow: &SequenceFlow) -> Option<(&Node, &Node)> {
        Some((&self[flow.source?], &self[flow.target?]))
    }

    fn flows_between(&self, fit: fn(&Node, &Node) -> bool) -> impl Iterator<Item = &SequenceFlow> {
        self.flows.iter().filter(move |flow| self.ends(flow).is_some_and(|(source, target)| fit(source, target)))
    }
}
