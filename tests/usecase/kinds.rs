//! One small document for each way of marking a title, a field, a flow or a step.

use crate::{outline, read};

pub const START: &str = "# Use case: Hire a boat\nActor: Visitor\n\nMain flow:\n1. The visitor picks a boat.\n\
    2. The system checks its availability.\n3. The visitor pays.\n\n";

/// For each use case: its name, its main steps and its alternatives, as in "Hire 3+1".
fn shape(file: &str, text: &str) -> String {
    let shapes = read(file, text).use_cases.into_iter().map(|use_case| {
        let json = serde_json::to_value(&use_case).unwrap();
        format!(
            "{} {}+{}",
            use_case.name,
            json["flows"][0]["steps"].as_array().unwrap().len(),
            use_case.flows.len() - 1
        )
    });
    shapes.collect::<Vec<_>>().join(", ")
}

#[track_caller]
pub fn check(text: &str, expected: &str) {
    assert_eq!(shape("boats.md", text), expected);
}

#[track_caller]
pub fn check_alternatives(text: &str, count: usize) {
    check(&format!("{START}{text}"), &format!("Hire a boat 3+{count}"));
}

#[track_caller]
pub fn check_outline(text: &str, expected: &str) {
    let outline = outline(&read("boats.md", &format!("{START}{text}")));
    assert!(outline.contains(expected), "{outline}");
}

#[test]
fn a_title_may_be_an_item_of_a_list() {
    let steps = "    - The visitor picks a boat\n    - The system books the boat\n";
    check(&format!("Actor: Visitor\n\n- UC1 Hire\n{steps}- UC2 Swap\n{steps}"), "Hire 2+0, Swap 2+0");
    check(&format!("# Use cases\n1. Hire\n{steps}2. Swap\n{steps}"), "Hire 2+0, Swap 2+0");
    check("# Use cases\n- Visitor\n    - Hire a boat\n    - Swap a boat\n", "");
}

#[test]
fn bullets_are_steps_below_a_title_or_among_use_cases() {
    check("### Use case 1: Hire\n- Member/guest picks a boat\n- The boat is shown in blue\n", "Hire 2+0");
    let list = "## Hire\n- The visitor picks a boat\n- The system books the boat\n";
    check(&format!("# Use cases\n{list}"), "Hire 2+0");
    check(&format!("# Harbour\n{list}"), "");
}

#[test]
fn a_list_of_who_does_what_is_no_use_case() {
    let cast = "- The visitor hires a boat\n- The clerk takes the fee\n- The owner sets the price\n- The bank moves the money\n";
    check(&format!("# Use cases\n## At the harbour\n{cast}"), "");
}

#[test]
fn a_use_case_may_be_known_by_its_likeness_to_others() {
    let hire = "# Use cases\n## Hire\n1. The visitor picks a boat\n2. The system books the boat\n";
    check(&format!("{hire}## Swap\n1. Open the booking\n2. Choose a boat\n"), "Hire 2+0, Swap 2+0");
    check(&format!("{hire}## Installation\n1. Open the archive\n2. Run it\n"), "Hire 2+0");
    check(&format!("{hire}## Leave\n1. The visitor closes the page\n"), "Hire 2+0, Leave 1+0");
    let form = "Actor: Visitor\nFlow:\n- Pick a boat\n- Pay\n";
    check(&format!("# Use cases\n## Hire\n{form}\nExceptions: no boat\n## Swap\n{form}"), "Hire 2+1, Swap 2+0");
}

#[test]
fn steps_may_lack_a_subject_or_an_ending() {
    check("# Use cases\n## Leave\n1. Presses the red key\n2. Returns to the start\n", "Leave 2+0");
    check("# Hire\n1. User select a boat\n2. System display the price\n", "Hire 2+0");
}

#[test]
fn a_plain_title_may_have_a_long_remark() {
    let steps = "1) The visitor picks a boat\n2) The system books the boat\n";
    let text =
        format!("Use cases\n\nHire\n{steps}\nSwap (we still have to ask the owner whether this is wanted)\n{steps}");
    assert_eq!(read("boats.txt", &text).use_cases.len(), 2);
}

#[test]
fn steps_may_trail_another_field() {
    check("# Use case: Hire\nOutput:\n1. Ana picks a boat\n2. System books the boat\n", "Hire 2+0");
}

