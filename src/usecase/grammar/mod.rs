//! The sentences of flows: where one starts, what depends on a condition, and where a run goes next.

mod condition;
mod hedge;
mod jump;
mod order;
mod point;
mod reference;

pub use condition::{Conditional, as_done, has_response, opens_with_condition, split_response};
pub use hedge::{exempted_steps, may_jump, may_stop, sounds_final};
pub use jump::{Destination, JumpPhrase, is_only_jump, unread_destination};
pub use order::{
    Loosened, entry_point, frees_order, late_start, loosened, postpones, restricts, tells_in_own_time, waits,
};
pub use point::{Point, PointPhrase, names_branch_point};
pub use reference::{Citations, cited_flows, listed_references};
