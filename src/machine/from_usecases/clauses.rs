//! Lays down what happens within steps: conditions, loops, acts in either order, and sub-flows.

use super::flows::{Exit, Run};
use super::net::{Builder, Reading};
use super::script::Cue;
use crate::diagnostic::Diagnostic;
use crate::machine::{PlaceId, StepId};
use crate::terms::Doubt;
use crate::usecase::{Clause, Flow, Step, Subflows, Target, When};

/// The conditions and loops that are open at some point of a flow.
pub struct Blocks<'a> {
    /// The index of the flow.
    pub at: usize,
    flow: &'a Flow,
    open: Vec<Block>,
    /// The earlier arms of the choice that the next clause continues.
    arms: Arms,
    /// The last act and the place before it, for "meanwhile".
    previous: Option<(PlaceId, StepId)>,
}

struct Block {
    /// The step and clause that open it.
    start: (usize, usize),
    last_step: usize,
    /// The place where it is entered or passed by.
    choice: PlaceId,
    /// The step of passing it by.
    passing: Option<StepId>,
    arms: Arms,
}

#[derive(Default)]
struct Arms {
    ends: Vec<(PlaceId, Reading)>,
    /// Whether a row of "If" steps is a choice of exactly one.
    exclusive: Option<Doubt>,
}

impl<'a> Blocks<'a> {
    pub fn new(at: usize, flow: &'a Flow) -> Self {
        Self { at, flow, open: Vec::new(), arms: Arms::default(), previous: None }
    }
}

