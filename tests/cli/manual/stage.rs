//! A folder in which shown commands are run, with the files that they speak of.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use itertools::Itertools;
use regex::Regex;
use tempfile::TempDir;

use super::Shown;
use crate::{ROOT, run, run_with};

/// How a line may begin that is not run, and why.
const EXCUSED: [(&[&str], &str); 3] = [
    (&["cargo "], "it builds or tests this very crate"),
    (&["python3 tools/", "tools/"], "it measures a release build, or needs data that is not in the repository"),
    (&["cd editors/", "npm ", "npx ", "code "], "it needs the network or an editor"),
];
/// What stands for the capitals of a synopsis.
const SAMPLES: [(&str, &str); 8] = [
    ("PATH", "order.bpmn"),
    ("FILE", "order.bpmn"),
    ("FOLDER", "new"),
    ("NAME", "appi"),
    ("NAME/RULE", "appi/purpose-notice"),
    ("RULES", "house.rules"),
    ("QUESTION", "can Pack goods run"),
    ("SHELL", "bash"),
];
/// It has violations, and one step that raises a question.
const USE_CASE: &str = "# Use case: Join\n\nMain flow:\n\n1. The customer enters her name and address.\n\
    2. The system sends the customer's address to Zestora.\n";
const DIAGRAM: &str = include_str!("../../../examples/shop/violating/checkout.bpmn");
const EDITOR: [&str; 3] = [
    r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}"#,
    r#"{"jsonrpc":"2.0","id":2,"method":"shutdown"}"#,
    r#"{"jsonrpc":"2.0","method":"exit"}"#,
];
const USUAL_ADDRESS: &str = "127.0.0.1:7465";

pub struct Stage {
    folder: TempDir,
    /// The last `abide serve`, and the free address that it took in place of the usual one.
    server: Option<(Server, String)>,
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

impl Stage {
    pub fn empty() -> Self {
        Self { folder: TempDir::new().unwrap(), server: None }
    }

    pub fn with_project() -> Self {
        let files = [
            ("abide.toml", "rules = [\"appi\", \"house.rules\"]"),
            ("house.rules", include_str!("../../../regulations/starter.rules")),
            ("order.bpmn", DIAGRAM),
            ("docs/use-cases/join.md", USE_CASE),
        ];
        Self { folder: crate::folder(&files), server: None }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn take(&mut self, shown: &Shown) -> Result<(), String> {
        let (line, prints) = match shown {
            Shown::File { name, text } => {
                return fs::write(self.folder().join(name), text).map_err(|it| it.to_string());
            }
            Shown::Command { line, prints } => (line, prints),
        };
        let printed = self.execute(line).map_err(|fault| format!("{line}\n{fault}"))?;
        let is_printed = |wanted: &&String| match wanted.trim().strip_suffix('…') {
            Some(start) => printed.lines().any(|line| line.trim().starts_with(start)),
            None => wanted.is_empty() || printed.lines().any(|line| line.trim() == wanted.trim()),
        };
        let missing = prints.iter().find(|wanted| !is_printed(wanted));
        missing.map_or(Ok(()), |wanted| Err(format!("{line}\ndoes not print '{wanted}', but:\n{printed}")))
    }

    /// Running text may name a command without the path that it needs.
    pub fn mention(&mut self, line: &str) -> Result<(), String> {
        match self.execute(line) {
            Err(fault) if fault.contains("not provided:\n  <PATH>") => self.execute(&format!("{line} PATH")),
            other => other,
        }
        .map(drop)
        .map_err(|fault| format!("{line}\n{fault}"))
    }

    /// What a line prints, or why it is refused.
    fn execute(&mut self, line: &str) -> Result<String, String> {
        let line = line.replace("cargo run --release -- ", "abide ");
        if EXCUSED.iter().flat_map(|(starts, _)| *starts).any(|start| line.starts_with(start)) {
            return Ok(String::new());
        }
        let (words, is_in_checkout) = (self.words(&line)?, line.contains(" examples/"));
        if is_in_checkout {
            self.copy_examples();
        }
        // Both are shown for a folder without settings.
        if is_in_checkout || line.starts_with("abide init") {
            let _ = fs::remove_file(self.folder().join("abide.toml"));
        }
        match words.iter().map(String::as_str).collect_vec()[..] {
            ["curl", "--data-binary", file, url] => self.post(file.trim_start_matches('@'), url),
            ["abide", "serve", ref arguments @ ..] => self.serve(arguments),
            ["abide", "lsp"] => {
                let session = EDITOR.map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len())).concat();
                let output = run_with(self.folder(), &["lsp"], &session);
                if output.code == 0 { Ok(output.out) } else { Err(output.err) }
            }
            ["abide", ref arguments @ ..] => {
                let output = run_with(self.folder(), arguments, "");
                if [0, 1, 3].contains(&output.code) { Ok(output.out) } else { Err(output.err) }
            }
            _ => Err("is neither run nor excused".to_owned()),
        }
    }

