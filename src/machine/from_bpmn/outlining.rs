//! Reads the outline off a finished machine.

use std::ptr;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::outline::{Activity, EndEvent, Flow, Message, Origin, Outline, Pool, Reentry};
use super::part::Mark;
use super::places::Role;
use super::plan::{ChannelId, UnitId};
use crate::bpmn::{Document, NodeId, Position};
use crate::machine::{Duty, PlaceId, StepId};

struct Outliner<'b, 'a> {
    builder: &'b Builder<'a>,
    /// What became of each of the builder's places when they were put in order.
    new_ids: &'b [PlaceId],
}

impl Builder<'_> {
    pub fn outline(&self, new_ids: &[PlaceId]) -> Outline {
        let (outliner, document) = (Outliner { builder: self, new_ids }, self.plan.document);
        let is_hidden = |process: Option<usize>| process.is_none_or(|it| document.processes[it].children.is_empty());
        let black_boxes = document.participants.iter().filter(|pool| is_hidden(pool.process));
        let used = self.plan.units.iter().map(|unit| unit.document).chain([document]);
        Outline {
            pools: outliner.pools(),
            origins: self.order.iter().map(|&unit| outliner.origin(unit)).collect(),
            black_boxes: black_boxes.map(|pool| pool.element.title().to_owned()).collect(),
            activities: outliner.activities(),
            end_events: outliner.end_events(),
            flows: outliner.flows(),
            reentries: self.order.iter().filter_map(|&unit| outliner.reentry(unit)).collect(),
            messages: (0..self.plan.channels.len()).filter_map(|at| outliner.message(ChannelId::new(at))).collect(),
            failures: self.moves_marked(Mark::Fails),
            provisional: used.unique_by(|&used| ptr::from_ref(used)).any(Document::is_broken),
        }
    }
}

impl Outliner<'_, '_> {
    fn places(&self, old: impl IntoIterator<Item = PlaceId>) -> Vec<PlaceId> {
        old.into_iter().map(|place| self.new_ids[place.index()]).sorted_unstable().dedup().collect()
    }

    fn origin(&self, unit: UnitId) -> Origin {
        let plan = self.builder.plan;
        let node = plan[unit].document.nodes.element_offset(plan[unit].node).unwrap_or_default();
        Origin { node: NodeId(node), owner: plan.owner(unit).map(|owner| self.builder.step(owner)) }
    }

    fn roles(&self, unit: UnitId, roles: &[Role]) -> Vec<PlaceId> {
        self.places(roles.iter().filter_map(|&role| self.builder.roles.get(&(unit, role)).copied()))
    }

    /// The places from which the unit takes the token that starts it.
    fn entries(&self, unit: UnitId) -> Vec<PlaceId> {
        let Builder { plan, roles, edge_places, .. } = self.builder;
        let flows = plan[unit].ins.iter().filter_map(|&edge| {
            edge_places[edge.index()].or_else(|| roles.get(&(plan.deferring_gateway(edge)?, Role::Waiting)).copied())
        });
        self.places(flows.chain(roles.get(&(unit, Role::Merged)).copied()))
    }

    fn pools(&self) -> Vec<Pool> {
        let Builder { plan, machine, ready, step_pools, .. } = self.builder;
        let by_scope = self.builder.places_by_scope();
        let mut steps = step_pools.iter().copied().zip((0..).map(StepId::new)).into_group_map();
        let pools = plan.pools.iter().enumerate().map(|(index, &(process, scope))| {
            let shown = process.participant.map_or(&process.element, |it| &plan.document.participants[it].element);
            let named =
                if shown.label.is_empty() && !process.element.label.is_empty() { &process.element } else { shown };
            let starts = self.builder.moves_marked(Mark::Opens(scope));
            let must_start = |ready: &PlaceId| {
                let ready = self.new_ids[ready.index()];
                starts.iter().any(|&start| machine[start].duty == Duty::Bound && machine[start].takes.contains(&ready))
            };
            let inside = by_scope[plan[scope].nested.clone()].concat();
            Pool {
                id: shown.id.clone(),
                name: named.title().to_owned(),
                location: plan.document.location(shown),
                places: self.places(inside.into_iter().chain(ready.get(&scope).copied().filter(must_start))),
                starts,
                steps: steps.remove(&index).unwrap_or_default(),
            }
        });
        pools.collect()
    }

