//! Makes up a layout for BPMN that has none. Each subprocess is collapsed, and gets a sheet of its own.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cast::Cast;
use super::grid::{self, Layout, Link};
use super::sheet::{Figure, Shape, Sheet, Stroke};
use crate::bpmn::interchange::Mark;
use crate::bpmn::{Node, NodeId, NodeKind, Participant};
use crate::geometry::{Obstacles, Point, Rect};

const EVENT: i64 = 36;
const GAP: Point = [64, 76];
/// The strip that holds the name of a pool or lane.
pub const HEADER: i64 = 30;
/// Left free above a flow for its data and annotations.
const HEADROOM: i64 = 104;
const EMPTY_POOL: i64 = 60;
const BETWEEN_POOLS: i64 = 50;
/// Finding a free spot looks at the whole sheet. Past this many, data and annotations stand above their node.
const MOST_SOUGHT: usize = 200;

/// The processes one above the other, with the pools that hold none.
pub fn processes(cast: &Cast<'_>, indices: &[usize]) -> Sheet {
    let document = cast.document;
    let is_empty = |pool: &&Participant| pool.process.is_none_or(|at| document.processes[at].children.is_empty());
    let first = &document.processes[indices[0]].element;
    let title = if indices.len() == 1 { first.label.clone() } else { String::new() };
    let mut sheet = Sheet { title, subject: first.id.clone(), is_arranged: true, ..Sheet::default() };
    let mut top = 0;
    let add_pool = |sheet: &mut Sheet, pool: &Participant, top: i64, height: i64| {
        let figure = Figure::Pool { is_upright: false, is_open: !is_empty(&pool), is_multiple: pool.is_multi_instance };
        let bounds = Rect { corner: [-2 * HEADER, top], size: [0, height] };
        sheet.shapes.push(Shape::new(&pool.element.id, &pool.element.label, figure, bounds));
    };
    for pool in document.participants.iter().filter(is_empty) {
        add_pool(&mut sheet, pool, top, EMPTY_POOL);
        top += EMPTY_POOL + BETWEEN_POOLS;
    }
    let mut right = 0;
    for process in indices.iter().map(|&at| &document.processes[at]) {
        let [length, height] = scope(cast, &process.children, top, &mut sheet);
        process.participant.iter().for_each(|&at| add_pool(&mut sheet, &document.participants[at], top, height));
        (top, right) = (top + height + BETWEEN_POOLS, right.max(length));
    }
    for frame in sheet.shapes.iter_mut().filter(|shape| shape.figure.is_frame()) {
        frame.bounds.size[0] = right - frame.bounds.corner[0];
    }
    add_attachments(cast, &mut sheet);
    sheet
}

pub fn subprocess(cast: &Cast<'_>, node: &Node) -> Sheet {
    let (title, subject) = (node.element.title().to_owned(), node.element.id.clone());
    let mut sheet = Sheet { title, subject, is_arranged: true, ..Sheet::default() };
    scope(cast, &node.children, 0, &mut sheet);
    sheet.shapes.retain(|shape| !shape.figure.is_frame());
    add_attachments(cast, &mut sheet);
    sheet
}

fn size(node: &Node) -> Point {
    match node.kind {
        NodeKind::Activity(_) => [110.max((EVENT + 4) * node.boundaries.len() as i64), 80],
        NodeKind::Event(_) => [EVENT; 2],
        NodeKind::Gateway(_) => [50; 2],
    }
}

