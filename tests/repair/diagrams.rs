//! Repairs of BPMN, as nodes and flows.

use std::path::Path;

use abide::analysis::Analysis;
use abide::bpmn;
use abide::finding::Verdict;
use abide::model::Model;
use abide::repair::{self, Scope};
use fastrand::Rng;

use crate::workflow::{Kind, Workflow};
use crate::{edits, house_rules, input, mend, models, notation, soundness};

/// A model in which the label of each task is its id.
fn labelled(model: &str) -> String {
    let xml = notation::xml(model);
    let mut parts = xml.split("<task id=\"");
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |xml, part| {
        format!("{xml}<task name=\"{}\" id=\"{part}", part[..part.find('"').unwrap()].replace('_', " "))
    })
}

fn assert_repairs(analysis: &Analysis, cases: &[(&str, &[&str])]) {
    for &(model, expected) in cases {
        let (mending, after) = mend(analysis, "model.bpmn", labelled(model).as_bytes());
        assert_eq!(edits(&mending), expected, "{model}");
        let is_violated =
            analysis.check(&models("model.bpmn", &after)).results().any(|it| it.verdict == Verdict::Violation);
        assert_eq!((is_violated, !mending.left.is_empty()), (expected.is_empty(), expected.is_empty()), "{model}");
    }
}

#[test]
fn unsound_diagrams_get_the_smallest_edit() {
    assert_repairs(
        &soundness(),
        &[
            (
                "start > and1 > A > xor1 > C > end  and1 > B > xor1",
                &[r#"Make the gateway before "C" a parallel gateway."#],
            ),
            (
                "start > xor1 > A > and1 > C > end  xor1 > B > and1",
                &[r#"Make the gateway before "C" an exclusive gateway."#],
            ),
            (
                "start > and1[name=Paid?] > A > xor1 > end  and1 > B > xor1",
                &[r#"Make "Paid?" an exclusive gateway. Its branches then need conditions."#],
            ),
            (
                "start > T > A > C > end  T > B > C",
                &[r#"Join the flows from "A" and "B" with a parallel gateway before "C"."#],
            ),
            (
                "start > T > A > end[name=Done]  T > B > end",
                &[r#"Give the flow from "B" an end event of its own, instead of leading it to "Done"."#],
            ),
            (
                "start > and1 > A > and2 > D > end  and1 > xor1 ?> B > and2  xor1 ?> C > and2",
                &[r#"Join the flows from "B" and "C" with an exclusive gateway before the gateway before "D"."#],
            ),
            (
                "start > xor1 > A > and1 > C > and2 > D > xor2 > F > end  xor1 > B > and1  and2 > E > xor2",
                &[
                    r#"Make the gateway before "C" an exclusive gateway."#,
                    r#"Make the gateway before "F" a parallel gateway."#,
                ],
            ),
            (
                "start > or1 > A > and1 > C > end  or1 > B > and1",
                &[r#"Make the gateway before "C" an inclusive gateway."#],
            ),
            ("start > A  B > end", &[r#"Add a flow from "A" to "B"."#]),
            ("start > A > B > xor1 > A  xor1 > B", &[r#"Add a flow from the gateway after "B" to a new end event."#]),
            (
                "poolA { start1 > receive1 > send1 > end1 } poolB { start2 > receive2 > send2 > end2 } send1 ~> receive2  send2 ~> receive1",
                &[],
            ),
        ],
    );
}

#[test]
fn diagrams_come_to_keep_rules() {
    assert_repairs(
        &house_rules(),
        &[
            (
                "start > Pay > xor1 > Send_receipt > xor2 > File_copy > end  xor1 > Wave > xor2",
                &[r#"Insert the task "Send receipt" after "Wave"."#],
            ),
            ("start > Pack > Ship > Check > end", &[r#"Move "Check" so that it runs before "Ship"."#]),
            (
                "start > Pay > Wave > end",
                &[r#"Insert the task "Send receipt" before "Wave"."#, r#"Insert the task "File copy" before "Wave"."#],
            ),
            ("start > Subscribe > Read > end", &[r#"Insert the optional task "Cancel" before "Read"."#]),
            (
                "start > xor1 > Opt_out > xor2 > Mail > Close > end  xor1 > xor2",
                &[r#"Lead the flow from "Opt out" to "Close" instead of the gateway before "Mail"."#],
            ),
            ("start > Opt_out > Mail > end", &[]),
        ],
    );
}

#[test]
fn a_repair_that_would_break_a_rule_is_not_offered() {
    // Running both branches would be the smallest way to soundness.
    let model = "start > xor1 > Opt_out > and1 > Close > end  xor1 > Mail > and1";
    let (_, after) = mend(&house_rules(), "model.bpmn", labelled(model).as_bytes());
    assert!(!String::from_utf8(after).unwrap().contains("parallelGateway"));
}

#[test]
fn a_callee_is_repaired_in_its_own_file() {
    let files = [
        ("caller.bpmn", "start > call1[calls=processB] > end"),
        ("callee.bpmn", "processB { start > T > A > C > end  T > B > C }"),
    ];
    let load = |path: &Path| Ok(labelled(files.iter().find(|file| path == Path::new(file.0)).unwrap().1).into_bytes());
    let (inputs, analysis) = (files.map(|file| input(file.0)), soundness());
    let models = Model::read_all(&inputs, &load);
    let mending = repair::mend(&analysis, Scope::All, &inputs, &models, &analysis.check(&models), &load);
    assert_eq!(mending.revisions.iter().map(|revision| &*revision.file).collect::<Vec<_>>(), ["callee.bpmn"]);
    assert!(mending.left.is_empty());
}

#[test]
fn one_slip_is_mended_and_enumeration_agrees() {
    let mut tried = 0;
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let mut model = Workflow::random(&mut random);
        let was_sound = model.is_sound() == Some(true);
        model.slip(&mut random);
        if !was_sound || model.is_sound() != Some(false) {
            continue;
        }
        tried += 1;
        let (_, after) = mend(&soundness(), "model.bpmn", notation::xml(&model.notation()).as_bytes());
        let mended = Workflow::of(&bpmn::read("model.bpmn", &after).unwrap().unwrap());
        let tasks = |model: &Workflow| model.kinds.iter().filter(|&&kind| kind == Kind::Task).count();
        assert!(mended.is_sound() != Some(false) && tasks(&mended) == tasks(&model), "seed {seed}");
    }
    assert!(tried > 30, "{tried}");
}
