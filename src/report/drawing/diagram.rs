//! A BPMN file as sheets: its own diagrams, then made-up ones for whatever those leave out.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arrange;
use super::cast::Cast;
use super::sheet::{Edge, Figure, Shape, Sheet, Stroke};
use crate::bpmn::interchange::{Interchange, Plane};
use crate::bpmn::{Document, NodeId, Position};
use crate::geometry::{GAP, Obstacles, Point, Rect};

/// Routing an edge looks at the whole sheet. Past this many, further ones are straight lines.
const MOST_ROUTED: usize = 500;
/// How far from its element an edge may end. Some tools leave room for a label there.
const SLACK: i64 = 70;
/// A layout is of no use if more than one node in this many lies on another.
const JUMBLED: usize = 10;
/// How many of the nodes to its right each is compared with.
const NEIGHBOURS: usize = 30;

pub fn sheets(document: &Document) -> Vec<Sheet> {
    let interchange = Interchange::read(document);
    let cast = Cast::new(document, &interchange);
    let edges: FxHashMap<&str, &Edge> = cast.edges.iter().map(|edge| (edge.id.as_str(), edge)).collect();
    let own = interchange.planes.iter().map(|plane| as_drawn(&cast, &edges, plane));
    let mut sheets = own.filter(|sheet| !sheet.shapes.is_empty() && !is_jumbled(sheet)).collect_vec();

    let drawn: FxHashSet<&str> = sheets.iter().flat_map(|sheet| &sheet.shapes).map(|shape| &*shape.id).collect();
    let lacks = |nodes: &[NodeId]| nodes.iter().any(|&id| !drawn.contains(&*document[id].element.id));
    let processes = document.processes.iter().positions(|process| lacks(&process.children)).collect_vec();
    let subprocesses = document.nodes.iter().filter(|node| lacks(&node.children));
    let mut made = Vec::from_iter((!processes.is_empty()).then(|| arrange::processes(&cast, &processes)));
    made.extend(subprocesses.map(|node| arrange::subprocess(&cast, node)));
    sheets.append(&mut made);

    let touching = cast.edges.iter().into_group_map_by(|edge| edge.ends[0].as_str());
    for sheet in &mut sheets {
        sheet.file = document.source.name().clone();
        connect(sheet, &touching);
    }
    sheets
}

fn as_drawn(cast: &Cast<'_>, edges: &FxHashMap<&str, &Edge>, plane: &Plane) -> Sheet {
    let marks = || plane.marks.iter().filter(|mark| !mark.element.is_empty());
    let is_content = |id: &str| match cast.nodes.get(id) {
        Some(&node) => !cast.document[node].is_at(Position::Boundary),
        None => cast.interchange.items[id].kind == "lane",
    };
    let contents =
        marks().filter(|mark| is_content(&mark.element)).filter_map(|mark| Some((&mark.element, mark.bounds?)));
    let contents = contents.collect_vec();
    let shapes = marks().filter_map(|mark| {
        let bounds = mark.bounds?;
        let is_inside = |(id, other): &(&String, Rect)| {
            let is_lane = !cast.nodes.contains_key(id.as_str());
            **id != mark.element
                && bounds.grown(2).holds(*other)
                && !(is_lane && cast.nodes.contains_key(&*mark.element))
        };
        cast.shape(mark, bounds, || contents.iter().any(is_inside))
    });
    let routed = marks().filter(|mark| mark.route.iter().dedup().count() > 1).filter_map(|mark| {
        let route = mark.route.iter().copied().dedup().collect();
        Some(Edge { label_bounds: mark.label, ..edges.get(&*mark.element)?.along(route) })
    });
    let subject = cast.interchange.items.get(&plane.subject).map_or("", |item| &item.label);
    let mut sheet = Sheet {
        title: if subject.is_empty() { plane.name.clone() } else { subject.to_owned() },
        subject: plane.subject.clone(),
        shapes: shapes.collect(),
        edges: routed.collect(),
        ..Sheet::default()
    };
    drop_strays(&mut sheet);
    dock(&mut sheet);
    sheet
}

/// Some tools write coordinates that are relative to a pool or a subprocess, so that nodes lie on one another.
fn is_jumbled(sheet: &Sheet) -> bool {
    let is_node = |shape: &&Shape| match shape.figure {
        Figure::Event { position, .. } => position != Position::Boundary,
        Figure::Activity(_) | Figure::Gateway { .. } => !shape.figure.is_frame(),
        _ => false,
    };
    let nodes = sheet.shapes.iter().filter(is_node).map(|shape| shape.bounds.grown(-2));
    let nodes = nodes.sorted_by_key(|node| node.corner).collect_vec();
    let covers = |at: &usize| nodes[at + 1..].iter().take(NEIGHBOURS).any(|other| other.meets(nodes[*at]));
    let covering = (0..nodes.len()).filter(covers).count();
    covering > 1 && covering * JUMBLED > nodes.len()
}

