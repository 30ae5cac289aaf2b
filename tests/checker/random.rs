//! Random machines that use every feature, and random formulas about them.

use abide::ctl::{Event, Moment};
use abide::language::Wording;
use abide::machine::{Duty, Guard, Machine, Move, MoveId, PlaceId, PlaceKind, Step, StepKind};
use abide::source::Source;
use fastrand::Rng;

use crate::explicit::Ctl;

pub const OPERATORS: [&str; 13] = ["EX", "AX", "EF", "AF", "EG", "AG", "EU", "AU", "EW", "AW", "due", "after", "drain"];

fn place(machine: &mut Machine) -> PlaceId {
    machine.add_place("", PlaceKind::Flow, 0)
}

fn connect(machine: &mut Machine, takes: &[PlaceId], gives: &[PlaceId], kind: StepKind) -> MoveId {
    let (element, location) = (format!("m{}", machine.moves.len()), Source::new("random", "").location(0));
    let step = Step { label: element.clone(), element, location, kind, wording: Wording::default(), doubt: None };
    let origin = Some(machine.add_step(step));
    machine.add_move(Move { takes: takes.to_vec(), gives: gives.to_vec(), origin, ..Move::default() })
}

fn any_place(rng: &mut Rng, machine: &Machine) -> PlaceId {
    PlaceId::new(rng.usize(..machine.places.len()))
}

/// A few places in a row, which are mostly one part of the flow.
fn stretch(rng: &mut Rng, machine: &Machine) -> Vec<PlaceId> {
    let first = rng.usize(..machine.places.len());
    (first..machine.places.len().min(first + rng.usize(1..9))).map(PlaceId::new).collect()
}

fn block(rng: &mut Rng, machine: &mut Machine, entry: PlaceId, depth: u32, parallel: bool) -> PlaceId {
    let shape = if depth == 0 { 0 } else { rng.u32(0..6) };
    let branch = |rng: &mut Rng, machine: &mut Machine, entry| block(rng, machine, entry, depth - 1, parallel);
    match shape {
        1 | 2 => {
            let middle = branch(rng, machine, entry);
            branch(rng, machine, middle)
        }
        3 if parallel => {
            let heads = [place(machine), place(machine)];
            connect(machine, &[entry], &heads, StepKind::Gateway);
            let (tails, exit) = (heads.map(|head| branch(rng, machine, head)), place(machine));
            connect(machine, &tails, &[exit], StepKind::Gateway);
            exit
        }
        3 | 4 => {
            let (tails, exit) = ([(); 2].map(|()| branch(rng, machine, entry)), place(machine));
            for tail in tails {
                connect(machine, &[tail], &[exit], StepKind::Gateway);
            }
            exit
        }
        5 => {
            let tail = branch(rng, machine, entry);
            connect(machine, &[tail], &[entry], StepKind::Action);
            tail
        }
        _ => {
            let exit = place(machine);
            connect(machine, &[entry], &[exit], StepKind::Action);
            exit
        }
    }
}

fn process(rng: &mut Rng, machine: &mut Machine, depth: u32, parallel: bool) {
    let mut last = machine.add_place("", PlaceKind::Flow, 1);
    for _ in 0..rng.u32(1..4) {
        last = block(rng, machine, last, depth, parallel);
    }
    connect(machine, &[last], &[], StepKind::Event);
}

/// One token, with jumps back and ahead.
pub fn sequential(rng: &mut Rng) -> Machine {
    let mut machine = Machine::default();
    process(rng, &mut machine, 3, false);
    for _ in 0..rng.u32(0..4) {
        let (from, to) = (any_place(rng, &machine), any_place(rng, &machine));
        connect(&mut machine, &[from], &[to], StepKind::Action);
    }
    machine
}

/// Nested blocks in one or two processes, and then changes that break the nesting.
pub fn machine(rng: &mut Rng) -> Machine {
    let mut machine = Machine::default();
    let processes = rng.u32(1..3);
    (0..processes).for_each(|_| process(rng, &mut machine, 4 - processes, true));
    for _ in 0..rng.u32(0..5) {
        let (one, other) = (any_place(rng, &machine), any_place(rng, &machine));
        let (at, second) = (rng.usize(..machine.moves.len()), rng.usize(..machine.moves.len()));
        let places = stretch(rng, &machine);
        match rng.u32(0..9) {
            0 => drop(connect(&mut machine, &[one], &[other], StepKind::Action)),
            1 => drop(connect(&mut machine, &[one], &[], StepKind::Event)),
            2 if !machine.moves[at].gives.contains(&one) => machine.moves[at].gives.push(one),
            3 if !machine.moves[at].takes.contains(&one) => machine.moves[at].takes.push(one),
            4 => {
                let message = machine.add_place("", PlaceKind::Message, rng.u32(0..4) / 3);
                machine.moves[at].gives.push(message);
                machine.moves[second].takes.push(message);
            }
            5 => {
                let zone = machine.add_zone(places);
                machine.moves[at].guard = if rng.bool() { Guard::Occupied(zone) } else { Guard::empty(zone) };
            }
            6 => {
                let zone = machine.add_zone(places);
                machine.moves[at].clears.push(zone);
            }
            7 => machine.moves[at].duty = Duty::Outside,
            _ => machine.moves[at].duty = Duty::Optional,
        }
    }
    machine
}

