//! Diagnostics in rule files, dictionaries and settings.

use crate::editor::{Editor, assert_holds, brief};
use crate::{HOUSE, SETTINGS};

#[test]
fn faults_are_underlined_and_go_once_mended() {
    let cases = [
        (
            "rule a {\r\n  summary \"😀é\" when aprove(_) forbidden }",
            "1:21-27 error: unknown verb 'aprove'; did you mean",
        ),
        ("rule a { when pay(_, invoise) forbidden }", "0:21-28 error: unknown term 'invoise'"),
        ("\u{feff}rule a { wen pay(_) }", "0:10-13 error: 'wen' is not expected here; did you mean 'when'?"),
        ("terms {\n    term badge\n      knids: pass\n}", "2:6-11 error: this term can have no list 'knids'"),
        ("import \"gone.rules\"", "gone.rules does not exist"),
        ("rule a { when pay(_) forbidden }", "warning: this file names no regulation"),
        (
            "regulation r\nrule a { when pay(_) must send(_) }\nrule b { when pay(_) must not send(_) }",
            "2:5-6 warning: 'a' demands an act that 'b' forbids",
        ),
    ];
    let mut editor = Editor::start(&[]);
    editor.open("a.rules", "define paid = pay(_)");
    for (text, expected) in cases {
        editor.diagnostics("a.rules", 0);
        editor.change("a.rules", text);
        assert_holds(&brief(&editor.diagnostics("a.rules", 1)[0]), &[expected]);
        editor.change("a.rules", HOUSE);
    }
}

#[test]
fn an_example_that_does_not_hold_is_marked() {
    let examples =
        "  example violation \"The clerk pays the invoice.\"\n  example satisfied \"The clerk pays the invoice.\"\n}";
    let mut editor = Editor::start(&[]);
    editor.open("a.rules", &HOUSE.replace('}', examples));
    let expected = "7:2-49 warning: this example expects satisfied, but the verdict is violation";
    assert_holds(&brief(&editor.diagnostics("a.rules", 1)[0]), &[expected]);
}

#[test]
fn unsaved_imports_and_dictionaries_count_until_they_are_closed() {
    let settings = "dictionaries = [\"own.terms\"]";
    let mut editor = Editor::start(&[("abide.toml", settings), ("own.terms", ""), ("shared.rules", "")]);
    editor.open(
        "a.rules",
        "regulation r\nimport \"shared.rules\"\nrule a { when pay(_, zorkmid) and cleared forbidden }",
    );
    editor.diagnostics("a.rules", 2);
    editor.open("own.terms", "term zorkmid");
    assert_holds(&brief(&editor.diagnostics("a.rules", 1)[0]), &["unknown name 'cleared'"]);
    editor.open("shared.rules", "define cleared = once approve(_)");
    editor.diagnostics("a.rules", 0);
    editor.close("own.terms");
    assert_holds(&brief(&editor.diagnostics("a.rules", 1)[0]), &["unknown term 'zorkmid'"]);
    editor.close("a.rules");
    editor.diagnostics("a.rules", 0);
}

#[test]
fn settings_and_dictionaries_show_their_own_faults() {
    let mut editor = Editor::start(&[("abide.toml", SETTINGS), ("house.rules", HOUSE)]);
    editor.open("new.terms", "term badge\n  kind of: invoise");
    assert_holds(&brief(&editor.diagnostics("new.terms", 1)[0]), &["1:11-18 error: unknown term 'invoise'"]);
    editor.open("abide.toml", "\nrulez = []");
    assert_holds(&brief(&editor.diagnostics("abide.toml", 1)[0]), &["1:0-5 error: unknown field `rulez`"]);
}
