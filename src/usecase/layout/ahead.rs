//! What the lines below a line say about it.

use super::lines::Line;
use crate::usecase::field::Field;
use crate::usecase::format::{Block, Rank, Style};
use crate::usecase::label::{Label, Part};
use crate::usecase::words::Words;

/// Whether a plain line is the title of the numbered list below it.
pub fn heads_list(block: &Block, following: &[Line]) -> bool {
    const REACH: usize = 4;
    let name = block.text.split('(').next().filter(|_| block.text.ends_with(')')).unwrap_or(&block.text);
    let is_title = name.split_whitespace().count() <= 8 && !block.text.ends_with(['.', ',', '"']) && !block.bullet;
    let is_step =
        |label: Label| !label.is_numeric() || block.text.ends_with(':') || Words::new(block.body()).starts_statement(0);
    let mut near = following.iter().take(REACH).map(|(next, _)| next).filter(|next| next.style != Style::Rule);
    let first = near.find(|next| next.label().is_some() || !next.wrapped);
    is_title
        && !block.label().is_some_and(is_step)
        && block.body().starts_with(char::is_uppercase)
        && block.indent == 0
        && first
            .filter(|first| first.indent == 0 || block.label().is_none())
            .and_then(Block::label)
            .is_some_and(|label| label.parts == [Part::Number(1)])
}

pub fn starts_list(following: &[Line]) -> bool {
    following.first().is_some_and(|(next, line)| line.is_none() && next.label().is_some())
}

/// The number of a further step of a list, if one comes soon.
pub fn next_step(following: &[Line]) -> Option<u32> {
    const REACH: usize = 4;
    let plain = following.iter().take(REACH).take_while(|(next, line)| line.is_none() && next.rank() >= Rank::Bold);
    let next = plain.filter(|(next, _)| next.rank() == Rank::Text).find_map(|(next, _)| next.label());
    next.filter(Label::is_simple)?.first_number().filter(|&number| number > 1)
}

/// Whether the next line is a field that use cases open with.
pub fn opens_fields(following: &[Line]) -> bool {
    let field = following.first().and_then(|(_, line)| line.as_ref()).map(|line| line.field);
    matches!(field, Some(Field::Id | Field::Name | Field::PrimaryActor | Field::Actors | Field::Main { named: true }))
}

/// Whether the next lines are fields that lead up to a main flow.
pub fn starts_over(following: &[Line]) -> bool {
    const REACH: usize = 8;
    let near = following.iter().take(REACH).take_while(|(next, line)| line.is_some() || next.rank() == Rank::Text);
    let mut fields = near.map(|(_, line)| line.as_ref().map(|line| line.field));
    let is_opening = |field: Field| !field.is_flow() && !matches!(field, Field::Trigger | Field::Postcondition);
    let flow = || fields.clone().flatten().find(|field| field.is_flow());
    matches!(flow(), Some(Field::Main { .. })) && fields.next().flatten().is_some_and(is_opening)
}
