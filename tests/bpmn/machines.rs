//! The shape of the machines: their size, order, duties, assumptions and outline.

use abide::bpmn;
use abide::machine::{Callees, Duty, Guard, Machine, Phase, PlaceKind, StepKind, from_bpmn};

use crate::notation::{document, machine, shuffled_xml, xml};

fn moves_of<'a>(machine: &'a Machine, element: &'a str) -> impl Iterator<Item = &'a abide::machine::Move> {
    machine.moves.iter().filter(move |change| change.origin.is_some_and(|step| machine[step].element == element))
}

#[test]
fn a_plain_model_is_a_plain_petri_net() {
    let (machine, _) = machine("start > xor1 > A > and1 > B > and2 > xor2 > end  and1 > C > and2  xor2 > A");
    assert!(machine.zones.is_empty());
    assert!(
        machine.moves.iter().all(|it| it.guard == Guard::Always && it.phase == Phase::Whole && it.origin.is_some())
    );
    let count = |kind| machine.places.iter().filter(|place| place.kind == kind).count();
    assert_eq!((count(PlaceKind::Flow), count(PlaceKind::Flag), machine.places.len()), (10, 1, 11));
    assert_eq!((moves_of(&machine, "A").count(), machine.moves.len()), (2, 11));
}

#[test]
fn subprocesses_and_calls_with_one_token_need_no_guards() {
    let (machine, outline) = machine(
        "start > sub1[loop] { start1 > xor1 > call1[calls=processX] > end1  xor1 > A } > end  processX { start2 > B > end2 }",
    );
    assert!(machine.zones.is_empty() && outline.reentries.is_empty());
}

#[test]
fn wide_nodes_get_a_linear_number_of_moves() {
    let repeat = |part: &str| (0..50).map(|at| part.replace('#', &at.to_string())).collect::<Vec<_>>().join(" ");
    for model in [
        format!("start > or1 {}", repeat("or1 > T# > or2")),
        format!("start > A {}", repeat("A ?> T#")),
        repeat("T# > xor1 > U#"),
        format!("start > throw1[signal=S] {}", repeat("pool# { start#[signal=S] }")),
        format!("poolP {{ {} }} poolQ {{ {} }}", repeat("T# > A"), repeat("U# ~> A")),
    ] {
        let moves = machine(&model).0.moves.len();
        assert!(moves < 400, "{moves} moves for {model}");
    }
}

#[test]
fn places_follow_the_flow_whatever_the_order_of_the_file() {
    let model = "start > and1 > A > B > and2 > xor1 > G > H > end  and1 > C > D > E > and2  xor1 > F > and1";
    for seed in 0..10 {
        let document = bpmn::read("model.bpmn", shuffled_xml(model, seed).as_bytes()).unwrap().unwrap();
        let (machine, outline) = from_bpmn(&document, &Callees::default()).unwrap();
        let targets: Vec<_> = outline.flows.iter().map(|flow| machine[flow.target].element.as_str()).collect();
        assert_eq!(targets.join(" "), "and1 A B and2 C D E and2 xor1 F and1 G H end");
    }
}

#[test]
fn pools_that_talk_in_turn_are_woven_together() {
    let (machine, outline) = machine(
        "poolP { start1 > A > B > C > D > end1 }  poolQ { start2 > E > F > G > H > end2 }  A ~> E  F ~> B  C ~> G  H ~> D",
    );
    for message in &outline.messages {
        let receipt = &machine[message.receiving[0]];
        let onward = receipt.gives[0].index();
        assert!(message.place.unwrap().index().abs_diff(onward) <= 4, "{}", message.id);
    }
}

#[test]
fn duties_say_who_must_move() {
    for (model, element, expected) in [
        ("start > A", "start", Duty::Bound),
        ("start[timer] > A", "start", Duty::Bound),
        ("start[message] > A", "start", Duty::Optional),
        ("start[signal=S] > A", "start", Duty::Optional),
        ("start[conditional] > A", "start", Duty::Optional),
        ("poolP { start > A }  poolQ ~> start", "start", Duty::Optional),
        ("poolP { start[message] > A }  poolQ { B }  B ~> start", "start", Duty::Bound),
        ("poolP { start > A }  poolQ ~> A", "A", Duty::Outside),
        ("start > receive1", "receive1", Duty::Outside),
        ("start > catch1[conditional]", "catch1", Duty::Bound),
        ("start > A  on1[host=A,timer]", "on1", Duty::Bound),
        ("start > A  on1[host=A,message]", "on1", Duty::Outside),
        ("start > A  on1[host=A,error]", "on1", Duty::Outside),
        ("start > A  handler1 { start1[message] }", "start1", Duty::Outside),
    ] {
        let duties: Vec<_> = moves_of(&machine(model).0, element).map(|change| change.duty).collect();
        assert_eq!(duties, [expected], "{model}");
    }
}

