//! How a state is spelt in BDD variables.
//!
//! Places between which one token moves share a register that says where it is, so a sequential machine
//! of n states takes log n bits. That is a guess: the checker sees when a move finds no room, and `Widths`
//! then gives the places concerned registers of their own, and those more bits.

use biodivine_lib_bdd::{Bdd, BddPartialValuation, BddValuation, BddVariable, BddVariableSet};
use petgraph::unionfind::UnionFind;

use super::budget::Budget;
use super::space::State;
use super::{Instants, Limit};
use crate::machine::{Guard, PlaceId, Wiring, ZoneId};

/// The library numbers its variables with 16 bits.
const MOST_VARIABLES: usize = 65_000;
const MOST_BITS: u32 = 6;
/// The highest count that is told apart from all others.
pub const MOST_TOKENS: u32 = (1 << MOST_BITS) - 2;

pub type Literal = (BddVariable, bool);

/// The bits that each place counts with; 0 if it may share a register.
#[derive(Clone, Debug)]
pub struct Widths(Vec<u32>);

/// A number in consecutive variables, highest bit first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register {
    first: usize,
    bits: u32,
}

/// Where a place's tokens are recorded.
#[derive(Clone, Copy, Debug)]
pub enum Home {
    /// It holds a token while the register has this value. 0 means that none of the sharers does.
    Shared(Register, u32),
    Counter(Register),
}

pub struct Encoding {
    variables: BddVariableSet,
    pub instant: Register,
    pub history: Vec<Register>,
    homes: Vec<Home>,
}

impl Widths {
    pub fn new(net: &Wiring<'_>) -> Self {
        let bits = |initial: u32| if initial > 1 { bits_for(initial + 1).min(MOST_BITS) } else { 0 };
        Self(net.machine.places.iter().map(|place| bits(place.initial)).collect())
    }

    /// Makes more room in these places, and in all that follow them. False if there is no more.
    pub fn widen(&mut self, net: &Wiring<'_>, encoding: &Encoding, cramped: &[PlaceId]) -> bool {
        let wider = |place: PlaceId| match encoding.home(place) {
            Home::Shared(register, _) if register.bits > 1 => 1,
            Home::Shared(register, _) | Home::Counter(register) => (register.bits + 1).min(MOST_BITS),
        };
        let mut pending: Vec<_> = cramped.iter().map(|&place| (place, wider(place))).collect();
        let mut widened = false;
        while let Some((place, bits)) = pending.pop() {
            if self.0[place.index()] < bits {
                self.0[place.index()] = bits;
                widened = true;
                let following = net.consumers(place).iter().flat_map(|&id| &net.machine[id].gives);
                pending.extend(following.map(|&next| (next, bits)));
            }
        }
        widened
    }

    /// Joins the places of plain steps, as long as a group starts with at most one token and is cleared whole.
    fn groups(&self, net: &Wiring<'_>) -> Vec<usize> {
        let cleared = |place| net.zones(place).iter().filter(|&&zone| !net.clearers(zone).is_empty());
        let mut groups = UnionFind::new(self.0.len());
        let mut tokens: Vec<u32> = net.machine.places.iter().map(|place| place.initial).collect();
        for step in &net.machine.moves {
            let (&[from], &[to]) = (&step.takes[..], &step.gives[..]) else { continue };
            let (one, other) = (groups.find_mut(from.index()), groups.find_mut(to.index()));
            let total = tokens[one] + tokens[other];
            if self.0[from.index()] + self.0[to.index()] == 0 && total <= 1 && cleared(from).eq(cleared(to)) {
                groups.union(one, other);
                tokens[groups.find_mut(one)] = total;
            }
        }
        groups.into_labeling()
    }
}

fn bits_for(highest: u32) -> u32 {
    u32::BITS - highest.leading_zeros()
}

impl Register {
    pub fn highest(self) -> u32 {
        (1 << self.bits) - 1
    }

    pub fn variables(self) -> impl Iterator<Item = BddVariable> + Clone {
        (self.first..self.first + self.bits as usize).map(BddVariable::from_index)
    }

    pub fn spell(self, value: u32) -> impl Iterator<Item = Literal> {
        self.variables().zip((0..self.bits).rev().map(move |bit| value >> bit & 1 == 1))
    }
}

impl Home {
    pub fn register(self) -> Register {
        let (Self::Shared(register, _) | Self::Counter(register)) = self;
        register
    }
}

