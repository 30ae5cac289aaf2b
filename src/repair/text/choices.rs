//! The operations that may make use cases keep a rule, the likeliest to be meant first.

use itertools::{Itertools, iproduct};

use super::operation::{Action, Operation, is_only_jump};
use crate::finding::{Evidence, Finding};
use crate::repair::need::{Need, Timing};
use crate::source::Location;
use crate::usecase::{Document, Flow, Position, Status, Target};

/// How many of the last alternatives of a failing run are looked at.
const MOST_DETOURS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FlowId {
    document: usize,
    use_case: usize,
    flow: usize,
}

/// A step that is not a sub-step, or the place before it.
type Place = (FlowId, usize);

/// A failing run, in the documents.
struct Run<'a> {
    documents: &'a [Document],
    need: &'a Need,
    /// The flow of the culprit, and its step. The culprit may also be the flow's condition, or the use case's start.
    home: FlowId,
    culprit: Option<usize>,
    /// The alternatives that the run took, the last first, and those that it may take next.
    detours: Vec<FlowId>,
}

pub fn operations(documents: &[Document], finding: &Finding, need: &Need) -> Vec<Operation> {
    let Some((home, culprit)) = finding.location.as_ref().and_then(|location| locate(documents, location)) else {
        return Vec::new();
    };
    let passed = finding.trace.iter().rev().filter_map(|step| locate(documents, &step.location)).collect_vec();
    // A run that fails a duty may end at the very step where an alternative takes over.
    let last = passed.first().filter(|_| need.timing == Timing::After).into_iter();
    let next = last.flat_map(|&(id, step)| {
        let flows = documents[id.document].use_cases[id.use_case].flows.iter();
        let is_here = move |it: &Position| it.flow == id.flow && Some(it.step) == step;
        let leaving = flows.positions(move |flow| flow.branch.iter().flat_map(|it| &it.steps).any(is_here));
        leaving.map(move |flow| FlowId { flow, ..id })
    });
    let detours =
        passed.iter().map(|&(id, _)| id).filter(|id| id.flow > 0).chain(next).unique().take(MOST_DETOURS).collect();
    let run = Run { documents, need, home, culprit, detours };
    let all = match need.is_voluntary {
        true => [run.moves(), run.skips(), run.returns(usize::MAX), run.inserts()],
        false => [[run.moves(), run.returns(1)].concat(), run.inserts(), run.returns(usize::MAX), run.skips()],
    };
    let all = all.into_iter().flatten();
    all.map(|(FlowId { document, use_case, flow }, action)| Operation { document, use_case, flow, action }).collect()
}

/// The flow that a line belongs to, and its step. What stands outside all flows counts as the start of the main one.
fn locate(documents: &[Document], location: &Location) -> Option<(FlowId, Option<usize>)> {
    let document = documents.iter().position(|it| it.file == location.file)?;
    let flows = documents[document].use_cases.iter().enumerate().flat_map(|(use_case, it)| {
        it.flows.iter().enumerate().map(move |(flow, it)| (FlowId { document, use_case, flow }, it))
    });
    let at_step = flows.clone().find_map(|(id, flow)| {
        let at = flow.steps.iter().position(|step| step.location == *location)?;
        Some((id, flow.steps[..=at].iter().rposition(|step| step.depth == 0)))
    });
    at_step.or_else(|| flows.clone().find(|(_, flow)| flow.location == *location).map(|(id, _)| (id, None))).or_else(
        || {
            let use_case = documents[document].use_cases.iter().rposition(|it| it.location.line <= location.line)?;
            Some((FlowId { document, use_case, flow: 0 }, None))
        },
    )
}

