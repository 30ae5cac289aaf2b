//! Sorts the lines of a use case's flow sections into flows, steps and sub-steps.

mod bounds;

use super::dialogue::names_columns;
use super::draft::{DraftFlow, DraftStep, Drafts};
use super::grouping::Group;
use super::heading::FieldLine;
use super::line::{Line, NEARBY};
use super::lines::{mend_alternatives, merge_columns, split_cases};
use super::notes::{self, is_sentence};
use super::scenarios::is_scenario;
use super::sections::{Section, is_turn};
use crate::usecase::field::{Branches, Field, is_blank};
use crate::usecase::format::{Block, Rank, Style};
use crate::usecase::grammar::{is_only_jump, names_branch_point, opens_with_condition};
use crate::usecase::label::Label;
use crate::usecase::words::Words;

pub fn read(group: &Group) -> Drafts {
    let mut drafts = Drafts::default();
    drafts.flows.push(DraftFlow::new(None, Branches::default(), &group.main.head));
    Reader { drafts: &mut drafts, section: group.main, current: Some(0), first: 0 }.read();
    if drafts.flows[0].steps.is_empty() {
        let missing = Block { style: Style::Picture, ..group.main.head.with_text("") };
        drafts.flows[0].push_step(None, missing, 0);
    }
    let in_notes: Vec<Section> = group.below_title().filter_map(|it| notes::extensions(it, group.main)).collect();
    let in_title = group.title().and_then(notes::keyed_extensions);
    let branches = group.sections.iter().filter(|section| matches!(section.field(), Some(Field::Branches { .. })));
    for section in branches.chain(&in_title).chain(&in_notes) {
        let first = drafts.flows.len();
        Reader { drafts: &mut drafts, section, current: None, first }.read();
    }
    drafts.remarks.extend(group.sections.iter().flat_map(notes::exemptions).cloned());
    drafts
}

/// Whether a line such as "1. Booking scenario" only names the steps, all of which are indented below it.
fn heads_all(line: &Block, steps: &[Block]) -> bool {
    line.rank() == Rank::Bold
        && line.label().is_some()
        && Words::new(line.body()).has("scenario|flow")
        && !steps.is_empty()
        && steps.iter().all(|step| step.indent > line.indent)
}

struct Reader<'a> {
    drafts: &'a mut Drafts,
    section: &'a Section,
    current: Option<usize>,
    /// The first flow of this section.
    first: usize,
}

