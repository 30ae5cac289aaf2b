//! Sorts the lines of a use case's flow sections into flows, steps and sub-steps.

use super::grouping::Group;
use super::heading::FieldLine;
use super::sections::Section;
use crate::source::Location;
use crate::usecase::field::{Branches, Field, is_blank};
use crate::usecase::format::{Block, Rank, Style};
use crate::usecase::grammar::{has_response, is_only_jump, names_branch_point, opens_with_condition};
use crate::usecase::label::{Label, Part};
use crate::usecase::words::{Words, sentences};

/// The flows of a use case, before their sentences are read. The main flow comes first.
#[derive(Default)]
pub struct Drafts {
    pub flows: Vec<DraftFlow>,
    pub remarks: Vec<Block>,
}

pub struct DraftFlow {
    pub label: Option<Label>,
    pub kind: Branches,
    /// The words after the label: a name, or the condition.
    pub opening: Option<Block>,
    /// The opening is a name, so that a condition may follow it.
    pub named: bool,
    /// The lines that say where and when the flow starts.
    pub entry: Vec<Block>,
    pub steps: Vec<DraftStep>,
    pub location: Location,
    /// Its label counts flows or sections, and so names no step.
    pub counted: bool,
    /// The flow and step that it is written under.
    pub under: Option<(usize, usize)>,
    /// The line that opened it, which the openings of its siblings resemble.
    opener: Option<Block>,
}

pub struct DraftStep {
    pub label: Option<Label>,
    /// The first is without its label.
    pub lines: Vec<Block>,
    pub depth: usize,
    /// A jump on a line of its own, which is no step in the author's count.
    pub loose: bool,
}

pub fn read(group: &Group) -> Drafts {
    let mut drafts = Drafts::default();
    drafts.flows.push(DraftFlow::new(None, Branches::default(), &group.main.head));
    Reader { drafts: &mut drafts, section: group.main, current: Some(0), first: 0 }.read();
    for section in group.sections.iter().filter(|section| matches!(section.field(), Some(Field::Branches { .. }))) {
        let first = drafts.flows.len();
        Reader { drafts: &mut drafts, section, current: None, first }.read();
    }
    drafts
}

impl DraftFlow {
    fn new(label: Option<Label>, kind: Branches, line: &Block) -> Self {
        let (entry, steps, location) = (Vec::new(), Vec::new(), line.location.clone());
        Self {
            label,
            kind,
            opening: None,
            named: false,
            entry,
            steps,
            location,
            counted: false,
            under: None,
            opener: None,
        }
    }

    fn is_bare(&self) -> bool {
        self.steps.is_empty() && self.entry.is_empty()
    }

    fn has_ended(&self) -> bool {
        self.steps.last().and_then(|step| step.lines.last()).is_some_and(|line| is_only_jump(&line.text))
    }
}

struct Reader<'a> {
    drafts: &'a mut Drafts,
    section: &'a Section,
    current: Option<usize>,
    /// The first flow of this section.
    first: usize,
}

/// One line, with what decides its place.
struct Line<'a> {
    block: &'a Block,
    label: Option<Label>,
    body: &'a str,
    following: &'a [Block],
}

impl Line<'_> {
    fn is_listed(&self) -> bool {
        self.block.bullet || self.label.is_some()
    }

    fn has_children(&self) -> bool {
        let is_child = |next: &Block| match (next.label(), &self.label) {
            (Some(next), Some(own)) if next.stem() == own.parts => true,
            (label, _) => next.indent > self.block.indent && (next.bullet || label.is_some()),
        };
        self.following.first().is_some_and(is_child)
    }

    fn announces_flow(&self) -> bool {
        names_branch_point(self.body) || opens_with_condition(self.body)
    }

    fn resembles(&self, other: &Block) -> bool {
        let same_numbering = match (&self.label, other.label()) {
            (Some(own), Some(other)) => own.has_shape_of(&other),
            (own, other_label) => own.is_none() && other_label.is_none() && self.block.bullet == other.bullet,
        };
        same_numbering && self.block.indent <= other.indent + 1 && self.block.rank() <= other.rank()
    }
}

