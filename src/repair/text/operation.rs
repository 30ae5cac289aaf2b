//! Changes to a flow of a use case, apart from how it is written.

use itertools::Itertools;

use crate::locale::all_of;
use crate::repair::need::NewStep;
use crate::source::Location;
use crate::usecase::{Clause, Flow, Jump, Position, Status, Step, Target, UseCase, When};

#[derive(Clone, PartialEq)]
pub struct Operation {
    pub document: usize,
    pub use_case: usize,
    pub flow: usize,
    pub action: Action,
}

/// Steps are indices into the flow, and none is a sub-step.
#[derive(Clone, PartialEq)]
pub enum Action {
    /// With `takes_jumps`, a jump to the step at `at` comes to the new steps.
    Insert {
        at: usize,
        steps: Vec<NewStep>,
        is_optional: bool,
        takes_jumps: bool,
    },
    /// To an earlier place. The step has no sub-steps.
    Move {
        from: usize,
        to: usize,
    },
    Resume(Target),
}

impl Operation {
    pub fn description(&self, use_case: &UseCase) -> String {
        let flow = &use_case.flows[self.flow];
        let quoted = |text: &str| format!("\"{}\"", text.trim_end_matches(['.', ':']));
        let part = if self.flow == 0 {
            tr!("the main flow")
        } else {
            tr!("the alternative {opening}", opening = quoted(flow.opening()))
        };
        match &self.action {
            Action::Insert { at, steps, is_optional, .. } => {
                let new = all_of(steps.iter().map(|step| quoted(&step.sentence(*is_optional))));
                let place = match flow.steps.get(*at).filter(|step| !is_only_jump(step)) {
                    Some(next) => tr!("before {step}", step = quoted(&next.text)),
                    None => tr!("at the end"),
                };
                tr!("In {part}, insert {new} {place}.", part, new, place)
            }
            Action::Move { from, to } => {
                tr!(
                    "In {part}, move {step} ahead of {other}.",
                    part,
                    step = quoted(&flow.steps[*from].text),
                    other = quoted(&flow.steps[*to].text)
                )
            }
            Action::Resume(Target::Step(to)) => {
                tr!("Let {part} resume at {step}.", part, step = quoted(&use_case.flows[to.flow].steps[to.step].text))
            }
            Action::Resume(_) => tr!("Let {part} end the use case.", part),
        }
    }

    /// Where the step at an index ends up.
    fn index_after(&self, step: usize) -> usize {
        match self.action {
            Action::Insert { at, ref steps, .. } if step >= at => step + steps.len(),
            Action::Move { from, to } if step == from => to,
            Action::Move { from, to } if (to..from).contains(&step) => step + 1,
            _ => step,
        }
    }

    /// The numbers of the flow's steps afterwards, in order: those that it had, and as many more as it needs.
    pub fn numbers(&self, flow: &Flow) -> Vec<String> {
        let old = flow.steps.iter().filter(|step| step.depth == 0).map(|step| step.number.clone()).collect_vec();
        let added = if let Action::Insert { steps, .. } = &self.action { steps.len() } else { 0 };
        let further = std::iter::successors(old.last().cloned(), |last| {
            let stem = last.trim_end_matches(|sign: char| sign.is_ascii_digit());
            match last[stem.len()..].parse::<u32>() {
                Ok(count) => Some(format!("{stem}{:01$}", count + 1, last.len() - stem.len())),
                Err(_) => {
                    let letter = last.chars().last().filter(|letter| letter.is_ascii_alphabetic())?;
                    Some(format!("{}{}", &last[..last.len() - 1], char::from(letter as u8 + 1)))
                }
            }
        });
        let further = further.skip(1).chain(std::iter::repeat(String::new())).take(added);
        old.iter().cloned().chain(further).collect()
    }

