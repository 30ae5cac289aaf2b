//! What a file says only for the eye: its diagrams, and the elements that no token touches.

use rustc_hash::FxHashMap;

use super::Document;
use super::tags::{element, look_up};
use super::xml::{Tag, Tree};
use crate::geometry::{Point, Rect, coordinate};

#[derive(Default)]
pub struct Interchange {
    pub planes: Vec<Plane>,
    /// Every element of the file, by id.
    pub items: FxHashMap<String, Item>,
    pub associations: Vec<Association>,
}

/// One diagram.
pub struct Plane {
    pub name: String,
    /// The id of the collaboration, process or subprocess that it shows.
    pub subject: String,
    pub marks: Vec<Mark>,
}

/// Where one element is drawn. A shape has bounds, and an edge has a route.
#[derive(Default)]
pub struct Mark {
    pub element: String,
    pub bounds: Option<Rect>,
    pub route: Vec<Point>,
    pub label: Option<Rect>,
    pub is_expanded: Option<bool>,
    pub is_horizontal: Option<bool>,
}

pub struct Item {
    /// The name of its tag, such as `userTask`.
    pub kind: String,
    pub label: String,
    /// A collection of data, or an activity with several instances.
    pub is_multiple: bool,
}

/// An association, or a data association.
pub struct Association {
    pub id: String,
    pub ends: [String; 2],
    /// Whether each end has an arrowhead.
    pub arrows: [bool; 2],
}

type Tags<'a> = FxHashMap<&'a str, Tag<'a>>;

impl Interchange {
    /// No check depends on the diagrams, so a file whose diagrams are malformed counts as having none.
    pub fn read(document: &Document) -> Self {
        let parse = |passed_over| Tree::parse_without(&document.source, passed_over).ok().flatten();
        let Some(tree) = parse(&["extensionElements"]).or_else(|| parse(&["BPMNDiagram"])) else {
            return Self::default();
        };
        let (mut all, mut at) = (vec![(tree.root(), "")], 0);
        while let Some(&(tag, _)) = all.get(at) {
            all.extend(tag.children().map(|child| (child, tag.get("id"))));
            at += 1;
        }
        let tags: Tags<'_> = all.iter().rev().map(|&(tag, _)| (tag.get("id"), tag)).collect();
        let planes = named(tree.root(), "BPMNDiagram").flat_map(|diagram| {
            named(diagram, "BPMNPlane")
                .map(|plane| Plane {
                    name: element(diagram).label,
                    subject: id(&tags, plane.get("bpmnElement")),
                    marks: plane.all_children().map(|tag| mark(&tags, tag)).collect(),
                })
                .collect::<Vec<_>>()
        });
        Self {
            planes: planes.collect(),
            items: tags
                .iter()
                .filter(|(id, _)| !id.is_empty())
                .map(|(&id, &tag)| (id.into(), item(&tags, tag)))
                .collect(),
            associations: all.iter().filter_map(|&(tag, owner)| association(&tags, tag, owner)).collect(),
        }
    }
}

fn named<'a>(parent: Tag<'a>, name: &'static str) -> impl Iterator<Item = Tag<'a>> {
    parent.all_children().filter(move |child| child.name() == name)
}

fn id(tags: &Tags<'_>, reference: &str) -> String {
    look_up(tags, reference).map_or("", |tag| tag.get("id")).to_owned()
}

fn point(tag: Tag<'_>, names: [&str; 2]) -> Option<Point> {
    Some([coordinate(tag.get(names[0]))?, coordinate(tag.get(names[1]))?])
}

fn bounds(parent: Tag<'_>) -> Option<Rect> {
    let tag = named(parent, "Bounds").next()?;
    let rect = Rect { corner: point(tag, ["x", "y"])?, size: point(tag, ["width", "height"])? };
    rect.size.iter().all(|&length| length > 0).then_some(rect)
}

fn mark(tags: &Tags<'_>, tag: Tag<'_>) -> Mark {
    Mark {
        element: id(tags, tag.get("bpmnElement")),
        bounds: bounds(tag),
        route: named(tag, "waypoint").filter_map(|it| point(it, ["x", "y"])).collect(),
        label: named(tag, "BPMNLabel").find_map(bounds),
        is_expanded: tag.flag("isExpanded"),
        is_horizontal: tag.flag("isHorizontal"),
    }
}

fn item(tags: &Tags<'_>, tag: Tag<'_>) -> Item {
    let references = ["dataObjectRef", "dataStoreRef", "categoryValueRef"];
    let meant = references.iter().find_map(|name| look_up(tags, tag.get(name))).copied().unwrap_or(tag);
    let text = tag.child("text").map_or(meant.get("value"), Tag::text).to_owned();
    let name =
        [element(tag).label, element(meant).label, text].into_iter().find(|it| !it.is_empty()).unwrap_or_default();
    let state = tag.child("dataState").map(|state| element(state).label).filter(|state| !name.contains(state.as_str()));
    Item {
        kind: tag.name().to_owned(),
        label: state.map_or(name.clone(), |state| format!("{name}\n[{state}]")),
        is_multiple: meant.flag("isCollection") == Some(true)
            || tag.child("multiInstanceLoopCharacteristics").is_some(),
    }
}

fn association(tags: &Tags<'_>, tag: Tag<'_>, owner: &str) -> Option<Association> {
    let end = |name| tag.child(name).map_or("", Tag::text);
    let direction = tag.get("associationDirection");
    let (ends, arrows) = match tag.name() {
        "association" => {
            ([tag.get("sourceRef"), tag.get("targetRef")], [direction == "Both", matches!(direction, "One" | "Both")])
        }
        "dataInputAssociation" => ([end("sourceRef"), owner], [false, true]),
        "dataOutputAssociation" => ([owner, end("targetRef")], [false, true]),
        _ => return None,
    };
    Some(Association { id: tag.get("id").to_owned(), ends: ends.map(|end| self::id(tags, end)), arrows })
}
