//! What real provisions need beyond a situation and an act: remedies, exceptions, roles, facts and judgement.

use abide::finding::Verdict::{Compensated, Excepted, Manual, NeedsReview, NotTriggered, Satisfied, Violation};

use crate::harness::{analysis, assert_verdicts, check, first, report, report_on};
use crate::notation;

#[test]
#[rustfmt::skip]
fn remedies() {
    assert_verdicts(&[
        ("for a duty", "when @S must @A otherwise must @B", &[
            (Satisfied, "start > S > A > end"),
            (Compensated, "start > S > xor1 > A > end  xor1 > B > end"),
            (Violation, "start > S > xor1 > A > end  xor1 > B > end  xor1 > end"),
        ]),
        ("for a prohibition", "when @S must not @A otherwise must @B", &[
            (Satisfied, "start > S > end"), (Compensated, "start > S > A > B > end"), (Violation, "start > S > B > A > end"),
        ]),
        ("for a prior duty", "when @S must @A first otherwise must @B", &[
            (Satisfied, "start > A > S > end"), (Compensated, "start > S > B > end"), (Violation, "start > B > S > end"),
        ]),
        ("for a right", "when @S must allow @A otherwise must @B", &[
            (Compensated, "start > S > B > end"), (Violation, "start > S > end"),
        ]),
    ]);
}

const CITED: &str = r#"rule r { when @S must @A first } rule other { when @S must @B }
    exception urgent article "9(2)" { lifts r, other when once @U }
    exception ordered article "9(3)" { lifts r when once @O }"#;

#[test]
#[rustfmt::skip]
fn exceptions() {
    assert_verdicts(&[
        ("cited", CITED, &[
            (Excepted, "start > U > S > end"), (Excepted, "start > O > S > end"), (Violation, "start > S > U > end"),
        ]),
        ("a forbidden situation", "when @S unless once @A unless once @B forbidden", &[
            (Excepted, "start > B > S > end"), (Violation, "start > S > A > end"), (NotTriggered, "start > A > end"),
        ]),
        ("consent that lapses", "when @S must once @A since @W first", &[
            (Satisfied, "start > W > A > S > end"), (Violation, "start > A > W > S > end"),
        ]),
    ]);
    let results = report(&analysis(CITED), "start > O > S > end").models.remove(0).results;
    assert_eq!(results[0].provision.as_ref().unwrap().exceptions, ["ordered (article 9(3))"]);
    assert_eq!(results[1].verdict, Violation);
}

#[test]
#[rustfmt::skip]
fn distinct_parties() {
    const TWO: &str = "1. The manager approves the invoice. | 2. The clerk pays the invoice.";
    const ONE: &str = "1. The clerk approves the invoice. | 2. The clerk pays the invoice.";
    const BOTH: &str = "1. The clerk approves the invoice. | 2. The manager approves the invoice. \
                      | 3. The clerk pays the invoice.";
    assert_verdicts(&[
        ("some other approver", "when pay(?paying, invoice) must approve(?approver, invoice) and ?approver != ?paying first", &[
            (Satisfied, TWO),
            (Satisfied, BOTH),
            (Violation, ONE),
            (NeedsReview, "start > A[name=Approve_invoice] > B[name=Pay_invoice] > end"),
        ]),
        ("every approver", "when pay(?paying, invoice) and once approve(?approver, invoice) must ?approver != ?paying", &[
            (Satisfied, TWO), (Violation, ONE), (Violation, BOTH),
        ]),
        ("the same role", "when approve(?approver, invoice) must not pay(?paying, invoice) and ?paying = ?approver", &[
            (Satisfied, TWO), (Violation, ONE),
        ]),
        ("as an exception", "when pay(?a, invoice) unless once approve(?b, invoice) and ?a != ?b forbidden", &[
            (Excepted, TWO), (Violation, ONE),
        ]),
    ]);
}

