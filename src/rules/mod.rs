//! The rule language: regulations as checked, typed templates over acts.
//!
//! `library` gathers the declarations of a file and of those that it imports or extends. `assemble` makes a rule of
//! each, with its definitions written out (`expression`), and `validate` and `conflicts` look for what cannot be meant.

mod assemble;
mod condition;
mod conflicts;
mod coverage;
mod english;
mod example;
mod executed;
mod expression;
mod library;
mod load;
mod regulation;
mod scope;
mod shipped;
mod symbol;
mod syntax;
mod tree;
mod validate;
mod variables;

pub use condition::{Act, ActId, Condition, Proposition, Standing, happened, signed};
pub use coverage::{Coverage, Entry};
pub use english::Speaker;
pub use example::{Example, Expectation, Sample};
pub use executed::{Executed, wildcard_fits};
pub use expression::{Written, formula};
pub use library::Fetch;
pub use load::{Loaded, load, parse, read};
pub use regulation::{Body, Deadline, Demand, Exception, Fact, Norm, Period, Presumption, Regulation, Rule};
pub use shipped::{shipped, shipped_names};
pub use symbol::{Declaration, Symbol, SymbolKind};