    fn activities(&self) -> Vec<Activity> {
        let Builder { plan, order, .. } = self.builder;
        let (mut activities, mut positions) = (Vec::new(), FxHashMap::default());
        for &unit in order.iter().filter(|&&unit| plan[unit].node.activity().is_some()) {
            let at = *positions.entry(ptr::from_ref(plan[unit].node)).or_insert_with(|| {
                let (pool, foreign) = (plan.pool(unit), !ptr::eq(plan[unit].document, plan.document));
                activities.push(Activity {
                    pool,
                    steps: Vec::new(),
                    enabled: Vec::new(),
                    running: Vec::new(),
                    foreign,
                });
                activities.len() - 1
            });
            activities[at].steps.push(self.builder.step(unit));
            activities[at].enabled.extend(self.entries(unit));
            activities[at]
                .enabled
                .extend(plan.start_events(unit).chain([unit]).flat_map(|it| self.roles(it, &[Role::Pending])));
            activities[at].running.extend(self.roles(unit, &[Role::Running, Role::Asked]));
        }
        activities
    }

    fn end_events(&self) -> Vec<EndEvent> {
        let Builder { plan, machine, order, .. } = self.builder;
        let mut moves = vec![Vec::new(); machine.steps.len()];
        for id in machine.move_ids() {
            machine[id].origin.into_iter().for_each(|step| moves[step.index()].push(id));
        }
        let ends = order.iter().filter(|&&unit| plan[unit].node.is_at(Position::End)).map(|&unit| EndEvent {
            pool: plan.pool(unit),
            step: self.builder.step(unit),
            moves: std::mem::take(&mut moves[self.builder.step(unit).index()]),
            resets: self.builder.moves_marked(Mark::Opens(plan[unit].scope)),
            top_level: plan.owner(unit).is_none(),
        });
        ends.collect()
    }

    fn flows(&self) -> Vec<Flow> {
        let Builder { plan, edge_places, .. } = self.builder;
        let flows = plan.edges.iter().zip(edge_places).filter_map(|(edge, &place)| {
            let (flow, source, target) = (edge.flow?, edge.source?, edge.target?);
            Some(Flow {
                pool: plan.pool(target),
                place: self.new_ids[place?.index()],
                id: flow.element.id.clone(),
                source: self.builder.step(source),
                target: self.builder.step(target),
                location: plan[source].document.location(&flow.element),
            })
        });
        flows.sorted_unstable_by_key(|flow| flow.place).collect()
    }

    fn reentry(&self, unit: UnitId) -> Option<Reentry> {
        let plan = self.builder.plan;
        (plan.may_be_reentered(unit) && !plan[unit].ins.is_empty()).then(|| Reentry {
            pool: plan.pool(unit),
            step: self.builder.step(unit),
            entries: self.entries(unit),
            inside: self.roles(unit, &[Role::Running, Role::Asked, Role::Between]),
        })
    }

    fn message(&self, id: ChannelId) -> Option<Message> {
        let plan = self.builder.plan;
        let channel = &plan[id];
        let (element, location) = match channel.flow {
            Some(flow) => (flow.element.id.as_str(), plan.document.location(&flow.element)),
            None => (channel.name, self.builder.machine[self.builder.step(*channel.senders.first()?)].location.clone()),
        };
        Some(Message {
            id: element.to_owned(),
            name: channel.name.to_owned(),
            location,
            place: self.builder.channel_places[id.index()].map(|place| self.new_ids[place.index()]),
            from: channel.senders.first().map(|&unit| plan.pool(unit)),
            to: channel.receivers.first().map(|&unit| plan.pool(unit)),
            sending: self.builder.moves_marked(Mark::Sends(id)),
            receiving: self.builder.moves_marked(Mark::Receives(id)),
        })
    }
}
