//! Lays a flow out on a grid: ranks along the flow, and tracks across it.
//!
//! A node's rank is the length of the longest path to it. Each link keeps a track to itself until it arrives, and the
//! branches of a split take the tracks next to it, so nested blocks do not cross. Links that lead back run between
//! the tracks. Coordinates are `[along, across]`.

use std::collections::HashMap;

use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use rustc_hash::FxHashSet;

use crate::geometry::{Point, Rect, straightened};

/// The width of a track that holds only links.
const BARE_TRACK: i64 = 44;
/// How far apart links run that would share a gap, and how many do so before the first way is used again.
const SPREAD: i64 = 6;
const WAYS: usize = 3;

pub struct Node {
    pub size: Point,
    /// Its lane. Lanes lie side by side, in the order of their numbers.
    pub band: usize,
    /// Links may meet it from the side, as with a gateway.
    pub is_junction: bool,
    /// Links arrive at its side this far before its middle, and leave as far after it.
    pub stagger: i64,
}

pub struct Link {
    pub ends: [usize; 2],
    /// It leaves from this point, relative to the middle of its source, and across the flow.
    pub outlet: Option<Point>,
}

pub struct Layout {
    pub bounds: Vec<Rect>,
    pub routes: Vec<Vec<Point>>,
    /// Where each band starts, and where the last one ends.
    pub bands: Vec<i64>,
    pub length: i64,
}

#[derive(Default)]
struct Tracks {
    /// For each band, its tracks in the order in which they lie.
    order: Vec<Vec<usize>>,
    /// For each track, the first rank from which it is free.
    free_from: Vec<usize>,
}

impl Tracks {
    fn place(&self, band: usize, track: usize) -> Option<usize> {
        self.order[band].iter().position(|&other| other == track)
    }

    /// A track that is free at `rank`, directly beside another or else first in its band.
    fn open(&mut self, band: usize, beside: Option<usize>, rank: usize) -> usize {
        let beside = beside.and_then(|track| self.place(band, track));
        let (order, is_free) = (&mut self.order[band], |track: &usize| self.free_from[*track] <= rank);
        let (at, found) = match beside {
            Some(at) => (at + 1, order.get(at + 1).copied().filter(is_free)),
            None => (order.len(), order.iter().copied().find(is_free)),
        };
        found.unwrap_or_else(|| {
            order.insert(at, self.free_from.len());
            self.free_from.push(0);
            order[at]
        })
    }
}

struct Grid<'a> {
    nodes: &'a [Node],
    links: &'a [Link],
    ranks: Vec<usize>,
    tracks: Tracks,
    node_tracks: Vec<usize>,
    /// `None` for a link that leads back.
    link_tracks: Vec<Option<usize>>,
}

/// Of the links that leave a node, the first goes straight on. `gap` is the room between nodes.
pub fn lay_out(nodes: &[Node], links: &[Link], band_count: usize, gap: Point) -> Layout {
    let mut grid = Grid {
        nodes,
        links,
        ranks: vec![0; nodes.len()],
        tracks: Tracks { order: vec![Vec::new(); band_count], ..Tracks::default() },
        node_tracks: vec![0; nodes.len()],
        link_tracks: vec![None; links.len()],
    };
    let order = flow_order(nodes.len(), links);
    let mut onward = vec![Vec::new(); nodes.len()];
    for (at, link) in links.iter().enumerate().filter(|(_, link)| order[link.ends[0]] < order[link.ends[1]]) {
        onward[link.ends[0]].push(at);
    }
    for node in (0..nodes.len()).sorted_by_key(|&node| order[node]) {
        for target in onward[node].iter().map(|&at| links[at].ends[1]) {
            grid.ranks[target] = grid.ranks[target].max(grid.ranks[node] + 1);
        }
    }
    grid.assign_tracks(&onward);
    grid.measure(gap)
}

/// For each node, its place in an order that only the links of loops go against.
fn flow_order(count: usize, links: &[Link]) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::with_capacity(count, links.len());
    (0..count).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(links.iter().map(|link| (link.ends[0] as u32, link.ends[1] as u32)));
    let entered: FxHashSet<usize> = links.iter().map(|link| link.ends[1]).collect();
    let (mut search, mut order, mut next) = (DfsPostOrder::empty(&graph), vec![0; count], count);
    for root in (0..count).sorted_by_key(|node| entered.contains(node)) {
        search.move_to(NodeIndex::new(root));
        while let Some(node) = search.next(&graph) {
            next -= 1;
            order[node.index()] = next;
        }
    }
    order
}