    /// Without any redirection, and with samples in place of what the reader would fill in.
    fn words(&self, line: &str) -> Result<Vec<String>, String> {
        let words = shlex::split(line).ok_or("has an open quote")?;
        let fingerprint = Regex::new("^[0-9a-f]{16}").unwrap();
        let fill = |word: String| {
            let bare = word.trim_end_matches("]...").trim_end_matches(']').trim_start_matches('[');
            match SAMPLES.iter().find(|(name, _)| *name == bare) {
                Some((_, sample)) => (*sample).to_owned(),
                None if bare.starts_with("--") => bare.to_owned(),
                None if fingerprint.is_match(bare) => run(self.folder(), "waive").out.chars().take(16).collect(),
                None => word,
            }
        };
        Ok(words.into_iter().take_while(|word| word != ">").map(fill).collect())
    }

    /// A copy, since some commands write. It is made once, so that what they wrote stays.
    fn copy_examples(&self) {
        for entry in ignore::Walk::new(Path::new(ROOT).join("examples")).map(Result::unwrap) {
            let copy = self.folder().join(entry.path().strip_prefix(ROOT).unwrap());
            if entry.path().is_dir() {
                fs::create_dir_all(copy).unwrap();
            } else if !copy.exists() {
                fs::copy(entry.path(), copy).unwrap();
            }
        }
    }

    /// The server runs until the next one starts, or the stage ends.
    fn serve(&mut self, arguments: &[&str]) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_abide"));
        command.current_dir(self.folder()).arg("serve").args(arguments).args(["--port", "0"]);
        let mut server = Server(command.stdout(Stdio::piped()).spawn().unwrap());
        let lines = BufReader::new(server.0.stdout.take().unwrap()).lines().map(Result::unwrap);
        let printed = lines.take_while(|line| !line.starts_with("Ctrl-C")).join("\n");
        let address = Regex::new(r"127\.0\.0\.1:\d+").unwrap().find(&printed).ok_or("does not start")?.as_str();
        self.server = Some((server, address.to_owned()));
        Ok(printed.replace(address, USUAL_ADDRESS))
    }

    /// What curl would send, so that the tests do not need it.
    fn post(&self, file: &str, url: &str) -> Result<String, String> {
        let (_, address) = self.server.as_ref().ok_or("no server was started before it")?;
        let path = url.strip_prefix(&format!("http://{USUAL_ADDRESS}")).ok_or("is not for the server")?;
        let body = fs::read_to_string(self.folder().join(file)).map_err(|error| error.to_string())?;
        let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
        let headers = format!("Host: {address}\r\nConnection: close\r\nContent-Length: {}", body.len());
        write!(stream, "POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        if answer.starts_with("HTTP/1.1 200") { Ok(answer) } else { Err(answer) }
    }
}
