//! Looks through the timed runs of a model for one that meets a duty too late.
//!
//! Time passes only when nothing that is bound to happen can happen now, and then up to the next clock that is due.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::monitor::{Monitor, Progress};
use super::timings::{Timing, Timings};
use crate::compliance::Subject;
use crate::ctl::{Limit, Limits};
use crate::machine::{Cone, Duty, Focus, Machine, Marking, MoveId, Phase, StepId};

/// A state takes about as much memory as this many BDD nodes.
const NODES_PER_STATE: usize = 5;

pub struct Search<'a> {
    subject: &'a Subject<'a>,
    machine: &'a Machine,
    start: Marking,
    timings: &'a Timings,
    monitor: &'a Monitor<'a>,
    /// Whatever may take time takes all that it may. Otherwise only what surely does, and each step only once.
    harsh: bool,
    is_relevant: Vec<bool>,
    can_wait: bool,
    overseen: Vec<&'a (StepId, FxHashSet<MoveId>)>,
    /// Whether some run passes a step with a stated time while the duty is pending.
    pub is_shown: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    marking: Marking,
    /// Sorted.
    clocks: Vec<Clock>,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Clock {
    step: StepId,
    /// A flow that is chosen and then takes time. A timer instead runs while any of its moves is possible.
    chosen: Option<MoveId>,
    remaining: u64,
}

#[derive(Clone, Copy)]
enum Transition {
    Move(MoveId),
    Choice,
    Time(u64),
}

/// A run that is too late.
#[derive(Default)]
pub struct Lateness {
    pub moves: Vec<MoveId>,
    /// How many moves had been made at the trigger, and when the duty was met.
    pub triggered: usize,
    pub met: usize,
    /// The time between those.
    pub seconds: u64,
    pub is_extended: bool,
}

impl<'a> Search<'a> {
    /// `flows` chooses among the readings of the document, as in `Subject::excluded_under`.
    pub fn new(subject: &'a Subject<'a>, monitor: &'a Monitor<'a>, harsh: bool, flows: Option<bool>) -> Self {
        let cone = |watched: &[_], excluded| {
            Cone::new(subject.concurrent(), &Focus { watched: watched.to_vec(), excluded, ..Focus::default() }).moves
        };
        // A use case that has no part in the trigger can only be started by choice, so it cannot be counted on.
        let mut unstarted = monitor.bystanders.clone();
        if !monitor.triggering.is_empty() {
            let leads_to_trigger = cone(&monitor.triggering, Vec::new());
            unstarted.extend(subject.launches.iter().filter(|id| !leads_to_trigger[id.index()]));
        }
        let timings = subject.timings();
        // Once the duty is pending no use case starts, so only the waits of the trigger's own can make it late.
        let mut waits = timings.steps().flat_map(|step| subject.moves_of(step)).map(|&id| (id, 0)).collect_vec();
        if subject.can_overlap() && !monitor.triggers.is_empty() {
            let own = subject.launches_of(monitor.triggers.iter().copied());
            waits.retain(|&(id, _)| subject.starters(id).iter().any(|launch| own.contains(launch)));
            // But another may have run before, and have opened a slow branch of it.
            let leads_to_wait = cone(&waits, Vec::new());
            unstarted.retain(|id| !leads_to_wait[id.index()]);
        }
        let excluded = [subject.excluded_under(flows), unstarted].concat();
        // That the very activity which meets the duty has a time limit does not show that it takes so long.
        let may_linger = |moves: &FxHashSet<MoveId>| harsh || !moves.iter().any(|&id| monitor.discharges(id));
        let overseen = timings.overseen.iter().filter(|(_, moves)| may_linger(moves)).collect_vec();
        // A timer that changes nothing else still says how long its activity may take.
        let direct = cone(monitor.watched(), excluded.clone());
        let limits = overseen.iter().filter(|(_, moves)| moves.iter().any(|id| direct[id.index()]));
        let limits = limits.flat_map(|&&(timer, _)| subject.moves_of(timer)).map(|&id| (id, 0));
        let mut is_relevant = cone(&limits.chain(monitor.watched().iter().copied()).collect_vec(), excluded.clone());
        // A use case that has started must be able to end, or no other could follow it.
        if subject.machine.turn.is_some() || monitor.awaits_remedy() {
            is_relevant.fill(true);
            excluded.iter().for_each(|id| is_relevant[id.index()] = false);
        }
        Self {
            subject,
            machine: subject.machine,
            start: Marking::initial(subject.machine),
            timings,
            monitor,
            harsh,
            can_wait: waits.iter().any(|&(id, _)| is_relevant[id.index()] && subject.machine[id].phase.finishes()),
            is_relevant,
            overseen,
            is_shown: false,
        }
    }

