//! A rule with its variables bound, and its claims as CTL over the model's moves.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Subject;
use super::binding::Binding;
use super::occurrence::{self, Occurrence};
use super::screens::concerning;
use super::standing::Ways;
use super::template::{Point, Use};
use crate::ctl::{Atom, Event, Formula};
use crate::finding::Finding;
use crate::machine::StepId;
use crate::rules::{ActId, Demand, Proposition, Regulation, Rule, Speaker, Standing};
use crate::terms::{Doubt, Meaning};

/// How many doubtful steps a glance takes in.
const GLANCE: usize = 4;

pub struct Instance<'a> {
    pub subject: &'a Subject<'a>,
    pub regulation: &'a Regulation,
    pub rule: &'a Rule,
    pub binding: Binding,
    /// For each act of the rule.
    pub occurrences: Vec<Vec<Occurrence>>,
    /// The steps of the occurrences that are in doubt, sorted.
    doubtful: Vec<StepId>,
    pub standings: RefCell<FxHashMap<Standing, Ways>>,
}

/// How the open questions are answered.
#[derive(Clone, Default)]
pub struct Reading {
    pub supposed: BTreeMap<Doubt, bool>,
    /// Each use of another doubt is read so as to make the claim true; otherwise, false.
    pub harsh: bool,
    /// Only this step triggers the rule.
    pub trigger: Option<StepId>,
    /// Only these steps do.
    pub span: Option<RangeInclusive<StepId>>,
    /// These steps do not count against a prohibition.
    pub spared: Vec<StepId>,
    /// Only at these steps can a doubtful match count.
    pub doubted: Option<Vec<StepId>>,
}

impl Reading {
    pub fn harsh() -> Self {
        Self { harsh: true, ..Self::default() }
    }

    fn is_trigger(&self, step: StepId) -> bool {
        self.trigger.is_none_or(|only| only == step) && self.span.as_ref().is_none_or(|span| span.contains(&step))
    }

    fn admits(&self, doubts: &[Doubt], doubtful_counts: bool) -> bool {
        doubts.iter().all(|doubt| self.supposed.get(doubt).copied().unwrap_or(doubtful_counts))
    }
}

impl<'a> Instance<'a> {
    pub fn new(subject: &'a Subject<'a>, regulation: &'a Regulation, rule: &'a Rule, binding: Binding) -> Self {
        let (occurrences, doubtful, standings) = Default::default();
        let mut instance = Self { subject, regulation, rule, binding, occurrences, doubtful, standings };
        let binders = rule.binders();
        for (id, act) in rule.acts.iter().enumerate() {
            let is_binder = binders.iter().any(|atom| atom.acts().contains(&id));
            let found = occurrence::find(subject, act, &rule.acts, &instance.binding.values).into_iter();
            let cast = found.filter_map(|one| instance.cast(act, is_binder, one)).collect();
            instance.occurrences.push(cast);
        }
        instance.drop_redundant_guesses();
        instance.doubt_past_triggers();
        let doubtful = instance.occurrences.iter().flatten().filter(|one| !one.doubts.is_empty());
        instance.doubtful = doubtful.map(|one| one.step).sorted().dedup().collect();
        instance
    }

    /// What a step only finds to have been done may have been done elsewhere, after all that had to come first.
    fn doubt_past_triggers(&mut self) {
        let (subject, rule) = (self.subject, self.rule);
        let looks_back = rule.norm().is_some_and(|norm| matches!(norm.demand, Demand::MustFirst));
        let triggering = rule.binders().into_iter().filter(|atom| looks_back && atom.is_act());
        for &act in triggering.flat_map(Proposition::acts).unique() {
            self.occurrences[act].retain_mut(|one| {
                let step = &subject.machine[one.step];
                let doubt = || Doubt::new(|| tr!("Does {step} tell of an act of this process?", step = step.name()));
                !one.is_only_found(subject, &rule.acts[act]) || one.depends_on(doubt(), subject)
            });
        }
    }