impl Reader<'_> {
    fn read(mut self) {
        let section = self.section;
        let series = (self.first > 0).then(|| mend_alternatives(&section.body, self.is_plural()));
        let cases = || split_cases(&section.body).filter(|_| self.first > 0 && section.tag.is_none());
        let series = merge_columns(&section.body).or_else(cases).or(series);
        let mut body = series.as_deref().unwrap_or(&section.body);
        let has_steps_below = section.inline && body.get(1).is_some_and(|next| next.bullet || next.label().is_some());
        let is_name = section.head.rank() < Rank::Key
            || (has_steps_below && (body[0].text.split(' ').count() <= 3 || is_scenario(section)));
        if section.tag.is_some() || (section.inline && is_name && body[0].label().is_none() && !is_blank(&body[0].text))
        {
            let opening = body.first().filter(|_| section.inline).cloned();
            body = &body[usize::from(section.inline)..];
            let flow = self.current.unwrap_or_else(|| self.open(section.tag.clone(), &section.head));
            let flow = &mut self.drafts.flows[flow];
            (flow.opening, flow.named, flow.counted) = (opening, true, true);
        }
        if let [name, steps @ ..] = body
            && self.first == 0
            && heads_all(name, steps)
        {
            self.drafts.flows[0].opening = Some(name.with_text(name.body()));
            body = steps;
        }
        let has_text = body.iter().any(|block| block.style != Style::Picture);
        for (at, block) in body.iter().enumerate() {
            let line = Line::new(block, &body[at + 1..]);
            match (block.style, self.current) {
                (Style::Picture, current) if !has_text => {
                    let flow = current.unwrap_or_else(|| self.open(None, block));
                    self.drafts.flows[flow].push_step(None, block.clone(), 0);
                }
                (Style::Picture, _) => self.drafts.remarks.push(block.clone()),
                // A number alone may head sub-steps.
                _ if line.body.is_empty() && line.label.is_some() && line.has_children() => self.place(&line),
                _ if is_blank(line.body) && !line.label.as_ref().is_some_and(|l| l.is_keyed() || l.is_tag()) => {}
                _ if at == 0 && names_columns(line.body) => {}
                _ => self.place(&line),
            }
        }
    }

    fn place(&mut self, line: &Line) {
        if let Some((flow, field)) = self.current.zip(FieldLine::read(line.block).filter(|_| line.label.is_none())) {
            match (self.first, field.field, &field.value) {
                (0, Field::Branches { .. }, Some(value)) => return self.open_with(&Line::new(value, line.following)),
                (_, Field::Name, Some(name)) if self.drafts.flows[flow].is_untitled() => {
                    let draft = &mut self.drafts.flows[flow];
                    (draft.opening, draft.named) = (Some(name.clone()), true);
                    return;
                }
                // "Version: 1.0" under a step is an item of its data.
                _ if line.block.bullet && self.drafts.flows[flow].parent_of(line).is_some() => {}
                (_, Field::Actors, Some(actor)) if flow > 0 && !is_sentence(&actor.text) && !is_turn(line.block) => {
                    return self.drafts.remarks.push(actor.clone());
                }
                (_, Field::Other, _) => return self.add_field(flow, field),
                _ if flow > 0 => return self.add_field(flow, field),
                _ => {}
            }
        }
        if let Some(flow) = line.label.as_ref().and_then(|label| self.owner(label)) {
            self.current = Some(flow);
            return self.drafts.add_step(flow, line);
        }
        match self.current {
            Some(flow) if self.first == 0 && flow > 0 && self.returns_to_main(flow, line) => {
                self.current = Some(0);
                self.place(line);
            }
            Some(flow) if flow > 0 && self.drafts.flows[flow].forks_into(line) => {
                self.drafts.flows[flow].add_outcome(line);
            }
            Some(flow) if flow > 0 && self.drafts.flows[flow].is_renumbered_by(line) => {
                let flow = self.open(None, line.block);
                self.drafts.add_step(flow, line);
            }
            Some(0) if !self.leaves_main(line) && !self.heads_story(line) => self.drafts.add_step(0, line),
            Some(flow) if flow > 0 && !self.leaves(flow, line) => self.add_to_alternative(flow, line),
            None if self.is_introduction(line) => self.drafts.remarks.push(line.block.clone()),
            None if self.is_first_step(line) => {
                let flow = self.open(line.label.as_ref().and_then(Label::keyed_flow), line.block);
                self.drafts.add_step(flow, line);
            }
            _ => self.open_with(line),
        }
    }

    /// The flow whose label a step's label extends: `3a` for `3a1`.
    fn owner(&self, label: &Label) -> Option<usize> {
        let owns = |flow: &DraftFlow| flow.label.as_ref().is_some_and(|own| own.parts == label.stem());
        let may_be_flow = label.is_keyed() || label.is_tagged("e") && label.parts.len() > 2;
        // "3a2" after "3b1" is a slip of the pen, if 3a has ended.
        let is_mistyped = |flow: usize| Some(flow) != self.current && self.drafts.flows[flow].has_ended();
        let flows = self.first..self.drafts.flows.len();
        flows.rev().take(NEARBY).find(|&at| !may_be_flow && owns(&self.drafts.flows[at]) && !is_mistyped(at))
    }

    fn is_plural(&self) -> bool {
        matches!(self.section.field(), Some(Field::Branches { plural: true, .. }))
    }

    fn open(&mut self, label: Option<Label>, line: &Block) -> usize {
        let kind = match (&label, self.section.field()) {
            (Some(label), _) if label.is_tagged("e|ef|ec|ex|exc|err") => Branches::Exceptions,
            (Some(label), _) if label.is_tagged("s|sf|sub") => Branches::Subflows,
            (_, Some(Field::Branches { kind, .. })) => kind,
            _ => Branches::Alternatives,
        };
        // A list of conditions may come first, and the steps of each in a later section.
        let parts = label.as_ref().filter(|label| label.is_keyed() || label.is_tag()).map(|label| &label.parts);
        let is_announced = |flow: &DraftFlow| {
            parts.is_some() && flow.label.as_ref().map(|own| &own.parts) == parts && flow.is_bare() && flow.kind == kind
        };
        let flow = self.drafts.flows[..self.first].iter().position(is_announced).unwrap_or_else(|| {
            self.drafts.flows.push(DraftFlow::new(label, kind, line));
            self.drafts.flows.len() - 1
        });
        self.current = Some(flow);
        flow
    }

    fn open_with(&mut self, line: &Line) {
        // A heading that only groups flows is none itself.
        let is_group = |flow: &DraftFlow| {
            flow.named && flow.is_bare() && flow.opener.as_ref().is_some_and(|o| o.rank() < line.block.rank())
        };
        let is_last = self.current.is_some_and(|flow| flow + 1 == self.drafts.flows.len());
        if is_last && self.drafts.flows.last().is_some_and(is_group) {
            self.drafts.flows.pop();
            self.current = None;
        }
        let parent = self.current.filter(|&flow| {
            let last = self.drafts.flows[flow].steps.last();
            let is_inside = self.drafts.flows[flow].opener.as_ref().is_some_and(|it| line.block.indent > it.indent + 1);
            let names =
                |step: &Label| line.label.as_ref().is_some_and(|own| own.is_keyed() && own.stem() == step.parts);
            let is_below = |step: &DraftStep| {
                line.block.indent > step.lines[0].indent || is_inside && step.label.as_ref().is_some_and(names)
            };
            flow == 0 || last.is_some_and(is_below)
        });
        let parent = parent.filter(|_| !matches!(line.block.style, Style::Heading(_)));
        let under = parent.and_then(|flow| Some((flow, self.drafts.flows[flow].steps.len().checked_sub(1)?)));
        if let Some(stem) = line.label.as_ref().and_then(Label::keyed_flow) {
            let flow = self.open(Some(stem), line.block);
            return self.drafts.add_step(flow, line);
        }
        let number = line.label.as_ref().filter(|label| label.is_numeric());
        let section_number = self.section.head.label().and_then(|label| label.first_number());
        let heading_item = section_number.filter(|_| self.section.head.rank() == Rank::Text).unwrap_or(0);
        let numbers = self.drafts.flows[0].steps.iter().rev().filter(|step| step.depth == 0);
        let last_step = numbers.filter_map(|step| step.label.as_ref()?.first_number()).next().unwrap_or(0);
        let place_in_list = (self.drafts.flows.len() - self.first + 1) as u32;
        let counted = number.is_some_and(|number| match number.is_simple() {
            // The heading, or the main flow, may be a part of the same list.
            true => [0, heading_item, last_step]
                .iter()
                .any(|start| number.first_number() == start.checked_add(place_in_list)),
            false => number.first_number() == section_number || line.block.rank() < Rank::Key,
        });
        // Under "6. Alternatives", the heading "6a" names no step if the steps below it have keys of their own.
        let is_subsection = |label: &Label| {
            label.is_keyed()
                && label.first_number() == section_number
                && line.block.rank() < Rank::Key
                && line.following.first().and_then(Block::label).is_some_and(|next| next.is_keyed())
        };
        let label = line.label.clone().filter(|label| !is_subsection(label));
        let is_keyed = label.as_ref().is_some_and(Label::is_keyed);
        let flow = self.open(label, line.block);
        let draft = &mut self.drafts.flows[flow];
        let is_titled = line.block.rank() < Rank::Text || line.label.as_ref().is_some_and(|label| !label.is_simple());
        if !line.body.is_empty() {
            draft.opening = Some(line.block.with_text(line.body));
        }
        draft.named = is_titled && !is_keyed;
        (draft.opener, draft.counted, draft.under) = (Some(line.block.clone()), counted, under);
    }

    fn add_field(&mut self, flow: usize, line: FieldLine) {
        let draft = &mut self.drafts.flows[flow];
        match (line.field, line.value) {
            (Field::Trigger | Field::Precondition, Some(value)) => draft.entry.push(value),
            (
                Field::Main { .. } | Field::Branches { .. } | Field::Description | Field::System | Field::Actors,
                Some(value),
            ) => {
                self.add_to_alternative(flow, &Line::new(&value, &[]));
            }
            (_, value) => self.drafts.remarks.extend(value),
        }
    }

    fn add_to_alternative(&mut self, flow: usize, line: &Line) {
        let draft = &mut self.drafts.flows[flow];
        let says_where = names_branch_point(line.body) && !is_only_jump(line.body);
        let is_condition = opens_with_condition(line.body) && (draft.named || draft.opening.is_none());
        let says_when =
            line.label.is_none() && (is_condition || (draft.opening.is_none() && draft.named && !line.is_listed()));
        if draft.steps.is_empty() && (says_where || (says_when && draft.entry.is_empty())) {
            return draft.entry.push(line.block.with_text(line.body));
        }
        // After a nested flow has ended, a further jump or a shallower line belongs to the flow around it.
        let is_outside = draft.opener.as_ref().is_some_and(|opener| line.block.indent < opener.indent);
        let outer =
            draft.under.map(|(outer, _)| outer).filter(|_| draft.has_ended() || (is_outside && line.is_listed()));
        self.current = Some(outer.unwrap_or(flow));
        self.drafts.add_step(outer.unwrap_or(flow), line);
    }
}