    /// The shortest late run.
    pub fn run(&mut self, limits: Limits) -> Result<Option<Lateness>, Limit> {
        let Some(progress) = self.monitor.start().filter(|_| self.can_wait) else {
            return Ok(None);
        };
        let marking = self.start.clone();
        let start = State { clocks: self.clocks(&marking, &[]), marking, progress };
        let mut seen: IndexMap<State, (usize, Transition), FxBuildHasher> = IndexMap::default();
        seen.insert(start, (0, Transition::Choice));
        let (mut at, most) = (0, limits.nodes / NODES_PER_STATE);
        while let Some((state, _)) = seen.get_index(at) {
            let next = self.successors(state);
            let is_met = state.progress.duty.as_ref().is_some_and(|duty| duty.met);
            let is_at_rest = || self.enabled(&state.marking).iter().all(|&id| self.machine[id].duty != Duty::Bound);
            if is_met && (!self.monitor.awaits_remedy() || is_at_rest()) {
                return Ok(Some(lateness(&seen, at)));
            }
            let passes_time =
                |(step, _): &(Transition, State)| matches!(step, Transition::Move(id) if self.timing(*id).is_some());
            self.is_shown |= state.progress.duty.is_some() && next.iter().any(passes_time);
            for (transition, state) in next {
                seen.entry(state).or_insert((at, transition));
            }
            if seen.len() > most {
                return Err(Limit::States(most));
            }
            limits.check_time()?;
            at += 1;
        }
        Ok(None)
    }

