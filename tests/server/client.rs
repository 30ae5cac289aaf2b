//! Starts the server, and speaks plain HTTP to it, so that a test can send what no library would.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(120);
/// How many states may pass before the one that a test waits for.
const MOST_STATES: usize = 8;

/// The folder that is served is `project`, so that there is room for files outside it.
pub struct Served {
    server: Child,
    top: TempDir,
    pub port: u16,
    pub token: String,
}

pub struct Response {
    pub status: u16,
    head: String,
    pub text: String,
}

/// A state of the workbench.
pub struct State {
    pub revision: String,
    pub json: Value,
}

impl Served {
    pub fn start(files: &[(&str, &str)], arguments: &[&str]) -> Self {
        let top = TempDir::new().unwrap();
        fs::create_dir(top.path().join("project")).unwrap();
        for (name, text) in files {
            let path = top.path().join("project").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_abide"));
        command.current_dir(top.path().join("project")).args(["serve", "--port", "0"]).args(arguments);
        let mut server = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (port, rest) = line.split_once("http://127.0.0.1:").unwrap().1.split_once('/').unwrap();
        Self { server, top, port: port.parse().unwrap(), token: rest.trim_start_matches("#token=").to_owned() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.top.path().join("project").join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// As an editor saves: the file is replaced in one step.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(".saving"), bytes).unwrap();
        fs::rename(self.path(".saving"), self.path(name)).unwrap();
    }

    pub fn host(&self) -> String {
        format!("Host: 127.0.0.1:{}", self.port)
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// Sends the head of a request, with exactly these headers.
    pub fn open(&self, request: &str, headers: &[&str]) -> TcpStream {
        let mut stream = self.connect();
        let lines = headers.iter().map(|header| format!("{header}\r\n")).join("");
        stream.write_all(format!("{request} HTTP/1.1\r\nConnection: close\r\n{lines}\r\n").as_bytes()).unwrap();
        stream
    }

    /// Returns once the server has given the request a place, and waits for its body.
    pub fn begin(&self, request: &str, length: usize) -> TcpStream {
        let mut stream =
            self.open(request, &[&self.host(), &format!("Content-Length: {length}"), "Expect: 100-continue"]);
        let mut go_on = *b"HTTP/1.1 100 Continue\r\n\r\n";
        stream.read_exact(&mut go_on).unwrap();
        assert!(go_on.starts_with(b"HTTP/1.1 100"));
        stream
    }

    pub fn send(&self, request: &str, headers: &[&str], body: &[u8]) -> Response {
        let mut stream = self.open(request, &[headers, &[&format!("Content-Length: {}", body.len())]].concat());
        // The server may refuse before it has read the body.
        let _ = stream.write_all(body);
        Response::read(stream)
    }

    /// With the token.
    pub fn call(&self, request: &str, body: &[u8]) -> Response {
        self.send(request, &[&self.host(), &format!("Authorization: Bearer {}", self.token)], body)
    }

    pub fn get(&self, path: &str) -> Response {
        self.call(&format!("GET {path}"), b"")
    }

    pub fn post(&self, path: &str, body: &Value) -> Response {
        self.call(&format!("POST {path}"), body.to_string().as_bytes())
    }

    pub fn state(&self) -> State {
        self.state_where(|_| true)
    }

    /// Waits for news, as the page does.
    #[track_caller]
    pub fn state_where(&self, is_it: impl Fn(&State) -> bool) -> State {
        let mut state = State { revision: String::new(), json: Value::Null };
        for _ in 0..MOST_STATES {
            let response = self.get(&format!("/api/state?after={}", state.revision));
            let revision = response.header("etag").trim_matches('"').to_owned();
            assert_ne!(revision, state.revision, "nothing more happens after {}", state.json["overview"]["models"]);
            state = State { revision, json: response.json() };
            if is_it(&state) {
                return state;
            }
        }
        panic!("the last state was {}", state.json)
    }

    pub fn detail(&self, state: &State, at: usize) -> Value {
        self.get(&format!("/api/model?revision={}&at={at}", state.revision)).json()
    }

    /// The first finding of the first model.
    pub fn target(&self) -> Value {
        let state = self.state();
        let detail = self.detail(&state, 0);
        let mut findings =
            detail["results"].as_array().unwrap().iter().flat_map(|it| it["findings"].as_array().unwrap());
        json!({"revision": state.revision, "fingerprint": findings.next().unwrap()["fingerprint"]})
    }

    /// As if someone had opened the file, and typed until it read so.
    pub fn edit(&self, name: &str, text: &str) -> Response {
        let version = &self.get(&format!("/api/file?name={name}")).json()["version"];
        self.post("/api/draft", &json!({"name": name, "version": version, "text": text}))
    }

    pub fn undo(&self) -> Response {
        self.post("/api/undo", &json!({"revision": self.state().revision}))
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

impl Response {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        // A server that hangs up on an unread body resets the connection after its answer.
        let _ = stream.read_to_end(&mut bytes);
        let whole = String::from_utf8(bytes).unwrap();
        let (head, text) = whole.split_once("\r\n\r\n").unwrap();
        Self { status: head[9..12].parse().unwrap(), head: head.to_owned(), text: text.to_owned() }
    }

    pub fn header(&self, name: &str) -> &str {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        self.assert(200, "");
        serde_json::from_str(&self.text).unwrap()
    }

    #[track_caller]
    pub fn assert(&self, status: u16, part: &str) {
        assert!(
            self.status == status && self.text.contains(part),
            "no {status} '{part}' in: {} {}",
            self.status,
            self.text
        );
    }
}

impl State {
    pub fn model(&self, file: &str) -> &Value {
        let mut models = self.json["overview"]["models"].as_array().unwrap().iter();
        models.find(|model| model["files"].as_array().unwrap().contains(&json!(file))).unwrap_or(&Value::Null)
    }

    /// Empty if there is none.
    pub fn verdict(&self, file: &str, check: &str) -> &str {
        let overview = &self.json["overview"];
        let at = overview["checks"].as_array().unwrap().iter().position(|it| it["name"] == check);
        let cell = at.and_then(|at| self.model(file)["cells"][at].as_u64()?.checked_sub(1));
        cell.and_then(|cell| overview["verdicts"][cell as usize].as_str()).unwrap_or_default()
    }
}

/// The body of a request to the service.
pub fn posting(files: &[(&str, &str)], mut more: Value) -> Value {
    more["files"] = files.iter().map(|(name, text)| json!({"name": name, "text": text})).collect();
    more
}

/// In a published report.
pub fn verdict<'r>(report: &'r Value, check: &str) -> &'r str {
    let mut results = report["models"].as_array().unwrap().iter().flat_map(|it| it["results"].as_array().unwrap());
    results.find(|it| it["check"] == check).and_then(|it| it["verdict"].as_str()).unwrap_or_default()
}
