//! Which figure or stroke of the notation stands for each element of a BPMN file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sheet::{Activity, Border, Edge, Figure, Shape, Sign, Stroke};
use crate::bpmn::interchange::{Interchange, Mark};
use crate::bpmn::{self, ActivityKind, Document, Endpoint, Node, NodeId, NodeKind, Repeat};
use crate::geometry::Rect;

pub struct Cast<'a> {
    pub document: &'a Document,
    pub interchange: &'a Interchange,
    pub nodes: FxHashMap<&'a str, NodeId>,
    /// Every edge of the file, without a route.
    pub edges: Vec<Edge>,
    /// The elements at which an association ends.
    pub associated: FxHashSet<&'a str>,
}

impl<'a> Cast<'a> {
    pub fn new(document: &'a Document, interchange: &'a Interchange) -> Self {
        let node = |id: Option<NodeId>| id.map(|id| document[id].element.id.clone()).unwrap_or_default();
        let edge = |id: &str, label: &str, stroke, ends| Edge {
            id: id.to_owned(),
            label: label.to_owned(),
            stroke,
            ends,
            route: Vec::new(),
            label_bounds: None,
        };
        let flows = document.flows.iter().map(|flow| {
            let stroke = match flow.source.and_then(|source| document[source].activity()) {
                _ if flow.is_default => Stroke::Default,
                Some(_) if flow.is_conditional => Stroke::Conditional,
                _ => Stroke::Sequence,
            };
            edge(&flow.element.id, &flow.element.label, stroke, [flow.source, flow.target].map(node))
        });
        let messages = document.message_flows.iter().map(|flow| {
            let ends = [flow.source, flow.target].map(|end| match end {
                Endpoint::Node(id) => node(Some(id)),
                Endpoint::Pool(at) => document.participants[at].element.id.clone(),
                Endpoint::Missing => String::new(),
            });
            edge(&flow.element.id, &flow.element.label, Stroke::Message, ends)
        });
        let associations =
            interchange.associations.iter().map(|it| edge(&it.id, "", Stroke::Association(it.arrows), it.ends.clone()));
        Self {
            document,
            interchange,
            nodes: document.node_ids().map(|id| (document[id].element.id.as_str(), id)).collect(),
            edges: flows.chain(messages).chain(associations).collect(),
            associated: interchange.associations.iter().flat_map(|it| &it.ends).map(String::as_str).collect(),
        }
    }

    /// The shape of an element. `holds_others` says that other shapes lie within the bounds.
    pub fn shape(&self, mark: &Mark, bounds: Rect, holds_others: impl Fn() -> bool) -> Option<Shape> {
        let id = mark.element.as_str();
        let item = self.interchange.items.get(id)?;
        // Tools differ on which way a pool lies if they do not say.
        let is_upright = mark.is_horizontal.map_or(bounds.size[1] > bounds.size[0], |lies| !lies);
        let data = |symbol| Figure::Data { symbol, is_multiple: item.is_multiple };
        let figure = match item.kind.as_str() {
            _ if self.nodes.contains_key(id) => self.node(&self.document[self.nodes[id]], mark, holds_others),
            "participant" => {
                let pool = self.document.participants.iter().find(|pool| pool.element.id == id)?;
                Figure::Pool { is_upright, is_open: holds_others(), is_multiple: pool.is_multi_instance }
            }
            "lane" => Figure::Lane { is_upright },
            "dataObject" | "dataObjectReference" => data(None),
            "dataInput" => data(Some("input")),
            "dataOutput" => data(Some("output")),
            "dataStore" | "dataStoreReference" => Figure::Store,
            "message" => Figure::Message,
            "textAnnotation" => Figure::Annotation,
            "group" => Figure::Group,
            _ => return None,
        };
        Some(Shape { label_bounds: mark.label, ..Shape::new(id, &item.label, figure, bounds) })
    }

    pub fn node(&self, node: &Node, mark: &Mark, holds_others: impl Fn() -> bool) -> Figure {
        match &node.kind {
            NodeKind::Activity(activity) => Figure::Activity(self.activity(node, activity, mark, holds_others)),
            NodeKind::Event(event) => {
                let sign = match &event.definitions[..] {
                    [] => None,
                    [only] => Some(Sign::One(only.trigger)),
                    _ if event.needs_all => Some(Sign::AllOf),
                    _ => Some(Sign::AnyOf),
                };
                let can_stand_aside = matches!(event.position, bpmn::Position::Start | bpmn::Position::Boundary);
                Figure::Event { position: event.position, sign, interrupts: event.interrupting || !can_stand_aside }
            }
            NodeKind::Gateway(kind) => Figure::Gateway { kind: *kind, instantiates: node.incoming.is_empty() },
        }
    }

    fn activity(
        &self,
        node: &Node,
        activity: &bpmn::Activity,
        mark: &Mark,
        holds_others: impl Fn() -> bool,
    ) -> Activity {
        let kind_of = |id: &str| self.interchange.items.get(id).map_or("", |item| item.kind.as_str());
        let (border, kind) = match &activity.kind {
            ActivityKind::Call { callee } => (Border::Call, kind_of(callee.rsplit(':').next().unwrap_or(callee))),
            ActivityKind::Transaction => (Border::Transaction, "transaction"),
            ActivityKind::EventSubprocess => (Border::EventSubprocess, "subProcess"),
            _ => (Border::Plain, kind_of(&node.element.id)),
        };
        let symbol = match kind {
            "userTask" | "globalUserTask" => Some("user"),
            "manualTask" | "globalManualTask" => Some("manual"),
            "scriptTask" | "globalScriptTask" => Some("script"),
            "businessRuleTask" | "globalBusinessRuleTask" => Some("rule"),
            "serviceTask" => Some("service"),
            "sendTask" => Some("send"),
            "receiveTask" if matches!(activity.kind, ActivityKind::Receive { instantiates: true, .. }) => {
                Some("instantiate")
            }
            "receiveTask" => Some("receive"),
            _ => None,
        };
        let has_inside = kind != "task" && !kind.ends_with("Task");
        let is_open = has_inside
            && (holds_others()
                || (mark.is_expanded == Some(true) && node.children.is_empty() && border != Border::Call));
        let is_multiple = self.interchange.items.get(&node.element.id).is_some_and(|item| item.is_multiple);
        let repeat = match activity.repeat {
            Repeat::Parallel => Some("parallel"),
            _ if is_multiple => Some("sequential"),
            Repeat::Once => None,
            Repeat::OnceOrMore | Repeat::ZeroOrMore => Some("loop"),
        };
        let markers = [
            repeat,
            activity.for_compensation.then_some("undo"),
            (has_inside && !is_open).then_some("collapsed"),
            (activity.kind == ActivityKind::AdHoc).then_some("ad-hoc"),
        ];
        Activity { border, symbol, markers: markers.into_iter().flatten().collect(), is_open }
    }
}
