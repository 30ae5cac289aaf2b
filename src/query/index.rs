//! The processes, tasks and messages of a model, whether it is a diagram or a set of use cases.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Name;
use crate::machine::{Machine, MoveId, Outline, PlaceId, StepId, StepKind};
use crate::model::{Built, Model};

#[derive(Default)]
pub struct Index {
    pub is_diagram: bool,
    pub processes: Vec<Process>,
    pub black_boxes: Vec<Name>,
    pub tasks: Vec<Task>,
    pub messages: Vec<Message>,
}

/// A pool or a use case.
pub struct Process {
    pub name: Name,
    pub starts: Vec<MoveId>,
    pub ending: Ending,
}

pub enum Ending {
    /// A pool has ended when it has started and these are empty.
    Drained(Vec<PlaceId>),
    /// A use case ends with one of these, in success or not.
    Moves(Vec<MoveId>),
}

/// Anything that a run can pass.
pub struct Task {
    pub name: Name,
    pub kind: TaskKind,
    pub process: usize,
    /// One for each copy.
    pub steps: Vec<StepId>,
    /// Empty where the places that its moves take from tell as much.
    pub enabled: Vec<PlaceId>,
    pub running: Vec<PlaceId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TaskKind {
    /// An activity, or a step of a use case.
    Action,
    /// An end event of a pool itself.
    End,
    Other,
}

pub struct Message {
    pub name: Name,
    pub sending: Vec<Transfer>,
    pub receiving: Vec<Transfer>,
}

/// A move that sends or receives, and the process that makes it.
pub type Transfer = (MoveId, Option<usize>);

impl Index {
    pub fn new(model: &Model, built: &Built) -> Self {
        let machine = &built.machine;
        let mut moves = vec![Vec::new(); machine.steps.len()];
        machine.move_ids().for_each(|id| machine[id].origin.iter().for_each(|step| moves[step.index()].push(id)));
        let mut index = match &built.outline {
            Some(outline) => Self::of_diagram(machine, outline, &moves),
            None => Self::of_use_cases(model, machine, &moves),
        };
        index.add_other_steps(machine, built.outline.as_ref());
        index
    }

    fn of_diagram(machine: &Machine, outline: &Outline, moves: &[Vec<MoveId>]) -> Self {
        let processes = outline.pools.iter().map(|pool| Process {
            name: Name::new(&pool.name, &pool.id),
            starts: pool.starts.clone(),
            ending: Ending::Drained(pool.places.clone()),
        });
        let tasks = outline.activities.iter().filter_map(|activity| {
            let step = &machine[*activity.steps.first()?];
            Some(Task {
                name: Name::new(&step.label, &step.element),
                kind: TaskKind::Action,
                process: activity.pool,
                steps: activity.steps.clone(),
                enabled: activity.enabled.clone(),
                running: activity.running.clone(),
            })
        });
        Self {
            is_diagram: true,
            processes: processes.collect(),
            black_boxes: outline.black_boxes.iter().map(|name| Name::new(name, name)).collect(),
            tasks: tasks.collect(),
            messages: messages(machine, outline, moves),
        }
    }

    fn of_use_cases(model: &Model, machine: &Machine, moves: &[Vec<MoveId>]) -> Self {
        // The only events of a use case are its start and then its ends.
        let events = (0..machine.steps.len()).filter(|&at| machine.steps[at].kind == StepKind::Event);
        let events = events.into_group_map_by(|&at| process_of(machine, StepId::new(at)));
        let use_cases = model.use_cases().iter().flat_map(|document| &document.use_cases);
        let processes = use_cases.enumerate().filter_map(|(at, use_case)| {
            let (&start, ends) = events.get(&at)?.split_first()?;
            let id = machine.steps[start].element.trim_end_matches(" start");
            Some(Process {
                name: Name::new(&use_case.name, id),
                starts: moves[start].clone(),
                ending: Ending::Moves(ends.iter().flat_map(|&end| &moves[end]).copied().collect()),
            })
        });
        Self { processes: processes.collect(), ..Self::default() }
    }

    fn add_other_steps(&mut self, machine: &Machine, outline: Option<&Outline>) {
        let known: FxHashSet<StepId> = self.tasks.iter().flat_map(|task| &task.steps).copied().collect();
        let ends = outline.iter().flat_map(|outline| &outline.end_events).filter(|end| end.top_level);
        let ends: FxHashSet<StepId> = ends.map(|end| end.step).collect();
        let others = (0..machine.steps.len()).map(StepId::new).filter(|step| !known.contains(step));
        let copies = others.into_group_map_by(|&step| (&machine[step].element, &machine[step].label));
        for steps in copies.into_values().sorted() {
            let step = &machine[steps[0]];
            let kind = match step.kind {
                StepKind::Action => TaskKind::Action,
                _ if ends.contains(&steps[0]) => TaskKind::End,
                _ => TaskKind::Other,
            };
            let (name, process) = (Name::new(&step.label, &step.element), process_of(machine, steps[0]));
            self.tasks.push(Task { name, kind, process, steps, enabled: Vec::new(), running: Vec::new() });
        }
    }
}

/// Each pool and each use case is one passage of the model's text.
fn process_of(machine: &Machine, step: StepId) -> usize {
    machine[step].wording.passage as usize
}

fn messages(machine: &Machine, outline: &Outline, moves: &[Vec<MoveId>]) -> Vec<Message> {
    let transfers = |moves: &[MoveId], pool: Option<usize>| {
        moves.iter().map(|&id| (id, machine[id].origin.map(|step| process_of(machine, step)).or(pool))).collect_vec()
    };
    let drawn = outline.messages.iter().map(|message| Message {
        name: Name::new(&message.name, &message.id),
        sending: transfers(&message.sending, message.from),
        receiving: transfers(&message.receiving, message.to),
    });
    let mut messages = drawn.collect_vec();

    // A node may name a message that no flow carries and no other pool awaits.
    let sent: FxHashSet<MoveId> = outline.messages.iter().flat_map(|message| &message.sending).copied().collect();
    let received: FxHashSet<MoveId> = outline.messages.iter().flat_map(|message| &message.receiving).copied().collect();
    for (step, moves) in machine.steps.iter().zip(moves) {
        let finishing = moves.iter().copied().filter(|&id| machine[id].phase.finishes()).collect_vec();
        let message = |name: &String, sending, receiving| Message { name: Name::new(name, name), sending, receiving };
        if !moves.iter().any(|id| sent.contains(id)) {
            let names = step.wording.setting.sent.iter();
            messages.extend(names.map(|name| message(name, transfers(&finishing, None), Vec::new())));
        }
        if !moves.iter().any(|id| received.contains(id)) {
            let names = step.wording.setting.received.iter();
            messages.extend(names.map(|name| message(name, Vec::new(), transfers(&finishing, None))));
        }
    }
    messages
}