/// A route that does not join its elements would show a flow that is not there, so it is made anew.
fn drop_strays(sheet: &mut Sheet) {
    let bounds: FxHashMap<&str, Rect> = sheet.shapes.iter().map(|shape| (&*shape.id, shape.bounds)).collect();
    sheet.edges.retain(|Edge { ends, route, .. }| {
        let [Some(from), Some(to)] = ends.each_ref().map(|end| bounds.get(end.as_str())) else { return true };
        let touches = |rect: &Rect, point: Point| rect.grown(SLACK).holds(Rect::around(point, [0; 2]));
        // Tools write the origin for a point that they do not know.
        touches(from, route[0]) && touches(to, route[route.len() - 1]) && !route.contains(&[0, 0])
    });
}

/// Some tools let an edge run to the middle of a shape, where its arrowhead would be hidden.
fn dock(sheet: &mut Sheet) {
    let solid = sheet.shapes.iter().filter(|shape| !shape.figure.is_frame());
    let bounds: FxHashMap<&str, Rect> = solid.map(|shape| (&*shape.id, shape.bounds)).collect();
    for edge in &mut sheet.edges {
        for end in &edge.ends {
            if let Some(&rect) = bounds.get(end.as_str()) {
                let depth = rect.size[0].min(rect.size[1]) / 3;
                let is_within = |point: Point, by: i64| rect.grown(-by).holds(Rect::around(point, [0; 2]));
                if let Some(outside) = edge.route.iter().position(|&point| !is_within(point, 0))
                    && is_within(edge.route[0], depth)
                {
                    edge.route[outside - 1] = border(rect, edge.route[outside - 1], edge.route[outside]);
                    edge.route.drain(..outside - 1);
                }
            }
            edge.route.reverse();
        }
    }
}

/// Where the line from a point inside a rectangle towards another leaves it.
fn border(rect: Rect, inside: Point, towards: Point) -> Point {
    let share = |axis: usize| {
        let side = if towards[axis] > inside[axis] { rect.far(axis) } else { rect.corner[axis] };
        ((side - inside[axis]) as f64 / (towards[axis] - inside[axis]) as f64).abs()
    };
    let share = share(0).min(share(1)).min(1.0);
    [0, 1].map(|axis| inside[axis] + ((towards[axis] - inside[axis]) as f64 * share) as i64)
}

/// Adds the edges between the sheet's shapes that have no route yet.
fn connect(sheet: &mut Sheet, touching: &HashMap<&str, Vec<&Edge>>) {
    let shapes: FxHashMap<&str, &Shape> = sheet.shapes.iter().map(|shape| (&*shape.id, shape)).collect();
    let routed: FxHashSet<&str> = sheet.edges.iter().map(|edge| &*edge.id).collect();
    let leaving = sheet.shapes.iter().filter_map(|shape| touching.get(&*shape.id)).flatten();
    let missing =
        leaving.filter(|edge| !routed.contains(&*edge.id) && shapes.contains_key(&*edge.ends[1])).collect_vec();
    if missing.is_empty() {
        return;
    }
    let mut obstacles = Obstacles {
        shapes: sheet.shapes.iter().filter(|shape| !shape.figure.is_frame()).map(|shape| shape.bounds).collect(),
        routes: sheet.edges.iter().map(|edge| edge.route.clone()).collect(),
    };
    for (count, edge) in missing.into_iter().enumerate() {
        let [source, target] = edge.ends.each_ref().map(|end| shapes[end.as_str()]);
        let (from, to) = (facing(source, target), facing(target, source));
        let is_straight = matches!(edge.stroke, Stroke::Association(_)) || count >= MOST_ROUTED;
        let mut route = if is_straight { Vec::new() } else { obstacles.route(from, to) };
        if route.len() < 2 {
            route = vec![border(from, from.centre(), to.centre()), border(to, to.centre(), from.centre())];
        }
        obstacles.routes.extend((!is_straight).then(|| route.clone()));
        sheet.edges.push(edge.along(route));
    }
}

/// Of a pool, only the spot on its border that is nearest to the other end.
fn facing(shape: &Shape, other: &Shape) -> Rect {
    let (own, centre) = (shape.bounds, other.bounds.centre());
    match shape.figure {
        Figure::Pool { .. } => {
            Rect::around([0, 1].map(|axis| centre[axis].clamp(own.corner[axis], own.far(axis))), [4 * GAP, 2])
        }
        _ => own,
    }
}
