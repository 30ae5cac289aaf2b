//! From words to a tree: the cheapest reading under `dictionaries/english/grammar.txt`.

mod chart;
mod grammar;
mod tree;

pub(super) use chart::parse;
pub(super) use tree::{Node, Role};

/// What a text is expected to be. Each is a rule of the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Goal {
    Sentence,
    /// A condition or a state, where an order is unlikely.
    Situation,
    Activity,
    Event,
    Question,
    Name,
    /// What stands in brackets.
    Remark,
}

impl Goal {
    fn rule(self) -> &'static str {
        match self {
            Goal::Sentence => "Sentence",
            Goal::Activity => "Activity",
            Goal::Event => "Event",
            Goal::Question => "Question",
            Goal::Name => "Name",
            Goal::Situation => "Situation",
            Goal::Remark => "Remark",
        }
    }
}
