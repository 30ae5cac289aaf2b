//! Whether a duty that is met is met in time.
//!
//! CTL cannot count hours, so this walks the timed runs themselves (`search`), with the times that the model states
//! (`timings`) and an eye on the duty (`monitor`). A run that is late by the waits that are certain is a violation.
//! One that is late only if all that may take time does so needs review.

mod monitor;
mod search;
mod timings;

use itertools::Itertools;

pub use self::timings::Timings;

use self::monitor::Monitor;
use self::search::{Lateness, Search};
use self::timings::Timing;
use super::evidence;
use super::explain::{self, Story};
use super::instance::{Instance, Reading};
use super::template::Watch;
use super::verdict::Ruling;
use crate::ctl::{Formula, Limit, Limits};
use crate::finding::{Finding, Verdict};
use crate::locale::time_span;
use crate::machine::StepId;
use crate::rules::{Deadline, Period};

#[derive(Default)]
pub struct Timed {
    /// Absent if every run is in time.
    pub ruling: Option<Ruling>,
    /// Whether the model states any time between the trigger and the act.
    pub is_shown: bool,
}

pub fn check(instance: &Instance<'_>, watch: &Watch<'_>, reading: &Reading, limits: Limits) -> Result<Timed, Limit> {
    let subject = instance.subject;
    if subject.timings().is_empty() {
        return Ok(Timed::default());
    }
    let mut is_shown = false;
    let mut search = |harsh_matches, harsh_times, flows| {
        let monitor = Monitor::new(instance, watch, &Reading { harsh: harsh_matches, ..reading.clone() });
        let mut search = Search::new(subject, &monitor, harsh_times, flows);
        let late = search.run(limits);
        is_shown |= search.is_shown;
        late
    };
    let is_one_document = subject.excluded_under(Some(true)) == subject.excluded_under(Some(false));
    let assumed = search(false, false, Some(true))?;
    let ruling = match assumed {
        Some(late) if is_one_document || search(false, false, Some(false))?.is_some() => {
            let slowest = Some(slowest(instance, watch, reading, late.seconds, limits));
            Some((Verdict::Violation, Finding { slowest, ..finding(instance, watch, &late) }))
        }
        _ => {
            // The fewer things a late run leaves open, the better its questions.
            let mut possible = assumed;
            for (harsh_matches, harsh_times) in [(false, true), (true, false), (true, true)] {
                if possible.is_none() {
                    possible = search(harsh_matches, harsh_times, None)?;
                }
            }
            possible.map(|late| (Verdict::NeedsReview, open_finding(instance, watch, reading, &late)))
        }
    };
    Ok(Timed { ruling: ruling.map(|(verdict, finding)| (verdict, Some(finding))), is_shown })
}

/// The first late run that is found need not be the slowest, so the deadline is moved out for as long as one misses it.
fn slowest(instance: &Instance<'_>, watch: &Watch<'_>, reading: &Reading, first: u64, limits: Limits) -> u64 {
    const MOST_ROUNDS: usize = 20;
    let slower = |&seconds: &u64| {
        let deadline = Deadline { period: Period { seconds, text: String::new() }, extension: None };
        let watch = Watch { deadline: &deadline, ..watch.clone() };
        let monitor = Monitor::new(instance, &watch, &Reading { harsh: false, ..reading.clone() });
        let late = Search::new(instance.subject, &monitor, false, Some(true)).run(limits).ok()??;
        Some(late.seconds).filter(|&later| later > seconds)
    };
    std::iter::successors(Some(first), slower).take(MOST_ROUNDS).last().unwrap_or(first)
}

/// The steps that take time between the trigger and the act, each with the length of the run up to it.
fn waits<'a>(instance: &'a Instance<'_>, late: &'a Lateness) -> impl Iterator<Item = (usize, StepId, &'a Timing)> {
    let machine = instance.subject.machine;
    (late.triggered..late.met).filter_map(move |at| {
        let step = machine[late.moves[at]].origin.filter(|_| machine[late.moves[at]].phase.finishes())?;
        Some((at + 1, step, instance.subject.timings().get(step)?))
    })
}

