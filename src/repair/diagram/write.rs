//! Writes an edit into the XML of its document.

use itertools::Itertools;
use roxmltree::Node;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::{Edit, End, NewKind};
use super::layout;
use super::markup::{self, Splices, children, unprefixed};
use crate::bpmn::{Document, Element, FlowId, Gateway, NodeId};

/// The children that list a node's flows, by the end of the flow that the node is.
const LISTS: [&str; 2] = ["outgoing", "incoming"];

/// A document, with the position of every tag and attribute.
pub struct Sheet<'a> {
    pub document: &'a Document,
    pub xml: roxmltree::Document<'a>,
    by_offset: FxHashMap<usize, roxmltree::NodeId>,
    ids: FxHashSet<String>,
    /// The ids of what is drawn around nodes: pools, lanes and groups.
    pub frames: FxHashSet<String>,
}

/// An edit whose new elements have their ids.
pub struct Writer<'a> {
    pub sheet: &'a Sheet<'a>,
    pub edit: &'a Edit,
    node_ids: Vec<String>,
    pub flow_ids: Vec<String>,
}

impl<'a> Sheet<'a> {
    pub fn new(document: &'a Document) -> Option<Self> {
        let xml = crate::xml::parse(document.source.text()).ok()?;
        let by_offset = xml.descendants().filter(Node::is_element).map(|tag| (tag.range().start, tag.id())).collect();
        let id_of = |tag: Node<'_, '_>| tag.attribute("id").map(str::to_owned);
        let frames = xml.descendants().filter(|tag| ["participant", "lane", "group"].contains(&tag.tag_name().name()));
        let (ids, frames) = (xml.descendants().filter_map(id_of).collect(), frames.filter_map(id_of).collect());
        Some(Self { document, xml, by_offset, ids, frames })
    }

    /// The text after the edit. A trial that only looks at the flow can do without the drawing.
    pub fn write(&self, edit: &Edit, with_drawing: bool) -> Option<String> {
        let mut given = Vec::new();
        let mut fresh_id = |stem: &str| {
            let is_free =
                |id: &String| !given.contains(id) && !self.ids.contains(id) && !self.ids.contains(&format!("{id}_di"));
            let id = (1..).map(|number| format!("{stem}_{number}")).find(is_free).unwrap_or_default();
            given.push(id.clone());
            id
        };
        let stems = edit.nodes.iter().map(|node| match node.kind {
            NewKind::Task(_) => "Activity",
            NewKind::Gateway(_) => "Gateway",
            NewKind::End => "Event",
        });
        let node_ids = stems.map(&mut fresh_id).collect();
        let writer =
            Writer { sheet: self, edit, node_ids, flow_ids: edit.flows.iter().map(|_| fresh_id("Flow")).collect() };
        let mut splices = Splices::default();
        writer.change_old_elements(&mut splices)?;
        writer.add_nodes(&mut splices)?;
        writer.add_flows(&mut splices)?;
        writer.update_lists(&mut splices)?;
        if with_drawing {
            layout::draw(&writer, &mut splices);
        }
        splices.apply(self.xml.input_text())
    }

    fn tag(&self, element: &Element) -> Option<Node<'_, 'a>> {
        self.xml.get_node(*self.by_offset.get(&element.offset)?)
    }
}