impl Encoding {
    pub fn new(net: &Wiring<'_>, instants: &Instants, widths: &Widths) -> Result<Self, Limit> {
        let mut used = 0;
        let mut allocate = |bits: u32| {
            used += bits as usize;
            Register { first: used - bits as usize, bits }
        };
        let instant = allocate(bits_for(instants.all().count() as u32));
        let history = (0..instants.history_count()).map(|_| allocate(1)).collect();

        let groups = widths.groups(net);
        let mut sizes = vec![0; groups.len()];
        groups.iter().for_each(|&group| sizes[group] += 1);
        let mut shared = vec![None; groups.len()];
        let mut homes = Vec::with_capacity(groups.len());
        for (&group, &bits) in groups.iter().zip(&widths.0) {
            homes.push(if bits > 1 {
                Home::Counter(allocate(bits))
            } else {
                let (register, value) = shared[group].get_or_insert_with(|| (allocate(bits_for(sizes[group])), 0));
                *value += 1;
                Home::Shared(*register, *value)
            });
        }
        if used > MOST_VARIABLES {
            return Err(Limit::Variables(MOST_VARIABLES));
        }
        Ok(Self { variables: BddVariableSet::new_anonymous(used as u16), instant, history, homes })
    }

    pub fn home(&self, place: PlaceId) -> Home {
        self.homes[place.index()]
    }

    pub fn constant(&self, value: bool) -> Bdd {
        if value { self.variables.mk_true() } else { self.variables.mk_false() }
    }

    pub fn cube(&self, literals: impl IntoIterator<Item = Literal>) -> Bdd {
        self.variables.mk_conjunctive_clause(&BddPartialValuation::from_values_iter(literals.into_iter()))
    }

    pub fn full(&self, register: Register) -> Bdd {
        self.cube(register.spell(register.highest()))
    }

    fn at_least(&self, register: Register, least: u32) -> Bdd {
        (least..=register.highest()).fold(self.constant(false), |set, value| set.or(&self.cube(register.spell(value))))
    }

    /// The states in which the place holds at least this many tokens, from 1.
    pub fn holding(&self, place: PlaceId, tokens: u32) -> Bdd {
        match self.home(place) {
            Home::Shared(register, value) if tokens == 1 => self.cube(register.spell(value)),
            Home::Shared(..) => self.constant(false),
            Home::Counter(register) if tokens == 1 => self.cube(register.spell(0)).not(),
            Home::Counter(register) => self.at_least(register, tokens),
        }
    }

    pub fn occupied(&self, net: &Wiring<'_>, zone: ZoneId, budget: &Budget) -> Result<Bdd, Limit> {
        let mut places = net.machine[zone].places.iter().rev();
        places.try_fold(self.constant(false), |set, &place| budget.or(&self.holding(place, 1), &set))
    }

    pub fn guard(&self, net: &Wiring<'_>, guard: &Guard, budget: &Budget) -> Result<Bdd, Limit> {
        let part = |part| self.guard(net, part, budget);
        match guard {
            Guard::Always => Ok(self.constant(true)),
            Guard::Occupied(zone) => self.occupied(net, *zone, budget),
            Guard::Not(inner) => Ok(part(inner)?.not()),
            Guard::All(parts) => parts.iter().try_fold(self.constant(true), |set, one| budget.and(&set, &part(one)?)),
            Guard::Any(parts) => parts.iter().try_fold(self.constant(false), |set, one| budget.or(&set, &part(one)?)),
        }
    }

    /// `None` if a shared register would need two tokens.
    pub fn valuation(&self, state: &State) -> Option<BddValuation> {
        let mut valuation = BddValuation::all_false(self.variables.num_vars());
        let history = self.history.iter().zip(&state.history).map(|(&register, &set)| (register, u32::from(set)));
        let mut values: Vec<(Register, u32)> = history.chain([(self.instant, state.instant)]).collect();
        for tokens in state.marking.tokens().chunk_by(PartialEq::eq) {
            values.push(match self.home(tokens[0]) {
                Home::Shared(register, value) if tokens.len() == 1 => (register, value),
                Home::Shared(..) => return None,
                Home::Counter(register) => (register, register.highest().min(tokens.len() as u32)),
            });
        }
        for (register, value) in values {
            if register.variables().any(|variable| valuation.value(variable)) {
                return None;
            }
            register.spell(value).for_each(|(variable, bit)| valuation.set_value(variable, bit));
        }
        Some(valuation)
    }
}
