//! What is offered where. Hardly any of these texts parses.

use itertools::Itertools;
use serde_json::Value;

use crate::editor::{Editor, span};

const SHARED: &str = r#"
define told($what) = notify(business, $what)
template inform($what) { when get(_) must told($what) }
fact contract { summary "There is one." }
rule inherited { when pay(_) forbidden }
terms {
  term zorkmid coin
}
"#;

/// A text, some labels that it must get, and some that it must not.
const CASES: &[(&str, &[&str], &[&str])] = &[
    ("|", &["rule", "define", "left out article"], &["when", "send"]),
    ("rule a { when pay(_) forbidden }\nde|", &["define"], &["when"]),
    ("rule a |", &["article"], &["when", "rule"]),
    ("rule a {\n  |", &["when", "must not", "example"], &["rule", "lifts", "send"]),
    ("exception e { |", &["lifts", "when"], &["must"]),
    ("fact f {\n  summary \"x\"\n  |", &["shown by", "assume"], &["when"]),
    ("fact f { assume |", &["true"], &["send"]),
    ("fact f { shown by |", &["alongside", "send"], &["assume"]),
    ("rule a { WHEN se|", &["send", "told", "contract", "once"], &["inform", "must", "invoice"]),
    ("rule a { when use(_) and not (|", &["send"], &["invoice"]),
    ("define d = |", &["send", "told"], &["rule"]),
    ("define d(|", &[], &["invoice", "send"]),
    ("rule a { when pay(_)\n  must |", &["not", "allow", "approve"], &["first"]),
    ("rule a { must allow |", &["approve"], &["first"]),
    ("rule a { must approve(_) |", &["first", "within", "and"], &["until", "send"]),
    ("rule a { must not send(_) |", &["until"], &["first"]),
    ("rule a { unless once agree(_) |", &["since"], &["first"]),
    ("rule a { must send(_) within 3 |", &["days"], &["send"]),
    ("rule a { when send(|", &["actor:", "purpose:", "?person", "person"], &["when"]),
    ("rule a { when send(_, purpose: x, |) }", &["object:", "target:"], &["actor:", "purpose:"]),
    ("rule a { when use(_, purpose: mark|", &["marketing"], &["target:", "send"]),
    ("rule a { when request(_, erase(_), |", &["target:"], &["object:"]),
    ("rule a { when told(|", &["person"], &["actor:"]),
    ("rule a { when send(_, personal inf|", &["personal information"], &["send", "invoice"]),
    ("rule a { when send(_, zork|", &["zorkmid coin"], &[]),
    ("rule a { unless stated court o|", &["court order"], &["send"]),
    ("rule a { when get(?x) and ?x is not sensitive|", &["sensitive information"], &["send"]),
    ("rule a { unless stated contract\n  |", &["must"], &["contract"]),
    (
        "rule z { when pay(?other) }\nrule a { when get(?buyer) must send(?|, ?late)",
        &["?buyer", "?late"],
        &["?other", "?"],
    ),
    ("template t($time) { must send(_) within $|", &["$time"], &["$what"]),
    ("rule a { when send(_,\n  must |", &["approve", "allow"], &["target:"]),
    ("rule z { summary \"never closed }\nrule a { when |", &["send"], &[]),
    ("rule a { use |", &["inform"], &["told", "send"]),
    ("rule own { forbidden }\nexception e { lifts inherited, |", &["own", "inherited"], &["told"]),
    ("disable |", &["inherited"], &["contract"]),
    ("override |", &["rule", "fact"], &["import"]),
    ("override rule |", &["inherited"], &["told"]),
    ("rule |", &[], &["inherited", "rule"]),
    ("import |", &["appi"], &["rule"]),
    ("rule a { example |", &["violation", "passes"], &["when"]),
    ("rule a { example excepted given not |", &["contract"], &["told"]),
    ("rule a { summary \"when |", &[], &["send", "when"]),
    ("# rule a { when |", &[], &["send", "rule"]),
    ("terms {\n  term |", &[], &["rule", "when"]),
];

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list["items"].as_array().unwrap().iter()
}

#[test]
fn each_place_gets_the_words_that_can_stand_there() {
    let (mut editor, mut wrong) = (Editor::start(&[("shared.rules", SHARED)]), Vec::new());
    for (text, wanted, unwanted) in CASES {
        let list = editor.ask(
            "completion",
            "a.rules",
            &format!("extends \"shared.rules\"\ndefine one = pay(_)\nrule first {{ forbidden }}\n{text}"),
        );
        let is_offered = |label: &&&str| items(&list).any(|item| item["label"] == **label);
        let (missing, extra) = (wanted.iter().filter(|it| !is_offered(it)), unwanted.iter().filter(is_offered));
        wrong.extend(missing.chain(extra).map(|label| format!("{text:?}: {label}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_term_replaces_all_of_its_words_that_are_typed() {
    let list = Editor::start(&[]).ask("completion", "a.rules", "rule a {\r\n  when send(\"😀\", Personal  inf|)");
    let item = items(&list).find(|item| item["label"] == "personal information").unwrap();
    assert_eq!(span(&item["textEdit"]["range"]), "1:18-31");
    assert_eq!(list["isIncomplete"], true);
}

#[test]
fn every_beginning_of_a_rule_is_answered() {
    let text = "rule é{when step“a”by?x and?x is(a’b)must x(y:$z,\"\\\"\")within 1.5 days}))#😀";
    let mut editor = Editor::start(&[]);
    for (at, _) in text.char_indices().collect_vec() {
        let marked = format!("{}|", &text[..at]);
        assert!(editor.ask("completion", "a.rules", &marked)["items"].is_array(), "{marked}");
    }
}