#[test]
fn a_task_is_split_only_where_something_can_intervene() {
    for (model, expected) in [
        ("poolP { start > A }  poolQ ~> A ~> poolQ", &[Phase::Whole][..]),
        ("start > A  on1[host=A,compensate] ..> U[undo]", &[Phase::Whole]),
        ("start > A  on1[host=A,timer]", &[Phase::Start, Phase::Finish]),
        ("start > A  handler1 { start1[error] }", &[Phase::Start, Phase::Finish]),
        ("poolP { start > A }  poolQ { B }  A ~> B ~> A", &[Phase::Whole, Phase::Start, Phase::Finish]),
    ] {
        assert_eq!(
            moves_of(&machine(model).0, "A").map(|change| change.phase).collect::<Vec<_>>(),
            expected,
            "{model}"
        );
    }
}

#[test]
fn labelled_exits_are_branch_steps() {
    let (machine, _) = machine("start > xor1[name=Consent_given?] yes> A > xor2[name=Merge] > end  xor1 > xor2");
    let branches = machine.steps.iter().filter(|step| step.kind == StepKind::Branch);
    let branches: Vec<_> = branches.map(|step| (step.label.as_str(), step.wording.text.as_str())).collect();
    assert_eq!(branches, [("Consent given? yes", "yes"), ("Consent given?", "no")]);
    assert_eq!(["flow2", "xor1", "xor2"].map(|element| moves_of(&machine, element).count()), [1, 0, 2]);
}

#[test]
fn only_the_assumptions_in_use_are_listed_with_their_first_place() {
    assert_eq!(machine("start > A > end").0.assumptions, []);
    let (machine, _) = machine("start > catch1[timer] > call1[calls=missing] > catch2[timer] > end");
    let listed = machine.assumptions.iter().map(|it| format!("{}: {}", it.location.as_ref().unwrap(), it.message));
    assert_eq!(
        listed.collect::<Vec<_>>(),
        [
            "model.bpmn:6: a call to a process that is missing, computed or recursive behaves as a task",
            "model.bpmn:5: a timer or conditional event may fire whenever it is waited for",
        ]
    );
}

#[test]
fn a_callee_comes_from_the_same_file_or_else_the_nearest_folder() {
    let file = |name: &str, model: &str| bpmn::read(name, xml(model).as_bytes()).unwrap().unwrap();
    let documents = [
        file("a/far.bpmn", "processX { Far }"),
        file("b/c/deep.bpmn", "processX { Deep }"),
        file("b/near.bpmn", "processX { Near }"),
        file("b/caller.bpmn", "call1[calls=ns:processX]"),
        file("b/own.bpmn", "call1[calls=processX]  processX { Own }"),
    ];
    let called = |caller: usize| {
        let (machine, outline) = from_bpmn(&documents[caller], &Callees::new(&documents)).unwrap();
        let callee = &outline.activities[1];
        (machine[callee.steps[0]].element.clone(), callee.foreign, outline.pools.len())
    };
    assert_eq!([called(3), called(4)], [("Near".into(), true, 1), ("Own".into(), false, 1)]);

    let tied =
        [file("m.bpmn", "call1[calls=processX]"), file("a.bpmn", "processX { A }"), file("b.bpmn", "processX { B }")];
    let notes = from_bpmn(&tied[0], &Callees::new(&tied)).unwrap().0.assumptions;
    assert!(notes.last().unwrap().message.ends_with("means the process in a.bpmn, not its namesake in b.bpmn"));
}

#[test]
fn calls_that_multiply_are_refused() {
    let level =
        |at: usize| format!("process{at} {{ call{at}a[calls=process{0}] > call{at}b[calls=process{0}] }}", at + 1);
    let error =
        from_bpmn(&document(&(0..40).map(level).collect::<Vec<_>>().join(" ")), &Callees::default()).unwrap_err();
    assert_eq!(error.message, "the calls here unfold to more than 200000 nodes or 32 levels");
}

#[test]
fn the_outline_names_pools_messages_and_failures() {
    let (machine, outline) = machine(
        "poolShop { start1 > A > xor1 > end1  xor1 > end2[error] }  poolBank { start2[message] > B > ? }
         A ~> start2  B ~> poolClient",
    );
    let summary = "pool \"Shop\": activities 1, sequence flows 4, end events 2\n\
                   pool \"Bank\": activities 1, sequence flows 1, end events 0\n\
                   pool \"Client\": black box\n\
                   message \"flow7\": from \"Shop\" to \"Bank\"\n\
                   message \"flow8\": from \"Bank\" to outside\n\
                   provisional: the diagram has a structural error\n";
    assert_eq!(outline.to_string(), summary);
    let element = |moves: &[abide::machine::MoveId]| machine[machine[moves[0]].origin.unwrap()].element.clone();
    let (message, bank) = (&outline.messages[0], &outline.pools[1]);
    let found = [&message.sending, &message.receiving, &bank.starts, &outline.failures].map(|moves| element(moves));
    assert_eq!(found, ["A", "start2", "start2", "end2"]);
}
