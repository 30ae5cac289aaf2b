//! The outline and the symbols of each figure, as BPMN 2.0 prescribes them. The symbols are in `symbols.svg`.

use std::fmt::{self, Formatter};

use super::arrange::HEADER;
use super::chart::NUMBER_STRIP;
use super::sheet::{Activity, Border, Figure, Shape, Sign};
use crate::bpmn::{Gateway, Position, Trigger};
use crate::geometry::{Point, Rect};

const MARKER: i64 = 18;

/// The outline has the class `body`, by which a report highlights it.
pub fn shape(shape: &Shape, out: &mut Formatter<'_>) -> fmt::Result {
    let (bounds, [x, y], [width, height]) = (shape.bounds, shape.bounds.corner, shape.bounds.size);
    let ([middle, level], right, bottom) = (bounds.centre(), bounds.far(0), bounds.far(1));
    match &shape.figure {
        &Figure::Pool { is_upright, is_open, is_multiple } => {
            rectangle(bounds, 0, if is_open { "body hollow" } else { "body shut" }, out)?;
            match (is_open, is_upright) {
                (true, true) => write!(out, "<path d='M{x} {}H{right}'/>", y + HEADER)?,
                (true, false) => write!(out, "<path d='M{} {y}V{bottom}'/>", x + HEADER)?,
                (false, _) => {}
            }
            if is_multiple { symbol("parallel", [middle, bottom - 11], 1.0, out) } else { Ok(()) }
        }
        Figure::Lane { .. } => rectangle(bounds, 0, "body hollow thin", out),
        Figure::Group => rectangle(bounds, 10, "body hollow thin dash-dot", out),
        Figure::Activity(kind) => activity(kind, bounds, out),
        &Figure::Event { position, sign, interrupts } => event(position, sign, interrupts, bounds, out),
        &Figure::Gateway { kind, instantiates } => {
            write!(out, "<path class='body' d='M{middle} {y}L{right} {level} {middle} {bottom} {x} {level}Z'/>")?;
            let name = match kind {
                Gateway::Exclusive => "exclusive",
                Gateway::Parallel => "and",
                Gateway::Inclusive => "inclusive",
                Gateway::Complex => "complex",
                Gateway::EventBased { needs_all: true } => "all-events",
                Gateway::EventBased { .. } if instantiates => "first-event",
                Gateway::EventBased { .. } => "event-based",
            };
            symbol(name, bounds.centre(), width.min(height) as f64 / 50.0, out)
        }
        &Figure::Data { symbol: arrow, is_multiple } => {
            let fold = width.min(height) / 3;
            write!(out, "<path class='body thin' d='M{x} {y}H{}l{fold} {fold}V{bottom}H{x}Z'/>", right - fold)?;
            write!(out, "<path class='thin' d='M{} {y}v{fold}h{fold}'/>", right - fold)?;
            arrow.iter().try_for_each(|name| symbol(name, [x + 11, y + 11], 1.0, out))?;
            if is_multiple { symbol("parallel", [middle, bottom - 9], 0.9, out) } else { Ok(()) }
        }
        Figure::Store => {
            let (depth, half) = (height / 7, width / 2);
            let arc = |by: i64, sweep: u8| format!("a{half} {depth} 0 0 {sweep} {by} 0");
            let (top, side) = (y + depth, height - 2 * depth);
            write!(out, "<path class='body thin' d='M{x} {top}{}v{side}{}Z'/>", arc(width, 1), arc(-width, 1))?;
            (0..3).try_for_each(|nth| {
                write!(out, "<path class='thin' d='M{x} {}{}'/>", top + nth * height / 11, arc(width, 0))
            })
        }
        Figure::Message => {
            rectangle(bounds, 0, "body thin", out)?;
            write!(out, "<path class='thin' d='M{x} {y}L{middle} {level} {right} {y}'/>")
        }
        Figure::Annotation => write!(out, "<path class='thin' d='M{} {y}H{x}V{bottom}h12'/>", x + 12),
        Figure::Step(number) => {
            rectangle(bounds, 6, "body", out)?;
            let rule = format!("<path class='thin' d='M{} {y}V{bottom}'/>", x + NUMBER_STRIP);
            out.write_str(if number.is_empty() { "" } else { &rule })
        }
        Figure::Condition(_) => {
            let (near, far) = (x + 10, right - 10);
            write!(
                out,
                "<path class='body shut' d='M{x} {level}L{near} {y}H{far}L{right} {level} {far} {bottom}H{near}Z'/>"
            )
        }
        Figure::State => rectangle(bounds, 16, "body shut thin", out),
    }
}

