//! Models as pictures.
//!
//! A model becomes `sheet`s of shapes and edges: BPMN by its file's own layout (`diagram`) or else by one that is
//! made up (`arrange`), and a use case as a flow `chart`. Both of the latter stand on `grid`. `svg` writes a sheet
//! out, with `notation` for the shapes and `placing` and `lettering` for the labels.

mod arrange;
mod cast;
mod chart;
mod diagram;
mod grid;
mod lettering;
mod notation;
mod placing;
mod sheet;
mod svg;

pub use lettering::Escaped;
pub use sheet::{Passage, Sheet};
pub use svg::{STYLE, SYMBOLS, standalone};

use crate::model::{Content, Model};

/// Every element of the model is on one of them.
pub fn sheets(model: &Model) -> Vec<Sheet> {
    match &model.content {
        Content::Bpmn(document) => diagram::sheets(document),
        Content::UseCases(documents) => chart::sheets(documents),
        Content::Unreadable => Vec::new(),
    }
}
