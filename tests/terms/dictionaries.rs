//! Looking up the acts of rules, and extending the dictionaries.

use abide::source::Source;
use abide::terms::{Answers, Bindings, Dictionary};

use crate::model::{SHIPPED, matches, meaning, read, try_pattern};

fn extended(text: &str) -> Result<Dictionary, String> {
    let mut dictionary = SHIPPED.clone();
    dictionary.extend(&Source::new("ours.terms", text)).map_err(|faults| faults[0].to_string())?;
    Ok(dictionary)
}

fn is_certain(dictionary: &Dictionary, model: &str, pattern: &str) -> bool {
    let pattern = try_pattern(dictionary, pattern).unwrap();
    let found = read(dictionary, model, &Answers::default()).matches(&pattern, &Bindings::new());
    found.iter().any(|found| found.doubts.is_empty())
}

#[test]
fn a_pattern_shows_itself_and_its_variables() {
    let written = "request(?person, erase(?who, personal data), target: ?who)";
    let pattern = try_pattern(&SHIPPED, written).unwrap();
    assert_eq!((pattern.to_string().as_str(), pattern.variables()), (written, vec!["person", "who"]));
}

#[test]
fn faults_in_a_pattern_are_underlined() {
    for (text, underlined, expected) in [
        ("notfy(_, _)", "notfy", "unknown verb 'notfy'; did you mean 'notify'?"),
        (
            "get(_, personal infromation)",
            "personal infromation",
            "unknown term 'personal infromation'; did you mean 'personal information'",
        ),
        ("agree(_, _, person)", "person", "too many cases for 'agree'; write agree(actor, object)"),
        ("agree(target: person)", "target", "'agree' has no case 'target'"),
        ("get(person, actor: person)", "actor", "the actor is given twice"),
        ("request(_, erse(_, _))", "erse", "unknown verb 'erse'; did you mean 'erase'"),
    ] {
        let fault = try_pattern(&SHIPPED, text).unwrap_err().remove(0);
        let excerpt = fault.excerpt.as_ref().unwrap();
        assert_eq!(&excerpt.line[excerpt.span.clone()], underlined);
        assert!(fault.to_string().starts_with(&format!("test.rules:1: {expected}")), "{fault}");
    }
}

#[test]
fn quoted_words_need_no_entry() {
    let model = meaning("The clerk checks the Flux Capacitors. / The clerk checks the flux.");
    assert_eq!(matches(&model, "check(_, \"flux capacitor\")").iter().map(|it| it.step).collect::<Vec<_>>(), [0]);
}

/// The example in the manual.
fn documented() -> &'static str {
    let manual = include_str!("../../docs/dictionaries.md");
    manual.split("```terms").nth(1).and_then(|rest| rest.split("```").next()).unwrap()
}

#[test]
fn a_project_adds_and_removes_words() {
    let disclose = "disclose(?business, personal information, ?third-party)";
    for text in
        [documented().to_owned(), documented().replace('\n', "\r\n").replace("  ", "\t").replace("term ", "Term ")]
    {
        let ours = extended(&text).unwrap();
        for (model, pattern) in [
            ("The shop sends the customer's address to Zestora.", disclose),
            ("The shop sends the bib number to the sponsor.", disclose),
            ("The shop syndicates the customer's address to the sponsor.", disclose),
            ("The clerk greenlists the supplier.", "check(_, supplier)"),
        ] {
            assert!(is_certain(&ours, model, pattern) && !is_certain(&SHIPPED, model, pattern), "{model}");
        }
        let model = "The shop sends the customer's address to the subsidiary.";
        assert!(is_certain(&SHIPPED, model, disclose) && !is_certain(&ours, model, disclose));
    }
}

#[test]
fn rewrites_that_feed_each_other_come_to_an_end() {
    let ours =
        extended("rewrite check(?x, ?y) -> check(?x, check(?x, ?y))\nterm order\n  kind of: purchase order").unwrap();
    assert!(is_certain(&ours, "The clerk checks the order.", "check(_, check(_, purchase order))"));
}

#[test]
fn faults_in_a_dictionary_name_their_line() {
    for (text, expected) in [
        ("\n  same: a", "2: this line is indented, but belongs to no entry"),
        ("term a\n  b, c", "2: this list has no label"),
        ("word a", "1: unknown kind of entry 'word'"),
        ("term", "1: this term has no name"),
        ("term a: b", "1: a term has one name on its first line"),
        ("term badge\n  knids: b", "2: this term can have no list 'knids'; did you mean 'kinds'?"),
        ("term badge\n  kind of: thrid party", "2: unknown term 'thrid party'; did you mean 'third party'"),
        ("term person\n  not: invoice", "2: 'invoice' is not listed under 'person'"),
        ("act frob", "1: unknown verb 'frob'"),
        ("act frob(doer)", "1: unknown case 'doer'"),
        ("act send(actor)", "1: 'send' already has the cases (actor, object, target)"),
        ("act send\n  usually: target invoice", "2: expected a case and a side"),
        ("act send\n  traits: loud", "2: unknown trait 'loud'"),
        ("act send\n  same: * on", "2: this must start with a word"),
        ("rewrite send(?x)", "1: a rewrite needs two acts"),
        ("rewrite send(?x) -> get(?y)", "1: ?y does not occur before the '->'"),
        ("fact paid\n  set by: pay(?person", "2: expected a comma or a closing bracket"),
    ] {
        let fault = extended(text).unwrap_err();
        assert!(fault.starts_with(&format!("ours.terms:{expected}")), "{fault}");
    }
}
