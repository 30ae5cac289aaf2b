//! The runs of one use case, found by playing the token game.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use abide::diagnostic::Diagnostic;
use abide::machine::{self, Duty, Machine, Marking, StepKind};
use abide::terms::{Answers, Dictionary};
use abide::usecase::Document;

use crate::read;

static DICTIONARY: LazyLock<Dictionary> = LazyLock::new(|| Dictionary::shipped().unwrap());

pub fn build(documents: &[Document]) -> Result<Machine, Vec<Diagnostic>> {
    machine::from_use_cases(documents, &DICTIONARY, &Answers::default()).map(|(machine, _)| machine)
}

pub fn machine(text: &str) -> Machine {
    build(&[read("model.md", text)]).unwrap()
}

/// Every run that can go no further and makes no move more than twice, when each doubt gets the same answer.
///
/// A run lists its steps without the name of their use case. A start is `UC1:`, an early end `!`, a false
/// condition `-`, and a doubtful step ends in `?`.
pub fn runs(machine: &Machine, answer: bool) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let mut open = vec![(Marking::initial(machine), Vec::new())];
    while let Some((marking, run)) = open.pop() {
        let exists = |&id: &machine::MoveId| machine[id].reading.as_ref().is_none_or(|(_, needed)| *needed == answer);
        let enabled: Vec<_> =
            machine.move_ids().filter(exists).filter(|&id| marking.enables(machine, &machine[id])).collect();
        if enabled.iter().all(|&id| machine[id].duty == Duty::Optional) {
            assert!(marking.has(machine.turn.unwrap()), "stuck after {}", describe(machine, &run));
        }
        if enabled.is_empty() {
            found.insert(describe(machine, &run));
        }
        for id in enabled.into_iter().filter(|id| run.iter().filter(|&made| made == id).count() < 2) {
            let mut next = marking.clone();
            next.fire(machine, &machine[id]);
            open.push((next, [run.as_slice(), &[id]].concat()));
        }
    }
    found
}

fn describe(machine: &Machine, run: &[machine::MoveId]) -> String {
    let steps = run.iter().filter_map(|&id| machine[id].origin).map(|id| &machine[id]);
    let words = steps.filter_map(|step| {
        let (use_case, part) = step.element.split_once(' ')?;
        let part = part.replace("step ", "").replace("precondition ", "pre").replace("postcondition ", "post");
        Some(match (step.kind, part.strip_suffix(" condition")) {
            (StepKind::Event, _) if part == "start" => format!("{use_case}:"),
            (StepKind::Event, _) => step.label.ends_with("early").then(|| "!".to_owned())?,
            (_, Some(number)) => format!("{}if{number}", if step.label.starts_with("Not so") { "-" } else { "" }),
            _ => format!("{part}{}", if step.doubt.is_some() { "?" } else { "" }),
        })
    });
    words.collect::<Vec<_>>().join(" ")
}

pub fn assumptions(machine: &Machine) -> Vec<&str> {
    machine.assumptions.iter().map(|assumption| assumption.message.as_str()).collect()
}

#[track_caller]
fn check(flows: &str, answer: bool, expected: &[&str]) -> Machine {
    let machine = machine(&format!("# UC1 Join\n\nMain flow:\n\n{flows}"));
    let expected = expected.iter().map(|run| format!("UC1: {run}")).collect();
    assert_eq!(runs(&machine, answer), expected);
    machine
}

#[test]
fn an_alternative_replaces_its_step_or_follows_it() {
    let flows = "1. The customer enters her postcode.\n2. The customer agrees.\n\nExtensions:\n\n\
        1a. The postcode is invalid.\n1a1. The use case ends.\n2a. The customer refuses.\n2a1. The use case ends.";
    let machine = check(flows, true, &["1 2", "1 1a 1a1 !", "1 2a 2a1 !"]);
    assert_eq!(assumptions(&machine), [""; 0]);
}

#[test]
fn where_the_words_do_not_tell_the_branch_passes_a_doubtful_copy() {
    let flows =
        "1. Der Kunde gibt seine Adresse ein.\n\nExtensions:\n\n1a. Die Leitung ist tot.\n1a1. The use case ends.";
    check(flows, true, &["1", "1? 1a 1a1 !"]);
}

#[test]
fn a_flow_that_does_the_work_of_its_step_replaces_it() {
    let flows = "1. The officer notifies the harbour authority.\n\nExtensions:\n\n1a. The cause is unknown.\n\
        1a1. The officer waits a week.\n1a2. The officer notifies the harbour authority of the cause. The use case ends.";
    check(flows, true, &["1", "1a 1a1 1a2 !"]);
}

#[test]
fn resuming_at_the_next_step_does_not_offer_the_alternative_again() {
    let flows = "1. The clerk waits.\n2. The clerk leaves.\n\nAlternative flows:\n\nA1: After step 1, it rains.\n1. Resume at step 2.";
    check(flows, true, &["1 2", "1 A1 A1.1 2"]);
}

#[test]
fn an_alternative_leaves_and_rejoins_around_the_substeps_of_its_step() {
    let flows = "1. The clerk packs:\n   1. The clerk folds.\n2. The clerk leaves.\n\nAlternative flows:\n\n\
        A1: After step 1, it rains. The use case ends.\n\nA2: Instead of step 1, it snows. The use case continues.";
    check(flows, true, &["1 1.1 2", "1 1.1 A1 !", "A2 2"]);
}

#[test]
fn a_trigger_comes_first_and_a_postcondition_only_after_success() {
    let flows = "1. The customer agrees.\n\nTrigger: The bell rings.\n\nPostcondition: The deal is done.\n\n\
        Extensions:\n\n1a. The customer refuses. The use case ends.";
    check(flows, true, &["trigger 1 post1", "trigger 1a !"]);
}

