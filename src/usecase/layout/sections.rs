//! Cuts a document into sections, each under a title, a heading or the name of a field.

use super::ahead::heads_list;
use super::dialogue::names_column;
use super::heading::Title;
use super::line::NEARBY;
use super::lines::{split_numbered, unwrap_lines};
use super::{nesting, scenarios, turns};
use crate::usecase::field::{Branches, Field};
use crate::usecase::format::{Block, Rank, Style};
use crate::usecase::label::Label;
use crate::usecase::words::{Words, compact};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It says that a use case starts here.
    Title,
    Heading,
    Field(Field),
}

#[derive(Clone, Debug)]
pub struct Section {
    pub kind: Kind,
    pub head: Block,
    /// The "A" of "Alternative flow A".
    pub tag: Option<Label>,
    /// The body's first block stood on the line of the head.
    pub inline: bool,
    pub body: Vec<Block>,
}

pub fn split(blocks: Vec<Block>, file: &str) -> Vec<Section> {
    let mut lines = turns::gather(unwrap_lines(blocks));
    nesting::promote_titles(&mut lines);
    let mut sections: Vec<Section> = Vec::new();
    // The rank of the heading of the alternative flow being read, which may have fields of its own.
    let mut flow_rank = None;
    let mut has_main = false;
    for (at, (block, line)) in lines.iter().enumerate() {
        let open = sections.last();
        let kind = match line {
            _ if block.style == Style::Rule => {
                flow_rank = None;
                continue;
            }
            _ if names_column(block) && open.and_then(Section::field).is_some_and(Field::is_flow) => None,
            _ if block.style != Style::Key && Title::opens_use_case(block) => (!is_part(block, &sections)
                && (has_main || !repeats_identifier(block, &sections)))
            .then_some(Kind::Title),
            Some(line) => (!open.is_some_and(|open| open.holds_field(block, line, flow_rank, &lines[at + 1..])))
                .then_some(Kind::Field(line.field)),
            None if block.style == Style::Key => {
                Some(if Title::read(&block.text).explicit { Kind::Title } else { Kind::Field(Field::Other) })
            }
            None if block.rank() == Rank::Text => {
                let is_ended = |open: &Section| {
                    open.is_ended_by(block, &lines[at + 1..])
                        || open.is_left_by(block, &lines[at + 1..])
                        || (open.kind == Kind::Heading || open.tag.is_some() && !has_main && open.body.len() > 1)
                            && heads_list(block, &lines[at + 1..])
                };
                open.is_none_or(is_ended).then_some(Kind::Heading)
            }
            None => (!open.is_some_and(|open| open.holds_heading(block, &lines[at + 1..]))).then_some(Kind::Heading),
        };
        match (kind, sections.last_mut()) {
            (None, Some(open)) if open.field().is_some() && open.body.is_empty() && explains_field(block) => {}
            (None, Some(open)) => {
                if line.is_none() && (block.rank() < Rank::Text || block.label().is_some_and(|label| label.is_tag())) {
                    flow_rank = Some(block.rank()).filter(|_| !block.bullet);
                }
                open.body.extend(split_numbered(block));
            }
            // An alternative may stand under no common heading.
            (Some(Kind::Heading), Some(open))
                if open.field().is_some() && block.label().is_some_and(|label| label.is_of_alternative()) =>
            {
                let kind = Kind::Field(Field::Branches { kind: Branches::Alternatives, plural: true });
                flow_rank = Some(block.rank());
                sections.push(Section {
                    kind,
                    head: block.clone(),
                    tag: None,
                    inline: false,
                    body: vec![block.clone()],
                });
            }
            (kind, _) => {
                let line = line.as_ref().filter(|_| kind != Some(Kind::Title));
                let tag = line.and_then(|line| line.tag.clone());
                let body: Vec<Block> = line.iter().flat_map(|line| &line.value).flat_map(split_numbered).collect();
                flow_rank = tag.is_some().then(|| block.rank());
                let mut kind = kind.unwrap_or(Kind::Heading);
                let is_main = matches!(kind, Kind::Field(Field::Main { .. }));
                // "Typical scenario 2" is another way to the same goal.
                // So is a second main flow directly below the first, unless its numbers go on from there.
                let first = sections.last().filter(|last| last.kind == kind && last.is_main_above(block));
                let numbers = first.and_then(|first| first.body.last()?.label().zip(lines.get(at + 1)?.0.label()));
                if numbers.is_some_and(|(last, next)| next.follows(&last)) {
                    continue;
                }
                let is_second = first.is_some();
                if is_second || is_main && tag.as_ref().and_then(Label::first_number) > Some(1) && has_main {
                    kind = Kind::Field(Field::Branches { kind: Branches::Alternatives, plural: false });
                }
                has_main = is_main || has_main && kind != Kind::Title;
                sections.push(Section { kind, head: block.clone(), tag, inline: !body.is_empty(), body });
            }
        }
    }
    scenarios::settle(&mut sections, file);
    sections
}