impl Run<'_> {
    fn flow(&self, id: FlowId) -> &Flow {
        &self.documents[id.document].use_cases[id.use_case].flows[id.flow]
    }

    fn places(&self, steps: &[Evidence]) -> Vec<Place> {
        let located = steps.iter().filter_map(|step| locate(self.documents, &step.location));
        located.filter_map(|(flow, step)| Some((flow, step?))).sorted_by_key(|place| place.1).unique().collect()
    }

    fn after(&self, (id, step): Place) -> Place {
        (id, step + 1 + self.flow(id).substeps(step))
    }

    /// Where an alternative goes on, if it does.
    fn rejoining(&self, id: FlowId) -> Option<Place> {
        let flow = self.flow(id);
        let in_flow = |position: &Position| (FlowId { flow: position.flow, ..id }, position.step);
        match &flow.ending.to {
            Target::Step(position) => Some(in_flow(position)),
            Target::Onward => Some(self.after(in_flow(flow.branch.as_ref()?.steps.last()?))),
            _ => None,
        }
    }

    fn resume(&self, detour: FlowId, (id, step): Place) -> (FlowId, Action) {
        (detour, Action::Resume(Target::Step(self.flow(id).position(id.flow, step))))
    }

    /// Whether resuming there takes a run forwards. Going back to where it left would only ask again.
    fn is_ahead(&self, detour: FlowId, (id, step): Place) -> bool {
        let left_at = self.flow(detour).branch.iter().flat_map(|branch| &branch.steps);
        left_at.filter(|position| position.flow == id.flow).all(|position| position.step < step)
    }

    /// Brings forward a step that comes too late.
    fn moves(&self) -> Vec<(FlowId, Action)> {
        let to = |id: FlowId| match (self.need.timing, self.culprit.filter(|_| id == self.home)) {
            (Timing::Before, culprit) => culprit,
            // An alternative that passes the step by needs one of its own.
            (Timing::After, _) if !self.detours.is_empty() && !self.detours.contains(&id) => None,
            (Timing::After, Some(culprit)) => Some(self.after((id, culprit)).1),
            (Timing::After, None) => (id == self.home || self.detours.contains(&id)).then_some(0),
            (Timing::Offered, _) => None,
        };
        let single =
            self.places(&self.need.performers).into_iter().filter(|&(id, step)| self.flow(id).substeps(step) == 0);
        let to_each = |(id, from): Place| {
            // A duty with a deadline needs to pass only the wait, so the nearest place comes first.
            let earliest = to(id).unwrap_or(from);
            let latest = if self.need.timing == Timing::After { from } else { from.min(earliest + 1) };
            (earliest..latest)
                .rev()
                .filter(move |&to| self.flow(id).steps[to].depth == 0)
                .map(move |to| (id, Action::Move { from, to }))
        };
        single.flat_map(to_each).collect()
    }

    /// Lets an alternative resume at a step that it now skips, at most `furthest` steps earlier.
    fn returns(&self, furthest: usize) -> Vec<(FlowId, Action)> {
        let performers = self.places(&self.need.performers);
        let skipped = iproduct!(&self.detours, performers.iter().rev()).filter(|&(&detour, &(id, step))| {
            self.rejoining(detour).is_some_and(|(flow, at)| flow == id && step < at && at - step <= furthest)
        });
        // What a person does is usually the answer to the step before.
        let with_question = skipped.flat_map(|(&detour, &(id, step))| {
            let question = step.checked_sub(1).filter(|_| self.need.is_voluntary);
            question.into_iter().chain([step]).map(move |step| (detour, (id, step)))
        });
        with_question
            .filter(|&(detour, place)| self.is_ahead(detour, place))
            .map(|(detour, place)| self.resume(detour, place))
            .collect()
    }

    /// An alternative comes before the main flow, since it serves only the runs that fail.
    fn inserts(&self) -> Vec<(FlowId, Action)> {
        let is_before = self.need.timing == Timing::Before;
        let own = match self.culprit {
            Some(step) if is_before => (self.home, step),
            Some(step) => self.after((self.home, step)),
            None => (self.home, 0),
        };
        let end = |id: FlowId| {
            (id, self.flow(id).steps.iter().rposition(|step| !is_only_jump(step)).map_or(0, |last| last + 1))
        };
        let in_detour = |&id: &FlowId| {
            let last = self.flow(id).steps[..end(id).1].iter().rposition(|step| step.depth == 0).unwrap_or(0);
            (id == self.home && self.culprit.is_some()).then_some(own).into_iter().chain([end(id), (id, last), (id, 0)])
        };
        let is_optional = self.need.timing == Timing::Offered;
        let meetings = self.detours.iter().filter_map(|&id| self.rejoining(id)).map(|place| (place, true));
        let nearby = self.detours.iter().filter(|_| !is_optional).flat_map(in_detour).map(|place| (place, false));
        let last_resorts =
            [(end(FlowId { flow: 0, ..self.home }), false), ((FlowId { flow: 0, ..self.home }, 0), true)];
        let places = nearby.chain([(own, is_before)]).chain(meetings).chain(last_resorts).unique().collect_vec();
        let insert = |(steps, ((id, at), takes_jumps)): (&Vec<_>, (Place, bool))| {
            (id, Action::Insert { at, steps: steps.clone(), is_optional, takes_jumps })
        };
        iproduct!(&self.need.ways, places).map(insert).collect()
    }

    /// Leads an alternative past the culprit, and past what is done only because of it.
    fn skips(&self) -> Vec<(FlowId, Action)> {
        let (Timing::Before, Some(culprit)) = (self.need.timing, self.culprit) else { return Vec::new() };
        let sequels = self.places(&self.need.sequels);
        let steps = self.flow(self.home).steps.iter().enumerate().skip(culprit + 1);
        let later = steps.filter(|(_, step)| step.depth == 0 && !is_only_jump(step)).map(|(at, _)| (self.home, at));
        let later = later.filter(|place| !sequels.contains(place)).collect_vec();
        let from = |&detour: &FlowId| {
            let is_same_use_case = FlowId { flow: self.home.flow, ..detour } == self.home;
            // An alternative that leaves at the same step and does no harm shows where to go.
            let flows = 1..self.documents[detour.document].use_cases[detour.use_case].flows.len();
            let siblings = flows
                .map(|flow| FlowId { flow, ..detour })
                .filter(|&it| self.flow(it).branch == self.flow(detour).branch);
            let models = siblings
                .filter(|&it| self.flow(it).ending.status == Status::Understood)
                .filter_map(|it| self.rejoining(it));
            let targets = models.filter(|place| later.contains(place)).chain(later.iter().copied()).unique();
            let resumes = targets
                .filter(|&place| is_same_use_case && self.is_ahead(detour, place))
                .map(|place| self.resume(detour, place));
            resumes.chain([(detour, Action::Resume(Target::Failure))]).collect_vec()
        };
        self.detours.iter().filter(|&&detour| detour != self.home).flat_map(from).collect()
    }
}