#[test]
fn a_bullet_after_numbered_data_is_the_next_step() {
    check(
        "# Use case: Hire\nMain flow:\n- The visitor gives:\n    1. name\n    2. age\n- The visitor pays.\n",
        "Hire 2+0",
    );
}

#[test]
fn fields_may_be_bullets_or_have_section_numbers() {
    check("# Hire\n* Participating actors\n  * Visitor\n* Event flow\n  1. Pick\n  2. Pay\n", "Hire 2+0");
    check("# 1 Use-Case Name\nHire\n# 2 Basic Flow\n- Pick\n- Pay\n", "Hire 2+0");
}

#[test]
fn tables_may_have_other_columns() {
    let steps = "| No. | Who | What |\n|-|-|-|\n| 1 | Visitor | Pick a boat |\n| 2 | Till | Print a ticket |\n";
    check(&format!("# Use case: Hire\n## Main flow\n{steps}"), "Hire 2+0");
    let rows = "| Use case | Actors | Trigger | Steps performed | Exceptions |\n|-|-|-|-|-|\n\
        | Hire | Visitor | She comes | 1. Pick.<br>2. Pay. | No boat. |\n| Swap | Visitor | It leaks | 1. Ask. | None |\n";
    check(rows, "Hire 2+1, Swap 1+0");
}

#[test]
fn alternatives_go_by_many_names() {
    check_alternatives("Possible problems:\n- It storms\n\nFailure cases & recovery:\n- It leaks\n", 2);
    check_alternatives("## Storm (alternative flow)\n1. The clerk refuses.\n", 1);
    check_alternatives("Alternative flow when it storms:\n1. The clerk refuses.\n", 1);
    check_alternatives("**Secondary scenario no. 1**\n1. The clerk refuses.\n", 1);
    check(
        "# Use case: Hire\nActor: Visitor\n## Scenarios\n### Success\n1. She pays.\n### Failure\n1. She leaves.\n",
        "Hire 1+1",
    );
}

#[test]
fn alternatives_are_numbered_in_many_ways() {
    check_alternatives("Extensions:\n\n1-a No boat\n2(a) It leaks\n", 2);
    check_alternatives("Extensions: 1a. No boat 3a. No money\n", 2);
    check_alternatives("Exceptions:\n\n1.1 If it storms, she waits\n3.1 If she is broke, she leaves\n", 2);
    check_alternatives("Exceptions:\n\n3.1 Wrong coin: the till beeps\n3.2 The coin drops out\n", 1);
    check_alternatives("Exceptions:\nNo boat\nWrong coin\n", 2);
    check_alternatives("   - 3a. The coin is bent. The till returns it.\n", 1);
}

#[test]
fn a_status_code_is_no_step_number() {
    check_outline("Exceptions:\n- No boat\n  - 404 Not Found\n", "alt1.1. 404 Not Found");
}

#[test]
fn an_alternative_may_have_a_precondition() {
    check_outline(
        "**Extension:** Add oars\n**Precondition:** She rows\n\n1. The clerk adds oars.\n",
        "alt1.1. The clerk adds",
    );
}

#[test]
fn a_branch_point_may_come_late() {
    check_outline(
        "## Alternative flows\n### A1: Regular\n- She has been here\n- At step 1, the clerk waves\n",
        "at step 1:",
    );
    check_outline("Variation #1\n1.1 Start at step 2\n1.2 The visitor leaves\n", "alt1, at step 2\n");
}

#[test]
fn guesses_follow_opposites_and_recoveries() {
    check_outline("Exceptions:\n- It is unavailable\n", "at step 2 [assumed]");
    check_outline(
        "Exceptions:\n3a. The till fails.\n3a1. The spare till starts successfully.\n",
        "goes on after the step",
    );
}

#[test]
fn an_identifier_in_a_table_is_no_second_title() {
    check("# UC-7: Hire\n| Field | Value |\n|-|-|\n| Use case ID | UC-7 |\n\n## Main flow\n1. She pays.\n", "Hire 1+0");
}

#[test]
fn a_subsection_may_look_like_a_key() {
    let rows = "| Step | Actor | Action |\n|-|-|-|\n| 1a | Visitor | Asks for oars |\n| 3a | Clerk | Adds a fee |\n";
    let text = format!("## 2) Alternatives\n### 2a) With oars\n{rows}");
    check_alternatives(&text, 1);
    check_outline(&text, "at step 1");
}