fn finding(instance: &Instance<'_>, watch: &Watch<'_>, late: &Lateness) -> Finding {
    let (machine, speaker) = (instance.subject.machine, instance.speaker());
    let mut story = Story::new(instance, late.moves.clone(), (!watch.from_start).then_some(late.triggered));
    for (length, _, timing) in waits(instance, late) {
        let note = match timing {
            Timing::Timer(Some(seconds)) | Timing::Wait(seconds) => tr!("takes {time}", time = in_words(*seconds)),
            Timing::PerhapsWait(seconds, _) | Timing::AtMost(seconds) => {
                tr!("may take {time}", time = in_words(*seconds))
            }
            Timing::Timer(None) => tr!("may take any time"),
        };
        story.trace.note(length, &note);
    }
    story.trace.note(late.met, &tr!("comes too late"));

    let acts = Formula::all(instance.rule.norm().map(|norm| norm.acts.clone()));
    let (period, remark) = match &watch.deadline.extension {
        Some((longer, _)) if late.is_extended => (longer, tr!(" even with the extension")),
        Some((longer, notice)) => (
            &watch.deadline.period,
            tr!(" (or {longer}, if by then {notice})", longer, notice = speaker.condition(notice)),
        ),
        None => (&watch.deadline.period, String::new()),
    };
    let is_counted = late.seconds > period.seconds && waits(instance, late).all(|wait| *wait.2 != Timing::Timer(None));
    let taken = if is_counted { in_words(late.seconds) } else { tr!("longer") };
    let (opening, demanded) = (story.opening(), speaker.briefly(&acts));
    let message = tr!(
        "{opening}, the rule requires within {period}{remark} that {demanded}. A run can take {taken}.",
        opening,
        period,
        remark,
        demanded,
        taken
    );
    let last = late.met.checked_sub(1).and_then(|at| machine[late.moves[at]].origin);
    let culprit = story.trigger().or(last);
    story.told(message, culprit, evidence::of_steps(instance, &acts, |step| Some(step) == last))
}

fn open_finding(instance: &Instance<'_>, watch: &Watch<'_>, reading: &Reading, late: &Lateness) -> Finding {
    let (subject, machine) = (instance.subject, instance.subject.machine);
    let (mut questions, mut remarks) = (Vec::new(), Vec::new());
    for (_, step, timing) in waits(instance, late) {
        let name = machine[step].name();
        match timing {
            Timing::PerhapsWait(_, doubt) => questions.push(doubt.clone()),
            Timing::AtMost(_) => remarks.push(tr!("{name} gives only an upper bound.", name)),
            Timing::Timer(None) => remarks.push(tr!("The timer {name} states no duration.", name)),
            Timing::Timer(_) | Timing::Wait(_) => {}
        }
    }
    let repeated = waits(instance, late).map(|(_, step, _)| step).duplicates();
    remarks.extend(
        repeated
            .map(|step| tr!("{step} is in a loop that can repeat any number of times.", step = machine[step].name())),
    );

    let on_run = |step: StepId| subject.moves_of(step).iter().any(|id| late.moves.contains(id));
    let passed =
        instance.occurrences.iter().flatten().filter(|one| on_run(one.step)).flat_map(|one| &one.doubts).collect_vec();
    let relief = Formula::any([&watch.met, &watch.extended].into_iter().chain(&watch.remedied).cloned());
    let is_of_step = |doubt: &_| instance.occurrences.iter().flatten().any(|one| one.doubts.contains(doubt));
    let doubts = instance.doubts(&watch.live.clone().and(!relief), reading).concat();
    questions.extend(doubts.into_iter().filter(|doubt| passed.contains(&doubt) || !is_of_step(doubt)));
    let open = subject
        .readings
        .iter()
        .filter(|(id, doubt, _)| late.moves.contains(id) && subject.answers.answer(doubt).is_none());
    questions.extend(open.map(|(_, doubt, _)| (*doubt).clone()));
    if questions.is_empty() && remarks.is_empty() {
        remarks.push(tr!("The model does not say how long an activity under a timer takes."));
    }
    explain::as_possible(finding(instance, watch, late), questions, remarks)
}

fn in_words(seconds: u64) -> String {
    const UNITS: [(u64, &str); 6] =
        [(31_557_600, "year"), (2_629_800, "month"), (86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")];
    const FEW: u64 = 100;
    let exact =
        UNITS.iter().find(|(unit, _)| seconds.is_multiple_of(*unit) && (seconds / unit < FEW || *unit >= 86_400));
    let rough = || UNITS[2..].iter().find(|(unit, _)| seconds >= *unit);
    let &(unit, name) = exact.filter(|_| seconds > 0).or_else(rough).unwrap_or(&UNITS[5]);
    let time = time_span(seconds / unit, name);
    if seconds.is_multiple_of(unit) { time } else { tr!("over {time}", time) }
}
