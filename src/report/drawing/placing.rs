//! Where each label stands: where the file puts it if that makes sense, and otherwise clear of the edges.

use std::collections::HashMap;
use std::fmt::{self, Formatter};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::arrange::HEADER;
use super::chart::NUMBER_STRIP;
use super::lettering::Lettering;
use super::sheet::{Edge, Figure, Shape, Sheet};
use crate::bpmn::Position;
use crate::geometry::{Point, Rect, middle, segments};

/// The width of a label that stands beside its element.
const OUTSIDE: i64 = 90;
/// A label further than this from its element has coordinates that mean something else.
const FURTHEST: i64 = 160;

pub struct Label {
    lettering: Lettering,
    centre: Point,
    manner: Manner,
}

#[derive(Clone, Copy)]
enum Manner {
    Centred,
    Left,
    Upright,
    /// On a white ground, since a line may pass beneath.
    Floating,
    Strong,
}

impl Label {
    fn within(text: &str, room: Rect, manner: Manner) -> Self {
        let [x, y] = room.centre();
        let size = if let Manner::Upright = manner { [room.size[1], room.size[0]] } else { room.size };
        let lettering = Lettering::fitted(text, size);
        let x = if let Manner::Left = manner { room.corner[0] + lettering.size()[0] / 2 } else { x };
        Self { lettering, centre: [x, y], manner }
    }

    /// As the file places it, if that is near `element`.
    fn as_given(text: &str, given: Option<Rect>, element: Rect) -> Option<Self> {
        let given = given.filter(|given| given.meets(element.grown(FURTHEST)))?;
        // Tools measure in other fonts, so a label that just fitted there gets some slack.
        let [width, height] = [given.size[0] + 6, given.size[1] + 12];
        let tight = Some(Lettering::small(text, [width, height])).filter(|it| !it.is_cramped());
        let lettering = tight.unwrap_or_else(|| Lettering::small(text, [width.max(OUTSIDE), height.max(56)]));
        Some(Self { lettering, centre: given.centre(), manner: Manner::Floating })
    }

    pub fn bounds(&self) -> Rect {
        let [width, height] = self.lettering.size();
        Rect::around(self.centre, if let Manner::Upright = self.manner { [height, width] } else { [width, height] })
    }

    pub fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let [x, y] = self.centre;
        match self.manner {
            Manner::Centred => self.lettering.write([x, y], "", out),
            Manner::Floating => self.lettering.write([x, y], " class='floating'", out),
            Manner::Strong => self.lettering.write([x, y], " class='strong'", out),
            Manner::Left => self.lettering.write([self.bounds().corner[0], y], " class='left'", out),
            Manner::Upright => self.lettering.write([x, y], &format!(" transform='rotate(-90 {x} {y})'"), out),
        }
    }
}

pub struct Labeller<'a> {
    /// The lines of the edges that meet each shape.
    lines: FxHashMap<&'a str, Vec<Rect>>,
    /// How many edges start at each point.
    outlets: HashMap<Point, usize>,
}

