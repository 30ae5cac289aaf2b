//! Bindings, reasons, questions, the order of acts, lasting facts and the relations between steps.

use abide::terms::{BranchRelation, Fact, Match};

use crate::model::{matches, meaning};

const GET: &str = "get(?business, personal information, ?person)";
const DISCLOSE: &str = "disclose(?business, personal information, ?third-party)";

fn only(model: &str, pattern: &str) -> Match {
    let mut found = matches(&meaning(model), pattern);
    assert_eq!(found.len(), 1, "{model}: {found:#?}");
    found.remove(0)
}

fn bound<'m>(found: &'m Match, name: &str) -> &'m str {
    &found.bindings[name].0
}

#[test]
fn the_papers_sentence_matches_through_the_rewrite() {
    let found = only("The user sends his personal information to the system.", GET);
    assert_eq!((bound(&found, "business"), bound(&found, "person")), ("business", "user"));
    assert_eq!(found.doubts, []);
    assert_eq!(
        found.reasons.iter().map(|it| &**it).collect::<Vec<_>>(),
        [
            "same word: 'send' is send",
            "frame rewrite: send(x, y, z) is get(z, y, x)",
            "kind-of: 'system' is a kind of business",
            "same word: 'his personal information' is personal information",
            "kind-of: 'user' is a kind of person",
        ]
    );
}

#[test]
fn reasons_name_their_kind() {
    for (model, reason) in [
        ("The shop collects the customer's personal data.", "synonym: 'collect' is get"),
        ("The customer enters her postcode.", "kind-of: 'her postcode' is a kind of personal information"),
        ("The customer enters her adress.", "similar spelling: 'her adress' may be personal information"),
        ("The shop amasses the customer's address.", "general English: 'amass' may be get"),
    ] {
        let found = only(model, GET);
        assert!(found.reasons.iter().any(|it| &**it == reason), "{:?}", found.reasons);
    }
}

#[test]
fn the_same_words_ask_the_same_question() {
    let model = "The clerk sends the runner's address to a Zestora rep. / The system sends her name to the sommelier. \
                 / The clerk gives the Sommelier her postcode.";
    let found = matches(&meaning(model), DISCLOSE);
    let questions: Vec<_> =
        found.iter().filter(|it| it.step > 0).flat_map(|it| &it.doubts).map(|it| it.english()).collect();
    assert_eq!(questions, ["Is 'the sommelier' a third party?"; 2]);
}

#[test]
fn the_source_and_the_subject_of_data_may_differ() {
    let model = "[system Ledger Contacts] The guarantor enters the address of the tenant.";
    let found = only(model, "get(?business, personal information, ?person, about: ?subject)");
    assert_eq!(
        ["business", "person", "subject"].map(|name| bound(&found, name)),
        ["Ledger Contacts", "guarantor", "tenant"]
    );
}

#[test]
fn lanes_bind_as_their_organisation_and_keep_their_roles() {
    let model = "[task; pool Acme; lane Buyer desk] Approve order / [task; pool Acme; lane Finance] Approve order";
    let found = matches(&meaning(model), "approve(?who, order)");
    let seen: Vec<_> = found.iter().map(|it| (bound(it, "who"), it.roles["who"].0.as_str())).collect();
    assert_eq!(seen, [("Acme", "buyer desk"), ("Acme", "finance")]);
}

#[test]
fn each_recipient_is_a_binding_of_its_own() {
    let model = meaning("The shop sends the customer's address to the insurer and the sponsor.");
    let found = matches(&model, DISCLOSE);
    assert_eq!(found.iter().map(|it| bound(it, "third-party")).collect::<Vec<_>>(), ["insurer", "sponsor"]);
}

#[test]
fn acts_are_performed_in_order() {
    let model = meaning("The clerk stores the customer's address after she has agreed, and prints a receipt.");
    assert_eq!(model.act_count(0), 3);
    let position = |pattern| matches(&model, pattern)[0].act;
    assert_eq!(["agree(_, _)", "store(_, personal information)", "print(_, receipt)"].map(position), [0, 1, 2]);
    assert_eq!(model.describe(0)[1], "store(actor: clerk, object: customer's address, target: business)");
}

