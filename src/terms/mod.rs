//! Joins the words of a model to the words of a regulation.

#![expect(dead_code, reason = "the matcher that reads the dictionary comes next")]

mod dictionary;
mod matching;
mod pattern;
mod spelling;
mod written;

pub use dictionary::Dictionary;
pub use matching::{Bindings, Doubt, Entity, Match};
pub use pattern::Pattern;
pub use written::{Word, WrittenAct, WrittenArgument, WrittenValue};
