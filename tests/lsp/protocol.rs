//! The life cycle, and messages that no editor should send.

use serde_json::{Value, json};

use crate::editor::{Editor, assert_holds, brief};
use crate::{HOUSE, SETTINGS, UNAPPROVED};

#[test]
fn requests_are_refused_before_initialize_and_after_shutdown() {
    let mut editor = Editor::uninitialized(&[]);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    let result = &editor.request("initialize", json!({"capabilities": {}}))["result"];
    assert_eq!(result["serverInfo"]["name"], "abide");
    assert_eq!(result["capabilities"]["hoverProvider"], true);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.hang_up(), Some(0));
}

#[test]
fn an_end_without_shutdown_is_a_failure() {
    let lost_framing = b"Content-Length: many\r\n\r\n";
    for last_words in [&b""[..], b"Content-Length: 17\r\n\r\n{\"method\":\"exit\"}", lost_framing] {
        let mut editor = Editor::start(&[]);
        editor.send_bytes(last_words);
        assert_eq!(editor.hang_up(), Some(1));
    }
}

#[test]
fn malformed_messages_are_answered_and_the_session_goes_on() {
    let mut editor = Editor::start(&[]);
    for body in [&b"{\"id\": 1, "[..], b"[]", b"", b"\"caf\xE9\""] {
        editor.send_body(body);
        let response = editor.wait_for(|_| true);
        assert_eq!((response.get("id"), &response["error"]["code"]), (Some(&Value::Null), &json!(-32700)));
    }
    assert_eq!(editor.request("textDocument/hover", json!({"position": 3}))["error"]["code"], -32602);
    assert_eq!(editor.request("textDocument/rename", json!({}))["error"]["code"], -32601);
    editor.notify("textDocument/didOpen", json!({"textDocument": 1}));
    let complaint = editor.wait_for(|message| message["method"] == "window/logMessage");
    assert_holds(&complaint.to_string(), &["textDocument/didOpen is ignored"]);

    editor.open("a.rules", HOUSE);
    for uri in ["untitled:one", "no uri", &editor.uri("closed.rules"), &editor.uri("a.rules")] {
        let params = json!({"textDocument": {"uri": uri}, "position": {"line": u32::MAX, "character": u32::MAX}});
        assert_eq!(editor.request("textDocument/hover", params).get("result"), Some(&Value::Null));
    }
}

#[test]
fn diagnostics_come_under_the_editors_own_spelling_of_the_uri() {
    let mut editor = Editor::start(&[]);
    let uri = editor.uri("a b.rules").replace("%C3%B8", "%c3%b8").replace("a%20b", "%61%20b");
    let document = json!({"uri": uri, "languageId": "abide-rules", "version": 7, "text": "rul"});
    editor.notify("textDocument/didOpen", json!({"textDocument": document}));
    let published = editor.wait_for(|message| message["params"]["diagnostics"][0].is_object());
    assert_eq!((&published["params"]["uri"], &published["params"]["version"]), (&json!(uri), &json!(7)));
}

#[test]
fn a_file_that_changes_on_disk_is_read_again() {
    let mut editor = Editor::uninitialized(&[("abide.toml", SETTINGS), ("house.rules", HOUSE)]);
    let capabilities = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    editor.request("initialize", json!({"capabilities": capabilities}));
    editor.notify("initialized", json!({}));
    let registration = editor.wait_for(|message| message["method"] == "client/registerCapability");
    assert_eq!(registration["params"]["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
    editor.open("pay.md", UNAPPROVED);
    assert_holds(&brief(&editor.diagnostics("pay.md", 1)[0]), &["violation"]);

    editor.write("house.rules", &HOUSE.replace("must approve", "must get"));
    let changes = json!({"changes": [{"uri": editor.uri("house.rules"), "type": 2}]});
    editor.notify("workspace/didChangeWatchedFiles", changes);
    editor.diagnostics("pay.md", 0);
}

/// The project's rule file is a pipe, so a check of a model lasts for as long as the pipe is held open.
#[cfg(unix)]
fn with_a_check_under_way() -> (Editor, std::fs::File) {
    let mut editor = Editor::start(&[("abide.toml", SETTINGS)]);
    assert!(std::process::Command::new("mkfifo").arg(editor.path("house.rules")).status().unwrap().success());
    editor.open("pay.md", UNAPPROVED);
    let pipe = std::fs::File::create(editor.path("house.rules")).unwrap();
    (editor, pipe)
}

#[cfg(unix)]
#[test]
fn a_slow_check_holds_up_neither_typing_nor_completion_nor_shutdown() {
    let (mut editor, _pipe) = with_a_check_under_way();
    let offered = editor.ask("completion", "other.rules", "rule a { when pa|");
    assert_holds(&offered.to_string(), &["pay(actor"]);
    assert_holds(&brief(&editor.diagnostics("other.rules", 1)[0]), &["error"]);
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.hang_up(), Some(0));
}

#[cfg(unix)]
#[test]
fn the_result_for_an_older_text_is_never_shown() {
    let (mut editor, mut pipe) = with_a_check_under_way();
    editor.change("pay.md", &crate::approved());
    editor.request("abide/any", Value::Null);
    std::fs::remove_file(editor.path("house.rules")).unwrap();
    editor.write("house.rules", HOUSE);
    std::io::Write::write_all(&mut pipe, HOUSE.as_bytes()).unwrap();
    drop(pipe);
    let first = editor.wait_for(|message| message["method"] == "textDocument/publishDiagnostics");
    assert_eq!(first["params"]["diagnostics"], json!([]));
}
