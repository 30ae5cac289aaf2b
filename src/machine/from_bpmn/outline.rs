//! What the places and moves of a BPMN machine stand for, as soundness checks and queries need it.

use std::fmt;

use crate::bpmn::NodeId;
use crate::machine::{MoveId, PlaceId, StepId};
use crate::source::Location;

/// Every `pool` field is an index into `pools`.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub pools: Vec<Pool>,
    /// For each step that is a node, which. These steps come first in the machine.
    pub origins: Vec<Origin>,
    /// The names of the pools whose processes are not shown.
    pub black_boxes: Vec<String>,
    pub activities: Vec<Activity>,
    pub end_events: Vec<EndEvent>,
    /// One for each place of kind `Flow`. Only these and `reentries` count for safeness.
    pub flows: Vec<Flow>,
    pub reentries: Vec<Reentry>,
    pub messages: Vec<Message>,
    /// The moves by which an instance ends on an error that nothing catches.
    pub failures: Vec<MoveId>,
    /// The diagram has a structural error, so the machine may not be what its author meant.
    pub provisional: bool,
}

/// A process that runs in its own right, whether or not a pool is drawn around it.
#[derive(Clone, Debug)]
pub struct Pool {
    /// That of the participant, or else of the process.
    pub id: String,
    /// The name of the participant, or else of the process, or else the id.
    pub name: String,
    pub location: Location,
    /// The pool is finished when all these are empty. One that need not start is finished before it does.
    pub places: Vec<PlaceId>,
    /// The moves that begin an instance.
    pub starts: Vec<MoveId>,
    pub steps: Vec<StepId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// In the document of the process that it belongs to.
    pub node: NodeId,
    /// The subprocess or call activity around it.
    pub owner: Option<StepId>,
}

/// A task, subprocess or call activity, with all the copies that calls have made of it.
#[derive(Clone, Debug)]
pub struct Activity {
    pub pool: usize,
    /// One for each copy. The activity is dead if no move of any of them can be made.
    pub steps: Vec<StepId>,
    /// A token on one of these has reached the activity.
    pub enabled: Vec<PlaceId>,
    /// Empty if the activity starts and finishes in one move.
    pub running: Vec<PlaceId>,
    /// It belongs to a callee in another file, whose own check tells whether it is dead.
    pub foreign: bool,
}

/// Completion is improper if one of `moves` can follow another with none of `resets` between them.
#[derive(Clone, Debug)]
pub struct EndEvent {
    pub pool: usize,
    pub step: StepId,
    pub moves: Vec<MoveId>,
    /// The moves that begin a new instance of its process or subprocess.
    pub resets: Vec<MoveId>,
    /// It ends a path of the pool itself, not of a subprocess or callee.
    pub top_level: bool,
}

/// A drawn sequence flow.
#[derive(Clone, Debug)]
pub struct Flow {
    pub pool: usize,
    pub place: PlaceId,
    pub id: String,
    pub source: StepId,
    pub target: StepId,
    pub location: Location,
}

/// A subprocess or call is entered twice, which is unsafe, if one of `entries` and one of `inside` both hold a token.
#[derive(Clone, Debug)]
pub struct Reentry {
    pub pool: usize,
    pub step: StepId,
    pub entries: Vec<PlaceId>,
    pub inside: Vec<PlaceId>,
}

/// A message flow, or a message whose senders and receivers are paired by its name.
#[derive(Clone, Debug)]
pub struct Message {
    pub id: String,
    /// Empty if neither the flow nor its message has one.
    pub name: String,
    pub location: Location,
    /// The messages that are pending. `None` if an end is outside the model.
    pub place: Option<PlaceId>,
    pub from: Option<usize>,
    pub to: Option<usize>,
    pub sending: Vec<MoveId>,
    pub receiving: Vec<MoveId>,
}

impl fmt::Display for Outline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, pool) in self.pools.iter().enumerate() {
            let activities = self.activities.iter().filter(|activity| activity.pool == index).count();
            let flows = self.flows.iter().filter(|flow| flow.pool == index).count();
            let ends = self.end_events.iter().filter(|end| end.pool == index).count();
            writeln!(
                out,
                "pool \"{}\": activities {activities}, sequence flows {flows}, end events {ends}",
                pool.name
            )?;
        }
        for name in &self.black_boxes {
            writeln!(out, "pool \"{name}\": black box")?;
        }
        for message in &self.messages {
            let name = if message.name.is_empty() { &message.id } else { &message.name };
            let [from, to] = [message.from, message.to]
                .map(|end| end.map_or("outside".to_owned(), |pool| format!("\"{}\"", self.pools[pool].name)));
            writeln!(out, "message \"{name}\": from {from} to {to}")?;
        }
        if self.provisional {
            writeln!(out, "provisional: the diagram has a structural error")?;
        }
        Ok(())
    }
}
