//! Doubtful and recalled acts that the rest of a model settles.

use abide::finding::Verdict::{NeedsReview, Satisfied, Violation};

use crate::harness::assert_verdicts;

const CONTRACT_FIRST: &str =
    "when disclose(business, personal information, processor) must sign(_, processing contract) first";
const NO_PUBLISHING: &str = "when withdraw(person, consent) must not announce(business, personal information)";
const CONSENT_FIRST: &str = "when announce(business, personal information) must agree(person, _) first";

#[test]
#[rustfmt::skip]
fn a_guess_does_not_meet_a_duty_that_its_own_flow_goes_on_to_meet() {
    assert_verdicts(&[("drafted", CONTRACT_FIRST, &[
        (Violation, "1. Legal drafts the processing contract. | 2. The manager signs the processing contract. \
                   | 3. The clerk sends the members' addresses to the processor. | Extensions: \
                   | 2a. The manager is unavailable. | 2a1. Resume at step 3."),
        (NeedsReview, "1. Legal drafts the processing contract. \
                     | 2. The clerk sends the members' addresses to the processor."),
        // The guess may be the contract for this transfer, and the signing one for the next.
        (NeedsReview, "1. Legal drafts the processing contract. \
                     | 2. The clerk sends the members' addresses to the processor. \
                     | 3. The manager signs the processing contract."),
        // On a branch of its own, the guess stands in for the certain step.
        (NeedsReview, "1. The clerk lists the members. | 2. The manager signs the processing contract. \
                     | 3. The clerk sends the members' addresses to the processor. | Extensions: \
                     | 2a. The manager is unavailable. | 2a1. Legal drafts the processing contract. | 2a2. Resume at step 3. \
                     | 3a. The line is down. | 3a1. Resume at step 1."),
    ])]);
}

#[test]
#[rustfmt::skip]
fn a_condition_in_the_past_tense_recalls_an_act() {
    assert_verdicts(&[
        ("breaks no prohibition", NO_PUBLISHING, &[
            (Satisfied, "1. The member withdraws her consent. | 2. The clerk closes the case. | Extensions: \
                       | 2a. Her photo was published. | 2a1. The clerk takes it down."),
            (Violation, "1. The member withdraws her consent. | 2. The clerk closes the case. | Extensions: \
                       | 2a. Her photo is published. | 2a1. The clerk rings her."),
        ]),
        ("may have had its consent", CONSENT_FIRST, &[
            (NeedsReview, "1. The member rings. | 2. The clerk closes the case. | Extensions: \
                         | 2a. Her photo was published. | 2a1. The clerk takes it down."),
        ]),
    ]);
}
