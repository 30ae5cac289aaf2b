//! Joins the words of a model to the words of a regulation.
//!
//! A `Dictionary` turns the acts that rules name into `Pattern`s. A `Meaning` holds the acts that a model's steps
//! perform, and finds those that fit a pattern, each with its reasons and its doubts. `Answers` settle doubts.

mod answers;
mod concept;
mod dictionary;
mod english;
mod german;
mod lazy;
mod matching;
mod meaning;
mod pattern;
mod spelling;
mod wordnet;
mod written;

pub use answers::Answers;
pub use concept::Concept;
pub use dictionary::{Dictionary, Gloss};
pub use english::value_in_words;
pub use german::term_in_words;
pub use lazy::LazyDictionary;
pub use matching::{Bindings, Doubt, Entity, Match};
pub use meaning::{BranchRelation, Cast, Fact, Hinted, Meaning, Phrasing, Screen, Sign, Since};
pub use pattern::Pattern;
pub use written::{Word, WrittenAct, WrittenArgument, WrittenValue};
