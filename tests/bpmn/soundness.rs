//! The product's soundness verdicts and findings, against enumeration.

use std::collections::BTreeSet;

use abide::ctl::Limits;
use abide::finding::{CheckResult, Finding, Verdict};
use abide::machine::{Callees, MoveId, from_bpmn};
use abide::soundness::behaviour;

use crate::cases::cases;
use crate::explorer::{StateSpace, is_safe};
use crate::notation::{document, machine};
use crate::random::any_model;

fn results(model: &str) -> Vec<CheckResult> {
    let document = document(model);
    let (machine, outline) = from_bpmn(&document, &Callees::default()).unwrap();
    behaviour(&document, machine, &outline, Limits::default())
}

fn findings(model: &str, check: &str) -> Vec<Finding> {
    results(model).into_iter().find(|result| result.check == format!("soundness/{check}")).unwrap().findings
}

fn verdicts(model: &str) -> Vec<Verdict> {
    results(model).iter().map(|result| result.verdict).collect()
}

/// The states in which a run that starts exactly these steps can be.
fn replay(space: &StateSpace<'_>, finding: &Finding) -> BTreeSet<usize> {
    let machine = space.machine;
    let starts = |id: MoveId| machine[id].origin.filter(|_| machine[id].phase.starts());
    let onwards = |state: usize, element: Option<&str>| -> Vec<usize> {
        let fitting =
            space.after[state].iter().filter(|(id, _)| starts(*id).map(|step| &*machine[step].element) == element);
        fitting.map(|&(_, next)| next).collect()
    };
    let unseen = |states: Vec<usize>| -> BTreeSet<usize> {
        let reached = space.closure(states.into_iter(), |state| onwards(state, None));
        (0..reached.len()).filter(|&state| reached[state]).collect()
    };
    finding.trace.iter().fold(unseen(vec![0]), |states, step| {
        unseen(states.into_iter().flat_map(|state| onwards(state, Some(&step.element))).collect())
    })
}

#[test]
fn verdicts_equal_enumeration_and_each_trace_reaches_its_fault() {
    let seeds = std::env::var("ABIDE_CASES").map_or(300, |count| count.parse().unwrap());
    let mut violations = [0; 4];
    for model in cases().map(|case| case.model.to_owned()).chain((0..seeds).map(any_model)) {
        let (machine, outline) = machine(&model);
        let Some(space) = StateSpace::explore(&machine, &outline, 2000) else { continue };
        let (expected, can_finish, found) = (space.verdicts(), space.can_finish(), results(&model));
        let holds =
            [expected.safeness, expected.option_to_complete, expected.proper_completion, expected.no_dead_activities];
        for (at, (result, holds)) in found.iter().zip(holds).enumerate() {
            let verdict = if holds { Verdict::Satisfied } else { Verdict::Violation };
            assert_eq!((result.verdict, result.findings.is_empty()), (verdict, holds), "{}: {model}", result.check);
            violations[at] += usize::from(!holds);
            let is_faulty = |&state: &usize| match at {
                0 => !is_safe(&outline, &space.states[state]),
                1 => !can_finish[state],
                _ => true,
            };
            for finding in &result.findings {
                assert!(replay(&space, finding).iter().any(is_faulty), "{}: {model}\n{finding:?}", result.check);
            }
        }
        let named: BTreeSet<&str> =
            found[3].findings.iter().flat_map(|finding| &finding.elements).map(String::as_str).collect();
        assert_eq!(named, space.dead_activities().into_iter().collect(), "{model}");
    }
    assert!(violations.iter().all(|&count| count > 15), "too few faults: {violations:?}");
}

#[test]
fn activities_behind_a_deadlock_are_grouped_under_it() {
    let model = "start > xor1 > A > and1 > C > D > and2 > end  xor1 > B > and1  start > E > and2";
    let deadlocks = findings(model, "option-to-complete");
    assert_eq!(deadlocks.iter().map(|finding| finding.element.as_deref()).collect::<Vec<_>>(), [Some("and1")]);
    let dead = findings(model, "no-dead-activities");
    assert_eq!(dead.len(), 1);
    assert_eq!(dead[0].message, "C, D can never run: this follows from the deadlock at and1.");
}

#[test]
fn a_run_is_the_shortest_and_keeps_to_the_pool_at_fault() {
    let model = "poolGood { start1 > A > end1 } poolBad { start2 > xor2 > Long > Way > xor3 > xor1 > and1 > end2  xor2 > Short > xor3  xor1 > and1 }";
    let finding = &findings(model, "option-to-complete")[0];
    let tasks = finding.trace.iter().filter(|step| !step.routine).map(|step| step.element.as_str());
    assert_eq!(tasks.collect::<Vec<_>>(), ["Short"]);
    assert!(finding.message.contains("Bad"), "{}", finding.message);
}

#[test]
fn a_loop_without_an_exit_is_named() {
    let finding = &findings("start > xor1 > end  xor1 > A > B > A", "option-to-complete")[0];
    assert_eq!(finding.message, "The loop through A, B can go on with no way left to finish.");
}

#[test]
fn a_model_that_makes_tokens_without_end_is_unsafe() {
    let verdicts = verdicts("start > xor1 > and1 > xor1  and1 > A > and2 > end  start > B > and2");
    assert_eq!(verdicts[0], Verdict::Violation);
    assert_ne!(verdicts[1], Verdict::Satisfied);
}

#[test]
fn messages_that_pile_up_are_only_a_warning() {
    let model = "poolA { start1 > xor1 > sendOffer > xor2 > end1  xor2 > xor1 } poolB { start2 > receiveOffer > end2 } sendOffer ~> receiveOffer";
    assert_eq!(verdicts(model), [[Verdict::Satisfied; 4].as_slice(), &[Verdict::Warning]].concat());
    assert!(findings(model, "unread-messages")[0].message.contains("is still unread"));
}

#[test]
fn a_long_row_of_subprocesses_that_can_be_cut_short_is_decided() {
    let stage =
        |at| format!("sub{at} {{ start{at} > A{at} > end{at} }} > xor{at}  on{at}[host=sub{at},timer] > xor{at} > ");
    let row: String = (1..=40).map(stage).collect();
    assert_eq!(verdicts(&format!("start > {row} end")), [Verdict::Satisfied; 5]);
}

#[test]
fn the_handler_of_an_error_that_only_a_dead_task_can_raise_is_dead() {
    let model = "start > sub1[loop] { start1 > xor1 > and1 > service1 > end1  xor1 > A > and1 } > end
                 on1[host=sub1,error] > B > end2";
    assert!(findings(model, "no-dead-activities").iter().any(|finding| finding.elements.contains(&"B".to_owned())));
}