impl Reader<'_> {
    fn read(mut self) {
        let section = self.section;
        let mut body = section.body.as_slice();
        let has_steps_below = section.inline && body.get(1).is_some_and(|next| next.bullet || next.label().is_some());
        let is_name = section.head.rank() < Rank::Key || (has_steps_below && body[0].text.split(' ').count() <= 3);
        if section.tag.is_some() || (section.inline && is_name && body[0].label().is_none() && !is_blank(&body[0].text))
        {
            let opening = body.first().filter(|_| section.inline).cloned();
            body = &body[usize::from(section.inline)..];
            let flow = self.current.unwrap_or_else(|| self.open(section.tag.clone(), &section.head));
            let flow = &mut self.drafts.flows[flow];
            (flow.opening, flow.named, flow.counted) = (opening, true, true);
        }
        let has_text = body.iter().any(|block| block.style != Style::Picture);
        for (at, block) in body.iter().enumerate() {
            let line = Line { block, label: block.label(), body: block.body(), following: &body[at + 1..] };
            match (block.style, self.current) {
                (Style::Picture, Some(flow)) if !has_text => self.push_step(flow, None, block.clone(), 0),
                (Style::Picture, _) => {}
                _ if is_blank(line.body) && !line.label.as_ref().is_some_and(|l| l.is_keyed() || l.is_tag()) => {}
                _ => self.place(&line),
            }
        }
    }

    fn place(&mut self, line: &Line) {
        if let Some(flow) = self.current.filter(|&flow| flow > 0)
            && let Some(field) = FieldLine::read(line.block).filter(|_| line.label.is_none())
        {
            return self.add_field(flow, field);
        }
        if let Some(flow) = line.label.as_ref().and_then(|label| self.owner(label)) {
            self.current = Some(flow);
            return self.add_step(flow, line);
        }
        match self.current {
            Some(flow) if self.first == 0 && flow > 0 && self.returns_to_main(flow, line) => {
                self.current = Some(0);
                self.place(line);
            }
            Some(0) if !self.leaves_main(line) => self.add_step(0, line),
            Some(flow) if flow > 0 && !self.leaves(flow, line) => self.add_to_alternative(flow, line),
            None if self.is_introduction(line) => self.drafts.remarks.push(line.block.clone()),
            None if self.is_first_step(line) => {
                let flow = self.open(line.label.as_ref().and_then(Label::keyed_flow), line.block);
                self.add_step(flow, line);
            }
            _ => self.open_with(line),
        }
    }

    /// The flow whose label a step's label extends: `3a` for `3a1`.
    fn owner(&self, label: &Label) -> Option<usize> {
        let owns = |flow: &DraftFlow| flow.label.as_ref().is_some_and(|own| own.parts == label.stem());
        let may_be_flow = label.is_keyed() || label.is_tagged("e") && label.parts.len() > 2;
        let flows = self.first..self.drafts.flows.len();
        flows.rev().take(NEARBY).find(|&at| !may_be_flow && owns(&self.drafts.flows[at]))
    }

    /// Whether a line within the main flow opens an alternative.
    fn leaves_main(&self, line: &Line) -> bool {
        let steps = &self.drafts.flows[0].steps;
        let Some((label, first)) = line.label.as_ref().zip(steps.first()) else { return false };
        let is_like_main = first.label.as_ref().is_some_and(|own| own.has_shape_of(label));
        let stands_out = label.is_tag() || line.block.rank() < Rank::Text || label.parts[0] == Part::Star;
        label.is_of_alternative() && !is_like_main && (stands_out || line.has_children() || line.announces_flow())
    }

    fn returns_to_main(&self, flow: usize, line: &Line) -> bool {
        let first_step = self.drafts.flows[0].steps.iter().find(|step| step.label.is_some());
        let is_like_main = first_step.zip(line.label.as_ref()).is_some_and(|(step, label)| {
            step.label.as_ref().is_some_and(|own| own.has_shape_of(label)) && line.block.indent <= step.lines[0].indent
        });
        is_like_main && self.drafts.flows[flow].opener.is_some()
    }

    /// Whether a line ends an alternative by opening another.
    fn leaves(&self, flow: usize, line: &Line) -> bool {
        let draft = &self.drafts.flows[flow];
        let is_sibling = draft.opener.as_ref().is_some_and(|opener| line.resembles(opener));
        let is_jump = is_only_jump(line.body);
        let is_heading =
            line.block.rank() < Rank::Text && draft.opener.as_ref().is_none_or(|o| line.block.rank() <= o.rank());
        match &line.label {
            Some(label) if label.is_keyed() || label.is_tag() => !self.continues_in_kind(draft, line),
            // `4a1` without a line for `4a`.
            Some(label) if label.keyed_flow().is_some() => draft.has_ended(),
            _ if is_jump => false,
            _ if draft.named && draft.is_bare() && !is_heading => false,
            None if !line.is_listed() && line.block.rank() == Rank::Text => {
                let is_beside = draft.opener.as_ref().is_none_or(|opener| line.block.indent <= opener.indent);
                let is_next = is_sibling || draft.has_ended() || line.has_steps_below();
                (names_branch_point(line.body) && !draft.is_bare())
                    || (is_beside
                        && is_next
                        && (line.announces_flow() || !draft.steps.is_empty() && line.has_steps_below()))
                    || (is_sibling && !line.block.wrapped && self.is_plural() && !self.continues_in_kind(draft, line))
            }
            _ => (is_heading && line.label.is_none()) || (is_sibling && !self.continues_in_kind(draft, line)),
        }
    }

    /// Whether `3b` is the next step of `3a`, rather than another flow.
    fn continues_in_kind(&self, draft: &DraftFlow, line: &Line) -> bool {
        let same_stem = |other: &Label| {
            line.label.as_ref().is_some_and(|own| own.stem() == other.stem() && own.has_shape_of(other))
        };
        let stands_out = line.block.rank() < Rank::Text || line.has_children() || line.has_steps_below();
        if stands_out || draft.has_ended() {
            return false;
        }
        let is_keyed = line.label.as_ref().is_some_and(Label::is_keyed);
        match draft.steps.last() {
            Some(last) => last.label.as_ref().is_some_and(same_stem) && (draft.named || !line.announces_flow()),
            None if draft.named && is_keyed && !draft.label.as_ref().is_some_and(Label::is_keyed) => true,
            None => {
                let responds = Words::new(line.body).starts_with_system(0) || is_only_jump(line.body);
                let awaits_response = draft.opening.as_ref().is_some_and(|opening| !has_response(&opening.text));
                responds && awaits_response && !has_response(line.body) && draft.label.as_ref().is_none_or(same_stem)
            }
        }
    }

    /// "The following can go wrong:"
    fn is_introduction(&self, line: &Line) -> bool {
        let next = line.following.first();
        let flows_follow = next.is_some_and(|next| {
            next.rank() < Rank::Text || next.label().is_some_and(|label| label.is_keyed() || label.is_tag())
        });
        line.label.is_none() && flows_follow && !line.announces_flow()
    }

    /// Whether a section is one flow that starts without an opening.
    fn is_first_step(&self, line: &Line) -> bool {
        let is_flow_label = line.label.as_ref().is_some_and(|label| label.is_keyed() || label.is_tag());
        let is_extension_step = line.label.as_ref().and_then(Label::keyed_flow).is_some();
        let stands_out = line.block.rank() < Rank::Text || line.has_children() || line.announces_flow();
        let ends_in_jump = line.following.last().is_some_and(|last| line.resembles(last) && is_only_jump(last.body()));
        let is_one_list = line.is_listed() && !line.following.is_empty() && (ends_in_jump || !self.is_plural());
        !is_flow_label && (is_extension_step || (is_one_list && !stands_out))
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
            flow == 0 || last.is_some_and(|step| line.block.indent > step.lines[0].indent)
        });
        let under = parent.and_then(|flow| Some((flow, self.drafts.flows[flow].steps.len().checked_sub(1)?)));
        if let Some(stem) = line.label.as_ref().and_then(Label::keyed_flow) {
            let flow = self.open(Some(stem), line.block);
            return self.add_step(flow, line);
        }
        let number = line.label.as_ref().filter(|label| label.is_numeric());
        let section_number = self.section.head.label().and_then(|label| label.first_number());
        let place_in_list = (self.drafts.flows.len() - self.first + 1) as u32;
        let counted = number.is_some_and(|number| match number.is_simple() {
            true => number.first_number() == Some(place_in_list),
            false => number.first_number() == section_number || line.block.rank() < Rank::Key,
        });
        let flow = self.open(line.label.clone(), line.block);
        let draft = &mut self.drafts.flows[flow];
        let is_keyed = line.label.as_ref().is_some_and(Label::is_keyed);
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
                self.add_to_alternative(
                    flow,
                    &Line { block: &value, label: value.label(), body: value.body(), following: &[] },
                );
            }
            (_, value) => self.drafts.remarks.extend(value),
        }
    }

    fn add_to_alternative(&mut self, flow: usize, line: &Line) {
        let draft = &mut self.drafts.flows[flow];
        let says_where = names_branch_point(line.body) && !is_only_jump(line.body);
        let says_when =
            opens_with_condition(line.body) && (draft.named || draft.opening.is_none()) && line.label.is_none();
        if draft.steps.is_empty() && (says_where || (says_when && draft.entry.is_empty())) {
            return draft.entry.push(line.block.with_text(line.body));
        }
        // After a nested flow has ended, a further jump or a shallower line belongs to the flow around it.
        let is_outside = draft.opener.as_ref().is_some_and(|opener| line.block.indent < opener.indent);
        let outer =
            draft.under.map(|(outer, _)| outer).filter(|_| draft.has_ended() || (is_outside && line.is_listed()));
        self.current = Some(outer.unwrap_or(flow));
        self.add_step(outer.unwrap_or(flow), line);
    }

    fn add_step(&mut self, flow: usize, line: &Line) {
        let text = line.block.with_text(line.body);
        let draft = &mut self.drafts.flows[flow];
        let is_title = line
            .label
            .as_ref()
            .is_some_and(|label| label.parts.len() > 1 && label.parts.last() == Some(&Part::Number(0)));
        if is_title && draft.steps.is_empty() {
            (draft.label, draft.opening) = (line.label.clone(), Some(text));
            return;
        }
        let parent = draft.parent_of(line);
        let depth = parent.map_or(0, |parent| draft.steps[parent].depth + 1);
        let has_ended = draft.has_ended();
        let is_sentence =
            || Words::new(line.body).starts_statement(0) || opens_with_condition(line.body) || is_only_jump(line.body);
        let in_list = draft.steps.last().is_some_and(|last| last.label.is_some() || last.lines[0].bullet || last.loose);
        match draft.steps.last_mut() {
            // The items of a list of data belong to the sentence above them.
            Some(last) if parent.is_some() && line.label.is_none() && line.block.bullet && !is_sentence() => {
                if let Some(sentence) = last.lines.last_mut() {
                    sentence.append(if sentence.text.ends_with([':', ',']) { " " } else { ", " }, &text);
                }
            }
            _ if line.is_listed() => {
                self.push_step(flow, line.label.clone(), Block { bullet: line.block.bullet, ..text }, depth)
            }
            _ if is_only_jump(line.body) => {
                let is_inside =
                    draft.steps.last().is_some_and(|last| last.depth > 0 && line.block.indent >= last.lines[0].indent);
                let depth = draft.steps.last().filter(|_| is_inside).map_or(0, |last| last.depth);
                draft.steps.push(DraftStep { label: None, lines: vec![text], depth, loose: true });
            }
            _ if has_ended || line.block.rank() < Rank::Text => self.drafts.remarks.push(text),
            Some(last) if in_list => {
                let is_between = line.following.iter().take(NEARBY).any(|next| next.label().is_some());
                if line.block.wrapped || line.block.indent > last.lines[0].indent || is_between || is_sentence() {
                    last.lines.push(text);
                } else {
                    self.drafts.remarks.push(text);
                }
            }
            _ if line.has_steps_below() => self.push_step(flow, None, text, 0),
            _ => draft.add_prose(&text),
        }
    }

    fn push_step(&mut self, flow: usize, label: Option<Label>, line: Block, depth: usize) {
        self.drafts.flows[flow].steps.push(DraftStep { label, lines: vec![line], depth, loose: false });
    }
}

