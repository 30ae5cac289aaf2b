//! Turns step sentences and BPMN labels into case frames.

mod frame;
mod wording;

pub use frame::{Case, Frame, Link, Phrase, Reading, Subordinate};
pub use wording::{Form, Setting, Wording};
