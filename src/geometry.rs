//! Free spots for shapes, and routes between them.

use itertools::{Itertools, iproduct};

/// Coordinates in whole pixels, with `y` growing downwards.
pub type Point = [i64; 2];

/// Coordinates beyond this are taken for nonsense, which keeps the arithmetic in range.
const FURTHEST: f64 = 1e8;
/// The least distance between two shapes.
pub const GAP: i64 = 20;
/// How far a shape may stand from where it belongs.
const REACH: i64 = 150;
const GRID: usize = 10;
/// A route would rather be this much longer than cross a shape, run along another route, or bend.
const CROSSING: i64 = 5000;
const OVERLAP: i64 = 300;
const BEND: i64 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub corner: Point,
    pub size: Point,
}

impl Rect {
    pub fn around(centre: Point, size: Point) -> Self {
        Self { corner: [0, 1].map(|axis| centre[axis] - size[axis] / 2), size }
    }

    pub fn spanning(one: Point, other: Point) -> Self {
        Self {
            corner: [0, 1].map(|axis| one[axis].min(other[axis])),
            size: [0, 1].map(|axis| (one[axis] - other[axis]).abs()),
        }
    }

    pub fn centre(self) -> Point {
        [0, 1].map(|axis| self.corner[axis] + self.size[axis] / 2)
    }

    pub fn far(self, axis: usize) -> i64 {
        self.corner[axis] + self.size[axis]
    }

    pub fn holds(self, other: Self) -> bool {
        (0..2).all(|axis| self.corner[axis] <= other.corner[axis] && other.far(axis) <= self.far(axis))
    }

    /// The smallest rectangle that holds both.
    pub fn with(self, other: Self) -> Self {
        let near = [0, 1].map(|axis| self.corner[axis].min(other.corner[axis]));
        Self::spanning(near, [0, 1].map(|axis| self.far(axis).max(other.far(axis))))
    }

    pub fn grown(self, by: i64) -> Self {
        Self { corner: self.corner.map(|start| start - by), size: self.size.map(|length| length + 2 * by) }
    }

    pub fn meets(self, other: Self) -> bool {
        (0..2).all(|axis| self.corner[axis] < other.far(axis) && other.corner[axis] < self.far(axis))
    }

    /// Whether a route that starts on the border does not run along it.
    fn is_left_squarely<'p>(self, route: impl Iterator<Item = &'p Point>) -> bool {
        let Some((start, next)) = { route }.next_tuple() else { return false };
        (0..2).any(|axis| start[axis] == next[axis] && start[axis] == self.centre()[axis])
    }

    /// The middle of each side, and a point just outside it.
    fn ports(self) -> impl Iterator<Item = [Point; 2]> {
        iproduct!(0..2, [1, -1]).map(move |(axis, sign)| {
            let mut port = [self.centre(); 2];
            port[0][axis] = if sign > 0 { self.far(axis) } else { self.corner[axis] };
            port[1][axis] = port[0][axis] + sign * GAP;
            port
        })
    }
}

/// What a new shape or route should keep clear of.
pub struct Obstacles {
    pub shapes: Vec<Rect>,
    pub routes: Vec<Vec<Point>>,
}

impl Obstacles {
    /// The free spot nearest to `wanted`.
    pub fn spot(&self, wanted: Rect, room: Option<Rect>) -> Option<Rect> {
        let is_near = |other: &Rect| other.meets(wanted.grown(REACH + GAP));
        let shapes = self.shapes.iter().copied().filter(is_near).collect_vec();
        let lines = self.routes.iter().flat_map(|route| segments(route)).filter(is_near).collect_vec();
        let offsets = || (-REACH..=REACH).step_by(GRID);
        let nearest = iproduct!(offsets(), offsets()).sorted_by_key(|(x, y)| (x * x + y * y, -y));
        nearest.map(|(x, y)| Rect { corner: [wanted.corner[0] + x, wanted.corner[1] + y], ..wanted }).find(|spot| {
            let halo = spot.grown(GAP / 2);
            room.is_none_or(|room| room.holds(halo))
                && !shapes.iter().any(|shape| shape.meets(spot.grown(GAP)))
                && !lines.iter().any(|line| line.meets(halo))
        })
    }

    /// The plainest route of horizontal and vertical lines.
    pub fn route(&self, from: Rect, to: Rect) -> Vec<Point> {
        let span = Rect::spanning(from.centre(), to.centre());
        let is_near = |other: &Rect| other.meets(span.grown(2 * REACH));
        let shapes = self.shapes.iter().copied().filter(is_near).collect_vec();
        let lines = self.routes.iter().flat_map(|route| segments(route)).filter(is_near).collect_vec();
        let routes =
            iproduct!(from.ports(), to.ports().collect_vec(), 0..2).flat_map(|([start, out], [end, into], axis)| {
                let around = [span.corner[axis] - REACH / 2, span.far(axis) + REACH / 2];
                [(out[axis] + into[axis]) / 2, out[axis], into[axis]].into_iter().chain(around).map(move |channel| {
                    let [mut first, mut second] = [out, into];
                    (first[axis], second[axis]) = (channel, channel);
                    straightened(&[start, out, first, second, into, end])
                })
            });
        let cost = |route: &Vec<Point>| {
            let cost_of = |line: Rect| {
                let crossed = shapes.iter().filter(|shape| shape.grown(-1).meets(line)).count() as i64;
                let runs_along = |other: &&Rect| {
                    (0..2).any(|axis| line.size[axis] + other.size[axis] == 0) && other.grown(1).meets(line)
                };
                line.size[0]
                    + line.size[1]
                    + BEND
                    + CROSSING * crossed
                    + OVERLAP * lines.iter().filter(runs_along).count() as i64
            };
            segments(route).map(cost_of).sum::<i64>()
        };
        routes
            .filter(|route| from.is_left_squarely(route.iter()) && to.is_left_squarely(route.iter().rev()))
            .min_by_key(cost)
            .unwrap_or_default()
    }
}

/// A number as diagrams write it.
pub fn coordinate(written: &str) -> Option<i64> {
    written.trim().parse::<f64>().ok().filter(|number| number.abs() < FURTHEST).map(|number| number.round() as i64)
}

/// The middle of the longest line of a route.
pub fn middle(route: &[Point]) -> Option<Point> {
    segments(route).max_by_key(|line| line.size[0] + line.size[1]).map(Rect::centre)
}

pub fn segments(route: &[Point]) -> impl Iterator<Item = Rect> {
    route.windows(2).map(|pair| Rect::spanning(pair[0], pair[1]))
}

/// Without the points at which the route does not turn.
pub fn straightened(points: &[Point]) -> Vec<Point> {
    let mut route: Vec<Point> = Vec::new();
    for &point in points {
        while let [.., before, last] = route[..]
            && (0..2).any(|axis| before[axis] == last[axis] && last[axis] == point[axis])
        {
            route.pop();
        }
        route.push(point);
    }
    route
}
