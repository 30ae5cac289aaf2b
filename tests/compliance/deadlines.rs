//! Duties with a time limit.

use abide::finding::Verdict::{Compensated, NeedsReview, Satisfied, Violation};

use crate::harness::{assert_verdicts, check};

const IN_THREE_DAYS: &str = "when @S must @A within 72 hours";
const ANSWER: &str = "when request(?person, _) must notify(business, _, ?person) within 1 month";

#[test]
#[rustfmt::skip]
fn timers() {
    assert_verdicts(&[
        ("one wait", IN_THREE_DAYS, &[
            (Satisfied, "start > S > catch1[timer=P3D] > A > end"),
            (Violation, "start > S > catch1[timer=P3DT1M] > A > end"),
            (Satisfied, "start > catch1[timer=P9D] > S > A > catch2[timer=P9D] > end"),
            (Violation, "start > S > catch1[timer,name=Wait_one_week] > A > end"),
            (NeedsReview, "start > S > catch1[timer] > A > end"),
            (NeedsReview, "start > S > catch1[timer,name=Wait_at_least_2_days] > A > end"),
            (NeedsReview, "start > S > catch1[timer,name=1_day_before_the_fair] > A > end"),
            (NeedsReview, "start > S > catch1[timer=2099-01-01T00:00:00Z,name=Wait_1_day] > A > end"),
            (NeedsReview, "start > S > catch1[timer=R/2099-01-01T00:00:00Z/P1D] > A > end"),
            (Violation, "start > S > catch1[timer=P1D] > end"),
        ]),
        ("waits in a row add up, and concurrent ones overlap", IN_THREE_DAYS, &[
            (Violation, "start > S > catch1[timer=P2D] > catch2[timer=P2D] > A > end"),
            (Satisfied, "start > S > and1 > catch1[timer=P2D] > and2 > A > end  and1 > catch2[timer=P2D] > and2"),
            (Satisfied, "start > S > and1 > catch1[timer=P9D] > and2 > end  and1 > B > A > and2"),
            (Violation, "start > S > xor1 > catch1[timer=P9D] > xor2 > A > end  xor1 > xor2"),
        ]),
        ("a timer that started before the trigger", IN_THREE_DAYS, &[
            (Satisfied, "start > and1 > catch1[timer=P5D] > and2 > A > end  and1 > catch2[timer=P2D] > S > and2"),
            (Violation, "start > and1 > catch1[timer=P5D] > and2 > A > end  and1 > catch2[timer=P1D] > S > and2"),
        ]),
        ("timers fire in order", IN_THREE_DAYS, &[
            (Satisfied, "start > S > race1 > catch1[timer=P1D] > xor1 > A > end  race1 > catch2[timer=P9D] > xor1"),
            (Satisfied, "start > S > sub1 { start2 > catch1[timer=P9D] > end2 } > xor1 > A > end \
                         on1[host=sub1,timer=P2D] > xor1"),
        ]),
        ("an activity may last until its timer", IN_THREE_DAYS, &[
            (Violation, "start > S > B > xor1 > A > end  on1[host=B,timer=P5D] > xor1"),
            (Satisfied, "start > S > B > xor1 > A > end  on1[host=B,timer=P2D] > xor1"),
            (Violation, "start > S > sub1 { start2 > B > end2 } > xor1 > A > end  on1[host=sub1,timer=P5D] > xor1"),
            (Satisfied, "start > S > and1 > B > end  on1[host=B,timer=P5D] > end  and1 > A > end"),
            (NeedsReview, "start > S > A > end  on1[host=A,timer=P5D,keep] > B > end2"),
        ]),
        ("a message that may not come", IN_THREE_DAYS, &[
            (Violation, "start > S > race1 > catch1[message=reply] > xor1 > A > end  race1 > catch2[timer=P5D] > xor1"),
            (Satisfied, "start > S > race1 > catch1[message=reply] > xor1 > A > end  race1 > catch2[timer=P1D] > xor1"),
        ]),
        ("loops", IN_THREE_DAYS, &[
            (NeedsReview, "start > S > xor1 > B > xor2 > A > end  xor2 > catch1[timer=PT1S] > xor1"),
            (NeedsReview, "start > S > xor1 > B > xor2 > A > end  xor2 > catch1[timer=P2D] > xor1"),
            (Violation, "start > S > xor1 > B > xor2 > A > end  xor2 > catch1[timer=P4D] > xor1"),
            (Satisfied, "start > S > catch1[timer=P1D] > xor1 > B > xor2 > A > end  xor2 > xor1"),
            (Satisfied, "start > S > sub1 { start2 > xor1 > xor2 > end2  xor2 > catch1[timer=PT1H] > xor1 } > xor3 > A > end \
                         on1[host=sub1,timer=P2D] > xor3"),
        ]),
        ("each act in time", "when @S must @A and @B within 3 days", &[
            (Satisfied, "start > S > B > catch1[timer=P2D] > A > end"),
            (Violation, "start > S > B > catch1[timer=P4D] > A > end"),
        ]),
        ("an exception", "when @S unless once @B must @A within 3 days", &[
            (Satisfied, "start > xor1 > B > S > xor2 > A > end  xor1 > xor3 > S2[name=S] > A2[name=A] > end \
                         xor2 > catch1[timer=P9D] > A"),
        ]),
    ]);
}

