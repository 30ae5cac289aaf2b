//! Rules over case frames, against use cases.

use abide::finding::Verdict::{Excepted, NeedsReview, NotTriggered, Satisfied, Violation};
use abide::source::Source;
use abide::terms::Answers;

use crate::harness::{analysis, assert_verdicts, first, report};

pub const PURPOSE: &str = "when get(?business, personal information, ?person)
    unless once (notify(?business, purpose of use, ?person) or announce(?business, purpose of use))
    must notify(?business, purpose of use, ?person) or announce(?business, purpose of use)";
const CONSENT: &str = "when disclose(?business, personal information, ?third-party) must agree(person, _) first";

#[test]
#[rustfmt::skip]
fn the_case_of_the_paper() {
    assert_verdicts(&[("purpose of use", PURPOSE, &[
        (Violation, "1. The user sends his personal information to the system. | 2. The system stores it."),
        (Satisfied, "1. The user sends his personal information to the system. \
                   | 2. The system notifies the user of the purpose of use."),
        (Satisfied, "1. The user sends his personal information to the system. \
                   | 2. The system announces the purpose of use."),
        (Excepted, "1. The system announces the purpose of use. \
                  | 2. The user sends his personal information to the system."),
        (Violation, "1. The user sends his personal information to the system. | 2. The system checks the form. \
                   | 3. The system notifies the user of the purpose of use. \
                   | Extensions: | 2a. The form is incomplete. | 2a1. The use case ends."),
        (NotTriggered, "1. The user selects a colour. | 2. The system shows the price."),
    ])]);
}

#[test]
#[rustfmt::skip]
fn variables() {
    assert_verdicts(&[
        ("the rule holds for each binding", PURPOSE, &[
            (Violation, "1. The customer enters her address. | 2. The guarantor enters his address. \
                       | 3. The system notifies the customer of the purpose of use."),
            (Satisfied, "1. The customer enters her address. | 2. The guarantor enters his address. \
                       | 3. The system notifies the customer of the purpose of use. \
                       | 4. The system notifies the guarantor of the purpose of use."),
        ]),
        ("staff bind as their organisation", PURPOSE, &[
            (Satisfied, "1. The clerk collects the customer's address. \
                       | 2. The manager notifies the customer of the purpose of use."),
        ]),
        ("a variable of the act alone means some", "when get(_, personal information) must pay(_, _, ?anyone)", &[
            (Satisfied, "1. The customer enters her address. | 2. The clerk pays a fee to the courier."),
            (Violation, "1. The customer enters her address. | 2. The clerk prints a card."),
        ]),
    ]);
}

