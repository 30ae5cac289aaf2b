//! Cuts a document into sections, each under a title, a heading or the name of a field.

use super::dialogue::names_column;
use super::heading::{FieldLine, Title};
use super::line::NEARBY;
use super::lines::{Line, split_numbered, unwrap_lines};
use super::{nesting, scenarios, turns};
use crate::usecase::field::{Branches, Field};
use crate::usecase::format::{Block, Rank, Style};
use crate::usecase::grammar::is_only_jump;
use crate::usecase::label::{Label, Part};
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
            _ if block.style != Style::Key && Title::opens_use_case(block) => {
                (has_main || !repeats_identifier(block, &sections)).then_some(Kind::Title)
            }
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

    /// Whether a field belongs to one flow or step of this section, rather than to the use case.
    fn holds_field(&self, block: &Block, line: &FieldLine, flow_rank: Option<Rank>, following: &[Line]) -> bool {
        // "User: enters her name" is a step, and "System: must be quick" is one of the stakeholders.
        let names_party = line.value.is_some() && is_turn(block);
        let Some(open) = self.field().filter(|_| block.style != Style::Key) else {
            let near = self.body.last().into_iter().chain(following.iter().take(3).map(|(next, _)| next));
            return names_party
                && block.bullet
                && near.filter(|it| is_turn(it)).count() > usize::from(self.body.is_empty());
        };
        if !open.is_flow() {
            // "User", below "Actor", is its value.
            let is_actor = matches!(open, Field::PrimaryActor | Field::Actors) && line.field == Field::Actors;
            let is_value = is_actor && self.body.is_empty() && line.value.is_none() && block.rank() == Rank::Text;
            return is_value || names_party && block.bullet && !self.head.bullet && open != Field::Description;
        }
        let is_nested = block.indent > self.head.indent + 1 && block.rank() >= self.head.rank();
        let is_numbered_step = block.rank() == Rank::Text && block.label().is_some_and(|label| label.is_simple());
        let in_branches = matches!(open, Field::Branches { .. });
        let in_named_flow = in_branches
            && (self.head.style == Style::Key && block.rank() > Rank::Key
                || flow_rank.is_some_and(|rank| rank < block.rank()));
        match line.field {
            // An alternative may have a "Flow of events" of its own.
            Field::Main { named: true } => {
                (in_named_flow || in_branches && block.rank() > self.head.rank())
                    && Words::new(block.body()).is(0, "flow|course|event")
            }
            _ if !in_branches && line.value.is_some() && list_goes_on(following) => true,
            Field::Branches { .. } => {
                line.tag.is_none()
                    && line.value.is_some()
                    && (is_nested || (block.bullet && !self.head.bullet && in_named_flow))
            }
            Field::Main { named: false } | Field::Trigger => {
                in_branches && block.rank() >= self.head.rank() || is_nested
            }
            // Between the name of an alternative and its steps, a condition is its own.
            Field::Precondition
                if in_branches && self.awaits_steps() && line.value.is_some() && starts_list(following) =>
            {
                true
            }
            Field::Precondition => in_named_flow || is_nested || (in_branches && flow_rank == Some(block.rank())),
            Field::Postcondition if in_branches && Words::new(block.body()).is(0, "result|outcome") => {
                in_named_flow || is_nested || block.rank() > self.head.rank()
            }
            Field::Actors | Field::System if names_party => true,
            Field::Id | Field::Name | Field::PrimaryActor | Field::Actors => is_nested,
            _ => in_named_flow || is_nested || (is_numbered_step && line.value.is_some()),
        }
    }

    /// Whether it is one alternative, of which only the name has been read.
    fn awaits_steps(&self) -> bool {
        matches!(self.field(), Some(Field::Branches { plural: false, .. }))
            && self.body.len() == usize::from(self.inline)
    }

    /// Whether an unknown heading names a flow or step of this section.
    fn holds_heading(&self, block: &Block, following: &[Line]) -> bool {
        // The cell beside "Use case 3" holds its name.
        let awaits_name = self.head.style == Style::Key && self.body.is_empty() && block.rank() == Rank::Bold;
        let Some(field) = self.field() else { return awaits_name };
        let label = block.label();
        if block.rank() < self.head.rank() && label.as_ref().is_none_or(Label::is_numeric) && starts_over(following) {
            return false;
        }
        let is_lesser = block.rank() > self.head.rank() || block.indent > self.head.indent;
        let is_bold = block.rank() == Rank::Bold;
        if !field.is_flow() {
            return is_bold && (block.bullet || label.is_some() || self.body.is_empty()) && !opens_fields(following);
        }
        if is_only_jump(&block.text) {
            return true;
        }
        let is_flow_or_step = label.is_some_and(|label| label.is_keyed() || label.is_tag() || is_bold);

        let is_branch = matches!(field, Field::Branches { .. });
        (is_flow_or_step || is_lesser || (is_bold && (is_branch || list_goes_on(following))))
            && !opens_fields(following)
    }

    /// Whether a plain line heads the deeper lines below it, and stands too far left to be a part of this section.
    fn is_left_by(&self, block: &Block, following: &[Line]) -> bool {
        let heads = following.first().is_some_and(|(next, _)| next.indent > block.indent);
        let is_outdented = self.body.last().is_some_and(|last| last.indent > block.indent);
        let is_title = block.text.split(' ').count() <= 8 && !block.text.ends_with(['.', ',']) && !block.bullet;
        let is_outside = match self.kind {
            Kind::Heading => self.head.rank() == Rank::Text && block.indent <= self.head.indent,
            _ => self.head.rank() == Rank::Text && block.indent < self.head.indent && block.label().is_none(),
        };
        // In an outline, the fields of a use case are indented below its name.
        if heads && is_title && self.kind != Kind::Title && starts_over(following) {
            return self.kind == Kind::Heading || block.indent < self.head.indent;
        }
        let is_next = |label: Label| self.head.label().is_some_and(|own| label.follows(&own));
        heads && is_outdented && is_title && is_outside && block.label().is_none_or(is_next)
    }

    /// Whether a plain line is the title of the next use case, as in a text file.
    fn is_ended_by(&self, block: &Block, following: &[Line]) -> bool {
        let is_title = block.text.split(' ').count() <= 8 && !block.text.ends_with(['.', ':']) && !block.bullet;
        let is_step = block.label().is_some() || block.wrapped || block.indent > self.head.indent;
        let is_plain = self.head.rank() == Rank::Text && self.field().is_some() && !self.body.is_empty();
        is_plain && is_title && !is_step && opens_fields(following)
    }
}

