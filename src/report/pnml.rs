//! A machine as a place/transition net in PNML.
//!
//! Such a net cannot test for emptiness. But if some places never hold more than n tokens, a further place can hold
//! the rest of n, and they are empty exactly when it is full. Any other guard, and any clearing, is refused.

use std::collections::BTreeMap;
use std::fmt::Write;

use itertools::Itertools;
use quick_xml::escape::escape;
use rustc_hash::FxHashSet;

use crate::diagnostic::Diagnostic;
use crate::machine::{Guard, Machine, Marking, Move, Phase, PlaceId, ZoneId};

/// How many states may be listed in order to find those bounds.
const MOST_STATES: usize = 50_000;
const MOST_TOKENS_ON_A_PLACE: usize = 64;
const MOST_NAMES: usize = 5;

const HELP: &str = "use `--format smv`, which covers every model";

/// The net has the same runs as the machine. It does not tell which moves are optional.
pub fn pnml(machine: &Machine) -> Result<String, Diagnostic> {
    let moves = machine.moves.iter().filter(|it| it.reading.as_ref().is_none_or(|&(_, answer)| answer)).collect_vec();
    let (tests, beyond): (Vec<_>, Vec<_>) = moves.iter().map(|&it| emptiness_tests(it).ok_or(it)).partition_result();
    if !beyond.is_empty() {
        return Err(refusal(machine, &beyond, "cancelling, or testing for tokens without taking them"));
    }
    let bounds = bounds(machine, &moves, tests.iter().flatten().copied()).ok_or_else(|| {
        let testing = moves.iter().copied().filter(|it| it.guard != Guard::Always).collect_vec();
        refusal(machine, &testing, "waiting for tokens to be gone, in a model with so many states")
    })?;

    let mut net = Net::default();
    for (at, place) in machine.places.iter().enumerate() {
        net.place(&format!("p{at}"), &place.element, place.initial as usize);
    }
    let initial = Marking::initial(machine);
    for (&zone, &bound) in &bounds {
        let room = bound - count_in(machine, zone, initial.tokens());
        net.place(&format!("z{}", zone.index()), &format!("room in zone {}", zone.index()), room);
    }
    for (at, (change, tested)) in moves.iter().zip(&tests).enumerate() {
        let transition = format!("t{at}");
        net.transition(&transition, &name(machine, change));
        change.takes.iter().for_each(|place| net.arc(&format!("p{}", place.index()), &transition, 1));
        change.gives.iter().for_each(|place| net.arc(&transition, &format!("p{}", place.index()), 1));
        for (&zone, &bound) in &bounds {
            let [taken, given] = [&change.takes, &change.gives].map(|places| count_in(machine, zone, places));
            let needed = given.saturating_sub(taken).max(if tested.contains(&zone) { bound } else { 0 });
            net.arc(&format!("z{}", zone.index()), &transition, needed);
            net.arc(&transition, &format!("z{}", zone.index()), needed + taken - given);
        }
    }
    Ok(net.finish())
}

/// The zones that a move needs empty, if it asks nothing else that a transition cannot do.
fn emptiness_tests(change: &Move) -> Option<Vec<ZoneId>> {
    fn zones(guard: &Guard) -> Option<Vec<ZoneId>> {
        match guard {
            Guard::Always => Some(Vec::new()),
            Guard::Not(inner) => {
                if let Guard::Occupied(zone) = **inner {
                    Some(vec![zone])
                } else {
                    None
                }
            }
            Guard::All(parts) => Some(parts.iter().map(zones).collect::<Option<Vec<_>>>()?.concat()),
            Guard::Occupied(_) | Guard::Any(_) => None,
        }
    }
    zones(&change.guard).filter(|_| change.clears.is_empty())
}

