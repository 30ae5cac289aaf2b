//! A CTL checker for machines.
//!
//! Formulas speak of events, but CTL of states. So a move that a formula names is followed by an
//! *instant*: a state in which the event is true, and from which the run can only go on to the move's next
//! event or to the state that the move led to. This is De Nicola and Vaandrager's translation, under which
//! branching bisimilar machines satisfy the same formulas without "next".

mod atom;
mod budget;
mod checker;
mod encoding;
mod evaluator;
mod formula;
mod instants;
mod listing;
mod space;
mod symbolic;
mod transition;
mod view;
mod witness;

pub use atom::{Atom, Event, Moment};
pub use budget::{Limit, Limits};
pub use checker::{Checker, Options};
pub use formula::Formula;
pub use instants::Instants;
pub use witness::Run;
