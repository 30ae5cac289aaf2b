//! Use cases that wait for, include or extend each other.

use std::collections::BTreeSet;

use abide::language::Form;
use abide::machine::Machine;

use crate::read;
use crate::runs::{assumptions, build, machine, runs};

fn use_case(title: &str, fields: &str, steps: &str) -> String {
    format!("# {title}\n\n{fields}\n\n## Main flow\n\n{steps}\n\n")
}

#[track_caller]
fn check(machine: &Machine, answer: bool, expected: &[&str]) {
    assert_eq!(runs(machine, answer), expected.iter().map(ToString::to_string).collect::<BTreeSet<_>>());
}

const STEP: &str = "1. The clerk waits.";
const PART: &str = "Level: Subfunction";

#[test]
fn unrelated_use_cases_run_once_each_and_one_after_another() {
    let text = use_case("UC1 Open", "", "1. The clerk waits.\n2. The clerk sings.") + &use_case("UC2 Close", "", STEP);
    check(&machine(&text), true, &["UC1: 1 2 UC2: 1", "UC2: 1 UC1: 1 2"]);
}

#[test]
fn a_precondition_waits_for_the_success_of_its_provider() {
    let steps = "1. The customer agrees.\n\n## Extensions\n\n1a. The customer refuses. The use case ends.";
    let text = use_case("UC1 Order", "Precondition: The customer is registered.", STEP)
        + &use_case("UC2 Register", "Postcondition: The customer is registered.", steps);
    let machine = machine(&text);
    check(&machine, true, &["UC2: 1 post1 UC1: 1", "UC2: 1a !"]);
    assert_eq!(assumptions(&machine), [""; 0]);
}

#[test]
fn a_precondition_may_name_its_provider() {
    let text =
        use_case("UC1 Order", "Precondition: UC-02 has been completed.", STEP) + &use_case("UC2 Register", "", STEP);
    check(&machine(&text), true, &["UC2: 1 UC1: 1"]);
}

#[test]
fn a_doubtful_provider_is_awaited_under_one_reading_only() {
    let text = use_case("UC1 Ship", "Precondition: The parcel is ready.", STEP)
        + &use_case("UC2 Pack", "Postcondition: The big red parcel is ready.", STEP);
    let machine = machine(&text);
    check(&machine, true, &["UC2: 1 post1 UC1: 1"]);
    check(&machine, false, &["UC2: 1 post1 UC1: pre1 1", "UC1: pre1 1 UC2: 1 post1"]);
}

#[test]
fn a_precondition_without_a_provider_that_can_start_is_assumed() {
    let fields = |needs, gives| format!("Precondition: The door is {needs}.\n\nPostcondition: The door is {gives}.");
    let text = use_case("UC1 Open", &fields("locked", "painted"), STEP)
        + &use_case("UC2 Lock", &fields("painted", "locked"), STEP);
    let machine = machine(&text);
    check(&machine, true, &["UC1: pre1 1 post1 UC2: 1 post1"]);
    let message = "no use case that can start brings about \"The door is locked.\"; assumed: it holds when UC1 starts";
    assert_eq!(assumptions(&machine), [message]);
}

#[test]
fn an_include_runs_in_place_even_from_another_file() {
    let whole = read("shop/order.md", &use_case("UC1 Order", "", "1. [Pay](../till/pay.md)\n2. The clerk waves."));
    let part = read("till/pay.md", &use_case("UC2 Settle", PART, STEP));
    check(&build(&[whole, part]).unwrap(), true, &["UC1: 1 UC2: 1 2"]);
}