#[test]
fn a_named_step_takes_its_role_from_its_lane() {
    let analysis = analysis("when @A by ?signer must not @B by ?signer");
    let lane = |name, node| format!(r#"<lane id="lane{node}" name="{name}"><flowNodeRef>{node}</flowNodeRef></lane>"#);
    for (lanes, verdict) in [
        (lane("Clerk", "A") + &lane("Manager", "B"), Satisfied),
        (lane("Clerk", "A") + &lane("clerk", "B"), Violation),
        (String::new(), NeedsReview),
    ] {
        let xml = notation::xml("start > A > B > end")
            .replace("<startEvent", &format!("<laneSet>{lanes}</laneSet><startEvent"));
        assert_eq!(first(report_on(&analysis, "model.bpmn", &xml)).verdict, verdict, "{lanes}");
    }
}

const BASIS: &str = r#"
    fact contract {
      summary "The processing is needed for a contract with the person."
      shown by alongside ship(business, _) or stated contract
    }
    rule basis { when get(business, personal information, ?person) unless contract must agree(?person) first }"#;
const COLLECTS: &str = "1. The customer enters her address. | 2. The system stores it.";

#[test]
#[rustfmt::skip]
fn standing_facts() {
    assert_verdicts(&[
        ("a legal basis", BASIS, &[
            (Violation, COLLECTS),
            (Excepted, "1. The customer enters her address. | 2. The warehouse ships the goods."),
            (Violation, "# Use case: Join | 1. The customer enters her address. \
                       | # Use case: Deliver | 1. The warehouse ships the goods."),
            (Excepted, "Precondition: A contract is in place. | 1. The customer enters her address."),
            (Violation, "Precondition: There is no contract. | 1. The customer enters her address."),
        ]),
        ("a branch that states something", "when @S unless stated legal claim must @A", &[
            (Excepted, "start > xor1[name=Legal_claim?] yes> S > end  xor1 no> end"),
            (Violation, "start > xor1[name=Legal_claim?] no> S > end  xor1 yes> end"),
        ]),
        ("a question", r#"fact large { ask "Is it large?" } rule r { when @S if large must @A }"#, &[
            (NeedsReview, "start > S > end"), (Satisfied, "start > S > A > end"),
        ]),
        ("a presumption", "fact large { assume true } rule r { when @S if large must @A }", &[(Violation, "start > S > end")]),
        ("the model anywhere", "when @S if anywhere @B must @A", &[
            (Violation, "start > S > B > end"), (NotTriggered, "start > S > end"),
        ]),
        ("a demand on the model", "must anywhere @B", &[
            (Satisfied, "start > xor1 > B > end  xor1 > end"), (Violation, "start > S > end"),
        ]),
        ("the scope of a regulation", "applies if mentions health data rule r { when @S must @A }", &[
            (Violation, "start > S > B[name=Store_diagnosis] > end"), (NotTriggered, "start > S > B[name=Store_invoice] > end"),
        ]),
        ("the kind of a variable", "when get(business, ?data, person) and ?data is sensitive information forbidden", &[
            (Violation, "1. The patient enters her diagnosis."), (NotTriggered, COLLECTS),
        ]),
        ("own terms", "terms {\n  term sensitive information\n    kinds: address\n}
                       rule r { when get(business, sensitive information) forbidden }", &[(Violation, COLLECTS)]),
        ("a verb's braces in own terms", "terms {\n  term sensitive information\n    cues: {erase} * ledger\n    kinds: address\n}
                       rule r { when get(business, sensitive information) forbidden }", &[(Violation, COLLECTS)]),
    ]);
}

#[test]
fn a_setting_decides_a_fact_and_the_report_says_when_none_does() {
    let mut analysis = analysis(BASIS);
    assert_eq!(
        first(report(&analysis, COLLECTS)).provision.unwrap().presumed,
        ["The processing is needed for a contract with the person. \
          (taken as false; set contract under [facts.test] in abide.toml)"]
    );
    analysis.regulations[0].facts[0].setting = Some(true);
    let result = first(report(&analysis, COLLECTS));
    assert_eq!((result.verdict, result.provision.unwrap().presumed.len()), (Excepted, 0));
}

#[test]
fn the_terms_of_one_regulation_do_not_reach_another() {
    let rule = "rule r { when get(business, sensitive information) forbidden }";
    let mut both = analysis(&format!("terms {{\n term sensitive information\n  kinds: address\n}} {rule}"));
    both.regulations.extend(analysis(rule).regulations);
    assert_eq!(report(&both, COLLECTS).results().map(|it| it.verdict).collect::<Vec<_>>(), [Violation, NotTriggered]);
}

#[test]
fn judgement_is_listed_and_never_passed() {
    let rules = r#"manual security article "32" { if anywhere get(_, personal information) }
        rule r article "5" { must @A }
        left out article "10", "11" because "They bind public bodies only.""#;
    assert_eq!(check(rules, COLLECTS).verdict, Manual);
    assert_eq!(check(rules, "1. The clerk prints a card.").verdict, NotTriggered);
    let report = report(&analysis(rules), COLLECTS);
    assert!(
        abide::report::Text { report: &report, is_verbose: false }
            .to_string()
            .contains("test: 1 rule checked, 1 manual, 2 left out.")
    );
    let json = serde_json::to_value(&report).unwrap();
    assert_eq!(json["coverage"][0]["manual"][0]["article"], "32");
    assert_eq!(json["coverage"][0]["left_out"][1]["text"], "They bind public bodies only.");
}
