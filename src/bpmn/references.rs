//! Connects the elements of a document. A reference that names nothing stays open, for the structure checks.

use rustc_hash::FxHashMap;

use super::label::on_one_line;
use super::reader::Found;
use super::tags::{Declarations, element, look_up};
use super::xml::Tag;
use super::{
    Datum, Document, Endpoint, FlowId, MessageFlow, NodeId, NodeKind, Participant, Position, SequenceFlow, Trigger,
};

pub(super) struct References<'r, 'a> {
    document: &'r mut Document,
    found: &'r Found<'a>,
    declarations: &'r Declarations<'a>,
    /// The first node with each id.
    nodes: FxHashMap<&'a str, NodeId>,
    /// The later ones, by process: a process that was copied within a file refers to its own nodes.
    namesakes: FxHashMap<(usize, &'a str), NodeId>,
}

impl<'r, 'a> References<'r, 'a> {
    pub fn resolve(document: &'r mut Document, found: &'r Found<'a>, declarations: &'r Declarations<'a>) {
        let mut nodes = FxHashMap::with_capacity_and_hasher(found.nodes.len(), Default::default());
        let mut namesakes = FxHashMap::default();
        for (id, tag) in document.node_ids().zip(&found.nodes) {
            let first = *nodes.entry(tag.get("id")).or_insert(id);
            if document[first].process != document[id].process {
                namesakes.entry((document[id].process, tag.get("id"))).or_insert(id);
            }
        }
        let mut references = Self { document, found, declarations, nodes, namesakes };
        references.sequence_flows();
        references.boundaries();
        references.links();
        references.associations();
        references.data_associations();
        references.collaboration();
        for &(lane_set, process) in &found.lane_sets {
            references.lanes(lane_set, process);
        }
    }

    fn node(&self, reference: &'a str) -> Option<NodeId> {
        look_up(&self.nodes, reference).copied()
    }

    fn node_in(&self, process: usize, reference: &'a str) -> Option<NodeId> {
        self.namesakes.get(&(process, reference)).copied().or_else(|| self.node(reference))
    }

    fn sequence_flows(&mut self) {
        for &(tag, process) in &self.found.flows {
            let id = FlowId(self.document.flows.len());
            let [source, target] = ["sourceRef", "targetRef"].map(|end| self.node_in(process, tag.get(end)));
            let default = source.map_or("", |source| self.found.nodes[source.0].get("default"));
            self.document.flows.push(SequenceFlow {
                element: element(tag),
                source,
                target,
                is_conditional: tag.child("conditionExpression").is_some(),
                is_default: !default.is_empty() && default == tag.get("id"),
            });
            if let Some(source) = source {
                self.document.nodes[source.0].outgoing.push(id);
                if let Some(target) = target {
                    self.document.nodes[target.0].incoming.push(id);
                }
            }
        }
    }

    fn boundaries(&mut self) {
        for id in self.document.node_ids() {
            let node = &self.document[id];
            if !node.is_at(Position::Boundary) {
                continue;
            }
            let host = self.node_in(node.process, self.found.nodes[id.0].get("attachedToRef"));
            let is_fit = |host: &NodeId| {
                self.document[*host].activity().is_some() && self.document[*host].process == node.process
            };
            let Some(host) = host.filter(is_fit) else { continue };
            self.move_beside(id, host);
            self.document.nodes[host.0].boundaries.push(id);
            if let NodeKind::Event(event) = &mut self.document.nodes[id.0].kind {
                event.host = Some(host);
            }
        }
    }

    /// Some tools write the boundary events of a subprocess inside it.
    fn move_beside(&mut self, boundary: NodeId, host: NodeId) {
        let (from, to) = (self.document[boundary].parent, self.document[host].parent);
        if from != to {
            let process = self.document[host].process;
            self.children_of(process, from).retain(|&child| child != boundary);
            self.children_of(process, to).push(boundary);
            self.document.nodes[boundary.0].parent = to;
        }
    }

    fn children_of(&mut self, process: usize, parent: Option<NodeId>) -> &mut Vec<NodeId> {
        match parent {
            Some(parent) => &mut self.document.nodes[parent.0].children,
            None => &mut self.document.processes[process].children,
        }
    }

