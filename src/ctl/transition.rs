//! One move, or the passing of one instant, applied to a set of states.
//!
//! There is no transition relation and there are no primed variables: a move sets some registers to
//! constants and counts others up or down, and both are direct operations on a BDD.
//!
//! A full counter stands for that many tokens or more. Adding to it leaves it full, and taking from it may.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use biodivine_lib_bdd::{Bdd, BddPartialValuation, BddVariable, op_function};

use super::budget::Budget;
use super::encoding::{Encoding, Home, Literal, Register};
use super::space::Side;
use super::{Instants, Limit};
use crate::machine::{Guard, Label, MoveId, PlaceId, Wiring};

pub struct Transition {
    /// The slice's move, or `None` for the passing of an instant.
    pub of: Option<MoveId>,
    /// Where it can be made.
    pub enabled: Bdd,
    /// Where it can be made and no shared register would need a second token.
    pub fits: Bdd,
    /// The values that `fits` fixes for variables that are then assigned.
    known: BddPartialValuation,
    /// The other variables that are assigned.
    overwritten: Vec<BddVariable>,
    assigned: BddPartialValuation,
    assigned_cube: Bdd,
    counted: Vec<(Register, i32)>,
}

/// What one move does to one register.
#[derive(Default)]
struct Effect {
    counter: bool,
    /// The values of the places taken from and given to, or a 1 for each token of a counter.
    taken: Vec<u32>,
    given: Vec<u32>,
    cleared: bool,
}

impl Transition {
    pub fn passing(instant: Label, instants: &Instants, encoding: &Encoding) -> Self {
        let known: Vec<Literal> = encoding.instant.spell(instant).collect();
        let history = instants.updates(instant).flat_map(|(bit, set)| encoding.history[bit].spell(set.into()));
        let assigned = encoding.instant.spell(instants.next(instant)).chain(history).collect();
        let enabled = encoding.cube(known.iter().copied());
        Self::new(None, [enabled.clone(), enabled], &known, assigned, Vec::new(), encoding)
    }

    pub fn making(
        id: MoveId,
        instant: Label,
        net: &Wiring<'_>,
        encoding: &Encoding,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut needed: Vec<Literal> = encoding.instant.spell(0).collect();
        let mut assigned: Vec<Literal> = encoding.instant.spell(instant).collect();
        let (mut vacant, mut counted) = (Vec::new(), Vec::new());
        let (mut conditions, mut room) = (Vec::new(), Vec::new());
        if net.machine[id].guard != Guard::Always {
            conditions.push(encoding.guard(net, &net.machine[id].guard, budget)?);
        }
        for (register, Effect { counter, taken, given, cleared }) in effects(id, net, encoding) {
            if counter {
                let (gained, change) = (given.len() as u32, given.len() as i32 - taken.len() as i32);
                conditions.extend(taken.first().map(|_| encoding.cube(register.spell(0)).not()));
                if cleared {
                    assigned.extend(register.spell(gained.min(register.highest())));
                } else if change != 0 {
                    counted.push((register, change));
                }
                continue;
            }
            match taken[..] {
                [] if cleared => {}
                [] => vacant.extend(register.spell(0)),
                [value] => needed.extend(register.spell(value)),
                _ => conditions.push(encoding.constant(false)),
            }
            room.extend(given.get(1).map(|_| encoding.constant(false)));
            assigned.extend(register.spell(given.first().copied().unwrap_or(0)));
        }

        let known = [&needed[..], &vacant].concat();
        let conjoin = |start: Vec<Literal>, parts: &mut dyn Iterator<Item = &Bdd>| {
            let mut set = encoding.cube(start);
            for part in parts {
                set = budget.and(&set, part)?;
            }
            Ok(set)
        };
        let enabled = conjoin(needed, &mut conditions.iter())?;
        let fits = conjoin(known.clone(), &mut conditions.iter().chain(&room))?;
        Ok(Self::new(Some(id), [enabled, fits], &known, assigned, counted, encoding))
    }

    fn new(
        of: Option<MoveId>,
        [enabled, fits]: [Bdd; 2],
        known: &[Literal],
        assigned: Vec<Literal>,
        counted: Vec<(Register, i32)>,
        encoding: &Encoding,
    ) -> Self {
        let known = BddPartialValuation::from_values(known);
        let overwritten = assigned.iter().map(|literal| literal.0).filter(|&variable| !known.has_value(variable));
        Self {
            of,
            enabled,
            fits,
            overwritten: overwritten.collect(),
            known,
            assigned: BddPartialValuation::from_values(&assigned),
            assigned_cube: encoding.cube(assigned),
            counted,
        }
    }

