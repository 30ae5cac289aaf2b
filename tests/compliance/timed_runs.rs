//! Deadlines on random diagrams, against plain enumeration of their timed runs.
//!
//! The enumeration shares nothing with the checker: it rewrites a term, one step or one day at a time.

use std::collections::HashSet;

use abide::finding::Verdict;
use fastrand::Rng;

use crate::harness::{analysis, first, report};

const DEADLINE: u32 = 3;
const EXTENDED: u32 = 5;

/// What a process still has to do. Times are in days.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Term {
    Done,
    Task(char),
    Timer(u32),
    Then(Box<[Term; 2]>),
    Both(Box<[Term; 2]>),
    Either(Box<[Term; 2]>),
    /// An event-based gateway with two timers, and what follows each.
    Race([u32; 2], Box<[Term; 2]>),
    /// A subprocess, and what follows if its timer interrupts it.
    Limited(u32, Box<[Term; 2]>),
}

use Term::{Both, Done, Either, Limited, Race, Task, Then, Timer};

fn random(rng: &mut Rng, depth: u32) -> Term {
    let days = [rng.u32(1..5), rng.u32(1..5)];
    let kind = if depth == 0 { rng.u32(..2) } else { rng.u32(1..9) };
    let mut parts = || Box::new([(); 2].map(|()| random(rng, depth - 1)));
    match kind {
        0 => Timer(days[0]),
        1 => Task(['S', 'S', 'A', 'B', 'C'][rng.usize(..5)]),
        2..=4 => Then(parts()),
        5 => Both(parts()),
        6 => Either(parts()),
        7 => Race(days, parts()),
        _ => {
            // A subprocess that states no time of its own might last until its timer.
            let [inside, fallback] = *parts();
            Limited(days[0] + 1, [Then([inside, Timer(days[1])].into()), fallback].into())
        }
    }
}

impl Term {
    /// What it can do without time passing: the task performed, if any, and the rest.
    fn steps(&self) -> Vec<(Option<char>, Self)> {
        let within = |parts: &[Self; 2], side: usize, whole: &dyn Fn(Box<[Self; 2]>) -> Self| -> Vec<_> {
            let rebuilt = |(task, rest)| {
                let mut parts = parts.clone();
                parts[side] = rest;
                (task, whole(parts.into()))
            };
            parts[side].steps().into_iter().map(rebuilt).collect()
        };
        match self {
            Task(name) => vec![(Some(*name), Done)],
            Timer(0) => vec![(None, Done)],
            Done | Timer(_) => Vec::new(),
            Then(parts) | Both(parts) if parts[0] == Done => vec![(None, parts[1].clone())],
            Then(parts) => within(parts, 0, &Then),
            Both(parts) => [0, 1].map(|side| within(parts, side, &Both)).concat(),
            Either(parts) => parts.iter().map(|part| (None, part.clone())).collect(),
            Race(days, parts) => (0..2).filter(|&at| days[at] == 0).map(|at| (None, parts[at].clone())).collect(),
            Limited(days, parts) => {
                let mut steps = within(parts, 0, &|parts| Limited(*days, parts));
                steps.extend((parts[0] == Done).then_some((None, Done)));
                steps.extend((*days == 0).then(|| (None, parts[1].clone())));
                steps
            }
        }
    }

    /// Only for a term that has no steps.
    fn pass_a_day(&mut self) {
        match self {
            Done | Task(_) | Either(_) => {}
            Timer(days) => *days -= 1,
            Then(parts) => parts[0].pass_a_day(),
            Both(parts) => parts.iter_mut().for_each(Self::pass_a_day),
            Race(days, _) => *days = days.map(|left| left - 1),
            Limited(days, parts) => {
                *days -= 1;
                parts[0].pass_a_day();
            }
        }
    }
}

