//! The state that the rules for all kinds of node share, and the order in which they are applied.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Conventions;
use super::assumptions::Assumptions;
use super::order::Order;
use super::outline::Outline;
use super::part::{Mark, Part};
use super::places::{Area, Home, Role};
use super::plan::{Plan, ScopeId, UnitId};
use super::signals::Signals;
use crate::bpmn::NodeKind;
use crate::machine::{Machine, MoveId, PlaceId, StepId, ZoneId};

pub(super) struct Builder<'a> {
    pub plan: &'a Plan<'a>,
    pub conventions: Conventions,
    pub machine: Machine,
    pub assumptions: Assumptions<'a>,
    /// The units along the flow. Their steps come first in the machine, in this order.
    pub order: Vec<UnitId>,
    pub ranks: Vec<(usize, usize)>,
    pub steps: Vec<StepId>,
    /// The pool that each step belongs to.
    pub step_pools: Vec<usize>,
    /// One for each place.
    pub homes: Vec<Home>,
    pub roles: FxHashMap<(UnitId, Role), PlaceId>,
    pub edge_places: Vec<Option<PlaceId>>,
    pub channel_places: Vec<Option<PlaceId>>,
    /// "Not started yet", for the scopes that need it.
    pub ready: FxHashMap<ScopeId, PlaceId>,
    pub areas: FxHashMap<Area, ZoneId>,
    pub marks: FxHashMap<Mark, Vec<MoveId>>,
    pub signals: Signals<'a>,
    /// The activities whose completion some compensation asks about.
    pub compensable: FxHashSet<UnitId>,
    /// The events that some error, escalation, cancellation or compensation in the model comes to.
    pub thrown_at: FxHashSet<UnitId>,
    /// The activities during which an event around them may catch what they raise.
    pub fallible: FxHashSet<UnitId>,
}

impl<'a> Builder<'a> {
    pub fn new(plan: &'a Plan<'a>, conventions: Conventions) -> Self {
        let Order { units: order, ranks } = Order::of(plan);
        Self {
            plan,
            conventions,
            machine: Machine::default(),
            assumptions: Assumptions::default(),
            order,
            ranks,
            steps: vec![StepId::new(0); plan.units.len()],
            step_pools: Vec::new(),
            homes: Vec::new(),
            roles: FxHashMap::default(),
            edge_places: vec![None; plan.edges.len()],
            channel_places: vec![None; plan.channels.len()],
            ready: FxHashMap::default(),
            areas: FxHashMap::default(),
            marks: FxHashMap::default(),
            signals: Signals::default(),
            compensable: FxHashSet::default(),
            thrown_at: FxHashSet::default(),
            fallible: FxHashSet::default(),
        }
    }

    pub fn build(mut self) -> (Machine, Outline) {
        let order = self.order.clone();
        order.iter().for_each(|&unit| self.add_step(unit));
        self.find_signals();
        self.find_compensable();
        self.find_faults();
        self.plan.pools.iter().for_each(|&(_, scope)| self.launch_implicitly(scope));
        for unit in order {
            let node = self.plan[unit].node;
            match node.kind {
                NodeKind::Activity(_) => self.activity(unit),
                NodeKind::Event(_) if node.is_throwing() => self.throw_event(unit),
                NodeKind::Event(_) => self.catch_event(unit),
                NodeKind::Gateway(gateway) => self.gateway(unit, gateway),
            }
        }
        self.settle_launches();
        self.end_broadcasts();
        self.fill_zones();
        self.freeze_during_broadcasts();
        self.note_what_is_drawn();
        let new_ids = self.put_in_order();
        let outline = self.outline(&new_ids);
        self.machine.assumptions = self.assumptions.into_list();
        (self.machine, outline)
    }

    pub fn step(&self, unit: UnitId) -> StepId {
        self.steps[unit.index()]
    }

    pub fn add(&mut self, Part { change, marks }: Part) -> MoveId {
        let id = self.machine.add_move(change);
        marks.into_iter().for_each(|mark| self.marks.entry(mark).or_default().push(id));
        id
    }

    /// One move for each of `ways`, all with the same `effect`.
    pub fn add_each(&mut self, ways: impl IntoIterator<Item = Part>, effect: &Part) {
        for way in ways {
            self.add(way.and(effect));
        }
    }

    pub fn moves_marked(&self, mark: Mark) -> Vec<MoveId> {
        self.marks.get(&mark).cloned().unwrap_or_default()
    }
}
