//! The time that a model states: its timers, and the durations in its steps.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::language::{self, Bound, Duration, Form, Frame, Link, Wording};
use crate::machine::{MoveId, Phase, PlaceKind, StepId, Wiring};
use crate::terms::{Answers, Doubt};

/// With these verbs, a duration is time that goes by.
const WAITING: [&str; 28] = [
    "sit on",
    "hold off",
    "wait",
    "await",
    "take",
    "last",
    "pass",
    "elapse",
    "go by",
    "spend",
    "pause",
    "sit",
    "delay",
    "postpone",
    "defer",
    "sleep",
    "lie",
    "leave",
    "shelve",
    "park",
    "ignore",
    "put aside",
    "set aside",
    "put off",
    "queue",
    "stall",
    "hold",
    "hold back",
];
/// Work that goes on "for three weeks" holds the flow up.
const WORKING: [&str; 12] = [
    "investigate",
    "look into",
    "work",
    "examine",
    "study",
    "analyse",
    "analyze",
    "discuss",
    "debate",
    "deliberate",
    "negotiate",
    "think",
];
/// With these, it is how long something is kept or valid, and the flow goes on at once.
const KEEPING: [&str; 17] = [
    "store", "keep", "retain", "save", "archive", "cache", "remember", "block", "lock", "suspend", "ban", "reserve",
    "book", "grant", "extend", "be", "have",
];
/// With these, the label of a timer gives no upper bound.
const OPEN_ENDED: [&str; 7] = ["at least", "more than", "longer than", "or more", "or longer", "minimum", "earliest"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Timing {
    /// Fires when it has been waited for this long. The model may not say how long.
    Timer(Option<u64>),
    /// The step is done only after this long.
    Wait(u64),
    /// The same, if the answer is yes.
    PerhapsWait(u64, Doubt),
    /// The step is done in at most this long.
    AtMost(u64),
}

pub struct Timings {
    steps: FxHashMap<StepId, Timing>,
    /// For each timer that watches over an activity, the moves of that activity. It may last until the timer is due.
    pub overseen: Vec<(StepId, FxHashSet<MoveId>)>,
}

impl Timings {
    pub fn of(wiring: &Wiring<'_>, answers: &Answers) -> Self {
        let machine = wiring.machine;
        let stated = machine.steps.iter().enumerate().filter_map(|(at, step)| {
            let timing = match stated(&step.wording)? {
                Timing::PerhapsWait(seconds, doubt) => match answers.answer(&doubt) {
                    Some(waits) => waits.then_some(Timing::Wait(seconds))?,
                    None => Timing::PerhapsWait(seconds, doubt),
                },
                timing => timing,
            };
            Some((StepId::new(at), timing))
        });
        let timers =
            machine.timers.iter().map(|(step, time)| (*step, Timing::Timer(wait(time, &machine[*step].label))));
        let steps: FxHashMap<_, _> = stated.chain(timers).collect();
        let mut moves = machine.move_ids().filter_map(|id| Some((machine[id].origin?, id))).into_group_map();
        let overseen = machine.timers.iter().map(|&(timer, _)| {
            let inside = moves.remove(&timer).into_iter().flatten().flat_map(|id| overseen_by(wiring, id));
            (timer, inside.collect::<FxHashSet<_>>())
        });
        // An activity that states its own time takes that.
        let is_untimed = |id: &MoveId| machine[*id].origin.is_none_or(|step| !steps.contains_key(&step));
        let overseen = overseen.filter(|(_, moves)| !moves.is_empty() && moves.iter().all(is_untimed)).collect();
        Self { steps, overseen }
    }

    pub fn get(&self, step: StepId) -> Option<&Timing> {
        self.steps.get(&step)
    }

    /// In no order.
    pub fn steps(&self) -> impl Iterator<Item = StepId> {
        self.steps.keys().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }
}

/// How long a timer waits, by its time or else by its label. A date or a lower bound does not tell.
fn wait(time: &str, label: &str) -> Option<u64> {
    let is_date = |part: &str| {
        part.split_once('-').is_some_and(|(year, _)| year.len() == 4 && year.bytes().all(|it| it.is_ascii_digit()))
    };
    if time.split(['/', '"', ' ']).any(is_date) {
        return None;
    }
    let parts = Duration::from_iso(time).or_else(|| {
        let (label, parts) = (label.to_lowercase(), language::durations(label));
        let is_open = OPEN_ENDED.iter().any(|words| label.contains(words));
        (!is_open && parts.iter().all(|part| part.bound != Bound::Before)).then_some(parts)
    })?;
    parts.into_iter().map(Duration::seconds).sum1()
}

/// The finish that would stop a timer, and the moves inside what it interrupts or watches.
fn overseen_by(wiring: &Wiring<'_>, timer: MoveId) -> Vec<MoveId> {
    let machine = wiring.machine;
    let stoppers = machine[timer].takes.iter().flat_map(|&place| {
        wiring.consumers(place).iter().chain(wiring.zones(place).iter().flat_map(|&zone| wiring.clearers(zone)))
    });
    let mut zones = machine[timer].clears.clone();
    machine[timer].guard.for_each_zone(&mut |zone| zones.push(zone));
    let places = zones.into_iter().flat_map(|zone| &machine[zone].places);
    let inside = places.filter(|&&place| matches!(machine[place].kind, PlaceKind::Flow | PlaceKind::Running));
    let finishes = stoppers.filter(|&&id| machine[id].phase == Phase::Finish);
    finishes.chain(inside.flat_map(|&place| wiring.consumers(place))).copied().filter(|&id| id != timer).collect()
}

fn stated(wording: &Wording) -> Option<Timing> {
    let question = if let Form::Answer { question } = &wording.form { question.as_str() } else { "" };
    let text = format!("{question} {}", wording.text).to_lowercase();
    let is_timeless = matches!(wording.form, Form::State | Form::Caption | Form::Unread);
    let all = if is_timeless { Vec::new() } else { language::durations(&text) };
    if all.is_empty() {
        return None;
    }
    let reading = language::read(wording);
    let is_part_of_it = |clause: &&language::Subordinate| match clause.link {
        // "restores the tapes, which takes ten weeks"
        Link::Background => clause.frame.verb == "take",
        link => matches!(link, Link::Earlier | Link::Means | Link::Condition),
    };
    let beside = reading.subordinate.iter().filter(is_part_of_it).map(|clause| &clause.frame);
    // "lets it sit for ten weeks"
    let allowed =
        reading.frames.iter().filter(|frame| ["let", "leave"].contains(&&*frame.verb)).flat_map(|it| &it.complement);
    let frames =
        reading.frames.iter().chain(&reading.states).chain(&reading.named).chain(beside).chain(allowed).collect_vec();
    let words = text.split(|letter: char| !letter.is_alphanumeric()).collect_vec();
    let says = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    let is_branch = matches!(wording.form, Form::Condition | Form::Answer { .. });

    let timing = |duration: Duration, frame: Option<&Frame>| {
        let (seconds, verb) = (duration.seconds(), frame.map_or("", |frame| frame.verb.as_str()));
        let is_missed =
            frame.is_some_and(|frame| frame.negated) || (is_branch && says(&["no", "not", "nobody", "nothing"]));
        let asked = || {
            Timing::PerhapsWait(
                seconds,
                Doubt::new(|| {
                    tr!("In '{step}', does the flow wait that long?", step = wording.text.trim_end_matches('.'))
                }),
            )
        };
        match duration.bound {
            Bound::Within if is_missed => is_branch.then_some(Timing::Wait(seconds)),
            Bound::Within => Some(Timing::AtMost(seconds)),
            Bound::After | Bound::For if WAITING.contains(&verb) => Some(Timing::Wait(seconds)),
            Bound::After if says(&["after", "afterwards", "later", "next", "following"]) => Some(Timing::Wait(seconds)),
            Bound::After if text.contains("on day ") => Some(Timing::Wait(seconds)),
            Bound::For if is_missed || WORKING.contains(&verb) => Some(Timing::Wait(seconds)),
            Bound::After if is_missed && is_branch => Some(Timing::Wait(seconds)),
            Bound::For if says(&["for"]) && !KEEPING.contains(&verb) => Some(asked()),
            Bound::Vaguely => Some(asked()),
            Bound::Every => Some(Timing::AtMost(seconds)),
            Bound::After | Bound::For | Bound::Before => None,
        }
    };
    let own = frames.iter().flat_map(|&frame| frame.durations.iter().filter_map(move |&it| timing(it, Some(frame))));
    // The parse of "waits ten days for the reply to come" may put the duration in the inner clause.
    // In "ten days go by", the duration is the subject.
    let waits = |frame: &&Frame| ["wait", "elapse", "go by"].contains(&&*frame.verb) && frame.durations.is_empty();
    let waiting = frames.iter().copied().find(waits);
    let is_loose = frames.is_empty() || waiting.is_some() || says(&["later"]);
    let loose = all.into_iter().filter(|_| is_loose).filter_map(|duration| timing(duration, waiting));
    own.chain(loose).max_by_key(|timing| match timing {
        Timing::Wait(seconds) => (2, *seconds),
        Timing::PerhapsWait(seconds, _) => (1, *seconds),
        Timing::AtMost(seconds) => (0, *seconds),
        Timing::Timer(_) => (0, 0),
    })
}
