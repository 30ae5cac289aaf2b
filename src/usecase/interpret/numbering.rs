//! Finds the step that a label names, however the author numbered the flows.

use rustc_hash::FxHashMap;

use crate::usecase::field::Branches;
use crate::usecase::label::{Label, MAIN_TAGS, Part};
use crate::usecase::layout::DraftFlow;
use crate::usecase::model::Position;
use crate::usecase::words::is_among;

pub struct Numbering {
    flows: Vec<FlowNumbers>,
    /// The first flow with each label.
    flow_by_label: FxHashMap<Vec<Part>, usize>,
    /// The first step with each label that is more than a number.
    step_by_label: FxHashMap<Vec<Part>, (usize, usize)>,
}

struct FlowNumbers {
    label: String,
    /// As reports show them.
    numbers: Vec<String>,
    step_by_label: FxHashMap<Vec<Part>, usize>,
}

impl Numbering {
    pub fn new(drafts: &[DraftFlow]) -> Self {
        let mut numbering =
            Self { flows: Vec::new(), flow_by_label: FxHashMap::default(), step_by_label: FxHashMap::default() };
        for (at, draft) in drafts.iter().enumerate() {
            let flow = FlowNumbers::new(draft, at);
            if let Some(label) = draft.label.as_ref().filter(|label| at > 0 && !label.is_simple()) {
                numbering.flow_by_label.entry(label.parts.clone()).or_insert(at);
            }
            for parts in aliases(draft).filter(|_| at > 0) {
                numbering.flow_by_label.entry(parts).or_insert(at);
            }
            for (parts, &step) in flow.step_by_label.iter().filter(|(parts, _)| parts.len() > 1) {
                numbering.step_by_label.entry(parts.clone()).or_insert((at, step));
            }
            numbering.flows.push(flow);
        }
        numbering
    }

    pub fn label(&self, flow: usize) -> &str {
        &self.flows[flow].label
    }

    pub fn len(&self, flow: usize) -> usize {
        self.flows[flow].numbers.len()
    }

    pub fn position(&self, flow: usize, step: usize) -> Position {
        let numbers = &self.flows[flow];
        Position { flow, step, number: numbers.numbers.get(step).unwrap_or(&numbers.label).clone() }
    }

    pub fn flow(&self, label: &Label) -> Option<usize> {
        self.flow_by_label.get(&label.parts).copied()
    }

    /// The flow `3a` for the label `3a.b`.
    pub fn flow_of_stem(&self, label: &Label) -> Option<usize> {
        self.flow_by_label.get(label.stem()).copied()
    }

    pub fn step_in(&self, flow: usize, parts: &[Part]) -> Option<Position> {
        self.flows[flow].step_by_label.get(parts).map(|&step| self.position(flow, step))
    }

    /// The step that `parts` names when written in the flow `from`. A bare number means the main flow.
    pub fn step(&self, parts: &[Part], from: usize) -> Option<Position> {
        let own = || self.step_in(from, parts).filter(|_| parts.len() > 1);
        let elsewhere = || self.step_by_label.get(parts).map(|&(flow, step)| self.position(flow, step));
        let in_main = || match parts {
            [Part::Letters(tag), number @ ..] if is_among(tag, MAIN_TAGS) => self.step_in(0, number),
            _ => None,
        };
        self.step_in(0, parts).or_else(own).or_else(elsewhere).or_else(in_main)
    }
}

/// The tags by which steps may cite "Alternative 2" or "Exception 2".
fn aliases(draft: &DraftFlow) -> impl Iterator<Item = Vec<Part>> {
    let number = draft.label.as_ref().filter(|label| draft.counted && label.is_simple()).and_then(Label::first_number);
    let tags: &[&str] = if draft.kind == Branches::Exceptions { &["e", "ex"] } else { &["a", "alt"] };
    tags.iter().filter_map(move |&tag| Some(vec![Part::Letters(tag.to_owned()), Part::Number(number?)]))
}

impl FlowNumbers {
    fn new(draft: &DraftFlow, index: usize) -> Self {
        let label = match &draft.label {
            _ if index == 0 => String::new(),
            Some(label) if !label.is_simple() || !label.is_numeric() => label.to_string(),
            _ => format!("alt{index}"),
        };
        let mut flow = Self { label, numbers: Vec::new(), step_by_label: FxHashMap::default() };
        let is_numbered = draft.steps.iter().any(|step| step.depth == 0 && step.label.is_some());
        // The number and count so far of the flow and of each open step.
        let mut outer: Vec<(String, u32)> = vec![(flow.label.clone(), 0)];
        for (at, step) in draft.steps.iter().enumerate() {
            outer.truncate(step.depth + 1);
            let depth = outer.len() - 1;
            let (prefix, count) = &mut outer[depth];
            *count += u32::from(step.label.is_some() || !is_numbered || depth > 0);
            let unnumbered = || format!("{count}{}", if is_numbered && depth == 0 { "+" } else { "" });
            let own = step.label.as_ref().map_or_else(unnumbered, Label::to_string);
            let is_full = step.label.as_ref().is_some_and(|label| !label.is_simple());
            let number = match prefix.chars().last() {
                Some(last) if !is_full && last.is_ascii_digit() => format!("{prefix}.{own}"),
                Some(_) if !is_full => format!("{prefix}{own}"),
                _ => own,
            };
            let mut known_as = Vec::from_iter(Label::parse(&number).map(|label| label.parts));
            if let Some(label) = step.label.as_ref().filter(|label| depth == 0 && label.is_numeric()) {
                known_as.push(label.parts[label.parts.len() - 1..].to_vec());
            }
            for parts in known_as {
                flow.step_by_label.entry(parts).or_insert(at);
            }
            outer.push((number.clone(), 0));
            flow.numbers.push(number);
        }
        flow
    }
}
