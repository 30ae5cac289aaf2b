//! Words that raise a question where no step triggers a rule.

use abide::finding::Verdict::{NeedsReview, NotTriggered, Satisfied, Violation};
use abide::source::Source;
use abide::terms::Answers;

use crate::harness::{analysis, assert_verdicts, first, report};

const RULE: &str = "when @Hold must @Thaw hinted by \"freeze, set aside\" and personal information";

#[test]
#[rustfmt::skip]
fn every_sign_must_stand_in_one_use_case() {
    assert_verdicts(&[("signs", RULE, &[
        (NeedsReview, "1. The clerk froze the entry. | 2. The clerk checks the postcode."),
        (NeedsReview, "1. The clerk SETS ASIDE the postcodes."),
        (NeedsReview, "start > A[name=Freeze_entry] > B[name=Check_postcode] > end"),
        (NotTriggered, "1. The clerk freezes the peas."),
        (NotTriggered, "1. The clerk sets the postcode."),
        (NotTriggered, "1. The clerk says that she can freeze the postcode."),
        (NotTriggered, "# UC1 Cool | Main flow: | 1. The clerk freezes the peas. \
                      | # UC2 Post | Main flow: | 1. The clerk checks the postcode."),
    ])]);
}

#[test]
fn signs_far_apart_are_chance() {
    let waits: String = (2..30).map(|number| format!("| {number}. The clerk waits. ")).collect();
    let model = format!("1. The clerk freezes the peas. {waits}| 30. The clerk checks the postcode.");
    assert_eq!(first(report(&analysis(RULE), &model)).verdict, NotTriggered);
}

#[test]
#[rustfmt::skip]
fn a_rule_that_is_triggered_or_out_of_scope_needs_no_hint() {
    assert_verdicts(&[
        ("triggered", RULE, &[
            (Satisfied, "1. Hold. | 2. The clerk freezes the postcode. | 3. Thaw."),
            (Violation, "1. Hold. | 2. The clerk freezes the postcode."),
        ]),
        ("scope", "if mentions patient when @Hold must @Thaw hinted by \"freeze\" hinted by \"chill\"", &[
            (NotTriggered, "1. The clerk freezes the entry."),
            (NeedsReview, "1. The patient chills the sample."),
        ]),
    ]);
}

#[test]
fn only_a_no_lets_the_model_pass() {
    let (mut analysis, model) = (analysis(RULE), "1. The clerk checks the postcode. | 2. The clerk freezes it.");
    let finding = first(report(&analysis, model)).findings.remove(0);
    assert_eq!(finding.questions, ["Does the rule test/r concern \"The clerk freezes it\"?"]);
    assert!(finding.message.contains("'freezes', 'postcode'"), "{}", finding.message);
    for (answer, verdict) in [("no", NotTriggered), ("yes", NeedsReview)] {
        let saved = format!("format = 1\n[answers]\n{:?} = {answer:?}", finding.questions[0]);
        analysis.answers = Answers::parse(&Source::new("answers.toml", saved)).unwrap();
        let result = first(report(&analysis, model));
        assert_eq!(result.verdict, verdict);
        assert!(result.findings.iter().all(|it| it.questions.is_empty()));
    }
}
