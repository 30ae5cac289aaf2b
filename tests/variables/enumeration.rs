//! The anomalies of seeded random models equal those of plain enumeration, and every trace is a run that shows its fault.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use abide::bpmn;
use abide::finding::Verdict;
use abide::machine::{Callees, Machine, Marking, MoveId, from_bpmn};
use fastrand::Rng;
use itertools::Itertools;

use crate::{Project, check, findings, notation};

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Write,
    Remove,
}

/// A model in which each task makes one access to one of two variables.
struct Generator {
    random: Rng,
    lines: Vec<String>,
    accesses: BTreeMap<String, (Access, &'static str)>,
    count: usize,
}

impl Generator {
    fn model(seed: u64) -> Self {
        let lines = vec!["start: c:asyncBefore=\"true\" | <timerEventDefinition/>".to_owned()];
        let mut generator = Self { random: Rng::with_seed(seed), lines, accesses: BTreeMap::new(), count: 0 };
        let last = generator.block("", "start", 3);
        generator.lines.push(format!("{last} > end"));
        generator
    }

    fn node(&mut self, scope: &str, kind: &str) -> String {
        self.count += 1;
        format!("{scope}{kind}{}", self.count)
    }

    fn after(&mut self, scope: &str, kind: &str, before: &[&str]) -> String {
        let id = self.node(scope, kind);
        self.lines.extend(before.iter().unique().map(|before| format!("{before} > {id}")));
        id
    }

    /// Adds a block after a node, and returns the block's last node.
    fn block(&mut self, scope: &str, before: &str, depth: usize) -> String {
        match if depth == 0 { 0 } else { self.random.usize(..9) } {
            0 => self.task(scope, before),
            1..=3 => {
                let middle = self.block(scope, before, depth - 1);
                self.block(scope, &middle, depth - 1)
            }
            kind @ 4..=6 => {
                let kind = ["xor", "and", "or"][kind - 4];
                let split = self.after(scope, kind, &[before]);
                let ends = [(); 2].map(|()| self.block(scope, &split, depth - 1));
                self.after(scope, kind, &[&ends[0], &ends[1]])
            }
            7 => {
                let entry = self.after(scope, "xor", &[before]);
                let body = self.block(scope, &entry, depth - 1);
                let exit = self.after(scope, "xor", &[&body]);
                self.lines.push(format!("{exit} > {entry}"));
                exit
            }
            _ => {
                let (sub, timer) = (self.after(scope, "sub", &[before]), self.node(scope, "on"));
                let last = self.block(&format!("{sub}."), &format!("{sub}.start"), depth - 1);
                self.lines
                    .push(format!("{last} > {sub}.end\n{timer}: attachedToRef=\"{sub}\" | <timerEventDefinition/>"));
                let handled = self.task(scope, &timer);
                self.after(scope, "xor", &[&sub, &handled])
            }
        }
    }

