//! Follows one duty along a timed run.

use rustc_hash::FxHashMap;

use crate::compliance::bystanders::bystanders;
use crate::compliance::instance::{Instance, Reading};
use crate::compliance::template::{Use, Watch};
use crate::ctl::{Atom, Formula, Instants};
use crate::machine::{Label, MoveId, StepId};

/// What a run has done so far, as far as the rule cares.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Progress {
    /// Before the trigger, the rule's past. After it, the acts since.
    history: Vec<bool>,
    pub duty: Option<Pending>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Pending {
    /// Stands still once the duty is late.
    elapsed: u64,
    pub extended: bool,
    pub late: bool,
    pub met: bool,
    /// The steps that have taken time since the trigger, sorted.
    pub waited: Vec<StepId>,
}

enum Test {
    At(Vec<Label>),
    Bit(usize),
}

pub struct Monitor<'w> {
    watch: &'w Watch<'w>,
    instants: Instants,
    first: FxHashMap<MoveId, Label>,
    live: Formula<Test>,
    met: Formula<Test>,
    extended: Formula<Test>,
    remedied: Formula<Test>,
    /// The moves that decide whether the rule triggers.
    pub triggering: Vec<(MoveId, Label)>,
    /// The launches that cannot help it to trigger.
    pub bystanders: Vec<MoveId>,
    /// The moves at which it can trigger, and perhaps more. Empty if it does so as the model starts.
    pub triggers: Vec<MoveId>,
}

impl<'w> Monitor<'w> {
    pub fn new(instance: &Instance<'_>, watch: &'w Watch<'w>, reading: &Reading) -> Self {
        let live = instance.ground(&watch.live, reading);
        // These speak against a breach, so their doubts are read the other way.
        let relief = |formula: Formula<Use>| !instance.ground(&!formula, reading);
        let [met, extended, remedied] =
            [watch.met.clone(), watch.extended.clone(), Formula::any(watch.remedied.clone())].map(relief);
        let triggering = Instants::new(live.atoms()).first;
        let bystanders = match (instance.subject, watch.from_start) {
            (subject, false) if subject.can_overlap() => bystanders(subject, subject.concurrent(), &live),
            _ => Vec::new(),
        };
        let mut triggers = Vec::new();
        live.substitute(&mut |atom, positive| {
            if let (Atom::Now(event), true, false) = (atom, positive, watch.from_start) {
                triggers.extend(event.moments().iter().map(|moment| moment.during));
            }
            Formula::Atom(())
        });
        let formulas = [live, met, extended, remedied];
        let instants = Instants::new(formulas.iter().flat_map(Formula::atoms));
        let [live, met, extended, remedied] = formulas.map(|formula| {
            formula.substitute(&mut |atom, _| match atom {
                Atom::Now(event) => Formula::Atom(Test::At(instants.of(event).collect())),
                Atom::Once { event, since } => {
                    Formula::any(instants.history(event, since).map(|bit| Formula::Atom(Test::Bit(bit))))
                }
                Atom::Occupied(_) | Atom::Crowded(_) => Formula::Const(false),
            })
        });
        Self {
            watch,
            first: instants.first.iter().copied().collect(),
            instants,
            live,
            met,
            extended,
            remedied,
            triggering,
            bystanders,
            triggers,
        }
    }

    pub fn watched(&self) -> &[(MoveId, Label)] {
        &self.instants.first
    }

    pub fn sees(&self, id: MoveId) -> bool {
        self.first.contains_key(&id)
    }

    /// Whether the move helps to meet the duty.
    pub fn discharges(&self, id: MoveId) -> bool {
        let counts = |bit| self.met.atoms().any(|test| matches!(test, Test::Bit(known) if *known == bit));
        self.instants_of(id).flat_map(|instant| self.instants.updates(instant)).any(|(bit, _)| counts(bit))
    }

    /// Absent if the rule cannot trigger.
    pub fn start(&self) -> Option<Progress> {
        let history = vec![false; self.instants.history_count()];
        let can_trigger = if self.watch.from_start {
            holds(&self.live, 0, &history)
        } else {
            !matches!(self.live, Formula::Const(false))
        };
        can_trigger.then(|| Progress { history, duty: self.watch.from_start.then(Pending::default) })
    }

    /// What a move can lead to. Each trigger starts a run of its own, and one that can no longer be late is dropped.
    pub fn after(&self, progress: &Progress, id: MoveId) -> Vec<Progress> {
        let mut all = vec![progress.clone()];
        for instant in self.instants_of(id) {
            let triggers = all.iter().any(|one| one.duty.is_none() && holds(&self.live, instant, &one.history));
            all.retain_mut(|Progress { history, duty }| {
                self.instants.updates(instant).for_each(|(bit, is_set)| history[bit] = is_set);
                let Some(duty) = duty else { return true };
                duty.extended |= !duty.late && holds(&self.extended, 0, history);
                duty.met = holds(&self.met, 0, history);
                (duty.late || !duty.met) && !holds(&self.remedied, 0, history)
            });
            all.extend(
                triggers
                    .then(|| Progress { history: vec![false; progress.history.len()], duty: Some(Pending::default()) }),
            );
        }
        all
    }

    pub fn wait(&self, progress: &mut Progress, seconds: u64) {
        if let Some(duty) = progress.duty.as_mut().filter(|duty| !duty.late) {
            duty.elapsed += seconds;
            duty.late = duty.elapsed > if duty.extended { self.longest() } else { self.watch.deadline.period.seconds };
        }
    }

    /// The most time that the rule ever allows.
    pub fn longest(&self) -> u64 {
        let deadline = self.watch.deadline;
        deadline.extension.as_ref().map_or(&deadline.period, |(longer, _)| longer).seconds
    }

    pub fn awaits_remedy(&self) -> bool {
        !matches!(self.remedied, Formula::Const(false))
    }

    fn instants_of(&self, id: MoveId) -> impl Iterator<Item = Label> {
        std::iter::successors(self.first.get(&id).copied(), |&instant| {
            Some(self.instants.next(instant)).filter(|&next| next != 0)
        })
    }
}

fn holds(formula: &Formula<Test>, instant: Label, history: &[bool]) -> bool {
    let mut parts = formula.parts().map(|part| holds(part, instant, history));
    match formula {
        Formula::Const(value) => *value,
        Formula::Atom(Test::At(instants)) => instants.contains(&instant),
        Formula::Atom(Test::Bit(bit)) => history[*bit],
        Formula::Not(_) => !parts.all(|part| part),
        Formula::Or(_) => parts.any(|part| part),
        _ => parts.all(|part| part),
    }
}