impl<'a> Builder<'a> {
    /// Lays down a step up to the point where the alternatives that follow it leave.
    pub fn clauses(
        &mut self,
        run: &mut Run<'a>,
        blocks: &mut Blocks<'a>,
        index: usize,
        mut here: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> Result<PlaceId, Diagnostic> {
        let step = &blocks.flow.steps[index];
        if step.clauses.is_empty() {
            here = self.pass(here, self.step(Cue::Act(blocks.at, index, 0)));
        }
        for (number, clause) in step.clauses.iter().enumerate() {
            here = self.open_block(blocks, (index, number), clause, here);
            let act = self.step(Cue::Act(blocks.at, index, number));
            let is_caption = clause.act.is_empty();
            for included in clause.includes.iter().filter(|included| included.means && !is_caption) {
                here = self.include(included, here, exits)?;
            }
            let before = here;
            here = self.act(blocks, clause, act, here);
            let hedge = self.hedge(Cue::Act(blocks.at, index, number));
            if let Some(words) = hedge.filter(|_| !matches!(clause.when, When::Presumably | When::Optionally)) {
                let reading = self.doubt_always(step, &clause.act, &words);
                self.link(before, here, None, reading);
            }
            for included in clause.includes.iter().filter(|included| !included.means || is_caption) {
                here = self.include(included, here, exits)?;
            }
            here = self.subflows(run, clause, here, exits)?;
            let next = step.clauses.get(number + 1);
            if next.is_some() || clause.when != When::Always {
                here = self.clause_jump(step, clause, here, exits);
            }
            // The alternatives of a step that is nothing but a condition apply only where the condition holds.
            let is_own =
                blocks.open.last().is_some_and(|block| block.start == (index, number) && block.last_step == index);
            let goes_on = continues_choice(blocks.flow.steps.get(index + 1).and_then(|step| step.clauses.first()));
            if is_own && (next.is_some() || !goes_on && (number > 0 || clause.jump.is_some())) {
                here = self.close_block(blocks, next, None, here);
            }
        }
        Ok(here)
    }

    /// Lays down the rest of a step: its final jump, and the end of the blocks that end with it.
    pub fn leave_step(
        &mut self,
        blocks: &mut Blocks,
        index: usize,
        mut here: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> PlaceId {
        let steps = &blocks.flow.steps;
        let step = &steps[index];
        if let Some(clause) = step.clauses.last().filter(|clause| clause.when == When::Always) {
            here = self.clause_jump(step, clause, here, exits);
        }
        while let Some(block) = blocks.open.last().filter(|block| block.last_step <= index || index + 1 == steps.len())
        {
            let first = &steps[block.start.0];
            let is_innermost_only = blocks.open.iter().rev().nth(1).is_none_or(|outer| outer.last_step > index);
            let next = steps.get(index + 1).filter(|_| is_innermost_only);
            let rival = next.filter(|next| are_rivals(first, next)).map(|_| first);
            here = self.close_block(blocks, next.and_then(|next| next.clauses.first()), rival, here);
        }
        here
    }

    fn clause_jump(&mut self, step: &Step, clause: &Clause, here: PlaceId, exits: &mut Vec<Exit>) -> PlaceId {
        let Some(jump) = &clause.jump else { return here };
        // Only another jump can lead to what follows a jump.
        self.jump(jump, &step.text, &step.location, here, exits).unwrap_or_else(|| self.place())
    }

    fn open_block(
        &mut self,
        blocks: &mut Blocks,
        (step, number): (usize, usize),
        clause: &Clause,
        here: PlaceId,
    ) -> PlaceId {
        let (holds, fails) =
            (self.step(Cue::Holds(blocks.at, step, number)), self.step(Cue::Fails(blocks.at, step, number)));
        let (entering, passing) = match clause.when {
            When::Always | When::Meanwhile => return here,
            When::Unless(_) => (fails, holds),
            _ => (holds, fails),
        };
        let arms = std::mem::take(&mut blocks.arms);
        blocks.open.push(Block {
            start: (step, number),
            last_step: step + clause.governs,
            choice: here,
            passing,
            arms,
        });
        self.advance(here, entering, None)
    }

    /// `rival` is the block's own step, if the next step is another "If" about the same thing.
    fn close_block(
        &mut self,
        blocks: &mut Blocks,
        next: Option<&Clause>,
        rival: Option<&Step>,
        here: PlaceId,
    ) -> PlaceId {
        let Some(Block { start, choice, passing, mut arms, .. }) = blocks.open.pop() else { return here };
        let when = &blocks.flow.steps[start.0].clauses[start.1].when;
        if *when == When::Repeatedly {
            self.link(here, choice, None, None);
            return self.advance(here, None, None);
        }
        // An "otherwise" that no condition precedes may be passed by.
        let is_last_resort = *when == When::Otherwise && !arms.ends.is_empty();
        if let Some(step) = rival {
            let doubt = arms.exclusive.take().unwrap_or_else(|| self.doubt_exclusive(step));
            let next = self.advance(choice, passing, None);
            self.link(here, next, None, Some((doubt.clone(), false)));
            arms.ends.push((here, Some((doubt.clone(), true))));
            blocks.arms = Arms { ends: arms.ends, exclusive: Some(doubt) };
            return next;
        }
        arms.ends.push((here, None));
        if continues_choice(next) && !is_last_resort {
            blocks.arms = Arms { ends: arms.ends, exclusive: None };
            return self.advance(choice, passing, None);
        }
        let join = self.place();
        arms.ends.into_iter().for_each(|(end, reading)| self.link(end, join, None, reading));
        if !is_last_resort {
            let step = &blocks.flow.steps[start.0];
            let reading = match &step.clauses[start.1] {
                Clause { when: When::Presumably, act, .. } => {
                    self.doubt_always(step, if act.is_empty() { &step.text } else { act }, &step.text)
                }
                _ => arms.exclusive.map(|doubt| (doubt, false)),
            };
            self.link(choice, join, passing, reading);
        }
        join
    }

    fn doubt_exclusive(&mut self, step: &Step) -> Doubt {
        let name = self.name();
        self.assume(
            &step.location,
            tr!(
                "several \"If\" steps follow each other from step {number} of {name}; assumed: exactly one applies",
                number = step.number,
                name
            ),
        );
        Doubt::new(|| tr!("Does exactly one of the \"If\" steps from \"{step}\" apply?", step = step.text))
    }

    fn act(&mut self, blocks: &mut Blocks, clause: &Clause, act: Option<StepId>, here: PlaceId) -> PlaceId {
        let done = self.pass(here, act);
        if let Some((before, previous)) = blocks.previous.filter(|_| clause.when == When::Meanwhile) {
            let between = self.advance(before, act, None);
            self.link(between, done, Some(previous), None);
        }
        let is_plain = clause.when == When::Always && clause.jump.is_none();
        blocks.previous = act.filter(|_| is_plain).map(|act| (here, act));
        done
    }

    fn subflows(
        &mut self,
        run: &mut Run<'a>,
        clause: &Clause,
        here: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> Result<PlaceId, Diagnostic> {
        match &clause.subflows {
            None => Ok(here),
            Some(Subflows::OneOf(flows)) => self.call_one_of(run, flows, here, exits),
            Some(Subflows::Each(flows)) => {
                flows.iter().try_fold(here, |here, &flow| self.call_one_of(run, &[flow], here, exits))
            }
        }
    }

    /// A sub-flow that calls itself starts over.
    fn call_one_of(
        &mut self,
        run: &mut Run<'a>,
        flows: &[usize],
        here: PlaceId,
        exits: &mut Vec<Exit>,
    ) -> Result<PlaceId, Diagnostic> {
        let mut returns = Vec::new();
        for &flow in flows {
            if run.open.contains(&flow) {
                returns.push(Exit {
                    from: here,
                    to: Target::Step(run.use_case.flows[flow].position(flow, 0)),
                    reading: None,
                });
            } else {
                let entry = self.advance(here, self.step(Cue::Entry(flow)), None);
                returns.extend(self.flow(run, flow, entry)?);
            }
        }
        let back = self.place();
        self.rejoin(returns, here, back, exits);
        Ok(back)
    }
}

fn continues_choice(clause: Option<&Clause>) -> bool {
    clause.is_some_and(|clause| matches!(clause.when, When::ElseIf(_) | When::Otherwise))
}

/// "If she agrees, ..." and "If she refuses, ...": two steps whose conditions have the same subject.
fn are_rivals(one: &Step, other: &Step) -> bool {
    let subject = |step: &Step| match step.clauses.as_slice() {
        [Clause { when: When::If(condition), .. }] => {
            condition.split(' ').map(str::to_lowercase).find(|word| !["the", "a", "an", "no"].contains(&word.as_str()))
        }
        _ => None,
    };
    subject(one).is_some() && subject(one) == subject(other)
}