/// A row of steps, with a copy of the same detour at each. Also gives the last step and the detours' acts.
pub fn detours(rng: &mut Rng) -> (Machine, MoveId, Vec<MoveId>) {
    let (mut machine, mut acts) = (Machine::default(), Vec::new());
    let mut here = machine.add_place("", PlaceKind::Flow, 1);
    for _ in 0..12 {
        let [aside, back, next] = [(); 3].map(|()| place(&mut machine));
        connect(&mut machine, &[here], &[aside], StepKind::Branch);
        acts.push(connect(&mut machine, &[aside], &[back], StepKind::Action));
        connect(&mut machine, &[back], &[if rng.u32(0..8) == 0 { next } else { here }], StepKind::Action);
        connect(&mut machine, &[here], &[next], StepKind::Action);
        here = next;
    }
    let last = connect(&mut machine, &[here], &[], StepKind::Action);
    (machine, last, acts)
}

/// A loop that makes tokens without end, and a move that takes them.
pub fn pump() -> (Machine, [MoveId; 2]) {
    let mut machine = Machine::default();
    let (running, pile) = (machine.add_place("", PlaceKind::Flow, 1), place(&mut machine));
    let pump = connect(&mut machine, &[running], &[running, pile], StepKind::Action);
    let drain = connect(&mut machine, &[pile], &[], StepKind::Action);
    (machine, [pump, drain])
}

/// The few atoms that the formulas about one machine are made of.
pub struct Vocabulary {
    atoms: Vec<Ctl>,
    places: Vec<PlaceId>,
}

impl Vocabulary {
    pub fn new(rng: &mut Rng, machine: &Machine) -> Self {
        // An event of many moves makes parts of the machine alike.
        let most = if rng.u32(0..3) == 0 { machine.moves.len() / 2 + 2 } else { 3 };
        let mut event = || -> Event {
            let moment = |rng: &mut Rng| Moment {
                during: MoveId::new(rng.usize(..machine.moves.len())),
                ordinal: rng.u32(0..2),
            };
            (0..rng.usize(1..most)).map(|_| moment(rng)).collect()
        };
        let mut atoms = vec![Ctl::Now(event()), Ctl::Now(event()), Ctl::Now(event())];
        atoms.extend([Ctl::Once(event(), Event::default()), Ctl::Once(event(), event())]);
        atoms.extend([Ctl::Occupied(stretch(rng, machine)), Ctl::Crowded(any_place(rng, machine))]);
        let is_flow = |&place: &PlaceId| machine[place].kind == PlaceKind::Flow;
        let flows = (0..machine.places.len()).map(PlaceId::new).filter(is_flow).collect();
        Self { atoms, places: if rng.bool() { flows } else { stretch(rng, machine) } }
    }

    pub fn of_events(events: impl IntoIterator<Item = Event>, machine: &Machine) -> Self {
        let atoms = events.into_iter().flat_map(|event| [Ctl::Now(event.clone()), Ctl::Once(event, Event::default())]);
        Self { atoms: atoms.collect(), places: (0..machine.places.len()).map(PlaceId::new).collect() }
    }

    pub fn formula_around(&self, rng: &mut Rng, operator: &str) -> Ctl {
        // Most operands keep to the operators that allow the deepest reduction.
        let inner: &[&str] = if rng.u32(0..4) == 0 { &OPERATORS } else { &["EF", "AG", "EU", "AW", "due", "after"] };
        self.apply(rng, operator, inner, 2)
    }

    fn operand(&self, rng: &mut Rng, operators: &[&str], depth: u32) -> Box<Ctl> {
        let operand = match if depth == 0 { 0 } else { rng.u32(0..6) } {
            0 | 1 => self.atoms[rng.usize(..self.atoms.len())].clone(),
            2 => Ctl::And(self.operand(rng, operators, 0), self.operand(rng, operators, depth - 1)),
            3 => Ctl::Or(self.operand(rng, operators, 0), self.operand(rng, operators, depth - 1)),
            _ => {
                let operator = operators[rng.usize(..operators.len())];
                self.apply(rng, operator, operators, depth - 1)
            }
        };
        Box::new(if rng.bool() { Ctl::Not(operand.into()) } else { operand })
    }

    fn apply(&self, rng: &mut Rng, operator: &str, inner: &[&str], depth: u32) -> Ctl {
        let (f, g) = (self.operand(rng, inner, depth), self.operand(rng, inner, depth));
        match operator {
            "EX" => Ctl::EX(f),
            "AX" => Ctl::AX(f),
            "EF" => Ctl::EF(f),
            "AF" => Ctl::AF(f),
            "EG" => Ctl::EG(f),
            "AG" => Ctl::AG(f),
            "EU" => Ctl::EU(f, g),
            "AU" => Ctl::AU(f, g),
            "EW" => Ctl::EW(f, g),
            "AW" => Ctl::AW(f, g),
            "due" => Ctl::Due(f),
            "after" => Ctl::AG(Ctl::After(f).into()),
            _ => {
                let empty = Ctl::Not(Ctl::Occupied(self.places.clone()).into());
                Ctl::EF(Ctl::Not(Ctl::EF(empty.into()).into()).into())
            }
        }
    }
}
