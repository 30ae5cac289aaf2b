//! Reads the sentences of a use case's fields and flows, and ties each jump to the step that it names.

mod doubt;
mod entry;
mod fields;
mod flow;
mod guess;
mod numbering;
mod rest;
mod step;
mod target;

pub use fields::{Remarks, use_case};
pub use guess::likeliest_step;
pub use rest::rest;
