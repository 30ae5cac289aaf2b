//! Finds the titles of use cases that are typed as the items of a list, with their steps or fields nested below.

use super::dialogue::{heads_inventory, is_by_person, is_interaction, may_name_goal, tells_act};
use super::heading::Title;
use super::line::NEARBY;
use super::lines::Line;
use crate::usecase::field::Field;
use crate::usecase::format::{Block, Rank, Style};
use crate::usecase::words::{Words, compact};

/// Below any heading that the author can type.
pub const ITEM_HEADING: Style = Style::Heading(7);

/// Makes a heading of each such item.
pub fn promote_titles(lines: &mut [Line]) {
    // The list stands directly under a heading such as "Use cases".
    let mut is_announced = false;
    // The indents of the last title, and of the name of the flow being read.
    let (mut title, mut flow) = (None, None);
    for at in 0..lines.len() {
        let (block, field) = &lines[at];
        let is_listed = block.style == Style::Text && (block.bullet || block.label().is_some_and(|it| it.is_numeric()));
        let may_be_title = is_listed
            && field.is_none()
            && flow.is_none_or(|flow| block.indent < flow)
            && title.is_none_or(|title| block.indent <= title);
        if may_be_title && heads_use_case(block, &lines[at + 1..], is_announced) {
            (title, flow) = (Some(block.indent), None);
            let block = &mut lines[at].0;
            (block.style, block.bullet, block.lead) = (ITEM_HEADING, false, 0);
        } else if let Some(line) = field {
            flow = line.field.is_flow().then_some(block.indent).or(flow);
            is_announced &= title.is_some();
        } else if !is_listed && (block.rank() < Rank::Text || title.is_none() && names_use_cases(block)) {
            is_announced = names_use_cases(block);
            (title, flow) = (None, flow.filter(|_| !is_announced && !Title::opens_use_case(block)));
        } else if Title::opens_use_case(block) {
            is_announced = false;
        }
    }
}

pub fn names_use_cases(heading: &Block) -> bool {
    compact(&heading.text).ends_with("usecases") && !heads_inventory(&heading.text)
}

fn heads_use_case(item: &Block, following: &[Line], is_announced: bool) -> bool {
    const MOST_WORDS: usize = 10;
    let has_identifier = || compact(item.body()).starts_with("uc") && Title::read(&item.text).explicit;
    let is_name = item.text.split(' ').count() <= MOST_WORDS && item.links.is_empty();
    if !is_name || !(has_identifier() || is_announced && may_name_goal(item.body())) {
        return false;
    }
    let nested = || following.iter().take(NEARBY).take_while(|(next, _)| next.indent > item.indent);
    let has_flow = nested().flat_map(|(_, line)| line).any(|line| matches!(line.field, Field::Main { .. }));
    let below: Vec<Block> = nested().map(|(next, _)| next.clone()).collect();
    let acts = below.iter().filter(|line| tells_act(&Words::new(line.body()))).count();
    // Without an identifier, the item may be a step above its details.
    let has_steps = match has_identifier() {
        true => acts > 1 && below.iter().any(|line| is_by_person(&Words::new(line.body()))),
        false => below.len() > 1 && is_interaction(&below) && !tells_act(&Words::new(item.body())),
    };
    has_flow || has_steps
}