    fn timing(&self, id: MoveId) -> Option<&'a Timing> {
        self.timings.get(self.machine[id].origin?).filter(|_| self.machine[id].phase.finishes())
    }

    /// The clock that a move needs, fully wound.
    fn clock(&self, id: MoveId) -> Option<Clock> {
        let (remaining, is_timer) = match *self.timing(id)? {
            Timing::Timer(seconds) => {
                (seconds.unwrap_or(if self.harsh { self.monitor.longest() + 1 } else { 0 }), true)
            }
            Timing::Wait(seconds) => (seconds, false),
            Timing::PerhapsWait(seconds, _) | Timing::AtMost(seconds) => (self.harsh.then_some(seconds)?, false),
        };
        let is_chosen = !is_timer && self.machine[id].phase == Phase::Whole;
        Some(Clock { step: self.machine[id].origin?, chosen: is_chosen.then_some(id), remaining })
    }

    fn enabled(&self, marking: &Marking) -> Vec<MoveId> {
        let candidates = marking.tokens().iter().flat_map(|&place| self.subject.serial.consumers(place)).copied();
        let relevant = candidates.filter(|id| self.is_relevant[id.index()]).sorted_unstable().dedup();
        relevant.filter(|&id| marking.enables_in(&self.subject.serial, id)).collect()
    }

    /// The clocks that run in a marking, given those that ran before it.
    fn clocks(&self, marking: &Marking, earlier: &[Clock]) -> Vec<Clock> {
        let running = self.enabled(marking).into_iter().filter_map(|id| {
            let fresh = self.clock(id)?;
            find(earlier, fresh).or(fresh.chosen.is_none().then_some(fresh))
        });
        running.sorted().dedup().collect()
    }

    fn successors(&self, state: &State) -> Vec<(Transition, State)> {
        let machine = self.machine;
        let is_taken = |id: MoveId| {
            let mut others = state.clocks.iter().filter_map(|clock| clock.chosen).filter(|&other| other != id);
            others.any(|other| machine[other].takes.iter().any(|place| machine[id].takes.contains(place)))
        };
        let mut enabled = self.enabled(&state.marking);
        let may_choose = state.progress.duty.is_none() || state.marking == self.start;
        enabled.retain(|&id| !is_taken(id) && (may_choose || machine[id].duty != Duty::Optional));
        if let Some(&first) = enabled.iter().find(|&&id| self.commutes(id)) {
            enabled.retain(|&id| machine[id].takes == machine[first].takes);
        }
        let (mut next, mut is_urgent) = (Vec::new(), false);
        for id in enabled {
            let is_bound = machine[id].duty == Duty::Bound;
            match self.clock(id).map(|fresh| find(&state.clocks, fresh).ok_or(fresh)) {
                Some(Ok(running)) if running.remaining > 0 => continue,
                Some(Ok(_)) => is_urgent = true,
                Some(Err(fresh)) => {
                    is_urgent |= is_bound;
                    let clocks = state.clocks.iter().copied().chain([fresh]).sorted().collect();
                    next.push((Transition::Choice, State { clocks, ..state.clone() }));
                    continue;
                }
                None => is_urgent |= is_bound && !self.may_linger(id, &state.clocks),
            }
            next.extend(self.fire(state, id).into_iter().map(|state| (Transition::Move(id), state)));
        }
        if let Some(seconds) =
            state.clocks.iter().map(|clock| clock.remaining).filter(|&left| left > 0).min().filter(|_| !is_urgent)
        {
            let mut later = state.clone();
            later.clocks.iter_mut().for_each(|clock| clock.remaining = clock.remaining.saturating_sub(seconds));
            self.monitor.wait(&mut later.progress, seconds);
            next.push((Transition::Time(seconds), later));
        }
        next
    }

    fn may_linger(&self, id: MoveId, clocks: &[Clock]) -> bool {
        self.overseen
            .iter()
            .any(|(timer, moves)| moves.contains(&id) && clocks.iter().any(|clock| clock.step == *timer))
    }

    /// Whether the move and its alternatives can be made before all others, without losing a run that differs.
    fn commutes(&self, id: MoveId) -> bool {
        let (wiring, takes) = (&self.subject.serial, &self.machine[id].takes);
        let zones = wiring.zones(takes[0]);
        takes.iter().flat_map(|&place| wiring.consumers(place)).all(|&other| {
            let step = &self.machine[other];
            step.takes == *takes
                && step.duty == Duty::Bound
                && step.guard == Default::default()
                && step.clears.is_empty()
                && (zones.is_empty() || !step.gives.is_empty())
                && step.gives.iter().chain(takes).all(|&place| wiring.zones(place) == zones)
                && !self.monitor.sees(other)
                && self.timing(other).is_none()
                && self.overseen.iter().all(|(_, moves)| !moves.contains(&other))
        })
    }

    fn fire(&self, state: &State, id: MoveId) -> Vec<State> {
        let (mut marking, mut progress) = (state.marking.clone(), state.progress.clone());
        marking.fire_in(&self.subject.serial, id);
        let own = self.clock(id);
        let others =
            state.clocks.iter().copied().filter(|clock| own.is_none_or(|own| own.step != clock.step)).collect_vec();
        let clocks = self.clocks(&marking, &others);
        if let Some((own, duty)) = own.filter(|own| own.remaining > 0).zip(progress.duty.as_mut()) {
            match duty.waited.binary_search(&own.step) {
                // The repeat may be the very wait that has made the duty late.
                Ok(_) if !self.harsh => return Vec::new(),
                _ if duty.late => {}
                Err(at) => duty.waited.insert(at, own.step),
                // A wait in a loop that no other clock can cut short.
                Ok(_) => duty.late = others.iter().all(|&clock| find(&clocks, clock).is_none()),
            }
        }
        let state = |progress| State { marking: marking.clone(), clocks: clocks.clone(), progress };
        self.monitor.after(&progress, id).into_iter().map(state).collect()
    }
}

fn find(clocks: &[Clock], like: Clock) -> Option<Clock> {
    clocks.iter().copied().find(|clock| (clock.step, clock.chosen) == (like.step, like.chosen))
}

fn lateness(seen: &IndexMap<State, (usize, Transition), FxBuildHasher>, last: usize) -> Lateness {
    let path = std::iter::successors(Some(last), |&at| (at > 0).then(|| seen[at].0)).collect_vec();
    let mut late = Lateness::default();
    let states = path.into_iter().rev().filter_map(|at| seen.get_index(at));
    for ((before, _), (after, &(_, transition))) in states.tuple_windows() {
        let is_running = before.progress.duty.as_ref().is_some_and(|duty| !duty.met);
        match transition {
            Transition::Move(id) => late.moves.push(id),
            Transition::Time(seconds) if is_running => late.seconds += seconds,
            Transition::Time(_) | Transition::Choice => {}
        }
        match &before.progress.duty {
            None => late.triggered = late.moves.len(),
            Some(_) if is_running => late.met = late.moves.len(),
            Some(_) => {}
        }
        late.is_extended = after.progress.duty.as_ref().is_some_and(|duty| duty.extended);
    }
    late
}
