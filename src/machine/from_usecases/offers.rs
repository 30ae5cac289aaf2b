//! Where each alternative flow is on offer: before a step, and so instead of it, or after it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::catalogue::Catalogue;
use super::net::Reading;
use super::script::{Cue, Script};
use crate::finding::Assumption;
use crate::language::Form;
use crate::terms::{BranchRelation, Doubt, Meaning};
use crate::usecase::{Branch, Position, Status, Timing, UseCase, When};

/// The alternatives of one use case.
#[derive(Default)]
pub struct Offers {
    by_step: FxHashMap<(usize, usize), Vec<Offer>>,
    pub any_time: Vec<usize>,
    pub assumptions: Vec<Assumption>,
}

pub struct Offer {
    pub flow: usize,
    pub moment: Moment,
    pub reading: Reading,
}

pub enum Moment {
    Instead,
    After,
    /// The doubt asks whether the step has happened.
    Unclear(Doubt),
}

impl Offers {
    pub fn at(&self, flow: usize, step: usize) -> &[Offer] {
        self.by_step.get(&(flow, step)).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, at: (usize, usize), flow: usize, moment: Moment, reading: Reading) {
        self.by_step.entry(at).or_default().push(Offer { flow, moment, reading });
    }
}

pub fn find(catalogue: &Catalogue, script: &Script, meaning: &Meaning) -> Vec<Offers> {
    let of_use_case = |(at, use_case): (usize, &&UseCase)| {
        let mut finder =
            Finder { at, use_case, name: &catalogue.names[at], script, meaning, offers: Offers::default() };
        for (flow, branch) in
            use_case.flows.iter().enumerate().filter_map(|(at, flow)| Some((at, flow.branch.as_ref()?)))
        {
            finder.offer(flow, branch);
        }
        finder.offers
    };
    catalogue.use_cases.iter().enumerate().map(of_use_case).collect()
}

struct Finder<'a> {
    at: usize,
    use_case: &'a UseCase,
    name: &'a str,
    script: &'a Script,
    meaning: &'a Meaning<'a>,
    offers: Offers,
}

impl Finder<'_> {
    fn offer(&mut self, flow: usize, branch: &Branch) {
        if branch.timing == Timing::AnyTime {
            self.offers.any_time.push(flow);
        }
        let doubt = self.doubt_point(flow, branch);
        for position in &branch.steps {
            let (at, reading) = ((position.flow, position.step), doubt.clone().map(|doubt| (doubt, true)));
            match self.moment(flow, position, branch.timing) {
                // A step that does more than act cannot be copied, so the flow leaves from both sides of it.
                Moment::Unclear(happened) if !self.is_plain(position) => {
                    let reading = |has| reading.clone().or_else(|| Some((happened.clone(), has)));
                    self.offers.add(at, flow, Moment::Instead, reading(false));
                    self.offers.add(at, flow, Moment::After, reading(true));
                }
                Moment::After => {
                    let last_substep = position.step + self.use_case.flows[position.flow].substeps(position.step);
                    self.offers.add((position.flow, last_substep), flow, Moment::After, reading);
                }
                moment => self.offers.add(at, flow, moment, reading),
            }
        }
        let Some(doubt) = doubt else { return };
        for step in 0..self.use_case.flows[0].steps.len() {
            for moment in [Moment::Instead, Moment::After] {
                self.offers.add((0, step), flow, moment, Some((doubt.clone(), false)));
            }
        }
    }

    /// Asks about a branch point that is a guess.
    fn doubt_point(&mut self, flow: usize, branch: &Branch) -> Option<Doubt> {
        let position = branch.steps.first().filter(|_| branch.status != Status::Understood)?;
        let step = self.use_case.flows[position.flow].steps.get(position.step)?;
        let (name, opening) = (self.name, self.use_case.flows[flow].opening());
        let lack = if branch.status == Status::Unread {
            tr!("names a step that does not exist")
        } else {
            tr!("does not say where it starts")
        };
        let message = tr!("\"{opening}\" in {name} {lack}; assumed: {branch}", opening, name, lack, branch);
        self.offers
            .assumptions
            .push(Assumption { message, location: Some(self.use_case.flows[flow].location.clone()) });
        Some(Doubt::new(|| tr!("In {name}, does \"{opening}\" arise at \"{step}\"?", name, opening, step = step.text)))
    }

    fn moment(&self, flow: usize, position: &Position, timing: Timing) -> Moment {
        let worded = |cue| {
            self.script.get(self.at, cue).filter(|id| self.script.steps[id.index()].wording.form != Form::Caption)
        };
        let Some(step) = self.use_case.flows[position.flow].steps.get(position.step) else { return Moment::Instead };
        let act =
            (0..step.clauses.len().max(1)).find_map(|clause| worded(Cue::Act(position.flow, position.step, clause)));
        let condition = worded(Cue::Entry(flow)).or_else(|| worded(Cue::Act(flow, 0, 0)));
        let calls = step.clauses.iter().any(|clause| !clause.includes.is_empty() || clause.subflows.is_some());
        let own = self.use_case.flows[flow].steps.iter().enumerate().flat_map(|(at, own)| {
            (0..own.clauses.len()).filter_map(move |clause| Some(worded(Cue::Act(flow, at, clause))?.index()))
        });
        let relation = match (timing, act.zip(condition)) {
            (Timing::After, _) => BranchRelation::Follows,
            (Timing::At, Some((act, condition))) => {
                self.meaning.branch_relation(act.index(), condition.index(), &own.collect_vec())
            }
            (Timing::At, None) if act.is_some() || calls => BranchRelation::Unclear,
            _ => BranchRelation::Replaces,
        };
        match relation {
            BranchRelation::Replaces => Moment::Instead,
            BranchRelation::Follows => Moment::After,
            BranchRelation::Unclear if self.use_case.flows[flow].stands_in_for(step) => Moment::Instead,
            BranchRelation::Unclear => Moment::Unclear(Doubt::new(|| {
                tr!(
                    "Has \"{step}\" happened by the time of \"{opening}\"?",
                    step = step.text.trim_end_matches('.'),
                    opening = self.use_case.flows[flow].opening()
                )
            })),
        }
    }

    fn is_plain(&self, position: &Position) -> bool {
        let clauses = &self.use_case.flows[position.flow].steps[position.step].clauses;
        matches!(clauses.as_slice(), [only] if only.when == When::Always && only.includes.is_empty() && only.subflows.is_none())
    }
}
