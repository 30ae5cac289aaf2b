//! Every output format.

mod pnml;
mod portrait;
mod regulation;
mod rehearsal;
mod repairs;
mod smv;
mod summary;
pub mod terminal;
mod text;

pub use pnml::pnml;
pub use portrait::{Portrait, StepPortrait};
pub use regulation::{Contents, Explanation, Listing};
pub use rehearsal::Rehearsal;
pub use repairs::Repairs;
pub use smv::Smv;
pub use summary::{ModelReport, Outcome, Report};
pub use text::{Assumptions, Scenario, Text};
