//! Models and results, in the formats that people and tools read.

mod pnml;

pub use pnml::pnml;