    /// The old and the new number of each step whose number changes.
    pub fn renumbering(&self, use_case: &UseCase) -> Vec<(String, String)> {
        let flow = &use_case.flows[self.flow];
        let (numbers, outer) = (self.numbers(flow), flow.steps.iter().positions(|step| step.depth == 0).collect_vec());
        let added_at = if let Action::Insert { at, .. } = self.action { at } else { usize::MAX };
        let rank = |step: usize| {
            let ahead = outer.iter().filter(|&&other| self.index_after(other) < self.index_after(step)).count();
            if step >= added_at { ahead + numbers.len() - outer.len() } else { ahead }
        };
        outer
            .iter()
            .map(|&step| (flow.steps[step].number.clone(), numbers[rank(step)].clone()))
            .filter(|(old, new)| old != new)
            .collect()
    }

    /// Makes the change to a use case as it was read. The old steps keep their numbers and lines.
    pub fn apply(&self, use_case: &mut UseCase) {
        let own = &mut use_case.flows[self.flow];
        let kept_jumps = match &self.action {
            Action::Resume(target) => return own.ending = Jump::understood(target.clone()),
            &Action::Move { from, to } => {
                own.steps[to..=from].rotate_right(1);
                to
            }
            Action::Insert { at, steps, is_optional, takes_jumps } => {
                let location = Location { line: 1, ..own.location.clone() };
                let new = steps.iter().enumerate().map(|(count, step)| Step {
                    exempted_by: None,
                    may_come_later: false,
                    number: format!("{}{at}+{count}", own.label),
                    text: step.sentence(*is_optional),
                    location: location.clone(),
                    role: None,
                    status: Status::Understood,
                    clauses: vec![Clause {
                        when: if *is_optional { When::Optionally } else { When::Always },
                        act: step.sentence(false),
                        ..Clause::default()
                    }],
                    depth: 0,
                });
                own.steps.splice(at..at, new.collect_vec());
                if *takes_jumps { *at } else { usize::MAX }
            }
        };
        let shift = |position: &mut Position, unless: usize| {
            if position.flow == self.flow && position.step != unless {
                position.step = self.index_after(position.step);
            }
        };
        for flow in &mut use_case.flows {
            flow.branch
                .iter_mut()
                .flat_map(|branch| &mut branch.steps)
                .for_each(|position| shift(position, usize::MAX));
            let inner =
                flow.steps.iter_mut().flat_map(|step| &mut step.clauses).filter_map(|clause| clause.jump.as_mut());
            for target in inner.chain([&mut flow.ending]).flat_map(|jump| jump.or.iter_mut().chain([&mut jump.to])) {
                if let Target::Step(position) = target {
                    shift(position, kept_jumps);
                }
            }
        }
    }

    /// The number that jumps keep, although its step gets another.
    pub fn kept_by_jumps<'f>(&self, flow: &'f Flow) -> Option<&'f str> {
        match self.action {
            Action::Insert { at, takes_jumps: true, .. } | Action::Move { to: at, .. } => {
                Some(&flow.steps.get(at)?.number)
            }
            _ => None,
        }
    }
}

pub fn is_only_jump(step: &Step) -> bool {
    let is_idle = |clause: &Clause| clause.act.is_empty() && clause.includes.is_empty() && clause.subflows.is_none();
    !step.clauses.is_empty()
        && step.clauses.iter().all(|clause| is_idle(clause) && clause.when == When::Always && clause.jump.is_none())
}

/// How the steps of a use case hang together, without their words and numbers.
pub fn skeleton(use_case: &UseCase) -> Vec<String> {
    let place = |position: &Position| format!("{}.{}", position.flow, position.step);
    let jump = |jump: &Jump| match &jump.to {
        Target::Step(position) => place(position),
        Target::Success | Target::Failure => "end".to_owned(),
        other => format!("{other:?}"),
    };
    let step = |step: &Step| {
        let jumps = step.clauses.iter().filter_map(|clause| clause.jump.as_ref()).map(jump);
        let governed: usize = step.clauses.iter().map(|clause| clause.governs).sum();
        format!("{} {governed} {}", step.depth, jumps.format(" "))
    };
    let flow = |flow: &Flow| {
        let steps = flow.steps.iter().filter(|step| !is_only_jump(step)).map(step);
        let entries = flow.branch.iter().flat_map(|branch| &branch.steps).map(place);
        entries.chain(steps).chain([jump(&flow.ending)]).join(", ")
    };
    use_case.flows.iter().map(flow).collect()
}
