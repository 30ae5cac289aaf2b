//! One picture, as shapes and edges with their places.

use std::sync::Arc;

use serde::Serialize;

use crate::bpmn::{Gateway, Position, Trigger};
use crate::geometry::{Point, Rect};

#[derive(Default)]
pub struct Sheet {
    pub title: String,
    pub file: Arc<str>,
    /// The id of the subprocess or process that it opens up.
    pub subject: String,
    /// The file has no layout for it.
    pub is_arranged: bool,
    pub(super) shapes: Vec<Shape>,
    pub(super) edges: Vec<Edge>,
    /// Only for a use case.
    pub text: Vec<Passage>,
}

/// One line of a use case.
#[derive(Clone, Serialize)]
pub struct Passage {
    /// `actors`, `preconditions`, `trigger`, `main-flow`, `alternatives` or `postconditions`.
    pub section: &'static str,
    pub element: String,
    pub line: u32,
    pub number: String,
    pub text: String,
    pub depth: usize,
}

pub(super) struct Shape {
    /// What findings call it.
    pub id: String,
    pub label: String,
    pub figure: Figure,
    pub bounds: Rect,
    pub label_bounds: Option<Rect>,
    /// Its line in the file, where its id alone may not tell it from others.
    pub line: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Edge {
    pub id: String,
    pub label: String,
    pub stroke: Stroke,
    pub ends: [String; 2],
    pub route: Vec<Point>,
    pub label_bounds: Option<Rect>,
}

#[derive(Clone)]
pub(super) enum Figure {
    /// A pool without content has its name in the middle.
    Pool {
        is_upright: bool,
        is_open: bool,
        is_multiple: bool,
    },
    Lane {
        is_upright: bool,
    },
    Activity(Activity),
    Event {
        position: Position,
        sign: Option<Sign>,
        interrupts: bool,
    },
    Gateway {
        kind: Gateway,
        instantiates: bool,
    },
    /// `symbol` is the arrow of an input or output.
    Data {
        symbol: Option<&'static str>,
        is_multiple: bool,
    },
    Store,
    Message,
    Annotation,
    Group,
    /// A step of a use case, with its number.
    Step(String),
    /// What makes a use case take an alternative flow, with that flow's label.
    Condition(String),
    /// A precondition or postcondition.
    State,
}

#[derive(Clone)]
pub(super) struct Activity {
    pub border: Border,
    /// The symbol in its corner.
    pub symbol: Option<&'static str>,
    /// The symbols along its lower side.
    pub markers: Vec<&'static str>,
    /// Other shapes are drawn inside it.
    pub is_open: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Border {
    Plain,
    Call,
    Transaction,
    EventSubprocess,
}

/// What stands in an event's circle.
#[derive(Clone, Copy)]
pub(super) enum Sign {
    One(Trigger),
    AnyOf,
    AllOf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stroke {
    Sequence,
    Conditional,
    Default,
    Message,
    /// With an arrowhead at neither, one or both of its ends.
    Association([bool; 2]),
    /// A way through a use case that its text leaves open.
    Assumed,
}

impl Figure {
    /// Frames are drawn first, and other shapes and routes may lie inside them.
    pub fn is_frame(&self) -> bool {
        matches!(
            self,
            Self::Pool { .. } | Self::Lane { .. } | Self::Group | Self::Activity(Activity { is_open: true, .. })
        )
    }
}

impl Shape {
    pub fn new(id: &str, label: &str, figure: Figure, bounds: Rect) -> Self {
        Self { id: id.to_owned(), label: label.to_owned(), figure, bounds, label_bounds: None, line: None }
    }
}

impl Edge {
    pub fn along(&self, route: Vec<Point>) -> Self {
        Self { route, ..self.clone() }
    }
}
