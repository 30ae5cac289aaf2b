//! The oracle: every state listed, and each operator by its own textbook fixpoint.

use std::collections::{BTreeSet, HashMap, VecDeque};

use abide::ctl::{Atom, Event, Formula, Moment, Run};
use abide::machine::{Duty, Machine, Marking, MoveId, PlaceId, StepKind};

const MOST_STATES: usize = 600;
const MOST_TOKENS: usize = 12;

#[derive(Clone, Debug)]
pub enum Ctl {
    True,
    Now(Event),
    Once(Event, Event),
    Occupied(Vec<PlaceId>),
    Crowded(PlaceId),
    Not(Box<Ctl>),
    And(Box<Ctl>, Box<Ctl>),
    Or(Box<Ctl>, Box<Ctl>),
    After(Box<Ctl>),
    Due(Box<Ctl>),
    EX(Box<Ctl>),
    AX(Box<Ctl>),
    EF(Box<Ctl>),
    AF(Box<Ctl>),
    EG(Box<Ctl>),
    AG(Box<Ctl>),
    EU(Box<Ctl>, Box<Ctl>),
    AU(Box<Ctl>, Box<Ctl>),
    EW(Box<Ctl>, Box<Ctl>),
    AW(Box<Ctl>, Box<Ctl>),
}

