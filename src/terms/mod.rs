//! Joins the words of a model to the words of a regulation.

mod matching;

pub use matching::{Bindings, Doubt, Entity, Match};