/// Whether some `S` can go without an `A` for too long. With `is_extensible`, a `B` in time gives more.
fn can_be_late(process: &Term, is_extensible: bool) -> bool {
    // Beside the term, the days since the one `S` that this run follows, and the days that it is allowed.
    let (mut pending, mut seen) = (vec![(process.clone(), None::<(u32, u32)>)], HashSet::new());
    while let Some((mut term, duty)) = pending.pop() {
        if duty.is_some_and(|(days, allowed)| days > allowed) {
            return true;
        }
        if term == Done || !seen.insert((term.clone(), duty)) {
            continue;
        }
        let steps = term.steps();
        if steps.is_empty() {
            term.pass_a_day();
            pending.push((term, duty.map(|(days, allowed)| (days + 1, allowed))));
        }
        for (task, rest) in steps {
            match (task, duty) {
                (Some('S'), None) => pending.extend([(rest.clone(), Some((0, DEADLINE))), (rest, None)]),
                (Some('A'), Some(_)) => {}
                (Some('B'), Some((days, _))) if is_extensible => pending.push((rest, Some((days, EXTENDED)))),
                _ => pending.push((rest, duty)),
            }
        }
    }
    false
}

/// A term in the form of `notation`.
#[derive(Default)]
struct Drawing {
    text: String,
    nodes: usize,
}

impl Drawing {
    fn node(&mut self, after: Option<&str>, kind: &str, settings: &str) -> String {
        self.nodes += 1;
        let (id, arrow) = (format!("{kind}{}", self.nodes), after.map(|from| format!("{from} > ")).unwrap_or_default());
        self.text += &format!(" {arrow}{id}{settings}");
        id
    }

    fn join(&mut self, kind: &str, [one, other]: [String; 2]) -> String {
        let join = self.node(Some(&one), kind, "");
        self.text += &format!(" {other} > {join}");
        join
    }

    fn process(&mut self, term: &Term) {
        let start = self.node(None, "start", "");
        let last = self.draw(&start, term);
        self.node(Some(&last), "end", "");
    }

    /// Returns the last node.
    fn draw(&mut self, after: &str, term: &Term) -> String {
        match term {
            Done => after.to_owned(),
            Task(name) => self.node(Some(after), "T", &format!("[name={name}]")),
            Timer(days) => self.node(Some(after), "catch", &format!("[timer=P{days}D]")),
            Then(parts) => parts.iter().fold(after.to_owned(), |last, part| self.draw(&last, part)),
            Both(parts) | Either(parts) => {
                let kind = if matches!(term, Both(_)) { "and" } else { "xor" };
                let split = self.node(Some(after), kind, "");
                let ends = parts.each_ref().map(|part| self.draw(&split, part));
                self.join(kind, ends)
            }
            Race(days, parts) => {
                let split = self.node(Some(after), "race", "");
                let ends = [0, 1].map(|at| self.draw(&split, &Then([Timer(days[at]), parts[at].clone()].into())));
                self.join("xor", ends)
            }
            Limited(days, parts) => {
                let host = self.node(Some(after), "sub", " {");
                self.process(&parts[0]);
                self.text += " }";
                let timer = self.node(None, "on", &format!("[host={host},timer=P{days}D]"));
                let fallback = self.draw(&timer, &parts[1]);
                self.join("xor", [host, fallback])
            }
        }
    }
}

#[test]
fn a_deadline_is_missed_exactly_where_some_timed_run_is_late() {
    let rule = format!("when @S must @A within {DEADLINE} days");
    let analyses = [analysis(&rule), analysis(&format!("{rule} extended to {EXTENDED} days by @B"))];
    let cases = std::env::var("ABIDE_CASES").map_or(200, |count| count.parse().unwrap());
    let mut late = 0;
    for seed in 0..cases {
        // The last task meets every duty in the end, so only time can break the rule.
        let process = Then([random(&mut Rng::with_seed(seed), 3), Task('A')].into());
        let mut drawing = Drawing::default();
        drawing.process(&process);
        let is_extensible = seed % 2 == 1;
        let verdict = first(report(&analyses[usize::from(is_extensible)], &drawing.text)).verdict;
        let is_late = can_be_late(&process, is_extensible);
        let expected = if is_late { &[Verdict::Violation][..] } else { &[Verdict::Satisfied, Verdict::NotTriggered] };
        assert!(expected.contains(&verdict), "seed {seed} is {verdict}, not {}:\n{}", expected[0], drawing.text);
        late += u64::from(is_late);
    }
    assert!((cases / 20..cases / 2).contains(&late), "{late} of {cases} models are late");
}