    /// A throw goes to the catch in its scope that shares a reference with it, or else a name, or else a label.
    fn links(&mut self) {
        let mut catches = FxHashMap::default();
        let keys_of = |document: &Document, id: NodeId, references: [&'static str; 2]| {
            let node = &document[id];
            let mut keys = Vec::new();
            for link in self.declarations.parts(self.found.nodes[id.0]).filter(|it| it.name() == "linkEventDefinition")
            {
                let ids = references.into_iter().flat_map(|name| link.children_named(name)).map(Tag::text);
                let ids = ids.chain([link.get("id")]).map(|id| id.rsplit(':').next().unwrap_or(id));
                keys.extend(ids.filter(|id| !id.is_empty()).map(|id| ("id", id.to_owned())));
                keys.extend(Some(("name", on_one_line(link.get("name")))).filter(|(_, name)| !name.is_empty()));
            }
            keys.push(("label", node.element.label.to_lowercase()));
            keys.into_iter().map(|key| (node.process, node.parent, key)).collect::<Vec<_>>()
        };
        for id in self.document.node_ids().filter(|&id| self.document[id].catches(Trigger::Link)) {
            for key in keys_of(self.document, id, ["source", "sourceRef"]) {
                catches.entry(key).or_insert(id);
            }
        }
        for id in self.document.node_ids() {
            if self.document[id].throws(Trigger::Link) {
                let keys = keys_of(self.document, id, ["target", "targetRef"]);
                self.document.nodes[id.0].jumps.extend(keys.iter().find_map(|key| catches.get(key)));
            }
        }
    }

    /// An association gives a compensation boundary its handler, or stands in for a data association.
    fn associations(&mut self) {
        for tag in &self.found.associations {
            let (source, target) = (tag.get("sourceRef"), tag.get("targetRef"));
            match (self.node(source), self.node(target)) {
                (Some(one), Some(other)) => {
                    for (boundary, handler) in [(one, other), (other, one)] {
                        let (from, to) = (&self.document[boundary], &self.document[handler]);
                        if from.catches(Trigger::Compensation)
                            && to.activity().is_some()
                            && !from.jumps.contains(&handler)
                        {
                            self.document.nodes[boundary.0].jumps.push(handler);
                        }
                    }
                }
                (Some(writer), None) => self.document.nodes[writer.0].writes.extend(datum(self.found, target)),
                (None, Some(reader)) => self.document.nodes[reader.0].reads.extend(datum(self.found, source)),
                (None, None) => {}
            }
        }
    }

    fn data_associations(&mut self) {
        for (node, tag) in self.document.nodes.iter_mut().zip(&self.found.nodes) {
            let data = |association, end| {
                let ends = tag.children_named(association).flat_map(move |found| found.children_named(end));
                ends.filter_map(|end| datum(self.found, end.text()))
            };
            node.reads.extend(data("dataInputAssociation", "sourceRef"));
            node.writes.extend(data("dataOutputAssociation", "targetRef"));
        }
    }

    fn collaboration(&mut self) {
        let ids = self.document.processes.iter().map(|process| process.element.id.as_str());
        let processes: FxHashMap<_, _> = ids.enumerate().rev().map(|(index, id)| (id, index)).collect();
        let mut pools = FxHashMap::default();
        for (index, &tag) in self.found.participants.iter().enumerate() {
            pools.entry(tag.get("id")).or_insert(index);
            let multiplicity = tag.child("participantMultiplicity");
            self.document.participants.push(Participant {
                element: element(tag),
                process: look_up(&processes, tag.get("processRef")).copied(),
                is_multi_instance: multiplicity.is_some_and(|bounds| !matches!(bounds.get("maximum"), "0" | "1")),
            });
        }
        for (index, participant) in self.document.participants.iter().enumerate() {
            if let Some(process) = participant.process {
                self.document.processes[process].participant.get_or_insert(index);
            }
        }
        for &tag in &self.found.message_flows {
            let [source, target] = ["sourceRef", "targetRef"].map(|end| {
                let pool = || look_up(&pools, tag.get(end)).map(|&pool| Endpoint::Pool(pool));
                self.node(tag.get(end)).map(Endpoint::Node).or_else(pool).unwrap_or(Endpoint::Missing)
            });
            let message = self.declarations.subject(tag.get("messageRef"));
            self.document.message_flows.push(MessageFlow { element: element(tag), source, target, message });
        }
    }

    fn lanes(&mut self, lane_set: Tag<'a>, process: usize) {
        for lane in lane_set.children_named("lane") {
            let name = on_one_line(lane.get("name"));
            for member in lane.children_named("flowNodeRef").filter(|_| !name.is_empty()) {
                if let Some(node) = self.node_in(process, member.text()) {
                    self.document.nodes[node.0].lane = Some(name.clone());
                }
            }
            lane.children_named("childLaneSet").for_each(|inner| self.lanes(inner, process));
        }
    }
}

/// A reference without a name of its own takes that of the object or store that it shows.
fn datum(found: &Found<'_>, reference: &str) -> Option<Datum> {
    let tag = *look_up(&found.data, reference)?;
    let shown = ["dataObjectRef", "dataStoreRef"].into_iter().filter_map(|key| look_up(&found.data, tag.get(key)));
    let name = std::iter::once(&tag).chain(shown).map(|tag| tag.get("name")).find(|name| !name.is_empty())?;
    Some(Datum { name: on_one_line(name), is_store: tag.name().starts_with("dataStore") })
}