    /// The states that it may lead to from `set`.
    pub fn image(&self, set: &Bdd, encoding: &Encoding, budget: &Budget) -> Result<Bdd, Limit> {
        let mut set = budget.and(set, &self.fits)?;
        if set.is_false() {
            return Ok(set);
        }
        set = set.restrict_valuation(&self.known);
        if !self.overwritten.is_empty() {
            set = set.exists(&self.overwritten);
        }
        for (register, up) in self.counts() {
            let full = budget.and(&set, &encoding.full(register))?;
            set = match full.is_false() {
                true => count(set, register, up, encoding),
                false if up => budget.or(&count(budget.minus(&set, &full)?, register, up, encoding), &full)?,
                false => budget.or(&count(set, register, up, encoding), &full)?,
            };
        }
        budget.and(&set, &self.assigned_cube)
    }

    /// The states from which it leads into `set`, and perhaps some that are not reachable. Only the
    /// registers in `saturated` can be full, and only there do the two sides differ.
    pub fn preimage(
        &self,
        set: &Bdd,
        side: Side,
        saturated: &[Register],
        encoding: &Encoding,
        budget: &Budget,
    ) -> Result<Bdd, Limit> {
        let mut set = set.restrict_valuation(&self.assigned);
        if set.is_false() {
            return Ok(set);
        }
        for (register, up) in self.counts() {
            if !saturated.contains(&register) {
                set = count(set, register, !up, encoding);
                continue;
            }
            let full = encoding.full(register);
            let (stays_full, counted) = (budget.and(&set, &full)?, count(set, register, !up, encoding));
            set = match side {
                _ if up => budget.or(&budget.minus(&counted, &full)?, &stays_full)?,
                Side::Possibly => budget.or(&counted, &stays_full)?,
                Side::Surely => budget.minus(&counted, &budget.minus(&full, &stays_full)?)?,
            };
        }
        budget.and(&set, &self.fits)
    }

    /// The places that have no room for what it gives them in some state of `stuck`.
    pub fn overfills(
        &self,
        stuck: &Bdd,
        encoding: &Encoding,
        net: &Wiring<'_>,
        budget: &Budget,
    ) -> Result<Vec<PlaceId>, Limit> {
        let (Some(id), mut places) = (self.of, Vec::new()) else { return Ok(Vec::new()) };
        let effects = effects(id, net, encoding);
        for &place in &net.machine[id].gives {
            let Home::Shared(register, _) = encoding.home(place) else { continue };
            let Effect { taken, given, cleared, .. } = &effects[&register];
            let is_taken_up = || Ok(!budget.minus(stuck, &encoding.cube(register.spell(0)))?.is_false());
            if given.len() > 1 || (taken.is_empty() && !cleared && is_taken_up()?) {
                places.push(place);
            }
        }
        Ok(places)
    }

    /// One entry for each token that a counter gains or loses.
    fn counts(&self) -> impl Iterator<Item = (Register, bool)> {
        let tokens =
            |&(register, change): &(Register, i32)| repeat_n((register, change > 0), change.unsigned_abs() as usize);
        self.counted.iter().flat_map(tokens)
    }
}

/// Adding one flips each bit whose lower bits are all set; subtracting, each whose lower bits are all clear.
fn count(mut set: Bdd, register: Register, up: bool, encoding: &Encoding) -> Bdd {
    for (at, bit) in register.variables().enumerate() {
        let carry = encoding.cube(register.variables().skip(at + 1).map(|lower| (lower, up)));
        set = if carry.is_true() {
            Bdd::fused_binary_flip_op((&set, Some(bit)), (&carry, None), None, op_function::and)
        } else {
            Bdd::fused_ternary_flip_op((&carry, None), (&set, Some(bit)), (&set, None), None, choose)
        };
    }
    set
}

/// "If, then, else" on operands that may not be known yet.
fn choose(condition: Option<bool>, then: Option<bool>, otherwise: Option<bool>) -> Option<bool> {
    match condition {
        Some(true) => then,
        Some(false) => otherwise,
        None => then.filter(|_| then == otherwise),
    }
}

fn effects(id: MoveId, net: &Wiring<'_>, encoding: &Encoding) -> BTreeMap<Register, Effect> {
    let step = &net.machine[id];
    let mut effects: BTreeMap<Register, Effect> = BTreeMap::new();
    let mut record = |place, note: fn(&mut Effect, u32)| {
        let home = encoding.home(place);
        let effect = effects.entry(home.register()).or_default();
        effect.counter = matches!(home, Home::Counter(_));
        note(effect, if let Home::Shared(_, value) = home { value } else { 1 });
    };
    step.takes.iter().for_each(|&place| record(place, |effect, value| effect.taken.push(value)));
    step.gives.iter().for_each(|&place| record(place, |effect, value| effect.given.push(value)));
    for &place in step.clears.iter().flat_map(|&zone| &net.machine[zone].places) {
        record(place, |effect, _| effect.cleared = true);
    }
    effects
}
