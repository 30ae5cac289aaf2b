//! A rule with its variables bound: which steps perform each of its acts, and how surely.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Subject;
use super::template::{Claims, Point, Use};
use crate::ctl::{Atom, Event, Formula, Moment};
use crate::machine::StepId;
use crate::rules::{Act, ActId, Body, Proposition, Rule};
use crate::terms::{Bindings, Doubt};

/// Past this many, a rule is `unknown`.
pub const MOST_BINDINGS: usize = 1000;

/// Ordinal 0 is kept for the launch of a use case, which precedes any act of the same move.
const FIRST_ACT: u32 = 1;

pub struct Instance<'a> {
    pub subject: &'a Subject<'a>,
    pub rule: &'a Rule,
    pub bindings: Bindings,
    /// For each act of the rule.
    pub occurrences: Vec<Vec<Occurrence>>,
}

/// A step that performs an act.
pub struct Occurrence {
    pub step: StepId,
    /// The step's acts that it spans: one, or all of them if the rule names the step itself.
    first: u32,
    last: u32,
    pub reasons: Vec<String>,
    pub doubts: Vec<Doubt>,
}

/// How the open questions are answered.
#[derive(Clone, Default)]
pub struct Reading {
    pub supposed: BTreeMap<Doubt, bool>,
    /// Each use of another doubt is read so as to make the claim true; otherwise, false.
    pub harsh: bool,
    /// Only this step triggers the rule.
    pub trigger: Option<StepId>,
}

/// The instances of a rule: one for each way in which the model's acts bind the situation's variables.
pub fn instances<'a>(subject: &'a Subject<'a>, rule: &'a Rule) -> Option<Vec<Instance<'a>>> {
    let (mut events, mut past) = (Vec::new(), Vec::new());
    let (condition, binding_polarity) = match &rule.body {
        Body::Template { when, .. } => (when.as_ref(), true),
        Body::Holds(formula) => (Some(formula), false),
    };
    condition.iter().for_each(|clause| {
        clause.condition.substitute(&mut |proposition, positive| {
            let list = if matches!(proposition, Proposition::Act(_)) { &mut events } else { &mut past };
            list.extend(proposition.acts().iter().filter(|_| positive == binding_polarity));
            Formula::Atom(())
        });
    });

    let extensions = |act: ActId, given: &Bindings| -> Vec<Bindings> {
        match (&rule.acts[act], subject.meaning) {
            (Act::Frame(pattern), Some(meaning)) => {
                meaning.matches(pattern, given).into_iter().map(|found| found.bindings).collect()
            }
            _ => vec![given.clone()],
        }
    };
    let mut all: BTreeSet<Bindings> = events.iter().flat_map(|&act| extensions(act, &Bindings::new())).collect();
    if all.is_empty() {
        all.insert(Bindings::new());
    }
    // The other acts of the situation bind what is still free.
    for &act in events.iter().chain(&past) {
        let widen = |given: Bindings| {
            let is_bound = rule.acts[act].variables().iter().all(|&name| given.contains_key(name));
            let more = if is_bound { Vec::new() } else { extensions(act, &given) };
            if more.is_empty() { vec![given] } else { more }
        };
        all = if past.contains(&act) || !binding_polarity { all.into_iter().flat_map(widen).collect() } else { all };
        if all.len() > MOST_BINDINGS {
            return None;
        }
    }
    Some(all.into_iter().map(|bindings| Instance::new(subject, rule, bindings)).collect())
}

/// The event at which each act finishes: where it surely does, and where it may.
pub fn events(subject: &Subject<'_>, acts: &[Act]) -> Vec<[Event; 2]> {
    let occurrences = occurrences(subject, acts, &Bindings::new());
    let event = |all: &[Occurrence], doubtful_counts: bool| {
        let counted = all.iter().filter(|one| doubtful_counts || one.doubts.is_empty());
        counted.flat_map(|one| one.moments(subject, Point::Finish)).collect()
    };
    occurrences.iter().map(|all| [event(all, false), event(all, true)]).collect()
}

fn occurrences(subject: &Subject<'_>, acts: &[Act], bindings: &Bindings) -> Vec<Vec<Occurrence>> {
    // A rule without frames cannot tell the acts of a step apart, and sees each step as one instant.
    let meaning = subject.meaning.filter(|_| acts.iter().any(|act| matches!(act, Act::Frame(_))));
    let occurrence = |step: StepId, acts: [usize; 2], reasons, mut doubts: Vec<Doubt>| {
        let open = subject.machine[step].doubt.as_ref();
        match open.and_then(|doubt| subject.answers.answer(doubt)) {
            Some(false) => return None,
            Some(true) => {}
            None => doubts.extend(open.cloned()),
        }
        let [first, last] = acts.map(|act| FIRST_ACT + act as u32);
        Some(Occurrence { step, first, last, reasons, doubts })
    };
    let occurrences = acts.iter().map(|act| match act {
        Act::Step(name) => {
            let whole = |&step: &StepId| {
                let acts = meaning.map_or(1, |meaning| meaning.act_count(step.index()).max(1));
                occurrence(step, [0, acts - 1], vec!["the rule names this step".to_owned()], Vec::new())
            };
            subject.steps_named(name).iter().filter_map(whole).collect()
        }
        Act::Frame(pattern) => {
            let found = meaning.into_iter().flat_map(|meaning| meaning.matches(pattern, bindings));
            found.filter_map(|one| occurrence(StepId::new(one.step), [one.act; 2], one.reasons, one.doubts)).collect()
        }
    });
    occurrences.collect()
}

