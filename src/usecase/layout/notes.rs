//! Finds what bears on the flows in the sections that are not about flows, such as "Notes".

use super::sections::{Kind, Section};
use crate::usecase::field::{Branches, Field};
use crate::usecase::format::Block;
use crate::usecase::grammar::{JumpPhrase, exempted_steps};

/// The part of a note that is written as extensions are: "2a. ...", with steps or a jump.
pub fn extensions(section: &Section) -> Option<Section> {
    let body = body(section);
    let body = &body[body.iter().position(|line| line.label().is_some_and(|label| label.is_keyed()))?..];
    let is_step = |line: &Block| {
        line.label().is_some_and(|label| label.keyed_flow().is_some()) || JumpPhrase::read(line.body()).is_some()
    };
    body.iter().any(is_step).then(|| Section {
        kind: Kind::Field(Field::Branches { kind: Branches::Alternatives, plural: true }),
        head: section.head.clone(),
        tag: None,
        inline: false,
        body: body.to_vec(),
    })
}

/// The lines of a note that may exempt some runs from a step.
pub fn exemptions(section: &Section) -> impl Iterator<Item = &Block> {
    body(section).iter().filter(|line| !exempted_steps(&line.text).is_empty())
}

fn body(section: &Section) -> &[Block] {
    if matches!(section.field(), None | Some(Field::Other | Field::Description)) { &section.body } else { &[] }
}