/// Whether a line is the value of an ID field, and the title above has given that already.
fn repeats_identifier(block: &Block, sections: &[Section]) -> bool {
    let is_value = sections.last().is_some_and(|open| open.field() == Some(Field::Id) && open.body.is_empty());
    let title = || sections.iter().rev().take(NEARBY).find(|section| section.kind == Kind::Title);
    is_value && title().is_some_and(|title| Title::read(&title.head.text).id == Title::read(&block.text).id)
}

/// Whether a line opens as in a play: "User: ...".
pub fn is_turn(block: &Block) -> bool {
    Words::new(block.body()).phrase(0, "user|system :").is_some()
}

/// Whether a plain line is the title of the numbered list below it.
fn heads_list(block: &Block, following: &[Line]) -> bool {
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

fn starts_list(following: &[Line]) -> bool {
    following.first().is_some_and(|(next, line)| line.is_none() && next.label().is_some())
}

/// Whether a further step of a numbered list comes soon.
fn list_goes_on(following: &[Line]) -> bool {
    const REACH: usize = 4;
    let plain = following.iter().take(REACH).take_while(|(next, line)| line.is_none() && next.rank() >= Rank::Bold);
    let next = plain.filter(|(next, _)| next.rank() == Rank::Text).find_map(|(next, _)| next.label());
    next.is_some_and(|label| label.is_simple() && label.first_number() > Some(1))
}

/// Whether the next line is a field that use cases open with.
fn opens_fields(following: &[Line]) -> bool {
    let field = following.first().and_then(|(_, line)| line.as_ref()).map(|line| line.field);
    matches!(field, Some(Field::Id | Field::Name | Field::PrimaryActor | Field::Actors | Field::Main { named: true }))
}

/// Whether the next lines are fields that lead up to a main flow.
fn starts_over(following: &[Line]) -> bool {
    const REACH: usize = 8;
    let near = following.iter().take(REACH).take_while(|(next, line)| line.is_some() || next.rank() == Rank::Text);
    let mut fields = near.map(|(_, line)| line.as_ref().map(|line| line.field));
    let is_opening = |field: Field| !field.is_flow() && !matches!(field, Field::Trigger | Field::Postcondition);
    let flow = || fields.clone().flatten().find(|field| field.is_flow());
    matches!(flow(), Some(Field::Main { .. })) && fields.next().flatten().is_some_and(is_opening)
}
