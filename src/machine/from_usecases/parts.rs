//! Runs one use case inside another: an include always, an extend by choice.

use super::catalogue::Attachment;
use super::flows::Exit;
use super::net::{Builder, Reading};
use super::script::Cue;
use crate::diagnostic::Diagnostic;
use crate::language::{Form, Wording};
use crate::machine::{PlaceId, Step, StepKind};
use crate::terms::Doubt;
use crate::usecase::{AsideKind, Jump, Reference, Status, Target};

impl Builder<'_> {
    /// Runs the use case that a step names.
    pub fn include(
        &mut self,
        reference: &Reference,
        here: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> Result<PlaceId, Diagnostic> {
        let part = self.catalogue.find(reference);
        if let Some((part, number)) = part.zip(reference.from_step.as_deref()) {
            return self.continue_in(part, number, reference, here, exits);
        }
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

    /// Makes a jump to a step of a use case that is named with it.
    fn continue_in(
        &mut self,
        part: usize,
        number: &str,
        reference: &Reference,
        here: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> Result<PlaceId, Diagnostic> {
        let main = &self.catalogue.use_cases[part].flows[0];
        match main.steps.iter().position(|step| step.number == number) {
            Some(step) if part == self.current() => {
                exits.push(Exit { from: here, to: Target::Step(main.position(0, step)), reading: None });
                Ok(self.place())
            }
            Some(step) if !self.running.contains(&part) => self.run_from(part, step, reference, here, exits),
            _ => {
                let text = format!("step {number} of {}", reference.text);
                Ok(self.missing_part(&Reference { text, ..reference.clone() }, here))
            }
        }
    }

    /// Lets a run do what is said beside the steps, after the first `done` steps of the main flow.
    ///
    /// A run can always pass an aside by. So it may bring a duty about, and never meets one. Only what is said to have
    /// happened is, under one reading, a part of every run.
    pub fn asides(&mut self, done: usize, mut here: PlaceId) -> PlaceId {
        let use_case = self.catalogue.use_cases[self.current()];
        for (at, aside) in use_case.asides.iter().enumerate() {
            let is_picture = aside.kind == AsideKind::Picture;
            if aside.kind != AsideKind::Heading && aside.after == done || is_picture && done == 0 {
                let doubt =
                    Doubt::new(|| tr!("Does \"{act}\" happen in {name}?", act = aside.text, name = self.name()));
                let passed_by = aside.is_past.then(|| (doubt.clone(), false));
                let next = self.advance(here, self.step(Cue::Aside(at)), (!is_picture).then_some((doubt, true)));
                self.link(here, next, None, passed_by);
                here = next;
            }
        }
        here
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
        match part {
            Some(part) => self.run_from(part, 0, reference, here, exits),
            None => Ok(self.missing_part(reference, here)),
        }
    }

    /// Runs a use case from the step of its main flow with the index `first`.
    fn run_from(
        &mut self,
        part: usize,
        first: usize,
        reference: &Reference,
        here: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> Result<PlaceId, Diagnostic> {
        let whole = self.name();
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
        let ready = if first == 0 { self.assume_preconditions(started) } else { started };
        let ends = self.use_case(ready, first)?;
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
