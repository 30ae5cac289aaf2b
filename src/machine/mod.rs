//! Concurrent state machines, as token counters and guarded moves.
//!
//! All the machines of a model live in one `Machine`: a state gives each place a number of tokens, and
//! any enabled move may happen next. A use case or a pool is a part that passes its own tokens along.

mod from_bpmn;
mod from_usecases;
mod marking;
mod net;
mod search;
mod slice;
mod step;
mod trace;
mod wiring;

pub use from_bpmn::{Callees, Conventions, Outline, from_bpmn, outline};
pub use from_usecases::{from_use_cases, use_case_names};
pub use marking::Marking;
pub use net::{Duty, Guard, Machine, Move, MoveId, Phase, Place, PlaceId, PlaceKind, Zone, ZoneId};
pub use search::{Coverage, Goal, Search, Survey, can_pile_up};
pub use slice::{Cone, Depth, Expander, Focus, Interest, Label, Slice, Stretch};
pub use step::{Step, StepId, StepKind};
pub use trace::Trace;
pub use wiring::{Direction, Wiring};

/// Declares an index into one of a machine's lists.
macro_rules! index_type {
    ($name:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
use index_type;
