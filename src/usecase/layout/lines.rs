//! Mends lines that were broken or run together in typing, so that each says one thing.

use itertools::Itertools;

use super::dialogue::names_column;
use super::heading::FieldLine;
use crate::usecase::field::Field;
use crate::usecase::format::{Block, Rank, Style};
use crate::usecase::grammar::{has_response, is_only_jump, opens_with_condition};
use crate::usecase::label::Label;
use crate::usecase::words::{Words, is_among, sentences};

/// A block, and the field that it names.
pub type Line = (Block, Option<FieldLine>);

/// Joins the lines that are apart only because the text was wrapped.
pub fn unwrap_lines(blocks: Vec<Block>) -> Vec<Line> {
    const FULL_LINE: usize = 60;
    let mut lines: Vec<Line> = Vec::new();
    let mut last_length = 0;
    for block in blocks.into_iter().flat_map(split_fields) {
        let line = FieldLine::read(&block);
        let length = block.text.len();
        let is_plain = line.is_none() && block.style == Style::Text && !block.bullet && block.label().is_none();
        let continues = |(last, last_line): &&mut Line| {
            let is_open = !last.text.ends_with(['.', '!', '?', ':']) && last.rank() == Rank::Text;
            let is_full = last_length >= FULL_LINE && block.lead == 0 && !Words::new(&block.text).starts_statement(0);
            let has_value = last_line.as_ref().is_none_or(|line| line.value.is_some());
            let is_indented = block.indent > last.indent;
            let runs_on =
                block.text.trim_start_matches('"').starts_with(char::is_lowercase) && (block.wrapped || is_indented);
            let wraps = runs_on || (block.wrapped && is_full && !block.text.contains(':'));
            is_plain && is_open && has_value && wraps && (runs_on || !is_only_jump(&block.text))
        };
        match lines.last_mut().filter(continues) {
            Some((last, last_line)) => {
                last.append(" ", &block);
                last_line.iter_mut().flat_map(|line| &mut line.value).for_each(|value| value.append(" ", &block));
            }
            None => lines.push((block, line)),
        }
        last_length = length;
    }
    lines
}

/// Splits "1. She asks. 2. He answers.", as a table cell without line breaks has it.
pub fn split_numbered(block: &Block) -> Vec<Block> {
    let Some(mut label) = block.label() else { return vec![block.clone()] };
    let (text, mut start, mut pieces) = (block.text.as_str(), 0, Vec::new());
    let has_colons = text.split(' ').next().is_some_and(|number| number.ends_with(':'));
    let opening = if text.starts_with('(') { "(" } else { "" };
    let is_number = |text: &str| text.strip_prefix(opening).is_some_and(|text| text.starts_with(char::is_numeric));
    for (space, _) in text.match_indices(' ').filter(|&(space, _)| is_number(&text[space + 1..])) {
        let (before, after) = (&text[start..space], &text[space + 1..]);
        let last_word = before.rsplit(' ').next().unwrap_or("").to_lowercase();
        let is_closed = after
            .split(' ')
            .next()
            .is_some_and(|number| number.ends_with(['.', ')']) || number.ends_with(':') && has_colons);
        let is_cited = is_among(&last_word, "step|steps|to|at|and|or|from|than|of|is");
        if let Some((next, rest)) = Label::split(after).filter(|_| before.ends_with('.') || (is_closed && !is_cited))
            && (next.follows(&label)
                || is_closed && label.is_keyed() && next.stem() == label.parts
                || is_closed
                    && label.is_of_alternative()
                    && next.is_keyed()
                    && before.contains(' ')
                    && rest.starts_with(char::is_uppercase)
                || is_closed && before.contains(' ') && before.ends_with('.') && next.parts == label.parts)
            && !rest.is_empty()
        {
            pieces.push(block.with_text(before));
            (label, start) = (next, space + 1);
        }
    }
    pieces.push(if pieces.is_empty() { block.clone() } else { block.with_text(&text[start..]) });
    pieces
}

/// Splits "She pays → it prints → she leaves", but not the path "Settings → Privacy → Delete".
pub fn split_arrows(text: &str) -> Vec<&str> {
    let pieces: Vec<&str> = text.split(" → ").flat_map(|piece| piece.split(" -> ")).collect();
    let statements = pieces.iter().filter(|piece| Words::new(piece).starts_statement(0)).count();
    if pieces.len() > 2 && statements > 1 { pieces } else { vec![text] }
}

