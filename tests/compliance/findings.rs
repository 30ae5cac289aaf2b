//! What a finding says.

use crate::harness::check;
use crate::words::PURPOSE;

#[test]
#[rustfmt::skip]
fn a_message_is_plain_english_with_the_values_of_the_variables() {
    let cases = [
        (PURPOSE, "1. The customer enters her address.",
         "After \"The customer enters her address\", the rule requires that the business notifies the customer of the \
          purpose of use, or the business announces the purpose of use. A run can go without that. \
          No step of the model does it."),
        ("when sell(business, personal information, _) must agree(person, sale) first",
         "1. The system sells the customer's address to a data broker.",
         "Before \"The system sells the customer's address to a data broker\", the rule requires that the person agrees \
          to the sale. It can start without that. No step of the model does it."),
        ("when @S must not @A until @B", "start > S > A > end",
         "After S, the rule forbids that \"A\" is done until \"B\" is done. Yet A can happen."),
        ("when get(business, _, ?person) must allow request(?person, erase(_, personal information), business)",
         "1. The customer enters her address.",
         "After \"The customer enters her address\", it must be possible that the customer asks the business to erase \
          personal information. The model leaves no way to it. No step of the model does it."),
        ("when @S must not @A otherwise must @B", "start > S > A > xor1 > B > end  xor1 > C > end",
         "After S, the rule forbids that \"A\" is done. Yet A can happen. Nor can the remedy be counted on, which is that \
          \"B\" is done."),
    ];
    for (rule, model, message) in cases {
        assert_eq!(check(rule, model).findings[0].message, message);
    }
}

#[test]
fn a_duty_lost_by_staying_in_the_main_flow_shows_the_step_that_follows() {
    let model = "1. The customer enters her address. | 2. The system checks the form. | 3. The system prints a card. \
               | 4. The clerk packs the goods. | Extensions: | 2a. The form is incomplete. \
               | 2a1. The system notifies the customer of the purpose of use. | 2a2. Resume at step 3.";
    let last = check(PURPOSE, model).findings.remove(0).trace.pop().unwrap();
    assert_eq!(last.label, "The system prints a card.");
    assert_eq!(last.note.as_deref(), Some("from here on it cannot be counted on"));
}

#[test]
fn steps_elsewhere_are_marked_and_the_nearest_comes_first() {
    let model = "# Use case: Browse | 1. The system notifies the customer of the purpose of use. \
               | # Use case: Join | 1. The customer enters her address. | 2. The system checks the form. \
               | 3. The system prints a card. | Extensions: | 2a. The form is incomplete. \
               | 2a1. The clerk notifies the customer of the purpose of use. | 2a2. Resume at step 3.";
    let finding = check(PURPOSE, model).findings.remove(0);
    let shown: Vec<_> = finding.matches.iter().map(|it| (&it.label[..12], it.elsewhere)).collect();
    assert_eq!(shown, [("The customer", false), ("The clerk no", true), ("The system n", true)]);
}