    fn task(&mut self, scope: &str, before: &str) -> String {
        let (id, variable) = (self.after(scope, "T", &[before]), ["x", "y"][self.random.usize(..2)]);
        let (access, expression) = match self.random.usize(..7) {
            0..3 => (Access::Read, variable.to_owned()),
            3..6 => (Access::Write, format!("execution.setVariable('{variable}', 1)")),
            _ => (Access::Remove, format!("execution.removeVariable('{variable}')")),
        };
        self.lines.push(format!("{id}: c:expression=\"${{{expression}}}\""));
        self.accesses.insert(id.clone(), (access, variable));
        id
    }
}

/// What all runs show, with tasks by their ids.
#[derive(Default)]
struct Facts<'m> {
    /// A task, and whether its variable was set.
    met: BTreeSet<(&'m str, bool)>,
    used: BTreeSet<&'m str>,
    lost: BTreeSet<&'m str>,
    raced: BTreeSet<&'m str>,
}

fn enumerate<'m>(machine: &'m Machine, model: &'m Generator) -> Facts<'m> {
    let task = |id: MoveId| model.accesses.get_key_value(&machine[machine[id].origin?].element);
    let after = |marking: &Marking, id: MoveId| {
        let mut next = marking.clone();
        next.fire(machine, &machine[id]);
        next
    };
    let mut facts = Facts::default();
    let (mut pending, mut seen) = (vec![(Marking::initial(machine), BTreeMap::<&str, &str>::new())], HashSet::new());
    while let Some((marking, writers)) = pending.pop() {
        if !seen.insert((marking.clone(), writers.clone())) {
            continue;
        }
        let enabled = machine.move_ids().filter(|&id| marking.enables(machine, &machine[id])).collect_vec();
        for ((one, a), (other, b)) in enabled.iter().filter_map(|&id| task(id)).tuple_combinations() {
            if one != other && a.1 == b.1 && (a.0, b.0) != (Access::Read, Access::Read) {
                facts.raced.insert(a.1);
            }
        }
        for id in enabled {
            let mut writers = writers.clone();
            if let Some((task, &(access, variable))) = task(id) {
                facts.met.insert((task, writers.contains_key(variable)));
                match access {
                    Access::Read => facts.used.extend(writers.get(variable)),
                    Access::Write => facts.lost.extend(writers.insert(variable, task)),
                    Access::Remove => facts.lost.extend(writers.remove(variable)),
                }
            }
            pending.push((after(&marking, id), writers));
        }
    }
    facts
}

fn expected(facts: &Facts<'_>, model: &Generator) -> BTreeSet<String> {
    let anomalies = model.accesses.iter().filter_map(|(task, (access, _))| {
        let [unset, set] = [false, true].map(|is_set| facts.met.contains(&(task, is_set)));
        let check = match access {
            Access::Read if unset && set => "maybe-unset",
            Access::Read if unset => "never-set",
            Access::Remove if unset && !set => "removed-while-unset",
            Access::Write if !facts.used.contains(&**task) && !facts.lost.contains(&**task) => "never-read",
            Access::Write if !facts.used.contains(&**task) => "lost",
            _ => return None,
        };
        Some(format!("{check} {task}"))
    });
    anomalies.chain(facts.raced.iter().map(|variable| format!("race {variable}"))).collect()
}

/// Whether the machine has a run that starts exactly these steps in this order.
fn is_run(machine: &Machine, steps: &[&str]) -> bool {
    let (mut pending, mut seen) = (vec![(Marking::initial(machine), 0)], HashSet::new());
    while let Some((marking, done)) = pending.pop() {
        if done == steps.len() {
            return true;
        }
        for change in machine.moves.iter().filter(|change| marking.enables(machine, change)) {
            let started = change.origin.filter(|_| change.phase.starts()).map(|step| &*machine[step].element);
            if started.is_none_or(|step| step == steps[done]) {
                let mut next = (marking.clone(), done + usize::from(started.is_some()));
                next.0.fire(machine, change);
                pending.extend(seen.insert(next.clone()).then_some(next));
            }
        }
    }
    false
}

/// Parallel branches that touch no variable, so that the checker must slice.
fn padding() -> String {
    (0..12).map(|at| format!("\nstart > P{at} > endP{at}\nP{at}: c:expression=\"${{1}}\"")).join("")
}

/// The anomalies that are reported, those that enumeration finds, and the checks that are undecided.
fn examine(seed: u64, padding: &str) -> [BTreeSet<String>; 3] {
    let model = Generator::model(seed);
    let text = model.lines.join("\n");
    let machine_of =
        |xml: &str| from_bpmn(&bpmn::read("a.bpmn", xml.as_bytes()).unwrap().unwrap(), &Callees::default()).unwrap().0;
    let machine = machine_of(&notation::xml("a", &text));
    let report = check(&Project::from([("a.bpmn".into(), notation::xml("a", &(text.clone() + padding)))]));

    let (mut found, mut undecided) = (BTreeSet::new(), BTreeSet::new());
    for (verdict, check, finding) in findings(&report) {
        if verdict == Verdict::Unknown {
            undecided.insert(check.to_owned());
            continue;
        }
        let variable = finding.variable.as_deref().unwrap();
        found.insert(match check {
            "race" => format!("race {variable}"),
            "overwritten" | "removed-unread" => format!("lost {}", finding.elements.last().unwrap()),
            _ => format!("{check} {}", finding.element.as_deref().unwrap()),
        });
        let is_padding = |step: &&str| step.starts_with('P') || step.starts_with("endP");
        let steps = finding.trace.iter().map(|step| &*step.element).filter(|step| !is_padding(step)).collect_vec();
        assert!(is_run(&machine, &steps) && (check == "never-read" || !steps.is_empty()), "seed {seed}: {steps:?}");
        if check.contains("set") {
            let changes = steps.iter().rev().skip(1).filter_map(|&step| model.accesses.get(step));
            let last = changes.into_iter().find(|(access, name)| *name == variable && *access != Access::Read);
            assert!(last.is_none_or(|last| last.0 == Access::Remove), "seed {seed}: {steps:?}");
            assert_eq!(steps.last().copied(), finding.element.as_deref(), "seed {seed}");
        }
    }
    [found, expected(&enumerate(&machine, &model), &model), undecided]
}

fn seeds(usual: u64) -> Range<u64> {
    0..std::env::var("ABIDE_CASES").map_or(usual, |count| count.parse().unwrap())
}

fn compare_many(usual: u64, padding: &str) {
    let found = seeds(usual).flat_map(|seed| {
        let [found, expected, undecided] = examine(seed, padding);
        assert_eq!((&found, undecided.len()), (&expected, 0), "seed {seed}");
        found
    });
    let kinds: BTreeSet<_> = found.map(|anomaly| anomaly.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(kinds.len(), 6, "the models are too tame: {kinds:?}");
}

#[test]
fn the_whole_graph_agrees_with_enumeration() {
    compare_many(300, "");
}

#[test]
fn slices_agree_with_enumeration() {
    compare_many(60, &padding());
}

/// With a loop that piles up tokens, no slice is small.
#[test]
fn an_estimate_misses_no_fault_and_invents_none() {
    let (padding, mut undecided_models) = (padding() + "\nstart > Ploop > Ploop > P0\nPloop: c:expression=\"${1}\"", 0);
    for seed in seeds(60) {
        let [found, expected, undecided] = examine(seed, &padding);
        for missed in expected.difference(&found) {
            let check = missed.split(' ').next().unwrap();
            assert!(undecided.contains(check) || ["lost", "never-read"].contains(&check), "seed {seed}: {missed}");
        }
        // A run that the sample lacks can make a fault look milder than it is.
        let graver = |it: &str| it.replace("maybe-unset", "never-set").replace("never-read", "lost");
        for extra in found.difference(&expected) {
            assert!(expected.contains(&graver(extra)), "seed {seed}: {extra}");
        }
        undecided_models += u64::from(!undecided.is_empty());
    }
    assert!(undecided_models * 2 < seeds(60).end, "{undecided_models} models are undecided");
}

#[test]
fn many_parallel_readers_and_unseen_workers_are_decided() {
    let branch = |at| {
        format!(
            "and1 > R{at} > W{at} > and2\nR{at}: c:expression=\"${{x}}\"\nW{at}: c:type=\"external\" c:topic=\"t\"\n"
        )
    };
    let model = "start > xor1 > A > xor2 > and1\nxor1 > xor2\nand2 > B > end\nstart: | <timerEventDefinition/>
        A: c:expression=\"${1}\" c:resultVariable=\"x\"\nB: c:expression=\"${y}\"\n";
    let report = check(&Project::from([(
        "a.bpmn".into(),
        notation::xml("a", &(model.to_owned() + &(0..16).map(branch).join(""))),
    )]));
    let counts = findings(&report).into_iter().counts_by(|(verdict, check, _)| format!("{verdict} {check}"));
    assert_eq!(counts, [("warning maybe-unset".to_owned(), 16), ("manual never-set".to_owned(), 1)].into());
}

#[test]
fn an_estimate_finds_a_typo_and_a_race_among_many_writers() {
    let branch = |at| format!("and1 > W{at} > and2\nW{at}: c:expression=\"${{1}}\" c:resultVariable=\"total\"\n");
    let model = "start > and1\nand2 > B > end\nstart: | <timerEventDefinition/>\nB: c:expression=\"${total + totl}\"\n";
    let report = check(&Project::from([(
        "a.bpmn".into(),
        notation::xml("a", &(model.to_owned() + &(0..16).map(branch).join(""))),
    )]));
    let verdict = |check: &str| report.results.iter().find(|result| result.check == check).unwrap().verdict;
    let verdicts = ["variables/never-set", "variables/maybe-unset"].map(verdict);
    assert_eq!(verdicts, [Verdict::Violation, Verdict::Satisfied]);
    assert!(findings(&report).iter().any(|(verdict, check, _)| (*verdict, *check) == (Verdict::Warning, "race")));
}