#[test]
fn a_transfer_that_is_written_and_drawn_or_echoed_happens_once() {
    let model = meaning("[task; pool Shop; to Customer; sends Invoice] Send invoice / [event; pool Shop] Invoice sent");
    assert_eq!([model.act_count(0), model.act_count(1)], [1, 0]);
}

#[test]
fn an_unread_step_may_be_any_act_and_raises_one_question() {
    let model = meaning("Der Kunde gibt seine Adresse ein und bestätigt die Bestellung.");
    assert!(model.is_unread(0));
    assert_eq!(model.act_count(0), 1);
    let (get, erase) = (matches(&model, GET), matches(&model, "erase(_, invoice)"));
    assert_eq!(get[0].doubts.len(), 1);
    assert_eq!(get[0].doubts, erase[0].doubts);
    assert_eq!(get[0].bindings.len(), 2);
}

#[test]
fn a_step_provides_what_it_brings_about() {
    for (provider, precondition, doubts) in [
        ("[state] The order has been placed.", "An order is placed.", Some(0)),
        ("The customer logs in.", "The customer is signed in.", Some(0)),
        ("The customer gives her consent.", "The customer has consented.", Some(0)),
        ("The manager approves the invoice.", "The invoice has been signed off.", Some(0)),
        ("[state] An account is created for the customer.", "The customer has an account.", Some(0)),
        ("[state] The basket is full and locked.", "The basket is locked.", Some(1)),
        ("The member logs in.", "The customer is logged in.", Some(1)),
        ("The member logs in.", "The member is logged in or has a day pass.", Some(1)),
        ("The member logs in or leaves.", "The member is logged in.", Some(1)),
        ("The manager approves the order.", "The invoice is approved.", None),
        ("The system asks the customer to log in.", "The customer is logged in.", None),
        ("The customer logs in.", "The customer is not logged in.", None),
        ("The administrator logs in.", "The customer is logged in.", None),
    ] {
        let found = meaning(&format!("{provider} / [state; passage 1] {precondition}")).provides(0, 1);
        assert_eq!(found.map(|doubts| doubts.len()), doubts, "{provider} / {precondition}");
    }
}

#[test]
fn a_branch_replaces_or_follows_its_step() {
    use BranchRelation::{Follows, Replaces, Unclear};
    for (step, condition, relation) in [
        ("The customer agrees.", "The customer refuses.", Replaces),
        ("The customer gives consent.", "The customer does not respond within a week.", Replaces),
        ("The customer enters her address.", "The customer does not enter her address.", Replaces),
        ("The customer enters her address.", "The customer cancels.", Replaces),
        ("The customer selects a card.", "The customer selects a voucher.", Replaces),
        ("The manager approves the claim.", "The manager rejects the claim.", Replaces),
        ("The processor notifies the controller.", "The line is busy.", Replaces),
        ("The buyer says that she wants no more sales calls.", "She tells the driver instead.", Follows),
        ("The tablet displays the notice.", "The tablet is unavailable.", Replaces),
        ("The system sends the e-mail.", "The e-mail cannot be sent.", Replaces),
        ("The customer enters her postcode.", "The postcode is invalid.", Follows),
        ("The customer enters her postcode.", "The customer enters a foreign postcode.", Follows),
        ("The user requests to delete a task.", "The system detects an error in the command.", Follows),
        ("The system checks the card.", "The card has expired.", Follows),
        ("The system asks the customer for consent.", "The customer refuses.", Follows),
        ("The system shows the customer the notice.", "The customer cancels.", Follows),
        ("The system sends the parcel.", "The customer lives abroad.", Replaces),
        ("The guest signs the consent form.", "The guest is younger than 16.", Replaces),
        ("The guest enters her phone number.", "The guest would rather not.", Replaces),
        ("The tenant gets in touch to ask for a copy.", "He writes through the chat window.", Follows),
        ("The tenant requests a copy.", "The request comes from his lawyer.", Follows),
        ("The system receives an offer.", "The offer is too low.", Follows),
        ("The system mails a letter.", "The letter comes back undelivered.", Follows),
        ("The clerk finds no reason to refuse.", "The clerk decides that the file is secret.", Replaces),
        ("The system saves the list.", "The list is locked.", Replaces),
        ("The visitor reads the leaflet.", "The screen is broken.", Replaces),
        ("The parent proves her identity and gives consent.", "The parent has not responded.", Replaces),
        ("The system shows the customer the notice.", "The customer uses a kiosk.", Replaces),
        ("The clerk hands the guest the notice.", "The office has shut for the night.", Replaces),
        ("The kiosk shows the guest the notice.", "The guest comes in through the garage.", Replaces),
        ("The analyst assesses the risks.", "The launch is urgent.", Replaces),
        ("The tenant asks for a copy.", "He phones instead.", Follows),
        ("The clerk checks the blocklist.", "The buyer is a regular.", Unclear),
        ("The clerk checks the blocklist.", "The buyer is on the blocklist.", Follows),
        ("The system sends the parcel.", "The parcel is damaged.", Unclear),
        ("The system shows the notice.", "The customer is a member.", Unclear),
    ] {
        assert_eq!(
            meaning(&format!("{step} / [if] {condition}")).branch_relation(0, 1, &[]),
            relation,
            "{step} / {condition}"
        );
    }
}

