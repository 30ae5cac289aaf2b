//! Gives the elements of an edit their place in each diagram that shows them.
//!
//! What is drawn stays where it is, unless there is no free spot. Then all to the right of the spot moves over.

use itertools::Itertools;
use roxmltree::Node;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::{End, NewKind};
use super::markup::{self, Splices, children, unprefixed};
use super::write::Writer;
use crate::bpmn::Gateway;
use crate::geometry::{GAP, Obstacles, Point, Rect, coordinate, middle};

/// Their namespace, for a diagram that has none yet.
const WAYPOINTS: &str = "http://www.omg.org/spec/DD/20100524/DI";

struct Plane<'a> {
    writer: &'a Writer<'a>,
    tag: Node<'a, 'a>,
    /// The shapes and edges, by the id of what they show.
    drawn: FxHashMap<&'a str, Node<'a, 'a>>,
    /// Each `[x, by]` moves over what lies to the right of `x`.
    cuts: Vec<[i64; 2]>,
    placed: Vec<Rect>,
}

pub fn draw<'a>(writer: &'a Writer<'a>, splices: &mut Splices) {
    for tag in writer.sheet.xml.descendants().filter(|tag| tag.tag_name().name() == "BPMNPlane") {
        let drawn = tag.children().filter_map(|child| Some((shown_by(child)?, child))).collect();
        let mut plane = Plane { writer, tag, drawn, cuts: Vec::new(), placed: Vec::new() };
        for &(node, kind) in &writer.edit.retyped {
            let shape = plane.drawn.get(writer.id(End::Old(node))).filter(|_| kind == Gateway::Exclusive);
            shape.into_iter().for_each(|&shape| splices.set(shape, "isMarkerVisible", "true"));
        }
        if (0..writer.edit.nodes.len()).all(|at| plane.place(at).is_some()) {
            plane.write_shapes(splices);
            let rerouted = plane.write_routes(splices);
            plane.write_shifts(splices, &rerouted);
        }
    }
}

impl<'a> Plane<'a> {
    fn shifted(&self, x: i64) -> i64 {
        self.cuts.iter().fold(x, |x, [cut, by]| if x > *cut { x + by } else { x })
    }

    /// Where `Bounds` end up. A pool, lane or open subprocess grows instead of moving as a whole.
    fn rect(&self, bounds: Node<'_, '_>) -> Option<Rect> {
        let old = Rect { corner: point(bounds, ["x", "y"])?, size: point(bounds, ["width", "height"])? };
        let (centre, [_, y]) = (old.centre()[0], old.corner);
        Some(if self.is_container(bounds.parent()?) {
            let [left, right] = [old.corner[0], old.far(0)].map(|x| self.shifted(x));
            Rect { corner: [left, y], size: [right - left, old.size[1]] }
        } else {
            Rect { corner: [old.corner[0] + self.shifted(centre) - centre, y], ..old }
        })
    }

    fn is_container(&self, shape: Node<'_, '_>) -> bool {
        shape.attribute("isExpanded") == Some("true")
            || shown_by(shape).is_some_and(|id| self.writer.sheet.frames.contains(id))
    }

    fn shape(&self, end: End) -> Option<Rect> {
        match end {
            End::Old(_) => self.rect(children(*self.drawn.get(self.writer.id(end))?, "Bounds").next()?),
            End::New(at) => self.placed.get(at).copied(),
        }
    }

    fn shapes(&self, containers: bool) -> impl Iterator<Item = Rect> {
        let shapes = children(self.tag, "BPMNShape").filter(move |&shape| self.is_container(shape) == containers);
        shapes.filter_map(|shape| self.rect(children(shape, "Bounds").next()?))
    }

    fn route(&self, edge: Node<'_, '_>) -> Vec<Point> {
        children(edge, "waypoint").filter_map(|it| point(it, ["x", "y"])).map(|[x, y]| [self.shifted(x), y]).collect()
    }

