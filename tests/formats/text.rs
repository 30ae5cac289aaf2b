//! The text report says each thing once.

use crate::notation::xml;
use crate::{PAYS, Project, use_case};

#[test]
fn a_question_is_asked_once_with_the_rules_that_it_holds_up() {
    let project = Project::with("pay.md", &use_case(&["The manager eyeballs the invoice.", PAYS, "Ship"]));
    project.edit(
        "house.rules",
        "rule approve-first",
        "terms {\n  act approve\n    maybe: eyeball\n}\nrule approve-first",
    );
    project.edit("house.rules", "must step \"Check\" first", "must approve(business, invoice) first");
    let folded = project.run("check");
    folded
        .assert(3, &["It holds up 2 rules:", "pay.md:6  \"The clerk pays the invoice.\"\n      house: approve-first"]);
    assert_eq!(folded.out.matches("Question:").count(), 1);
    assert_eq!(project.run("check --verbose").out.matches("Scenario:").count(), 2);
}

#[test]
fn among_several_models_a_clean_one_takes_a_line_and_assumptions_stand_once() {
    let model = |task: &str| xml(&format!("start > xor1 > {task} > end1  xor1 > end2"));
    let project = Project::with("a.bpmn", &model("Pack"));
    project.write("b.bpmn", &model("Ship"));
    let output = project.run("check");
    assert!(output.out.lines().next().unwrap().ends_with(" satisfied, 3 not triggered"), "{}", output.out);
    output.assert(1, &["b.bpmn\n\nViolations", "always is (2 times)", "  house: approve-first, no-mail\n"]);
}

#[test]
fn further_findings_of_a_rule_take_a_line_each() {
    let project = Project::with("pay.md", &use_case(&[PAYS; 5]));
    let output = project.run("check");
    output.assert(1, &["Also at:\n      pay.md:8  \"The clerk pays", &project.fingerprints("house/approve-first")[4]]);
    assert_eq!(output.out.matches("Scenario:").count(), 3);
}

#[test]
fn a_thing_with_a_name_in_another_language_is_asked_about_and_a_product_is_not() {
    let cases = [("the Kundenadresse", true), ("the henkilotunnus", true), ("Zorblex", false), ("the webhook", false)];
    for (thing, is_asked) in cases {
        let sends = format!("The system sends {thing} to the advertising partner.");
        let project = Project::with("shop.md", &use_case(&["The customer opens the shop.", &sends]));
        let report = project.run("check --rules appi --format json").json();
        let questions =
            crate::findings(&report, "appi/third-party-consent").first().map(|it| it["questions"][0].clone());
        let question = format!("Does '{}' count as personal information?", thing.replace("the ", "").to_lowercase());
        assert_eq!(questions, is_asked.then(|| question.into()), "{thing}");
    }
}

#[test]
fn every_format_says_what_a_pass_rests_on() {
    let project = Project::with("a.bpmn", &xml("start > Ask > Tell > end"));
    project.write("b.bpmn", &xml("start > Ask > Tell > end  on1[host=?] > Tell"));
    project.write("house.rules", "regulation house rule answer { when step \"Ask\" must step \"Tell\" within 1 day }");
    for format in ["text", "junit", "sarif"] {
        let output = project.run(&format!("check --only compliance --format {format}"));
        output.assert(0, &["structural error"]);
        assert_eq!(output.out.matches("Deadline not shown").count(), 2, "{}", output.out);
    }
    project.run("check a.bpmn --only soundness").assert(0, &["No regulation was checked."]);
}
