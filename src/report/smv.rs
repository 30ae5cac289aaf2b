//! A machine and its rules in the input language of NuSMV.
//!
//! The machine is written whole, with the same instants and history bits as our own checker uses, so that
//! another checker can confirm a verdict without trusting the reduction.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::terminal::Plain;
use crate::compliance::Specification;
use crate::ctl::{Atom, Formula, Instants};
use crate::machine::{Duty, Guard, Machine, MoveId, PlaceId, Wiring};

/// How far a place counts if it may hold more than one token.
const CAPACITY: u32 = 7;

pub struct Smv<'a> {
    wiring: &'a Wiring<'a>,
    machine: &'a Machine,
    moves: Vec<MoveId>,
    crowded: &'a [PlaceId],
    specifications: &'a [Specification],
    instants: Instants,
}

impl<'a> Smv<'a> {
    /// `crowded` is sorted, and holds the places that may need more than one token.
    pub fn new(
        wiring: &'a Wiring<'a>,
        excluded: &[MoveId],
        crowded: &'a [PlaceId],
        specifications: &'a [Specification],
    ) -> Self {
        let instants = Instants::new(specifications.iter().flat_map(|one| one.formula.atoms()));
        let moves = wiring.machine.move_ids().filter(|id| !excluded.contains(id)).collect();
        Self { wiring, machine: wiring.machine, moves, crowded, specifications, instants }
    }

    fn places(&self) -> impl Iterator<Item = PlaceId> + use<> {
        (0..self.machine.places.len()).map(PlaceId::new)
    }

    fn capacity(&self, place: PlaceId) -> u32 {
        self.machine[place].initial.max(if self.crowded.binary_search(&place).is_ok() { CAPACITY } else { 1 })
    }

    fn guard(&self, guard: &Guard) -> String {
        match guard {
            Guard::Always => "TRUE".to_owned(),
            Guard::Occupied(zone) => occupied(&self.machine[*zone].places),
            Guard::Not(inner) => format!("!{}", self.guard(inner)),
            Guard::All(parts) => all(parts.iter().map(|part| self.guard(part))),
            Guard::Any(parts) => any(parts.iter().map(|part| self.guard(part))),
        }
    }

    /// The new count of a place under each move that touches it.
    fn updates(&self, place: PlaceId) -> impl Iterator<Item = (MoveId, String)> {
        let clearers = self.wiring.zones(place).iter().flat_map(|&zone| self.wiring.clearers(zone)).collect_vec();
        let touching = self.wiring.consumers(place).iter().chain(self.wiring.producers(place)).chain(clearers.clone());
        touching.sorted().dedup().filter(|id| self.moves.binary_search(id).is_ok()).map(move |&id| {
            let [taken, given] =
                [&self.machine[id].takes, &self.machine[id].gives].map(|places| i32::from(places.contains(&place)));
            (
                id,
                if clearers.contains(&&id) {
                    given.to_string()
                } else {
                    format!("p{} + {}", place.index(), given - taken)
                },
            )
        })
    }

