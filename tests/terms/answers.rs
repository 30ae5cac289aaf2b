//! Saved decisions: reading the file, its effect on matches, and adding to it.

use abide::source::Source;
use abide::terms::{Answers, Doubt, Match};

use crate::model::{SHIPPED, matches, read};

const MODEL: &str = "The clerk sends the runner's address to the sommelier.";
const DISCLOSE: &str = "disclose(?business, personal information, ?third-party)";

fn parse(text: &str) -> Result<Answers, String> {
    let checked = Answers::parse(&Source::new("answers.toml", text)).and_then(|it| SHIPPED.check(&it).map(|()| it));
    checked.map_err(|faults| faults[0].to_string())
}

fn found(model: &str, pattern: &str, decisions: &str) -> Vec<Match> {
    matches(&read(&SHIPPED, model, &parse(&format!("format = 1\n{decisions}")).unwrap()), pattern)
}

#[test]
fn a_yes_makes_a_match_certain_and_a_no_drops_it() {
    let doubt = found(MODEL, DISCLOSE, "").remove(0).doubts.remove(0);
    let answered = |is_yes| {
        let answers = parse(&Answers::with_answer("", &doubt, is_yes).unwrap()).unwrap();
        assert_eq!(answers.answer(&doubt), Some(is_yes));
        matches(&read(&SHIPPED, MODEL, &answers), DISCLOSE)
    };
    let yes = answered(true).remove(0);
    assert_eq!(yes.doubts, []);
    assert!(yes.reasons.contains(&"saved decision: 'sommelier' is third party".into()), "{:?}", yes.reasons);
    assert_eq!(answered(false), []);
}

#[test]
fn answers_are_keyed_by_words_whatever_their_case_and_quotes() {
    let saved = "[answers]\n\"does ‘her  Horoscope’ count as personal information\" = \"yes\"";
    assert_eq!(found("The customer enters her horoscope.", "get(_, personal information, _)", saved)[0].doubts, []);
}

#[test]
fn a_certain_match_can_be_overruled() {
    let model = "The shop sends the customer's address to the sponsor.";
    let saved = "[[step]]\ntext = \"the shop sends the customer’s address to the sponsor\"\nis-not = [\"disclose\"]";
    assert_eq!(found(model, DISCLOSE, "").len(), 1);
    assert_eq!(found(model, DISCLOSE, saved), []);
    assert_eq!(found(model, "send(_, personal information, _)", saved).len(), 1);
}

#[test]
fn a_steps_acts_can_be_given_outright() {
    let model = "Der Kunde verlangt die Löschung seiner Daten.";
    let saved = format!("[[step]]\ntext = \"{model}\"\nacts = [\"request(customer, erase(_, address), shop)\"]");
    assert_eq!(found(model, "request(?person, erase(_, personal information), ?business)", &saved)[0].doubts, []);
    assert_eq!(found(model, DISCLOSE, &saved), []);
}

#[test]
fn adding_an_answer_keeps_comments_and_line_ends() {
    let before = "# Ours.\r\nformat = 1\r\n\r\n[answers]\r\n# Asked Legal.\r\n\"Is it A?\" = \"no\" # for now\r\n";
    let changed = Answers::with_answer(before, &Doubt::from("is it a".to_owned()), true).unwrap();
    let added = Answers::with_answer(&changed, &Doubt::from("Is it \"B\"?".to_owned()), false).unwrap();
    assert_eq!(added, before.replace("\"no\"", "\"yes\"") + "'Is it \"B\"?' = \"no\"\r\n");
    let fault = Answers::with_answer("format = ", &Doubt::from("Is it?".to_owned()), true).unwrap_err();
    assert!(fault.message.starts_with("cannot add to the saved answers"));
}

#[test]
fn faults_name_their_line() {
    for (text, expected) in [
        ("", "answers.toml:1: missing field `format`"),
        ("format = 2", "answers.toml:1: this version of abide reads only format 1"),
        (
            "format = 1\n[answers]\n\"Is it?\" = \"perhaps\"",
            "answers.toml:3: unknown variant `perhaps`, expected `yes` or `no`",
        ),
        ("format = 1\n[anwsers]", "answers.toml:2: unknown field `anwsers`"),
        (
            "format = 1\n[answers]\n\"A?\" = \"yes\"\n\"a\" = \"no\"",
            "answers.toml:4: this question already has the opposite",
        ),
        ("format = 1\n[[step]]\ntext = \"A\"", "answers.toml:3: nothing is decided about this step"),
        (
            "format = 1\n[[step]]\ntext = \"A\"\nacts = [\"send(a\"]",
            "answers.toml:4: expected a comma or a closing bracket",
        ),
        (
            "format = 1\n[[step]]\ntext = \"A\"\nis-not = [\"disclos\"]",
            "answers.toml:4: unknown verb 'disclos'; did you mean",
        ),
        (
            "format = 1\n[[step]]\ntext = \"A\"\nacts = [\"agree(a, b, c)\"]",
            "answers.toml:4: too many cases for 'agree'",
        ),
    ] {
        let fault = parse(text).unwrap_err();
        assert!(fault.starts_with(expected), "{fault}");
    }
}