#[test]
fn an_unstated_ending_has_both_readings() {
    let flows = "1. The clerk waits.\n2. The clerk leaves.\n\nAlternative flows:\n\nA1: After step 1, it rains.\n1. The clerk shows an error.";
    check(flows, true, &["1 2", "1 A1 A1.1 !"]);
    let machine = check(flows, false, &["1 2", "1 A1 A1.1 2"]);
    let message = "it is not said what follows \"The clerk shows an error.\" in UC1; assumed: it ends without success";
    assert_eq!(assumptions(&machine), [message]);
}

#[test]
fn an_unstated_branch_point_may_be_anywhere() {
    let flows = "1. The clerk waits.\n2. The clerk checks the ticket.\n\nAlternative flows:\n\nA1: The ticket is old. The use case ends.";
    check(flows, true, &["1 2", "1 2 A1 !"]);
    let machine = check(flows, false, &["1 2", "A1 !", "1 A1 !", "1 2 A1 !"]);
    assert_eq!(
        assumptions(&machine),
        ["\"The ticket is old\" in UC1 does not say where it starts; assumed: at step 2"]
    );
}

#[test]
fn an_any_time_flow_returns_to_where_it_was_entered() {
    let flows = "1. The clerk waits.\n2. The clerk leaves.\n\nExtensions:\n\n*a. It rains. The use case ends.";
    check(flows, true, &["1 2", "*a !", "1 *a !", "1 2 *a !"]);
    let returning = machine(&format!("# UC1 Join\n\nMain flow:\n\n{}", flows.replace("ends", "continues")));
    let runs = runs(&returning, true);
    assert!(runs.contains("UC1: 1 *a 2") && runs.iter().all(|run| run.replace(" *a", "") == "UC1: 1 2"));
}

#[test]
fn conditions_and_optional_steps_can_be_passed_by() {
    check("1. If it rains, the clerk waits.\n2. The clerk may sing.", true, &["if1 1 2", "if1 1", "-if1 2", "-if1"]);
    check("1. If it rains, the use case ends.\n2. The clerk sings.", true, &["if1 !", "-if1 2"]);
    check("1. The clerk sings unless it is raining.", true, &["if1", "-if1 1"]);
    let blocks = "1. If it rains:\n   1. The clerk waits.\n   2. The clerk reads.\n2. Otherwise, the clerk walks.\n3. The clerk eats.";
    check(blocks, true, &["if1 1.1 1.2 3", "-if1 2 3"]);
}

#[test]
fn a_row_of_if_steps_about_one_party_is_assumed_to_be_a_choice() {
    let flows = "1. If the guest is early, the host waits.\n2. If the guest is late, the host calls.";
    check(flows, true, &["if1 1", "-if1 if2 2"]);
    check(flows, false, &["if1 1 if2 2", "if1 1 -if2", "-if1 if2 2", "-if1 -if2"]);
}

#[test]
fn steps_repeat_until_their_condition_holds() {
    let flows = "1. The clerk lifts a box.\n2. Repeat step 1 until the van is empty.\n3. The clerk rests.";
    check(flows, true, &["1 if2 3", "1 -if2 1 if2 3"]);
    check("1. For each box:\n   1. The clerk lifts it.", true, &["1.1", "1.1 1.1"]);
}

#[test]
fn rucm_blocks_nest_and_meanwhile_gives_both_orders() {
    let flows = "1. IF it rains THEN\n2. IF it is cold THEN\n3. The clerk shivers.\n4. ENDIF\n5. ELSEIF it snows THEN\n\
        6. The clerk digs.\n7. ELSE\n8. The clerk walks.\n9. ENDIF";
    check(flows, true, &["if1 if2 3 4 9", "if1 -if2 4 9", "-if1 if5 6 9", "-if1 -if5 8 9"]);
    check("1. The clerk hums.\n2. Meanwhile, the printer prints.", true, &["1 2", "2 1"]);
}

#[test]
fn a_subflow_returns_to_its_caller() {
    let flows = "The vet adds [S1] or prints [S2]. The vet leaves.\n\nSub-flows:\n\n[S1] The vet types a name.\n\n[S2] The vet loads the paper.";
    check(flows, true, &["1 S1 S1.1 2", "1 S2 S2.1 2"]);
}

#[test]
fn a_step_that_nothing_leads_to_is_reported() {
    let flows = "1. If it rains, go to step 3. Otherwise go to step 3.\n2. The clerk sings.\n3. The clerk leaves.";
    let machine = check(flows, true, &["-if1 3", "if1 3"]);
    assert_eq!(assumptions(&machine), ["no flow leads to UC1 step 2; assumed: it never happens"]);
}

#[test]
fn a_table_column_names_the_actor_and_the_fields_name_the_cast() {
    let text = "# UC1 Hire\n\nScope: Canoe desk\n\nActors: Paddler, Warden\n\n## Main flow\n\n\
        | Actor action | System response |\n|---|---|\n| Signs. | Prints a slip. |";
    let (machine, cast) = machine::from_use_cases(&[read("a.md", text)], &DICTIONARY, &Answers::default()).unwrap();
    let roles: Vec<_> = machine.steps.iter().filter_map(|step| step.wording.setting.role.as_deref()).collect();
    assert_eq!(roles, ["Paddler", "System"]);
    assert_eq!([cast.systems, cast.primary_actors, cast.other_actors], [["Canoe desk"], ["Paddler"], ["Warden"]]);
}