    /// All but the flows of the edit. `inside` is a shape whose surroundings do not count.
    fn obstacles(&self, inside: Rect) -> Obstacles {
        let changed: FxHashSet<_> = self.writer.flows().map(|(id, _)| id).collect();
        let edges =
            children(self.tag, "BPMNEdge").filter(|&edge| shown_by(edge).is_none_or(|id| !changed.contains(id)));
        let nodes = self.writer.sheet.document.nodes.iter().filter(|node| !node.children.is_empty());
        let subprocesses =
            nodes.filter_map(|node| self.rect(children(*self.drawn.get(&*node.element.id)?, "Bounds").next()?));
        let beside = subprocesses.filter(|&subprocess| subprocess == inside || !subprocess.holds(inside));
        Obstacles {
            shapes: self.shapes(false).chain(beside).chain(self.placed.iter().copied()).collect(),
            routes: edges.map(|edge| self.route(edge)).collect(),
        }
    }

    /// `None` if this diagram does not show the part that changes.
    fn place(&mut self, at: usize) -> Option<()> {
        let node = &self.writer.edit.nodes[at];
        let size = match node.kind {
            NewKind::Task(_) => [100, 80],
            NewKind::Gateway(_) => [50, 50],
            NewKind::End => [36, 36],
        };
        let spot = |plane: &Self, centre: Point| {
            let beside = plane.shape(End::Old(node.beside))?;
            let rooms =
                plane.shapes(true).filter(|&room| room != beside && room.holds(Rect::around(beside.centre(), [0; 2])));
            plane
                .obstacles(beside)
                .spot(Rect::around(centre, size), rooms.min_by_key(|room| room.size[0] * room.size[1]))
        };
        let [x, y] = self.wanted(at, size)?;
        let found = spot(self, [x, y]).unwrap_or_else(|| {
            let beside = self.shape(End::Old(node.beside)).map_or([x, y], Rect::centre);
            let wanted = self.make_room(Rect::around([x, beside[1]], size));
            spot(self, wanted.centre()).unwrap_or(wanted)
        });
        self.placed.push(found);
        Some(())
    }

    /// Moves over all that lies to the right of a shape's middle. Returns where the shape then fits.
    fn make_room(&mut self, wanted: Rect) -> Rect {
        let x = wanted.centre()[0];
        let in_row = |it: &Rect| it.corner[1] < wanted.far(1) + GAP && wanted.corner[1] < it.far(1) + GAP;
        let row = self.shapes(false).chain(self.placed.iter().copied()).filter(in_row);
        let (staying, moving): (Vec<_>, Vec<_>) = row.partition(|it| it.centre()[0] <= x);
        let left = staying.iter().map(|it| it.far(0)).fold(x - GAP, i64::max) + 2 * GAP;
        let right = moving.iter().map(|it| it.corner[0]).fold(x + GAP, i64::min);
        let by = left + wanted.size[0] + 2 * GAP - right;
        self.cuts.push([x, by]);
        self.placed.iter_mut().filter(|it| it.centre()[0] > x).for_each(|it| it.corner[0] += by);
        Rect { corner: [left, wanted.corner[1]], ..wanted }
    }

    /// On the flow that the node interrupts, or else next to its only neighbour on one side.
    fn wanted(&self, at: usize, size: Point) -> Option<Point> {
        let neighbours = |side: usize| {
            self.writer
                .flows()
                .filter(|(_, ends)| ends[1 - side] == End::New(at))
                .map(|(id, ends)| (id, ends[side]))
                .collect_vec()
        };
        let (before, after) = (neighbours(0), neighbours(1));
        let next_to = |end: End, sign: i64| {
            let other = self.shape(end)?;
            Some([other.centre()[0] + sign * ((other.size[0] + size[0]) / 2 + GAP), other.centre()[1]])
        };
        let wanted = match (&before[..], &after[..]) {
            ([(flow, _)], [_]) if self.drawn.contains_key(flow) => middle(&self.route(self.drawn[flow])),
            ([(_, source)], _) => next_to(*source, 1),
            (_, [(_, target)]) => next_to(*target, -1),
            _ => None,
        };
        let beside = End::Old(self.writer.edit.nodes[at].beside);
        self.shape(beside).and(wanted.or_else(|| next_to(beside, 1)))
    }

