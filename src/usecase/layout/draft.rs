//! Flows whose lines are sorted into steps and sub-steps, but not yet read.

use super::line::{Line, NEARBY};
use super::lines::split_arrows;
use crate::source::Location;
use crate::usecase::field::Branches;
use crate::usecase::format::{Block, Rank};
use crate::usecase::grammar::{has_response, is_only_jump, opens_with_condition, split_response};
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
    pub opener: Option<Block>,
}

pub struct DraftStep {
    pub label: Option<Label>,
    /// The first is without its label.
    pub lines: Vec<Block>,
    pub depth: usize,
    /// A jump on a line of its own, which is no step in the author's count.
    pub loose: bool,
}

impl Drafts {
    pub fn add_step(&mut self, flow: usize, line: &Line) {
        let text = line.block.with_text(line.body);
        let draft = &mut self.flows[flow];
        // `4.0` is the title of a flow, but `4.0.0` is its first step.
        let is_title = line.label.as_ref().is_some_and(|label| matches!(label.parts[..], [_, Part::Number(0)]));
        if is_title && draft.steps.is_empty() {
            (draft.label, draft.opening) = (line.label.clone(), Some(text));
            return;
        }
        let parent = draft.parent_of(line);
        let depth = parent.map_or(0, |parent| draft.steps[parent].depth + 1);
        let has_ended = draft.has_ended();
        let is_sentence =
            || Words::new(line.body).starts_statement(0) || is_conditional(line.body) || is_only_jump(line.body);
        let in_list = draft.steps.last().is_some_and(|last| last.label.is_some() || last.lines[0].bullet || last.loose);
        match draft.steps.last_mut() {
            // The items of a list of data belong to the sentence above them.
            Some(last) if parent.is_some() && line.label.is_none() && line.block.bullet && !is_sentence() => {
                if let Some(sentence) = last.lines.last_mut() {
                    sentence.text.truncate(sentence.text.trim_end_matches('.').len().max(sentence.lead));
                    sentence.append(if sentence.text.ends_with([':', ',']) { " " } else { ", " }, &text);
                }
            }
            _ if line.is_listed() => {
                draft.push_step(line.label.clone(), Block { bullet: line.block.bullet, ..text }, depth)
            }
            _ if is_only_jump(line.body) => {
                let is_inside =
                    draft.steps.last().is_some_and(|last| last.depth > 0 && line.block.indent >= last.lines[0].indent);
                let depth = draft.steps.last().filter(|_| is_inside).map_or(0, |last| last.depth);
                draft.steps.push(DraftStep { label: None, lines: vec![text], depth, loose: true });
            }
            _ if has_ended && line.body.starts_with("ENDIF") => {}
            _ if has_ended || line.block.rank() < Rank::Text => self.remarks.push(text),
            Some(last) if in_list => {
                let is_between = line.following.iter().take(NEARBY).any(|next| next.label().is_some());
                if line.block.wrapped || line.block.indent > last.lines[0].indent || is_between || is_sentence() {
                    last.lines.push(text);
                } else {
                    self.remarks.push(text);
                }
            }
            _ if line.has_steps_below() => draft.push_step(None, text, 0),
            _ => draft.add_prose(&text),
        }
    }
}

/// Whether a sentence gives the other outcome of a condition.
fn turns(sentence: &str) -> bool {
    Words::new(sentence).is(0, "otherwise|else")
}

fn is_conditional(sentence: &str) -> bool {
    opens_with_condition(sentence) || turns(sentence)
}

