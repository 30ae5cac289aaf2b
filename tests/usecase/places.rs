//! Ways to say where an alternative starts and where it leads.

use crate::kinds::{check_alternatives, check_outline};

#[track_caller]
fn check(extensions: &str, expected: &str) {
    check_outline(&format!("Extensions:\n\n{extensions}"), expected);
}

#[test]
fn a_branch_point_may_be_a_field_or_an_ordinal() {
    for point in ["Starts at: step 2", "Diverges at: 2", "Branch point: 2", "(Branch during 2)", "At the second step"] {
        check(&format!("**A1: No boat**\n\n{point}\n\n1. The system warns.\n"), ", at step 2: No boat");
    }
    check("A1 @2 No boat\n", "A1, at step 2: No boat");
    check("**2-A: No boat**\n", "2A, at step 2: No boat");
    check("**No boat** (3)\n1. The system warns.\n", "at step 3 [assumed]");
    check_outline("Variation 1\n1. The visitor completes step 2\n2. The system warns.\n", "after step 2\n");
    check_outline("**Alternative flow (Storm at step 2):**\n1. The system warns.\n", "at step 2: Storm");
}

#[test]
fn the_keys_of_its_steps_place_a_flow() {
    check("**She picks a raft**\n\n3A1. The system warns.\n3A2. She leaves.\n", "at step 3: She picks a raft");
    check("2a1. The system warns.\n3a1. The bank calls.\n", "Alternative 3a, at step 3");
    check("2a. No boat\n2a.b No oars\n1. The system warns.\n", "2a.b, at step 2");
}

#[test]
fn a_key_that_names_no_step_is_unread() {
    check("2a. No boat\n1. The system warns.\n\n     9a. Storm\n", "[unread]: Storm");
}

#[test]
fn a_letter_may_name_the_flow_while_the_numbers_count_on() {
    let flows = "2. (a) She cancels\n3. (a) The system closes the page\n3. (b) She has no cash\n";
    check(flows, "2a, at step 2: She cancels\n    3a. The system closes the page\n");
    check(flows, "Alternative 3b, at step 3");
    check_alternatives("Extensions:\n2a. She cancels\n3a. The system is down\n", 2);
}

#[test]
fn steps_count_from_one_below_a_bare_step_number() {
    let flows = "Step 2: No boat.\n1. Shows a warning.\n2. She waits.\n\nStep 3: No cash.\n1. Shows the way out.\n";
    check_alternatives(&format!("Extensions:\n\n{flows}"), 2);
    check(flows, "at step 3: No cash");
}

#[test]
fn alternatives_may_be_numbered_on_from_the_main_flow() {
    check("4. Storm\n   - The system warns.\n", "[assumed]: Storm");
}

#[test]
fn a_list_of_extensions_does_not_continue_the_main_flow() {
    check_outline("- Extensions: None\n\n2. No boat\n   - The system warns.\n", "alt1, at step 2: No boat");
}

#[test]
fn a_rejoin_may_be_a_field_an_ordinal_or_a_column() {
    for jump in
        ["Rejoin point: 2", "Go back to the second step.", "Resume at the 2nd step", "Go to step 2 (availability)"]
    {
        check(&format!("3a. No cash\n1. The system warns.\n2. {jump}\n"), "=> goes to step 2\n");
    }
    check("3a. No cash\n1. The system warns → Step 2\n", "goes to step 2");
    check("3a. No cash\n1. Go to step 2 (members only)\n", "goes to step 2 [assumed]");
    let table = "| Step | Condition | Action | Return to |\n|-|-|-|-|\n| 3 | No cash | The system warns | 1 |\n";
    check(table, "=> goes to step 1\n");
}

#[test]
fn a_loop_over_numbers_that_two_flows_have_is_assumed() {
    let steps = "1. The system asks.\n2. She answers.\n3. Repeat steps 1-2 until she is sure.\n";
    check(&format!("3a. No cash\n{steps}"), "goes to step 3a1 [assumed]");
}

#[test]
fn an_item_of_a_menu_is_no_end() {
    check("2a. No boat\n1. She picks Menu > Exit\n2. The system saves it.\n", "2a1. She picks Menu > Exit\n");
}

#[test]
fn a_condition_is_told_from_its_response() {
    check("2a. No boat - show the waiting list\n", "No boat\n    2a1. show the waiting list");
    check("2a. When the number of boats in the North Bay has been reached\n", "North Bay has been reached\n    =>");
    check_outline("Alternative flow A: It rains: 1. She waits here. 2. She leaves.\n", "A2. She leaves.");
    check_alternatives("| Exception | System response |\n|-|-|\n| No boat | Warn |\n| Storm | Close |\n", 2);
}

#[test]
fn an_open_ending_is_guessed_from_the_last_step() {
    check("2a. No boat\n1. The system asks her to pick another day.\n", "goes back to the step that it left [assumed]");
    check("2a. No size is given\n1. The system defaults to a small boat.\n", "goes on after the step that it left [");
}
