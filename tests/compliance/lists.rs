//! Steps that handle a whole list of people, and waits whose length is vague.

use abide::finding::Verdict::{NeedsReview, Satisfied, Violation};

use crate::harness::assert_verdicts;

const NO_SALE: &str = "when object(person, _) must not sell(business, personal information, _)";
const IN_TIME: &str = "when request(person, _) must send(business, copy, person) within 1 month";

#[test]
#[rustfmt::skip]
fn a_step_on_a_list_spares_whoever_was_struck_off_it() {
    assert_verdicts(&[("struck off", NO_SALE, &[
        (Satisfied, "1. The member opts out. | 2. The clerk strikes her off the list. \
                   | 3. The clerk sells the names and addresses on the list to a broker."),
        (Violation, "1. The member opts out. | 2. The clerk leaves her on the list. \
                   | 3. The clerk sells the names and addresses on the list to a broker."),
        (Violation, "1. The member opts out. | 2. The clerk sells the names and addresses on the list to a broker. \
                   | 3. The clerk strikes her off the list."),
        (Violation, "1. The member opts out. | 2. The clerk strikes her off the list. \
                   | 3. The clerk sells her address to a broker."),
        (Violation, "1. The member opts out. | 2. The clerk strikes her off the waiting list. \
                   | 3. The clerk sells the member list to a broker."),
        (Violation, "1. The member opts out. | 2. The clerk strikes her off the list. | 3. The clerk adds her to the list. \
                   | 4. The clerk sells the names and addresses on the list to a broker."),
    ])]);
}

#[test]
#[rustfmt::skip]
fn a_filter_keeps_out_those_who_have_objected_by_then() {
    assert_verdicts(&[("filtered", NO_SALE, &[
        (Satisfied, "1. The member opts out. | 2. The system drops the members who have opted out. \
                   | 3. The system sells the members' addresses to a broker."),
        (Satisfied, "1. The member opts out. \
                   | 2. The system sells the addresses of members who have not opted out to a broker."),
        (Violation, "1. The system drops the members who have opted out. | 2. The member opts out. \
                   | 3. The system sells the members' addresses to a broker."),
    ])]);
}

#[test]
#[rustfmt::skip]
fn a_wait_counts_however_its_length_is_put() {
    assert_verdicts(&[("in time", IN_TIME, &[
        (Violation, "1. The customer requests a copy. | 2. After a hundred days, the clerk sends her the copy."),
        (Violation, "1. The customer requests a copy. | 2. After one and a half months, the clerk sends her the copy."),
        (Violation, "1. The customer requests a copy. | 2. After three weeks and twenty days, the clerk sends her the copy."),
        (Violation, "1. The customer requests a copy. | 2. After 6 wks, the clerk sends her the copy."),
        (Violation, "1. The customer requests a copy. | 2. Months later, the clerk sends her the copy."),
        (Violation, "1. The customer requests a copy. | 2. On day 40 the clerk sends her the copy."),
        (NeedsReview, "1. The customer requests a copy. | 2. After several weeks, the clerk sends her the copy."),
        (NeedsReview, "1. The customer requests a copy. | 2. At the end of the year, the clerk sends her the copy."),
        (Satisfied, "1. The customer requests a copy. | 2. A few days later, the clerk sends her the copy."),
        (Satisfied, "1. The customer requests a copy. | 2. After 1,5 weeks, the clerk sends her the copy."),
    ])]);
}