/// How far to look for a related line, which keeps long documents linear.
const NEARBY: usize = 50;

impl Line<'_> {
    /// Whether a numbered list starts on the next line.
    fn has_steps_below(&self) -> bool {
        let next = self.following.first().and_then(Block::label);
        let starts = next.is_some_and(|next| next.is_numeric() && next.parts.last() == Some(&Part::Number(1)));
        starts && !self.following.first().is_some_and(|next| self.resembles(next))
    }
}

impl DraftFlow {
    /// The step that a line is a sub-step of.
    fn parent_of(&self, line: &Line) -> Option<usize> {
        const DEEPEST: usize = 8;
        let is_parent = |step: &DraftStep| match (&step.label, &line.label) {
            _ if step.loose || step.depth >= DEEPEST => false,
            (Some(outer), Some(own)) if own.stem() == outer.parts => true,
            (Some(outer), Some(own)) if outer.is_numeric() && own.is_simple() && !own.is_numeric() => true,
            (Some(_), None) if line.block.bullet && !step.lines[0].bullet => true,
            (None, _) if !step.lines[0].bullet => false,
            _ => line.block.indent > step.lines[0].indent + 1,
        };
        let mut depth = usize::MAX;
        let ancestors = (0..self.steps.len()).rev().take(NEARBY);
        ancestors
            .filter(|&at| {
                self.steps[at].depth < depth && {
                    depth = self.steps[at].depth;
                    true
                }
            })
            .find(|&at| is_parent(&self.steps[at]))
    }

    /// Makes a step of each sentence, keeping a condition together with what depends on it.
    pub fn add_prose(&mut self, text: &Block) {
        let first = self.steps.len();
        for sentence in sentences(&text.text) {
            let follows_on = is_only_jump(sentence) || Words::new(sentence).is(0, "otherwise|else");
            match self.steps[first..].last_mut() {
                Some(last) if follows_on => last.lines[0].append(" ", &text.with_text(sentence)),
                _ => {
                    let loose = is_only_jump(sentence);
                    self.steps.push(DraftStep { label: None, lines: vec![text.with_text(sentence)], depth: 0, loose });
                }
            }
        }
    }
}
