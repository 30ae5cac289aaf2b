//! Small differences that decide a verdict: acts that are only named, doubts, and what is undone or out of reach.

use abide::finding::Verdict::{NeedsReview, NotTriggered, Satisfied, Violation};
use abide::source::Source;
use abide::terms::Answers;

use crate::harness::{analysis, assert_verdicts, first, report};

const ERASE: &str = "must erase(_, address)";
const NO_ERASING: &str = "when erase() forbidden";

#[test]
#[rustfmt::skip]
fn an_act_that_is_only_named_discharges_nothing() {
    assert_verdicts(&[
        ("done", ERASE, &[(Satisfied, "1. The clerk closes the account by deleting the address.")]),
        ("instead of it", ERASE, &[(Violation, "1. The clerk archives the order instead of deleting the address.")]),
        ("the means of what is not done", ERASE, &[
            (NeedsReview, "1. The clerk does not close the account by deleting the address."),
        ]),
        ("whether to do it", ERASE, &[(Violation, "1. The clerk manages whether to delete the address.")]),
        ("found to be possible", "must pay(_, fee)", &[
            (Violation, "1. The clerk confirms that the customer can pay the fee."),
        ]),
        ("true only after a failure", ERASE, &[
            (Violation, "1. The clerk closes the account. | Postconditions: | - On failure | - The address is deleted."),
        ]),
    ]);
}

#[test]
#[rustfmt::skip]
fn five_working_days_make_a_week() {
    assert_verdicts(&[("a wait", "when @Order must @Ship within 6 days", &[
        (Satisfied, "1. Order. | 2. The clerk waits 5 days. | 3. Ship."),
        (Violation, "1. Order. | 2. The clerk waits 5 working days. | 3. Ship."),
    ])]);
}

#[test]
#[rustfmt::skip]
fn a_verb_that_the_reading_leaves_out_is_in_doubt() {
    assert_verdicts(&[("garbled", NO_ERASING, &[(NeedsReview, "1. The clerk pays the the supplier of with delete")])]);
}

#[test]
fn that_an_unread_step_matters_does_not_say_which_act_it_is() {
    let (mut analysis, model) = (analysis(ERASE), "1. Der Kunde unterschreibt das Formular.");
    let open = first(report(&analysis, model));
    let saved = format!("format = 1\n[answers]\n{:?} = \"yes\"", open.findings[0].questions[0]);
    analysis.answers = Answers::parse(&Source::new("answers.toml", saved)).unwrap();
    let answered = first(report(&analysis, model));
    assert_eq!(answered.verdict, NeedsReview);
    assert_ne!(answered.findings[0].questions, open.findings[0].questions);
}

#[test]
#[rustfmt::skip]
fn every_reading_of_the_model_counts() {
    assert_verdicts(&[
        ("one guessed ending is right, and the other wrong", "when @Y and once @X must not @Z", &[
            (NeedsReview, "1. A. | 2. B. | 3. C. | 4. Z. | Extensions: | 1a. It is late. | 1a1. X. \
                         | 2a. The payment fails. | 2a1. Y."),
        ]),
        ("what may undo the act", "when @Ship must once @Agree since get(business, personal information) first", &[
            (NeedsReview, "1. Agree. | 2. The clerk collects the customer's fingerprnt. | 3. Ship."),
        ]),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_is_undone_or_out_of_reach_does_not_count() {
    assert_verdicts(&[
        ("a branch on consent that is withdrawn", "when @Ship forbidden", &[
            (NotTriggered, "1. The customer gives her consent. | 2. The customer withdraws her consent. | 3. Wait. \
                          | Extensions: | 3a. The customer has given her consent. | 3a1. Ship. | 3a2. The use case ends."),
        ]),
        ("a step after the end", "when @A unless anywhere @C must @B", &[(NeedsReview, "1. A. | 2. The use case ends. | 3. C.")]),
        ("one 'since' within another", "when @S must once (once @A since @B) since @C first", &[
            (Violation, "1. A. | 2. B. | 3. S."),
        ]),
    ]);
}
