//! Runs the files in `cases/`. An unindented line is a text, and the indented lines under it are its whole reading.
//! `[form]` says what kind of text follows, and a blank line starts a new passage.

use abide::language::{Form, Frame, Reading, Wording, read, read_all};
use serde_json::json;

use crate::wording;

struct Case {
    wording: Wording,
    expected: Vec<&'static str>,
}

fn cases(file: &'static str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    let (mut heading, mut passage) = ("[sentence]", 0);
    for line in file.lines().filter(|line| !line.starts_with('#')) {
        match (line.chars().next(), cases.last_mut()) {
            (None, _) => passage += 1,
            (Some('['), _) => heading = line,
            (Some(' '), Some(case)) => case.expected.push(line.trim()),
            _ => {
                let (text, form) = match (heading, line.split_once('|')) {
                    ("[answer]", Some((asked, said))) => (said.trim(), Form::Answer { question: asked.to_owned() }),
                    ("[condition]", _) => (line, Form::Condition),
                    ("[state]", _) => (line, Form::State),
                    ("[activity]", _) => (line, Form::Activity),
                    ("[event]", _) => (line, Form::Event),
                    ("[caption]", _) => (line, Form::Caption),
                    _ => (line, Form::Sentence),
                };
                cases.push(Case { wording: Wording { passage, ..wording(text, form) }, expected: Vec::new() });
            }
        }
    }
    cases
}

fn lines(reading: &Reading, describe: fn(&Frame) -> String) -> Vec<String> {
    let mut lines: Vec<String> = reading.frames.iter().map(describe).collect();
    lines.extend(reading.states.iter().map(|state| format!("State {}", describe(state))));
    lines.extend(reading.named.iter().map(|act| format!("Named {}", describe(act))));
    lines.extend(reading.subordinate.iter().map(|it| format!("{:?} {}", it.link, describe(&it.frame))));
    lines.extend(reading.unread.then(|| "unread".to_owned()));
    lines
}

fn check(file: &'static str, describe: fn(&Frame) -> String) {
    let cases = cases(file);
    assert!(cases.len() > 10);
    let readings = read_all(&cases.iter().map(|case| &case.wording).collect::<Vec<_>>());
    let mut report = String::new();
    for (case, reading) in cases.iter().zip(&readings) {
        let found = lines(reading, describe);
        if found != case.expected {
            report += &format!("{}\n  expected {:?}\n  found    {found:?}\n", case.wording.text, case.expected);
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

#[test]
fn sentences() {
    check(include_str!("cases/sentences.txt"), Frame::to_string);
}

#[test]
fn nouns() {
    check(include_str!("cases/nouns.txt"), Frame::to_string);
}

#[test]
fn negation() {
    check(include_str!("cases/negation.txt"), Frame::to_string);
}

#[test]
fn clauses() {
    check(include_str!("cases/clauses.txt"), Frame::to_string);
}

#[test]
fn labels() {
    check(include_str!("cases/labels.txt"), Frame::to_string);
}

#[test]
fn unread_text() {
    check(include_str!("cases/unread.txt"), |frame| frame.verb.clone());
}

#[test]
fn pronouns() {
    check(include_str!("cases/pronouns.txt"), |frame| {
        let owners = frame.cases.values().flatten().filter_map(|phrase| phrase.owner.as_ref());
        owners.fold(frame.to_string(), |line, owner| format!("{line} of {}", owner.head))
    });
}

#[test]
fn durations_and_ages() {
    check(include_str!("cases/quantities.txt"), |frame| {
        let durations = frame.durations.iter().map(|it| format!(" {:?} {} {:?}", it.bound, it.amount, it.unit));
        let end = |years: Option<u32>| years.map(|years| years.to_string()).unwrap_or_default();
        let age = frame.age.map(|age| format!(" aged {}..{}", end(age.at_least), end(age.at_most)));
        frame.verb.clone() + &durations.chain(age).collect::<String>()
    });
}

#[test]
fn a_dependent_clause_points_at_its_main_frame() {
    let reading = read(&wording("The guest opens the app and pays by scanning a code.", Form::Sentence));
    assert_eq!(reading.frames[reading.subordinate[0].main].verb, "pay");
}

#[test]
fn json_has_the_published_shape() {
    let reading = read(&wording("The guest asks to cancel the stay.", Form::Sentence));
    let inner = json!({"verb": "cancel", "negated": false, "complement": [],
        "cases": {"object": [{"text": "the stay", "head": "stay"}]}});
    let outer = json!({"verb": "ask", "negated": false, "complement": [inner],
        "cases": {"actor": [{"text": "The guest", "head": "guest"}]}});
    assert_eq!(serde_json::to_value(reading).unwrap(), json!({"frames": [outer]}));
}

#[test]
fn a_frame_keeps_adverbs_messages_and_listed_parts() {
    let frame = |text| read(&wording(text, Form::Sentence)).frames.remove(0);
    assert_eq!(frame("The engine automatically turns down the loan.").manner, ["automatically"]);
    assert_eq!(frame("The kiosk shows \"Out of paper\".").quoted, ["Out of paper"]);
    for text in [
        "The guest enters her details (allergies, passport number).",
        "The guest enters these details: allergies and passport number.",
        "The guest enters details including allergies and a passport number.",
    ] {
        let frame = frame(text);
        let parts: Vec<&str> = frame.case(abide::language::Case::Object)[0].of.iter().map(|it| &*it.head).collect();
        assert_eq!(parts, ["allergy", "number"], "{text}");
    }
}
