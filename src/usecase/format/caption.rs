//! How a table relates to what stands above it: its title, or another table.

use super::table::PARTIES;
use super::{Block, Rank, Style};
use crate::usecase::field::{Field, heads_many};
use crate::usecase::words::{compact, is_among};

/// Whether a line between two tables of fields is the title of the second.
pub fn is_title_between(before: &[Block], line: &Block, table: &[Block]) -> bool {
    const MOST_WORDS: usize = 8;
    let opens =
        |key: &Block| key.style == Style::Key && matches!(Field::named(&key.text), Some(Field::Id | Field::Name));
    before.iter().any(|line| line.style == Style::Key)
        && table.first().is_some_and(opens)
        && line.style == Style::Text
        && line.text.split(' ').count() <= MOST_WORDS
        && !line.text.ends_with('.')
}

/// The top row of a table of fields, if it is the title of the use case, as the line `above` is not.
pub fn title_row<'a>(above: Option<&Block>, table: &'a mut [Block]) -> Option<&'a mut Block> {
    const MOST_WORDS: usize = 8;
    let [caption, field, ..] = table else { return None };
    let is_caption = matches!(caption.style, Style::Text | Style::Key)
        && caption.label().is_none()
        && caption.text.split(' ').count() <= MOST_WORDS;
    let is_titled = above.is_some_and(|line| line.rank() < Rank::Text && !heads_many(&line.text));
    (is_caption && field.style == Style::Key && !is_titled && Field::named(&caption.text).is_none()).then_some(caption)
}

/// Whether a table has nothing to do with the table of fields before it, whose last row has its value.
pub fn stands_apart(before: &[Block], table: &[Block]) -> bool {
    let is_plain = |line: &Block| line.style != Style::Key && line.label().is_none();
    let has_fields = before.iter().any(|line| line.style == Style::Key);
    let names_other_things = table.iter().flat_map(|line| &line.role).all(|role| !is_among(&compact(role), PARTIES));
    has_fields
        && before.last().is_some_and(|last| last.style != Style::Key)
        && table.iter().all(|line| is_plain(line) && line.role.is_some())
        && names_other_things
}