/// Adds the nodes of one process or subprocess with their lanes, and returns the room that they take.
fn scope(cast: &Cast<'_>, children: &[NodeId], top: i64, sheet: &mut Sheet) -> Point {
    let document = cast.document;
    let members: FxHashSet<NodeId> = children.iter().copied().collect();
    let is_attached = |id: NodeId| {
        document[id]
            .event()
            .and_then(|it| it.host)
            .is_some_and(|host| members.contains(&host) && document[host].activity().is_some())
    };
    let placed = children.iter().copied().filter(|&id| !is_attached(id)).collect_vec();
    let lanes = placed.iter().map(|&id| document[id].lane.as_deref()).unique().collect_vec();
    let nodes = placed.iter().map(|&id| grid::Node {
        size: size(&document[id]),
        band: lanes.iter().position(|lane| *lane == document[id].lane.as_deref()).unwrap_or_default(),
        is_junction: document[id].gateway().is_some(),
        stagger: 0,
    });

    // Each node, with the place on the grid that carries it, and for a boundary event where on that it sits.
    let mut seats: Vec<(NodeId, usize, Option<Point>)> = Vec::new();
    for (at, &id) in placed.iter().enumerate() {
        let [width, height] = size(&document[id]);
        let boundaries = document[id].boundaries.iter().filter(|&&boundary| is_attached(boundary)).enumerate();
        seats.push((id, at, None));
        seats.extend(
            boundaries.map(|(nth, &it)| (it, at, Some([width / 2 - 20 - (EVENT + 4) * nth as i64, height / 2]))),
        );
    }
    let carriers: FxHashMap<NodeId, usize> = seats.iter().map(|&(id, at, _)| (id, at)).collect();
    let (mut links, mut flows) = (Vec::new(), Vec::new());
    for &(id, at, seat) in &seats {
        let by_flow = document[id].outgoing.iter().filter_map(|&flow| Some((document[flow].target?, Some(flow))));
        for (target, flow) in by_flow.chain(document[id].jumps.iter().map(|&target| (target, None))) {
            let Some(&target) = carriers.get(&target) else { continue };
            links.push(Link { ends: [at, target], outlet: seat.map(|[x, y]| [x, y + EVENT / 2]) });
            flows.push(flow);
        }
    }

    let Layout { bounds, routes, mut bands, length } = grid::lay_out(&nodes.collect_vec(), &links, lanes.len(), GAP);
    let has_data = children.iter().any(|&id| cast.associated.contains(&*document[id].element.id));
    let headroom = if has_data { HEADROOM } else { 0 };
    bands.iter_mut().skip(1).for_each(|end| *end += headroom);
    let moved = |[x, y]: Point| [x, y + top + headroom];
    for (id, at, seat) in seats {
        let (node, [x, y], [right, down]) = (&document[id], moved(bounds[at].centre()), seat.unwrap_or_default());
        let figure = cast.node(node, &Mark::default(), || false);
        let bounds = Rect::around([x + right, y + down], size(node));
        sheet.shapes.push(Shape::new(&node.element.id, &node.element.label, figure, bounds));
    }
    let routed = flows.into_iter().zip(routes).filter_map(|(flow, route)| Some((flow?, route)));
    sheet.edges.extend(routed.map(|(flow, route)| cast.edges[flow.0].along(route.into_iter().map(moved).collect())));
    for (lane, (start, end)) in lanes.iter().zip(bands.iter().tuple_windows()).filter(|_| lanes != [None]) {
        let bounds = Rect { corner: [-HEADER, top + start], size: [0, end - start] };
        sheet.shapes.push(Shape::new("", lane.unwrap_or_default(), Figure::Lane { is_upright: false }, bounds));
    }
    [length, bands.last().copied().unwrap_or_default()]
}

/// Puts data and annotations near the first node that they are associated with.
fn add_attachments(cast: &Cast<'_>, sheet: &mut Sheet) {
    let solid = || sheet.shapes.iter().filter(|shape| !shape.figure.is_frame());
    let nodes: FxHashMap<&str, Rect> = solid().map(|shape| (&*shape.id, shape.bounds)).collect();
    let mut obstacles = Obstacles {
        shapes: solid().map(|shape| shape.bounds).collect(),
        routes: sheet.edges.iter().map(|edge| edge.route.clone()).collect(),
    };
    let associations = cast.edges.iter().filter(|edge| matches!(edge.stroke, Stroke::Association(_)));
    let pairs = associations.flat_map(|edge| [[&edge.ends[0], &edge.ends[1]], [&edge.ends[1], &edge.ends[0]]]);
    let wanted = pairs.filter_map(|[node, other]| Some((other, *nodes.get(node.as_str())?)));
    let wanted = wanted.filter(|(other, _)| !cast.nodes.contains_key(other.as_str())).unique_by(|pair| pair.0);
    let mut added = Vec::new();
    for (id, node) in wanted {
        let mark = Mark { element: id.clone(), ..Mark::default() };
        let Some(shape) = cast.shape(&mark, node, || false).filter(|shape| !shape.figure.is_frame()) else { continue };
        let size = match shape.figure {
            Figure::Annotation => [140, 50],
            Figure::Store => [50, 50],
            _ => [36, 50],
        };
        let above = Rect::around([node.centre()[0], node.corner[1] - 75], [size[0].max(80), 80]);
        let room = (added.len() < MOST_SOUGHT).then(|| obstacles.spot(above, None)).flatten().unwrap_or(above);
        obstacles.shapes.push(room);
        added.push(Shape { bounds: Rect::around([room.centre()[0], room.corner[1] + 25], size), ..shape });
    }
    sheet.shapes.append(&mut added);
}
