//! Which names of variables make a regulation see personal information.

use abide::finding::Verdict;

use crate::project::Project;

const PERSONAL: &str = "customerEmail date_of_birth dateOfBirth IBAN customerIBAN firstName last_name email phoneNumber \
    shippingAddress ext_customerName passportNumber creditCardNumber diagnosis ssn patientName addressJson \
    firstname surname customerId annual_salary";
const OTHER: &str = "orderId amount approved name fileName productName status emailSent isEmailValid hasPassport \
    sendEmail emailSubject emailTemplate serverAddress dbPassword dueDate invoiceNumber data result location \
    addressValid customerApproved processName x tenantId tenantName productFamilyId filename hostname";

fn verdict(rule: &str, label: &str, expression: &str) -> Verdict {
    let project = Project {
        chain: vec!["task".into()],
        process: format!(r#"<serviceTask id="task" name="{label}" e:expression="${{{expression}}}"/>"#),
        settings: "rules = ['own.rules']\nonly = ['compliance']".into(),
        files: [("own.rules".to_owned(), format!("regulation own rule one {{ {rule} }}"))].into(),
        ..Project::default()
    };
    project.check().unwrap().results().find(|result| result.check == "own/one").unwrap().verdict
}

#[test]
fn to_read_a_variable_is_to_use_personal_information_only_if_its_name_says_so() {
    let judged = |name: &str| verdict("when use(business, personal information) forbidden", "Run step", name);
    let missed: Vec<_> = PERSONAL.split_whitespace().filter(|name| judged(name) != Verdict::Violation).collect();
    let alarms: Vec<_> = OTHER.split_whitespace().filter(|name| judged(name).is_fault()).collect();
    assert_eq!((missed, alarms), (vec![], vec![]));
}

#[test]
fn each_kind_of_access_gives_its_frame() {
    let (write, remove) = ("execution.setVariable('iban', 1)", "execution.removeVariable('iban')");
    for (rule, label, expression, expected) in [
        ("when store(business, payment data) forbidden", "Run step", write, Verdict::Violation),
        ("when store(business, payment data) forbidden", "Zahlung vorbereiten", write, Verdict::Violation),
        ("when get(business, payment data) forbidden", "Run step", write, Verdict::NeedsReview),
        ("must erase(business, payment data)", "Run step", remove, Verdict::NeedsReview),
        ("must erase(business, payment data)", "Run step", write, Verdict::Violation),
        ("when use(business, sensitive information) forbidden", "Run step", "diagnosis", Verdict::Violation),
        (
            "when send(business, personal information, third party) forbidden",
            "Send the invoice to the insurer",
            "iban",
            Verdict::NeedsReview,
        ),
    ] {
        assert_eq!(verdict(rule, label, expression), expected, "{rule} on {label}: {expression}");
    }
}