    fn declarations(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "MODULE main\nIVAR\n  move : -1..{}; -- -1 lets an instant pass, or the run rest\nVAR",
            self.machine.moves.len()
        )?;
        writeln!(
            out,
            "  instant : 0..{}; -- the act that is happening; 0 between moves",
            self.instants.all().count().max(1)
        )?;
        writeln!(out, "  chosen : boolean; -- nobody was bound to make the last move\n  overflow : boolean;")?;
        (0..self.instants.history_count()).try_for_each(|bit| writeln!(out, "  once{bit} : boolean;"))?;
        for place in self.places() {
            writeln!(
                out,
                "  p{} : 0..{}; -- {}",
                place.index(),
                self.capacity(place),
                comment(&self.machine[place].element)
            )?;
        }
        writeln!(out, "DEFINE")?;
        for &id in &self.moves {
            let step = &self.machine[id];
            let needs = step.takes.iter().map(|place| format!("p{} > 0", place.index()));
            let needs = all(needs.chain((step.guard != Guard::Always).then(|| self.guard(&step.guard))));
            let name = step.origin.map(|origin| self.machine[origin].name()).unwrap_or_default();
            writeln!(out, "  can{} := {needs}; -- {}", id.index(), comment(&name))?;
        }
        let bound = self.moves.iter().filter(|&&id| self.machine[id].duty == Duty::Bound);
        writeln!(out, "  at_rest := !{};", any(bound.map(|id| format!("can{}", id.index()))))?;
        let choices = self.moves.iter().map(|id| format!("move = {0} & can{0}", id.index()));
        writeln!(out, "TRANS\n  (move = -1 & (instant != 0 | at_rest)) | (instant = 0 & {});", any(choices))
    }

    fn assignments(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut assign =
            |name: &str, initial: &dyn Display, cases: &mut dyn Iterator<Item = (String, String)>, otherwise: &str| {
                let cases =
                    cases.format_with("", |(condition, value), write| write(&format_args!("{condition} : {value}; ")));
                writeln!(out, "  init({name}) := {initial};\n  next({name}) := case {cases}TRUE : {otherwise}; esac;")
            };
        let made = |id: MoveId| format!("move = {}", id.index());
        let passing = |instant| format!("instant = {instant}");

        let passes = self.instants.all().map(|instant| (passing(instant), self.instants.next(instant).to_string()));
        assign(
            "instant",
            &0,
            &mut passes.chain(self.instants.first.iter().map(|&(id, first)| (made(id), first.to_string()))),
            "0",
        )?;
        let unbound = self.moves.iter().filter(|&&id| self.machine[id].duty != Duty::Bound);
        assign("chosen", &"FALSE", &mut unbound.map(|&id| (made(id), "TRUE".to_owned())), "FALSE")?;
        for bit in 0..self.instants.history_count() {
            let changes = self
                .instants
                .all()
                .flat_map(|instant| self.instants.updates(instant).map(move |update| (instant, update)));
            let mut cases =
                changes.filter(|(_, update)| update.0 == bit).map(|(instant, (_, set))| (passing(instant), truth(set)));
            assign(&format!("once{bit}"), &"FALSE", &mut cases, &format!("once{bit}"))?;
        }
        let mut overflows = Vec::new();
        for place in self.places() {
            let (name, capacity) = (format!("p{}", place.index()), self.capacity(place));
            let adding = self.wiring.producers(place);
            let full = self.updates(place).filter(|(id, _)| adding.contains(id));
            overflows.extend(full.map(|(id, count)| (format!("{} & {count} > {capacity}", made(id)), truth(true))));
            let mut cases =
                self.updates(place).map(|(id, count)| (format!("{} & ({count}) in 0..{capacity}", made(id)), count));
            assign(&name, &self.machine[place].initial, &mut cases, &name)?;
        }
        assign("overflow", &"FALSE", &mut overflows.into_iter(), "overflow")
    }

    fn formula(&self, formula: &Formula<Atom>) -> String {
        let parts = formula.parts().map(|part| self.formula(part)).collect_vec();
        match formula {
            Formula::Const(value) => truth(*value),
            Formula::Atom(Atom::Now(event)) => {
                any(self.instants.of(event).map(|instant| format!("instant = {instant}")))
            }
            Formula::Atom(Atom::Once { event, since }) => {
                any(self.instants.history(event, since).map(|bit| format!("once{bit}")))
            }
            Formula::Atom(Atom::Occupied(places)) => occupied(places),
            Formula::Atom(Atom::Crowded(place)) => format!("(p{} > 1)", place.index()),
            Formula::Not(_) => format!("!{}", parts[0]),
            Formula::And(_) => all(parts),
            Formula::Or(_) => any(parts),
            Formula::Until(stay, _) if **stay == Formula::Const(true) => format!("(EF {})", parts[1]),
            Formula::Until(..) => format!("E [ {} U {} ]", parts[0], parts[1]),
            Formula::Always(_) => format!("(EG {})", parts[0]),
            Formula::Due(_) => format!("({0} | EX E [ !chosen U !chosen & {0} ])", parts[0]),
            Formula::After(_) => format!("(instant = 0 & {0} | instant != 0 & EX {0})", parts[0]),
            Formula::Next(_) => {
                format!(
                    "(instant = 0 & (EX {0}) | instant != 0 & EX (instant != 0 & {0} | instant = 0 & EX {0}))",
                    parts[0]
                )
            }
        }
    }
}

impl Display for Smv<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.declarations(out)?;
        writeln!(out, "ASSIGN")?;
        self.assignments(out)?;
        writeln!(out, "\n-- If this fails, some place needs a wider range and the other answers do not count.")?;
        writeln!(out, "CTLSPEC NAME counts_fit := AG !overflow;")?;
        for (at, Specification { check, remark, formula }) in self.specifications.iter().enumerate() {
            writeln!(out, "\n-- {}", comment(format!("{check} {remark}").trim_end()))?;
            writeln!(out, "CTLSPEC NAME rule{at} := {};", self.formula(formula))?;
        }
        Ok(())
    }
}

/// NuSMV reads only ASCII, and `/--` would open a comment of several lines.
fn comment(text: &str) -> String {
    Plain(text).to_string().replace("--", "-").replace(|letter: char| !letter.is_ascii(), "?")
}

fn truth(value: bool) -> String {
    value.to_string().to_uppercase()
}

fn occupied(places: &[PlaceId]) -> String {
    any(places.iter().map(|place| format!("p{} > 0", place.index())))
}

fn all(parts: impl IntoIterator<Item = String>) -> String {
    junction(parts, " & ", true)
}

fn any(parts: impl IntoIterator<Item = String>) -> String {
    junction(parts, " | ", false)
}

fn junction(parts: impl IntoIterator<Item = String>, operator: &str, if_empty: bool) -> String {
    let joined = parts.into_iter().join(operator);
    if joined.is_empty() { truth(if_empty) } else { format!("({joined})") }
}