fn consent(changes: &[(usize, bool)], tests: &[(usize, bool)]) -> [Fact; 1] {
    [Fact { name: "consent (customer)".to_owned(), changes: changes.to_vec(), tests: tests.to_vec() }]
}

#[test]
fn a_test_of_a_tracked_fact_is_no_act() {
    let model = meaning(
        "The customer agrees. / [if] The customer refuses. / The customer withdraws her consent. \
         / [if] The customer has consented. / [answer Consent given?] no",
    );
    assert_eq!(model.facts(), consent(&[(0, true), (1, false), (2, false)], &[(3, true), (4, false)]));
    let steps = |pattern| matches(&model, pattern).iter().map(|it| it.step).collect::<Vec<_>>();
    assert_eq!((steps("agree(_, _)"), steps("refuse(_, _)")), (vec![0], vec![1]));
}

#[test]
fn where_nothing_sets_a_fact_its_test_is_the_act() {
    // Obtaining consent is only an attempt, since the answer can still be no.
    let model = meaning("[task; pool Shop] Obtain consent / [answer Consent given?] yes / [answer Consent given?] no");
    assert_eq!(model.facts(), []);
    assert_eq!(matches(&model, "agree(_, _)").iter().map(|it| it.step).collect::<Vec<_>>(), [1]);
}

#[test]
fn a_fact_that_is_not_fully_understood_guards_nothing() {
    for other in [
        "The customer ticks the box.",
        "The customer agrees or hangs up.",
        "Der Kunde stimmt der Weitergabe nicht zu.",
        "She agrees to the profiling and the marketing.",
    ] {
        let model = format!("{other} / The customer agrees to the disclosure. / [if] The customer has not consented.");
        assert_eq!(meaning(&model).facts(), [], "{other}");
    }
    assert_eq!(meaning("The customer agrees to the price. / [answer Consent given?] no").facts(), []);
}

#[test]
fn a_condition_that_alone_tells_of_a_withdrawal_is_that_act() {
    let model = meaning("The customer agrees. / [if] The customer has withdrawn her consent.");
    assert_eq!(model.facts(), consent(&[(0, true), (1, false)], &[]));
    assert_eq!(matches(&model, "withdraw(_, _)").len(), 1);
}

#[test]
fn a_precondition_tests_only_what_another_use_case_sets() {
    let elsewhere = meaning("The customer agrees. / [state; passage 1] The customer has consented.");
    assert_eq!(elsewhere.facts(), consent(&[(0, true)], &[(1, true)]));
    let within = meaning("[state] The customer has consented. / The customer agrees.");
    assert_eq!(within.facts(), consent(&[(0, true), (1, true)], &[]));
}

#[test]
fn odd_text_is_read_without_a_panic() {
    for text in
        ["", " ", "*", "\"\"", "e", "’s", "İ ǅ ﬁ ß", "the the of of", "no", "sends sends sends to to", "(((", "wrong"]
    {
        for notes in ["", "[task; pool *; lane ’; to é; sends \"; store 's] ", "[answer ?] ", "[state] "] {
            let model = meaning(&format!("{notes}{text} / [if] {text}"));
            assert!(matches(&model, GET).iter().all(|found| !found.doubts.is_empty()), "{text}");
            model.provides(0, 1);
            model.branch_relation(0, 1, &[]);
        }
    }
}