#[test]
fn whether_a_part_starts_by_itself_or_ends_its_whole_is_asked() {
    let part = use_case("UC2 Pay", "", "1. If it rains, the use case ends.\n2. The clerk waits.");
    let machine = machine(&(use_case("UC1 Order", "", "1. Include Pay.\n2. The clerk waves.") + &part));
    check(&machine, false, &["UC1: 1 UC2: -if1 2 2", "UC1: 1 UC2: if1 ! 2"]);
    assert!(runs(&machine, true).contains("UC2: -if1 2 UC1: 1 UC2: if1 ! !"));
    let expected = [
        "UC2 can end early inside UC1; assumed: UC1 then ends too",
        "UC2 is a part of UC1; assumed: it can also be started by itself",
    ];
    assert_eq!(assumptions(&machine), expected);
}

#[test]
fn an_extend_may_run() {
    let extension = use_case("UC2 Wrap", &format!("{PART}\n\nExtends: UC1 at step 1"), STEP);
    let text = use_case("UC1 Order", "", "1. The clerk waits.\n2. The clerk waves.") + &extension;
    check(&machine(&text), true, &["UC1: 1 2", "UC1: 1 UC2: 1 2"]);
}

#[test]
fn an_extend_that_numbers_on_from_its_base_is_assumed_to_replace_the_rest() {
    let extension = use_case(
        "UC2 Wrap",
        &format!("{PART}\n\nNotes: extends UC1 at step 2"),
        "2. The clerk wraps.\n3. The clerk bows.",
    );
    let machine = machine(&(use_case("UC1 Order", "", "1. The clerk waits.\n2. The clerk waves.") + &extension));
    check(&machine, true, &["UC1: 1 2", "UC1: 1 UC2: 2 3"]);
    check(&machine, false, &["UC1: 1 2", "UC1: 1 UC2: 2 3 2"]);
}

#[test]
fn a_diagram_gives_includes_and_extends() {
    let diagram = "@startuml\nusecase \"Order\" as O\nusecase P as \"Check\\nstock\"\nO ..> P : <<include>>\n(Order) <. (Wrap) : extends\n@enduml";
    let text = use_case("UC1 Order", "", "1. The clerk asks about stock.\n2. The clerk waves.")
        + &use_case("UC2 Check stock", PART, STEP)
        + &use_case("UC3 Wrap", PART, STEP);
    let machine = build(&[read("a.md", &text), read("a.puml", diagram)]).unwrap();
    check(&machine, true, &["UC1: 1 UC2: 1 2", "UC1: 1 UC2: 1 2 UC3: 1"]);
    assert!(runs(&machine, false).contains("UC1: UC2: 1 1 2"));
    assert_eq!(assumptions(&machine)[0], "no step of UC1 says where \"Check stock\" comes; assumed: after step 1");
}

#[test]
fn a_missing_include_may_hold_any_act() {
    let machine = machine(&use_case("UC1 Order", "", "1. Include Pay."));
    check(&machine, true, &["UC1: 1 part Pay"]);
    assert_eq!(machine.steps.last().unwrap().wording.form, Form::Unread);
    assert_eq!(
        assumptions(&machine),
        ["\"Pay\" is a part of UC1 but is not in the model; assumed: it may hold any act"]
    );
}

#[test]
fn a_circle_of_includes_is_cut_and_reported() {
    let machine =
        machine(&(use_case("UC1 Order", "", "1. Include Pay.") + &use_case("UC2 Pay", PART, "1. Include Order.")));
    check(&machine, true, &["UC1: 1 UC2: 1 UC2: 1 UC1: 1", "UC2: 1 UC1: 1 UC1: 1 UC2: 1"]);
    assert_eq!(assumptions(&machine)[1], "UC1 comes to include itself here; assumed: it does not run a second time");
}

#[test]
fn includes_that_nest_too_deep_are_refused() {
    let text: String =
        (1..100).map(|at| use_case(&format!("UC{at} Task"), "", &format!("1. Include UC{}.", at + 1))).collect();
    let error = build(&[read("a.md", &text)]).unwrap_err()[0].to_string();
    assert!(
        error.contains("around UC65 are nested more than 64 deep; turn some includes into preconditions"),
        "{error}"
    );
}