#[test]
fn one_paragraph_may_hold_several_alternatives() {
    check_alternatives(
        "Alternative flow: If it storms, the clerk refuses. If the till is empty, the clerk waits.\n",
        2,
    );
    check_alternatives("Alternative flow: If it storms, the clerk waits. If it still storms, the clerk refuses.\n", 1);
}

#[test]
fn one_line_may_hold_several_fields() {
    check(
        "# UC1 Hire\n**Who:** Visitor | **What happens:** The visitor picks a boat. The clerk takes a fee.\n",
        "Hire 2+0",
    );
}

#[test]
fn each_party_may_have_a_field_for_its_turn() {
    let turns = "- **User action:** pick a boat\n- **System processing:**\n  1. Book it.\n  2. Bill it.\n";
    check(&format!("# UC1 Hire\n- **Actor:** Visitor\n{turns}"), "Hire 3+0");
}

#[test]
fn keyed_lines_with_bullets_are_alternatives_under_any_heading() {
    check_alternatives("## Odds and ends\n**2a. No boat:**\n- The clerk apologises\n", 1);
}

#[test]
fn a_table_of_data_does_not_name_the_use_case() {
    check_alternatives(
        "## Formats\n| Field | Format |\n|-|-|\n| name | Up to ten letters |\n| code | Any six digits |\n",
        0,
    );
}

#[test]
fn lists_of_data_do_not_outweigh_the_steps() {
    let steps =
        "1. Ana opens the form\n2. Ana fills in:\n   - name\n   - age\n   - town\n   - size\n3. Ana sends the form\n";
    check(&format!("# Use cases\n## Setup\nPrecondition: It is day\n\nScenario:\n{steps}"), "Setup 3+0");
}

#[test]
fn arrows_and_any_other_point_open_alternatives() {
    check_alternatives("Exception: No boat → wait. No money → leave.\n", 2);
    check_outline("Extensions:\n2a. No boat.\n2a1. She waits.\n\nAt any other point, she may leave.\n", "at any time");
}

#[test]
fn a_brief_is_no_alternative() {
    check_alternatives("## Brief format\nThe visitor picks a boat. The clerk takes the fee.\n", 0);
}

#[test]
fn a_nested_key_names_a_step_of_its_own_flow() {
    let text = "Extensions:\n\n3a. No money\n1. The clerk frowns.\n2. The clerk asks for a card (step 3).\n\n    2a. She has none.\n";
    check_outline(text, "Alternative 2a, at step 3a2");
    check_outline(text, "goes to step 3 [assumed]");
}

#[test]
fn only_some_alternatives_of_a_list_may_have_keys() {
    check_alternatives("Extensions:\n- Any day: it storms → close\n- 2a. No boat → wait\n- Till is empty → wait\n", 3);
    check_alternatives("Exception: No boat → wait. Broke → leave.\n", 2);
}

#[test]
fn a_numbered_name_is_no_step() {
    check(
        "# Use case: Hire\nActor: Visitor\n\nScenarios:\n\n**1. Usual scenario**\n\n  1. She picks.\n  2. She pays.\n",
        "Hire 2+0",
    );
}

#[test]
fn a_step_may_run_on_in_the_next_row() {
    let table = "| **Use case #1** | **Hire** |\n|-|-|\n| Actors | Visitor |\n| Main flow | 1. She picks a boat from |\n\
        | | the list |\n| Exceptions | SE1. The till shows an |\n| | error |\n\n## Diagram\nTo be drawn.\n";
    check(table, "Hire 1+1");
}

#[test]
fn what_a_product_is_good_for_is_no_use_case() {
    check("# Use cases\n- A manager reviews the figures\n- The user opens the reports\n", "");
    check("# Use cases\n- Harbours\n  - A customer finds boats faster\n  - The owner earns more money\n", "");
    check("# Use cases\n## Speed\n1. The user saves a lot of time\n", "");
}

#[test]
fn each_tagged_fault_is_an_alternative() {
    check_alternatives("Exceptions:\n\nE1. System finds no boat\nE2. System finds no money\n", 2);
    check_outline("Extensions:\n- Any time: she leaves\n", "at any time");
}

#[test]
fn an_early_setback_does_not_decide_the_ending() {
    let steps = "1a1. She wants no oars.\n1a2. She takes a sail.\n1a3. She rigs it.\n1a4. She signs.\n";
    check_outline(&format!("Extensions:\n1a. It is windy.\n{steps}"), "goes on after the step");
}
