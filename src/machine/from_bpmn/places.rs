//! The places and zones of a machine under construction.
//!
//! Places are made as moves ask for them, so zones are filled and places are put in order only at the end.

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::plan::{EdgeId, ScopeId, UnitId};
use crate::machine::{Guard, PlaceId, PlaceKind, ZoneId};

/// Where in the graph a token stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Site {
    /// About to enter the unit.
    Entry(UnitId),
    /// In the unit, where its boundary events can reach it.
    Body(UnitId),
    /// Past the unit, and not yet on an edge.
    Exit(UnitId),
    Edge(EdgeId),
}

/// The rank of a unit, and a position around it.
pub(super) type Rank = (usize, u8);

#[derive(Clone, Copy)]
pub(super) struct Home {
    /// The scope that is not finished while the place holds a token.
    pub scope: Option<ScopeId>,
    pub site: Option<Site>,
    pub rank: Rank,
}

/// What a place does for the unit that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// Collects many incoming flows.
    Merged,
    Running,
    /// The activity has sent its messages and awaits the answer.
    Asked,
    /// The only token inside the activity has reached its end.
    Over,
    /// Between two rounds of a loop.
    Between,
    /// An event-based gateway awaits its events.
    Waiting,
    /// A non-interrupting event has not fired yet.
    Armed,
    /// A throw has reached this event.
    Caught,
    /// An event subprocess is set off, by this start event or for compensation, and has not begun.
    Pending,
    /// The activity has finished and can be compensated.
    Completed,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Area {
    Places(Vec<PlaceId>),
    Sites(Vec<Site>),
    /// Every token in a scope, at any depth.
    Contents(ScopeId),
}

