//! Makes a main flow of fields that each tell one party's turn: "User action: ...", "System response: ...".

use super::heading::{FieldLine, Title};
use super::lines::Line;
use crate::usecase::field::Field;
use crate::usecase::format::{Block, Rank};
use crate::usecase::words::Words;

pub fn gather(lines: Vec<Line>) -> Vec<Line> {
    if !lines.iter().any(|(block, _)| turn(block).is_some()) {
        return lines;
    }
    let is_title = |(block, _): &Line| Title::opens_use_case(block);
    let is_flow = |(_, line): &Line| line.as_ref().is_some_and(|line| matches!(line.field, Field::Main { .. }));
    let mut ends: Vec<usize> = (1..lines.len()).filter(|&at| is_title(&lines[at])).collect();
    ends.push(lines.len());
    let (mut gathered, mut rest, mut start) = (Vec::new(), lines.into_iter(), 0);
    for end in ends {
        let part: Vec<Line> = rest.by_ref().take(end - start).collect();
        let lacks_flow = part.first().is_some_and(is_title) && !part.iter().any(is_flow);
        gathered.extend(if lacks_flow { as_steps(part) } else { part });
        start = end;
    }
    gathered
}

fn as_steps(part: Vec<Line>) -> Vec<Line> {
    let (mut lines, mut is_open) = (Vec::new(), false);
    // The party whose turn it is, and the indent of the line that says so.
    let mut current: Option<(String, u32)> = None;
    for (block, line) in part {
        if let Some((party, act)) = turn(&block) {
            if !std::mem::replace(&mut is_open, true) {
                let field = FieldLine { field: Field::Main { named: false }, tag: None, value: None };
                lines.push((block.with_text(""), Some(field)));
            }
            let role = Some(party.to_owned());
            lines.extend((!act.is_empty()).then(|| (Block { bullet: true, role, ..block.with_text(act) }, None)));
            current = Some((party.to_owned(), block.indent));
            continue;
        }
        let is_listed = block.bullet || block.label().is_some();
        current = current.filter(|_| is_listed && line.is_none() && block.rank() == Rank::Text);
        lines.push(match current.clone() {
            // Each turn counts its steps from 1.
            Some((party, indent)) => {
                (Block { bullet: true, role: Some(party), indent, ..block.with_text(block.body()) }, None)
            }
            None => (block, line),
        });
    }
    lines
}

/// The party, and what it does if that is on the same line.
fn turn(block: &Block) -> Option<(&str, &str)> {
    let words = block.text.contains(':').then(|| Words::new(&block.text))?;
    let end = words.phrase(0, "actor|user|system action|actions|processing|response|responses :")?;
    Some((words.written(0), words.from(end)))
}
