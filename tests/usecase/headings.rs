//! Titles and names of fields that are decorated, misplaced, or only look like one.

use crate::kinds::{START, check, check_alternatives, check_outline};
use crate::{outline, read};

const STEPS: &str = "1. The visitor picks a boat.\n2. The system checks it.\n3. The visitor pays.\n";

#[test]
fn ornaments_and_numbers_do_not_hide_a_name() {
    for (main, errors) in [
        (":boat: Main flow", ":warning: Exceptions"),
        ("Main flow {#main}", "Exceptions {#errors}"),
        ("B. Main flow", "C. Exceptions"),
        ("II. Main flow", "III. Exceptions"),
        ("01 - Main flow - By day", "02 - Exception flow - By night"),
    ] {
        check(&format!("## Hire\nActor: Visitor\n### {main}\n{STEPS}### {errors}\n- The lake is shut\n"), "Hire 3+1");
    }
    check_outline("## Exceptions\n### 🚣 E1 - No boat\n- The system warns.\n", "Alternative E1,");
    check_outline("## Exceptions\n- **❌ No boat:** The system warns.\n", "[assumed]: No boat\n");
    check(&format!("## Use_Case3: Hire\nMain flow:\n{STEPS}"), "Hire 3+0");
}

#[test]
fn flows_have_many_names() {
    for name in ["Unsuccessful scenarios", "Failure modes", "Special cases", "Deviations", "List of alternative flows"]
    {
        check_alternatives(&format!("## {name}\n- No boat is free\n- The card is declined\n"), 2);
    }
    for name in ["Expected flow", "Order of events", "User journey", "Main succes scenario"] {
        let steps = "1. Pick a boat\n2. Pay the fee\n";
        check(&format!("## Hire\nActor: Visitor\n\n**{name}:**\n{steps}\nExceptions:\n- No boat\n"), "Hire 2+1");
    }
}

#[test]
fn a_template_s_explanation_is_no_step() {
    let flows = format!("## Main flow\n(What she does on a good day)\n{STEPS}## Exceptions\n(What may go amiss)\n");
    check(&format!("# Use case: Hire\n{flows}"), "Hire 3+0");
}

#[test]
fn a_field_inside_a_flow_starts_nothing() {
    check(&format!("# Use case: Hire\n## Main flow\nTitle: A calm day\n{STEPS}"), "Hire 3+0");
    for steps in [
        "1. The visitor asks.\n2. System:\n3. The visitor pays.\n",
        "1. **Input**\n2. **Process**\n3. **Output**\n",
        "1. **Trigger:** She arrives\n2. **Input:** She picks\n3. **Result:** It prints\n",
    ] {
        check(&format!("# Use case: Hire\n## Main flow\n{steps}"), "Hire 3+0");
    }
    let steps = "1. The system warns.\n2. The visitor leaves.\n";
    check_outline(&format!("Extensions:\n\n**A1: No boat**\n\nActor: Visitor\n\nSteps:\n{steps}"), "A1.2. The visitor");
    check_alternatives(&format!("## Extensions\n### No boat\n**Main flow:**\n{steps}"), 1);
    check_outline(&format!("## Extensions\n### No boat\n#### Steps\n{steps}"), "[assumed]: No boat\n");
}

#[test]
fn fields_may_be_the_items_of_a_numbered_list() {
    let flow = "1. Main flow:\n   1. She picks a boat\n   2. She pays the fee\n";
    check(&format!("# Use case: Hire\n{flow}2. Exceptions:\n   1. No boat\n3. Postcondition: She rows\n"), "Hire 2+1");
}

#[test]
fn postconditions_may_be_given_flow_by_flow() {
    let ends = "## Postconditions\n**Main flow**: The boat is hers.\n\n**No boat**: The fee is back.\n";
    check_alternatives(ends, 0);
    let outline = outline(&read("boats.md", &format!("{START}{ends}")));
    assert!(outline.contains("Postcondition: The boat is hers.") && !outline.contains("fee is back"), "{outline}");
}

#[test]
fn a_heading_between_the_flows_cuts_none_off() {
    let extension = "## Extensions\n2a. No boat\n1. The system warns.\n";
    check(&format!("## Use case: Hire\n## Main flow\n{STEPS}## Screens\nSee the sketch.\n{extension}"), "Hire 3+1");
    check(&format!("## Use case: Hire\n## Actor\nVisitor\n## Why\nFun.\n## Main flow\n{STEPS}"), "Hire 3+0");
    let late = "## At dusk\n1. The visitor picks a lamp.\n2. The system adds the lamp.\n";
    check(&format!("# Hire\n## Main flow\n{STEPS}## Screens\nSee the sketch.\n{late}"), "Hire 3+1");
    check_alternatives("## Extensions\n## No boat\n1. The system warns.\n## Storm\n1. The system warns.\n", 2);
}

#[test]
fn not_every_identifier_opens_a_use_case() {
    let start = format!("# UC1 Hire\n## Main flow\n{STEPS}");
    let steps = "1. The system warns.\n2. The visitor leaves.\n";
    check(&format!("{start}## Extensions\n### UC1.1 No boat\n{steps}### UC1.2 Storm\n{steps}"), "Hire 3+2");
    check(&format!("{start}## Related use cases\nUC2 Swap\n## Extensions\n2a. No boat\n"), "Hire 3+1");
    check(&format!("# UC1 Hire\n**Includes:**\nUC2 Pay\n\n**Main flow**\n{STEPS}"), "Hire 3+0");
}

#[test]
fn a_title_may_be_plain_numbered_or_in_a_table() {
    let fields = "- Precondition: It is day\n- Main flow:\n  1. She picks a boat\n  2. She pays the fee\n";
    check(&format!("## Use case descriptions\n\nHire\n{fields}\nSwap\n{fields}"), "Hire 2+0, Swap 2+0");
    check(&format!("Use cases\n\n1. Hire\n\n{STEPS}\n2. Swap\n\n{STEPS}\n2.1. Swap\n\n{STEPS}"), "Hire 3+0, Swap 3+1");
    let cell = "1. She picks a boat<br>2. She pays the fee";
    let table = |name: &str| format!("| {name} | |\n|-|-|\n| Actor | Visitor |\n| Main flow | {cell} |\n\n");
    check(&(table("Hire") + &table("Swap")), "Hire 2+0, Swap 2+0");
    check(&format!("| Use case | Steps |\n|-|-|\n| Hire | {cell} |\n| Swap | {cell} |\n"), "Hire 2+0, Swap 2+0");
}

#[test]
fn a_recap_or_a_list_of_goals_is_no_use_case() {
    let rows = "| Actor | Visitor |\n| Main steps | She picks and pays |\n| Trigger | She comes |\n";
    check_alternatives(&format!("# Summary table\n| Element | Details |\n|-|-|\n{rows}"), 0);
    check("# Use cases\n## In scope\n1. The visitor wants a boat\n2. The visitor wants a ticket\n", "");
}