impl<'a> Labeller<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        let mut lines = FxHashMap::<_, Vec<_>>::default();
        for edge in &sheet.edges {
            edge.ends.iter().for_each(|end| lines.entry(end.as_str()).or_default().extend(segments(&edge.route)));
        }
        Self { lines, outlets: sheet.edges.iter().filter_map(|edge| edge.route.first().copied()).counts() }
    }

    pub fn of_shape(&self, shape: &Shape) -> Vec<Label> {
        let (bounds @ Rect { corner: [x, y], size: [width, height] }, text) = (shape.bounds, shape.label.as_str());
        let part = |left: i64, top: i64, size: Point| Rect { corner: [x + left, y + top], size };
        vec![match &shape.figure {
            Figure::Pool { is_open: false, is_upright: true, .. } => Label::within(text, bounds, Manner::Upright),
            Figure::Pool { is_open: false, .. } | Figure::State => {
                Label::within(text, bounds.grown(-6), Manner::Centred)
            }
            Figure::Pool { is_upright: true, .. } | Figure::Lane { is_upright: true } => {
                Label::within(text, part(0, 0, [width, HEADER]), Manner::Centred)
            }
            Figure::Pool { .. } | Figure::Lane { .. } => {
                Label::within(text, part(0, 2, [HEADER, height - 4]), Manner::Upright)
            }
            Figure::Activity(activity) if activity.is_open => {
                Label::within(text, part(10, 4, [width - 20, 18]), Manner::Left)
            }
            Figure::Activity(activity) => {
                let plain = Label::within(text, bounds.grown(-3), Manner::Centred);
                let top = if activity.symbol.is_some() { (height * 3 / 10).min(22) } else { 3 };
                let bottom = if activity.markers.is_empty() { 2 } else { 17 };
                let clear = part(3, top, [width - 6, height - top - bottom]);
                if clear.grown(1).holds(plain.bounds()) { plain } else { Label::within(text, clear, Manner::Centred) }
            }
            Figure::Annotation => Label::within(text, part(6, -6, [(width - 6).max(60), height + 12]), Manner::Left),
            Figure::Group => {
                Label::as_given(text, shape.label_bounds.filter(|given| given.size[1] < height / 2), bounds)
                    .unwrap_or_else(|| Label::within(text, part(6, 4, [width - 12, 18]), Manner::Centred))
            }
            Figure::Step(number) if number.is_empty() => Label::within(text, bounds.grown(-6), Manner::Centred),
            Figure::Step(number) | Figure::Condition(number) => {
                let words = part(NUMBER_STRIP + 6, 6, [width - NUMBER_STRIP - 14, height - 12]);
                let number = Label::within(number, part(5, 2, [NUMBER_STRIP - 8, height - 4]), Manner::Strong);
                return vec![number, Label::within(text, words, Manner::Left)];
            }
            Figure::Event { .. } | Figure::Gateway { .. } | Figure::Data { .. } | Figure::Store | Figure::Message => {
                let given = Label::as_given(text, shape.label_bounds, bounds);
                given
                    .filter(|label| !label.bounds().meets(bounds.grown(-width / 4)))
                    .unwrap_or_else(|| self.beside(shape))
            }
        }]
    }

    /// Below, above, or at a corner: the first that no edge of the shape runs through.
    fn beside(&self, shape: &Shape) -> Label {
        let (lettering, bounds) = (Lettering::small(&shape.label, [OUTSIDE + 10, 56]), shape.bounds);
        let ([width, height], [x, _]) = (lettering.size(), bounds.centre());
        let (below, above) = (bounds.far(1) + 4 + height / 2, bounds.corner[1] - 4 - height / 2);
        let (left, right) = (x - 6 - width / 2, x + 6 + width / 2);
        let mut spots = vec![[x, below], [x, above], [left, above], [left, below], [right, below], [right, above]];
        if matches!(shape.figure, Figure::Event { position: Position::Boundary, .. }) {
            spots = vec![[x, below], [right, below], [left, below], [x, above], [right, above]];
        }
        let lines = self.lines.get(shape.id.as_str()).map_or(&[][..], Vec::as_slice);
        let crossings =
            |spot: &Point| lines.iter().filter(|line| line.meets(Rect::around(*spot, [width, height]))).count();
        let centre = spots.into_iter().min_by_key(crossings).unwrap_or([x, below]);
        Label { lettering, centre, manner: Manner::Floating }
    }

    pub fn of_edge(&self, edge: &Edge) -> Option<Label> {
        let extent = segments(&edge.route).reduce(Rect::with).filter(|_| !edge.label.is_empty())?;
        Label::as_given(&edge.label, edge.label_bounds, extent).or_else(|| {
            let lettering = Lettering::small(&edge.label, [OUTSIDE, 42]);
            let [width, height] = lettering.size();
            let is_roomy = |(from, to): &(&Point, &Point)| from[1] == to[1] && (from[0] - to[0]).abs() > width;
            // Near its source, the label of a branch is read with the question that it answers.
            let is_shared = edge.route.len() > 2 && self.outlets.get(&edge.route[0]).is_some_and(|&count| count > 1);
            let centre = match edge.route.iter().tuple_windows().skip(usize::from(is_shared)).find(is_roomy) {
                Some((from, to)) => {
                    let ahead = (width / 2 + 8).min((to[0] - from[0]).abs() / 2);
                    [from[0] + (to[0] - from[0]).signum() * ahead, from[1] - 3 - height / 2]
                }
                None => {
                    let [x, y] = middle(&edge.route)?;
                    if extent.size[1] > extent.size[0] { [x + 5 + width / 2, y] } else { [x, y - 3 - height / 2] }
                }
            };
            Some(Label { lettering, centre, manner: Manner::Floating })
        })
    }
}