#[test]
#[rustfmt::skip]
fn extensions_and_remedies() {
    assert_verdicts(&[
        ("a notice in time", "when @S must @A within 1 month extended to 3 months by @N", &[
            (Satisfied, "start > S > sub1 { start2 > catch1[timer=P50D] > end2 } > A > end \
                         on1[host=sub1,timer=P20D,keep] > N > end3"),
            (Violation, "start > S > sub1 { start2 > catch1[timer=P50D] > end2 } > A > end \
                         on1[host=sub1,timer=P40D,keep] > N > end3"),
            (Violation, "start > S > N > catch1[timer=P4M] > A > end"),
            (Violation, "start > N > S > catch1[timer=P2M] > A > end"),
            (Satisfied, "start > S > catch1[timer=P30D] > A > end"),
        ]),
        ("a remedy for lateness", "when @S must @A within 3 days otherwise must @B", &[
            (Compensated, "start > S > catch1[timer=P5D] > A > B > end"),
            (Violation, "start > S > catch1[timer=P5D] > A > xor1 > B > end  xor1 > end"),
            (Satisfied, "start > S > catch1[timer=P1D] > A > end"),
        ]),
        ("from the start", "must @A within 3 days", &[
            (Violation, "start > catch1[timer=P5D] > A > end"), (Satisfied, "start > catch1[timer=P1D] > A > end"),
        ]),
        ("from the start of a use case", r#"must step "Print the card" within 3 days"#, &[
            (Violation, "1. The clerk waits for five days. | 2. Print the card."),
        ]),
    ]);
}

#[test]
#[rustfmt::skip]
fn durations_in_steps() {
    assert_verdicts(&[("steps", ANSWER, &[
        (Violation, "1. The customer requests a copy. | 2. After ten weeks, the clerk informs the customer of the result."),
        (Violation, "1. The customer requests a copy. | 2. The clerk waits six weeks. \
                   | 3. The clerk informs the customer of the result."),
        (Satisfied, "1. The customer requests a copy. | 2. Two weeks later, the clerk informs the customer of the result."),
        (Satisfied, "1. The customer requests a copy. | 2. Within two weeks, the clerk informs the customer of the result."),
        (NeedsReview, "1. The customer requests a copy. | 2. Within 90 days, the clerk informs the customer of the result."),
        (Satisfied, "1. The customer requests a copy. | 2. The system stores the form for two years. \
                   | 3. The clerk informs the customer of the result."),
        (NeedsReview, "1. The customer requests a copy. | 2. The clerk searches the archive for two months. \
                     | 3. The clerk informs the customer of the result."),
        (Violation, "1. The customer requests a copy. | 2. The archive sends the file. \
                   | 3. The clerk informs the customer of the result. \
                   | Extensions: | 2a. The archive does not reply within 45 days. | 2a1. Resume at step 3."),
        (NeedsReview, "1. The customer requests a copy. | 2. The clerk waits twenty days. | 3. The clerk checks the file. \
                     | 4. The clerk informs the customer of the result. \
                     | Extensions: | 3a. The file is not ready. | 3a1. Resume at step 2."),
    ])]);
}

#[test]
fn a_late_run_shows_where_the_time_goes() {
    let result = check(IN_THREE_DAYS, "start > S > catch1[timer=P2D] > catch2[timer=PT36H] > A > B > end");
    let finding = &result.findings[0];
    assert_eq!(
        finding.message,
        r#"After S, the rule requires within 72 hours that "A" is done. A run can take 84 hours."#
    );
    let notes: Vec<_> =
        finding.trace.iter().filter_map(|step| Some((&step.element[..], step.note.as_deref()?))).collect();
    assert_eq!(
        notes,
        [("S", "triggers the rule"), ("catch1", "takes 2 days"), ("catch2", "takes 36 hours"), ("A", "comes too late")]
    );
}

#[test]
fn a_deadline_with_no_time_to_set_against_it_is_listed_as_not_shown() {
    let not_shown = |model| check(IN_THREE_DAYS, model).provision.unwrap().deadline_not_shown;
    assert_eq!(not_shown("start > S > A > end").as_deref(), Some("72 hours"));
    assert_eq!(not_shown("start > S > A > catch1[timer=P1D] > end").as_deref(), Some("72 hours"));
    assert_eq!(not_shown("start > S > catch1[timer=P1D] > A > end"), None);
}

#[test]
fn many_parallel_branches_are_not_tried_in_every_order() {
    let branches: String = (0..40).map(|at| format!("and1 > B{at} > C{at} > and2 ")).collect();
    let model = format!("start > S > and1 > catch1[timer=P1D] > and2 > A > end {branches}");
    assert_eq!(check(IN_THREE_DAYS, &model).verdict, Satisfied);
}

#[test]
fn a_slow_branch_counts_if_another_use_case_opens_it() {
    let model = "# UC1 Join | 1. The customer consents. \
               | # UC2 Serve | 1. S | 2. The clerk files the form. | 3. A | Extensions: | 2a. The customer has consented. \
               | 2a1. The clerk waits ten days. | 2a2. Resume at step 3.";
    assert_eq!(check(IN_THREE_DAYS, model).verdict, Violation);
}
