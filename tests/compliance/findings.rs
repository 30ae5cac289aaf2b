//! What a finding says.

use abide::finding::Verdict;

use crate::harness::{analysis, check, first, report};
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

#[test]
fn a_name_that_switches_a_rule_off_is_pointed_out() {
    let cases = [
        ("must not @xor1", "start > xor1 yes> A > end  xor1 no> end", "names \"xor1\", which is no step of any run"),
        ("must not step \"the clerk pays\"", "1. The clerk checks the bill. Then the clerk pays it.", "Did it mean"),
    ];
    for (rule, model, note) in cases {
        let assumptions = report(&analysis(rule), model).models.remove(0).assumptions;
        assert!(assumptions.iter().any(|it| it.message.contains(note)), "{rule}: {assumptions:?}");
    }
}

#[test]
fn a_decision_and_the_instances_of_a_task_are_steps_of_the_run() {
    let cases = [
        ("must not step \"Approved?\"", "start > xor1[name=Approved?] yes> A > end  xor1 no> end"),
        ("when @A must not @A", "start > A[parallel] > end"),
    ];
    for (rule, model) in cases {
        assert_eq!(check(rule, model).verdict, Verdict::Violation, "{rule}");
    }
}

#[test]
fn every_unread_step_is_asked_about_where_all_findings_are_wanted() {
    let steps: Vec<_> = (1..=3).map(|at| format!("{at}. Der Kunde nennt seine Anschrift zum {at}. Mal.")).collect();
    let mut analysis = analysis("when get(_, personal information) must @B");
    for (all_findings, count) in [(false, 2), (true, 3)] {
        analysis.options.all_findings = all_findings;
        assert_eq!(first(report(&analysis, &steps.join("|"))).findings.len(), count);
    }
}
