//! A client that starts the server on a project of its own.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    project: TempDir,
    server: Child,
    inbox: Receiver<Value>,
    counter: i64,
    /// What was last published for each URI.
    published: BTreeMap<String, Value>,
    /// Every message from the server so far.
    pub heard: Vec<Value>,
}

impl Editor {
    pub fn start(files: &[(&str, &str)]) -> Self {
        let mut editor = Self::uninitialized(files);
        editor.request("initialize", json!({"capabilities": {}}));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uninitialized(files: &[(&str, &str)]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_abide"));
        let mut server = command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, inbox)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || std::iter::from_fn(|| frame(&mut output)).try_for_each(|it| sender.send(it)));
        let project = TempDir::with_prefix("my prøject ").unwrap();
        let editor = Self { project, server, inbox, counter: 0, published: BTreeMap::new(), heard: Vec::new() };
        files.iter().for_each(|(name, text)| editor.write(name, text));
        editor
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.project.path().canonicalize().unwrap().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        url::Url::from_file_path(self.path(name)).unwrap().into()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send_body(&mut self, body: &[u8]) {
        self.send_bytes(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_body(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes());
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.counter += 1;
        let id = self.counter;
        self.send_body(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string().as_bytes());
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    pub fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            let Ok(message) = self.inbox.recv_timeout(PATIENCE) else { panic!("only heard {}", json!(self.heard)) };
            if message["method"] == "textDocument/publishDiagnostics" {
                self.published.insert(message["params"]["uri"].as_str().unwrap().to_owned(), message["params"].clone());
            }
            self.heard.push(message.clone());
            if is_it(&message) {
                return message;
            }
        }
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.counter += 1;
        let document = json!({"uri": self.uri(name), "languageId": "any", "version": self.counter, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.counter += 1;
        let document = json!({"uri": self.uri(name), "version": self.counter});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [{"text": text}]}));
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    /// Waits until the file has so many diagnostics.
    pub fn diagnostics(&mut self, name: &str, count: usize) -> Vec<Value> {
        let uri = self.uri(name);
        loop {
            match self.published.get(&uri).and_then(|params| params["diagnostics"].as_array()) {
                Some(all) if all.len() == count => return all.clone(),
                _ => self.wait_for(|_| true),
            };
        }
    }

    /// Opens the text, and asks at the place that `|` marks.
    pub fn ask(&mut self, method: &str, name: &str, marked: &str) -> Value {
        let before = marked.split_once('|').unwrap().0;
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": before.matches('\n').count(), "character": character});
        self.open(name, &marked.replacen('|', "", 1));
        let params = json!({"textDocument": {"uri": self.uri(name)}, "position": position});
        let response = self.request(&format!("textDocument/{method}"), params);
        response.get("result").unwrap_or_else(|| panic!("{marked}: {response}")).clone()
    }

    /// Closes the server's input, and gives its exit code.
    pub fn hang_up(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.hang_up();
    }
}

fn frame(output: &mut impl BufRead) -> Option<Value> {
    let header: Vec<_> = output.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = header.first()?.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    serde_json::from_reader(output.take(length)).ok()
}

/// As `line:from-to`, counted from 0.
pub fn span(range: &Value) -> String {
    assert_eq!(range["start"]["line"], range["end"]["line"]);
    format!("{}:{}-{}", range["start"]["line"], range["start"]["character"], range["end"]["character"])
}

/// Its place, its severity and its message.
pub fn brief(diagnostic: &Value) -> String {
    let severity = ["error", "warning", "information", "hint"][diagnostic["severity"].as_u64().unwrap() as usize - 1];
    format!("{} {severity}: {}", span(&diagnostic["range"]), diagnostic["message"].as_str().unwrap())
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}