#[test]
#[rustfmt::skip]
fn separate_use_cases() {
    const ERASABLE: &str = "# Use case: Join | 1. The customer enters her address. \
        | # Use case: Leave | 1. The customer asks the system to erase her address. | 2. The system erases her address.";
    const INNER_PAUSE: &str = "# Use case: Service | 1. Open the hatch. | 2. Close the hatch. \
        | # Use case: Run | 1. Start the motor.";
    assert_verdicts(&[
        ("a notice in an unrelated use case", PURPOSE, &[
            (Violation, "# Use case: Join | 1. The customer enters her address. \
                       | # Use case: Browse | 1. The system notifies the customer of the purpose of use."),
        ]),
        ("a notice that a precondition waits for", PURPOSE, &[
            (Excepted, "# Use case: Join | Precondition: The welcome page is open. | 1. The customer enters her address. \
                      | # Use case: Browse | Postcondition: The welcome page is open. \
                      | 1. The system notifies the customer of the purpose of use."),
        ]),
        ("an assumed precondition counts for once", PURPOSE, &[
            (Excepted, "Precondition: The system has notified the customer of the purpose of use. \
                      | 1. The customer enters her address."),
        ]),
        ("a right met by another use case",
         "when get(?business, personal information, ?person) must allow erase(?business, personal information)", &[
            (Satisfied, ERASABLE), (Violation, "1. The customer enters her address. | 2. The system stores it."),
        ]),
        ("only when they overlap",
         r#"when step "Open the hatch" must not step "Start the motor" until step "Close the hatch""#, &[
            (NeedsReview, INNER_PAUSE),
            (Satisfied, "1. Open the hatch. | 2. Close the hatch. | 3. Start the motor."),
        ]),
        ("one after another", r#"when step "Open the hatch" must not step "Start the motor""#, &[(Violation, INNER_PAUSE)]),
        ("nobody is bound to start", r#"must step "Close the hatch""#, &[
            (Satisfied, "1. Open the hatch. | 2. Close the hatch."), (Violation, INNER_PAUSE),
        ]),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_a_step_performs() {
    assert_verdicts(&[
        ("several acts, in the order written",
         "when get(?business, personal information, ?person) must notify(?business, purpose of use, ?person) first", &[
            (Satisfied, "1. The clerk notifies the customer of the purpose of use and collects her address."),
            (Violation, "1. The clerk collects the customer's address and notifies her of the purpose of use."),
        ]),
        ("a negated act", PURPOSE, &[
            (Violation, "1. The customer enters her address. \
                       | 2. The system does not notify the customer of the purpose of use."),
        ]),
        ("asking is not giving", CONSENT, &[
            (Violation, "1. The system asks the customer for consent. \
                       | 2. The system sends the customer's address to an advertiser."),
            (Satisfied, "1. The customer gives consent. | 2. The system sends the customer's address to an advertiser."),
        ]),
        ("a flow that replaces its step", CONSENT, &[
            (Violation, "1. The system asks the customer for consent. | 2. The customer agrees. \
                       | 3. The system sends the customer's address to an advertiser. | 4. The system prints a card. \
                       | Extensions: | 2a. The customer refuses. | 2a1. Resume at step 3."),
            (Satisfied, "1. The system asks the customer for consent. | 2. The customer agrees. \
                       | 3. The system sends the customer's address to an advertiser. | 4. The system prints a card. \
                       | Extensions: | 2a. The customer refuses. | 2a1. Resume at step 4."),
        ]),
        ("a flow that follows its step", PURPOSE, &[
            (Violation, "1. The customer enters her postcode. | 2. The system notifies her of the purpose of use. \
                       | Extensions: | 1a. The postcode is invalid. | 1a1. The use case ends."),
            (Satisfied, "1. The customer enters her postcode. | 2. The system notifies her of the purpose of use. \
                       | Extensions: | 1a. The postcode is invalid. | 1a1. Resume at step 1."),
        ]),
        ("tracked consent is a guard", CONSENT, &[
            (Satisfied, "start > xor1 > A[name=Customer_gives_consent] > xor2 > xor3[name=Consent_given?] \
                         yes> B[name=Send_customer_address_to_advertiser] > end  xor1 > xor2  xor3 no> end"),
            (Violation, "start > xor1 > A[name=Customer_gives_consent] > xor2 > xor3[name=Consent_given?] \
                         no> B[name=Send_customer_address_to_advertiser] > end  xor1 > xor2  xor3 yes> end"),
        ]),
    ]);
}

#[test]
fn an_uncertain_match_is_a_question_that_an_answer_settles() {
    let situation = "1. The clerk collects the customer's fingerprnt. | 2. The system prints a card.";
    let discharge = "1. The customer enters her address. | 2. The system shows her a notice.";
    for (model, yes, no) in [(situation, Violation, NotTriggered), (discharge, Satisfied, Violation)] {
        let mut analysis = analysis(PURPOSE);
        let open = first(report(&analysis, model));
        assert_eq!(open.verdict, NeedsReview, "{model}");
        for (answer, verdict) in [("yes", yes), ("no", no)] {
            let saved = format!("format = 1\n[answers]\n{:?} = \"{answer}\"", open.findings[0].questions[0]);
            analysis.answers = Answers::parse(&Source::new("answers.toml", saved)).unwrap();
            assert_eq!(first(report(&analysis, model)).verdict, verdict, "{model}: {answer}");
        }
    }
}

#[test]
#[rustfmt::skip]
fn an_uncertain_match_that_cannot_change_the_verdict_is_no_question() {
    assert_verdicts(&[
        ("met either way", PURPOSE, &[
            (Satisfied, "1. The clerk collects the customer's fingerprnt. | 2. The system notifies her of the purpose of use."),
        ]),
        ("one doubt, used both ways", "when get(_, personal information) must store(_, personal information)", &[
            (Satisfied, "1. The clerk collects and stores the customer's adress."),
        ]),
    ]);
}

#[test]
fn an_unread_step_does_not_meet_the_duty_that_it_may_trigger() {
    let model = "1. The clerk opens the door. | 2. Der Kunde nennt seine Anschrift und seinen Namen.";
    for demand in ["must store(_, personal information)", "unless store(_, personal information) must @B"] {
        let rule = format!("when get(_, personal information) {demand}");
        assert_eq!(first(report(&analysis(&rule), model)).verdict, NeedsReview, "{rule}");
    }
}
