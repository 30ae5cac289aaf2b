//! Places, zones and moves.

use std::ops::Index;

use super::{Step, StepId, index_type};
use crate::finding::Assumption;
use crate::terms::Doubt;

index_type!(PlaceId);
index_type!(ZoneId);
index_type!(MoveId);

/// The behaviour of one model.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// In the order of the flow, as far as there is one: neighbours here are neighbours in the BDDs.
    pub places: Vec<Place>,
    pub zones: Vec<Zone>,
    pub moves: Vec<Move>,
    pub steps: Vec<Step>,
    pub assumptions: Vec<Assumption>,
    /// A token that each use case holds while it runs. With one they run one after another; without
    /// the place they overlap.
    pub turn: Option<PlaceId>,
    /// The timers that a running process waits for, each with its duration as written.
    pub timers: Vec<(StepId, String)>,
    /// Whether its traces say how the tokens move.
    pub shows_tokens: bool,
}

/// A counter of tokens. The checker finds out how high it must count.
#[derive(Clone, Debug)]
pub struct Place {
    /// The element that the place stands for or belongs to.
    pub element: String,
    pub kind: PlaceKind,
    pub initial: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceKind {
    /// A sequence flow, or the point between two steps.
    Flow,
    /// An activity that has started and not finished.
    Running,
    /// Messages sent and not yet read.
    Message,
    /// Bookkeeping that the author did not draw, such as a fact or "not started yet".
    Flag,
}

/// A set of places that guards test and moves empty as a whole, such as everything inside a subprocess.
#[derive(Clone, Debug, Default)]
pub struct Zone {
    pub places: Vec<PlaceId>,
}

/// A condition on the state before a move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Guard {
    #[default]
    Always,
    /// Some place of the zone holds a token.
    Occupied(ZoneId),
    Not(Box<Guard>),
    All(Vec<Guard>),
    Any(Vec<Guard>),
}

/// One change of state. It needs its guard and a token on each place that it takes from. It then takes,
/// clears and gives, in that order, so clearing a flag's zone and giving to it sets the flag.
#[derive(Clone, Debug, Default)]
pub struct Move {
    /// No place stands twice.
    pub takes: Vec<PlaceId>,
    pub clears: Vec<ZoneId>,
    /// No place stands twice.
    pub gives: Vec<PlaceId>,
    pub guard: Guard,
    /// The step that this move performs. Bookkeeping has none.
    pub origin: Option<StepId>,
    pub phase: Phase,
    pub duty: Duty,
    /// The move exists only under this answer to a question that the document leaves open, such as how
    /// a flow ends. "Yes" is what is assumed.
    pub reading: Option<(Doubt, bool)>,
}

/// How much of its step a move performs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Whole,
    Start,
    Finish,
}

/// Whether a run can be relied on to make a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Duty {
    #[default]
    Bound,
    /// Nobody has to make it, as with starting a use case.
    Optional,
    /// It waits for a party that the model does not show, such as a black-box pool.
    Outside,
}

impl Phase {
    pub fn starts(self) -> bool {
        self != Self::Finish
    }

    pub fn finishes(self) -> bool {
        self != Self::Start
    }
}

impl Guard {
    pub fn empty(zone: ZoneId) -> Self {
        Self::Not(Box::new(Self::Occupied(zone)))
    }

    pub fn holds(&self, occupied: &impl Fn(ZoneId) -> bool) -> bool {
        match self {
            Self::Always => true,
            Self::Occupied(zone) => occupied(*zone),
            Self::Not(inner) => !inner.holds(occupied),
            Self::All(parts) => parts.iter().all(|part| part.holds(occupied)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(occupied)),
        }
    }

    pub fn for_each_zone(&self, visit: &mut impl FnMut(ZoneId)) {
        match self {
            Self::Always => {}
            Self::Occupied(zone) => visit(*zone),
            Self::Not(inner) => inner.for_each_zone(visit),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.for_each_zone(visit)),
        }
    }
}

impl Machine {
    pub fn add_place(&mut self, element: impl Into<String>, kind: PlaceKind, initial: u32) -> PlaceId {
        self.places.push(Place { element: element.into(), kind, initial });
        PlaceId::new(self.places.len() - 1)
    }

    pub fn add_zone(&mut self, places: Vec<PlaceId>) -> ZoneId {
        self.zones.push(Zone { places });
        ZoneId::new(self.zones.len() - 1)
    }

    pub fn add_move(&mut self, added: Move) -> MoveId {
        self.moves.push(added);
        MoveId::new(self.moves.len() - 1)
    }

    pub fn add_step(&mut self, step: Step) -> StepId {
        self.steps.push(step);
        StepId::new(self.steps.len() - 1)
    }

    pub fn move_ids(&self) -> impl Iterator<Item = MoveId> + use<> {
        (0..self.moves.len()).map(MoveId::new)
    }
}

macro_rules! index_by {
    ($id:ty => $list:ident: $item:ty) => {
        impl Index<$id> for Machine {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.index()]
            }
        }
    };
}
index_by!(PlaceId => places: Place);
index_by!(ZoneId => zones: Zone);
index_by!(MoveId => moves: Move);
index_by!(StepId => steps: Step);