impl DraftFlow {
    pub fn new(label: Option<Label>, kind: Branches, line: &Block) -> Self {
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

    pub fn is_bare(&self) -> bool {
        self.steps.is_empty() && self.entry.is_empty()
    }

    /// Whether its label is the bare number of the step that it leaves.
    pub fn is_keyed_by_number(&self) -> bool {
        !self.counted && self.label.as_ref().is_some_and(|label| label.is_simple() && label.is_numeric())
    }

    pub fn is_untitled(&self) -> bool {
        self.is_bare() && self.opening.is_none()
    }

    pub fn is_only_condition(&self) -> bool {
        self.is_bare() && self.opening.as_ref().is_some_and(|opening| !has_response(&opening.text))
    }

    pub fn has_ended(&self) -> bool {
        self.steps.last().and_then(|step| step.lines.last()).is_some_and(|line| is_only_jump(&line.text))
    }

    /// Whether a line goes back in the numbers of a flow that has no opening, and so starts another.
    pub fn is_renumbered_by(&self, line: &Line) -> bool {
        let number = |label: &Option<Label>| label.as_ref().filter(|it| it.is_simple()).and_then(Label::first_number);
        let last = self.steps.last().filter(|last| last.depth == 0 && line.block.indent <= last.lines[0].indent);
        let numbers = number(&line.label).zip(last.and_then(|last| number(&last.label)));
        // `3.1` after `2.2` starts at another step.
        let labels = line.label.as_ref().zip(last.and_then(|last| last.label.as_ref()));
        let moves_on = labels.is_some_and(|(own, last)| {
            matches!(own.parts[..], [Part::Number(_), Part::Number(1)])
                && own.has_shape_of(last)
                && own.stem() != last.stem()
        });
        self.opening.is_none() && self.label.is_none() && (moves_on || numbers.is_some_and(|(own, last)| own < last))
    }

    /// Whether a line has a number such as `2.1`, as the plain line that opened this flow has.
    pub fn is_numbered_like(&self, line: &Line) -> bool {
        let is_alike = |(own, other): (&Label, &Label)| {
            own.is_numeric()
                && !own.is_simple()
                && own.has_shape_of(other)
                && own.parts.last() != Some(&Part::Number(0))
        };
        self.label.as_ref().zip(line.label.as_ref()).is_some_and(is_alike)
            && self.opener.as_ref().is_some_and(|opener| opener.rank() == Rank::Text && line.resembles(opener))
            && self.is_bare()
    }

    /// Whether a line is one outcome of the next step of a flow with a name, as `2a` and `2b` are after step 1 of `1.0.E1`.
    pub fn forks_into(&self, line: &Line) -> bool {
        let Some(own) = line.label.as_ref().filter(|label| label.is_keyed() && label.parts.len() == 2) else {
            return false;
        };
        let last = self.steps.last().and_then(|step| step.label.as_ref()).filter(|last| last.parts.len() <= 2);
        let is_next = last.is_some_and(|last| match last.is_keyed() {
            true => last.stem() == own.stem(),
            false => last.is_simple() && last.first_number().map(|number| number + 1) == own.first_number(),
        });
        let is_named = self.label.as_ref().is_some_and(|label| !label.is_keyed() && !label.is_simple());
        let is_outcome = is_conditional(line.body) || line.body.contains('→') || line.body.contains("->");
        is_named
            && is_next
            && is_outcome
            && (has_response(line.body) || turns(line.body))
            && !self.has_ended()
            && !line.has_children()
    }

    /// Adds such an outcome, worded as a condition.
    pub fn add_outcome(&mut self, line: &Line) {
        let (condition, response) = split_response(line.body);
        let is_worded = is_conditional(line.body) || response.is_empty();
        let text = if is_worded { line.body.to_owned() } else { format!("If {condition}, then {response}") };
        self.push_step(line.label.clone(), line.block.with_text(&text), 0);
    }

    pub fn push_step(&mut self, label: Option<Label>, line: Block, depth: usize) {
        self.steps.push(DraftStep { label, lines: vec![line], depth, loose: false });
    }

    /// The step that a line is a sub-step of.
    pub fn parent_of(&self, line: &Line) -> Option<usize> {
        const DEEPEST: usize = 8;
        let is_parent = |step: &DraftStep| match (&step.label, &line.label) {
            _ if step.loose || step.depth >= DEEPEST => false,
            (Some(outer), Some(own)) if own.stem() == outer.parts => true,
            (Some(outer), Some(own)) if outer.is_numeric() && own.is_simple() && !own.is_numeric() => true,
            (Some(_), None) if line.block.bullet && !step.lines[0].bullet => {
                step.depth == 0 || line.block.indent >= step.lines[0].indent
            }
            (None, _) if !step.lines[0].bullet => false,
            _ => line.block.indent > step.lines[0].indent + 1,
        };
        let mut depth = usize::MAX;
        let mut ancestors: Vec<usize> = (0..self.steps.len()).rev().take(NEARBY).collect();
        ancestors.retain(|&at| {
            let is_outer = self.steps[at].depth < depth;
            depth = depth.min(self.steps[at].depth);
            is_outer
        });
        // The next number goes on with its list, however deep the line is indented.
        let is_continued = |step: &DraftStep| {
            step.label.as_ref().zip(line.label.as_ref()).is_some_and(|(last, own)| own.follows(last))
                && line.block.indent >= step.lines[0].indent
        };
        match ancestors.iter().position(|&at| is_continued(&self.steps[at])) {
            Some(sibling) => ancestors.get(sibling + 1).copied(),
            None => ancestors.into_iter().find(|&at| is_parent(&self.steps[at])),
        }
    }

    /// Makes a step of each sentence, keeping a condition together with what depends on it.
    pub fn add_prose(&mut self, text: &Block) {
        let first = self.steps.len();
        for sentence in sentences(&text.text).into_iter().flat_map(split_arrows) {
            let follows_on = is_only_jump(sentence) || turns(sentence);
            match self.steps[first..].last_mut() {
                Some(last) if follows_on => {
                    let is_closed = last.lines[0].text.trim_end_matches(['"', ')']).ends_with(['.', '!', '?']);
                    last.lines[0].append(if is_closed { " " } else { ". " }, &text.with_text(sentence));
                }
                _ => {
                    let loose = is_only_jump(sentence);
                    self.steps.push(DraftStep { label: None, lines: vec![text.with_text(sentence)], depth: 0, loose });
                }
            }
        }
    }
}
