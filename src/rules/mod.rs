//! The rule language: regulations as checked, typed templates over acts.

mod expression;
mod parse;
mod regulation;
mod shipped;
mod syntax;
mod validate;

pub use expression::{Written, formula, happened};
pub use parse::parse;
pub use regulation::{Act, ActId, Body, Clause, Condition, Demand, Proposition, Regulation, Rule};
pub use shipped::{shipped, shipped_names};
