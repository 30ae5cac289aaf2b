//! Writes sheets as SVG, without any script.
//!
//! Each element is a group with its id in `data-id` and its place in `data-at`, so that a page can mark it.
//! Attributes stand in single quotes, which JSON need not escape.

use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter, from_fn};

use itertools::Itertools;

use super::lettering::Escaped;
use super::notation;
use super::placing::{Label, Labeller};
use super::sheet::{Edge, Figure, Shape, Sheet, Stroke};
use crate::bpmn::Position;
use crate::geometry::{Point, Rect, middle};

/// The rules for everything inside an element of the class `sheet`.
pub const STYLE: &str = include_str!("sheet.css");
/// A `<defs>` element that the sheets refer to.
pub const SYMBOLS: &str = include_str!("symbols.svg");

const NAMESPACE: &str = "http://www.w3.org/2000/svg";
const MARGIN: i64 = 24;
const CAPTION: i64 = 36;

impl Sheet {
    /// For a page that holds `STYLE` and `SYMBOLS`.
    pub fn svg(&self) -> String {
        let (content, Rect { corner: [x, y], size: [width, height] }) = self.render();
        format!("<svg xmlns='{NAMESPACE}' class='sheet' viewBox='{x} {y} {width} {height}'>{content}</svg>")
    }

    /// The markup, and the room that it needs.
    fn render(&self) -> (String, Rect) {
        let labeller = Labeller::new(self);
        let shapes = self.shapes.iter().map(|shape| (shape, labeller.of_shape(shape)));
        let shapes = shapes.sorted_by_key(|(shape, _)| depth(shape)).collect_vec();
        let edges = self.edges.iter().map(|edge| (edge, labeller.of_edge(edge))).collect_vec();
        let labels = shapes.iter().flat_map(|it| &it.1).chain(edges.iter().flat_map(|it| &it.1)).map(Label::bounds);
        let points = self.edges.iter().flat_map(|edge| &edge.route).map(|&point| Rect::around(point, [0; 2]));
        let extent = self.shapes.iter().map(|shape| shape.bounds).chain(labels).chain(points).reduce(Rect::with);
        let (frames, solids) = shapes.split_at(shapes.partition_point(|(shape, _)| shape.figure.is_frame()));
        let content = from_fn(|out| {
            frames.iter().try_for_each(|(shape, labels)| write_shape(shape, labels, out))?;
            edges.iter().try_for_each(|(edge, label)| write_edge(edge, label.as_ref(), out))?;
            solids.iter().try_for_each(|(shape, labels)| write_shape(shape, labels, out))
        });
        (content.to_string(), extent.unwrap_or(Rect::around([0; 2], [0; 2])).grown(MARGIN))
    }
}

/// One file with the sheets one above the other.
pub fn standalone(sheets: &[Sheet]) -> String {
    let (mut parts, mut size) = (Vec::new(), [2 * MARGIN, 0]);
    for sheet in sheets {
        if !sheet.title.is_empty() && (sheets.len() > 1 || !sheet.text.is_empty()) {
            size = [size[0].max(2 * MARGIN + 9 * sheet.title.chars().count() as i64), size[1] + CAPTION];
            parts.push(format!(
                "<text class='caption left' x='{MARGIN}' y='{}'>{}</text>",
                size[1],
                Escaped(&sheet.title)
            ));
        }
        let (content, Rect { corner: [x, y], size: [width, height] }) = sheet.render();
        parts.push(format!("<g transform='translate({} {})'>{content}</g>", -x, size[1] - y));
        size = [size[0].max(width), size[1] + height];
    }
    let ([width, height], title) = (size, Escaped(sheets.first().map_or("", |sheet| &sheet.file)));
    format!(
        "<svg xmlns='{NAMESPACE}' class='sheet' width='{width}' height='{height}' viewBox='0 0 {width} {height}'>\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n{SYMBOLS}\
         <rect width='100%' height='100%' fill='#fff' stroke='none'/>\n{}\n</svg>\n",
        parts.join("\n")
    )
}

/// What sorts later lies on top.
fn depth(shape: &Shape) -> impl Ord + use<> {
    let is_on_border = matches!(shape.figure, Figure::Event { position: Position::Boundary, .. });
    let area = if shape.figure.is_frame() { shape.bounds.size[0] * shape.bounds.size[1] } else { 0 };
    (!shape.figure.is_frame(), is_on_border, Reverse(area))
}

fn open_group(
    class: &str,
    id: &str,
    at: Rect,
    rest: impl Display,
    label: &str,
    out: &mut Formatter<'_>,
) -> fmt::Result {
    let Rect { corner: [x, y], size: [width, height] } = at;
    write!(out, "<g class='{class}' data-id='{}' data-at='{x} {y} {width} {height}'{rest}>", Escaped(id))?;
    if label.is_empty() { Ok(()) } else { write!(out, "<title>{}</title>", Escaped(label)) }
}

fn write_shape(shape: &Shape, labels: &[Label], out: &mut Formatter<'_>) -> fmt::Result {
    let class = match shape.figure {
        Figure::Pool { .. } => "shape frame pool",
        Figure::Lane { .. } | Figure::Group => "shape frame",
        Figure::Activity(_) if shape.figure.is_frame() => "shape frame node",
        Figure::Data { .. } | Figure::Store | Figure::Message | Figure::Annotation => "shape",
        _ => "shape node",
    };
    let line = shape.line.iter().format_with("", |line, write| write(&format_args!(" data-line='{line}'")));
    open_group(class, &shape.id, shape.bounds, line, &shape.label, out)?;
    notation::shape(shape, out)?;
    labels.iter().try_for_each(|label| label.write(out))?;
    out.write_str("</g>")
}

fn write_edge(edge: &Edge, label: Option<&Label>, out: &mut Formatter<'_>) -> fmt::Result {
    let ([first, second, ..], [.., before, last]) = (&edge.route[..], &edge.route[..]) else { return Ok(()) };
    let (class, dashes, tail, head) = match edge.stroke {
        Stroke::Sequence => ("edge", "", None, Some("arrow")),
        Stroke::Assumed => ("edge", " dashed", None, Some("arrow")),
        Stroke::Conditional => ("edge", "", Some("condition"), Some("arrow")),
        Stroke::Default => ("edge", "", Some("default"), Some("arrow")),
        Stroke::Message => ("edge message", " thin dashed", Some("origin"), Some("hollow-arrow")),
        Stroke::Association([back, on]) => {
            ("association", " dotted", back.then_some("open-arrow"), on.then_some("open-arrow"))
        }
    };
    let ends = format_args!(" data-from='{}' data-to='{}'", Escaped(&edge.ends[0]), Escaped(&edge.ends[1]));
    open_group(class, &edge.id, Rect::around(middle(&edge.route).unwrap_or(*first), [0; 2]), ends, &edge.label, out)?;
    let points = edge.route.iter().format_with(" ", |[x, y]: &Point, write| write(&format_args!("{x} {y}")));
    write!(out, "<path class='line{dashes}' d='M{points}'/>")?;
    tail.iter().try_for_each(|name| notation::tip(name, *second, *first, out))?;
    head.iter().try_for_each(|name| notation::tip(name, *before, *last, out))?;
    label.iter().try_for_each(|label| label.write(out))?;
    out.write_str("</g>")
}
