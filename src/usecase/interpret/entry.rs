//! Separates the opening of an alternative flow into its name, its condition, its branch point and its first steps.

use crate::usecase::field::Branches;
use crate::usecase::format::Block;
use crate::usecase::grammar::{Point, PointPhrase, is_only_jump, opens_with_condition, split_response};
use crate::usecase::label::{Label, Part};
use crate::usecase::layout::{DraftFlow, DraftStep, is_sentence};
use crate::usecase::model::Timing;
use crate::usecase::words::{Words, trim_joints};

#[derive(Default)]
pub struct Entry {
    pub name: Option<String>,
    pub condition: Option<String>,
    pub point: Option<Point>,
    /// It starts as the main flow does, and so tells a whole story.
    pub retells: bool,
}

impl Entry {
    /// Moves whatever in the opening is a step to the flow's steps.
    pub fn take(draft: &mut DraftFlow) -> Self {
        let mut entry = Self::default();
        let written = std::mem::take(&mut draft.steps);
        let opening = draft.opening.take().map(|line| entry.take_name(line)).map(|line| entry.take_point(&line));
        let lines: Vec<Block> = draft.entry.iter().map(|line| entry.take_point(line)).collect();
        let mut lines = lines.into_iter().filter(|line| !Words::new(&line.text).ends_at(0)).peekable();
        let opening = opening.filter(|line| !Words::new(&line.text).ends_at(0));
        let is_name = draft.named && opening.is_some() && lines.peek().is_some();
        for (at, line) in opening.into_iter().chain(lines).enumerate() {
            let (condition, response) = split_response(&line.text);
            if draft.kind == Branches::Subflows && entry.point.is_none() && !opens_with_condition(&line.text) {
                // A sub-flow has no condition: it opens with its name or its first step.
                if at > 0 || Words::new(condition).starts_statement(0) {
                    draft.add_prose(&line);
                    continue;
                }
                entry.name = Some(condition.to_owned());
            } else if at == 0 && is_name {
                entry.name = Some(condition.to_owned());
            } else if entry.condition.is_none() && !is_only_jump(condition) {
                entry.condition = Some(condition.to_owned());
            } else if opens_with_condition(&line.text) && response.is_empty() {
                entry.condition = entry.condition.map(|first| format!("{first}, and {condition}"));
            } else {
                draft.add_prose(&line);
                continue;
            }
            draft.add_prose(&line.with_text(response));
        }
        draft.steps.extend(written);
        entry.take_shared_start(draft);
        entry.take_completed_step(draft);
        entry.take_late_point(draft);
        entry
    }

    /// The "No paper" of "[No paper] If the tray is empty, ...".
    fn take_name(&mut self, line: Block) -> Block {
        let parts = line.text.strip_prefix('[').and_then(|text| text.split_once(']'));
        match parts.filter(|(name, rest)| PointPhrase::read(name).is_none() && is_sentence(rest.trim())) {
            Some((name, rest)) => {
                self.name = Some(name.to_owned());
                line.with_text(trim_joints(rest))
            }
            None => line,
        }
    }

    fn take_point(&mut self, line: &Block) -> Block {
        match PointPhrase::read(&line.text) {
            Some(PointPhrase { point, rest }) => {
                self.point.get_or_insert(point);
                line.with_text(&rest)
            }
            None => line.clone(),
        }
    }

    /// "The clerk completes step 3", as a first step, says that the flow leaves after it.
    fn take_completed_step(&mut self, draft: &mut DraftFlow) {
        let Some(first) = draft.steps.first().filter(|step| self.point.is_none() && step.lines.len() == 1) else {
            return;
        };
        let words = Words::new(&first.lines[0].text);
        let steps =
            words.find(&["completes|completed|performs|finishes|follows|does step|steps"]).filter(|it| it.start <= 3);
        let phrase = steps.and_then(|it| PointPhrase::read(words.from(it.start + 1)));
        if let Some((_, last)) =
            phrase.filter(|it| Words::new(&it.rest).ends_at(0)).and_then(|mut it| it.point.steps.pop())
        {
            self.point = Some(Point { timing: Timing::After, steps: vec![(last.clone(), last)], flow: None });
            draft.steps.remove(0);
        }
    }

    /// The branch point may follow a line that sets the scene.
    fn take_late_point(&mut self, draft: &mut DraftFlow) {
        let opens_with_point = |step: &DraftStep| {
            let text = &step.lines[0].text;
            Words::new(text).phrase(0, "?start|starts|begin|begins at|after|in|from step").is_some()
                && !is_only_jump(text)
        };
        let is_open = self.point.is_none() && !draft.label.as_ref().is_some_and(Label::is_keyed);
        let Some(at) = draft.steps.iter().take(2).position(opens_with_point).filter(|_| is_open) else { return };
        let rest = self.take_point(&draft.steps[at].lines[0]).text;
        let has_substeps = draft.steps.get(at + 1).is_some_and(|next| next.depth > draft.steps[at].depth);
        if Words::new(&rest).ends_at(0) && draft.steps[at].lines.len() == 1 && !has_substeps {
            draft.steps.remove(at);
        } else {
            let line = &mut draft.steps[at].lines[0];
            (line.text, line.lead) = (rest, 0);
        }
    }

    /// "Same as the main flow, steps 1-4" says that the flow leaves after step 4.
    fn take_shared_start(&mut self, draft: &mut DraftFlow) {
        let in_step = draft.steps.first().and_then(|step| shared_steps(&step.lines[0].text, step.label.as_ref()));
        let in_condition = self.condition.as_ref().and_then(|condition| shared_steps(condition, None));
        let Some((_, last)) = in_condition.clone().or(in_step).filter(|(first, _)| first.parts == [Part::Number(1)])
        else {
            return;
        };
        if in_condition.is_some() {
            self.condition = self.name.take();
        } else {
            draft.steps.remove(0);
        }
        self.retells = true;
        self.point = Some(Point { timing: Timing::After, steps: vec![(last.clone(), last)], flow: None });
    }
}

/// The first and last of the main flow's steps that a line says it has in common with it.
pub fn shared_steps(text: &str, label: Option<&Label>) -> Option<(Label, Label)> {
    let words = Words::new(text);
    words.find(&[
        "same|identical as|to",
        "are ?the same|identical",
        "as|follow|follows ?in ?the main|basic|normal|mss",
    ])?;
    let says_main_flow = words.has("main|basic|normal|mss|step|steps");
    let own = label.filter(|label| label.is_numeric() && says_main_flow).and_then(|label| {
        let number = |number: u32| Label::parse(&number.to_string());
        let first = label.first_number()?;
        Some((number(first)?, number(label.also.last().copied().unwrap_or(first))?))
    });
    let cited = words.find(&["step|steps"]).and_then(|at| PointPhrase::read(words.from(at.start)));
    cited.and_then(|phrase| phrase.point.steps.into_iter().next()).or(own)
}