fn activity(kind: &Activity, bounds: Rect, out: &mut Formatter<'_>) -> fmt::Result {
    let class = match kind.border {
        Border::Call => "body thick",
        Border::EventSubprocess => "body dotted",
        Border::Plain | Border::Transaction => "body",
    };
    rectangle(bounds, 10, class, out)?;
    if kind.border == Border::Transaction && bounds.size.iter().all(|&length| length > 6) {
        rectangle(bounds.grown(-3), 8, "thin", out)?;
    }
    let scale = (bounds.size[1] as f64 / 70.0).min(1.0);
    let inset = (13.0 * scale) as i64 + 1;
    kind.symbol.iter().try_for_each(|name| symbol(name, bounds.corner.map(|side| side + inset), scale, out))?;
    let first = bounds.centre()[0] - (kind.markers.len() as i64 - 1) * MARKER / 2;
    let mut markers = kind.markers.iter().zip(0..);
    markers.try_for_each(|(name, nth)| symbol(name, [first + nth * MARKER, bounds.far(1) - 10], 1.0, out))
}

fn event(
    position: Position,
    sign: Option<Sign>,
    interrupts: bool,
    bounds: Rect,
    out: &mut Formatter<'_>,
) -> fmt::Result {
    let ([x, y], radius) = (bounds.centre(), bounds.size[0].min(bounds.size[1]) / 2);
    let dashes = if interrupts { "" } else { " dashed" };
    let weight = match position {
        Position::Start => "",
        Position::End => " thick",
        Position::Catch | Position::Boundary | Position::Throw => " thin",
    };
    write!(out, "<circle class='body{weight}{dashes}' cx='{x}' cy='{y}' r='{radius}'/>")?;
    if !matches!(position, Position::Start | Position::End) {
        write!(out, "<circle class='thin{dashes}' cx='{x}' cy='{y}' r='{}'/>", (radius - 3).max(0))?;
    }
    let name = match sign {
        None => return Ok(()),
        Some(Sign::AnyOf) => "multiple",
        Some(Sign::AllOf) => "all-of",
        Some(Sign::One(Trigger::Message)) => "message",
        Some(Sign::One(Trigger::Timer)) => "timer",
        Some(Sign::One(Trigger::Conditional)) => "conditional",
        Some(Sign::One(Trigger::Signal)) => "signal",
        Some(Sign::One(Trigger::Error)) => "error",
        Some(Sign::One(Trigger::Escalation)) => "escalation",
        Some(Sign::One(Trigger::Cancel)) => "cancel",
        Some(Sign::One(Trigger::Compensation)) => "compensation",
        Some(Sign::One(Trigger::Link)) => "link",
        Some(Sign::One(Trigger::Terminate)) => "terminate",
    };
    // What is thrown is filled in.
    let class = if matches!(position, Position::Throw | Position::End) { "thrown" } else { "caught" };
    write!(out, "<g class='{class}'>")?;
    symbol(if (name, class) == ("message", "thrown") { "send" } else { name }, [x, y], radius as f64 / 18.0, out)?;
    out.write_str("</g>")
}

fn rectangle(
    Rect { corner: [x, y], size: [width, height] }: Rect,
    rounding: i64,
    class: &str,
    out: &mut Formatter<'_>,
) -> fmt::Result {
    write!(out, "<rect class='{class}' x='{x}' y='{y}' width='{width}' height='{height}' rx='{rounding}'/>")
}

fn symbol(name: &str, [x, y]: Point, scale: f64, out: &mut Formatter<'_>) -> fmt::Result {
    if (scale - 1.0).abs() < 0.01 {
        write!(out, "<use href='#bpmn-{name}' x='{x}' y='{y}'/>")
    } else {
        write!(out, "<use href='#bpmn-{name}' transform='translate({x} {y})scale({scale:.2})'/>")
    }
}

/// A symbol at the end of a line, turned as the line runs from `before`.
pub fn tip(name: &str, before: Point, [x, y]: Point, out: &mut Formatter<'_>) -> fmt::Result {
    let angle = ((y - before[1]) as f64).atan2((x - before[0]) as f64).to_degrees().round() as i64;
    write!(out, "<use href='#bpmn-{name}' transform='translate({x} {y})rotate({angle})'/>")
}