impl Ctl {
    pub fn to_formula(&self) -> Formula<Atom> {
        let of = Self::to_formula;
        match self {
            Self::True => Formula::Const(true),
            Self::Now(event) => event.clone().now(),
            Self::Once(event, since) => event.clone().once_since(since.clone()),
            Self::Occupied(places) => Atom::occupied(places.iter().copied()),
            Self::Crowded(place) => Formula::Atom(Atom::Crowded(*place)),
            Self::Not(f) => !of(f),
            Self::And(f, g) => of(f).and(of(g)),
            Self::Or(f, g) => of(f).or(of(g)),
            Self::After(f) => of(f).after(),
            Self::Due(f) => of(f).due(),
            Self::EX(f) => of(f).ex(),
            Self::AX(f) => of(f).ax(),
            Self::EF(f) => of(f).ef(),
            Self::AF(f) => of(f).af(),
            Self::EG(f) => of(f).eg(),
            Self::AG(f) => of(f).ag(),
            Self::EU(f, g) => of(f).eu(of(g)),
            Self::AU(f, g) => of(f).au(of(g)),
            Self::EW(f, g) => of(f).ew(of(g)),
            Self::AW(f, g) => of(f).aw(of(g)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    marking: Marking,
    /// The moments of the last move that have not passed yet. The first is now.
    pending: Vec<Moment>,
    history: Vec<bool>,
}

pub struct Graph<'m> {
    machine: &'m Machine,
    relies_on_outside: bool,
    histories: Vec<(Event, Event)>,
    states: Vec<State>,
    /// The move, or `None` where an instant passes; and the state after it.
    edges: Vec<Vec<(Option<MoveId>, usize)>>,
}

impl<'m> Graph<'m> {
    pub fn explore(machine: &'m Machine, ctl: &Ctl, relies_on_outside: bool) -> Option<Self> {
        let (mut moments, mut histories) = (BTreeSet::<Moment>::new(), Vec::new());
        for atom in ctl.to_formula().atoms() {
            match atom {
                Atom::Now(event) => moments.extend(event.moments()),
                Atom::Once { event, since } => {
                    moments.extend(event.moments().iter().chain(since.moments()));
                    histories.push((event.clone(), since.clone()));
                }
                Atom::Occupied(_) | Atom::Crowded(_) => {}
            }
        }
        let start =
            State { marking: Marking::initial(machine), pending: vec![], history: vec![false; histories.len()] };
        let mut numbers = HashMap::from([(start.clone(), 0)]);
        let mut graph = Self { machine, relies_on_outside, histories, states: vec![start], edges: vec![] };
        while let Some(state) = graph.states.get(graph.edges.len()).cloned() {
            if graph.states.len() > MOST_STATES || state.marking.tokens().len() > MOST_TOKENS {
                return None;
            }
            let edges = graph.successors(&state, &moments).into_iter().map(|(id, next)| {
                let number = numbers.entry(next.clone()).or_insert_with(|| {
                    graph.states.push(next);
                    graph.states.len() - 1
                });
                (id, *number)
            });
            let edges = edges.collect();
            graph.edges.push(edges);
        }
        Some(graph)
    }

    fn successors(&self, state: &State, moments: &BTreeSet<Moment>) -> Vec<(Option<MoveId>, State)> {
        if let Some((now, later)) = state.pending.split_first() {
            let history = self.histories.iter().zip(&state.history).map(|((event, since), &held)| {
                event.moments().contains(now) || (held && !since.moments().contains(now))
            });
            return vec![(None, State { pending: later.to_vec(), history: history.collect(), ..state.clone() })];
        }
        let enabled = self.machine.move_ids().filter(|&id| state.marking.enables(self.machine, &self.machine[id]));
        let make = |id| {
            let mut next = state.clone();
            next.marking.fire(self.machine, &self.machine[id]);
            next.pending = moments.iter().copied().filter(|moment| moment.during == id).collect();
            (Some(id), next)
        };
        enabled.map(make).collect()
    }

    fn is_bound(&self, id: Option<MoveId>) -> bool {
        id.is_none_or(|id| match self.machine[id].duty {
            Duty::Bound => true,
            Duty::Optional => false,
            Duty::Outside => self.relies_on_outside,
        })
    }

    fn may_stop(&self, at: usize) -> bool {
        !self.edges[at].iter().any(|&(id, _)| self.is_bound(id))
    }

    fn following(&self, at: usize) -> Vec<usize> {
        self.edges[at].iter().map(|edge| edge.1).chain(self.may_stop(at).then_some(at)).collect()
    }

    fn after(&self, at: usize) -> usize {
        if self.states[at].pending.is_empty() { at } else { self.edges[at][0].1 }
    }

    /// Where "next" looks: at the next instant of the same move, or past the state between moves.
    fn next(&self, at: usize) -> Vec<usize> {
        if self.states[at].pending.len() > 1 { vec![self.after(at)] } else { self.following(self.after(at)) }
    }

    fn each(&self, test: impl Fn(usize) -> bool) -> Vec<bool> {
        (0..self.states.len()).map(test).collect()
    }

    fn fixpoint(&self, start: bool, step: impl Fn(usize, &[bool]) -> bool) -> Vec<bool> {
        let mut set = self.each(|_| start);
        loop {
            let next = self.each(|at| step(at, &set));
            if next == set {
                return set;
            }
            set = next;
        }
    }

    fn until(&self, stay: &Ctl, goal: &Ctl, every: bool, weak: bool) -> Vec<bool> {
        let (stay, goal, following) =
            (self.sat(stay), self.sat(goal), (0..self.states.len()).map(|at| self.following(at)));
        let following: Vec<_> = following.collect();
        self.fixpoint(weak, |at, set| {
            let mut next = following[at].iter().map(|&next| set[next]);
            goal[at] || (stay[at] && if every { next.all(|holds| holds) } else { next.any(|holds| holds) })
        })
    }

    fn sat(&self, ctl: &Ctl) -> Vec<bool> {
        let never = Ctl::Not(Ctl::True.into());
        let map = |f: &Ctl, test: &dyn Fn(usize, &[bool]) -> bool| {
            let set = self.sat(f);
            self.each(|at| test(at, &set))
        };
        match ctl {
            Ctl::True => self.each(|_| true),
            Ctl::Now(event) => {
                self.each(|at| self.states[at].pending.first().is_some_and(|now| event.moments().contains(now)))
            }
            Ctl::Once(event, since) => {
                let bit = self.histories.iter().position(|known| (&known.0, &known.1) == (event, since));
                self.each(|at| bit.is_some_and(|bit| self.states[at].history[bit]))
            }
            Ctl::Occupied(places) => self.each(|at| places.iter().any(|&place| self.states[at].marking.has(place))),
            Ctl::Crowded(place) => self.each(|at| self.states[at].marking.count(*place) > 1),
            Ctl::Not(f) => map(f, &|at, f| !f[at]),
            Ctl::And(f, g) => self.sat(f).iter().zip(self.sat(g)).map(|(f, g)| *f && g).collect(),
            Ctl::Or(f, g) => self.sat(f).iter().zip(self.sat(g)).map(|(f, g)| *f || g).collect(),
            Ctl::After(f) => map(f, &|at, f| f[self.after(at)]),
            Ctl::EX(f) => map(f, &|at, f| self.next(at).iter().any(|&next| f[next])),
            Ctl::AX(f) => map(f, &|at, f| self.next(at).iter().all(|&next| f[next])),
            Ctl::Due(f) => {
                let goal = self.sat(f);
                self.fixpoint(false, |at, set| {
                    goal[at] || self.edges[at].iter().any(|&(id, to)| self.is_bound(id) && set[to])
                })
            }
            Ctl::EF(f) => self.until(&Ctl::True, f, false, false),
            Ctl::AF(f) => self.until(&Ctl::True, f, true, false),
            Ctl::EG(f) => self.until(f, &never, false, true),
            Ctl::AG(f) => self.until(f, &never, true, true),
            Ctl::EU(f, g) => self.until(f, g, false, false),
            Ctl::AU(f, g) => self.until(f, g, true, false),
            Ctl::EW(f, g) => self.until(f, g, false, true),
            Ctl::AW(f, g) => self.until(f, g, true, true),
        }
    }

    pub fn holds(&self, ctl: &Ctl) -> bool {
        self.sat(ctl)[0]
    }

    pub fn fewest_steps_to(&self, goal: &Ctl) -> Option<usize> {
        let (goal, mut seen, mut queue) = (self.sat(goal), self.each(|_| false), VecDeque::from([(0, 0)]));
        while let Some((at, steps)) = queue.pop_front() {
            if goal[at] {
                return Some(steps);
            }
            if !std::mem::replace(&mut seen[at], true) {
                for &(id, next) in &self.edges[at] {
                    match id.and_then(|id| self.machine[id].origin).map(|step| self.machine[step].kind) {
                        Some(StepKind::Action) => queue.push_back((next, steps + 1)),
                        _ => queue.push_front((next, steps)),
                    }
                }
            }
        }
        None
    }

    /// The states along some moves, instants included.
    fn path(&self, start: usize, moves: &[MoveId]) -> Option<Vec<usize>> {
        let (mut path, mut at) = (vec![start], start);
        for &id in moves {
            at = self.edges[at].iter().find(|edge| edge.0 == Some(id))?.1;
            path.push(at);
            while self.after(at) != at {
                at = self.after(at);
                path.push(at);
            }
        }
        Some(path)
    }

    /// Whether the run does what the outermost operator of a true formula promises.
    pub fn shows(&self, run: &Run, ctl: &Ctl) -> bool {
        let Some(path) = self.path(0, &run.moves) else { return false };
        let not = |f: &Ctl| Ctl::Not(f.clone().into());
        let reaches = |stay: &Ctl, goal: &Ctl| {
            let (stay, goal) = (self.sat(stay), self.sat(goal));
            path.iter().find(|&&at| goal[at] || !stay[at]).is_some_and(|&at| goal[at])
        };
        let stays = |stay: &Ctl| {
            let (stay, last) = (self.sat(stay), path[path.len() - 1]);
            let goes_on = match run.repeats_from {
                Some(from) => from < run.moves.len() && self.path(last, &run.moves[from..]).is_some(),
                None => self.may_stop(last),
            };
            goes_on && path.iter().all(|&at| stay[at])
        };
        let is_constant = matches!(ctl.to_formula(), Formula::Const(_));
        is_constant
            || match ctl {
                Ctl::EX(f) => self.sat(f)[*path.get(1).unwrap_or(&0)] || (self.may_stop(0) && self.holds(f)),
                Ctl::EF(f) | Ctl::Due(f) => reaches(&Ctl::True, f),
                Ctl::EU(f, g) => reaches(f, g),
                Ctl::EG(f) => stays(f),
                Ctl::EW(f, g) => reaches(f, g) || stays(f) || matches!(f.to_formula(), Formula::Const(true)),
                Ctl::Not(inner) => match &**inner {
                    Ctl::AX(f) => self.shows(run, &Ctl::EX(not(f).into())),
                    Ctl::AG(f) => reaches(&Ctl::True, &not(f)),
                    Ctl::AF(f) => stays(&not(f)),
                    Ctl::AW(f, g) => reaches(&not(g), &Ctl::And(not(f).into(), not(g).into())),
                    Ctl::AU(f, g) => self.shows(run, &not(&Ctl::AW(f.clone(), g.clone()))) || stays(&not(g)),
                    _ => true,
                },
                _ => true,
            }
    }
}