impl Occurrence {
    fn moments(&self, subject: &Subject<'_>, point: Point) -> impl Iterator<Item = Moment> {
        subject.moves_of(self.step).iter().flat_map(move |&during| {
            let phase = subject.machine[during].phase;
            let (ordinals, is_reached) = match point {
                Point::Start => (self.first..=self.first, phase.starts()),
                Point::Finish => (self.last..=self.last, phase.finishes()),
                Point::Throughout => (self.first..=self.last, true),
            };
            ordinals.filter(move |_| is_reached).map(move |ordinal| Moment { during, ordinal })
        })
    }
}

impl<'a> Instance<'a> {
    pub fn new(subject: &'a Subject<'a>, rule: &'a Rule, bindings: Bindings) -> Self {
        let occurrences = occurrences(subject, &rule.acts, &bindings);
        Self { subject, rule, bindings, occurrences }
    }

    /// The claims as propositional CTL over the machine's moves.
    pub fn ground(&self, claims: &Claims<Use>, reading: &Reading) -> Claims<Atom> {
        let triggers =
            self.trigger_steps(claims).into_iter().filter(|&step| reading.trigger.is_none_or(|only| only == step));
        let triggers = triggers.collect_vec();
        let ground = |formula: &Formula<Use>| {
            formula.substitute(&mut |used, positive| {
                let doubtful_counts = positive == reading.harsh;
                let event =
                    |acts: &[ActId], point, doubtful_counts| self.event(acts, point, reading, doubtful_counts, None);
                match used {
                    Use::Act(acts, point) => event(acts, *point, doubtful_counts).now(),
                    Use::Trigger(act, point) => {
                        self.event(&[*act], *point, reading, doubtful_counts, reading.trigger).now()
                    }
                    Use::Once { acts, since } => event(acts, Point::Finish, doubtful_counts).once_since(event(
                        since,
                        Point::Finish,
                        !doubtful_counts,
                    )),
                    Use::Launch => Event::of_moves(self.subject.launches.iter().copied()).now(),
                    Use::Offered(acts) => {
                        let offer = event(acts, Point::Finish, doubtful_counts);
                        let offering = self.subject.launches_of(offer.moments().iter().map(|moment| moment.during));
                        let own = self
                            .subject
                            .launches_of(triggers.iter().flat_map(|&step| self.subject.moves_of(step)).copied());
                        Event::of_moves(offering.difference(&own).copied()).once_since(Event::default())
                    }
                }
            })
        };
        Claims { breach: ground(&claims.breach), applies: ground(&claims.applies), occurs: ground(&claims.occurs) }
    }

    fn event(
        &self,
        acts: &[ActId],
        point: Point,
        reading: &Reading,
        doubtful_counts: bool,
        only: Option<StepId>,
    ) -> Event {
        let counts = |one: &&Occurrence| {
            only.is_none_or(|step| step == one.step)
                && one.doubts.iter().all(|doubt| reading.supposed.get(doubt).copied().unwrap_or(doubtful_counts))
        };
        let counted = acts.iter().flat_map(|&act| &self.occurrences[act]).filter(counts);
        counted.flat_map(|one| one.moments(self.subject, point)).collect()
    }

    /// The steps that can trigger the rule.
    pub fn trigger_steps(&self, claims: &Claims<Use>) -> Vec<StepId> {
        let acts =
            claims.occurs.atoms().filter_map(|used| if let Use::Trigger(act, _) = used { Some(*act) } else { None });
        acts.flat_map(|act| &self.occurrences[act]).map(|one| one.step).sorted().dedup().collect()
    }

    /// The open doubts behind a formula: those whose "yes" helps to make it true, and those whose "no" does.
    pub fn doubts(&self, formula: &Formula<Use>, reading: &Reading) -> [Vec<&Doubt>; 2] {
        let mut doubts = [Vec::new(), Vec::new()];
        let mut note = |acts: &[ActId], positive: bool, only: Option<StepId>| {
            let occurrences = acts.iter().flat_map(|&act| &self.occurrences[act]);
            let open = occurrences.filter(|one| only.is_none_or(|step| step == one.step)).flat_map(|one| &one.doubts);
            doubts[usize::from(!positive)].extend(open.filter(|&doubt| !reading.supposed.contains_key(doubt)));
        };
        formula.substitute(&mut |used, positive| {
            match used {
                Use::Act(acts, _) | Use::Offered(acts) => note(acts, positive, None),
                Use::Trigger(act, _) => note(&[*act], positive, reading.trigger),
                Use::Once { acts, since } => {
                    note(acts, positive, None);
                    note(since, !positive, None);
                }
                Use::Launch => {}
            }
            Formula::Atom(())
        });
        doubts.map(|doubts| doubts.into_iter().unique().collect())
    }
}