    fn write_shapes(&self, splices: &mut Splices) -> Option<()> {
        for (at, (node, rect)) in self.writer.edit.nodes.iter().zip(&self.placed).enumerate() {
            let (like, id) = (self.drawn[self.writer.id(End::Old(node.beside))], self.writer.id(End::New(at)));
            let [x, y, width, height] =
                [rect.corner[0], rect.corner[1], rect.size[0], rect.size[1]].map(|it| it.to_string());
            let bounds = [("x", &*x), ("y", &y), ("width", &width), ("height", &height)];
            let bounds = markup::element(children(like, "Bounds").next()?, "Bounds", &bounds, &[]);
            let own_id = format!("{id}_di");
            let mut attributes = vec![("id", &*own_id), ("bpmnElement", id)];
            attributes.extend(
                matches!(node.kind, NewKind::Gateway(Gateway::Exclusive)).then_some(("isMarkerVisible", "true")),
            );
            splices.insert_after(like, &markup::element(like, "BPMNShape", &attributes, &[bounds]));
        }
        Some(())
    }

    /// Returns the edges that were drawn anew.
    fn write_routes(&self, splices: &mut Splices) -> Vec<Node<'a, 'a>> {
        let (mut routes, mut rerouted) = (Vec::new(), Vec::new());
        let mut write = |id: &str, [source, target]: [End; 2]| {
            let own = self.drawn.get(id).copied();
            let like =
                own.or_else(|| ["BPMNEdge", "BPMNShape"].iter().find_map(|it| children(self.tag, it).next_back()))?;
            let (first, last) = (children(like, "waypoint").next(), children(like, "waypoint").next_back());
            let mut obstacles = self.obstacles(self.shape(source)?);
            obstacles.routes.extend(routes.iter().cloned());
            let route = obstacles.route(self.shape(source)?, self.shape(target)?);
            let waypoint = |[x, y]: &Point| match first {
                Some(first) => markup::element(first, "waypoint", &[("x", &x.to_string()), ("y", &y.to_string())], &[]),
                None => format!(r#"<waypoint xmlns="{WAYPOINTS}" x="{x}" y="{y}"/>"#),
            };
            let waypoints = route.iter().map(waypoint).collect_vec();
            if own.is_some() {
                let (first, last) = first.zip(last)?;
                splices.replace(first.range().start..last.range().end, waypoints.join(markup::lead(first)));
                ["sourceElement", "targetElement"].into_iter().for_each(|end| splices.unset(like, end));
                // Without a position of its own, a label follows its edge.
                children(like, "BPMNLabel")
                    .flat_map(|label| children(label, "Bounds"))
                    .for_each(|it| splices.remove(it));
                rerouted.push(like);
            } else {
                let attributes = [("id", &*format!("{id}_di")), ("bpmnElement", id)];
                splices.insert_after(like, &markup::element(like, "BPMNEdge", &attributes, &waypoints));
            }
            routes.push(route);
            Some(())
        };
        for (id, ends) in self.writer.flows() {
            write(id, ends);
        }
        rerouted
    }

    fn write_shifts(&self, splices: &mut Splices, rerouted: &[Node<'_, '_>]) {
        let kept = self.tag.children().filter(|drawn| !self.cuts.is_empty() && !rerouted.contains(drawn));
        for tag in kept.flat_map(|drawn| drawn.descendants()) {
            let Some([x, _]) = point(tag, ["x", "y"]) else { continue };
            let rect = self.rect(tag);
            let width = rect.zip(point(tag, ["width", "height"])).map(|(new, old)| ("width", old[0], new.size[0]));
            let changes = [("x", x, rect.map_or(self.shifted(x), |rect| rect.corner[0]))].into_iter().chain(width);
            changes
                .filter(|(_, old, new)| old != new)
                .for_each(|(name, _, new)| splices.set(tag, name, &new.to_string()));
        }
    }
}

fn shown_by<'a>(drawn: Node<'a, '_>) -> Option<&'a str> {
    drawn.attribute("bpmnElement").map(unprefixed)
}

fn point(tag: Node<'_, '_>, names: [&str; 2]) -> Option<Point> {
    Some([coordinate(tag.attribute(names[0])?)?, coordinate(tag.attribute(names[1])?)?])
}