impl Section {
    pub fn field(&self) -> Option<Field> {
        if let Kind::Field(field) = self.kind { Some(field) } else { None }
    }

    /// Whether it is the title of a use case, or a field such as "Use case name".
    pub fn says_use_case(&self) -> bool {
        let is_name = matches!(self.field(), Some(Field::Id | Field::Name));
        self.kind == Kind::Title || (is_name && compact(self.head.body()).starts_with('u'))
    }

    /// Whether this is a main flow whose steps run up to `head`, which is set off as its own head is.
    fn is_main_above(&self, head: &Block) -> bool {
        let is_set_off = match head.rank() {
            Rank::Heading(_) => self.body.iter().any(|line| line.label().is_some()),
            Rank::Bold => self.body.last().is_some_and(|line| line.label().is_some()),
            Rank::Key | Rank::Text => false,
        };
        is_set_off && self.field() == Some(Field::Main { named: true }) && self.head.rank() == head.rank()
    }
}

/// Whether a line is the value of an ID field, and the title above has given that already.
fn repeats_identifier(block: &Block, sections: &[Section]) -> bool {
    let is_value = sections.last().is_some_and(|open| open.field() == Some(Field::Id) && open.body.is_empty());
    let title = || sections.iter().rev().take(NEARBY).find(|section| section.kind == Kind::Title);
    is_value && title().is_some_and(|title| Title::read(&title.head.text).id == Title::read(&block.text).id)
}

/// Whether a line that looks like a title names an alternative of the use case, or cites another use case in a field.
fn is_part(block: &Block, sections: &[Section]) -> bool {
    let title = sections.iter().rev().take(NEARBY).find(|section| section.kind == Kind::Title);
    let Some((open, title)) = sections.last().zip(title).filter(|(_, title)| title.head.rank() < block.rank()) else {
        return false;
    };
    match open.field() {
        Some(Field::Branches { .. }) => {
            let ids = Title::read(&title.head.text).id.zip(Title::read(&block.text).id);
            let extends = |(outer, own): (String, String)| {
                own.strip_prefix(&outer).is_some_and(|rest| rest.starts_with(|sign: char| !sign.is_numeric()))
            };
            block.rank() > open.head.rank() && ids.is_some_and(extends)
        }
        Some(field) => {
            let cites =
                matches!(field, Field::Includes | Field::Extends) || Words::new(open.head.body()).is(0, "related");
            cites && block.rank() == Rank::Text && block.lead == 0
        }
        None => false,
    }
}

/// Whether a line opens as in a play: "User: ...".
pub fn is_turn(block: &Block) -> bool {
    Words::new(block.body()).phrase(0, "user|system :").is_some()
}

/// "(What must be true first)", as a template has it below the name of a field.
fn explains_field(block: &Block) -> bool {
    let Some(inside) = block.text.strip_prefix('(').and_then(|text| text.strip_suffix(')')) else { return false };
    let name = inside.split(['-', '–', ':', ',']).next().unwrap_or(inside);
    Words::new(inside).any_phrase(0, &["what|who|how|describe", "list|specify the|all|any"]).is_some()
        || Field::named(name).is_some_and(Field::names_flow)
}
