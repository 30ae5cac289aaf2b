//! Lays down a use case's flows step by step, with each alternative right after the step that it leaves.

use rustc_hash::FxHashMap;

use super::clauses::Blocks;
use super::net::{Builder, Reading};
use super::offers::{Moment, Offer};
use super::script::Cue;
use crate::diagnostic::Diagnostic;
use crate::machine::PlaceId;
use crate::source::Location;
use crate::terms::Doubt;
use crate::usecase::{Flow, Jump, Status, Step, Target, UseCase};

/// Each include is a copy, so includes of includes multiply.
const MOST_MOVES: usize = 1_000_000;
const DEEPEST: usize = 64;

/// Where one run of a use case ends.
pub struct Ends {
    pub success: PlaceId,
    pub failure: Option<PlaceId>,
}

/// A jump whose target has no place yet.
pub struct Exit {
    pub from: PlaceId,
    pub to: Target,
    pub reading: Reading,
}

/// One use case, laid down once.
pub struct Run<'a> {
    pub use_case: &'a UseCase,
    /// The place before each step, and after the last, in the first copy of each flow.
    points: FxHashMap<usize, Vec<PlaceId>>,
    /// The entries of the flows that need no copy for each step that they leave.
    shared: FxHashMap<usize, PlaceId>,
    /// The flows being laid down, each inside the one before.
    pub open: Vec<usize>,
}

impl<'a> Builder<'a> {
    /// Lays down the current use case. From `start`, a run goes to the step of the main flow with the index `first`.
    pub fn use_case(&mut self, start: PlaceId, first: usize) -> Result<Ends, Diagnostic> {
        let use_case = self.catalogue.use_cases[self.current()];
        let mut run = Run { use_case, points: FxHashMap::default(), shared: FxHashMap::default(), open: Vec::new() };
        let entry = if first == 0 { start } else { self.place() };
        let mut exits = self.flow(&mut run, 0, entry)?;
        if first > 0 {
            self.link(start, point(&run.points[&0], first), None, None);
        }
        let (mut successes, mut failures) = (Vec::new(), Vec::new());
        while let Some(exit) = exits.pop() {
            match &exit.to {
                Target::Step(to) => {
                    if !run.points.contains_key(&to.flow) {
                        let entry = self.place();
                        exits.extend(self.flow(&mut run, to.flow, entry)?);
                    }
                    let origin = self.step(Cue::Entry(to.flow)).filter(|_| to.step == 0);
                    self.link(exit.from, point(&run.points[&to.flow], to.step), origin, exit.reading);
                }
                Target::Success => successes.push(exit),
                _ => failures.push(exit),
            }
        }
        let failure = (!failures.is_empty()).then(|| self.gather(failures));
        let success = self.gather(successes);
        Ok(Ends { success: self.succeed(success), failure })
    }

    fn gather(&mut self, exits: Vec<Exit>) -> PlaceId {
        let end = self.place();
        exits.into_iter().rev().for_each(|exit| self.link(exit.from, end, None, exit.reading));
        end
    }

    /// Lays down one flow, and returns the jumps that lead out of it.
    pub fn flow(&mut self, run: &mut Run<'a>, at: usize, entry: PlaceId) -> Result<Vec<Exit>, Diagnostic> {
        let flow = &run.use_case.flows[at];
        self.depth += 1;
        run.open.push(at);
        let (mut here, mut exits, mut points, mut blocks) = (entry, Vec::new(), Vec::new(), Blocks::new(at, flow));
        for step in 0..=flow.steps.len() {
            self.check_size(run.use_case, exits.len())?;
            if at == 0 {
                here = self.attachments(step, here, &mut exits)?;
                here = self.asides(step, here);
            }
            points.push(here);
            self.offer_any_time(run, here, &mut exits)?;
            if step < flow.steps.len() {
                self.offer_exemption(flow, at, step, here, &mut exits);
                here = self.offer_overtaking(flow, at, step, here);
                here = self.step_and_alternatives(run, &mut blocks, step, here, &mut exits)?;
            }
        }
        self.end(flow, here, &mut exits);
        for exit in exits.extract_if(.., |exit| matches!(&exit.to, Target::Step(to) if to.flow == at)) {
            if let Target::Step(to) = exit.to {
                self.link(exit.from, point(&points, to.step), None, exit.reading);
            }
        }
        run.points.entry(at).or_insert(points);
        run.open.pop();
        self.depth -= 1;
        Ok(exits)
    }

