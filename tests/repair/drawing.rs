//! A repaired BPMN file keeps its bytes, and shows what is new.

use encoding_rs::WINDOWS_1252;
use similar::TextDiff;

use crate::{house_rules, mend, notation, soundness};

const DRAWN: &str = include_str!("cases/drawn.bpmn");

/// The changes to a file that is saved as Latin-1 with CRLF.
fn changes(text: &str) -> String {
    let before = text.replace('\n', "\r\n");
    let after = mend(&house_rules(), "drawn.bpmn", &WINDOWS_1252.encode(&before).0).1;
    let after = WINDOWS_1252.decode(&after).0;
    TextDiff::from_lines(&*before, &*after).unified_diff().context_radius(0).to_string().replace("\r\n", "\n")
}

#[test]
fn a_new_task_takes_a_free_spot_in_its_lane() {
    let roomy = DRAWN.replace(r#"width="320" height="120""#, r#"width="320" height="260""#);
    insta::assert_snapshot!(changes(&roomy));
}

#[test]
fn without_a_free_spot_the_rest_moves_over() {
    insta::assert_snapshot!(changes(DRAWN));
}

#[test]
fn a_change_of_type_touches_only_the_tag() {
    let before = notation::xml("start > and1 > A > xor1 /> end  and1 > B > xor1");
    let after = mend(&soundness(), "model.bpmn", before.as_bytes()).1;
    let expected = before.replace("exclusiveGateway", "parallelGateway").replace(r#" default="flow4""#, "");
    assert_eq!(String::from_utf8(after).unwrap(), expected);
}
