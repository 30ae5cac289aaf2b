//! From text to words: what each may be, and how likely that is.

mod foreign;
mod lexicon;
mod morphology;
mod neighbours;
mod tag;
mod token;
mod word;

pub(super) use foreign::is_foreign;
pub use foreign::is_strange;
pub use lexicon::is_function_word;
pub(super) use lexicon::{function_tags, governs, named_verb, noun_tags, takes_particle, verb_tags};
pub(super) use morphology::is_mostly_noun;
pub use morphology::{noun_lemma, verb_lemma};
pub(super) use tag::{Tag, Tags};
pub(super) use word::{Word, words};