/// The most tokens that each zone ever holds. `None` if there are too many states to tell.
fn bounds(machine: &Machine, moves: &[&Move], zones: impl Iterator<Item = ZoneId>) -> Option<BTreeMap<ZoneId, usize>> {
    let mut bounds: BTreeMap<_, _> = zones.map(|zone| (zone, 0)).collect();
    let (mut pending, mut seen) = (vec![Marking::initial(machine)], FxHashSet::default());
    while let Some(state) = pending.pop().filter(|_| !bounds.is_empty()) {
        let is_crowded = state.tokens().iter().any(|&place| state.count(place) > MOST_TOKENS_ON_A_PLACE);
        if seen.len() > MOST_STATES || is_crowded {
            return None;
        }
        bounds.iter_mut().for_each(|(&zone, bound)| *bound = count_in(machine, zone, state.tokens()).max(*bound));
        for change in moves.iter().filter(|change| state.enables(machine, change)) {
            let mut next = state.clone();
            next.fire(machine, change);
            if seen.insert(next.clone()) {
                pending.push(next);
            }
        }
    }
    Some(bounds)
}

fn count_in(machine: &Machine, zone: ZoneId, tokens: &[PlaceId]) -> usize {
    tokens.iter().filter(|place| machine[zone].places.contains(place)).count()
}

fn name(machine: &Machine, change: &Move) -> String {
    let Some(step) = change.origin.map(|step| &machine[step]) else { return String::new() };
    let title = if step.label.is_empty() { &step.element } else { &step.label };
    match change.phase {
        Phase::Whole => title.clone(),
        Phase::Start => format!("{title} (start)"),
        Phase::Finish => format!("{title} (finish)"),
    }
}

fn refusal(machine: &Machine, moves: &[&Move], what: &str) -> Diagnostic {
    // Bookkeeping has no step of its own, but works on the places of one.
    let step_of = |change: &&Move| {
        let owner = |place: &PlaceId| machine.steps.iter().find(|step| step.element == machine[*place].element);
        change.origin.map(|step| &machine[step]).or_else(|| change.gives.iter().chain(&change.takes).find_map(owner))
    };
    let steps = moves.iter().filter_map(step_of).unique_by(|step| &step.element).take(MOST_NAMES + 1).collect_vec();
    let titles = steps.iter().map(|step| if step.label.is_empty() { &step.element } else { &step.label });
    let mut message = format!("a Petri net cannot express {what}");
    if !steps.is_empty() {
        let more = if steps.len() > MOST_NAMES { " and more" } else { "" };
        message += &format!(", as at {}{more}", titles.take(MOST_NAMES).map(|title| format!("\"{title}\"")).join(", "));
    }
    Diagnostic { location: steps.first().map(|step| step.location.clone()), ..Diagnostic::new(message) }.with_help(HELP)
}

/// The text of a page, with its arcs after its nodes.
#[derive(Default)]
struct Net {
    nodes: String,
    arcs: String,
}

impl Net {
    fn place(&mut self, id: &str, name: &str, tokens: usize) {
        let marking = if tokens > 0 { label("initialMarking", &tokens.to_string()) } else { String::new() };
        _ = writeln!(self.nodes, "      <place id=\"{id}\">{}{marking}</place>", label("name", name));
    }

    fn transition(&mut self, id: &str, name: &str) {
        _ = writeln!(self.nodes, "      <transition id=\"{id}\">{}</transition>", label("name", name));
    }

    fn arc(&mut self, source: &str, target: &str, weight: usize) {
        if weight > 0 {
            let inscription = if weight > 1 { label("inscription", &weight.to_string()) } else { String::new() };
            let ends = format!("source=\"{source}\" target=\"{target}\"");
            _ = writeln!(self.arcs, "      <arc id=\"{source}-{target}\" {ends}>{inscription}</arc>");
        }
    }

    fn finish(self) -> String {
        let Self { nodes, arcs } = self;
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml">
  <net id="net" type="http://www.pnml.org/version-2009/grammar/ptnet">
    <page id="page">
{nodes}{arcs}    </page>
  </net>
</pnml>
"#
        )
    }
}

/// Empty for no text. Control characters cannot be written in XML 1.0.
fn label(tag: &str, text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if text.is_empty() { text } else { format!("<{tag}><text>{}</text></{tag}>", escape(text)) }
}