    pub fn speaker(&self) -> Speaker<'_> {
        let dictionary = self.subject.meaning.map(Meaning::dictionary);
        Speaker { regulation: self.regulation, rule: self.rule, dictionary, bindings: &self.binding.values }
    }

    /// The formula as propositional CTL over the machine's moves.
    pub fn ground(&self, formula: &Formula<Use>, reading: &Reading) -> Formula<Atom> {
        let subject = self.subject;
        let triggers = || self.triggers().filter(|one| reading.is_trigger(one.step));
        formula.substitute(&mut |used, positive| {
            let doubtful_counts = positive == reading.harsh;
            let event = |acts: &[ActId], point, doubtful_counts| -> Event {
                self.counted(acts, reading, doubtful_counts).flat_map(|one| one.moments(subject, point)).collect()
            };
            match used {
                Use::Act(acts, Point::Start) => {
                    let each = acts.iter().flat_map(|act| {
                        let counted = self.counted(std::slice::from_ref(act), reading, doubtful_counts);
                        counted.map(|one| (&self.rule.acts[*act], one))
                    });
                    concerning(
                        subject,
                        each.filter(|(act, one)| {
                            !reading.spared.contains(&one.step) && !one.is_only_found(subject, act)
                        }),
                        Point::Start,
                    )
                }
                Use::Act(acts, point) => event(acts, *point, doubtful_counts).now(),
                Use::Trigger(act, point) => {
                    let counted = self.counted(std::slice::from_ref(act), reading, doubtful_counts);
                    // What a precondition tells of was done elsewhere, so nothing here can come before it.
                    let is_told =
                        |one: &&Occurrence| *point == Point::Start && one.is_only_told(subject, &self.rule.acts[*act]);
                    let counted = counted.filter(|one| !is_told(one));
                    let chosen = counted.filter(|one| reading.is_trigger(one.step));
                    concerning(subject, chosen.map(|one| (&self.rule.acts[*act], one)), *point)
                }
                Use::Once { acts, since } => event(acts, Point::Finish, doubtful_counts).once_since(event(
                    since,
                    Point::Finish,
                    !doubtful_counts,
                )),
                Use::Launch => Event::of_moves(subject.launches.iter().copied()).now(),
                Use::Offered(acts) => {
                    let offer = event(acts, Point::Finish, doubtful_counts);
                    let offering = subject.launches_of(offer.moments().iter().map(|moment| moment.during));
                    let own = subject.launches_of(triggers().flat_map(|one| subject.moves_of(one.step)).copied());
                    Event::of_moves(offering.difference(&own).copied()).once_since(Event::default())
                }
                Use::Standing(Standing::Alongside(act)) if self.triggers().next().is_some() => {
                    let steps = self.counted(std::slice::from_ref(act), reading, doubtful_counts).map(|one| one.step);
                    let is_alongside = subject.alongside(&steps.collect_vec());
                    let near = triggers().filter(|one| is_alongside(one.step));
                    near.flat_map(|one| one.moments(subject, Point::Throughout)).collect::<Event>().now()
                }
                Use::Standing(standing) => {
                    Formula::Const(self.ways(standing).iter().any(|way| reading.admits(way, doubtful_counts)))
                }
            }
        })
    }

    fn counted(&self, acts: &[ActId], reading: &Reading, doubtful_counts: bool) -> impl Iterator<Item = &Occurrence> {
        let all = acts.iter().flat_map(|&act| &self.occurrences[act]);
        let is_in_view = |step| reading.doubted.as_ref().is_none_or(|steps| steps.contains(&step));
        all.filter(move |one| reading.admits(&one.doubts, doubtful_counts && is_in_view(one.step)))
    }

    /// The same reading with only a few doubtful steps, from the trigger on, if there are many.
    ///
    /// It is less harsh, or less lenient, so a claim that already goes the reading's way need not be checked in
    /// full. Where every step may be any act, the full check would leave nothing to reduce.
    pub fn glance(&self, reading: &Reading) -> Option<Reading> {
        let first = self.doubtful.partition_point(|&step| Some(step) < reading.trigger);
        let doubted = self.doubtful.iter().cycle().skip(first).take(GLANCE).copied();
        (self.doubtful.len() > GLANCE).then(|| Reading { doubted: Some(doubted.collect()), ..reading.clone() })
    }

    /// What is asked about a step that triggers the rule only because it could not be read. Empty for any other.
    pub fn unread_doubts(&self, step: StepId) -> &[Doubt] {
        let is_unread = self.subject.is_unread(step) && self.rule.reads_words();
        let own = self.triggers().filter(|one| one.step == step && is_unread);
        own.map(|one| &one.doubts[..]).min_by_key(|doubts| doubts.len()).unwrap_or_default()
    }

    fn triggers(&self) -> impl Iterator<Item = &Occurrence> {
        let events = self.rule.binders().into_iter().filter(|atom| atom.is_act() && self.rule.norm().is_some());
        events.flat_map(|atom| atom.acts()).flat_map(|&act| &self.occurrences[act])
    }

    /// The steps that can trigger the rule.
    pub fn trigger_steps(&self) -> Vec<StepId> {
        self.triggers().map(|one| one.step).sorted().dedup().collect()
    }

    /// Takes the step of a finding out of a prohibition. Returns whether other steps could still break it.
    pub fn spare(&self, finding: &Finding, reading: &mut Reading) -> bool {
        let Some(norm) = self.rule.norm().filter(|norm| matches!(norm.demand, Demand::MustNot { .. })) else {
            return false;
        };
        let acts = norm.acts.atoms().flat_map(Proposition::acts);
        let steps = acts.flat_map(|&act| &self.occurrences[act]).map(|one| one.step);
        let (found, others): (Vec<_>, Vec<_>) =
            steps.filter(|step| !reading.spared.contains(step)).partition(|&step| {
                let step = &self.subject.machine[step];
                finding.element.as_ref() == Some(&step.element) && finding.location.as_ref() == Some(&step.location)
            });
        reading.spared.extend(&found);
        !found.is_empty() && !others.is_empty()
    }

    /// Each step that may trigger the rule, with what that depends on. Empty if some step surely does.
    pub fn doubtful_triggers(&self) -> Vec<(StepId, &[Doubt])> {
        let doubtful = self.triggers().map(|one| (!one.doubts.is_empty()).then_some((one.step, &one.doubts[..])));
        doubtful.collect::<Option<_>>().unwrap_or_default()
    }

    pub fn is_about_unread(&self, doubt: &Doubt) -> bool {
        self.occurrences.iter().flatten().any(|one| one.doubts.contains(doubt) && self.subject.is_unread(one.step))
    }

    /// The open doubts behind a formula: those whose "yes" helps to make it true, and those whose "no" does.
    pub fn doubts(&self, formula: &Formula<Use>, reading: &Reading) -> [Vec<Doubt>; 2] {
        let of = |acts: &[ActId], only: Option<StepId>| {
            let occurrences = acts.iter().flat_map(|&act| &self.occurrences[act]);
            occurrences
                .filter(|one| only.is_none_or(|step| step == one.step))
                .flat_map(|one| one.doubts.clone())
                .collect_vec()
        };
        let mut doubts = [Vec::new(), Vec::new()];
        formula.substitute(&mut |used, positive| {
            let (same_way, other_way) = match used {
                Use::Act(acts, _) | Use::Offered(acts) => (of(acts, None), Vec::new()),
                Use::Trigger(act, _) => (of(&[*act], reading.trigger), Vec::new()),
                Use::Once { acts, since } => (of(acts, None), of(since, None)),
                Use::Standing(standing) => (self.ways(standing).concat(), Vec::new()),
                Use::Launch => Default::default(),
            };
            doubts[usize::from(!positive)].extend(same_way);
            doubts[usize::from(positive)].extend(other_way);
            Formula::Atom(())
        });
        doubts.map(|all| all.into_iter().filter(|doubt| !reading.supposed.contains_key(doubt)).unique().collect())
    }
}