impl Builder<'_> {
    pub fn add_place(&mut self, element: &str, kind: PlaceKind, home: Home) -> PlaceId {
        self.homes.push(home);
        self.machine.add_place(element, kind, 0)
    }

    /// A place of the unit's that the author did not draw.
    pub fn hidden_place(&mut self, unit: UnitId, home: Home) -> PlaceId {
        self.add_place(&self.plan[unit].node.element.id, PlaceKind::Flag, home)
    }

    pub fn home(&self, site: Site) -> Home {
        let unit = match site {
            Site::Entry(unit) | Site::Body(unit) | Site::Exit(unit) => Some(unit),
            Site::Edge(edge) => self.plan[edge].target.or(self.plan[edge].source),
        };
        Home { scope: unit.map(|unit| self.plan[unit].scope), site: Some(site), rank: self.rank(site) }
    }

    /// For a place that keeps no scope from finishing.
    pub fn beside(&self, site: Site) -> Home {
        Home { scope: None, site: None, rank: self.rank(site) }
    }

    pub fn rank(&self, site: Site) -> Rank {
        let (before, after) = (|unit: UnitId| self.ranks[unit.index()].0, |unit: UnitId| self.ranks[unit.index()].1);
        match site {
            Site::Entry(unit) => (before(unit), 1),
            Site::Body(unit) => (before(unit), 2),
            Site::Exit(unit) => (after(unit), 0),
            // The exit of a split goes with the branch that it opens.
            Site::Edge(edge) => match (self.plan[edge].source, self.plan[edge].target) {
                (Some(_), Some(target)) if self.plan[target].ins.len() == 1 && self.forks(edge) => (before(target), 0),
                (Some(source), _) => (after(source), 1),
                (None, target) => (target.map_or(0, before), 0),
            },
        }
    }

    fn forks(&self, edge: EdgeId) -> bool {
        self.plan[edge]
            .source
            .is_some_and(|source| self.plan[source].outs.len() + self.plan[source].boundaries.len() > 1)
    }

    /// The one place with this role.
    pub fn place(&mut self, unit: UnitId, role: Role) -> PlaceId {
        if let Some(&place) = self.roles.get(&(unit, role)) {
            return place;
        }
        let listener_of = self.plan.listens_for(unit);
        let home = match role {
            Role::Merged => self.home(Site::Entry(unit)),
            Role::Running | Role::Asked | Role::Between => self.home(Site::Body(unit)),
            Role::Over => Home { rank: self.rank(Site::Exit(unit)), ..self.home(Site::Body(unit)) },
            Role::Waiting => self.home(Site::Exit(unit)),
            Role::Caught | Role::Pending => self.home(Site::Entry(listener_of.unwrap_or(unit))),
            Role::Completed => self.beside(Site::Exit(unit)),
            // The flag lives and dies with the activity that it watches. That of a pool just stays behind.
            Role::Armed => match self.plan[unit].host.or_else(|| self.plan.owner(listener_of?)) {
                Some(watched) => self.home(Site::Body(watched)),
                None => self.beside(Site::Entry(unit)),
            },
        };
        let is_running = matches!(role, Role::Running | Role::Asked);
        let kind = if is_running { PlaceKind::Running } else { PlaceKind::Flag };
        let place = self.add_place(&self.plan[unit].node.element.id, kind, home);
        self.roles.insert((unit, role), place);
        place
    }

    /// `None` if the edge leads nowhere, so that its tokens vanish.
    pub fn edge_place(&mut self, edge: EdgeId) -> Option<PlaceId> {
        let target = self.plan[edge].target?;
        if self.edge_places[edge.index()].is_none() {
            let home = self.home(Site::Edge(edge));
            self.edge_places[edge.index()] = Some(match self.plan[edge].flow {
                Some(flow) => self.add_place(&flow.element.id, PlaceKind::Flow, home),
                None => self.hidden_place(target, home),
            });
        }
        self.edge_places[edge.index()]
    }

    pub fn edge_places(&mut self, edges: &[EdgeId]) -> Vec<PlaceId> {
        edges.iter().filter_map(|&edge| self.edge_place(edge)).collect()
    }

    pub fn zone(&mut self, area: Area) -> ZoneId {
        *self.areas.entry(area).or_insert_with(|| self.machine.add_zone(Vec::new()))
    }

    /// `None` for no places.
    pub fn zone_of(&mut self, places: Vec<PlaceId>) -> Option<ZoneId> {
        (!places.is_empty()).then(|| self.zone(Area::Places(places)))
    }

    pub fn marked(&mut self, place: PlaceId) -> Guard {
        Guard::Occupied(self.zone(Area::Places(vec![place])))
    }

    pub fn vacant(&mut self, area: Area) -> Guard {
        Guard::empty(self.zone(area))
    }

    /// The places of each scope, without those of the scopes within it.
    pub fn places_by_scope(&self) -> Vec<Vec<PlaceId>> {
        let mut by_scope = vec![Vec::new(); self.plan.scopes.len()];
        for (at, home) in self.homes.iter().enumerate() {
            home.scope.into_iter().for_each(|scope| by_scope[scope.index()].push(PlaceId::new(at)));
        }
        by_scope
    }

    pub fn fill_zones(&mut self) {
        if self.areas.is_empty() {
            return;
        }
        let by_scope = self.places_by_scope();
        let mut by_site = FxHashMap::<_, Vec<_>>::default();
        for (at, home) in self.homes.iter().enumerate() {
            by_site.entry(home.site).or_default().push(PlaceId::new(at));
        }
        for (area, zone) in &self.areas {
            self.machine.zones[zone.index()].places = match area {
                Area::Places(places) => places.clone(),
                Area::Sites(sites) => {
                    sites.iter().filter_map(|&site| by_site.get(&Some(site))).flatten().copied().collect()
                }
                Area::Contents(scope) => by_scope[self.plan[*scope].nested.clone()].concat(),
            };
        }
    }

    /// Sorts the machine's places along the flow, and returns the new id of each.
    pub fn put_in_order(&mut self) -> Vec<PlaceId> {
        let mut places: Vec<_> = std::mem::take(&mut self.machine.places).into_iter().enumerate().collect();
        places.sort_by_key(|&(at, _)| self.homes[at].rank);
        let mut new_ids = vec![PlaceId::new(0); places.len()];
        for (old, place) in places {
            new_ids[old] = PlaceId::new(self.machine.places.len());
            self.machine.places.push(place);
        }
        let in_moves = self.machine.moves.iter_mut().flat_map(|change| [&mut change.takes, &mut change.gives]);
        for list in in_moves.chain(self.machine.zones.iter_mut().map(|zone| &mut zone.places)) {
            list.iter_mut().for_each(|place| *place = new_ids[place.index()]);
            list.sort_unstable();
            list.dedup();
        }
        new_ids
    }
}
