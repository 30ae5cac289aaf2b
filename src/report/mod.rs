//! Every output format.

mod answer;
pub mod drawing;
pub mod html;
mod junit;
mod pnml;
mod portrait;
mod regulation;
mod rehearsal;
mod repairs;
mod sarif;
mod smv;
mod spreadsheet;
pub mod terminal;
mod text;
pub mod wording;

pub use answer::Forms;
pub use junit::junit;
pub use pnml::pnml;
pub use portrait::{Portrait, StepPortrait};
pub use regulation::{Contents, Explanation, Listing};
pub use rehearsal::Rehearsal;
pub use repairs::Repairs;
pub use sarif::sarif;
pub use smv::Smv;
pub use spreadsheet::csv;
pub use text::Text;

pub use crate::summary::{ModelReport, Outcome, Report};