impl Grid<'_> {
    fn assign_tracks(&mut self, onward: &[Vec<usize>]) {
        let mut arriving = vec![Vec::new(); self.nodes.len()];
        let by_rank = (0..self.nodes.len()).sorted_by_key(|&node| self.ranks[node]).collect_vec();
        for peers in by_rank.chunk_by(|&one, &other| self.ranks[one] == self.ranks[other]) {
            let rank = self.ranks[peers[0]];
            for &node in peers {
                let band = self.nodes[node].band;
                let first = arriving[node].iter().copied().min_by_key(|&track| self.tracks.place(band, track));
                self.node_tracks[node] = first.unwrap_or_else(|| self.tracks.open(band, None, rank));
                self.tracks.free_from[self.node_tracks[node]] = rank + 1;
            }
            for &node in peers {
                let (band, mut last) = (self.nodes[node].band, self.node_tracks[node]);
                // Where links arrive and leave at different spots, they can share a track.
                for &track in arriving[node].iter().filter(|&&track| track != last && self.nodes[node].stagger > 0) {
                    self.tracks.free_from[track] = rank;
                }
                let mut can_go_straight = true;
                for &at in &onward[node] {
                    let Link { ends: [_, target], outlet } = self.links[at];
                    let track = if self.nodes[target].band != band {
                        self.tracks.open(self.nodes[target].band, None, rank)
                    } else if outlet.is_none() && std::mem::take(&mut can_go_straight) {
                        self.node_tracks[node]
                    } else {
                        last = self.tracks.open(band, Some(last), rank);
                        last
                    };
                    self.tracks.free_from[track] = self.ranks[target] + 1;
                    self.link_tracks[at] = Some(track);
                    arriving[target].push(track);
                }
            }
        }
    }

    fn measure(&self, gap: Point) -> Layout {
        let mut lengths = vec![0; self.ranks.iter().max().map_or(0, |last| last + 1)];
        let mut widths = vec![BARE_TRACK; self.tracks.free_from.len()];
        for (at, node) in self.nodes.iter().enumerate() {
            lengths[self.ranks[at]] = lengths[self.ranks[at]].max(node.size[0] + gap[0]);
            widths[self.node_tracks[at]] = widths[self.node_tracks[at]].max(node.size[1] + gap[1]);
        }
        let starts = lengths.iter().scan(0, |end, length| Some(std::mem::replace(end, *end + length))).collect_vec();
        let (mut sides, mut bands, mut end) = (vec![0; widths.len()], vec![0], 0);
        for band in &self.tracks.order {
            for &track in band {
                sides[track] = end;
                end += widths[track];
            }
            bands.push(end);
        }
        let places = self.ranks.iter().zip(&self.node_tracks);
        let cells = places
            .map(|(&rank, &track)| Rect { corner: [starts[rank], sides[track]], size: [lengths[rank], widths[track]] })
            .collect_vec();
        let router = Router {
            grid: self,
            bounds: cells.iter().zip(self.nodes).map(|(cell, node)| Rect::around(cell.centre(), node.size)).collect(),
            cells,
            peers: (0..self.nodes.len()).into_group_map_by(|&node| self.ranks[node]),
        };
        let levels = self.link_tracks.iter().map(|track| track.map(|track| sides[track] + widths[track] / 2));
        let routes = self.links.iter().zip(levels).map(|(link, level)| router.route(link, level)).collect();
        Layout { routes, bounds: router.bounds, bands, length: lengths.iter().sum() }
    }
}

struct Router<'a> {
    grid: &'a Grid<'a>,
    bounds: Vec<Rect>,
    cells: Vec<Rect>,
    /// The nodes of each rank.
    peers: HashMap<usize, Vec<usize>>,
}

impl Router<'_> {
    /// `track` is the level on which the link travels, unless it leads back.
    fn route(&self, link: &Link, track: Option<i64>) -> Vec<Point> {
        let Link { ends: [source, target], outlet } = *link;
        let (way, cell) = ((target % WAYS) as i64 * SPREAD, self.cells[source]);
        let level = track.unwrap_or(if outlet.is_some() { cell.far(1) - 4 } else { cell.corner[1] + 6 + way });

        let (from, [along, across]) = (self.bounds[source], self.bounds[source].centre());
        let (turn, stagger) = (cell.far(0) - 2 * SPREAD, self.grid.nodes[source].stagger);
        let mut route = match outlet {
            Some([ahead, aside]) if level > across && self.is_clear(source, level) => {
                vec![[along + ahead, across + aside], [along + ahead, level]]
            }
            Some([ahead, aside]) => {
                let below = cell.far(1) - 4;
                vec![[along + ahead, across + aside], [along + ahead, below], [turn, below], [turn, level]]
            }
            None if source != target && self.takes_sideways(source, level, track.is_none()) => {
                vec![[along + stagger, side(from, level)], [along + stagger, level]]
            }
            None => vec![[from.far(0), across], [turn, across], [turn, level]],
        };

        let (to, [along, across]) = (self.bounds[target], self.bounds[target].centre());
        if self.takes_sideways(target, level, track.is_none()) {
            let inlet = along - self.grid.nodes[target].stagger;
            route.extend([[inlet, level], [inlet, side(to, level)]]);
        } else {
            let turn = self.cells[target].corner[0] + way - SPREAD;
            route.extend([[turn, level], [turn, across], [to.corner[0], across]]);
        }
        straightened(&route)
    }

    fn takes_sideways(&self, node: usize, level: i64, leads_back: bool) -> bool {
        let is_willing = self.grid.nodes[node].is_junction || leads_back;
        is_willing && level != self.bounds[node].centre()[1] && self.is_clear(node, level)
    }

    /// Whether no other node of its rank lies between a node and a level.
    fn is_clear(&self, node: usize, level: i64) -> bool {
        let centre = self.bounds[node].centre();
        let path = Rect::spanning(centre, [centre[0], level]).grown(1);
        self.peers[&self.grid.ranks[node]].iter().all(|&peer| peer == node || !self.bounds[peer].meets(path))
    }
}

/// The side of a node that faces a level.
fn side(bounds: Rect, level: i64) -> i64 {
    if level < bounds.centre()[1] { bounds.corner[1] } else { bounds.far(1) }
}
