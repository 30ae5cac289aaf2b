//! Runs one use case inside another: an include always, an extend by choice.

use super::catalogue::Attachment;
use super::flows::Exit;
use super::net::{Builder, Reading};
use super::script::Cue;
use crate::diagnostic::Diagnostic;
use crate::language::{Form, Wording};
use crate::machine::{PlaceId, Step, StepKind};
use crate::terms::Doubt;
use crate::usecase::{Jump, Reference, Status, Target};

impl Builder<'_> {
    /// Runs the use case that a step names.
    pub fn include(
        &mut self,
        reference: &Reference,
        here: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> Result<PlaceId, Diagnostic> {
        let part = self.catalogue.find(reference);
        if part == Some(self.current()) && !reference.called || part.is_none() && !reference.explicit {
            return Ok(here);
        }
        if reference.called {
            return self.run_part(part, reference, here, exits);
        }
        let (name, text) = (self.name(), &reference.text);
        self.assume(
            &reference.location,
            tr!("a step of {name} mentions {text}; assumed: that use case runs there", name, text),
        );
        let doubt = Doubt::new(|| tr!("Does {text} run where {name} mentions it?", text, name));
        self.run_or_pass(part, reference, here, [Some((doubt.clone(), true)), Some((doubt, false))], exits)
    }

    /// Runs the parts that a field or a diagram puts after the first `done` steps of the main flow.
    pub fn attachments(
        &mut self,
        done: usize,
        mut here: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> Result<PlaceId, Diagnostic> {
        let steps = &self.catalogue.use_cases[self.current()].flows[0].steps;
        for Attachment { reference, part, optional, after, takes_over, doubt } in
            &self.catalogue.attachments[self.current()]
        {
            let answer = |answer| doubt.clone().map(|doubt| (doubt, answer));
            if *after == done && *takes_over {
                here = self.take_over(*part, reference, here, exits)?;
            } else if *after == done {
                if doubt.is_some() {
                    let place = done
                        .checked_sub(1)
                        .map_or(tr!("first"), |step| tr!("after step {number}", number = steps[step].number));
                    self.assume(
                        &reference.location,
                        tr!(
                            "no step of {name} says where \"{part}\" comes; assumed: {place}",
                            name = self.name(),
                            part = reference.text,
                            place
                        ),
                    );
                }
                here = self.run_or_pass(
                    *part,
                    reference,
                    here,
                    [answer(true), answer(false).filter(|_| !optional)],
                    exits,
                )?;
            }
            // If the guess is wrong, it may come as early or as late as can be.
            if doubt.is_some() && (done == 0 || done == steps.len()) {
                here = self.run_or_pass(*part, reference, here, [answer(false), None], exits)?;
            }
        }
        Ok(here)
    }

    fn take_over(
        &mut self,
        part: Option<usize>,
        reference: &Reference,
        here: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> Result<PlaceId, Diagnostic> {
        let chosen = self.advance(here, None, None);
        let done = self.run_part(part, reference, chosen, exits)?;
        let ending = Jump { to: Target::Success, status: Status::Assumed, or: vec![Target::Next] };
        let next = self.jump(&ending, &reference.text, &reference.location, done, exits).unwrap_or(done);
        self.link(here, next, None, None);
        Ok(next)
    }

    fn run_or_pass(
        &mut self,
        part: Option<usize>,
        reference: &Reference,
        here: PlaceId,
        [runs, passes]: [Reading; 2],
        exits: &mut Vec<Exit>,
    ) -> Result<PlaceId, Diagnostic> {
        let chosen = self.advance(here, None, runs);
        let done = self.run_part(part, reference, chosen, exits)?;
        let next = self.advance(done, None, None);
        self.link(here, next, None, passes);
        Ok(next)
    }

    fn run_part(
        &mut self,
        part: Option<usize>,
        reference: &Reference,
        here: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> Result<PlaceId, Diagnostic> {
        let whole = self.name();
        let Some(part) = part else { return Ok(self.missing_part(reference, here)) };
        let (name, title) = (&self.catalogue.names[part], &self.catalogue.use_cases[part].name);
        if self.running.contains(&part) {
            self.assume(
                &reference.location,
                tr!("{name} comes to include itself here; assumed: it does not run a second time", name),
            );
            return Ok(here);
        }
        self.running.push(part);
        let started = self.pass(here, self.step(Cue::Start));
        let ready = self.assume_preconditions(started);
        let ends = self.use_case(ready)?;
        let failed = ends.failure.map(|end| self.pass(end, self.step(Cue::Failure)));
        let done = self.pass(ends.success, self.step(Cue::Success));
        self.running.pop();
        if let Some(failed) = failed {
            self.assume(
                &reference.location,
                tr!("{name} can end early inside {whole}; assumed: {whole} then ends too", name, whole),
            );
            let doubt = Doubt::new(|| tr!("Does {whole} end when \"{title}\" ends early?", whole, title));
            exits.push(Exit { from: failed, to: Target::Failure, reading: Some((doubt.clone(), true)) });
            self.link(failed, done, None, Some((doubt, false)));
        }
        Ok(done)
    }

    /// A use case that the model lacks may do anything, which is a doubt of every unread wording.
    fn missing_part(&mut self, reference: &Reference, here: PlaceId) -> PlaceId {
        let (whole, text) = (self.name(), &reference.text);
        self.assume(
            &reference.location,
            tr!("\"{text}\" is a part of {whole} but is not in the model; assumed: it may hold any act", text, whole),
        );
        let step = self.machine.add_step(Step {
            element: format!("{whole} part {text}"),
            label: text.clone(),
            location: reference.location.clone(),
            kind: StepKind::Action,
            wording: Wording {
                text: text.clone(),
                form: Form::Unread,
                passage: self.current() as u32,
                ..Wording::default()
            },
            doubt: None,
        });
        self.pass(here, Some(step))
    }
}
