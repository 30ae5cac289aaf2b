//! The token rules, judged by enumeration.

use std::collections::HashSet;

use abide::bpmn;
use abide::machine::{Callees, Machine, Outline, PlaceId, PlaceKind, from_bpmn};

use crate::cases::cases;
use crate::explorer::{StateSpace, Verdicts};
use crate::notation::{machine, shuffled_xml};
use crate::random::{any_model, sound_model};

const SOUND: Verdicts =
    Verdicts { safeness: true, option_to_complete: true, proper_completion: true, no_dead_activities: true };
const MOST_STATES: usize = 2_000;
const SEEDS: u64 = 300;

fn verdicts((machine, outline): &(Machine, Outline)) -> Option<Verdicts> {
    StateSpace::explore(machine, outline, MOST_STATES).map(|space| space.verdicts())
}

#[test]
fn each_case_has_its_verdicts() {
    let wrong = cases().filter_map(|case| {
        let found = verdicts(&machine(case.model));
        (found != Some(case.verdicts)).then(|| format!("{}: {}\n  {found:?}", case.rule, case.model))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn nested_sound_blocks_are_sound() {
    let mut decided = 0;
    for model in (0..SEEDS).map(sound_model) {
        if let Some(found) = verdicts(&machine(&model)) {
            assert_eq!(found, SOUND, "{model}");
            decided += 1;
        }
    }
    assert!(decided > SEEDS * 8 / 10, "only {decided} models were small enough");
}

#[test]
fn the_order_of_the_file_changes_no_verdict() {
    let mut seen = HashSet::new();
    for seed in 0..SEEDS {
        let model = any_model(seed);
        let shuffled = bpmn::read("model.bpmn", shuffled_xml(&model, seed).as_bytes()).unwrap().unwrap();
        let expected = verdicts(&machine(&model));
        assert_eq!(verdicts(&from_bpmn(&shuffled, &Callees::default()).unwrap()), expected, "{model}");
        seen.extend(expected);
    }
    assert!(seen.len() >= 5, "the faults are too much alike: {seen:?}");
}

#[test]
fn every_machine_is_well_formed() {
    for model in cases().map(|case| case.model.to_owned()).chain((0..SEEDS).map(any_model)) {
        let (machine, outline) = machine(&model);
        let mut read = HashSet::<PlaceId>::new();
        for change in &machine.moves {
            assert!([&change.takes, &change.gives].iter().all(|list| list.is_sorted_by(|a, b| a < b)), "{model}");
            read.extend(&change.takes);
            change.guard.for_each_zone(&mut |zone| read.extend(&machine[zone].places));
        }
        for (id, place) in (0..).map(PlaceId::new).zip(&machine.places) {
            assert!(place.kind != PlaceKind::Flag || read.contains(&id), "nothing reads {place:?} in {model}");
            assert_eq!(place.kind == PlaceKind::Flow, outline.flows.iter().any(|flow| flow.place == id), "{model}");
            let pools = outline.pools.iter().filter(|pool| pool.places.contains(&id)).count();
            match place.kind {
                PlaceKind::Flow | PlaceKind::Running => assert_eq!(pools, 1, "{model}"),
                PlaceKind::Message => assert_eq!(pools, 0, "{model}"),
                PlaceKind::Flag => assert!(pools <= 1, "{model}"),
            }
        }
        assert_eq!(outline.pools.iter().map(|pool| pool.steps.len()).sum::<usize>(), machine.steps.len());
    }
}

/// The sets of the activities A to E that complete runs perform.
fn outcomes(model: &str) -> Vec<String> {
    let (machine, outline) = machine(model);
    let space = StateSpace::explore(&machine, &outline, 20_000).unwrap();
    let (mut pending, mut seen) = (vec![(0, String::new())], HashSet::new());
    while let Some((state, done)) = pending.pop() {
        if seen.insert((state, done.clone())) {
            pending.extend(space.after[state].iter().map(|&(id, next)| {
                let element = machine[id].origin.map_or("", |step| &machine[step].element);
                (next, ('A'..='E').filter(|&task| done.contains(task) || element == task.to_string()).collect())
            }));
        }
    }
    let mut outcomes: Vec<_> =
        seen.into_iter().filter(|(state, _)| space.after[*state].is_empty()).map(|it| it.1).collect();
    outcomes.sort();
    outcomes.dedup();
    outcomes
}

#[test]
fn runs_perform_exactly_the_allowed_sets_of_activities() {
    for (model, expected) in [
        ("start > or1 > A  or1 > B  or1 /> C", "A AB B C"),
        ("start > or1 a> A  or1 b> B  or1 /> C", "A AB B C"),
        ("start > or1 a> A  or1 b> B  or1 c> C", "A AB ABC AC B BC C"),
        ("start > T ?> A  T ?> B  T > C", "ABC AC BC C"),
        ("start > T ?> A  T /> B  T > C", "AC BC"),
        ("start > A[while] > B[loop]", "AB B"),
        ("poolP { start1 > end1[signal=S] }  poolQ { start2[signal=S] > A  handler1 { start3[signal=S] > B } }", "A"),
        // The catchers are armed in turn, so a signal that reaches the second also reaches the first.
        (
            "start > and1 > catch1[signal=S] > A  and1 > T > catch2[signal=S] > B  poolP { start1 > end1[signal=S] }",
            " A AB",
        ),
        (
            "start > sub1 { start1 > xor1 > end1[error,name=Late]  xor1 > end2 }
          on1[host=sub1,error,name=Late] > A  on2[host=sub1,error,name=Lost] > B",
            " A",
        ),
    ] {
        assert_eq!(outcomes(model).join(" "), expected, "{model}");
    }
}

#[test]
fn no_branch_runs_before_an_inclusive_choice_is_complete() {
    let (machine, outline) = machine("start > or1 a> A  or1 b> B  or1 c> C  or1 d> D");
    let space = StateSpace::explore(&machine, &outline, MOST_STATES).unwrap();
    let label = |id: abide::machine::MoveId| machine[id].origin.map(|step| &machine[step]);
    let after_a = space.after.iter().flatten().filter(|&&(id, _)| label(id).is_some_and(|step| step.element == "A"));
    let later =
        space.closure(after_a.map(|&(_, next)| next), |state| space.after[state].iter().map(|it| it.1).collect());
    let moves = space.after.iter().zip(later).filter(|&(_, is_later)| is_later).flat_map(|(moves, _)| moves);
    let labels: HashSet<_> = moves.filter_map(|&(id, _)| label(id)).map(|step| step.label.as_str()).collect();
    assert_eq!(labels, HashSet::from([""]), "only the unlabelled tasks may follow");
}
