//! Wordings of use case flows that must not pass for a plain sequence of steps.

use abide::finding::Verdict::{self, NeedsReview, Satisfied, Violation};

use crate::harness::check;

const RULE: &str = r#"when step "The driver asks for a van." must step "The clerk stamps the form.""#;

/// Each case gives the second step of four, and what follows the main flow.
fn assert_verdicts(cases: &[(&str, &str, Verdict)]) {
    for (second, rest, verdict) in cases {
        let model = format!(
            "1. The driver asks for a van.|2. {second}|3. The clerk stamps the form.|4. The driver takes the key.|{rest}"
        );
        assert_eq!(check(RULE, &model).verdict, *verdict, "{model}");
    }
}

#[test]
fn a_hedged_step_is_a_question() {
    let cases = [
        ("When the van is large, the clerk stamps the form.", NeedsReview),
        ("The clerk stamps the form only when it rains.", NeedsReview),
        ("Upon request, the clerk stamps the form.", NeedsReview),
        ("For foreign drivers, the clerk stamps the form.", NeedsReview),
        ("Where appropriate, the clerk stamps the form.", NeedsReview),
        ("The clerk usually stamps the form.", NeedsReview),
        ("When done, the clerk stamps the form.", Satisfied),
        ("The clerk says that vans are washed on request.", Satisfied),
    ];
    for (step, verdict) in cases {
        let rule = format!(r#"when step "The driver asks for a van." must step "{step}""#);
        let result = check(&rule, &format!("1. The driver asks for a van.|2. {step}"));
        assert_eq!(result.verdict, verdict, "{step}");
        let questions = format!("{:?}", result.findings.iter().map(|it| &it.questions).collect::<Vec<_>>());
        assert_eq!(questions.contains("happen every time"), verdict == NeedsReview, "{questions}");
    }
}

#[test]
fn a_jump_keeps_every_outcome_open() {
    let cases = [
        ("Go to step 3.", Satisfied),
        ("Go to step three of the main flow.", Satisfied),
        ("Go to step four.", Violation),
        ("Go to step 3 or 4.", NeedsReview),
        ("The use case stops or goes back to step 2.", NeedsReview),
        ("Back to step 1, or the driver walks off.", NeedsReview),
        ("Back to step 2 (twice at most).", NeedsReview),
        ("Proceed to the last step.", NeedsReview),
        ("Resume at the handover.", NeedsReview),
        ("The clerk shows an error. Resume at the stamping step.", NeedsReview),
    ];
    for (jump, verdict) in cases {
        assert_verdicts(&[("The clerk looks.", &format!("Extensions:|2a. It rains.|2a1. {jump}"), verdict)]);
    }
}

#[test]
fn words_about_other_steps_are_questions() {
    assert_verdicts(&[
        ("If it rains, the clerk lends an umbrella.", "", Satisfied),
        ("If it rains, the clerk apologises and quits.", "", NeedsReview),
        ("If it rains, the clerk rejects the booking.", "", NeedsReview),
        ("If it rains, all later steps are omitted.", "", NeedsReview),
        ("If it rains, the clerk skips the following step.", "", NeedsReview),
        ("The clerk looks.", "5. Steps 2 to 4 are for firms only.", NeedsReview),
        ("The clerk looks.", "Notes:|Regulars bypass step 3.", NeedsReview),
        ("The clerk looks.", "Notes:|Step 3 takes a minute.", Satisfied),
        ("The clerk looks.", "## Remarks|2a. It rains.|2a1. The use case ends.", Violation),
        ("The clerk looks.", "## Exceptions|![chart](chart.png)", NeedsReview),
    ]);
}

#[test]
fn what_a_description_says_has_happened_is_a_question() {
    let rule = r#"when step "The driver asks for a van." must check(_, _) first"#;
    for (description, verdict) in [
        ("The licence has been checked.", NeedsReview),
        ("The clerk checks the licence.", Violation),
        ("It ends once the licence has been checked.", Violation),
    ] {
        let model =
            format!("Description: {description}||Main flow:|1. The driver asks for a van.|2. The driver leaves.");
        assert_eq!(check(rule, &model).verdict, verdict, "{description}");
    }
}

#[test]
fn skipping_a_later_step_keeps_the_steps_before_it() {
    let model = "1. If it rains, skip step 3.|2. The driver asks for a van.|3. The clerk stamps the form.|4. The driver leaves.";
    assert_eq!(check(RULE, model).verdict, NeedsReview);
}

#[test]
fn no_act_is_lost() {
    let models = [
        "1. The customer enters her address.|2. The use case ends once the system sells the address to an advertiser.",
        "1. The customer enters her address.|# Use case: Promote|Actor: Clerk|## Summary\
            |The clerk picks a customer. The system sells the address to an advertiser.",
    ];
    for model in models {
        assert_ne!(check("must not disclose(_, personal data, third party)", model).verdict, Satisfied, "{model}");
    }
}