impl Writer<'_> {
    pub fn id(&self, end: End) -> &str {
        match end {
            End::Old(node) => &self.sheet.document[node].element.id,
            End::New(at) => &self.node_ids[at],
        }
    }

    /// The id and the ends of each flow that is rewired or new.
    pub fn flows(&self) -> impl Iterator<Item = (&str, [End; 2])> {
        let rewired = self.edit.rewired.iter().map(|&(flow, ends)| (&*self.sheet.document[flow].element.id, ends));
        rewired.chain(self.flow_ids.iter().map(String::as_str).zip(self.edit.flows.iter().copied()))
    }

    /// The old node itself, or the one that a new node stands beside.
    pub fn anchor(&self, end: End) -> NodeId {
        match end {
            End::Old(node) => node,
            End::New(at) => self.edit.nodes[at].beside,
        }
    }

    fn tag(&self, node: NodeId) -> Option<Node<'_, '_>> {
        self.sheet.tag(&self.sheet.document[node].element)
    }

    fn old_ends(&self, flow: FlowId) -> [Option<End>; 2] {
        [self.sheet.document[flow].source, self.sheet.document[flow].target].map(|end| end.map(End::Old))
    }

    fn change_old_elements(&self, splices: &mut Splices) -> Option<()> {
        let document = self.sheet.document;
        for &(node, kind) in &self.edit.retyped {
            splices.rename(self.tag(node)?, gateway_tag(kind));
            if !matches!(kind, Gateway::Exclusive | Gateway::Inclusive) {
                splices.unset(self.tag(node)?, "default");
            }
        }
        for &(flow, ends) in &self.edit.rewired {
            for (side, attribute) in ["sourceRef", "targetRef"].into_iter().enumerate() {
                if self.old_ends(flow)[side] != Some(ends[side]) {
                    splices.set(self.sheet.tag(&document[flow].element)?, attribute, self.id(ends[side]));
                }
            }
            if document[flow].is_default && self.old_ends(flow)[0] != Some(ends[0]) {
                splices.unset(self.tag(document[flow].source?)?, "default");
            }
        }
        Some(())
    }

    fn add_nodes(&self, splices: &mut Splices) -> Option<()> {
        let document = self.sheet.document;
        for (at, node) in self.edit.nodes.iter().enumerate() {
            let (end, beside) = (End::New(at), self.tag(node.beside)?);
            let mut attributes = vec![("id", self.id(end))];
            let tag = match &node.kind {
                NewKind::Task(label) => {
                    attributes.push(("name", label));
                    "task"
                }
                NewKind::Gateway(kind) => {
                    let mut exits =
                        self.edit.rewired.iter().filter(|(_, ends)| ends[0] == end).map(|it| &document[it.0]);
                    let default = exits.find(|flow| flow.is_default && *kind != Gateway::Parallel);
                    attributes.extend(default.map(|flow| ("default", &*flow.element.id)));
                    gateway_tag(*kind)
                }
                NewKind::End => "endEvent",
            };
            let listed = |side: usize| {
                let flows = self.flows().filter(move |(_, ends)| ends[side] == end && lists_flows(beside));
                flows.map(move |(id, _)| markup::reference(beside, LISTS[side], id))
            };
            splices.insert_after(
                beside,
                &markup::element(beside, tag, &attributes, &listed(1).chain(listed(0)).collect_vec()),
            );

            let members = self.sheet.xml.descendants().filter(|tag| tag.tag_name().name() == "flowNodeRef");
            for member in members.filter(|member| names(*member, &document[node.beside].element.id)) {
                splices.insert_after(member, &markup::reference(member, "flowNodeRef", self.id(end)));
            }
        }
        Some(())
    }

    fn add_flows(&self, splices: &mut Splices) -> Option<()> {
        for (id, &[source, target]) in self.flow_ids.iter().zip(&self.edit.flows) {
            let node = self.tag(self.anchor(source))?;
            let last = children(node.parent()?, "sequenceFlow").next_back().unwrap_or(node);
            let attributes = [("id", &**id), ("sourceRef", self.id(source)), ("targetRef", self.id(target))];
            splices.insert_after(last, &markup::element(last, "sequenceFlow", &attributes, &[]));
        }
        Some(())
    }

    /// Keeps the `incoming` and `outgoing` children true, on the nodes that have such.
    fn update_lists(&self, splices: &mut Splices) -> Option<()> {
        let old_ends = self.edit.rewired.iter().flat_map(|&(flow, _)| self.old_ends(flow)).flatten();
        for end in old_ends.chain(self.flows().flat_map(|(_, ends)| ends)).unique() {
            let End::Old(node) = end else { continue };
            let tag = self.tag(node)?;
            for (side, list) in LISTS.into_iter().enumerate().rev().filter(|_| lists_flows(tag)) {
                let (staying, gone): (Vec<_>, Vec<_>) = self.flows().partition(|(_, ends)| ends[side] == end);
                let entry_of = |id: &str| children(tag, list).find(|entry| names(*entry, id));
                let missing = staying.iter().filter(|(id, _)| entry_of(id).is_none());
                let mut stale = gone.iter().filter_map(|(id, _)| entry_of(id));
                for entry in missing.map(|(id, _)| markup::reference(tag, list, id)) {
                    let earlier = children(tag, list).next_back().or_else(|| children(tag, "incoming").next_back());
                    match (stale.next(), earlier) {
                        (Some(stale), _) => splices.replace(stale.range(), entry),
                        (None, Some(earlier)) => splices.insert_after(earlier, &entry),
                        (None, None) => splices.insert_before(children(tag, "outgoing").next()?, &entry),
                    }
                }
                stale.for_each(|entry| splices.remove(entry));
            }
        }
        Some(())
    }
}

fn lists_flows(node: Node<'_, '_>) -> bool {
    node.children().any(|child| LISTS.contains(&child.tag_name().name()))
}

fn names(reference: Node<'_, '_>, id: &str) -> bool {
    reference.text().is_some_and(|text| unprefixed(text) == id)
}

fn gateway_tag(kind: Gateway) -> &'static str {
    match kind {
        Gateway::Exclusive => "exclusiveGateway",
        Gateway::Parallel => "parallelGateway",
        Gateway::Inclusive => "inclusiveGateway",
        Gateway::Complex => "complexGateway",
        Gateway::EventBased { .. } => "eventBasedGateway",
    }
}
