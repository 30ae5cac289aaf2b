//! Tells how far a section reaches: which headings and fields are a part of it, and which start the next.

use super::ahead::{next_step, opens_fields, starts_list, starts_over};
use super::dialogue::may_name_goal;
use super::heading::FieldLine;
use super::line::NEARBY;
use super::lines::Line;
use super::sections::{Kind, Section, is_turn};
use crate::usecase::field::{Field, heads_many};
use crate::usecase::format::{Block, Rank, Style};
use crate::usecase::grammar::is_only_jump;
use crate::usecase::label::Label;
use crate::usecase::words::{Words, compact};

impl Section {
    /// Whether a field belongs to one flow or step of this section, rather than to the use case.
    pub(super) fn holds_field(
        &self,
        block: &Block,
        line: &FieldLine,
        flow_rank: Option<Rank>,
        following: &[Line],
    ) -> bool {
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
            // Postconditions may be given flow by flow.
            let is_caption = open == Field::Postcondition
                && self.head.rank() < Rank::Key
                && block.rank() == Rank::Text
                && line.field.names_flow()
                && line.value.as_ref().is_some_and(|value| value.label().is_none())
                && (!self.body.is_empty() && self.body[0].text.contains(':')
                    || matches!(line.field, Field::Main { .. }))
                && !starts_list(following);
            return is_value
                || is_caption
                || names_party && block.bullet && !self.head.bullet && open != Field::Description;
        }
        if self.head.label().zip(block.label()).is_some_and(|(head, own)| own.follows(&head))
            && block.indent <= self.head.indent
            && matches!(line.field, Field::Precondition | Field::Postcondition)
        {
            return false;
        }
        if !line.field.names_flow() && self.counts_as_step(block) {
            return true;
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
                let is_deep = matches!(flow_rank, Some(rank @ Rank::Heading(_)) if rank > self.head.rank());
                (in_named_flow || in_branches && block.rank() > self.head.rank())
                    && (Words::new(block.body()).is(0, "flow|course|event")
                        || in_named_flow
                            && is_deep
                            && self
                                .body
                                .iter()
                                .rev()
                                .take_while(|line| line.rank() >= Rank::Bold)
                                .all(|line| line.label().is_none()))
            }
            _ if !in_branches && line.value.is_some() && self.goes_on_in(following) => true,
            // A flow may have a title of its own.
            Field::Name
                if line.value.is_some()
                    && block.rank() > self.head.rank()
                    && self.body.last().is_none_or(|last| last.rank() < Rank::Text)
                    && !compact(block.body()).starts_with('u')
                    && starts_list(following) =>
            {
                true
            }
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
            Field::Actors | Field::System if names_party || is_turn(block) && block.bullet && !self.head.bullet => true,
            // An alternative may name its actor directly below its tag.
            Field::PrimaryActor | Field::Actors
                if in_named_flow
                    && line.value.is_some()
                    && self.body.last().and_then(Block::label).is_some_and(|it| it.is_tag()) =>
            {
                true
            }
            Field::Id | Field::Name | Field::PrimaryActor | Field::Actors => is_nested,
            _ => in_named_flow || is_nested || (is_numbered_step && line.value.is_some()),
        }
    }

    /// Whether a line has the number of the next step, and is not the next item of the list that holds the head.
    fn counts_as_step(&self, block: &Block) -> bool {
        let Some(own) = block.label().filter(|own| own.is_simple() && own.is_numeric()) else { return false };
        let is_beside_head =
            block.indent <= self.head.indent && self.head.label().is_some_and(|head| own.follows(&head));
        let mut above = self.body.iter().rev().take(NEARBY).filter(|line| line.indent <= block.indent);
        let is_next = above.find_map(Block::label).map_or(own.first_number() == Some(1), |last| own.follows(&last));
        let is_condition = Words::new(block.body()).lower(0).contains("condition");
        is_next && !is_beside_head && !is_condition && block.rank() >= self.head.rank().max(Rank::Bold)
    }

    /// Whether the numbers of its steps go on soon.
    fn goes_on_in(&self, following: &[Line]) -> bool {
        let last = self.body.iter().rev().take(NEARBY).find_map(|line| line.label()?.first_number());
        next_step(following).is_some_and(|next| last.is_none_or(|last| next >= last))
    }

    /// Whether it is one alternative, of which only the name has been read.
    fn awaits_steps(&self) -> bool {
        matches!(self.field(), Some(Field::Branches { plural: false, .. }))
            && self.body.len() == usize::from(self.inline)
    }

    /// Whether an unknown heading names a flow or step of this section.
    pub(super) fn holds_heading(&self, block: &Block, following: &[Line]) -> bool {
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
        // The names of the alternatives may be set off no less than their common heading.
        let is_level = matches!(field, Field::Branches { plural: true, .. })
            && block.rank() == self.head.rank()
            && self.body.first().is_none_or(|first| first.rank() == block.rank())
            && starts_list(following)
            && may_name_goal(&block.text)
            && !heads_many(&block.text);
        // Below "## Extensions", "### No boat" may have a "Main flow" of its own.
        let is_listed_flow = matches!(field, Field::Branches { plural: true, .. })
            && matches!(block.rank(), rank @ Rank::Heading(_) if rank > self.head.rank())
            && self.body.first().is_none_or(|first| first.rank() == block.rank())
            && matches!(following.first(), Some((_, Some(FieldLine { field: Field::Main { .. }, .. }))));
        if is_listed_flow {
            return true;
        }
        let is_lesser = is_lesser || is_level;
        (is_flow_or_step || is_lesser || (is_bold && (is_branch || next_step(following).is_some())))
            && !opens_fields(following)
    }

    /// Whether a plain line heads the deeper lines below it, and stands too far left to be a part of this section.
    pub(super) fn is_left_by(&self, block: &Block, following: &[Line]) -> bool {
        let heads = following.first().is_some_and(|(next, _)| next.indent > block.indent);
        let is_outdented = self.body.last().is_some_and(|last| last.indent > block.indent);
        let is_title = block.text.split(' ').count() <= 8 && !block.text.ends_with(['.', ',']) && !block.bullet;
        let is_outside = match self.kind {
            Kind::Heading => self.head.rank() == Rank::Text && block.indent <= self.head.indent,
            _ => self.head.rank() == Rank::Text && block.indent < self.head.indent && block.label().is_none(),
        };
        // Fields that are listed directly below a name are its own.
        let lists_fields =
            following.first().is_some_and(|(next, _)| next.bullet) && block.indent == 0 && !block.wrapped;
        let is_done = match self.field() {
            Some(field) => field.is_flow() && self.head.bullet && !self.body.is_empty(),
            None => self.kind == Kind::Heading && heads_many(&self.head.text),
        };
        if lists_fields && is_title && is_done && starts_over(following) {
            return true;
        }
        // In an outline, the fields of a use case are indented below its name.
        if heads && is_title && self.kind != Kind::Title && starts_over(following) {
            return self.kind == Kind::Heading || block.indent < self.head.indent;
        }
        let is_next = |label: Label| self.head.label().is_some_and(|own| label.follows(&own));
        heads && is_outdented && is_title && is_outside && block.label().is_none_or(is_next)
    }

    /// Whether a plain line is the title of the next use case, as in a text file.
    pub(super) fn is_ended_by(&self, block: &Block, following: &[Line]) -> bool {
        let is_title = block.text.split(' ').count() <= 8 && !block.text.ends_with(['.', ':']) && !block.bullet;
        let is_step = block.label().is_some() || block.wrapped || block.indent > self.head.indent;
        let is_plain = self.head.rank() == Rank::Text && self.field().is_some() && !self.body.is_empty();
        is_plain && is_title && !is_step && opens_fields(following)
    }
}