/// Puts steps that were typed in two columns, one below the other, in the order of their numbers.
pub fn merge_columns(body: &[Block]) -> Option<Vec<Block>> {
    body.iter().any(names_column).then_some(())?;
    let number = |line: &Block| line.label().filter(Label::is_simple).and_then(|label| label.first_number());
    let lines: Vec<Block> = body.iter().filter(|line| !names_column(line)).cloned().collect();
    let mut steps: Vec<&[Block]> = lines.chunk_by(|_, next| number(next).is_none()).collect();
    if !steps.iter().map(|step| number(&step[0])).all_unique() {
        return Some(lines);
    }
    steps.sort_by_key(|step| number(&step[0]));
    let level = |step: &&[Block]| {
        let outdent = if number(&step[0]).is_some() { step[0].indent } else { 0 };
        step.iter().map(|line| Block { indent: line.indent.saturating_sub(outdent), ..line.clone() }).collect_vec()
    };
    Some(steps.iter().flat_map(level).collect())
}

/// Puts the opening and each step of the alternatives on a line of its own.
pub fn mend_alternatives(body: &[Block], are_several: bool) -> Vec<Block> {
    let lines = body.iter().map(join_key).flat_map(split_opening);
    if are_several { lines.flat_map(|line| split_alternatives(&line)).collect() } else { lines.collect() }
}

/// Splits "It rains: 1. She waits. 2. She leaves."
fn split_opening(block: Block) -> Vec<Block> {
    let Some(colon) = block.text.find(": 1. ").filter(|&at| block.lead <= at + 1) else { return vec![block] };
    let steps = split_numbered(&Block { indent: block.indent + 2, ..block.with_text(&block.text[colon + 2..]) });
    [Block { text: block.text[..=colon].to_owned(), ..block }].into_iter().chain(steps).collect()
}

/// Writes "4. (a) It rains" as "4a. It rains".
fn join_key(block: &Block) -> Block {
    let keys = block.label().zip(Label::split(block.body()).filter(|_| block.body().starts_with('(')));
    match keys.filter(|(step, (flow, _))| step.is_simple() && step.is_numeric() && !flow.has_number()) {
        Some((step, (flow, text))) => block.with_text(&format!("{step}{flow}. {text}")),
        None => block.clone(),
    }
}

/// Splits "No paper → refill; no ink → call the vendor" into its alternatives.
fn split_alternatives(block: &Block) -> Vec<Block> {
    let is_series = block.text.contains("; ") && block.label().is_none() && block.text.split("; ").all(has_response);
    match is_series {
        true => block.text.split("; ").map(|piece| Block { bullet: true, ..block.with_text(piece) }).collect(),
        false => vec![block.clone()],
    }
}

/// Splits a lone paragraph such as "If it rains, she waits. If it snows, she leaves." into its alternatives.
pub fn split_cases(body: &[Block]) -> Option<Vec<Block>> {
    const LOOKS_BACK: &str = "still|again|also|then|this|that|so|retry|otherwise|they|she|he";
    let [paragraph] = body else { return None };
    let cases = sentences(&paragraph.text);
    let stands_alone = |case: &&str| !Words::new(case.split([',', '→', '>']).next().unwrap_or(case)).has(LOOKS_BACK);
    let are_cases = cases.len() > 1
        && cases.iter().all(|case| {
            (opens_with_condition(case) || case.contains(" → ") || case.contains(" -> ")) && has_response(case)
        })
        && cases[1..].iter().all(stands_alone);
    are_cases.then(|| cases.iter().map(|case| Block { bullet: true, ..paragraph.with_text(case) }).collect())
}

/// Splits "Actor: Clerk | Trigger: It rains" into its fields.
fn split_fields(block: Block) -> Vec<Block> {
    let names_field = |piece: &&str| piece.split_once(':').is_some_and(|(name, _)| Field::named(name).is_some());
    if block.style != Style::Text || block.text.split(" | ").filter(names_field).count() < 2 {
        return vec![block];
    }
    let field = |piece: &str| Block { lead: piece.find(':').map_or(0, |colon| colon + 1), ..block.with_text(piece) };
    block.text.split(" | ").map(field).collect()
}
