//! Finds where the jump in a step leads.

use super::step::StepReader;
use crate::diagnostic::Diagnostic;
use crate::usecase::format::Block;
use crate::usecase::grammar::{Destination, JumpPhrase};
use crate::usecase::label::Label;
use crate::usecase::model::{Jump, Position, Reference, Status, Target};
use crate::usecase::words::{Words, shared_stems, stems};

impl StepReader<'_> {
    /// "Go to step 2 (pick a boat)" without its brackets, if they only say that step again.
    pub(super) fn without_gloss<'t>(&self, sentence: &'t str) -> Option<&'t str> {
        let (rest, gloss) = sentence.trim_end_matches('.').strip_suffix(')')?.rsplit_once('(')?;
        let phrase = JumpPhrase::read(rest).filter(|phrase| phrase.after.is_empty() && phrase.condition.is_none())?;
        let Destination::Step(label) = &phrase.destination else { return None };
        let to = self.numbering.step(&label.parts, self.flow)?;
        let (said, step) = (stems(gloss), stems(&self.drafts.get(to.flow)?.steps.get(to.step)?.lines[0].text));
        let limits = Words::new(gloss).has("if|unless|when|only|optional|optionally|or|not");
        (!said.is_empty() && shared_stems(&said, &step) == said.len() && !limits).then_some(rest.trim_end())
    }

    pub(super) fn leaves_for_good(&self, label: &Label, at: usize) -> bool {
        let is_last = at + 1 == self.numbering.len(self.flow);
        is_last && self.numbering.step(&label.parts, self.flow).is_some_and(|step| step.flow != self.flow)
    }

    pub(super) fn jump(&mut self, phrase: &JumpPhrase, line: &Block, at: usize, has_act: bool) -> Jump {
        let step = |flow, step| Target::Step(self.numbering.position(flow, step));
        match &phrase.destination {
            Destination::Step(label) => self.jump_to_step(label, phrase.in_own_flow, line),
            Destination::Repeat(Some(label)) => {
                let jump = self.jump_to_step(label, phrase.in_own_flow, line);
                // A loop in an alternative that numbers its steps from 1 may be over those, or over the main flow's.
                let is_loop = phrase.condition.is_some() && !Words::new(&line.text).has("main|basic|normal|mss");
                let is_above = |own: &Position| {
                    own.step < at && self.drafts[self.flow].steps[own.step].label.as_ref().is_some_and(Label::is_simple)
                };
                match self
                    .numbering
                    .step_in(self.flow, &label.parts)
                    .filter(|own| is_loop && is_above(own))
                    .map(Target::Step)
                {
                    Some(own) if own != jump.to => Jump { to: own, status: Status::Assumed, or: vec![jump.to] },
                    _ => jump,
                }
            }
            Destination::After(label) => match self.jump_to_step(label, phrase.in_own_flow, line) {
                Jump { to: Target::Step(after), .. } if after.flow == 0 && after.step + 1 == self.numbering.len(0) => {
                    Jump::understood(Target::Success)
                }
                Jump { to: Target::Step(after), .. } => {
                    Jump::understood(Target::Step(self.numbering.position(after.flow, after.step + 1)))
                }
                unread => unread,
            },
            Destination::Repeat(None) => {
                let nearest = if has_act { at } else { at.saturating_sub(1) };
                let or = if nearest == 0 { Vec::new() } else { vec![step(self.flow, 0)] };
                Jump {
                    to: step(self.flow, nearest),
                    status: if or.is_empty() { Status::Understood } else { Status::Assumed },
                    or,
                }
            }
            // It is the other use case that runs to its end, and this one may not have reached its goal.
            Destination::Elsewhere(..) => {
                Jump { to: Target::Failure, status: Status::Assumed, or: vec![Target::Success] }
            }
            Destination::Unclear => unread(),
            Destination::Start => Jump::understood(step(0, 0)),
            Destination::Onward if self.flow == 0 => Jump::understood(Target::Next),
            Destination::Onward => Jump::understood(Target::Onward),
            Destination::Retry if self.flow == 0 => Jump::understood(step(0, at.saturating_sub(1))),
            Destination::Retry => Jump::understood(Target::Retry),
            Destination::End(outcome) => {
                let is_last_of_main = self.flow == 0 && at + 1 == self.numbering.len(0);
                Jump::understood(if outcome.unwrap_or(is_last_of_main) { Target::Success } else { Target::Failure })
            }
        }
    }

    pub(super) fn jump_to_step(&mut self, label: &Label, in_own_flow: bool, line: &Block) -> Jump {
        let own = || self.numbering.step_in(self.flow, &label.parts);
        let flow = || self.numbering.flow(label).map(|flow| self.numbering.position(flow, 0));
        if let Some(step) =
            own().filter(|_| in_own_flow).or_else(|| self.numbering.step(&label.parts, self.flow)).or_else(flow)
        {
            return Jump::understood(Target::Step(step));
        }
        let onward = if self.flow == 0 { Target::Next } else { Target::Onward };
        if let Some(step) = own() {
            return Jump { to: Target::Step(step), status: Status::Assumed, or: vec![onward] };
        }
        let last = self.numbering.position(0, self.numbering.len(0).saturating_sub(1)).number;
        let fault = Diagnostic::at(line.location.clone(), format!("there is no step {label} to go to"));
        let help =
            format!("name a step that exists (the main flow ends with step {last}), or write \"The use case ends.\"");
        self.faults.push(fault.with_help(help).with_excerpt(&line.text, 0..line.text.len()));
        Jump { to: onward, status: Status::Unread, or: vec![Target::Failure] }
    }
}

/// The use case that a jump leads into.
pub fn entered(destination: &Destination, line: &Block) -> Option<Reference> {
    let Destination::Elsewhere(step, name) = destination else { return None };
    Some(Reference {
        text: name.clone(),
        address: line.links.iter().find(|link| link.text == *name).map(|link| link.address.clone()),
        explicit: true,
        called: true,
        means: false,
        from_step: Some(step.to_string()),
        location: line.location.clone(),
    })
}

pub fn unread() -> Jump {
    Jump { to: Target::Next, status: Status::Unread, or: vec![Target::Failure] }
}

/// A jump whose sentence was not wholly understood may not be made, or the use case may end instead.
pub fn weaken(mut jump: Jump, status: Status) -> Jump {
    if status > jump.status {
        jump.status = status;
        jump.or.extend([Target::Next, Target::Failure].into_iter().filter(|other| *other != jump.to));
    }
    jump
}
