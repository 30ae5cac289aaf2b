//! Turns step sentences and BPMN labels into case frames.
//!
//! `words` gives each word the parts of speech that it may have, `syntax` finds the cheapest tree under a weighted
//! grammar, and `meaning` builds frames from the tree. The words and the grammar are in `dictionaries/english`.

mod answer;
mod case;
mod frame;
mod label;
mod meaning;
mod parsed;
mod quantity;
mod read;
mod syntax;
pub(crate) mod table;
mod wording;
mod words;

pub use answer::yes_or_no;
pub use case::Case;
pub use frame::{Alternative, Frame, Link, Phrase, Reading, Side, Subordinate};
pub(crate) use meaning::tells_completion;
pub use quantity::{Age, Bound, Duration, Unit, durations};
pub use read::{is_foreign, noun_phrase, read, read_all};
pub use wording::{Execution, Form, Setting, Touch, Wording};
pub use words::{is_function_word, is_strange, noun_lemma, verb_lemma};
