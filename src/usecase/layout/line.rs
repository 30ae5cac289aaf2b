//! A line of a flow section, seen among its neighbours.

use super::draft::DraftFlow;
use crate::usecase::format::Block;
use crate::usecase::grammar::{names_branch_point, opens_with_condition};
use crate::usecase::label::{Label, Part};

/// How far to look for a related line, which keeps long documents linear.
pub const NEARBY: usize = 50;

/// One line, with what decides its place.
pub struct Line<'a> {
    pub block: &'a Block,
    pub label: Option<Label>,
    pub body: &'a str,
    pub following: &'a [Block],
}

/// Whether its number comes with the word: "Step 3".
pub fn is_worded(line: &Block) -> bool {
    line.label().is_some() && line.text.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("step "))
}

impl<'a> Line<'a> {
    pub fn new(block: &'a Block, following: &'a [Block]) -> Self {
        Self { block, label: block.label(), body: block.body(), following }
    }

    pub fn is_listed(&self) -> bool {
        self.block.bullet || self.label.is_some()
    }

    pub fn has_children(&self) -> bool {
        let is_child = |next: &Block| match (next.label(), &self.label) {
            (Some(next), Some(own)) if next.stem() == own.parts => true,
            (label, _) => next.indent > self.block.indent && (next.bullet || label.is_some()),
        };
        self.following.first().is_some_and(is_child)
    }

    pub fn announces_flow(&self) -> bool {
        names_branch_point(self.body) || opens_with_condition(self.body)
    }

    /// Whether it is listed like the last step of a flow.
    pub fn continues(&self, flow: &DraftFlow) -> bool {
        let last = flow.steps.iter().rfind(|step| !step.loose);
        last.is_some_and(|last| match (&self.label, &last.label) {
            (Some(own), Some(other)) => own.follows(other),
            (own, other) => own.is_none() && other.is_none(),
        })
    }

    pub fn is_next_after(&self, other: Option<&Label>) -> bool {
        self.label.as_ref().zip(other).is_some_and(|(own, other)| own.follows(other))
    }

    pub fn resembles(&self, other: &Block) -> bool {
        let same_numbering = match (&self.label, other.label()) {
            (Some(own), Some(other)) => own.has_shape_of(&other),
            (own, other_label) => own.is_none() && other_label.is_none() && self.block.bullet == other.bullet,
        };
        same_numbering
            && (is_worded(self.block) || !is_worded(other))
            && self.block.indent <= other.indent + 1
            && self.block.rank() <= other.rank()
    }

    pub fn restarts_below(&self) -> bool {
        self.following.first().and_then(Block::label).is_some_and(|next| next.parts == [Part::Number(1)])
    }

    /// Whether a numbered list starts on the next line.
    pub fn has_steps_below(&self) -> bool {
        let next = self.following.first().and_then(Block::label);
        let starts = next.is_some_and(|next| next.is_numeric() && next.parts.last() == Some(&Part::Number(1)));
        starts && !self.following.first().is_some_and(|next| self.resembles(next))
    }
}