    fn check_size(&self, use_case: &UseCase, pending: usize) -> Result<(), Diagnostic> {
        let excess = match () {
            () if self.depth > DEEPEST => format!("are nested more than {DEEPEST} deep"),
            () if self.machine.moves.len() + pending > MOST_MOVES => format!("add up to more than {MOST_MOVES} moves"),
            () => return Ok(()),
        };
        let error = Diagnostic::at(
            use_case.location.clone(),
            format!("the includes and alternatives around {} {excess}", self.name()),
        );
        Err(error.with_help("turn some includes into preconditions, or split the model"))
    }

    fn step_and_alternatives(
        &mut self,
        run: &mut Run<'a>,
        blocks: &mut Blocks<'a>,
        step: usize,
        before: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> Result<PlaceId, Diagnostic> {
        let offers = self.offers[self.current()].at(blocks.at, step);
        let after = self.clauses(run, blocks, step, before, exits)?;
        let mut returns = Vec::new();
        for Offer { flow, moment, reading } in offers {
            let (from, reading) = match moment {
                Moment::Instead => (before, reading.clone()),
                Moment::After => (after, reading.clone()),
                Moment::Unclear(_) => {
                    let copy = self.step(Cue::Doubtful { flow: blocks.at, step, before: *flow });
                    (self.advance(before, copy, reading.clone()), None)
                }
            };
            returns.extend(self.alternative(run, *flow, from, reading)?);
        }
        let flow = &run.use_case.flows[blocks.at];
        for exit in returns.iter_mut().filter(|exit| exit.to == Target::Onward && flow.substeps(step) > 0) {
            exit.to = Target::Step(flow.position(blocks.at, step + flow.substeps(step) + 1));
        }
        // Going on is a choice too, and a jump to the next step must not find this step's alternatives on offer.
        let onward = if offers.is_empty() { after } else { self.advance(after, None, None) };
        self.rejoin(returns, before, onward, exits);
        Ok(self.leave_step(blocks, step, onward, exits))
    }

    /// Lets a run pass by a step that words elsewhere may exempt it from.
    fn offer_exemption(&mut self, flow: &Flow, at: usize, index: usize, from: PlaceId, exits: &mut Vec<Exit>) {
        let step = &flow.steps[index];
        if let Some(words) = &step.exempted_by {
            let to = Target::Step(flow.position(at, index + flow.substeps(index) + 1));
            let reading = match step.may_come_later {
                true => self.doubt_order(step, words),
                false => self.doubt_always(step, &step.text, words),
            };
            exits.push(Exit { from, to, reading });
        }
    }

    /// Lets the acts below a step come before it as well, if they may not wait for it.
    fn offer_overtaking(&mut self, flow: &Flow, at: usize, index: usize, from: PlaceId) -> PlaceId {
        const MOST_ACTS: usize = 10;
        let step = &flow.steps[index];
        if !step.may_come_later || step.exempted_by.is_some() {
            return from;
        }
        let below = flow.steps.iter().enumerate().skip(index + flow.substeps(index) + 1);
        let cues = below.flat_map(|(later, step)| (0..step.clauses.len()).map(move |it| Cue::Act(at, later, it)));
        let acts: Vec<_> = cues.filter_map(|cue| self.step(cue)).take(MOST_ACTS).collect();
        let (mut reading, mut here) = (self.doubt_order(step, &step.text), from);
        let next = self.advance(from, None, None);
        for act in acts {
            here = self.advance(here, Some(act), reading.take());
        }
        if here != from {
            self.link(here, next, None, None);
        }
        next
    }

    /// The reading under which the steps after `step` do not wait for it.
    fn doubt_order(&mut self, step: &Step, words: &str) -> Reading {
        let (name, number) = (self.name(), &step.number);
        let message = tr!(
            "by \"{words}\", step {number} of {name} may come later; assumed: the order is as written",
            words,
            number,
            name
        );
        self.assume(&step.location, message);
        Some((
            Doubt::new(|| {
                tr!("In {name}, does \"{act}\" always come before the steps below it?", name, act = step.text)
            }),
            false,
        ))
    }

    /// The reading under which `act` is left out, as `words` suggest that it may be.
    pub fn doubt_always(&mut self, step: &Step, act: &str, words: &str) -> Reading {
        let (name, number) = (self.name(), &step.number);
        let message =
            tr!("by \"{words}\", step {number} of {name} may not always apply; assumed: it does", words, number, name);
        self.assume(&step.location, message);
        Some((Doubt::new(|| tr!("In {name}, does \"{act}\" happen every time?", name, act)), false))
    }

    fn offer_any_time(&mut self, run: &mut Run<'a>, here: PlaceId, exits: &mut Vec<Exit>) -> Result<(), Diagnostic> {
        let flows = &self.offers[self.current()].any_time;
        if !flows.iter().any(|flow| run.open.contains(flow)) {
            for &flow in flows {
                let returns = self.alternative(run, flow, here, None)?;
                self.rejoin(returns, here, here, exits);
            }
        }
        Ok(())
    }

    /// Lets a run choose an alternative flow at `from`.
    fn alternative(
        &mut self,
        run: &mut Run<'a>,
        flow: usize,
        from: PlaceId,
        reading: Reading,
    ) -> Result<Vec<Exit>, Diagnostic> {
        let choice = self.step(Cue::Entry(flow));
        if let Some(&entry) = run.shared.get(&flow) {
            self.link(from, entry, choice, reading);
            return Ok(Vec::new());
        }
        if run.open.contains(&flow) {
            return Ok(Vec::new());
        }
        let entry = self.advance(from, choice, reading);
        let exits = self.flow(run, flow, entry)?;
        if !exits.iter().any(|exit| matches!(exit.to, Target::Onward | Target::Retry)) {
            run.shared.insert(flow, entry);
        }
        Ok(exits)
    }

    /// Ties the jumps that depend on where their flow was entered, and hands the others on.
    pub fn rejoin(&mut self, returns: Vec<Exit>, retry: PlaceId, onward: PlaceId, exits: &mut Vec<Exit>) {
        for exit in returns {
            match exit.to {
                Target::Retry => self.link(exit.from, retry, None, exit.reading),
                Target::Onward => self.link(exit.from, onward, None, exit.reading),
                _ => exits.push(exit),
            }
        }
    }

    fn end(&mut self, flow: &Flow, here: PlaceId, exits: &mut Vec<Exit>) {
        let (words, location) =
            flow.steps.last().map_or((flow.opening(), &flow.location), |last| (&last.text, &last.location));
        self.jump(&flow.ending, words, location, here, exits);
    }

    /// Makes a jump that comes after `words`. Returns the place where the flow goes on if it is not made.
    pub fn jump(
        &mut self,
        jump: &Jump,
        words: &str,
        location: &Location,
        from: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> Option<PlaceId> {
        let (name, to) = (self.name(), &jump.to);
        let doubt = (jump.status != Status::Understood).then(|| {
            if jump.status == Status::Unread {
                self.assume(
                    location,
                    tr!("it cannot be made out what follows \"{words}\" in {name}; assumed: it {to}", words, name, to),
                );
                Doubt::new(|| tr!("Is it right that, after \"{words}\", {name} always {to}?", words, name, to))
            } else {
                self.assume(
                    location,
                    tr!("it is not said what follows \"{words}\" in {name}; assumed: it {to}", words, name, to),
                );
                Doubt::new(|| tr!("Is it right that, after \"{words}\", {name} {to}?", words, name, to))
            }
        });
        let mut others = jump.or.clone();
        if jump.status == Status::Unread {
            let main = &self.catalogue.use_cases[self.current()].flows[0];
            let steps = (0..main.steps.len()).map(|step| Target::Step(main.position(0, step)));
            let anywhere = steps.chain([Target::Success, Target::Failure]);
            others.extend(anywhere.filter(|other| other != to && !jump.or.contains(other)));
        }
        let mut next = None;
        for (to, answer) in [(to, true)].into_iter().chain(others.iter().map(|other| (other, false))) {
            let reading = doubt.clone().map(|doubt| (doubt, answer));
            match to {
                Target::Next => next = Some(self.advance(from, None, reading)),
                to => exits.push(Exit { from, to: to.clone(), reading }),
            }
        }
        next
    }
}

/// A jump past the last step goes to the flow's end.
fn point(points: &[PlaceId], step: usize) -> PlaceId {
    points[step.min(points.len() - 1)]
}
